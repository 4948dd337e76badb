//! The walk over the game tree: draws and claims. [`discard`] has the rules that prune it.
//!
//! The search asks yes-or-no questions: can one side, the *attacker*, win within the *horizon*, which is a number of
//! draws? If not, the other side, the *defender*, counts as the winner.
//!
//! A seat has to discard, but the search may let it keep every tile. Keeping is not a legal move, but a bound on what
//! any discard can achieve: the hand then has spare tiles, wins with any part of itself, and stands for all the legal
//! hands within it. So no hand is ever under legal size.
//!
//! Each call returns the winning side and a [`Proof`], which covers more than the *present* hands, the hands that the
//! search has at this node. A proof speaks of real positions only, in which no hand has spare tiles:
//!
//! > The winner wins with any legal hands that hold `tiles`, against any legal hands in the `ranges`.
//!
//! The winner's present hands hold `tiles`, and the [ranges](super::proof::range::Range) cover the loser's present
//! hands. The winner's real hands may have other tiles too. Those tiles only give the winner more ways to win, and more
//! discards and claims, which it need not make. Every pruning rule keeps the statement above true, and a certificate's
//! lemma makes the same statement. The one exception is a defence against a [narrow](Search::ask_narrowly) attacker.
//!
//! # Void proofs
//!
//! A proof is *void* if `tiles` demands more tiles of a seat than a legal hand has. No real position holds those tiles,
//! so the statement is true whatever the rest of the proof says. A side can therefore return a void proof without any
//! search, provided that the present hand holds the tiles, which only a hand with spare tiles can. The proof says only
//! that the seat has kept too much.
//!
//! A void proof stays void on the way up the tree. Stepping back over a draw lowers the legal size by one, and the size
//! of `tiles` by at most one. Stepping back over a discard raises both by one, and over a claim by the copies that were
//! laid out. So the proof is of no use at the turn at which the seat first kept every tile, and the seat tries its real
//! discards there. The hands at the root are legal and hold `tiles`, so no reply and no certificate rests on a void
//! proof.

mod discard;

use super::memo::Memo;
use super::order::MoveHistory;
use super::order::killers::{KillerKey, Killers};
use super::proof::lemmas::LemmaStore;
use super::proof::range::Range;
use super::proof::{PAST_HORIZON, Proof, Question, Reply};
use super::seat_state::SeatState;
use crate::game_core::{Context, NODES_PER_CHECK, Stopped};
use crate::games::sparrow::certificate::Claim;
use crate::games::sparrow::rules::{BySeat, Deal, Hand, Seat, Side, Tile};

/// The position at which a search starts: legal hands, and the seat that is about to draw.
#[derive(Clone, Copy)]
pub struct SearchRoot<'a> {
    pub hands: &'a BySeat<Hand>,
    pub seat: Seat,
    /// Whether the position is known to be the start of a deal. The shortcuts `bound` and `alone` apply only to such a
    /// position.
    pub is_deal: bool,
}

impl<'a> SearchRoot<'a> {
    #[inline]
    pub fn of(deal: &'a Deal) -> Self {
        Self { hands: deal.hand_masks(), seat: Seat::FIRST, is_deal: true }
    }

    /// The sets that each seat still has to make.
    #[inline]
    pub(super) fn sets(&self) -> BySeat<u8> {
        BySeat(if self.is_deal { [3; 4] } else { self.hands.0.map(|hand| hand.size() as u8 / 3) })
    }

    fn players(&self) -> BySeat<SeatState> {
        let sets = self.sets();
        BySeat(Seat::ALL.map(|seat| SeatState::new(self.hands[seat], sets[seat])))
    }
}

/// A search that answers questions about one position. Later questions reuse what earlier ones have found.
pub struct Search<'a, 'c> {
    start: SearchRoot<'a>,
    whole_wall: &'a [Tile],
    memo: Memo<'a>,
    /// The proofs that are kept for a certificate, if one is being made.
    lemmas: Option<LemmaStore>,
    /// The proof behind the last reply.
    root: Proof,
    question: Question,
    /// The attacker, if the question is [narrow](Self::ask_narrowly).
    pub(super) narrow_side: Option<Side>,
    pub(super) killers: Killers,
    pub(super) history: MoveHistory,
    pub(super) context: &'a mut Context<'c>,
    /// The node count at which the current question, or the current discard, is given up.
    pub(super) last_node: u64,
    /// The wall up to the horizon.
    pub(super) wall: &'a [Tile],
    pub(super) players: BySeat<SeatState>,
}

