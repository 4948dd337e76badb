//! What a profile has measured.

use std::time::Duration;

use super::jobs::CaseTimes;
use crate::game_core::Effort;

/// The factor between one number of cases and the next, in the runs that show how the time grows with the cases.
pub const GROWTH: u64 = 4;

/// The repeated runs of umpire with one thread count and cache size, or the repeated runs of another program. For
/// another program, `threads` and `cache_mib` are 0.
#[derive(Default)]
pub struct Trial {
    /// Worker threads.
    pub threads: usize,
    /// The cache's size in MiB.
    pub cache_mib: usize,
    /// The quickest run's seconds.
    pub quickest: f64,
    /// The median run's seconds. `effort`, `unknown` and `stages` are that run's too.
    pub seconds: f64,
    /// The slowest run's seconds.
    pub slowest: f64,
    /// The median CPU time of the runs, on all threads together.
    pub cpu_seconds: f64,
    /// The search's work.
    pub effort: Effort,
    /// The cases that umpire did not decide in time.
    pub unknown: u64,
    /// Where the time went.
    pub stages: Stages,
}

impl Trial {
    pub fn of_one_run(wall: Duration, cpu: Duration) -> Self {
        let seconds = wall.as_secs_f64();
        Self { quickest: seconds, seconds, slowest: seconds, cpu_seconds: cpu.as_secs_f64(), ..Self::default() }
    }

    /// The slowest run's time less the quickest's, as a share of the median's.
    pub fn spread(&self) -> f64 {
        (self.slowest - self.quickest) / self.seconds
    }
}

/// Time by stage, added up over the threads.
#[derive(Clone, Copy, Default)]
pub struct Stages {
    /// From text to records.
    pub split: Duration,
    /// From records to checked cases.
    pub parse: Duration,
    /// From cases to verdicts.
    pub solve: Duration,
    /// From verdicts to text in memory.
    pub write: Duration,
}

/// All that was measured on one file.
pub struct Profile {
    /// The file's name in reports.
    pub name: String,
    /// The cases in each run.
    pub cases: u64,
    /// About how many bytes of input those cases take.
    pub bytes: u64,
    /// Whether the runs are known to cover all of the file's cases. False whenever a limit on the cases was given.
    pub is_whole: bool,
    /// umpire's trials, ordered by cache size and then by thread count.
    pub trials: Vec<Trial>,
    /// The time per case, with the first trial's threads and cache.
    pub case_times: CaseTimes,
    /// How umpire's time grows with the input, as pairs of a number of cases and the seconds taken, with the most cases
    /// first. Empty unless it was asked for.
    pub growth: Vec<(u64, f64)>,
    /// The other programs.
    pub programs: Vec<ProgramProfile>,
}

impl Profile {
    /// The trials of the other programs whose answers are right, each with its command.
    pub fn program_trials(&self) -> impl Iterator<Item = (&str, &Trial)> {
        self.programs.iter().filter_map(|program| Some((&*program.command, program.trial.as_ref()?)))
    }

    /// All the trials. umpire's own have no command.
    pub fn all_trials(&self) -> impl Iterator<Item = (Option<&str>, &Trial)> {
        let others = self.program_trials().map(|(command, trial)| (Some(command), trial));
        self.trials.iter().map(|trial| (None, trial)).chain(others)
    }

    /// umpire's quickest trial.
    pub fn best(&self) -> &Trial {
        self.trials.iter().min_by(|first, second| first.seconds.total_cmp(&second.seconds)).unwrap_or(&self.trials[0])
    }

    /// How many times faster a trial is than the one with the same cache and the fewest threads.
    pub fn speed_up(&self, trial: &Trial) -> f64 {
        self.trials.iter().find(|base| base.cache_mib == trial.cache_mib).unwrap_or(trial).seconds / trial.seconds
    }
}

/// How one program did on one file.
pub struct ProgramProfile {
    pub command: String,
    /// How the program's time grows with the input, as pairs of a number of cases and the seconds taken, with the
    /// fewest cases first.
    pub growth: Vec<(u64, f64)>,
    /// Its timed runs, unless it failed.
    pub trial: Option<Trial>,
    /// What it got wrong, if anything.
    pub failure: Option<String>,
}

/// Combines single runs into one trial: the median run, with the quickest and slowest times and the median CPU time.
pub fn median(mut runs: Vec<Trial>) -> Trial {
    runs.sort_by(|first, second| first.cpu_seconds.total_cmp(&second.cpu_seconds));
    let cpu_seconds = runs[runs.len() / 2].cpu_seconds;
    runs.sort_by(|first, second| first.seconds.total_cmp(&second.seconds));
    let (quickest, slowest) = (runs[0].seconds, runs[runs.len() - 1].seconds);
    Trial { quickest, slowest, cpu_seconds, ..runs.swap_remove(runs.len() / 2) }
}
