//! Grading the submissions of a problem package, whose folders say how each should do.

pub mod expectation;
pub mod review;
pub mod settings;
pub mod timing;

use std::io;
use std::path::{Path, PathBuf};

use expectation::Expectation;
use strum::VariantNames;

use super::submissions::Submission;
use super::submissions::languages::Languages;
use crate::files::{Observer, visible_entries};
use crate::input::{refusal, show};

/// The folders of a package's `data` that test its validators, and not its submissions.
const VALIDATOR_TESTS: [&str; 4] = ["invalid_input", "invalid_answer", "invalid_output", "valid_output"];

/// Whether a test that was found in one of the `data` folders is meant for the validators.
pub fn is_validator_test(test: &Path, data: &[PathBuf]) -> bool {
    data.iter().any(|data| VALIDATOR_TESTS.iter().any(|name| test.starts_with(data.join(name))))
}

/// The submissions of a problem package, each with what its folder says of it.
pub fn submissions(
    folder: &Path,
    languages: &Languages,
    observer: &dyn Observer,
) -> io::Result<Vec<(Submission, Expectation)>> {
    let known = Expectation::VARIANTS.join(", ");
    let mut found = Vec::new();
    for group in visible_entries(folder)? {
        let name = group.file_name().and_then(|name| name.to_str()).filter(|_| group.is_dir());
        let Some(expectation) = name.and_then(|name| name.parse().ok()) else {
            observer.warn(format!("{} is left out: --expect reads only the folders {known}", show(&group)));
            continue;
        };
        for path in visible_entries(&group)? {
            let name = show(path.strip_prefix(folder).unwrap_or(&path));
            found.push((Submission::at(&path, name, languages), expectation));
        }
    }
    if found.is_empty() {
        return Err(refusal(format!("--expect: {} has no submissions in {known}", show(folder))));
    }
    Ok(found)
}
