//! The folder that a run writes in.

use std::fs::{self, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use walkdir::WalkDir;

use super::limits::MAX_FILES;

/// The room that a file takes, or would if its holes were filled.
pub(super) fn size(file: &Metadata) -> u64 {
    file.len().max(512 * file.blocks())
}

/// The bytes in a folder. `None` if it has too many files, or some that are hidden from us.
pub(super) fn bytes_in(folder: &Path) -> Option<u64> {
    let mut bytes: u64 = 0;
    for (count, entry) in WalkDir::new(folder).min_depth(1).into_iter().enumerate() {
        match entry.map_err(io::Error::from).and_then(|entry| entry.path().symlink_metadata()) {
            _ if count >= MAX_FILES => return None,
            Ok(file) => bytes = bytes.saturating_add(size(&file)),
            // A running program may remove what has just been listed.
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {}
            Err(_) => return None,
        }
    }
    Some(bytes)
}

/// Puts a submission's file or folder in a run's `folder`. A confined run cannot write through a link, so it gets one.
/// Any other run gets a copy, so that nothing passes from it to the next.
pub(super) fn provide(data: &Path, folder: &Path, is_confined: bool) -> io::Result<()> {
    let target = folder.join(data.file_name().unwrap_or_default());
    if is_confined {
        std::os::unix::fs::symlink(data, target)
    } else if data.is_dir() {
        fs::create_dir(&target)?;
        fs::read_dir(data)?.try_for_each(|entry| provide(&entry?.path(), &target, false))
    } else {
        fs::copy(data, target).map(drop)
    }
}

/// Leaves `folder` in place and empty, whatever a program has done to it.
pub(super) fn empty(folder: &Path) -> io::Result<()> {
    let metadata =
        fs::symlink_metadata(folder).or_else(|_| fs::create_dir(folder).and_then(|()| fs::metadata(folder)))?;
    if metadata.mode() & 0o700 != 0o700 {
        fs::set_permissions(folder, Permissions::from_mode(0o700))?;
    }
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            fs::remove_dir_all(entry.path())
                .or_else(|_| empty(&entry.path()).and_then(|()| fs::remove_dir(entry.path())))?;
        } else {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}
