//! A proof that a side cannot force a win: it cannot even when it is left alone.
//!
//! Let the opponents never claim, and discard only tiles that the side can neither win on nor claim. All that is left to choose is
//! which tiles the two partners pass to each other, since keeping every other tile is at least as good as any discard. If no such
//! line wins, and the opponents have a safe tile at each of their turns, then that is their defence.

use super::waits::waits;
use crate::games::sparrow::rules::{BySeat, Hand, Seat, Side, Tile, bits};

/// It gives up after this many nodes.
const BUDGET: u32 = 200;

#[derive(Clone, Copy)]
struct Partner {
    hand: Hand,
    waits: u64,
    sets: u8,
    seat: Seat,
}

impl Partner {
    #[inline]
    fn new(hand: Hand, sets: u8, seat: Seat) -> Self {
        Self { hand, waits: waits(&hand, sets), sets, seat }
    }

    #[inline]
    fn claims(&self) -> u64 {
        if self.sets > 0 { self.hand.at_least(2) } else { 0 }
    }
}

struct Alone<'a> {
    dealt: &'a BySeat<Hand>,
    wall: &'a [Tile],
    nodes: u32,
}

/// False only if `side` cannot force a win of a deal with this wall.
#[inline]
pub fn can_win(dealt: &BySeat<Hand>, waits: &BySeat<u64>, wall: &[Tile], side: Side) -> bool {
    let mut alone = Alone { dealt, wall, nodes: 0 };
    let [first, second] = side.seats().map(|seat| Partner { hand: dealt[seat], waits: waits[seat], sets: 3, seat });
    if side == Side::Alice { alone.draw(&first, &second, 0, 0) } else { alone.pass(&second, &first, 0, 0) }
}

/// In each method `drawn` tiles have left the wall, and the opponents have discarded `spent` of the tiles dealt to them.
impl Alone<'_> {
    #[inline(always)]
    fn draw(&mut self, mover: &Partner, other: &Partner, drawn: usize, spent: u32) -> bool {
        self.wall.get(drawn).is_some_and(|tile| {
            mover.waits & tile.bit() != 0
                || self.discard(mover.hand.plus(tile.bit()), mover.sets, other, drawn + 1, spent)
        })
    }

    fn discard(&mut self, hand: Hand, sets: u8, other: &Partner, drawn: usize, spent: u32) -> bool {
        self.nodes += 1;
        let (held, seat) = (hand.at_least(1), other.seat.partner());
        if held & other.waits != 0 || self.nodes > BUDGET {
            return true;
        }
        let claimed = held & other.claims();
        if claimed == 0 && drawn == self.wall.len() {
            return false;
        }
        let mover = Partner::new(hand, sets, seat);
        self.pass(&mover, other, drawn, spent)
            || bits(claimed).any(|kind| {
                // Fewer tiles cannot have more waits.
                let hand = hand.minus(kind);
                let giver = if mover.waits == 0 { Partner { hand, ..mover } } else { Partner::new(hand, sets, seat) };
                let kong = || Partner::new(other.hand.minus_three(kind), other.sets - 1, other.seat);
                self.discard(other.hand.minus_two(kind), other.sets - 1, &giver, drawn, spent)
                    || other.hand.at_least(3) & kind != 0 && self.draw(&kong(), &giver, drawn, spent)
            })
    }

    /// The opponent after `last` draws. It discards that tile if it is safe, and else one of a safe kind that it still has.
    #[inline(always)]
    fn pass(&mut self, last: &Partner, next: &Partner, drawn: usize, spent: u32) -> bool {
        let Some(tile) = self.wall.get(drawn) else { return false };
        let wanted = last.waits | last.claims() | next.waits | next.claims();
        let safe = self.dealt[last.seat.next()].at_least(1) & !wanted;
        let spends = wanted & tile.bit() != 0;
        let has_plenty = (spent < 2) & (safe & safe.wrapping_sub(1) != 0);
        !has_plenty && spends && safe.count_ones() <= spent
            || self.draw(next, last, drawn + 1, spent + u32::from(spends))
    }
}
