//! From paths on the command line to the files to read.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::fs;
use std::io::{
    IsTerminal, Read, {self},
};
use std::os::fd::AsFd;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::interruptible::Interruptible;
use crate::cli::Failure;
use crate::cli::terminal::console::{say, show};
use crate::input::archive::{Codec, plain_path};
use crate::input::{Source, archive};
use crate::pipeline::Input;

/// A file of tests, or standard input.
#[derive(Clone)]
pub struct Test {
    /// `None` is standard input.
    pub path: Option<PathBuf>,
    /// What reports call it.
    pub name: String,
    /// Its length, if it is a regular file.
    pub bytes: Option<u64>,
}

/// The path, in which `-` stands for standard input.
impl AsRef<Path> for Test {
    fn as_ref(&self) -> &Path {
        self.path.as_deref().unwrap_or(Path::new("-"))
    }
}

impl Test {
    pub fn at(path: &Path) -> Self {
        if path == Path::new("-") {
            return Self { path: None, name: "<stdin>".to_owned(), bytes: None };
        }
        let bytes = fs::metadata(path).ok().filter(fs::Metadata::is_file).map(|metadata| metadata.len());
        Self { path: Some(path.to_owned()), name: show(path), bytes }
    }

    /// A path that has to be one file.
    pub fn single(path: &Path) -> Result<Self, Failure> {
        if path.is_dir() {
            Err(format!("{} is a folder; name one file in it", show(path)).into())
        } else {
            Ok(Self::at(path))
        }
    }

    /// Whether somebody is typing it.
    pub fn is_typed(&self) -> bool {
        self.path.is_none() && io::stdin().is_terminal()
    }

    pub fn input(&self) -> Input {
        if self.is_typed() {
            say("reading standard input; end it with Ctrl-D, or name a file");
        }
        let source = self.path.as_deref().map_or_else(|| Source::Reader(Box::new(io::stdin())), archive::source);
        Input { name: Some(self.name.clone()), source }
    }

    /// Its text, as a stream.
    pub fn open(&self) -> Result<Box<dyn Read + Send>, Failure> {
        let opened = match &self.path {
            // Opening a named pipe would otherwise wait for its writer, and miss signals.
            Some(path) => fs::File::options().read(true).custom_flags(libc::O_NONBLOCK).open(path),
            None => io::stdin().as_fd().try_clone_to_owned().map(fs::File::from),
        };
        let path = self.path.as_deref().unwrap_or(Path::new("standard input"));
        opened.and_then(|file| archive::unpacked(path, Interruptible(file))).map_err(Failure::io("read", path))
    }

    /// The length of its text, if that is known without reading it.
    pub fn text_bytes(&self) -> Option<u64> {
        self.bytes.filter(|_| self.path.as_deref().and_then(Codec::of).is_none())
    }

    /// Where its answer file is.
    pub fn answer_path(&self) -> Option<PathBuf> {
        self.path.as_ref().map(|path| plain_path(path).with_extension("ans"))
    }
}

/// The tests that some paths stand for, in order.
pub struct Tests {
    pub files: Vec<Test>,
    /// Whether a folder or several paths were given, so that reports have to name files.
    pub are_several: bool,
}

impl Tests {
    pub fn find(paths: &[PathBuf]) -> Result<Self, Failure> {
        let mut files = Vec::new();
        for path in paths {
            if !path.is_dir() || path == Path::new("-") {
                files.push(Test::at(path));
                continue;
            }
            let found = files_under(path, |file| {
                plain_path(file).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("in"))
            })?;
            if found.is_empty() {
                return Err(format!("{}: no tests: the folder has no .in files", show(path)).into());
            }
            files.extend(without_copies(&found).map(|file| Test::at(file)));
        }
        if paths.is_empty() {
            files.push(Test::at(Path::new("-")));
        }
        if files.iter().filter(|test| test.path.is_none()).count() > 1 {
            return Err("standard input can be read only once".into());
        }
        Ok(Self { files, are_several: paths.len() > 1 || paths.iter().any(|path| path.is_dir()) })
    }

    /// Fails now, and not after the files before it have been worked on, if one is missing.
    pub fn check_exist(&self) -> Result<(), Failure> {
        let mut paths = self.files.iter().filter_map(|test| test.path.as_deref());
        paths.try_for_each(|path| fs::metadata(path).map(drop).map_err(Failure::io("read", path)))
    }
}

/// Of files that differ only in their compression, the first, which is the plain one if there is that.
fn without_copies(files: &[PathBuf]) -> impl Iterator<Item = &PathBuf> {
    let mut firsts = HashMap::new();
    files.iter().filter(move |&file| {
        let first = *firsts.entry(plain_path(file)).or_insert(file);
        if first != file {
            say(format!("warning: {} is skipped, because {} is beside it", show(file), show(first)));
        }
        first == file
    })
}

/// The `wanted` files in a folder and its subfolders, in natural order. Hidden files and folders are left out.
///
/// A link that leads nowhere is listed, so that it fails as that one file when it is read.
pub fn files_under(folder: &Path, wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>, Failure> {
    let walk = WalkDir::new(folder).follow_links(true);
    let is_hidden = |path: &Path| path != folder && is_hidden(path);
    let mut files = Vec::new();
    for entry in walk.into_iter().filter_entry(|entry| !is_hidden(entry.path())) {
        match entry {
            Ok(entry) if !entry.file_type().is_dir() && wanted(entry.path()) => files.push(entry.into_path()),
            Ok(_) => {}
            // A link back up leads only to files that are listed already.
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) if error.path().is_some_and(|path| !path.exists() || is_hidden(path)) => {
                files.extend(error.path().filter(|path| !is_hidden(path) && wanted(path)).map(Path::to_owned));
            }
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                return Err(Failure::io("read", &path)(
                    error.into_io_error().unwrap_or_else(|| io::ErrorKind::Other.into()),
                ));
            }
        }
    }
    files.sort_by(|first, second| natural_order(first, second));
    Ok(files)
}

/// All that is directly in a folder, in natural order.
pub fn listing(folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    let paths = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<_> = paths.map_err(Failure::io("read", folder))?;
    paths.sort_by(|first, second| natural_order(first, second));
    Ok(paths)
}

pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn natural_order(first: &Path, second: &Path) -> Ordering {
    let mut names = first.iter().zip(second).filter(|(first, second)| first != second);
    names.next().map_or(Ordering::Equal, |(first, second)| {
        natord::compare_ignore_case(&first.to_string_lossy(), &second.to_string_lossy()).then(first.cmp(second))
    })
}
