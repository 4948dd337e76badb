//! The `solve` report: one row for each case.

use std::time::Duration;

use super::table::{Cell, csv_rows, json_rows};
use crate::game_core::{Answer, ExtentKind};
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
    /// The cost of solving the case, if the report has statistics.
    pub cost: Option<Box<Cost>>,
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
        self.cost.as_deref().copied().unwrap_or_default()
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
}

/// Every column of the report. `wall` and `size` are filled by [`extent_cells`].
const COLUMNS: [&str; 9] = ["file", "case", "verdict", "error", "wall", "size", "winning_move", "nodes", "seconds"];

/// The cells of the columns `wall` and `size`. An extent goes in the column of its kind, and the other stays empty.
#[inline]
pub(super) fn extent_cells(kind: ExtentKind, extent: u8) -> [Cell<'static>; 2] {
    match kind {
        ExtentKind::Wall => [Cell::Count(extent.into()), Cell::Empty],
        ExtentKind::Size => [Cell::Empty, Cell::Count(extent.into())],
    }
}

impl RowLayout {
    /// The indices of the columns in use. `file` is the first, and the two of the statistics are the last.
    fn shown(self) -> std::ops::Range<usize> {
        usize::from(!self.with_file)..if self.with_stats { COLUMNS.len() } else { COLUMNS.len() - 2 }
    }

    /// What comes before the first row.
    pub fn header(self) -> Vec<u8> {
        let mut out = Vec::new();
        if self.format == Format::Csv {
            csv_rows([COLUMNS[self.shown()].iter().map(|&name| name.into())], &mut out);
        }
        out
    }

    fn write_cells<'a>(self, rows: impl Iterator<Item = [Cell<'a>; COLUMNS.len()]>, out: &mut Vec<u8>) {
        let rows = rows.map(|row| row.into_iter().take(self.shown().end).skip(self.shown().start));
        if self.format == Format::Csv { csv_rows(rows, out) } else { json_rows(&COLUMNS[self.shown()], rows, out) }
    }

    /// Appends solved cases, which are numbered from `first`.
    pub fn write(self, file: &Opened, first: u64, rows: &[Row], out: &mut Vec<u8>) {
        if self.format != Format::Judge {
            let extent_kind = file.game.extent_kind();
            let cells = |(case, row): (u64, &Row)| {
                let answer = row.answer;
                let Cost { nodes, time } = row.cost();
                let [wall, size] = extent_cells(extent_kind, answer.extent);
                [
                    file.name.as_deref().into(),
                    case.into(),
                    answer.verdict.name().into(),
                    Cell::Empty,
                    wall,
                    size,
                    answer.winning_move.map(|number| u64::from(number.get())).into(),
                    nodes.into(),
                    Cell::Real(time.as_secs_f64(), 9),
                ]
            };
            return self.write_cells((first..).zip(rows).map(cells), out);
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
        self.write_cells(std::iter::once(cells), out);
    }
}
