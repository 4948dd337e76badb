//! `umpire grade`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::cli::files::inputs::{Test, Tests};
use crate::cli::files::output::Output;
use crate::cli::files::submissions;
use crate::cli::files::targets::{check_not_input, write_file};
use crate::cli::flags::{Destination, Reading, Solving};
use crate::cli::judging::{Terms, run_failure};
use crate::cli::reports::gradebook::{By, Format, Gradebook, Graded};
use crate::cli::terminal::console::{Meter, say, show};
use crate::cli::{Exit, Failure, judging, system};
use crate::grading::{Budget, Class, Evidence, Grader, Kind, Languages, Sheets, Status, Submission, blame};
use crate::input::printable;
use crate::pipeline::Engine;
use crate::report::count_of;

/// If no program is run, records serve only to name mistakes, and there would be no time for more than this.
const ROOM_FOR_BLAME: u64 = 64 << 20;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("graded").args(["answers", "run", "submissions"]).required(true).multiple(true))]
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
    /// A folder of C, C++, Java, Python and Rust source files
    #[arg(long, value_name = "DIR")]
    submissions: Vec<PathBuf>,
    /// The kind of report
    #[arg(long, default_value = "text")]
    format: Format,
    /// What a row is [default: submission for text, and otherwise case]
    #[arg(long)]
    by: Option<By>,
    /// Cases in one run; 0 feeds each file whole
    #[arg(long, value_name = "N", default_value_t = 20)]
    batch: usize,
    /// Skip a submission's later cases after N runs crash or break a limit; 0 never does
    #[arg(long, value_name = "N", default_value_t = 3)]
    max_failed_runs: usize,
    /// Keep each submission's first failing input, output and standard error in DIR
    #[arg(long, value_name = "DIR")]
    save_failures: Option<PathBuf>,
    #[command(flatten)]
    terms: Terms,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    solving: Solving,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let tests = Tests::find(&args.paths)?;
    tests.check_exist()?;
    args.destination.expect(args.format);
    let (workshop, languages) = (judging::workshop()?, Languages::built_in());
    let (mut submissions, sources) = (saved(args, &tests.files)?, sources(args, &languages)?);
    let others = submissions
        .iter()
        .chain(&sources)
        .flat_map(Submission::files)
        .chain(tests.files.iter().filter_map(Test::answer_path));
    let read: Vec<_> = tests.files.iter().cloned().chain(others.map(|path| Test::at(&path))).collect();
    let named = [&args.paths, &args.answers, &args.submissions]
        .into_iter()
        .flatten()
        .chain(&args.save_failures)
        .chain(&args.destination.output);
    let secrets = named.cloned().chain(read.iter().filter_map(|file| file.path.clone())).chain(["/dev/stdin".into()]);
    let policy = args.terms.policy(!sources.is_empty(), &workshop, secrets)?;
    for line in &args.run {
        let program = args.terms.command(line, &languages, policy.as_ref())?;
        submissions.push(Submission { name: printable(line), kind: Kind::Command(program) });
    }
    submissions.extend(sources);
    if let Some(folder) = &args.save_failures {
        std::fs::create_dir_all(folder).map_err(Failure::io("create", folder))?;
    }
    Output::open(args.destination.output.as_deref(), &read)?.outlasting(true).fill(|output| {
        let engine = args.solving.engine()?;
        let sheets = load(args, &tests.files, &submissions, &engine)?;
        let grader = Grader { workshop: &workshop, jobs: args.solving.workers.count() };
        let mut class = Class::new(&submissions, &grader, args.terms.builder(&workshop, policy.as_ref()));
        let (rules, mode) = (args.terms.rules(args.batch, args.max_failed_runs), args.solving.workers.progress);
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
        let mut book = Gradebook { tests: &tests, sheets: &sheets, graded: graded.collect() };
        let by = args.by.unwrap_or(if args.format == Format::Text { By::Submission } else { By::Case });
        if by == By::Submission {
            name_mistakes(args, &mut book, &engine)?;
        }
        book.write(args.format, by, output)?;
        system::check_signals().inspect_err(|_| {
            say(format!(
                "stopped with {} of {} graded",
                book.finished().count(),
                count_of(book.graded.len() as u64, "submission")
            ));
        })?;
        if let Some(folder) = &args.save_failures {
            save_failures(folder, &book, &read)?;
        }
        Ok(book.exit())
    })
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

fn sources(args: &Args, languages: &Languages) -> Result<Vec<Submission>, Failure> {
    let found =
        args.submissions.iter().map(|folder| submissions::sources(folder, args.submissions.len() == 1, languages));
    Ok(found.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
}

/// Solves the tests. Reports those that programs could misread, answer files that disagree with us, and cases that we could
/// not decide.
fn load(args: &Args, tests: &[Test], submissions: &[Submission], engine: &Arc<Engine>) -> Result<Sheets, Failure> {
    let runs_programs = submissions.iter().any(|submission| !matches!(submission.kind, Kind::Saved(_)));
    let room = if runs_programs || args.save_failures.is_some() { u64::MAX } else { ROOM_FOR_BLAME };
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

/// Files are named after the submission's row and its name, so that no two share any.
fn save_failures(folder: &Path, book: &Gradebook<'_>, inputs: &[Test]) -> Result<(), Failure> {
    for (row, graded) in (1..).zip(&book.graded) {
        let Some(evidence @ Evidence { input, execution }) = &graded.grade.evidence else { continue };
        let safe = graded
            .submission
            .name
            .chars()
            .take(48)
            .map(|character| if character.is_alphanumeric() || ".-".contains(character) { character } else { '_' });
        let stem = format!("{row:02}-{}", safe.collect::<String>());
        let write = |extension: &str, content: &mut dyn std::io::Read| {
            let path = folder.join(format!("{stem}.{extension}"));
            check_not_input(&path, inputs).and_then(|()| write_file(&path, content))
        };
        write("out", &mut graded.submission.output(evidence).open()?)?;
        write("err", &mut &execution.errors[..])?;
        if let Some((sheet, cases)) = input {
            write("in", &mut book.sheets.get(*sheet).input(cases.clone())?.whole())?;
            write("ans", &mut book.sheets.get(*sheet).answers(cases.clone())?.whole())?;
        }
    }
    Ok(())
}
