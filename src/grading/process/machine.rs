//! Checking whether a run failed because the machine lacks disk space or processes.
//!
//! What a program prints proves nothing, since it could print anything. So after a failure umpire tests the machine itself.

use std::io::{self, Write};
use std::path::Path;
use std::sync::RwLock;
use std::thread;

use crate::input::failed_to;

/// With less free space or fewer free inodes than this, a build or a run may have failed for lack of room.
const SPARE_BYTES: u64 = 64 << 20;
const SPARE_FILES: u64 = 64;
/// More threads than a compiler or a runtime starts by itself.
const SPARE_THREADS: usize = 64;

/// An error if the disk that holds `folder` is full, or nearly.
pub(super) fn check_disk(folder: &Path) -> io::Result<()> {
    let check = || {
        let disk = rustix::fs::statvfs(folder)?;
        // A file system that does not count blocks or files reports 0 of them.
        if disk.f_blocks > 0 && disk.f_bavail.saturating_mul(disk.f_frsize) < SPARE_BYTES
            || disk.f_files > 0 && disk.f_favail < SPARE_FILES
        {
            return Err(io::Error::other(format!(
                "the disk is full, or has under {} MiB free; TMPDIR names another folder",
                SPARE_BYTES >> 20
            )));
        }
        // A quota shows only on writing.
        tempfile::tempfile_in(folder)?.write_all(b"0")
    };
    check().map_err(failed_to("write in", folder))
}

/// An error if the user, or the machine, is short of processes. Threads count toward the same limits.
pub(super) fn check_processes() -> io::Result<()> {
    // Each thread waits on this lock until all have been started, so that they exist at the same time.
    let gate = RwLock::new(());
    let started = thread::scope(|scope| {
        let _closed = gate.write();
        (0..SPARE_THREADS).try_for_each(|_| {
            thread::Builder::new().stack_size(64 << 10).spawn_scoped(scope, || drop(gate.read())).map(drop)
        })
    });
    started.map_err(|error| io::Error::other(format!("too few processes can be started (ulimit -u): {error}")))
}
