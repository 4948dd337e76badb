//! `umpire grade`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::Verdict;
use crate::cli::files::inputs::{Test, Tests};
use crate::cli::files::output::{Output, check_not_input, write_file};
use crate::cli::files::submissions::{Kind, Submission, read_output};
use crate::cli::flags::{Destination, Reading, Solving, TextOrCsv};
use crate::cli::judging::{Terms, run_failure};
use crate::cli::reports::gradebook::{By, Gradebook, Graded};
use crate::cli::terminal::console::{Meter, say, show};
use crate::cli::{Exit, Failure, judging};
use crate::grading::{Evidence, Execution, Grade, Grader, Program, Rules, Sheet, Status, blame, mark};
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
    let submissions = submissions(args, &tests.files)?;
    let others = submissions.iter().flat_map(Submission::files).chain(tests.files.iter().filter_map(Test::answer_path));
    let read: Vec<_> = tests.files.iter().cloned().chain(others.map(|path| Test::at(&path))).collect();
    if let Some(folder) = &args.save_failures {
        std::fs::create_dir_all(folder).map_err(Failure::io("create", folder))?;
    }
    Output::open(args.destination.output.as_deref(), &read)?.fill_at_once(|| {
        let engine = args.solving.engine()?;
        let sheets = judging::load(&tests.files, &engine, &args.reading, &args.solving)?;
        remark_on(args, &tests.files, &sheets);
        let rules = args.terms.rules(args.batch, args.max_failed_runs);
        let grades = grade_all(args, &submissions, &sheets, &rules, engine.threads())?;
        let by = args.by.unwrap_or(if args.format == TextOrCsv::Csv { By::Case } else { By::Submission });
        let graded = submissions.iter().zip(grades).map(|(submission, grade)| {
            let batch = if matches!(submission.kind, Kind::Saved(_)) { 0 } else { args.batch };
            let is_shown = by == By::Submission && grade.status() == Status::WrongAnswer;
            let misreadings = if is_shown {
                blame(&sheets, &grade.marks, batch, &engine, args.solving.timeout())
            } else {
                Vec::new()
            };
            Graded { name: &submission.name, grade, misreadings }
        });
        let book = Gradebook { tests: &tests, sheets: &sheets, graded: graded.collect() };
        if let Some(folder) = &args.save_failures {
            save_failures(folder, &book, &read)?;
        }
        Ok((book.render(args.format, by), book.exit()))
    })
}

fn submissions(args: &Args, tests: &[Test]) -> Result<Vec<Submission>, Failure> {
    let stdin_users = args.answers.iter().filter(|&path| path == Path::new("-")).count()
        + tests.iter().filter(|test| test.path.is_none()).count();
    if stdin_users > 1 {
        return Err("standard input can be read only once".into());
    }
    let saved = args.answers.iter().map(|path| Submission::saved(path, tests));
    let mut all = saved.chain(args.run.iter().map(|line| Submission::command(line))).collect::<Result<Vec<_>, _>>()?;
    for folder in &args.submissions {
        all.extend(Submission::sources(folder, args.submissions.len() == 1)?);
    }
    Ok(all)
}

/// Reports tests that programs could misread, answer files that disagree with us, and cases that we could not decide.
fn remark_on(args: &Args, tests: &[Test], sheets: &[Sheet]) {
    let runs_programs = !args.run.is_empty() || !args.submissions.is_empty();
    for (test, sheet) in tests.iter().zip(sheets) {
        if runs_programs && sheet.batches(args.batch).count() == 1 && !sheet.is_tidy() {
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

/// A grade for each submission, in order.
fn grade_all(
    args: &Args,
    submissions: &[Submission],
    sheets: &[Sheet],
    rules: &Rules,
    jobs: usize,
) -> Result<Vec<Grade>, Failure> {
    let launcher = judging::launcher()?;
    let grader = Grader { launcher: &launcher, jobs };
    let built = grader.each(submissions.len(), |index, runner| match &submissions[index].kind {
        Kind::Source(path, language) => {
            let named = |error: std::io::Error| std::io::Error::new(error.kind(), format!("{}: {error}", show(path)));
            Program::build(path, *language, rules.memory, runner).map(Some).map_err(named)
        }
        _ => Ok(None),
    });
    let built = built.map_err(run_failure)?;
    let programs = submissions.iter().zip(&built).filter_map(|pair| match pair {
        (Submission { kind: Kind::Command(program), .. }, _) | (_, Some(Ok(program))) => Some(program),
        _ => None,
    });
    let programs: Vec<_> = programs.collect();
    let progress = Arc::new(Progress::default());
    let meter = Meter::start(args.solving.workers.progress, progress.clone(), None);
    meter.expect((programs.len() * sheets.iter().map(|sheet| sheet.records.len()).sum::<usize>()) as u64);
    let mut runs = grader.grade(&programs, sheets, rules, &progress).map_err(run_failure)?.into_iter();
    let grade =
        |(submission, built): (&Submission, &Option<Result<Program, Execution>>)| match (&submission.kind, built) {
            (Kind::Saved(paths), _) => grade_saved(paths, sheets, rules.exact),
            (_, Some(Err(execution))) => {
                let marks = sheets.iter().map(|sheet| vec![Status::CompileError.into(); sheet.records.len()]).collect();
                Ok(Grade { marks, usage: None, evidence: Some(Evidence { input: None, execution: execution.clone() }) })
            }
            _ => Ok(runs.next().unwrap_or_default()),
        };
    submissions.iter().zip(&built).map(grade).collect()
}

fn grade_saved(paths: &[Option<PathBuf>], sheets: &[Sheet], exact: bool) -> Result<Grade, Failure> {
    let mut grade = Grade::default();
    for (place, (path, sheet)) in paths.iter().zip(sheets).enumerate() {
        let output = path.as_deref().map(read_output).transpose()?.unwrap_or_default();
        let marks = mark(sheet.game, &sheet.verdicts, &output, exact);
        if grade.evidence.is_none() && marks.iter().any(|mark| mark.status.is_failure()) {
            grade.evidence = Some(Evidence {
                input: Some((place, 0..marks.len())),
                execution: Execution { output, ..Execution::default() },
            });
        }
        grade.marks.push(marks);
    }
    Ok(grade)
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
            files.push(("in", sheet.input(cases.clone()).map_err(run_failure)?));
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
