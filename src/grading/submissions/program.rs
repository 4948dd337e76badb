//! Something to run: a shell command, or source once it is built.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use bstr::ByteSlice;
use regex_lite::Regex;
use tempfile::TempDir;

use super::language::Language;
use super::languages::Languages;
use super::toolchain::Toolchain;
use crate::files::visible_entries;
use crate::grading::process::confinement::Confinement;
use crate::grading::process::confinement::policy::Policy;
use crate::grading::process::execution::Execution;
use crate::grading::process::protocol::{Launch, Place};
use crate::input::printable;

/// The name (`$0`) of the shell that runs a `--run` command. The shell starts its own error messages with this name,
/// which tells them from the program's.
const SHELL_NAME: &str = "umpire --run";

/// A program that is ready to run.
pub struct Program {
    /// How to start it.
    pub launch: Launch,
    /// What its time limit is multiplied by.
    pub time_factor: f64,
    /// Bytes that its runtime may use beside the memory limit.
    pub extra_memory: u64,
    /// The folder that it was built in, which is removed when this is dropped.
    _folder: Option<TempDir>,
}

impl Program {
    pub(super) fn new(launch: Launch, language: Option<&Language>, folder: Option<TempDir>) -> Self {
        let (time_factor, extra_mib) =
            language.map_or((1.0, 0), |language| (language.time_factor.unwrap_or(1.0), language.extra_memory));
        Self { launch, time_factor, extra_memory: u64::from(extra_mib) << 20, _folder: folder }
    }

    /// A shell command, with `memory` bytes as its limit. An error says why it cannot start.
    pub fn command(line: &str, languages: &Languages, memory: u64) -> Result<Self, String> {
        let first = line.split_ascii_whitespace().next().ok_or("the command is empty")?;
        let java = languages.of(Path::new("Main.java")).filter(|_| Path::new(first).ends_with("java"));
        // Left alone, a JVM sizes its heap by the machine. The user's own options come later, and so prevail.
        let heap =
            format!("-Xmx{}m {}", (memory >> 20).max(16), std::env::var("JAVA_TOOL_OPTIONS").unwrap_or_default());
        let environment = java.map(|_| ("JAVA_TOOL_OPTIONS".to_owned(), heap)).into_iter().collect();
        // A binary whose arguments have no shell syntax is started directly, because starting a shell can take longer
        // than solving a batch of cases.
        let words = if line.split(' ').all(is_plain) && is_binary(first) {
            line.split_ascii_whitespace().collect()
        } else {
            check_with_shell(line, first)?;
            vec!["/bin/sh", "-c", line, SHELL_NAME]
        };
        let words = words.into_iter().map(Into::into).collect();
        Ok(Self::new(
            Launch { words, environment, place: Place::Caller, confinement: None, data: Vec::new() },
            java.map(AsRef::as_ref),
            None,
        ))
    }

    /// An error message, if this is a shell command and `execution` ended because the shell could not find or execute a
    /// program (exit code 127 or 126).
    pub fn never_started(&self, execution: &Execution) -> Option<String> {
        let is_shell = self.launch.words.last().is_some_and(|word| word == SHELL_NAME);
        let complaint =
            execution.errors.lines().next_back()?.strip_prefix(SHELL_NAME.as_bytes())?.strip_prefix(b": ")?;
        (is_shell && matches!(execution.code, Some(126 | 127)))
            .then(|| format!("a command cannot start: line {}", printable(complaint)))
    }
}

/// The confinement for a command line. Besides the system, the line may read the folder that it starts in, the files
/// that it names and the toolchains of its commands.
pub fn confinement_of(line: &str, languages: &Languages, policy: &Policy) -> Confinement {
    let (mut paths, mut search_path) = (vec![PathBuf::from(".")], Vec::new());
    for word in line.split(|character| !is_plain(&String::from(character))).filter(|word| !word.is_empty()) {
        let language = languages.all().find(|language| language.tools().any(|tool| tool == word));
        let alone = Toolchain::find([word], &[]).unwrap_or_default();
        let toolchain = language.and_then(|language| language.toolchain().ok()).unwrap_or(&alone);
        paths.extend(toolchain.homes.iter().cloned().chain(Path::new(word).is_file().then(|| word.into())));
        search_path.extend(toolchain.search_path.iter().cloned());
    }
    policy.confinement(paths, &search_path)
}

/// The files that a command line names, as far as that can be told without running it. A name is looked for on `PATH`, in
/// the current folder, and in each folder that the line names, since the line may change to that.
///
/// The source files in those folders count as well, because a line may name them by a pattern or as modules. A file that
/// the line redirects its output to does not count.
pub fn files_named_in(line: &str, languages: &Languages) -> Vec<PathBuf> {
    let redirect = Regex::new(r">\s*[^\s;&|]+").expect("the pattern is valid");
    let line = &redirect.replace_all(line, " ");
    let home = || std::env::var("HOME").ok();
    let expand = |word: &String| {
        shellexpand::full_with_context_no_errors(word, home, |name| std::env::var(name).ok()).into_owned()
    };
    let mut words: Vec<_> = shlex::split(line).unwrap_or_default().iter().map(expand).collect();
    // A word may hold more names, as `--input=data.txt` and the argument of `sh -c` do.
    let pieces = words.iter().flat_map(|word| word.split(|character| !is_plain(&String::from(character))));
    words.extend(pieces.map(str::to_owned).collect::<Vec<_>>());
    let folders: Vec<_> = words.iter().map(Path::new).filter(|path| path.is_dir()).chain([Path::new("")]).collect();
    let in_folders = words.iter().flat_map(|word| folders.iter().map(move |folder| folder.join(word)));
    let on_path = words.iter().filter_map(|word| which::which(word).ok());
    let entries = folders.iter().filter_map(|folder| visible_entries(&Path::new(".").join(folder)).ok()).flatten();
    let sources = entries.filter(|path| languages.of(path).is_some());
    sources.chain(in_folders).chain(on_path).filter(|path| path.is_file()).collect()
}

/// Whether no character of `word` has a special meaning to the shell.
fn is_plain(word: &str) -> bool {
    word.chars().all(|character| character.is_alphanumeric() || "/._-+,:@".contains(character))
}

/// Asks the shell to check the syntax of `line`. If the `first` word is a plain name, also checks that it can be run.
fn check_with_shell(line: &str, first: &str) -> Result<(), String> {
    let ask = |words: &[&str]| {
        Command::new("/bin/sh")
            .args(words)
            .stdin(Stdio::null())
            .output()
            .map_err(|error: io::Error| format!("sh: {error}"))
    };
    let syntax = ask(&["-n", "-c", line])?;
    if !syntax.status.success() {
        return Err(printable(syntax.stderr.trim_ascii()));
    }
    if is_plain(first)
        && which::which(first).is_err()
        && (first.contains('/') || !ask(&["-c", "command -v -- \"$0\"", first])?.status.success())
    {
        return Err(format!("{first} is not found, or is not executable"));
    }
    Ok(())
}

/// Whether the command `name` is an ELF binary. Anything else is left to the shell, because a script without a `#!`
/// line needs one.
fn is_binary(name: &str) -> bool {
    let mut magic = [0; 4];
    let is_read = which::which(name)
        .is_ok_and(|path| std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok());
    is_read && &magic == b"\x7fELF"
}
