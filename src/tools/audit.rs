//! Auditing a test set as one call.

use std::path::{Path, PathBuf};

use super::Messages;
use crate::api::Options;
use crate::files::TestFiles;
use crate::input::Error;
use crate::testsets::{Catches, audit_files};

/// The result of [`audit`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Audit {
    /// The number of cases in the set.
    pub cases: u64,
    /// The number of cases that repeat an earlier one.
    pub duplicates: u64,
    /// The number of cases whose verdict was not found in time.
    pub unknown: u64,
    /// An entry for each misreading of each game in the set.
    pub misreadings: Vec<MisreadingCatches>,
    /// Warnings about the files, such as a skipped title or a missing final `0`.
    pub warnings: Vec<String>,
}

/// Which cases of a set catch one wrong reading of the rules.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MisreadingCatches {
    /// The misreading's name, such as `no-pong`.
    pub name: &'static str,
    /// What it gets wrong.
    pub about: &'static str,
    /// The number of cases on which it gives a wrong verdict.
    pub caught_by: u64,
    /// The first of those cases: its file, and its number from 1.
    pub first: Option<(PathBuf, u64)>,
    /// The number of cases on which its verdict was not found in time.
    pub undecided: u64,
}

/// Finds which misreadings of the rules a set catches, as `umpire audit` does. Each of `tests` is a file, or a folder to
/// search for `.in` files.
///
/// ```
/// let audit = umpire::tools::audit(&["data/sparrow/killer.in"], &umpire::Options::default())?;
/// assert!(audit.misreadings.iter().all(|misreading| misreading.caught_by > 0));
/// # Ok::<(), umpire::Error>(())
/// ```
///
/// # Errors
/// If a test is missing or not valid, or if the call is cancelled.
pub fn audit(tests: &[impl AsRef<Path>], options: &Options) -> Result<Audit, Error> {
    let (engine, messages) = (options.engine()?, Messages::default());
    let tests = TestFiles::find(&paths_of(tests)?, &messages).map_err(Error::from_io)?.files;
    let audited = audit_files(&tests, &engine, options.plan_without_faults(), false, &messages);
    engine.cancel().check()?;
    let (report, _) = audited.map_err(Error::from_io)?;
    let entry = |catches: &Catches| MisreadingCatches {
        name: catches.name,
        about: catches.about,
        caught_by: catches.caught_by,
        first: catches.first.map(|(file, case)| (tests[file].as_ref().to_owned(), case)),
        undecided: catches.undecided,
    };
    Ok(Audit {
        cases: report.tally.total(),
        duplicates: report.duplicates.count,
        unknown: report.unknown.count,
        misreadings: report.misreadings.iter().map(entry).collect(),
        warnings: messages.0.take(),
    })
}

/// The tests' paths, owned. An empty list is an error, because [`TestFiles::find`] would take it for standard input.
pub(super) fn paths_of(tests: &[impl AsRef<Path>]) -> Result<Vec<PathBuf>, Error> {
    match tests {
        [] => Err(Error::invalid(None, "no tests are given")),
        _ => Ok(tests.iter().map(|path| path.as_ref().to_owned()).collect()),
    }
}
