//! `umpire grade`

use std::path::PathBuf;

use crate::cli::console::say;
use crate::cli::files::output::{Output, Reserved};
use crate::cli::flags::{OutputFlags, ReadingFlags, SolvingFlags};
use crate::cli::judging::{RunFlags, prepare_to_run_programs};
use crate::cli::reports::grades::note::note;
use crate::cli::reports::grades::{self, By, Format, expected};
use crate::cli::{Exit, Failure, system};
use crate::files::Footprint;
use crate::grading::{FailuresFolder, FeedbackFolder, Gradebook, Grading, Origin, Request, Status};
use crate::results::count_of;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("graded").args(["answers", "run", "submissions", "class"]).required(true).multiple(true))]
pub struct Args {
    /// TestFile files, or folders to search for .in files [default: standard input]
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
    running: RunFlags,
    #[command(flatten)]
    destination: OutputFlags,
    #[command(flatten)]
    reading: ReadingFlags,
    #[command(flatten)]
    solving: SolvingFlags,
}

impl Args {
    /// The folders of `--save-failures` and `--feedback`.
    fn folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.save_failures.iter().chain(&self.feedback)
    }

    fn by(&self) -> By {
        self.by.unwrap_or(if matches!(self.format, Format::Text | Format::Html) { By::Submission } else { By::Case })
    }

    fn request(&self) -> Result<Request, Failure> {
        let package = match &self.submissions[..] {
            [folder] if self.expect => Some(folder.clone()),
            _ if self.expect => return Err("--expect takes the one --submissions folder of a package".into()),
            _ => None,
        };
        let mut submissions: Vec<_> = self.answers.iter().cloned().map(Origin::Answers).collect();
        submissions.extend(self.run.iter().cloned().map(Origin::Command));
        submissions.extend(self.class.iter().cloned().map(Origin::Class));
        submissions.extend(self.submissions.iter().filter(|_| !self.expect).cloned().map(Origin::SourceFiles));
        let request = Request {
            tests: self.paths.clone(),
            submissions,
            package,
            options: self.running.options(self.batch, self.max_failed_runs),
            secrets: self.folders().chain(&self.destination.output).cloned().collect(),
            plan: self.solving.plan(&self.reading),
            jobs: self.solving.workers.count(),
            keeps_cases: self.folders().next().is_some(),
        };
        self.folders().try_for_each(|folder| request.check_outside_classes(folder))?;
        Ok(request)
    }
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    args.destination.warn_if_extension_differs(args.format);
    let (cancel, observer) = (prepare_to_run_programs(), args.solving.workers.observer());
    let grading = Grading::prepare(args.request()?, &cancel, observer)?;
    let mut footprint = Footprint::reading(&grading.read);
    let output = Reserved::new(args.destination.output.as_deref(), "-o", &mut footprint)?;
    let (submissions, force) = (&grading.submissions, args.destination.force);
    let failures =
        args.save_failures.as_ref().map(|path| FailuresFolder::open(path, submissions, &mut footprint, force));
    let failures = failures.transpose()?;
    let feedback = args.feedback.as_ref().map(|path| FeedbackFolder::open(path, submissions, &mut footprint, force));
    let feedback = feedback.transpose()?;
    output.open()?.ignore_broken_pipe(true).fill(|output| {
        let engine = args.solving.engine()?;
        let mut book = grading.run(&engine)?;
        if args.by() == By::Submission || feedback.is_some() {
            grading.name_mistakes(&mut book, &engine)?;
        }
        let review = grading.review_package(&book)?;
        let (closing, exit) =
            review.map_or_else(|| (String::new(), exit(&book)), |review| expected::closing(&book, &review));
        report(args, &book, &closing, output)?;
        failures.map(|folder| folder.write(&book, &cancel, observer)).transpose()?;
        if let Some(folder) = feedback {
            let examples = grading.find_examples(&book, &engine)?;
            let context = || engine.context(args.solving.timeout());
            folder.write(
                &book,
                &examples,
                |graded, example| note(&book, graded, example, &mut context()),
                &cancel,
                observer,
            )?;
        }
        let faults = book.toolchain_faults();
        for (fault, &count) in &faults {
            say(format!("error: {} not graded: {fault}", count_of(count, "submission")));
        }
        Ok(if faults.is_empty() { exit } else { Exit::ERROR })
    })
}

fn exit(book: &Gradebook<'_>) -> Exit {
    let statuses = || book.graded.iter().map(|graded| graded.grade.status());
    if statuses().any(Status::is_failure) {
        Exit::FAILED
    } else if statuses().any(|status| status == Status::JudgeError) {
        Exit::UNKNOWN
    } else {
        Exit::DONE
    }
}

/// Writes the report. `closing` ends a text report, and goes to standard error with any other format.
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
