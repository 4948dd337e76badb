//! Generates the records of a [`Recipe`]. Each case has its own random stream, so any thread can make any case. The
//! exception is a killer set's first cases, which are chosen in advance.

use std::ops::{Range, RangeInclusive};

use super::grown::{self, Grower};
use super::killer::{self, KillerCases};
use super::recipe::Recipe;
use crate::game_core::{Dice, DiceLanes, Family, LANES, Misreadings, Verdict, purpose};
use crate::pipeline::{Engine, Progress};

/// A balanced set has each verdict equally often within each block of this many cases. The number divides evenly among
/// one, two or three verdicts.
const BLOCK: u64 = 30;
/// How many attempts one case gets before the request counts as impossible. The `hard` family gets 1/30 of this.
const ATTEMPTS: usize = 3000;

/// Makes the cases of a recipe that has been checked.
pub struct Generator {
    recipe: Recipe,
    extents: RangeInclusive<u8>,
    /// The first cases of a killer set. Balanced ones follow them.
    killer: KillerCases,
    /// Makes the cases of a balanced set that has a chosen depth or long walls.
    grower: Option<Grower>,
}

impl Generator {
    /// Checks a recipe. For a killer set, also searches for the killer cases and reports that work to `progress`.
    /// Returns an error message if the recipe cannot be satisfied.
    pub fn new(recipe: Recipe, engine: &Engine, progress: &Progress) -> Result<Self, String> {
        let asked = grown::asked_extents(&recipe)?;
        let extents = recipe.game.extents(recipe.family, asked, recipe.allowed != Misreadings::default())?;
        let is_grown =
            recipe.family == Family::Balanced && (recipe.draws.is_some() || recipe.game.needs_growing(*extents.end()));
        let grower = is_grown.then(|| Grower::new(recipe.clone(), extents.clone())).transpose()?;
        let mut generator = Self { recipe, extents, killer: KillerCases::default(), grower };
        if generator.recipe.family == Family::Killer {
            generator.killer = killer::cases(&generator.recipe, &generator.extents, engine, progress, &|_| true)?;
        }
        Ok(generator)
    }

    /// A warning that names the misreadings which a killer set does not catch, if there are any.
    pub fn warning(&self) -> Option<&str> {
        self.killer.warning.as_deref()
    }

    /// The range of wall lengths or cube sizes that cases are generated with.
    pub fn extents(&self) -> RangeInclusive<u8> {
        self.extents.clone()
    }

    /// Whether the cases are built by a `Grower`, which takes far longer than picking them from random ones.
    pub fn is_grown(&self) -> bool {
        self.grower.is_some()
    }

    /// The records of these cases, counted from 0.
    pub fn records(&self, cases: Range<u64>) -> impl Iterator<Item = Result<Vec<u8>, String>> {
        // The number of the latest block with its verdicts, or for a grown set with its goals.
        let mut block = (u64::MAX, Vec::new());
        let mut goals = (u64::MAX, Vec::new());
        cases.map(move |case| {
            if let Some(grower) = &self.grower {
                let len = grower.block_len();
                if goals.0 != case / len {
                    goals = (case / len, grower.goals(case / len));
                }
                return Ok(grower.record(case, goals.1[(case % len) as usize]));
            }
            if !matches!(self.recipe.family, Family::Balanced | Family::Killer) {
                return self.record(case, None);
            }
            if block.0 != case / BLOCK {
                block = (case / BLOCK, self.verdicts(case / BLOCK));
            }
            let found = usize::try_from(case).ok().and_then(|case| self.killer.cases.get(case));
            found.cloned().map_or_else(|| self.record(case, Some(block.1[(case % BLOCK) as usize])), Ok)
        })
    }

