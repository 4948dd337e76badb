//! What `grade`, `stress` and `check` share: the terms of a run, and tests with our verdicts.

use std::io;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::files::inputs::Test;
use super::flags::{ReadingFlags, SolvingFlags};
use super::session::Session;
use super::terminal::console::say;
use super::{Exit, Failure, flags, system};
use crate::Verdict;
use crate::grading::{
    Builder, Languages, Mark, Marks, Policy, Program, Reread, Rules, Saved, Sheet, Sheets, Spacing, Workshop,
    confinement_of, gaps, launcher, stray_lines,
};
use crate::input::{decoded, printable};
use crate::pipeline::{Engine, Event, Plan};
use crate::results::count_of;
use crate::storage::Spill;

/// The first argument that makes umpire a launcher of graded programs.
const LAUNCH: &str = "--launch-in";

/// The terms of a run.
#[derive(clap::Args)]
pub struct Terms {
    /// CPU time for a run, which some languages multiply [default: the statement's]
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
    /// How to keep programs from the tests, your files and the network
    #[arg(long, value_name = "MODE", default_value = "auto")]
    sandbox: Sandbox,
    /// A TOML file that adds languages, or changes how they are built and run
    #[arg(long, value_name = "FILE")]
    pub languages: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Sandbox {
    /// Confine source submissions as far as the kernel allows, and warn of what it does not
    Auto,
    /// Confine --run commands too, and refuse to run with less than full confinement
    Require,
    /// Confine nothing
    Off,
}

fn time_limit(text: &str) -> Result<Duration, String> {
    flags::seconds(text)
        .and_then(|time| if time.is_zero() { Err("a time limit is more than 0".to_owned()) } else { Ok(time) })
}

impl Terms {
    pub fn languages(&self) -> Result<Languages, Failure> {
        let Some(path) = &self.languages else { return Ok(Languages::built_in()) };
        let (file, mut text) = (Test::single(path)?, String::new());
        decoded(file.open()?).read_to_string(&mut text).map_err(Failure::io("read", path))?;
        Ok(Languages::changed_by(&text).map_err(|cause| format!("{}{cause}", file.name))?)
    }

    /// What programs may read, if any are confined. That is none of the `secrets`, and nothing else in the workshop.
    pub fn policy(
        &self,
        has_sources: bool,
        workshop: &Workshop,
        secrets: impl IntoIterator<Item = PathBuf>,
    ) -> Result<Option<Policy>, Failure> {
        if self.sandbox == Sandbox::Off || self.sandbox == Sandbox::Auto && !has_sources {
            return Ok(None);
        }
        let gaps = gaps().join(", or from ");
        if !gaps.is_empty() {
            let problem = format!("this system cannot keep programs from {gaps}");
            if self.sandbox == Sandbox::Require {
                return Err(format!("--sandbox require: {problem}").into());
            }
            say(format!("warning: {problem}"));
        }
        Ok(Some(Policy::new(secrets.into_iter().chain([workshop.folder.path().to_owned()]))))
    }

    /// The program of a `--run`. It is the user's own, so it is confined only on demand.
    pub fn command(&self, line: &str, languages: &Languages, policy: Option<&Policy>) -> Result<Program, Failure> {
        let program = Program::command(line, languages, u64::from(self.memory_limit) << 20);
        let mut program = program.map_err(|cause| format!("--run `{}` cannot start: {cause}", printable(line)))?;
        program.launch.confinement =
            policy.filter(|_| self.sandbox == Sandbox::Require).map(|policy| confinement_of(line, languages, policy));
        Ok(program)
    }

    pub fn rules(&self, batch: usize, max_failed_runs: usize) -> Rules {
        let bytes = |mib: u32| u64::from(mib) << 20;
        let (memory, output) = (bytes(self.memory_limit), self.output_limit.map(bytes));
        Rules {
            time: self.time_limit,
            has_time_factors: true,
            memory,
            output,
            batch,
            max_failed_runs,
            spacing: if self.exact { Spacing::Exact } else { Spacing::Any },
        }
    }

