//! How soon a deal is won, and what each first discard leads to.
//!
//! Play never reaches the tiles after the winning draw. So a side can force a win with `n` tiles exactly if it wins on
//! the wall's first `n` tiles, and the fewest draws are found by calling [`winner`] on shortened walls. That function
//! needs a position in which a seat is about to draw. The choices before the next draw, which are discards and claims,
//! are tried here one by one.

use super::SearchRoot;
use super::solve::winner;
use super::waits::waits;
use crate::game_core::{Context, Stopped};
use crate::games::sparrow::rules::{BySeat, Deal, Hand, Seat, Side, Tile};

/// A side's forced win, and the fewest wall tiles that it takes, counted from the start of the deal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Win {
    pub side: Side,
    pub draws: u8,
}

/// The fewest wall tiles with which a deal that is known to have a winner can be won.
pub fn fewest_draws(deal: &Deal, context: &mut Context<'_>) -> Result<u8, Stopped> {
    shortest_winning_wall(&SearchRoot::of(deal), deal.wall(), context)
}

/// Each kind that seat 1 can discard first, with the win that follows, or `None` for a tie. The list is empty if the
/// wall is empty or the first draw wins.
pub fn first_discards(deal: &Deal, context: &mut Context<'_>) -> Result<Vec<(Tile, Option<Win>)>, Stopped> {
    let mut play = Play { hands: *deal.hand_masks(), wall: deal.wall(), drawn: 1 };
    let waits = play.waits();
    let Some(first) = deal.wall().first().filter(|first| waits[Seat::FIRST] & first.bit() == 0) else {
        return Ok(Vec::new());
    };
    play.hands[Seat::FIRST] = play.hands[Seat::FIRST].plus(first.bit());
    let kinds = play.hands[Seat::FIRST].at_least(1);
    let mut discards = Vec::with_capacity(kinds.count_ones() as usize);
    for tile in Tile::each(kinds) {
        discards.push((tile, play.discard(Seat::FIRST, tile, &waits, context)?));
    }
    Ok(discards)
}

/// The length of the shortest prefix of `wall` with which a side can force a win. The whole wall must have a winner.
fn shortest_winning_wall(root: &SearchRoot<'_>, wall: &[Tile], context: &mut Context<'_>) -> Result<u8, Stopped> {
    // The cost of a search grows quickly with the wall, so counting upwards is cheaper than bisecting.
    for draws in 1..wall.len() {
        if winner(root, &wall[..draws], context)?.is_some() {
            return Ok(draws as u8);
        }
    }
    Ok(wall.len() as u8)
}

/// How much `side` likes a result: a quick win most, then a slow win, a tie, a slow loss, and a quick loss least.
fn preference(side: Side, result: Option<Win>) -> i16 {
    result.map_or(0, |win| (256 - i16::from(win.draws)) * if win.side == side { 1 } else { -1 })
}

/// The state of play after one tile has been drawn and before the next is.
#[derive(Clone, Copy)]
struct Play<'a> {
    hands: BySeat<Hand>,
    /// The wall from the start of the deal.
    wall: &'a [Tile],
    drawn: usize,
}

impl Play<'_> {
    /// The kinds that each seat wins on. The entry of a seat that has to discard means nothing.
    fn waits(&self) -> BySeat<u64> {
        BySeat(self.hands.0.map(|hand| waits(&hand, hand.size() as u8 / 3)))
    }

    /// The result if `seat` draws next.
    fn draw(&self, seat: Seat, context: &mut Context<'_>) -> Result<Option<Win>, Stopped> {
        let root = &SearchRoot { hands: &self.hands, seat, is_deal: false };
        let rest = &self.wall[self.drawn..];
        let Some(side) = (if rest.is_empty() { None } else { winner(root, rest, context)? }) else { return Ok(None) };
        Ok(Some(Win { side, draws: self.drawn as u8 + shortest_winning_wall(root, rest, context)? }))
    }

    /// The result if `from` discards `tile`.
    fn discard(
        mut self,
        from: Seat,
        tile: Tile,
        waits: &BySeat<u64>,
        context: &mut Context<'_>,
    ) -> Result<Option<Win>, Stopped> {
        let kind = tile.bit();
        if let Some(seat) = from.others().find(|&seat| waits[seat] & kind != 0) {
            return Ok(Some(Win { side: seat.side(), draws: self.drawn as u8 }));
        }
        self.hands[from] = self.hands[from].minus(kind);
        let mut best = self.draw(from.next(), context)?;
        let Some(seat) = from.others().find(|&seat| self.hands[seat].at_least(2) & kind != 0) else { return Ok(best) };

        let hand = self.hands[seat];
        if hand.at_least(3) & kind != 0 {
            self.hands[seat] = hand.minus_three(kind);
            self.improve(seat, &mut best, |kong| kong.draw(seat, context))?;
        }
        self.hands[seat] = hand.minus_two(kind);
        let waits = self.waits();
        for tile in Tile::each(self.hands[seat].at_least(1)) {
            self.improve(seat, &mut best, |pong| pong.discard(seat, tile, &waits, context))?;
        }
        Ok(best)
    }

    /// Replaces `best` with the result of another choice, if `seat` prefers that result.
    ///
    /// If `best` is already a win for the side of `seat`, only a quicker win can beat it. In that case `choice` is
    /// tried on a wall that ends before the last draw that `best` needs, or is not tried at all if that draw has been
    /// made.
    fn improve(
        mut self,
        seat: Seat,
        best: &mut Option<Win>,
        choice: impl FnOnce(Self) -> Result<Option<Win>, Stopped>,
    ) -> Result<(), Stopped> {
        if let Some(win) = best.filter(|win| win.side == seat.side()) {
            self.wall = &self.wall[..usize::from(win.draws) - 1];
        }
        if self.wall.len() >= self.drawn {
            *best = std::cmp::max_by_key(choice(self)?, *best, |&result| preference(seat.side(), result));
        }
        Ok(())
    }
}
