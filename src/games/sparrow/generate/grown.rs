//! Deals of a chosen depth, and ties on long walls. Both are too rare to pick from random deals, so their walls are grown.
//!
//! Play never reaches the tiles after the winning draw. So a deal is won in exactly `n` draws if the first `n - 1` tiles
//! of its wall are a tie and the next tile gives a win, whatever follows. A tie grows a few tiles at a time, and tiles
//! that give a side a win are put back.
//!
//! No search here uses the cache or a clock, so every machine and every thread makes the same choices.

use super::deck::Deck;
use crate::game_core::{Context, Dice, Goal, Stopped, Verdict};
use crate::games::sparrow::rules::{BySeat, DEALT, Deal, HAND_TILES, Hand, Seat, Tile};
use crate::games::sparrow::search::SearchRoot;
use crate::games::sparrow::search::depth::first_discards;
use crate::games::sparrow::search::solve::{verdict_of, winner};

/// A wall whose search takes more nodes than this is passed over, because another wall is cheaper to try.
const SEARCH_NODES: u64 = 1000;
/// The work of dealing four hands, and the work that a search does for each wall tile before its first node, in nodes.
const DEALING_NODES: u64 = 50;
const NODES_PER_TILE: u64 = 2;
/// The hands of the `ready` family often stay a tie for this many draws. A longer tie gets hands further from a win.
const READY_DRAWS: usize = 8;
/// A tie's losing discard has to lose within this many draws. Later losses take long to find.
const LOSS_DRAWS: usize = 8;
/// A tie grows by at most this many tiles at a time, and shrinks by at most as many at a dead end.
const STEP: usize = 4;
/// This many failed steps in a row are a dead end.
const DEAD_END: usize = 6;
/// The hands are given up after this many failed steps for each tile of the tie.
const FAILURES_PER_TILE: usize = 2;

/// One attempt to make a deal that meets `goal` with a wall of `wall` tiles. The work is added to `nodes`.
pub fn attempt(goal: Goal, wall: usize, dice: &mut Dice, nodes: &mut u64) -> Option<Vec<u8>> {
    let depth = goal.draws.filter(|_| goal.verdict != Verdict::Tie).map_or(wall, usize::from);
    let is_cornered = goal.verdict == Verdict::Bob && depth == 1;
    *nodes += DEALING_NODES;
    let deck = if is_cornered { cornered(dice)? } else { hands_for(depth, dice) };
    let mut deal = GrowingDeal::new(deck, dice, nodes);
    match (goal.verdict, goal.draws) {
        (Verdict::Tie, None) => deal.grow_tie(wall)?,
        (Verdict::Tie, Some(_)) => {
            // A discard that loses on the start of a wall loses on all of it.
            deal.grow_tie(wall.min(LOSS_DRAWS))?;
            deal.has_a_losing_discard().then_some(())?;
            deal.grow_tie(wall)?;
        }
        (verdict, Some(_)) if !is_cornered => {
            deal.grow_tie(depth - 1)?;
            deal.add_winning_tile(verdict)?;
        }
        (verdict, _) => {
            deal.fill_wall(depth);
            deal.has_verdict(verdict).then_some(())?;
        }
    }
    deal.fill_wall(wall);
    Some(deal.deck.record())
}

/// Four hands that have a fair chance to last for this many draws.
fn hands_for(draws: usize, dice: &mut Dice) -> Deck {
    let most_missing = 4 + draws.saturating_sub(READY_DRAWS) / 2;
    Deck::with_near_wins(most_missing.min(HAND_TILES + 1), dice)
}

/// Tries to make a deal that Bob wins with a wall of one tile. That needs every discard of seat 1 to complete one of
/// Bob's hands. So his hands are dealt first, and seat 1 gets nothing but their waits.
pub fn cornered(dice: &mut Dice) -> Option<Deck> {
    let mut deck = Deck::new();
    let mut waits = 0;
    for hand in 0..2 {
        deck.take_near_win(1, dice);
        waits |= deck.tiles[hand * HAND_TILES..deck.taken].iter().copied().collect::<Hand>().waits(3);
    }
    let mut fatal: Vec<Tile> =
        deck.tiles[deck.taken..].iter().copied().filter(|tile| tile.bit() & waits != 0).collect();
    dice.shuffle(&mut fatal);
    deck.take_all(fatal.get(..=HAND_TILES)?);
    deck.take_near_win(1 + dice.below(4), dice);
    let [second, fourth, first, third] = [0, 10, 20, 31].map(|start| &deck.tiles[start..start + HAND_TILES]);
    let in_order = [first, second, third, fourth, &deck.tiles[30..31]].concat();
    deck.tiles[..=DEALT].copy_from_slice(&in_order);
    Some(deck)
}

