//! Running a program on generated cases until it fails.

use std::io;
use std::ops::RangeInclusive;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::killer_feed::{KILLER_CASES, KillerFeed};
use super::{Failed, RUN_CASES, Stress};
use crate::game_core::Family;
use crate::pipeline::Progress;

/// A `hard` run has fewer cases, since they take long to make.
const HARD_CASES: usize = 4;
/// These families take turns. A family that the game or the flags rule out is skipped.
const ROTATION: [Family; 8] = [
    Family::Balanced,
    Family::Balanced,
    Family::Ready,
    Family::Balanced,
    Family::Dense,
    Family::Balanced,
    Family::Uniform,
    Family::Hard,
];

impl Stress<'_, '_> {
    /// The first run that fails within about `time`. `progress` counts the cases tried.
    ///
    /// The smallest cases come first, then the killer cases, and then the families of [`ROTATION`]. Those families also
    /// fill the time while killer cases are being made. If one of those families fails first, the search still waits
    /// for the remaining killer cases, and prefers a failure among them. So the result does not depend on how fast the
    /// killer cases are made, unless time runs out.
    pub fn search(
        &mut self,
        extents: Option<RangeInclusive<u8>>,
        killers: &KillerFeed,
        time: Duration,
        progress: &Progress,
    ) -> io::Result<Option<Failed>> {
        let deadline = Instant::now() + time;
        let attempt = |this: &mut Self, records: &[Vec<u8>]| {
            this.engine.cancel().check()?;
            progress.cases.fetch_add(records.len() as u64, Relaxed);
            if records.is_empty() { Ok(None) } else { this.attempt(records) }
        };
        let extent_range = extents.clone().or_else(|| self.game.extents(Family::Killer, None, false).ok());
        let smallest = extent_range.map(|range| *range.start()..=*range.end().min(&(range.start() + 2)));
        if let Some(failed) = attempt(self, &self.generate(Family::Balanced, 1, RUN_CASES, smallest))? {
            return Ok(Some(failed));
        }
        let mut rotation = (2..).zip(ROTATION.into_iter().cycle());
        let (mut next_killer, mut rotation_failure) = (0, None);
        while progress.cases.load(Relaxed) == 0 || Instant::now() < deadline {
            let wait_until = if rotation_failure.is_some() { deadline } else { Instant::now() };
            let range = next_killer..next_killer + RUN_CASES;
            if let Some(records) = (next_killer < KILLER_CASES).then(|| killers.get(range, Some(wait_until))).flatten()
            {
                next_killer += RUN_CASES;
                if let Some(failed) = attempt(self, &records)? {
                    return Ok(Some(failed));
                }
            } else if let Some((round, family)) = rotation.next().filter(|_| rotation_failure.is_none()) {
                let extents = extents.clone().or((family == Family::Uniform).then_some(1..=4));
                let count = if family == Family::Hard { HARD_CASES } else { RUN_CASES };
                rotation_failure = attempt(self, &self.generate(family, round, count, extents))?;
            } else {
                break;
            }
        }
        Ok(rotation_failure)
    }
}
