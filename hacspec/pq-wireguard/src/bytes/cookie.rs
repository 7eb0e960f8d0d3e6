//! WireGuard's cookies. Under load, a sender must show with `m2` that it can receive at its address.

use alloc::vec::Vec;
use core::net::{IpAddr, SocketAddr};
use core::time::Duration;

use super::crypto::draw;
use super::limits::COOKIE_LIFETIME;
use super::wire::Datagram;
use super::{Draw, Mac, Nonce, Now, Random, Secret, Wire};
use crate::error::Error;
use crate::handshake::{Gate, Packet};

/// The MAC, under a cookie, of all that precedes `m2`.
pub fn m2(p: &impl Wire, cookie: &Mac, body: &[u8], m1: &[u8]) -> Mac {
    p.tag(cookie, &[body, m1])
}

/// The side that is under load. It keeps one secret, and nothing about any sender.
#[derive(Default)]
pub struct Issuer {
    secret: Option<(Secret, Duration)>,
}

impl Issuer {
    /// The cookie of an address: the MAC of its 4 or 16 bytes and its port.
    pub fn cookie(
        &mut self,
        p: &impl Wire,
        address: SocketAddr,
        now: Now,
        random: &mut impl Random,
    ) -> Mac {
        self.secret.take_if(|(_, end)| now.has_reached(*end));
        let (secret, _) = self.secret.get_or_insert_with(|| {
            let secret = Secret::draw(random, Draw::CookieSecret);
            (secret, now.after(COOKIE_LIFETIME))
        });
        let port = address.port().to_be_bytes();
        match address.ip().to_canonical() {
            IpAddr::V4(ip) => p.tag(secret.expose(), &[&ip.octets(), &port]),
            IpAddr::V6(ip) => p.tag(secret.expose(), &[&ip.octets(), &port]),
        }
    }
}

/// The cookie reply to the packet with this `m1`, which came through this gate.
pub fn reply<P: Wire>(
    p: &P,
    gate: &Gate<P>,
    receiver: &[u8],
    m1: &Mac,
    cookie: &Mac,
    random: &mut impl Random,
) -> Vec<u8> {
    let nonce = draw(random, Draw::CookieNonce);
    let sealed = &p.encrypt(&gate.cookie, Nonce::Extended(nonce), m1, cookie);
    let reply = Datagram::CookieReply {
        receiver,
        nonce,
        sealed,
    };
    reply.encode()
}

/// The last cookie that a peer gave.
#[derive(Default)]
pub struct Jar {
    cookie: Option<(Mac, Duration)>,
}

impl Jar {
    /// Keeps the cookie of a reply to the packet with this `m1`, which went through this gate.
    pub fn keep<P: Wire>(
        &mut self,
        p: &P,
        gate: &Gate<P>,
        m1: &[u8],
        nonce: [u8; 24],
        sealed: &[u8],
        now: Now,
    ) -> Result<(), Error> {
        let opened = p.decrypt(&gate.cookie, Nonce::Extended(nonce), m1, sealed);
        let cookie = opened.and_then(|cookie| cookie.try_into().ok());
        self.cookie = Some((cookie.ok_or(Error::BadCookie)?, now.after(COOKIE_LIFETIME)));
        Ok(())
    }

    /// The packet with its `m2`, which is zeros without a fresh cookie.
    pub fn finish<P: Wire>(&self, p: &P, packet: &Packet<P>, now: Now) -> Vec<u8> {
        let Packet { body, m1 } = packet;
        let m2 = match &self.cookie {
            Some((cookie, end)) if !now.has_reached(*end) => m2(p, cookie, body, m1),
            _ => Mac::default(),
        };
        [body.as_slice(), m1, &m2].concat()
    }
}
