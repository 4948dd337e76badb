//! From `--answers`, `--submissions` and `--class` to the things to grade.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use strum::VariantNames;

use crate::cli::files::inputs::{Test, files_under, is_hidden, listing};
use crate::cli::terminal::console::{say, show};
use crate::cli::{Failure, judging};
use crate::files::{FileId, real_path, with_suffix};
use crate::grading::{Expectation, Kind, Languages, Submission};
use crate::input::archive::{Codec, plain_path};
use crate::input::printable;

/// The extensions of saved outputs, the likeliest first.
const OUTPUT_EXTENSIONS: [&str; 5] = ["out", "output", "txt", "", "ans"];

/// The submission of an `--answers`.
pub fn saved(path: &Path, tests: &[Test]) -> Result<Submission, Failure> {
    let name = show(path);
    if !path.is_dir() {
        if path != Path::new("-") {
            fs::metadata(path).map_err(Failure::io("read", path))?;
        }
        if tests.len() > 1 {
            return Err(format!(
                "--answers {name} is one output, but there are {} tests; give a folder of outputs",
                tests.len()
            )
            .into());
        }
        return Ok(Submission { name, kind: Kind::Saved(vec![Some(judging::saved(path)?)]) });
    }
    let paired = |takes_own: bool| -> Option<Vec<_>> {
        let outputs: Vec<_> = tests.iter().map(|test| output_for(test, path, takes_own)).collect();
        outputs.iter().any(Option::is_some).then_some(outputs)
    };
    let own_answers =
        |_: &Vec<_>| say(format!("warning: {name} has no outputs, so the tests' own .ans files are graded"));
    let outputs = paired(false)
        .or_else(|| paired(true).inspect(own_answers))
        .ok_or_else(|| format!("--answers {name} has no output named after any test, such as 1.out for 1.in"))?;
    let mut answered = HashMap::new();
    for (test, output) in tests.iter().zip(&outputs) {
        match (output, answered.insert(output, test)) {
            (None, _) => say(format!("warning: {name} has no output for {}", test.name)),
            (Some(output), Some(earlier)) if earlier.path != test.path => {
                let names = format!("{} could answer {} or {}", show(output), earlier.name, test.name);
                return Err(format!("{names}; put the outputs in subfolders named as those of the tests").into());
            }
            _ => {}
        }
    }
    let outputs = outputs.iter().map(|path| path.as_deref().map(judging::saved).transpose());
    Ok(Submission { name, kind: Kind::Saved(outputs.collect::<Result<_, _>>()?) })
}

/// The source files in a folder. Their names are `short` if no other folder could have the same.
pub fn sources(folder: &Path, short: bool, languages: &Languages) -> Result<Vec<Submission>, Failure> {
    fs::metadata(folder).map_err(Failure::io("read", folder))?;
    let mut found = Vec::new();
    for path in files_under(folder, |_| true)? {
        let name = show(path.strip_prefix(folder).ok().filter(|_| short && folder.is_dir()).unwrap_or(&path));
        let Some(language) = languages.of(&path) else {
            say(format!("warning: {} is left out: its extension is no known language's", show(&path)));
            continue;
        };
        match language.toolchain().map_err(printable) {
            Ok(_) => found.push(Submission::at(&path, name, languages)),
            Err(tool) if language.optional => {
                say(format!("warning: {} is left out: {tool} is not installed", show(&path)))
            }
            Err(tool) => return Err(format!("{tool} is not installed, and {name} needs it").into()),
        }
    }
    if found.is_empty() { Err(format!("--submissions {} has no source files", show(folder)).into()) } else { Ok(found) }
}

/// A submission for each file or folder directly in a folder. Their names are `short` if no other folder could have the same.
pub fn class(folder: &Path, short: bool, languages: &Languages) -> Result<Vec<Submission>, Failure> {
    let at = |path: &PathBuf| {
        Submission::at(path, show(path.strip_prefix(folder).ok().filter(|_| short).unwrap_or(path)), languages)
    };
    let found: Vec<_> = entries(folder)?.iter().map(at).collect();
    if found.is_empty() { Err(format!("--class {} is empty", show(folder)).into()) } else { Ok(found) }
}

/// The submissions of a problem package, each with what its folder says of it.
pub fn expected(folder: &Path, languages: &Languages) -> Result<Vec<(Submission, Expectation)>, Failure> {
    let (mut found, known) = (Vec::new(), Expectation::VARIANTS.join(", "));
    for group in entries(folder)? {
        let name = group.file_name().and_then(|name| name.to_str()).filter(|_| group.is_dir());
        let Some(expectation) = name.and_then(|name| name.parse().ok()) else {
            say(format!("warning: {} is left out: --expect reads only the folders {known}", show(&group)));
            continue;
        };
        for path in entries(&group)? {
            let name = show(path.strip_prefix(folder).unwrap_or(&path));
            found.push((Submission::at(&path, name, languages), expectation));
        }
    }
    if found.is_empty() {
        Err(format!("--expect: {} has no submissions in {known}", show(folder)).into())
    } else {
        Ok(found)
    }
}

/// What is directly in a folder and is not hidden, in natural order.
fn entries(folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    let mut paths = listing(folder)?;
    paths.retain(|path| !is_hidden(path));
    Ok(paths)
}

/// The file in `folder` that shares the longest end of its path with `test`, the extension aside. The answer file beside
/// the test is the judge's, and counts only if `takes_own`.
fn output_for(test: &Test, folder: &Path, takes_own: bool) -> Option<PathBuf> {
    let (own, test) = (test.answer_path().filter(|_| !takes_own), test.path.as_deref()?);
    let is_judges = |path: &Path| {
        let is_own = |own: &Path| match FileId::at(own) {
            Some(own) => FileId::at(&plain_path(path)) == Some(own),
            None => real_path(&plain_path(path)) == real_path(own),
        };
        FileId::at(path) == FileId::at(test) || own.as_deref().is_some_and(is_own)
    };
    let plain = plain_path(test);
    let names: Vec<_> =
        plain.components().rev().take_while(|part| matches!(part, std::path::Component::Normal(_))).collect();
    let ends = (1..=names.len()).rev().map(|count| folder.join(names[..count].iter().rev().collect::<PathBuf>()));
    let mut candidates = ends.flat_map(|end| {
        let plain = OUTPUT_EXTENSIONS.map(|extension| end.with_extension(extension));
        let packed = plain
            .clone()
            .into_iter()
            .flat_map(|path| Codec::EXTENSIONS.map(|(extension, _)| with_suffix(&path, &format!(".{extension}"))));
        plain.into_iter().chain(packed)
    });
    candidates.find(|path| path.is_file() && !is_judges(path))
}
