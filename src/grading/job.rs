//! One grading from start to end: finding the tests and the submissions, and then solving, building and running.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use super::blame::{Budget, blame};
use super::class::Class;
use super::course::ClassReader;
use super::find::{Origin, find};
use super::gradebook::{Gradebook, Graded};
use super::grader::Grader;
use super::marking::marks::disagreement;
use super::marking::status::Status;
use super::miscount::warn_of_miscounts;
use super::options::GradeOptions;
use super::package::expectation::Expectation;
use super::package::review::{Review, review};
use super::package::settings::PackageSettings;
use super::package::{self, is_validator_test};
use super::points::Groups;
use super::process::confinement::policy::Policy;
use super::process::runner::{Workshop, cannot_run};
use super::rules::Rules;
use super::saved::Saved;
use super::solved::SolvedTests;
use super::stress::example::{Example, ExampleFinder};
use super::stress::killer_feed::KillerFeed;
use super::submissions::Submission;
use super::submissions::compiler::Builder;
use super::submissions::program::files_named_in;
use crate::files::{Observer, TestFile, TestFiles};
use crate::game_core::Cancel;
use crate::input::{refusal, show};
use crate::pipeline::{Engine, Plan, Progress};

/// The most bytes of records that are kept only to name mistakes, as they are when no program is run. Naming mistakes
/// has a time budget, which would not cover more.
const ROOM_FOR_NAMING_MISTAKES: u64 = 64 << 20;

/// What to grade, and how.
pub struct Request {
    /// Test files, or folders to search for them.
    pub tests: Vec<PathBuf>,
    pub submissions: Vec<Origin>,
    /// The `submissions` folder of a problem package, if that is what is graded.
    pub package: Option<PathBuf>,
    pub options: GradeOptions,
    /// Other files and folders that programs must not read, such as the reports.
    pub secrets: Vec<PathBuf>,
    /// How to read and solve the tests.
    pub plan: Plan,
    /// How many programs run at once.
    pub jobs: usize,
    /// Whether to keep the cases' records however large they are. Writing out failing cases and counting cases by
    /// extent both need them.
    pub keeps_cases: bool,
}

/// A grading that is ready to run. Everything has been found, and nothing has been solved or built.
pub struct Grading<'a> {
    request: Request,
    tests: TestFiles,
    /// When each test's file was last changed, as of the start of the grading.
    modified: Vec<Option<SystemTime>>,
    pub groups: Groups,
    pub submissions: Vec<Submission>,
    /// For a package, its settings and what it expects of each submission.
    package: Option<(PackageSettings, Vec<Expectation>)>,
    /// Every file and folder that the grading reads.
    pub read: Vec<PathBuf>,
    policy: Option<Policy>,
    workshop: Workshop,
    observer: &'a dyn Observer,
}

impl<'a> Grading<'a> {
    pub fn prepare(request: Request, cancel: &Cancel, observer: &'a dyn Observer) -> io::Result<Self> {
        let mut tests = TestFiles::find(&request.tests, observer)?;
        if request.package.is_some() {
            tests.files.retain(|test| !is_validator_test(test.as_ref(), &request.tests));
        }
        tests.check_exist()?;
        let workshop = Workshop::new(cancel)?;
        let languages = request.options.read_languages(cancel)?;
        let groups = Groups::new(&request.options.points, &tests.files, &request.tests)?;
        let reader = ClassReader { site: request.options.site, languages: &languages, workshop: &workshop, observer };
        let mut found = find(&request.submissions, &tests.files, &reader)?;
        let mut package = None;
        if let Some(folder) = &request.package {
            let (submissions, expectations) = package::submissions(folder, &languages, observer)?.into_iter().unzip();
            found = vec![submissions];
            package = Some((PackageSettings::beside(folder)?, expectations));
        }

        let mut read: Vec<_> = tests.files.iter().map(|test| test.as_ref().to_owned()).collect();
        read.extend(tests.files.iter().filter_map(TestFile::answer_path));
        read.extend(found.iter().flatten().flat_map(Submission::files));
        read.extend(request.options.languages.clone());
        read.extend(
            request
                .submissions
                .iter()
                .filter(|origin| matches!(origin, Origin::Class(_)))
                .filter_map(Origin::path)
                .cloned(),
        );
        let named = request.submissions.iter().filter_map(Origin::path).chain(&request.package);
        let secrets = named.chain(&request.tests).chain(&request.secrets).chain(&read).cloned();
        let has_sources = found.iter().flatten().any(|one| !one.is_saved());
        let policy = request.options.policy(has_sources, &workshop, secrets.chain(["/dev/stdin".into()]), observer)?;
        // Commands are added last, because confining them needs the policy, and their own files must not be among the
        // policy's secrets.
        for (origin, submissions) in request.submissions.iter().zip(&mut found) {
            if let Origin::Command(line) = origin {
                submissions
                    .push(Submission::command(line, request.options.command(line, &languages, policy.as_ref())?));
                read.extend(files_named_in(line, &languages));
            }
        }
        read.extend(request.package.iter().flat_map(|folder| PackageSettings::files_beside(folder)));
        let submissions = found.into_iter().flatten().collect();
        let modified = tests.files.iter().map(modified).collect();
        Ok(Self { request, tests, modified, groups, submissions, package, read, policy, workshop, observer })
    }

