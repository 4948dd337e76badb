//! The `solve` report: one row for each case.

use std::time::Duration;

use super::labels::{self, LabelList};
use super::table::{Cell, csv_rows, json_rows};
use crate::game_core::{Answer, ExtentKind, Labels, write_numbered};
use crate::pipeline::Opened;

/// The kind of report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// What the judge expects.
    #[default]
    Judge,
    /// A header and a row for each case.
    Csv,
    /// An object for each case.
    JsonLines,
}

/// A solved case. It is small, because a batch's many rows compete with the search's tables for the processor's cache.
#[derive(Debug)]
pub struct Row {
    /// The case's verdict, extent and winning move.
    pub answer: Answer,
    /// The rest of the row, if the report has statistics or labels.
    pub extras: Option<Box<Extras>>,
}

/// What only some reports say of a case.
#[derive(Debug)]
pub struct Extras {
    pub cost: Cost,
    pub labels: Labels,
}

/// What solving a case took.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    /// Positions searched.
    pub nodes: u64,
    /// The time taken.
    pub time: Duration,
}

impl Row {
    fn cost(&self) -> Cost {
        self.extras.as_ref().map(|extras| extras.cost).unwrap_or_default()
    }

    /// The row's labels, if the report has any.
    pub fn labels(&self) -> Option<&Labels> {
        self.extras.as_ref().map(|extras| &extras.labels)
    }
}

/// The format and the columns.
#[derive(Clone, Copy, Debug, Default)]
pub struct RowLayout {
    /// The kind of report.
    pub format: Format,
    /// Whether rows name their file.
    pub with_file: bool,
    /// Whether rows have nodes and time.
    pub with_stats: bool,
    /// The labels, whose columns come last.
    pub labels: LabelList,
}

/// Every column of the report but the labels. `wall` and `size` are filled by [`extent_cells`].
const COLUMNS: [&str; 9] = ["file", "case", "verdict", "error", "wall", "size", "winning_move", "nodes", "seconds"];

/// The cells of the columns `wall` and `size`. An extent goes in the column of its kind, and the other stays empty.
#[inline]
pub fn extent_cells(kind: ExtentKind, extent: u8) -> [Cell<'static>; 2] {
    match kind {
        ExtentKind::Wall => [Cell::Count(extent.into()), Cell::Empty],
        ExtentKind::Size => [Cell::Empty, Cell::Count(extent.into())],
    }
}

impl RowLayout {
    /// The indices of the columns in use. `file` is the first, and the two of the statistics are the last.
    fn column_range(self) -> std::ops::Range<usize> {
        usize::from(!self.with_file)..if self.with_stats { COLUMNS.len() } else { COLUMNS.len() - 2 }
    }

