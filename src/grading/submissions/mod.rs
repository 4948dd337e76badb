//! From a command or source files to a program that can run.

pub mod build;
mod java;
pub mod language;
pub mod program;
pub mod saved;
mod toolchain;

use std::path::PathBuf;
use std::sync::Arc;

use language::Language;
use program::Program;
use saved::Saved;

use super::grade::Evidence;
use super::marking::compare::Reread;

/// Something to grade.
pub struct Submission {
    pub name: String,
    pub kind: Kind,
}

pub enum Kind {
    /// The saved output for each test, where there is one.
    Saved(Vec<Option<Saved>>),
    Command(Program),
    Source(Source),
}

/// A source file.
pub struct Source {
    pub path: PathBuf,
    pub language: Arc<Language>,
}

impl Submission {
    pub fn source(&self) -> Option<&Source> {
        if let Kind::Source(source) = &self.kind { Some(source) } else { None }
    }

    /// The files that it consists of.
    pub fn files(&self) -> Vec<PathBuf> {
        match &self.kind {
            Kind::Saved(outputs) => outputs.iter().flatten().map(|output| output.path.clone()).collect(),
            Kind::Command(_) => Vec::new(),
            Kind::Source(source) => vec![source.path.clone()],
        }
    }

    /// What it wrote in the run of its `evidence`.
    pub fn output<'a>(&'a self, evidence: &'a Evidence) -> &'a dyn Reread {
        let saved = match (&self.kind, &evidence.input) {
            (Kind::Saved(outputs), Some((sheet, _))) => outputs[*sheet].as_ref(),
            _ => None,
        };
        saved.map_or(&evidence.execution.output, |saved| saved)
    }
}
