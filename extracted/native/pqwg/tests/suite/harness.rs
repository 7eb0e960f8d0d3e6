//! The real endpoint with toy KEMs, a seeded generator and a clock that is set by hand.
//! The vectors and the tests of the program use the real KEMs.

use std::cell::Cell;
use std::net::SocketAddr;
use std::rc::Rc;
use std::time::Duration;

use pqwg::spec::bytes::{Bytes, Crypto, Draw, Endpoint, Load, Mac, Nonce, Now, Random, Status};
use pqwg::{Error, Event, Native, Patience, Profile, Secret};

/// Real symmetric algorithms, and KEMs of the right sizes that hide nothing and count their calls.
#[derive(Clone, Default)]
pub struct Toy {
    kem_operations: Rc<Cell<usize>>,
    macs: Rc<Cell<usize>>,
}

impl Toy {
    fn padded(&self, start: &Secret, length: usize) -> Vec<u8> {
        self.kem_operations.update(|count| count + 1);
        start
            .expose()
            .iter()
            .copied()
            .cycle()
            .take(length)
            .collect()
    }

    fn wrap(&self, key: &[u8], coins: &Secret, length: usize) -> (Vec<u8>, Secret) {
        let ciphertext = self.padded(coins, length);
        let shared = Secret::new(Native.hash(&[key, &ciphertext]));
        (ciphertext, shared)
    }

    fn unwrap(&self, key: &[u8], ciphertext: &[u8]) -> Result<Secret, Error> {
        self.kem_operations.update(|count| count + 1);
        Ok(Secret::new(Native.hash(&[key, ciphertext])))
    }
}

impl Crypto for Toy {
    type PublicKey = [u8; 32];
    type SecretKey = [u8; 32];
    type EphemeralKey = Vec<u8>;

    fn hash(&self, parts: &[&[u8]]) -> [u8; 32] {
        Native.hash(parts)
    }

    fn hmac(&self, key: &Secret, parts: &[&[u8]]) -> Secret {
        Native.hmac(key, parts)
    }

    fn mac(&self, key: &[u8], parts: &[&[u8]]) -> Mac {
        self.macs.update(|count| count + 1);
        Native.mac(key, parts)
    }

    fn seal(&self, key: &Secret, nonce: Nonce, associated: &[u8], plaintext: &[u8]) -> Vec<u8> {
        Native.seal(key, nonce, associated, plaintext)
    }

    fn open(&self, key: &Secret, nonce: Nonce, aad: &[u8], sealed: &[u8]) -> Option<Vec<u8>> {
        Native.open(key, nonce, aad, sealed)
    }

    fn encapsulate(&self, key: &[u8; 32], coins: &Secret) -> (Vec<u8>, Secret) {
        self.wrap(key, coins, 156)
    }

    fn decapsulate(&self, key: &[u8; 32], ciphertext: &[u8]) -> Result<Secret, Error> {
        self.unwrap(key, ciphertext)
    }

    fn generate_ephemeral(&self, seed: &Secret, _: &Secret) -> (Vec<u8>, Vec<u8>) {
        let key = self.padded(seed, 896);
        (key.clone(), key)
    }

    fn encapsulate_ephemeral(&self, key: &[u8], e: &Secret) -> Result<(Vec<u8>, Secret), Error> {
        Ok(self.wrap(key, e, 960))
    }

    fn decapsulate_ephemeral(&self, key: Vec<u8>, ciphertext: &[u8]) -> Result<Secret, Error> {
        self.unwrap(&key, ciphertext)
    }
}

/// A hash of a counter. A stuck one gives the same bytes every time.
pub struct Seeded {
    pub counter: u64,
    pub is_stuck: bool,
}

impl Random for Seeded {
    fn fill(&mut self, _: Draw, bytes: &mut [u8]) {
        self.counter += u64::from(!self.is_stuck);
        bytes.copy_from_slice(&Native.hash(&[&self.counter.to_le_bytes()])[..bytes.len()]);
    }
}

/// Host number `n` has the key `[n; 32]` and this address. No socket is ever opened to it.
pub fn address(host: u8) -> SocketAddr {
    ([192, 0, 2, host], 51821).into()
}

