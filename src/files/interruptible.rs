//! Waiting on a pipe or a terminal, in a way that can be cancelled.

use std::fs::File;
use std::io::{self, Read, Write};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use crate::game_core::Cancel;

const POLL_INTERVAL: Timespec = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };

/// A file whose reads and writes fail, instead of waiting, once the [`Cancel`] flag is set.
pub struct Interruptible<F>(pub F, pub Cancel);

fn wait(file: &File, until: PollFlags, cancel: &Cancel) -> io::Result<()> {
    while matches!(poll(&mut [PollFd::new(file, until)], Some(&POLL_INTERVAL)), Ok(0) | Err(rustix::io::Errno::INTR)) {
        cancel.check()?;
    }
    Ok(())
}

impl Read for Interruptible<File> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        wait(&self.0, PollFlags::IN, &self.1).and_then(|()| self.0.read(buffer))
    }
}

impl Write for Interruptible<&File> {
    /// A write that has begun and then blocks is cut short by the signal that sets the flag.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        wait(self.0, PollFlags::OUT, &self.1).and_then(|()| self.0.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
