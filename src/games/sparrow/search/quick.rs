//! The search for easy questions, which are nearly all of those on a short wall.
//!
//! It has the rules of [`discard`](super::discard) without ranges or the cache, so a node costs a fraction as
//! much. A result covers the loser's hands that lie within the present ones. It gives up on a question that proves hard.

use super::order::latest;
use super::waits::waits;
use super::{Position, Question, Reply};
use crate::game_core::{Context, NODES_PER_CHECK};
use crate::games::sparrow::rules::{BySeat, Hand, Seat, Side, Tile};

/// Who wins, and for each of the winner's seats the kinds of which it could do without one tile, all at once.
///
/// Each seat has a word. The bits that are no kinds say who wins, and whether the win is real and not the horizon's.
#[derive(Clone, Copy)]
struct Outcome(u128);

impl Outcome {
    const REAL: u128 = 1 << 64;

    /// A win that needs no tiles.
    #[inline]
    fn of(winner: Side) -> Self {
        Self(!1 | winner as u128)
    }

    #[inline]
    fn is_for(self, seat: Seat) -> bool {
        self.0 as usize & 1 == seat.side() as usize
    }

    #[inline]
    fn spare(self, seat: Seat) -> u64 {
        (self.0 >> (64 * seat.within_side())) as u64
    }

    /// `seat` has none of these kinds to spare.
    #[inline]
    fn needing(self, seat: Seat, kinds: u64) -> Self {
        Self(self.0 & !(u128::from(kinds) << (64 * seat.within_side())))
    }

    /// The same winner's answer to either of two choices.
    #[inline]
    fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

/// One easy question.
pub struct Quick<'a, 'c> {
    hands: BySeat<Hand>,
    sets: BySeat<u8>,
    /// How often each seat has kept every tile.
    extra: BySeat<u8>,
    /// The waits of each seat but one that has to discard.
    waits: BySeat<u64>,
    /// The wall up to the horizon.
    wall: &'a [Tile],
    at_horizon: Outcome,
    /// The discard that last won for each seat, after each draw. Draws that are far apart share a place.
    killers: [BySeat<Tile>; 8],
    context: &'a mut Context<'c>,
    /// The nodes until it next looks at its limits, which the context has counted in advance. At 0 it has given up, and every
    /// result is thrown away.
    until_check: u64,
    /// The context's count of nodes at which it gives up.
    last_node: u64,
}

impl<'a, 'c> Quick<'a, 'c> {
    /// The answer, or `None` if that takes more than `budget` nodes or the context ends the search.
    #[inline(never)]
    pub fn answer(
        start: &Position,
        waits: &BySeat<u64>,
        wall: &'a [Tile],
        question: Question,
        budget: u64,
        context: &'a mut Context<'c>,
    ) -> Option<Reply> {
        let mut quick = Self {
            hands: *start.hands,
            sets: start.sets(),
            extra: BySeat([0; 4]),
            waits: *waits,
            wall: &wall[..usize::from(question.horizon)],
            at_horizon: Outcome(Outcome::of(question.attacker.other()).0 & !Outcome::REAL),
            killers: [BySeat([Tile::BLANK; 4]); 8],
            until_check: NODES_PER_CHECK - context.effort.nodes % NODES_PER_CHECK,
            last_node: context.effort.nodes.saturating_add(budget),
            context,
        };
        quick.context.effort.nodes += quick.until_check;
        let outcome = quick.draw(start.seat, 0);
        let winner = if outcome.is_for(Seat::FIRST) { Side::Alice } else { Side::Bob };
        quick.context.effort.nodes -= quick.until_check;
        (quick.until_check > 0).then_some(if outcome.0 & Outcome::REAL == 0 {
            Reply::Holds
        } else {
            Reply::Wins(winner)
        })
    }

    /// Counts a node, and says whether to give up.
    #[inline]
    fn is_spent(&mut self) -> bool {
        if self.until_check > 1 {
            self.until_check -= 1;
            return false;
        }
        self.reaches_a_limit()
    }

    #[cold]
    fn reaches_a_limit(&mut self) -> bool {
        if self.until_check > 0 {
            let is_over = self.context.effort.nodes > self.last_node || self.context.is_over();
            self.until_check = if is_over { 0 } else { NODES_PER_CHECK };
            self.context.effort.nodes += self.until_check;
        }
        self.until_check == 0
    }

    /// A hand is never complete, so if it has a pair it has a set to make.
    #[inline]
    fn claims(&self, seat: Seat) -> u64 {
        self.hands[seat].at_least(2)
    }

    /// `seat` wins on `tile`. A hand of legal size has nothing to spare.
    #[inline(always)]
    fn win_on(&self, seat: Seat, tile: Tile) -> Outcome {
        let (hand, sets) = (&self.hands[seat], self.sets[seat]);
        let spare = if self.extra[seat] == 0 { 0 } else { hand.left_over(sets, tile).at_least(1) };
        Outcome::of(seat.side()).needing(seat, hand.at_least(1) & !spare)
    }

    #[inline(always)]
    fn draw(&mut self, seat: Seat, drawn: usize) -> Outcome {
        let Some(&tile) = self.wall.get(drawn) else { return self.at_horizon };
        if self.waits[seat] & tile.bit() != 0 {
            return self.win_on(seat, tile);
        }
        let before = (self.hands[seat], self.waits[seat]);
        self.hands[seat] = before.0.plus(tile.bit());
        let outcome = self.discard(seat, drawn + 1);
        (self.hands[seat], self.waits[seat]) = before;
        outcome
    }

