//! Status lines. If nobody reads standard error, lines are left out and the work goes on.

use std::fmt::Display;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::JoinHandle;

use kemproof_program::console;
use kemproof_program::failure::Result;

use crate::threads::spawn;

const BACKLOG: usize = 4096;

/// A line, after the number of those that were left out before it.
type Line = (u64, String);

/// On drop, it waits for its lines to be written.
pub struct Log {
    writer: Option<(SyncSender<Line>, JoinHandle<()>)>,
    left_out: u64,
}

impl Log {
    pub fn new() -> Result<Self> {
        Self::writing(console::status)
    }

    fn writing(write: impl Fn(String) + Send + 'static) -> Result<Self> {
        let (sender, lines) = sync_channel(BACKLOG);
        let thread = spawn(move || {
            for (left_out, line) in lines {
                if left_out > 0 {
                    write(format!("{left_out} lines were left out"));
                }
                write(line);
            }
        })?;
        Ok(Self {
            writer: Some((sender, thread)),
            left_out: 0,
        })
    }

    pub fn say(&mut self, line: impl Display) {
        if let Some((sender, _)) = &self.writer {
            self.left_out = match sender.try_send((self.left_out, line.to_string())) {
                Ok(()) => 0,
                Err(_) => self.left_out + 1,
            };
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
        let mut log = Log::writing(move |line| drop(sender.send(line))).unwrap();
        while log.left_out < 7 {
            log.say("line");
        }
        assert_eq!(
            written.iter().take(4000).filter(|it| it == "line").count(),
            4000
        );

        log.say("again");
        let rest = written.iter().take_while(|line| line != "again");
        assert_eq!(rest.last().unwrap(), "7 lines were left out");
    }
}
