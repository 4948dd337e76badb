//! The jobs that solve cases and format their rows on the workers: [`Solve`], and [`Verified`], which also checks each
//! verdict.

use std::sync::Arc;
use std::time::Instant;

use super::kept::{KeptVerdicts, VerdictLine};
use super::rows::{Cost, Extras, Format, Row, RowLayout};
use super::summary::Summary;
use super::tally::Tally;
use crate::game_core::{Answer, Context, Effort, Labels, Method, Misreadings, Verdict};
use crate::pipeline::{FramedCase, Job, Opened, Worked};

/// Solves each case.
#[derive(Clone, Debug, Default)]
pub struct Solve {
    /// The report to write.
    pub layout: RowLayout,
    /// Whether to write the text of the answer file as well, in `Solved::answers`.
    pub with_answers: bool,
    /// Misreadings to apply in place of the right rules. They belong to the game in `Plan::game`, which has to be set.
    pub misread: Option<Misreadings>,
    /// Whether to count the verdicts by extent.
    pub with_summary: bool,
    /// The verdicts of earlier runs, which need not be found again.
    pub kept: Arc<KeptVerdicts>,
    /// Whether to fill in `Solved::found`, so that a later run can resume.
    pub with_found: bool,
    /// How many of the command's inputs come before the first that this run reads. A shard may leave some out.
    pub skipped_inputs: usize,
}

/// Some consecutive solved cases.
#[derive(Debug, Default)]
pub struct Solved {
    /// Their part of the report.
    pub text: Vec<u8>,
    /// Their part of the answer file.
    pub answers: Vec<u8>,
    /// Their verdicts, for a later run to keep.
    pub found: Option<VerdictLine>,
    /// The counts of their verdicts.
    pub tally: Tally,
    /// How many of the cases have a verdict, but ran out of time in the search for a label (a column of `--with`).
    pub unlabelled: u64,
    /// The counts by extent, if [`Solve::with_summary`] is set.
    pub summary: Summary,
    /// The work of their searches.
    pub effort: Effort,
    /// The error message, if the case just after these failed the check of [`Verified`].
    pub bug: Option<String>,
}

impl Solve {
    /// The verdict that an earlier run found for this case, and whether that run named a winning move.
    #[inline]
    fn kept_for(&self, case: &FramedCase<'_>) -> Option<(Verdict, bool)> {
        let kept = self.kept.get(self.skipped_inputs + case.file.index, case.number, case.row)?;
        // The earlier run may have read this file as another game, with a different `--game`. Its verdict is then
        // ignored.
        case.file.game.verdicts().contains(&kept.0).then_some(kept)
    }

    /// The labels of a solved case, and what the case and its labels cost. `before` has the count of nodes and the time
    /// from before the case was solved, if the report has statistics.
    #[inline(never)]
    fn extras(
        &self,
        case: &FramedCase<'_>,
        verdict: Verdict,
        before: Option<(u64, Instant)>,
        context: &mut Context<'_>,
    ) -> Box<Extras> {
        let labels = self.layout.labels.find(case.file.game, case.record, verdict, context);
        let cost = before.map(|(nodes, start)| Cost { nodes: context.effort.nodes - nodes, time: start.elapsed() });
        Box::new(Extras { cost: cost.unwrap_or_default(), labels })
    }
}

impl Job for Solve {
    type Item = Row;
    type Output = Solved;

    #[inline(always)]
    fn case(&self, case: &FramedCase<'_>, context: &mut Context<'_>) -> Option<Row> {
        context.details = self.layout.format != Format::Judge;
        let before = self.layout.with_stats.then(|| (context.effort.nodes, Instant::now()));
        let game = case.file.game;
        let answer = match (self.kept_for(case), self.misread) {
            (Some(kept), _) => recall(case, kept)?,
            (None, None) => game.solve(case.record, context)?,
            (None, Some(which)) => {
                let verdict = game.misread(case.record, which, case.preceding(), context)?;
                Answer { verdict, extent: game.extent(case.record), winning_move: None }
            }
        };
        let extras =
            (!self.layout.depends_on_answer_alone()).then(|| self.extras(case, answer.verdict, before, context));
        Some(Row { answer, extras })
    }

    fn many(&self, file: &Opened, codes: &[u8], context: &mut Context<'_>, rows: &mut Vec<Row>) -> usize {
        if !self.layout.depends_on_answer_alone() || self.misread.is_some() || !self.kept.is_empty() {
            return 0;
        }
        context.details = self.layout.format != Format::Judge;
        let mut answers = Vec::with_capacity(rows.capacity() - rows.len());
        let tokens = file.game.solve_many(codes, context, &mut answers);
        rows.extend(answers.into_iter().map(|answer| Row { answer, extras: None }));
        tokens
    }