    fn names(self) -> Vec<&'static str> {
        COLUMNS[self.column_range()].iter().copied().chain(self.labels.iter().map(Into::into)).collect()
    }

    /// What comes before the first row.
    pub fn header(self) -> Vec<u8> {
        let mut out = Vec::new();
        if self.format == Format::Csv {
            csv_rows([self.names().into_iter().map(Cell::from)], &mut out);
        }
        out
    }

    fn write_cells<'a>(
        self,
        rows: impl Iterator<Item = ([Cell<'a>; COLUMNS.len()], Option<&'a Labels>)>,
        out: &mut Vec<u8>,
    ) {
        let is_json = self.format == Format::JsonLines;
        let rows = rows.map(|(cells, found)| {
            let label_cell = move |label| found.map_or(Cell::Empty, |found| labels::cell(found, label, is_json));
            cells
                .into_iter()
                .take(self.column_range().end)
                .skip(self.column_range().start)
                .chain(self.labels.iter().map(label_cell))
        });
        if is_json { json_rows(&self.names(), rows, out) } else { csv_rows(rows, out) }
    }

    /// Appends a row of CSV or JSON for each case, cell by cell. Unlike [`RowLayout::write_from_templates`], this can
    /// write statistics and labels.
    fn write_each<'a>(self, file: &'a Opened, rows: impl Iterator<Item = (u64, &'a Row)>, out: &mut Vec<u8>) {
        let extent_kind = file.game.extent_kind();
        let cells = |(case, row): (u64, &'a Row)| {
            let answer = row.answer;
            let Cost { nodes, time } = row.cost();
            let [wall, size] = extent_cells(extent_kind, answer.extent);
            let cells = [
                file.name.as_deref().into(),
                case.into(),
                answer.verdict.name().into(),
                Cell::Empty,
                wall,
                size,
                answer.winning_move.map(|number| u64::from(number.get())).into(),
                nodes.into(),
                Cell::Real(time.as_secs_f64(), 9),
            ];
            (cells, row.labels())
        };
        self.write_cells(rows.map(cells), out);
    }

    /// Whether every column after `case` follows from the row's [`Answer`].
    #[inline]
    pub(super) fn depends_on_answer_alone(self) -> bool {
        !self.with_stats && self.labels.is_empty()
    }

    /// Writes the same bytes as [`RowLayout::write_each`], but formats only an example of each different answer. A row
    /// is then a head that all rows share, the case's number, and its answer's tail.
    fn write_from_templates(self, file: &Opened, first: u64, rows: &[Row], out: &mut Vec<u8>) {
        let (examples, choices) = distinct_answers(rows);
        let Some(&example) = examples.first() else { return };
        // The first answer is formatted as case 1, and then every answer as case 0. So the first two rows differ only
        // in the number, which shows where the head ends.
        let mut text = Vec::new();
        self.write_each(file, [(1, example)].into_iter(), &mut text);
        let second_row = text.len();
        self.write_each(file, examples.iter().map(|&row| (0, row)), &mut text);
        let head_len = text.iter().zip(&text[second_row..]).take_while(|(one, other)| one == other).count();
        let head = &text[..head_len];
        let mut rest = &text[second_row..];
        let next_tail = || {
            let after_number = rest.get(head_len + 1..)?;
            let tail;
            (tail, rest) = after_number.split_at(memchr::memchr(b'\n', after_number)? + 1);
            Some(tail)
        };
        let tails: Vec<_> = std::iter::from_fn(next_tail).collect();
        write_numbered(head, first, &tails, choices.into_iter().map(|choice| choice as usize), out);
    }

    /// Appends solved cases, which are numbered from `first`.
    pub fn write(self, file: &Opened, first: u64, rows: &[Row], out: &mut Vec<u8>) {
        if self.format != Format::Judge {
            return if self.depends_on_answer_alone() {
                self.write_from_templates(file, first, rows, out)
            } else {
                self.write_each(file, (first..).zip(rows), out)
            };
        }
        if !self.with_stats {
            let verdicts: Vec<_> = rows.iter().map(|row| row.answer.verdict).collect();
            return file.game.write_verdicts(first, &verdicts, out);
        }
        for (case, row) in (first..).zip(rows) {
            let Cost { nodes, time } = row.cost();
            let phrase = format!("{}\t{nodes} nodes\t{:.6} s", row.answer.verdict, time.as_secs_f64());
            file.game.write_answer(case, &phrase, out);
        }
    }

    /// Appends a case that could not be evaluated.
    pub fn write_invalid(self, file: &Opened, case: u64, cause: &str, out: &mut Vec<u8>) {
        if self.format == Format::Judge {
            return file.game.write_answer(case, "invalid", out);
        }
        let mut cells = [const { Cell::Empty }; COLUMNS.len()];
        cells[..4].clone_from_slice(&[file.name.as_deref().into(), case.into(), "invalid".into(), cause.into()]);
        self.write_cells(std::iter::once((cells, None)), out);
    }
}

/// An example of each answer among the rows, and for each row the index of its example. An answer may get several examples,
/// because the table that finds them keeps one answer for each hash.
fn distinct_answers(rows: &[Row]) -> (Vec<&Row>, Vec<u32>) {
    let mut examples = Vec::new();
    let mut table = [(u64::MAX, 0); 256];
    let choose = |row| {
        let &Row { answer: Answer { verdict, extent, winning_move }, .. } = row;
        let key =
            u64::from(winning_move.map_or(0, |number| number.get())) << 16 | u64::from(extent) << 8 | verdict as u64;
        let entry = &mut table[(key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as usize];
        if entry.0 != key {
            *entry = (key, examples.len() as u32);
            examples.push(row);
        }
        entry.1
    };
    let choices = rows.iter().map(choose).collect();
    (examples, choices)
}
