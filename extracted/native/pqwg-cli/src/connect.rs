//! `pqwg connect`.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::time::{Duration, SystemTime};

use kemproof_program::failure::{Failure, Result, bad_input, failed};
use pqwg::{Event, Patience, PeerConfig, Profile, Secret};

use crate::arguments::ConnectArguments;
use crate::frame::{Body, Frame, key_id};
use crate::input::Input;
use crate::keys::KeyOut;
use crate::output::{Mark, Output};
use crate::peers_file;
use crate::station::Station;
use crate::stream::{FIRST_WAIT, SHORTEST_WAIT, Stream, TimedOut};

/// The endpoint is given only the chosen peer.
const PEER: usize = 0;
/// A handshake that takes longer than this is reported, once.
const SLOW: Duration = Duration::from_secs(5);

pub fn run(arguments: &ConnectArguments) -> Result {
    let config = peers_file::load(&arguments.config)?;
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
    (station.node.set_keepalive(PEER, peer.keepalive)).map_err(failed)?;

    let with_peer = |failure: Failure| failure.within(format_args!("{name} at {address}"));
    let key = shake_hands(&mut station, config.profile, patience.give_up).map_err(with_peer)?;
    let profile = config.profile.name();
    station.log.status(format_args!(
        "handshake with {name} at {address}: {profile} profile"
    ));
    let Some(key_out) = key_out else {
        drop(key);
        return carry(&mut station, patience.give_up).map_err(with_peer);
    };
    key_out.write(&have_stored(&mut station, key, patience).map_err(with_peer)?)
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

fn shake_hands(station: &mut Station, profile: Profile, timeout: Duration) -> Result<Secret> {
    let causes = format!(
        "a listener is silent if the address, either public key or the pre-shared key is wrong, \
         if its Profile is not {}, or if this machine's clock is behind that of an earlier handshake",
        profile.name()
    );
    station.node.connect(PEER).map_err(failed)?;
    let mut report_at = Some(SLOW);
    loop {
        if report_at.take_if(|at| station.now() >= *at).is_some() {
            station.log.status(format_args!(
                "no handshake yet; trying for {timeout:?} in all; {causes}"
            ));
        }
        for event in station.step(report_at)? {
            match event {
                Event::Established { exported, .. } => return Ok(exported),
                Event::GaveUp { .. } => {
                    let send_error = station.node.send_error();
                    let cause = send_error.map_or(causes, |error| format!("cannot send: {error}"));
                    return Err(failed(format!("no handshake in {timeout:?}; {cause}")));
                }
                _ => {}
            }
        }
    }
}

/// Gives the key that the listener has stored. That is a later one, if another handshake was needed.
fn have_stored(station: &mut Station, mut key: Secret, patience: Patience) -> Result<Secret> {
    let (timeout, mut ask_at) = (patience.give_up, station.now());
    let give_up_at = ask_at + timeout;
    while station.now() < give_up_at {
        if station.now() >= ask_at {
            let (id, body) = (key_id(&key), Body::StoreKey);
            station.send(PEER, &[Frame { id, body }])?;
            ask_at = station.now() + patience.retry.clamp(SHORTEST_WAIT, FIRST_WAIT);
        }
        for event in station.step(Some(ask_at.min(give_up_at)))? {
            // A handshake that is under way may yet give the listener another key.
            let status = station.node.endpoint().status(PEER);
            let is_settled = status.is_some_and(|status| !status.initiating);
            match event {
                Event::Established { exported, .. } => (key, ask_at) = (exported, station.now()),
                Event::Data { data, .. } if is_settled => {
                    let answer = Frame::parse(&data).filter(|frame| frame.id == key_id(&key));
                    match answer.map(|frame| frame.body) {
                        Some(Body::KeyStored) => return Ok(key),
                        Some(Body::Refusal(cause)) => return Err(failed(cause)),
                        _ => {}
                    }
                }
                _ => {}
            }
        }
    }
    Err(failed(format_args!(
        "the listener did not say in {timeout:?} that it has stored the key; \
         it is gone, or nobody reads its output"
    )))
}

fn carry(station: &mut Station, timeout: Duration) -> Result {
    let since_1970 = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let mut stream = Stream::open(since_1970.as_micros() as u64, timeout, station.now());
    let result = exchange(station, &mut stream, timeout);
    if let Err(Failure::BadInput(cause)) = &result {
        station.take_leave(PEER, stream.id, &format!("the client has stopped: {cause}"));
    }
    result
}

fn exchange(station: &mut Station, stream: &mut Stream, timeout: Duration) -> Result {
    let mut input = Input::new(station.bell.clone());
    let (mut output, mut mark) = (Output::new(station.bell.clone())?, Mark::default());
    loop {
        output.drain(stream, &mut mark)?;
        while stream.wants_input()
            && let Some(segment) = input.take()?
        {
            stream.write(segment);
        }
        let frames = stream.poll(station.now()).map_err(|TimedOut| {
            failed(format_args!(
                "no answer in {timeout:?}, and the data is not complete; the listener or the path to it is gone"
            ))
        })?;
        station.send(PEER, &frames)?;
        if stream.is_finished() {
            return station.flush().map(drop);
        }
        if stream.begins_to_doubt(station.now()) {
            // A listener that has restarted can say so only on a new session.
            station.node.connect(PEER).map_err(failed)?;
        }
        for event in station.step(stream.deadline())? {
            if let Event::Data { data, .. } = event
                && let Some(frame) = Frame::parse(&data).filter(|frame| frame.id == stream.id)
            {
                if let Body::Refusal(cause) = frame.body {
                    return Err(failed(cause));
                }
                stream.receive(frame, station.now());
            }
        }
    }
}
