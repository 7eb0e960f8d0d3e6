//! Whatever may block has a thread of its own, which rings a bell when it has news.

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{self, JoinHandle};

use kemproof_program::failure::{Result, failed};

/// Wakes the main thread, now or when it next tries to sleep.
#[derive(Clone)]
pub struct Bell(SyncSender<()>);

impl Bell {
    /// With the end that the main thread sleeps on.
    pub fn new() -> (Self, Receiver<()>) {
        let (sender, rings) = sync_channel(1);
        (Self(sender), rings)
    }

    pub fn ring(&self) {
        // If there is no room, it has rung already.
        let _ = self.0.try_send(());
    }
}

pub fn spawn(work: impl FnOnce() + Send + 'static) -> Result<JoinHandle<()>> {
    thread::Builder::new().spawn(work).map_err(failed)
}
