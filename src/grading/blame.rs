//! Naming the misreadings that explain a submission's wrong answers or, if none does, the mutants.

use std::io;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use rayon::prelude::*;

use super::marking::compare::Got;
use super::marking::status::Status;
use crate::game_core::{Context, Game, Misreadings, Preceding, Role, Situation, Verdict, Worlds};
use crate::grading::grade::Grade;
use crate::grading::solved::SolvedTests;
use crate::grading::stopwatch::Stopwatch;
use crate::pipeline::Engine;

/// If more than this many mutants match the answers, none is named.
const MAX_NAMED_MUTANTS: u32 = 3;

/// Answers are read back in blocks with about this many bytes of records.
const BLOCK_BYTES: usize = 512 << 10;
/// This many of the smallest wrong answers, the *probes*, are checked first. Mutants are also checked against this many
/// answers at a time.
const PROBES: usize = 16;
/// How often the budget is checked.
const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// One answer of the submission.
struct Answered {
    record: Vec<u8>,
    previous: Option<Vec<u8>>,
    preceding: Preceding,
    got: Verdict,
    is_right: bool,
}

impl Answered {
    fn situation(&self) -> Situation<'_> {
        Situation { record: &self.record, previous: self.previous.as_deref(), preceding: self.preceding }
    }
}

/// A submission's answers on the tests of one game. Each run was fed `batch` cases, or a whole test if `batch` is 0.
struct AnswerSheet<'a> {
    game: &'a dyn Game,
    solved: &'a SolvedTests,
    grade: &'a Grade,
    batch: usize,
}

impl AnswerSheet<'_> {
    /// Whether every failure is a wrong but well-formed verdict of this game. If time runs out, only the cases so far
    /// count.
    fn has_only_verdicts(&self, context: &Context<'_>) -> io::Result<bool> {
        for (count, marked) in self.grade.cases(self.solved).enumerate() {
            let marked = marked?;
            let is_verdict =
                || matches!(marked.mark.got, Some(Got::Verdict(got)) if self.game.verdicts().contains(&got));
            if marked.mark.status.is_failure() && !is_verdict() {
                return Ok(false);
            } else if count % 4096 == 0 && context.is_over() {
                break;
            }
        }
        Ok(true)
    }

    /// The answers in order, a block at a time. Cases of other games and cases that were not judged are left out.
    fn blocks(&self) -> impl Iterator<Item = io::Result<Vec<Answered>>> {
        let records = self.solved.iter().flat_map(|test| test.records(0..test.len()));
        let mut cases = self.grade.cases(self.solved).zip(records);
        // The previous record and the counts of all earlier ones. The first case of a run starts without them.
        let mut before = (None, Preceding::default());
        let mut block = move || {
            let (mut block, mut bytes) = (Vec::new(), 0);
            while bytes < BLOCK_BYTES
                && let Some((marked, record)) = cases.next()
            {
                let (marked, record) = (marked?, record?);
                let test = self.solved.get(marked.test);
                let (previous, preceding) = Some(std::mem::take(&mut before))
                    .filter(|_| marked.case % test.batch_len(self.batch) > 0)
                    .unwrap_or_default();
                before = (Some(record.clone()), preceding.and(&record));
                if marked.mark.status != Status::JudgeError && test.game().name() == self.game.name() {
                    let got = if let Some(Got::Verdict(got)) = marked.mark.got { got } else { marked.expected };
                    bytes += record.len() + size_of::<Answered>();
                    block.push(Answered { record, previous, preceding, got, is_right: got == marked.expected });
                }
            }
            Ok((bytes > 0).then_some(block))
        };
        std::iter::from_fn(move || block().transpose())
    }

    /// The wrong answers with the shortest records. They are quick to solve, and nearly always rule out a mistake that
    /// the submission does not have.
    fn probes(&self, context: &Context<'_>) -> io::Result<Vec<Answered>> {
        let mut wrong = Vec::new();
        for block in self.blocks().take_while(|_| !context.is_over()) {
            wrong.extend(block?.into_iter().filter(|answer| !answer.is_right));
            wrong.sort_by_key(|answer| answer.record.len());
            wrong.truncate(PROBES);
        }
        Ok(wrong)
    }
}

