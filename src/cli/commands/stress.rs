//! `umpire stress`

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use bstr::ByteSlice;

use crate::cli::console::{Meter, show};
use crate::cli::files::output::{Output, Reserved};
use crate::cli::flags::{self, SolvingFlags};
use crate::cli::judging::{RunFlags, prepare_to_run_programs};
use crate::cli::reports::failure;
use crate::cli::{Exit, Failure};
use crate::files::Footprint;
use crate::game_core::{Family, Game, InputLayout};
use crate::grading::{
    Builder, Built, Failed, Hint, KillerFeed, Language, Runner, SourceCode, Status, Stress, Unbuilt, Workshop,
    cannot_run, files_named_in,
};
use crate::input::printable;
use crate::pipeline::{Engine, Progress};
use crate::results::count_of;

/// After this long, shrinking stops with the smallest input found so far.
const SHRINK_TIME: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("program").args(["run", "source"]).required(true))]
pub struct Args {
    /// The game
    #[arg(value_parser = flags::game())]
    game: &'static dyn Game,
    /// A shell command that reads a test and writes its answers
    #[arg(long, value_name = "COMMAND")]
    run: Option<String>,
    /// A source file, or a folder that is one program
    #[arg(long, value_name = "PATH")]
    source: Option<PathBuf>,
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
    running: RunFlags,
    #[command(flatten)]
    solving: SolvingFlags,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let extents = args.extents.of(args.game)?;
    args.game.extents(Family::Uniform, extents.clone(), false)?;
    let workshop = Workshop::new(&prepare_to_run_programs())?;
    let (options, observer) = (args.running.options(0, 0), args.solving.workers.observer());
    let languages = options.read_languages(&workshop.cancel)?;
    let find = |path: &PathBuf| {
        std::fs::metadata(path).map_err(Failure::io("read", path))?;
        SourceCode::find(path, &languages).map_err(|reason| Failure::from(format!("{}: {reason}", show(path))))
    };
    let source = args.source.as_ref().map(find).transpose()?;
    let inputs = source.iter().flat_map(SourceCode::files);
    let inputs = inputs
        .chain(args.run.iter().flat_map(|line| files_named_in(line, &languages)))
        .chain(options.languages.clone());
    let mut footprint = Footprint::reading(inputs);
    let output = Reserved::new(Some(&args.output), "-o", &mut footprint)?;
    footprint.reserve_stdout()?;
    let output = output.open()?;
    let policy = options.policy(source.is_some(), &workshop, [args.output.clone()], observer)?;
    options.rules().warn_of_low_stack(observer);
    let builder = Builder::new(&workshop, policy.as_ref(), options.rules(), &[args.game])?;
    let mut runner = Runner::start(&workshop).map_err(cannot_run)?;
    let (program, language) = match &source {
        Some(source) => {
            let Built { entry, program, .. } =
                observer.during("build", |_| builder.build(source, &mut runner)).map_err(cannot_run)?;
            let language = entry.map(|(_, language)| language);
            match program {
                Ok(program) => (program, language),
                Err(Unbuilt::Failed(execution)) => {
                    check_toolchain(language, &builder, &mut runner)?;
                    let lines =
                        execution.errors.lines().map(printable).chain(execution.failure.map(|(_, cause)| cause));
                    let report = lines.fold(format!("CE: {} does not build.\n", show(&source.path)), |text, line| {
                        text + &line + "\n"
                    });
                    return Output::stdout()?.fill_at_once(|| Ok((report.into(), Exit::FAILED)));
                }
                Err(Unbuilt::Unfit(reason)) => return Err(format!("{}: {reason}", show(&source.path)).into()),
                Err(Unbuilt::MissingTool(tool)) => return Err(format!("{tool} is not installed").into()),
            }
        }
        None => (options.command(args.run.as_deref().unwrap_or_default(), &languages, policy.as_ref())?, None),
    };
    let (engine, progress) = (args.solving.engine()?, Arc::new(Progress::default()));
    let mut stress = Stress {
        game: args.game,
        seed: args.seed,
        engine: &engine,
        timeout: args.solving.timeout(),
        program: &program,
        rules: options.rules(),
        layout: InputLayout::loosest(args.game),
        runner: &mut runner,
    };
    let meter = Meter::start(args.solving.workers.progress, progress.clone(), None);
    let killers = KillerFeed::new(args.game, args.seed, extents.clone(), &engine);
    let failed = stress.search(extents.clone(), &killers, args.seconds, &progress).map_err(cannot_run)?;
    drop(meter);
    let cases = progress.cases.load(Relaxed);
    let Some(failed) = failed else {
        Output::stdout()?.write(format!("No failure in {}.\n", count_of(cases, "case")))?;
        return Ok(Exit::DONE);
    };
    if failed.mark.status == Status::RuntimeError {
        check_toolchain(language, &builder, stress.runner)?;
    }
    let first_failing_input = failed.records.clone();
    let smallest = stress.shrink(failed, SHRINK_TIME).map_err(cannot_run)?;
    output.fill(|output| output.write(stress.layout.write_input(args.game, &smallest.records)))?;
    // Telling mistakes apart takes killer cases of every size that the statement allows, so `--wall` and `--size` are
    // ignored here.
    let killers = if extents.is_some() { KillerFeed::new(args.game, args.seed, None, &engine) } else { killers };
    let hint = stress.hint(&first_failing_input, &smallest, &killers).map_err(cannot_run)?;
    Output::stdout()?.fill_at_once(|| Ok((describe(args, &engine, &smallest, cases, &hint)?.into(), Exit::FAILED)))
}

/// Fails if not even a trivial program works in the language.
fn check_toolchain(
    language: Option<Arc<Language>>,
    builder: &Builder<'_>,
    runner: &mut Runner<'_>,
) -> Result<(), Failure> {
    let fault = language.map(|language| builder.toolchain_fault(&language, runner)).transpose().map_err(cannot_run)?;
    fault.flatten().map_or(Ok(()), |fault| Err(fault.into()))
}

/// The report of a shrunk failure. `cases` is the number of cases that the search tried.
fn describe(args: &Args, engine: &Engine, failed: &Failed, cases: u64, hint: &Hint) -> Result<String, Failure> {
    let Failed { records, first, mark, .. } = failed;
    let mut text = format!(
        "{} within {}. Shrunk to {}, and saved as {}.\n{}",
        mark.status.code(),
        count_of(cases, "case"),
        failure::size(args.game, records),
        show(&args.output),
        failure::cause(failed)?
    );
    let are_misreadings = hint.suspects.names.iter().all(|name| args.game.find_misreading(name).is_some());
    text += &failure::hint(args.game, if are_misreadings { "misreading" } else { "mistake" }, hint);
    if hint.suspects.gave_up && hint.suspects.names.is_empty() {
        text += "Gave up naming the mistake: the time for that ran out.\n";
    }
    if mark.is_wrong_verdict() && !failed.needs_loose_layout {
        text += &failure::explanation(args.game, records, *first, &mut engine.context(args.solving.timeout()));
    }
    Ok(text)
}
