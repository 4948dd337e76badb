//! Choosing a discard. Most of a seat's discards lead to the same play, and these pruning rules search them as one.
//!
//! The [parent module](super) explains keeping every tile, present hands and void proofs. A losing seat's
//! [range](crate::games::sparrow::search::proof::range::Range) is the set of its hands that a proof beats.

use super::Search;
use crate::game_core::Stopped;
use crate::games::sparrow::rules::{Hand, Seat, Side, Tile};
use crate::games::sparrow::search::order::killers::KillerKey;
use crate::games::sparrow::search::order::{latest, preferring};
use crate::games::sparrow::search::proof::Proof;

/// The node budget of each discard in the first round, and the factor by which the budget grows each round.
const FIRST_ROUND_NODES: u64 = 2000;
const ROUND_GROWTH: u64 = 4;
/// A seat tries no more discards once the opponents' proof demands that one opponent hold this many tiles more than a
/// legal hand has. The proof is then void, so any value from 1 up gives exact verdicts. With a smaller value, the seat
/// too often gives up where it could have found a win that holds against many of the opponents' hands.
const FAR_TOO_MANY: u32 = 3;
/// How many discards the attacker of a [narrow](Search::ask_narrowly) question tries one by one, apart from the killer
/// and the discards that its partner can claim.
const NARROW_WIDTH: u32 = 2;

/// A seat's turn to discard, and what the other seats can do with each discard. Each `u64` is a mask of kinds.
struct Discards {
    seat: Seat,
    drawn: usize,
    killer_key: KillerKey,
    hand: Hand,
    /// The kinds in `hand`.
    held: u64,
    /// The kinds that an opponent waits for, whether or not the seat holds them.
    fatal: u64,
    /// The held kinds that the partner waits for. The partner wins on such a discard, unless an opponent with a lower
    /// seat number waits for it too.
    partner_waits: u64,
    /// The held kinds that the partner can claim.
    partner_claims: u64,
}

/// The opponents' refutation of the discards that have been tried so far.
struct RefutedDiscards {
    proof: Proof,
    /// The kinds that `proof` refutes by a line in which nobody claims the discard. Unless this mask is empty, it
    /// includes all the kinds that the seat does not hold.
    covered: u64,
    /// The kinds that were refuted only by an opponent's win or claim.
    taken: u64,
}

/// The result of searching one discard.
#[derive(PartialEq, Eq)]
enum Tried {
    Wins,
    /// The discard loses because an opponent claims it.
    Taken,
    /// The discard loses in every line that was searched, without a claim by an opponent.
    Loses,
}

