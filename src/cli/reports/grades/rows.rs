//! Writing the gradebook as a table in text, CSV or JSON Lines. HTML is passed on to the module `page`.

use std::io;

use super::page::page;
use crate::cli::files::output::Output;
use crate::cli::{Failure, system};
use crate::grading::{Gradebook, Graded, Marked, Score, Status};
use crate::results::{BYTE_ORDER_MARK, Cell, Screen, csv_rows, json_rows};

/// Rows are written in blocks of this many. In a text report, each block is a separate table.
const BLOCK_ROWS: usize = 1 << 14;

const BY_CASE: [&str; 6] = ["submission", "file", "case", "status", "expected", "got"];
const BY_FILE: [&str; 10] =
    ["submission", "file", "status", "passed", "total", "first_failure", "max_seconds", "peak_mib", "score", "reason"];
const BY_SUBMISSION: [&str; 15] = [
    "submission",
    "status",
    "passed",
    "total",
    "max_seconds",
    "peak_mib",
    "first_failure",
    "misreading",
    "score",
    "reason",
    "entry",
    "student",
    "student_id",
    "points",
    "answers_group",
];

/// What a row of the report is.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum By {
    /// One case of one submission
    Case,
    /// One file of one submission
    File,
    /// One submission
    Submission,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// A table to read
    Text,
    /// A header and rows
    Csv,
    /// A JSON object for each row
    Jsonl,
    /// One page, with a table of submissions against tests
    Html,
}

/// Writes the report. If grading was stopped, only the finished rows are written. A text report ends with what went
/// wrong in each submission, then `closing` (the review for `--expect`, which may be empty) and, in a terminal, a count
/// of the submissions by status. `wants_bom` starts a CSV report with a byte-order mark.
pub fn write(
    book: &Gradebook<'_>,
    format: Format,
    by: By,
    closing: &str,
    wants_bom: bool,
    output: &mut Output,
) -> Result<(), Failure> {
    if wants_bom && format == Format::Csv {
        output.write(BYTE_ORDER_MARK)?;
    }
    match by {
        _ if format == Format::Html => output.write(page(book)?),
        By::Case => {
            let cases = book
                .graded
                .iter()
                .flat_map(|graded| graded.grade.cases(&book.solved).map(move |marked| Ok((graded, marked?))));
            write_rows(BY_CASE, &[], cases, |(graded, marked)| book.case_row(graded, marked), format, output)
        }
        By::File => {
            let files =
                book.graded.iter().flat_map(|graded| (0..graded.grade.scores.len()).map(move |test| (graded, test)));
            let files =
                files.filter(|(graded, test)| graded.grade.scores[*test].total == book.solved.get(*test).len() as u64);
            write_rows(
                BY_FILE,
                &["score"],
                files.map(Ok),
                |&(graded, test)| book.file_row(graded, test),
                format,
                output,
            )
        }
        By::Submission => {
            let rows = book.finished().zip(book.answers_groups()?).map(Ok);
            let hidden_in_terminal = ["first_failure", "misreading", "entry", "student", "student_id", "answers_group"];
            write_rows(
                BY_SUBMISSION,
                &hidden_in_terminal,
                rows,
                |&(graded, group)| book.submission_row(graded, group),
                format,
                output,
            )
        }
    }?;
    if format != Format::Text {
        return Ok(());
    }
    let screen = output.screen();
    let detail = |graded: &Graded<'_>| {
        Some(format!(
            "{}: {}\n{}",
            graded.submission.name,
            book.detail(graded)?,
            book.diagnosis(graded).unwrap_or_default()
        ))
    };
    let tally = screen.width.map(|_| book.tally() + "\n").unwrap_or_default();
    let parts = [book.finished().filter_map(detail).collect(), closing.to_owned(), tally];
    parts.iter().filter(|part| !part.is_empty()).try_for_each(|part| output.write(screen.fit(&format!("\n{part}"))))
}

