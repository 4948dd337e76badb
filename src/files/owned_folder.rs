//! A folder in which umpire replaces and removes only the files that it wrote itself, unless `--force` is given. A
//! hidden file in the folder, its record, lists those files with their hashes.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use super::{Footprint, WriteTarget, folder_of, hash_of};
use crate::input::{failed_to, show};

const VERSION: u32 = 1;

/// The content of the folder's hidden record.
#[derive(Serialize, Deserialize)]
struct Record {
    #[serde(rename = "umpire_written")]
    version: u32,
    /// The hash of each file that umpire wrote, by its path in the folder.
    #[serde(default)]
    files: BTreeMap<String, String>,
}

/// Files are named by their paths in the folder. The record is saved when this is dropped, after an error too.
pub struct OwnedFolder {
    folder: PathBuf,
    /// The flag that names the folder, for messages.
    flag: &'static str,
    /// The files that are still as umpire wrote them.
    record: Record,
    record_target: WriteTarget,
    /// The next record's temporary file. Its lock keeps other runs out of the folder.
    lock: Option<NamedTempFile>,
    /// The files that this run may write or remove.
    reserved: BTreeMap<String, WriteTarget>,
}

impl OwnedFolder {
    /// Opens or makes the folder. If it has no record, `recognise` lists the files that an older umpire wrote in it.
    pub fn open(
        folder: &Path,
        flag: &'static str,
        footprint: &mut Footprint,
        recognise: impl FnOnce() -> Vec<String>,
    ) -> io::Result<Self> {
        fs::create_dir_all(folder).map_err(failed_to("create", folder))?;
        // Each flag has a record of its own, so that two of them can share a folder.
        let record_target = footprint.target(&folder.join(flag.replacen("--", ".umpire-", 1)), flag)?;
        let lock = Some(record_target.temporary()?);
        let current_hash = |name: &str| {
            let path = folder.join(name);
            path.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
            File::open(path).and_then(hash_of).ok()
        };
        let files = match read_record(record_target.path()).map_err(failed_to("read", record_target.path()))? {
            Some(record) => {
                let is_inside = |name: &str| Path::new(name).iter().all(|part| part != ".." && part != "/");
                let is_intact =
                    |(name, hash): &(String, String)| is_inside(name) && current_hash(name).as_ref() == Some(hash);
                record.files.into_iter().filter(is_intact).collect()
            }
            None => recognise().into_iter().filter_map(|name| current_hash(&name).map(|hash| (name, hash))).collect(),
        };
        let record = Record { version: VERSION, files };
        Ok(Self { folder: folder.to_owned(), flag, record, record_target, lock, reserved: BTreeMap::new() })
    }

    pub fn path(&self) -> &Path {
        &self.folder
    }

    /// The files that umpire wrote, and that nobody has changed since.
    pub fn own_files(&self) -> impl Iterator<Item = &str> {
        self.record.files.keys().map(String::as_str)
    }

    /// Allows a file to be written or removed. Without `force`, it is an error if a file of the user's has that name.
    pub fn reserve(&mut self, name: String, footprint: &mut Footprint, force: bool) -> io::Result<()> {
        let path = self.folder.join(&name);
        let target = footprint.target(&path, self.flag)?;
        if !force && path.symlink_metadata().is_ok() && !self.record.files.contains_key(&name) {
            return Err(io::Error::other(format!(
                "{} would replace {}, which umpire did not write or which has been changed since; --force replaces it",
                self.flag,
                show(&path)
            )));
        }
        self.reserved.insert(name, target);
        Ok(())
    }

    /// Removes all the reserved files.
    pub fn clear_reserved(&mut self) -> io::Result<()> {
        for (name, target) in &self.reserved {
            target.remove()?;
            self.record.files.remove(name);
        }
        Ok(())
    }

    /// Writes a file that has been reserved.
    pub fn write(&mut self, name: &str, content: impl Read) -> io::Result<()> {
        let target = &self.reserved[name];
        let folder = folder_of(target.path());
        fs::create_dir_all(folder).map_err(failed_to("create", folder))?;
        target.write(content)?;
        let hash = File::open(target.path()).and_then(hash_of).map_err(failed_to("read", target.path()))?;
        self.record.files.insert(name.to_owned(), hash);
        Ok(())
    }

    /// Saves the record, and lets other runs use the folder.
    pub fn close(&mut self) -> io::Result<()> {
        let Some(mut hidden) = self.lock.take() else { return Ok(()) };
        if self.record.files.is_empty() {
            return self.record_target.remove();
        }
        let text = serde_json::to_string_pretty(&self.record)? + "\n";
        hidden.as_file_mut().write_all(text.as_bytes()).map_err(failed_to("write", self.record_target.path()))?;
        self.record_target.replace_with(hidden).map(drop)
    }
}

impl Drop for OwnedFolder {
    fn drop(&mut self) {
        self.close().ok();
    }
}

fn read_record(path: &Path) -> io::Result<Option<Record>> {
    let record: Record = match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        text => serde_json::from_slice(&text?)?,
    };
    match record.version {
        VERSION => Ok(Some(record)),
        other => Err(io::Error::other(format!("it has version {other}, and this umpire reads version {VERSION}"))),
    }
}
