//! Preparing the launch of a language's commands, and running the commands of a build within a build's limits.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use bstr::ByteSlice;
use tempfile::TempDir;

use super::language::Language;
use super::placeholders::Values;
use crate::game_core::Game;
use crate::grading::marking::status::Status;
use crate::grading::process::confinement::policy::Policy;
use crate::grading::process::execution::Execution;
use crate::grading::process::limits::Limits;
use crate::grading::process::protocol::{Launch, Place};
use crate::grading::process::runner::{Runner, Workshop};
use crate::grading::rules::Rules;
use crate::grading::solved::SolvedTests;
use crate::storage::Spill;

/// The limits of one command of a build.
pub(super) const BUILD_LIMITS: Limits =
    Limits { cpu: Duration::from_secs(60), memory: 4 << 30, stack: 256 << 20, output: 16 << 20, files: 256 << 20 };
/// No more commands are started for a submission once they have taken this much CPU time in all.
const SUBMISSION_TIME: Duration = Duration::from_secs(180);
/// How much of a failed compiler's standard output is added to its error messages.
const KEPT_OUTPUT_BYTES: usize = 64 << 10;

/// What all the builds of one grading share.
pub struct Builder<'a> {
    pub workshop: &'a Workshop,
    /// What compilers and programs may read, if they are confined.
    pub(super) policy: Option<&'a Policy>,
    pub(super) rules: Rules,
    /// Two small tests for each game that is graded, on which possible entry points are tried.
    pub(super) samples: SolvedTests,
    /// The folder of `{cache}`.
    cache: TempDir,
    /// Whether a command that uses the cache has succeeded. Until then, such commands hold this lock and run one at a
    /// time, so that they do not all repeat the work of filling the cache.
    is_cache_warm: Mutex<bool>,
}

impl<'a> Builder<'a> {
    pub fn new(
        workshop: &'a Workshop,
        policy: Option<&'a Policy>,
        rules: Rules,
        games: &[&'static dyn Game],
    ) -> io::Result<Self> {
        let (samples, cache) = (SolvedTests::samples(games)?, workshop.new_folder()?);
        Ok(Self { workshop, policy, rules, samples, cache, is_cache_warm: Mutex::new(false) })
    }

    /// Prepares the command `words` of a language: fills in its placeholders, and sets its environment and confinement.
    /// If it is confined, it may read the `folders` as well as the system and its toolchain.
    pub(super) fn launch(
        &self,
        language: &Language,
        words: &[String],
        values: &Values,
        folders: &[&Path],
        place: Place,
    ) -> io::Result<Launch> {
        let toolchain = language.toolchain().map_err(|tool| io::Error::other(format!("{tool} is not installed")))?;
        let (mut values, mib) = (values.clone(), (self.rules.memory >> 20).max(16));
        let judge = self.rules.defines_online_judge.then_some("ONLINE_JUDGE");
        values.set("{judge}", judge);
        values.set("{memory}", [mib]);
        // A JVM refuses a stack of over 1024 MiB.
        values.set("{stack}", [mib.min(1024)]);
        values.set("{cache}", [self.cache.path().to_string_lossy()]);

        let mut filled: Vec<OsString> = words.iter().flat_map(|word| values.fill(word)).map(Into::into).collect();
        match (toolchain.commands.get(&words[0]), filled.first_mut()) {
            (Some(file), Some(first)) => *first = file.into(),
            (_, None) => return Err(io::Error::other(format!("the command `{}` has no words", words[0]))),
            _ => {}
        }
        let readable = toolchain.homes.iter().cloned().chain(folders.iter().map(PathBuf::from));
        let mut confinement = self.policy.map(|policy| policy.confinement(readable, &toolchain.search_path));
        if let Some(confinement) = confinement.as_mut().filter(|_| place != Place::Scratch && language.uses("{cache}"))
        {
            confinement.writable.push(self.cache.path().into());
        }
        let mut environment = Vec::from_iter(toolchain.environment());
        environment.extend(judge.filter(|_| confinement.is_some()).map(|name| (name.to_owned(), "1".to_owned())));
        environment
            .extend(language.environment.iter().map(|(name, value)| (name.clone(), values.fill(value).join(":"))));
        Ok(Launch { words: filled, environment, place, confinement, data: Vec::new() })
    }
}

/// Runs the commands that build one submission.
pub(super) struct Compiler<'a, 'w> {
    pub builder: &'a Builder<'a>,
    pub runner: &'a mut Runner<'w>,
    /// The CPU time of the commands so far.
    spent: Duration,
    /// Whether other work on the machine may have made a command fail.
    pub is_doubtful: bool,
}

impl<'a, 'w> Compiler<'a, 'w> {
    pub fn new(builder: &'a Builder<'a>, runner: &'a mut Runner<'w>) -> Self {
        Self { builder, runner, spent: Duration::ZERO, is_doubtful: false }
    }

    /// Runs a command in the first of the `folders`, and lets it read the other folders. The inner result is the
    /// command's standard output, or its failed run.
    pub fn run(
        &mut self,
        language: &Language,
        words: &[String],
        values: &Values,
        folders: &[&Path],
    ) -> io::Result<Result<Vec<u8>, Execution>> {
        if self.spent > SUBMISSION_TIME {
            let cause = format!("the build takes over {} s of CPU time", SUBMISSION_TIME.as_secs());
            return Ok(Err(Execution { failure: Some((Status::TimeLimit, cause)), ..Execution::default() }));
        }
        let launch = self.builder.launch(language, words, values, folders, Place::Build(folders[0].into()))?;
        let lock = || self.builder.is_cache_warm.lock().unwrap_or_else(PoisonError::into_inner);
        let mut first_use = language.uses("{cache}").then(lock).filter(|is_warm| !**is_warm);
        let mut execution = self.runner.run(&launch, &Spill::default(), BUILD_LIMITS)?;
        first_use.iter_mut().for_each(|is_warm| **is_warm = execution.failure.is_none());
        self.spent += execution.cpu;
        self.is_doubtful |= execution.is_doubtful;
        let output = std::mem::take(&mut execution.output);
        if execution.failure.is_none() {
            return Ok(Ok(output));
        }
        // Some compilers print their errors on standard output. The temporary folders' paths are removed from the
        // messages, because they mean nothing to an author.
        execution.errors.extend(output.iter().take(KEPT_OUTPUT_BYTES));
        for folder in folders {
            execution.errors = execution.errors.replace(folder.join("").as_os_str().as_encoded_bytes(), "");
        }
        Ok(Err(execution))
    }

    /// Runs a command with each of the `standards` as `{standard}` until it succeeds, is killed or breaks a limit. If
    /// it never succeeds, the result is the first failure. A command without `{standard}` runs once.
    pub fn run_in_any(
        &mut self,
        standards: &[String],
        language: &Language,
        words: &[String],
        values: &Values,
        folders: &[&Path],
    ) -> io::Result<Result<(), Execution>> {
        let (mut values, mut first_failure) = (values.clone(), None);
        let tries = if words.iter().any(|word| word.contains("{standard}")) { standards.len().max(1) } else { 1 };
        for index in 0..tries {
            values.set("{standard}", standards.get(index));
            match self.run(language, words, &values, folders)? {
                Ok(_) => return Ok(Ok(())),
                Err(failure) => {
                    // A compiler that broke a limit would do so again.
                    let has_exit_code = failure.code.is_some();
                    first_failure.get_or_insert(failure);
                    if !has_exit_code {
                        break;
                    }
                }
            }
        }
        Ok(first_failure.map_or(Ok(()), Err))
    }
}
