//! Strategies and helpers that the property tests share.

use std::io::Read;
use std::ops::RangeInclusive;

use proptest::prelude::*;

use crate::game_core::{Dice, Family, Game};
use crate::games::GAMES;
use crate::input::Source;
use crate::pipeline::{Engine, Event, Input, Plan, Run};
use crate::results::{RowLayout, Solve};
pub use crate::testing::seeded;

pub fn sparrow() -> &'static dyn Game {
    GAMES[0]
}

pub fn cube() -> &'static dyn Game {
    GAMES[1]
}

/// Records of these families and extents.
pub fn records(
    game: &'static dyn Game,
    families: &'static [Family],
    extents: RangeInclusive<u8>,
) -> impl Strategy<Value = Vec<u8>> {
    (prop::sample::select(families), extents, any::<u64>().no_shrink())
        .prop_map(move |(family, extent, seed)| game.sample(family, extent, &mut Dice::new(seed, 0, 0)))
}

pub fn text_of(game: &dyn Game, record: &[u8]) -> String {
    let mut text = Vec::new();
    game.write_record(record, &mut text);
    String::from_utf8(text).unwrap()
}

/// Gives out its bytes a few at a time, as a slow pipe does.
pub struct Trickle(pub std::io::Cursor<Vec<u8>>, pub usize);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let count = buffer.len().min(self.1);
        self.0.read(&mut buffer[..count])
    }
}

pub fn trickle(bytes: &[u8], step: usize) -> Source {
    Source::Reader(Box::new(Trickle(std::io::Cursor::new(bytes.to_vec()), step)))
}

/// What a run reports.
#[derive(Debug, Default, PartialEq)]
pub struct Report {
    pub text: String,
    pub faults: Vec<crate::Error>,
}

pub fn report(engine: &std::sync::Arc<Engine>, source: Source, plan: Plan, layout: RowLayout) -> Report {
    let job = Solve { layout, ..Solve::default() };
    let mut report = Report::default();
    for event in Run::start(engine, vec![Input { name: None, source }], Plan { games: GAMES, ..plan }, job).unwrap() {
        match event {
            Event::Cases(solved) => report.text += str::from_utf8(&solved.text).unwrap(),
            Event::Rejected(rejection) => report.faults.extend(rejection.errors),
            _ => {}
        }
    }
    report
}
