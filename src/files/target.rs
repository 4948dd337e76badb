//! A file that a command may write, and replacing it whole.

use std::fs::{self, File, Permissions, TryLockError};
use std::io::{self, Read};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;
use xxhash_rust::xxh3::xxh3_64;

use super::{FileId, folder_of, real_path};
use crate::input::failed_to;

/// A path that a [`Footprint`](super::Footprint) has cleared for writing.
#[derive(Clone)]
pub struct WriteTarget(PathBuf);

impl WriteTarget {
    pub(super) fn new(path: &Path) -> Self {
        Self(path.to_owned())
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// A hidden file beside the target, with the permissions that the target has or would get.
    ///
    /// A target always gets the same hidden name, and the file is locked while it is open. So a second run on one target
    /// is refused, and a hidden file that a killed run left is cleared away by the next run.
    pub fn temporary(&self) -> io::Result<NamedTempFile> {
        let name = format!(".umpire-{:016x}.tmp", xxh3_64(self.0.file_name().unwrap_or_default().as_encoded_bytes()));
        let hidden = tempfile::Builder::new().prefix(&name).rand_bytes(0).make_in(folder_of(&self.0), create_locked);
        hidden
            .and_then(|hidden| copy_permissions(&self.0, hidden.as_file()).map(|()| hidden))
            .map_err(failed_to("write", &self.0))
    }

    /// For a symbolic link, the [lock](Self::temporary) of the regular file that it leads to. `None` for a device or a
    /// pipe, and for a file in a folder that may not be written in.
    pub fn lock_behind_link(&self) -> io::Result<Option<NamedTempFile>> {
        if self.0.exists() && !self.0.is_file() {
            return Ok(None);
        }
        match Self(real_path(&self.0)).temporary() {
            Err(error) if error.kind() == io::ErrorKind::ResourceBusy => Err(error),
            lock => Ok(lock.ok()),
        }
    }

    /// Replaces the target with its finished [temporary](Self::temporary) file, and returns that file, which is still open.
    pub fn replace_with(&self, hidden: NamedTempFile) -> io::Result<File> {
        hidden.persist(&self.0).map_err(|refusal| failed_to("write", &self.0)(refusal.error))
    }

    /// Writes the whole file, so that nobody sees it half written.
    pub fn write(&self, mut content: impl Read) -> io::Result<File> {
        let mut hidden = self.temporary()?;
        io::copy(&mut content, hidden.as_file_mut()).map_err(failed_to("write", &self.0))?;
        self.replace_with(hidden)
    }

    /// Removes the file, if it exists.
    pub fn remove(&self) -> io::Result<()> {
        match fs::remove_file(&self.0) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(failed_to("replace", &self.0)(error)),
            _ => Ok(()),
        }
    }
}

/// Creates a file and locks it. A file of that name that nobody has locked is removed first.
fn create_locked(path: &Path) -> io::Result<File> {
    loop {
        let (file, is_new) = match File::create_new(path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                match File::options().write(true).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK).open(path) {
                    Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                    opened => (opened?, false),
                }
            }
            created => (created?, true),
        };
        // A file system without locks gives another error, and is written to all the same.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(io::Error::new(io::ErrorKind::ResourceBusy, "it is in use by another run of umpire"));
        }
        // Another run may have removed the file between the opening and the locking.
        if FileId::at(path) != FileId::of(&file) {
            continue;
        } else if is_new {
            return Ok(file);
        }
        fs::remove_file(path)?;
    }
}

/// Gives `to` the permissions of the file at `from`, if that exists. It is an error if the file at `from` is read-only.
pub fn copy_permissions(from: &Path, to: &File) -> io::Result<()> {
    let Ok(old) = fs::metadata(from) else { return Ok(()) };
    File::options().write(true).custom_flags(libc::O_NONBLOCK).open(from)?;
    to.set_permissions(Permissions::from_mode(old.permissions().mode() & 0o777))
}
