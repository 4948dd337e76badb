//! A submission's files in memory, with what their names and text suggest about each source file.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use regex_lite::Regex;

use super::language::Language;
use super::source::SourceCode;
use crate::input::failed_to;

/// A path with a word such as `test` or `Tests` in it, or a set-up script.
static TEST_PATH: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(^|[^a-zA-Z])tests?[^a-z]|Tests?\.|(^|/)setup\.").expect("the pattern is valid"));

/// A comment of the C family that opens at the start of a line, where it is surely not within a string.
static BLOCK_COMMENT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?ms)^[ \t]*/\*.*?\*/").expect("the pattern is valid"));

/// A submission's files, read into memory.
pub(super) struct Sources<'a> {
    pub units: Vec<Unit<'a>>,
    /// The headers and the data files.
    pub others: Vec<(&'a Path, Vec<u8>)>,
    /// Whether the submission is a single file, and not a folder.
    pub is_lone: bool,
}

/// A source file.
pub(super) struct Unit<'a> {
    /// Its path in the submission.
    pub name: &'a Path,
    pub language: &'a Arc<Language>,
    pub bytes: Vec<u8>,
    pub text: String,
    /// Whether it matches its language's pattern for an entry point.
    pub may_be_entry: bool,
    /// Whether its path says that it is a test or a set-up script.
    pub is_test: bool,
    /// Whether another file, which is not a test, imports or includes it.
    pub is_imported: bool,
}

impl<'a> Sources<'a> {
    /// Reads the files. The inner error is a problem with the submission itself, such as a dangling link.
    pub fn read(source: &'a SourceCode) -> io::Result<Result<Self, String>> {
        let mut sources = Self { units: Vec::new(), others: Vec::new(), is_lone: source.is_lone };
        for file in &source.files {
            let bytes = match file.read().map_err(failed_to("read", &file.name)) {
                Err(error) if !file.path.is_file() || error.kind() == io::ErrorKind::PermissionDenied => {
                    return Ok(Err(error.to_string()));
                }
                bytes => bytes?,
            };
            let Some(language) = &file.language else {
                sources.others.push((&file.name, bytes));
                continue;
            };
            let text = String::from_utf8_lossy(&bytes).into_owned();
            let (may_be_entry, is_test) = (language.is_entry(&text), TEST_PATH.is_match(&file.name.to_string_lossy()));
            sources.units.push(Unit {
                name: &file.name,
                language,
                bytes,
                text,
                may_be_entry,
                is_test,
                is_imported: false,
            });
        }
        // A `main` inside a block comment is ignored, unless no file has a `main` outside such comments.
        let is_live =
            |unit: &Unit<'_>| unit.may_be_entry && unit.language.is_entry(&BLOCK_COMMENT.replace_all(&unit.text, "\n"));
        if sources.units.iter().any(is_live) {
            sources.units.iter_mut().for_each(|unit| unit.may_be_entry = is_live(unit));
        }
        let importers = sources.units.iter().filter(|unit| !unit.is_test);
        let imported =
            importers.flat_map(|unit| unit.language.imported_by(&unit.text).filter(|&name| name != unit.stem()));
        let imported: BTreeSet<_> = imported.map(str::to_owned).collect();
        sources.units.iter_mut().for_each(|unit| unit.is_imported = imported.contains(unit.stem()));
        Ok(Ok(sources))
    }

    /// The indices of all the units but `entry`, sorted by their folder's distance from `entry`, and then by the length
    /// of their name. So `hand.c` comes before its old copies, such as `backup/hand.c` or `hand - Copy.c`.
    pub fn beside(&self, entry: usize) -> Vec<usize> {
        let mut others: Vec<_> = (0..self.units.len()).filter(|&index| index != entry).collect();
        let unit = |index: usize| &self.units[index];
        others.sort_by_key(|&index| (unit(entry).steps_to(unit(index).folder()), unit(index).stem().len()));
        others
    }

    pub fn has_file(&self, name: &Path) -> bool {
        self.units.iter().any(|unit| unit.name == name) || self.other_file(name).is_some()
    }

    /// The bytes of a file that is not source.
    pub fn other_file(&self, name: &Path) -> Option<&[u8]> {
        self.others.iter().find(|(other, _)| *other == name).map(|(_, bytes)| &bytes[..])
    }
}

impl<'a> Unit<'a> {
    fn folder(&self) -> &'a Path {
        self.name.parent().unwrap_or(self.name)
    }

    /// How many steps up, and then how many down, lead from the unit's folder to another folder of the submission.
    pub fn steps_to(&self, folder: &Path) -> (usize, usize) {
        let shared = self.folder().iter().zip(folder).take_while(|(own, other)| own == other).count();
        (self.folder().iter().count() - shared, folder.iter().count() - shared)
    }

    pub fn stem(&self) -> &'a str {
        self.name.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
    }
}
