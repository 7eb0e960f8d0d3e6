//! Standard output. A reader that pauses holds up the data, and no handshake or timer.

use std::sync::mpsc::{Receiver, Sender, channel};

use kemproof_program::console;
use kemproof_program::failure::Result;

use crate::stream::Stream;
use crate::threads::{Bell, spawn};

/// While so many bytes wait to be written, no stream is read.
const BACKLOG: u64 = 1 << 20;

/// A place in the output: the number of bytes before it.
#[derive(Clone, Copy, Default)]
pub struct Mark(u64);

pub struct Output {
    chunks: Sender<Vec<u8>>,
    /// For each chunk, its length once it is written.
    receipts: Receiver<Result<u64>>,
    queued: u64,
    written: u64,
}

impl Output {
    pub fn new(bell: Bell) -> Result<Self> {
        let ((chunks, queue), (sender, receipts)) = (channel::<Vec<u8>>(), channel());
        spawn(move || {
            for chunk in queue {
                let receipt = console::deliver(&chunk).map(|()| chunk.len() as u64);
                let has_failed = receipt.is_err();
                let _ = sender.send(receipt);
                bell.ring();
                if has_failed {
                    return;
                }
            }
        })?;
        Ok(Self {
            chunks,
            receipts,
            queued: 0,
            written: 0,
        })
    }

    /// Queues bytes, and gives the place after them.
    pub fn write(&mut self, chunk: Vec<u8>) -> Mark {
        self.queued += chunk.len() as u64;
        // If the thread has stopped, a receipt says why.
        let _ = self.chunks.send(chunk);
        Mark(self.queued)
    }

    /// Whether all before the mark is written. It fails if standard output has.
    pub fn has_reached(&mut self, mark: Mark) -> Result<bool> {
        for receipt in self.receipts.try_iter() {
            self.written += receipt?;
        }
        Ok(self.written >= mark.0)
    }

    /// Takes what a stream has, once its earlier data, up to `mark`, is written. So its end is read,
    /// and the peer can succeed, only when all its data is.
    pub fn drain(&mut self, stream: &mut Stream, mark: &mut Mark) -> Result {
        if self.has_reached(*mark)? && self.queued - self.written < BACKLOG {
            let data = stream.read_data();
            if !data.is_empty() {
                *mark = self.write(data);
            }
        }
        if self.written >= mark.0 {
            stream.read_end();
        }
        Ok(())
    }
}
