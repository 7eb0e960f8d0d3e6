//! `pqwg connect`.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::time::{Duration, SystemTime};

use kemproof_program::console;
use kemproof_program::failure::{Failure, Result, bad_input, failed};
use pqwg::{Config, Event, PeerConfig, Secret};

use crate::arguments::ConnectArguments;
use crate::keys::KeyOut;
use crate::station::Station;
use crate::stream::{Frame, Segment, Stream, TimedOut};

/// The endpoint is given only the chosen peer.
const PEER: usize = 0;
/// A handshake that takes longer than this is reported, once.
const SLOW: Duration = Duration::from_secs(5);

pub fn run(arguments: &ConnectArguments) -> Result {
    let config = Config::load(&arguments.config).map_err(bad_input)?;
    let in_file = |failure: Failure| failure.within(arguments.config.display());
    let peer = choose(&config.peers, arguments.peer.as_deref()).map_err(in_file)?;
    let name = &peer.name;
    let Some(given) = arguments.endpoint.as_ref().or(peer.endpoint.as_ref()) else {
        let problem = format!("{name} has no Endpoint; add one, or give --endpoint");
        return Err(in_file(bad_input(problem)));
    };
    if given.port == 0 {
        return Err(bad_input("--endpoint needs a port other than 0"));
    }
    let key_out = arguments.key_out.as_deref().map(KeyOut::prepare);
    let key_out = key_out.transpose()?;

    let unresolved = |cause: String| failed(format_args!("cannot resolve {given}: {cause}"));
    let mut found = (given.to_socket_addrs()).map_err(|error| unresolved(error.to_string()))?;
    let mut address = (found.next()).ok_or_else(|| unresolved("it has no address".into()))?;
    address.set_ip(address.ip().to_canonical());
    let socket = UdpSocket::bind((source(address), 0))
        .map_err(|error| failed(error).within("cannot open a socket"))?;

    let patience = arguments.common.patience();
    let mut endpoint = config.identity.endpoint(config.profile, patience);
    (endpoint.add_peer(peer.public_key.clone(), peer.psk.clone(), Some(address)))
        .map_err(failed)?;
    let mut station = Station::new(endpoint, socket, &arguments.common)?;

    let with_peer = |failure: Failure| failure.within(format_args!("{name} at {address}"));
    let key = shake_hands(&mut station, patience.give_up).map_err(with_peer)?;
    let profile = config.profile.name();
    console::status(format_args!(
        "handshake with {name} at {address}: {profile} profile"
    ));
    match key_out {
        Some(key_out) => key_out.write(&key),
        None => carry(&mut station, patience.give_up).map_err(with_peer),
    }
}

fn choose<'a>(peers: &'a [PeerConfig], name: Option<&str>) -> Result<&'a PeerConfig> {
    let names: Vec<_> = peers.iter().map(|peer| peer.name.as_str()).collect();
    let names = names.join(", ");
    match (name, peers) {
        (None, [only]) => Ok(only),
        (None, _) => Err(bad_input(format!("name one of its peers: {names}"))),
        (Some(name), _) => (peers.iter().find(|peer| peer.is_named(name)))
            .ok_or_else(|| bad_input(format!("no peer is named {name}; it has {names}"))),
    }
}

/// The address to send from. A peer on this machine needs no port that others can reach.
fn source(peer: SocketAddr) -> IpAddr {
    match (peer.is_ipv4(), peer.ip().is_loopback()) {
        (true, true) => Ipv4Addr::LOCALHOST.into(),
        (true, false) => Ipv4Addr::UNSPECIFIED.into(),
        (false, true) => Ipv6Addr::LOCALHOST.into(),
        (false, false) => Ipv6Addr::UNSPECIFIED.into(),
    }
}

fn shake_hands(station: &mut Station, timeout: Duration) -> Result<Secret> {
    station.node.connect(PEER).map_err(failed)?;
    let mut report_at = Some(SLOW);
    loop {
        if report_at.take_if(|at| station.now() >= *at).is_some() {
            console::status(format_args!(
                "no handshake yet; trying for {timeout:?} in all"
            ));
        }
        for event in station.step(report_at)? {
            match event {
                Event::Established { exported, .. } => return Ok(exported),
                Event::GaveUp { .. } => {
                    let cause = match station.node.send_error() {
                        Some(error) => format!("cannot send: {error}"),
                        None => "a peer is silent if the address, either public key, \
                                 the pre-shared key or the profile is wrong"
                            .to_owned(),
                    };
                    return Err(failed(format!("no handshake in {timeout:?}; {cause}")));
                }
                _ => {}
            }
        }
    }
}

fn carry(station: &mut Station, timeout: Duration) -> Result {
    let since_1970 = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let mut stream = Stream::open(since_1970.as_micros() as u64, timeout);
    loop {
        while let Some(Segment::Data(data)) = stream.read() {
            console::deliver(&data)?;
        }
        if let Some(segment) = station.input.take() {
            stream.write(segment);
        }
        let frames = stream.poll(station.now()).map_err(|TimedOut| {
            failed(format_args!(
                "no data was acknowledged in {timeout:?}; the peer is gone, or listens with --key-dir"
            ))
        })?;
        station.send(PEER, &frames)?;
        if stream.is_finished() {
            return station.flush().map(drop);
        }
        if stream.has_room() && !stream.has_ended() {
            station.want_input()?;
        }
        for event in station.step(stream.deadline())? {
            if let Event::Data { data, .. } = event
                && let Some(frame) = Frame::parse(&data)
            {
                stream.receive(frame, station.now());
            }
        }
    }
}
