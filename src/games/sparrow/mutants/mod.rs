//! Sparrow by wrong rules.
//!
//! This is a plain alpha-beta search on raw counts, apart from both solvers and their cache: some misreadings break
//! the sizes of hands, and the tuned search's pruning is unsound under others.

use std::sync::LazyLock;

use enumset::{EnumSet, EnumSetType};
use strum::{EnumMessage, IntoStaticStr};

use super::Sparrow;
use super::rules::{Deal, KINDS, Table, Tile, bits};
use crate::game::{Context, Misread, Misreading, Misreadings, Preceding, Stopped, Verdict};

/// Each doc comment is what reports say of the misreading.
#[derive(EnumSetType, EnumMessage, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
enum Mistake {
    /// always prints tie
    AlwaysTie,
    /// never claims a Pong
    NoPong,
    /// never claims a Kong
    NoKong,
    /// a seat that can claim must
    ForcedClaim,
    /// of several winners, the next in turn wins
    WinByTurnOrder,
    /// no discard follows the last draw
    NoLastDiscard,
    /// draws after a Pong
    PongDraws,
    /// does not draw after a Kong
    KongNoDraw,
    /// cannot Pong while holding three
    PongNeedsExactPair,
    /// runs of honors are sets
    HonorChow,
    /// runs cross from one suit into the next
    ChowAcrossSuits,
    /// cannot win on the partner's discard
    NoPartnerFeed,
    /// a claim does not move the turn
    TurnIgnoresClaim,
}

static MISREADINGS: LazyLock<Vec<Misreading>> = LazyLock::new(Misreading::list::<Mistake>);

/// Walls up to this long are searched at once, and longer ones by ever longer prefixes.
const SHORT_WALL: usize = 6;

struct Rules(EnumSet<Mistake>);

/// One seat's tiles, with the number in each suit and of honors.
#[derive(Clone, Copy)]
struct Held {
    counts: [u8; KINDS],
    groups: [u8; 4],
    kinds: u64,
}

impl Held {
    fn change(&mut self, kind: usize, by: i8) {
        self.counts[kind] = self.counts[kind].wrapping_add_signed(by);
        self.groups[kind / 9] = self.groups[kind / 9].wrapping_add_signed(by);
        self.kinds = self.kinds & !(1 << kind) | u64::from(self.counts[kind] > 0) << kind;
    }
}

impl Rules {
    fn starts_run(&self, kind: usize) -> bool {
        match kind {
            0..25 => self.0.contains(Mistake::ChowAcrossSuits) || kind % 9 < 7,
            27..32 => self.0.contains(Mistake::HonorChow),
            _ => false,
        }
    }

    #[inline]
    fn wins_with(&self, hand: &Held, kind: usize) -> bool {
        // No set spans two groups, so all but the pair's hold a multiple of three.
        let [a, b, c, honors] = (u32::from_le_bytes(hand.groups) + (1 << (8 * (kind / 9)))).to_le_bytes();
        let groups =
            if self.0.contains(Mistake::ChowAcrossSuits) { [a + b + c, 0, 0, honors] } else { [a, b, c, honors] };
        let is_near_others = (hand.kinds << 1) >> kind & 7 != 0;
        is_near_others && groups.map(|count| [0, 4, 1][usize::from(count % 3)]).iter().sum::<u8>() == 1 && {
            let mut hand = *hand;
            hand.change(kind, 1);
            kinds(hand.kinds).any(|pair| hand.counts[pair] >= 2 && self.is_all_sets(hand, pair))
        }
    }

    /// Three runs from one tile are also three triples, so only what triples leave has to start runs.
    fn is_all_sets(&self, Held { mut counts, kinds: held, .. }: Held, pair: usize) -> bool {
        counts[pair] -= 2;
        kinds(held).all(|kind| {
            let runs = counts[kind] % 3;
            runs == 0
                || self.starts_run(kind) && counts[kind + 1].min(counts[kind + 2]) >= runs && {
                    counts[kind + 1] -= runs;
                    counts[kind + 2] -= runs;
                    true
                }
        })
    }
}

fn kinds(mask: u64) -> impl Iterator<Item = usize> {
    bits(mask).map(|bit| bit.trailing_zeros() as usize)
}

/// Alice's win is 1, a tie 0 and Bob's win -1. Seats count from 0 here.
type Value = i8;

fn win_for(seat: usize) -> Value {
    if seat.is_multiple_of(2) { 1 } else { -1 }
}

/// The values that can still matter, and the best choice so far of the seat to move.
#[derive(Clone, Copy)]
struct Window {
    low: Value,
    high: Value,
}

impl Window {
    /// Takes in the value of one of `seat`'s choices. Returns whether the others no longer matter.
    fn settles(&mut self, seat: usize, value: Value) -> bool {
        if win_for(seat) == 1 {
            self.low = self.low.max(value)
        } else {
            self.high = self.high.min(value)
        }
        self.low >= self.high
    }

    fn best_for(self, seat: usize) -> Value {
        if win_for(seat) == 1 { self.low } else { self.high }
    }
}

struct Play<'a, 'c> {
    rules: &'a Rules,
    hands: [Held; 4],
    context: &'a mut Context<'c>,
}

