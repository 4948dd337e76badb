//! The confusion counts: how often each submission gave each answer, by the right verdict and the wall length or cube size.

use std::collections::{BTreeMap, HashSet};
use std::io;

use strum::VariantArray;

use super::grade::Grade;
use super::gradebook::Gradebook;
use super::marking::compare::Got;
use super::marking::status::Status;
use super::solved::SolvedTests;
use crate::game_core::{Cancel, ExtentKind, Verdict};
use crate::results::{Cell, csv_rows, extent_cells};

const HEADER: [&str; 6] = ["submission", "wall", "size", "expected", "got", "cases"];

/// The most distinct non-verdict texts of one submission that get rows of their own. The rest are counted together,
/// because an output may have a different text for every case.
const MAX_TEXTS: usize = 100;

/// Cases with the same key are counted in one row, and the rows are sorted by key. A verdict is stored as its index in
/// `Verdict::VARIANTS`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    extent: (ExtentKind, u8),
    expected: usize,
    got: Given,
}

/// The answer that a submission gave.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Given {
    Verdict(usize),
    Text(Box<str>),
    /// Any text after the first [`MAX_TEXTS`] distinct ones.
    OtherText,
    Nothing,
    /// The output was not read. This holds the status's code, such as `TLE`.
    Unread(&'static str),
}

impl Gradebook<'_> {
    /// The counts that are not 0, as CSV. This reads the cases' records, so the grading request must have set
    /// `keeps_cases`.
    pub fn confusion_csv(&self, cancel: &Cancel) -> io::Result<Vec<u8>> {
        let mut out = Vec::new();
        csv_rows([HEADER.map(Cell::from)], &mut out);
        let phrase = |index: usize| Cell::from(Verdict::VARIANTS[index].phrase());
        for graded in self.finished() {
            let row = |(Key { extent: (kind, extent), expected, got }, cases): (Key, u64)| {
                let [wall, size] = extent_cells(kind, extent);
                let got = match got {
                    Given::Verdict(index) => phrase(index),
                    Given::Text(text) => String::from(text).into(),
                    Given::OtherText => "(other text)".into(),
                    Given::Nothing => Got::Nothing.text().into(),
                    Given::Unread(status) => format!("({status})").into(),
                };
                [graded.submission.name.as_str().into(), wall, size, phrase(expected), got, cases.into()]
            };
            csv_rows(count(&graded.grade, &self.solved, cancel)?.into_iter().map(row), &mut out);
        }
        Ok(out)
    }
}

fn count(grade: &Grade, solved: &SolvedTests, cancel: &Cancel) -> io::Result<BTreeMap<Key, u64>> {
    let (mut counts, mut texts) = (BTreeMap::new(), HashSet::new());
    let records = solved.iter().flat_map(|test| test.records(0..test.len()));
    for (marked, record) in grade.cases(solved).zip(records) {
        cancel.check()?;
        let marked = marked?;
        let (game, expected) = (solved.get(marked.test).game(), marked.expected as usize);
        let got = match marked.mark.got {
            None if marked.mark.status == Status::Accepted => Given::Verdict(expected),
            None => Given::Unread(marked.mark.status.code()),
            Some(Got::Verdict(verdict)) => Given::Verdict(verdict as usize),
            Some(Got::Nothing) => Given::Nothing,
            Some(Got::Text(text)) => {
                let is_listed = texts.contains(&text) || (texts.len() < MAX_TEXTS && texts.insert(text.clone()));
                if is_listed { Given::Text(text) } else { Given::OtherText }
            }
        };
        *counts.entry(Key { extent: (game.extent_kind(), game.extent(&record?)), expected, got }).or_default() += 1;
    }
    Ok(counts)
}
