//! How the search keeps its proofs in the shared cache.
//!
//! A proof says that one side wins with any hands that hold certain tiles. So its key has everything else that decides
//! the value: the loser's hands, each seat's number of sets, the seat to draw, the winner, and the rest of the wall.
//! Nothing in it is particular to one case. The key is a 128-bit hash of all that.
//!
//! The horizon is not in the key, so that one question's proofs serve the next. An entry instead says which of two
//! things it proves, with a count of further draws:
//!
//! - **A win** within that many draws. It settles a question if the winner is the defender, since the attacker then
//!   never wins, or if those draws end within the horizon.
//! - **Survival** for that many. It settles a question if the survivor is the defender and the horizon is no further.

use xxhash_rust::xxh3::xxh3_128;

use super::player::Player;
use super::proof::{PAST_HORIZON, Proof};
use super::question::Question;
use crate::cache::{Lease, Payload};
use crate::game::{Context, Effort};
use crate::games::sparrow::rules::{BySeat, Hand, Seat, Side, Tile};

/// A deal uses the cache only after this many nodes. Most need fewer, and would spend more on keys than on the search.
const WARM_UP_NODES: u64 = 400;
/// A position with fewer draws left is searched sooner than it is looked up.
const MIN_DRAWS_LEFT: usize = 4;
/// A proof that took fewer nodes is not worth an entry.
const MIN_COST: u64 = 4;
/// The top byte of a packed hand is free.
const TAG_SHIFT: u32 = 56;

/// One deal's way into the cache.
pub struct Memo<'a> {
    lease: Option<Lease<'a>>,
    wall: &'a [Tile],
    /// The hash of the wall from each tile on. It is empty until the cache is first used.
    rests: Vec<u128>,
    /// The node count from which the cache is used.
    from_node: u64,
}

/// Where a position's proofs are kept, for a win of either side.
pub struct Keys {
    by_winner: [u128; 2],
    drawn: u8,
    nodes_before: u64,
}

impl<'a> Memo<'a> {
    pub fn new(wall: &'a [Tile], context: &Context<'a>) -> Self {
        let lease = context.cache.and_then(|cache| cache.lease());
        let from_node = if lease.is_some() { context.effort.nodes + WARM_UP_NODES } else { u64::MAX };
        Self { lease, wall, rests: Vec::new(), from_node }
    }

    /// Whether there is a cache.
    pub fn is_on(&self) -> bool {
        self.lease.is_some()
    }

    /// Whether a position with this many draws left is worth looking up.
    #[inline]
    pub fn covers(&self, draws_left: usize, effort: &Effort) -> bool {
        effort.nodes >= self.from_node && draws_left >= MIN_DRAWS_LEFT
    }

    #[cold]
    fn hash_wall(&mut self) {
        let positions: Vec<u8> = self.wall.iter().map(|tile| tile.position() as u8).collect();
        self.rests = (0..positions.len()).map(|drawn| xxh3_128(&positions[drawn..])).collect();
    }

    /// The keys of the position in which `seat` is about to draw.
    #[inline]
    pub fn keys(&mut self, players: &BySeat<Player>, seat: Seat, drawn: usize, effort: &Effort) -> Keys {
        if self.rests.is_empty() {
            self.hash_wall();
        }
        let rest = self.rests[drawn];
        let turn = players.0.iter().fold(seat.index() as u64, |word, player| word << 2 | u64::from(player.sets));
        let key = |winner: Side| {
            let [first, second] = winner.other().seats();
            let ([a, b], [c, d]) = (players[first].hand.pack(), players[second].hand.pack());
            xxh3_128(bytemuck::bytes_of(&[a, b, c, d, rest as u64, (rest >> 64) as u64, turn, winner as u64]))
        };
        Keys { by_winner: [key(Side::Alice), key(Side::Bob)], drawn: drawn as u8, nodes_before: effort.nodes }
    }

    /// The winner, if a stored proof settles the question and needs no tile that its side lacks here.
    #[inline]
    pub fn recall(
        &self,
        keys: &Keys,
        players: &BySeat<Player>,
        question: Question,
        proof: &mut Proof,
        effort: &mut Effort,
    ) -> Option<Side> {
        effort.probes += 1;
        let left = question.horizon - keys.drawn;
        for winner in [Side::Alice, Side::Bob] {
            let [first, second] = winner.seats().map(|seat| &players[seat].hand);
            for payload in self.lease.as_ref()?.get(keys.by_winner[winner as usize]) {
                let (tiles, is_win, further) = unpack(payload);
                let defends = winner != question.attacker;
                let settles = if is_win { defends || further <= left } else { defends && further >= left };
                if settles && tiles[0].beyond(first) | tiles[1].beyond(second) == 0 {
                    effort.hits += 1;
                    *proof = Proof { tiles, draws: if is_win { keys.drawn + further } else { PAST_HORIZON } };
                    return Some(winner);
                }
            }
        }
        None
    }

    /// Stores a finished proof.
    #[inline]
    pub fn record(&mut self, keys: &Keys, question: Question, winner: Side, proof: &Proof, effort: &mut Effort) {
        let cost = effort.nodes - keys.nodes_before;
        if cost >= MIN_COST
            && let Some(lease) = &mut self.lease
        {
            let is_win = proof.draws != PAST_HORIZON;
            let further = if is_win { proof.draws } else { question.horizon } - keys.drawn;
            let ([a, b], [c, d]) = (proof.tiles[0].pack(), proof.tiles[1].pack());
            let payload = [a, b | u64::from(is_win) << TAG_SHIFT, c, d | u64::from(further) << TAG_SHIFT];
            lease.put(keys.by_winner[winner as usize], payload, cost);
            effort.stores += 1;
        }
    }
}

/// An entry's tiles, whether it proves a win, and its further draws.
#[inline]
fn unpack([a, b, c, d]: Payload) -> ([Hand; 2], bool, u8) {
    let untagged = |word: u64| word & ((1 << TAG_SHIFT) - 1);
    ([Hand::unpack([a, untagged(b)]), Hand::unpack([c, untagged(d)])], b >> TAG_SHIFT == 1, (d >> TAG_SHIFT) as u8)
}