impl Search<'_, '_> {
    /// Searches the position in which `seat` has to discard. Returns the winner, and writes its proof to `proof`.
    pub(super) fn discard(&mut self, seat: Seat, drawn: usize, proof: &mut Proof) -> Result<Side, Stopped> {
        let us = seat.side();
        let hand = self.players[seat].hand;
        let partner = seat.partner();
        let held = hand.at_least(1);
        let fatal = us.other().seats().into_iter().fold(0, |fatal, opponent| fatal | self.players[opponent].waits());
        let partner_waits = held & self.players[partner].waits();
        let partner_claims = held & self.players[partner].claims();
        let killer_key = KillerKey::of_discard(&self.players, seat, drawn);
        let discards = &Discards { seat, drawn, killer_key, hand, held, fatal, partner_waits, partner_claims };
        if self.feed_partner(discards, proof) {
            return Ok(us);
        }
        let mut refutation = RefutedDiscards { proof: Proof::NOTHING, covered: 0, taken: held & fatal };
        let mut unrefuted_claims = partner_claims;
        let mut fillers = 0;
        // A seat that has to discard has a surplus of one. Any more comes from turns at which it kept every tile.
        let has_kept = self.players[seat].surplus() > 1;

        // The killer, which is the discard that last won here, goes first. If the partner can claim the killer, only
        // that claim is tried and refuted. The line in which the partner passes is covered later, by keeping every tile
        // or by trying the killer again. A seat that has kept every tile before makes a real discard only for a claim.
        if let Some(tile) = self.killers.get(killer_key, !fatal & if has_kept { partner_claims } else { held }) {
            let is_claimed = partner_claims & tile.bit() != 0;
            let tried = self.try_discard(discards, tile, !is_claimed, proof)?;
            if tried == Tried::Wins {
                return Ok(us);
            }
            Self::widen_range(discards, tile, !is_claimed && tried == Tried::Loses, &mut refutation, proof);
            // The killer's proof is kept only if it refutes the partner's claim or covers other discards. Any other
            // proof is dropped, because it would only shrink the ranges if keeping every tile loses too.
            if is_claimed || refutation.covered != 0 {
                (refutation.proof, unrefuted_claims) = (*proof, partner_claims & !tile.bit());
            }
        }

        // Try keeping every tile. This is skipped if every discard is fatal, or if the killer's refutation covers some
        // discards, and so has shown which others are worth a try.
        if held & !fatal != 0 && refutation.covered == 0 {
            if self.draw(seat.next(), drawn, proof)? != us {
                // Keeping loses, which covers every discard. The opponents can let the discard pass, and the hand that
                // it leaves lies within the hand that they have just beaten.
                self.include(&mut refutation.proof, proof);
                refutation.covered = !0;
            } else {
                // A tile that the win does not use, and that no opponent can take, can be discarded without changing
                // the win.
                let unneeded = hand.beyond(proof.tiles_of(seat));
                let [low, high] = us.other().seats();
                let safe = !(fatal | self.players[low].claims() | self.players[high].claims());
                let spare = unneeded & safe;
                if has_kept && (spare == 0 || proof.tiles_of(seat).size() > self.players[seat].legal_size() + 1) {
                    self.make_void(seat, unneeded, proof);
                    return Ok(us);
                } else if spare != 0 {
                    self.killers.set(killer_key, Tile::BLANK);
                    self.discard_as_winner(seat, latest(&self.wall[..drawn], spare), proof);
                    return Ok(us);
                }
                // The win needs every tile that no opponent can take, but it may need some of them only to discard them
                // later. Those tiles, the fillers, are the best discards to try.
                fillers = safe & !proof.used[seat.within_side()];
            }
        }

        self.try_the_rest(discards, unrefuted_claims, fillers, refutation, proof)
    }

    /// Makes `proof` [void](super#void-proofs) for `seat`, which has to discard and has kept every tile before. Tiles
    /// are added until the proof demands one more than a legal hand has before its discard. The present hand has that
    /// many. Tiles of the `preferred` kinds are added first.
    ///
    /// The seat does this instead of trying its discards one by one. If the discards all lost, the seat's range could
    /// not use `holds`, which has to be empty for a hand with spare tiles. The range would have to leave out every tile
    /// that the seat has discarded. Each choice of useless discards would then need a refutation of its own.
    fn make_void(&self, seat: Seat, preferred: u64, proof: &mut Proof) {
        let player = &self.players[seat];
        let tiles = proof.tiles_of(seat);
        for _ in tiles.size()..player.legal_size() + 2 {
            let rest = player.hand.beyond(tiles);
            *tiles = tiles.plus(Tile::lowest(preferring(preferred, rest)).bit());
        }
    }

    /// Returns whether the partner wins on some discard, and if so writes the proof to `proof`. A tile that the partner
    /// waits for wins, unless an opponent with a lower seat number waits for the same tile.
    fn feed_partner(&mut self, discards: &Discards, proof: &mut Proof) -> bool {
        let seat = discards.seat;
        let partner = discards.seat.partner();
        let rivals = seat.side().other().seats().into_iter().filter(|&opponent| opponent < partner);
        let winning =
            rivals.clone().fold(discards.partner_waits, |winning, rival| winning & !self.players[rival].waits());
        if winning != 0 {
            let tile = Tile::lowest(winning);
            *proof = self.win_on(partner, tile, discards.drawn);
            proof.add(seat, tile);
            proof.mark_used(seat, tile.bit());
            rivals.for_each(|rival| {
                proof.range(rival).bar_wins(tile.bit(), rival, &self.players[rival], &mut self.history)
            });
        }
        winning != 0
    }

