//! `umpire stress`

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use crate::cli::files::output::Output;
use crate::cli::flags::{self, Solving};
use crate::cli::judging::{self, Terms, difference, run_failure};
use crate::cli::terminal::console::{Meter, show};
use crate::cli::{Exit, Failure};
use crate::game::{Family, Game};
use crate::grading::{Budget, Failed, Languages, Runner, Status, Stress, Suspects, blame};
use crate::pipeline::{Engine, Progress};
use crate::report::count_of;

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
    #[command(flatten)]
    extents: flags::Extents,
    /// Changes nothing: FILE is replaced whenever a failure is found
    #[arg(long, hide = true)]
    force: bool,
    #[command(flatten)]
    terms: Terms,
    #[command(flatten)]
    solving: Solving,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let extents = args.extents.of(args.game)?;
    args.game.extents(Family::Uniform, extents.clone(), false)?;
    let workshop = judging::workshop()?;
    let policy = args.terms.policy(false, &workshop, [args.output.clone()])?;
    let program = args.terms.command(&args.run, &Languages::built_in(), policy.as_ref())?;
    let (output, mut runner) = (Output::open(Some(&args.output), &[])?, Runner::start(&workshop).map_err(run_failure)?);
    let (engine, progress) = (args.solving.engine()?, Arc::new(Progress::default()));
    let mut stress = Stress {
        game: args.game,
        seed: args.seed,
        engine: &engine,
        timeout: args.solving.timeout(),
        program: &program,
        rules: args.terms.rules(0, 0),
        runner: &mut runner,
    };
    let meter = Meter::start(args.solving.workers.progress, progress.clone(), None);
    let failed = stress.search(extents, args.seconds, &progress).map_err(run_failure)?;
    drop(meter);
    let cases = progress.cases.load(Relaxed);
    let Some(failed) = failed else {
        Output::stdout()?.write(format!("No failure in {}.\n", count_of(cases, "case")))?;
        return Ok(Exit::DONE);
    };
    let suspects = blame(&failed.sheets, &failed.grade, 0, &engine, &mut Budget::new(1, args.solving.timeout()))?;
    let smallest = stress.shrink(failed, SHRINK_TIME).map_err(run_failure)?;
    output.fill(|output| output.write(args.game.write_input(&smallest.records)))?;
    Output::stdout()?.fill_at_once(|| Ok((describe(args, &engine, &smallest, cases, &suspects)?.into(), Exit::FAILED)))
}

fn describe(args: &Args, engine: &Engine, failed: &Failed, cases: u64, suspects: &Suspects) -> Result<String, Failure> {
    let (game, sheet, Failed { records, first, mark, execution, .. }) = (args.game, failed.sheets.get(0), failed);
    let what = match &execution.failure {
        Some((_, cause)) => cause.clone(),
        None => judging::stray_cause(sheet, 0..records.len(), &execution.output).unwrap_or(format!(
            "case {}: {}",
            first + 1,
            difference(sheet.verdict(*first)?, mark)
        )),
    };
    let extents: Vec<_> = records.iter().map(|record| game.extent(record).to_string()).collect();
    let size = format!("{} with {} {}", count_of(extents.len() as u64, "case"), game.extent_name(), extents.join(", "));
    let mut text = format!(
        "{} within {}. Shrunk to {size}, and saved as {}.\n{what}\n",
        mark.status.code(),
        count_of(cases, "case"),
        show(&args.output)
    );
    if mark.status == Status::WrongAnswer && !suspects.names.is_empty() {
        text += &format!("The answers to the first failing run fit the misreading {}.\n", suspects.names.join(", or "));
    } else if suspects.gave_up {
        text += "Gave up naming the mistake: the time for that ran out.\n";
    }
    if let Ok((verdict, why)) = game.explain(&records[*first], &[], &mut engine.context(args.solving.timeout())) {
        text += &format!("\nThe right answer to case {} is {verdict}.\n\n{why}", first + 1);
    }
    Ok(text)
}