impl Gradebook<'_> {
    fn case_row<'a>(&'a self, graded: &'a Graded<'_>, marked: &Marked) -> [Cell<'a>; 6] {
        let got = match marked.mark.status {
            Status::Accepted => marked.expected.phrase().into(),
            _ => marked.got().map(str::to_owned).into(),
        };
        let (name, file) = (graded.submission.name.as_str(), self.tests.files[marked.test].name.as_str());
        [
            name.into(),
            file.into(),
            Cell::Count(marked.case as u64 + 1),
            status_cell(marked.mark.status),
            marked.expected.phrase().into(),
            got,
        ]
    }

    fn file_row<'a>(&'a self, graded: &'a Graded<'_>, test: usize) -> [Cell<'a>; 10] {
        let score = &graded.grade.scores[test];
        let [status, passed, total, seconds, mib, share] = cells_of(score);
        let (name, file) = (graded.submission.name.as_str(), self.tests.files[test].name.as_str());
        let first = score.first_failure.as_ref().map(|(case, _)| case + 1);
        [
            name.into(),
            file.into(),
            status,
            passed,
            total,
            first.into(),
            seconds,
            mib,
            share,
            self.reason(&graded.grade, test).into(),
        ]
    }

    fn submission_row<'a>(&'a self, graded: &'a Graded<'_>, answers_group: Option<u64>) -> [Cell<'a>; 15] {
        let Graded { submission, grade, misreadings, .. } = graded;
        let [status, passed, total, seconds, mib, share] = cells_of(grade.score());
        let first = grade.first_failure().map(|(test, case, _)| match self.tests.are_several {
            true => format!("{}:{}", self.tests.files[test].name, case + 1),
            false => (case + 1).to_string(),
        });
        let reason =
            grade.first_failure().map_or_else(|| grade.score().reason.clone(), |(test, ..)| self.reason(grade, test));
        [
            submission.name.as_str().into(),
            status,
            passed,
            total,
            seconds,
            mib,
            first.into(),
            misreadings.join(" ").into(),
            share,
            reason.into(),
            graded.entry().into(),
            submission.student.as_ref().map(|student| student.name.as_str()).into(),
            submission.student.as_ref().map(|student| student.id.as_str()).into(),
            self.groups.earned(grade).map(points_cell).into(),
            answers_group.into(),
        ]
    }
}

/// Points with as many decimals as they need.
fn points_cell(points: f64) -> Cell<'static> {
    Cell::Real(points, points.to_string().split_once('.').map_or(0, |(_, decimals)| decimals.len()))
}

fn status_cell(status: Status) -> Cell<'static> {
    Cell::Status(status.code(), status.tone())
}

/// The cells for a score's status, cases passed, total cases, seconds, MiB, and share of cases passed. The share has
/// enough decimals that it shows as 0 or 1 only when it is exactly that.
pub(super) fn cells_of(score: &Score) -> [Cell<'static>; 6] {
    let usage = score
        .usage
        .map(|(time, bytes)| (Cell::Real(time.as_secs_f64(), 3), Cell::Real(bytes as f64 / f64::from(1 << 20), 1)));
    let ((seconds, mib), places) = (usage.unzip(), score.total.to_string().len().max(4));
    [
        status_cell(score.status()),
        score.passed.into(),
        score.total.into(),
        seconds.into(),
        mib.into(),
        Cell::Real(score.share(), places),
    ]
}

/// Writes a row for each item. A text table in a terminal leaves out the `hidden_in_terminal` columns, to save room.
/// CSV and JSON Lines always have every column.
fn write_rows<'a, T, const COLUMNS: usize>(
    header: [&str; COLUMNS],
    hidden_in_terminal: &[&str],
    items: impl Iterator<Item = io::Result<T>>,
    row: impl Fn(&T) -> [Cell<'a>; COLUMNS],
    format: Format,
    output: &mut Output,
) -> Result<(), Failure> {
    // If a signal has already stopped the grading, all the finished rows are still written. Otherwise a signal stops
    // the writing.
    let was_stopped = system::check_signals().is_err();
    let (mut items, mut out) = (items.peekable(), Vec::new());
    if format == Format::Csv {
        csv_rows([header.map(Cell::from)], &mut out);
    }
    while items.peek().is_some() && output.has_reader() && (was_stopped || system::check_signals().is_ok()) {
        let block = items.by_ref().take(BLOCK_ROWS).collect::<io::Result<Vec<_>>>()?;
        let rows = block.iter().map(&row);
        match format {
            Format::Csv => csv_rows(rows, &mut out),
            Format::Jsonl => json_rows(&header, rows, &mut out),
            Format::Text | Format::Html => {
                out.extend(text_table(header, hidden_in_terminal, rows, output.screen()).bytes())
            }
        }
        output.write(out.drain(..))?;
    }
    if was_stopped { Ok(()) } else { output.write(out) }
}

fn text_table<'a, const COLUMNS: usize>(
    header: [&str; COLUMNS],
    hidden_in_terminal: &[&str],
    rows: impl Iterator<Item = [Cell<'a>; COLUMNS]>,
    screen: Screen,
) -> String {
    let is_terminal = screen.width.is_some();
    let rows: Vec<_> = rows.collect();
    let is_shown = |&column: &usize| match header[column] {
        // The lines under the table give the reasons.
        "reason" => false,
        "student" | "student_id" | "points" if rows.iter().all(|row| row[column] == Cell::Empty) => false,
        name => !(is_terminal && hidden_in_terminal.contains(&name)),
    };
    let columns: Vec<_> = (0..COLUMNS).filter(is_shown).collect();
    let shown = || columns.iter().copied();
    let title = |name: &str| if is_terminal { name.replace('_', " ").replace("mib", "MiB") } else { name.to_owned() };
    let titles: Vec<_> = shown().map(|column| title(header[column])).collect();
    let rows: Vec<_> = rows.iter().map(|row| shown().map(|column| row[column].clone()).collect()).collect();
    screen.table(&Vec::from_iter(titles.iter().map(String::as_str)), &rows)
}
