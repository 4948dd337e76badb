//! What a search may use, and when it has to stop.

use std::ops::AddAssign;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use crate::cache::Cache;

/// A search checks its limits once in this many nodes, which take well under a millisecond.
pub const NODES_PER_CHECK: u64 = 256;

/// Which solver to use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// The optimised solver.
    #[default]
    Fast,
    /// The plain solver, whose code follows the rules as they are written.
    Reference,
}

/// The search was abandoned, and proved nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stopped;

/// Work done.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    /// Positions searched.
    pub nodes: u64,
    /// Positions looked up in the cache.
    pub probes: u64,
    /// Positions that the cache settled.
    pub hits: u64,
    /// Results written to the cache.
    pub stores: u64,
}

impl AddAssign for Effort {
    fn add_assign(&mut self, other: Self) {
        self.nodes += other.nodes;
        self.probes += other.probes;
        self.hits += other.hits;
        self.stores += other.stores;
    }
}

/// One thread's resources and limits for a search. The default has no cache and no limit.
#[derive(Clone, Copy, Default)]
pub struct Context<'a> {
    /// Which solver to use.
    pub method: Method,
    /// The shared cache.
    pub cache: Option<&'a Cache>,
    /// When to give up.
    pub deadline: Option<Instant>,
    /// Gives up at about this count of nodes. Unlike a deadline, it stops at the same point on every machine.
    pub node_limit: Option<u64>,
    /// The caller's [`Cancel`](super::Cancel) flag. The search gives up when it is set.
    pub cancel: Option<&'a AtomicBool>,
    /// A flag that stops only the run that this search belongs to. The search gives up when it is set.
    pub run_stopped: Option<&'a AtomicBool>,
    /// The search sets this flag when it gives up because of the deadline or of either flag above.
    pub interrupted: Option<&'a AtomicBool>,
    /// Whether an `Answer` needs its winning move, which can take extra work to find.
    pub details: bool,
    /// Work done so far.
    pub effort: Effort,
}

impl Context<'_> {
    /// Counts a node. Once in `NODES_PER_CHECK` nodes it also checks the limits, and fails if one has been reached.
    #[inline]
    pub fn visit(&mut self) -> Result<(), Stopped> {
        self.effort.nodes += 1;
        if self.effort.nodes.is_multiple_of(NODES_PER_CHECK) && self.is_over() { Err(Stopped) } else { Ok(()) }
    }

    /// Whether a limit has been reached or a stop flag is set. Sets `interrupted` too, unless the only cause is the
    /// node limit.
    #[cold]
    pub fn is_over(&self) -> bool {
        let is_interrupted =
            [self.cancel, self.run_stopped].into_iter().flatten().any(|flag| flag.load(Ordering::Relaxed))
                || self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if let Some(interrupted) = self.interrupted.filter(|_| is_interrupted) {
            interrupted.store(true, Ordering::Relaxed);
        }
        is_interrupted || self.node_limit.is_some_and(|limit| self.effort.nodes >= limit)
    }
}
