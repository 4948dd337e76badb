//! `umpire grade`

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::cli::files::grading::failures::{FailuresFolder, FeedbackFolder};
use crate::cli::files::grading::problem::Problem;
use crate::cli::files::grading::submissions;
use crate::cli::files::inputs::{Test, Tests};
use crate::cli::files::output::{Output, Reserved};
use crate::cli::flags::{OutputFlags, ReadingFlags, SolvingFlags};
use crate::cli::judging::{Terms, run_failure};
use crate::cli::reports::grades::{self, By, Format, Gradebook, Graded, expected};
use crate::cli::terminal::console::{Meter, say, show};
use crate::cli::{Exit, Failure, judging, system};
use crate::files::{Footprint, real_path};
use crate::grading::{
    Budget, Class, Expectation, Grader, Kind, Languages, Rules, Runner, Sheets, Status, Submission, Timed, blame,
    files_named_in,
};
use crate::input::printable;
use crate::pipeline::Engine;
use crate::results::count_of;

/// The folders of a package's `data` that test its validators, and not its submissions.
const VALIDATOR_TESTS: [&str; 4] = ["invalid_input", "invalid_answer", "invalid_output", "valid_output"];

/// If no program is run, records serve only to name mistakes, and there would be no time for more than this.
const ROOM_FOR_BLAME: u64 = 64 << 20;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("graded").args(["answers", "run", "submissions", "class"]).required(true).multiple(true))]
pub struct Args {
    /// Test files, or folders to search for .in files [default: standard input]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// A saved output, or a folder of them named after the tests
    #[arg(long, value_name = "PATH")]
    answers: Vec<PathBuf>,
    /// A shell command that reads a test and writes its answers
    #[arg(long, value_name = "COMMAND")]
    run: Vec<String>,
    /// A folder in which each file or folder is one submission
    #[arg(long, value_name = "DIR")]
    class: Vec<PathBuf>,
    /// A folder to search for source files, each of them one submission
    #[arg(long, value_name = "DIR")]
    submissions: Vec<PathBuf>,
    /// Read --submissions as a problem package's, and fail unless each does what its folder says
    #[arg(long, requires = "submissions", conflicts_with_all = ["answers", "run", "class"])]
    expect: bool,
    /// The kind of report
    #[arg(long, default_value = "text")]
    format: Format,
    /// What a row is [default: submission for text, and otherwise case]
    #[arg(long)]
    by: Option<By>,
    /// Cases in one run; 0 feeds each file whole, as --expect does
    #[arg(long, value_name = "N", default_value_t = 20, default_value_if("expect", "true", "0"))]
    batch: usize,
    /// Skip a submission's later cases after N runs crash or break a limit; 0 never does, as under --expect
    #[arg(long, value_name = "N", default_value_t = 3, default_value_if("expect", "true", "0"))]
    max_failed_runs: usize,
    /// Keep each submission's first failing input, output and standard error in DIR
    #[arg(long, value_name = "DIR")]
    save_failures: Option<PathBuf>,
    /// Write a folder in DIR for each submission's author: a note, and a small failing input with its answer explained
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    #[command(flatten)]
    terms: Terms,
    #[command(flatten)]
    destination: OutputFlags,
    #[command(flatten)]
    reading: ReadingFlags,
    #[command(flatten)]
    solving: SolvingFlags,
}

