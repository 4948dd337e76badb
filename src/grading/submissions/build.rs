//! From source to a program.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::time::Duration;

use super::language::Language;
use super::program::Program;
use super::toolchain::Toolchain;
use super::{Source, java};
use crate::grading::process::confinement::policy::Policy;
use crate::grading::process::execution::Execution;
use crate::grading::process::limits::Limits;
use crate::grading::process::protocol::{Launch, Place};
use crate::grading::process::runner::{Runner, Workshop};
use crate::input::{decoded, failed_to};
use crate::testsets::Spill;

const BUILD_LIMITS: Limits =
    Limits { cpu: Duration::from_secs(60), memory: 4 << 30, output: 16 << 20, files: 256 << 20 };

/// A program, or the compiler's run that failed to make it.
pub type Built = Result<Program, Execution>;

/// What every build has in common.
pub struct Builder<'a> {
    /// Where to build.
    pub workshop: &'a Workshop,
    /// What compilers and programs may read, if they are confined.
    pub policy: Option<&'a Policy>,
    /// Bytes of memory for a run.
    pub memory: u64,
}

/// A build that failed before any compiler ran.
fn refusal(cause: impl ToString) -> io::Result<Built> {
    Ok(Err(Execution { errors: cause.to_string().into(), ..Execution::default() }))
}

impl Builder<'_> {
    /// Builds a source file in a folder of its own. An error is never the submission's fault.
    pub fn build(&self, Source { path, language }: &Source, runner: &mut Runner<'_>) -> io::Result<Built> {
        let mut source = Vec::new();
        match File::open(path).and_then(|file| decoded(file).read_to_end(&mut source)) {
            // A dangling link, or a file that is not ours to read, is that submission's problem alone.
            Err(error) if !path.is_file() || error.kind() == io::ErrorKind::PermissionDenied => {
                return refusal(failed_to("read", path)(error));
            }
            read => read.map_err(failed_to("read", path))?,
        };
        self.build_text(&source, &path.file_stem().unwrap_or_default().to_string_lossy(), language, runner)
    }

    /// An error if the language's trivial program cannot be built and run as submissions are.
    pub fn check_toolchain(&self, language: &Language, runner: &mut Runner<'_>) -> io::Result<()> {
        let Some(trivial) = &language.trivial else { return Ok(()) };
        let execution = match self.build_text(trivial.as_bytes(), "Main", language, runner)? {
            Ok(program) => runner.run(&program.launch, &Spill::default(), BUILD_LIMITS)?,
            Err(execution) => execution,
        };
        let Some((_, cause)) = &execution.failure else { return Ok(()) };
        let tools = language.tools().next().unwrap_or_default();
        let advice = if self.policy.is_some() { "; if it works outside the sandbox, use --sandbox off" } else { "" };
        Err(io::Error::other(format!(
            "{tools} fails even on a trivial program: {}{advice}",
            execution.telling_line().as_ref().unwrap_or(cause)
        )))
    }

    fn build_text(&self, source: &[u8], stem: &str, language: &Language, runner: &mut Runner<'_>) -> io::Result<Built> {
        let toolchain = language.toolchain().map_err(|tool| io::Error::other(format!("{tool} is not installed")))?;
        let folder = self.workshop.new_folder()?;
        let text = String::from_utf8_lossy(source);
        let names = (language.extensions[0] == "java").then(|| java::names(&text, stem));
        let main = format!("{}.{}", names.as_ref().map_or("main", |names| &names.file), language.extensions[0]);
        // javac refuses a byte that is not UTF-8, even in a comment.
        match fs::write(folder.path().join(&main), if names.is_some() { text.as_bytes() } else { source }) {
            Err(error) if error.kind() == io::ErrorKind::InvalidFilename => return refusal(error),
            written => written.map_err(failed_to("write in", folder.path()))?,
        }
        let mib = (self.memory >> 20).max(16);
        let values = [
            ("{sources}", main.clone()),
            ("{main}", main),
            ("{class}", names.map(|names| names.main).unwrap_or_default()),
            ("{memory}", mib.to_string()),
            // A JVM takes no larger stack.
            ("{stack}", mib.min(1024).to_string()),
            ("{folder}", folder.path().to_string_lossy().into_owned()),
        ];
        let readable = toolchain.homes.iter().cloned().chain([folder.path().to_owned()]);
        let confinement = self.policy.map(|policy| policy.confinement(readable, &toolchain.search_path));
        let launch = |words: &[String], place| Launch {
            words: expand(words, &values, toolchain),
            environment: Vec::new(),
            place,
            confinement: confinement.clone(),
        };
        if !language.build.is_empty() {
            let execution = runner.run(
                &launch(&language.build, Place::Build(folder.path().into())),
                &Spill::default(),
                BUILD_LIMITS,
            )?;
            if execution.failure.is_some() {
                return Ok(Err(execution));
            }
        }
        Ok(Ok(Program::new(launch(&language.run, Place::Scratch), Some(language), Some(folder))))
    }
}

/// A command with its placeholders filled, and its first word as the file that was found for it.
fn expand(words: &[String], values: &[(&str, String)], toolchain: &Toolchain) -> Vec<OsString> {
    let fill = |(place, word): (usize, &String)| match toolchain.commands.get(word).filter(|_| place == 0) {
        Some(file) => file.into(),
        None => values.iter().fold(word.clone(), |word, (name, value)| word.replace(name, value)).into(),
    };
    words.iter().enumerate().map(fill).collect()
}
