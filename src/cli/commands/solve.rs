//! `umpire solve`

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use clap::ValueEnum;

use crate::cli::case_list::CaseList;
use crate::cli::files::inputs::Tests;
use crate::cli::files::output::{Output, is_replaced};
use crate::cli::files::resume::{Journal, Reached, state};
use crate::cli::files::targets::is_same_target;
use crate::cli::files::{answers, cases};
use crate::cli::flags::{Destination, Reading, Solving};
use crate::cli::reports::verdicts::Report;
use crate::cli::session::Session;
use crate::cli::terminal::console::{say, show};
use crate::cli::{Exit, Failure, flags, system};
use crate::game::{Method, Misreadings};
use crate::games::GAMES;
use crate::pipeline::{Engine, Plan, Selection};
use crate::report::{self, Layout, Solve, Verified, count_of};

#[derive(clap::Args)]
pub struct Args {
    /// Files, or folders to search for .in files [default: standard input]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The kind of report
    #[arg(long, default_value = "judge")]
    format: Format,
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
    #[arg(long, value_name = "K/N", value_parser = shard, conflicts_with_all = ["write_answers", "case"])]
    shard: Option<(u64, u64)>,
    /// Play by this wrong reading of the rules, as a faulty solution would
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = flags::misreading(), conflicts_with_all = ["write_answers", "solver"])]
    misread: Vec<String>,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    solving: Solving,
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

fn shard(text: &str) -> Result<(u64, u64), &'static str> {
    let numbers = text.split_once('/').and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    numbers.filter(|&(index, count)| (1..=count).contains(&index)).ok_or("expected K/N with K from 1 to N, such as 3/8")
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let start = Instant::now();
    let mut tests = Tests::find(&args.paths)?;
    check_files(args, &tests)?;
    let format = match args.format {
        Format::Judge => report::Format::Judge,
        Format::Csv => report::Format::Csv,
        Format::Jsonl => report::Format::JsonLines,
    };
    let layout = Layout { format, with_file: tests.are_several, with_stats: args.stats };
    let (mut plan, misread) = plan(args)?;
    let mut journal = journal(args, &tests, layout)?;
    let summary = args.summary.as_deref().map(|path| Output::open(Some(path), &tests.files)).transpose()?;
    let output = Output::open(args.destination.output.as_deref(), &tests.files)?;
    let output = output.outlasting(args.write_answers || summary.is_some());
    let engine = args.solving.engine()?;
    let expected = args.shard.map(|shard| slice(shard, &mut tests, &mut plan, &engine)).transpose()?;
    let mut job = Solve {
        layout,
        with_answers: args.write_answers,
        misread,
        with_summary: summary.is_some(),
        ..Solve::default()
    };
    if let Some(journal) = journal.as_mut().filter(|_| args.resume) {
        job.kept = Arc::new(journal.read_kept(layout, args.list.is_given())?);
        if job.kept.rows() > 0 {
            say(format!("resuming with {} kept", count_of(job.kept.verdicts(), "verdict")));
        }
    }

    let answers = args.write_answers.then_some(args.destination.force);
    let mut report = Report::new(&tests, layout, args.keep_going, answers);
    let work = |output: &mut Output, report: &mut Report<'_>| {
        let (files, mode) = (&tests.files, args.solving.workers.progress);
        let mut session = if args.verify {
            Session::start(&engine, files, plan, Verified(job), mode)
        } else {
            Session::start(&engine, files, plan, job, mode)
        }?;
        expected.into_iter().for_each(|cases| session.expect(cases));
        let has_header = args.header || args.shard.is_none_or(|(index, _)| index == 1);
        output.write(if has_header { layout.header() } else { Vec::new() })?;
        while let Some(event) = session.next()? {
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
        Some(journal) => journal.fill(output, |output| {
            let result = work(output, &mut report);
            (result, Reached { rows: report.totals.tally.total(), has_unknown: report.totals.unknown() > 0 })
        }),
        None => output.fill(|output| work(output, &mut report)),
    };
    match (result, summary) {
        (Ok(()), Some(summary)) => {
            summary.fill_at_once(|| Ok((report.totals.summary.csv(report.totals.tally.invalid), ())))?
        }
        (Err(Failure::ClosedPipe), _) => {}
        (result, _) => result?,
    }
    Ok(report.totals.exit())
}

