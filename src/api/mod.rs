//! The public ways to solve: one case at a time, or a whole input.

use std::collections::VecDeque;
use std::fmt;
use std::io::Read;
use std::time::{Duration, Instant};

use crate::cache::Cache;
use crate::game::{Context, Game, Verdict};
use crate::games::sparrow::Sparrow;
use crate::games::tictactoe::TicTacToe;
use crate::games::{GAMES, sparrow, tictactoe};
use crate::input::{Error, Source};
use crate::pipeline::{Engine, Event, Input, Plan, Run};
use crate::report::{Row, Solve, Solved};
use crate::{CubeGame, Deal};

/// One of the contest problems.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Problem {
    /// The mahjong endgame.
    Sparrow,
    /// Gravity tic-tac-toe on a cube.
    TicTacToe,
}

/// Settings for a [`Solver`] or for [`evaluate`]. Start from the default and change what you need.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The worker threads of [`evaluate`]. The default, 0, is one for each core.
    pub threads: usize,
    /// The size of the transposition cache in MiB, by default 64. 0 turns it off. No verdict depends on it.
    pub cache_mib: usize,
    /// The time after which a case is [`Verdict::Unknown`], by default 10 seconds.
    pub timeout: Option<Duration>,
    /// The problem that [`evaluate`] reads. By default it is detected.
    pub problem: Option<Problem>,
    /// Whether [`evaluate`] goes on after a bad case, where the next can be found for certain.
    pub keep_going: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { threads: 0, cache_mib: 64, timeout: Some(Duration::from_secs(10)), problem: None, keep_going: false }
    }
}

/// Solves single cases on the calling thread. Threads may share one, and then share its cache.
pub struct Solver {
    cache: Cache,
    timeout: Option<Duration>,
}

impl Solver {
    /// A solver with an empty cache.
    ///
    /// # Errors
    /// If the cache's memory cannot be reserved.
    pub fn new(options: &Options) -> Result<Self, Error> {
        Ok(Self { cache: Cache::new(options.cache_mib.saturating_mul(1 << 20))?, timeout: options.timeout })
    }

    /// Who wins a Sparrow deal under best play.
    pub fn sparrow(&self, deal: &Deal) -> Verdict {
        let deadline = self.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        sparrow::search::solve::verdict(deal, &mut Context { cache: Some(&self.cache), deadline, ..Context::default() })
    }

    /// Who completes the first line of a tic-tac-toe game.
    ///
    /// ```
    /// use umpire::{CubeGame, Options, Solver, Verdict};
    ///
    /// let game: CubeGame = "2  1 1  1 2  1 2  2 1  2 2  2 1  2 2  1 1".parse()?;
    /// assert_eq!(Solver::new(&Options::default())?.tictactoe(&game), Verdict::White);
    /// # Ok::<(), umpire::Error>(())
    /// ```
    pub fn tictactoe(&self, game: &CubeGame) -> Verdict {
        tictactoe::solve::replay::solve(game.record(), false).map_or(Verdict::Unknown, |(verdict, _)| verdict)
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").field("timeout", &self.timeout).finish_non_exhaustive()
    }
}

/// The result of one case of an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// The case's number, from 1.
    pub case: u64,
    /// Who wins.
    pub verdict: Verdict,
    /// In tic-tac-toe, the move that completes the first line, from 1.
    pub winning_move: Option<u32>,
}

/// Evaluates an input in the judge's format on a pool of threads, in constant memory.
///
/// # Errors
/// If the threads or the cache cannot be set up. Faults of the input come from the iterator.
pub fn evaluate(reader: impl Read + Send + 'static, options: &Options) -> Result<Evaluation, Error> {
    let engine = Engine::new(options.threads, options.cache_mib.saturating_mul(1 << 20))?;
    let game = options.problem.map(|problem| match problem {
        Problem::Sparrow => &Sparrow as &dyn Game,
        Problem::TicTacToe => &TicTacToe,
    });
    let plan = Plan { games: GAMES, game, keep_going: options.keep_going, timeout: options.timeout, ..Plan::default() };
    let input = Input { name: None, source: Source::Reader(Box::new(reader)) };
    let run = Run::start(&engine, vec![input], plan, Solve::default())?;
    Ok(Evaluation { run, rows: VecDeque::new(), warnings: Vec::new() })
}

/// The outcomes of an input's cases, in order, with one error for each fault. Dropping it stops the work.
///
/// An error is the last item, unless [`Options::keep_going`] is set.
pub struct Evaluation {
    run: Run<Solved>,
    rows: VecDeque<Row>,
    warnings: Vec<Error>,
}

impl Evaluation {
    /// What has been tolerated so far: a skipped title, or a missing final `0`.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }
}

impl Iterator for Evaluation {
    type Item = Result<Outcome, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(Row { case, answer, .. }) = self.rows.pop_front() {
                return Some(Ok(Outcome {
                    case,
                    verdict: answer.verdict,
                    winning_move: answer.winning_move.map(u32::from),
                }));
            }
            match self.run.next()? {
                Event::Cases(solved) => self.rows = solved.rows.into(),
                Event::Warning(warning) => self.warnings.push(warning),
                Event::Rejected(rejection) => return rejection.errors.into_iter().next().map(Err),
                Event::Begin(_) | Event::End { .. } => {}
            }
        }
    }
}

impl fmt::Debug for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Evaluation").field("warnings", &self.warnings).finish_non_exhaustive()
    }
}
