//! Sparrow's labels (the columns of `solve --with`) against the reference solver, and against the values that `explain`
//! shows.

use proptest::prelude::*;

use super::support::*;
use crate::game_core::Family::{Dense, Killer, Ready, Uniform};
use crate::game_core::{Context, Labelled};
use crate::games::sparrow::rules::{Step, Table};
use crate::{Deal, Options, Position, Solver, Verdict};

/// A verdict, and the number of draws that the winner needs.
type Value = (Verdict, Option<u8>);

/// The reference solver's verdict after `steps`, and the length of the shortest prefix of the wall that gives the same
/// winner.
fn by_reference(deal: &Deal, steps: &[Step]) -> Value {
    let on_wall = |draws: usize| {
        let start = Table { wall: &deal.wall()[..draws], ..Table::new(deal) };
        let table = steps.iter().try_fold(start, |table, &step| table.play(step));
        table.map_or(Verdict::Tie, |table| table.solve(&mut Context::default()).unwrap())
    };
    let verdict = on_wall(deal.wall_len());
    let draws = (1..=deal.wall_len()).find(|&draws| verdict != Verdict::Tie && on_wall(draws) == verdict);
    (verdict, draws.map(|draws| draws as u8))
}

/// The deal's verdict and draws, and the name and value of each first discard.
fn labels(record: &[u8]) -> (Value, Vec<(String, Value)>) {
    let context = &mut Context::default();
    let verdict = sparrow().solve(record, context).unwrap().verdict;
    let draws = match sparrow().draws(record, verdict, context) {
        Labelled::Known(draws) => Some(draws),
        Labelled::Empty => None,
        Labelled::Unknown => panic!("there is no time limit"),
    };
    let Labelled::Known(moves) = sparrow().moves(record, context) else { panic!("there is no time limit") };
    ((verdict, draws), moves.iter().map(|first| (first.name.to_owned(), (first.verdict, first.draws))).collect())
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn draws_and_moves_agree_with_the_reference(record in records(sparrow(), &[Uniform, Ready, Ready, Killer, Dense], 0..=4)) {
        let deal = Deal::from_record(&record).unwrap();
        let discards = Table::new(&deal).play(Step::Draw).unwrap().moves().into_iter().map(|step| {
            let Step::Discard(tile) = step else { panic!("seat 1 starts with a discard") };
            (tile.to_string(), by_reference(&deal, &[Step::Draw, step]))
        });
        prop_assert_eq!(labels(&record), (by_reference(&deal, &[]), discards.collect()));
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    /// `Solver::values` runs the full search on the whole wall. That search is all the code that it shares with the
    /// labels.
    #[test]
    fn moves_agree_with_the_values_of_a_position_on_longer_walls(record in records(sparrow(), &[Ready, Dense], 5..=9)) {
        let solver = Solver::new(&Options { cache_mib: 1, timeout: None, ..Options::default() }).unwrap();
        let values = solver.values(&Position::new(&Deal::from_record(&record).unwrap()));
        let values = values.iter().map(|(choice, value)| (choice.to_string(), (value.verdict, value.by_draw.map(|draws| draws as u8))));
        prop_assert_eq!(labels(&record).1, values.collect::<Vec<_>>());
    }
}
