//! `umpire solve`

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use clap::ValueEnum;

use crate::cli::case_list::CaseList;
use crate::cli::console::{say, show};
use crate::cli::files::journal::Journal;
use crate::cli::files::output::{Output, Reserved};
use crate::cli::files::{answers, cases, resume_state};
use crate::cli::flags::{CsvFlags, OutputFlags, ReadingFlags, SolvingFlags};
use crate::cli::reports::verdicts::Report;
use crate::cli::{Exit, Failure, flags, system};
use crate::files::Footprint;
use crate::files::Session;
use crate::files::TestFiles;
use crate::game_core::{Game, Label, Method, Misreadings, NamedMistake};
use crate::games::GAMES;
use crate::pipeline::{Engine, Event, Plan, Selection};
use crate::results::{self, LabelList, PlayMutant, RowLayout, Solve, Verified, count_of};

#[derive(clap::Args)]
pub struct Args {
    /// Files, or folders to search for .in files [default: standard input]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The kind of report
    #[arg(long, default_value = "judge")]
    format: Format,
    /// Add these columns to CSV or JSON Lines, such as input,draws,moves
    #[arg(long = "with", value_name = "LIST", value_delimiter = ',', conflicts_with = "misread")]
    labels: Vec<Label>,
    /// Add nodes and time to each case, and cache figures to the summary
    #[arg(long)]
    stats: bool,
    /// Which solver to use
    #[arg(long, default_value = "fast")]
    solver: Solver,
    /// Mark a bad case invalid, and go on wherever the next one is certain
    #[arg(long)]
    keep_going: bool,
    /// Prove and check each verdict before writing it
    #[arg(long, conflicts_with = "misread")]
    verify: bool,
    /// Write an .ans beside each input
    #[arg(long, conflicts_with = "case")]
    write_answers: bool,
    #[command(flatten)]
    list: CaseList,
    /// Keep the verdicts that an earlier run left in the file of -o, and solve the rest
    #[arg(long, requires = "output", conflicts_with = "stats")]
    resume: bool,
    /// Also write the counts of verdicts by wall and size, as CSV
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
    /// Give every shard the CSV header, and not only the first
    #[arg(long)]
    header: bool,
    /// Solve only the K-th of N consecutive slices of the cases
    #[arg(long, value_name = "K/N", value_parser = flags::shard, conflicts_with_all = ["write_answers", "case"])]
    shard: Option<(u64, u64)>,
    /// Answer as a program with this mistake would; `umpire mistakes GAME` lists them all
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = flags::Mistakes, conflicts_with_all = ["write_answers", "solver"])]
    misread: Vec<String>,
    #[command(flatten)]
    csv: CsvFlags,
    #[command(flatten)]
    destination: OutputFlags,
    #[command(flatten)]
    reading: ReadingFlags,
    #[command(flatten)]
    solving: SolvingFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// What the judge expects
    Judge,
    /// A header, and a row for each case
    Csv,
    /// A JSON object for each case
    Jsonl,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Solver {
    /// The tuned search
    Fast,
    /// A slow one that reads like the rules
    Reference,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let start = Instant::now();
    let mut tests = TestFiles::find(&args.paths, args.solving.workers.observer())?;
    if !args.keep_going || args.shard.is_some() || args.resume {
        tests.check_exist()?;
    }
    let mut footprint = Footprint::reading(tests.files.iter().map(AsRef::as_ref).chain(args.list.files()));
    let output = Reserved::new(args.destination.output.as_deref(), "-o", &mut footprint)?;
    let summary =
        args.summary.as_deref().map(|path| Reserved::new(Some(path), "--summary", &mut footprint)).transpose()?;
    let mut answer_files = Vec::new();
    if args.write_answers {
        answer_files = answers::reserve(&tests.files, &mut footprint)?;
    }
    args.destination.warn_if_extension_differs(args.format);
    let format = match args.format {
        Format::Judge => results::Format::Judge,
        Format::Csv => results::Format::Csv,
        Format::Jsonl => results::Format::JsonLines,
    };
    let labels = LabelList::new(&args.labels).map_err(|cause| format!("--with: {cause}"))?;
    if format == results::Format::Judge && !labels.is_empty() {
        return Err(
            "--with adds columns, which the judge's format does not have; add --format csv or --format jsonl".into()
        );
    }
    let layout = RowLayout { format, with_file: tests.are_several, with_stats: args.stats, labels };
    let (mut plan, mistake) = plan(args)?;
    if let Some(obstacle) = obstacle_to_resuming(&tests, &output).filter(|_| args.resume) {
        return Err(format!("cannot resume: {obstacle}").into());
    }
    let can_resume = obstacle_to_resuming(&tests, &output).is_none();
    let output = output.open()?.ignore_broken_pipe(args.write_answers || summary.is_some());
    let names_matter = layout.with_file && layout.format != results::Format::Judge;
    let open_journal =
        |files| Journal::open(files, &tests.files, shaping_flags(args, names_matter), names_matter, args.resume);
    let journal = output.resumable().filter(|_| can_resume).map(open_journal).transpose()?;
    let summary = summary.map(Reserved::open).transpose()?;
    let engine = args.solving.engine()?;
    let slice = args.shard.map(|shard| restrict_to_shard(shard, &mut tests, &mut plan, &engine)).transpose()?;
    let job = Solve {
        layout,
        with_answers: args.write_answers,
        misread: if let Mistake::Misreadings(which) = mistake { Some(which) } else { None },
        with_summary: summary.is_some(),
        kept: journal.as_ref().map(Journal::kept).unwrap_or_default(),
        with_found: journal.is_some(),
        skipped_inputs: slice.as_ref().map_or(0, |slice| slice.skipped_inputs),
    };
    if let kept @ 1.. = job.kept.count() {
        say(format!("resuming with {} kept", count_of(kept, "verdict")));
    }

    let mut report = Report::new(&tests, layout, args.keep_going, &answer_files, args.destination.force);
    let work = |output: &mut Output, report: &mut Report<'_>, journal: Option<&Journal>| {
        output.compress_on(&engine);
        let (files, mode) = (&tests.files, args.solving.workers.progress);
        let mut session = match mistake {
            Mistake::Mutant(worlds) => {
                Session::start(&engine, files, plan, PlayMutant { solve: job, worlds }, Some(&mode))
            }
            _ if args.verify => Session::start(&engine, files, plan, Verified(job), Some(&mode)),
            _ => Session::start(&engine, files, plan, job, Some(&mode)),
        }?;
        slice.iter().for_each(|slice| session.set_total(slice.cases));
        let has_header = args.header || args.shard.is_none_or(|(index, _)| index == 1);
        let has_header = has_header && format == results::Format::Csv;
        output.write(if has_header { args.csv.with_bom(layout.header()) } else { Vec::new() })?;
        while let Some(mut event) = session.next()? {
            if let (Event::Cases(solved), Some(journal)) = (&mut event, journal) {
                solved.found.take().into_iter().for_each(|found| journal.record(found));
            }
            if !report.totals.is_incomplete {
                args.list.check_reached(&event, files)?;
            }
            let before = report.totals.unknown();
            report.take(event, output)?;
            session.count_unknown(report.totals.unknown() - before);
        }
        drop(session);
        report.totals.sum_up(&args.solving, args.verify, args.stats, start);
        if report.totals.is_incomplete { Err(Failure::Shown) } else { Ok(()) }
    };
    let result = match journal {
        Some(journal) => journal
            .fill(output, |output, journal| (work(output, &mut report, Some(journal)), report.totals.unknown() > 0)),
        None => output.fill(|output| work(output, &mut report, None)),
    };
    match (result, summary) {
        (Ok(()), Some(summary)) => summary
            .fill_at_once(|| Ok((args.csv.with_bom(report.totals.summary.csv(report.totals.tally.invalid)), ())))?,
        (Err(Failure::ClosedPipe), _) => {}
        (result, _) => result?,
    }
    Ok(report.totals.exit())
}

