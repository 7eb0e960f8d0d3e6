//! What is asked of the system for sockets: a queue of connections, descriptors and keepalives.

use std::io;
use std::time::Duration;

use socket2::{SockRef, TcpKeepalive};
use tokio::net::{TcpListener, TcpStream};

use crate::address::Address;

/// The system may allow less.
const BACKLOG: i32 = 4096;
/// Descriptors for all but connections: the standard streams, the listener, files and the runtime.
const OTHER_DESCRIPTORS: u64 = 32;
const PROBES: u32 = 3;
/// Linux takes keepalive times in whole seconds, up to this.
const MOST_KEEPALIVE_SECONDS: u64 = 32_767;

pub fn listen(address: &Address) -> io::Result<TcpListener> {
    let listener = std::net::TcpListener::bind(address)?;
    SockRef::from(&listener).listen(BACKLOG)?;
    listener.set_nonblocking(true)?;
    TcpListener::from_std(listener)
}

/// Hands a connected socket to the runtime.
pub fn adopt(socket: std::net::TcpStream) -> io::Result<TcpStream> {
    socket.set_nonblocking(true)?;
    TcpStream::from_std(socket)
}

/// Makes the socket fail once the peer's host has not answered for about this long. A host answers
/// even while its program does not read, so a pause is not taken for death.
pub fn notice_death(socket: &TcpStream, timeout: Duration) -> io::Result<()> {
    let seconds =
        |time: Duration| Duration::from_secs(time.as_secs().clamp(1, MOST_KEEPALIVE_SECONDS));
    let keepalive = TcpKeepalive::new()
        .with_time(seconds(timeout / 2))
        .with_interval(seconds(timeout / 2 / PROBES))
        .with_retries(PROBES);
    SockRef::from(socket).set_tcp_keepalive(&keepalive)
}

/// Raises the limit on open files, and says how many of the wanted connections it has room for.
pub fn make_room(wanted: usize) -> usize {
    let needed = (wanted as u64).saturating_add(OTHER_DESCRIPTORS);
    let room = raise_open_files(needed).saturating_sub(OTHER_DESCRIPTORS);
    usize::try_from(room).unwrap_or(wanted).clamp(1, wanted)
}

#[cfg(unix)]
fn raise_open_files(needed: u64) -> u64 {
    use rustix::process::{Resource, getrlimit, setrlimit};

    let mut limit = getrlimit(Resource::Nofile);
    let before = limit.current.unwrap_or(u64::MAX);
    let raised = needed.min(limit.maximum.unwrap_or(u64::MAX)).max(before);
    limit.current = Some(raised);
    setrlimit(Resource::Nofile, limit).map_or(before, |()| raised)
}

#[cfg(not(unix))]
fn raise_open_files(needed: u64) -> u64 {
    needed
}