    /// Tries the discards that are not fatal, and that are either not yet covered or among `claims`, the kinds that the
    /// partner can claim and whose claim is not yet refuted. Returns the winner, and writes its proof to `proof`.
    ///
    /// The discards take turns under a growing budget, so that one hard loss does not hide an easy win. The `fillers`
    /// go first: the win by keeping every tile needed them only as later discards. The attacker of a
    /// [narrow](Self::ask_narrowly) question tries only a few discards, and all of the `claims`.
    fn try_the_rest(
        &mut self,
        discards: &Discards,
        claims: u64,
        fillers: u64,
        mut refutation: RefutedDiscards,
        proof: &mut Proof,
    ) -> Result<Side, Stopped> {
        let Discards { seat, drawn, hand, held, fatal, .. } = *discards;
        let them = seat.side().other();
        let mut this_round = held & !fatal;
        let mut next_round = 0;
        let mut budget = FIRST_ROUND_NODES;
        // The discards that have had a turn, apart from those in `claims`.
        let mut begun = 0u64;
        loop {
            let is_at_limit = self.narrow_side == Some(seat.side()) && begun.count_ones() >= NARROW_WIDTH;
            let eligible = !refutation.covered & if is_at_limit { begun } else { !0 } | claims;
            (this_round, next_round) = (this_round & eligible, next_round & eligible);
            if this_round | next_round == 0 {
                *proof = self.finish_refutation(discards, refutation);
                return Ok(them);
            } else if this_round == 0 {
                (this_round, next_round, budget) = (next_round, 0, budget.saturating_mul(ROUND_GROWTH));
            }
            let tile = self.history.best(seat, drawn, &hand, preferring(fillers, this_round));
            let may_pass = refutation.covered & tile.bit() == 0;
            this_round ^= tile.bit();
            begun |= tile.bit() & !claims;

            let last_node = self.last_node;
            let players = self.players;
            if this_round | next_round != 0 {
                self.last_node = last_node.min(self.nodes().saturating_add(budget));
            }
            let tried = self.try_discard(discards, tile, may_pass, proof);
            self.last_node = last_node;
            match tried {
                Ok(Tried::Wins) => return Ok(seat.side()),
                Ok(tried) => {
                    Self::widen_range(discards, tile, may_pass && tried == Tried::Loses, &mut refutation, proof);
                    refutation.taken |= if tried == Tried::Taken { tile.bit() } else { 0 };
                    self.include(&mut refutation.proof, proof);
                    // A void proof is true of any range, so the discards that are left need no refutation.
                    let is_far_too_large = |other| {
                        refutation.proof.tiles_of(other).size() >= self.players[other].legal_size() + FAR_TOO_MANY
                    };
                    if them.seats().into_iter().any(is_far_too_large) {
                        *proof = Proof { ranges: self.game_over_proof(them, 0).ranges, ..refutation.proof };
                        return Ok(them);
                    }
                }
                Err(Stopped) if self.nodes() >= last_node || self.is_over() => return Err(Stopped),
                Err(Stopped) => (self.players, next_round) = (players, next_round | tile.bit()),
            }
        }
    }

    /// Converts the seat's range in `proof` from the hands after a losing discard to the hands before it. If the
    /// discard lost although nobody claimed it (`has_passed`), the proof may refute other discards too, and those are
    /// marked as covered.
    fn widen_range(
        discards: &Discards,
        tile: Tile,
        has_passed: bool,
        refutation: &mut RefutedDiscards,
        proof: &mut Proof,
    ) {
        let range = proof.range(discards.seat);
        if !has_passed || discards.hand.beyond(&range.within) != 0 {
            return range.before_giving_up(tile, 1);
        }
        // The whole hand, even with `tile`, lies inside `within`, so the hand that any discard leaves does too. The
        // proof covers that hand if the hand still has all of `holds`. So a covered discard is either of a kind that is
        // not in `holds`, or of a kind of which `holds` now gets an extra copy.
        let refuted = discards.hand.beyond(&range.holds) | !discards.held;
        range.holds = range.holds.plus(refuted & range.holds.at_least(1) & !refutation.covered);
        refutation.covered |= refuted;
    }

