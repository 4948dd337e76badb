//! `umpire stress`

use std::io;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use crate::Verdict;
use crate::cli::files::output::Output;
use crate::cli::flags::Solving;
use crate::cli::judging::{Terms, difference, run_failure};
use crate::cli::terminal::console::{Meter, show};
use crate::cli::{Exit, Failure, flags, judging, system};
use crate::game::{Family, Game};
use crate::grading::{Execution, Mark, Program, Rules, Runner, Sheet, Status, blame, shrink};
use crate::pipeline::{Engine, Progress};
use crate::report::count_of;
use crate::testsets::{Generator, Recipe};

/// The cases of one run: as many as a contest file has.
const CASES: u64 = 20;
/// A `hard` run has fewer, since its cases take long to make.
const HARD_CASES: u64 = 4;
/// After one killer set, these take turns. One that a game or the flags rule out is passed over.
const ROTATION: [Family; 8] = [
    Family::Balanced,
    Family::Balanced,
    Family::Ready,
    Family::Balanced,
    Family::Dense,
    Family::Balanced,
    Family::Uniform,
    Family::Hard,
];
/// Shrinking settles for what it has after this long.
const SHRINK_TIME: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
pub struct Args {
    /// The game
    #[arg(value_parser = flags::game())]
    game: &'static dyn Game,
    /// A shell command that reads a test and writes its answers
    #[arg(long, value_name = "COMMAND")]
    run: String,
    /// Where to save the smallest failing input
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The same seed gives the same cases
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// How long to look for a failure
    #[arg(long, value_name = "S", default_value = "10", value_parser = flags::seconds)]
    seconds: Duration,
    /// Sparrow's wall lengths [default: within the statement's limit]
    #[arg(long, value_name = "N|A..B", value_parser = flags::range::<u8>)]
    wall: Option<RangeInclusive<u8>>,
    /// The cube's sizes [default: within the statement's limit]
    #[arg(long, value_name = "N|A..B", value_parser = flags::range::<u8>)]
    size: Option<RangeInclusive<u8>>,
    /// Changes nothing: FILE is replaced whenever a failure is found
    #[arg(long, hide = true)]
    force: bool,
    #[command(flatten)]
    terms: Terms,
    #[command(flatten)]
    solving: Solving,
}

/// The program, and the means to try it.
struct Trial<'a> {
    args: &'a Args,
    engine: Arc<Engine>,
    program: Program,
    rules: Rules,
    runner: Runner,
}

/// A run that failed.
struct Failed {
    sheet: Sheet,
    marks: Vec<Mark>,
    execution: Execution,
    /// The place of the first failing case.
    first: usize,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let extents = flags::extents(args.game, args.wall.clone(), args.size.clone())?;
    args.game.extents(Family::Uniform, extents.clone(), false)?;
    let (program, output) = (judging::command(&args.run)?, Output::open(Some(&args.output), &[])?);
    let runner = Runner::start(&judging::launcher()?).map_err(run_failure)?;
    let mut trial = Trial { args, engine: args.solving.engine()?, program, rules: args.terms.rules(0, 0), runner };
    let (cases, failed) = trial.search(&extents)?;
    let Some(failed) = failed else {
        Output::stdout()?.write(format!("No failure in {}.\n", count_of(cases, "case")))?;
        return Ok(Exit::DONE);
    };
    let suspects = blame(
        std::slice::from_ref(&failed.sheet),
        std::slice::from_ref(&failed.marks),
        0,
        &trial.engine,
        args.solving.timeout(),
    );
    let smallest = trial.shrink(failed)?;
    output.fill(|output| output.write(args.game.write_input(&smallest.sheet.records)))?;
    match Output::stdout()?.write(trial.describe(&smallest, cases, &suspects)) {
        Ok(()) | Err(Failure::ClosedPipe) => Ok(Exit::FAILED),
        Err(failure) => Err(failure),
    }
}

