//! Sparrow by wrong rules: the [`catalogue`] of wrong solutions and the [`obligations`] of a test set, as [slips](slip) that one
//! plain search [plays](play).

mod catalogue;
mod hands;
mod obligations;
mod play;
mod slip;

use std::ops::RangeInclusive;
use std::sync::{LazyLock, OnceLock};

use catalogue::Mistake;
use play::Play;
use slip::{Key, Output, Reading, Rule, Rulebook, Slip};

use super::Sparrow;
use super::generate::candidates;
use super::rules::{Deal, Hand, Seat, Tile};
use crate::game_core::{
    Answers, Catalogue, Context, Dice, Game, Misread, Misreading, Misreadings, Mutants, Preceding, Situation, Stopped,
    Verdict, Worlds,
};

/// Walls up to this long are searched at once, and longer ones by ever longer prefixes.
const SHORT_WALL: usize = 6;
/// The places in [`Answers::given`].
const TIE: usize = 2;
const GARBAGE: usize = 3;

static MISREADINGS: LazyLock<Vec<Misreading>> = LazyLock::new(Misreading::list::<Mistake>);

/// The catalogue, and the means to play it.
struct Variants {
    catalogue: Catalogue,
    slips: Vec<Slip>,
    /// The worlds that differ only in play or in hands, and so share one search.
    together: Worlds,
    book: Rulebook<8>,
    /// The named misreadings alone, which are quicker to play.
    named_book: Rulebook<1>,
}

static VARIANTS: LazyLock<Variants> = LazyLock::new(|| {
    let mut list = catalogue::wrong_solutions();
    obligations::add(&mut list);
    let slips = list.slips;
    let those = |test: fn(&Slip) -> bool| (0..slips.len()).filter(|&world| test(&slips[world])).collect::<Worlds>();
    let costly = those(|slip| match slip {
        Slip::Plays(rules) => rules.iter().any(|(rule, ..)| matches!(rule, Rule::MayChow)),
        _ => matches!(slip, Slip::Reads(_) | Slip::Remembers(_)),
    });
    let contextual = those(|slip| {
        matches!(
            slip,
            Slip::Reads(Reading::KeepsOldWall)
                | Slip::Prints(
                    Output::CachedByHands | Output::CachedByStart | Output::StaleWinner | Output::GarbageAfterEmptyWall
                )
        )
    });
    Variants {
        catalogue: Catalogue::new(list.targets, Sparrow.verdicts(), costly, contextual),
        together: those(|slip| matches!(slip, Slip::Plays(_) | Slip::Accepts(_))),
        book: Rulebook::new(slips.iter().enumerate()),
        named_book: Rulebook::new(slips.iter().enumerate().take(MISREADINGS.len())),
        slips,
    }
});

/// A deal as a solution has read it.
#[derive(PartialEq)]
struct Layout {
    hands: [Hand; 4],
    wall: Vec<Tile>,
    first: Seat,
}

impl Layout {
    fn of(deal: &Deal) -> Self {
        Self { hands: deal.masks().0, wall: deal.wall().to_vec(), first: Seat::FIRST }
    }

    fn misread(deal: &Deal, reading: Reading, previous: Option<&Deal>) -> Self {
        let Self { mut hands, mut wall, mut first } = Self::of(deal);
        match reading {
            Reading::Confuses(kinds, shift) => {
                let read = |tile: Tile| {
                    if kinds & tile.bit() == 0 { tile } else { Tile::lowest(tile.bit().rotate_left(shift as u32)) }
                };
                (hands, wall) = (
                    deal.hands().map(|hand| hand.into_iter().map(read).collect()),
                    wall.into_iter().map(read).collect(),
                );
            }
            Reading::DropsWallTile(place) if place < wall.len() => _ = wall.remove(place),
            Reading::DropsWallTile(_) => {}
            Reading::DropsLastWallTile => _ = wall.pop(),
            Reading::ReversesWall => wall.reverse(),
            Reading::SortsWall => wall.sort(),
            Reading::RepeatsFirstWallTile => wall = wall.iter().map(|_| wall[0]).collect(),
            Reading::KeepsOldWall => wall.extend(previous.iter().flat_map(|old| old.wall()).skip(deal.wall_len())),
            Reading::ReadsPastWall => wall.push(Tile::from_index(0)),
            Reading::Reseats(order) => hands = order.map(|seat| hands[seat]),
            Reading::StartsAtSeatTwo => first = first.next(),
        }
        Self { hands, wall, first }
    }

