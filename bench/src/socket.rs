//! A side on a real TCP socket.

use std::io::Read;
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::time::Duration;

use anyhow::{Result, ensure};
use socket2::{Domain, Socket, Type};

use crate::stacks::Side;

/// A side that waits this long has hung.
const PATIENCE: Duration = Duration::from_secs(30);

/// A free loopback port, whose queue holds every client.
pub fn listen() -> Result<(TcpListener, SocketAddr)> {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None)?;
    socket.bind(&SocketAddr::from((Ipv4Addr::LOCALHOST, 0)).into())?;
    socket.listen(4096)?;
    let listener = TcpListener::from(socket);
    let address = listener.local_addr()?;
    Ok((listener, address))
}

pub struct Peer<'a> {
    pub side: Box<dyn Side>,
    /// The bytes of data that have arrived.
    pub received: usize,
    socket: TcpStream,
    buffer: &'a mut [u8],
}

pub fn buffer() -> Vec<u8> {
    vec![0; 1 << 16]
}

impl<'a> Peer<'a> {
    pub fn new(side: Box<dyn Side>, socket: TcpStream, buffer: &'a mut [u8]) -> Result<Self> {
        socket.set_nodelay(true)?;
        socket.set_read_timeout(Some(PATIENCE))?;
        Ok(Self {
            side,
            received: 0,
            socket,
            buffer,
        })
    }

    /// Writes the data together with whatever else is due.
    pub fn send(&mut self, data: &[u8]) -> Result<()> {
        self.side.send(data)?;
        self.side.flush(&mut self.socket)
    }

    /// Writes what is due, and then reads once.
    pub fn step(&mut self) -> Result<()> {
        self.side.flush(&mut self.socket)?;
        let count = self.socket.read(self.buffer)?;
        ensure!(count > 0, "the peer went away");
        let data = &mut |part: &[u8]| self.received += part.len();
        self.side.receive(&self.buffer[..count], data)
    }

    pub fn until(&mut self, done: impl Fn(&Self) -> bool) -> Result<()> {
        while !done(self) {
            self.step()?;
        }
        Ok(())
    }

    /// As a server: answers one request.
    pub fn serve(mut self) -> Result<()> {
        self.until(|server| server.received > 0)?;
        self.send(b"reply")
    }
}
