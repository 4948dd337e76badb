//! The settings of grading, and what is made from them: the languages, the sandbox and the rules of a run.

use std::io::{self, Read};
use std::path::PathBuf;
use std::time::Duration;

use super::marking::words::Spacing;
use super::process::confinement::policy::Policy;
use super::process::confinement::{gaps, needless_restriction};
use super::process::runner::Workshop;
use super::rules::Rules;
use super::submissions::languages::Languages;
use super::submissions::program::{Program, confinement_of};
use crate::files::{Observer, TestFile};
use crate::game_core::Cancel;
use crate::input::{decoded, failed_to, printable, refusal};

const DEFAULT_MEMORY_MIB: u32 = 256;

/// How programs are run and judged. Start from the default, which is that of `umpire grade`, and change what you need.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GradeOptions {
    /// The CPU time for a run, which some languages multiply. By default it is the statement's.
    pub time_limit: Option<Duration>,
    /// The memory for a run in MiB, children included. By default it is 256.
    pub memory_limit_mib: Option<u32>,
    /// The output of a run in MiB. By default it is 8, and more for a large batch.
    pub output_limit_mib: Option<u32>,
    /// Whether output is compared byte for byte.
    pub exact: bool,
    /// How programs are kept from the tests, your files and the network.
    pub sandbox: Sandbox,
    /// A TOML file that adds languages, or changes how they are built and run.
    pub languages: Option<PathBuf>,
    /// The cases in one run, by default 20. With 0, each test file is one run.
    pub batch: usize,
    /// How many runs may crash or break a limit before a submission's later cases are skipped, by default 3. Each group
    /// of [`points`](Self::points) has its own count. 0 never skips.
    pub max_failed_runs: usize,
    /// The course site that a class comes from. By default it is recognised by the names of the files.
    pub site: Site,
    /// The subfolders of the tests, each with the points that it earns if all its cases pass. By default there are no points.
    pub points: Vec<(String, f64)>,
}

impl Default for GradeOptions {
    fn default() -> Self {
        Self {
            time_limit: None,
            memory_limit_mib: None,
            output_limit_mib: None,
            exact: false,
            sandbox: Sandbox::Auto,
            languages: None,
            batch: 20,
            max_failed_runs: 3,
            site: Site::Auto,
            points: Vec::new(),
        }
    }
}

/// How the files of a class are named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Site {
    /// Recognise the site by the names of the files
    Auto,
    /// Each file or folder is one submission, just as it is
    Plain,
    /// Moodle's download of all submissions
    Moodle,
    /// Canvas's download of submissions
    Canvas,
    /// Blackboard's download of assignment files
    Blackboard,
}

/// Which programs are confined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Sandbox {
    /// Confine source submissions as far as the kernel allows, and warn of what it does not
    Auto,
    /// Confine commands too, and refuse to run with less than full confinement
    Require,
    /// Confine nothing
    Off,
}

impl GradeOptions {
    pub(crate) fn read_languages(&self, cancel: &Cancel) -> io::Result<Languages> {
        let Some(path) = &self.languages else { return Ok(Languages::built_in()) };
        let file = TestFile::single(path)?;
        let mut text = String::new();
        decoded(file.open(cancel)?).read_to_string(&mut text).map_err(failed_to("read", path))?;
        Languages::changed_by(&text).map_err(|cause| refusal(format!("{}{cause}", file.name)))
    }

    /// What confined programs may read, or `None` if no program is confined. They can read neither the `secrets` nor the
    /// other programs' folders in the workshop.
    pub(crate) fn policy(
        &self,
        has_sources: bool,
        workshop: &Workshop,
        secrets: impl IntoIterator<Item = PathBuf>,
        observer: &dyn Observer,
    ) -> io::Result<Option<Policy>> {
        if self.sandbox == Sandbox::Off || self.sandbox == Sandbox::Auto && !has_sources {
            return Ok(None);
        }
        let gaps = gaps().join(", or from ");
        if !gaps.is_empty() {
            let also =
                needless_restriction().map(|what| format!("; it also stops them from {what}")).unwrap_or_default();
            let problem = format!("this system cannot keep programs from {gaps}{also}");
            if self.sandbox == Sandbox::Require {
                return Err(io::Error::other(format!("--sandbox require: {problem}")));
            }
            observer.warn(problem);
        }
        Ok(Some(Policy::new(secrets.into_iter().chain([workshop.folder.path().to_owned()]))))
    }

    /// The program of a shell command. A command is the user's own, so it is confined only under [`Sandbox::Require`].
    pub(crate) fn command(&self, line: &str, languages: &Languages, policy: Option<&Policy>) -> io::Result<Program> {
        let program = Program::command(line, languages, self.rules().memory);
        let mut program =
            program.map_err(|cause| refusal(format!("--run `{}` cannot start: {cause}", printable(line))))?;
        program.launch.confinement =
            policy.filter(|_| self.sandbox == Sandbox::Require).map(|policy| confinement_of(line, languages, policy));
        let judge = program.launch.confinement.as_ref().map(|_| ("ONLINE_JUDGE".to_owned(), "1".to_owned()));
        program.launch.environment.extend(judge);
        Ok(program)
    }

    pub(crate) fn rules(&self) -> Rules {
        let bytes = |mib: u32| u64::from(mib) << 20;
        Rules {
            time: self.time_limit,
            has_time_factors: true,
            defines_online_judge: true,
            memory: bytes(self.memory_limit_mib.unwrap_or(DEFAULT_MEMORY_MIB)),
            output: self.output_limit_mib.map(bytes),
            batch: self.batch,
            max_failed_runs: self.max_failed_runs,
            spacing: if self.exact { Spacing::Exact } else { Spacing::Any },
        }
    }
}
