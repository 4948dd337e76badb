//! Naming the misreadings that explain a submission's wrong answers.

use std::time::{Duration, Instant};

use rayon::prelude::*;

use crate::game::{Context, Game, Misreadings, Role, Situation, Verdict, Worlds};
use crate::grading::{Got, Mark, Sheet, Status};
use crate::pipeline::Engine;

/// More mutants than this that fit the answers are no diagnosis.
const MOST_MUTANTS: u32 = 3;

/// One answer of the submission.
struct Answered<'a> {
    situation: Situation<'a>,
    got: Verdict,
    is_right: bool,
}

/// The time that a whole report may spend on naming mistakes.
pub struct Budget {
    end: Instant,
    /// The submissions that have yet to be looked at.
    submissions: usize,
}

impl Budget {
    /// All the time there is.
    pub const TIME: Duration = Duration::from_secs(3);

    /// A budget for so many submissions, which starts now. A `timeout` for one case that is even less replaces it.
    pub fn new(submissions: usize, timeout: Option<Duration>) -> Self {
        Self { end: Instant::now() + timeout.map_or(Self::TIME, |timeout| timeout.min(Self::TIME)), submissions }
    }

    /// The next submission's deadline. Most need next to no time, so it may take up to half of what is left.
    fn next_deadline(&mut self) -> Instant {
        self.submissions = self.submissions.saturating_sub(1);
        let left = self.end.saturating_duration_since(Instant::now());
        if self.submissions == 0 { self.end } else { self.end - left / 2 }
    }
}

/// The mistakes that explain a submission's answers.
#[derive(Default)]
pub struct Suspects {
    /// Their names.
    pub names: Vec<String>,
    /// Whether time ran out before every mistake was tried.
    pub gave_up: bool,
}

/// Every misreading that gives the submission's answers on all cases, and every combination that does while no part
/// of it would, as in `horizontal-only+swapped-colours`. If there is none, the mutants that do.
/// `marks` has a list for each sheet, made in runs of `batch`.
pub fn blame(sheets: &[Sheet], marks: &[Vec<Mark>], batch: usize, engine: &Engine, budget: &mut Budget) -> Suspects {
    let deadline = budget.next_deadline();
    let wrong_sheets = sheets.iter().zip(marks).filter(|(_, marks)| marks.iter().any(|mark| mark.status.is_failure()));
    let Some(game) = wrong_sheets.map(|(sheet, _)| sheet.game).next() else { return Suspects::default() };
    let mut answers = Vec::new();
    for (sheet, marks) in sheets.iter().zip(marks) {
        for (situation, mark) in
            sheet.batches(batch).flat_map(|cases| Situation::of_all(&sheet.records[cases])).zip(marks)
        {
            match (&mark.got, mark.status) {
                (_, Status::JudgeError) => {}
                (Some(Got::Verdict(got)), status) if sheet.game.name() == game.name() => {
                    answers.push(Answered { situation, got: *got, is_right: status == Status::Accepted });
                }
                (_, Status::Accepted) => {}
                _ => return Suspects::default(),
            }
        }
    }
    // A misreading that is not the one nearly always differs on the first wrong answers, and small cases are quick.
    answers.sort_by_key(|answer| (answer.is_right, answer.situation.record.len()));
    // `None` if that is not known in time.
    let explains = |which: Misreadings| {
        let check = |answer: &Answered<'_>| {
            let mut context = Context { deadline: Some(deadline), ..engine.context(None) };
            let verdict = (!context.is_over())
                .then(|| game.misread(answer.situation.record, which, answer.situation.preceding, &mut context))
                .flatten();
            match verdict.filter(|&verdict| verdict != Verdict::Unknown) {
                Some(verdict) if verdict == answer.got => Ok(()),
                verdict => Err(verdict.map(|_| false)),
            }
        };
        let (first, rest) = answers.split_at(answers.len().min(8));
        first
            .iter()
            .try_for_each(check)
            .and_then(|()| engine.install(|| rest.par_iter().try_for_each(check)))
            .map_or_else(|fits| fits, |()| Some(true))
    };
    let (mut found, mut gave_up) = (Vec::<Misreadings>::new(), false);
    for which in candidates(game) {
        if !found.iter().any(|part| part.0 & which.0 == part.0) {
            let fits = explains(which);
            gave_up |= fits.is_none();
            found.extend(fits.filter(|&fits| fits).map(|_| which));
        }
    }
    if found.is_empty() && !gave_up {
        return mutants(game, &answers, &Context { deadline: Some(deadline), ..engine.context(None) }, engine);
    }
    let name =
        |which: Misreadings| which.indices().map(|index| game.misreadings()[index].name).collect::<Vec<_>>().join("+");
    Suspects { names: found.into_iter().map(name).collect(), gave_up }
}

/// The mutants that give all the answers, unless so many do that naming them says little.
fn mutants(game: &dyn Game, answers: &[Answered<'_>], context: &Context<'_>, engine: &Engine) -> Suspects {
    let catalogue = game.catalogue();
    let mut fitting = catalogue.with_roles(&[Role::Mutant, Role::HeldOut]);
    for answers in answers.chunks(16) {
        if !fitting.any() {
            break;
        }
        // For each answer, the mutants that give it and those that were decided.
        let check = |Answered { situation, got, is_right }: &Answered<'_>| {
            // A mutant makes its slip only at its extents, and is right elsewhere.
            let slipping: Worlds = fitting
                .iter()
                .filter(|&world| catalogue.targets[world].extents.contains(&game.extent(situation.record)))
                .collect();
            let given = game.answers(*situation, slipping, &mut { *context });
            let giving = game
                .verdicts()
                .iter()
                .position(|verdict| verdict == got)
                .map_or(Worlds::NONE, |place| given.given[place]);
            (giving | (!slipping).when(*is_right), given.decided() | !slipping)
        };
        let both = |first: (Worlds, Worlds), second: (Worlds, Worlds)| (first.0 & second.0, first.1 & second.1);
        let (giving, decided) = engine.install(|| answers.par_iter().map(check).reduce(|| (fitting, fitting), both));
        if decided != fitting || context.is_over() {
            return Suspects { names: Vec::new(), gave_up: true };
        }
        fitting = giving;
    }
    let names = fitting.when(fitting.count() <= MOST_MUTANTS).iter().map(|world| catalogue.targets[world].name.clone());
    Suspects { names: names.collect(), gave_up: false }
}

/// The smaller sets come first.
fn candidates(game: &dyn Game) -> Vec<Misreadings> {
    let sets = (1..1_u32 << game.misreadings().len()).filter(|set| game.misreadings_combine() || set.is_power_of_two());
    let mut sets: Vec<_> = sets.map(Misreadings).collect();
    sets.sort_by_key(|set| set.0.count_ones());
    sets
}
