//! Copying one student's files into a temporary folder, and opening the zips among them, within limits.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::Path;

use super::container::{Container, Item};
use crate::files::{Observer, folder_of};
use crate::game_core::Cancel;
use crate::grading::submissions::languages::Languages;
use crate::grading::submissions::source::numbered_copy;
use crate::input::{failed_to, printable};

/// How much one student's files may unpack to. Both a zip itself and its contents count.
const MAX_BYTES: u64 = 256 << 20;
const MAX_FILES: usize = 10_000;
/// How many zips may lie within each other, apart from the download itself.
const MAX_NESTING: usize = 3;
/// How many folders may lie within each other in one zip.
const MAX_FOLDER_DEPTH: usize = 32;

/// Why a student's files were not unpacked.
pub enum UnpackError {
    /// The student's fault, in words for the gradebook.
    Theirs(String),
    /// An error that is not the student's fault, such as a full disk. It ends the grading.
    Ours(io::Error),
}

/// Unpacks one student's files.
pub struct Unpacker<'a> {
    /// The student's name, for warnings.
    pub owner: &'a str,
    /// Whether to open zips, and to keep only the last of numbered copies.
    pub tidies: bool,
    pub languages: &'a Languages,
    pub cancel: &'a Cancel,
    pub observer: &'a dyn Observer,
    /// How much has been unpacked so far.
    pub bytes: u64,
    pub files: usize,
}

impl Unpacker<'_> {
    /// Puts the items in `folder`. `nesting` is the number of the student's zips that they are in.
    pub fn unpack(
        &mut self,
        container: &mut Container,
        items: &[Item],
        folder: &Path,
        nesting: usize,
    ) -> Result<(), UnpackError> {
        let files = items.iter().filter(|item| !item.path.is_empty() && !item.path.ends_with('/'));
        let files =
            if self.tidies { last_copies(files) } else { files.map(|item| (item.path.clone(), item)).collect() };
        let has_source = files.keys().any(|name| self.languages.of(name.as_ref()).is_some());
        // Zips come last, so that their contents can be checked against the names that the other files have taken.
        let (zips, plain): (Vec<_>, Vec<_>) = files.iter().partition(|(name, _)| is_zip(name));
        for (name, item) in plain.into_iter().chain(zips) {
            self.cancel.check().map_err(|error| UnpackError::Ours(error.into()))?;
            let shown = printable(name);
            self.files += 1;
            if self.files > MAX_FILES {
                return Err(UnpackError::Theirs(format!("it unpacks to over {MAX_FILES} files")));
            } else if name.matches('/').count() > MAX_FOLDER_DEPTH {
                return Err(UnpackError::Theirs(format!(
                    "it has folders that are nested over {MAX_FOLDER_DEPTH} deep"
                )));
            }
            let path = folder.join(name);
            let to_write_error = |error| write_error(error, &shown, folder);
            if !self.tidies || !is_zip(name) {
                let mut file = create(&path).map_err(to_write_error)?;
                self.copy(container, item, &shown, &mut file, folder)?;
                continue;
            } else if nesting == MAX_NESTING {
                return Err(UnpackError::Theirs(format!("{shown}: zips are nested over {MAX_NESTING} deep")));
            }
            let mut copy = tempfile::tempfile().map_err(to_write_error)?;
            self.copy(container, item, &shown, &mut copy, folder)?;
            let zip = copy.rewind().and_then(|()| copy.try_clone()).map_err(UnpackError::Ours)?;
            let opened = Container::zip(zip, &format!("{}: {shown}", self.owner), false, self.observer);
            let (mut inner, items) = opened.map_err(|error| damaged(&shown, &error))?;
            // The zip's files go into the folder that holds the zip, so that the files there can import them. If one of
            // their names is taken, they go into a folder with the zip's name instead.
            let beside = if files.len() == 1 { folder } else { folder_of(&path) };
            let is_taken = |item: &Item| {
                let target = beside.join(numbered_copy(item.top()).0);
                target.exists() || files.keys().any(|other| other != name && folder.join(other) == target)
            };
            let clashes = items.iter().any(is_taken);
            self.unpack(&mut inner, &items, if clashes { &path } else { beside }, nesting + 1)?;
            // The zip itself is kept too if there are source files outside it, because they may read it.
            if has_source && !path.exists() {
                copy.rewind().and_then(|()| io::copy(&mut copy, &mut create(&path)?)).map_err(to_write_error)?;
            }
        }
        Ok(())
    }

    /// Copies an item into the file `to`. The bytes count toward [`MAX_BYTES`] as they come, because the size that a
    /// zip declares may be false. `shown` and `folder` are for error messages.
    fn copy(
        &mut self,
        container: &mut Container,
        item: &Item,
        shown: &str,
        to: &mut File,
        folder: &Path,
    ) -> Result<(), UnpackError> {
        let mut from = container.open(item).map_err(|error| damaged(shown, &error))?;
        let mut buffer = vec![0; 64 << 10];
        while let count @ 1.. = from.read(&mut buffer).map_err(|error| damaged(shown, &error))? {
            self.bytes += count as u64;
            if self.bytes > MAX_BYTES {
                return Err(UnpackError::Theirs(format!("it unpacks to over {} MiB", MAX_BYTES >> 20)));
            }
            to.write_all(&buffer[..count]).map_err(|error| write_error(error, shown, folder))?;
        }
        Ok(())
    }
}

/// Creates a new file, and the folders that lead to it.
fn create(path: &Path) -> io::Result<File> {
    fs::create_dir_all(folder_of(path)).and_then(|()| File::create_new(path))
}

pub fn is_zip(name: &str) -> bool {
    Path::new(name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// Keeps only the highest-numbered copy of each file, under its name without the number. Of `sol.py` and `sol (2).py`,
/// this maps `sol.py` to the second.
fn last_copies<'a>(items: impl Iterator<Item = &'a Item>) -> BTreeMap<String, &'a Item> {
    let mut copies: Vec<_> = items.map(|item| (numbered_copy(&item.path), item)).collect();
    copies.sort_by_key(|((_, number), _)| *number);
    copies.into_iter().map(|((name, _), item)| (name, item)).collect()
}

fn damaged(name: &str, error: &io::Error) -> UnpackError {
    UnpackError::Theirs(format!("{name} had to be unpacked, and cannot be read: {}", printable(error.to_string())))
}

/// Decides whose fault a failed write is. A name that the file system refuses, or that is both a file's and a folder's,
/// is the student's fault.
fn write_error(error: io::Error, name: &str, folder: &Path) -> UnpackError {
    match error.kind() {
        ErrorKind::AlreadyExists | ErrorKind::NotADirectory | ErrorKind::InvalidFilename | ErrorKind::InvalidInput => {
            UnpackError::Theirs(format!("{name} cannot be a file's name here: {error}"))
        }
        _ => UnpackError::Ours(failed_to("write in", folder)(error)),
    }
}
