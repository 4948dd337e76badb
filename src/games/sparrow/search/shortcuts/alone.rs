//! A proof that a side cannot force a win, because it cannot win even if the opponents never interfere.
//!
//! Let the opponents never claim, and discard only *safe* tiles, which the side can neither win on nor claim. All that
//! is left to choose is which tiles the two partners pass to each other, since keeping every other tile is at least as
//! good as any discard. If no such line wins, and the opponents have a safe tile at each of their turns, then the
//! opponents defend by discarding safe tiles.

use crate::games::sparrow::rules::{BySeat, Hand, Side, Tile, bits};
use crate::games::sparrow::search::waits::planes::Planes;
use crate::games::sparrow::search::waits::{waits, waits_of_planes};

/// After it has examined this many draws, the search gives up and reports that the side may win.
const BUDGET: u32 = 100;

/// The search of one side's play without interference. The two partners are numbered 0 and 1.
///
/// Neither hand is ever complete, since the search ends at the first win. So a partner that has a pair still has a set
/// to make, and may claim.
struct Alone<'a> {
    /// The tiles that have not been drawn.
    wall: &'a [Tile],
    /// The sets that each partner still has to make.
    sets: [u8; 2],
    /// For each partner, the kinds that were dealt to the opponent who plays next.
    dealt_next: [u64; 2],
    /// How many tiles the two opponents have discarded from their dealt hands.
    spent: u32,
    /// The kinds of which a partner has had all four copies, in any line. [`Planes`] counts only to three, so three of
    /// such a kind count as four, which can only add waits. A hand that really has all four never gives one up, since a
    /// claim needs the kind in both hands.
    fours: u64,
    /// The draws examined so far, in all lines together.
    draws: u32,
}

/// A partner's tiles and its waits.
type Waiting = (Planes, u64);

/// Returns false only if `side` cannot force a win from the start of a deal with this wall.
#[inline(always)]
pub fn can_win(dealt: &BySeat<Hand>, waits: &BySeat<u64>, wall: &[Tile], side: Side) -> bool {
    let seats = side.seats();
    let dealt_next = seats.map(|seat| dealt[seat.next()].at_least(1));
    let fours = dealt[seats[0]].at_least(4) | dealt[seats[1]].at_least(4);
    let mut alone = Alone { wall, sets: [3; 2], dealt_next, spent: 0, fours, draws: 0 };
    let [first, second] = seats.map(|seat| (Planes::of(&dealt[seat]), waits[seat]));
    if side == Side::Alice { alone.draw::<0, 1>(first, second, 0) } else { alone.opponent_turn::<1, 0>(second, first) }
}

