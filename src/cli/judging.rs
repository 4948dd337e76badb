//! The flags that `grade` and `stress` share, and their preparation for running programs.

use std::path::PathBuf;
use std::time::Duration;

use super::{flags, system};
use crate::game_core::Cancel;
use crate::grading::{GradeOptions, Sandbox};

/// How programs are run.
#[derive(clap::Args)]
pub struct RunFlags {
    /// CPU time for a run, which some languages multiply [default: the statement's]
    #[arg(long, value_name = "SECONDS", value_parser = time_limit)]
    time_limit: Option<Duration>,
    /// Memory for a run, children included [default: 256]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u32).range(1..))]
    memory_limit: Option<u32>,
    /// Output for a run [default: 8, and more for a large batch]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u32).range(1..))]
    output_limit: Option<u32>,
    /// Compare output byte for byte
    #[arg(long)]
    exact: bool,
    /// How to keep programs from the tests, your files and the network
    #[arg(long, value_name = "MODE", default_value = "auto")]
    sandbox: Sandbox,
    /// A TOML file that adds languages, or changes how they are built and run
    #[arg(long, value_name = "FILE")]
    languages: Option<PathBuf>,
}

fn time_limit(text: &str) -> Result<Duration, String> {
    flags::seconds(text)
        .and_then(|time| if time.is_zero() { Err("a time limit is more than 0".to_owned()) } else { Ok(time) })
}

impl RunFlags {
    pub fn options(&self, batch: usize, max_failed_runs: usize) -> GradeOptions {
        GradeOptions {
            time_limit: self.time_limit,
            memory_limit_mib: self.memory_limit,
            output_limit_mib: self.output_limit,
            exact: self.exact,
            sandbox: self.sandbox,
            languages: self.languages.clone(),
            batch,
            max_failed_runs,
            ..GradeOptions::default()
        }
    }
}

/// Prepares this process to run programs. From now on a signal only sets the returned flag, so that umpire can end the
/// programs before it exits.
pub fn prepare_to_run_programs() -> Cancel {
    system::defer_signals();
    system::expect_children();
    system::cancel_flag()
}
