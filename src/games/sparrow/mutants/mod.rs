//! Sparrow by wrong rules. The [`catalogue`] of wrong solutions and the [`obligations`] of a test set are both lists of
//! [mutations](mutation), which one plain search [plays](play).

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

/// Walls up to this long are searched at once, and longer ones by ever longer prefixes.
const SHORT_WALL: usize = 6;
/// The indices of a tie, and of output that is not a verdict, in [`Answers::given`].
const TIE: usize = 2;
const GARBAGE: usize = 3;

static MISREADINGS: LazyLock<Vec<Misreading>> = LazyLock::new(Misreading::list::<Mistake>);

/// The catalogue, and the tables needed to play its variants.
struct Variants {
    catalogue: Catalogue,
    mutations: Vec<SparrowMutation>,
    /// The worlds that differ only in play or in hands, and so share one search.
    together: Worlds,
    book: Rulebook<8>,
    /// The named misreadings alone, which are quicker to play.
    named_book: Rulebook<1>,
}

static VARIANTS: LazyLock<Variants> = LazyLock::new(|| {
    let mut list = catalogue::wrong_solutions();
    obligations::add(&mut list);
    let mutations = list.slips;
    let those = |test: fn(&SparrowMutation) -> bool| {
        (0..mutations.len()).filter(|&world| test(&mutations[world])).collect::<Worlds>()
    };
    let costly = those(|mutation| match mutation {
        SparrowMutation::Plays(rules) => rules.iter().any(|(rule, ..)| matches!(rule, WrongRule::MayChow)),
        _ => {
            matches!(
                mutation,
                SparrowMutation::Reads(_) | SparrowMutation::Remembers(_) | SparrowMutation::Searches(..)
            )
        }
    });
    let contextual = those(|mutation| {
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
        together: those(|mutation| matches!(mutation, SparrowMutation::Plays(_) | SparrowMutation::Accepts(_))),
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
    first: Seat,
}

impl DealAsRead {
    fn of(deal: &Deal) -> Self {
        Self { hands: deal.masks().0, wall: deal.wall().to_vec(), first: Seat::FIRST }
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
            InputBug::DropsWallTile(place) if place < wall.len() => _ = wall.remove(place),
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

    /// For each verdict, those of `worlds` that give it. If time runs out, some worlds get no verdict.
    fn play<const WORDS: usize>(
        &self,
        book: &Rulebook<WORDS>,
        key: Option<MemoKeyBug>,
        mut worlds: Worlds<WORDS>,
        context: &mut Context<'_>,
    ) -> [Worlds<WORDS>; 3] {
        let mut play = Play::new(book, self.hands, key, context);
        let mut given = [Worlds::NONE; 3];
        for horizon in self.wall.len().min(SHORT_WALL)..=self.wall.len() {
            match play.winners(self.first, &self.wall[..horizon], worlds) {
                Ok([alice, bob]) => {
                    (given[0], given[1], worlds) = (given[0] | alice, given[1] | bob, worlds & !(alice | bob))
                }
                Err(Stopped) => return given,
            }
        }
        given[TIE] = worlds;
        given
    }

    /// The index of the verdict in a world that has all the misreadings in `which`.
    fn verdict(&self, which: Misreadings, key: Option<MemoKeyBug>, context: &mut Context<'_>) -> Option<usize> {
        static BOOKS: LazyLock<Vec<OnceLock<Box<Rulebook<1>>>>> =
            LazyLock::new(|| (0..1 << MISREADINGS.len()).map(|_| OnceLock::new()).collect());
        let book = BOOKS[which.0 as usize].get_or_init(|| {
            let mutations: Vec<_> = which.variants().iter().map(Mistake::mutation).collect();
            Box::new(Rulebook::new(mutations.iter().map(|mutation| (0, mutation))))
        });
        self.play(book, key, Worlds::only(0), context).iter().position(|worlds| worlds.any())
    }
}

/// The verdict under the wrong rules in `which`. If `which` is empty, this is a plain search by the right rules.
pub fn verdict(deal: &Deal, which: Misreadings, context: &mut Context<'_>) -> Verdict {
    if which.variants().contains(Mistake::AlwaysTie) {
        return Verdict::Tie;
    }
    DealAsRead::of(deal).verdict(which, None, context).map_or(Verdict::Unknown, |place| Sparrow.verdicts()[place])
}

/// The wall without its last tile.
fn all_but_last_wall_tile(deal: &Deal) -> Option<&[Tile]> {
    deal.wall().split_last().map(|(_, start)| start)
}

/// The index in [`Answers::given`] of what a solution with this bug prints. `right` gives the index of a deal's true
/// verdict.
fn printed(
    output: OutputBug,
    deal: &Deal,
    previous: Option<&Deal>,
    right: &mut impl FnMut(&Deal) -> Option<usize>,
) -> Option<usize> {
    match (output, previous) {
        (OutputBug::Tie, _) => Some(TIE),
        (OutputBug::Garbage, _) => Some(GARBAGE),
        (OutputBug::Swapped, _) => right(deal).map(|place| [1, 0, TIE][place]),
        (OutputBug::GarbageOnWall(kinds), _) if deal.wall().iter().any(|tile| tile.bit() & kinds != 0) => Some(GARBAGE),
        (OutputBug::GarbageOnFour, _) if deal.masks().0.iter().any(|hand| hand.at_least(4) != 0) => Some(GARBAGE),
        (OutputBug::GarbageAfterEmptyWall, Some(previous)) if previous.wall_len() == 0 => Some(GARBAGE),
        (OutputBug::CachedByHands, Some(previous))
            if previous.masks() == deal.masks() && previous.wall_len() == deal.wall_len() =>
        {
            right(previous)
        }
        (OutputBug::CachedByStart, Some(previous))
            if previous.masks() == deal.masks()
                && all_but_last_wall_tile(previous)
                    .is_some_and(|start| !start.is_empty() && Some(start) == all_but_last_wall_tile(deal)) =>
        {
            right(previous)
        }
        (OutputBug::StaleWinner, Some(previous)) if right(deal)? == TIE => right(previous),
        _ => right(deal),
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
        let together = wanted & variants.together;
        let mut known = None;
        let mut right = |asked: &Deal, context: &mut Context<'_>| {
            let mut solve = || {
                let found = super::search::solve::verdict(asked, context);
                self.verdicts().iter().position(|&verdict| verdict == found)
            };
            if *asked == deal { *known.get_or_insert_with(solve) } else { solve() }
        };
        for world in (wanted & !together).iter() {
            let place = match variants.mutations.get(world) {
                Some(&SparrowMutation::Prints(output)) => {
                    printed(output, &deal, previous.as_ref(), &mut |deal| right(deal, context))
                }
                Some(&SparrowMutation::Remembers(key)) => as_read.verdict(Misreadings::default(), Some(key), context),
                Some(&SparrowMutation::Searches(bug, order)) => {
                    backtracking::value(bug, order, as_read.hands, deal.wall(), context)
                        .ok()
                        .map(|value| [1, TIE, 0][(value + 1) as usize])
                }
                Some(&SparrowMutation::Reads(reading)) => {
                    match DealAsRead::misread(&deal, reading, previous.as_ref()) {
                        misread if misread == as_read => right(&deal, context),
                        misread => misread.verdict(Misreadings::default(), None, context),
                    }
                }
                _ => None,
            };
            place.into_iter().for_each(|place| answers.given[place] |= Worlds::only(world));
        }
        if !together.any() {
            return answers;
        }
        if together.iter().all(|world| world < MISREADINGS.len()) {
            let given = as_read.play(&variants.named_book, None, Worlds([together.0[0]]), context);
            answers.given.iter_mut().zip(given).for_each(|(all, named)| all.0[0] |= named.0[0]);
        } else {
            answers
                .given
                .iter_mut()
                .zip(as_read.play(&variants.book, None, together, context))
                .for_each(|(all, given)| *all |= given);
        }
        answers
    }
}
