//! Something to run: a shell command, or a source file once it is built.

use std::ffi::OsString;
use std::io::{
    Read, {self},
};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

use super::java;
use crate::grading::process::launcher::Limits;
use crate::grading::process::runner::{Execution, Runner};
use crate::input::{decoded, printable};

const BUILD_LIMITS: Limits = Limits { cpu: Duration::from_secs(60), memory: 4 << 30, output: 16 << 20 };

/// A language that submissions may be in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    C,
    Cpp,
    Java,
    Python,
    Rust,
}

impl Language {
    /// The language of a file, by its extension.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "c" => Some(Self::C),
            "cc" | "cpp" | "cxx" | "c++" => Some(Self::Cpp),
            "java" => Some(Self::Java),
            "py" => Some(Self::Python),
            "rs" => Some(Self::Rust),
            _ => None,
        }
    }

    /// A program that the language needs, and that is not installed.
    pub fn missing_tool(self) -> Option<&'static str> {
        let tools: &[&str] = match self {
            Self::C => &["gcc"],
            Self::Cpp => &["g++"],
            Self::Java => &["javac", "java"],
            Self::Python => &["python3"],
            Self::Rust => &["rustc"],
        };
        tools.iter().copied().find(|tool| which::which(tool).is_err())
    }

    /// The name that the source gets, the command that builds it, and the one that runs it.
    fn recipe(self, source: &str, memory: u64) -> (String, String, String) {
        let (file, build, run) = match self {
            Self::C => ("main.c", "gcc -O2 -o main main.c -lm", "./main"),
            Self::Cpp => ("main.cpp", "g++ -O2 -std=gnu++20 -o main main.cpp", "./main"),
            Self::Python => ("main.py", "python3 -m py_compile main.py", "python3 main.py"),
            Self::Rust => ("main.rs", "rustc -O --edition 2021 -o main main.rs", "./main"),
            Self::Java => {
                let java::Names { file, main } = java::names(source);
                // Left alone, the collector sizes the heap by the machine, and lets garbage break the limit.
                let run = format!(
                    "java -XX:+UseSerialGC -XX:-UsePerfData -Xss64m -Xmx{}m -cp . {main}",
                    (memory >> 20).max(16)
                );
                return (format!("{file}.java"), format!("javac -encoding UTF-8 -d . {file}.java"), run);
            }
        };
        (file.to_owned(), build.to_owned(), run.to_owned())
    }
}

fn words(line: &str) -> Vec<OsString> {
    line.split_ascii_whitespace().map(Into::into).collect()
}

/// A program that is ready to run.
pub struct Program {
    pub words: Vec<OsString>,
    /// Where it was built, and runs. A command runs where the user is.
    pub folder: Option<TempDir>,
    pub is_java: bool,
}

impl Program {
    /// A shell command. An error says why it cannot start.
    pub fn command(line: &str) -> Result<Self, String> {
        let is_plain =
            |word: &str| word.chars().all(|character| character.is_alphanumeric() || "/._-+,:@".contains(character));
        let first = line.split_ascii_whitespace().next().ok_or("the command is empty")?;
        let is_java = Path::new(first).ends_with("java");
        // A plain command is spared the shell, whose start can cost more than a batch does.
        if line.split(' ').all(is_plain) && is_binary(first) {
            return Ok(Self { words: words(line), folder: None, is_java });
        }
        let ask_shell = |words: &[&str]| {
            Command::new("sh").args(words).stdin(Stdio::null()).output().map_err(|error| format!("sh: {error}"))
        };
        let syntax = ask_shell(&["-n", "-c", line])?;
        if !syntax.status.success() {
            return Err(printable(syntax.stderr.trim_ascii()));
        }
        if is_plain(first)
            && which::which(first).is_err()
            && (first.contains('/') || !ask_shell(&["-c", "command -v -- \"$0\"", first])?.status.success())
        {
            return Err(format!("{first} is not found, or is not executable"));
        }
        Ok(Self { words: ["sh", "-c", line].map(Into::into).to_vec(), folder: None, is_java })
    }

    /// Builds a source file in a folder of its own. The inner error is the compiler's run.
    pub fn build(
        path: &Path,
        language: Language,
        memory: u64,
        runner: &mut Runner,
    ) -> io::Result<Result<Self, Execution>> {
        let mut source = Vec::new();
        decoded(std::fs::File::open(path)?).read_to_end(&mut source)?;
        let folder = tempfile::Builder::new().prefix("umpire-").tempdir()?;
        let text = String::from_utf8_lossy(&source);
        let (file, build, run) = language.recipe(&text, memory);
        // javac refuses a byte that is not UTF-8, even in a comment.
        let source = if language == Language::Java { text.as_bytes() } else { &source };
        if let Err(error) = std::fs::write(folder.path().join(file), source) {
            let bad_name = Execution { errors: error.to_string().into(), ..Execution::default() };
            return if error.kind() == io::ErrorKind::InvalidFilename { Ok(Err(bad_name)) } else { Err(error) };
        }
        let built = runner.run(&words(&build), Some(folder.path()), b"", BUILD_LIMITS)?;
        let program = Self { words: words(&run), folder: Some(folder), is_java: language == Language::Java };
        Ok(if built.failure.is_none() { Ok(program) } else { Err(built) })
    }
}

/// Whether the system can start this program by itself. A script without a `#!` line needs a shell.
fn is_binary(name: &str) -> bool {
    let mut magic = [0; 4];
    let is_read = which::which(name)
        .is_ok_and(|path| std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok());
    is_read && &magic == b"\x7fELF"
}
