//! `--write-answers`: an `.ans` beside each input.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::cli::console::show;
use crate::cli::{Failure, system};
use crate::files::TestFile;
use crate::files::{FileId, Footprint, WriteTarget, real_path};

/// One answer file that is being written. If it is dropped, nothing changes.
pub struct AnswerFile {
    target: WriteTarget,
    draft: NamedTempFile,
}

/// The answer file of each test. It is an error if a test has no place for one, or two tests have the same place.
pub fn reserve(tests: &[TestFile], footprint: &mut Footprint) -> Result<Vec<WriteTarget>, Failure> {
    // A file that is named twice is one input, whichever way its names are written.
    let mut names = HashMap::new();
    let target = |test: &TestFile| {
        let is_stream = test.bytes.is_none() && test.path.as_ref().is_none_or(|path| path.exists());
        let path = test.answer_path().filter(|_| !is_stream);
        let path = path.ok_or_else(|| format!("--write-answers needs files, and {} is not one", test.name))?;
        let writer = format!("--write-answers for {}", test.name);
        let writer =
            FileId::at(test.as_ref()).map_or(writer.clone(), |file| names.entry(file).or_insert(writer).clone());
        // Replacing a link would leave the file behind it out of date.
        Ok(footprint.target(&if path.is_symlink() { real_path(&path) } else { path }, &writer)?)
    };
    tests.iter().map(target).collect()
}

impl AnswerFile {
    pub fn create(target: &WriteTarget) -> Result<Self, Failure> {
        system::defer_signals();
        Ok(Self { draft: target.temporary()?, target: target.clone() })
    }

    pub fn write(&mut self, answers: &[u8]) -> Result<(), Failure> {
        self.draft.as_file_mut().write_all(answers).map_err(Failure::io("write", self.target.path()))
    }

    /// Puts the file in place. Without `force`, one that differs is kept, and the result is what to tell the user.
    pub fn finish(self, force: bool) -> Result<Option<String>, Failure> {
        let path = self.target.path();
        if path.exists() {
            if is_same(path, self.draft.path()).map_err(Failure::io("read", path))? {
                return Ok(None);
            } else if !force {
                return Ok(Some(format!(
                    "{} differs from umpire's answers, and is kept; --force replaces it",
                    show(path)
                )));
            }
        }
        Ok(self.target.replace_with(self.draft).map(|_| None)?)
    }
}

fn is_same(first: &Path, second: &Path) -> io::Result<bool> {
    let (first, second) = (File::open(first)?, File::open(second)?);
    if first.metadata()?.len() != second.metadata()?.len() {
        return Ok(false);
    }
    for (ours, theirs) in BufReader::new(first).bytes().zip(BufReader::new(second).bytes()) {
        if ours? != theirs? {
            return Ok(false);
        }
    }
    Ok(true)
}