/// `ME` is the partner that a method is about, and `YOU` is the other partner. They are constants for speed. A method
/// that plays a move returns true if the side may win: some line wins, an opponent may have no safe tile, or the budget
/// is spent.
impl Alone<'_> {
    /// Pairs the tiles of `ME` with their waits.
    #[inline(always)]
    fn waiting<const ME: usize>(&self, tiles: Planes) -> Waiting {
        let sets = self.sets[ME];
        (
            tiles,
            if tiles.triples() & self.fours == 0 {
                waits_of_planes(tiles, sets)
            } else {
                waits_with_fours(tiles, self.fours, sets)
            },
        )
    }

    /// `ME` draws, after an opponent has taken `skipped` tiles (0 or 1) from the remaining wall.
    #[inline(always)]
    fn draw<const ME: usize, const YOU: usize>(
        &mut self,
        (mine, waits): Waiting,
        yours: Waiting,
        skipped: usize,
    ) -> bool {
        let wall = self.wall;
        let Some([tile, rest @ ..]) = wall.get(skipped..) else { return false };
        self.draws += 1;
        if waits & tile.bit() != 0 || self.draws > BUDGET {
            return true;
        }
        self.fours |= mine.triples() & tile.bit();
        self.wall = rest;
        let mine = mine.plus(tile.bit());
        let wins = match rest.len() {
            0 => self.discard::<ME, YOU, 0>(mine, yours),
            1 => self.discard::<ME, YOU, 1>(mine, yours),
            _ => self.discard::<ME, YOU, 2>(mine, yours),
        };
        self.wall = wall;
        wins
    }

    /// `ME` has to discard. `LEFT` is the length of the wall, or 2 for any longer wall.
    #[inline(always)]
    fn discard<const ME: usize, const YOU: usize, const LEFT: usize>(
        &mut self,
        mine: Planes,
        (yours, your_waits): Waiting,
    ) -> bool {
        mine.held() & your_waits != 0
            || (LEFT > 0 || mine.held() & yours.pairs() != 0) && self.play_on::<ME, YOU, LEFT>(mine, yours, your_waits)
    }

    /// Continues [`Self::discard`] when `YOU` wins on none of the tiles of `ME`: play moves on, or `YOU` claims a tile.
    fn play_on<const ME: usize, const YOU: usize, const LEFT: usize>(
        &mut self,
        mine: Planes,
        yours: Planes,
        your_waits: u64,
    ) -> bool {
        let keeping_all = self.waiting::<ME>(mine);
        if LEFT == 1 && self.lacks_a_safe_tile::<ME>(keeping_all, (yours, your_waits))
            || LEFT == 2 && self.opponent_turn::<ME, YOU>(keeping_all, (yours, your_waits))
        {
            return true;
        }
        self.sets[YOU] = self.sets[YOU].wrapping_sub(1);
        let wins = bits(mine.held() & yours.pairs()).any(|kind| {
            // Fewer tiles cannot have more waits.
            let rest = mine.minus(kind);
            let pong = yours.minus_two(kind);
            let rest = if keeping_all.1 == 0 { (rest, 0) } else { self.waiting::<ME>(rest) };
            self.discard::<YOU, ME, LEFT>(pong, rest)
                || LEFT > 0 && pong.held() & kind != 0 && self.kong::<YOU, ME>(pong.minus(kind), rest.0, rest.1)
        });
        self.sets[YOU] = self.sets[YOU].wrapping_add(1);
        wins
    }

    /// `ME` has just made a Kong, and draws.
    #[inline(never)]
    fn kong<const ME: usize, const YOU: usize>(&mut self, mine: Planes, yours: Planes, your_waits: u64) -> bool {
        self.draw::<ME, YOU>(self.waiting::<ME>(mine), (yours, your_waits), 0)
    }

    /// The opponent after `ME` draws. That opponent discards the drawn tile if it is safe, and otherwise a safe tile
    /// from its dealt hand.
    #[inline(always)]
    fn opponent_turn<const ME: usize, const YOU: usize>(&mut self, mine: Waiting, yours: Waiting) -> bool {
        if self.lacks_a_safe_tile::<ME>(mine, yours) {
            return true;
        }
        let spends = u32::from(self.would_spend(useful(mine, yours)));
        self.spent += spends;
        let wins = self.draw::<YOU, ME>(yours, mine, 1);
        self.spent -= spends;
        wins
    }

    /// Whether the opponent's next draw is among the `useful` kinds, which the side can win on or claim, so that the
    /// opponent has to discard a dealt tile instead.
    #[inline(always)]
    fn would_spend(&self, useful: u64) -> bool {
        self.wall.first().is_some_and(|tile| useful & tile.bit() != 0)
    }

    /// Whether the opponent after `ME` needs a safe tile from its dealt hand, and may have none left.
    #[inline(always)]
    fn lacks_a_safe_tile<const ME: usize>(&self, mine: Waiting, yours: Waiting) -> bool {
        let safe = self.dealt_next[ME] & !useful(mine, yours);
        (safe & safe.wrapping_sub(1) == 0 || self.spent > 1)
            && self.would_spend(useful(mine, yours))
            && safe.count_ones() <= self.spent
    }
}

/// The kinds that either partner can win on or claim.
#[inline(always)]
fn useful((mine, waits): Waiting, (yours, your_waits): Waiting) -> u64 {
    mine.pairs() | waits | yours.pairs() | your_waits
}

/// The waits of `tiles`, with each triple of a kind in `fours` counted as four.
#[cold]
#[inline(never)]
fn waits_with_fours(tiles: Planes, fours: u64, sets: u8) -> u64 {
    waits(&tiles.with_fourth(fours), sets)
}
