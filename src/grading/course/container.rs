//! A zip or a folder, as a list of files that can be read.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use zip::ZipArchive;

use crate::files::{Observer, all_entries};
use crate::grading::submissions::source::is_left_out_by_name;
use crate::input::printable;

pub enum Container {
    /// The path of each file.
    Folder(Vec<PathBuf>),
    Zip(ZipArchive<BufReader<File>>),
}

/// A file in a container, or a folder, whose path then ends with `/`.
#[derive(Clone)]
pub struct Item {
    /// A relative path that stays within its folder.
    pub path: String,
    /// Its index in the zip, or in the paths of [`Container::Folder`].
    pub index: usize,
}

impl Item {
    /// The first part of the path.
    pub fn top(&self) -> &str {
        self.path.split('/').next().unwrap_or_default()
    }

    /// The same item, by its path within its top folder. `None` if it is not in a folder.
    pub fn below_top(&self) -> Option<Self> {
        Some(Self { path: self.path.split_once('/')?.1.to_owned(), index: self.index })
    }
}

/// Whether any part of `path` is left out by its name, as a hidden file or a tool's folder is. The first `depth` parts
/// name students, so those are left out only if they are hidden or made by the operating system.
fn is_left_out(path: &str, depth: usize) -> bool {
    path.split('/').enumerate().any(|(level, part)| is_name_left_out(part, level >= depth))
}

/// [`is_left_out_by_name`], except that a name which starts with a dot and a space is not hidden. Moodle writes such a
/// name for a student with no first name.
fn is_name_left_out(name: &str, within_submission: bool) -> bool {
    !name.starts_with(". ") && is_left_out_by_name(Path::new(name), within_submission)
}

impl Container {
    /// Lists the files and subfolders of a folder, except those that are left out by name. A link to a file counts only
    /// if it stays within the top-level entry that it is in.
    pub fn folder(folder: &Path) -> io::Result<(Self, Vec<Item>)> {
        let (mut paths, mut items) = (Vec::new(), Vec::new());
        for top in all_entries(folder)? {
            let real = top.canonicalize().unwrap_or_default();
            let is_kept =
                |entry: &walkdir::DirEntry| !is_name_left_out(&entry.file_name().to_string_lossy(), entry.depth() > 0);
            for entry in WalkDir::new(&top).sort_by_file_name().into_iter().filter_entry(is_kept) {
                // What cannot be listed is kept as a file, so that reading it fails for that one student.
                let (path, end) = match entry {
                    Ok(entry) if entry.path().is_dir() => (entry.into_path(), "/"),
                    Ok(entry)
                        if entry.path().canonicalize().is_ok_and(|file| file.is_file() && file.starts_with(&real)) =>
                    {
                        (entry.into_path(), "")
                    }
                    Ok(_) => continue,
                    Err(error) => (error.path().unwrap_or(&top).to_owned(), ""),
                };
                let name = path.strip_prefix(folder).unwrap_or(&path).to_string_lossy() + end;
                items.push(Item { path: name.into_owned(), index: paths.len() });
                paths.push(path);
            }
        }
        Ok((Self::Folder(paths), items))
    }

    /// Opens a zip and lists its entries. It skips links, paths that lead outside, and entries that are left out by
    /// name. `name` is what warnings call the zip. `holds_students` says that each top-level entry belongs to one
    /// student.
    pub fn zip(file: File, name: &str, holds_students: bool, observer: &dyn Observer) -> io::Result<(Self, Vec<Item>)> {
        let archive = ZipArchive::new(BufReader::new(file))?;
        let mut items = Vec::new();
        for index in 0..archive.len() {
            let entry = archive.by_index_data(index)?;
            // macOS writes names in UTF-8 without saying so, and some programs for Windows write backslashes.
            let stored = std::str::from_utf8(entry.name_raw()).map_or_else(|_| entry.name(), |name| Ok(name.into()))?;
            let path = stored.replace('\\', "/");
            let leads_out =
                path.starts_with('/') || path.get(1..3) == Some(":/") || path.split('/').any(|part| part == "..");
            if leads_out || entry.is_symlink() {
                let why = if leads_out { "its path leads outside the folder" } else { "it is a link" };
                observer.warn(format!("{name}: {} is skipped, because {why}", printable(&*stored)));
                continue;
            }
            let parts: Vec<_> = path.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
            let path = parts.join("/") + if path.ends_with('/') { "/" } else { "" };
            if !parts.is_empty() && !is_left_out(&path, usize::from(holds_students)) {
                items.push(Item { path, index });
            }
        }
        Ok((Self::Zip(archive), items))
    }

    pub fn open(&mut self, item: &Item) -> io::Result<Box<dyn Read + '_>> {
        Ok(match self {
            Self::Folder(paths) => Box::new(File::open(&paths[item.index])?),
            Self::Zip(archive) => Box::new(archive.by_index(item.index)?),
        })
    }
}