impl Trial<'_> {
    fn attempt(&mut self, records: &[Vec<u8>]) -> io::Result<Option<Failed>> {
        let game = self.args.game;
        let verdict = |record: &Vec<u8>| {
            game.solve(record, &mut self.engine.context(self.args.solving.timeout())).map(|answer| answer.verdict)
        };
        let mut sheet = Sheet::new(game, None);
        sheet.extend(records.iter().map(|record| (record.clone(), verdict(record).unwrap_or(Verdict::Unknown))));
        let (marks, execution) = self.rules.attempt(&self.program, &sheet, 0..records.len(), &mut self.runner)?;
        Ok(marks.iter().position(|mark| mark.status.is_failure()).map(|first| Failed {
            sheet,
            marks,
            execution,
            first,
        }))
    }

    /// The number of cases tried, and the first run that failed.
    fn search(&mut self, extents: &Option<RangeInclusive<u8>>) -> Result<(u64, Option<Failed>), Failure> {
        let (start, progress) = (Instant::now(), Arc::new(Progress::default()));
        let _meter = Meter::start(self.args.solving.workers.progress, progress.clone(), None);
        let mut cases = 0;
        for (round, family) in (0..).zip(std::iter::once(Family::Killer).chain(ROTATION.into_iter().cycle())) {
            system::check_signals()?;
            if cases > 0 && start.elapsed() >= self.args.seconds {
                break;
            }
            let count = if family == Family::Hard { HARD_CASES } else { CASES };
            let seed = self.args.seed.wrapping_add(round << 32);
            // Small cases have edges of their own, which the default sizes leave out.
            let extents = extents.clone().or((family == Family::Uniform).then_some(1..=4));
            let generator =
                Generator::new(Recipe { extents, ..Recipe::new(self.args.game, family, seed, count) }, &self.engine);
            let Ok(records) =
                generator.and_then(|generator| generator.records(0..count).collect::<Result<Vec<_>, _>>())
            else {
                continue;
            };
            cases += count;
            progress.cases.store(cases, Relaxed);
            if let Some(failed) = self.attempt(&records).map_err(run_failure)? {
                return Ok((cases, Some(failed)));
            }
        }
        Ok((cases, None))
    }

    /// The smallest input that fails with the same status.
    fn shrink(&mut self, failed: Failed) -> Result<Failed, Failure> {
        let (start, status) = (Instant::now(), failed.marks[failed.first].status);
        let (game, seed, records, first) = (self.args.game, self.args.seed, failed.sheet.records.clone(), failed.first);
        let size = |failed: &Failed| (failed.marks.len(), failed.sheet.records.iter().map(Vec::len).sum::<usize>());
        let mut smallest = failed;
        let shrunk = shrink(game, records, first, seed, &mut |records| {
            if start.elapsed() > SHRINK_TIME {
                return Err(io::ErrorKind::TimedOut.into());
            }
            let Some(failed) = self.attempt(records)?.filter(|failed| failed.marks[failed.first].status == status)
            else {
                return Ok(None);
            };
            let first = failed.first;
            if size(&failed) < size(&smallest) {
                smallest = failed;
            }
            Ok(Some(first))
        });
        match shrunk {
            Err(error) if error.kind() != io::ErrorKind::TimedOut => Err(run_failure(error)),
            _ => Ok(smallest),
        }
    }

    fn describe(&self, failed: &Failed, cases: u64, suspects: &[String]) -> String {
        let (game, mark, record) = (self.args.game, &failed.marks[failed.first], &failed.sheet.records[failed.first]);
        let what = match &failed.execution.failure {
            Some((_, cause)) => cause.clone(),
            None => format!("case {}: {}", failed.first + 1, difference(failed.sheet.verdicts[failed.first], mark)),
        };
        let extents: Vec<_> = failed.sheet.records.iter().map(|record| game.extent(record).to_string()).collect();
        let size =
            format!("{} with {} {}", count_of(extents.len() as u64, "case"), game.extent_name(), extents.join(", "));
        let mut text = format!(
            "{} within {}. Shrunk to {size}, and saved as {}.\n{what}\n",
            mark.status.code(),
            count_of(cases, "case"),
            show(&self.args.output)
        );
        if mark.status == Status::WrongAnswer && !suspects.is_empty() {
            text += &format!("The answers to the first failing run fit the misreading {}.\n", suspects.join(", or "));
        }
        let context = |shares: u32| self.engine.context(self.args.solving.timeout().map(|timeout| timeout / shares));
        if let Some((verdict, why)) = game.explain(record, &context) {
            text += &format!("\nThe right answer to case {} is {verdict}.\n\n{why}", failed.first + 1);
        }
        text
    }
}
