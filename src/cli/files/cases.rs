//! Counting a file's cases, and picking some out, without solving any.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::inputs::Test;
use crate::cli::Failure;
use crate::cli::session::Session;
use crate::cli::terminal::console::Mode;
use crate::game::{Context, Game};
use crate::games::sparrow::Sparrow;
use crate::pipeline::{Case, Engine, Event, Job, Nothing, Opened, Plan, Run, Selection, Worked};
use crate::report::count_of;
use crate::testsets::Spool;

/// The number of cases that a file announces or, if it does not, holds.
pub fn count(engine: &Arc<Engine>, test: &Test, plan: Plan) -> Result<u64, Failure> {
    for event in Run::start(engine, vec![test.input()], Plan { selection: Selection::count_only(), ..plan }, Nothing)? {
        match event {
            Event::Begin(file) if file.declared.is_some() => return file.declared.ok_or(Failure::Shown),
            Event::End { cases, .. } => return Ok(cases),
            Event::Rejected(mut rejection) => return Err(rejection.errors.swap_remove(0).into()),
            _ => {}
        }
    }
    Ok(0)
}

/// A case that was picked out.
pub struct Picked {
    pub record: Vec<u8>,
    /// The line on which it starts.
    pub line: u64,
}

struct Pick;

impl Job for Pick {
    type Item = (u64, Picked);
    type Output = Vec<Self::Item>;

    fn case(&self, case: &Case<'_>, _: &mut Context<'_>) -> Option<Self::Item> {
        Some((case.number, Picked { record: case.record.to_vec(), line: case.place().map_or(0, |place| place.line) }))
    }

    fn finish(&self, _: &Opened, worked: Worked<Self::Item>) -> (Self::Output, usize) {
        let bytes = worked.items.iter().map(|(_, picked)| picked.record.len()).sum();
        (worked.items, bytes)
    }
}

/// A file's game, and the cases in `ranges` by number. A bad case that is not among them does not matter, as long as
/// the numbers after it are certain.
pub fn pick(
    engine: &Arc<Engine>,
    test: &Test,
    plan: Plan,
    ranges: &[RangeInclusive<u64>],
    mode: Mode,
) -> Result<(&'static dyn Game, BTreeMap<u64, Picked>), Failure> {
    if ranges.iter().any(|range| range.contains(&0)) {
        return Err("cases count from 1".into());
    }
    let plan = Plan { selection: Selection::of(ranges.iter().cloned()), keep_going: true, ..plan };
    let last = ranges.iter().map(|range| *range.end()).max().unwrap_or(0);
    let mut session = Session::start(engine, std::slice::from_ref(test), plan, Pick, mode)?;
    let (mut game, mut picked) = (None, BTreeMap::new());
    let too_few =
        |cases: u64| Err(format!("{} has {}, so there is no case {last}", test.name, count_of(cases, "case")).into());
    while let Some(event) = session.next_sound()? {
        match event {
            Event::Begin(file) => match file.declared {
                Some(cases) if cases < last => return too_few(cases),
                _ => game = Some(file.game),
            },
            Event::Cases(cases) => picked.extend(cases),
            Event::End { cases, .. } if cases < last => return too_few(cases),
            _ => {}
        }
    }
    Ok((game.ok_or(Failure::Shown)?, picked))
}

/// Refuses a file of the game that has no certificates.
pub fn demand_sparrow(file: &Opened, test: &Test) -> Result<(), Failure> {
    if file.game.name() == Sparrow.name() {
        return Ok(());
    }
    Err(format!(
        "{} is {} input, and only sparrow has certificates; `umpire explain` shows a game's winning line",
        test.name,
        file.game.name()
    )
    .into())
}

/// The job that keeps each sound record.
pub struct Keep;

impl Job for Keep {
    type Item = Vec<u8>;
    type Output = Vec<Vec<u8>>;

    fn case(&self, case: &Case<'_>, _: &mut Context<'_>) -> Option<Vec<u8>> {
        case.file.game.is_sound(case.record).then(|| case.record.to_vec())
    }

    fn finish(&self, _: &Opened, worked: Worked<Vec<u8>>) -> (Vec<Vec<u8>>, usize) {
        let bytes = worked.items.iter().map(|record| record.len() + size_of_val(record)).sum();
        (worked.items, bytes)
    }
}

/// All the deals of a Sparrow file.
pub fn spool_deals(engine: &Arc<Engine>, test: &Test, plan: Plan, mode: Mode) -> Result<Spool, Failure> {
    let (mut session, mut deals) =
        (Session::start(engine, std::slice::from_ref(test), plan, Keep, mode)?, Spool::new(&Sparrow));
    while let Some(event) = session.next_sound()? {
        match event {
            Event::Begin(file) => demand_sparrow(&file, test)?,
            Event::Cases(records) => records.iter().try_for_each(|record| deals.push(record))?,
            _ => {}
        }
    }
    Ok(deals)
}
