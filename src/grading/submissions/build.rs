//! From source to a program.

use std::ffi::OsString;
use std::io;
use std::time::Duration;

use bstr::ByteSlice;

use super::language::{Language, PLACEHOLDERS};
use super::layout::{BuildFolder, Refusal};
use super::program::Program;
use super::source::SourceCode;
use super::toolchain::Toolchain;
use crate::grading::process::confinement::policy::Policy;
use crate::grading::process::execution::Execution;
use crate::grading::process::limits::Limits;
use crate::grading::process::protocol::{Launch, Place};
use crate::grading::process::runner::{Runner, Workshop};
use crate::storage::Spill;

const BUILD_LIMITS: Limits =
    Limits { cpu: Duration::from_secs(60), memory: 4 << 30, output: 16 << 20, files: 256 << 20 };

/// How much of a compiler's standard output is kept.
const SAID_BYTES: usize = 64 << 10;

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

impl Builder<'_> {
    /// Builds a submission in a folder of its own. An error is never the submission's fault.
    pub fn build(&self, source: &SourceCode, runner: &mut Runner<'_>) -> io::Result<Built> {
        self.build_with(&source.language, runner, |layout| layout.copy(source))
    }

    /// Why the language's trivial program cannot be built and run as submissions are, if it cannot.
    pub fn toolchain_fault(&self, language: &Language, runner: &mut Runner<'_>) -> io::Result<Option<String>> {
        let Some(trivial) = &language.trivial else { return Ok(None) };
        let built = self.build_with(language, runner, |layout| layout.put_alone("Main".as_ref(), trivial.as_bytes()));
        let execution = match built? {
            Ok(program) => runner.run(&program.launch, &Spill::default(), BUILD_LIMITS)?,
            Err(execution) => execution,
        };
        let Some((_, cause)) = &execution.failure else { return Ok(None) };
        let tools = language.tools().next().unwrap_or_default();
        let advice = if self.policy.is_some() { "; if it works outside the sandbox, use --sandbox off" } else { "" };
        Ok(Some(format!(
            "{tools} fails even on a trivial program: {}{advice}",
            execution.telling_line().as_ref().unwrap_or(cause)
        )))
    }

    fn build_with(
        &self,
        language: &Language,
        runner: &mut Runner<'_>,
        fill: impl FnOnce(&mut BuildFolder<'_>) -> Result<(), Refusal>,
    ) -> io::Result<Built> {
        let toolchain = language.toolchain().map_err(|tool| io::Error::other(format!("{tool} is not installed")))?;
        let folder = self.workshop.new_folder()?;
        let mut layout = BuildFolder::new(folder.path(), language);
        match fill(&mut layout) {
            Ok(()) => {}
            Err(Refusal::Ours(error)) => return Err(error),
            Err(Refusal::Theirs(cause)) => {
                return Ok(Err(Execution { errors: cause.to_string().into(), ..Execution::default() }));
            }
        }
        let mib = (self.memory >> 20).max(16);
        let values = [
            layout.sources.clone(),
            Vec::from_iter(layout.subfolders),
            layout.sources[..1].to_vec(),
            vec![layout.class],
            vec![mib.to_string()],
            // A JVM takes no larger stack.
            vec![mib.min(1024).to_string()],
            vec![folder.path().to_string_lossy().into_owned()],
        ];
        let readable = toolchain.homes.iter().cloned().chain([folder.path().to_owned()]);
        let confinement = self.policy.map(|policy| policy.confinement(readable, &toolchain.search_path));
        let own = language.environment.iter().map(|(name, value)| (name.clone(), filled(value, &values).join(":")));
        let environment: Vec<_> = toolchain.environment().into_iter().chain(own).collect();
        let launch = |words: &[String], place| Launch {
            words: command(words, &values, toolchain),
            environment: environment.clone(),
            place,
            confinement: confinement.clone(),
        };
        if !language.build.is_empty() {
            let mut execution = runner.run(
                &launch(&language.build, Place::Build(folder.path().into())),
                &Spill::default(),
                BUILD_LIMITS,
            )?;
            if execution.failure.is_some() {
                // Some compilers complain on standard output. The folder's name means nothing to an author.
                let said =
                    [&execution.errors[..], &execution.output[..execution.output.len().min(SAID_BYTES)]].concat();
                execution.errors = said.replace(folder.path().join("").as_os_str().as_encoded_bytes(), "");
                execution.output.clear();
                return Ok(Err(execution));
            }
        }
        Ok(Ok(Program::new(launch(&language.run, Place::Scratch), Some(language), Some(folder))))
    }
}

/// What each of [`PLACEHOLDERS`] stands for.
type Values = [Vec<String>; PLACEHOLDERS.len()];

/// A word for each value of the placeholders in `word`. What a value itself holds is left alone.
fn filled(word: &str, values: &Values) -> Vec<String> {
    let places = PLACEHOLDERS.iter().zip(values).filter_map(|(name, values)| Some((word.find(name)?, name, values)));
    let Some((start, name, own)) = places.min() else { return vec![word.to_owned()] };
    let (head, tails) = (&word[..start], filled(&word[start + name.len()..], values));
    own.iter().flat_map(|value| tails.iter().map(move |tail| format!("{head}{value}{tail}"))).collect()
}

/// A command with its placeholders filled, and its first word as the file that was found for it.
fn command(words: &[String], values: &Values, toolchain: &Toolchain) -> Vec<OsString> {
    let mut filled: Vec<OsString> = words.iter().flat_map(|word| filled(word, values)).map(Into::into).collect();
    if let Some(file) = toolchain.commands.get(&words[0]) {
        filled[0] = file.into();
    }
    filled
}
