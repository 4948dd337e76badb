//! Building a folder of C and C++ file by file. Each source file, or [`Unit`](super::units::Unit), is compiled to an
//! object file, whose symbols show whether it defines `main`. An entry point is then linked with the objects that have
//! no `main`.
//!
//! `unit` and `entry` are indices into [`Sources::units`].

use std::collections::HashMap;
use std::fs;
use std::io;
use std::sync::Arc;

use bstr::ByteSlice;

use super::build::Compiled;
use super::build_folder::BuildFolder;
use super::compiler::Compiler;
use super::language::Language;
use super::units::Sources;
use crate::grading::process::execution::Execution;

/// The file that a language's `compile` makes.
const OUTPUT: &str = ".object";

/// The object files of one submission.
pub(super) struct Objects<'a> {
    sources: &'a Sources<'a>,
    /// The units whose language compiles to objects.
    units: Vec<usize>,
    folder: BuildFolder,
    /// The result of compiling a unit, by the unit and the extension of the language that it was compiled as.
    compiled: HashMap<(usize, &'a str), Result<Object, Execution>>,
}

struct Object {
    path: String,
    defines_main: bool,
}

impl<'a> Objects<'a> {
    /// Compiles each file that can be compiled by itself. `None` if there are not several such files.
    pub fn compile_all(sources: &'a Sources<'a>, compiler: &mut Compiler<'_, '_>) -> io::Result<Option<Self>> {
        let has_objects = |language: &Language| !language.compile.is_empty() && language.toolchain().is_ok();
        let units: Vec<_> =
            (0..sources.units.len()).filter(|&unit| has_objects(sources.units[unit].language)).collect();
        let [first, _, ..] = units[..] else { return Ok(None) };
        let folder = BuildFolder::new(sources, first, compiler.builder.workshop)?;
        let mut objects = Self { sources, units: units.clone(), folder, compiled: HashMap::new() };
        units.into_iter().try_for_each(|unit| objects.compile(unit, sources.units[unit].language, compiler))?;
        Ok(Some(objects))
    }

    pub fn has(&self, unit: usize) -> bool {
        self.units.contains(&unit)
    }

    /// Whether the unit defines `main`. `None` if it has no object, so that only its text can tell.
    pub fn defines_main(&self, unit: usize) -> Option<bool> {
        Some(self.get(unit, self.sources.units[unit].language)?.as_ref().ok()?.defines_main)
    }

    fn get(&self, unit: usize, language: &'a Language) -> Option<&Result<Object, Execution>> {
        self.compiled.get(&(unit, &*language.extensions[0]))
    }

    fn compile(&mut self, unit: usize, language: &'a Language, compiler: &mut Compiler<'_, '_>) -> io::Result<()> {
        if self.get(unit, language).is_some() {
            return Ok(());
        }
        let (mut values, root) = (self.folder.values.clone(), self.folder.folder.path());
        values.set("{main}", &self.folder.paths[unit]);
        let mut result = compiler.run_in_any(&language.standards, language, &language.compile, &values, &[root])?;
        let mut symbols = Vec::new();
        if result.is_ok() {
            let list_symbols = ["nm", "-P", "-g", OUTPUT].map(str::to_owned);
            result = compiler.run(language, &list_symbols, &values, &[root])?.map(|output| symbols = output);
        }
        let path = root.join(format!(".{}.o", self.compiled.len()));
        if result.is_ok() {
            fs::rename(root.join(OUTPUT), &path)?;
        }
        let defines_main = symbols.lines().any(|line| line.starts_with(b"main T") || line.starts_with(b"_main T"));
        let object = result.map(|()| Object { path: path.to_string_lossy().into_owned(), defines_main });
        self.compiled.insert((unit, &language.extensions[0]), object);
        Ok(())
    }

