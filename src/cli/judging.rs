//! What `grade`, `stress` and `check` share: the terms of a run, and tests with our verdicts.

use std::io;
use std::time::Duration;

use super::files::inputs::Test;
use super::flags::{Reading, Solving};
use super::session::Session;
use super::{Exit, Failure, flags, system};
use crate::Verdict;
use crate::grading::{Launcher, Mark, Program, Rules, Sheet, SolveAndKeep, Status, launcher, mark};
use crate::input::printable;
use crate::pipeline::{Engine, Event, Plan};

/// The first argument that makes umpire a launcher of graded programs.
const LAUNCH: &str = "--launch-in";

/// The terms of a run.
#[derive(clap::Args)]
pub struct Terms {
    /// CPU time for a run, doubled for Java [default: the statement's]
    #[arg(long, value_name = "SECONDS", value_parser = time_limit)]
    time_limit: Option<Duration>,
    /// Memory for a run, children included
    #[arg(long, value_name = "MIB", default_value_t = 256, value_parser = clap::value_parser!(u32).range(1..))]
    memory_limit: u32,
    /// Output for a run [default: 8, and more for a large batch]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u32).range(1..))]
    output_limit: Option<u32>,
    /// Compare output byte for byte
    #[arg(long)]
    exact: bool,
}

fn time_limit(text: &str) -> Result<Duration, String> {
    flags::seconds(text)
        .and_then(|time| if time.is_zero() { Err("a time limit is more than 0".to_owned()) } else { Ok(time) })
}

impl Terms {
    pub fn rules(&self, batch: usize, max_failed_runs: usize) -> Rules {
        let bytes = |mib: u32| u64::from(mib) << 20;
        let (memory, output) = (bytes(self.memory_limit), self.output_limit.map(bytes));
        Rules { time: self.time_limit, memory, output, batch, max_failed_runs, exact: self.exact }
    }
}

/// Prepares to run programs. From here on a signal first ends them.
pub fn launcher() -> Result<Launcher, Failure> {
    system::defer_signals();
    let program = std::env::current_exe().map_err(run_failure)?;
    Ok(Launcher { words: vec![program.into(), LAUNCH.into()], is_cancelled: || system::check_signals().is_err() })
}

/// Serves as a launcher, if this process was started as one. That comes before all else, to keep it small.
pub fn serve_if_launcher() -> Option<Exit> {
    let mut words = std::env::args_os().skip(1);
    let folder = words.next().filter(|word| word == LAUNCH).and(words.next())?;
    Some(match launcher::serve(folder.as_ref()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => run_failure(error).report(Exit::ERROR),
        _ => Exit::DONE,
    })
}

/// Words an error of running programs.
pub fn run_failure(error: io::Error) -> Failure {
    system::check_signals().err().unwrap_or_else(|| format!("cannot run programs: {error}").into())
}

/// The program of a `--run`.
pub fn command(line: &str) -> Result<Program, Failure> {
    Program::command(line).map_err(|cause| format!("--run `{}` cannot start: {cause}", printable(line)).into())
}

/// Reads and solves the tests.
pub fn load(
    tests: &[Test],
    engine: &std::sync::Arc<Engine>,
    reading: &Reading,
    solving: &Solving,
) -> Result<Vec<Sheet>, Failure> {
    let plan = Plan { timeout: solving.timeout(), ..reading.plan() };
    let mut session = Session::start(engine, tests, plan, SolveAndKeep, solving.workers.progress)?;
    let mut sheets: Vec<Sheet> = Vec::new();
    while let Some(event) = session.next_sound()? {
        match (event, sheets.last_mut()) {
            (Event::Begin(file), _) => {
                let test = &tests[file.index];
                sheets.push(Sheet::new(file.game, test.bytes.and(test.path.clone())));
            }
            (Event::Cases(cases), Some(sheet)) => sheet.extend(cases),
            _ => {}
        }
    }
    Ok(sheets)
}

/// Such as ``expected `tie`, got `Bob win` ``.
pub fn difference(expected: Verdict, mark: &Mark) -> String {
    format!("expected `{expected}`, got `{}`", mark.got.as_ref().map_or("", |got| got.text()))
}

/// How an answer file disagrees with our verdicts, if it does.
pub fn disagreement(sheet: &Sheet, answers: &[u8]) -> Option<String> {
    let marks = mark(sheet.game, &sheet.verdicts, answers, false);
    let mut wrong = marks.iter().enumerate().filter(|(_, mark)| mark.status == Status::WrongAnswer);
    let (case, first) = wrong.next()?;
    let others = match wrong.count() {
        0 => String::new(),
        count => format!(" (and on {count} more)"),
    };
    let theirs = first.got.as_ref().map_or("", |got| got.text());
    Some(format!(
        "disagrees with umpire on case {}{others}: it has `{theirs}`, and the verdict is `{}`",
        case + 1,
        sheet.verdicts[case]
    ))
}
