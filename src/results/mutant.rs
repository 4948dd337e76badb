//! The job that answers each case as a program with one named mistake would.

use super::rows::Row;
use super::solving::{Solve, Solved};
use crate::game_core::{Answer, Context, Game, Situation, Verdict, Worlds};
use crate::pipeline::{FramedCase, Job, Opened, Worked};

/// Writes the report of `solve`, with a mutant's answers.
pub struct PlayMutant {
    pub solve: Solve,
    /// Each game that has a mutant of the chosen name, with that mutant's index in the game's catalogue. The index is
    /// also the mutant's bit in [`Worlds`]. Cases of any other game are solved by the right rules.
    pub worlds: Vec<(&'static dyn Game, usize)>,
}

impl Job for PlayMutant {
    /// `None` if the mutant gives no verdict.
    type Item = Option<Row>;
    type Output = Solved;

    fn case(&self, case: &FramedCase<'_>, context: &mut Context<'_>) -> Option<Option<Row>> {
        let game = case.file.game;
        let extent = game.is_sound(case.record).then(|| game.extent(case.record))?;
        let world = self.worlds.iter().find(|(other, _)| other.name() == game.name()).map(|&(_, world)| world);
        // On a wall length or cube size outside the mutant's `extents`, it gives the right verdict.
        let verdict = match world.filter(|&world| game.catalogue().targets[world].extents.contains(&extent)) {
            None => Some(game.solve(case.record, context)?.verdict),
            Some(world) => {
                let situation = Situation { record: case.record, previous: case.previous, preceding: case.preceding() };
                match game
                    .answers(situation, Worlds::only(world), context)
                    .given
                    .iter()
                    .position(|given| given.has(world))
                {
                    Some(index) => game.verdicts().get(index).copied(),
                    None => Some(Verdict::Unknown),
                }
            }
        };
        Some(verdict.map(|verdict| Row { answer: Answer { verdict, extent, winning_move: None }, extras: None }))
    }

    fn finish(&self, file: &Opened, Worked { first, items, effort, .. }: Worked<Option<Row>>) -> (Solved, usize) {
        let mut solved = Solved { effort, ..Solved::default() };
        for (case, row) in (first..).zip(items) {
            let Some(row) = row else {
                solved.tally.invalid += 1;
                self.solve.layout.write_invalid(
                    file,
                    case,
                    "a program with this mistake gives no verdict",
                    &mut solved.text,
                );
                continue;
            };
            let (one, _) =
                self.solve.finish(file, Worked { first: case, items: vec![row], effort, time: Default::default() });
            solved.text.extend(one.text);
            solved.tally += one.tally;
            solved.summary += one.summary;
        }
        let bytes = solved.text.capacity();
        (solved, bytes)
    }
}