    /// Each seat has its own copy of the code, in which the places of all four are constants.
    #[inline(always)]
    fn discard(&mut self, seat: Seat, drawn: usize) -> Outcome {
        match seat.index() {
            0 => self.discard_as::<0>(drawn),
            1 => self.discard_as::<1>(drawn),
            2 => self.discard_as::<2>(drawn),
            _ => self.discard_as::<3>(drawn),
        }
    }

    fn discard_as<const SEAT: usize>(&mut self, drawn: usize) -> Outcome {
        let seat = Seat::ALL[SEAT];
        if self.is_spent() {
            return Outcome::of(seat.side());
        }
        let (held, partner, [low, high]) = (self.hands[seat].at_least(1), seat.partner(), seat.side().other().seats());
        let (fatal, feeds) = (held & (self.waits[low] | self.waits[high]), held & self.waits[partner]);
        if feeds != 0 {
            let rivals = [low, high].map(|rival| if rival < partner { self.waits[rival] } else { 0 });
            let winning = feeds & !rivals[0] & !rivals[1];
            if winning != 0 {
                let tile = Tile::lowest(winning);
                return self.win_on(partner, tile).needing(seat, tile.bit() & !self.hands[seat].at_least(2));
            }
        }
        let (claimed, mut lost) = (held & self.claims(partner), Outcome::of(low.side()));
        let (mut left, mut spare, mut is_covered, mut kept) = (held & !fatal, 0, false, lost);
        if left != 0 {
            if drawn < self.wall.len() {
                self.waits[seat] = waits(&self.hands[seat], self.sets[seat]);
            }
            self.extra[seat] += 1;
            kept = self.draw(seat.next(), drawn);
            self.extra[seat] -= 1;
            if kept.is_for(seat) {
                spare = left & kept.spare(seat);
                let safe = spare & !self.claims(low) & !self.claims(high);
                if safe != 0 {
                    return kept.needing(seat, latest(&self.wall[..drawn], safe).bit());
                }
            } else {
                (lost, left, is_covered) = (kept, left & claimed, true);
            }
        }
        while left != 0 {
            let tile = self.most_promising(seat, drawn, left, spare);
            left ^= tile.bit();
            // Keeping every tile has shown what follows if a spare one passes, or if it lost, any.
            let passed = (is_covered || spare & tile.bit() != 0)
                .then(|| if is_covered { lost } else { kept.needing(seat, tile.bit()) });
            let outcome = self.try_discard(seat, tile, drawn, passed);
            if outcome.is_for(seat) {
                self.killers[drawn % 8][seat] = tile;
                return outcome.needing(seat, tile.bit() & !self.hands[seat].at_least(2));
            }
            lost = lost.and(outcome);
        }
        // The opponents need their win on a fatal tile unless they can let it pass, and the partner has no use for it.
        Tile::each(if is_covered { fatal & (claimed | feeds) } else { fatal }).fold(lost, |lost, tile| {
            lost.and(self.win_on(if self.waits[low] & tile.bit() != 0 { low } else { high }, tile))
        })
    }

    /// Of `tiles`: the one that last won here, a `spare` one, one with no neighbour, or one that completes no set.
    #[inline(always)]
    fn most_promising(&self, seat: Seat, drawn: usize, tiles: u64, spare: u64) -> Tile {
        let hand = &self.hands[seat];
        let ranks = [self.killers[drawn % 8][seat].bit(), spare, !hand.neighbours(), !hand.set_waits()];
        Tile::lowest(
            ranks.into_iter().rfold(tiles, |best, kinds| if kinds & tiles != 0 { kinds & tiles } else { best }),
        )
    }

    /// `seat` discards `tile`, on which nobody wins. What follows if it is not claimed may be known already.
    #[inline(always)]
    fn try_discard(&mut self, seat: Seat, tile: Tile, drawn: usize, passed: Option<Outcome>) -> Outcome {
        let before = self.hands[seat];
        self.hands[seat] = before.minus(tile.bit());
        self.waits[seat] = waits(&self.hands[seat], self.sets[seat]);
        let passed = passed.unwrap_or_else(|| self.draw(seat.next(), drawn));
        let claims = |other: Seat| self.claims(other) & tile.bit() != 0 && !passed.is_for(other);
        let outcome = if claims(seat.partner()) {
            self.claim(seat.partner(), tile, drawn, passed)
        } else if claims(seat.next()) {
            self.claim(seat.next(), tile, drawn, passed)
        } else if claims(seat.next().partner()) {
            self.claim(seat.next().partner(), tile, drawn, passed)
        } else {
            passed
        };
        self.hands[seat] = before;
        outcome
    }

    /// `seat` has `lost` unless it claims `tile`.
    #[inline(always)]
    fn claim(&mut self, seat: Seat, tile: Tile, drawn: usize, lost: Outcome) -> Outcome {
        let before = (self.hands[seat], self.waits[seat]);
        self.sets[seat] -= 1;
        self.hands[seat] = before.0.minus_two(tile.bit());
        let mut outcome = self.discard(seat, drawn);
        if !outcome.is_for(seat) {
            outcome = outcome.and(lost);
            if before.0.at_least(3) & tile.bit() != 0 {
                self.hands[seat] = before.0.minus_three(tile.bit());
                self.waits[seat] = waits(&self.hands[seat], self.sets[seat]);
                let kong = self.draw(seat, drawn);
                outcome = if kong.is_for(seat) { kong } else { kong.and(outcome) };
            }
        }
        self.sets[seat] += 1;
        (self.hands[seat], self.waits[seat]) = before;
        if outcome.is_for(seat) { outcome.needing(seat, tile.bit()) } else { outcome }
    }
}
