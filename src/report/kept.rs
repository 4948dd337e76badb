//! Reading the verdicts back from a report of `solve`.

use std::io::{self, BufRead, Read};

use bstr::ByteSlice;
use serde::Deserialize;
use strum::VariantArray;

use super::rows::{Format, Layout};
use crate::game::Verdict;

/// Whole lines are parsed in blocks of about this size.
const BLOCK_BYTES: u64 = 1 << 20;

/// What earlier runs found for each row of a report, in a byte each.
#[derive(Debug, Default)]
pub struct Kept(Vec<Option<Found>>);

/// A verdict's place among all of them, twice, and 1 more if its row names a winning move. Counted from 2.
#[derive(Clone, Copy, Debug)]
struct Found(std::num::NonZeroU8);

#[derive(Deserialize)]
struct JsonRow<'a> {
    #[serde(borrow)]
    file: Option<std::borrow::Cow<'a, str>>,
    case: u64,
    verdict: &'a str,
    winning_move: Option<u32>,
}

/// The rows of one report so far.
struct Reader {
    rows: Vec<Option<Found>>,
    /// Whether cases may be left out between rows.
    has_gaps: bool,
    /// The file and the case of the last row.
    last: Option<(Vec<u8>, u64)>,
}

impl Kept {
    /// The rows of a report in this layout. A last line that was cut short is left out. `None` if it is not as `solve`
    /// wrote it, so that a row's place says nothing of its case. `stop` is asked after each block.
    pub fn read(
        mut report: impl BufRead,
        layout: Layout,
        has_gaps: bool,
        stop: impl Fn() -> bool,
    ) -> io::Result<Option<Self>> {
        let mut reader = Reader { rows: Vec::new(), has_gaps, last: None };
        let mut block = Vec::new();
        while report.by_ref().take(BLOCK_BYTES).read_to_end(&mut block)? > 0 && !stop() {
            let whole = block.rfind_byte(b'\n').map_or(0, |end| end + 1);
            if reader.parse(&block[..whole], layout).is_none() {
                return Ok(None);
            }
            block.drain(..whole);
        }
        Ok(Some(Self(reader.rows)))
    }

    /// The number of rows, with a verdict or without.
    pub fn rows(&self) -> u64 {
        self.0.len() as u64
    }

    /// The number of verdicts.
    pub fn verdicts(&self) -> u64 {
        self.0.iter().flatten().count() as u64
    }

    /// Adds the verdicts of another run of the same report.
    pub fn merge(&mut self, mut other: Self) {
        if other.rows() > self.rows() {
            std::mem::swap(self, &mut other);
        }
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| *own = own.or(other));
    }

    /// A row's verdict, and whether the row names a winning move.
    #[inline]
    pub fn get(&self, row: u64) -> Option<(Verdict, bool)> {
        let code = usize::from((*self.0.get(row as usize)?)?.0.get());
        Some((Verdict::VARIANTS[code / 2 - 1], code % 2 == 1))
    }
}

impl Reader {
    fn parse(&mut self, lines: &[u8], layout: Layout) -> Option<()> {
        match layout.format {
            Format::Judge => {
                // The cube's answers have a line with their number before them.
                let is_verdict = |line: &&[u8]| line.last().is_some_and(|last| !last.is_ascii_digit());
                ByteSlice::lines(lines).filter(is_verdict).try_for_each(|line| self.add(line, Verdict::phrase, false))
            }
            Format::Csv => {
                let mut rows = csv::ReaderBuilder::new().has_headers(false).from_reader(lines);
                let (mut row, first) = (csv::ByteRecord::new(), usize::from(layout.with_file));
                while rows.read_byte_record(&mut row).ok()? {
                    if row.get(first)? != b"case" {
                        self.follow(
                            if layout.with_file { &row[0] } else { &[] },
                            row[first].to_str().ok()?.parse().ok()?,
                        )?;
                        self.add(row.get(first + 1)?, Verdict::name, !row.get(first + 5)?.is_empty())?;
                    }
                }
                Some(())
            }
            Format::JsonLines => ByteSlice::lines(lines).try_for_each(|line| {
                let row: JsonRow<'_> = serde_json::from_slice(line).ok()?;
                self.follow(row.file.unwrap_or_default().as_bytes(), row.case)?;
                self.add(row.verdict.as_bytes(), Verdict::name, row.winning_move.is_some())
            }),
        }
    }

    /// `None` if this row cannot be the next. A file may be named twice, and then starts again.
    fn follow(&mut self, file: &[u8], case: u64) -> Option<()> {
        match &mut self.last {
            Some((last_file, last)) if last_file == file && (case > 1 || file.is_empty()) => {
                let last = std::mem::replace(last, case);
                (case > last && (self.has_gaps || case - last == 1)).then_some(())
            }
            last => {
                *last = Some((file.to_vec(), case));
                Some(())
            }
        }
    }

    fn add(&mut self, word: &[u8], wording: fn(Verdict) -> &'static str, has_move: bool) -> Option<()> {
        let word = if word == b"invalid" { wording(Verdict::Unknown).as_bytes() } else { word };
        let place = Verdict::VARIANTS.iter().position(|&verdict| wording(verdict).as_bytes() == word)?;
        let code = std::num::NonZeroU8::new(2 * (place as u8 + 1) + u8::from(has_move));
        self.rows.push(code.filter(|_| Verdict::VARIANTS[place] != Verdict::Unknown).map(Found));
        Some(())
    }
}