    /// Those of `worlds` that give each verdict. If time runs out, some are in none.
    fn play<const WORDS: usize>(
        &self,
        book: &Rulebook<WORDS>,
        key: Option<Key>,
        mut worlds: Worlds<WORDS>,
        context: &mut Context<'_>,
    ) -> [Worlds<WORDS>; 3] {
        let (mut play, mut given) = (Play::new(book, self.hands, key, context), [Worlds::NONE; 3]);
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

    /// The place of the verdict in one world that has all the misreadings in `which`.
    fn verdict(&self, which: Misreadings, key: Option<Key>, context: &mut Context<'_>) -> Option<usize> {
        static BOOKS: LazyLock<Vec<OnceLock<Box<Rulebook<1>>>>> =
            LazyLock::new(|| (0..1 << MISREADINGS.len()).map(|_| OnceLock::new()).collect());
        let book = BOOKS[which.0 as usize].get_or_init(|| {
            let slips: Vec<_> = which.variants().iter().map(Mistake::slip).collect();
            Box::new(Rulebook::new(slips.iter().map(|slip| (0, slip))))
        });
        self.play(book, key, Worlds::only(0), context).iter().position(|worlds| worlds.any())
    }
}

/// The verdict under the wrong rules in `which`. With none, this is a plain search by the right ones.
pub fn verdict(deal: &Deal, which: Misreadings, context: &mut Context<'_>) -> Verdict {
    if which.variants().contains(Mistake::AlwaysTie) {
        return Verdict::Tie;
    }
    Layout::of(deal).verdict(which, None, context).map_or(Verdict::Unknown, |place| Sparrow.verdicts()[place])
}

fn start_of(deal: &Deal) -> Option<&[Tile]> {
    deal.wall().split_last().map(|(_, start)| start)
}

/// The place of what a solution prints, if its search is right.
fn printed(
    output: Output,
    deal: &Deal,
    previous: Option<&Deal>,
    right: &mut impl FnMut(&Deal) -> Option<usize>,
) -> Option<usize> {
    match (output, previous) {
        (Output::Tie, _) => Some(TIE),
        (Output::Garbage, _) => Some(GARBAGE),
        (Output::Swapped, _) => right(deal).map(|place| [1, 0, TIE][place]),
        (Output::GarbageOnWall(kinds), _) if deal.wall().iter().any(|tile| tile.bit() & kinds != 0) => Some(GARBAGE),
        (Output::GarbageOnFour, _) if deal.masks().0.iter().any(|hand| hand.at_least(4) != 0) => Some(GARBAGE),
        (Output::GarbageAfterEmptyWall, Some(previous)) if previous.wall_len() == 0 => Some(GARBAGE),
        (Output::CachedByHands, Some(previous))
            if previous.masks() == deal.masks() && previous.wall_len() == deal.wall_len() =>
        {
            right(previous)
        }
        (Output::CachedByStart, Some(previous))
            if previous.masks() == deal.masks()
                && start_of(previous).is_some_and(|start| !start.is_empty() && Some(start) == start_of(deal)) =>
        {
            right(previous)
        }
        (Output::StaleWinner, Some(previous)) if right(deal)? == TIE => right(previous),
        _ => right(deal),
    }
}

impl Misread for Sparrow {
    fn misreadings(&self) -> &'static [Misreading] {
        &MISREADINGS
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
        let (variants, mut answers) = (&*VARIANTS, Answers::default());
        let Some(deal) = Deal::from_record(situation.record) else { return answers };
        let (layout, previous, together) =
            (Layout::of(&deal), situation.previous.and_then(Deal::from_record), wanted & variants.together);
        let mut known = None;
        let mut right = |asked: &Deal, context: &mut Context<'_>| {
            let mut solve = || {
                let found = super::search::solve::verdict(asked, context);
                self.verdicts().iter().position(|&verdict| verdict == found)
            };
            if *asked == deal { *known.get_or_insert_with(solve) } else { solve() }
        };
        for world in (wanted & !together).iter() {
            let place = match variants.slips.get(world) {
                Some(&Slip::Prints(output)) => {
                    printed(output, &deal, previous.as_ref(), &mut |deal| right(deal, context))
                }
                Some(&Slip::Remembers(key)) => layout.verdict(Misreadings::default(), Some(key), context),
                Some(&Slip::Reads(reading)) => match Layout::misread(&deal, reading, previous.as_ref()) {
                    misread if misread == layout => right(&deal, context),
                    misread => misread.verdict(Misreadings::default(), None, context),
                },
                _ => None,
            };
            place.into_iter().for_each(|place| answers.given[place] |= Worlds::only(world));
        }
        if together.iter().all(|world| world < MISREADINGS.len()) {
            let given = layout.play(&variants.named_book, None, Worlds([together.0[0]]), context);
            answers.given.iter_mut().zip(given).for_each(|(all, named)| all.0[0] |= named.0[0]);
        } else {
            answers
                .given
                .iter_mut()
                .zip(layout.play(&variants.book, None, together, context))
                .for_each(|(all, given)| *all |= given);
        }
        answers
    }

    fn candidate(&self, walls: &RangeInclusive<u8>, dice: &mut Dice) -> Vec<u8> {
        candidates::fresh(walls, dice)
    }

    fn vary(&self, record: &[u8], walls: &RangeInclusive<u8>, dice: &mut Dice) -> Vec<u8> {
        candidates::vary(record, walls, dice)
    }
}
