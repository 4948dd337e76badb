//! A submission's source: one file, or the files of a folder that make one program.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use super::language::Language;
use super::languages::Languages;
use crate::input::{decoded, failed_to, printable};
use crate::results::Listed;

/// Folders that tools make. Their source files are not the author's.
const TOOL_FOLDERS: [&str; 7] =
    ["venv", "virtualenv", "site-packages", "node_modules", "__pycache__", "__MACOSX", "CMakeFiles"];
/// What shows that a folder of any name is one: an environment of Python or conda, or a build of Cargo, CMake or .NET.
const TOOL_MARKS: [&str; 7] = [
    "pyvenv.cfg",
    "bin/activate",
    "Scripts/activate",
    "conda-meta",
    "CACHEDIR.TAG",
    "CMakeCache.txt",
    "project.assets.json",
];
/// A larger file that is not source is no header either, and is left out.
const OTHER_FILE_BYTES: u64 = 1 << 20;
/// What a folder may have, apart from what is left out. It is well within what a build may.
const MAX_FILES: usize = 1000;
const MAX_BYTES: u64 = 64 << 20;

/// The source of one program.
pub struct SourceCode {
    /// The file, or the folder.
    pub path: PathBuf,
    pub language: Arc<Language>,
    /// A folder's files, by their paths in it. The program starts in the first.
    pub(super) parts: Vec<(PathBuf, Role)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// The compiler is given it.
    Compiled,
    /// Another file may take it in.
    Beside,
}

/// A source file of a folder.
struct Unit<'a> {
    path: &'a Path,
    stem: &'a str,
    language: &'a Arc<Language>,
    text: String,
    is_entry: bool,
    is_test: bool,
}

impl SourceCode {
    /// An error says why the file or folder is no program. That is its author's to mend.
    pub fn find(path: &Path, languages: &Languages) -> Result<Self, String> {
        if path.is_dir() {
            return Self::in_folder(path, languages);
        }
        let language = languages.of(path).ok_or_else(|| nothing_in([path], languages))?.clone();
        Ok(Self { path: path.to_owned(), language, parts: Vec::new() })
    }

    fn in_folder(folder: &Path, languages: &Languages) -> Result<Self, String> {
        // An author may have built or made an environment in the folder itself, and then has files at its top.
        let mut top = fs::read_dir(folder).into_iter().flatten().flatten();
        if is_made_by_tool(folder) && !top.any(|entry| languages.of(&entry.path()).is_some()) {
            return Err("it is a folder that a tool made, such as a virtual environment".to_owned());
        }
        let files = files_in(folder, languages).map_err(|error| error.to_string())?;
        let units = files.iter().filter_map(|path| Some(Unit::read(folder, path, languages.of(path)?)));
        let units = units.collect::<io::Result<Vec<_>>>().map_err(|error| error.to_string())?;
        let importers = units.iter().filter(|unit| !unit.is_test);
        let imported: HashSet<_> = importers
            .flat_map(|unit| unit.language.imported_by(&unit.text).filter(|&name| name != unit.stem))
            .collect();

        let mut candidates: Vec<_> = units.iter().collect();
        let preferences: [&dyn Fn(&&Unit<'_>) -> bool; 4] = [
            &|unit| !unit.is_test,
            &|unit| unit.is_entry,
            &|unit| unit.stem.trim_matches('_').eq_ignore_ascii_case("main"),
            &|unit| !imported.contains(unit.stem),
        ];
        for is_preferred in preferences {
            if candidates.iter().any(is_preferred) {
                candidates.retain(is_preferred);
            }
        }
        let main = match candidates[..] {
            [] => return Err(nothing_in(files.iter().map(PathBuf::as_path), languages)),
            [main] => main,
            _ => {
                let names = listed(candidates.iter().map(|unit| unit.path));
                return Err(format!("no clear entry point among {names}; name just one of them main"));
            }
        };
        let is_compiled = |unit: &&Unit<'_>| {
            Arc::ptr_eq(unit.language, main.language)
                && !imported.contains(unit.stem)
                && !(unit.is_entry && unit.language.has_one_entry())
                && (main.is_test || !is_in_tests(unit.path))
        };
        let compiled: HashSet<_> = units.iter().filter(is_compiled).map(|unit| unit.path).collect();
        let others = files.iter().filter(|&path| path != main.path);
        let role = |path: &PathBuf| if compiled.contains(path.as_path()) { Role::Compiled } else { Role::Beside };
        let parts =
            [(main.path.to_owned(), Role::Compiled)].into_iter().chain(others.map(|path| (path.clone(), role(path))));
        Ok(Self { path: folder.to_owned(), language: main.language.clone(), parts: parts.collect() })
    }

