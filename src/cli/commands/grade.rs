//! `umpire grade`

use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};

use crate::cli::console::{say, show};
use crate::cli::files::output::{Output, Reserved};
use crate::cli::flags::{CsvFlags, OutputFlags, ReadingFlags, SolvingFlags};
use crate::cli::judging::{RunFlags, prepare_to_run_programs};
use crate::cli::reports::grades::note::note;
use crate::cli::reports::grades::{self, By, Format, expected};
use crate::cli::{Exit, Failure, system};
use crate::files::Footprint;
use crate::grading::{
    FailuresFolder, FeedbackFolder, GradeOptions, GradeSheet, Gradebook, Grading, Origin, Request, Site, Status,
};
use crate::input::archive::plain_path;
use crate::results::count_of;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("graded").args(["answers", "run", "submissions", "class", "source"]).required(true).multiple(true))]
pub struct Args {
    /// Test files, or folders to search for .in files [default: standard input]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// A saved output, a folder of them named after the tests, or a .csv or .jsonl with the columns case and verdict
    #[arg(long, value_name = "PATH")]
    answers: Vec<PathBuf>,
    /// A shell command that reads a test and writes its answers
    #[arg(long, value_name = "COMMAND")]
    run: Vec<String>,
    /// A course site's download, or a folder or a zip in which each file or folder is one submission
    #[arg(long, value_name = "DIR|ZIP")]
    class: Vec<PathBuf>,
    /// How the files of --class are named
    #[arg(long, value_name = "NAME", default_value = "auto")]
    site: Site,
    /// A source file, or a folder or a zip that is one program
    #[arg(long, value_name = "PATH")]
    source: Vec<PathBuf>,
    /// A folder to search for source files, each of them one submission
    #[arg(long, value_name = "DIR")]
    submissions: Vec<PathBuf>,
    /// Read --submissions as a problem package's, and fail unless each does what its folder says
    #[arg(long, requires = "submissions", conflicts_with_all = ["answers", "run", "class", "source"])]
    expect: bool,
    /// The kind of report
    #[arg(long, default_value = "text")]
    format: Format,
    /// What a row is [default: submission for text, and otherwise case]
    #[arg(long)]
    by: Option<By>,
    /// Give each subfolder of the tests these points, which it earns only if all its cases pass
    #[arg(long, value_name = "GROUP=N", value_delimiter = ',', value_parser = group_points)]
    points: Vec<(String, f64)>,
    /// Also write a row for each submission to FILE, in the format of its extension: csv, jsonl, html or txt
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(report_file))]
    report: Vec<(PathBuf, Format)>,
    /// Also write how often each submission gave each answer, by the right verdict and the wall or size, to FILE as CSV
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
    /// Copy a grade sheet from Moodle or Canvas to NAME.graded.csv, with the points filled in
    #[arg(long, value_name = "SHEET", requires = "points")]
    fill: Option<PathBuf>,
    /// The heading of the sheet's column for the points
    #[arg(long, value_name = "NAME", default_value = "Grade", requires = "fill")]
    fill_column: String,
    /// Cases in one run; 0 feeds each file whole, as --expect does
    #[arg(long, value_name = "N", default_value_t = 20, default_value_if("expect", "true", "0"))]
    batch: usize,
    /// Skip the rest of a group, or of all tests without --points, after N runs crash or break a limit; 0 never does, as under --expect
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
    csv: CsvFlags,
    #[command(flatten)]
    destination: OutputFlags,
    #[command(flatten)]
    reading: ReadingFlags,
    #[command(flatten)]
    solving: SolvingFlags,
}

fn group_points(text: &str) -> Result<(String, f64), &'static str> {
    let pair =
        text.rsplit_once('=').and_then(|(group, points)| Some((group.trim().to_owned(), points.trim().parse().ok()?)));
    pair.filter(|(group, _)| !group.is_empty()).ok_or("expected GROUP=N, such as easy=20 or hard=12.5")
}