    /// Calls `take` with each of the [records](Generator::records) of these cases. Where the game can, it makes several at
    /// once.
    pub fn for_each_record(&self, mut cases: Range<u64>, mut take: impl FnMut(&[u8])) -> Result<(), String> {
        let Recipe { game, family, seed, allowed, .. } = self.recipe;
        let extent = *self.extents.end();
        if self.extents.len() == 1 && allowed == Misreadings::default() {
            let len = game.tokens_at(extent);
            let mut records = vec![0; LANES * len];
            while cases.end - cases.start >= LANES as u64
                && let Some(dice) = &mut DiceLanes::new(seed, purpose::CASE, cases.start)
            {
                // A case's first draw chooses its extent, even if there is only one.
                dice.below(1);
                if !game.sample_lanes(family, extent, dice, &mut records) {
                    break;
                }
                for (case, record) in (cases.start..).zip(records.chunks_exact(len)) {
                    if dice.is_exact() { take(record) } else { take(&self.record(case, None)?) }
                }
                cases.start += LANES as u64;
            }
        }
        self.records(cases).try_for_each(|record| record.map(|record| take(&record)))
    }

    /// The verdicts of a block of a balanced set.
    fn verdicts(&self, block: u64) -> Vec<Verdict> {
        let mut dice = Dice::new(self.recipe.seed, purpose::VERDICTS, block);
        let mut possible = self.recipe.game.possible(*self.extents.end()).to_vec();
        dice.shuffle(&mut possible);
        let mut verdicts: Vec<_> =
            possible.into_iter().cycle().take(BLOCK.min(self.recipe.count - block * BLOCK) as usize).collect();
        dice.shuffle(&mut verdicts);
        verdicts
    }

    /// Generates case number `case`. If `verdict` is given, the case has that verdict. Otherwise it is a random sample
    /// of the recipe's family.
    fn record(&self, case: u64, verdict: Option<Verdict>) -> Result<Vec<u8>, String> {
        let Recipe { game, family, seed, .. } = self.recipe;
        let dice = &mut Dice::new(seed, purpose::CASE, case);
        let lowest =
            self.extents().find(|&extent| verdict.is_none_or(|verdict| game.possible(extent).contains(&verdict)));
        let extents = lowest.unwrap_or(*self.extents.end())..=*self.extents.end();
        let mut extent = dice.within(&extents);
        for _ in 0..if family == Family::Hard { ATTEMPTS / 30 } else { ATTEMPTS } {
            let record = match verdict {
                Some(verdict) => {
                    game.aim(verdict, extent, dice).filter(|record| self.recipe.verdict(record) == verdict)
                }
                None => Some(game.sample(family, extent, dice)),
            };
            match record {
                Some(record) if self.recipe.allowed_misreadings_pass(&record) => return Ok(record),
                Some(_) => extent = dice.within(&extents),
                // Retry at the same extent. Drawing a new one would make extents where the verdict is rare too rare.
                None => {}
            }
        }
        let wanted = verdict.map_or("case".to_owned(), |verdict| format!("case with the verdict `{verdict}`"));
        Err(format!("found no {wanted}{}", self.recipe.allow_condition()))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::games::sparrow::Sparrow;

    fn assert_same_records(seed: u64, wall: u8, cases: Range<u64>) {
        let recipe = Recipe { extents: Some(wall..=wall), ..Recipe::new(&Sparrow, Family::Uniform, seed, cases.end) };
        let generator = Generator::new(recipe, &Engine::new(1, 0).unwrap(), &Progress::default()).unwrap();
        let mut together = Vec::new();
        generator.for_each_record(cases.clone(), |record| together.push(Ok(record.to_vec()))).unwrap();
        assert_eq!(together, generator.records(cases).collect::<Vec<_>>());
    }

    /// With seed 1, one of these eight cases gets a random word that `Dice` rejects as biased. About one case in two
    /// million does.
    #[test]
    fn a_case_that_draws_again_is_the_same_in_lanes() {
        assert_same_records(1, 4, 139_568..139_576);
    }

    proptest! {
        #[test]
        fn records_are_the_same_in_lanes_as_one_by_one(seed: u64, wall in 0..=96_u8, first in 0..1_u64 << 40, count in 0..30_u64) {
            assert_same_records(seed, wall, first..first + count);
        }
    }
}