/// What `--misread` asks for.
enum Mistake {
    None,
    Misreadings(Misreadings),
    /// For each game that has a mutant of the given name, the game and the mutant's index in its catalogue.
    Mutant(Vec<(&'static dyn Game, usize)>),
}

/// The plan for reading and solving, and the mistake of `--misread`.
fn plan(args: &Args) -> Result<(Plan, Mistake), Failure> {
    let method = match args.solver {
        Solver::Fast => Method::Fast,
        Solver::Reference => Method::Reference,
    };
    let names: Vec<_> = args.misread.iter().flat_map(|names| names.split('+')).map(str::to_owned).collect();
    let games = GAMES.iter().copied().filter(|game| args.reading.game.is_none_or(|asked| asked.name() == game.name()));
    // A mistake's world is its index in its game's catalogue.
    let worlds: Vec<_> =
        games.filter_map(|game| Some((game, NamedMistake::find(game, names.first()?)?.world))).collect();
    let game = if let [(game, _)] = worlds[..] { Some(game) } else { args.reading.game };
    // Some mutants' verdicts depend on the cases before, so each case has to come with the previous record.
    let keeps_previous =
        worlds.iter().any(|&(game, world)| world >= game.misreadings().len() && game.catalogue().contextual.has(world));
    let is_mutant = |name: &String| GAMES.iter().all(|game| game.find_misreading(name).is_none());
    let mistake = match (&names[..], game) {
        ([], _) => Mistake::None,
        ([name], _) if is_mutant(name) && !worlds.is_empty() => Mistake::Mutant(worlds),
        ([_, _, ..], _) if names.iter().any(is_mutant) => {
            return Err("--misread can combine only the misreadings that `umpire solve --help` lists".into());
        }
        (_, game) => Mistake::Misreadings(flags::misreadings_of(game.unwrap_or(GAMES[0]), &names)?),
    };
    let (selection, timeout) = (args.list.selection(), args.solving.timeout());
    Ok((
        Plan { game, keep_going: args.keep_going, method, selection, timeout, keeps_previous, ..args.reading.plan() },
        mistake,
    ))
}

/// Why this run cannot be resumed, if it cannot. Only a run from regular files to a regular file can.
fn obstacle_to_resuming(tests: &TestFiles, output: &Reserved) -> Option<String> {
    match (tests.files.iter().find(|test| test.bytes.is_none()), output) {
        (Some(test), _) if test.path.is_none() => Some("standard input cannot be read again".to_owned()),
        (Some(test), _) => Some(format!("{} is not a regular file", test.name)),
        (None, Reserved::Stdout) => Some("standard output is not a regular file".to_owned()),
        (None, Reserved::Direct(target)) => Some(format!("{} is not a regular file", show(target.path()))),
        (None, Reserved::Replaced { state, .. }) => resume_state::is_foreign(state.path())
            .then(|| format!("{} is not a state file of umpire's", show(state.path()))),
    }
}

/// The values of the flags that shape the report, apart from `--with` and `--bom`. A run can be resumed only under the
/// same values.
fn shaping_flags(args: &Args, has_file_column: bool) -> BTreeMap<String, String> {
    let switch = |is_on: bool| if is_on { "on" } else { "off" }.to_owned();
    let ranges: String =
        args.list.selection().ranges().iter().map(|range| format!("{}..{},", range.start(), range.end())).collect();
    let list = format!("the list with the hash {:016x}", xxhash_rust::xxh3::xxh3_64(ranges.as_bytes()));
    let flags = [
        ("--format", args.format.to_possible_value().map(|format| format.get_name().to_owned())),
        ("--case", args.list.is_given().then_some(list)),
        ("--shard", args.shard.map(|(index, count)| format!("{index}/{count}"))),
        ("--misread", (!args.misread.is_empty()).then(|| args.misread.join(","))),
        ("--header", Some(switch(args.header))),
        ("--keep-going", Some(switch(args.keep_going))),
        ("--stats", Some(switch(args.stats))),
        ("--verify", Some(switch(args.verify))),
        ("the file column", Some(switch(has_file_column))),
    ];
    flags.into_iter().map(|(flag, value)| (flag.to_owned(), value.unwrap_or_else(|| switch(false)))).collect()
}

/// One shard's share of the tests.
struct Slice {
    /// The number of test files before the shard's first file.
    skipped_inputs: usize,
    /// About how many cases the shard has.
    cases: u64,
}

/// Restricts the tests and the plan to shard `index` of `count`, counted from 1.
fn restrict_to_shard(
    (index, count): (u64, u64),
    tests: &mut TestFiles,
    plan: &mut Plan,
    engine: &Arc<Engine>,
) -> Result<Slice, Failure> {
    if tests.files.iter().any(|test| test.bytes.is_none()) {
        return Err("a pipe cannot be sharded, because its cases have to be counted first; name a file".into());
    }
    let cases =
        tests.files.iter().map(|test| system::check_signals().and_then(|()| cases::count(engine, test, plan.clone())));
    let cases = cases.collect::<Result<Vec<_>, _>>()?;
    let selections = Selection::shard(index, count, &cases);
    let skipped_inputs = selections.iter().take_while(|selection| selection.is_none()).count();
    let parts = tests.files.drain(..).zip(selections);
    let slices: Vec<_>;
    (tests.files, slices) = parts.filter_map(|(test, slice)| Some((test, slice?))).unzip();
    plan.slices = slices.into();
    let all = cases.iter().fold(0, |all: u64, &cases| all.saturating_add(cases));
    Ok(Slice { skipped_inputs, cases: all.div_ceil(count) })
}
