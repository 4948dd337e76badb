//! The rows of `umpire grade`'s reports.

use std::io;

use crate::cli::files::inputs::Tests;
use crate::cli::files::output::Output;
use crate::cli::judging::{difference, stray_cause};
use crate::cli::{Exit, Failure, system};
use crate::grading::{Grade, Marked, Score, Sheets, Status, Submission};
use crate::report::{Cell, aligned, csv_rows, json_rows};

/// Rows are written so many at a time. In a text report, each such block is a table of its own.
const BLOCK_ROWS: usize = 1 << 14;

const BY_CASE: [&str; 6] = ["submission", "file", "case", "status", "expected", "got"];
const BY_FILE: [&str; 10] =
    ["submission", "file", "status", "passed", "total", "first_failure", "max_seconds", "peak_mib", "score", "reason"];
const BY_SUBMISSION: [&str; 10] = [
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
}

pub struct Graded<'a> {
    pub submission: &'a Submission,
    pub grade: Grade,
    pub misreadings: Vec<String>,
}

pub struct Gradebook<'a> {
    pub tests: &'a Tests,
    pub sheets: &'a Sheets,
    pub graded: Vec<Graded<'a>>,
}

impl Gradebook<'_> {
    pub fn exit(&self) -> Exit {
        let statuses = || self.graded.iter().map(|graded| graded.grade.status());
        if statuses().any(Status::is_failure) {
            Exit::FAILED
        } else if statuses().any(|status| status == Status::JudgeError) {
            Exit::UNKNOWN
        } else {
            Exit::DONE
        }
    }

    /// The submissions that have a mark on every case, which is all of them unless grading was stopped.
    pub fn finished(&self) -> impl Iterator<Item = &Graded<'_>> {
        self.graded.iter().filter(|graded| graded.grade.score().total == self.sheets.cases() as u64)
    }

    /// Writes the rows that are finished.
    pub fn write(&self, format: Format, by: By, output: &mut Output) -> Result<(), Failure> {
        match by {
            By::Case => {
                let cases = self
                    .graded
                    .iter()
                    .flat_map(|graded| graded.grade.cases(self.sheets).map(move |marked| Ok((graded, marked?))));
                write_rows(BY_CASE, cases, |(graded, marked)| self.case_row(graded, marked), format, output)
            }
            By::File => {
                let files = self
                    .graded
                    .iter()
                    .flat_map(|graded| (0..graded.grade.scores.len()).map(move |sheet| (graded, sheet)));
                let files = files.filter(|(graded, sheet)| {
                    graded.grade.scores[*sheet].total == self.sheets.get(*sheet).len() as u64
                });
                write_rows(BY_FILE, files.map(Ok), |&(graded, sheet)| self.file_row(graded, sheet), format, output)
            }
            By::Submission => {
                write_rows(BY_SUBMISSION, self.finished().map(Ok), |graded| self.submission_row(graded), format, output)
            }
        }?;
        if format == Format::Text {
            let details: String = self
                .finished()
                .filter_map(|graded| Some(format!("{}: {}\n", graded.submission.name, self.detail(graded)?)))
                .collect();
            output.write(if details.is_empty() { details } else { format!("\n{details}") })?;
        }
        Ok(())
    }

    fn case_row<'a>(&'a self, graded: &'a Graded<'_>, marked: &Marked) -> [Cell<'a>; 6] {
        let got = match marked.mark.status {
            Status::Accepted => marked.expected.phrase().into(),
            _ => marked.got().map(str::to_owned).into(),
        };
        let (name, file) = (graded.submission.name.as_str(), self.tests.files[marked.sheet].name.as_str());
        [
            name.into(),
            file.into(),
            Cell::Count(marked.case as u64 + 1),
            marked.mark.status.code().into(),
            marked.expected.phrase().into(),
            got,
        ]
    }

    fn file_row<'a>(&'a self, graded: &'a Graded<'_>, sheet: usize) -> [Cell<'a>; 10] {
        let score = &graded.grade.scores[sheet];
        let [status, passed, total, seconds, mib, share] = cells_of(score);
        let (name, file) = (graded.submission.name.as_str(), self.tests.files[sheet].name.as_str());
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
            self.reason(&graded.grade, sheet).into(),
        ]
    }

    fn submission_row<'a>(&'a self, Graded { submission, grade, misreadings }: &'a Graded<'_>) -> [Cell<'a>; 10] {
        let [status, passed, total, seconds, mib, share] = cells_of(grade.score());
        let first = grade.first_failure().map(|(sheet, case, _)| match self.tests.are_several {
            true => format!("{}:{}", self.tests.files[sheet].name, case + 1),
            false => (case + 1).to_string(),
        });
        let reason =
            grade.first_failure().map_or_else(|| grade.score().reason.clone(), |(sheet, ..)| self.reason(grade, sheet));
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
        ]
    }

    /// Why a submission did not pass a sheet.
    pub fn reason(&self, grade: &Grade, sheet: usize) -> Option<String> {
        let score = &grade.scores[sheet];
        score.reason.clone().or_else(|| {
            let (case, mark) = score.first_failure.as_ref().filter(|(_, mark)| mark.got.is_some())?;
            Some(difference(self.sheets.get(sheet).verdict(*case as usize).ok()?, mark))
        })
    }

    /// A line on what went wrong first.
    pub fn detail(&self, Graded { submission, grade, .. }: &Graded<'_>) -> Option<String> {
        let Some(((sheet, case, _), evidence)) = grade.first_failure().zip(grade.evidence.as_ref()) else {
            return grade.score().reason.clone();
        };
        let (file, reason) = (&self.tests.files[sheet].name, self.reason(grade, sheet).unwrap_or_default());
        Some(match (&evidence.input, &evidence.execution.failure) {
            (None, _) => format!("does not build: {reason}"),
            (Some((_, cases)), Some(_)) => {
                format!("{file}, the run of cases {}..{}: {reason}", cases.start + 1, cases.end)
            }
            (Some((_, cases)), None) => {
                let stray = stray_cause(self.sheets.get(sheet), cases.clone(), submission.output(evidence));
                format!(
                    "{file}, case {}: {reason}{}",
                    case + 1,
                    stray.map(|cause| format!("; {cause}")).unwrap_or_default()
                )
            }
        })
    }
}

