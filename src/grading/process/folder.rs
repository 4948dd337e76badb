//! The folder that a run writes in.
//!
//! A program may nest folders to any depth. So counting and emptying do not recurse, and use neither a descriptor for each level
//! nor paths that grow with the depth.

use std::ffi::CString;
use std::fs::{self, File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::fs::{AtFlags, Dir, FileType, Mode, OFlags};
use rustix::io::Errno;

use super::limits::MAX_FILES;

/// The room that a file takes, or would if its holes were filled.
pub(super) fn size(file: &Metadata) -> u64 {
    file.len().max(512 * file.blocks())
}

/// The bytes in a folder. An error says which rule the folder breaks.
pub(super) fn bytes_in(folder: &Path) -> Result<u64, String> {
    let mut usage = Usage::default();
    match usage.walk(folder) {
        _ if usage.files > MAX_FILES => Err(format!("over the cap of {MAX_FILES} files")),
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            Err("made a folder that can be written but not listed, so its files cannot be counted".to_owned())
        }
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(format!("its files cannot be counted: {error}")),
        _ => Ok(usage.bytes),
    }
}

/// What a walk has found so far.
#[derive(Default)]
struct Usage {
    files: usize,
    bytes: u64,
}

impl Usage {
    /// Counts what is under `top`, and stops once there are too many files.
    fn walk(&mut self, top: &Path) -> io::Result<()> {
        let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        let mut current = File::open(top)?;
        // For each folder from the top down to the current one: its inode, and the subfolders that are still to be visited.
        let mut levels = vec![(current.metadata()?.ino(), self.count(&current)?)];
        while let Some((_, subfolders)) = levels.last_mut().filter(|_| self.files <= MAX_FILES) {
            if let Some(name) = subfolders.pop() {
                current = match rustix::fs::openat(&current, &name, flags, Mode::empty()) {
                    // A running program may remove or replace what has just been listed.
                    Err(Errno::NOENT | Errno::NOTDIR | Errno::LOOP) => continue,
                    opened => opened?.into(),
                };
                levels.push((current.metadata()?.ino(), self.count(&current)?));
                continue;
            }
            levels.pop();
            let Some(&(parent, _)) = levels.last() else { break };
            current = rustix::fs::openat(&current, c"..", flags, Mode::empty())?.into();
            // A running program may also have moved the folder. A later walk then counts the rest.
            if current.metadata()?.ino() != parent {
                break;
            }
        }
        Ok(())
    }

    /// Counts the entries directly in `folder`, and returns the names of the subfolders that have to be visited.
    fn count(&mut self, folder: &File) -> io::Result<Vec<CString>> {
        let mut subfolders = Vec::new();
        for entry in Dir::read_from(folder)? {
            let name = entry?.file_name().to_owned();
            let file = match rustix::fs::statat(folder, &name, AtFlags::SYMLINK_NOFOLLOW) {
                _ if matches!(name.to_bytes(), b"." | b"..") => continue,
                Err(Errno::NOENT) => continue,
                file => file?,
            };
            self.files += 1;
            self.bytes = self.bytes.saturating_add((file.st_size as u64).max(512 * file.st_blocks as u64));
            if self.files > MAX_FILES {
                break;
            }
            // A confined run cannot change a mode, so a folder that it cannot write in has always been empty.
            let is_writable = Mode::from_raw_mode(file.st_mode).contains(Mode::WUSR | Mode::XUSR);
            if FileType::from_raw_mode(file.st_mode).is_dir() && is_writable {
                subfolders.push(name);
            }
        }
        Ok(subfolders)
    }
}

/// Puts a submission's data file or folder in a run's `folder`. A confined run gets a symbolic link, since it cannot
/// write to the link's target. Any other run gets a copy, so that its changes do not reach the next run.
pub(super) fn provide(data: &Path, folder: &Path, is_confined: bool) -> io::Result<()> {
    let target = folder.join(data.file_name().unwrap_or_default());
    if is_confined {
        std::os::unix::fs::symlink(data, target)
    } else if data.is_dir() {
        fs::create_dir(&target)?;
        let paths = fs::read_dir(data)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        paths.iter().try_for_each(|path| provide(path, &target, false))
    } else {
        fs::copy(data, target).map(drop)
    }
}

/// Leaves `folder` in place and empty, whatever a program has done to it.
pub(super) fn empty(folder: &Path) -> io::Result<()> {
    if !folder.symlink_metadata().is_ok_and(|file| file.is_dir()) {
        fs::remove_file(folder).ok();
        fs::create_dir(folder)?;
    }
    unlock(folder)?;
    let mut pending = remove_files(folder)?;
    let mut spare_paths =
        (0_u64..).map(|number| folder.join(number.to_string())).filter(|path| path.symlink_metadata().is_err());
    // Each folder's subfolders are moved to the top before it is removed, so no path is more than two levels deep.
    while let Some(next) = pending.pop() {
        for (subfolder, spare) in remove_files(&next)?.into_iter().zip(&mut spare_paths) {
            fs::rename(subfolder, &spare)?;
            pending.push(spare);
        }
        fs::remove_dir(next)?;
    }
    Ok(())
}

/// Removes all that is directly in `folder` but its subfolders, which it unlocks and returns.
fn remove_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut subfolders = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            unlock(&entry.path())?;
            subfolders.push(entry.path());
        } else {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(subfolders)
}

/// Gives a folder's owner every right to it.
fn unlock(folder: &Path) -> io::Result<()> {
    let is_open = folder.metadata()?.mode() & 0o700 == 0o700;
    if is_open { Ok(()) } else { fs::set_permissions(folder, Permissions::from_mode(0o700)) }
}