/// An endpoint, with all that it has reported.
pub struct Host {
    pub endpoint: Endpoint<Bytes<Toy>>,
    pub address: SocketAddr,
    pub now: Now,
    pub load: Load,
    pub random: Seeded,
    pub keys: Vec<Secret>,
    pub data: Vec<Vec<u8>>,
    pub gave_up: usize,
    /// Where its last datagram went.
    pub sent_to: Option<SocketAddr>,
    toy: Toy,
}

pub type Sent = Vec<Vec<u8>>;

impl Host {
    /// Each peer is a host's number, and the byte of the pre-shared key.
    pub fn new(profile: Profile, number: u8, peers: &[(u8, Option<u8>)]) -> Self {
        let (toy, key) = (Toy::default(), [number; 32]);
        let sigma = Secret::new([!number; 32]);
        let mut endpoint = Endpoint::new(
            Bytes(toy.clone()),
            profile,
            (key, key),
            sigma,
            Patience::default(),
        );
        for &(peer, psk) in peers {
            let psk = psk.map(|byte| Secret::new([byte; 32]));
            (endpoint.add_peer([peer; 32], psk, Some(address(peer)))).unwrap();
        }
        Self {
            endpoint,
            address: address(number),
            now: Now {
                monotonic: Duration::ZERO,
                unix: Duration::from_secs(1 << 30),
            },
            load: Load::Normal,
            random: Seeded {
                counter: u64::from(number) << 32,
                is_stuck: false,
            },
            keys: Vec::new(),
            data: Vec::new(),
            gave_up: 0,
            sent_to: None,
            toy,
        }
    }

    pub fn kem_operations(&self) -> usize {
        self.toy.kem_operations.get()
    }

    pub fn macs(&self) -> usize {
        self.toy.macs.get()
    }

    /// Of its first peer.
    pub fn status(&self) -> Status {
        self.endpoint.status(0).unwrap()
    }

    fn settle(&mut self, result: Result<(), Error>) -> Result<Sent, Error> {
        let events = self.endpoint.take_events();
        assert!(result.is_ok() || events.is_empty(), "a refusal is answered");
        let mut sent = Vec::new();
        for event in events {
            match event {
                Event::Send { to, datagram } => {
                    assert!(datagram.len() <= 1232);
                    self.sent_to = Some(to);
                    sent.push(datagram);
                }
                Event::Established { exported, .. } => self.keys.push(exported),
                Event::Data { data, .. } => self.data.push(data),
                Event::GaveUp { .. } => self.gave_up += 1,
            }
        }
        result.map(|()| sent)
    }

    pub fn connect(&mut self) -> Sent {
        let result = self.endpoint.connect(0, self.now, &mut self.random);
        self.settle(result).unwrap()
    }

    pub fn send(&mut self, data: &[u8]) -> Result<Sent, Error> {
        let result = self.endpoint.send(0, data, self.now, &mut self.random);
        self.settle(result)
    }

    pub fn receive(&mut self, from: SocketAddr, datagram: &[u8]) -> Result<Sent, Error> {
        let (load, now) = (self.load, self.now);
        let result = (self.endpoint).receive(from, datagram, load, now, &mut self.random);
        self.settle(result)
    }

    /// Moves both clocks, and then runs the timers once.
    pub fn wait(&mut self, seconds: u64) -> Sent {
        self.now.monotonic += Duration::from_secs(seconds);
        self.now.unix += Duration::from_secs(seconds);
        let result = self.endpoint.tick(self.now, &mut self.random);
        let deadline = self.endpoint.deadline();
        assert!(deadline.is_none_or(|deadline| deadline > self.now.monotonic));
        self.settle(result).unwrap()
    }
}

/// Hosts 1 and 2, each the other's peer.
pub fn pair(profile: Profile, psk: Option<u8>) -> (Host, Host) {
    (
        Host::new(profile, 1, &[(2, psk)]),
        Host::new(profile, 2, &[(1, psk)]),
    )
}

/// Delivers what `a` has sent, and every answer, until there is none. Gives all those datagrams.
pub fn exchange(a: &mut Host, b: &mut Host, sent: Sent) -> Sent {
    if sent.is_empty() {
        return sent;
    }
    let answers = (sent.iter()).flat_map(|bytes| b.receive(a.address, bytes).unwrap_or_default());
    let answers = answers.collect();
    [sent, exchange(b, a, answers)].concat()
}

