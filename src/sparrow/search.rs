//! The tuned search. `docs/search.md` describes it as a whole.
//!
//! It asks yes-or-no questions: can the *attacker* win before the wall runs out? Otherwise the defender has "won".
//!
//! It plays a wider game than Sparrow, in which a hand may hold spare tiles and wins with any part of itself. On hands
//! of the legal size that is Sparrow. In the wider game **more tiles never hurt**: they add discards, claims and wins,
//! every discard and claim is optional, and a forced win is a win for that hand's own side.
//!
//! Each call returns the winning side and the tiles that it `used`, and so proves more than it was asked:
//!
//! > The winner wins with any hands that hold `used`, against any hands within the loser's present ones.
//!
//! Every rule below keeps that statement true.

use super::hand::Hand;
use super::memo::Memo;
use super::seat::{BySeat, Seat, Side};
use super::tile::Tile;
use crate::game::{Context, Stopped};

/// The tiles that a winning strategy needs, for each of the winner's seats.
pub type Used = [Hand; 2];
const NOTHING: Used = [Hand::EMPTY; 2];

/// Marks waits that have not been worked out.
const UNKNOWN: u64 = !0;

/// One seat's concealed tiles.
#[derive(Clone, Copy)]
pub struct Player {
    pub hand: Hand,
    /// Sets still to be made: three, less those laid out.
    pub sets: u8,
    waits: u64,
}

impl Player {
    pub fn new(hand: Hand, sets: u8) -> Self {
        Self { hand, sets, waits: UNKNOWN }
    }

    #[inline]
    fn waits(&mut self) -> u64 {
        if self.waits == UNKNOWN {
            self.waits = self.hand.waits(self.sets);
        }
        self.waits
    }

    /// The kinds that it may claim. A legal hand with no set to make is one tile, and can claim nothing.
    #[inline]
    fn claims(&self) -> u64 {
        if self.sets > 0 { self.hand.at_least(2) } else { 0 }
    }

    /// After a discard. Fewer tiles cannot have more waits.
    #[inline]
    fn without(&self, tile: Tile) -> Self {
        Self { hand: self.hand.minus(tile.bit()), sets: self.sets, waits: if self.waits == 0 { 0 } else { UNKNOWN } }
    }
}

/// How often each discard has won for each seat.
pub struct History(BySeat<[u32; 40]>);

impl Default for History {
    fn default() -> Self {
        Self(BySeat([[0; 40]; 4]))
    }
}

/// One question about one position.
pub struct Search<'a, 'c> {
    players: BySeat<Player>,
    wall: &'a [Tile],
    attacker: Side,
    memo: Memo<'c>,
    context: &'a mut Context<'c>,
    history: &'a mut History,
}

impl<'a, 'c> Search<'a, 'c> {
    pub fn new(
        players: BySeat<Player>,
        wall: &'a [Tile],
        attacker: Side,
        history: &'a mut History,
        context: &'a mut Context<'c>,
    ) -> Self {
        Self { players, wall, attacker, memo: Memo::new(context), context, history }
    }

    /// Whether the attacker wins when `seat` is about to draw.
    pub fn attacker_wins(mut self, seat: Seat) -> Result<bool, Stopped> {
        Ok(self.draw(seat, 0, &mut { NOTHING })? == self.attacker)
    }

    /// `seat` is about to draw, and `drawn` tiles have left the wall.
    fn draw(&mut self, seat: Seat, drawn: usize, used: &mut Used) -> Result<Side, Stopped> {
        let Some(&tile) = self.wall.get(drawn) else {
            *used = NOTHING;
            return Ok(self.attacker.other());
        };
        self.context.visit()?;
        if self.players[seat].waits() & tile.bit() != 0 {
            *used = self.win_on(seat, tile);
            return Ok(seat.side());
        }
        let before = self.players[seat];
        let keys = self.memo.keys(&self.players, seat, self.attacker, self.wall, drawn, self.context);
        if let Some(winner) = keys.as_ref().and_then(|keys| self.memo.recall(keys, &self.players, used, self.context)) {
            return Ok(winner);
        }
        self.players[seat] = Player::new(before.hand.plus(tile.bit()), before.sets);
        let winner = self.discard(seat, drawn + 1, used)?;
        self.players[seat] = before;
        if winner == seat.side() {
            // The wall supplies one such tile.
            used[seat.within_side()] = used[seat.within_side()].minus(tile.bit());
        }
        if let Some(keys) = keys {
            self.memo.record(&keys, winner, used, self.context);
        }
        Ok(winner)
    }

    /// What `seat` uses to win on `tile`.
    fn win_on(&self, seat: Seat, tile: Tile) -> Used {
        let mut used = NOTHING;
        used[seat.within_side()] = self.players[seat].hand.winning_part(self.players[seat].sets, tile);
        used
    }

