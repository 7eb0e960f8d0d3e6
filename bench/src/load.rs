//! Throughput on loopback. Clients and server share this process, and so the machine's cores.

use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::Barrier;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use socket2::SockRef;

use crate::handshakes::WRITE;
use crate::sampling::Case;
use crate::socket::{Peer, buffer, listen};
use crate::stacks::Stack;

pub const CLIENTS: [usize; 4] = [1, 10, 100, 1000];
const BULK: usize = 1 << 27;

/// Serves one connection after another, until the run is over.
fn serve(stack: &dyn Stack, listener: &TcpListener, over: &AtomicBool) -> Result<()> {
    let mut buffer = buffer();
    loop {
        let (socket, _) = listener.accept()?;
        if over.load(Relaxed) {
            return Ok(());
        }
        Peer::new(stack.server()?, socket, &mut buffer)?.serve()?;
    }
}

fn request(stack: &dyn Stack, address: SocketAddr, buffer: &mut [u8]) -> Result<()> {
    let socket = TcpStream::connect(address)?;
    // A reset leaves no port in TIME_WAIT, of which there would soon be too many.
    SockRef::from(&socket).set_linger(Some(Duration::ZERO))?;
    let mut client = Peer::new(stack.client()?, socket, buffer)?;
    client.until(|client| client.side.can_send())?;
    client.send(b"request")?;
    client.until(|client| client.received > 0)
}

/// Each client connects again and again, until the time is up. The server has a thread for each.
pub fn per_second(stack: &dyn Stack, clients: usize, window: Duration) -> Result<f64> {
    let (listener, address) = listen()?;
    let (ready, over, done) = (
        Barrier::new(clients + 1),
        AtomicBool::new(false),
        AtomicUsize::new(0),
    );
    let keep_asking = || -> Result<(Instant, Instant)> {
        let mut buffer = buffer();
        ready.wait();
        let started = Instant::now();
        while started.elapsed() < window {
            request(stack, address, &mut buffer)?;
            done.fetch_add(1, Relaxed);
        }
        Ok((started, Instant::now()))
    };
    thread::scope(|scope| {
        let server = |_| scope.spawn(|| serve(stack, &listener, &over));
        let servers: Vec<_> = (0..clients).map(server).collect();
        let asking: Vec<_> = (0..clients).map(|_| scope.spawn(keep_asking)).collect();
        ready.wait();
        let spans: Vec<_> = asking.into_iter().map(|one| one.join()).collect();
        over.store(true, Relaxed);
        for _ in 0..clients {
            TcpStream::connect(address)?;
        }
        for server in servers {
            server.join().expect("no side panics")?;
        }
        let spans = spans.into_iter().map(|one| one.expect("no side panics"));
        let (starts, ends): (Vec<_>, Vec<_>) = spans.collect::<Result<_>>()?;
        let whole = ends.iter().max().zip(starts.iter().min());
        let seconds = whole.map_or(window, |(end, start)| *end - *start);
        Ok(done.load(Relaxed) as f64 / seconds.as_secs_f64())
    })
}

/// Megabytes a second, from the server to one client.
fn download(stack: &dyn Stack) -> Result<f64> {
    let (listener, address) = listen()?;
    let socket = TcpStream::connect(address)?;
    let (accepted, _) = listener.accept()?;
    thread::scope(|scope| {
        let server = scope.spawn(|| {
            let mut buffer = buffer();
            let mut server = Peer::new(stack.server()?, accepted, &mut buffer)?;
            server.until(|server| server.received > 0)?;
            (0..BULK / WRITE).try_for_each(|_| server.send(&[7; WRITE]))
        });
        let mut buffer = buffer();
        let mut client = Peer::new(stack.client()?, socket, &mut buffer)?;
        client.until(|client| client.side.is_connected())?;
        let started = Instant::now();
        client.send(b"request")?;
        client.until(|client| client.received == BULK)?;
        let seconds = started.elapsed().as_secs_f64();
        server.join().expect("no side panics")?;
        Ok(BULK as f64 / 1e6 / seconds)
    })
}

/// A column for each number of clients, and one for bulk data.
pub fn case(stack: &dyn Stack, window: Duration) -> Case<'_> {
    Case::new("loopback", stack.name(), move || {
        let rates = CLIENTS.map(|clients| per_second(stack, clients, window));
        rates.into_iter().chain([download(stack)]).collect()
    })
}
