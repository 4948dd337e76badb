//! `umpire audit`

use std::path::PathBuf;

use crate::cli::files::inputs::Tests;
use crate::cli::files::output::Output;
use crate::cli::flags::{self, OutputFlags, ReadingFlags, SolvingFlags, TextOrCsv};
use crate::cli::reports::audit::Report;
use crate::cli::session::Session;
use crate::cli::terminal::console::say;
use crate::cli::{Exit, Failure};
use crate::pipeline::{Event, Plan};
use crate::testsets::{Audit, AuditReport, Audited, Thorough};

#[derive(clap::Args)]
pub struct Args {
    /// Files, or folders to search for .in files [default: standard input]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The kind of report
    #[arg(long, default_value = "text")]
    format: TextOrCsv,
    /// Also report the obligations and mutants that the set leaves open, and fail if there are any
    #[arg(long)]
    thorough: bool,
    /// Let this misreading pass
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = flags::misreading(), hide_possible_values = true)]
    allow: Vec<String>,
    #[command(flatten)]
    destination: OutputFlags,
    #[command(flatten)]
    reading: ReadingFlags,
    #[command(flatten)]
    solving: SolvingFlags,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let tests = Tests::find(&args.paths)?;
    tests.check_exist()?;
    args.destination.warn_if_extension_differs(args.format);
    let output = Output::open(args.destination.output.as_deref(), &tests.files)?;
    let screen = output.screen();
    output.fill_at_once(|| {
        let (audit, thorough) = gather(args, &tests)?;
        let report = Report { audit, thorough, tests: &tests, allowed: &args.allow };
        let text = match args.format {
            TextOrCsv::Text => report.text(screen).into_bytes(),
            TextOrCsv::Csv => {
                report.remarks().iter().for_each(say);
                report.csv()
            }
        };
        Ok((text, report.exit()))
    })
}

fn gather(args: &Args, tests: &Tests) -> Result<(AuditReport, Option<Thorough>), Failure> {
    let timeout = args.solving.timeout();
    let (engine, mut thorough) = (args.solving.engine()?, args.thorough.then(Thorough::default));
    let plan = Plan { timeout, ..args.reading.plan() };
    let mut session = Session::start(
        &engine,
        &tests.files,
        plan,
        Audit { timeout, keeps_records: args.thorough },
        args.solving.workers.progress,
    )?;
    let (mut audit, mut current) = (AuditReport::default(), None);
    while let Some(event) = session.next_sound()? {
        match (event, &current) {
            (Event::Begin(file), _) => {
                audit.include(file.game);
                current = Some(file);
            }
            (Event::Cases(cases), Some(file)) => {
                if let Some(thorough) = &mut thorough {
                    thorough.add(file, &cases.iter().map(Audited::kept).collect::<Vec<_>>(), &engine, timeout);
                }
                let before = audit.unknown.count;
                audit.add(file, cases)?;
                session.count_unknown(audit.unknown.count - before);
            }
            _ => {}
        }
    }
    audit.finish(|| engine.context(None).is_over())?;
    Ok((audit, thorough))
}
