//! Datagrams on a UDP socket, each with the local address that it reached.

#[cfg_attr(any(target_os = "linux", target_os = "android"), path = "linux.rs")]
#[cfg_attr(
    not(any(target_os = "linux", target_os = "android")),
    path = "portable.rs"
)]
mod system;

use std::io::{self, ErrorKind};
use std::net::{IpAddr, SocketAddr, UdpSocket};

use pqwg_spec::bytes::wire::MAX_DATAGRAM;

pub use system::prepare;

/// A datagram from the network.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arrival {
    /// The address that it claims to come from.
    pub from: SocketAddr,
    /// The local address that it was sent to. Linux tells that, on the socket of a [`crate::Node`].
    pub reached: Option<IpAddr>,
    /// Its bytes.
    pub datagram: Vec<u8>,
}

impl Arrival {
    /// The next one. A timeout, or an error that the network can cause, gives nothing.
    pub fn read(socket: &UdpSocket) -> io::Result<Option<Self>> {
        /// Windows fails with this code on a datagram that is too long, where others cut it.
        const WSAEMSGSIZE: i32 = 10040;

        // With one byte to spare, a datagram that was cut is still too long.
        let mut buffer = [0; MAX_DATAGRAM + 1];
        match system::receive(socket, &mut buffer) {
            Ok((length, mut from, reached)) => {
                from.set_ip(from.ip().to_canonical());
                Ok(Some(Self {
                    from,
                    reached: reached.map(|ip| ip.to_canonical()),
                    datagram: buffer[..length].to_vec(),
                }))
            }
            Err(error) => match error.kind() {
                ErrorKind::WouldBlock
                | ErrorKind::TimedOut
                | ErrorKind::Interrupted
                | ErrorKind::ConnectionRefused
                | ErrorKind::ConnectionReset => Ok(None),
                _ if error.raw_os_error() == Some(WSAEMSGSIZE) => Ok(None),
                _ => Err(error),
            },
        }
    }
}

/// The source and the bytes of [`Arrival::read`], for a socket that is bound to one address.
pub fn receive_from(socket: &UdpSocket) -> io::Result<Option<(SocketAddr, Vec<u8>)>> {
    Ok(Arrival::read(socket)?.map(|arrival| (arrival.from, arrival.datagram)))
}

/// Sends from this local address. If there is none, or the host has lost it, the system picks one.
pub fn send(
    socket: &UdpSocket,
    is_ipv6: bool,
    datagram: &[u8],
    source: Option<IpAddr>,
    mut to: SocketAddr,
) -> io::Result<()> {
    let in_family = |ip| match ip {
        IpAddr::V4(ip) if is_ipv6 => ip.to_ipv6_mapped().into(),
        ip => ip,
    };
    to.set_ip(in_family(to.ip()));
    match source.map(|source| system::send(socket, datagram, in_family(source), to)) {
        Some(Ok(())) => Ok(()),
        _ => socket.send_to(datagram, to).map(drop),
    }
}
