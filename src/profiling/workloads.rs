//! The inputs that are profiled when no file is named.

use rayon::prelude::*;

use crate::game_core::{Dice, Game, Workload, purpose};

/// The text of one of a game's workloads.
pub fn input_of(game: &dyn Game, workload: &Workload) -> Vec<u8> {
    let record = |case| game.sample(workload.family, workload.extent, &mut Dice::new(1, purpose::CASE, case));
    game.write_input(&(0..workload.cases).into_par_iter().map(record).collect::<Vec<_>>())
}
