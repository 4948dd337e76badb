//! Exact, fast verdicts for two contest problems: Sparrow, a mahjong endgame with open hands, and gravity tic-tac-toe
//! on an n-cube.
//!
//! # Solving one deal
//!
//! ```
//! use umpire::{Deal, Options, Solver, Verdict};
//!
//! let deal: Deal = "A1 A1 A1 A2 A2 A2 A3 A3 A3 A8
//!                   B1 B1 B1 B2 B2 B2 B3 B3 B3 B4
//!                   B4 B5 B5 B5 B6 B6 B6 B8 B8 B8
//!                   Z Z Z F F F S S S N
//!                   1 A8"
//!     .parse()?;
//! let solver = Solver::new(&Options::default())?;
//! assert_eq!(solver.sparrow(&deal), Verdict::Alice);
//! # Ok::<(), umpire::Error>(())
//! ```
//!
//! # Evaluating a file
//!
//! ```
//! use std::fs::{self, File};
//!
//! let mut options = umpire::Options::default();
//! options.threads = 2;
//!
//! let mut report = String::new();
//! for outcome in umpire::evaluate(File::open("data/sparrow/sample.in")?, &options)? {
//!     report += &format!("{}\n", outcome?.verdict);
//! }
//! assert_eq!(report, fs::read_to_string("data/sparrow/sample.ans")?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod api;
mod cache;
mod game;
#[cfg(unix)]
mod grading;
mod input;
mod pipeline;
mod profiling;
mod report;
mod setting;
mod sparrow;
#[cfg(test)]
mod testing;
mod tictactoe;

pub use api::{Evaluation, Options, Outcome, Problem, Solver, evaluate};
pub use game::Verdict;
pub use input::{Error, ErrorKind};
pub use sparrow::deal::Deal;
pub use tictactoe::cube::CubeGame;

/// Every game. An input that looks like none is read as the first.
static GAMES: &[&dyn game::Game] = &[&sparrow::Sparrow, &tictactoe::TicTacToe];

/// What the binary, the benchmarks and the fuzz targets need. It may change in any release.
#[doc(hidden)]
pub mod internals {
    macro_rules! expose {
        ($($module:ident),*) => { $(pub mod $module { pub use crate::$module::*; })* };
    }
    expose!(cache, game, input, pipeline, profiling, report, setting, sparrow, tictactoe);

    #[cfg(unix)]
    expose!(grading);

    pub fn games() -> &'static [&'static dyn game::Game] {
        crate::GAMES
    }
}