    /// Links the program that starts in the unit `entry`. If the link fails for lack of a name that a file which does
    /// not compile mentions, the failure returned is that file's compiler error.
    pub fn link(&mut self, entry: usize, compiler: &mut Compiler<'_, '_>) -> io::Result<Compiled> {
        let (units, language) = (&self.sources.units, self.sources.units[entry].language);
        let main = match self.get(entry, language) {
            Some(Ok(object)) => object.path.clone(),
            failed => return Ok(Err(failed.and_then(|failed| failed.as_ref().err().cloned()).unwrap_or_default())),
        };
        let others: Vec<_> = self.sources.beside(entry).into_iter().filter(|&unit| self.has(unit)).collect();
        let foreign = others.iter().map(|&unit| units[unit].language).find(|other| !Arc::ptr_eq(other, language));
        // Each attempt is a linker and, optionally, one language to compile every file as. With both C and C++ files,
        // there are two more attempts: linking with the other language's compiler, and compiling every file in the
        // entry point's language, as the author may have done.
        let mixed = foreign.into_iter().flat_map(|foreign| [(foreign, None), (language, Some(language))]);
        let mut first_failure = None;
        for (linker, common_language) in [(language, None)].into_iter().chain(mixed) {
            // `broken` has the names of the files that do not compile. `namesakes` has the objects of files with one of
            // those names that lie further from the entry point, and so may be old copies.
            let (mut paths, mut namesakes, mut broken) = (Vec::new(), Vec::new(), Vec::new());
            for &unit in &others {
                let (language, name) = (common_language.unwrap_or(units[unit].language), units[unit].name.file_name());
                self.compile(unit, language, compiler)?;
                match self.get(unit, language) {
                    Some(Ok(object)) if object.defines_main => {}
                    Some(Ok(object)) if broken.contains(&name) => namesakes.push(object.path.clone()),
                    Some(Ok(object)) => paths.push(object.path.clone()),
                    _ => broken.push(name),
                }
            }
            let mut linked = self.link_with(entry, &main, &paths, linker, compiler)?;
            // An old copy must not stand in for a broken file, so namesakes may supply only what no broken file mentions.
            let lacks_other_names = |failure: &Execution| {
                !missing_names(failure).is_empty() && self.needed_failure(&others, failure).is_none()
            };
            if !namesakes.is_empty() && linked.as_ref().is_err_and(lacks_other_names) {
                linked = self.link_with(entry, &main, &[paths, namesakes].concat(), linker, compiler)?;
            }
            match linked {
                Ok(folder) => return Ok(Ok(folder)),
                Err(failure) => _ = first_failure.get_or_insert(failure),
            }
        }
        let failure = first_failure.unwrap_or_default();
        Ok(Err(self.needed_failure(&others, &failure).unwrap_or(failure)))
    }

    /// Links the object `main` with the `others`. All are linked at first, since a file may do its work in a global's
    /// constructor alone. If that fails, as it does when two objects define one name, the linker gets the `others` as
    /// an archive, from which it takes only the objects that are needed.
    fn link_with(
        &self,
        entry: usize,
        main: &str,
        others: &[String],
        linker: &Language,
        compiler: &mut Compiler<'_, '_>,
    ) -> io::Result<Compiled> {
        const ARCHIVE: &str = ".others.a";
        let folder = BuildFolder::new(self.sources, entry, compiler.builder.workshop)?;
        let folders = [folder.folder.path(), self.folder.folder.path()];
        let mut run = |words: &[String], files: &[&str]| {
            let mut values = folder.values.clone();
            values.set("{standard}", linker.standards.first());
            values.set("{sources}", files);
            compiler.run(linker, words, &values, &folders)
        };
        let others: Vec<_> = others.iter().map(String::as_str).collect();
        let mut result = run(&linker.build, &[&[main], &others[..]].concat())?;
        if result.is_err()
            && !others.is_empty()
            && run(&["ar", "rcs", ARCHIVE, "{sources}"].map(str::to_owned), &others)?.is_ok()
        {
            result = run(&linker.build, &[main, ARCHIVE])?;
        }
        Ok(result.map(|_| folder))
    }

    /// The compiler's error for the first of the `units` that does not compile and that mentions a name which the
    /// linker could not find. That error is the likely cause of `link_failure`.
    fn needed_failure(&self, units: &[usize], link_failure: &Execution) -> Option<Execution> {
        let missing = missing_names(link_failure);
        let failure_if_needed = |&unit: &usize| {
            let source = &self.sources.units[unit];
            let failure = self.get(unit, source.language)?.as_ref().err()?;
            missing.iter().any(|name| source.text.contains(name)).then(|| failure.clone())
        };
        units.iter().find_map(failure_if_needed)
    }
}

/// The names that the linker could not find.
fn missing_names(link_failure: &Execution) -> Vec<String> {
    let errors = String::from_utf8_lossy(&link_failure.errors);
    // Of a symbol such as `Hand::wins(int) const`, the name is `wins`.
    let name_of = |symbol: &str| {
        let start = symbol.split(['(', '[', '\'']).next()?;
        start
            .rsplit(|character: char| !character.is_alphanumeric() && character != '_')
            .find(|name| !name.is_empty())
            .map(str::to_owned)
    };
    errors.split("undefined reference to `").skip(1).filter_map(name_of).collect()
}
