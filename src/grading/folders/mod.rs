//! The folders of `--save-failures` and `--feedback`.

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::grade::Evidence;
use super::gradebook::{Gradebook, Graded};
use super::stress::example::{Example, ExampleInput};
use super::submissions::{Kind, Submission};
use crate::api;
use crate::files::{Footprint, Observer, OwnedFolder};
use crate::game_core::Cancel;
use crate::input::show;
use crate::results::Listed;

/// The files of one failure: the input, the right output, the program's output and its standard error.
const EXTENSIONS: [&str; 4] = ["in", "ans", "out", "err"];
const NOTE: &str = "note.txt";
/// The most bytes in the name of a submission's folder. It leaves room for a suffix such as `-2` within the limit of
/// file systems.
const NAME_BYTES: usize = 240;

fn failure_files(stem: &str) -> [String; 4] {
    EXTENSIONS.map(|extension| format!("{stem}.{extension}"))
}

/// The name, without an extension, of the files of a note's example at this index.
pub fn failure_stem(index: usize) -> String {
    if index == 0 { "failure".to_owned() } else { format!("failure-{}", index + 1) }
}

/// The page that explains the right answer to the example at this index, in the folder `name`.
fn page_file(name: &str, index: usize) -> String {
    format!("{name}/{}.html", failure_stem(index))
}

/// What is written for a submission's author to read.
pub struct Note {
    pub text: String,
    /// For each example, the page that explains its right answer, if it has one.
    pub pages: Vec<Option<String>>,
}

/// Writes the files of the first run that a submission failed, without shrinking its input. A failed build has only the
/// `.err` file.
fn write_run(folder: &mut OwnedFolder, stem: &str, book: &Gradebook<'_>, graded: &Graded<'_>) -> io::Result<()> {
    let Some(evidence @ Evidence { input, execution }) = &graded.grade.evidence else { return Ok(()) };
    let [input_file, answer_file, output_file, error_file] = failure_files(stem);
    folder.write(&error_file, execution.errors.whole())?;
    let Some((test, cases)) = input else { return Ok(()) };
    folder.write(&output_file, graded.submission.output(evidence).open()?)?;
    folder.write(&input_file, book.solved.get(*test).input(cases.clone())?.whole())?;
    folder.write(&answer_file, book.solved.get(*test).answers(cases.clone())?.whole())
}

/// The folder of `--save-failures`. Files are named after a submission's row and its name, so that no two share any.
pub struct FailuresFolder {
    folder: OwnedFolder,
    /// Each submission's file name, without an extension.
    stems: Vec<String>,
}

impl FailuresFolder {
    /// Reserves the files of these submissions, including the files that earlier gradings wrote for them under other
    /// row numbers.
    pub fn open(path: &Path, submissions: &[Submission], footprint: &mut Footprint, force: bool) -> io::Result<Self> {
        let mut folder = OwnedFolder::open(path, "--save-failures", footprint, || unrecorded_failures(path))?;
        let stems: Vec<_> = (1..).zip(submissions).map(|(row, one)| format!("{row:02}-{}", plain_name(one))).collect();
        let names: HashSet<_> = submissions.iter().map(plain_name).collect();
        let is_regraded = |file: &&str| stem_of(file).split_once('-').is_some_and(|(_, name)| names.contains(name));
        let earlier: Vec<_> = folder.own_files().filter(is_regraded).map(str::to_owned).collect();
        let mut files = stems.iter().flat_map(|stem| failure_files(stem)).chain(earlier);
        files.try_for_each(|file| folder.reserve(file, footprint, force))?;
        Ok(Self { folder, stems })
    }

    pub fn write(mut self, book: &Gradebook<'_>, cancel: &Cancel, observer: &dyn Observer) -> io::Result<()> {
        self.folder.clear_reserved()?;
        let others = self.folder.own_files().map(|file| format!("{}.*", stem_of(file))).collect();
        for (stem, graded) in self.stems.iter().zip(&book.graded) {
            cancel.check()?;
            write_run(&mut self.folder, stem, book, graded)?;
            if graded.grade.evidence.as_ref().is_some_and(|evidence| evidence.input.is_none()) {
                self.folder.write(&format!("{stem}.out"), io::empty())?;
            }
        }
        warn_of_leftovers(self.folder.path(), others, observer);
        self.folder.close()
    }
}

/// The folder of `--feedback`, which has a folder for each submission.
pub struct FeedbackFolder {
    folder: OwnedFolder,
    names: Vec<String>,
}

impl FeedbackFolder {
    /// Reserves each submission's note, its files for one failure in each points group, and its files from earlier
    /// gradings. `groups` is the number of points groups.
    pub fn open(
        path: &Path,
        submissions: &[Submission],
        groups: usize,
        footprint: &mut Footprint,
        force: bool,
    ) -> io::Result<Self> {
        let mut folder = OwnedFolder::open(path, "--feedback", footprint, || unrecorded_feedback(path))?;
        let mut taken = HashSet::new();
        let names: Vec<_> = submissions.iter().map(|submission| folder_name(submission, &mut taken)).collect();
        let regraded: HashSet<_> = names.iter().map(String::as_str).collect();
        let is_regraded = |file: &&str| file.split_once('/').is_some_and(|(name, _)| regraded.contains(name));
        let mut files: Vec<_> = folder.own_files().filter(is_regraded).map(str::to_owned).collect();
        for name in &names {
            for index in 0..groups.max(1) {
                files.extend(failure_files(&format!("{name}/{}", failure_stem(index))));
                files.push(page_file(name, index));
            }
            files.push(format!("{name}/{NOTE}"));
        }
        files.into_iter().try_for_each(|file| folder.reserve(file, footprint, force))?;
        Ok(Self { folder, names })
    }

