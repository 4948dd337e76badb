//! How the search keeps its proofs in the shared cache.
//!
//! A proof says that one side wins with any hands that hold certain tiles. So its key has everything else that decides
//! the value: the loser's hands, each seat's number of sets, the seat to draw, the winner, the attacker, and the rest
//! of the wall up to the horizon. Nothing in it is particular to one case. The key is a 128-bit hash of all that.

use xxhash_rust::xxh3::xxh3_128;

use super::hand::Hand;
use super::search::{Player, Used};
use super::seat::{BySeat, Seat, Side};
use super::tile::Tile;
use crate::cache::Lease;
use crate::game::Context;

/// A question that is settled within this many nodes never waits for memory.
const WARM_UP_NODES: u64 = 200;
/// A proof is looked up only with this many draws left, and stored only if it took this many nodes.
const MIN_DRAWS: usize = 2;
const MIN_COST: u64 = 4;

/// One question's way into the cache.
pub struct Memo<'c> {
    lease: Option<Lease<'c>>,
    /// The node count from which the cache is used.
    from_node: u64,
}

/// Where a position's proofs are kept, for a win of either side.
pub struct Keys {
    by_winner: [u128; 2],
    nodes_before: u64,
}

impl<'c> Memo<'c> {
    pub fn new(context: &Context<'c>) -> Self {
        Self { lease: context.cache.and_then(|cache| cache.lease()), from_node: context.effort.nodes + WARM_UP_NODES }
    }

    /// The keys of the position in which `seat` is about to draw, if it is worth looking up.
    #[inline]
    pub fn keys(
        &self,
        players: &BySeat<Player>,
        seat: Seat,
        attacker: Side,
        wall: &[Tile],
        drawn: usize,
        context: &Context<'_>,
    ) -> Option<Keys> {
self.lease.as_ref().filter(|_| context.effort.nodes >= self.from_node && wall.len() - drawn >= MIN_DRAWS)?;
        let rest = &wall[drawn..];
        let mut bytes = [0; 40 + 96];
        for (byte, tile) in bytes[40..].iter_mut().zip(rest) {
            *byte = tile.position() as u8;
        }
        bytes[32..36].copy_from_slice(&players.0.map(|player| player.sets));
        (bytes[36], bytes[37]) = (seat.index() as u8, attacker as u8);
        let by_winner = [Side::Alice, Side::Bob].map(|winner| {
            let hands = winner.other().seats().map(|seat| players[seat].hand.pack());
            bytes[..32].copy_from_slice(bytemuck::bytes_of(&hands));
            bytes[38] = winner as u8;
            xxh3_128(&bytes[..40 + rest.len()])
        });
        Some(Keys { by_winner, nodes_before: context.effort.nodes }) }


    /// The winner, if a stored proof needs no tile that its side lacks here.
    #[inline]
    pub fn recall(&self, keys: &Keys, players: &BySeat<Player>, used: &mut Used, context: &mut Context<'_>) -> Option<Side> {
        context.effort.probes += 1;
        for winner in [Side::Alice, Side::Bob] {
            let [first, second] = winner.seats().map(|seat| &players[seat].hand);
            for [a, b, c, d] in self.lease.as_ref()?.get(keys.by_winner[winner as usize]) {
                let proof = [Hand::unpack([a, b]), Hand::unpack([c, d])];
                if proof[0].beyond(first) | proof[1].beyond(second) == 0 {
                    context.effort.hits += 1;
                    *used = proof;
                    return Some(winner);
                }
            }
        }
        None
    }

    /// Stores a finished proof.
    #[inline]
    pub fn record(&mut self, keys: &Keys, winner: Side, used: &Used, context: &mut Context<'_>) {
        let cost = context.effort.nodes - keys.nodes_before;
if cost >= MIN_COST && let Some(lease) = &mut self.lease {
            let ([a, b], [c, d]) = (used[0].pack(), used[1].pack());
            lease.put(keys.by_winner[winner as usize], [a, b, c, d], cost);
            context.effort.stores += 1;
        }
    }
}