impl Args {
    /// The folders that are written in.
    fn folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.save_failures.iter().chain(&self.feedback)
    }

    fn by(&self) -> By {
        self.by.unwrap_or(if matches!(self.format, Format::Text | Format::Html) { By::Submission } else { By::Case })
    }

    /// A package's terms are the same for every language.
    fn rules(&self, problem: Option<&Problem>) -> Rules {
        let rules = self.terms.rules(self.batch, self.max_failed_runs);
        problem.map_or(rules, |problem| Rules {
            time: rules.time.or(problem.time_limit),
            has_time_factors: false,
            ..rules
        })
    }
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let tests = tests(args)?;
    args.destination.warn_if_extension_differs(args.format);
    let (workshop, languages) = (judging::workshop()?, args.terms.languages()?);
    let (mut submissions, (sources, expectations)) = (saved(args, &tests.files)?, sources(args, &languages)?);
    let problem = args.expect.then(|| Problem::beside(&args.submissions[0])).transpose()?;
    let others = submissions.iter().chain(&sources).flat_map(Submission::files);
    let others = others.chain(tests.files.iter().filter_map(Test::answer_path)).chain(args.terms.languages.clone());
    let read: Vec<_> = tests.files.iter().map(|test| test.as_ref().to_owned()).chain(others).collect();
    let named = [&args.paths, &args.answers, &args.submissions, &args.class].into_iter().flatten();
    let named = named.chain(args.folders()).chain(&args.destination.output);
    let secrets = named.cloned().chain(read.iter().cloned()).chain(["/dev/stdin".into()]);
    let policy = args.terms.policy(!sources.is_empty(), &workshop, secrets)?;
    for line in &args.run {
        let program = args.terms.command(line, &languages, policy.as_ref())?;
        submissions.push(Submission { name: printable(line), kind: Kind::Command(program) });
    }
    submissions.extend(sources);
    let package_files =
        args.submissions.iter().filter(|_| args.expect).flat_map(|folder| Problem::files_beside(folder));
    let command_files = args.run.iter().flat_map(|line| files_named_in(line));
    let mut footprint = Footprint::reading(read.into_iter().chain(package_files).chain(command_files));
    let output = Reserved::new(args.destination.output.as_deref(), "-o", &mut footprint)?;
    args.folders().try_for_each(|folder| check_outside_class(folder, &args.class))?;
    let force = args.destination.force;
    let failures =
        args.save_failures.as_ref().map(|path| FailuresFolder::open(path, &submissions, &mut footprint, force));
    let failures = failures.transpose()?;
    let feedback = args.feedback.as_ref().map(|path| FeedbackFolder::open(path, &submissions, &mut footprint, force));
    let feedback = feedback.transpose()?;
    output.open()?.ignore_broken_pipe(true).fill(|output| {
        let engine = args.solving.engine()?;
        let sheets = load(args, &tests.files, &submissions, &engine)?;
        let grader = Grader { workshop: &workshop, jobs: args.solving.workers.count() };
        let mut class = Class::new(&submissions, &grader, args.terms.builder(&workshop, policy.as_ref()));
        let (rules, mode) = (args.rules(problem.as_ref()), args.solving.workers.progress);
        Meter::during(mode, "build", |progress| class.build(progress)).map_err(run_failure)?;
        let (grades, ended) = Meter::during(mode, "case", |progress| class.grade(&sheets, &rules, progress));
        // After a signal, the rows that are finished are still written.
        if system::check_signals().is_ok() {
            ended.map_err(run_failure)?;
        }
        let graded = submissions.iter().zip(grades).map(|(submission, grade)| Graded {
            submission,
            grade,
            misreadings: Vec::new(),
        });
        let mut book = Gradebook { tests: &tests, sheets: &sheets, rules, graded: graded.collect() };
        if args.by() == By::Submission || args.feedback.is_some() {
            name_mistakes(args, &mut book, &engine)?;
        }
        let remeasure = |place: usize, rules: &Rules| {
            let Some(program) = class.program(place) else { return Ok(None) };
            Timed::remeasured(&book.graded[place].grade, program, &sheets, rules, &mut Runner::start(&workshop)?)
        };
        let review = problem.as_ref().map(|problem| expected::review(&book, &expectations, problem, remeasure));
        let review = review.filter(|_| system::check_signals().is_ok()).transpose().map_err(run_failure)?;
        let (closing, exit) = review.unwrap_or((String::new(), book.exit()));
        report(args, &book, &closing, output)?;
        failures.map(|folder| folder.write(&book)).transpose()?;
        feedback.map(|folder| write_feedback(args, folder, &book, &class, &engine)).transpose()?;
        Ok(if tell_toolchain_faults(&book) { Exit::ERROR } else { exit })
    })
}

fn tests(args: &Args) -> Result<Tests, Failure> {
    let mut tests = Tests::find(&args.paths)?;
    let is_for_validators = |test: &Test| {
        let folders = args.paths.iter().flat_map(|data| VALIDATOR_TESTS.map(|name| data.join(name)));
        test.path.as_ref().is_some_and(|path| folders.into_iter().any(|folder| path.starts_with(folder)))
    };
    tests.files.retain(|test| !(args.expect && is_for_validators(test)));
    tests.check_exist().map(|()| tests)
}

/// What a text report would end with goes to standard error if the report is another.
fn report(args: &Args, book: &Gradebook<'_>, closing: &str, output: &mut Output) -> Result<(), Failure> {
    grades::write(book, args.format, args.by(), closing, output)?;
    system::check_signals().inspect_err(|_| {
        let (finished, all) = (book.finished().count(), book.graded.len() as u64);
        say(format!("stopped with {finished} of {} graded", count_of(all, "submission")));
    })?;
    let is_text = args.format == Format::Text;
    closing.lines().filter(|_| !is_text).for_each(say);
    if args.solving.workers.progress.wants_summary() && !(is_text && output.screen().width.is_some()) {
        say(book.tally());
    }
    Ok(())
}

/// Refuses a folder to write in if a later grading would take it for a submission of one of the `classes`.
fn check_outside_class(folder: &Path, classes: &[PathBuf]) -> Result<(), Failure> {
    match classes.iter().find(|class| real_path(folder).starts_with(real_path(class))) {
        Some(class) => {
            Err(format!("{} is within --class {}, which is for submissions alone", show(folder), show(class)).into())
        }
        None => Ok(()),
    }
}