    pub fn builder<'a>(&self, workshop: &'a Workshop, policy: Option<&'a Policy>) -> Builder<'a> {
        Builder { workshop, policy, memory: u64::from(self.memory_limit) << 20 }
    }
}

/// Prepares to run programs. From here on a signal first ends them.
pub fn workshop() -> Result<Workshop, Failure> {
    system::defer_signals();
    system::expect_children();
    let launcher = vec![std::env::current_exe().map_err(run_failure)?.into(), LAUNCH.into()];
    let temporary = std::env::temp_dir();
    // Programs start in other folders, so the path must not be relative.
    let folder =
        temporary.canonicalize().and_then(|parent| tempfile::Builder::new().prefix("umpire-").tempdir_in(parent));
    let folder = folder.map_err(Failure::io("write in", &temporary))?;
    Ok(Workshop { launcher, is_cancelled: || system::check_signals().is_err(), folder })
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

/// Reads and solves the tests. Their records are kept if they fit in `room` bytes of a temporary file.
pub fn load(
    tests: &[Test],
    room: u64,
    engine: &std::sync::Arc<Engine>,
    reading: &ReadingFlags,
    solving: &SolvingFlags,
) -> Result<Sheets, Failure> {
    let (plan, mut sheets) = (Plan { timeout: solving.timeout(), ..reading.plan() }, Sheets::with_room(room));
    let mut session = Session::start(engine, tests, plan, sheets.job(), solving.workers.progress)?;
    while let Some(event) = session.next_sound()? {
        match event {
            Event::Begin(file) => sheets.begin(file.game),
            Event::Cases(cases) => session.count_unknown(sheets.extend(cases)?),
            _ => {}
        }
    }
    Ok(sheets)
}

/// A saved output. One that is not a regular file, such as `-` for standard input, is read now.
pub fn saved(path: &Path) -> Result<Saved, Failure> {
    let (file, mut copy) = (Test::at(path), None);
    if file.bytes.is_none() {
        copy.insert(Spill::default()).push_all(file.open()?).map_err(Failure::io("read", path))?;
    }
    Ok(Saved { path: path.to_owned(), copy, is_cancelled: || system::check_signals().is_err() })
}

/// Such as ``expected `tie`, got `Bob win` ``.
pub fn difference(expected: Verdict, mark: &Mark) -> String {
    format!("expected `{expected}`, got `{}`", mark.got.as_ref().map_or("", |got| got.text()))
}

/// How an answer file disagrees with our verdicts, if it does.
pub fn disagreement(sheet: Sheet<'_>, answers: &Saved) -> io::Result<Option<String>> {
    let score = Marks::of(answers, sheet, 0..sheet.len(), Spacing::Any)?.score;
    let Some((case, first)) = score.first_failure else { return Ok(None) };
    let others = match score.total - score.passed - score.unjudged - 1 {
        0 => String::new(),
        count => format!(" (and on {count} more)"),
    };
    let (theirs, ours) = (first.got.as_ref().map_or("", |got| got.text()), sheet.verdict(case as usize)?);
    Ok(Some(format!(
        "disagrees with umpire on case {}{others}: it has `{theirs}`, and the verdict is `{ours}`",
        case + 1
    )))
}

/// The cause of a wrong answer, if it is only lines that do not belong in the output.
pub fn stray_cause(sheet: Sheet<'_>, cases: Range<usize>, output: &dyn Reread) -> Option<String> {
    let (count, first) = stray_lines(sheet.game(), sheet.verdicts(cases).map_while(Result::ok), output)?;
    Some(format!(
        "the answers are right, but the output has {} among them, such as `{}`; debug output belongs on standard error",
        count_of(count, "extra line"),
        first.text()
    ))
}
