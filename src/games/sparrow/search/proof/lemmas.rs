//! Keeps the search's proofs, so that they can become the [lemmas](Lemma) of a certificate's [`Claim`].

use std::collections::HashMap;

use super::{Link, Proof};
use crate::cache::Cache;
use crate::games::sparrow::certificate::{Claim, Lemma, Positions};
use crate::games::sparrow::rules::{BySeat, Hand, Seat, Side};
use crate::games::sparrow::search::seat_state::SeatState;

/// One deal's search may keep one lemma for every this many bytes of the cache, because the cache's size is how a user
/// grants memory. A lemma itself takes about eight times as many bytes.
const CACHE_BYTES_PER_LEMMA: usize = 16;
/// The lower and the upper bound on the number of lemmas allowed, whatever the cache's size.
const CAPACITY_BOUNDS: (usize, usize) = (4 << 20, 1 << 28);
/// The bit that marks a link as the union of two other links. Any other link is a lemma's number, counted from 1.
const UNION: Link = 1 << 31;

/// A [`Proof`] and the position that it is about, with the hands packed by [`Hand::pack`].
struct PackedLemma {
    seat: Seat,
    drawn: u8,
    sets: [u8; 4],
    tiles: [[u64; 2]; 2],
    within: [[u64; 2]; 2],
    holds: [[u64; 2]; 2],
    hints: Link,
}

/// The lemmas of one deal's search. Each is the proof of a position in which a seat is about to draw.
pub struct LemmaStore {
    /// The number of lemmas at which the store is full, and the search has to stop.
    capacity: usize,
    lemmas: Vec<PackedLemma>,
    /// The two parts of each link that has the [`UNION`] bit, indexed by the link's other bits.
    unions: Vec<[Link; 2]>,
}

impl LemmaStore {
    pub fn new(cache: Option<&Cache>) -> Self {
        let capacity =
            (cache.map_or(0, Cache::bytes) / CACHE_BYTES_PER_LEMMA).clamp(CAPACITY_BOUNDS.0, CAPACITY_BOUNDS.1);
        Self { capacity, lemmas: Vec::new(), unions: Vec::new() }
    }

    pub fn is_full(&self) -> bool {
        self.lemmas.len() >= self.capacity
    }

    /// Returns a link to the lemmas of both links.
    pub fn union(&mut self, first: Link, second: Link) -> Link {
        if first == 0 || second == 0 || first == second {
            return first | second;
        }
        self.unions.push([first, second]);
        UNION | (self.unions.len() - 1) as Link
    }

    /// Stores `proof` as a lemma about the position in which `seat` is about to draw. The new lemma becomes the proof's
    /// only hint.
    pub fn add(&mut self, players: &BySeat<SeatState>, seat: Seat, drawn: usize, proof: &mut Proof) {
        self.lemmas.push(PackedLemma {
            seat,
            drawn: drawn as u8,
            sets: players.0.map(|player| player.sets),
            tiles: proof.tiles.map(Hand::pack),
            within: proof.ranges.map(|range| range.within.pack()),
            holds: proof.ranges.map(|range| range.holds.pack()),
            hints: proof.hints,
        });
        proof.hints = self.lemmas.len() as Link;
    }

    /// The claim that the lemma at `root` proves, with the lemmas that it needs.
    pub fn claim(&self, side: Side, wins: bool, draws: usize, root: Link) -> Claim {
        let mut claim = Claim { side, wins, draws, lemmas: Vec::new() };
        self.copy(root, &mut claim, &mut HashMap::new());
        claim
    }

    /// Adds the lemmas of `link` to the claim, each after the lemmas that it needs, and returns their indices in the
    /// claim. `copied` has the index of each lemma that was added before. A lemma about a position after the claim's
    /// last draw is left out.
    fn copy(&self, link: Link, claim: &mut Claim, copied: &mut HashMap<Link, usize>) -> Vec<usize> {
        let mut links = vec![link];
        let mut found = Vec::new();
        while let Some(link) = links.pop() {
            if link & UNION != 0 {
                links.extend(self.unions[(link ^ UNION) as usize]);
            } else if let Some(&index) = copied.get(&link) {
                found.push(index);
            } else if let Some(lemma) =
                self.lemmas.get((link as usize).wrapping_sub(1)).filter(|lemma| usize::from(lemma.drawn) < claim.draws)
            {
                let hints = self.copy(lemma.hints, claim, copied);
                copied.insert(link, claim.lemmas.len());
                found.push(claim.lemmas.len());
                claim.lemmas.push(Lemma { positions: lemma.positions(claim.side), hints });
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }
}

impl PackedLemma {
    fn positions(&self, winner: Side) -> Positions {
        let by_seat = |ours: [[u64; 2]; 2], theirs: [[u64; 2]; 2]| {
            BySeat(Seat::ALL.map(|seat| {
                Hand::unpack(if seat.side() == winner { ours } else { theirs }[seat.within_side()]).tiles().collect()
            }))
        };
        let hands = by_seat(self.tiles, self.within);
        let holds = by_seat([[0; 2]; 2], self.holds);
        Positions { seat: self.seat, drawn: self.drawn.into(), sets: BySeat(self.sets), hands, holds }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_larger_cache_gives_room_for_more_lemmas() {
        let capacities = [0, 64, 256].map(|mib| LemmaStore::new(Some(&Cache::new(mib << 20).unwrap())).capacity);
        assert_eq!(capacities, [4 << 20, 4 << 20, 16 << 20]);
    }
}
