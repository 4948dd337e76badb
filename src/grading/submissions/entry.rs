//! Choosing a submission's entry point, the file that it starts in, and the way to start it. The candidates are built,
//! and tried on small tests.
//!
//! A [`Unit`] is one source file, and a `unit` of type `usize` is an index into [`Sources::units`].

use std::fs;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::Arc;

use super::build::build;
use super::build_folder::BuildFolder;
use super::compiler::{BUILD_LIMITS, Builder, Compiler};
use super::language::Language;
use super::objects::Objects;
use super::placeholders::Values;
use super::program::Program;
use super::source::{AuthorFile, SourceCode, listed, numbered_copy};
use super::units::{Sources, Unit};
use crate::grading::marking::compare::Got;
use crate::grading::marking::words::Spacing;
use crate::grading::process::execution::Execution;
use crate::grading::process::protocol::{Launch, Place};
use crate::grading::process::runner::Runner;
use crate::grading::rules::Rules;
use crate::input::{printable, show};
use crate::storage::Spill;

/// At most this many candidates are built and tried, the most preferred first.
const MAX_CANDIDATES: usize = 50;

/// The result of building a submission.
pub struct Built {
    /// The name and the language of the entry point. `None` if no entry point could be chosen.
    pub entry: Option<(String, Arc<Language>)>,
    pub program: Result<Program, Unbuilt>,
    /// Whether other work on the machine may have changed the result, so that the build should be repeated alone.
    pub is_doubtful: bool,
}

/// Why a submission has no program.
pub enum Unbuilt {
    /// The compiler's run that failed.
    Failed(Execution),
    /// Its files cannot be read, or it has no clear entry point.
    Unfit(String),
    /// The name of a command that is not installed.
    MissingTool(String),
}

/// How a program did on a small test, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Trial {
    /// The program did not find a module, which suggests that it was started in the wrong way.
    CannotImport,
    /// The program printed nothing and exited without an error.
    Silent,
    /// It did not build, or crashed, or printed something other than one verdict for each case.
    Malformed,
    /// The program printed a verdict for each case, but failed the test.
    Wrong,
    Right,
}

/// A possible entry point, with the result of its build. If it was built but did not have to be tried, `trial` is
/// [`Trial::CannotImport`].
struct Candidate {
    unit: usize,
    program: Result<Program, Unbuilt>,
    trial: Trial,
}

/// A sort key that puts the preferred candidates first: (is a test, is not named `main`, is imported by another file).
fn rank(unit: &Unit<'_>) -> (bool, bool, bool) {
    (unit.is_test, !unit.stem().trim_matches('_').eq_ignore_ascii_case("main"), unit.is_imported)
}

impl Builder<'_> {
    /// Builds a submission in a folder of its own. An error is never the submission's fault.
    pub fn build(&self, source: &SourceCode, runner: &mut Runner<'_>) -> io::Result<Built> {
        let mut compiler = Compiler::new(self, runner);
        let chosen = match Sources::read(source)? {
            Ok(sources) => choose(&sources, &mut compiler)?.map(|Candidate { unit, program, .. }| {
                ((show(sources.units[unit].name), sources.units[unit].language.clone()), program)
            }),
            Err(reason) => Err(reason),
        };
        let (entry, program) = match chosen {
            Ok((entry, program)) => (Some(entry), program),
            Err(reason) => (None, Err(Unbuilt::Unfit(reason))),
        };
        Ok(Built { entry, program, is_doubtful: compiler.is_doubtful })
    }

    /// Builds and runs the language's `trivial` program as if it were a submission. Returns a message if the build or
    /// the run fails, since the toolchain is then at fault.
    pub fn toolchain_fault(&self, language: &Arc<Language>, runner: &mut Runner<'_>) -> io::Result<Option<String>> {
        let Some(trivial) = &language.trivial else { return Ok(None) };
        let (folder, name) = (self.workshop.new_folder()?, Path::new("Main").with_extension(&language.extensions[0]));
        let path = folder.path().join(&name);
        fs::write(&path, trivial)?;
        let file = AuthorFile { name, path: path.clone(), language: Some(language.clone()) };
        let execution = match self.build(&SourceCode { path, files: vec![file], is_lone: true }, runner)?.program {
            Ok(program) => runner.run(&program.launch, &Spill::default(), BUILD_LIMITS)?,
            Err(Unbuilt::Failed(execution)) => execution,
            Err(_) => return Ok(None),
        };
        let Some((_, cause)) = &execution.failure else { return Ok(None) };
        let tool = language.tools().next().unwrap_or_default();
        let advice = if self.policy.is_some() { "; if it works outside the sandbox, use --sandbox off" } else { "" };
        let cause = execution.main_error_line().unwrap_or_else(|| cause.clone());
        Ok(Some(format!("{tool} fails even on a trivial program: {cause}{advice}")))
    }
}

