//! Data in both directions at once, after the handshake.

use std::io::{self, ErrorKind, IsTerminal, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::RecvTimeoutError;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{panic, thread};

use kemtls::Connection;

use crate::console::{self, Input};
use crate::failure::{Failure, Result, failed};

/// The most that one read takes from a socket.
pub const READ_LEN: usize = 32 * 1024;
/// How long a failed connection is kept, so that the peer gets the alert.
pub const ALERT_TIMEOUT: Duration = Duration::from_secs(1);
/// How often a sender that waits for input looks whether it should stop.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// What becomes of the input when the peer has sent close_notify.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AfterPeerCloses {
    KeepSending,
    Close,
}

/// An established connection. One thread may send while another receives.
pub struct Link {
    /// Never held during I/O, so that a blocked write does not stop the reading.
    connection: Mutex<Connection>,
    /// Held from sealing records until they are written, to keep them in order.
    writing: Mutex<()>,
    socket: TcpStream,
    /// Bytes that came right behind the handshake.
    unread: Vec<u8>,
}

impl Link {
    pub fn new(connection: Connection, socket: TcpStream, unread: Vec<u8>) -> Self {
        Self {
            connection: Mutex::new(connection),
            writing: Mutex::new(()),
            socket,
            unread,
        }
    }

    pub fn send(&self, data: &[u8]) -> Result {
        self.transmit(|connection| connection.send(data).map(drop))
    }

    /// Sends close_notify. Data can still be received.
    pub fn close(&self) -> Result {
        self.transmit(Connection::close)
    }

    /// Hands over the peer's data as it comes, up to its close_notify.
    pub fn receive_all(&self, mut deliver: impl FnMut(&[u8]) -> Result) -> Result {
        let mut buffer = vec![0; READ_LEN];
        let mut incoming = self.unread.as_slice();
        loop {
            let (received, data, closed) = {
                let mut connection = lock(&self.connection);
                (
                    connection.receive(incoming),
                    connection.take_data(),
                    connection.peer_closed(),
                )
            };
            // Data that came whole before a failure is still authentic.
            let delivered = if data.is_empty() {
                Ok(())
            } else {
                deliver(&data)
            };
            received
                .inspect_err(|_| self.send_alert())
                .map_err(failed)?;
            delivered?;
            if closed {
                return Ok(());
            }
            incoming = match (&self.socket).read(&mut buffer) {
                Ok(0) => return Err(failed("the stream was cut off without close_notify")),
                Ok(count) => &buffer[..count],
                Err(error) if error.kind() == ErrorKind::Interrupted => &[],
                Err(error) => {
                    return Err(failed(error).within("the stream was cut off without close_notify"));
                }
            };
        }
    }

    /// Sends the peer's data back, and closes when the peer has.
    pub fn echo(&self) -> Result {
        self.receive_all(|data| self.send(data))?;
        self.close()
    }

    /// Sends the input and prints the peer's data, until both have ended.
    pub fn carry(&self, input: &mut Input, after: AfterPeerCloses) -> Result {
        let stop = &AtomicBool::new(false);
        thread::scope(|scope| {
            let sender =
                thread::Builder::new().spawn_scoped(scope, move || self.send_all(input, stop));
            let sender = sender.map_err(failed)?;
            let received = self.receive_all(console::deliver);
            if received.is_err() {
                self.cut_off();
            } else if after == AfterPeerCloses::KeepSending
                && io::stdin().is_terminal()
                && !sender.is_finished()
            {
                console::status("the peer sends no more; end the input to close the connection");
            }
            stop.store(
                received.is_err() || after == AfterPeerCloses::Close,
                Ordering::Release,
            );
            match sender
                .join()
                .unwrap_or_else(|cause| panic::resume_unwind(cause))
            {
                unreadable @ Err(Failure::BadInput(_)) => unreadable,
                sent => received.and(sent),
            }
        })
    }

    fn send_all(&self, input: &Input, stop: &AtomicBool) -> Result {
        while !stop.load(Ordering::Acquire) {
            match input.recv_timeout(POLL_INTERVAL) {
                Ok(chunk) => self.send(&chunk.inspect_err(|_| self.cut_off())?)?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        self.close()
    }

    /// Wakes both directions. No close_notify can follow, so the peer knows that data is missing.
    fn cut_off(&self) {
        let _ = self.socket.shutdown(Shutdown::Both);
    }

    fn transmit(
        &self,
        queue: impl FnOnce(&mut Connection) -> std::result::Result<(), kemtls::Error>,
    ) -> Result {
        let _turn = lock(&self.writing);
        let records = {
            let mut connection = lock(&self.connection);
            queue(&mut connection).map_err(failed)?;
            connection.take_output()
        };
        (&self.socket)
            .write_all(&records)
            .map_err(|error| failed(error).within("cannot send"))
    }

    /// The alert is a courtesy, and is not worth waiting behind a blocked write.
    fn send_alert(&self) {
        if let Ok(_turn) = self.writing.try_lock() {
            let alert = lock(&self.connection).take_output();
            let limited = self.socket.set_write_timeout(Some(ALERT_TIMEOUT));
            let _ = limited.and_then(|()| (&self.socket).write_all(&alert));
        }
    }
}

/// Locks, even after a panic in another thread: that panic is reported where it happened.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
