//! The settings that the library's calls share.

use std::sync::Arc;
use std::time::Duration;

use crate::game_core::Cancel;
use crate::games::{GAMES, Problem};
use crate::input::Error;
use crate::pipeline::{Engine, Plan};

/// Settings for a [`Solver`](crate::Solver), for [`evaluate`](crate::evaluate), for [`cases`](crate::cases) or for the
/// calls in the module `tools`. Start from the default and change what you need.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Options {
    /// The worker threads of `evaluate` and of the tools. The default, 0, is one for each core.
    pub threads: usize,
    /// The size of the transposition cache in MiB, by default 64. 0 turns it off. No verdict depends on it.
    pub cache_mib: usize,
    /// The time after which a case is [`Verdict::Unknown`](crate::Verdict::Unknown), by default 10 seconds.
    pub timeout: Option<Duration>,
    /// The problem that an input is read as. By default it is detected.
    pub problem: Option<Problem>,
    /// Whether reading goes on after a bad case, if the start of the next case can be found for certain. The tools
    /// ignore this.
    pub keep_going: bool,
    /// A flag with which another thread can stop the call. By default there is none.
    pub cancel: Option<Cancel>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            threads: 0,
            cache_mib: 64,
            timeout: Some(Duration::from_secs(10)),
            problem: None,
            keep_going: false,
            cancel: None,
        }
    }
}

impl Options {
    pub(super) fn plan(&self) -> Plan {
        Plan {
            games: GAMES,
            game: self.problem.map(Problem::game),
            keep_going: self.keep_going,
            timeout: self.timeout,
            ..Plan::default()
        }
    }

    /// The plan for work that needs every case to be valid.
    pub(crate) fn plan_without_faults(&self) -> Plan {
        Plan { keep_going: false, ..self.plan() }
    }

    pub(crate) fn engine(&self) -> Result<Arc<Engine>, Error> {
        Engine::until(self.cancel.clone().unwrap_or_default(), self.threads, self.cache_bytes())
    }

    pub(super) fn cache_bytes(&self) -> usize {
        self.cache_mib.saturating_mul(1 << 20)
    }
}
