//! From the paths that a user names to the submissions in them.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::course::ClassReader;
use super::keyed::KeyedAnswers;
use super::saved::{self, Saved};
use super::submissions::languages::Languages;
use super::submissions::source::is_system_file;
use super::submissions::{Kind, Submission};
use crate::files::{Observer, TestFile, files_under};
use crate::input::{failed_to, printable, refusal, show};

/// Where one or more submissions come from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// A course site's download, or a folder or a zip in which each file or folder is one submission.
    Class(PathBuf),
    /// A source file, or a folder or a zip that is one program.
    Source(PathBuf),
    /// A folder to search for source files, each of which is one submission.
    SourceFiles(PathBuf),
    /// A shell command that reads a test and writes its answers.
    Command(String),
    /// A saved output, a folder of outputs that are named after the tests, or CSV or JSON Lines with the columns `case`
    /// and `verdict`, and `file` for several tests.
    Answers(PathBuf),
}

impl Origin {
    pub(crate) fn path(&self) -> Option<&PathBuf> {
        match self {
            Self::Class(path) | Self::Source(path) | Self::SourceFiles(path) | Self::Answers(path) => Some(path),
            Self::Command(_) => None,
        }
    }
}

/// The submissions of each origin. A command's list is left empty, for the caller to fill once it knows the sandbox.
pub fn find(origins: &[Origin], tests: &[TestFile], reader: &ClassReader<'_>) -> io::Result<Vec<Vec<Submission>>> {
    let ClassReader { languages, workshop, observer, .. } = *reader;
    let count = |is_counted: fn(&Origin) -> bool| origins.iter().filter(|origin| is_counted(origin)).count();
    let piped_answers = count(|origin| matches!(origin, Origin::Answers(path) if path == Path::new("-")));
    if piped_answers + tests.iter().filter(|test| test.path.is_none()).count() > 1 {
        return Err(refusal("standard input can be read only once"));
    }
    // A submission's name leaves out its folder, unless several folders were given and names could clash.
    let classes = count(|origin| matches!(origin, Origin::Class(_)));
    let folders = classes + count(|origin| matches!(origin, Origin::SourceFiles(_)));
    let submissions_of = |origin: &Origin| match origin {
        Origin::Class(class) => {
            let mut submissions = reader.read(class)?;
            for submission in submissions.iter_mut().filter(|_| classes > 1) {
                submission.name = show(&class.join(&submission.name));
            }
            Ok(submissions)
        }
        Origin::Source(path) => {
            fs::metadata(path).map_err(failed_to("read", path))?;
            Ok(vec![reader.read_one(path)?])
        }
        Origin::SourceFiles(folder) => source_files(folder, folders == 1, languages, observer),
        Origin::Command(_) => Ok(Vec::new()),
        Origin::Answers(path) => {
            let kind = if path.is_dir() {
                Kind::Saved(saved::outputs_for(tests, path, &workshop.cancel, observer)?)
            } else {
                answers_in(Saved::at(path, &workshop.cancel)?, tests)?
            };
            Ok(vec![Submission::new(show(path), kind)])
        }
    };
    origins.iter().map(submissions_of).collect()
}

/// Tells whether a file of answers is a table for all the `tests`, or the plain output for a single test.
fn answers_in(file: Saved, tests: &[TestFile]) -> io::Result<Kind> {
    match (KeyedAnswers::format_of(&file)?, tests.len()) {
        (Some(format), _) => Ok(Kind::Keyed(KeyedAnswers::new(file, format, tests))),
        (None, 1) => Ok(Kind::Saved(vec![Some(file)])),
        (None, count) => Err(refusal(format!(
            "--answers {} is one output, but there are {count} tests; give a folder of outputs, or a table with the \
             columns file, case and verdict",
            show(&file.path)
        ))),
    }
}

/// A submission for each source file in a folder and its subfolders.
fn source_files(
    folder: &Path,
    has_short_names: bool,
    languages: &Languages,
    observer: &dyn Observer,
) -> io::Result<Vec<Submission>> {
    fs::metadata(folder).map_err(failed_to("read", folder))?;
    let mut found = Vec::new();
    for path in files_under(folder, |path| !path.ancestors().any(is_system_file))? {
        let name = show(path.strip_prefix(folder).ok().filter(|_| has_short_names && folder.is_dir()).unwrap_or(&path));
        let Some(language) = languages.of(&path) else {
            observer.warn(format!("{} is left out: its extension is no known language's", show(&path)));
            continue;
        };
        match language.toolchain().map_err(printable) {
            Ok(_) => found.push(Submission::at(&path, name, languages)),
            Err(tool) if language.optional => {
                observer.warn(format!("{} is left out: {tool} is not installed", show(&path)))
            }
            Err(tool) => return Err(io::Error::other(format!("{tool} is not installed, and {name} needs it"))),
        }
    }
    if found.is_empty() {
        return Err(refusal(format!("--submissions {} has no source files", show(folder))));
    }
    Ok(found)
}
