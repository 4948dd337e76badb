//! `umpire audit`

use std::path::PathBuf;

use crate::cli::console::say;
use crate::cli::files::output::Output;
use crate::cli::flags::{self, CsvFlags, OutputFlags, ReadingFlags, SolvingFlags, TextOrCsv};
use crate::cli::reports::audit::Report;
use crate::cli::{Exit, Failure};
use crate::files::TestFiles;
use crate::testsets::audit_files;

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
    csv: CsvFlags,
    #[command(flatten)]
    destination: OutputFlags,
    #[command(flatten)]
    reading: ReadingFlags,
    #[command(flatten)]
    solving: SolvingFlags,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let tests = TestFiles::find(&args.paths, args.solving.workers.observer())?;
    tests.check_exist()?;
    args.destination.warn_if_extension_differs(args.format);
    let output = Output::open(args.destination.output.as_deref(), &tests.files)?;
    let screen = output.screen();
    output.fill_at_once(|| {
        let (engine, plan) = (args.solving.engine()?, args.solving.plan(&args.reading));
        let (audit, thorough) =
            audit_files(&tests.files, &engine, plan, args.thorough, args.solving.workers.observer())?;
        let report = Report { audit, thorough, tests: &tests, allowed: &args.allow };
        let text = match args.format {
            TextOrCsv::Text => report.text(screen).into_bytes(),
            TextOrCsv::Csv => {
                report.remarks().iter().for_each(say);
                args.csv.with_bom(report.csv())
            }
        };
        Ok((text, report.exit()))
    })
}