/// The time that a whole report may spend on naming mistakes. Waiting for a processor does not count.
pub struct Budget {
    stopwatch: Stopwatch,
    total: Duration,
    /// The submissions that have yet to be looked at.
    submissions: usize,
}

impl Budget {
    /// The total time for all submissions together.
    pub const TIME: Duration = Duration::from_secs(3);

    /// Starts a budget that `submissions` submissions share. The total is [`Self::TIME`], or the per-case `timeout` if
    /// that is shorter.
    pub fn new(submissions: usize, timeout: Option<Duration>) -> Self {
        let total = timeout.map_or(Self::TIME, |timeout| timeout.min(Self::TIME));
        Self { stopwatch: Stopwatch::start(), total, submissions }
    }

    /// The stopwatch's reading at which the next submission has to stop. Most submissions need next to no time, so each
    /// may take up to half of what is left.
    fn next_deadline(&mut self) -> Duration {
        self.submissions = self.submissions.saturating_sub(1);
        let left = self.total.saturating_sub(self.stopwatch.elapsed());
        if self.submissions == 0 { self.total } else { self.total - left / 2 }
    }
}

/// The mistakes that explain a submission's answers.
#[derive(Default)]
pub struct Suspects {
    /// The names of the mistakes.
    pub names: Vec<String>,
    /// Whether some mistake was not checked: time ran out, or the records were too large to keep.
    pub gave_up: bool,
}

/// Every misreading that gives the submission's answers on all cases, and every minimal combination of misreadings that
/// does, such as `horizontal-only+swapped-colours`. If there is none, the [`mutants`] that give those answers. Each run
/// was fed `batch` cases, or a whole test if `batch` is 0.
pub fn blame(
    solved: &SolvedTests,
    grade: &Grade,
    batch: usize,
    engine: &Engine,
    budget: &mut Budget,
) -> io::Result<Suspects> {
    let deadline = budget.next_deadline();
    let must_stop = || budget.stopwatch.elapsed() >= deadline || engine.context(None).is_over();
    // A search can only watch the clock or a flag, so another thread watches the stopwatch and sets the flag.
    let stop = &AtomicBool::new(must_stop());
    std::thread::scope(|scope| {
        // Dropping the sender, at the end of this closure, ends that thread.
        let (_working, finished) = mpsc::channel::<()>();
        std::thread::Builder::new().spawn_scoped(scope, move || {
            while finished.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                stop.fetch_or(must_stop(), Relaxed);
            }
        })?;
        find_suspects(solved, grade, batch, engine, Context { cancel: Some(stop), ..engine.context(None) })
    })
}

