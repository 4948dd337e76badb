//! `--case LIST`: case numbers, ranges, and `@FILE`s that list more of both.

use std::io::{BufRead, BufReader};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::{Failure, flags, system};
use crate::files::TestFile;
use crate::input::{decoded, printable};
use crate::pipeline::{Event, Selection};
use crate::results::count_of;

/// The `--case` flag, which selects some of a file's cases.
#[derive(clap::Args)]
pub struct CaseList {
    /// Only these cases: numbers, ranges and files of them, such as 3,17,40..42,900..,@more.txt
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = item)]
    case: Vec<Item>,
}

/// One comma-separated item of the list: a number, a range or an `@FILE`.
#[derive(Clone)]
struct Item {
    /// An open range ends at `u64::MAX`.
    ranges: Vec<RangeInclusive<u64>>,
    /// The file that the ranges were read from, if any.
    file: Option<PathBuf>,
}

fn item(text: &str) -> Result<Item, String> {
    let Some(path) = text.strip_prefix('@') else { return Ok(Item { ranges: vec![range(text)?], file: None }) };
    let file = TestFile::at(Path::new(path));
    let mut ranges = Vec::new();
    for (number, line) in (1..).zip(
        BufReader::new(decoded(file.open(&system::cancel_flag()).map_err(|error| error.to_string())?)).split(b'\n'),
    ) {
        let line = line.map_err(|error| format!("cannot read {}: {error}", file.name))?;
        let line = String::from_utf8_lossy(&line);
        let words = line.split(|character: char| character.is_whitespace() || character == ',');
        // A column that was exported from a report keeps its heading, and perhaps quotes.
        for word in
            words.map(|word| word.trim_matches('"')).filter(|&word| !word.is_empty() && (number, word) != (1, "case"))
        {
            ranges
                .push(range(word).map_err(|cause| format!("{}:{number}: `{}`: {cause}", file.name, printable(word)))?);
        }
    }
    Ok(Item { ranges, file: Some(path.into()) })
}

fn range(text: &str) -> Result<RangeInclusive<u64>, String> {
    let range = match text.trim().strip_suffix("..").filter(|first| !first.contains("..")) {
        Some(first) => *flags::range::<u64>(first)?.start()..=u64::MAX,
        None => flags::range(text)?,
    };
    if range.contains(&0) { Err("cases count from 1".to_owned()) } else { Ok(range) }
}

impl CaseList {
    /// The list of one case.
    pub fn only(case: u64) -> Result<Self, String> {
        Ok(Self { case: vec![item(&case.to_string())?] })
    }

    /// The list `1..`. It selects every case, but unlike an empty list it fails on a file with no cases.
    pub fn from_first() -> Self {
        Self { case: vec![Item { ranges: vec![1..=u64::MAX], file: None }] }
    }

    pub fn is_given(&self) -> bool {
        !self.case.is_empty()
    }

    /// The ranges, in the order given.
    pub fn ranges(&self) -> impl Iterator<Item = RangeInclusive<u64>> + Clone {
        self.case.iter().flat_map(|item| item.ranges.iter().cloned())
    }

    /// The files that the list names with `@`.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.case.iter().filter_map(|item| item.file.as_deref())
    }

    pub fn selection(&self) -> Selection {
        if self.is_given() { Selection::of(self.ranges()) } else { Selection::default() }
    }

    /// Fails if the event shows that its file has fewer cases than the list asks for.
    pub fn check_reached<T>(&self, event: &Event<T>, tests: &[TestFile]) -> Result<(), Failure> {
        let (index, cases) = match event {
            Event::Begin(file) => (file.index, file.declared.unwrap_or(u64::MAX)),
            Event::End { index, cases } => (*index, *cases),
            _ => return Ok(()),
        };
        // Each range requires its last case to exist. An open range requires only its first.
        let required_cases =
            self.ranges().map(|range| if *range.end() == u64::MAX { *range.start() } else { *range.end() });
        match required_cases.max().filter(|&last| last > cases) {
            Some(last) => {
                Err(format!("{} has {}, so there is no case {last}", tests[index].name, count_of(cases, "case")).into())
            }
            None => Ok(()),
        }
    }
}