/// `turn` is the seat after which the next ordinary draw comes.
impl Play<'_, '_> {
    fn draw(&mut self, seat: usize, turn: usize, wall: &[Tile], window: Window) -> Result<Value, Stopped> {
        let Some((tile, wall)) = wall.split_first() else { return Ok(0) };
        if self.rules.wins_with(&self.hands[seat], tile.index()) {
            return Ok(win_for(seat));
        } else if self.rules.0.contains(Mistake::NoLastDiscard) && wall.is_empty() {
            return Ok(0);
        }
        self.hands[seat].change(tile.index(), 1);
        let value = self.discard(seat, turn, wall, window);
        self.hands[seat].change(tile.index(), -1);
        value
    }

    fn pass(&mut self, turn: usize, wall: &[Tile], window: Window) -> Result<Value, Stopped> {
        self.draw((turn + 1) % 4, (turn + 1) % 4, wall, window)
    }

    fn discard(&mut self, seat: usize, turn: usize, wall: &[Tile], mut window: Window) -> Result<Value, Stopped> {
        // Under rules that break the sizes of hands, a seat can run out of tiles.
        if self.hands[seat].kinds == 0 {
            return self.pass(turn, wall, window);
        }
        for kind in kinds(self.hands[seat].kinds) {
            self.context.visit()?;
            self.hands[seat].change(kind, -1);
            let value = self.offer(seat, kind, turn, wall, window)?;
            self.hands[seat].change(kind, 1);
            if window.settles(seat, value) {
                break;
            }
        }
        Ok(window.best_for(seat))
    }

    fn offer(
        &mut self,
        from: usize,
        kind: usize,
        turn: usize,
        wall: &[Tile],
        mut window: Window,
    ) -> Result<Value, Stopped> {
        let rules = self.rules;
        let first = if rules.0.contains(Mistake::WinByTurnOrder) { from } else { 0 };
        let mut others = (first..first + 4).map(|seat| seat % 4).filter(|&seat| seat != from);
        let may_win = |&seat: &usize| {
            !(rules.0.contains(Mistake::NoPartnerFeed) && seat == from ^ 2) && rules.wins_with(&self.hands[seat], kind)
        };
        if let Some(winner) = others.clone().find(may_win) {
            return Ok(win_for(winner));
        }
        let Some(seat) = others.find(|&seat| self.hands[seat].counts[kind] >= 2) else {
            return self.pass(turn, wall, window);
        };
        let has_three = self.hands[seat].counts[kind] >= 3;
        let pong = (!(rules.0.contains(Mistake::NoPong) || rules.0.contains(Mistake::PongNeedsExactPair) && has_three))
            .then_some((2, rules.0.contains(Mistake::PongDraws)));
        let kong =
            (has_three && !rules.0.contains(Mistake::NoKong)).then_some((3, !rules.0.contains(Mistake::KongNoDraw)));
        let is_forced = rules.0.contains(Mistake::ForcedClaim) && pong.or(kong).is_some();
        if !is_forced && self.pass(turn, wall, window).map(|value| window.settles(seat, value))? {
            return Ok(window.best_for(seat));
        }
        let turn = if rules.0.contains(Mistake::TurnIgnoresClaim) { turn } else { seat };
        for (laid_out, draws) in pong.into_iter().chain(kong) {
            self.hands[seat].change(kind, -laid_out);
            let value =
                if draws { self.draw(seat, turn, wall, window) } else { self.discard(seat, turn, wall, window) }?;
            self.hands[seat].change(kind, laid_out);
            if window.settles(seat, value) {
                break;
            }
        }
        Ok(window.best_for(seat))
    }
}

/// The verdict under the wrong rules in `which`. With none, this is what a contestant's plain search does.
pub fn verdict(deal: &Deal, which: Misreadings, context: &mut Context<'_>) -> Verdict {
    let rules = &Rules(which.variants());
    if rules.0.contains(Mistake::AlwaysTie) {
        return Verdict::Tie;
    }
    let hands = Table::new(deal).hands.0.map(|counts| {
        let mut held = Held { counts: [0; KINDS], groups: [0; 4], kinds: 0 };
        (0..KINDS).for_each(|kind| held.change(kind, counts.0[kind] as i8));
        held
    });
    for horizon in deal.wall_len().min(SHORT_WALL)..=deal.wall_len() {
        match (Play { rules, hands, context }).draw(0, 0, &deal.wall()[..horizon], Window { low: -1, high: 1 }) {
            Ok(0) => {}
            Ok(1) => return Verdict::Alice,
            Ok(_) => return Verdict::Bob,
            Err(Stopped) => return Verdict::Unknown,
        }
    }
    Verdict::Tie
}

impl Misread for Sparrow {
    fn misreadings(&self) -> &'static [Misreading] {
        &MISREADINGS
    }

    fn misreadings_combine(&self) -> bool {
        false
    }

    fn misread(&self, record: &[u8], which: Misreadings, _: Preceding, context: &mut Context<'_>) -> Option<Verdict> {
        Some(verdict(&Deal::from_record(record)?, which, context))
    }
}
