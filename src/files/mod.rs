//! The files that the tools read and write.
//!
//! [`TestFiles`] finds the tests that some paths stand for, and a [`Session`] runs the pipeline over them.
//!
//! A command lists what it reads in a [`Footprint`]. For each file that it writes, it then asks the footprint for a
//! [`WriteTarget`], which is refused if writing would harm an input or another output. An [`OwnedFolder`] also
//! remembers which files in a folder umpire wrote.

mod copy_records;
mod footprint;
mod inputs;
mod interruptible;
mod observer;
mod owned_folder;
mod session;
mod target;

use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub use copy_records::CopyRecords;
pub use footprint::{FileId, Footprint};
pub use inputs::{TestFile, TestFiles, all_entries, files_under, is_hidden, visible_entries};
pub use interruptible::Interruptible;
pub use observer::Observer;
pub use owned_folder::OwnedFolder;
pub use session::Session;
pub use target::{WriteTarget, copy_permissions};

/// The folder that holds `path`.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// `path` with more at the end of its name.
pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// The absolute path that writing to `path` would reach, with all links followed. The file and its folders need not exist.
pub fn real_path(path: &Path) -> PathBuf {
    /// The system follows no more links than this in one path.
    const MAX_LINKS: usize = 40;
    let follow = |path: &PathBuf| Some(folder_of(path).join(path.read_link().ok()?));
    let last = std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS).last().unwrap_or_default();
    let absolute = std::path::absolute(&last).unwrap_or(last);
    let from_existing = |part: &Path| Some(part.canonicalize().ok()?.join(absolute.strip_prefix(part).ok()?));
    absolute.ancestors().find_map(from_existing).unwrap_or_else(|| absolute.clone()).components().collect()
}

/// The 128-bit XXH3 hash of some bytes, in hexadecimal.
pub fn hash_of(mut content: impl Read) -> io::Result<String> {
    let (mut hasher, mut buffer) = (xxhash_rust::xxh3::Xxh3::new(), [0; 64 << 10]);
    while let count @ 1.. = content.read(&mut buffer)? {
        hasher.update(&buffer[..count]);
    }
    Ok(format!("{:032x}", hasher.digest128()))
}
