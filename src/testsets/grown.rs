//! Balanced sets whose cases are [grown](crate::game_core::Generate::grow), that is, built to fit a [`Goal`] instead of
//! picked from random cases. These are the sets with long walls, and the sets with a chosen *depth*: the number of
//! draws that a win takes.
//!
//! Some goals are too rare to meet, and a set must not fail when it is half written. So each goal is tried out first, with
//! a limit on the work. A goal that passes can be met again, so the set's own cases need no limit.

use std::ops::RangeInclusive;

use super::recipe::Recipe;
use crate::game_core::{Context, Dice, ExtentKind, Family, Goal, Verdict, purpose};

/// A goal passes its trial if it is met `TRIAL_CASES` times within `TRIAL_NODES`, which take a few seconds.
const TRIAL_CASES: usize = 2;
const TRIAL_NODES: u64 = 64_000_000;
/// A case is passed over if its check against the allowed misreadings takes more nodes than this.
const MISREADING_NODES: u64 = 1_000_000;
/// A set is made in blocks of consecutive cases. A block has each goal this many times, so that the earlier cases say
/// little about the verdict of the next.
const ROUNDS_PER_BLOCK: usize = 10;

/// The range of wall lengths or cube sizes to ask the game for, or an error message if `--draws` does not fit the
/// recipe. A set of a chosen depth has by default the shortest wall that fits every depth. All of its walls are then
/// equally long, so a wall's length says nothing about the answer.
pub fn asked_extents(recipe: &Recipe) -> Result<Option<RangeInclusive<u8>>, String> {
    let Some(draws) = &recipe.draws else { return Ok(recipe.extents.clone()) };
    let deepest = *draws.end();
    let walls = recipe.extents.clone().unwrap_or(deepest..=deepest);
    if recipe.game.extent_kind() != ExtentKind::Wall {
        Err(format!("{} has no wall, so it has no --draws", recipe.game.name()))
    } else if recipe.family != Family::Balanced {
        Err("--draws makes a balanced set, so it cannot go with another --family".to_owned())
    } else if draws.is_empty() || walls.is_empty() {
        Err("the range of draws or of walls runs backwards".to_owned())
    } else if *draws.start() == 0 {
        Err("a win takes at least one draw, so --draws starts at 1 or more".to_owned())
    } else if *walls.end() < deepest {
        Err(format!("a win in {deepest} draws needs a wall of {deepest} tiles, but --wall ends at {}", walls.end()))
    } else {
        Ok(Some(walls))
    }
}

/// Makes the cases of a set whose goals have all passed their trial.
pub struct Grower {
    recipe: Recipe,
    extents: RangeInclusive<u8>,
    /// The depths of the wins, or a lone `None` if any depth will do.
    depths: Vec<Option<u8>>,
}

impl Grower {
    /// Tries out every goal of the recipe. An error names the first goal that is too rare.
    pub fn new(recipe: Recipe, extents: RangeInclusive<u8>) -> Result<Self, String> {
        let depths = recipe.draws.clone().map_or(vec![None], |draws| draws.map(Some).collect());
        let grower = Self { recipe, extents, depths };
        // The rarest goals go first, so that a refusal comes soon.
        let deepest_first = grower.depths.iter().rev().copied();
        let tie = Goal { verdict: Verdict::Tie, draws: grower.depths[0] };
        let wins =
            deepest_first.flat_map(|draws| [Verdict::Alice, Verdict::Bob].map(|verdict| Goal { verdict, draws }));
        [tie].into_iter().chain(wins).try_for_each(|goal| grower.try_out(goal))?;
        Ok(grower)
    }

    /// Checks that `goal` can be met on the longest wall. The dice are fixed, so a refusal does not depend on the seed.
    fn try_out(&self, goal: Goal) -> Result<(), String> {
        let (dice, wall) = (&mut Dice::new(0, purpose::CASE, 0), *self.extents.end());
        let (mut nodes, mut met) = (0, 0);
        while met < TRIAL_CASES {
            if nodes > TRIAL_NODES {
                return Err(self.refusal(goal));
            }
            let record = self.recipe.game.grow(goal, wall, dice, &mut nodes);
            met += usize::from(record.is_some_and(|record| self.is_allowed(&record, &mut nodes)));
        }
        Ok(())
    }

    fn refusal(&self, goal: Goal) -> String {
        let wall = self.extents.end();
        let (cases, advice) = match (goal.verdict, goal.draws) {
            (Verdict::Tie, None) => (format!("ties with a wall of {wall} tiles"), "a shorter --wall"),
            (Verdict::Tie, Some(_)) => (
                format!("ties with a wall of {wall} tiles and a losing first discard"),
                if self.recipe.extents.is_some() { "a shorter --wall" } else { "fewer --draws" },
            ),
            (verdict, None) => (format!("cases with the verdict `{verdict}`"), "another --wall"),
            (verdict, Some(draws)) => (format!("cases with the verdict `{verdict}` at depth {draws}"), "other --draws"),
        };
        format!("{cases}{} are too rare to find; try {advice}", self.recipe.allow_condition())
    }

    /// Whether the allowed misreadings get this record right. The work is added to `nodes`.
    fn is_allowed(&self, record: &[u8], nodes: &mut u64) -> bool {
        let mut context = Context { node_limit: Some(MISREADING_NODES), ..Context::default() };
        let passes = self.recipe.allowed_misreadings_pass_within(record, &mut context);
        *nodes += context.effort.nodes;
        passes
    }

    /// The number of cases in a block. Every whole block has exactly equal shares.
    pub fn block_len(&self) -> u64 {
        (3 * self.depths.len() * ROUNDS_PER_BLOCK) as u64
    }

    /// The goals of a block's cases. The last block may be short, and its shares are then as equal as they can be.
    pub fn goals(&self, block: u64) -> Vec<Goal> {
        let mut dice = Dice::new(self.recipe.seed, purpose::VERDICTS, block);
        let mut depths = self.depths.clone();
        let mut sides = [Verdict::Alice, Verdict::Bob];
        dice.shuffle(&mut depths);
        dice.shuffle(&mut sides);
        // The sides take turns while the depths go round. If the number of depths is even, the sides also swap after each
        // lap, since a depth would otherwise always get the same side.
        let win = |index: usize| {
            let swaps = if depths.len().is_multiple_of(2) { index / depths.len() } else { 0 };
            Goal { verdict: sides[(index + swaps) % 2], draws: depths[index % depths.len()] }
        };
        let tie = |index: usize| Goal { verdict: Verdict::Tie, draws: depths[index % depths.len()] };
        let len = self.block_len().min(self.recipe.count - block * self.block_len());
        let mut goals: Vec<_> =
            (0..).flat_map(|index| [win(2 * index), tie(index), win(2 * index + 1)]).take(len as usize).collect();
        dice.shuffle(&mut goals);
        goals
    }

    /// Makes case number `case`, which meets `goal`.
    pub fn record(&self, case: u64, goal: Goal) -> Vec<u8> {
        let dice = &mut Dice::new(self.recipe.seed, purpose::CASE, case);
        // The shortest wall does not depend on the verdict, so every verdict has the same spread of walls.
        let walls = goal.draws.unwrap_or(1).max(*self.extents.start())..=*self.extents.end();
        let mut wall = dice.within(&walls);
        loop {
            match self.recipe.game.grow(goal, wall, dice, &mut 0) {
                Some(record) if self.is_allowed(&record, &mut 0) => return record,
                // An allowed misreading may rule the goal out on this wall, but the trial has met it on the longest.
                Some(_) => wall = dice.within(&walls),
                None => {}
            }
        }
    }
}
