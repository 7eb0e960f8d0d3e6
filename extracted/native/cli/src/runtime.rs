//! The threads that connections run on.

use std::sync::{Mutex, MutexGuard, PoisonError};

use tokio::runtime::Runtime;

use crate::failure::{Result, failed};

/// Runs `work` to its end.
pub fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let runtime = Runtime::new().map_err(|error| failed(error).within("cannot start"))?;
    let result = runtime.block_on(work);
    // After a failure, a write to standard output may still be blocked.
    runtime.shutdown_background();
    result
}

/// Locks, even after a panic in another thread: that panic is reported where it happened.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
