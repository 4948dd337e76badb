//! Choosing a discard. Most of a seat's discards are alike, and these rules treat them as one.

use super::killers::Point;
use super::order::latest;
use super::proof::Proof;
use super::tree::Search;
use crate::game_core::Stopped;
use crate::games::sparrow::rules::{Hand, Seat, Side, Tile};

/// The nodes that each discard gets at first, and how that grows from round to round.
const FIRST_TURN: u64 = 2000;
const TURN_GROWTH: u64 = 4;

/// A seat's discards, sorted by what the others can do with them. Each is a mask of kinds.
struct Discards {
    seat: Seat,
    drawn: usize,
    point: Point,
    hand: Hand,
    held: u64,
    /// An opponent wins on these.
    fatal: u64,
    /// The partner could win on these, and does unless they are fatal.
    partner_waits: u64,
    /// The partner can claim these.
    partner_claims: u64,
}

/// The opponents' answers to the discards so far.
struct Refutation {
    proof: Proof,
    /// The kinds for which it has a line in which nobody claims. If there are any, the kinds that are not held are among them.
    covered: u64,
    /// The kinds that were refuted only by an opponent's win or claim.
    taken: u64,
}

/// What came of one discard.
#[derive(PartialEq, Eq)]
enum Tried {
    Wins,
    /// It loses to an opponent's claim.
    Taken,
    /// It loses in the lines that were asked for, with no such claim.
    Loses,
}

impl Search<'_, '_> {
    /// `seat` has to discard.
    pub(super) fn discard(&mut self, seat: Seat, drawn: usize, proof: &mut Proof) -> Result<Side, Stopped> {
        let (us, hand, partner) = (seat.side(), self.players[seat].hand, seat.partner());
        let held = hand.at_least(1);
        let fatal = us.other().seats().into_iter().fold(0, |fatal, opponent| fatal | self.players[opponent].waits());
        let (partner_waits, partner_claims) =
            (held & self.players[partner].waits(), held & self.players[partner].claims());
        let point = Point::of_discard(&self.players, seat, drawn);
        let discards = &Discards { seat, drawn, point, hand, held, fatal, partner_waits, partner_claims };
        if self.feed_partner(discards, proof) {
            return Ok(us);
        }
        let mut refutation = Refutation { proof: Proof::NOTHING, covered: 0, taken: held & fatal };
        let mut unrefuted_claims = partner_claims;

        // The discard that last won here goes first. If the partner can claim it, only that claim is tried and refuted. Its
        // pass is covered later, by keeping every tile or by trying it again.
        if let Some(tile) = self.killers.get(point, held & !fatal) {
            let is_claimed = partner_claims & tile.bit() != 0;
            let tried = self.try_discard(discards, tile, !is_claimed, proof)?;
            if tried == Tried::Wins {
                return Ok(us);
            }
            Self::widen(discards, tile, !is_claimed && tried == Tried::Loses, &mut refutation, proof);
            // A line that refutes no other discard would only narrow the ranges, if keeping every tile loses too.
            if is_claimed || refutation.covered != 0 {
                (refutation.proof, unrefuted_claims) = (*proof, partner_claims & !tile.bit());
            }
        }

        // Try keeping every tile, unless the killer has shown which discards are worth a try.
        if held & !fatal != 0 && refutation.covered == 0 {
            if self.draw(seat.next(), drawn, proof)? != us {
                // The opponents can let any discard pass. The hand that is left lies within the one that they have just beaten.
                self.include(&mut refutation.proof, proof);
                refutation.covered = !0;
            } else {
                // A tile that the win does not use, and that no opponent can take, can go without changing anything.
                let unneeded = hand.beyond(proof.of(seat));
                let spare = us
                    .other()
                    .seats()
                    .into_iter()
                    .fold(unneeded & !fatal, |spare, opponent| spare & !self.players[opponent].claims());
                if spare != 0 {
                    self.killers.set(point, Tile::BLANK);
                    self.discard_as_winner(seat, latest(&self.wall[..drawn], spare), proof);
                    return Ok(us);
                }
            }
        }

        if self.try_the_rest(discards, unrefuted_claims, &mut refutation, proof)? {
            return Ok(us);
        }
        *proof = self.complete(discards, refutation);
        Ok(us.other())
    }

    /// Whether the partner wins on some discard. It does unless an opponent with a lower number wins on that too.
    fn feed_partner(&mut self, discards: &Discards, proof: &mut Proof) -> bool {
        let (seat, partner) = (discards.seat, discards.seat.partner());
        let rivals = seat.side().other().seats().into_iter().filter(|&opponent| opponent < partner);
        let winning =
            rivals.clone().fold(discards.partner_waits, |winning, rival| winning & !self.players[rival].waits());
        if winning != 0 {
            let tile = Tile::lowest(winning);
            *proof = self.win_on(partner, tile, discards.drawn);
            proof.add(seat, tile);
            rivals.for_each(|rival| {
                proof.range(rival).bar_wins(tile.bit(), rival, &self.players[rival], &mut self.order)
            });
        }
        winning != 0
    }

