//! What can be graded: saved answers, a command or source files. This module turns the last two into a program that can
//! run.
//!
//! [`source`] lists a submission's files. [`entry`] then chooses the entry point, the file that the program starts in.
//! It builds each candidate with [`build`] or [`objects`], which start their compilers through [`compiler`].

mod attempt;
mod build;
mod build_folder;
mod cargo;
pub mod compiler;
pub mod entry;
mod java;
pub mod language;
pub mod languages;
mod objects;
mod placeholders;
pub mod program;
pub mod source;
mod toolchain;
mod units;

use std::path::{Path, PathBuf};

use languages::Languages;
use program::Program;
use source::SourceCode;

use super::grade::Evidence;
use super::keyed::KeyedAnswers;
use super::marking::compare::Reread;
use super::saved::Saved;
use crate::input::printable;

/// Something to grade.
pub struct Submission {
    pub name: String,
    pub kind: Kind,
    /// Who handed it in, if it comes from a course site.
    pub student: Option<Student>,
}

/// A student, as a course site names them. Control characters are escaped.
pub struct Student {
    pub name: String,
    pub id: String,
}

pub enum Kind {
    /// The saved output for each test, where there is one.
    Saved(Vec<Option<Saved>>),
    /// One table with the answers for all the tests.
    Keyed(KeyedAnswers),
    Command(Program),
    Source(SourceCode),
    /// A file or folder that is not a program.
    Unfit {
        path: PathBuf,
        reason: String,
    },
}

impl Submission {
    pub fn new(name: String, kind: Kind) -> Self {
        Self { name, kind, student: None }
    }

    /// The submission whose source code is in a file or a folder. It is [`Kind::Unfit`] if no program is found there.
    pub fn at(path: &Path, name: String, languages: &Languages) -> Self {
        let unfit = |reason| Kind::Unfit { path: path.to_owned(), reason };
        Self::new(name, SourceCode::find(path, languages).map_or_else(unfit, Kind::Source))
    }

    pub fn command(line: &str, program: Program) -> Self {
        Self::new(printable(line), Kind::Command(program))
    }

    /// Whether its answers were written earlier, so that nothing has to run.
    pub fn is_saved(&self) -> bool {
        matches!(self.kind, Kind::Saved(_) | Kind::Keyed(_))
    }

    pub fn source(&self) -> Option<&SourceCode> {
        if let Kind::Source(source) = &self.kind { Some(source) } else { None }
    }

    /// The files and folders that the submission consists of.
    pub fn files(&self) -> Vec<PathBuf> {
        match &self.kind {
            Kind::Saved(outputs) => outputs.iter().flatten().map(|output| output.path.clone()).collect(),
            Kind::Keyed(answers) => vec![answers.path().to_owned()],
            Kind::Command(_) => Vec::new(),
            Kind::Unfit { path, .. } => vec![path.clone()],
            Kind::Source(source) => source.files(),
        }
    }

    /// The submission's output in the failed run that `evidence` records. For a saved output, this is the test's file.
    pub fn output<'a>(&'a self, evidence: &'a Evidence) -> &'a dyn Reread {
        let saved = match (&self.kind, &evidence.input) {
            (Kind::Saved(outputs), Some((test, _))) => outputs[*test].as_ref(),
            _ => None,
        };
        saved.map_or(&evidence.execution.output, |saved| saved)
    }
}