    /// Writes each submission's note, and the files of its examples.
    pub fn write(
        self,
        book: &Gradebook<'_>,
        examples: &[Vec<Example>],
        note: impl Fn(&Graded<'_>, &[Example]) -> io::Result<Note>,
        cancel: &Cancel,
        observer: &dyn Observer,
    ) -> io::Result<()> {
        let Self { mut folder, names } = self;
        folder.clear_reserved()?;
        let others = folder.own_files().filter_map(|file| Some(file.split_once('/')?.0.to_owned())).collect();
        for ((name, graded), examples) in names.iter().zip(&book.graded).zip(examples) {
            cancel.check()?;
            if let Some(Evidence { input: None, execution }) = &graded.grade.evidence {
                folder.write(&format!("{name}/failure.err"), execution.errors.whole())?;
            }
            for (index, Example { marked, input, .. }) in examples.iter().enumerate() {
                let [input_file, answer_file, output_file, error_file] =
                    failure_files(&format!("{name}/{}", failure_stem(index)));
                match input {
                    ExampleInput::Shrunk(failed, _) => {
                        let (test, cases) = (failed.solved.get(0), 0..failed.records.len());
                        folder.write(&input_file, test.input(cases.clone())?.whole())?;
                        folder.write(&answer_file, test.answers(cases)?.whole())?;
                        folder.write(&output_file, failed.execution.output.whole())?;
                        folder.write(&error_file, failed.execution.errors.whole())?;
                    }
                    ExampleInput::Case(record) => {
                        let test = book.solved.get(marked.test);
                        folder.write(&input_file, &test.game().write_input(std::slice::from_ref(record))[..])?;
                        folder.write(&answer_file, test.answers(marked.case..marked.case + 1)?.whole())?;
                    }
                    ExampleInput::TooLarge | ExampleInput::NotRepeated => {}
                }
            }
            let Note { text, pages } = note(graded, examples)?;
            for (index, page) in pages.iter().enumerate() {
                page.iter().try_for_each(|page| folder.write(&page_file(name, index), page.as_bytes()))?;
            }
            folder.write(&format!("{name}/{NOTE}"), text.as_bytes())?;
        }
        warn_of_leftovers(folder.path(), others, observer);
        folder.close()
    }
}

fn stem_of(file: &str) -> &str {
    file.rsplit_once('.').map_or(file, |(stem, _)| stem)
}

/// The first 48 characters of a submission's name, with `_` for all but letters, digits, `.` and `-`.
fn plain_name(submission: &Submission) -> String {
    let plain = |character: char| if character.is_alphanumeric() || ".-".contains(character) { character } else { '_' };
    submission.name.chars().take(48).map(plain).collect()
}

/// The submission's name, made fit for a folder. A number is appended if the name is `taken` in any letter case.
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

/// Warns that earlier gradings left these `names` in the folder.
fn warn_of_leftovers(folder: &Path, names: BTreeSet<String>, observer: &dyn Observer) {
    let mut others = Listed::default();
    names.into_iter().for_each(|name| others.push(folder.join(name)));
    if others.count > 0 {
        observer.warn(format!("not of this grading, and left in place: {}", others.worded(|path| show(path))));
    }
}

/// Recognises the files that an older umpire wrote for `--save-failures`, in a folder without the list that
/// [`OwnedFolder`] keeps. They are a valid test with its `.ans`, `.out` and `.err`, or a compiler's messages beside an
/// empty output.
fn unrecorded_failures(folder: &Path) -> Vec<String> {
    let of_one = |file: String| {
        let stem = file.strip_suffix(".err")?;
        stem.split_once('-')?.0.parse::<u64>().ok()?;
        let files = failure_files(stem);
        match files.each_ref().map(|file| fs::metadata(folder.join(file)).ok().map(|file| file.len())) {
            [Some(_), Some(_), Some(_), _] if is_valid_test(&folder.join(&files[0])) => Some(files.to_vec()),
            [None, None, Some(0), _] => Some(files[2..].to_vec()),
            _ => None,
        }
    };
    names_in(folder).filter_map(of_one).flatten().collect()
}

/// Like [`unrecorded_failures`], for `--feedback`: each note that starts as ours do, and the files that it mentions.
fn unrecorded_feedback(folder: &Path) -> Vec<String> {
    let of_one = |name: String| {
        let note = format!("{name}/{NOTE}");
        let text = fs::read_to_string(folder.join(&note)).ok().filter(|text| text.starts_with("Feedback for "))?;
        text.lines().nth(2).filter(|line| line.contains(". It passed "))?;
        let mut files_of_note = vec![note];
        // A note has fewer examples than lines. An example may have no files, so a gap does not end the search.
        for index in 0..text.lines().count() {
            let files = failure_files(&format!("{name}/{}", failure_stem(index)));
            let has_test = is_valid_test(&folder.join(&files[0]));
            let is_mentioned =
                |file: &String| text.contains(&file[name.len() + 1..]) && (has_test || file.ends_with(".err"));
            files_of_note.extend(files.into_iter().chain([page_file(&name, index)]).filter(is_mentioned));
        }
        Some(files_of_note)
    };
    names_in(folder).filter_map(of_one).flatten().collect()
}

fn names_in(folder: &Path) -> impl Iterator<Item = String> {
    fs::read_dir(folder).into_iter().flatten().filter_map(|entry| entry.ok()?.file_name().into_string().ok())
}

fn is_valid_test(path: &Path) -> bool {
    let is_valid = |file: File| api::cases(file, &api::Options::default()).all(|case| case.is_ok());
    path.is_file() && File::open(path).is_ok_and(is_valid)
}
