//! `umpire profile`

use std::any::Any;
use std::cell::LazyCell;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;

use crate::cli::console;
use crate::cli::console::{Mode, say};
use crate::cli::files::output::Reserved;
use crate::cli::flags::{CsvFlags, OutputFlags, ReadingFlags};
use crate::cli::judging::prepare_to_run_programs;
use crate::cli::reports::timings;
use crate::cli::{Exit, Failure, flags, system};
use crate::files::Footprint;
use crate::files::Observer;
use crate::files::{TestFile, TestFiles};
use crate::game_core::{Game, Workload};
use crate::games::GAMES;
use crate::grading::{Languages, Workshop, files_named_in};
use crate::input::{decoded, printable};
use crate::pipeline::{Engine, Plan, Progress};
use crate::profiling::{Baseline, Profile, ProgramProfile, Programs, Sweep};
use crate::results::count_of;
use crate::{Options, profiling};

#[derive(clap::Args)]
pub struct Args {
    /// Files, or folders to search for .in files [default: built-in workloads of both games]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Also time this shell command on the same cases, and check its answers
    #[arg(long, value_name = "COMMAND")]
    run: Vec<String>,
    /// Compare with this earlier CSV report
    #[arg(long, value_name = "CSV")]
    baseline: Option<PathBuf>,
    /// Exit with 1 if a case takes over PERCENT more time than in the baseline; CPU time counts if the baseline has it
    #[arg(long, value_name = "PERCENT", requires = "baseline", value_parser = percent)]
    fail_if_slower: Option<f64>,
    /// Thread counts to try [default: powers of two, and all cores]
    #[arg(long, short = 'j', value_name = "N,...", value_delimiter = ',', value_parser = between(1, 4096))]
    threads: Vec<usize>,
    /// Cache sizes to try, in MiB
    #[arg(long, value_name = "N,...", value_delimiter = ',', default_values_t = [Options::default().cache_mib, 0])]
    cache_mb: Vec<usize>,
    /// Timed runs of each combination
    #[arg(long, value_name = "N", default_value = "5", value_parser = between(1, 10_000))]
    repeat: usize,
    /// About how long the sweep may take; a file too large for that is cut to its first cases; 0 for no limit
    #[arg(long, value_name = "S", default_value = "60", value_parser = flags::seconds)]
    seconds: Duration,
    /// Time on the clock after which umpire calls a case unknown; 0 for no limit
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = flags::seconds)]
    solve_timeout: Duration,
    /// The kind of report
    #[arg(long, default_value = "text")]
    format: Format,
    /// Plot scaling, the time per case, and how time grows with the number of cases
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// How to show progress on standard error
    #[arg(long, value_name = "MODE", default_value = "auto")]
    progress: Mode,
    #[command(flatten)]
    csv: CsvFlags,
    #[command(flatten)]
    destination: OutputFlags,
    #[command(flatten)]
    reading: ReadingFlags,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// A table for each workload
    Text,
    /// A header, and a row for each combination
    Csv,
    /// A JSON object for each combination
    Jsonl,
}