/// The work of [`blame`], which gives up when `context` says so.
fn find_suspects(
    solved: &SolvedTests,
    grade: &Grade,
    batch: usize,
    engine: &Engine,
    context: Context<'_>,
) -> io::Result<Suspects> {
    let Some((test, ..)) = grade.first_failure() else { return Ok(Suspects::default()) };
    let game = solved.get(test).game();
    let sheet = AnswerSheet { game, solved, grade, batch };
    if !solved.has_records() {
        return Ok(Suspects { names: Vec::new(), gave_up: true });
    } else if !sheet.has_only_verdicts(&context)? {
        return Ok(Suspects::default());
    }
    let probes = sheet.probes(&context)?;
    // Whether the misreadings in `which` give all the answers. `None` if that is not known in time.
    let explains = |which: Misreadings| -> io::Result<Option<bool>> {
        // An error stops the checking, and holds the result: `Some(false)` for a mismatch, or `None` for no verdict.
        let check = |answer: &Answered| {
            let verdict = (!context.is_over())
                .then(|| game.misread(&answer.record, which, answer.preceding, &mut { context }))
                .flatten();
            match verdict.filter(|&verdict| verdict != Verdict::Unknown) {
                Some(verdict) if verdict == answer.got => Ok(()),
                verdict => Err(verdict.map(|_| false)),
            }
        };
        let (mut fits, mut blocks) = (probes.iter().try_for_each(check), sheet.blocks());
        while fits.is_ok()
            && let Some(block) = blocks.next().transpose()?
        {
            fits = engine.install(|| block.par_iter().try_for_each(check));
        }
        Ok(fits.map_or_else(|fits| fits, |()| Some(true)))
    };
    let (mut found, mut gave_up) = (Vec::<Misreadings>::new(), false);
    for which in candidates(game) {
        if !found.iter().any(|part| part.0 & which.0 == part.0) {
            let fits = if context.is_over() { None } else { explains(which)? };
            gave_up |= fits.is_none();
            found.extend(fits.filter(|&fits| fits).map(|_| which));
        }
    }
    if found.is_empty() && !gave_up {
        return mutants(game, std::iter::once(Ok(probes)).chain(sheet.blocks()), &context, engine);
    }
    let name =
        |which: Misreadings| which.indices().map(|index| game.misreadings()[index].name).collect::<Vec<_>>().join("+");
    Ok(Suspects { names: found.into_iter().map(name).collect(), gave_up })
}

/// The mutants that give all the answers, unless so many do that naming them says little. Each mutant is one bit of a
/// [`Worlds`] set.
fn mutants(
    game: &dyn Game,
    blocks: impl Iterator<Item = io::Result<Vec<Answered>>>,
    context: &Context<'_>,
    engine: &Engine,
) -> io::Result<Suspects> {
    let catalogue = game.catalogue();
    let mut fitting = catalogue.with_roles(&[Role::Mutant, Role::HeldOut]);
    for block in blocks {
        for answers in block?.chunks(PROBES) {
            if !fitting.any() {
                return Ok(Suspects::default());
            }
            // For each answer, the mutants that give it and those that were decided.
            let check = |answer @ Answered { record, got, is_right, .. }: &Answered| {
                // A mutant makes its mistake only at its own extents, and is right elsewhere.
                let mistaken: Worlds = fitting
                    .iter()
                    .filter(|&world| catalogue.targets[world].extents.contains(&game.extent(record)))
                    .collect();
                let given = game.answers(answer.situation(), mistaken, &mut { *context });
                let giving = game
                    .verdicts()
                    .iter()
                    .position(|verdict| verdict == got)
                    .map_or(Worlds::NONE, |verdict_index| given.given[verdict_index]);
                (giving | (!mistaken).when(*is_right), given.decided() | !mistaken)
            };
            let both = |first: (Worlds, Worlds), second: (Worlds, Worlds)| (first.0 & second.0, first.1 & second.1);
            let (giving, decided) =
                engine.install(|| answers.par_iter().map(check).reduce(|| (fitting, fitting), both));
            if decided != fitting || context.is_over() {
                return Ok(Suspects { names: Vec::new(), gave_up: true });
            }
            fitting = giving;
        }
    }
    let names =
        fitting.when(fitting.count() <= MAX_NAMED_MUTANTS).iter().map(|world| catalogue.targets[world].name.clone());
    Ok(Suspects { names: names.collect(), gave_up: false })
}

/// The sets of misreadings to try, the smallest first. Each has just one, unless the game's misreadings combine.
fn candidates(game: &dyn Game) -> Vec<Misreadings> {
    let sets = (1..1_u32 << game.misreadings().len()).filter(|set| game.misreadings_combine() || set.is_power_of_two());
    let mut sets: Vec<_> = sets.map(Misreadings).collect();
    sets.sort_by_key(|set| set.0.count_ones());
    sets
}
