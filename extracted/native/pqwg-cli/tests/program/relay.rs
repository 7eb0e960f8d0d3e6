//! A relay between one client and a listener, which decides the fate of each datagram.

use std::net::{SocketAddr, UdpSocket};
use std::sync::{Arc, Mutex};
use std::thread;

use crate::support::socket;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Pass,
    Drop,
    Repeat,
    /// It comes after the next one in its direction that is delivered.
    Delay,
}

#[derive(Clone)]
pub struct Seen {
    pub is_from_client: bool,
    pub fate: Fate,
    pub bytes: Vec<u8>,
}

pub struct Relay {
    pub address: SocketAddr,
    socket: UdpSocket,
    seen: Arc<Mutex<Vec<Seen>>>,
}

impl Relay {
    pub fn start(server: SocketAddr, mut fate: impl FnMut(&[u8]) -> Fate + Send + 'static) -> Self {
        let socket = socket();
        let relay = Self {
            address: socket.local_addr().unwrap(),
            socket: socket.try_clone().unwrap(),
            seen: Arc::default(),
        };
        let (own, seen) = (relay.address, relay.seen.clone());
        thread::spawn(move || {
            let (mut client, mut buffer) = (None, [0; 65536]);
            let mut delayed: [Vec<Vec<u8>>; 2] = Default::default();
            while let Ok((length, from)) = socket.recv_from(&mut buffer)
                && from != own
            {
                let (is_from_client, bytes) = (from != server, buffer[..length].to_vec());
                let client = *client.get_or_insert(from);
                let to = if is_from_client { server } else { client };
                let fate = fate(&bytes);
                seen.lock().unwrap().push(Seen {
                    is_from_client,
                    fate,
                    bytes: bytes.clone(),
                });
                let delayed = &mut delayed[usize::from(is_from_client)];
                match fate {
                    Fate::Drop => {}
                    Fate::Delay => delayed.push(bytes),
                    Fate::Pass | Fate::Repeat => {
                        delayed.extend((fate == Fate::Repeat).then(|| bytes.clone()));
                        for bytes in [bytes].into_iter().chain(delayed.drain(..)) {
                            socket.send_to(&bytes, to).unwrap();
                        }
                    }
                }
            }
        });
        relay
    }

    pub fn seen(&self) -> Vec<Seen> {
        self.seen.lock().unwrap().clone()
    }
}

impl Drop for Relay {
    /// A datagram from its own address stops the thread.
    fn drop(&mut self) {
        let _ = self.socket.send_to(&[], self.address);
    }
}