/// Four hands, and the wall so far.
struct GrowingDeal<'a> {
    deck: Deck,
    hands: BySeat<Hand>,
    dice: &'a mut Dice,
    /// The work done so far.
    nodes: &'a mut u64,
}

impl<'a> GrowingDeal<'a> {
    fn new(deck: Deck, dice: &'a mut Dice, nodes: &'a mut u64) -> Self {
        let hand = |seat: usize| deck.tiles[seat * HAND_TILES..][..HAND_TILES].iter().copied().collect();
        Self { hands: BySeat(std::array::from_fn(hand)), deck, dice, nodes }
    }

    fn wall(&self) -> &[Tile] {
        &self.deck.tiles[DEALT..self.deck.taken]
    }

    /// Adds random tiles until the wall has `len`.
    fn fill_wall(&mut self, len: usize) {
        self.deck.take_any(len - self.wall().len(), self.dice);
    }

    /// Puts tiles back until the wall has `len`.
    fn cut_wall(&mut self, len: usize) {
        self.deck.taken = DEALT + len;
    }

    /// Runs a search of the deal as it is now, and counts the work. The result is `None` if the search is too hard.
    fn search<T>(&mut self, search: impl FnOnce(&Self, &mut Context<'_>) -> Result<T, Stopped>) -> Option<T> {
        let mut context = Context { node_limit: Some(SEARCH_NODES), ..Context::default() };
        let found = search(self, &mut context);
        *self.nodes += context.effort.nodes + NODES_PER_TILE * self.wall().len() as u64;
        found.ok()
    }

    fn has_verdict(&mut self, verdict: Verdict) -> bool {
        let found = self.search(|deal, context| {
            winner(&SearchRoot { hands: &deal.hands, seat: Seat::FIRST, is_deal: true }, deal.wall(), context)
        });
        found.map(verdict_of) == Some(verdict)
    }

    /// Whether some first discard of a tie loses. None of them wins, so any winner is Bob.
    fn has_a_losing_discard(&mut self) -> bool {
        let Some(deal) = Deal::from_record(&self.deck.record()) else { return false };
        let discards = self.search(|_, context| first_discards(&deal, context));
        discards.is_some_and(|discards| discards.iter().any(|(_, win)| win.is_some()))
    }

    /// Tries to extend a tie to `len` tiles. The tiles that are on the wall already stay there.
    fn grow_tie(&mut self, len: usize) -> Option<()> {
        let fixed = self.wall().len();
        let mut failures_left = FAILURES_PER_TILE * len;
        let mut failures_in_a_row = 0;
        while self.wall().len() < len {
            let before = self.wall().len();
            self.fill_wall(len.min(before + (STEP >> failures_in_a_row).max(1)));
            if self.has_verdict(Verdict::Tie) {
                failures_in_a_row = 0;
                continue;
            }
            failures_left = failures_left.checked_sub(1)?;
            failures_in_a_row = (failures_in_a_row + 1) % DEAD_END;
            let retreat = if failures_in_a_row == 0 { 1 + self.dice.below(STEP) } else { 0 };
            self.cut_wall(before.saturating_sub(retreat).max(fixed));
        }
        Some(())
    }

    /// Tries to add one tile that turns a tie into `verdict`.
    fn add_winning_tile(&mut self, verdict: Verdict) -> Option<()> {
        let before = self.wall().len();
        let mut kinds: Vec<Tile> = Tile::all().collect();
        self.dice.shuffle(&mut kinds);
        for kind in kinds {
            if self.deck.take(kind) && self.has_verdict(verdict) {
                return Some(());
            }
            self.cut_wall(before);
        }
        None
    }
}
