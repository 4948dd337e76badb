//! How the search keeps its proofs in the shared cache.
//!
//! A proof holds for whole [ranges](Range) of hands, so a key leaves out the hands. It covers everything else that
//! decides the value: how many sets each seat still has to make, the seat to draw, the winner, and the rest of the
//! wall. It also covers the tiles that each seat could have kept, to group the proofs that are likely to apply. The key
//! is a 128-bit hash of all this. Many proofs share a key, and each is checked against the hands. So different deals
//! share entries, unless a certificate is being made. In that case an entry refers to lemmas (the steps of the
//! certificate) that only its own search has, so each such search hashes the wall with a seed of its own.
//!
//! The [`Question`]'s horizon is not in the key of the attacker's proofs, so that one question's wins serve the next.
//! An entry says which of two things it proves, with a count of further draws:
//!
//! - **A win** within that many draws. It settles a question if the winner is the defender, since the attacker then
//!   never wins, or if those draws end within the horizon.
//! - **Survival** for that many draws. It settles a question if the survivor is the defender and the horizon is no
//!   further.

mod signature;

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use super::proof::range::Range;
use super::proof::{PAST_HORIZON, Proof, Question};
use super::seat_state::SeatState;
use crate::cache::{Lease, Payload};
use crate::game_core::{Context, Effort};
use crate::games::sparrow::rules::{BySeat, Hand, Seat, Side, Tile, bits};
use signature::signature;

/// A deal uses the cache only after this many nodes. Most need fewer, and would spend more on keys than on the search.
const WARM_UP_NODES: u64 = 400;
/// A position with fewer draws left than this is quicker to search than to look up.
const MIN_DRAWS_LEFT: usize = 4;
/// A proof that took fewer nodes than this is not worth an entry.
const MIN_COST: u64 = 2;
/// An entry has a bit for each of the lowest `USED_BITS` kinds of a winning seat, which says whether the kind is
/// [used](Proof::used). These bits start at bit `USED_START` of the entry's last word. Below them, bits 0 to 31 are the
/// proof's hints, bits 32 to 39 count the further draws, and bit 40 marks a win.
const USED_BITS: usize = 11;
const USED_START: usize = 41;

/// One deal's access to the shared cache.
pub struct Memo<'a> {
    lease: Option<Lease<'a>>,
    wall: &'a [Tile],
    is_proving: bool,
    /// For each number of draws, the hash of the rest of the wall. The list is empty until the cache is first used.
    wall_hashes: Vec<u128>,
    /// The node count from which the cache is used.
    from_node: u64,
}

/// What is needed to look up and store one position's proofs, whichever side they favour.
pub struct Keys {
    /// The part of the key that is the same for both sides.
    shared: u128,
    drawn: u8,
    is_narrow: bool,
    /// The node count on reaching the position, from which the cost of its proof is measured.
    nodes_before: u64,
}

impl Keys {
    /// The key for proofs in favour of `winner`: that it wins or, as the defender, survives. A defender's proofs are
    /// mostly of survival, and of no use past their horizon, so a defender's key includes the horizon. That key also
    /// records whether the attacker tried only a few discards, as in `Search::ask_narrowly`. A defence against such an
    /// attacker proves nothing against an attacker that tries every discard.
    #[inline]
    fn of(&self, winner: Side, question: Question) -> u128 {
        let defence = u128::from(self.is_narrow) << 32 | u128::from(question.horizon) << 1;
        self.shared ^ winner as u128 ^ if winner == question.attacker { 0 } else { defence }
    }
}

/// The lowest [`USED_BITS`] kinds in `tiles`, each with the index of its bit in an entry. `place` is 0 or 1, for the
/// winner's first or second seat.
#[inline]
fn used_bits(tiles: &Hand, place: usize) -> impl Iterator<Item = (u64, usize)> {
    let start = USED_START + place * USED_BITS;
    bits(tiles.at_least(1)).zip(start..start + USED_BITS)
}

impl<'a> Memo<'a> {
    pub fn new(wall: &'a [Tile], is_proving: bool, context: &Context<'a>) -> Self {
        let lease = context.cache.and_then(|cache| cache.lease());
        let from_node = if lease.is_some() { context.effort.nodes + WARM_UP_NODES } else { u64::MAX };
        Self { lease, wall, is_proving, wall_hashes: Vec::new(), from_node }
    }

    /// Whether a position with this many draws left is worth looking up.
    #[inline]
    pub fn is_worth_looking_up(&self, draws_left: usize, effort: &Effort) -> bool {
        effort.nodes >= self.from_node && draws_left >= MIN_DRAWS_LEFT
    }

