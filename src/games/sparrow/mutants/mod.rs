//! Plays Sparrow as wrong solutions would, to find out which of them a deal catches.
//!
//! The [`catalogue`] of wrong solutions and the [`obligations`] of a test set are both lists of [mutations](mutation).
//! Each mutation is played in a *world* of its own, which is one bit of [`Worlds`]. All worlds with wrong rules share
//! one search in [`play`]. A world that misreads the deal or has a faulty memo or undo needs a separate search, in
//! [`play`] or in [`backtracking`]. A world with an output bug starts from the true verdict.

mod backtracking;
mod catalogue;
mod hands;
mod mutation;
mod obligations;
mod play;

use std::sync::{LazyLock, OnceLock};

use catalogue::Mistake;
use mutation::{InputBug, MemoKeyBug, OutputBug, Rulebook, SparrowMutation, WrongRule};
use play::Play;

use super::Sparrow;
use super::rules::{Deal, Hand, Seat, Tile};
use crate::game_core::{
    Answers, Catalogue, Context, Game, Misread, Misreading, Misreadings, Mutants, Preceding, Situation, Stopped,
    Verdict, Worlds,
};

/// A wall up to this long is searched whole. For a longer wall, the search starts with a prefix of this length, and
/// adds one tile at a time while some world has no winner.
const SHORT_WALL: usize = 6;
/// The index of a tie in [`Answers::given`]. Alice's win is 0, and Bob's is 1.
const TIE: usize = 2;
/// The index in [`Answers::given`] of output that is not a verdict.
const GARBAGE: usize = 3;

static MISREADINGS: LazyLock<Vec<Misreading>> = LazyLock::new(Misreading::list::<Mistake>);

/// The catalogue, and the tables needed to play its variants.
struct Variants {
    catalogue: Catalogue,
    /// Each world's mutation.
    mutations: Vec<SparrowMutation>,
    /// The worlds that only follow wrong rules or accept false sets or pairs, and so share one search.
    shared: Worlds,
    book: Rulebook<8>,
    /// A rulebook of the named misreadings alone. Their worlds fit in one word, so they are quicker to play.
    named_book: Rulebook<1>,
}

static VARIANTS: LazyLock<Variants> = LazyLock::new(|| {
    let mut list = catalogue::wrong_solutions();
    obligations::add(&mut list);
    let mutations = list.mutations;
    let worlds_where = |test: fn(&SparrowMutation) -> bool| {
        (0..mutations.len()).filter(|&world| test(&mutations[world])).collect::<Worlds>()
    };
    let costly = worlds_where(|mutation| match mutation {
        SparrowMutation::Plays(rules) => rules.iter().any(|(rule, ..)| matches!(rule, WrongRule::MayChow)),
        _ => {
            matches!(
                mutation,
                SparrowMutation::Reads(_) | SparrowMutation::Remembers(_) | SparrowMutation::Searches(..)
            )
        }
    });
    let contextual = worlds_where(|mutation| {
        matches!(
            mutation,
            SparrowMutation::Reads(InputBug::KeepsOldWall)
                | SparrowMutation::Prints(
                    OutputBug::CachedByHands
                        | OutputBug::CachedByStart
                        | OutputBug::StaleWinner
                        | OutputBug::GarbageAfterEmptyWall
                )
        )
    });
    Variants {
        catalogue: Catalogue::new(list.targets, Sparrow.verdicts(), costly, contextual),
        shared: worlds_where(|mutation| matches!(mutation, SparrowMutation::Plays(_) | SparrowMutation::Accepts(_))),
        book: Rulebook::new(mutations.iter().enumerate()),
        named_book: Rulebook::new(mutations.iter().enumerate().take(MISREADINGS.len())),
        mutations,
    }
});

/// A deal as a solution has read it.
#[derive(PartialEq)]
struct DealAsRead {
    hands: [Hand; 4],
    wall: Vec<Tile>,
    /// The seat that draws first.
    first: Seat,
}

impl DealAsRead {
    fn of(deal: &Deal) -> Self {
        Self { hands: deal.hand_masks().0, wall: deal.wall().to_vec(), first: Seat::FIRST }
    }

