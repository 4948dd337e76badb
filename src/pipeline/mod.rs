//! An ordered parallel map over the cases of many inputs. It knows no game.
//!
//! ```text
//! reader thread --texts--> pool: scan --chunks--> splitter thread --batches--> pool: job --events--> caller
//! ```
//!
//! The reader and the splitter hand out work in input order and pass on a promise of each result, so order costs no
//! sorting. They and the caller are the only ones that block. A thread of the pool never waits for another.

mod batch;
mod gate;
mod job;
mod opening;
mod ordered;
mod reader;
mod run;
mod selection;
mod splitter;

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::Duration;

pub use job::{Case, Job, Nothing, Skip};
pub use ordered::ordered_map;
pub use run::Run;
pub use selection::Selection;

use crate::cache::Cache;
use crate::game::{Context, Crew, Game, Method, Strict};
use crate::input::{Access, Error, Source, TruncationCheck};

/// More threads than this are a slip of the finger.
const MAX_THREADS: usize = 4096;

/// The threads and the cache that runs share.
pub struct Engine {
    crew: Crew,
}

impl Engine {
    /// Starts `threads` workers, or one for each core if that is 0.
    pub fn new(threads: usize, cache_bytes: usize) -> Result<Arc<Self>, Error> {
        let cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let threads = if threads == 0 { cores() } else { threads.min(MAX_THREADS) };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool =
            pool.map_err(|error| Error::io(&format!("cannot start {threads} threads"), &std::io::Error::other(error)))?;
        Ok(Arc::new(Self { crew: Crew::new(pool, Cache::new(cache_bytes)?) }))
    }

    /// The number of workers.
    pub fn threads(&self) -> usize {
        self.crew.pool.current_num_threads()
    }

    /// Runs `work` so that rayon's parallel iterators use these workers.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.crew.pool.install(work)
    }

    /// A context with the shared cache, for a search that starts now.
    pub fn context(&self, timeout: Option<Duration>) -> Context<'_> {
        let deadline = timeout.and_then(|timeout| std::time::Instant::now().checked_add(timeout));
        Context { cache: Some(&self.crew.cache), crew: Some(&self.crew), deadline, ..Context::default() }
    }
}

/// One thing to read.
pub struct Input {
    /// What errors call it.
    pub name: Option<String>,
    /// Where its bytes are.
    pub source: Source,
}

/// How to go through the inputs.
#[derive(Clone, Default)]
pub struct Plan {
    /// The games that an input may be. The likeliest is chosen for each.
    pub games: &'static [&'static dyn Game],
    /// The game that every input has to be.
    pub game: Option<&'static dyn Game>,
    /// How to read.
    pub access: Access,
    /// Whether to demand the statement's layout and limits.
    pub strict: Option<Strict>,
    /// Whether to go on after a fault, wherever that is certain.
    pub keep_going: bool,
    /// The cases of each input to work on.
    pub selection: Selection,
    /// Which solver to use.
    pub method: Method,
    /// The time that one case may take.
    pub timeout: Option<Duration>,
}

/// An input whose game is known.
pub struct Opened {
    /// Its place among the inputs.
    pub index: usize,
    /// What errors call it.
    pub name: Option<String>,
    /// Its game.
    pub game: &'static dyn Game,
    /// The number of cases that its header announces.
    pub declared: Option<u64>,
    first_token: u64,
    truncation: Arc<TruncationCheck>,
}

/// A fault in an input.
pub struct Rejection {
    /// What is wrong. There is at least one error.
    pub errors: Vec<Error>,
    /// The selected case that it takes the place of.
    pub case: Option<u64>,
    /// Whether reading of this input goes on.
    pub resumed: bool,
}

/// What a run reports, in input order.
pub enum Event<T> {
    /// An input's cases are about to follow.
    Begin(Arc<Opened>),
    /// The job's output for some consecutive cases.
    Cases(T),
    /// Something was tolerated.
    Warning(Error),
    /// A fault. Unless the plan says to keep going, it is the last event.
    Rejected(Rejection),
    /// An input is over, whether or not it began.
    End {
        /// Its place among the inputs.
        index: usize,
        /// The cases that were found in it, selected or not.
        cases: u64,
    },
}

/// Counters that workers add to once a batch, and that anybody may read.
#[derive(Debug, Default)]
pub struct Progress {
    /// Cases done.
    pub cases: AtomicU64,
    /// About how much input they took.
    pub bytes: AtomicU64,
    /// Time spent scanning text into tokens, and finding records among them.
    pub split_nanos: AtomicU64,
}
