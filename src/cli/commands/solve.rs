//! `umpire solve`

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use crate::cli::files::answers::AnswerFile;
use crate::cli::files::inputs::Tests;
use crate::cli::files::output::Output;
use crate::cli::files::{answers, cases};
use crate::cli::flags::{Destination, Reading, Solving};
use crate::cli::session::Session;
use crate::cli::terminal::console::{rate, say, with_excerpt};
use crate::cli::{Exit, Failure, flags};
use crate::game::{Effort, Method};
use crate::games::GAMES;
use crate::pipeline::{Engine, Event, Opened, Plan, Rejection, Selection};
use crate::report::{Layout, Solve, Solved, Tally, Verified, count_of, grouped};
use crate::{Verdict, report};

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
    #[arg(long)]
    write_answers: bool,
    /// Solve only the K-th of N consecutive slices of a file
    #[arg(long, value_name = "K/N", value_parser = shard, conflicts_with = "write_answers")]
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
    let tests = Tests::find(&args.paths)?;
    if !args.keep_going {
        tests.check_exist()?;
    }
    if args.write_answers {
        answers::check(&tests.files, args.destination.output.as_deref())?;
    }
    let format = match args.format {
        Format::Judge => report::Format::Judge,
        Format::Csv => report::Format::Csv,
        Format::Jsonl => report::Format::JsonLines,
    };
    let layout = Layout { format, with_file: tests.are_several, with_stats: args.stats };
    let engine = args.solving.engine()?;
    let (selection, expected) = select(args, &tests, &engine)?;
    let method = match args.solver {
        Solver::Fast => Method::Fast,
        Solver::Reference => Method::Reference,
    };
    let plan =
        Plan { keep_going: args.keep_going, method, selection, timeout: args.solving.timeout(), ..args.reading.plan() };
    let misread_game =
        args.misread.first().and_then(|name| GAMES.iter().copied().find(|game| game.find_misreading(name).is_some()));
    let plan = Plan { game: plan.game.or(misread_game), ..plan };
    let misread = plan
        .game
        .filter(|_| misread_game.is_some())
        .map(|game| flags::misreadings_of(game, &args.misread))
        .transpose()?;
    let job = Solve { layout, with_answers: args.write_answers, misread };

    let mut report = Report { args, tests: &tests, layout, file: None, answers: None, totals: Totals::default() };
    Output::open(args.destination.output.as_deref(), &tests.files)?.fill(|output| {
        let (files, mode) = (&tests.files, args.solving.workers.progress);
        let mut session = if args.verify {
            Session::start(&engine, files, plan, Verified(job), mode)
        } else {
            Session::start(&engine, files, plan, job, mode)
        }?;
        if let Some(cases) = expected {
            session.expect(cases);
        }
        if args.shard.is_none_or(|(index, _)| index == 1) {
            output.write(layout.header())?;
        }
        while let Some(event) = session.next()? {
            report.take(event, output)?;
        }
        drop(session);
        report.totals.summarise(args, start);
        if report.totals.is_incomplete { Err(Failure::Shown) } else { Ok(report.totals.exit()) }
    })
}

/// The cases of the shard, and how many those are.
fn select(args: &Args, tests: &Tests, engine: &Arc<Engine>) -> Result<(Selection, Option<u64>), Failure> {
    let Some((index, count)) = args.shard else { return Ok((Selection::default(), None)) };
    tests.check_exist()?;
    if tests.are_several {
        return Err("--shard slices one file; for several, give each machine some of the files".into());
    } else if tests.files[0].bytes.is_none() {
        return Err("a pipe cannot be sharded, because its cases have to be counted first; name a file".into());
    }
    let cases = cases::count(engine, &tests.files[0], args.reading.plan())?;
    Ok((Selection::shard(index, count, cases), Some(cases.div_ceil(count))))
}

struct Report<'a> {
    args: &'a Args,
    tests: &'a Tests,
    layout: Layout,
    file: Option<Arc<Opened>>,
    answers: Option<AnswerFile>,
    totals: Totals,
}

