//! The search that most solutions use: alpha-beta on one position, which each move changes and then restores.
//!
//! What a faulty memo or undo does depends on the order of the moves, so such bugs cannot share the search in
//! [`play`](super::play). This one tries discards from the lowest kind up, as a loop over counts does.

use std::collections::HashMap;

use super::mutation::{ClaimOrder, MemoKeyBug, Origin, SearchBug};
use crate::game_core::{Context, Stopped};
use crate::games::sparrow::rules::{BySeat, Hand, Seat, Side, Tile};
use crate::games::sparrow::search::waits::waits;

/// 1 if Alice wins, -1 if Bob does, and 0 for a tie.
type Value = Result<i8, Stopped>;

/// The alpha-beta window. Alice can already get at least `alpha`, and Bob can hold her to at most `beta`.
#[derive(Clone, Copy)]
struct Window {
    alpha: i8,
    beta: i8,
}

impl Window {
    const FULL: Self = Self { alpha: -1, beta: 1 };

    /// Narrows the window by the `value` of one of `seat`'s moves. Returns whether its other moves can be skipped.
    fn narrow(&mut self, seat: Seat, value: i8) -> bool {
        match seat.side() {
            Side::Alice => self.alpha = self.alpha.max(value),
            Side::Bob => self.beta = self.beta.min(value),
        }
        self.alpha >= self.beta
    }
}

fn win_for(seat: Seat) -> i8 {
    if seat.side() == Side::Alice { 1 } else { -1 }
}

/// Whichever of two values `seat` prefers.
fn better(seat: Seat, first: i8, second: i8) -> i8 {
    if seat.side() == Side::Alice { first.max(second) } else { first.min(second) }
}

/// How many tiles of the hand a claim lays out.
fn copies_for(claim: Origin) -> usize {
    if claim == Origin::Kong { 3 } else { 2 }
}

struct Search<'a, 'c> {
    bug: SearchBug,
    order: ClaimOrder,
    context: &'a mut Context<'c>,
    hands: BySeat<Hand>,
    /// For each seat, the last hand whose waits were needed, and those waits.
    waits: BySeat<(Hand, u64)>,
    wall: &'a [Tile],
    drawn: usize,
    memo: HashMap<u64, i8>,
}

/// The value that a solution with this bug finds for a deal.
pub fn value(bug: SearchBug, order: ClaimOrder, hands: [Hand; 4], wall: &[Tile], context: &mut Context<'_>) -> Value {
    let waits = BySeat([(Hand::EMPTY, 0); 4]);
    Search { bug, order, context, hands: BySeat(hands), waits, wall, drawn: 0, memo: HashMap::new() }
        .draw(Seat::FIRST, Window::FULL)
}

impl Search<'_, '_> {
    fn wins(&mut self, seat: Seat, tile: Tile) -> bool {
        self.waits(seat) & tile.bit() != 0
    }

    fn waits(&mut self, seat: Seat) -> u64 {
        let hand = self.hands[seat];
        if self.waits[seat].0 != hand {
            // A faulty undo can leave a hand with a size that never wins.
            let size = hand.size();
            self.waits[seat] = (hand, if size % 3 == 1 && size <= 10 { waits(&hand, size as u8 / 3) } else { 0 });
        }
        self.waits[seat].1
    }

    /// Looks the position up in the memo. On a miss, it runs `search` within `window` and stores the result. A memo
    /// that is wrong only in its key has to hold exact values, so its callers pass the full window.
    fn memoized(
        &mut self,
        key: MemoKeyBug,
        seat: Seat,
        window: Window,
        search: fn(&mut Self, Seat, Window) -> Value,
    ) -> Value {
        let key = key.key(self.hands, seat, self.wall.len() - self.drawn);
        if let Some(&value) = self.memo.get(&key) {
            return Ok(value);
        }
        let value = search(self, seat, window)?;
        self.memo.insert(key, value);
        Ok(value)
    }

