//! Verdicts that one run of `solve` stores in its state file, so that `--resume` need not find them again. [`VerdictLine`] is
//! one line of that file, and [`KeptVerdicts`] looks up the verdicts of all the lines by input and case.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::{EnumCount, VariantArray};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::game_core::Verdict;

/// The letter that is stored for each verdict, in the order of [`Verdict`]. A capital says that the row names a winning move.
const LETTERS: [u8; Verdict::COUNT] = *b"abtwld?";
const UNKNOWN: u8 = LETTERS[Verdict::Unknown as usize];
/// Verdicts are held in pages of this many consecutive cases.
const PAGE_CASES: u64 = 256;

/// The verdicts of some consecutive cases, as a line of the state file has them.
#[derive(Debug, Serialize, Deserialize)]
pub struct VerdictLine {
    /// The input's index. It is `None` for verdicts from a state file of version 1, which does not know their inputs.
    /// `first` then counts rows of the whole report, from 0.
    pub input: Option<usize>,
    /// The number of the first case.
    first: u64,
    /// A letter for each case.
    verdicts: String,
    /// A hash of the other fields, which reveals a damaged line.
    check: String,
}

impl VerdictLine {
    /// Packs the verdicts of the cases from `first` on. Each comes with a flag for whether its row names a winning
    /// move.
    pub fn new(input: Option<usize>, first: u64, verdicts: impl Iterator<Item = (Verdict, bool)>) -> Self {
        let letter = |(verdict, has_move): (Verdict, bool)| match LETTERS[verdict as usize] {
            letter if has_move => letter.to_ascii_uppercase(),
            letter => letter,
        };
        Self::from_letters(input, first, &Vec::from_iter(verdicts.map(letter)))
    }

    fn from_letters(input: Option<usize>, first: u64, letters: &[u8]) -> Self {
        Self { input, first, verdicts: String::from_utf8_lossy(letters).into(), check: checksum(input, first, letters) }
    }
}

fn checksum(input: Option<usize>, first: u64, letters: &[u8]) -> String {
    let seed = xxh3_64_with_seed(&first.to_le_bytes(), input.map_or(u64::MAX, |input| input as u64));
    format!("{:016x}", xxh3_64_with_seed(letters, seed))
}

/// All the verdicts of earlier runs, in about a byte each. The map's key is an input's index and a page's number.
#[derive(Debug, Default)]
pub struct KeptVerdicts(BTreeMap<(Option<usize>, u64), Box<[u8]>>);

impl KeptVerdicts {
    /// Whether no verdict is kept.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds the verdicts of one line of the state file. A damaged line is ignored.
    pub fn add(&mut self, found: &VerdictLine) {
        let mut case = found.first;
        let mut letters = found.verdicts.as_bytes();
        if found.check != checksum(found.input, case, letters) {
            return;
        }
        while !letters.is_empty() {
            let blank = || [UNKNOWN; PAGE_CASES as usize].into();
            let page = self.0.entry((found.input, case / PAGE_CASES)).or_insert_with(blank);
            let slots = &mut page[(case % PAGE_CASES) as usize..];
            let count = slots.len().min(letters.len());
            slots.iter_mut().zip(letters).filter(|(_, new)| **new != UNKNOWN).for_each(|(slot, new)| *slot = *new);
            (case, letters) = (case.wrapping_add(count as u64), &letters[count..]);
        }
    }

    /// All the verdicts, to be stored again.
    pub fn lines(&self) -> impl Iterator<Item = VerdictLine> {
        self.0.iter().map(|(&(input, page), letters)| VerdictLine::from_letters(input, page * PAGE_CASES, letters))
    }

    /// The number of verdicts.
    pub fn count(&self) -> u64 {
        let count = |by_row: bool| {
            let pages = self.0.iter().filter(|((input, _), _)| input.is_none() == by_row);
            pages.flat_map(|(_, letters)| letters).filter(|&&letter| letter != UNKNOWN).count() as u64
        };
        // A run that resumes from a state file of version 1 has verdicts by row, and stores them again by input and
        // case. Adding the two counts would count those verdicts twice.
        count(true).max(count(false))
    }

    /// The kept verdict of a case, and whether its row names a winning move. `row` is the case's row in the whole
    /// report, from 0, by which verdicts from a state file of version 1 are found.
    #[inline]
    pub fn get(&self, input: usize, case: u64, row: u64) -> Option<(Verdict, bool)> {
        if self.0.is_empty() { None } else { self.find(Some(input), case).or_else(|| self.find(None, row)) }
    }

    fn find(&self, input: Option<usize>, case: u64) -> Option<(Verdict, bool)> {
        let letter = self.0.get(&(input, case / PAGE_CASES))?[(case % PAGE_CASES) as usize];
        let index = LETTERS.iter().position(|&known| known == letter.to_ascii_lowercase() && known != UNKNOWN)?;
        Some((Verdict::VARIANTS[index], letter.is_ascii_uppercase()))
    }
}