fn between(least: u64, most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(least..=most)
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let percent = text.trim_end_matches('%').parse().ok();
    percent.filter(|percent| (0.0..=1e9).contains(percent)).ok_or("expected a percentage of 0 or more, such as 10")
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let mut tests = TestFiles::find(&args.paths, &args.progress)?;
    tests.check_exist()?;
    if tests.files.iter().all(|test| test.path.is_none()) {
        tests.files.clear();
        if !args.paths.is_empty() {
            say("standard input cannot be read more than once, so the built-in workloads are profiled");
        }
    } else if let Some(test) = tests.files.iter().find(|test| test.bytes.is_none()) {
        return Err(format!("{} can be read only once; save it to a file first", test.name).into());
    }
    args.destination.warn_if_extension_differs(args.format);
    let baseline_file = args.baseline.as_deref().map(TestFile::at);
    let baseline = baseline_file.as_ref().map(read_baseline).transpose()?;
    let inputs = tests.files.iter().chain(&baseline_file).map(|file| file.as_ref().to_owned());
    let languages = LazyCell::new(Languages::built_in);
    let mut footprint =
        Footprint::reading(inputs.chain(args.run.iter().flat_map(|line| files_named_in(line, &languages))));
    let output = Reserved::new(args.destination.output.as_deref(), "-o", &mut footprint)?;
    let plot = args.svg.as_deref().map(|path| Reserved::new(Some(path), "--svg", &mut footprint)).transpose()?;
    let plot = plot.map(Reserved::open).transpose()?;
    let output = output.open()?;
    let screen = output.screen();
    let workshop = (!args.run.is_empty()).then(|| Workshop::new(&prepare_to_run_programs())).transpose()?;
    let start_programs = |workshop| {
        let engine = Engine::until(system::cancel_flag(), 0, Options::default().cache_mib << 20)?;
        Programs::new(&args.run, workshop, engine, &Quiet)
    };
    let mut programs = workshop.as_ref().map(start_programs).transpose()?;
    output.fill_at_once(|| {
        let budget = args.seconds.div_f64(tests.files.len().max(1) as f64);
        let enforced_baseline = baseline.as_ref().filter(|_| args.fail_if_slower.is_some());
        let profiles = match &tests.files[..] {
            [] => profile_built_in(args, enforced_baseline, &mut programs)?,
            files => files
                .iter()
                .map(|test| measure(args, test, budget, enforced_baseline, &mut programs))
                .collect::<Result<_, _>>()?,
        };
        if let Some(plot) = plot {
            plot.fill_at_once(|| Ok((profiling::svg(&profiles)?.into_bytes(), ())))?;
        }
        let unknown = profiles.iter().flat_map(|profile| &profile.trials).map(|trial| trial.unknown).max();
        let exit = unknown.filter(|&cases| cases > 0).map_or(Exit::DONE, |cases| {
            say(format!(
                "up to {} a run not decided; --seconds and --solve-timeout allow more",
                count_of(cases, "case")
            ));
            Exit::UNKNOWN
        });
        let exit = report_failures(args, &profiles, baseline.as_ref()).unwrap_or(exit);
        let report = match args.format {
            Format::Text => timings::text(&profiles, baseline.as_ref(), args.repeat, screen).into_bytes(),
            Format::Csv => args.csv.with_bom(timings::rows(&profiles, baseline.as_ref(), true)),
            Format::Jsonl => timings::rows(&profiles, baseline.as_ref(), false),
        };
        Ok((report, exit))
    })
}

fn read_baseline(file: &TestFile) -> Result<Baseline, Failure> {
    let refusal = |cause| format!("{} is not a report of `profile --format csv`: {}", file.name, printable(cause));
    Ok(Baseline::read(decoded(file.open(&system::cancel_flag())?)).map_err(refusal)?)
}

/// Prints which programs failed, and what is slower than `--fail-if-slower` allows or has no row in the baseline.
/// Returns an exit code if a program failed, something is too slow, or `--fail-if-slower` has nothing to compare.
fn report_failures(args: &Args, profiles: &[Profile], baseline: Option<&Baseline>) -> Option<Exit> {
    let (mut has_failed, mut has_match) = (false, false);
    for profile in profiles {
        for ProgramProfile { command, failure, .. } in &profile.programs {
            failure.iter().for_each(|failure| say(format!("{}: `{command}` is not ranked: {failure}", profile.name)));
            has_failed |= failure.is_some();
        }
        let is_compared = |trial| baseline.is_some_and(|baseline| baseline.change(profile, None, trial).is_some());
        if args.fail_if_slower.is_some() && !profile.trials.iter().any(is_compared) {
            say(format!("warning: {}: the baseline has no row for umpire, so its speed is not checked", profile.name));
        }
        for (command, trial) in profile.all_trials() {
            let Some(change) = baseline.and_then(|baseline| baseline.change(profile, command, trial)) else {
                if let Some(command) = command.filter(|_| args.fail_if_slower.is_some()) {
                    say(format!(
                        "warning: {}: the baseline has no row for `{command}`, so its speed is not checked",
                        profile.name
                    ));
                }
                continue;
            };
            has_match = true;
            if args.fail_if_slower.is_some_and(|allowed| 100.0 * change.slowdown > allowed) {
                let describe_umpire = || {
                    format!(
                        "umpire with {} and {} MiB of cache",
                        count_of(trial.threads as u64, "thread"),
                        trial.cache_mib
                    )
                };
                let (program, time) = (
                    command.map_or_else(describe_umpire, |command| format!("`{command}`")),
                    if change.is_by_cpu { "CPU time" } else { "time" },
                );
                say(format!(
                    "{}: {program} takes {:.0}% more {time} than in the baseline",
                    profile.name,
                    100.0 * change.slowdown
                ));
                has_failed = true;
            }
        }
    }
    if args.fail_if_slower.is_some() && !has_match {
        say(
            "error: --fail-if-slower has nothing to compare: no row of the baseline has the same workload, threads and cache",
        );
        return Some(Exit::ERROR);
    }
    has_failed.then_some(Exit::FAILED)
}