    /// Returns the opponents' proof, once every discard that is not fatal has lost. It adds the fatal discards to the
    /// proof, and shrinks the ranges of the seat and its partner to the hands that have no unrefuted move.
    fn finish_refutation(
        &mut self,
        discards: &Discards,
        RefutedDiscards { mut proof, covered, taken }: RefutedDiscards,
    ) -> Proof {
        let Discards { seat, drawn, hand, held, fatal, partner_waits, partner_claims, .. } = *discards;
        let partner = seat.partner();
        let [low, high] = seat.side().other().seats();

        // Add the opponents' wins on fatal tiles to the proof. Their present hands win on such a tile, but the proof
        // also covers real hands that may not wait for it. If the tile is covered, the opponents can do without that
        // win, unless the partner would then win on the tile or claim it. Leaving either `partner_waits` or
        // `partner_claims` out of the mask below gives wrong verdicts.
        for tile in Tile::each(held & fatal & (!covered | partner_claims | partner_waits)) {
            let winner = if self.players[low].waits() & tile.bit() != 0 { low } else { high };
            let win = self.win_on(winner, tile, drawn);
            self.include(&mut proof, &win);
        }

        // On a kind that the seat holds, a hand in the partner's range may win or claim only as the partner's present
        // hand can. On a kind that the seat does not hold, the partner must have no win or claim at all. So each such
        // kind that the partner's range could take is removed from the seat's range.
        let partner_range = proof.range(partner);
        let sets = self.players[partner].sets;
        partner_range.bar_claims(held, &self.players[partner]);
        partner_range.bar_wins(held & !partner_waits, partner, &self.players[partner], &mut self.history);
        let unheld = proof.range(seat).within.at_least(1) & !held;
        let partner_takes = proof.range(partner).takeable(unheld, sets);
        let range = proof.range(seat);
        range.within = range.within.only(!partner_takes);

        // Another hand in the seat's range may discard a kind that the present hand lacks. If any kind is covered, then
        // that discard is covered too.
        //
        // If nothing is covered, each held kind that is not in `taken` was refuted by a line of its own. That line
        // applies to the hands that have fewer of the kind than the present hand has. So after its discard, the other
        // hand has to be short of one of these kinds. Making the range demand the present hand's `taken` tiles
        // guarantees this, because the other hand is then too small to hold all the rest of the present hand as well.
        // This count needs a present hand of legal size. A hand with spare tiles gets here with nothing covered only if
        // every tile is fatal, and so in `taken`.
        //
        // The certificate checker counts in the same way, but its count needs a next draw. So if every held kind is in
        // `taken`, the range instead leaves out the kinds that the present hand lacks.
        if covered == 0 && unheld != partner_takes {
            if taken != held {
                range.holds = range.holds.union(hand.only(taken));
            } else {
                range.within = range.within.only(held);
            }
        }
        proof
    }

    /// Searches the discard of `tile`, on which nobody wins. If `may_pass` is false, only the lines in which the tile
    /// is claimed are searched.
    #[inline]
    fn try_discard(
        &mut self,
        discards: &Discards,
        tile: Tile,
        may_pass: bool,
        proof: &mut Proof,
    ) -> Result<Tried, Stopped> {
        let Discards { seat, drawn, killer_key, .. } = *discards;
        let before = self.players[seat];
        self.players[seat] = before.without(tile);
        // The present hands share the deck's four copies, so at most one other seat holds two copies of the tile. The
        // proof may also cover a real hand of the winning side that holds two, but that seat need not claim. The losing
        // side's ranges are shrunk so that no hand in them has a claim that the present hand lacks.
        let (winner, by_claim) = match seat.others().find(|&other| self.players[other].claims() & tile.bit() != 0) {
            Some(claimant) => self.offer(claimant, tile, drawn, may_pass.then_some(seat.next()), proof)?,
            None => (self.draw(seat.next(), drawn, proof)?, false),
        };
        self.players[seat] = before;
        if winner != seat.side() {
            return Ok(if by_claim { Tried::Taken } else { Tried::Loses });
        }
        self.killers.set(killer_key, tile);
        self.history.count_win(seat, drawn, tile);
        self.discard_as_winner(seat, tile, proof);
        proof.mark_used(seat, if by_claim { tile.bit() } else { 0 });
        Ok(Tried::Wins)
    }

    /// Extends `proof` back over a discard by the winning `seat`. The seat has to hold `tile`, and no hand in the
    /// losing side's ranges may have a win or a claim on `tile` that the present hand lacks.
    #[inline]
    fn discard_as_winner(&mut self, seat: Seat, tile: Tile, proof: &mut Proof) {
        for loser in seat.side().other().seats() {
            proof.range(loser).bar_claims(tile.bit(), &self.players[loser]);
            proof.range(loser).bar_wins(tile.bit(), loser, &self.players[loser], &mut self.history);
        }
        proof.add(seat, tile);
    }
}
