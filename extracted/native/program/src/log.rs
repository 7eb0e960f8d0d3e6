//! Status lines. If nobody reads standard error, lines are left out and the work goes on.

use std::fmt::Display;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::{self, JoinHandle};

use crate::console;
use crate::failure::{Result, failed};

const BACKLOG: usize = 16 * 1024;

/// A line, after the number of those that were left out before it.
type Line = (u64, String);

/// On drop, it waits for its lines to be written.
pub struct Log {
    writer: Option<(SyncSender<Line>, JoinHandle<()>)>,
    left_out: AtomicU64,
}

impl Log {
    /// One that writes to standard error.
    pub fn start() -> Result<Self> {
        Self::writing(console::status)
    }

    fn writing(write: impl Fn(String) + Send + 'static) -> Result<Self> {
        let (sender, lines) = sync_channel(BACKLOG);
        let write_all = move || {
            for (left_out, line) in lines {
                if left_out > 0 {
                    write(format!("{left_out} lines were left out"));
                }
                write(line);
            }
        };
        let thread = thread::Builder::new().spawn(write_all).map_err(failed)?;
        Ok(Self {
            writer: Some((sender, thread)),
            left_out: AtomicU64::new(0),
        })
    }

    /// It never blocks.
    pub fn status(&self, line: impl Display) {
        let left_out = self.left_out.swap(0, Relaxed);
        if let Some((sender, _)) = &self.writer
            && sender.try_send((left_out, line.to_string())).is_err()
        {
            self.left_out.fetch_add(left_out + 1, Relaxed);
        }
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.writer.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_that_nobody_reads_are_counted_and_block_nothing() {
        let (sender, written) = sync_channel(0);
        let log = Log::writing(move |line| drop(sender.send(line))).unwrap();
        while log.left_out.load(Relaxed) < 7 {
            log.status("line");
        }
        let first: Vec<_> = written.iter().take(100).collect();
        assert_eq!(first, ["line"; 100]);

        log.status("again");
        let rest = written.iter().take_while(|line| line != "again");
        assert_eq!(rest.last().unwrap(), "7 lines were left out");
    }
}