/// An observer that shows nothing. The cases are read many times for the programs of `--run`, and umpire's own runs
/// already print the warnings about those cases.
struct Quiet;

impl Observer for Quiet {
    fn say(&self, _: String) {}

    fn show_progress(&self, _: &'static str, _: Arc<Progress>, _: Option<u64>) -> Box<dyn Any> {
        Box::new(())
    }
}

/// Profiles the built-in workloads. Each is written to a file first, so that it is read the way a user's input is.
fn profile_built_in(
    args: &Args,
    enforced_baseline: Option<&Baseline>,
    programs: &mut Option<Programs<'_>>,
) -> Result<Vec<Profile>, Failure> {
    system::defer_signals();
    let games = args.reading.game.as_ref().map_or(GAMES, std::slice::from_ref);
    let chosen = games.iter().flat_map(|&game| game.workloads().iter().map(move |workload| (game, workload)));
    let budget = args.seconds / chosen.clone().count() as u32;
    let profile = |(game, workload): (&dyn Game, &Workload)| {
        let folder = tempfile::tempdir().map_err(Failure::io("write to", &std::env::temp_dir()))?;
        let path = folder.path().join(workload.name);
        fs::write(&path, profiling::input_of(game, workload)).map_err(Failure::io("write", &path))?;
        measure(
            args,
            &TestFile { name: workload.name.to_owned(), ..TestFile::at(&path) },
            budget,
            enforced_baseline,
            programs,
        )
    };
    chosen.map(profile).collect()
}

/// Profiles one file. `enforced_baseline` is the baseline if `--fail-if-slower` is given, and otherwise `None`.
fn measure(
    args: &Args,
    test: &TestFile,
    budget: Duration,
    enforced_baseline: Option<&Baseline>,
    programs: &mut Option<Programs<'_>>,
) -> Result<Profile, Failure> {
    let name = &test.name;
    if args.progress != Mode::Never && args.progress.wants_summary() {
        say(format!("profiling {name}"));
    }
    let cores = flags::cores();
    let mut threads = args.threads.clone();
    if threads.is_empty() {
        threads.extend((0..=cores.ilog2()).map(|power| 1 << power).chain([cores]));
    }
    threads.sort_unstable();
    threads.dedup();
    let mut caches = args.cache_mb.clone();
    caches.sort_unstable_by(|first, second| second.cmp(first));
    caches.dedup();
    let limit = |time: Duration| Some(time).filter(|time| !time.is_zero());
    let plan = Plan { timeout: limit(args.solve_timeout), ..args.reading.plan() };
    // umpire and each program get equal parts of the budget. A program's part is divided into `repeat + 2` shares: one
    // for each timed run, and two for the earlier runs that find how many cases to time.
    let budget = limit(budget / (1 + args.run.len() as u32));
    let time_per_run = budget.map(|budget| budget / (args.repeat as u32 + 2));
    // The time per case depends on how many cases share the start-up, so `--fail-if-slower` times the same number of
    // cases as its baseline did.
    let baseline_cases = enforced_baseline.and_then(|baseline| baseline.cases_of(name));
    let sizing = programs
        .as_mut()
        .map(|programs| programs.find_case_count(test, &plan, time_per_run, baseline_cases))
        .transpose()?;
    let (mut program_profiles, most_cases) = sizing.unwrap_or((Vec::new(), baseline_cases));
    let sweep = Sweep {
        threads: &threads,
        caches: &caches,
        repeat: args.repeat,
        budget: budget.filter(|_| baseline_cases.is_none()),
        most_cases,
        wants_growth: args.svg.is_some(),
        plan: plan.clone(),
        warn: &console::warn,
        is_cancelled: &|| system::check_signals().is_err(),
    };
    let profile = sweep.profile(name, test.as_ref())?;
    system::check_signals()?;
    if profile.cases == 0 {
        return Err(format!("{name} has no cases to time").into());
    }
    programs
        .iter_mut()
        .try_for_each(|programs| programs.time(test, &plan, profile.cases, args.repeat, &mut program_profiles))?;
    Ok(Profile { programs: program_profiles, ..profile })
}
