//! Counts of verdicts by wall length or cube size.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use strum::VariantArray;

use super::rows::Row;
use super::table::{Cell, csv_rows};
use super::tally::Tally;
use crate::game_core::{Game, Verdict};

const HEADER: [&str; 4] = ["wall", "size", "verdict", "cases"];

/// A tally for each extent of each game, by the place of the extent's column.
#[derive(Debug, Default)]
pub struct Summary(BTreeMap<(usize, u8), Tally>);

impl Summary {
    pub fn of(game: &dyn Game, rows: &[Row]) -> Self {
        let column = HEADER.iter().position(|&name| name == game.extent_name()).unwrap_or(0);
        let mut summary = Self::default();
        for alike in rows.chunk_by(|first, second| first.answer.extent == second.answer.extent) {
            let tally = summary.0.entry((column, alike[0].answer.extent)).or_default();
            alike.iter().for_each(|row| tally.add(row.answer.verdict));
        }
        summary
    }

    /// A row for each count that is not 0. Cases that are `invalid` have no extent.
    pub fn csv(&self, invalid: u64) -> Vec<u8> {
        let counts = self.0.iter().flat_map(|(&(column, extent), tally)| {
            Verdict::VARIANTS.iter().map(move |&verdict| (Some((column, extent)), verdict.name(), tally.of(verdict)))
        });
        let rows = counts.chain([(None, "invalid", invalid)]).filter(|&(_, _, cases)| cases > 0).map(
            |(extent, name, cases)| {
                let under =
                    |column| extent.filter(|extent| extent.0 == column).map(|extent| u64::from(extent.1)).into();
                [under(0), under(1), name.into(), cases.into()]
            },
        );
        let mut out = Vec::new();
        csv_rows([HEADER.map(Cell::from)].into_iter().chain(rows), &mut out);
        out
    }
}

impl AddAssign for Summary {
    fn add_assign(&mut self, other: Self) {
        other.0.into_iter().for_each(|(key, tally)| *self.0.entry(key).or_default() += tally);
    }
}
