//! The search for easy [`Question`]s. Nearly all questions about a short wall are easy.
//!
//! Like the [full search](crate::games::sparrow::search::tree), this search first lets a seat keep every tile, as if it
//! did not have to discard. If the seat's side then wins, the seat discards a tile that the win does not use. But this
//! search has no ranges of hands, no void proofs and no cache (`docs/search.md` explains all three), so a node costs a
//! fraction as much. A result still holds if tiles are removed from the loser's hands. The search gives up on a
//! question that turns out to be hard.

use crate::game_core::{Context, NODES_PER_CHECK};
use crate::games::sparrow::rules::{BySeat, Hand, Seat, Side, Tile};
use crate::games::sparrow::search::order::latest;
use crate::games::sparrow::search::waits::waits;
use crate::games::sparrow::search::{Question, Reply, SearchRoot};

/// Who wins, and the *spare* kinds of each of the winner's seats. The win still holds if the seat lacks one tile of
/// every spare kind at the same time.
///
/// Each of the winner's seats has a 64-bit mask of kinds. The lowest bit of each mask stands for no kind, and serves as
/// a flag: bit 0 is the winning side, and bit 64 is [`Self::COMPLETED`].
#[derive(Clone, Copy)]
struct QuickProof(u128);

impl QuickProof {
    /// Set if a hand is completed, and clear if the defender wins only by reaching the horizon.
    const COMPLETED: u128 = 1 << 64;

    /// A win that needs no tiles, so that every kind is spare.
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

    /// Records that `seat` has none of these kinds to spare.
    #[inline]
    fn needing(self, seat: Seat, kinds: u64) -> Self {
        Self(self.0 & !(u128::from(kinds) << (64 * seat.within_side())))
    }

    /// Combines the same winner's answers to two choices of the loser. A kind is spare only if it is spare in both.
    #[inline]
    fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

/// The search of one easy question.
pub struct Quick<'a, 'c> {
    hands: BySeat<Hand>,
    sets: BySeat<u8>,
    /// How often each seat has kept every tile, which is how many tiles its hand has beyond the legal size.
    extra: BySeat<u8>,
    /// The waits of each seat. The entry of a seat that has to discard is out of date.
    waits: BySeat<u64>,
    /// The wall up to the [`Question`]'s horizon.
    wall: &'a [Tile],
    /// The result when a draw finds `wall` empty: the defender wins, without [`QuickProof::COMPLETED`].
    at_horizon: QuickProof,
    /// The discard that last won for each seat, indexed by the number of draws modulo 8.
    killers: [BySeat<Tile>; 8],
    context: &'a mut Context<'c>,
    /// The nodes left until the search next checks its limits. The context's node count already includes them. At 0 the
    /// search has given up, and every result is thrown away.
    until_check: u64,
    /// The context's node count at which the search gives up.
    node_limit: u64,
}

impl<'a, 'c> Quick<'a, 'c> {
    /// The answer to `question`, or `None` if the search gives up: it has used more than `budget` nodes, or the context
    /// ends it. Both limits are checked only once in [`NODES_PER_CHECK`] nodes.
    #[inline(never)]
    pub fn answer(
        start: &SearchRoot,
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
            at_horizon: QuickProof(QuickProof::of(question.attacker.other()).0 & !QuickProof::COMPLETED),
            killers: [BySeat([Tile::BLANK; 4]); 8],
            until_check: NODES_PER_CHECK - context.effort.nodes % NODES_PER_CHECK,
            node_limit: context.effort.nodes.saturating_add(budget),
            context,
        };
        quick.context.effort.nodes += quick.until_check;
        let outcome = quick.draw(start.seat, 0);
        let winner = if outcome.is_for(Seat::FIRST) { Side::Alice } else { Side::Bob };
        quick.context.effort.nodes -= quick.until_check;
        (quick.until_check > 0).then_some(if outcome.0 & QuickProof::COMPLETED == 0 {
            Reply::Holds
        } else {
            Reply::Wins(winner)
        })
    }

    /// Counts a node, and says whether to give up.
    #[inline]
    fn should_give_up(&mut self) -> bool {
        if self.until_check > 1 {
            self.until_check -= 1;
            return false;
        }
        self.reaches_a_limit()
    }

    /// Checks the budget and the context, and returns whether to give up. Otherwise it allows [`NODES_PER_CHECK`] more
    /// nodes.
    #[cold]
    fn reaches_a_limit(&mut self) -> bool {
        if self.until_check > 0 {
            let is_over = self.context.effort.nodes > self.node_limit || self.context.is_over();
            self.until_check = if is_over { 0 } else { NODES_PER_CHECK };
            self.context.effort.nodes += self.until_check;
        }
        self.until_check == 0
    }

    /// The kinds that `seat` may claim: those that it holds at least twice. `sets` needs no check. A seat with a pair
    /// and no set left to make would already have won.
    #[inline]
    fn claims(&self, seat: Seat) -> u64 {
        self.hands[seat].at_least(2)
    }

