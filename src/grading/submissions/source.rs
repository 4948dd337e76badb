//! A submission's source code: one file, or the author's files in a folder.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use regex_lite::Regex;
use walkdir::{DirEntry, WalkDir};

use super::language::Language;
use super::languages::Languages;
use crate::files::is_hidden;
use crate::input::{decoded, show};
use crate::results::Listed;

/// Folders that tools make. Their source files are not the author's.
const TOOL_FOLDERS: [&str; 6] = ["venv", "virtualenv", "site-packages", "node_modules", "__pycache__", "CMakeFiles"];
/// A folder of any name was made by a tool if it contains one of these paths. They mark an environment of Python or
/// conda, or a build of Cargo, CMake or .NET.
const TOOL_MARKS: [&str; 7] = [
    "pyvenv.cfg",
    "bin/activate",
    "Scripts/activate",
    "conda-meta",
    "CACHEDIR.TAG",
    "CMakeCache.txt",
    "project.assets.json",
];
/// What macOS and Windows put in folders by themselves.
const SYSTEM_FILES: [&str; 3] = ["__MACOSX", "Thumbs.db", "desktop.ini"];
/// A file above this size that is not source is left out if it would take the folder over [`MAX_BYTES`].
const LARGE_FILE_BYTES: u64 = 1 << 20;
/// The limits of a submission's folder, not counting the files that are left out. They are well within a build's
/// limits.
const MAX_FILES: usize = 1000;
const MAX_BYTES: u64 = 64 << 20;

/// A name such as `sol (1).py`, which browsers and file managers give to a copy.
static NUMBERED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(.*[^/ ]) ?\((\d+)\)(\.[^/]+)$").expect("the pattern is valid"));

/// The source code of one program.
pub struct SourceCode {
    /// The file, or the folder.
    pub path: PathBuf,
    /// The author's files. At least one of them has a language.
    pub(super) files: Vec<AuthorFile>,
    /// Whether `path` is a single file.
    pub(super) is_lone: bool,
}

/// One of the files of a submission.
pub(super) struct AuthorFile {
    /// Its path in the submission's folder. For a lone file, this is its name.
    pub name: PathBuf,
    /// Where it can be read.
    pub path: PathBuf,
    /// `None` for a header or a data file.
    pub language: Option<Arc<Language>>,
}

impl SourceCode {
    /// Lists the author's files at `path`. The error is a message for the author, which says why the file or folder is
    /// not a program.
    pub fn find(path: &Path, languages: &Languages) -> Result<Self, String> {
        let is_lone = !path.is_dir();
        let file = |name: PathBuf| AuthorFile {
            path: if is_lone { path.to_owned() } else { path.join(&name) },
            language: languages.of(&name).cloned(),
            name,
        };
        let names =
            if is_lone { vec![path.file_name().unwrap_or_default().into()] } else { files_in(path, languages)? };
        let files: Vec<_> = names.into_iter().map(file).collect();
        if files.iter().all(|file| file.language.is_none()) {
            return Err(why_no_source(&files, languages));
        }
        Ok(Self { path: path.to_owned(), files, is_lone })
    }

    /// The file, or the folder and the files in it that are used.
    pub fn files(&self) -> Vec<PathBuf> {
        self.files.iter().map(|file| file.path.clone()).chain([self.path.clone()]).collect()
    }
}

impl AuthorFile {
    /// The file's bytes. Source code with a byte-order mark becomes UTF-8 without one, and a data file stays as it is.
    pub fn read(&self) -> io::Result<Vec<u8>> {
        if !fs::metadata(&self.path)?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let (mut file, mut bytes) = (File::open(&self.path)?, Vec::new());
        let is_code = self.language.is_some()
            || has_extension(&self.name, &["h", "hh", "hpp", "hxx", "inc", "inl", "ipp", "tpp"]);
        if is_code { decoded(file).read_to_end(&mut bytes) } else { file.read_to_end(&mut bytes) }?;
        Ok(bytes)
    }
}

