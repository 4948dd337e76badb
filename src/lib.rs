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
mod cli;
mod game;
mod games;
mod grading;
mod input;
mod pipeline;
mod profiling;
#[cfg(test)]
mod properties;
mod report;
#[cfg(test)]
mod testing;
mod testsets;

pub use api::{Evaluation, Options, Outcome, Problem, Solver, evaluate};
#[doc(hidden)]
pub use cli::main as run_command;
pub use game::Verdict;
pub use games::sparrow::rules::Deal;
pub use games::tictactoe::rules::CubeGame;
pub use input::{Error, ErrorKind};

/// What the benchmarks and the fuzz targets use. It may change in any release.
#[doc(hidden)]
pub mod internals {
    pub use crate::game::{Context, Dice, Family, Game, Misreadings, Preceding, Strict};
    pub use crate::games::GAMES;
    pub use crate::input::title::Title;
    pub use crate::input::{Access, Source, Tape, Tokens};
    pub use crate::pipeline::{Case, Engine, Event, Input, Job, Opened, Plan, Run, Skip};
    pub use crate::report::{Format, Layout, Solve};
    pub use crate::testsets::{Audit, Generator, Recipe};
}
