//! The job that solves cases and words their rows, on the workers.

use std::time::{Duration, Instant};

use super::rows::{Format, Layout, Row};
use super::tally::Tally;
use crate::game::{Context, Effort, Misreadings};
use crate::pipeline::{Case, Job, Opened, Skip};

/// Solves each case.
#[derive(Clone, Debug, Default)]
pub struct Solve {
    /// The report to write. Without one, the rows themselves are kept, with every detail.
    pub layout: Option<Layout>,
    /// Whether to write the judge's answers as well.
    pub with_answers: bool,
    /// Wrong readings to play by. They are those of the game that the plan demands.
    pub misread: Option<Misreadings>,
}

/// Some consecutive solved cases.
#[derive(Debug, Default)]
pub struct Solved {
    /// The rows, if there is no report.
    pub rows: Vec<Row>,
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
    type Output = Solved;

    #[inline]
    fn case(&self, case: &Case<'_>, context: &mut Context<'_>, output: &mut Solved) -> Result<(), Skip> {
        context.details = self.layout.is_none_or(|layout| layout.format != Format::Judge);
        let start = self.layout.is_some_and(|layout| layout.with_stats).then(Instant::now);
        let game = case.file.game;
        let answer = match self.misread {
            None => game.solve(case.record, context),
            Some(which) => game
                .misread(case.record, which, case.preceding(), context)
                .map(|verdict| game.describe(case.record, verdict)),
        };
        let answer = answer.ok_or(Skip::Unsound)?;
        output.tally.add(case.settle(answer.verdict, context)?);
        let nodes = context.effort.nodes - output.effort.nodes;
        output.effort = context.effort;
        output.rows.reserve(case.left);
        output.rows.push(Row {
            case: case.number,
            answer,
            nodes,
            time: start.map_or(Duration::ZERO, |start| start.elapsed()),
        });
        Ok(())
    }

    fn seal(&self, file: &Opened, output: &mut Solved) -> usize {
        if self.with_answers {
            Layout::default().write(file, &output.rows, &mut output.answers);
        }
        if let Some(layout) = self.layout {
            layout.write(file, &std::mem::take(&mut output.rows), &mut output.text);
        }
        output.rows.capacity() * size_of::<Row>() + output.text.capacity() + output.answers.capacity()
    }
}
