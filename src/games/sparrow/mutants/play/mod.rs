//! A plain search that plays many variants of the rules at once. Each variant is a *world*, which is one bit of
//! [`Worlds`].
//!
//! The deal is searched once for each side, which is then the *attacker*. Each step of the search takes the worlds in
//! which its position arises, and returns the worlds in which the attacker then forces a win. Variants agree on most of
//! the tree, so playing them all costs little more than playing one. This search shares no pruning with the tuned
//! search, whose pruning is unsound under wrong rules.

mod claims;

use std::collections::HashMap;

use super::mutation::WrongRule::*;
use super::mutation::{MemoKeyBug, Origin, Rulebook, WrongRule, copies};
use crate::game_core::{Context, Stopped, Worlds};
use crate::games::sparrow::rules::{BySeat, Hand, Seat, Side, Tile, bits};

/// The size of the caches of waits and wins. A short deal has a few dozen different hands.
const CACHE_SLOTS: usize = 128;

/// One seat's tiles.
#[derive(Clone, Copy)]
struct SeatTiles {
    hand: Hand,
    /// The kinds that the seat may [wait](Rulebook::waits) for, or `None` until they are first needed.
    waits: Option<u64>,
    /// The kinds that the seat has laid out in Pongs.
    pongs: u64,
    /// How many sets the seat has laid out.
    melds: usize,
}

impl SeatTiles {
    /// The hand together with the tiles of its Pongs.
    fn with_pongs(self) -> Hand {
        self.hand.plus(self.pongs).plus(self.pongs).plus(self.pongs)
    }

    /// The seat with `hand` as its concealed tiles.
    fn holding(self, hand: Hand) -> Self {
        Self { hand, waits: None, ..self }
    }

    /// The seat after it lays out one more set, which leaves it `hand`.
    fn laying_out(self, hand: Hand) -> Self {
        Self { melds: self.melds + 1, ..self.holding(hand) }
    }
}

/// The state of a game, apart from the hands.
#[derive(Clone, Copy)]
struct TurnState<'a> {
    wall: &'a [Tile],
    /// The seat after which the next ordinary draw comes.
    turn: Seat,
    /// How many discards have been made.
    discards: usize,
}

/// A seat's choice among moves, in each world.
struct Choice<const WORDS: usize> {
    worlds: Worlds<WORDS>,
    /// The worlds in which the seat wants the attacker to win.
    attacks: Worlds<WORDS>,
    /// The worlds in which no move tried so far gives the seat the result that it wants.
    open: Worlds<WORDS>,
}

impl<const WORDS: usize> Choice<WORDS> {
    /// Tries a move in the open worlds that `allow` it. A world stops being open if the move gives the seat the result
    /// that it wants there.
    #[inline]
    fn offer(&mut self, allow: Worlds<WORDS>, play: impl FnOnce(Worlds<WORDS>) -> Won<WORDS>) -> Result<(), Stopped> {
        let worlds = self.open & allow;
        if worlds.any() {
            self.open &= !(worlds & !(play(worlds)? ^ self.attacks));
        }
        Ok(())
    }

    /// The worlds in which the attacker wins, given the moves tried so far.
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
    /// Whether some world in play follows [`SplitsPongs`].
    splits_pongs: bool,
    players: BySeat<SeatTiles>,
    /// A cache of hands and their waits, indexed by [`slot`].
    waits: [(Hand, u64); CACHE_SLOTS],
    /// A cache of the worlds in which a hand wins on a tile, indexed by [`slot`].
    wins: [(Hand, Tile, Worlds<WORDS>); CACHE_SLOTS],
    /// What is wrong with the memo's key, if the variant keeps a faulty memo. Only one world can then be played.
    key_bug: Option<MemoKeyBug>,
    memo: HashMap<u64, Worlds<WORDS>>,
}

/// The cache slot of a hand with the extra tile `kind`, or of the hand alone if `kind` is 0.
fn slot(hand: Hand, kind: u64) -> usize {
    let hash = (hand.at_least(1) ^ hand.at_least(2) << 24 ^ hand.at_least(3) << 12)
        .wrapping_add(kind << 5)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (hash >> 57) as usize % CACHE_SLOTS
}

/// How many seats after `seat` the `other` sits.
fn distance(seat: Seat, other: Seat) -> usize {
    (other.index() + 4 - seat.index()) % 4
}

impl<'a, 'c, const WORDS: usize> Play<'a, 'c, WORDS> {
    pub fn new(
        book: &'a Rulebook<WORDS>,
        hands: [Hand; 4],
        key_bug: Option<MemoKeyBug>,
        context: &'a mut Context<'c>,
    ) -> Self {
        let players = BySeat(hands.map(|hand| SeatTiles { hand, waits: None, pongs: 0, melds: 0 }));
        Self {
            book,
            context,
            attacker: Side::Alice,
            splits_pongs: false,
            players,
            waits: [(Hand::EMPTY, 0); CACHE_SLOTS],
            wins: [(Hand::EMPTY, Tile::BLANK, Worlds::NONE); CACHE_SLOTS],
            key_bug,
            memo: HashMap::new(),
        }
    }

