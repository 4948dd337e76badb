//! Sparrow's implementation of [`Generate`], which picks the generator for each family. The generator of the `hard`
//! family is also here. Unlike the [stable](super::stable) families, those that select their deals by searching may
//! improve from one release to the next.

use std::ops::RangeInclusive;

use super::deck::{DECK_SIZE, Deck};
use super::stable::{dense, near_wins, ready, uniform};
use super::{candidates, grown};
use crate::game_core::{Context, Dice, DiceLanes, Family, Generate, Goal, Misreadings, Verdict, Workload};
use crate::games::sparrow::rules::{DEALT, Deal, HAND_TILES, MAX_WALL, STATEMENT_WALL};
use crate::games::sparrow::{Sparrow, mutants};

/// The longest wall of the families that select cases with a plain search: [`mutants::verdict`], which has none of the
/// fast solver's pruning rules. A `balanced` set with a longer wall is [grown].
const MAX_SELECTED_WALL: u8 = 6;
/// The longest wall with `--allow`, which takes a plain search of every deal under the allowed misreadings.
const MAX_FILTERED_WALL: u8 = 8;
/// A `hard` deal is the costliest of `HARD_SAMPLES` samples, improved by `HARD_MUTATIONS` random swaps. The work stops
/// early at a deal that costs a plain search `HARD_ENOUGH` nodes.
const HARD_SAMPLES: usize = 12;
const HARD_MUTATIONS: usize = 120;
const HARD_ENOUGH: u64 = 1 << 20;

/// A deal in which every hand is one tile from a win, so that a discard often has several winners.
fn all_waiting(wall: usize, dice: &mut Dice) -> Vec<u8> {
    near_wins(1, wall, dice)
}

/// The nodes that a plain search of the deal visits. The search stops at [`HARD_ENOUGH`].
fn plain_cost(record: &[u8]) -> u64 {
    let mut context = Context { node_limit: Some(HARD_ENOUGH), ..Context::default() };
    Deal::from_record(record).map(|deal| mutants::verdict(&deal, Misreadings::default(), &mut context));
    context.effort.nodes
}

fn hard(wall: usize, dice: &mut Dice) -> Vec<u8> {
    let (mut best, mut best_cost) = (Vec::new(), 0);
    for step in 0..HARD_SAMPLES + HARD_MUTATIONS {
        let record =
            if step < HARD_SAMPLES { [ready, dense][step % 2](wall, dice) } else { Sparrow.mutate(&best, dice) };
        let cost = plain_cost(&record);
        if cost >= best_cost {
            (best, best_cost) = (record, cost);
        }
        if best_cost >= HARD_ENOUGH {
            break;
        }
    }
    best
}

impl Generate for Sparrow {
    fn candidate(&self, walls: &RangeInclusive<u8>, dice: &mut Dice) -> Vec<u8> {
        candidates::new_deal(walls, dice)
    }

    fn rare_cases(&self) -> Vec<Vec<u8>> {
        let lines = include_str!("rare_deals.txt").lines().filter(|line| !line.starts_with('#'));
        lines.map(|line| line.parse::<Deal>().expect("the built-in deals are legal").record()).collect()
    }

    fn vary(&self, record: &[u8], walls: &RangeInclusive<u8>, dice: &mut Dice) -> Vec<u8> {
        candidates::vary(record, walls, dice)
    }