/// Chooses the entry point, and returns it with the result of its build. If no single candidate is best, the inner
/// error is a message that lists those that tie.
fn choose(sources: &Sources<'_>, compiler: &mut Compiler<'_, '_>) -> io::Result<Result<Candidate, String>> {
    let units = &sources.units;
    let mut objects = Objects::compile_all(sources, compiler)?;
    let can_start = |&unit: &usize| {
        objects.as_ref().and_then(|objects| objects.defines_main(unit)).unwrap_or(units[unit].may_be_entry)
    };
    let mut starts: Vec<_> = (0..units.len()).filter(can_start).collect();
    if starts.is_empty() {
        starts.extend(0..units.len());
    }
    starts.sort_by_key(|&unit| rank(&units[unit]));
    starts.truncate(MAX_CANDIDATES);

    // Candidates of equal rank are tried as a group, the best rank first. The first group in which a candidate prints
    // verdicts wins, and later groups are not tried. If no group wins, the first group is kept.
    let mut preferred = None;
    for group in starts.chunk_by(|&first, &second| rank(&units[first]) == rank(&units[second])) {
        let mut tried = Vec::new();
        for &unit in group {
            tried.push(try_out(sources, unit, starts.len() > 1, objects.as_mut(), compiler)?);
        }
        // A `main` that does not build must not be replaced by, say, the slow solution that its author tested it
        // against.
        let is_broken_main = matches!(&tried[..], [only] if only.program.is_err() && !rank(&units[only.unit]).1);
        if tried.iter().any(|candidate| candidate.trial >= Trial::Wrong) {
            tried.retain(|candidate| candidate.trial >= Trial::Wrong);
            preferred = Some(tried);
            break;
        } else if preferred.is_none() {
            preferred = Some(tried);
            if is_broken_main {
                break;
            }
        }
    }
    let mut left = preferred.unwrap_or_default();
    if left.iter().any(|candidate| candidate.trial != Trial::Silent) {
        left.retain(|candidate| candidate.trial != Trial::Silent);
    }
    // If no candidate prints verdicts, a candidate that does not build is likely the solution, and the author needs to
    // see its error.
    if left.iter().any(|candidate| candidate.program.is_err()) {
        left.retain(|candidate| candidate.program.is_err());
    }
    // Of numbered copies, such as `sol.py` and `sol (1).py`, only the highest number stays.
    let copy_of = |candidate: &Candidate| numbered_copy(&units[candidate.unit].name.to_string_lossy());
    let copies: Vec<_> = left.iter().map(copy_of).collect();
    left.retain(|candidate| {
        let (name, number) = copy_of(candidate);
        !copies.iter().any(|(other, higher)| *other == name && *higher > number)
    });
    // Copies of one file, such as one in a zip and one beside it, are the same program.
    left.dedup_by_key(|candidate| &units[candidate.unit].bytes);
    Ok(match <[Candidate; 1]>::try_from(left) {
        Ok([only]) => Ok(only),
        Err(left) => {
            let names = listed(left.iter().map(|candidate| units[candidate.unit].name));
            Err(format!("no clear entry point among {names}; name just one of them main"))
        }
    })
}

