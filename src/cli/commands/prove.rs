//! `umpire prove`

use std::path::PathBuf;

use crate::cli::case_list::CaseList;
use crate::cli::console::say;
use crate::cli::files::cases;
use crate::cli::files::output::Output;
use crate::cli::flags::{OutputFlags, ReadingFlags, SolvingFlags};
use crate::cli::{Exit, Failure};
use crate::files::Session;
use crate::files::TestFile;
use crate::pipeline::{Event, Plan};
use crate::testsets::proofs::{Prove, Shortage};

#[derive(clap::Args)]
pub struct Args {
    /// A file of Sparrow deals, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    cases: CaseList,
    #[command(flatten)]
    destination: OutputFlags,
    #[command(flatten)]
    reading: ReadingFlags,
    #[command(flatten)]
    solving: SolvingFlags,
}

fn describe(shortage: Shortage) -> &'static str {
    match shortage {
        Shortage::Time => "was not proved in time, and has no certificate; --solve-timeout allows more",
        Shortage::Room => "ran out of room for its proof, and has no certificate; a larger --cache-mb allows more",
        Shortage::Line => "has no certificate, since its proof is longer than the format allows",
    }
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let test = TestFile::single(&args.file)?;
    let plan = Plan { selection: args.cases.selection(), timeout: args.solving.timeout(), ..args.reading.plan() };
    let tests = std::slice::from_ref(&test);
    Output::open(args.destination.output.as_deref(), args.cases.files().chain([test.as_ref()]))?.fill(|output| {
        let mut session =
            Session::start(&args.solving.engine()?, tests, plan, Prove, Some(args.solving.workers.observer()))?;
        let mut exit = Exit::DONE;
        while let Some(event) = session.next_valid()? {
            args.cases.check_reached(&event, tests)?;
            match event {
                Event::Begin(file) => cases::demand_sparrow(&file, &test)?,
                Event::Cases(proved) => {
                    session.count_unknown(proved.unproved.len() as u64);
                    for (case, shortage) in proved.unproved {
                        say(format!("{}: case {case} {}", test.name, describe(shortage)));
                        exit = Exit::UNKNOWN;
                    }
                    match output.write(proved.text) {
                        Err(Failure::ClosedPipe) => break,
                        written => written?,
                    }
                }
                _ => {}
            }
        }
        Ok(exit)
    })
}