    fn draw(&mut self, seat: Seat, window: Window) -> Value {
        let Some(&tile) = self.wall.get(self.drawn) else { return Ok(0) };
        if self.order == ClaimOrder::PassFirst && self.wins(seat, tile) {
            return Ok(win_for(seat));
        }
        match self.bug {
            SearchBug::KeyAtDraw(key) => self.memoized(key, seat, Window::FULL, Self::take_next_tile),
            SearchBug::BoundsAsValues => self.memoized(MemoKeyBug::OnlyKinds(!0), seat, window, Self::take_next_tile),
            _ => self.take_next_tile(seat, window),
        }
    }

    fn take_next_tile(&mut self, seat: Seat, window: Window) -> Value {
        let tile = self.wall[self.drawn];
        if self.wins(seat, tile) {
            return Ok(win_for(seat));
        }
        self.drawn += 1;
        self.hands[seat] = self.hands[seat].plus(tile.bit());
        let value = self.discard(seat, window)?;
        self.hands[seat] = self.hands[seat].minus(tile.bit());
        self.drawn -= 1;
        Ok(value)
    }

    fn discard(&mut self, seat: Seat, window: Window) -> Value {
        match self.bug {
            SearchBug::KeyAtDiscard(key) => self.memoized(key, seat, Window::FULL, Self::try_each_discard),
            _ => self.try_each_discard(seat, window),
        }
    }

    fn try_each_discard(&mut self, seat: Seat, mut window: Window) -> Value {
        self.context.visit()?;
        let mut best = -win_for(seat);
        for tile in Tile::each(self.hands[seat].at_least(1)) {
            // A faulty undo may have lost this tile since the loop began.
            if self.hands[seat].at_least(1) & tile.bit() == 0 {
                continue;
            }
            self.hands[seat] = self.hands[seat].minus(tile.bit());
            let value = self.offer(seat, tile, window)?;
            self.hands[seat] = self.hands[seat].plus(tile.bit());
            best = better(seat, best, value);
            if window.narrow(seat, value) {
                break;
            }
        }
        Ok(best)
    }

    /// Offers `tile`, which `from` has discarded, to the other seats.
    fn offer(&mut self, from: Seat, tile: Tile, mut window: Window) -> Value {
        if let Some(winner) = Seat::ALL.into_iter().find(|&seat| seat != from && self.wins(seat, tile)) {
            return Ok(win_for(winner));
        }
        let Some(seat) = from.others().find(|&seat| self.hands[seat].at_least(2) & tile.bit() != 0) else {
            return self.draw(from.next(), window);
        };
        let mut moves = [Some(Origin::Pong), Some(Origin::Kong), None];
        if self.order == ClaimOrder::PassFirst {
            moves.rotate_right(1);
        }
        let mut best = -win_for(seat);
        for claim in moves {
            let value = match claim {
                None => self.draw(from.next(), window)?,
                Some(claim) if self.hands[seat].at_least(copies_for(claim)) & tile.bit() == 0 => continue,
                Some(claim) => self.claim(seat, claim, tile.bit(), window)?,
            };
            best = better(seat, best, value);
            if window.narrow(seat, value) {
                break;
            }
        }
        Ok(best)
    }

    fn claim(&mut self, seat: Seat, claim: Origin, kind: u64, window: Window) -> Value {
        let (copies, waits_before) = (copies_for(claim), self.waits(seat));
        self.hands[seat] = (0..copies).fold(self.hands[seat], |hand, _| hand.minus(kind));
        if matches!(self.bug, SearchBug::OldWaitsAfterKong) && claim == Origin::Kong {
            self.waits[seat] = (self.hands[seat], waits_before);
        }
        let value = if claim == Origin::Kong { self.draw(seat, window) } else { self.discard(seat, window) }?;
        let restored = match self.bug {
            SearchBug::UndoLosesTile { after, .. } if after == claim => copies - 1,
            SearchBug::UndoSkippedOnWin { after } if after == claim && value == win_for(seat) => 0,
            _ => copies,
        };
        self.hands[seat] = (0..restored).fold(self.hands[seat], |hand, _| hand.plus(kind));
        Ok(value)
    }
}
