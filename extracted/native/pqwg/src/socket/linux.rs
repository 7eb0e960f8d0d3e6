//! The local address of a datagram, through `IP_PKTINFO` and `IPV6_PKTINFO`.

use std::io::{self, IoSlice, IoSliceMut};
use std::net::{IpAddr, SocketAddr, UdpSocket};
use std::os::fd::AsRawFd;

use nix::libc::{in_addr, in_pktinfo, in6_addr, in6_pktinfo};
use nix::sys::socket::{ControlMessage, ControlMessageOwned, MsgFlags, SockaddrStorage};
use nix::sys::socket::{getsockopt, recvmsg, sendmsg, setsockopt, sockopt};

/// The default holds under a hundred InitHellos, which a flood fills while the reader waits for a core.
/// The system grants no more than `net.core.rmem_max`.
const RECEIVE_BUFFER: usize = 2 << 20;

/// Asks for the local address of each datagram, and for room. The option of IPv6 also covers mapped IPv4.
pub fn prepare(socket: &UdpSocket) -> io::Result<()> {
    match socket.local_addr()? {
        SocketAddr::V4(_) => setsockopt(socket, sockopt::Ipv4PacketInfo, &true)?,
        SocketAddr::V6(_) => setsockopt(socket, sockopt::Ipv6RecvPacketInfo, &true)?,
    }
    if getsockopt(socket, sockopt::RcvBuf)? < RECEIVE_BUFFER {
        setsockopt(socket, sockopt::RcvBuf, &RECEIVE_BUFFER)?;
    }
    Ok(())
}

pub fn receive(
    socket: &UdpSocket,
    buffer: &mut [u8],
) -> io::Result<(usize, SocketAddr, Option<IpAddr>)> {
    let mut control = nix::cmsg_space!(in_pktinfo, in6_pktinfo);
    let mut parts = [IoSliceMut::new(buffer)];
    let (fd, flags) = (socket.as_raw_fd(), MsgFlags::empty());
    let message = recvmsg::<SockaddrStorage>(fd, &mut parts, Some(&mut control), flags)?;
    let from = message.address.and_then(|address| {
        let ipv4 = address.as_sockaddr_in().map(|&ipv4| ipv4.into());
        ipv4.or_else(|| address.as_sockaddr_in6().map(|&ipv6| ipv6.into()))
    });
    let from = from.ok_or_else(|| io::Error::other("a datagram has no IP address"))?;
    let reached = (message.cmsgs().into_iter().flatten()).find_map(|control| match control {
        ControlMessageOwned::Ipv4PacketInfo(info) => {
            Some(info.ipi_spec_dst.s_addr.to_ne_bytes().into())
        }
        ControlMessageOwned::Ipv6PacketInfo(info) => Some(info.ipi6_addr.s6_addr.into()),
        _ => None,
    });
    Ok((message.bytes, from, reached))
}

/// Both addresses are of the socket's family. The routing table picks the interface.
pub fn send(socket: &UdpSocket, datagram: &[u8], source: IpAddr, to: SocketAddr) -> io::Result<()> {
    let send = |control| {
        let (parts, to) = ([IoSlice::new(datagram)], SockaddrStorage::from(to));
        let flags = MsgFlags::empty();
        sendmsg(socket.as_raw_fd(), &parts, &[control], flags, Some(&to))
    };
    match source {
        IpAddr::V4(ip) => send(ControlMessage::Ipv4PacketInfo(&in_pktinfo {
            ipi_ifindex: 0,
            ipi_spec_dst: in_addr {
                s_addr: u32::from_ne_bytes(ip.octets()),
            },
            ipi_addr: in_addr { s_addr: 0 },
        }))?,
        IpAddr::V6(ip) => send(ControlMessage::Ipv6PacketInfo(&in6_pktinfo {
            ipi6_ifindex: 0,
            ipi6_addr: in6_addr {
                s6_addr: ip.octets(),
            },
        }))?,
    };
    Ok(())
}