    /// The result when `seat` wins on `tile`. A hand of legal size has nothing to spare.
    #[inline(always)]
    fn win_on(&self, seat: Seat, tile: Tile) -> QuickProof {
        let hand = &self.hands[seat];
        let sets = self.sets[seat];
        let spare = if self.extra[seat] == 0 { 0 } else { hand.left_over(sets, tile).at_least(1) };
        QuickProof::of(seat.side()).needing(seat, hand.at_least(1) & !spare)
    }

    #[inline(always)]
    fn draw(&mut self, seat: Seat, drawn: usize) -> QuickProof {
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

    /// `seat` has to discard. The search is compiled once for each seat, so that the indices of all four seats are
    /// constants.
    #[inline(always)]
    fn discard(&mut self, seat: Seat, drawn: usize) -> QuickProof {
        match seat.index() {
            0 => self.discard_as::<0>(drawn),
            1 => self.discard_as::<1>(drawn),
            2 => self.discard_as::<2>(drawn),
            _ => self.discard_as::<3>(drawn),
        }
    }

    fn discard_as<const SEAT: usize>(&mut self, drawn: usize) -> QuickProof {
        let seat = Seat::ALL[SEAT];
        if self.should_give_up() {
            return QuickProof::of(seat.side());
        }
        let held = self.hands[seat].at_least(1);
        let partner = seat.partner();
        let [low, high] = seat.side().other().seats();
        let fatal = held & (self.waits[low] | self.waits[high]);
        let partner_waits = held & self.waits[partner];
        if partner_waits != 0 {
            let rivals = [low, high].map(|rival| if rival < partner { self.waits[rival] } else { 0 });
            let winning = partner_waits & !rivals[0] & !rivals[1];
            if winning != 0 {
                let tile = Tile::lowest(winning);
                return self.win_on(partner, tile).needing(seat, tile.bit() & !self.hands[seat].at_least(2));
            }
        }
        let partner_claims = held & self.claims(partner);
        let mut lost = QuickProof::of(low.side());
        let mut untried = held & !fatal;
        let mut spare = 0;
        let mut keep_loses = false;
        let mut if_kept = lost;
        if untried != 0 {
            if drawn < self.wall.len() {
                self.waits[seat] = waits(&self.hands[seat], self.sets[seat]);
            }
            self.extra[seat] += 1;
            if_kept = self.draw(seat.next(), drawn);
            self.extra[seat] -= 1;
            if if_kept.is_for(seat) {
                spare = untried & if_kept.spare(seat);
                let safe = spare & !self.claims(low) & !self.claims(high);
                if safe != 0 {
                    return if_kept.needing(seat, latest(&self.wall[..drawn], safe).bit());
                }
            } else {
                (lost, untried, keep_loses) = (if_kept, untried & partner_claims, true);
            }
        }
        while untried != 0 {
            let tile = self.most_promising(seat, drawn, untried, spare);
            untried ^= tile.bit();
            // Keeping every tile has already shown what follows if nobody claims the discard: for a spare tile if
            // keeping won, and for any tile if keeping lost.
            let passed = (keep_loses || spare & tile.bit() != 0)
                .then(|| if keep_loses { lost } else { if_kept.needing(seat, tile.bit()) });
            let outcome = self.try_discard(seat, tile, drawn, passed);
            if outcome.is_for(seat) {
                self.killers[drawn % 8][seat] = tile;
                return outcome.needing(seat, tile.bit() & !self.hands[seat].at_least(2));
            }
            lost = lost.and(outcome);
        }
        // A tile is `fatal` if an opponent wins on it. Discarding it loses, and the opponent's tiles for that win are
        // then not spare. But if keeping every tile lost, the opponents also win by letting the tile pass. Their win on
        // the tile is then needed only if the partner could claim the tile or win on it.
        Tile::each(if keep_loses { fatal & (partner_claims | partner_waits) } else { fatal })
            .fold(lost, |lost, tile| {
                lost.and(self.win_on(if self.waits[low] & tile.bit() != 0 { low } else { high }, tile))
            })
    }

    /// Picks the discard to try next from `tiles`. It prefers the killer (the discard that last won), then a `spare`
    /// tile, then a tile with no neighbour, then a tile that completes no set.
    #[inline(always)]
    fn most_promising(&self, seat: Seat, drawn: usize, tiles: u64, spare: u64) -> Tile {
        let hand = &self.hands[seat];
        let preferences = [self.killers[drawn % 8][seat].bit(), spare, !hand.neighbours(), !hand.set_waits()];
        Tile::lowest(
            preferences.into_iter().rfold(tiles, |best, kinds| if kinds & tiles != 0 { kinds & tiles } else { best }),
        )
    }

    /// `seat` discards `tile`, on which nobody wins. `passed` is the result if nobody claims the tile, where that
    /// result is known already.
    #[inline(always)]
    fn try_discard(&mut self, seat: Seat, tile: Tile, drawn: usize, passed: Option<QuickProof>) -> QuickProof {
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

    /// `seat` tries to claim `tile`. `lost` is the result if it lets the tile pass, which is a loss for its side.
    #[inline(always)]
    fn claim(&mut self, seat: Seat, tile: Tile, drawn: usize, lost: QuickProof) -> QuickProof {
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
