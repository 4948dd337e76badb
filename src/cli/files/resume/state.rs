//! `FILE.resume`: which job the rows in `FILE` and its drafts belong to.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::cli::Failure;
use crate::cli::files::targets::{with_suffix, write_file};
use crate::cli::terminal::console::show;

const VERSION: u32 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    #[serde(rename = "umpire_resume")]
    version: u32,
    /// The flags that shape the output, by name.
    pub flags: BTreeMap<String, String>,
    pub inputs: Vec<Stamp>,
    /// The drafts of this job, each by what its name adds to `FILE`.
    pub drafts: Vec<String>,
    /// The number of rows in `FILE`, if that is this job's.
    pub rows: Option<u64>,
}

/// What tells whether an input has changed.
#[derive(Clone, Serialize, Deserialize)]
pub struct Stamp {
    pub name: String,
    pub bytes: u64,
    /// Its inode, and the seconds and nanoseconds of its last change. No program can set those back.
    pub changed: (u64, i64, i64),
    /// The XXH3 hash of its bytes, once there has been time for that.
    pub hash: Option<String>,
}

#[derive(Deserialize)]
struct Versioned {
    umpire_resume: u32,
}

pub fn path_for(target: &Path) -> PathBuf {
    with_suffix(target, ".resume")
}

/// Removes the state of `target`, which is about to get other content. A file of the user's by that name stays.
pub fn discard(target: &Path) {
    if !is_foreign(target) {
        fs::remove_file(path_for(target)).ok();
    }
}

/// Whether something that umpire did not write has the name of `target`'s state.
pub fn is_foreign(target: &Path) -> bool {
    let path = path_for(target);
    let is_ours = |text: Vec<u8>| text.is_empty() || text.starts_with(b"{\"umpire_resume\":");
    path.symlink_metadata().is_ok() && !(path.is_file() && fs::read(path).is_ok_and(is_ours))
}

impl State {
    pub fn new(flags: BTreeMap<String, String>, inputs: Vec<Stamp>) -> Self {
        Self { version: VERSION, flags, inputs, drafts: Vec::new(), rows: None }
    }

    /// The state of `target`, if it has one. An error says why that cannot be read.
    pub fn load(target: &Path) -> Result<Option<Self>, String> {
        let path = path_for(target);
        let text = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            text => text.map_err(|error| format!("cannot read {}: {error}", show(&path)))?,
        };
        let damaged = |error: serde_json::Error| format!("{} is damaged: {error}", show(&path));
        match serde_json::from_slice::<Versioned>(&text).map_err(damaged)?.umpire_resume {
            VERSION => serde_json::from_slice(&text).map(Some).map_err(damaged),
            other => Err(format!("{} has version {other}, and this umpire reads version {VERSION}", show(&path))),
        }
    }

    pub fn save(&self, target: &Path) -> Result<(), Failure> {
        let text = serde_json::to_string(self).map_err(io::Error::from)?;
        write_file(&path_for(target), (text + "\n").as_bytes())
    }
}

impl Stamp {
    pub fn of(name: &str, path: &Path) -> io::Result<Self> {
        let file = fs::metadata(path)?;
        let changed = (file.ino(), file.ctime(), file.ctime_nsec());
        Ok(Self { name: name.to_owned(), bytes: file.len(), changed, hash: None })
    }

    /// Fills in the hash, unless the file changes or `stop`, which is given the bytes that are left, says so first.
    pub fn add_hash(&mut self, path: &Path, stop: impl Fn(u64) -> bool) -> Option<()> {
        let (mut file, mut hasher, mut left) = (File::open(path).ok()?, Xxh3::new(), self.bytes);
        let mut buffer = vec![0; self.bytes.clamp(1, 256 << 10) as usize];
        while let count @ 1.. = file.read(&mut buffer).ok().filter(|_| !stop(left))? {
            hasher.update(&buffer[..count]);
            left = left.saturating_sub(count as u64);
        }
        let is_steady = Self::of("", path).ok()?.changed == self.changed;
        is_steady.then(|| self.hash = Some(format!("{:032x}", hasher.digest128())))
    }
}
