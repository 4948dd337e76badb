//! Counts of verdicts by wall length or cube size.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use strum::VariantArray;

use super::rows::{Row, extent_cells};
use super::table::{Cell, csv_rows};
use super::tally::Tally;
use crate::game_core::{ExtentKind, Game, Verdict};

const HEADER: [&str; 4] = ["wall", "size", "verdict", "cases"];

/// A tally for each kind and value of extent.
#[derive(Debug, Default)]
pub struct Summary(BTreeMap<(ExtentKind, u8), Tally>);

impl Summary {
    pub fn of(game: &dyn Game, rows: &[Row]) -> Self {
        let kind = game.extent_kind();
        let mut summary = Self::default();
        for alike in rows.chunk_by(|first, second| first.answer.extent == second.answer.extent) {
            let tally = summary.0.entry((kind, alike[0].answer.extent)).or_default();
            alike.iter().for_each(|row| tally.add(row.answer.verdict));
        }
        summary
    }

    /// A row for each count that is not 0. Cases that are `invalid` have no extent.
    pub fn csv(&self, invalid: u64) -> Vec<u8> {
        let mut rows = Vec::new();
        for (&(kind, extent), tally) in &self.0 {
            for &verdict in Verdict::VARIANTS.iter().filter(|&&verdict| tally.of(verdict) > 0) {
                let [wall, size] = extent_cells(kind, extent);
                rows.push([wall, size, verdict.name().into(), tally.of(verdict).into()]);
            }
        }
        if invalid > 0 {
            rows.push([Cell::Empty, Cell::Empty, "invalid".into(), invalid.into()]);
        }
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