    /// Solves the tests, and builds and runs the submissions. If the grading is cancelled while programs run, the gradebook
    /// has what was finished.
    pub fn run(&self, engine: &Arc<Engine>) -> io::Result<Gradebook<'_>> {
        let (solved, rules, grader) = (self.solve_tests(engine)?, self.rules(), self.grader());
        if self.runs_programs() {
            rules.warn_of_low_stack(self.observer);
        }
        let builder = Builder::new(&self.workshop, self.policy.as_ref(), rules, &solved.games())?;
        let mut class = Class::new(&self.submissions, &grader, builder);
        self.observer.during("build", |progress| class.build(progress)).map_err(cannot_run)?;
        let (grades, outcome) =
            self.observer.during("case", |progress| class.grade(&solved, &self.groups, &rules, engine, progress));
        if !self.workshop.cancel.is_cancelled() {
            // A refusal, such as of a row in a table of answers, is not the machine's fault.
            outcome
                .map_err(|error| if error.kind() == io::ErrorKind::InvalidInput { error } else { cannot_run(error) })?;
        }
        let graded = self.submissions.iter().zip(class.into_built()).zip(grades);
        let graded =
            graded.map(|((submission, built), grade)| Graded { submission, built, grade, misreadings: Vec::new() });
        let book = Gradebook { tests: &self.tests, groups: &self.groups, solved, rules, graded: graded.collect() };
        let warned = warn_of_miscounts(&book, self.observer);
        if self.workshop.cancel.is_cancelled() { Ok(book) } else { warned.map(|()| book) }
    }

    /// Fills in the misreadings that explain each submission's wrong answers.
    pub fn name_mistakes(&self, book: &mut Gradebook<'_>, engine: &Arc<Engine>) -> io::Result<()> {
        let wrong: Vec<_> =
            book.graded.iter_mut().filter(|graded| graded.grade.status() == Status::WrongAnswer).collect();
        if !wrong.is_empty() && self.defers_records() {
            if let Some(test) = self.changed_test() {
                self.observer.warn(format!("{} has changed since it was solved, so no mistake is named", test.name));
                return Ok(());
            }
            let plan = self.request.plan.clone();
            let read = book.solved.read_records(&self.tests.files, ROOM_FOR_NAMING_MISTAKES, engine, plan);
            // A grading that is cancelled still reports its grades.
            if !self.workshop.cancel.is_cancelled() {
                read?;
            }
        }
        let mut budget = Budget::new(wrong.len(), self.timeout());
        for Graded { submission, grade, misreadings, .. } in wrong {
            let batch = if submission.is_saved() { 0 } else { book.rules.batch };
            let suspects = blame(&book.solved, grade, batch, engine, &mut budget)?;
            if suspects.gave_up && !self.workshop.cancel.is_cancelled() {
                self.observer.say(format!("{}: gave up naming the mistake: it would take too long", submission.name));
            }
            *misreadings = suspects.names;
        }
        Ok(())
    }

    /// If a package was graded, checks that each submission does what its folder says, and suggests a time limit.
    pub fn review_package(&self, book: &Gradebook<'_>) -> io::Result<Option<Review>> {
        let package = self.package.as_ref().filter(|_| !self.workshop.cancel.is_cancelled());
        let review = package.map(|(settings, expectations)| review(book, expectations, settings, &self.workshop));
        review.transpose().map_err(cannot_run)
    }

    /// For each submission, the failures that its feedback shows.
    pub fn find_examples(&self, book: &Gradebook<'_>, engine: &Arc<Engine>) -> io::Result<Vec<Vec<Example>>> {
        let killers = book.solved.games().into_iter().map(|game| KillerFeed::new(game, 1, None, engine)).collect();
        let (finder, grader) = (ExampleFinder { book, engine, timeout: self.timeout(), killers }, self.grader());
        let find =
            |progress: &Progress| grader.map(&book.graded, progress, |graded, runner| finder.examples(graded, runner));
        self.observer.during("note", find).map_err(cannot_run)
    }

    fn runs_programs(&self) -> bool {
        self.submissions.iter().any(|submission| !submission.is_saved())
    }

    /// Whether the records are left in the tests' files until a mistake has to be named. They are if nothing else needs
    /// them, and every test is a regular file, which can be read again.
    fn defers_records(&self) -> bool {
        !self.runs_programs() && !self.request.keeps_cases && self.tests.files.iter().all(|test| test.bytes.is_some())
    }

    /// The first test whose file has changed since the grading started.
    fn changed_test(&self) -> Option<&TestFile> {
        let mut tests = self.tests.files.iter().zip(&self.modified);
        tests.find(|&(test, &before)| modified(test) != before).map(|(test, _)| test)
    }

    fn grader(&self) -> Grader<'_> {
        Grader { workshop: &self.workshop, jobs: self.request.jobs }
    }

    /// The time that umpire's solver may spend on a case.
    fn timeout(&self) -> Option<Duration> {
        self.request.plan.timeout
    }

    /// The rules of a run. A package has its own limits, which the options override. Judges of packages give every
    /// language the same time, and do not define `ONLINE_JUDGE`.
    fn rules(&self) -> Rules {
        let given = &self.request.options;
        let Some((settings, _)) = &self.package else { return given.rules() };
        let options = GradeOptions {
            time_limit: given.time_limit.or(settings.time_limit),
            memory_limit_mib: given.memory_limit_mib.or(settings.memory_mib),
            output_limit_mib: given.output_limit_mib.or(settings.output_mib),
            ..given.clone()
        };
        Rules { has_time_factors: false, defines_online_judge: false, ..options.rules() }
    }

    /// Solves the tests. Warns of tests that a program could misread, of answer files that disagree with our verdicts, and
    /// of cases that we could not decide.
    fn solve_tests(&self, engine: &Arc<Engine>) -> io::Result<SolvedTests> {
        let runs_programs = self.runs_programs();
        let room = if runs_programs || self.request.keeps_cases {
            u64::MAX
        } else if self.defers_records() {
            0
        } else {
            ROOM_FOR_NAMING_MISTAKES
        };
        let mut solved = SolvedTests::solve(&self.tests.files, room, engine, self.request.plan.clone(), self.observer)?;
        for (index, file) in self.tests.files.iter().enumerate() {
            self.workshop.cancel.check()?;
            let cases = solved.get(index).len();
            let batch = solved.get(index).batch_len(self.request.options.batch);
            let is_fed_whole = runs_programs && (1..=batch).contains(&cases);
            if let Some(path) = file.bytes.and(file.path.as_deref()).filter(|_| is_fed_whole)
                && !solved.keep_text(index, path)?
            {
                self.observer.warn(format!(
                    "{} is fed to programs as it is, but is not in the statement's layout, so a right program \
                     may fail; `umpire extract --case 1..{cases}` writes a clean copy",
                    file.name
                ));
            }
            if let Some(path) = file.bytes.and(file.path.as_deref()).filter(|_| runs_programs) {
                solved.keep_layout(index, path)?;
            }
            let test = solved.get(index);
            if let Some(path) = file.answer_path().filter(|path| path.is_file()) {
                let answers = Saved::at(&path, &self.workshop.cancel)?;
                let difference = engine.install(|| disagreement(test, &answers));
                self.workshop.cancel.check()?;
                match difference {
                    Ok(None) => {}
                    Ok(Some(difference)) => self.observer.warn(format!("{} {difference}", show(&path))),
                    Err(error) => self.observer.warn(error),
                }
            }
            if test.unknown().count > 0 {
                let cases = test.unknown().worded(u64::to_string);
                self.observer
                    .warn(format!("{}: not decided within --solve-timeout, and so graded JE: case {cases}", file.name));
            }
        }
        Ok(solved)
    }
}

/// When a test's file was last changed.
fn modified(test: &TestFile) -> Option<SystemTime> {
    test.path.as_ref()?.metadata().ok()?.modified().ok()
}

impl Request {
    /// Refuses an output folder that is inside a `--class` folder, where a later grading would take it for a
    /// submission.
    pub fn check_outside_classes(&self, folder: &Path) -> io::Result<()> {
        let real = crate::files::real_path;
        let holds_it =
            |origin: &&Origin| matches!(origin, Origin::Class(class) if real(folder).starts_with(real(class)));
        match self.submissions.iter().find(holds_it).and_then(Origin::path) {
            Some(class) => Err(refusal(format!(
                "{} is within --class {}, which is for submissions alone",
                show(folder),
                show(class)
            ))),
            None => Ok(()),
        }
    }
}
