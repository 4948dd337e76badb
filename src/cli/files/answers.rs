//! `--write-answers`: an `.ans` beside each input.

use std::fs::File;
use std::io::{
    BufReader, Read, Write, {self},
};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::inputs::Test;
use super::targets::{check_not_input, is_same_target, temporary_for};
use crate::cli::Failure;
use crate::cli::terminal::console::show;

/// One answer file that is being written. If it is dropped, nothing changes.
pub struct AnswerFile {
    path: PathBuf,
    draft: NamedTempFile,
}

/// Refuses inputs that have no place for an answer file, or whose place the report's `output` would take.
pub fn check(tests: &[Test], output: Option<&Path>) -> Result<(), Failure> {
    for test in tests {
        let is_stream = test.bytes.is_none() && test.path.as_ref().is_none_or(|path| path.exists());
        match test.answer_path().filter(|_| !is_stream) {
            Some(path) if output.is_some_and(|output| is_same_target(output, &path)) => {
                return Err(format!("--write-answers writes {}; write the output elsewhere", show(&path)).into());
            }
            Some(path) => check_not_input(&path, std::slice::from_ref(test))?,
            None => return Err(format!("--write-answers needs files, and {} is not one", test.name).into()),
        }
    }
    Ok(())
}

impl AnswerFile {
    pub fn create(path: PathBuf) -> Result<Self, Failure> {
        // Replacing a link would leave its target out of date.
        let path = if path.is_symlink() { path.canonicalize().unwrap_or(path) } else { path };
        Ok(Self { draft: temporary_for(&path)?, path })
    }

    pub fn write(&mut self, answers: &[u8]) -> Result<(), Failure> {
        self.draft.as_file_mut().write_all(answers).map_err(Failure::io("write", &self.path))
    }

    /// Puts the file in place. Without `force`, one that differs is kept, and the result is what to tell the user.
    pub fn finish(self, force: bool) -> Result<Option<String>, Failure> {
        if self.path.exists() {
            if is_same(&self.path, self.draft.path()).map_err(Failure::io("read", &self.path))? {
                return Ok(None);
            } else if !force {
                return Ok(Some(format!(
                    "{} differs from umpire's answers, and is kept; --force replaces it",
                    show(&self.path)
                )));
            }
        }
        self.draft.persist(&self.path).map(|_| None).map_err(|error| Failure::io("write", &self.path)(error.error))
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