    fn finish(&self, file: &Opened, Worked { first, items: rows, effort, .. }: Worked<Row>) -> (Solved, usize) {
        let mut solved = Solved { effort, ..Solved::default() };
        rows.iter().for_each(|row| solved.tally.add(row.answer.verdict));
        if !self.layout.labels.is_empty() {
            let decided = rows.iter().filter(|row| row.answer.verdict != Verdict::Unknown);
            solved.unlabelled = decided.filter(|row| row.labels().is_some_and(Labels::has_unknown)).count() as u64;
        }
        if self.with_summary {
            solved.summary = Summary::of(file.game, &rows);
        }
        if self.with_found {
            let verdicts = rows.iter().map(|row| (row.answer.verdict, row.answer.winning_move.is_some()));
            solved.found = Some(VerdictLine::new(Some(self.skipped_inputs + file.index), first, verdicts));
        }
        if self.with_answers {
            RowLayout::default().write(file, first, &rows, &mut solved.answers);
        }
        self.layout.write(file, first, &rows, &mut solved.text);
        let bytes = solved.text.capacity() + solved.answers.capacity() + usize::from(self.with_found) * rows.len();
        (solved, bytes)
    }
}

/// The answer for a kept verdict. A winning move is found again, which takes no search.
#[cold]
fn recall(case: &FramedCase<'_>, (verdict, has_move): (Verdict, bool)) -> Option<Answer> {
    let game = case.file.game;
    if has_move {
        let answer =
            game.solve(case.record, &mut Context { method: Method::Fast, details: true, ..Context::default() });
        return answer.map(|answer| Answer { verdict, ..answer });
    }
    game.is_sound(case.record).then(|| Answer { verdict, extent: game.extent(case.record), winning_move: None })
}

/// Solves each case, and confirms its verdict by a method that does not trust the solver. A verdict that cannot be
/// confirmed within the limits becomes unknown. A verdict kept from an earlier run is not checked again.
pub struct Verified(pub Solve);

impl Job for Verified {
    type Item = Result<Row, String>;
    type Output = Solved;

    fn case(&self, case: &FramedCase<'_>, context: &mut Context<'_>) -> Option<Self::Item> {
        let mut row = self.0.case(case, context)?;
        let found = row.answer.verdict;
        let needs_no_check = found == Verdict::Unknown || self.0.kept_for(case).is_some();
        let confirmed = if needs_no_check { Ok(found) } else { case.file.game.confirm(case.record, context) };
        Some(match confirmed {
            Ok(verdict) if verdict == found || verdict == Verdict::Unknown => {
                row.answer.verdict = verdict;
                Ok(row)
            }
            Ok(verdict) => {
                Err(format!("case {}: the solver says `{found}`, and the check says `{verdict}`", case.number))
            }
            Err(cause) => Err(format!("case {}: {cause}", case.number)),
        })
    }

    fn finish(&self, file: &Opened, Worked { first, items, effort, time }: Worked<Self::Item>) -> (Solved, usize) {
        let bug = items.iter().find_map(|item| item.as_ref().err().cloned());
        let (solved, bytes) = self
            .0
            .finish(file, Worked { first, items: items.into_iter().map_while(Result::ok).collect(), effort, time });
        (Solved { bug, ..solved }, bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::GAMES;
    use crate::input::Source;
    use crate::pipeline::{Engine, Event, Input, Plan, Run};

    #[test]
    fn a_wrong_verdict_is_reported_as_a_bug_and_never_written() {
        for (file, bug) in [
            ("sparrow", "case 1: the solver says `tie`, and the check says `Bob win`"),
            ("tictactoe", "case 1: the solver says `Empate`, and the check says `Branco ganhou`"),
        ] {
            let input = Input { name: None, source: Source::Path(format!("data/{file}/sample.in").into()) };
            let job = Verified(Solve { misread: Some(Misreadings::only(0)), ..Solve::default() });
            let mut run =
                Run::start(&Engine::new(1, 0).unwrap(), vec![input], Plan { games: GAMES, ..Plan::default() }, job)
                    .unwrap();
            let first =
                run.find_map(|event| if let Event::Cases(solved) = event { Some(solved) } else { None }).unwrap();
            assert_eq!((first.text.len(), first.bug.as_deref()), (0, Some(bug)));
        }
    }
}