    /// The subsets of `worlds` in which Alice wins and in which Bob wins, when `first` draws first.
    pub fn winners(
        &mut self,
        first: Seat,
        wall: &[Tile],
        mut worlds: Worlds<WORDS>,
    ) -> Result<[Worlds<WORDS>; 2], Stopped> {
        self.splits_pongs = (worlds & self.book.of(SplitsPongs, first)).any();
        let mut winners = [Worlds::NONE; 2];
        for side in [Side::Alice, Side::Bob] {
            self.attacker = side;
            self.memo.clear();
            winners[side as usize] =
                self.draw(first, Origin::Draw, TurnState { wall, turn: first, discards: 0 }, worlds)?;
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

    /// Runs `play` with the tiles of `seat` replaced by `player`, and then restores them.
    #[inline]
    fn with(&mut self, seat: Seat, player: SeatTiles, play: impl FnOnce(&mut Self) -> Won<WORDS>) -> Won<WORDS> {
        let before = std::mem::replace(&mut self.players[seat], player);
        let won = play(self);
        self.players[seat] = before;
        won
    }

    #[inline]
    fn waits(&mut self, seat: Seat) -> u64 {
        match self.players[seat].waits {
            Some(waits) => waits,
            None => self.find_waits(seat),
        }
    }

    fn find_waits(&mut self, seat: Seat) -> u64 {
        let player = self.players[seat];
        // The waits of the hand with its Pongs include those of the hand alone, so they serve for all worlds.
        let hand = if self.splits_pongs { player.with_pongs() } else { player.hand };
        let known = &mut self.waits[slot(hand, 0)];
        if known.0 != hand {
            *known = (hand, self.book.waits(hand));
        }
        self.players[seat].waits = Some(known.1);
        known.1
    }

    /// The worlds in which `seat` wins on `tile`, whether the tile is drawn or discarded.
    #[inline(always)]
    fn wins(&mut self, seat: Seat, tile: Tile) -> Worlds<WORDS> {
        if self.waits(seat) & tile.bit() == 0 {
            return Worlds::NONE;
        }
        self.wins_on_wait(seat, tile)
    }

    fn wins_on_wait(&mut self, seat: Seat, tile: Tile) -> Worlds<WORDS> {
        let player = self.players[seat];
        let book = self.book;
        let mut wins = self.completes(player.hand, tile);
        if self.splits_pongs && player.pongs != 0 {
            wins |= self.completes(player.with_pongs(), tile) & book.of(SplitsPongs, seat);
        }
        wins & !(book.at(NoWinOnKind, seat, tile.bit_index()) | book.at(NoWinWithMelds, seat, player.melds))
    }

    /// The worlds in which `tile` completes `hand`.
    fn completes(&mut self, hand: Hand, tile: Tile) -> Worlds<WORDS> {
        let known = &mut self.wins[slot(hand, tile.bit())];
        if (known.0, known.1) != (hand, tile) {
            *known = (hand, tile, self.book.wins(hand, tile));
        }
        known.2
    }

    /// The worlds in which the attacker wins because `seat` finds the wall empty.
    #[inline]
    fn won_at_empty_wall(&self, seat: Seat, worlds: Worlds<WORDS>) -> Worlds<WORDS> {
        worlds & self.book.of(EmptyWallLoses, seat).when(!self.attacks(seat))
    }

    /// The next seat in turn draws.
    fn next_turn(&mut self, progress: TurnState<'_>, worlds: Worlds<WORDS>) -> Won<WORDS> {
        let seat = progress.turn.next();
        self.draw(seat, Origin::Draw, TurnState { turn: seat, ..progress }, worlds)
    }

    /// `seat` draws the next wall tile, if there is one. A variant with a faulty memo consults the memo first.
    fn draw(&mut self, seat: Seat, origin: Origin, progress: TurnState<'_>, worlds: Worlds<WORDS>) -> Won<WORDS> {
        let Some((&tile, wall)) = progress.wall.split_first().filter(|_| worlds.any()) else {
            return Ok(self.won_at_empty_wall(seat, worlds));
        };
        let Some(key_bug) = self.key_bug else {
            return self.take(seat, origin, tile, TurnState { wall, ..progress }, worlds);
        };
        let key = key_bug.key(BySeat(self.players.0.map(|player| player.hand)), seat, wall.len());
        if let Some(&won) = self.memo.get(&key) {
            return Ok(won);
        }
        let won = self.take(seat, origin, tile, TurnState { wall, ..progress }, worlds)?;
        self.memo.insert(key, won);
        Ok(won)
    }

    /// `seat` has drawn `tile`, and either wins on it or goes on to discard.
    #[inline(always)]
    fn take(
        &mut self,
        seat: Seat,
        origin: Origin,
        tile: Tile,
        progress: TurnState<'_>,
        worlds: Worlds<WORDS>,
    ) -> Won<WORDS> {
        let book = self.book;
        let barred = book.of(NoWinOnDraw, seat)
            | book.at(NoWinAtDepth, seat, progress.discards.min(20))
            | book.of(NoWinAfterKong, seat).when(origin == Origin::Kong);
        let wins = worlds & self.wins(seat, tile) & !barred;
        let rest = worlds & !wins & !book.of(NoLastDiscard, seat).when(progress.wall.is_empty());
        let player = self.players[seat].holding(self.players[seat].hand.plus(tile.bit()));
        Ok(wins.when(self.attacks(seat))
            | self.with(seat, player, |play| play.discard(seat, origin, tile, progress, rest))?)
    }

    /// `seat` has just drawn or claimed `new`, and chooses a discard. In some worlds it may make a Kong from its own
    /// hand instead.
    fn discard(
        &mut self,
        seat: Seat,
        origin: Origin,
        new: Tile,
        progress: TurnState<'_>,
        worlds: Worlds<WORDS>,
    ) -> Won<WORDS> {
        let book = self.book;
        let player = self.players[seat];
        let hand = player.hand;
        let held = player.hand.at_least(1);
        let worlds = worlds & !book.at(TiesAtDepth, seat, progress.discards.min(20));
        // Under rules that break the sizes of hands, a seat can run out of tiles.
        if held == 0 || !worlds.any() {
            return self.next_turn(progress, worlds);
        }
        self.context.visit()?;
        let mut choice = self.choice(seat, worlds);
        choice.open &= !book.of(NeverCornered, seat).when(!self.attacks(seat));

        // `wanted` collects the kinds that another seat may win on or claim. Any other kind is *idle*.
        let may_chow = (worlds & book.of(MayChow, seat.next())).any();
        let mut wanted = if may_chow { self.players[seat.next()].hand.set_waits() } else { 0 };
        // Once the wall is empty, every idle discard ends the game in the same way. Most nodes have an idle tile, and
        // return here.
        let idle_result = progress.wall.is_empty().then(|| self.won_at_empty_wall(progress.turn.next(), worlds));
        if let Some(won) = idle_result.filter(|_| !book.restricts_discards && self.has_idle(seat, held & !wanted)) {
            choice.offer(Worlds::ALL, |worlds| Ok(won & worlds))?;
            if !choice.open.any() {
                return Ok(choice.outcome());
            }
        }
        for other in seat.others() {
            wanted |= self.waits(other) | self.players[other].hand.at_least(2);
        }
        // Idle tiles are skipped if they end the game with a result that the seat wants in no open world.
        let skipped =
            if idle_result.is_some_and(|won| !(choice.open & !(won ^ choice.attacks)).any()) { !wanted } else { 0 };
        // The likeliest good moves come first: wanted tiles for the attacker, and idle tiles for the defender.
        let first = if self.attacks(seat) { wanted } else { !wanted };
        let progress = TurnState { discards: progress.discards + 1, ..progress };
        for tile in Tile::each(held & !skipped & first).chain(Tile::each(held & !skipped & !first)) {
            let allowed = if book.restricts_discards { !self.keeps(seat, origin, new, tile) } else { Worlds::ALL };
            let rest = player.holding(hand.minus(tile.bit()));
            choice.offer(allowed, |worlds| match idle_result {
                _ if wanted & tile.bit() != 0 => {
                    self.with(seat, rest, |play| play.offer(seat, origin, tile, progress, worlds))
                }
                Some(won) => Ok(won & worlds),
                None => self.with(seat, rest, |play| play.next_turn(progress, worlds)),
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
                    self.with(seat, rest, |play| play.draw(seat, Origin::Kong, progress, worlds))
                })?;
            }
        }
        Ok(choice.outcome())
    }

    /// Returns true only if one of `kinds` is idle: no other seat can win on it or claim it. For speed, it uses only
    /// the waits that are known already.
    #[inline]
    fn has_idle(&self, seat: Seat, mut kinds: u64) -> bool {
        let mut unknown = 0;
        for other in seat.others() {
            let SeatTiles { hand, waits, pongs, .. } = &self.players[other];
            kinds &= !(hand.at_least(2) | waits.unwrap_or(0));
            unknown |= if waits.is_some() { 0 } else { hand.at_least(1) | pongs };
        }
        Tile::each(kinds).any(|tile| self.book.near[tile.bit_index()] & unknown == 0)
    }

    /// The worlds in which a wrong rule forbids `seat` to discard `tile`. It has just drawn or claimed `new`.
    fn keeps(&mut self, seat: Seat, origin: Origin, new: Tile, tile: Tile) -> Worlds<WORDS> {
        let book = self.book;
        let hand = self.players[seat].hand;
        let kind = tile.bit();
        let of = |rule: WrongRule, applies: bool| book.of(rule, seat).when(applies);
        let mut keeps = book.at(KeepsKind, seat, tile.bit_index())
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
