//! A plain search that plays many variants at once.
//!
//! Every call takes the worlds in which its position arises, and returns those in which the attacker then forces a win.
//! Variants agree on most of the tree, so that costs little more than playing one. It shares no pruning with the tuned
//! search, which is unsound under wrong rules.

mod claims;

use std::collections::HashMap;

use super::slip::Rule::*;
use super::slip::{Key, Origin, Rule, Rulebook, copies};
use crate::game_core::{Context, Stopped, Worlds};
use crate::games::sparrow::rules::{BySeat, Hand, Seat, Side, Tile, bits};

/// Hands whose waits are remembered. A short deal has a few dozen.
const REMEMBERED: usize = 128;

/// One seat's tiles.
#[derive(Clone, Copy)]
struct Player {
    hand: Hand,
    /// The [waits](Rulebook::waits) of `hand`, once they are needed.
    waits: Option<u64>,
    /// The kinds that it has laid out in Pongs.
    pongs: u64,
    melds: usize,
}

impl Player {
    fn holding(self, hand: Hand) -> Self {
        Self { hand, waits: None, ..self }
    }

    fn laying_out(self, hand: Hand) -> Self {
        Self { melds: self.melds + 1, ..self.holding(hand) }
    }
}

/// What play depends on beside the hands.
#[derive(Clone, Copy)]
struct Clock<'a> {
    wall: &'a [Tile],
    /// The seat after which the next ordinary draw comes.
    turn: Seat,
    discards: usize,
}

/// A seat's choice among moves, in each world.
struct Choice<const WORDS: usize> {
    worlds: Worlds<WORDS>,
    /// Where the seat wants the attacker to win.
    attacks: Worlds<WORDS>,
    /// Where no move so far gives it what it wants.
    open: Worlds<WORDS>,
}

impl<const WORDS: usize> Choice<WORDS> {
    /// Tries a move in the open worlds that `allow` it.
    #[inline]
    fn offer(&mut self, allow: Worlds<WORDS>, play: impl FnOnce(Worlds<WORDS>) -> Won<WORDS>) -> Result<(), Stopped> {
        let worlds = self.open & allow;
        if worlds.any() {
            self.open &= !(worlds & !(play(worlds)? ^ self.attacks));
        }
        Ok(())
    }

    fn outcome(&self) -> Worlds<WORDS> {
        self.worlds & (self.attacks ^ self.open)
    }
}

/// The worlds in which the attacker wins.
type Won<const WORDS: usize> = Result<Worlds<WORDS>, Stopped>;

/// One deal, under one rulebook.
pub struct Play<'a, 'c, const WORDS: usize> {
    book: &'a Rulebook<WORDS>,
    context: &'a mut Context<'c>,
    attacker: Side,
    players: BySeat<Player>,
    waits: [(Hand, u64); REMEMBERED],
    /// Hands with a last tile, and the worlds in which they win.
    wins: [(Hand, Tile, Worlds<WORDS>); REMEMBERED],
    /// The kind of key, if it keeps a careless memo. All worlds then have to be one.
    key: Option<Key>,
    memo: HashMap<([Hand; 4], usize), Worlds<WORDS>>,
}

/// Where a hand is remembered, with a tile or without.
fn slot(hand: Hand, kind: u64) -> usize {
    let hash = (hand.at_least(1) ^ hand.at_least(2) << 24 ^ hand.at_least(3) << 12)
        .wrapping_add(kind << 5)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (hash >> 57) as usize % REMEMBERED
}

/// How many seats after `seat` the `other` sits.
fn distance(seat: Seat, other: Seat) -> usize {
    (other.index() + 4 - seat.index()) % 4
}

impl<'a, 'c, const WORDS: usize> Play<'a, 'c, WORDS> {
    pub fn new(book: &'a Rulebook<WORDS>, hands: [Hand; 4], key: Option<Key>, context: &'a mut Context<'c>) -> Self {
        let players = BySeat(hands.map(|hand| Player { hand, waits: None, pongs: 0, melds: 0 }));
        Self {
            book,
            context,
            attacker: Side::Alice,
            players,
            waits: [(Hand::EMPTY, 0); REMEMBERED],
            wins: [(Hand::EMPTY, Tile::BLANK, Worlds::NONE); REMEMBERED],
            key,
            memo: HashMap::new(),
        }
    }

    /// Those of `worlds` in which Alice wins, and those in which Bob does.
    pub fn winners(
        &mut self,
        first: Seat,
        wall: &[Tile],
        mut worlds: Worlds<WORDS>,
    ) -> Result<[Worlds<WORDS>; 2], Stopped> {
        let mut winners = [Worlds::NONE; 2];
        for side in [Side::Alice, Side::Bob] {
            self.attacker = side;
            self.memo.clear();
            winners[side as usize] =
                self.draw(first, Origin::Draw, Clock { wall, turn: first, discards: 0 }, worlds)?;
            worlds &= !winners[side as usize];
        }
        Ok(winners)
    }

    fn attacks(&self, seat: Seat) -> bool {
        seat.side() == self.attacker
    }

