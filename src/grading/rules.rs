//! The limits and settings of grading.

use std::time::Duration;

use super::marking::words::Spacing;
use super::process::limits::low_stack_warning;
use crate::files::Observer;
use crate::game_core::Game;

/// The limits and settings of grading.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// CPU time for a run, if not the statement's. A language may multiply it.
    pub time: Option<Duration>,
    /// Whether a language may multiply the time limit.
    pub has_time_factors: bool,
    /// Whether programs are built and run with `ONLINE_JUDGE` defined.
    pub defines_online_judge: bool,
    /// Bytes of memory for a run.
    pub memory: u64,
    /// Bytes of output for a run. With `None`, the limit depends on the number of cases.
    pub output: Option<u64>,
    /// Cases in a run. 0 is the whole file.
    pub batch: usize,
    /// How many runs of a points group may crash or break a limit before the group's later runs are skipped. 0 never
    /// skips.
    pub max_failed_runs: usize,
    /// How output is split into words.
    pub spacing: Spacing,
}

impl Rules {
    /// Warns if programs cannot have as much stack as the memory limit allows.
    pub fn warn_of_low_stack(&self, observer: &dyn Observer) {
        if let Some(warning) = low_stack_warning(self.memory) {
            observer.warn(warning);
        }
    }

    /// The CPU time for a run, before a language multiplies it.
    pub fn time_for(&self, game: &dyn Game) -> Duration {
        self.time.unwrap_or(Duration::from_secs_f64(game.time_limit()))
    }
}