fn report_file(path: PathBuf) -> Result<(PathBuf, Format), &'static str> {
    let format = match plain_path(&path).extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("csv") => Format::Csv,
        Some("jsonl") => Format::Jsonl,
        Some("html" | "htm") => Format::Html,
        Some("txt") => Format::Text,
        _ => return Err("the extension gives the format, and has to be .csv, .jsonl, .html or .txt"),
    };
    Ok((path, format))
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
        submissions.extend(self.source.iter().cloned().map(Origin::Source));
        let mut secrets: Vec<_> = self.folders().chain(&self.destination.output).chain(&self.fill).cloned().collect();
        secrets.extend(
            self.report.iter().map(|(path, _)| path.clone()).chain(self.fill.as_deref().map(GradeSheet::copy_path)),
        );
        secrets.extend(self.summary.clone());
        let request = Request {
            tests: self.paths.clone(),
            submissions,
            package,
            options: GradeOptions {
                site: self.site,
                points: self.points.clone(),
                ..self.running.options(self.batch, self.max_failed_runs)
            },
            secrets,
            plan: self.solving.plan(&self.reading),
            jobs: self.solving.workers.count(),
            keeps_cases: self.folders().next().is_some() || self.summary.is_some(),
        };
        self.folders().try_for_each(|folder| request.check_outside_classes(folder))?;
        Ok(request)
    }
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    args.destination.warn_if_extension_differs(args.format);
    let (cancel, observer) = (prepare_to_run_programs(), args.solving.workers.observer());
    let grading = Grading::prepare(args.request()?, &cancel, observer)?;
    let mut footprint = Footprint::reading(grading.read.iter().chain(&args.fill));
    let output = Reserved::new(args.destination.output.as_deref(), "-o", &mut footprint)?;
    let reserve =
        |(path, _): &(PathBuf, _)| Reserved::new(Some(path), &format!("--report {}", show(path)), &mut footprint);
    let reports = args.report.iter().map(reserve).collect::<Result<Vec<_>, _>>()?;
    let summary =
        args.summary.as_deref().map(|path| Reserved::new(Some(path), "--summary", &mut footprint)).transpose()?;
    let sheet = args.fill.as_deref().map(|path| read_sheet(args, path, &grading, &mut footprint)).transpose()?;
    let (submissions, force) = (&grading.submissions, args.destination.force);
    let failures =
        args.save_failures.as_ref().map(|path| FailuresFolder::open(path, submissions, &mut footprint, force));
    let failures = failures.transpose()?;
    let feedback = args
        .feedback
        .as_ref()
        .map(|path| FeedbackFolder::open(path, submissions, grading.groups.all.len(), &mut footprint, force));
    let feedback = feedback.transpose()?;
    let reports = reports.into_iter().map(Reserved::open).collect::<Result<Vec<_>, _>>()?;
    let summary = summary.map(Reserved::open).transpose()?;
    let sheet = sheet.map(|(sheet, copy)| copy.open().map(|copy| (sheet, copy))).transpose()?;
    output.open()?.ignore_broken_pipe(true).fill(|output| {
        let engine = args.solving.engine()?;
        output.compress_on(&engine);
        let mut book = grading.run(&engine)?;
        if args.by() == By::Submission || !reports.is_empty() {
            grading.name_mistakes(&mut book, &engine)?;
        }
        let review = grading.review_package(&book)?;
        let (closing, exit) =
            review.map_or_else(|| (String::new(), exit(&book)), |review| expected::closing(&book, &review));
        write_report(args, &book, &closing, output)?;
        for (file, &(_, format)) in reports.into_iter().zip(&args.report) {
            file.fill(|file| grades::write(&book, format, By::Submission, &closing, args.csv.bom, file))?;
        }
        if let Some(file) = summary {
            file.fill_at_once(|| Ok((args.csv.with_bom(book.confusion_csv(&cancel)?), ())))?;
        }
        if let Some((sheet, copy)) = sheet {
            let points: Vec<_> = book.graded.iter().map(|graded| book.groups.earned(&graded.grade)).collect();
            for (graded, _) in book.graded.iter().zip(&points).filter(|(_, points)| points.is_none()) {
                observer.warn(format!(
                    "{} was not fully judged, so the sheet gets no points for it",
                    graded.submission.name
                ));
            }
            copy.fill_at_once(|| Ok((sheet.filled(&points, args.csv.bom)?, ())))?;
        }
        failures.map(|folder| folder.write(&book, &cancel, observer)).transpose()?;
        if let Some(folder) = feedback {
            let examples = grading.find_examples(&book, &engine)?;
            let context = || engine.context(args.solving.timeout());
            folder.write(
                &book,
                &examples,
                |graded, examples| note(&book, graded, examples, context),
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

/// Reads the sheet of `--fill`, and reserves its filled copy.
fn read_sheet(
    args: &Args,
    path: &Path,
    grading: &Grading<'_>,
    footprint: &mut Footprint,
) -> Result<(GradeSheet, Reserved), Failure> {
    let copy = GradeSheet::copy_path(path);
    let reserved = Reserved::new(Some(&copy), "--fill", footprint)?;
    let sheet = GradeSheet::read(path, &args.fill_column, &grading.submissions, args.solving.workers.observer())?;
    if sheet.copy_would_overwrite_other_file() && !args.destination.force {
        return Err(format!(
            "{} exists, and differs from {} in more than the points; --force replaces it",
            show(&copy),
            show(path)
        )
        .into());
    }
    Ok((sheet, reserved))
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

/// Writes the main report, and perhaps a one-line tally to standard error. `closing` is the review of `--expect`. It
/// ends a text report, and goes to standard error with any other format.
fn write_report(args: &Args, book: &Gradebook<'_>, closing: &str, output: &mut Output) -> Result<(), Failure> {
    grades::write(book, args.format, args.by(), closing, args.csv.bom, output)?;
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
