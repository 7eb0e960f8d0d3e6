//! What the standard library can do: the system picks the address that a datagram is sent from.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, SocketAddr, UdpSocket};

pub fn prepare(_: &UdpSocket) -> io::Result<()> {
    Ok(())
}

pub fn receive(
    socket: &UdpSocket,
    buffer: &mut [u8],
) -> io::Result<(usize, SocketAddr, Option<IpAddr>)> {
    let (length, from) = socket.recv_from(buffer)?;
    Ok((length, from, None))
}

pub fn send(_: &UdpSocket, _: &[u8], _: IpAddr, _: SocketAddr) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}