    /// The file, or the folder and the files in it that are used.
    pub fn files(&self) -> Vec<PathBuf> {
        self.parts.iter().map(|(part, _)| self.path.join(part)).chain([self.path.clone()]).collect()
    }
}

impl<'a> Unit<'a> {
    fn read(folder: &Path, path: &'a Path, language: &'a Arc<Language>) -> io::Result<Self> {
        let text = String::from_utf8_lossy(&text_of(&folder.join(path)).map_err(failed_to("read", path))?).into_owned();
        let stem = path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default();
        let is_test = is_in_tests(path)
            || matches!(stem, "test" | "tests" | "setup")
            || stem.starts_with("test_")
            || ["_test", ".test", "Test", "Tests"].iter().any(|end| stem.ends_with(end));
        Ok(Self { path, stem, language, is_entry: language.is_entry(&text), is_test, text })
    }
}

/// A source file's bytes, as UTF-8 without a byte-order mark if it has one.
pub(super) fn text_of(path: &Path) -> io::Result<Vec<u8>> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut text = Vec::new();
    decoded(File::open(path)?).read_to_end(&mut text).map(|_| text)
}

fn is_in_tests(path: &Path) -> bool {
    path.parent().is_some_and(|folders| folders.iter().any(|name| name == "test" || name == "tests"))
}

fn is_made_by_tool(folder: &Path) -> bool {
    TOOL_FOLDERS.iter().any(|name| folder.ends_with(name)) || TOOL_MARKS.iter().any(|mark| folder.join(mark).exists())
}

/// The author's files, by their paths in the folder. A link counts only if it leads to one of those, and so not to the tests.
fn files_in(folder: &Path, languages: &Languages) -> io::Result<Vec<PathBuf>> {
    let is_own =
        |entry: &DirEntry| !(entry.file_name().as_encoded_bytes().starts_with(b".") || is_made_by_tool(entry.path()));
    let (real, mut files, mut bytes) = (folder.canonicalize()?, Vec::new(), 0);
    for entry in WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_own) {
        let path = entry?.into_path();
        let target = path.canonicalize().ok().filter(|target| target.starts_with(&real));
        let Some(file) = target.and_then(|target| target.metadata().ok()).filter(fs::Metadata::is_file) else {
            continue;
        };
        if file.len() <= OTHER_FILE_BYTES || languages.of(&path).is_some() || is_archive(&path) {
            bytes += file.len();
            files.extend(path.strip_prefix(folder).map(Path::to_owned));
        }
        if files.len() > MAX_FILES || bytes > MAX_BYTES {
            return Err(io::Error::other(format!("it has over {MAX_FILES} files, or over {} MiB", MAX_BYTES >> 20)));
        }
    }
    Ok(files)
}

fn is_archive(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["zip", "tar", "gz", "tgz", "7z", "rar"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// Why none of these files can be built.
fn nothing_in<'a>(files: impl IntoIterator<Item = &'a Path>, languages: &Languages) -> String {
    let files: Vec<_> = files.into_iter().filter_map(|path| path.file_name().map(Path::new)).collect();
    match files.iter().find(|path| is_archive(path)) {
        Some(archive) => format!("no source file: {} is an archive, to be unpacked first", listed([*archive])),
        None if files.is_empty() => "no source file: the folder is empty, apart from what is left out".to_owned(),
        None => format!("no source file ({}), only {}", languages.usual_extensions(), listed(files)),
    }
}

fn listed<'a>(paths: impl IntoIterator<Item = &'a Path>) -> String {
    let mut few = Listed::default();
    paths.into_iter().for_each(|path| few.push(path));
    few.worded(|path| printable(path.as_os_str().as_encoded_bytes()))
}
