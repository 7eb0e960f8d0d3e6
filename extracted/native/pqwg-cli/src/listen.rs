//! `pqwg listen`.

mod data_job;
mod feed;
mod key_folder;
mod key_job;

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::time::Duration;

use kemproof_program::failure::{Failure, Result, bad_input, failed};
use pqwg::{Config, Event, Secret};

use crate::arguments::ListenArguments;
use crate::frame::Frame;
use crate::output::Output;
use crate::peers_file;
use crate::station::Station;
use data_job::DataJob;
use feed::Feed;
use key_folder::KeyFolder;
use key_job::KeyJob;

/// What a listener does with its sessions. An error stops the listener, so no peer can cause one.
trait Job {
    fn established(&mut self, peer: usize, key: Secret, now: Duration);
    fn receive(&mut self, station: &mut Station, peer: usize, frame: Frame) -> Result;
    /// Does what has become possible or due. It never waits for a reader or a pipe.
    fn advance(&mut self, station: &mut Station) -> Result;
    fn deadline(&self) -> Option<Duration>;
    /// Tells each peer that waits why the listener stops.
    fn abandon(&self, station: &mut Station, failure: &Failure);
}

pub fn run(arguments: &ListenArguments) -> Result {
    let config = peers_file::load(&arguments.config)?;
    let addresses = addresses(arguments, config.listen_port)?;
    let names = config.peers.iter().map(|peer| peer.name.as_str());
    let folder = (arguments.key_dir.as_deref()).map(|path| KeyFolder::open(path, names));
    let folder = folder.transpose()?;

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
    for (number, peer) in config.peers.iter().enumerate() {
        (station.node.set_keepalive(number, peer.keepalive)).map_err(failed)?;
    }

    let (peers, bell) = (&config.peers, &station.bell);
    let mut job: Box<dyn Job> = match folder {
        Some(folder) => Box::new(KeyJob::new(peers, folder, Output::new(bell.clone())?)),
        None if arguments.echo => Box::new(DataJob::new(peers, patience.give_up, None)),
        None => {
            let console = (Feed::open(bell.clone())?, Output::new(bell.clone())?);
            Box::new(DataJob::new(peers, patience.give_up, Some(console)))
        }
    };
    station.log.status(format_args!("listening on {address}"));
    serve(&mut station, &config, &mut *job).inspect_err(|cause| job.abandon(&mut station, cause))
}

fn serve(station: &mut Station, config: &Config, job: &mut dyn Job) -> Result {
    loop {
        for event in station.step(job.deadline())? {
            match event {
                Event::Established { peer, exported, .. } => {
                    let (name, profile) = (&config.peers[peer].name, config.profile.name());
                    if let Some(from) = station.address(peer) {
                        station.log.status(format_args!(
                            "handshake with {name} at {from}: {profile} profile"
                        ));
                    }
                    job.established(peer, exported, station.now());
                }
                Event::Data { peer, data } => {
                    if let Some(frame) = Frame::parse(&data) {
                        job.receive(station, peer, frame)?;
                    }
                }
                _ => {}
            }
        }
        job.advance(station)?;
    }
}

/// A peer that misses this asks again. One that gets it leaves, and is not to be called back.
fn refuse(station: &mut Station, peer: usize, id: u64, cause: &str) -> Result {
    station.send(peer, &[Frame::refusal(id, cause)])?;
    station.node.expect_silence(peer).map_err(failed)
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