    /// `seat` has to discard.
    fn discard(&mut self, seat: Seat, drawn: usize, used: &mut Used) -> Result<Side, Stopped> {
        let (us, me, partner) = (seat.side(), seat.within_side(), seat.partner());
        let held = self.players[seat].hand.at_least(1);
        let [low, high] = us.other().seats();
        let (low_waits, high_waits) = (self.players[low].waits(), self.players[high].waits());
        let fatal = low_waits | high_waits;

        // The partner wins on a discard, unless an opponent with a lower number does.
        let partner_waits = self.players[partner].waits() & held;
        let outranked = if high < partner {
            fatal
        } else if low < partner {
            low_waits
        } else {
            0
        };
        if partner_waits & !outranked != 0 {
            let tile = Tile::lowest(partner_waits & !outranked);
            *used = self.win_on(partner, tile);
            used[me] = Hand::EMPTY.plus(tile.bit());
            return Ok(us);
        }

        // Try keeping every tile, which is at least as good as any discard that the partner does not take.
        let mut losses = NOTHING;
        let helpful = held & self.players[partner].claims();
        let keeping_wins = held & !fatal != 0 && self.draw(seat.next(), drawn, &mut losses)? == us;
        let candidates = if keeping_wins {
            // A tile that the win does not use, and that no opponent can take, can go without changing anything.
            let risky = fatal | self.players[low].claims() | self.players[high].claims();
            let spare = self.players[seat].hand.beyond(&losses[me]) & !risky;
            if spare != 0 {
                *used = losses;
                used[me] = used[me].plus(self.latest(drawn, spare).bit());
                return Ok(us);
            }
            held
        } else if held & !fatal == 0 {
            held
        } else {
            // The opponents let any other discard pass, and then face no more than the hands they have just beaten.
            helpful | partner_waits
        };
        let needed = if keeping_wins { std::mem::replace(&mut losses, NOTHING)[me] } else { Hand::EMPTY };

        let before = self.players[seat];
        let mut left = candidates & !fatal;
        while left != 0 {
            let unneeded = left & before.hand.beyond(&needed);
            let tile = self.most_promising(seat, if unneeded != 0 { unneeded } else { left });
            left ^= tile.bit();
            self.players[seat] = before.without(tile);
            let winner = self.offer(seat, tile, drawn, keeping_wins, used)?;
            self.players[seat] = before;
            if winner == us {
                self.history.0[seat][tile.position()] += 1;
                used[me] = used[me].plus(tile.bit());
                return Ok(us);
            }
            losses = union(&losses, used);
        }
        for tile in Tile::each(candidates & fatal) {
            losses = union(&losses, &self.win_on(if low_waits & tile.bit() != 0 { low } else { high }, tile));
        }
        *used = losses;
        Ok(us.other())
    }

    /// The one of `tiles` that left the wall last. As a spare tile it has to be held for the shortest time, so the proof
/// needs the fewest tiles before that.
fn latest(&self, drawn: usize, tiles: u64) -> Tile {
    self.wall[..drawn].iter().copied().rfind(|tile| tiles & tile.bit() != 0).unwrap_or(Tile::lowest(tiles))
}

fn most_promising(&self, seat: Seat, tiles: u64) -> Tile {
        Tile::each(tiles).max_by_key(|tile| self.history.0[seat][tile.position()]).unwrap_or_default()
    }

    /// `from` has discarded `tile`, and nobody wins on it. Unless `may_pass`, letting it go is known to lose for `from`.
    fn offer(
        &mut self,
        from: Seat,
        tile: Tile,
        drawn: usize,
        may_pass: bool,
        used: &mut Used,
    ) -> Result<Side, Stopped> {
        // Only three other copies exist, so at most one seat can claim.
        let Some(seat) = from.others().find(|&seat| self.players[seat].claims() & tile.bit() != 0) else {
            return self.draw(from.next(), drawn, used);
        };
        self.context.visit()?;
        let before = self.players[seat];
        let mut losses = NOTHING;
        for count in [2, 3] {
            if before.hand.at_least(count) & tile.bit() == 0 {
                break;
            }
            let rest = if count == 2 { before.hand.minus_two(tile.bit()) } else { before.hand.minus_three(tile.bit()) };
            self.players[seat] = Player::new(rest, before.sets - 1);
            let winner = if count == 2 { self.discard(seat, drawn, used) } else { self.draw(seat, drawn, used) }?;
            self.players[seat] = before;
            if winner == seat.side() {
                used[seat.within_side()] = (0..count).fold(used[seat.within_side()], |hand, _| hand.plus(tile.bit()));
                return Ok(winner);
            }
            losses = union(&losses, used);
        }
        if may_pass {
            if self.draw(from.next(), drawn, used)? == seat.side() {
                return Ok(seat.side());
            }
            losses = union(&losses, used);
        }
        *used = losses;
        Ok(seat.side().other())
    }
}

/// What answers both of two choices of the loser.
#[inline]
fn union(first: &Used, second: &Used) -> Used {
    [first[0].union(second[0]), first[1].union(second[1])]
}
