//! Nodes with the real algorithms, on sockets that only loopback reaches.

use std::net::{SocketAddr, UdpSocket};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use pqwg::{Arrival, Endpoint, Event, Identity, Node, Patience, Profile, Secret};

static HOSTS: LazyLock<[Identity; 2]> = LazyLock::new(|| {
    [1, 2].map(|byte| Identity::from_seed(&Secret::new([byte; 32]), Secret::new([!byte; 32])))
});

fn endpoint(host: usize, peer: Option<SocketAddr>) -> Endpoint {
    let mut endpoint = HOSTS[host].endpoint(Profile::Repaired, Patience::default());
    let key = HOSTS[1 - host].public_key().clone();
    endpoint.add_peer(key, None, peer).unwrap();
    endpoint
}

/// A node whose clock stands until the test sets its seconds.
fn node(endpoint: Endpoint, socket: UdpSocket) -> (Node, Arc<AtomicU64>) {
    (socket.set_read_timeout(Some(Duration::from_secs(120)))).unwrap();
    let seconds = Arc::new(AtomicU64::new(0));
    let shared = seconds.clone();
    let clock = move || Duration::from_secs(shared.load(Ordering::Relaxed));
    (Node::with_clock(endpoint, socket, clock).unwrap(), seconds)
}

fn loopback() -> UdpSocket {
    UdpSocket::bind("127.0.0.1:0").unwrap()
}

/// Delivers what `a` sends, and every answer. Gives the type and the source of each datagram.
fn exchange(a: &mut Node, b: &mut Node) -> Vec<(u8, SocketAddr)> {
    let mut seen = Vec::new();
    for event in a.advance().unwrap() {
        if let Event::Send { .. } = event {
            let arrival = Arrival::read(b.socket()).unwrap().unwrap();
            b.receive_arrival(&arrival).unwrap();
            seen.push((arrival.datagram[0], arrival.from));
        }
    }
    if !seen.is_empty() {
        seen.extend(exchange(b, a));
    }
    seen
}

#[test]
fn a_session_does_not_outlive_a_suspend() {
    let (mut server, _) = node(endpoint(0, None), loopback());
    let address = server.socket().local_addr().ok();
    let (mut client, seconds) = node(endpoint(1, address), loopback());
    client.connect(0).unwrap();
    assert_eq!(exchange(&mut client, &mut server).len(), 5);
    assert_eq!(client.timeout(), Some(Duration::from_secs(1)));

    seconds.store(3600, Ordering::Relaxed);
    assert_eq!(client.timeout(), Some(Duration::ZERO));
    client.send(0, b"awake").unwrap();
    assert_eq!(exchange(&mut client, &mut server)[0].0, 1);
}

/// The two differ from `Instant` on a machine that has slept, and under `unshare --time --boottime`.
#[cfg(target_os = "linux")]
#[test]
fn the_clock_is_the_one_that_counts_a_suspend() {
    let boot_time = || Duration::from(nix::time::ClockId::CLOCK_BOOTTIME.now().unwrap());
    assert!([boot_time(), pqwg::uptime(), boot_time()].is_sorted());
}

#[cfg(target_os = "linux")]
#[test]
fn everything_comes_from_the_address_that_was_reached() {
    use nix::sys::socket::{setsockopt, sockopt};

    let mut families = vec![UdpSocket::bind("0.0.0.0:0").unwrap()];
    let serves_ipv4 =
        |socket: &UdpSocket| nix::sys::socket::getsockopt(socket, sockopt::Ipv6V6Only) == Ok(false);
    families.extend(UdpSocket::bind("[::]:0").ok().filter(serves_ipv4));
    for socket in families {
        setsockopt(&socket, sockopt::BindToDevice, &"lo".into()).unwrap();
        // Left to itself, the system would answer from 127.0.0.1.
        let reached = SocketAddr::from(([127, 0, 0, 2], socket.local_addr().unwrap().port()));
        let (mut server, _) = node(endpoint(0, None), socket);
        server.set_load_limit(0);
        let (mut client, seconds) = node(endpoint(1, Some(reached)), loopback());
        let own = client.socket().local_addr().unwrap();

        client.connect(0).unwrap();
        let mut seen = exchange(&mut client, &mut server);
        seconds.store(6, Ordering::Relaxed);
        seen.extend(exchange(&mut client, &mut server));
        server.send(0, b"unasked").unwrap();
        seen.extend(exchange(&mut server, &mut client));
        seen.retain(|&(_, from)| from != own);
        assert_eq!(seen, [3, 2, 4, 4].map(|kind| (kind, reached)));
    }
}

#[test]
fn wait_answers_a_peer_before_the_flood_that_came_first() {
    let (mut server, _) = node(endpoint(0, None), loopback());
    let address = server.socket().local_addr().unwrap();
    let (mut client, _) = node(endpoint(1, Some(address)), loopback());
    let (mut flooder, _) = node(endpoint(1, Some(address)), loopback());
    for _ in 0..20 {
        flooder.expect_silence(0).unwrap();
        flooder.connect(0).unwrap();
        flooder.advance().unwrap();
    }
    client.connect(0).unwrap();
    client.advance().unwrap();

    let own = client.socket().local_addr().unwrap();
    let is_answer = |event: &Event| matches!(event, Event::Send { to, .. } if *to == own);
    let turn = (0..21).position(|_| server.wait().unwrap().iter().any(is_answer));
    assert!(turn.unwrap() < 20);
}
