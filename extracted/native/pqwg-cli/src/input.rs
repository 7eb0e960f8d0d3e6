//! Standard input, read once from start to end.

use std::sync::mpsc::{Receiver, sync_channel};

use kemproof_program::console;
use kemproof_program::failure::Result;

use crate::frame::Segment;
use crate::threads::{Bell, spawn};

pub struct Input {
    bell: Bell,
    segments: Option<Receiver<Result<Segment>>>,
    has_ended: bool,
}

impl Input {
    pub fn new(bell: Bell) -> Self {
        Self {
            bell,
            segments: None,
            has_ended: false,
        }
    }

    /// The next piece, if it is there. After the end, that is the end again.
    ///
    /// Until the first call nothing is read, so a listener in the background leaves its terminal alone.
    pub fn take(&mut self) -> Result<Option<Segment>> {
        if self.has_ended {
            return Ok(Some(Segment::End));
        }
        let segments = match &self.segments {
            Some(segments) => segments,
            None => self.segments.insert(start(self.bell.clone())?),
        };
        let segment = segments.try_recv().ok().transpose()?;
        self.has_ended = segment == Some(Segment::End);
        Ok(segment)
    }
}

fn start(bell: Bell) -> Result<Receiver<Result<Segment>>> {
    let (chunks, (sender, segments)) = (console::input()?, sync_channel(1));
    spawn(move || {
        let data = chunks.into_iter().map(|chunk| chunk.map(Segment::Data));
        let _ = (data.chain([Ok(Segment::End)]))
            .try_for_each(|segment| sender.send(segment).map(|()| bell.ring()));
    })?;
    Ok(segments)
}