    fn choice(&self, seat: Seat, worlds: Worlds<WORDS>) -> Choice<WORDS> {
        Choice {
            worlds,
            attacks: Worlds::ALL.when(self.attacks(seat)) ^ self.book.of(PlaysForOthers, seat),
            open: worlds,
        }
    }

    /// Runs `play` while `seat` is this player.
    #[inline]
    fn with(&mut self, seat: Seat, player: Player, play: impl FnOnce(&mut Self) -> Won<WORDS>) -> Won<WORDS> {
        let before = std::mem::replace(&mut self.players[seat], player);
        let won = play(self);
        self.players[seat] = before;
        won
    }

    #[inline]
    fn waits(&mut self, seat: Seat) -> u64 {
        let Player { hand, waits, .. } = &mut self.players[seat];
        *waits.get_or_insert_with(|| {
            let known = &mut self.waits[slot(*hand, 0)];
            if known.0 != *hand {
                *known = (*hand, self.book.waits(*hand));
            }
            known.1
        })
    }

    /// The worlds in which `seat` wins on `tile`, wherever that comes from.
    #[inline(always)]
    fn wins(&mut self, seat: Seat, tile: Tile) -> Worlds<WORDS> {
        if self.waits(seat) & tile.bit() == 0 {
            return Worlds::NONE;
        }
        self.wins_on_wait(seat, tile)
    }

    fn wins_on_wait(&mut self, seat: Seat, tile: Tile) -> Worlds<WORDS> {
        let (Player { hand, melds, .. }, book) = (self.players[seat], self.book);
        let known = &mut self.wins[slot(hand, tile.bit())];
        if (known.0, known.1) != (hand, tile) {
            *known = (hand, tile, book.wins(hand, tile));
        }
        known.2 & !(book.at(NoWinOnKind, seat, tile.position()) | book.at(NoWinWithMelds, seat, melds))
    }

    /// The worlds in which the attacker wins because `seat` finds the wall empty.
    #[inline]
    fn ending(&self, seat: Seat, worlds: Worlds<WORDS>) -> Worlds<WORDS> {
        worlds & self.book.of(EmptyWallLoses, seat).when(!self.attacks(seat))
    }

    /// The next seat in turn draws.
    fn go_on(&mut self, clock: Clock<'_>, worlds: Worlds<WORDS>) -> Won<WORDS> {
        let seat = clock.turn.next();
        self.draw(seat, Origin::Draw, Clock { turn: seat, ..clock }, worlds)
    }

    fn draw(&mut self, seat: Seat, origin: Origin, clock: Clock<'_>, worlds: Worlds<WORDS>) -> Won<WORDS> {
        let Some((&tile, wall)) = clock.wall.split_first().filter(|_| worlds.any()) else {
            return Ok(self.ending(seat, worlds));
        };
        let Some(key) = self.key else { return self.take(seat, origin, tile, Clock { wall, ..clock }, worlds) };
        let key = self.key_of(key, seat, wall.len());
        if let Some(&won) = self.memo.get(&key) {
            return Ok(won);
        }
        let won = self.take(seat, origin, tile, Clock { wall, ..clock }, worlds)?;
        self.memo.insert(key, won);
        Ok(won)
    }

    /// `seat` has drawn `tile`.
    #[inline(always)]
    fn take(&mut self, seat: Seat, origin: Origin, tile: Tile, clock: Clock<'_>, worlds: Worlds<WORDS>) -> Won<WORDS> {
        let book = self.book;
        let barred = book.of(NoWinOnDraw, seat)
            | book.at(NoWinAtDepth, seat, clock.discards.min(20))
            | book.of(NoWinAfterKong, seat).when(origin == Origin::Kong);
        let wins = worlds & self.wins(seat, tile) & !barred;
        let rest = worlds & !wins & !book.of(NoLastDiscard, seat).when(clock.wall.is_empty());
        let player = self.players[seat].holding(self.players[seat].hand.plus(tile.bit()));
        Ok(wins.when(self.attacks(seat))
            | self.with(seat, player, |play| play.discard(seat, origin, tile, clock, rest))?)
    }

    fn key_of(&self, key: Key, seat: Seat, left: usize) -> ([Hand; 4], usize) {
        let part = |other: Seat| {
            let hand = self.players[other].hand;
            let sum =
                || (1..=4).flat_map(|count| Tile::each(hand.at_least(count))).map(|tile| tile.index() as u64).sum();
            match key {
                Key::OwnHand if other != seat => Hand::EMPTY,
                Key::OwnSide if other.side() != seat.side() => Hand::EMPTY,
                Key::FirstThreeHands if other.index() == 3 => Hand::EMPTY,
                Key::KindsWithoutCounts => Hand::EMPTY.plus(hand.at_least(1)),
                Key::SumsOfTiles => Hand::EMPTY.plus(sum()),
                _ => hand,
            }
        };
        (
            Seat::ALL.map(part),
            match key {
                Key::HandsAlone => 0,
                Key::HandsAndSeat => seat.index(),
                _ => 4 * left + seat.index(),
            },
        )
    }

