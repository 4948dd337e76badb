//! From a command or a source file to a program that can run.

pub mod build;
mod java;
pub mod language;
pub mod program;
mod toolchain;

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use language::Language;
use program::Program;

use crate::input::failed_to;

/// Something to grade.
pub struct Submission {
    pub name: String,
    pub kind: Kind,
}

pub enum Kind {
    /// The saved output for each test, where there is one.
    Saved(Vec<Option<PathBuf>>),
    Command(Program),
    Source(PathBuf, Arc<Language>),
}

impl Submission {
    /// The files that it consists of.
    pub fn files(&self) -> Vec<PathBuf> {
        match &self.kind {
            Kind::Saved(paths) => paths.iter().flatten().cloned().collect(),
            Kind::Command(_) => Vec::new(),
            Kind::Source(path, _) => vec![path.clone()],
        }
    }
}

/// A saved output. `-` is standard input.
pub fn read_output(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if path == Path::new("-") { io::stdin().read_to_end(&mut bytes).map(|_| bytes) } else { std::fs::read(path) }
        .map_err(failed_to("read", path))
}
