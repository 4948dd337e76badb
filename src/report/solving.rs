//! The job that solves cases and words their rows, on the workers.

use std::time::{Duration, Instant};

use super::rows::{Format, Layout, Row};
use super::tally::Tally;
use crate::game::{Answer, Context, Effort, Misreadings};
use crate::pipeline::{Case, Job, Opened, Worked};

/// Solves each case.
#[derive(Clone, Debug, Default)]
pub struct Solve {
    /// The report to write.
    pub layout: Layout,
    /// Whether to write the judge's answers as well.
    pub with_answers: bool,
    /// Wrong readings to play by. They are those of the game that the plan demands.
    pub misread: Option<Misreadings>,
}

/// Some consecutive solved cases.
#[derive(Debug, Default)]
pub struct Solved {
    /// Their part of the report.
    pub text: Vec<u8>,
    /// Their part of the answer file.
    pub answers: Vec<u8>,
    /// Their verdicts.
    pub tally: Tally,
    /// What they cost.
    pub effort: Effort,
}

impl Job for Solve {
    type Item = Row;
    type Output = Solved;

    #[inline]
    fn case(&self, case: &Case<'_>, context: &mut Context<'_>) -> Option<Row> {
        context.details = self.layout.format != Format::Judge;
        let (start, nodes_before) = (self.layout.with_stats.then(Instant::now), context.effort.nodes);
        let game = case.file.game;
        let answer = match self.misread {
            None => game.solve(case.record, context)?,
            Some(which) => {
                let verdict = game.misread(case.record, which, case.preceding(), context)?;
                Answer { verdict, extent: game.extent(case.record), winning_move: None }
            }
        };
        let time = start.map_or(Duration::ZERO, |start| start.elapsed());
        Some(Row { case: case.number, answer, nodes: context.effort.nodes - nodes_before, time })
    }

    fn finish(&self, file: &Opened, Worked { items: rows, effort, .. }: Worked<Row>) -> (Solved, usize) {
        let mut solved = Solved { effort, ..Solved::default() };
        rows.iter().for_each(|row| solved.tally.add(row.answer.verdict));
        if self.with_answers {
            Layout::default().write(file, &rows, &mut solved.answers);
        }
        self.layout.write(file, &rows, &mut solved.text);
        let bytes = solved.text.capacity() + solved.answers.capacity();
        (solved, bytes)
    }
}