impl<'a, 'c> Search<'a, 'c> {
    /// Creates a search. If `proving` is true, it keeps its proofs, so that [`Search::claim`] can give them for a
    /// certificate.
    pub fn new(start: SearchRoot<'a>, wall: &'a [Tile], proving: bool, context: &'a mut Context<'c>) -> Self {
        Self {
            start,
            whole_wall: wall,
            memo: Memo::new(wall, proving, context),
            lemmas: proving.then(|| LemmaStore::new(context.cache)),
            root: Proof::NOTHING,
            question: Question { attacker: Side::Alice, horizon: 0 },
            narrow_side: None,
            killers: Killers::new(wall.len()),
            history: MoveHistory::new(wall.len()),
            context,
            last_node: 0,
            wall,
            players: start.players(),
        }
    }

    /// The nodes that the context has counted so far.
    pub fn nodes(&self) -> u64 {
        self.context.effort.nodes
    }

    /// The answer to `question`, or `None` if the search needs more than `budget` nodes.
    pub fn ask(&mut self, question: Question, budget: u64) -> Result<Option<Reply>, Stopped> {
        (self.question, self.wall) = (question, &self.whole_wall[..usize::from(question.horizon)]);
        self.last_node = self.nodes().saturating_add(budget);
        let mut proof = Proof::NOTHING;
        let Ok(winner) = self.draw(self.start.seat, 0, &mut proof) else {
            self.players = self.start.players();
            return if self.is_over() { Err(Stopped) } else { Ok(None) };
        };
        self.root = proof;
        Ok(Some(if proof.draws == PAST_HORIZON { Reply::Holds } else { Reply::Wins(winner) }))
    }

    /// The same as [`Self::ask`] for an attacker that tries only its most promising discards.
    ///
    /// The attacker's win is exact, because its proof is made of the attacker's own proofs alone, and those proofs
    /// answer every move of the defender. The defender's proofs are not true statements here, so the cache keeps them
    /// apart, and [`Reply::Holds`] says only that no win was found.
    pub fn ask_narrowly(&mut self, question: Question, budget: u64) -> Result<Option<Reply>, Stopped> {
        self.narrow_side = Some(question.attacker);
        let reply = self.ask(question, budget);
        self.narrow_side = None;
        Ok(reply?.map(|reply| if reply == Reply::Wins(question.attacker) { reply } else { Reply::Holds }))
    }

    /// The last reply as a certificate's [`Claim`], if the search is proving.
    pub fn claim(&self, reply: Reply) -> Option<Claim> {
        let (side, draws) = match reply {
            Reply::Wins(side) => (side, self.root.draws),
            Reply::Holds => (self.question.attacker.other(), self.question.horizon),
        };
        Some(self.lemmas.as_ref()?.claim(side, reply != Reply::Holds, draws.into(), self.root.hints))
    }

    /// Whether the whole search has to stop, and not only the current question or discard.
    pub(super) fn is_over(&self) -> bool {
        self.context.is_over() || self.lemmas.as_ref().is_some_and(LemmaStore::is_full)
    }

    /// Counts a node. Every [`NODES_PER_CHECK`] nodes, it fails if `last_node` is reached or the whole search is over.
    #[inline]
    fn visit(&mut self) -> Result<(), Stopped> {
        self.context.effort.nodes += 1;
        let is_due = self.nodes().is_multiple_of(NODES_PER_CHECK);
        if is_due && (self.nodes() >= self.last_node || self.is_over()) { Err(Stopped) } else { Ok(()) }
    }

    /// Merges `proof`, which answers one more of the loser's choices, into `all`.
    #[inline]
    pub(super) fn include(&mut self, all: &mut Proof, proof: &Proof) {
        for seat_in_side in 0..2 {
            all.tiles[seat_in_side] = all.tiles[seat_in_side].union(proof.tiles[seat_in_side]);
            all.used[seat_in_side] |= proof.used[seat_in_side];
            all.ranges[seat_in_side] = all.ranges[seat_in_side].intersection(&proof.ranges[seat_in_side]);
        }
        all.draws = all.draws.max(proof.draws);
        all.hints = self.lemmas.as_mut().map_or(0, |lemmas| lemmas.union(all.hints, proof.hints));
    }

    /// The proof of a game that is over, whatever the losers hold. Their ranges still stop at the tiles that they could
    /// have kept, so that the ranges stay quick to shrink.
    #[inline]
    pub(super) fn game_over_proof(&self, winner: Side, draws: u8) -> Proof {
        Proof {
            ranges: winner.other().seats().map(|seat| Range::new(self.players[seat].could_hold, Hand::EMPTY)),
            draws,
            ..Proof::NOTHING
        }
    }