/// Builds the program that starts in `unit`. If there are other candidates (`has_rivals`), or several ways to start the
/// program, this also tries it on the small tests and keeps the best way.
fn try_out(
    sources: &Sources<'_>,
    unit: usize,
    has_rivals: bool,
    objects: Option<&mut Objects<'_>>,
    compiler: &mut Compiler<'_, '_>,
) -> io::Result<Candidate> {
    let language = sources.units[unit].language;
    let failed = |why| Ok(Candidate { unit, program: Err(why), trial: Trial::Malformed });
    if let Err(tool) = language.toolchain() {
        return failed(Unbuilt::MissingTool(printable(tool)));
    }
    let compiled = match objects.filter(|objects| objects.has(unit)) {
        Some(objects) => objects.link(unit, compiler)?,
        None => build(sources, unit, compiler)?,
    };
    let folder = match compiled {
        Ok(folder) => folder,
        Err(execution) => return failed(Unbuilt::Failed(execution)),
    };
    let launches = launches(sources, unit, &folder, compiler.builder)?;
    let command = Path::new(&launches[0].words[0]);
    let is_executable = command.metadata().is_ok_and(|file| file.permissions().mode() & 0o100 != 0);
    if command.starts_with(folder.folder.path()) && !is_executable {
        return failed(Unbuilt::Failed(Execution::with_message("error: it builds into a library, and not a program")));
    }

    let mut program = Program::new(launches[0].clone(), Some(language), Some(folder.folder));
    // The best pair of trials so far, and the index of the launch that gave it.
    let mut best = ([Trial::CannotImport; 2], 0);
    for (index, launch) in launches.iter().enumerate().filter(|_| has_rivals || launches.len() > 1) {
        program.launch = launch.clone();
        let trials = try_on_samples(&program, launches.len() > 1, compiler)?;
        if trials > best.0 {
            best = (trials, index);
        }
        if trials == [Trial::Right; 2] {
            break;
        }
    }
    program.launch = launches[best.1].clone();
    Ok(Candidate { unit, program: Ok(program), trial: best.0[0] })
}

/// The ways to start a built program: as a script or as a module, and beside its data files or in an empty folder.
///
/// The empty folder is for a program that would read a leftover `input.txt` in place of its input, or that would try to
/// overwrite a leftover log.
fn launches(
    sources: &Sources<'_>,
    unit: usize,
    folder: &BuildFolder,
    builder: &Builder<'_>,
) -> io::Result<Vec<Launch>> {
    let Unit { language, name, .. } = sources.units[unit];
    let launch =
        |words, values: &Values| builder.launch(language, words, values, &[folder.folder.path()], Place::Scratch);
    let mut launches = vec![launch(&language.run, &folder.values)?];
    if !language.run_module.is_empty() && sources.units.len() > 1 {
        launches.push(launch(&language.run_module, &folder.module_values(sources, name)?)?);
    }
    let data = folder.data(sources, name);
    let with_data =
        launches.iter().filter(|_| !data.is_empty()).map(|launch| Launch { data: data.clone(), ..launch.clone() });
    Ok(with_data.chain(launches.iter().cloned()).collect())
}

/// Runs a program on the small tests of the games that are graded, and returns its two best results, the better one
/// first. The second result only ranks the ways to start one program. So the runs stop after one test is passed, or
/// after two with `needs_second`.
fn try_on_samples(program: &Program, needs_second: bool, compiler: &mut Compiler<'_, '_>) -> io::Result<[Trial; 2]> {
    let rules = Rules { spacing: Spacing::Any, ..compiler.builder.rules };
    let mut best = [Trial::CannotImport; 2];
    for sample in compiler.builder.samples.iter() {
        let (marks, execution) = rules.attempt(program, sample, 0..sample.len(), compiler.runner)?;
        compiler.is_doubtful |= execution.is_doubtful;
        let complaint = execution.main_error_line().unwrap_or_default().to_lowercase();
        let is_verdict = |got: &Option<Got>| matches!(got, None | Some(Got::Verdict(_)));
        let trial = match &execution.failure {
            Some(_) if complaint.contains("importerror") || complaint.contains("no module") => Trial::CannotImport,
            Some(_) => Trial::Malformed,
            None if marks.score.first_failure.is_none() => Trial::Right,
            None if marks.each().all(|mark| mark.is_ok_and(|mark| is_verdict(&mark.got))) => Trial::Wrong,
            None if execution.output.trim_ascii().is_empty() => Trial::Silent,
            None => Trial::Malformed,
        };
        best = [best[0].max(trial), best[1].max(best[0].min(trial))];
        if best[usize::from(needs_second)] == Trial::Right {
            break;
        }
    }
    Ok(best)
}