impl Report<'_> {
    fn take(&mut self, event: Event<Solved>, output: &mut Output) -> Result<(), Failure> {
        match event {
            Event::Begin(file) => {
                let path = self.tests.files[file.index].answer_path().filter(|_| self.args.write_answers);
                self.answers = path.map(AnswerFile::create).transpose()?;
                self.file = Some(file);
            }
            Event::Cases(solved) => {
                output.write(&solved.text)?;
                if let Some((bug, file)) = solved.bug.zip(self.file.as_ref()) {
                    let name = &self.tests.files[file.index].name;
                    return Err(
                        format!("{name}: {bug}; this is a bug in umpire, so please report it with that case").into()
                    );
                }
                self.totals.tally += solved.tally;
                self.totals.effort += solved.effort;
                if solved.tally.of(Verdict::Unknown) > 0 {
                    self.abandon_answers("a case is unknown");
                }
                self.answers.as_mut().map_or(Ok(()), |answers| answers.write(&solved.answers))?;
            }
            Event::Rejected(rejection) => self.reject(&rejection, output)?,
            Event::Warning(_) => {}
            Event::End { .. } => {
                self.file = None;
                if let Some(answers) = self.answers.take()
                    && let Some(conflict) = answers.finish(self.args.destination.force)?
                {
                    say(format!("error: {conflict}"));
                    self.totals.has_errors = true;
                }
            }
        }
        Ok(())
    }

    fn reject(&mut self, rejection: &Rejection, output: &mut Output) -> Result<(), Failure> {
        let Some(error) = rejection.errors.first() else { return Ok(()) };
        say(with_excerpt(error));
        self.abandon_answers("the input has a fault");
        self.totals.has_errors = true;
        self.totals.is_incomplete |= !rejection.resumed;
        let Some((file, case)) = self.file.as_ref().zip(rejection.case) else { return Ok(()) };
        if !self.args.keep_going {
            say("stopped at this fault; --keep-going marks bad cases invalid and goes on");
            return Ok(());
        }
        if !rejection.resumed {
            let name = &self.tests.files[file.index].name;
            say(format!("{name}: stopped after case {case}: the start of the next case cannot be found for certain"));
        }
        self.totals.tally.invalid += 1;
        let place = error.line().zip(error.column()).map(|(line, column)| format!("line {line}, column {column}: "));
        let mut row = Vec::new();
        self.layout.write_invalid(file, case, &(place.unwrap_or_default() + error.cause()), &mut row);
        output.write(row)
    }

    fn abandon_answers(&mut self, reason: &str) {
        if let (Some(_), Some(file)) = (self.answers.take(), &self.file) {
            say(format!("{}: no answer file is written, because {reason}", self.tests.files[file.index].name));
        }
    }
}

#[derive(Default)]
struct Totals {
    tally: Tally,
    effort: Effort,
    has_errors: bool,
    /// Some part of an input was not reached.
    is_incomplete: bool,
}

impl Totals {
    fn summarise(&self, args: &Args, start: Instant) {
        let (unknown, time) = (self.tally.of(Verdict::Unknown), start.elapsed());
        if unknown > 0 {
            let limit = args.solving.solve_timeout.as_secs_f64();
            say(format!("{} not decided within {limit} s; --solve-timeout allows more", count_of(unknown, "case")));
        }
        let mut summary = format!("{} in {:.3} s, {}", self.tally, time.as_secs_f64(), rate(self.tally.total(), time));
        if args.stats {
            let Effort { nodes, probes, hits, stores } = self.effort;
            let share = 100.0 * hits as f64 / probes.max(1) as f64;
            let (size, [hits, probes, stores]) = (args.solving.cache_mb, [hits, probes, stores].map(grouped));
            summary += &format!(
                "; {}; cache of {size} MiB: {hits} hits in {probes} probes ({share:.1}%), {stores} stores",
                count_of(nodes, "node")
            );
        }
        if args.stats || args.solving.workers.progress.wants_summary() && (self.tally.total() > 0 || !self.has_errors) {
            say(summary);
        }
    }

    fn exit(&self) -> Exit {
        match self.tally.of(Verdict::Unknown) {
            _ if self.has_errors => Exit::ERROR,
            0 => Exit::DONE,
            _ => Exit::UNKNOWN,
        }
    }
}
