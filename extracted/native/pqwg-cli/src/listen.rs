//! `pqwg listen`.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::time::Duration;

use kemproof_program::console;
use kemproof_program::failure::{Result, bad_input, failed};
use pqwg::{Config, Event};

use crate::arguments::ListenArguments;
use crate::keys::KeyFolder;
use crate::station::Station;
use crate::stream::{Frame, Segment, Stream};

pub fn run(arguments: &ListenArguments) -> Result {
    let config = Config::load(&arguments.config).map_err(bad_input)?;
    let addresses = addresses(arguments, config.listen_port)?;
    let names = config.peers.iter().map(|peer| peer.name.as_str());
    let folder = (arguments.key_dir.as_deref()).map(|path| KeyFolder::open(path, names));
    let mut folder = folder.transpose()?;

    let patience = arguments.common.patience();
    let mut endpoint = config.identity.endpoint(config.profile, patience);
    for peer in &config.peers {
        (endpoint.add_peer(peer.public_key.clone(), peer.psk.clone(), None)).map_err(failed)?;
    }
    let socket = UdpSocket::bind(&addresses[..]).map_err(|error| {
        let tried: Vec<_> = addresses.iter().map(SocketAddr::to_string).collect();
        bad_input(format!("cannot listen on {}: {error}", tried.join(" or ")))
    })?;
    let address = socket.local_addr().map_err(failed)?;
    let mut station = Station::new(endpoint, socket, &arguments.common)?;
    console::status(format_args!("listening on {address}"));

    let mut streams = Streams {
        config: &config,
        echo: arguments.echo,
        timeout: patience.give_up,
        open: BTreeMap::new(),
        last_ids: BTreeMap::new(),
        has_input: None,
    };
    loop {
        for event in station.step(streams.deadline())? {
            match event {
                Event::Established { peer, exported, .. } => {
                    let status = station.node.endpoint().status(peer);
                    let from = status.and_then(|status| status.address).unwrap_or(address);
                    let (name, profile) = (&config.peers[peer].name, config.profile.name());
                    if let Some(folder) = &mut folder {
                        let path = folder.write(peer, &exported)?;
                        console::print(format_args!("{}\n", path.display()))?;
                    }
                    console::status(format_args!(
                        "handshake with {name} at {from}: {profile} profile"
                    ));
                }
                Event::Data { peer, data } if folder.is_none() => {
                    streams.receive(peer, &data, station.now());
                }
                _ => {}
            }
        }
        streams.advance(&mut station)?;
    }
}

/// The addresses to try, in order. Where the system allows it, `[::]` serves IPv4 too.
fn addresses(arguments: &ListenArguments, port: Option<u16>) -> Result<Vec<SocketAddr>> {
    match (&arguments.listen, port) {
        (Some(given), _) => (given.to_socket_addrs().map(Iterator::collect))
            .map_err(|error| bad_input(format_args!("cannot listen on {given}: {error}"))),
        (None, Some(port)) => Ok(vec![
            (Ipv6Addr::UNSPECIFIED, port).into(),
            (Ipv4Addr::UNSPECIFIED, port).into(),
        ]),
        (None, None) => Err(bad_input("it has no ListenPort; add one, or give --listen")
            .within(arguments.config.display())),
    }
}

/// The latest stream of each peer. A finished one stays, in case its last answer was lost.
struct Streams<'a> {
    config: &'a Config,
    echo: bool,
    timeout: Duration,
    open: BTreeMap<usize, Stream>,
    last_ids: BTreeMap<usize, u64>,
    /// The peer that gets standard input.
    has_input: Option<usize>,
}

impl Streams<'_> {
    fn deadline(&self) -> Option<Duration> {
        self.open.values().filter_map(Stream::deadline).min()
    }

    fn receive(&mut self, peer: usize, data: &[u8], now: Duration) {
        let Some(frame) = Frame::parse(data) else {
            return;
        };
        if frame.opens() && Some(&frame.id) > self.last_ids.get(&peer) {
            let mut stream = Stream::accept(frame.id, self.timeout);
            if !self.echo && *self.has_input.get_or_insert(peer) != peer {
                stream.write(Segment::End);
            }
            self.last_ids.insert(peer, frame.id);
            if (self.open.insert(peer, stream)).is_some_and(|old| !old.has_read_all()) {
                self.report(peer, "was cut off, and a new one begins");
            }
        }
        if let Some(stream) = self.open.get_mut(&peer) {
            stream.receive(frame, now);
        }
    }

    fn advance(&mut self, station: &mut Station) -> Result {
        let mut lost = Vec::new();
        for (&peer, stream) in &mut self.open {
            let has_input = self.has_input == Some(peer);
            while (!self.echo || stream.has_room())
                && let Some(segment) = stream.read()
            {
                match segment {
                    segment if self.echo => stream.write(segment),
                    Segment::Data(data) => console::deliver(&data)?,
                    // A terminal has no end of its own, so it goes on to the next peer.
                    Segment::End if io::stdin().is_terminal() => stream.write(Segment::End),
                    Segment::End => {}
                }
            }
            if let Some(segment) = station.input.take_if(|_| has_input && !stream.has_ended()) {
                stream.write(segment);
            }
            match stream.poll(station.now()) {
                Ok(frames) => station.send(peer, &frames)?,
                Err(_) => lost.push(peer),
            }
            if has_input && (stream.has_ended() || lost.contains(&peer)) {
                self.has_input = None;
            } else if has_input && stream.has_room() {
                station.want_input()?;
            }
        }
        for peer in lost {
            self.open.remove(&peer);
            self.report(peer, "timed out, and its last data may not have arrived");
        }
        Ok(())
    }

    fn report(&self, peer: usize, what: &str) {
        let name = &self.config.peers[peer].name;
        console::status(format_args!("the stream with {name} {what}"));
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;
    use crate::arguments::Command;

    #[test]
    fn the_files_port_is_for_every_address_unless_one_is_given() {
        let chosen = |line: &str| {
            let Command::Listen(arguments) = Command::parse_from(line.split(' ')) else {
                panic!("another command");
            };
            format!("{:?}", addresses(&arguments, Some(7)).unwrap())
        };
        assert_eq!(chosen("pqwg listen f"), "[[::]:7, 0.0.0.0:7]");
        assert_eq!(chosen("pqwg listen f --listen [::1]:8"), "[[::1]:8]");
    }
}
