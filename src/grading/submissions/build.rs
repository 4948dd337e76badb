//! Building a program from its entry point, with one command that is given the source files.
//!
//! A folder often holds more than the program: unit tests, old copies, an editor's scraps. So if the build fails, the files
//! that the compiler complains of are left out, and the build is tried again.

use std::io;
use std::path::Path;
use std::sync::Arc;

use super::build_folder::BuildFolder;
use super::cargo::CargoProject;
use super::compiler::Compiler;
use super::units::Sources;
use crate::grading::process::execution::Execution;

/// How many times a build is tried again with fewer files.
const MAX_RETRIES: usize = 3;

/// The folder in which the program has been built, or the compiler's run that failed.
pub(super) type Compiled = Result<BuildFolder, Execution>;

/// Builds the program whose entry point has the index `entry` in [`Sources::units`].
///
/// The first round compiles the entry point with the `likely` files of its language. These leave out the files that
/// another file imports, the entry points that would clash with this one, and tests unless the entry point is a test.
/// If that round fails, a second round starts from all the files of the language. If both fail, the first round's
/// failure is returned.
pub(super) fn build(sources: &Sources<'_>, entry: usize, compiler: &mut Compiler<'_, '_>) -> io::Result<Compiled> {
    let (units, language) = (&sources.units, sources.units[entry].language);
    let all: Vec<_> =
        sources.beside(entry).into_iter().filter(|&index| Arc::ptr_eq(units[index].language, language)).collect();
    let is_likely = |&index: &usize| {
        let unit = &units[index];
        let is_rival = unit.may_be_entry && language.has_one_entry();
        !unit.is_imported && !is_rival && (!unit.is_test || units[entry].is_test)
    };
    let likely: Vec<_> = all.iter().copied().filter(is_likely).collect();
    let takes_files = language.uses("{sources}") || language.uses("{unused}");
    let mut reported = None;
    for mut others in [Some(likely.clone()), (takes_files && all != likely).then(|| all.clone())].into_iter().flatten()
    {
        let mut to_report: Option<Execution> = None;
        for _ in 0..=MAX_RETRIES {
            let mut folder = BuildFolder::new(sources, entry, compiler.builder.workshop)?;
            let paths = |indices: &mut dyn Iterator<Item = &usize>| -> Vec<_> {
                indices.filter_map(|&index| folder.paths[index].clone()).collect()
            };
            let (used, unused) = (
                paths(&mut [entry].iter().chain(&others)),
                paths(&mut all.iter().filter(|index| !others.contains(index))),
            );
            folder.values.set("{sources}", used);
            folder.values.set("{unused}", unused);
            let Err(failure) = compile(sources, entry, &mut folder, compiler)? else { return Ok(Ok(folder)) };

            let is_blamed = |index: usize| folder.paths[index].as_ref().is_some_and(|path| blames(&failure, path));
            let count = others.len();
            others.retain(|&index| !is_blamed(index));
            // If the entry point fails only once some files are left out, it needs them, and their errors are the cause.
            if to_report.is_none() || !is_blamed(entry) {
                to_report = Some(failure.clone());
            }
            if others.len() == count || !takes_files {
                break;
            }
        }
        reported = reported.or(to_report);
    }
    Ok(Err(reported.unwrap_or_default()))
}

/// Whether a line of the compiler's messages starts with this file's path, or with the last parts of that path.
/// Warnings do not count.
fn blames(failure: &Execution, path: &str) -> bool {
    let extension = path.rsplit('.').next().unwrap_or_default();
    let is_about = |line: &str| {
        let end = [':', '('].into_iter().filter_map(|mark| line.find(&format!(".{extension}{mark}"))).min();
        end.is_some_and(|end| Path::new(path).ends_with(line[..=end + extension.len()].trim_start_matches("./")))
    };
    String::from_utf8_lossy(&failure.errors).lines().filter(|line| !line.contains("warning")).any(is_about)
}

/// Runs the language's `build`. In a Cargo project, the project's library is built first.
fn compile(
    sources: &Sources<'_>,
    entry: usize,
    folder: &mut BuildFolder,
    compiler: &mut Compiler<'_, '_>,
) -> io::Result<Result<(), Execution>> {
    let (language, root) = (sources.units[entry].language, [folder.folder.path()]);
    if folder.paths[entry].is_none() {
        return Ok(Err(Execution::with_message("error: the name of its public class is too long for a file")));
    } else if language.build.is_empty() {
        return Ok(Ok(()));
    }
    let (mut standards, mut library_failure) = (language.standards.clone(), None);
    if let Some(project) =
        CargoProject::around(sources.units[entry].name, sources).filter(|_| !language.library.is_empty())
    {
        standards.retain(|standard| *standard != project.edition);
        standards.insert(0, project.edition);
        folder.values.set("{package_root}", [root[0].join(project.folder).to_string_lossy()]);
        let (name, start) = project.library;
        if let Some(library) = sources.units.iter().position(|unit| unit.name == start) {
            let mut values = folder.values.clone();
            values.set("{main}", &folder.paths[library]);
            values.set("{crate}", [&name]);
            library_failure = compiler.run_in_any(&standards, language, &language.library, &values, &root)?.err();
            folder.values.set("{crate}", library_failure.is_none().then_some(name));
        }
    }
    let built = compiler.run_in_any(&standards, language, &language.build, &folder.values, &root)?;
    Ok(built.map_err(|failure| library_failure.unwrap_or(failure)))
}