    /// The proof for a game that ends because `seat` wins on `tile`.
    pub(super) fn win_on(&self, seat: Seat, tile: Tile, drawn: usize) -> Proof {
        let mut proof = self.game_over_proof(seat.side(), drawn as u8);
        let part = self.players[seat].hand.winning_part(self.players[seat].sets, tile);
        *proof.tiles_of(seat) = part;
        proof.mark_used(seat, part.at_least(1));
        proof
    }

    /// Searches the position in which `seat` is about to draw, and `drawn` tiles have left the wall. Returns the
    /// winner, and writes its proof to `proof`.
    pub(super) fn draw(&mut self, seat: Seat, drawn: usize, proof: &mut Proof) -> Result<Side, Stopped> {
        let Some(&tile) = self.wall.get(drawn) else {
            *proof = self.game_over_proof(self.question.attacker.other(), PAST_HORIZON);
            return Ok(self.question.attacker.other());
        };
        self.visit()?;
        if self.players[seat].waits() & tile.bit() != 0 {
            *proof = self.win_on(seat, tile, drawn + 1);
            self.lemmas.iter_mut().for_each(|lemmas| lemmas.add(&self.players, seat, drawn, proof));
            return Ok(seat.side());
        }
        let effort = &mut self.context.effort;
        let keys = self
            .memo
            .is_worth_looking_up(self.wall.len() - drawn, effort)
            .then(|| self.memo.keys(&self.players, seat, drawn, self.narrow_side.is_some(), effort));
        if let Some(keys) = &keys
            && let Some(winner) = self.memo.recall(keys, &self.players, self.question, proof, effort)
        {
            return Ok(winner);
        }
        let before = self.players[seat];
        self.players[seat] = before.with(tile);
        let winner = self.discard(seat, drawn + 1, proof)?;
        self.players[seat] = before;
        if winner == seat.side() {
            if proof.draws != PAST_HORIZON {
                let used = proof.used[seat.within_side()];
                self.history.count_needs(seat, &proof.tiles_of(seat).only(used));
            }
            // The wall supplies one copy of the tile, so the seat needs one less beforehand.
            *proof.tiles_of(seat) = proof.tiles_of(seat).minus(tile.bit());
            proof.used[seat.within_side()] &= proof.tiles_of(seat).at_least(1);
        } else {
            proof.range(seat).before_drawing(tile);
            proof.range(seat).bar_wins(tile.bit(), seat, &before, &mut self.history);
        }
        self.lemmas.iter_mut().for_each(|lemmas| lemmas.add(&self.players, seat, drawn, proof));
        if let Some(keys) = &keys {
            self.memo.record(keys, &self.players, self.question, winner, proof, &mut self.context.effort);
        }
        Ok(winner)
    }

    /// Searches the position in which `seat` may claim `tile`. If `next` is given, `seat` may also pass, and then
    /// `next` draws. Returns the winner, and whether `seat` wins by claiming.
    pub(super) fn offer(
        &mut self,
        seat: Seat,
        tile: Tile,
        drawn: usize,
        next: Option<Seat>,
        proof: &mut Proof,
    ) -> Result<(Side, bool), Stopped> {
        self.visit()?;
        let before = self.players[seat];
        let mut losses = Proof::NOTHING;
        let killer_key = KillerKey::of_offer(&self.players, seat, drawn, tile);
        // Each choice is the number of copies to lay out, and 0 is a pass. A win by passing needs fewer tiles, and its
        // proof may cover the other discards too, so passing goes first unless a claim last won here.
        for copies in if self.killers.get(killer_key, tile.bit()).is_some() { [2, 3, 0] } else { [0, 2, 3] } {
            let winner = match (copies, next) {
                (0, Some(next)) => self.draw(next, drawn, proof)?,
                (2 | 3, _) if before.hand.at_least(copies) & tile.bit() != 0 => {
                    self.players[seat] = before.laying_out(tile, copies);
                    if copies == 2 { self.discard(seat, drawn, proof)? } else { self.draw(seat, drawn, proof)? }
                }
                _ => continue,
            };
            self.players[seat] = before;
            if winner == seat.side() {
                if next.is_some() {
                    self.killers.set(killer_key, if copies == 0 { Tile::BLANK } else { tile });
                }
                (0..copies).for_each(|_| proof.add(seat, tile));
                proof.mark_used(seat, if copies > 0 { tile.bit() } else { 0 });
                return Ok((winner, copies > 0));
            }
            proof.range(seat).before_giving_up(tile, copies);
            self.include(&mut losses, proof);
        }
        *proof = losses;
        Ok((seat.side().other(), false))
    }
}