    /// Whether a discard wins that is neither fatal nor covered, or that the partner claims.
    ///
    /// They take turns under a growing budget, so that one hard loss does not hide an easy win.
    fn try_the_rest(
        &mut self,
        discards: &Discards,
        claims: u64,
        refutation: &mut Refutation,
        proof: &mut Proof,
    ) -> Result<bool, Stopped> {
        let Discards { seat, drawn, hand, held, fatal, .. } = *discards;
        let (mut left, mut put_off, mut budget) = (held & !fatal, 0, FIRST_TURN);
        loop {
            let open = !refutation.covered | claims;
            (left, put_off) = (left & open, put_off & open);
            if left | put_off == 0 {
                return Ok(false);
            } else if left == 0 {
                (left, put_off, budget) = (put_off, 0, budget.saturating_mul(TURN_GROWTH));
            }
            let tile = self.order.best(seat, drawn, &hand, left);
            let may_pass = refutation.covered & tile.bit() == 0;
            left ^= tile.bit();

            let (last_node, players) = (self.last_node, self.players);
            if left | put_off != 0 {
                self.last_node = last_node.min(self.nodes().saturating_add(budget));
            }
            let tried = self.try_discard(discards, tile, may_pass, proof);
            self.last_node = last_node;
            match tried {
                Ok(Tried::Wins) => return Ok(true),
                Ok(tried) => {
                    Self::widen(discards, tile, may_pass && tried == Tried::Loses, refutation, proof);
                    refutation.taken |= if tried == Tried::Taken { tile.bit() } else { 0 };
                    self.include(&mut refutation.proof, proof);
                }
                Err(Stopped) if self.nodes() >= last_node || self.is_over() => return Err(Stopped),
                Err(Stopped) => (self.players, put_off) = (players, put_off | tile.bit()),
            }
        }
    }

    /// Carries the range of a lost discard back to before it. If it lost though nobody claimed it, the proof may refute others too.
    fn widen(discards: &Discards, tile: Tile, has_passed: bool, refutation: &mut Refutation, proof: &mut Proof) {
        let range = proof.range(discards.seat);
        if !has_passed || discards.hand.beyond(&range.within) != 0 {
            return range.before_giving_up(tile, 1);
        }
        // The range has room for the tile, so any discard leaves a hand within it. That hand is covered if it still has all of
        // `holds`. So the discard is of a kind that is not in `holds`, or of one that the range now demands an extra copy of.
        let more = discards.hand.beyond(&range.holds) | !discards.held;
        range.holds = range.holds.plus(more & range.holds.at_least(1) & !refutation.covered);
        refutation.covered |= more;
    }

    /// The opponents' proof, once every discard that is not fatal has lost.
    fn complete(&mut self, discards: &Discards, Refutation { mut proof, covered, taken }: Refutation) -> Proof {
        let Discards { seat, drawn, hand, held, fatal, partner_waits, partner_claims, .. } = *discards;
        let (partner, [low, high]) = (seat.partner(), seat.side().other().seats());

        // The opponents win on a fatal tile, but their proof covers real hands that may not wait for it. If it is covered they
        // can do without that win, unless the partner would then win on the tile, or claim it. Dropping either of those terms
        // gives wrong verdicts.
        for tile in Tile::each(held & fatal & (!covered | partner_claims | partner_waits)) {
            let winner = if self.players[low].waits() & tile.bit() != 0 { low } else { high };
            let win = self.win_on(winner, tile, drawn);
            self.include(&mut proof, &win);
        }

        // The partner's other hands must have no new use for a kind that is held, and none at all for one that is not.
        let (ally, sets) = (proof.range(partner), self.players[partner].sets);
        ally.bar_claims(held, &self.players[partner]);
        ally.bar_wins(held & !partner_waits, partner, &self.players[partner], &mut self.order);
        let unheld = proof.range(seat).within.at_least(1) & !held;
        let useful = proof.range(partner).takes(unheld, sets);
        let range = proof.range(seat);
        range.within = range.within.only(!useful);

        // Another hand in the range may discard a kind that is not held here. If nothing is covered, each kind that was not taken
        // has a line of its own, for the hands that have fewer of it than this one. So what is left of that hand has to be short
        // of some such kind. It is, by its size, if this hand has more of them than a legal hand has tiles; or else if this hand
        // is legal, and the range demands the tiles that were taken. That is the count of a certificate, which needs a next draw.
        let (taken, spare) = (hand.only(taken), self.players[seat].surplus() - 1);
        if covered == 0 && unheld != useful && taken.size() > spare {
            if spare == 0 && taken != hand {
                range.holds = range.holds.union(taken);
            } else {
                range.within = range.within.only(held);
            }
        }
        proof
    }

    /// The seat discards `tile`, on which nobody wins. Unless it `may_pass`, only a claim counts.
    #[inline]
    fn try_discard(
        &mut self,
        discards: &Discards,
        tile: Tile,
        may_pass: bool,
        proof: &mut Proof,
    ) -> Result<Tried, Stopped> {
        let Discards { seat, drawn, point, .. } = *discards;
        let before = self.players[seat];
        self.players[seat] = before.without(tile);
        // The present hands are different tiles of one deck, so at most one has two more copies. A real hand of the winner's that
        // the proof covers may have two as well, but need not claim. The loser's ranges are narrowed so that none has a new claim.
        let (winner, by_claim) = match seat.others().find(|&other| self.players[other].claims() & tile.bit() != 0) {
            Some(claimant) => self.offer(claimant, tile, drawn, may_pass.then_some(seat.next()), proof)?,
            None => (self.draw(seat.next(), drawn, proof)?, false),
        };
        self.players[seat] = before;
        if winner != seat.side() {
            return Ok(if by_claim { Tried::Taken } else { Tried::Loses });
        }
        self.killers.set(point, tile);
        self.order.count_win(seat, drawn, tile);
        self.discard_as_winner(seat, tile, proof);
        Ok(Tried::Wins)
    }

    /// The winner's `seat` needs the tile that it discards, and no hand of the loser's may have a new use for it.
    #[inline]
    fn discard_as_winner(&mut self, seat: Seat, tile: Tile, proof: &mut Proof) {
        for loser in seat.side().other().seats() {
            proof.range(loser).bar_claims(tile.bit(), &self.players[loser]);
            proof.range(loser).bar_wins(tile.bit(), loser, &self.players[loser], &mut self.order);
        }
        proof.add(seat, tile);
    }
}
