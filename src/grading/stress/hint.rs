//! Naming the mistake behind a failure. The program is first run on many more cases, to rule out a chance match.

use std::io;

use super::killer_feed::{KILLER_CASES, KillerFeed};
use super::{Failed, RUN_CASES, Stress};
use crate::game_core::{Family, InputLayout};
use crate::grading::blame::{Budget, Suspects, blame};
use crate::grading::grade::Grade;
use crate::grading::solved::SolvedTests;

/// The number of balanced cases that are run beside the killer cases.
const BALANCED_CASES: usize = 100;

/// The mistakes that give a program's answers.
#[derive(Default)]
pub struct Hint {
    pub suspects: Suspects,
    /// The number of cases that the suspects were checked against.
    pub cases: usize,
}

impl Stress<'_, '_> {
    /// The mistakes that give the program's answers on its `first` failing run, on the `shrunk` input, on the killer
    /// cases and on some balanced ones. The hint is empty unless the failure is a wrong verdict that needs no extra
    /// white space, and none of these runs crashes or breaks a limit.
    pub fn hint(&mut self, first: &[Vec<u8>], shrunk: &Failed, killers: &KillerFeed) -> io::Result<Hint> {
        if !shrunk.mark.is_wrong_verdict() || shrunk.needs_loose_layout {
            return Ok(Hint::default());
        }
        let Some(killers) = killers.get(0..KILLER_CASES, None).filter(|cases| cases.len() == KILLER_CASES) else {
            return Ok(Hint::default());
        };
        let balanced = self.generate(Family::Balanced, 0, BALANCED_CASES, None);
        let runs =
            [&shrunk.records[..], first].into_iter().chain(killers.chunks(RUN_CASES)).chain(balanced.chunks(RUN_CASES));
        let (mut solved, mut grade) = (SolvedTests::with_room(u64::MAX), Grade::default());
        for (index, records) in runs.enumerate() {
            solved.add(self.game, records, InputLayout::Tidy, |record| self.verdict(record))?;
            let (marks, execution) =
                self.rules.attempt(self.program, solved.get(index), 0..records.len(), self.runner)?;
            if execution.failure.is_some() {
                return Ok(Hint::default());
            }
            grade.add(index, marks)?;
        }
        let suspects = blame(&solved, &grade, 0, self.engine, &mut Budget::new(1, self.timeout))?;
        Ok(Hint { suspects, cases: solved.cases() })
    }
}
