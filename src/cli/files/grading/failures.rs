//! The folders of `--save-failures` and `--feedback`.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::cli::files::inputs::{Test, listing};
use crate::cli::files::targets::{check_not_input, with_suffix, write_file};
use crate::cli::reports::grades::note::note;
use crate::cli::reports::grades::{Gradebook, Graded};
use crate::cli::terminal::console::{say, show};
use crate::cli::{Failure, system};
use crate::game::Context;
use crate::grading::{Evidence, Example, Kind, Submission};
use crate::report::Listed;

/// The input, the right output, the output and the standard error.
const EXTENSIONS: [&str; 4] = ["in", "ans", "out", "err"];
const NOTE: &str = "note.txt";
/// A folder's name leaves room for a number within what file systems allow.
const NAME_BYTES: usize = 240;

/// The files of one failure.
struct Files<'a> {
    /// Their path, without an extension.
    stem: PathBuf,
    inputs: &'a [Test],
}

impl Files<'_> {
    fn path(&self, extension: &str) -> Result<PathBuf, Failure> {
        let path = with_suffix(&self.stem, &format!(".{extension}"));
        check_not_input(&path, self.inputs).map(|()| path)
    }

    fn write(&self, extension: &str, content: impl Read) -> Result<(), Failure> {
        write_file(&self.path(extension)?, content)
    }

    fn remove(&self) -> Result<(), Failure> {
        for path in EXTENSIONS.map(|extension| self.path(extension)).into_iter().collect::<Result<Vec<_>, _>>()? {
            let removed = fs::remove_file(&path);
            removed
                .err()
                .filter(|error| error.kind() != io::ErrorKind::NotFound)
                .map_or(Ok(()), Err)
                .map_err(Failure::io("replace", &path))?;
        }
        Ok(())
    }

    /// The first run that failed, as it was.
    fn write_run(&self, book: &Gradebook<'_>, Graded { submission, grade, .. }: &Graded<'_>) -> Result<(), Failure> {
        let Some(evidence @ Evidence { input, execution }) = &grade.evidence else { return Ok(()) };
        self.write("err", &execution.errors[..])?;
        let Some((sheet, cases)) = input else { return Ok(()) };
        self.write("out", submission.output(evidence).open()?)?;
        self.write("in", book.sheets.get(*sheet).input(cases.clone())?.whole())?;
        self.write("ans", book.sheets.get(*sheet).answers(cases.clone())?.whole())
    }
}

/// Makes a folder to write in. It is an error if a later grading would take it for a submission of one of the `classes`.
pub fn prepare(folder: &Path, classes: &[PathBuf]) -> Result<(), Failure> {
    let absolute = std::path::absolute(folder).map_err(Failure::io("create", folder))?;
    let real =
        absolute.ancestors().find_map(|part| Some(part.canonicalize().ok()?.join(absolute.strip_prefix(part).ok()?)));
    let holds_it = |class: &&PathBuf| {
        class.canonicalize().ok().zip(real.as_ref()).is_some_and(|(class, real)| real.starts_with(class))
    };
    if let Some(class) = classes.iter().find(holds_it) {
        return Err(
            format!("{} is within --class {}, which is for submissions alone", show(folder), show(class)).into()
        );
    }
    fs::create_dir_all(folder).map_err(Failure::io("create", folder))
}

fn plain_name(submission: &Submission) -> String {
    let plain = |character: char| if character.is_alphanumeric() || ".-".contains(character) { character } else { '_' };
    submission.name.chars().take(48).map(plain).collect()
}

/// Files are named after the submission's row and its name, so that no two share any. Its files of an earlier grading go,
/// whatever its row was then.
pub fn save_failures(folder: &Path, book: &Gradebook<'_>, inputs: &[Test]) -> Result<(), Failure> {
    let names: HashSet<_> = book.graded.iter().map(|graded| plain_name(graded.submission)).collect();
    let mut others = Listed::default();
    for path in listing(folder)?.iter().filter(|path| path.extension().is_some_and(|extension| extension == "err")) {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        match stem.split_once('-').filter(|(row, _)| row.parse::<u64>().is_ok()) {
            Some((_, name)) if names.contains(name) => Files { stem: path.with_extension(""), inputs }.remove()?,
            Some(_) => others.push(path.with_extension("*")),
            None => {}
        }
    }
    for (row, graded) in (1..).zip(&book.graded) {
        system::check_signals()?;
        let files = Files { stem: folder.join(format!("{row:02}-{}", plain_name(graded.submission))), inputs };
        files.write_run(book, graded)?;
        if graded.grade.evidence.as_ref().is_some_and(|evidence| evidence.input.is_none()) {
            files.write("out", io::empty())?;
        }
    }
    warn_of(&others);
    Ok(())
}

/// A folder for each submission, with a note and the `examples`.
pub fn write_feedback<'a>(
    folder: &Path,
    book: &Gradebook<'_>,
    examples: &[Option<Example>],
    inputs: &[Test],
    context: impl Fn() -> Context<'a>,
) -> Result<(), Failure> {
    let mut taken = HashSet::new();
    for (graded, example) in book.graded.iter().zip(examples) {
        system::check_signals()?;
        let own = folder.join(folder_name(graded.submission, &mut taken));
        fs::create_dir_all(&own).map_err(Failure::io("create", &own))?;
        let files = Files { stem: own.join("failure"), inputs };
        files.remove()?;
        match (example, graded.grade.first_failure()) {
            (Some(Example::Shrunk(failed)), _) => {
                let (sheet, cases) = (failed.sheets.get(0), 0..failed.records.len());
                files.write("in", sheet.input(cases.clone())?.whole())?;
                files.write("ans", sheet.answers(cases)?.whole())?;
                files.write("out", &failed.execution.output[..])?;
                files.write("err", &failed.execution.errors[..])?;
            }
            (Some(Example::Case(record)), Some((sheet, case, _))) => {
                let sheet = book.sheets.get(sheet);
                files.write("in", &sheet.game().write_input(std::slice::from_ref(record))[..])?;
                files.write("ans", sheet.answers(case..case + 1)?.whole())?;
            }
            _ => files.write_run(book, graded)?,
        }
        let (path, text) = (own.join(NOTE), note(book, graded, example.as_ref(), &mut context())?);
        check_not_input(&path, inputs).and_then(|()| write_file(&path, text.as_bytes()))?;
    }
    let mut others = Listed::default();
    let is_other = |path: &PathBuf| {
        path.join(NOTE).exists()
            && !taken.contains(&path.file_name().unwrap_or_default().to_string_lossy().to_lowercase())
    };
    listing(folder)?.into_iter().filter(is_other).for_each(|path| others.push(path));
    warn_of(&others);
    Ok(())
}

/// The submission's own name as far as a folder can have it, and a number if that is `taken` in any letter case.
fn folder_name(submission: &Submission, taken: &mut HashSet<String>) -> String {
    let name = match submission.kind {
        Kind::Command(_) => plain_name(submission),
        _ => submission.name.trim_end_matches('/').replace('/', "_"),
    };
    let name = name.trim_start_matches(['.', '_']);
    let end = (0..=NAME_BYTES.min(name.len())).rfind(|&end| name.is_char_boundary(end)).unwrap_or(0);
    let name = if end == 0 { "submission" } else { &name[..end] };
    let mut names = (1..).map(|count| if count == 1 { name.to_owned() } else { format!("{name}-{count}") });
    names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
}

fn warn_of(others: &Listed<PathBuf>) {
    if others.count > 0 {
        say(format!("warning: not of this grading, and left in place: {}", others.worded(|path| show(path))));
    }
}
