//! Taking over a state of version 1. It holds no verdicts, so they are read back from the reports that it lists.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs;
use std::io::{self, BufReader, Read};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use bstr::ByteSlice;
use serde::Deserialize;
use strum::VariantArray;

use super::stamp::{Stamp, warn_of_change};
use crate::cli::console::{say, show};
use crate::cli::system;
use crate::files::with_suffix;
use crate::game_core::Verdict;
use crate::input::archive;
use crate::results::{KeptVerdicts, VerdictLine};

/// Whole lines are parsed in blocks of about this size.
const BLOCK_BYTES: u64 = 1 << 20;

/// The one line of a version 1 state.
#[derive(Deserialize)]
pub struct OldState {
    pub flags: BTreeMap<String, String>,
    pub inputs: Vec<Stamp>,
    pub drafts: Vec<String>,
    /// The number of rows that the job wrote to the report itself.
    rows: Option<u64>,
}

impl OldState {
    /// Reads verdicts back from the job's reports, where a row's position is enough to tell its case. Also returns a
    /// stamp of the report `target`, if this job is known to have written it. `state` is the path of the state file.
    pub fn read_verdicts(&self, target: &Path, state: &Path) -> (KeptVerdicts, Option<Stamp>) {
        let is_on = |flag: &str| self.flags.get(flag).is_some_and(|value| value != "off");
        let drafts = self.drafts.iter().map(|suffix| (with_suffix(target, suffix), None));
        // The report counts as this job's only if there is no draft, because another job may have replaced the report
        // while the draft was being written. The report also has to be older than the state. Copying the files resets
        // those times, so the inputs have to be untouched, which shows that nothing was copied.
        let has_report = self.rows.is_some()
            && self.drafts.is_empty()
            && is_older(target, state)
            && self.inputs.iter().all(|input| input.is_current(input.name.as_ref()));
        if self.rows.is_some() && !has_report && target.exists() {
            let report = show(target);
            say(format!(
                "warning: the state of version 1 cannot prove that {report} is this job's, so nothing is kept from it"
            ));
        }
        let reports = has_report.then(|| (target.to_owned(), self.rows)).into_iter().chain(drafts);
        // If an input was skipped, every later row has moved up, and the report does not show the gap.
        let may_have_skipped = is_on("--keep-going") && self.inputs.len() > 1;
        let mut kept = KeptVerdicts::default();
        for (path, expected_rows) in reports.filter(|(path, _)| path.is_file() && !may_have_skipped) {
            let mut reader = Reader {
                format: self.flags.get("--format").map_or("", String::as_str),
                has_file_column: is_on("the file column"),
                has_gaps: is_on("--case"),
                last: None,
                rows: Vec::new(),
            };
            let is_intact = matches!(reader.read(&path), Ok(true));
            if is_intact && expected_rows.is_none_or(|rows| rows == reader.rows.len() as u64) {
                kept.add(&VerdictLine::new(None, 0, reader.rows.into_iter()));
            } else {
                warn_of_change(&path);
            }
        }
        (kept, Stamp::of("", target).ok().filter(|_| has_report))
    }
}

/// Whether `report` has not been written since `state` was. Version 1 saved its state last.
fn is_older(report: &Path, state: &Path) -> bool {
    let (Ok(report), Ok(state)) = (fs::metadata(report), fs::metadata(state)) else { return false };
    (report.ctime(), report.ctime_nsec()) <= (state.mtime(), state.mtime_nsec())
}

#[derive(Deserialize)]
struct JsonRow<'a> {
    #[serde(borrow)]
    file: Option<Cow<'a, str>>,
    case: u64,
    verdict: &'a str,
    winning_move: Option<u32>,
}

/// Reads the rows of one report.
struct Reader<'a> {
    format: &'a str,
    has_file_column: bool,
    /// Whether cases may be left out between rows.
    has_gaps: bool,
    /// The file and the case of the last row.
    last: Option<(Vec<u8>, u64)>,
    /// Each row's verdict, and whether the row names a winning move.
    rows: Vec<(Verdict, bool)>,
}

impl Reader<'_> {
    /// Returns false if the report is not as `solve` wrote it. A last line that was cut short is left out.
    fn read(&mut self, path: &Path) -> io::Result<bool> {
        let (mut report, mut block) = (BufReader::new(archive::open(path)?), Vec::new());
        while report.by_ref().take(BLOCK_BYTES).read_to_end(&mut block)? > 0 && system::check_signals().is_ok() {
            let whole = block.rfind_byte(b'\n').map_or(0, |end| end + 1);
            if self.parse(&block[..whole]).is_none() {
                return Ok(false);
            }
            block.drain(..whole);
        }
        Ok(true)
    }

    fn parse(&mut self, lines: &[u8]) -> Option<()> {
        match self.format {
            "csv" => {
                let mut rows = csv::ReaderBuilder::new().has_headers(false).from_reader(lines);
                let mut row = csv::ByteRecord::new();
                while rows.read_byte_record(&mut row).ok()? {
                    let mut cells = row.iter();
                    let file = if self.has_file_column { cells.next()? } else { &[] };
                    let (case, verdict, winning_move) = (cells.next()?, cells.next()?, cells.nth(3)?);
                    if case != b"case" {
                        self.check_order(file, case.to_str().ok()?.parse().ok()?)?;
                        self.add(verdict, Verdict::name, !winning_move.is_empty())?;
                    }
                }
                Some(())
            }
            "jsonl" => ByteSlice::lines(lines).try_for_each(|line| {
                let row: JsonRow<'_> = serde_json::from_slice(line).ok()?;
                self.check_order(row.file.unwrap_or_default().as_bytes(), row.case)?;
                self.add(row.verdict.as_bytes(), Verdict::name, row.winning_move.is_some())
            }),
            _ => {
                // In the judge's format, each of the cube's answers follows a line that ends in the case's number.
                let is_verdict = |line: &&[u8]| line.last().is_some_and(|last| !last.is_ascii_digit());
                ByteSlice::lines(lines).filter(is_verdict).try_for_each(|line| self.add(line, Verdict::phrase, false))
            }
        }
    }

    /// Notes the file and the case of a row, and returns `None` if the row cannot follow the previous one. An input may
    /// be listed twice, and then its cases start again from 1.
    fn check_order(&mut self, file: &[u8], case: u64) -> Option<()> {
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

    /// Adds a row with the verdict that `wording` spells as `word`, or returns `None` if there is no such verdict.
    fn add(&mut self, word: &[u8], wording: fn(Verdict) -> &'static str, has_move: bool) -> Option<()> {
        let word = if word == b"invalid" { wording(Verdict::Unknown).as_bytes() } else { word };
        let verdict = Verdict::VARIANTS.iter().find(|&&verdict| wording(verdict).as_bytes() == word)?;
        self.rows.push((*verdict, has_move));
        Some(())
    }
}
