//! Deals with a chosen verdict, either on a long wall or at a chosen *depth*, which is the fewest draws in which the
//! winner can force its win. Ties on long walls and wins of a given depth are too rare to pick from random deals, so
//! their walls are *grown*: built a few tiles at a time, with a search after each step.
//!
//! Play never reaches the tiles after the winning draw. So a deal is won in exactly `n` draws if the first `n - 1`
//! tiles of its wall are a tie and the next tile gives a win, whatever follows. While a tie grows, new tiles go back
//! into the deck if they give a side a win or make the search too hard.
//!
//! No search here uses the cache or a clock, so every machine and every thread makes the same choices.

use super::deck::Deck;
use crate::game_core::{Context, Dice, Goal, Stopped, Verdict};
use crate::games::sparrow::rules::{BySeat, DEALT, Deal, HAND_TILES, Hand, Seat, Tile};
use crate::games::sparrow::search::SearchRoot;
use crate::games::sparrow::search::depth::first_discards;
use crate::games::sparrow::search::solve::{verdict_of, winner};

/// A wall whose search takes more nodes than this is passed over, because another wall is cheaper to try.
const MAX_SEARCH_NODES: u64 = 1000;
/// The work that is counted for dealing four hands, in search nodes.
const DEALING_NODES: u64 = 50;
/// The work that is counted for each wall tile of each search, in nodes. It stands for the search's setup.
const NODES_PER_TILE: u64 = 2;
/// The hands of the `ready` family often stay a tie for this many draws. For every two draws beyond that, a hand may be
/// dealt one tile further from a win.
const READY_DRAWS: usize = 8;
/// In a set of a chosen depth, a tie needs a first discard that loses. It has to lose within this many draws, because
/// later losses take long to find.
const LOSS_DRAWS: usize = 8;
/// One step adds at most this many tiles to a tie's wall. Each failed step in a row halves the number, down to one. At
/// a dead end, up to this many tiles are taken off the wall.
const MAX_STEP_TILES: usize = 4;
/// This many failed steps in a row are a dead end.
const DEAD_END_FAILURES: usize = 6;
/// The hands are given up after this many failed steps for each tile of the length that the tie has to reach.
const FAILURES_PER_TILE: usize = 2;

/// One attempt to make a deal with the verdict and depth in `goal`, and a wall of `wall` tiles. Returns the deal's
/// record. The work is added to `nodes`.
pub fn attempt(goal: Goal, wall: usize, dice: &mut Dice, nodes: &mut u64) -> Option<Vec<u8>> {
    let depth = goal.draws.filter(|_| goal.verdict != Verdict::Tie).map_or(wall, usize::from);
    let is_bob_at_once = goal.verdict == Verdict::Bob && depth == 1;
    *nodes += DEALING_NODES;
    let deck = if is_bob_at_once { bob_wins_at_once(dice)? } else { hands_for(depth, dice) };
    let mut deal = GrowingDeal::new(deck, dice, nodes);
    match (goal.verdict, goal.draws) {
        (Verdict::Tie, None) => deal.grow_tie(wall)?,
        (Verdict::Tie, Some(_)) => {
            // A discard that loses on a prefix of the wall also loses on the whole wall.
            deal.grow_tie(wall.min(LOSS_DRAWS))?;
            deal.has_a_losing_discard().then_some(())?;
            deal.grow_tie(wall)?;
        }
        (verdict, Some(_)) if !is_bob_at_once => {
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

/// Four hands that have a fair chance to stay a tie for this many draws.
fn hands_for(draws: usize, dice: &mut Dice) -> Deck {
    let most_missing = 4 + draws.saturating_sub(READY_DRAWS) / 2;
    Deck::with_near_wins(most_missing.min(HAND_TILES + 1), dice)
}

/// Tries to make a deal that Bob wins with a wall of one tile. For that, every discard of seat 1 has to complete one of
/// Bob's hands. So his hands are dealt first, and seat 1's hand and first draw are taken from the tiles that complete
/// them. The caller has to check the verdict.
pub fn bob_wins_at_once(dice: &mut Dice) -> Option<Deck> {
    let mut deck = Deck::new();
    let mut waits = 0;
    for hand in 0..2 {
        deck.take_near_win(1, dice);
        waits |= deck.tiles[hand * HAND_TILES..deck.taken].iter().copied().collect::<Hand>().waits(3);
    }
    let mut bobs_waits: Vec<Tile> =
        deck.tiles[deck.taken..].iter().copied().filter(|tile| tile.bit() & waits != 0).collect();
    dice.shuffle(&mut bobs_waits);
    deck.take_all(bobs_waits.get(..=HAND_TILES)?);
    deck.take_near_win(1 + dice.below(4), dice);
    // The tiles were taken in the order seat 2, seat 4, seat 1, the first draw, seat 3.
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
        let mut context = Context { node_limit: Some(MAX_SEARCH_NODES), ..Context::default() };
        let found = search(self, &mut context);
        *self.nodes += context.effort.nodes + NODES_PER_TILE * self.wall().len() as u64;
        found.ok()
    }

    /// Whether the deal has this verdict with the wall so far. Returns false if the search is too hard.
    fn has_verdict(&mut self, verdict: Verdict) -> bool {
        let found = self.search(|deal, context| {
            winner(&SearchRoot { hands: &deal.hands, seat: Seat::FIRST, is_deal: true }, deal.wall(), context)
        });
        found.map(verdict_of) == Some(verdict)
    }

    /// Whether seat 1 has a first discard that loses. The deal is a tie, so no discard wins, and any winner is Bob.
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
            self.fill_wall(len.min(before + (MAX_STEP_TILES >> failures_in_a_row).max(1)));
            if self.has_verdict(Verdict::Tie) {
                failures_in_a_row = 0;
                continue;
            }
            failures_left = failures_left.checked_sub(1)?;
            failures_in_a_row = (failures_in_a_row + 1) % DEAD_END_FAILURES;
            let retreat = if failures_in_a_row == 0 { 1 + self.dice.below(MAX_STEP_TILES) } else { 0 };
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