pub fn shake(a: &mut Host, b: &mut Host) -> Sent {
    let hello = a.connect();
    exchange(a, b, hello)
}

/// The type of each datagram.
pub fn types(sent: &[Vec<u8>]) -> Vec<u8> {
    sent.iter().map(|datagram| datagram[0]).collect()
}

/// Makes `m1` right for a host in the original profile, as anyone can who has its public key.
pub fn restamp(datagram: &mut [u8], host: u8) {
    if let Some(end) = datagram.len().checked_sub(32) {
        let key = Native.hash(&[b"mac1----", &[host; 32]]);
        let m1 = Native.mac(&key, &[&datagram[..end]]);
        datagram[end..end + 16].copy_from_slice(&m1);
    }
}

pub type Change = Box<dyn Fn(&[u8]) -> Vec<u8>>;

/// One thing that a host does, or that a network which knows no secret does to two hosts.
pub enum Move {
    Connect,
    Send,
    Wait(u8),
    SwitchLoad,
    /// Takes the datagram so far from the oldest that is on its way, and delivers it or not.
    Take(u8, bool),
    /// Delivers any earlier datagram, changed, from any address, and with `m1` made right or not.
    Forge(u8, Change, u8, bool),
}

/// Whatever the moves, data arrives at most once and only if it was sent, and a key is exported at
/// most once. Afterwards, on a good network, data gets through both ways under a shared key.
pub fn play(profile: Profile, psk: Option<u8>, moves: impl IntoIterator<Item = (bool, Move)>) {
    let mut hosts: [Host; 2] = pair(profile, psk).into();
    let mut on_the_way: [Sent; 2] = Default::default();
    let mut history = Sent::new();
    let mut data: [Sent; 2] = Default::default();
    on_the_way[1] = hosts[0].connect();
    for (side, next) in moves {
        let (side, other) = (usize::from(side), usize::from(!side));
        let from = hosts[other].address;
        let host = &mut hosts[side];
        let sent = match next {
            Move::Connect => host.connect(),
            Move::Send => {
                data[other].push(format!("{side} {}", data[other].len()).into());
                host.send(data[other].last().unwrap()).unwrap_or_default()
            }
            Move::Wait(seconds) => {
                on_the_way[other].extend(host.wait(seconds.into()));
                on_the_way[side].extend(hosts[other].wait(seconds.into()));
                continue;
            }
            Move::SwitchLoad => {
                host.load = [Load::High, Load::Normal][usize::from(host.load == Load::High)];
                continue;
            }
            Move::Take(place, is_delivered) if !on_the_way[side].is_empty() => {
                let datagram = on_the_way[side].remove(usize::from(place) % on_the_way[side].len());
                let answers = is_delivered.then(|| host.receive(from, &datagram).ok());
                history.push(datagram);
                answers.flatten().unwrap_or_default()
            }
            Move::Forge(place, change, source, is_stamped) if !history.is_empty() => {
                let mut datagram = change(&history[usize::from(place) % history.len()]);
                if is_stamped {
                    restamp(&mut datagram, side as u8 + 1);
                }
                host.receive(address(source), &datagram).unwrap_or_default()
            }
            Move::Take(..) | Move::Forge(..) => continue,
        };
        on_the_way[other].extend(sent);
    }

    for (host, sent) in hosts.iter().zip(&data) {
        for (place, data) in host.data.iter().enumerate() {
            assert!(sent.contains(data) && !host.data[..place].contains(data));
        }
        for (place, key) in host.keys.iter().enumerate() {
            assert!(!host.keys[..place].contains(key));
        }
    }
    let [a, b] = &mut hosts;
    for host in [&mut *a, &mut *b] {
        host.load = Load::Normal;
        for _ in 0..3 {
            host.wait(200);
        }
        assert_eq!(host.endpoint.deadline(), None, "something is kept forever");
    }
    let sent = a.send(b"ping").unwrap();
    exchange(a, b, sent);
    let sent = b.send(b"pong").unwrap();
    exchange(b, a, sent);
    assert_eq!(b.data.last().unwrap(), b"ping");
    assert_eq!(a.data.last().unwrap(), b"pong");
    assert_eq!(a.keys.last().unwrap(), b.keys.last().unwrap());
}
