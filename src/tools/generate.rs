//! Making a test set, and writing one.

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::api::Options;
use crate::game_core::Family;
use crate::games::{Case, Problem};
use crate::input::Error;
use crate::pipeline::Progress;
use crate::testsets::{Generator, Recipe};

/// A worker makes this many cases at a time, except in the family `hard`, where it makes one.
const BATCH_CASES: u64 = 30;

/// The set that [`generate`] makes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TestSet {
    /// The game.
    pub problem: Problem,
    /// The kind of set.
    pub family: Family,
    /// The number of cases.
    pub count: u64,
    /// The same seed and settings give the same cases. By default it is 1.
    pub seed: u64,
    /// Sparrow's wall lengths or the cube's sizes. By default they are those of `umpire gen`.
    pub sizes: Option<RangeInclusive<u8>>,
    /// The depths of the wins in a balanced Sparrow set, as `umpire gen --draws` takes them. A win's depth is the fewest
    /// wall tiles with which it can be forced. By default the depths are left to chance.
    pub draws: Option<RangeInclusive<u8>>,
}

impl TestSet {
    /// A set with the default seed and sizes.
    pub fn new(problem: Problem, family: Family, count: u64) -> Self {
        Self { problem, family, count, seed: 1, sizes: None, draws: None }
    }

    pub(super) fn recipe(&self) -> Recipe {
        Recipe {
            extents: self.sizes.clone(),
            draws: self.draws.clone(),
            ..Recipe::new(self.problem.game(), self.family, self.seed, self.count)
        }
    }
}

/// The cases of `umpire gen` with the same settings, made on a pool of threads as they are asked for.
///
/// ```
/// use umpire::tools::{Family, TestSet, generate, write_test};
/// use umpire::{Options, Problem};
///
/// let set = TestSet::new(Problem::Sparrow, Family::Balanced, 6);
/// let cases = generate(&set, &Options::default())?.collect::<Result<Vec<_>, _>>()?;
/// let mut file = Vec::new();
/// write_test(&mut file, &cases)?;
/// assert!(file.starts_with(b"6\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the game has no such family, sizes or depths, or the cases that they need are too rare to find.
/// The iterator gives an error, and then ends, if a case cannot be found or the
/// call is cancelled.
pub fn generate(set: &TestSet, options: &Options) -> Result<impl Iterator<Item = Result<Case, Error>> + use<>, Error> {
    let (engine, game, count) = (options.engine()?, set.problem.game(), set.count);
    let invalid = |cause: String| Error::invalid(None, cause);
    let generator = Generator::new(set.recipe(), &engine, &Progress::default());
    engine.cancel().check()?;
    let generator = generator.map_err(invalid)?;
    let generator = Arc::new(generator);
    let cases_per_batch = if set.family == Family::Hard { 1 } else { BATCH_CASES };
    let mut batches = (0..count.div_ceil(cases_per_batch)).map(move |index| {
        index * cases_per_batch..count.min((index * cases_per_batch).saturating_add(cases_per_batch))
    });
    // Each call of this makes a few batches for every worker.
    let next_cases = move || {
        let next_batches: Vec<_> = batches.by_ref().take(4 * engine.threads()).collect();
        let generator = (!next_batches.is_empty()).then(|| generator.clone())?;
        let made =
            engine.ordered_map(next_batches.into_iter(), move |cases| generator.records(cases).collect::<Vec<_>>());
        let cases =
            made.flatten().filter_map(|record| record.map(|record| Case::from_record(game, &record)).transpose());
        let mut cases: Vec<_> = cases.map(|case| case.map_err(invalid)).collect();
        cases.extend(engine.cancel().check().err().map(Err));
        Some(cases)
    };
    let mut has_failed = false;
    Ok(std::iter::from_fn(next_cases)
        .flatten()
        .take_while(move |case| !std::mem::replace(&mut has_failed, case.is_err())))
}

/// Writes cases as a test file in the statement's layout.
///
/// # Errors
/// If writing fails, or with [`io::ErrorKind::InvalidInput`] if there are no cases or they are not all of one game.
pub fn write_test(mut writer: impl Write, cases: &[Case]) -> io::Result<()> {
    let problem = |case: &Case| match case {
        Case::Sparrow(_) => Problem::Sparrow,
        Case::TicTacToe(_) => Problem::TicTacToe,
    };
    let first = cases.first().map(problem).filter(|&first| cases.iter().all(|case| problem(case) == first));
    let game = first.ok_or_else(|| crate::input::refusal("a test file has one or more cases, all of one game"))?.game();
    let (mut header, mut footer) = (Vec::new(), Vec::new());
    game.write_header(cases.len() as u64, &mut header);
    game.write_footer(&mut footer);
    writer.write_all(&header)?;
    for case in cases {
        let text = match case {
            Case::Sparrow(deal) => deal.to_string(),
            Case::TicTacToe(game) => game.to_string(),
        };
        writer.write_all(text.as_bytes())?;
    }
    writer.write_all(&footer)
}
