//! Telling whether a file has changed since an earlier run.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::cli::console::{say, show};
use crate::files::hash_of;

/// A snapshot of a file's size, change time and hash, for telling later whether the file has changed.
#[derive(Clone, Serialize, Deserialize)]
pub struct Stamp {
    pub name: String,
    pub bytes: u64,
    /// The file's inode number, and the seconds and nanoseconds of its ctime. Unlike the mtime, a ctime cannot be set
    /// back.
    changed: (u64, i64, i64),
    /// The XXH3 hash of the file's bytes, once there has been time to compute it.
    pub hash: Option<String>,
}

impl Stamp {
    pub fn of(name: &str, path: &Path) -> io::Result<Self> {
        let file = fs::metadata(path)?;
        let changed = (file.ino(), file.ctime(), file.ctime_nsec());
        Ok(Self { name: name.to_owned(), bytes: file.len(), changed, hash: None })
    }

    /// Whether nothing at all has been done to the file since this stamp was taken.
    pub fn is_current(&self, path: &Path) -> bool {
        Self::of("", path).is_ok_and(|now| (now.bytes, now.changed) == (self.bytes, self.changed))
    }

    /// A current stamp of the file, if its content is known to be the same as when `self` was taken. A file that was
    /// copied or touched passes only if `self` has a hash. `stop` is as for [`Stamp::add_hash`].
    pub fn confirm(&self, path: &Path, stop: impl Fn(u64) -> bool) -> Option<Self> {
        if self.is_current(path) {
            return Some(self.clone());
        }
        let mut now = Self::of(&self.name, path).ok().filter(|now| now.bytes == self.bytes && self.hash.is_some())?;
        now.add_hash(path, stop);
        (now.hash == self.hash).then_some(now)
    }

    /// Fills in the hash, unless the file cannot be read, the file changes meanwhile or `stop` returns true. `stop` is
    /// given the number of bytes that are left to hash.
    pub fn add_hash(&mut self, path: &Path, stop: impl Fn(u64) -> bool) {
        let hash = File::open(path).and_then(|file| hash_of(Stoppable(file.take(self.bytes), stop)));
        self.hash = hash.ok().filter(|_| self.is_current(path));
    }
}

/// A reader that calls `F` before each read with the number of bytes left, and fails if `F` returns true.
struct Stoppable<F>(io::Take<File>, F);

impl<F: Fn(u64) -> bool> Read for Stoppable<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if (self.1)(self.0.limit()) { Err(io::Error::other("stopped")) } else { self.0.read(buffer) }
    }
}

pub fn warn_of_change(report: &Path) {
    say(format!("warning: {} is not as umpire left it, so nothing is kept from it", show(report)));
}
