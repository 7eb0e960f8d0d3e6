//! Standard output and standard error, written so that a reader who blocks holds up no handshake.

use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread;

use tokio::sync::Mutex;
use tokio::task::spawn_blocking;

use crate::console;
use crate::failure::{Result, failed};

const MOST_WAITING_LINES: usize = 16 * 1024;

/// Returns once the data is written to standard output.
pub async fn deliver(data: Vec<u8>) -> Result {
    // Connections wait here, so that a blocked write takes one thread in all.
    static TURN: Mutex<()> = Mutex::const_new(());
    let turn = TURN.lock().await;
    let write = move || {
        let _turn = turn;
        console::deliver(&data)
    };
    spawn_blocking(write).await.map_err(failed)?
}

/// A server's status lines. Those that standard error is too slow for are counted and left out.
pub struct Log {
    lines: SyncSender<String>,
    left_out: Arc<AtomicUsize>,
}

impl Log {
    pub fn start() -> Result<Self> {
        let (lines, waiting) = sync_channel::<String>(MOST_WAITING_LINES);
        let left_out = Arc::new(AtomicUsize::new(0));
        let count = Arc::clone(&left_out);
        let write_all = move || {
            for line in waiting {
                console::status(line);
                if let count @ 1.. = count.swap(0, Ordering::Relaxed) {
                    console::status(format_args!("{count} lines were left out"));
                }
            }
        };
        thread::Builder::new().spawn(write_all).map_err(failed)?;
        Ok(Self { lines, left_out })
    }

    pub fn status(&self, line: impl Display) {
        if self.lines.try_send(line.to_string()).is_err() {
            self.left_out.fetch_add(1, Ordering::Relaxed);
        }
    }
}