fn write_feedback(
    args: &Args,
    folder: FeedbackFolder,
    book: &Gradebook<'_>,
    class: &Class<'_>,
    engine: &Engine,
) -> Result<(), Failure> {
    let (grades, timeout): (Vec<_>, _) =
        (book.graded.iter().map(|graded| &graded.grade).collect(), args.solving.timeout());
    let examples = Meter::during(args.solving.workers.progress, "note", |progress| {
        class.examples(&grades, book.sheets, book.rules, (engine, timeout), progress)
    });
    folder.write(book, &examples.map_err(run_failure)?, || engine.context(timeout))
}

/// Whether there are any.
fn tell_toolchain_faults(book: &Gradebook<'_>) -> bool {
    let mut counts = BTreeMap::new();
    for fault in book.graded.iter().filter_map(|graded| graded.grade.toolchain_fault.as_ref()) {
        *counts.entry(fault).or_insert(0) += 1;
    }
    for (fault, &count) in &counts {
        say(format!("error: {} not graded: {fault}", count_of(count, "submission")));
    }
    !counts.is_empty()
}

fn name_mistakes(args: &Args, book: &mut Gradebook<'_>, engine: &Engine) -> Result<(), Failure> {
    let wrong: Vec<_> = book.graded.iter_mut().filter(|graded| graded.grade.status() == Status::WrongAnswer).collect();
    let mut budget = Budget::new(wrong.len(), args.solving.timeout());
    for Graded { submission, grade, misreadings } in wrong {
        let batch = if matches!(submission.kind, Kind::Saved(_)) { 0 } else { args.batch };
        let suspects = blame(book.sheets, grade, batch, engine, &mut budget)?;
        if suspects.gave_up && system::check_signals().is_ok() {
            say(format!("{}: gave up naming the mistake: it would take too long", submission.name));
        }
        *misreadings = suspects.names;
    }
    Ok(())
}

fn saved(args: &Args, tests: &[Test]) -> Result<Vec<Submission>, Failure> {
    let stdin_users = args.answers.iter().filter(|&path| path == Path::new("-")).count()
        + tests.iter().filter(|test| test.path.is_none()).count();
    if stdin_users > 1 {
        return Err("standard input can be read only once".into());
    }
    args.answers.iter().map(|path| submissions::saved(path, tests)).collect()
}

/// The submissions that are source and, under `--expect`, what is expected of each.
fn sources(args: &Args, languages: &Languages) -> Result<(Vec<Submission>, Vec<Expectation>), Failure> {
    match &args.submissions[..] {
        [folder] if args.expect => return Ok(submissions::expected(folder, languages)?.into_iter().unzip()),
        _ if args.expect => return Err("--expect takes the one --submissions folder of a package".into()),
        _ => {}
    }
    let is_alone = args.class.len() + args.submissions.len() == 1;
    let classes = args.class.iter().map(|folder| submissions::class(folder, args.class.len() == 1, languages));
    let files = args.submissions.iter().map(|folder| submissions::sources(folder, is_alone, languages));
    Ok((classes.chain(files).collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect(), Vec::new()))
}

/// Solves the tests. Reports those that programs could misread, answer files that disagree with us, and cases that we could
/// not decide.
fn load(args: &Args, tests: &[Test], submissions: &[Submission], engine: &Arc<Engine>) -> Result<Sheets, Failure> {
    let runs_programs = submissions.iter().any(|submission| !matches!(submission.kind, Kind::Saved(_)));
    let room = if runs_programs || args.folders().next().is_some() { u64::MAX } else { ROOM_FOR_BLAME };
    let mut sheets = judging::load(tests, room, engine, &args.reading, &args.solving)?;
    for (place, test) in tests.iter().enumerate() {
        system::check_signals()?;
        let cases = sheets.get(place).len();
        let is_fed_whole = runs_programs && (1..=sheets.get(place).batch_len(args.batch)).contains(&cases);
        if let Some(path) = test.bytes.and(test.path.as_deref()).filter(|_| is_fed_whole)
            && !sheets.keep_text(place, path)?
        {
            say(format!(
                "warning: {} is fed to programs as it is, but is not in the statement's layout, so a right program \
                 may fail; `umpire extract --case 1..{cases}` writes a clean copy",
                test.name
            ));
        }
        let sheet = sheets.get(place);
        if let Some(path) = test.answer_path().filter(|path| path.is_file()) {
            let problem = judging::disagreement(sheet, &judging::saved(&path)?);
            system::check_signals()?;
            let problem = problem
                .map_or_else(|error| Some(error.to_string()), |found| Some(format!("{} {}", show(&path), found?)));
            problem.into_iter().for_each(|problem| say(format!("warning: {problem}")));
        }
        if sheet.unknown().count > 0 {
            let cases = sheet.unknown().worded(u64::to_string);
            say(format!("warning: {}: not decided within --solve-timeout, and so graded JE: case {cases}", test.name));
        }
    }
    Ok(sheets)
}
