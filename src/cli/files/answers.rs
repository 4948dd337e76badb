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

/// Reserves the answer file of each test. It is an error if a test is not a regular file, or if two different tests
/// would get the same answer file.
pub fn reserve(tests: &[TestFile], footprint: &mut Footprint) -> Result<Vec<WriteTarget>, Failure> {
    // A file that is listed twice is one input, even under two paths. Giving both the same writer's name keeps the
    // footprint from reporting a clash.
    let mut writers = HashMap::new();
    let target = |test: &TestFile| {
        let is_stream = test.bytes.is_none() && test.path.as_ref().is_none_or(|path| path.exists());
        let path = test.answer_path().filter(|_| !is_stream);
        let path = path.ok_or_else(|| format!("--write-answers needs files, and {} is not one", test.name))?;
        let writer = format!("--write-answers for {}", test.name);
        let writer =
            FileId::at(test.as_ref()).map_or(writer.clone(), |file| writers.entry(file).or_insert(writer).clone());
        // A link is followed, because replacing the link itself would leave the file behind it out of date.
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

    /// Puts the answer file in place. Without `force`, an existing file with other content is kept, and a message for
    /// the user is returned.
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
