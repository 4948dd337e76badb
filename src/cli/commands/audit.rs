//! `umpire audit`

use std::path::PathBuf;

use crate::cli::files::inputs::Tests;
use crate::cli::files::output::Output;
use crate::cli::flags::{Destination, Reading, Solving, TextOrCsv};
use crate::cli::session::Session;
use crate::cli::terminal::console::say;
use crate::cli::{Exit, Failure, flags};
use crate::pipeline::{Event, Plan};
use crate::report::{Cell, aligned, count_of, csv_rows};
use crate::testsets::{Audit, AuditReport, CaseId, Catches, Standing};

/// A list of cases in a message stops after this many.
const LISTED: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// Files, or folders to search for .in files [default: standard input]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The kind of report
    #[arg(long, default_value = "text")]
    format: TextOrCsv,
    /// Let this misreading pass
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = flags::misreading(), hide_possible_values = true)]
    allow: Vec<String>,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    solving: Solving,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let tests = Tests::find(&args.paths)?;
    tests.check_exist()?;
    Output::open(args.destination.output.as_deref(), &tests.files)?.fill_at_once(|| {
        let report = Report { audit: gather(args, &tests)?, tests: &tests, allowed: &args.allow };
        let text = match args.format {
            TextOrCsv::Text => report.text().into_bytes(),
            TextOrCsv::Csv => {
                report.remarks().iter().for_each(say);
                report.csv()
            }
        };
        Ok((text, report.exit()))
    })
}

fn gather(args: &Args, tests: &Tests) -> Result<AuditReport, Failure> {
    let timeout = args.solving.timeout();
    let plan = Plan { timeout, ..args.reading.plan() };
    let mut session =
        Session::start(&args.solving.engine()?, &tests.files, plan, Audit { timeout }, args.solving.workers.progress)?;
    let (mut audit, mut current) = (AuditReport::default(), None);
    while let Some(event) = session.next_sound()? {
        match (event, &current) {
            (Event::Begin(file), _) => {
                audit.include(file.game);
                current = Some(file);
            }
            (Event::Cases(cases), Some(file)) => audit.add(file, cases),
            _ => {}
        }
    }
    Ok(audit)
}

struct Report<'a> {
    audit: AuditReport,
    tests: &'a Tests,
    allowed: &'a [String],
}

impl Report<'_> {
    fn names_that_are(&self, standing: Standing) -> Vec<&'static str> {
        self.audit
            .misreadings
            .iter()
            .filter(|catches| catches.standing(self.allowed) == standing)
            .map(|catches| catches.name)
            .collect()
    }

    fn exit(&self) -> Exit {
        if !self.names_that_are(Standing::Missed).is_empty() {
            Exit::FAILED
        } else if self.names_that_are(Standing::Undecided).is_empty() && self.audit.unknown.is_empty() {
            Exit::DONE
        } else {
            Exit::UNKNOWN
        }
    }

    fn case(&self, (file, case): CaseId) -> String {
        if self.tests.are_several {
            format!("{} case {case}", self.tests.files[file].name)
        } else {
            format!("case {case}")
        }
    }

    /// The verdict mix, duplicates, and cases that were not decided.
    fn remarks(&self) -> Vec<String> {
        fn list<T: Copy>(what: &str, items: &[T], word: impl Fn(T) -> String) -> Option<String> {
            let shown: Vec<_> = items.iter().take(LISTED).map(|&item| word(item)).collect();
            let more = if items.len() > LISTED { ", ..." } else { "" };
            (!items.is_empty())
                .then(|| format!("{} {what}: {}{more}", count_of(items.len() as u64, "case"), shown.join(", ")))
        }
        let AuditReport { tally, duplicates, unknown, partly_decided, .. } = &self.audit;
        let repeats =
            list("duplicated", duplicates, |(copy, first)| format!("{} repeats {}", self.case(copy), self.case(first)));
        let mut lines = vec![tally.to_string(), repeats.unwrap_or_else(|| "no duplicate cases".to_owned())];
        lines.extend(list("not decided in time", unknown, |id| self.case(id)));
        lines.extend(list("not decided in time under some misreading", partly_decided, |id| self.case(id)));
        lines
    }

    fn text(&self) -> String {
        let row = |catches: &Catches| {
            let first = catches.first.map(|id| self.case(id));
            let first = first
                .filter(|_| catches.standing(self.allowed) != Standing::Allowed)
                .unwrap_or_else(|| <&str>::from(catches.standing(self.allowed)).to_uppercase());
            vec![catches.name.into(), catches.caught_by.into(), first.into(), catches.about.into()]
        };
        let rows: Vec<_> = self.audit.misreadings.iter().map(row).collect();
        let table = aligned(&["misreading", "caught by", "first", "what it gets wrong"], &rows);
        let conclusion = match (self.names_that_are(Standing::Missed), self.names_that_are(Standing::Undecided)) {
            (missed, _) if !missed.is_empty() => {
                format!("The set lets {} through: {}.", count_of(missed.len() as u64, "misreading"), missed.join(", "))
            }
            (_, open) if !open.is_empty() => format!("Not known to be caught: {}.", open.join(", ")),
            _ if self.allowed.is_empty() => "Every misreading is caught.".to_owned(),
            _ => "Every misreading that is not allowed is caught.".to_owned(),
        };
        let unfair = self
            .audit
            .misreadings
            .iter()
            .filter(|catches| catches.standing(self.allowed) == Standing::Allowed && catches.caught_by > 0);
        let notes = unfair.map(|catches| {
            format!("{} is allowed, but would fail {}.\n", catches.name, count_of(catches.caught_by, "case"))
        });
        format!("{}\n\n{table}\n{conclusion}\n{}", self.remarks().join("\n"), notes.collect::<String>())
    }

    fn csv(&self) -> Vec<u8> {
        let header = ["misreading", "caught_by", "first_case", "first_file", "status", "undecided"].map(Cell::from);
        let rows = self.audit.misreadings.iter().map(|catches| {
            let (file, case) = catches.first.map(|(file, case)| (self.tests.files[file].name.as_str(), case)).unzip();
            [
                catches.name.into(),
                catches.caught_by.into(),
                case.into(),
                file.into(),
                <&str>::from(catches.standing(self.allowed)).into(),
                catches.undecided.into(),
            ]
        });
        let mut out = Vec::new();
        csv_rows(std::iter::once(header).chain(rows), &mut out);
        out
    }
}