    #[cold]
    fn hash_wall(&mut self) {
        static PROVERS: AtomicU64 = AtomicU64::new(1);
        let seed = if self.is_proving { PROVERS.fetch_add(1, Relaxed) } else { 0 };
        let bit_indices: Vec<u8> = self.wall.iter().map(|tile| tile.bit_index() as u8).collect();
        self.wall_hashes =
            (0..bit_indices.len()).map(|drawn| xxh3_128_with_seed(&bit_indices[drawn..], seed)).collect();
    }

    /// The keys of the position in which `seat` is about to draw.
    #[inline]
    pub fn keys(
        &mut self,
        players: &BySeat<SeatState>,
        seat: Seat,
        drawn: usize,
        is_narrow: bool,
        effort: &Effort,
    ) -> Keys {
        if self.wall_hashes.is_empty() {
            self.hash_wall();
        }
        let seat_and_sets =
            players.0.iter().fold(seat.index() as u64, |word, player| word << 2 | u64::from(player.sets));
        let could_hold =
            players.0.each_ref().map(|player| player.could_hold.at_least(1) ^ player.could_hold.at_least(2) << 24);
        let group = xxh3_64(bytemuck::bytes_of(&could_hold));
        let shared = self.wall_hashes[drawn] ^ u128::from(group) << 64 ^ u128::from(seat_and_sets) << 8;
        Keys { shared, is_narrow, drawn: drawn as u8, nodes_before: effort.nodes }
    }

    /// Looks for a stored proof that settles the question and covers these hands. If there is one, writes it to `proof`
    /// and returns its winner.
    #[inline]
    pub fn recall(
        &mut self,
        keys: &Keys,
        players: &BySeat<SeatState>,
        question: Question,
        proof: &mut Proof,
        effort: &mut Effort,
    ) -> Option<Side> {
        effort.probes += 1;
        let lease = self.lease.as_mut()?;
        let draws_left = question.horizon - keys.drawn;
        for winner in [question.attacker.other(), question.attacker] {
            let ours = winner.seats().map(|seat| &players[seat].hand);
            let theirs = winner.other().seats();
            let applies = |payload: &Payload| {
                let [.., last_word] = *payload;
                let hand = |place: usize| Hand::unpack([payload[2 * place], payload[2 * place + 1]]);
                let further = (last_word >> 32) as u8;
                let is_win = last_word >> 40 & 1 == 1;
                let defends = winner != question.attacker;
                let settles = if is_win { defends || further <= draws_left } else { defends && further >= draws_left };
                let tiles = [hand(0), hand(1)];
                let ranges = [Range::new(hand(2), hand(4)), Range::new(hand(3), hand(5))];
                let covers = |place: usize| {
                    tiles[place].beyond(ours[place]) == 0 && ranges[place].covers(&players[theirs[place]])
                };
                let draws = if is_win { keys.drawn + further } else { PAST_HORIZON };
                let used = |place: usize| {
                    used_bits(&tiles[place], place)
                        .fold(0, |all, (kind, index)| all | (kind * (last_word >> index & 1)))
                };
                let proof = || Proof { tiles, used: [used(0), used(1)], ranges, draws, hints: last_word as u32 };
                (settles && covers(0) && covers(1)).then(proof)
            };
            let present = || signature(players, winner, ours, theirs.map(|seat| &players[seat].hand));
            if let Some(found) = lease.find(keys.of(winner, question), present, applies) {
                (*proof, effort.hits) = (found, effort.hits + 1);
                return Some(winner);
            }
        }
        None
    }

    /// Stores a finished proof, unless it took fewer than [`MIN_COST`] nodes. The payload has two words for each packed
    /// hand: the winner's two `tiles`, then the loser's two `within`, then its two `holds`. [`USED_BITS`] describes the
    /// last word.
    #[inline]
    pub fn record(
        &mut self,
        keys: &Keys,
        players: &BySeat<SeatState>,
        question: Question,
        winner: Side,
        proof: &Proof,
        effort: &mut Effort,
    ) {
        let Some(lease) = self.lease.as_mut().filter(|_| effort.nodes - keys.nodes_before >= MIN_COST) else { return };
        let is_win = proof.draws != PAST_HORIZON;
        let further = if is_win { proof.draws } else { question.horizon } - keys.drawn;
        let (within, holds) = (proof.ranges.map(|range| range.within), proof.ranges.map(|range| range.holds));
        let mut payload: Payload = Default::default();
        payload[..12].copy_from_slice(
            [proof.tiles, within, holds].map(|hands| hands.map(Hand::pack)).as_flattened().as_flattened(),
        );
        payload[12] = u64::from(proof.hints) | u64::from(further) << 32 | u64::from(is_win) << 40;
        for place in 0..2 {
            for (kind, index) in used_bits(&proof.tiles[place], place) {
                payload[12] |= u64::from(proof.used[place] & kind != 0) << index;
            }
        }
        lease.put(
            keys.of(winner, question),
            signature(players, winner, proof.tiles.each_ref(), within.each_ref()),
            payload,
        );
        effort.stores += 1;
    }
}
