//! All the files that one command reads and writes.

use std::collections::HashMap;
use std::fs::{self, File, Metadata};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::{WriteTarget, real_path};
use crate::input::show;

/// The identity of a regular file or a folder, which is the same under every name that leads to it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FileId {
    device: u64,
    inode: u64,
}

impl FileId {
    /// `None` if nothing is at `path`, or only a device or a pipe, which writing cannot harm.
    pub fn at(path: &Path) -> Option<Self> {
        Self::from_metadata(fs::metadata(path))
    }

    /// Like [`Self::at`], for an open file.
    pub fn of(file: impl AsFd) -> Option<Self> {
        Self::from_metadata(file.as_fd().try_clone_to_owned().and_then(|file| File::from(file).metadata()))
    }

    fn from_metadata(metadata: io::Result<Metadata>) -> Option<Self> {
        let metadata = metadata.ok().filter(|metadata| metadata.is_file() || metadata.is_dir())?;
        Some(Self { device: metadata.dev(), inode: metadata.ino() })
    }
}

/// Refuses to write a file that the command reads, or to let two outputs go to one file. The time to reserve a target
/// does not grow with the number of files.
pub struct Footprint {
    /// The name of each file or folder that is read.
    read: HashMap<FileId, String>,
    /// The flag or the input that each file is written for, such as `--summary`, by the file's real path.
    writers: HashMap<PathBuf, String>,
    /// The file behind standard output, if results go there.
    stdout: Option<FileId>,
}

impl Footprint {
    /// An empty list of paths, for a command that reads no files.
    pub const NOTHING: [&Path; 0] = [];

    /// The footprint of a command that reads these paths. A folder stands for every file in it, and `-` is standard input.
    pub fn reading(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let entry = |path: &Path| match path == Path::new("-") {
            true => Some((FileId::of(io::stdin())?, "<stdin>".to_owned())),
            false => Some((FileId::at(path)?, show(path))),
        };
        let read = paths.into_iter().filter_map(|path| entry(path.as_ref())).collect();
        Self { read, writers: HashMap::new(), stdout: None }
    }

    /// Reserves `path` for `writer`, which is how messages name the flag or the input that the file is written for.
    pub fn target(&mut self, path: &Path, writer: &str) -> io::Result<WriteTarget> {
        let real = real_path(path);
        if path.is_file() {
            let file = FileId::at(path);
            self.check_not_read(file, &show(path))?;
            if let Some(folder) = real.ancestors().skip(1).find_map(|folder| self.read.get(&FileId::at(folder)?)) {
                return Err(refusal(format!("{} is the input file of that name in {folder}", show(path))));
            } else if file == self.stdout {
                return Err(clash(writer, "standard output", path));
            }
        }
        if (path.is_file() || !path.exists())
            && let Some(other) = self.writers.insert(real, writer.to_owned()).filter(|other| other != writer)
        {
            return Err(clash(writer, &other, path));
        }
        Ok(WriteTarget::new(path))
    }

    /// Reserves standard output, which the shell may have pointed at a file.
    pub fn reserve_stdout(&mut self) -> io::Result<()> {
        self.stdout = FileId::of(io::stdout());
        self.check_not_read(self.stdout, "standard output")?;
        match self.writers.iter().find(|(path, _)| self.stdout.is_some() && FileId::at(path) == self.stdout) {
            Some((path, writer)) => Err(clash(writer, "standard output", path)),
            None => Ok(()),
        }
    }

    fn check_not_read(&self, file: Option<FileId>, name: &str) -> io::Result<()> {
        match file.and_then(|file| self.read.get(&file)) {
            Some(input) => Err(refusal(format!("{name} is the input file {input}"))),
            None => Ok(()),
        }
    }
}

fn refusal(problem: String) -> io::Error {
    io::Error::other(format!("{problem}; write the output elsewhere"))
}

fn clash(writer: &str, other: &str, path: &Path) -> io::Error {
    io::Error::other(format!("{writer} and {other} name the same file, {}; give each its own", show(path)))
}