    fn workloads(&self) -> &'static [Workload] {
        &[
            Workload { name: "uniform", family: Family::Uniform, extent: 4, cases: 200_000 },
            Workload { name: "ready", family: Family::Ready, extent: 4, cases: 50_000 },
            Workload { name: "dense", family: Family::Dense, extent: 4, cases: 30_000 },
            Workload { name: "dense-8", family: Family::Dense, extent: 8, cases: 300 },
        ]
    }

    fn allows_extra_space(&self) -> bool {
        true
    }

    fn tokens_at(&self, wall: u8) -> usize {
        DEALT + 1 + usize::from(wall)
    }

    fn extents(
        &self,
        family: Family,
        asked: Option<RangeInclusive<u8>>,
        is_filtered: bool,
    ) -> Result<RangeInclusive<u8>, String> {
        let mixes_verdicts = matches!(family, Family::Balanced | Family::Killer);
        let walls = asked.unwrap_or(
            match family {
                Family::Killer => 0,
                Family::Balanced => 1,
                _ => STATEMENT_WALL,
            }..=STATEMENT_WALL,
        );
        match *walls.end() {
            wall if usize::from(wall) > MAX_WALL => Err(format!("a wall has at most {MAX_WALL} tiles")),
            0 if mixes_verdicts => {
                Err("with an empty wall every deal is a tie, and this family needs all three verdicts".to_owned())
            }
            wall if wall > MAX_SELECTED_WALL && matches!(family, Family::Hard | Family::Killer) => Err(format!(
                "this family selects deals by searching them, so its wall has at most {MAX_SELECTED_WALL} tiles; \
                 uniform, ready, dense and balanced go up to {MAX_WALL}"
            )),
            wall if wall > MAX_FILTERED_WALL && is_filtered => Err(format!(
                "--allow takes a plain search of every deal, so the wall has at most {MAX_FILTERED_WALL} tiles"
            )),
            _ => Ok(walls),
        }
    }

    fn possible(&self, wall: u8) -> &'static [Verdict] {
        if wall == 0 { &[Verdict::Tie] } else { &[Verdict::Alice, Verdict::Bob, Verdict::Tie] }
    }

    fn sample(&self, family: Family, wall: u8, dice: &mut Dice) -> Vec<u8> {
        let make = match family {
            Family::Uniform => uniform,
            Family::Ready | Family::Balanced => ready,
            Family::Dense => dense,
            Family::Hard => hard,
            // Only one deal in 16 is dense, because a plain search takes several times as long on a dense deal.
            Family::Killer if dice.below(16) == 0 => dense,
            Family::Killer => [ready, ready, all_waiting][dice.below(3)],
        };
        make(wall.into(), dice)
    }

    fn sample_lanes(&self, family: Family, wall: u8, dice: &mut DiceLanes, records: &mut [u8]) -> bool {
        if family == Family::Uniform {
            super::stable::uniform_lanes(wall.into(), dice, records);
        }
        family == Family::Uniform
    }

    fn aim(&self, verdict: Verdict, wall: u8, dice: &mut Dice) -> Option<Vec<u8>> {
        if verdict == Verdict::Bob && wall == 1 {
            (0..100).find_map(|_| grown::bob_wins_at_once(dice)).map(|deck| deck.record())
        } else {
            Some(ready(wall.into(), dice))
        }
    }

    fn needs_growing(&self, wall: u8) -> bool {
        wall > MAX_SELECTED_WALL
    }

    fn grow(&self, goal: Goal, wall: u8, dice: &mut Dice, nodes: &mut u64) -> Option<Vec<u8>> {
        grown::attempt(goal, wall.into(), dice, nodes)
    }

    /// Two tiles change places. One of them may be a tile that the deal does not use.
    fn mutate(&self, record: &[u8], dice: &mut Dice) -> Vec<u8> {
        let mut deck = Deck::new();
        deck.take_all(&Deal::from_record(record).as_ref().map(Deal::tiles).unwrap_or_default());
        let others = if dice.below(2) == 0 { deck.taken } else { DECK_SIZE };
        deck.tiles.swap(dice.below(deck.taken), dice.below(others));
        deck.record()
    }

    /// The deal with each shorter prefix of its wall, and with each single wall tile left out.
    fn parts(&self, record: &[u8]) -> Vec<Vec<u8>> {
        let (dealt, wall) = (&record[..DEALT], &record[DEALT + 1..]);
        let prefixes = (0..wall.len()).map(|len| wall[..len].to_vec());
        let one_dropped = (1..wall.len()).map(|after| [&wall[..after - 1], &wall[after..]].concat());
        prefixes.chain(one_dropped).map(|wall| [dealt, &[wall.len() as u8], &wall].concat()).collect()
    }

    fn canonical(&self, record: &[u8]) -> Vec<u8> {
        let mut record = record.to_vec();
        record[..DEALT].chunks_mut(HAND_TILES).for_each(<[u8]>::sort_unstable);
        record
    }
}
