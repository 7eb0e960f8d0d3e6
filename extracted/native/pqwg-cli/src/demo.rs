//! `pqwg demo`: real handshakes between two sockets on loopback, one datagram at a time.

use std::collections::VecDeque;
use std::net::UdpSocket;
use std::time::Duration;
use std::{io, thread};

use kemproof_program::console;
use kemproof_program::failure::{Result, failed};
use pqwg::spec::bytes::wire::{EMPTY_TRANSPORT, Kind};
use pqwg::{DEFAULT_LOAD_LIMIT, Event, Identity, Node, Patience, Profile, receive_from};

const ROLES: [&str; 2] = ["initiator", "responder"];
const DATA: &[u8] = b"hello";
const PATIENCE: Patience = Patience {
    retry: Duration::from_millis(200),
    give_up: Duration::from_secs(60),
};

pub fn run() -> Result {
    let identity = || Identity::generate().map_err(failed);
    let hosts = [identity()?, identity()?];
    for (profile, load_limit, note) in [
        (Profile::Original, DEFAULT_LOAD_LIMIT, ""),
        (Profile::Repaired, 0, ", with the responder under load"),
    ] {
        let name = profile.name();
        console::print(format_args!("PQ-WireGuard, {name} profile{note}\n"))?;
        let mut nodes = nodes(&hosts, profile).map_err(failed)?;
        nodes[1].set_load_limit(load_limit);
        converse(&mut nodes)?;
        console::print("  both sides have the same key, and the data came back\n\n")?;
    }
    Ok(())
}

fn nodes(hosts: &[Identity; 2], profile: Profile) -> io::Result<[Node; 2]> {
    let node = |side: usize, address| {
        let mut endpoint = hosts[side].endpoint(profile, PATIENCE);
        let key = hosts[1 - side].public_key().clone();
        (endpoint.add_peer(key, None, address)).map_err(io::Error::other)?;
        let socket = UdpSocket::bind("127.0.0.1:0")?;
        socket.set_read_timeout(Some(PATIENCE.give_up))?;
        Node::new(endpoint, socket)
    };
    let responder = node(1, None)?;
    Ok([node(0, Some(responder.socket().local_addr()?))?, responder])
}

/// The initiator sends data, and the responder sends it back.
fn converse(nodes: &mut [Node; 2]) -> Result {
    let mut keys = [None, None];
    let mut recipients = VecDeque::new();
    let mut has_begun = false;
    nodes[0].send(0, DATA).map_err(failed)?;
    loop {
        let recipient = recipients.pop_front();
        let side = recipient.unwrap_or(0);
        let node = &mut nodes[side];
        let mut events = VecDeque::new();
        if recipient.is_some() {
            let arrival = receive_from(node.socket()).map_err(failed)?;
            let (from, datagram) = arrival.ok_or_else(|| failed("a datagram was lost"))?;
            let _ = node.receive(from, &datagram);
        } else if has_begun {
            thread::sleep(node.timeout().ok_or_else(|| failed("no data came back"))?);
        }
        has_begun = true;
        events.extend(node.advance().map_err(failed)?);
        while let Some(event) = events.pop_front() {
            match event {
                Event::Send { datagram, .. } => {
                    show(side, &datagram)?;
                    recipients.push_back(1 - side);
                }
                Event::Established { exported, .. } => {
                    console::print(format_args!("  {} has a session\n", ROLES[side]))?;
                    keys[side] = Some(exported);
                }
                Event::Data { data, .. } if side == 1 => {
                    node.send(0, &data).map_err(failed)?;
                    events.extend(node.advance().map_err(failed)?);
                }
                Event::Data { data, .. } if data == DATA && keys[0] == keys[1] => return Ok(()),
                Event::Data { .. } => return Err(failed("the two sides disagree")),
                Event::GaveUp { .. } => return Err(failed("no handshake finished")),
            }
        }
    }
}

fn show(side: usize, datagram: &[u8]) -> Result {
    let kind = Kind::of(datagram).ok_or_else(|| failed("a datagram has no type"))?;
    let (step, fields) = match kind {
        Kind::InitHello => ("I1", "sid_i, epk, ct1, ltk, time, m1, m2"),
        Kind::RespHello => ("R2", "sid_r, sid_i, ct2, ct3, zero, m1, m2"),
        Kind::InitConf => ("I2", "sid_i, sid_r, conf, m1, m2"),
        Kind::CookieReply => ("", "sid, nonce, cookie"),
        Kind::Transport if datagram.len() == EMPTY_TRANSPORT => ("", "sid, counter, nothing"),
        Kind::Transport => ("", "sid, counter, data"),
    };
    let (role, name, size) = (ROLES[side], kind.name(), datagram.len());
    console::print(format_args!(
        "  {role} sends {step:2} {name:11} {size:4} bytes: {fields}\n"
    ))
}