/// Splits a numbered copy's path into the original's path and the number: `sol (2).py` gives `("sol.py", 2)`. Any other
/// path is returned as it is, with the number 0.
pub fn numbered_copy(path: &str) -> (String, u64) {
    match NUMBERED.captures(path) {
        Some(parts) => (format!("{}{}", &parts[1], &parts[3]), parts[2].parse().unwrap_or(u64::MAX)),
        None => (path.to_owned(), 0),
    }
}

/// Whether the operating system made this file or folder, and not a person.
pub fn is_system_file(path: &Path) -> bool {
    path.file_name().is_some_and(|name| SYSTEM_FILES.iter().any(|known| name.eq_ignore_ascii_case(known)))
}

/// Whether the name alone shows that a file or folder is no part of a program. The [`TOOL_FOLDERS`] are left out only
/// if `within_submission`, because a folder that is named after a student may have any name.
pub fn is_left_out_by_name(path: &Path, within_submission: bool) -> bool {
    is_hidden(path) || is_system_file(path) || within_submission && TOOL_FOLDERS.iter().any(|name| path.ends_with(name))
}

fn is_made_by_tool(folder: &Path) -> bool {
    TOOL_FOLDERS.iter().any(|name| folder.ends_with(name)) || TOOL_MARKS.iter().any(|mark| folder.join(mark).exists())
}

/// The author's files, by their paths in the folder. A link counts only if it stays within the folder, so that it cannot
/// lead to the tests.
fn files_in(folder: &Path, languages: &Languages) -> Result<Vec<PathBuf>, String> {
    // A folder that looks tool-made is still accepted if it has source files at its top. The author may have run a
    // build, or made an environment, in the submission's own folder.
    let mut top = fs::read_dir(folder).into_iter().flatten().flatten();
    if is_made_by_tool(folder) && !top.any(|entry| languages.of(&entry.path()).is_some()) {
        return Err("it is a folder that a tool made, such as a virtual environment".to_owned());
    }
    let is_authors = |entry: &DirEntry| !is_left_out_by_name(entry.path(), true) && !is_made_by_tool(entry.path());
    let real = folder.canonicalize().map_err(|error| error.to_string())?;
    let (mut files, mut large_files, mut bytes) = (Vec::new(), Vec::new(), 0);
    for entry in WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_authors) {
        let path = entry.map_err(|error| io::Error::from(error).to_string())?.into_path();
        let target = path.canonicalize().ok().filter(|target| target.starts_with(&real));
        let file = target.and_then(|target| target.metadata().ok()).filter(fs::Metadata::is_file);
        let Some((file, name)) = file.zip(path.strip_prefix(folder).ok().map(Path::to_owned)) else { continue };
        if file.len() > LARGE_FILE_BYTES && languages.of(&path).is_none() {
            large_files.push((file.len(), name));
            continue;
        }
        bytes += file.len();
        files.push(name);
        if files.len() > MAX_FILES || bytes > MAX_BYTES {
            return Err(format!("it has over {MAX_FILES} files, or over {} MiB", MAX_BYTES >> 20));
        }
    }
    large_files.sort();
    for (len, name) in large_files {
        bytes = bytes.saturating_add(len);
        files.extend((bytes <= MAX_BYTES).then_some(name));
    }
    Ok(files)
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|extension| extensions.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

fn why_no_source(files: &[AuthorFile], languages: &Languages) -> String {
    let names: Vec<_> = files.iter().filter_map(|file| file.name.file_name().map(Path::new)).collect();
    match names.iter().find(|name| has_extension(name, &["zip", "tar", "gz", "tgz", "7z", "rar"])) {
        Some(archive) => format!("no source file: {} is an archive, to be unpacked first", show(archive)),
        None if names.is_empty() => "no source file: the folder is empty, apart from what is left out".to_owned(),
        None => format!("no source file ({}), only {}", languages.usual_extensions(), listed(names)),
    }
}

/// The first few of the `paths`, with commas between them, for a message.
pub(super) fn listed<'a>(paths: impl IntoIterator<Item = &'a Path>) -> String {
    let mut few = Listed::default();
    paths.into_iter().for_each(|path| few.push(path));
    few.worded(|path| show(path))
}
