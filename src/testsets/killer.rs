//! Finding a few cases that together catch every misreading twice.
//!
//! Each round tries a fixed number of candidates: fresh ones, and mutations of the best so far. A mutation replaces its
//! parent if it catches more, so no two cases of a set are near copies. The work is bounded by rounds and nodes, never
//! by the clock, so a seed gives the same set on any machine.

use rayon::prelude::*;

use super::generator::{Generator, Recipe};
use crate::game::{Context, Dice, Family, Misreadings, Preceding, Verdict, purpose};

const CATCHES: usize = 2;
const CANDIDATES_PER_ROUND: u64 = 256;
const MAX_ROUNDS: u64 = 200;
/// A token of a candidate counts as a node, once for each misreading.
const MAX_NODES: u64 = 600_000_000;
/// A set is filled up to the size of one contest file before it is shuffled.
const FILE_CASES: u64 = 20;
const ORDERS_TRIED: u64 = 200;

struct Candidate {
    record: Vec<u8>,
    verdict: Verdict,
    /// The misreadings that it catches, or that it primes for the cases after it.
    catches: Misreadings,
}

/// The misreadings that have to be caught.
fn targets(recipe: &Recipe) -> impl Iterator<Item = usize> {
    (0..recipe.game.misreadings().len()).filter(|&index| !recipe.allowed.has(index))
}

fn assess(generator: &Generator, record: Vec<u8>) -> (Option<Candidate>, u64) {
    let (game, verdict) = (generator.recipe.game, generator.verdict(&record));
    let context = &mut Context::default();
    let is_caught = |&index: &usize| {
        let which = Misreadings::only(index);
        context.effort.nodes += record.len() as u64;
        game.carries_over(&record, which)
            || game.misread(&record, which, Preceding::default(), context) != Some(verdict)
    };
    let catches = targets(&generator.recipe).filter(is_caught).collect();
    (generator.is_fair(&record).then_some(Candidate { record, verdict, catches }), context.effort.nodes)
}

/// A greedy choice from the pool, and how many catches each misreading still lacks. Rare catches count for most.
fn cover(recipe: &Recipe, pool: &[Candidate]) -> (Vec<usize>, Vec<usize>) {
    let all = 0..recipe.game.misreadings().len();
    let mut lacking: Vec<usize> =
        all.clone().map(|index| if recipe.allowed.has(index) { 0 } else { CATCHES }).collect();
    let supply: Vec<usize> =
        all.map(|index| pool.iter().filter(|candidate| candidate.catches.has(index)).count()).collect();
    let mut chosen: Vec<usize> = Vec::new();
    loop {
        let gain = |&place: &usize| -> usize {
            let wanted = pool[place].catches.indices().filter(|&index| lacking[index] > 0);
            wanted.map(|index| 1000 * lacking[index] + 4000 / supply[index]).sum()
        };
        let best =
            (0..pool.len()).filter(|place| !chosen.contains(place)).max_by_key(gain).filter(|best| gain(best) > 0);
        let Some(best) = best else { return (chosen, lacking) };
        pool[best].catches.indices().for_each(|index| lacking[index] = lacking[index].saturating_sub(1));
        chosen.push(best);
    }
}