/// A score's status, passed, total, seconds, MiB and share. Only a full score shows as 1, and only none as 0.
fn cells_of(score: &Score) -> [Cell<'static>; 6] {
    let usage = score
        .usage
        .map(|(time, bytes)| (Cell::Real(time.as_secs_f64(), 3), Cell::Real(bytes as f64 / f64::from(1 << 20), 1)));
    let ((seconds, mib), places) = (usage.unzip(), score.total.to_string().len().max(4));
    [
        score.status().code().into(),
        score.passed.into(),
        score.total.into(),
        seconds.into(),
        mib.into(),
        Cell::Real(score.share(), places),
    ]
}

fn write_rows<'a, T, const COLUMNS: usize>(
    header: [&str; COLUMNS],
    items: impl Iterator<Item = io::Result<T>>,
    row: impl Fn(&T) -> [Cell<'a>; COLUMNS],
    format: Format,
    output: &mut Output,
) -> Result<(), Failure> {
    // What was finished before a signal is all written.
    let was_stopped = system::check_signals().is_err();
    let (mut items, mut out) = (items.peekable(), Vec::new());
    if format == Format::Csv {
        csv_rows([header.map(Cell::from)], &mut out);
    }
    while items.peek().is_some() && output.is_read() && (was_stopped || system::check_signals().is_ok()) {
        let block = items.by_ref().take(BLOCK_ROWS).collect::<io::Result<Vec<_>>>()?;
        let rows = block.iter().map(&row);
        match format {
            Format::Csv => csv_rows(rows, &mut out),
            Format::Jsonl => json_rows(&header, rows, &mut out),
            Format::Text => {
                // The lines under the table give the reasons.
                let shown = header.iter().position(|&name| name == "reason").unwrap_or(COLUMNS);
                out.extend(
                    aligned(&header[..shown], &rows.map(|row| row[..shown].to_vec()).collect::<Vec<_>>()).bytes(),
                );
            }
        }
        output.write(out.drain(..))?;
    }
    if was_stopped { Ok(()) } else { output.write(out) }
}