/// Refuses files that are missing, or that would be written twice.
fn check_files(args: &Args, tests: &Tests) -> Result<(), Failure> {
    if !args.keep_going || args.shard.is_some() || args.resume {
        tests.check_exist()?;
    }
    let outputs = [args.destination.output.as_deref(), args.summary.as_deref()];
    if args.write_answers {
        outputs.into_iter().try_for_each(|output| answers::check(&tests.files, output))?;
    }
    if let [Some(output), Some(summary)] = outputs
        && is_same_target(output, summary)
    {
        return Err("--summary and -o name the same file; give each its own".into());
    }
    args.destination.expect(args.format);
    Ok(())
}

/// How to read and solve, and the wrong readings to play by.
fn plan(args: &Args) -> Result<(Plan, Option<Misreadings>), Failure> {
    let method = match args.solver {
        Solver::Fast => Method::Fast,
        Solver::Reference => Method::Reference,
    };
    let misread_game =
        args.misread.first().and_then(|name| GAMES.iter().copied().find(|game| game.find_misreading(name).is_some()));
    let game = args.reading.game.or(misread_game);
    let misread = game.filter(|_| misread_game.is_some()).map(|game| flags::misreadings_of(game, &args.misread));
    let (selection, timeout) = (args.list.selection(), args.solving.timeout());
    Ok((
        Plan { game, keep_going: args.keep_going, method, selection, timeout, ..args.reading.plan() },
        misread.transpose()?,
    ))
}

/// The journal of a run from regular files to a regular file. No other run can be resumed.
fn journal(args: &Args, tests: &Tests, layout: Layout) -> Result<Option<Journal>, Failure> {
    let Some(target) = &args.destination.output else { return Ok(None) };
    let obstacle = match tests.files.iter().find(|test| test.bytes.is_none()) {
        Some(test) if test.path.is_none() => "standard input cannot be read again".to_owned(),
        Some(test) => format!("{} is not a regular file", test.name),
        None if !is_replaced(target) => format!("{} is not a regular file", show(target)),
        None if state::is_foreign(target) => {
            format!("{} is not a state file of umpire's", show(&state::path_for(target)))
        }
        None => return Journal::open(target, &tests.files, shaping_flags(args, layout), layout, args.resume).map(Some),
    };
    if args.resume { Err(format!("cannot resume: {obstacle}").into()) } else { Ok(None) }
}

/// The flags that decide which rows the output has, and what they say.
fn shaping_flags(args: &Args, layout: Layout) -> BTreeMap<String, String> {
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
        ("the file column", Some(switch(layout.with_file && layout.format != report::Format::Judge))),
    ];
    flags.into_iter().map(|(flag, value)| (flag.to_owned(), value.unwrap_or_else(|| switch(false)))).collect()
}

/// Narrows the tests and the plan to one shard. Returns about how many cases that has.
fn slice((index, count): (u64, u64), tests: &mut Tests, plan: &mut Plan, engine: &Arc<Engine>) -> Result<u64, Failure> {
    if tests.files.iter().any(|test| test.bytes.is_none()) {
        return Err("a pipe cannot be sharded, because its cases have to be counted first; name a file".into());
    }
    let cases =
        tests.files.iter().map(|test| system::check_signals().and_then(|()| cases::count(engine, test, plan.clone())));
    let cases = cases.collect::<Result<Vec<_>, _>>()?;
    let parts = tests.files.drain(..).zip(Selection::shard(index, count, &cases));
    let slices: Vec<_>;
    (tests.files, slices) = parts.filter_map(|(test, slice)| Some((test, slice?))).unzip();
    plan.slices = slices.into();
    Ok(cases.iter().fold(0, |all: u64, &cases| all.saturating_add(cases)).div_ceil(count))
}