/// The chosen cases, filled up with the rarest verdicts and put in an order in which every catch holds.
fn arrange(generator: &Generator, chosen: &[&Candidate]) -> Result<Option<Vec<Vec<u8>>>, String> {
    let recipe = &generator.recipe;
    let mut cases: Vec<_> = chosen.iter().map(|candidate| (candidate.record.clone(), candidate.verdict)).collect();
    loop {
        let count = |verdict: Verdict| cases.iter().filter(|case| case.1 == verdict).count();
        let rarest = recipe.game.verdicts().iter().copied().min_by_key(|&verdict| count(verdict));
        if cases.len() as u64 >= recipe.count.min(FILE_CASES) && rarest.is_some_and(|verdict| count(verdict) > 0) {
            break;
        }
        cases.push((generator.record(cases.len() as u64, rarest)?, rarest.unwrap_or(Verdict::Unknown)));
    }
    if cases.len() as u64 > recipe.count {
        return Ok(None);
    }
    let order_matters =
        |&index: &usize| cases.iter().any(|case| recipe.game.carries_over(&case.0, Misreadings::only(index)));
    let by_order: Vec<_> = targets(recipe).filter(order_matters).map(Misreadings::only).collect();
    for attempt in 0..ORDERS_TRIED {
        Dice::new(recipe.seed, purpose::ORDER, attempt).shuffle(&mut cases);
        let catches = |which: Misreadings| {
            let files = cases.chunks(recipe.per_file.map_or(usize::MAX, |count| count as usize));
            let in_files = files.flat_map(|file| {
                file.iter().scan(Preceding::default(), |before, case| {
                    Some((case, std::mem::replace(before, before.and(&case.0))))
                })
            });
            in_files
                .filter(|&(case, before)| {
                    recipe.game.misread(&case.0, which, before, &mut Context::default()) != Some(case.1)
                })
                .count()
        };
        if by_order.iter().all(|&which| catches(which) >= CATCHES) {
            return Ok(Some(cases.into_iter().map(|case| case.0).collect()));
        }
    }
    Ok(None)
}

/// The cases that make a set a killer. They are at most the recipe's count.
pub(super) fn core(generator: &Generator) -> Result<Vec<Vec<u8>>, String> {
    let recipe = &generator.recipe;
    let game = recipe.game;
    if recipe.count < game.verdicts().len() as u64 {
        return Err("a killer set has all three verdicts and catches each misreading twice, so it needs more cases; 20 is enough".into());
    }
    let (mut pool, mut chosen, mut lacking, mut nodes) = (Vec::<Candidate>::new(), Vec::<usize>::new(), Vec::new(), 0);
    for round in 0..MAX_ROUNDS {
        let try_one = |index: u64| {
            let dice = &mut Dice::new(recipe.seed, purpose::CANDIDATE, round * CANDIDATES_PER_ROUND + index);
            let parent = (!chosen.is_empty() && index % 4 == 1).then(|| chosen[dice.below(chosen.len())]);
            let record = match parent {
                Some(parent) => game.mutate(&pool[parent].record, dice),
                None => game.sample(Family::Killer, dice.within(&generator.extents), dice),
            };
            (parent, assess(generator, record))
        };
        for (parent, (candidate, cost)) in (0..CANDIDATES_PER_ROUND).into_par_iter().map(try_one).collect::<Vec<_>>() {
            nodes += cost;
            let Some(candidate) = candidate else { continue };
            let same = pool.iter().filter(|other| other.catches == candidate.catches).count();
            match parent {
                Some(parent) if candidate.catches.0 & pool[parent].catches.0 == pool[parent].catches.0 => {
                    pool[parent] = candidate
                }
                None if same < CATCHES && pool.iter().all(|other| other.record != candidate.record) => {
                    pool.push(candidate)
                }
                _ => {}
            }
        }
        (chosen, lacking) = cover(recipe, &pool);
        if lacking.iter().all(|&count| count == 0)
            && chosen.len() as u64 <= recipe.count
            && let Some(cases) = arrange(generator, &chosen.iter().map(|&place| &pool[place]).collect::<Vec<_>>())?
        {
            return Ok(cases);
        }
        if nodes > MAX_NODES {
            break;
        }
    }
    let missed: Vec<_> =
        game.misreadings().iter().zip(lacking).filter(|(_, count)| *count > 0).map(|(missed, _)| missed.name).collect();
    Err(if missed.is_empty() {
        format!(
            "found no {} cases that catch every misreading twice and have all verdicts; ask for more cases, or more in each file",
            recipe.count
        )
    } else {
        format!(
            "found no two cases that catch {}; widen --{}, or --allow what need not be caught",
            missed.join(", "),
            game.extent_name()
        )
    })
}
