//! Standard output, written so that a reader who blocks holds up no handshake.

use tokio::sync::Mutex;
use tokio::task::spawn_blocking;

use crate::console;
use crate::failure::{Result, failed};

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
