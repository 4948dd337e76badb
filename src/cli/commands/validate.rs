//! `umpire validate`

use std::path::PathBuf;

use crate::ErrorKind;
use crate::cli::console::{say, with_excerpt};
use crate::cli::files::output::Output;
use crate::cli::flags::{OutputFlags, Protocol, ReadingFlags, WorkerFlags};
use crate::cli::{Exit, Failure};
use crate::files::Session;
use crate::files::TestFiles;
use crate::game_core::Strict;
use crate::pipeline::{Event, Nothing, Plan};
use crate::results::count_of;

/// testlib's code for an invalid input.
const TESTLIB_INVALID: Exit = Exit(3);

#[derive(clap::Args)]
pub struct Args {
    /// Files, or folders to search for .in files [default: standard input]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Demand the statement's limits and layout, as a contest's validator does
    #[arg(long)]
    strict: bool,
    /// The most cases that a strict file may have [default: 20 for sparrow]
    #[arg(long, value_name = "Q")]
    max_cases: Option<u64>,
    /// The longest wall that a strict file may have [default: 4]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..=96))]
    max_wall: Option<u8>,
    /// Act as a judge system's validator: strict, and with its exit codes
    #[arg(long)]
    protocol: Option<Protocol>,
    /// Stop after listing this many faults; 0 lists all
    #[arg(long, value_name = "N", default_value_t = 100)]
    max_faults: u64,
    /// What Polygon passes to a validator
    #[arg(
        long = "testset",
        aliases = ["group", "testOverviewLogFileName", "testMarkupFileName", "testCase", "testCaseFileName"],
        requires = "protocol",
        hide = true
    )]
    ignored: Vec<std::ffi::OsString>,
    #[command(flatten)]
    destination: OutputFlags,
    #[command(flatten)]
    reading: ReadingFlags,
    #[command(flatten)]
    workers: WorkerFlags,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let strict = (args.strict || args.protocol.is_some())
        .then_some(Strict { max_cases: args.max_cases, max_wall: args.max_wall });
    if strict.is_none() && (args.max_cases.is_some() || args.max_wall.is_some()) {
        return Err("--max-cases and --max-wall change the limits of --strict; add it".into());
    }
    let tests = TestFiles::find(&args.paths, args.workers.observer())?;
    // A path that was typed wrongly is bad usage. A dangling link in a folder is that file's fault alone.
    for path in args.paths.iter().filter(|&path| path != "-") {
        path.symlink_metadata().map_err(Failure::io("read", path))?;
    }
    let plan = Plan { strict, keep_going: true, ..args.reading.plan() };
    let is_valid =
        Output::open(args.destination.output.as_deref(), &tests.files)?.ignore_broken_pipe(true).fill(|output| {
            let session =
                Session::start(&args.workers.engine()?, &tests.files, plan, Nothing, Some(args.workers.observer()))?;
            list_faults(session, &tests, args.max_faults, |line| {
                // A judge system shows what a validator writes to standard error.
                if args.protocol.is_some() {
                    say(line);
                    return Ok(());
                }
                output.write(line + "\n")
            })
        })?;
    Ok(match (args.protocol, is_valid) {
        (None | Some(Protocol::Testlib), true) => Exit::DONE,
        (None, false) => Exit::FAILED,
        (Some(Protocol::Testlib), false) => TESTLIB_INVALID,
        (Some(Protocol::Kattis), true) => Exit::KATTIS_YES,
        (Some(Protocol::Kattis), false) => Exit::KATTIS_NO,
    })
}

/// Prints up to `max_faults` faults, or all if that is 0, and a closing line for each file. Returns true if there are
/// no faults. An input that could not be read is an error.
fn list_faults(
    mut session: Session<'_, ()>,
    tests: &TestFiles,
    max_faults: u64,
    mut print: impl FnMut(String) -> Result<(), Failure>,
) -> Result<bool, Failure> {
    let (mut faults, mut faults_before, mut game, mut has_read_error, mut has_stopped) = (0, 0, "", false, false);
    while let Some(event) = session.next()? {
        match event {
            Event::Begin(file) => game = file.game.name(),
            Event::Rejected(rejection) => {
                has_stopped |= rejection.case.is_some() && !rejection.resumed;
                for error in rejection.errors {
                    if faults == max_faults && max_faults > 0 {
                        print(format!(
                            "stopped after {}; there are more, and --max-faults lists them",
                            count_of(max_faults, "fault")
                        ))?;
                        return Ok(false);
                    }
                    has_read_error |= error.kind() == ErrorKind::Io;
                    faults += 1;
                    print(with_excerpt(&error))?;
                }
            }
            Event::End { index, cases } => {
                let name = &tests.files[index].name;
                let rest =
                    if has_stopped { format!("; nothing after case {cases} could be checked") } else { String::new() };
                print(match faults - faults_before {
                    0 => format!("{name}: valid, {}", count_of(cases, &format!("{game} case"))),
                    faults => format!("{name}: not valid, {}{rest}", count_of(faults, "fault")),
                })?;
                (faults_before, has_stopped) = (faults, false);
            }
            Event::Cases(()) | Event::Warning(_) => {}
        }
    }
    if has_read_error { Err("some input could not be read".into()) } else { Ok(faults == 0) }
}
