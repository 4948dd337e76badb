//! Waiting on a pipe or a terminal, without missing a signal.

use std::fs::File;
use std::io::{self, Read, Write};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use crate::cli::system;

const POLL_INTERVAL: Timespec = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };

/// A file whose reads and writes fail, instead of waiting, once a deferred signal has come.
pub struct Interruptible<F>(pub F);

fn wait(file: &File, until: PollFlags) -> io::Result<()> {
    while matches!(poll(&mut [PollFd::new(file, until)], Some(&POLL_INTERVAL)), Ok(0) | Err(rustix::io::Errno::INTR)) {
        system::check_signals().map_err(|_| io::Error::other("stopped by a signal"))?;
    }
    Ok(())
}

impl Read for Interruptible<File> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        wait(&self.0, PollFlags::IN).and_then(|()| self.0.read(buffer))
    }
}

impl Write for Interruptible<&File> {
    /// A write that has begun and then blocks is cut short by the signal itself.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        wait(self.0, PollFlags::OUT).and_then(|()| self.0.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
