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
//!
//! # Without the command
//!
//! The default feature, `cli`, is the `umpire` command. With `default-features = false` the library still solves, reads and
//! proves, and needs a third of the crates. These features add to that:
//!
//! | Feature | What it adds |
//! |---|---|
//! | `json` | reading and writing a [`Certificate`] as text, and serde's traits for [`Verdict`] and [`Outcome`] |
//! | `tools` | the module `tools`, which grades programs, and audits, labels and generates test sets; it includes `json` |

// The core has a few methods and re-exports that only the command uses. The default build still reports what nothing uses.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod api;
mod cache;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "tools")]
mod files;
mod game_core;
mod games;
#[cfg(feature = "tools")]
mod grading;
mod input;
mod pipeline;
#[cfg(feature = "cli")]
mod profiling;
#[cfg(all(test, feature = "cli"))]
mod properties;
#[cfg(feature = "tools")]
mod results;
#[cfg(feature = "tools")]
mod storage;
#[cfg(test)]
mod testing;
#[cfg(feature = "tools")]
mod testsets;
#[cfg(feature = "tools")]
pub mod tools;

pub use api::{Cases, DealFamily, Evaluation, Options, Outcome, Solver, cases, evaluate};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as run_command;
pub use game_core::{Cancel, Verdict};
pub use games::sparrow::certificate::Certificate;
pub use games::sparrow::explain::best_play::Value;
pub use games::sparrow::explain::position::{Move, Position};
pub use games::sparrow::rules::{Deal, Tile};
pub use games::tictactoe::rules::CubeGame;
pub use games::{Case, Problem};
pub use input::{Error, ErrorKind};

/// What the benchmarks and the fuzz targets use. It may change in any release.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod internals {
    pub use crate::game_core::{Context, Dice, Family, Game, Misreadings, Preceding, Strict};
    pub use crate::games::GAMES;
    pub use crate::input::title::Title;
    pub use crate::input::{Access, Source, Tape, Tokens};
    pub use crate::pipeline::{Engine, Event, FramedCase, Input, Job, Opened, Plan, Run, Worked};
    pub use crate::results::{Format, RowLayout, Solve};
    pub use crate::testsets::{Audit, Generator, Recipe};
}
