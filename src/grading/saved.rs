//! Outputs that a program wrote earlier, and pairing them with the tests.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Read, Seek};
use std::path::{Component, Path, PathBuf};

use crate::files::{FileId, Observer, TestFile, real_path, with_suffix};
use crate::game_core::Cancel;
use crate::grading::marking::compare::Reread;
use crate::input::archive::{self, Codec, plain_path};
use crate::input::{failed_to, refusal, show};
use crate::storage::Spill;

/// The extensions of saved outputs, the likeliest first.
const OUTPUT_EXTENSIONS: [&str; 5] = ["out", "output", "txt", "", "ans"];

/// A saved output.
pub struct Saved {
    pub path: PathBuf,
    /// Its text, if the file can be read only once.
    copy: Option<Spill>,
    cancel: Cancel,
}

impl Saved {
    /// The output at `path`. If that is not a regular file, such as `-` for standard input, it is copied now.
    pub fn at(path: &Path, cancel: &Cancel) -> io::Result<Self> {
        let file = TestFile::at(path);
        let mut copy = None;
        if file.bytes.is_none() {
            copy.insert(Spill::default()).push_all(file.open(cancel)?).map_err(failed_to("read", path))?;
        }
        Ok(Self { path: path.to_owned(), copy, cancel: cancel.clone() })
    }
}

/// A reader that can be cancelled, and whose errors name the file.
struct SavedReader<'a>(&'a Saved, Box<dyn Read + 'a>);

impl Reread for Saved {
    fn open(&self) -> io::Result<Box<dyn Read + '_>> {
        let text: Box<dyn Read> = match &self.copy {
            Some(copy) => Box::new(copy.whole()),
            None => archive::open(&self.path).map_err(failed_to("read", &self.path))?,
        };
        Ok(Box::new(SavedReader(self, text)))
    }

    fn open_at(&self, offset: u64) -> io::Result<Box<dyn Read + '_>> {
        let text: Box<dyn Read> = match &self.copy {
            Some(copy) => Box::new(copy.read(offset.min(copy.len())..copy.len())),
            None if Codec::of(&self.path).is_some() => return Err(io::ErrorKind::NotSeekable.into()),
            None => {
                let mut file = fs::File::open(&self.path)?;
                file.seek(io::SeekFrom::Start(offset))?;
                Box::new(file)
            }
        };
        Ok(Box::new(SavedReader(self, text)))
    }
}

impl Read for SavedReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.cancel.check()?;
        self.1.read(buffer).map_err(failed_to("read", &self.0.path))
    }
}

/// The output for each test, where there is one. `path` is a folder of outputs. The tests' own answer files count as
/// outputs only if the folder has no others.
pub fn outputs_for(
    tests: &[TestFile],
    path: &Path,
    cancel: &Cancel,
    observer: &dyn Observer,
) -> io::Result<Vec<Option<Saved>>> {
    let name = show(path);
    let paired = |takes_answer_files: bool| -> Option<Vec<_>> {
        let outputs: Vec<_> = tests.iter().map(|test| output_for(test, path, takes_answer_files)).collect();
        outputs.iter().any(Option::is_some).then_some(outputs)
    };
    let warn = |_: &Vec<_>| observer.warn(format!("{name} has no outputs, so the tests' own .ans files are graded"));
    let outputs = paired(false).or_else(|| paired(true).inspect(warn)).ok_or_else(|| {
        refusal(format!("--answers {name} has no output named after any test, such as 1.out for 1.in"))
    })?;
    let mut answered = HashMap::new();
    for (test, output) in tests.iter().zip(&outputs) {
        match (output, answered.insert(output, test)) {
            (None, _) => observer.warn(format!("{name} has no output for {}", test.name)),
            (Some(output), Some(earlier)) if earlier.path != test.path => {
                let names = format!("{} could answer {} or {}", show(output), earlier.name, test.name);
                return Err(refusal(format!("{names}; put the outputs in subfolders named as those of the tests")));
            }
            _ => {}
        }
    }
    outputs.iter().map(|path| path.as_deref().map(|path| Saved::at(path, cancel)).transpose()).collect()
}

/// The output in `folder` whose path matches the most trailing components of the test's path, the extension aside. The
/// answer file beside the test is the judge's, so it counts only with `takes_answer_file`.
fn output_for(test: &TestFile, folder: &Path, takes_answer_file: bool) -> Option<PathBuf> {
    let answer_file = test.answer_path().filter(|_| !takes_answer_file);
    let test = test.path.as_deref()?;
    let is_judges = |path: &Path| {
        let is_copy_of = |answers: &Path| match FileId::at(answers) {
            Some(answers) => FileId::at(&plain_path(path)) == Some(answers),
            None => real_path(&plain_path(path)) == real_path(answers),
        };
        FileId::at(path) == FileId::at(test) || answer_file.as_deref().is_some_and(is_copy_of)
    };
    let plain = plain_path(test);
    let names: Vec<_> = plain.components().rev().take_while(|part| matches!(part, Component::Normal(_))).collect();
    let path_tails = (1..=names.len()).rev().map(|count| folder.join(names[..count].iter().rev().collect::<PathBuf>()));
    let mut candidates = path_tails.flat_map(|tail| {
        let plain = OUTPUT_EXTENSIONS.map(|extension| tail.with_extension(extension));
        let compressed = plain
            .clone()
            .into_iter()
            .flat_map(|path| Codec::EXTENSIONS.map(|(extension, _)| with_suffix(&path, &format!(".{extension}"))));
        plain.into_iter().chain(compressed)
    });
    candidates.find(|path| path.is_file() && !is_judges(path))
}
