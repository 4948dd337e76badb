//! Solving one case at a time.

use std::fmt;
use std::time::{Duration, Instant};

use super::options::Options;
use crate::cache::Cache;
use crate::game_core::{Cancel, Context, Verdict};
use crate::games::sparrow::certificate::Certificate;
use crate::games::sparrow::explain::best_play::{Valuation, Value, best_play, values};
use crate::games::sparrow::explain::position::{Move, Position};
use crate::games::sparrow::rules::Deal;
use crate::games::sparrow::search::solve;
use crate::games::tictactoe::rules::CubeGame;
use crate::games::tictactoe::solve::replay;
use crate::input::Error;

/// Solves single cases on the calling thread. Threads may share one, and then share its cache.
///
/// Once [`Options::cancel`] is set, every search ends as if its time had run out.
pub struct Solver {
    cache: Cache,
    timeout: Option<Duration>,
    cancel: Cancel,
}

impl Solver {
    /// A solver with an empty cache.
    ///
    /// # Errors
    /// If the cache's memory cannot be reserved.
    pub fn new(options: &Options) -> Result<Self, Error> {
        let cancel = options.cancel.clone().unwrap_or_default();
        Ok(Self { cache: Cache::new(options.cache_bytes())?, timeout: options.timeout, cancel })
    }

    /// Who wins a Sparrow deal under best play.
    pub fn sparrow(&self, deal: &Deal) -> Verdict {
        solve::verdict(deal, &mut self.context(self.timeout))
    }

    /// Like [`Solver::sparrow`], with a time limit for this call alone. The cache keeps what a call has proved, so a retry
    /// with more time goes on from there.
    ///
    /// ```
    /// use std::time::Duration;
    /// use umpire::{Deal, DealFamily, Options, Solver, Verdict};
    ///
    /// let deal = Deal::generate(DealFamily::Uniform, 96..=96, 1)?.next().unwrap();
    /// let solver = Solver::new(&Options::default())?;
    /// let mut limit = Duration::from_micros(10);
    /// while solver.sparrow_within(&deal, limit) == Verdict::Unknown {
    ///     limit *= 2;
    /// }
    /// # Ok::<(), umpire::Error>(())
    /// ```
    pub fn sparrow_within(&self, deal: &Deal, limit: Duration) -> Verdict {
        solve::verdict(deal, &mut self.context(Some(limit)))
    }

    /// A proof of a deal's verdict. Returns `None` if the time runs out, or the memory for the proof's lemmas does.
    /// That memory grows with [`Options::cache_mib`].
    ///
    /// ```
    /// use umpire::{Deal, DealFamily, Options, Solver};
    ///
    /// let deal = Deal::generate(DealFamily::Uniform, 96..=96, 1)?.next().unwrap();
    /// let solver = Solver::new(&Options::default())?;
    /// let certificate = solver.prove(&deal).unwrap();
    /// assert_eq!(certificate.verify(&deal)?, solver.sparrow(&deal));
    /// # Ok::<(), umpire::Error>(())
    /// ```
    pub fn prove(&self, deal: &Deal) -> Option<Certificate> {
        solve::prove(deal, &mut self.context(self.timeout)).ok()
    }

    /// Each legal move, with what it leads to. All the moves share one [`Options::timeout`]. [`Position`] has an
    /// example.
    pub fn values(&self, position: &Position) -> Vec<(Move, Value)> {
        let table = position.table();
        let after =
            table.moves().into_iter().filter_map(|step| Some(Valuation::new(table.play(step)?, position.drawn())));
        position.moves().into_iter().zip(values(after.collect(), &mut self.context(self.timeout))).collect()
    }

    /// A line of best play to the end of the game, or `None` if the time runs out. The winner takes the fewest draws
    /// that it can, and the loser holds out for the most.
    pub fn best_play(&self, position: &Position) -> Option<Vec<Move>> {
        let table = position.table();
        let context = &mut self.context(self.timeout);
        let steps = Valuation::new(table, position.drawn())
            .finish(context)
            .and_then(|winner| best_play(table, winner, context));
        Some(steps.ok()?.into_iter().filter_map(Move::of).collect())
    }

    fn context(&self, limit: Option<Duration>) -> Context<'_> {
        let deadline = limit.and_then(|limit| Instant::now().checked_add(limit));
        Context { cache: Some(&self.cache), deadline, cancel: Some(&self.cancel.0), ..Context::default() }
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
        replay::solve(game.record(), false).map_or(Verdict::Unknown, |(verdict, _)| verdict)
    }
}

impl CubeGame {
    /// The move, from 1, that completes the first line. A draw has none.
    ///
    /// ```
    /// let game: umpire::CubeGame = "2  1 1  1 2  1 2  2 1  2 2  2 1  2 2  1 1".parse()?;
    /// assert_eq!(game.winning_move(), Some(3));
    /// # Ok::<(), umpire::Error>(())
    /// ```
    pub fn winning_move(&self) -> Option<u32> {
        replay::solve(self.record(), true)?.1
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").field("timeout", &self.timeout).finish_non_exhaustive()
    }
}
