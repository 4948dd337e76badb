//! `umpire grade`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::Verdict;
use crate::cli::files::inputs::{Test, Tests};
use crate::cli::files::output::{Output, check_not_input, write_file};
use crate::cli::files::submissions;
use crate::cli::flags::{Destination, Reading, Solving, TextOrCsv};
use crate::cli::judging::{Terms, run_failure};
use crate::cli::reports::gradebook::{By, Gradebook, Graded};
use crate::cli::terminal::console::{Meter, say, show};
use crate::cli::{Exit, Failure, judging};
use crate::grading::{
    Budget, Evidence, Grade, Grader, Kind, Languages, Sheet, Status, Submission, Suspects, blame, grade_all,
};
use crate::input::printable;
use crate::pipeline::Progress;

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
    format: TextOrCsv,
    /// What a row is [default: submission for text, case for csv]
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
    Output::open(args.destination.output.as_deref(), &read)?.fill_at_once(|| {
        let engine = args.solving.engine()?;
        let mut sheets = judging::load(&tests.files, &engine, &args.reading, &args.solving)?;
        if submissions.iter().any(|submission| !matches!(submission.kind, Kind::Saved(_))) {
            for (test, sheet) in
                tests.files.iter().zip(&mut sheets).filter(|(_, sheet)| sheet.batches(args.batch).count() == 1)
            {
                test.bytes.and(test.path.as_deref()).map_or(Ok(()), |path| sheet.keep_text(path))?;
            }
        }
        remark_on(&tests.files, &sheets);
        let (rules, progress) = (args.terms.rules(args.batch, args.max_failed_runs), Arc::new(Progress::default()));
        let grader = Grader { workshop: &workshop, jobs: engine.threads() };
        let meter = Meter::start(args.solving.workers.progress, progress.clone(), None);
        let grades =
            grade_all(&submissions, &sheets, &rules, &grader, policy.as_ref(), &progress).map_err(run_failure)?;
        drop(meter);
        let by = args.by.unwrap_or(if args.format == TextOrCsv::Csv { By::Case } else { By::Submission });
        let is_blamed = |grade: &Grade| by == By::Submission && grade.status() == Status::WrongAnswer;
        let mut budget = Budget::new(grades.iter().filter(|grade| is_blamed(grade)).count(), args.solving.timeout());
        let graded = submissions.iter().zip(grades).map(|(submission, grade)| {
            let batch = if matches!(submission.kind, Kind::Saved(_)) { 0 } else { args.batch };
            let suspects = if is_blamed(&grade) {
                blame(&sheets, &grade.marks, batch, &engine, &mut budget)
            } else {
                Suspects::default()
            };
            if suspects.gave_up {
                say(format!("{}: gave up naming the mistake: the time for that ran out", submission.name));
            }
            Graded { name: &submission.name, grade, misreadings: suspects.names }
        });
        let book = Gradebook { tests: &tests, sheets: &sheets, graded: graded.collect() };
        if let Some(folder) = &args.save_failures {
            save_failures(folder, &book, &read)?;
        }
        Ok((book.render(args.format, by), book.exit()))
    })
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

/// Reports tests that programs could misread, answer files that disagree with us, and cases that we could not decide.
fn remark_on(tests: &[Test], sheets: &[Sheet]) {
    for (test, sheet) in tests.iter().zip(sheets) {
        if !sheet.is_tidy() {
            say(format!(
                "warning: {} is fed to programs as it is, but is not in the statement's layout, so a right program \
                 may fail; `umpire extract --case 1..{}` writes a clean copy",
                test.name,
                sheet.records.len()
            ));
        }
        if let Some(path) = test.answer_path().filter(|path| path.is_file()) {
            let problem = std::fs::read(&path).map_or_else(
                |error| Some(format!("cannot be read: {error}")),
                |answers| judging::disagreement(sheet, &answers),
            );
            problem.into_iter().for_each(|problem| say(format!("warning: {} {problem}", show(&path))));
        }
        let unknown: Vec<_> = (1..)
            .zip(&sheet.verdicts)
            .filter(|(_, verdict)| **verdict == Verdict::Unknown)
            .map(|(case, _): (u64, _)| case.to_string())
            .collect();
        if !unknown.is_empty() {
            say(format!(
                "warning: {}: not decided within --solve-timeout, and so graded JE: case {}",
                test.name,
                unknown.join(", ")
            ));
        }
    }
}

/// Files are named after the submission's row and its name, so that no two share any.
fn save_failures(folder: &Path, book: &Gradebook<'_>, inputs: &[Test]) -> Result<(), Failure> {
    for (row, graded) in (1..).zip(&book.graded) {
        let Some(Evidence { input, execution }) = &graded.grade.evidence else { continue };
        let safe = graded
            .name
            .chars()
            .take(48)
            .map(|character| if character.is_alphanumeric() || ".-".contains(character) { character } else { '_' });
        let stem = format!("{row:02}-{}", safe.collect::<String>());
        let mut files = vec![("out", execution.output.clone()), ("err", execution.errors.clone())];
        if let Some((sheet, cases)) = input {
            let sheet = &book.sheets[*sheet];
            files.push(("in", sheet.input(cases.clone()).into_owned()));
            files.push(("ans", sheet.game.write_answers(&sheet.verdicts[cases.clone()])));
        }
        for (extension, content) in files {
            let path = folder.join(format!("{stem}.{extension}"));
            check_not_input(&path, inputs)?;
            write_file(&path, &content)?;
        }
    }
    Ok(())
}
