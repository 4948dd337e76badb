//! Copying one student's files into a folder of ours, and opening the zips among them, within limits.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::container::{Container, Item};
use crate::files::{Observer, folder_of};
use crate::game_core::Cancel;
use crate::input::{failed_to, printable};

/// The limits of one student. A zip counts, and so does all that is in it.
const MAX_BYTES: u64 = 256 << 20;
const MAX_FILES: usize = 10_000;
/// How many zips may lie within each other, apart from the download itself.
const MAX_NESTING: usize = 3;
/// How many folders may lie within each other in one zip.
const MAX_FOLDER_DEPTH: usize = 32;

/// A name such as `sol (1).py`, which browsers and file managers give to a copy.
static NUMBERED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(.*[^/ ]) ?\((\d+)\)(\.[^/]+)$").expect("the pattern is valid"));

/// Why a student's files were not unpacked.
pub enum UnpackError {
    /// The student's fault, in words for the gradebook.
    Theirs(String),
    Ours(io::Error),
}

/// Unpacks one student's files.
pub struct Unpacker<'a> {
    /// The student's name, for warnings.
    pub owner: &'a str,
    /// Whether to open zips, and to keep only the last of numbered copies.
    pub tidies: bool,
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
        for (name, item) in &files {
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
            if !self.tidies || !is_zip(name) {
                let file = fs::create_dir_all(folder_of(&path)).and_then(|()| File::create_new(&path));
                self.copy(
                    container,
                    item,
                    &shown,
                    &mut file.map_err(|error| write_error(error, &shown, folder))?,
                    folder,
                )?;
                continue;
            } else if nesting == MAX_NESTING {
                return Err(UnpackError::Theirs(format!("{shown}: zips are nested over {MAX_NESTING} deep")));
            }
            let mut copy = tempfile::tempfile().map_err(|error| write_error(error, &shown, folder))?;
            self.copy(container, item, &shown, &mut copy, folder)?;
            let opened = copy
                .rewind()
                .and_then(|()| Container::zip(copy, &format!("{}: {shown}", self.owner), false, self.observer));
            let (mut inner, items) = opened.map_err(|error| damaged(&shown, &error))?;
            // A zip beside other files gets a folder of its own, so that their names cannot clash.
            let inner_folder = if files.len() == 1 { folder.to_owned() } else { path };
            self.unpack(&mut inner, &items, &inner_folder, nesting + 1)?;
        }
        Ok(())
    }

    /// The size that a zip declares may be false, so the bytes are counted as they come.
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

pub fn is_zip(name: &str) -> bool {
    Path::new(name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// Of each file and its numbered copies, the copy with the highest number, under the name without a number.
fn last_copies<'a>(items: impl Iterator<Item = &'a Item>) -> BTreeMap<String, &'a Item> {
    let numbered = |item: &'a Item| match NUMBERED.captures(&item.path) {
        Some(parts) => (parts[2].parse().unwrap_or(u64::MAX), format!("{}{}", &parts[1], &parts[3]), item),
        None => (0, item.path.clone(), item),
    };
    let mut copies: Vec<_> = items.map(numbered).collect();
    copies.sort_by_key(|(number, ..)| *number);
    copies.into_iter().map(|(_, name, item)| (name, item)).collect()
}

fn damaged(name: &str, error: &io::Error) -> UnpackError {
    UnpackError::Theirs(format!("{name} had to be unpacked, and cannot be read: {}", printable(error.to_string())))
}

/// A name that the file system refuses, or that is both a file's and a folder's, is the student's fault.
fn write_error(error: io::Error, name: &str, folder: &Path) -> UnpackError {
    match error.kind() {
        ErrorKind::AlreadyExists | ErrorKind::NotADirectory | ErrorKind::InvalidFilename | ErrorKind::InvalidInput => {
            UnpackError::Theirs(format!("{name} cannot be a file's name here: {error}"))
        }
        _ => UnpackError::Ours(failed_to("write in", folder)(error)),
    }
}
