//! Expanding the paths on the command line into test files, opening those files, and listing folders in natural order,
//! in which `2.in` comes before `10.in`.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::fs;
use std::io::{self, IsTerminal, Read};
use std::os::fd::AsFd;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{Interruptible, Observer};
use crate::game_core::Cancel;
use crate::input::archive::{Codec, plain_path};
use crate::input::{Source, archive, failed_to, refusal, show};
use crate::pipeline::Input;

/// A file of tests, or standard input.
#[derive(Clone)]
pub struct TestFile {
    /// `None` is standard input.
    pub path: Option<PathBuf>,
    /// The name in reports and messages.
    pub name: String,
    /// The file's length, if it is a regular file.
    pub bytes: Option<u64>,
}

/// The path, in which `-` stands for standard input.
impl AsRef<Path> for TestFile {
    fn as_ref(&self) -> &Path {
        self.path.as_deref().unwrap_or(Path::new("-"))
    }
}

impl TestFile {
    pub fn at(path: &Path) -> Self {
        if path == Path::new("-") {
            return Self { path: None, name: "<stdin>".to_owned(), bytes: None };
        }
        let bytes = fs::metadata(path).ok().filter(fs::Metadata::is_file).map(|metadata| metadata.len());
        Self { path: Some(path.to_owned()), name: show(path), bytes }
    }

    /// Like [`TestFile::at`], but a folder is an error.
    pub fn single(path: &Path) -> io::Result<Self> {
        if path.is_dir() {
            Err(refusal(format!("{} is a folder; name one file in it", show(path))))
        } else {
            Ok(Self::at(path))
        }
    }

    /// Whether this is standard input from a terminal.
    pub fn is_terminal_input(&self) -> bool {
        self.path.is_none() && io::stdin().is_terminal()
    }

    pub fn input(&self) -> Input {
        let source = self.path.as_deref().map_or_else(|| Source::Reader(Box::new(io::stdin())), Source::of_file);
        Input { name: Some(self.name.clone()), source }
    }

    /// Opens the file as a stream of text, unpacking it if it is compressed.
    pub fn open(&self, cancel: &Cancel) -> io::Result<Box<dyn Read + Send>> {
        let opened = match &self.path {
            // Opening a named pipe would otherwise wait for its writer, and miss signals.
            Some(path) => fs::File::options().read(true).custom_flags(libc::O_NONBLOCK).open(path),
            None => io::stdin().as_fd().try_clone_to_owned().map(fs::File::from),
        };
        let path = self.path.as_deref().unwrap_or(Path::new("standard input"));
        opened
            .and_then(|file| archive::unpacked(path, Interruptible(file, cancel.clone())))
            .map_err(failed_to("read", path))
    }

    /// The length of the unpacked text, if that is known without reading the file.
    pub fn text_bytes(&self) -> Option<u64> {
        self.bytes.filter(|_| self.path.as_deref().and_then(Codec::of).is_none())
    }

    /// The path of the `.ans` file that belongs to this test.
    pub fn answer_path(&self) -> Option<PathBuf> {
        self.path.as_ref().map(|path| plain_path(path).with_extension("ans"))
    }
}

/// The tests that some paths stand for, in order.
pub struct TestFiles {
    pub files: Vec<TestFile>,
    /// Whether a folder or several paths were given, so that reports have to name files.
    pub are_several: bool,
}

impl TestFiles {
    /// A folder stands for the `.in` files under it, compressed or not. `-`, or no path at all, stands for standard
    /// input.
    pub fn find(paths: &[PathBuf], observer: &dyn Observer) -> io::Result<Self> {
        let mut files = Vec::new();
        for path in paths {
            if !path.is_dir() || path == Path::new("-") {
                files.push(TestFile::at(path));
                continue;
            }
            let found = files_under(path, |file| {
                plain_path(file).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("in"))
            })?;
            if found.is_empty() {
                return Err(refusal(format!("{}: no tests: the folder has no .in files", show(path))));
            }
            files.extend(without_copies(&found, observer).map(|file| TestFile::at(file)));
        }
        if paths.is_empty() {
            files.push(TestFile::at(Path::new("-")));
        }
        if files.iter().filter(|test| test.path.is_none()).count() > 1 {
            return Err(refusal("standard input can be read only once"));
        }
        Ok(Self { files, are_several: paths.len() > 1 || paths.iter().any(|path| path.is_dir()) })
    }

    /// Fails if a file is missing, so that the user hears of it before the other files are worked on.
    pub fn check_exist(&self) -> io::Result<()> {
        let mut paths = self.files.iter().filter_map(|test| test.path.as_deref());
        paths.try_for_each(|path| fs::metadata(path).map(drop).map_err(failed_to("read", path)))
    }
}

/// Keeps only the first of files that differ only in their compression. A plain file sorts before its compressed copies.
fn without_copies<'a>(files: &'a [PathBuf], observer: &dyn Observer) -> impl Iterator<Item = &'a PathBuf> {
    let mut firsts = HashMap::new();
    files.iter().filter(move |&file| {
        let first = *firsts.entry(plain_path(file)).or_insert(file);
        if first != file {
            observer.warn(format!("{} is skipped, because {} is beside it", show(file), show(first)));
        }
        first == file
    })
}

/// The `wanted` files in a folder and its subfolders, in natural order. Hidden files and folders are left out.
///
/// A link that leads nowhere is listed, so that it fails as that one file when it is read.
pub fn files_under(folder: &Path, wanted: impl Fn(&Path) -> bool) -> io::Result<Vec<PathBuf>> {
    let walk = WalkDir::new(folder).follow_links(true);
    let is_hidden = |path: &Path| path != folder && is_hidden(path);
    let mut files = Vec::new();
    for entry in walk.into_iter().filter_entry(|entry| !is_hidden(entry.path())) {
        match entry {
            Ok(entry) if !entry.file_type().is_dir() && wanted(entry.path()) => files.push(entry.into_path()),
            Ok(_) => {}
            // A link to an ancestor folder leads only to files that the walk reaches anyway.
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) if error.path().is_some_and(|path| !path.exists() || is_hidden(path)) => {
                files.extend(error.path().filter(|path| !is_hidden(path) && wanted(path)).map(Path::to_owned));
            }
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                return Err(failed_to("read", &path)(
                    error.into_io_error().unwrap_or_else(|| io::ErrorKind::Other.into()),
                ));
            }
        }
    }
    files.sort_by(|first, second| natural_order(first, second));
    Ok(files)
}

/// All that is directly in a folder, in natural order.
pub fn all_entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<_> = paths.map_err(failed_to("read", folder))?;
    paths.sort_by(|first, second| natural_order(first, second));
    Ok(paths)
}

/// All that is directly in a folder and is not hidden, in natural order.
pub fn visible_entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    Ok(all_entries(folder)?.into_iter().filter(|path| !is_hidden(path)).collect())
}

/// Whether a name starts with a dot.
pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn natural_order(first: &Path, second: &Path) -> Ordering {
    let mut names = first.iter().zip(second).filter(|(first, second)| first != second);
    names.next().map_or(Ordering::Equal, |(first, second)| {
        natord::compare_ignore_case(&first.to_string_lossy(), &second.to_string_lossy()).then(first.cmp(second))
    })
}
