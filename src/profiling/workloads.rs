//! The inputs that are profiled when no file is named.

use rayon::prelude::*;

use crate::game::{Dice, Family, Game};
use crate::games::sparrow::Sparrow;
use crate::games::tictactoe::TicTacToe;

/// A generated input. It has the same bytes in every release.
pub struct Workload {
    /// What reports call it.
    pub name: &'static str,
    /// Its game.
    pub game: &'static dyn Game,
    family: Family,
    extent: u8,
    cases: u64,
}

/// Each takes some tens of milliseconds on one thread.
pub const WORKLOADS: [Workload; 6] = [
    Workload { name: "uniform", game: &Sparrow, family: Family::Uniform, extent: 4, cases: 200_000 },
    Workload { name: "ready", game: &Sparrow, family: Family::Ready, extent: 4, cases: 50_000 },
    Workload { name: "dense", game: &Sparrow, family: Family::Dense, extent: 4, cases: 30_000 },
    Workload { name: "dense-8", game: &Sparrow, family: Family::Dense, extent: 8, cases: 300 },
    Workload { name: "cube-4", game: &TicTacToe, family: Family::Uniform, extent: 4, cases: 200_000 },
    Workload { name: "cube-30", game: &TicTacToe, family: Family::Uniform, extent: 30, cases: 400 },
];

impl Workload {
    /// Its records.
    pub fn records(&self) -> Vec<Vec<u8>> {
        let record = |case| self.game.sample(self.family, self.extent, &mut Dice::new(1, 0, case));
        (0..self.cases).into_par_iter().map(record).collect()
    }
}
