//! The reports of `umpire grade`.

use crate::cli::Exit;
use crate::cli::files::inputs::Tests;
use crate::cli::flags::TextOrCsv;
use crate::cli::judging::{difference, stray_cause};
use crate::grading::{Grade, Mark, Sheet, Status};
use crate::report::{Cell, aligned, csv_rows};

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

pub struct Graded<'a> {
    pub name: &'a str,
    pub grade: Grade,
    pub misreadings: Vec<String>,
}

pub struct Gradebook<'a> {
    pub tests: &'a Tests,
    pub sheets: &'a [Sheet],
    pub graded: Vec<Graded<'a>>,
}

type Rows<'a> = Box<dyn Iterator<Item = Vec<Cell<'a>>> + 'a>;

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

    pub fn render(&self, format: TextOrCsv, by: By) -> Vec<u8> {
        let (header, rows): (&[&str], Rows<'_>) = match by {
            By::Case => (&["submission", "file", "case", "status", "expected", "got"], self.by_case()),
            By::File => (&["submission", "file", "status", "passed", "total", "first_failure"], self.by_file()),
            By::Submission => (
                &["submission", "status", "passed", "total", "max_seconds", "peak_mib", "first_failure", "misreading"],
                self.by_submission(),
            ),
        };
        let mut out = Vec::new();
        if format == TextOrCsv::Csv {
            csv_rows(std::iter::once(header.iter().map(|&name| name.into()).collect()).chain(rows), &mut out);
            return out;
        }
        let details: String = self.graded.iter().filter_map(|graded| self.detail(graded)).collect();
        let gap = if details.is_empty() { "" } else { "\n" };
        format!("{}{gap}{details}", aligned(header, &rows.collect::<Vec<_>>())).into()
    }

    /// Each submission's marks on each sheet, with the names of both.
    fn sheets_marked(&self) -> impl Iterator<Item = (&str, &str, &Sheet, &[Mark])> {
        self.graded.iter().flat_map(move |graded| {
            let sheets = self.tests.files.iter().zip(self.sheets).zip(&graded.grade.marks);
            sheets.map(move |((test, sheet), marks)| (graded.name, test.name.as_str(), sheet, &marks[..]))
        })
    }

    fn by_case(&self) -> Rows<'_> {
        Box::new(self.sheets_marked().flat_map(|(name, file, sheet, marks)| {
            (1..).zip(marks).zip(&sheet.verdicts).map(move |((case, mark), expected)| {
                let got = mark.got.as_ref().map(|got| got.text());
                vec![
                    name.into(),
                    file.into(),
                    Cell::Count(case),
                    mark.status.code().into(),
                    expected.phrase().into(),
                    got.into(),
                ]
            })
        }))
    }

    fn by_file(&self) -> Rows<'_> {
        Box::new(self.sheets_marked().map(|(name, file, _, marks)| {
            let grade = Grade { marks: vec![marks.to_vec()], ..Grade::default() };
            let first = grade.first_failure().map(|(_, case, _)| case as u64 + 1);
            let (passed, total) = (grade.count(Status::Accepted), marks.len() as u64);
            vec![name.into(), file.into(), grade.status().code().into(), passed.into(), total.into(), first.into()]
        }))
    }

    fn by_submission(&self) -> Rows<'_> {
        let total: u64 = self.sheets.iter().map(|sheet| sheet.records.len() as u64).sum();
        Box::new(self.graded.iter().map(move |Graded { name, grade, misreadings }| {
            let usage = grade.usage.map(|(time, bytes)| {
                (Cell::Real(time.as_secs_f64(), 3), Cell::Real(bytes as f64 / f64::from(1 << 20), 1))
            });
            let (seconds, mib) = usage.unzip();
            let first = grade.first_failure().map(|(sheet, case, _)| match self.tests.are_several {
                true => format!("{}:{}", self.tests.files[sheet].name, case + 1),
                false => (case + 1).to_string(),
            });
            let (status, passed) = (grade.status().code(), grade.count(Status::Accepted));
            vec![
                (*name).into(),
                status.into(),
                passed.into(),
                total.into(),
                seconds.into(),
                mib.into(),
                first.into(),
                misreadings.join(" ").into(),
            ]
        }))
    }

    /// A line on what went wrong first.
    fn detail(&self, graded: &Graded<'_>) -> Option<String> {
        let ((sheet, case, mark), evidence) = graded.grade.first_failure().zip(graded.grade.evidence.as_ref())?;
        let file = &self.tests.files[sheet].name;
        let telling = evidence.execution.telling_line().map(|line| format!(": {line}")).unwrap_or_default();
        let what = match (&evidence.input, &evidence.execution.failure) {
            (None, _) => format!("does not build{telling}"),
            (Some((_, cases)), Some((_, cause))) => {
                format!("{file}, the run of cases {}..{}: {cause}{telling}", cases.start + 1, cases.end)
            }
            (Some((_, cases)), None) => {
                let Sheet { game, verdicts, .. } = &self.sheets[sheet];
                let stray = stray_cause(*game, &verdicts[cases.clone()], &evidence.execution.output);
                format!(
                    "{file}, case {}: {}{}",
                    case + 1,
                    difference(verdicts[case], mark),
                    stray.map(|cause| format!("; {cause}")).unwrap_or_default()
                )
            }
        };
        Some(format!("{}: {what}\n", graded.name))
    }
}