    /// `seat` has just drawn or claimed `new`, and has to discard.
    fn discard(
        &mut self,
        seat: Seat,
        origin: Origin,
        new: Tile,
        clock: Clock<'_>,
        worlds: Worlds<WORDS>,
    ) -> Won<WORDS> {
        let (book, player) = (self.book, self.players[seat]);
        let (hand, held) = (player.hand, player.hand.at_least(1));
        let worlds = worlds & !book.at(TiesAtDepth, seat, clock.discards.min(20));
        // Under rules that break the sizes of hands, a seat can run out of tiles.
        if held == 0 || !worlds.any() {
            return self.go_on(clock, worlds);
        }
        self.context.visit()?;
        let mut choice = self.choice(seat, worlds);
        choice.open &= !book.of(NeverCornered, seat).when(!self.attacks(seat));

        let may_chow = (worlds & book.of(MayChow, seat.next())).any();
        let mut wanted = if may_chow { self.players[seat.next()].hand.set_waits() } else { 0 };
        // Once the wall is empty, every tile that nobody can take ends the game alike. Most nodes are such, and end here.
        let ends = clock.wall.is_empty().then(|| self.ending(clock.turn.next(), worlds));
        if let Some(won) = ends.filter(|_| !book.restricts_discards && self.has_idle(seat, held & !wanted)) {
            choice.offer(Worlds::ALL, |worlds| Ok(won & worlds))?;
            if !choice.open.any() {
                return Ok(choice.outcome());
            }
        }
        for other in seat.others() {
            wanted |= self.waits(other) | self.players[other].hand.at_least(2);
        }
        let idle = if ends.is_some_and(|won| !(choice.open & !(won ^ choice.attacks)).any()) { !wanted } else { 0 };
        // The attacker's best hope is a tile that somebody takes, and the defender's is one that nobody does.
        let first = if self.attacks(seat) { wanted } else { !wanted };
        let clock = Clock { discards: clock.discards + 1, ..clock };
        for tile in Tile::each(held & !idle & first).chain(Tile::each(held & !idle & !first)) {
            let allowed = if book.restricts_discards { !self.keeps(seat, origin, new, tile) } else { Worlds::ALL };
            let rest = player.holding(hand.minus(tile.bit()));
            choice.offer(allowed, |worlds| match ends {
                _ if wanted & tile.bit() != 0 => {
                    self.with(seat, rest, |play| play.offer(seat, origin, tile, clock, worlds))
                }
                Some(won) => Ok(won & worlds),
                None => self.with(seat, rest, |play| play.go_on(clock, worlds)),
            })?;
            if !choice.open.any() {
                return Ok(choice.outcome());
            }
        }

        let kongs = [(MayKongConcealed, hand.at_least(4)), (MayUpgradePong, held & player.pongs)];
        for (rule, kinds) in kongs.into_iter().filter(|_| origin != Origin::Pong) {
            for kind in bits(kinds) {
                let rest = player.laying_out(hand.minus_two(kind).minus_two(kind));
                choice.offer(book.of(rule, seat), |worlds| {
                    self.with(seat, rest, |play| play.draw(seat, Origin::Kong, clock, worlds))
                })?;
            }
        }
        Ok(choice.outcome())
    }

    /// True only if one of these kinds is idle: no other seat can win on it or claim it. It works out no waits.
    #[inline]
    fn has_idle(&self, seat: Seat, mut kinds: u64) -> bool {
        let mut unknown = 0;
        for other in seat.others() {
            let Player { hand, waits, .. } = &self.players[other];
            kinds &= !(hand.at_least(2) | waits.unwrap_or(0));
            unknown |= if waits.is_some() { 0 } else { hand.at_least(1) };
        }
        Tile::each(kinds).any(|tile| self.book.near[tile.position()] & unknown == 0)
    }

    /// The worlds in which `seat` never thinks of discarding `tile`.
    fn keeps(&mut self, seat: Seat, origin: Origin, new: Tile, tile: Tile) -> Worlds<WORDS> {
        let (book, hand, kind) = (self.book, self.players[seat].hand, tile.bit());
        let of = |rule: Rule, applies: bool| book.of(rule, seat).when(applies);
        let mut keeps = book.at(KeepsKind, seat, tile.position())
            | book.at(KeepsCopies, seat, copies(hand, kind))
            | of(if origin == Origin::Pong { KeepsClaimed } else { KeepsDrawn }, tile == new)
            | of(DiscardsDrawn, origin != Origin::Pong && tile != new)
            | of(KeepsLowest, hand.at_least(1) & (kind - 1) == 0)
            | of(KeepsHighest, hand.at_least(1) < 2 * kind);
        for other in seat.others() {
            let hand = self.players[other].hand;
            keeps |= book.at(KeepsClaimable, seat, distance(seat, other)).when(hand.at_least(2) & kind != 0);
            if self.waits(other) & kind != 0 {
                keeps |= book.at(KeepsWait, seat, distance(seat, other)) & self.wins(other, tile);
            }
        }
        keeps
    }
}
