//! `umpire profile`

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::RangedU64ValueParser;

use crate::cli::console;
use crate::cli::console::{Mode, say};
use crate::cli::files::output::Reserved;
use crate::cli::flags::{CsvFlags, OutputFlags, ReadingFlags};
use crate::cli::reports::timings;
use crate::cli::{Exit, Failure, flags, system};
use crate::files::Footprint;
use crate::files::{TestFile, TestFiles};
use crate::game_core::{Game, Workload};
use crate::games::GAMES;
use crate::input::{decoded, printable};
use crate::pipeline::Plan;
use crate::profiling::{Baseline, Profile, Sweep};
use crate::results::count_of;
use crate::{Options, profiling};

#[derive(clap::Args)]
pub struct Args {
    /// Files, or folders to search for .in files [default: built-in workloads of both games]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Compare with this earlier CSV report
    #[arg(long, value_name = "CSV")]
    baseline: Option<PathBuf>,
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
    /// Time after which umpire calls a case unknown; 0 for no limit
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = flags::seconds)]
    solve_timeout: Duration,
    /// The kind of report
    #[arg(long, default_value = "text")]
    format: Format,
    /// Plot scaling and the time per case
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
    let earlier = args.baseline.as_deref().map(TestFile::at);
    let baseline = earlier.as_ref().map(read_baseline).transpose()?;
    let mut footprint = Footprint::reading(tests.files.iter().chain(&earlier));
    let output = Reserved::new(args.destination.output.as_deref(), "-o", &mut footprint)?;
    let plot = args.svg.as_deref().map(|path| Reserved::new(Some(path), "--svg", &mut footprint)).transpose()?;
    let plot = plot.map(Reserved::open).transpose()?;
    let output = output.open()?;
    let screen = output.screen();
    output.fill_at_once(|| {
        let budget = args.seconds.div_f64(tests.files.len().max(1) as f64);
        let of_files = tests.files.iter().filter_map(|test| Some(of_file(args, test, test.path.as_deref()?, budget)));
        let profiles = if tests.files.is_empty() { built_in(args) } else { of_files.collect() }?;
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
        let report = match args.format {
            Format::Text => timings::text(&profiles, baseline.as_ref(), args.repeat, screen).into_bytes(),
            Format::Csv => args.csv.marked(timings::rows(&profiles, baseline.as_ref(), true)),
            Format::Jsonl => timings::rows(&profiles, baseline.as_ref(), false),
        };
        Ok((report, exit))
    })
}

fn read_baseline(file: &TestFile) -> Result<Baseline, Failure> {
    let refusal = |cause| format!("{} is not a report of `profile --format csv`: {}", file.name, printable(cause));
    Ok(Baseline::read(decoded(file.open(&system::cancel_flag())?)).map_err(refusal)?)
}

fn of_file(args: &Args, test: &TestFile, path: &Path, budget: Duration) -> Result<Profile, Failure> {
    let profile = measure(args, &test.name, path, budget)?;
    if profile.cases == 0 { Err(format!("{} has no cases to time", test.name).into()) } else { Ok(profile) }
}

/// Each workload is written to a file, so that it is read as a user's would be.
fn built_in(args: &Args) -> Result<Vec<Profile>, Failure> {
    system::defer_signals();
    let games = args.reading.game.as_ref().map_or(GAMES, std::slice::from_ref);
    let chosen = games.iter().flat_map(|&game| game.workloads().iter().map(move |workload| (game, workload)));
    let budget = args.seconds / chosen.clone().count() as u32;
    let profile = |(game, workload): (&dyn Game, &Workload)| {
        let folder = tempfile::tempdir().map_err(Failure::io("write to", &std::env::temp_dir()))?;
        let path = folder.path().join(workload.name);
        fs::write(&path, profiling::input_of(game, workload)).map_err(Failure::io("write", &path))?;
        measure(args, workload.name, &path, budget)
    };
    chosen.map(profile).collect()
}

fn measure(args: &Args, name: &str, path: &Path, budget: Duration) -> Result<Profile, Failure> {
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
    let sweep = Sweep {
        threads: &threads,
        caches: &caches,
        repeat: args.repeat,
        budget: limit(budget),
        plan: Plan { timeout: limit(args.solve_timeout), ..args.reading.plan() },
        warn: &console::warn,
        is_cancelled: &|| system::check_signals().is_err(),
    };
    let profile = sweep.profile(name, path)?;
    system::check_signals().map(|()| profile)
}
