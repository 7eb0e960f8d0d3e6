//! Standard input, read once from start to end.

use std::sync::mpsc::{Receiver, sync_channel};

use kemproof_program::failure::Result;
use kemproof_program::input::read_stream;

use crate::frame::Segment;
use crate::threads::Bell;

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
    let (sender, segments) = sync_channel(1);
    read_stream(move |chunk| {
        let segment = chunk.map(|data| data.map_or(Segment::End, Segment::Data));
        sender.send(segment).map(|()| bell.ring()).is_ok()
    })?;
    Ok(segments)
}