    fn misread(deal: &Deal, reading: InputBug, previous: Option<&Deal>) -> Self {
        let Self { mut hands, mut wall, mut first } = Self::of(deal);
        match reading {
            InputBug::Confuses(kinds, shift) => {
                let read = |tile: Tile| {
                    if kinds & tile.bit() == 0 { tile } else { Tile::lowest(tile.bit().rotate_left(shift as u32)) }
                };
                (hands, wall) = (
                    deal.hands().map(|hand| hand.into_iter().map(read).collect()),
                    wall.into_iter().map(read).collect(),
                );
            }
            InputBug::DropsWallTile(index) if index < wall.len() => _ = wall.remove(index),
            InputBug::DropsWallTile(_) => {}
            InputBug::DropsLastWallTile => _ = wall.pop(),
            InputBug::ReversesWall => wall.reverse(),
            InputBug::SortsWall => wall.sort(),
            InputBug::RepeatsFirstWallTile => wall = wall.iter().map(|_| wall[0]).collect(),
            InputBug::KeepsOldWall => wall.extend(previous.iter().flat_map(|old| old.wall()).skip(deal.wall_len())),
            InputBug::ReadsPastWall => wall.push(Tile::from_index(0)),
            InputBug::Reseats(order) => hands = order.map(|seat| hands[seat]),
            InputBug::StartsAtSeatTwo => first = first.next(),
        }
        Self { hands, wall, first }
    }

    /// Splits `worlds` by their verdicts, in the order of [`Answers::given`]. If time runs out, some worlds get no
    /// verdict.
    fn play<const WORDS: usize>(
        &self,
        book: &Rulebook<WORDS>,
        key_bug: Option<MemoKeyBug>,
        mut worlds: Worlds<WORDS>,
        context: &mut Context<'_>,
    ) -> [Worlds<WORDS>; 3] {
        let mut play = Play::new(book, self.hands, key_bug, context);
        let mut given = [Worlds::NONE; 3];
        for prefix_len in self.wall.len().min(SHORT_WALL)..=self.wall.len() {
            match play.winners(self.first, &self.wall[..prefix_len], worlds) {
                Ok([alice, bob]) => {
                    (given[0], given[1], worlds) = (given[0] | alice, given[1] | bob, worlds & !(alice | bob))
                }
                Err(Stopped) => return given,
            }
        }
        given[TIE] = worlds;
        given
    }

    /// The index in [`Answers::given`] of the verdict of one solution, which has all the misreadings in `which` and the
    /// faulty memo `key_bug`, if there is one. Returns `None` if the search is stopped.
    fn verdict(&self, which: Misreadings, key_bug: Option<MemoKeyBug>, context: &mut Context<'_>) -> Option<usize> {
        static BOOKS: LazyLock<Vec<OnceLock<Box<Rulebook<1>>>>> =
            LazyLock::new(|| (0..1 << MISREADINGS.len()).map(|_| OnceLock::new()).collect());
        let book = BOOKS[which.0 as usize].get_or_init(|| {
            let mutations: Vec<_> = which.variants().iter().map(Mistake::mutation).collect();
            Box::new(Rulebook::new(mutations.iter().map(|mutation| (0, mutation))))
        });
        self.play(book, key_bug, Worlds::only(0), context).iter().position(|worlds| worlds.any())
    }
}

/// The verdict under the wrong rules in `which`. If `which` is empty, this is a plain search by the right rules.
pub fn verdict(deal: &Deal, which: Misreadings, context: &mut Context<'_>) -> Verdict {
    if which.variants().contains(Mistake::AlwaysTie) {
        return Verdict::Tie;
    }
    DealAsRead::of(deal).verdict(which, None, context).map_or(Verdict::Unknown, |index| Sparrow.verdicts()[index])
}

/// The wall without its last tile.
fn all_but_last_wall_tile(deal: &Deal) -> Option<&[Tile]> {
    deal.wall().split_last().map(|(_, start)| start)
}

/// The index in [`Answers::given`] of what a solution with this bug prints. `true_verdict` gives the index of a deal's
/// true verdict.
fn printed(
    output: OutputBug,
    deal: &Deal,
    previous: Option<&Deal>,
    true_verdict: &mut impl FnMut(&Deal) -> Option<usize>,
) -> Option<usize> {
    match (output, previous) {
        (OutputBug::Tie, _) => Some(TIE),
        (OutputBug::Garbage, _) => Some(GARBAGE),
        (OutputBug::Swapped, _) => true_verdict(deal).map(|index| [1, 0, TIE][index]),
        (OutputBug::GarbageOnWall(kinds), _) if deal.wall().iter().any(|tile| tile.bit() & kinds != 0) => Some(GARBAGE),
        (OutputBug::GarbageOnFour, _) if deal.hand_masks().0.iter().any(|hand| hand.at_least(4) != 0) => Some(GARBAGE),
        (OutputBug::GarbageAfterEmptyWall, Some(previous)) if previous.wall_len() == 0 => Some(GARBAGE),
        (OutputBug::CachedByHands, Some(previous))
            if previous.hand_masks() == deal.hand_masks() && previous.wall_len() == deal.wall_len() =>
        {
            true_verdict(previous)
        }
        (OutputBug::CachedByStart, Some(previous))
            if previous.hand_masks() == deal.hand_masks()
                && all_but_last_wall_tile(previous)
                    .is_some_and(|start| !start.is_empty() && Some(start) == all_but_last_wall_tile(deal)) =>
        {
            true_verdict(previous)
        }
        (OutputBug::StaleWinner, Some(previous)) if true_verdict(deal)? == TIE => true_verdict(previous),
        _ => true_verdict(deal),
    }
}

impl Misread for Sparrow {
    fn misreadings(&self) -> &'static [Misreading] {
        &MISREADINGS
    }

    fn broken_rules(&self) -> &'static str {
        include_str!("broken_rules.txt")
    }

    fn misreadings_combine(&self) -> bool {
        false
    }

    fn misread(&self, record: &[u8], which: Misreadings, _: Preceding, context: &mut Context<'_>) -> Option<Verdict> {
        Some(verdict(&Deal::from_record(record)?, which, context))
    }
}

impl Mutants for Sparrow {
    fn catalogue(&self) -> &'static Catalogue {
        &VARIANTS.catalogue
    }

    fn answers(&self, situation: Situation<'_>, wanted: Worlds, context: &mut Context<'_>) -> Answers {
        let variants = &*VARIANTS;
        let mut answers = Answers::default();
        let Some(deal) = Deal::from_record(situation.record) else { return answers };
        let as_read = DealAsRead::of(&deal);
        let previous = situation.previous.and_then(Deal::from_record);
        let shared = wanted & variants.shared;
        let mut cached = None;
        let mut true_verdict = |asked: &Deal, context: &mut Context<'_>| {
            let mut solve = || {
                let found = super::search::solve::verdict(asked, context);
                self.verdicts().iter().position(|&verdict| verdict == found)
            };
            if *asked == deal { *cached.get_or_insert_with(solve) } else { solve() }
        };
        for world in (wanted & !shared).iter() {
            let index = match variants.mutations.get(world) {
                Some(&SparrowMutation::Prints(output)) => {
                    printed(output, &deal, previous.as_ref(), &mut |deal| true_verdict(deal, context))
                }
                Some(&SparrowMutation::Remembers(bug)) => as_read.verdict(Misreadings::default(), Some(bug), context),
                Some(&SparrowMutation::Searches(bug, order)) => {
                    backtracking::value(bug, order, as_read.hands, deal.wall(), context)
                        .ok()
                        .map(|value| [1, TIE, 0][(value + 1) as usize])
                }
                Some(&SparrowMutation::Reads(reading)) => {
                    match DealAsRead::misread(&deal, reading, previous.as_ref()) {
                        misread if misread == as_read => true_verdict(&deal, context),
                        misread => misread.verdict(Misreadings::default(), None, context),
                    }
                }
                _ => None,
            };
            index.into_iter().for_each(|index| answers.given[index] |= Worlds::only(world));
        }
        if !shared.any() {
            return answers;
        }
        if shared.iter().all(|world| world < MISREADINGS.len()) {
            let given = as_read.play(&variants.named_book, None, Worlds([shared.0[0]]), context);
            answers.given.iter_mut().zip(given).for_each(|(all, named)| all.0[0] |= named.0[0]);
        } else {
            answers
                .given
                .iter_mut()
                .zip(as_read.play(&variants.book, None, shared, context))
                .for_each(|(all, given)| *all |= given);
        }
        answers
    }
}
