//! The walk over the game tree, and the rules that prune it.
//!
//! It asks yes-or-no questions: can the *attacker* win before the horizon? Otherwise the defender has "won".
//!
//! It plays a wider game than Sparrow, in which a hand may hold spare tiles and wins with any part of itself. On hands
//! of the legal size that is Sparrow. In the wider game **more tiles never hurt**: they add discards, claims and wins,
//! every discard and claim is optional, and a forced win is a win for that hand's own side.
//!
//! Each call returns the winning side and a [`Proof`] with the tiles that it used, and so proves more than it was asked:
//!
//! > The winner wins with any hands that hold those tiles, against any hands within the loser's present ones.
//!
//! Every rule below keeps that statement true.

use super::memo::Memo;
use super::order::{Order, latest};
use super::player::Player;
use super::proof::{PAST_HORIZON, Proof};
use super::question::{Position, Question, Reply};
use super::team::{Role, Team};
use crate::game::{Context, NODES_PER_CHECK, Stopped};
use crate::games::sparrow::rules::{BySeat, Seat, Side, Tile};

/// A question gets help once it has taken this many nodes, which is long beside waking a thread.
const NODES_ALONE: u64 = 4096;
/// With fewer draws left, a discard is tried sooner than it is marked for the team.
const DRAWS_TO_SHARE: usize = 4;

/// Questions about one position. Later ones profit from the earlier.
pub struct Search<'a, 'c> {
    start: Position,
    whole_wall: &'a [Tile],
    memo: Memo<'a>,
    order: Order,
    role: Role<'a>,
    context: &'a mut Context<'c>,
    question: Question,
    /// The node count at which the question was asked, and at which it is given up.
    nodes: std::ops::Range<u64>,
    /// The wall up to the horizon.
    wall: &'a [Tile],
    players: BySeat<Player>,
}

impl<'a, 'c> Search<'a, 'c> {
    #[inline]
    pub fn new(start: Position, wall: &'a [Tile], context: &'a mut Context<'c>) -> Self {
        Self {
            start,
            whole_wall: wall,
            memo: Memo::new(wall, context),
            order: Order::default(),
            role: Role::Alone,
            context,
            question: Question { attacker: Side::Alice, horizon: 0 },
            nodes: 0..0,
            wall,
            players: start.players,
        }
    }

    /// The answer, or `None` if that takes more than `budget` nodes.
    pub fn ask(&mut self, question: Question, budget: u64) -> Result<Option<Reply>, Stopped> {
        (self.question, self.wall) = (question, &self.whole_wall[..usize::from(question.horizon)]);
        self.nodes = self.context.effort.nodes..self.context.effort.nodes.saturating_add(budget);
        let mut proof = Proof::NOTHING;
        let winner = self.draw(self.start.seat, 0, &mut proof);
        let (helpers_answer, helpers_nodes) = self.role.dismiss();
        self.context.effort.nodes += helpers_nodes;
        self.context.effort.helped += helpers_nodes;
        match winner {
            Ok(winner) => Ok(Some(if proof.draws == PAST_HORIZON { Reply::Holds } else { Reply::Wins(winner) })),
            Err(Stopped) => {
                self.players = self.start.players;
                if helpers_answer.is_none() && self.context.is_over() { Err(Stopped) } else { Ok(helpers_answer) }
            }
        }
    }

    /// Counts a node.
    #[inline]
    fn visit(&mut self) -> Result<(), Stopped> {
        self.context.effort.nodes += 1;
        if self.context.effort.nodes.is_multiple_of(NODES_PER_CHECK) { self.check_in() } else { Ok(()) }
    }

    /// Sees whether to stop, and whether there is help to be had.
    #[cold]
    fn check_in(&mut self) -> Result<(), Stopped> {
        let nodes = self.context.effort.nodes;
        if nodes >= self.nodes.end || self.role.is_over(NODES_PER_CHECK) || self.context.is_over() {
            return Err(Stopped);
        }
        if nodes - self.nodes.start >= NODES_ALONE
            && self.memo.is_on()
            && let Some(crew) = self.context.crew.filter(|crew| crew.has_idle_thread())
        {
            // A helper starts from what its leader has learnt about the order of discards.
            let (start, wall, question, order) =
                (self.start, self.whole_wall.to_vec(), self.question, self.order.clone());
            self.role.recruit(crew, move |role, context| {
                Search { role, order, ..Search::new(start, &wall, context) }.ask(question, u64::MAX).ok()?
            });
        }
        Ok(())
    }

    /// `seat` is about to draw, and `drawn` tiles have left the wall.
    fn draw(&mut self, seat: Seat, drawn: usize, proof: &mut Proof) -> Result<Side, Stopped> {
        let Some(&tile) = self.wall.get(drawn) else {
            *proof = Proof::SURVIVAL;
            return Ok(self.question.attacker.other());
        };
        self.visit()?;
        if self.players[seat].waits() & tile.bit() != 0 {
            *proof = self.win_on(seat, tile, drawn + 1);
            return Ok(seat.side());
        }
        let effort = &mut self.context.effort;
        let is_covered = self.memo.covers(self.wall.len() - drawn, effort);
        let keys = is_covered.then(|| self.memo.keys(&self.players, seat, drawn, effort));
        if let Some(keys) = &keys
            && let Some(winner) = self.memo.recall(keys, &self.players, self.question, proof, effort)
        {
            return Ok(winner);
        }
        let before = self.players[seat];
        self.players[seat] = Player::new(before.hand.plus(tile.bit()), before.sets);
        let winner = self.discard(seat, drawn + 1, proof)?;
        self.players[seat] = before;
        if winner == seat.side() {
            // The wall supplies one such tile.
            *proof.of(seat) = proof.of(seat).minus(tile.bit());
        }
        if let Some(keys) = &keys {
            self.memo.record(keys, self.question, winner, proof, &mut self.context.effort);
        }
        Ok(winner)
    }

    /// What `seat` needs to win on `tile`.
    fn win_on(&self, seat: Seat, tile: Tile, drawn: usize) -> Proof {
        let mut proof = Proof { draws: drawn as u8, ..Proof::NOTHING };
        *proof.of(seat) = self.players[seat].hand.winning_part(self.players[seat].sets, tile);
        proof
    }

    /// `seat` has to discard.
    fn discard(&mut self, seat: Seat, drawn: usize, proof: &mut Proof) -> Result<Side, Stopped> {
        let (us, partner) = (seat.side(), seat.partner());
        let hand = self.players[seat].hand;
        let held = hand.at_least(1);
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
            *proof = self.win_on(partner, tile, drawn);
            proof.add(seat, tile);
            return Ok(us);
        }

        let mut losses = Proof::NOTHING;
        let mut helpful = held & self.players[partner].claims();
        if let Some(tile) = self.order.killer(seat, drawn, helpful & !fatal) {
            if self.try_discard(seat, tile, drawn, false, proof)? {
                return Ok(us);
            }
            (losses, helpful) = (*proof, helpful ^ tile.bit());
        }

        // Try keeping every tile, which is at least as good as any discard that the partner does not take.
        let can_wait = held & !fatal != 0;
        let keeping_wins = can_wait && self.draw(seat.next(), drawn, proof)? == us;
        let (candidates, unneeded) = if keeping_wins {
            // A tile that the win does not use, and that no opponent can take, can go without changing anything.
            let unneeded = hand.beyond(proof.of(seat));
            let spare = unneeded & !(fatal | self.players[low].claims() | self.players[high].claims());
            if spare != 0 {
                self.order.forget_killer(seat, drawn);
                proof.add(seat, latest(&self.wall[..drawn], spare));
                return Ok(us);
            }
            (held, unneeded)
        } else if can_wait {
            // The opponents let any other discard pass, and then face no more than the hands they have just beaten.
            losses.include(proof);
            (helpful | partner_waits, 0)
        } else {
            (held, 0)
        };

        let (mut left, mut put_off) = (candidates & !fatal, 0);

        // A discard that has just won here will probably win again, so threads try it together and part further down.
        let mut may_put_off = self.order.killer(seat, drawn, left).is_none();
        while left | put_off != 0 {
            let choice = [left & unneeded, left].into_iter().find(|&tiles| tiles != 0).unwrap_or(put_off);
            let tile = self.order.best(seat, drawn, choice);
            let is_new = left & tile.bit() != 0;
            (left, put_off) = (left & !tile.bit(), put_off & !tile.bit());
            let mut mark = None;
            if let Some(team) = self.role.team().filter(|_| self.wall.len() - drawn >= DRAWS_TO_SHARE) {
                let its_mark = Team::mark_of(&self.players, seat, drawn, tile);
                if team.begin(its_mark) {
                    mark = Some(its_mark);
                } else if is_new && may_put_off {
                    put_off |= tile.bit();
                    continue;
                }
            }

            may_put_off = true;
            let wins = self.try_discard(seat, tile, drawn, keeping_wins, proof);
            if let Some((team, mark)) = self.role.team().zip(mark) {
                team.end(mark);
            }
            if wins? {
                return Ok(us);
            }
            losses.include(proof);
        }
        for tile in Tile::each(candidates & fatal) {
            losses.include(&self.win_on(if low_waits & tile.bit() != 0 { low } else { high }, tile, drawn));
        }
        *proof = losses;
        Ok(us.other())
    }

    /// Whether `seat` wins by discarding `tile`, on which nobody wins. Unless `may_pass`, only a claim counts.
    #[inline]
    fn try_discard(
        &mut self,
        seat: Seat,
        tile: Tile,
        drawn: usize,
        may_pass: bool,
        proof: &mut Proof,
    ) -> Result<bool, Stopped> {
        let before = self.players[seat];
        self.players[seat] = before.without(tile);
        // Only three other copies exist, so at most one seat can claim.
        let winner = match seat.others().find(|&other| self.players[other].claims() & tile.bit() != 0) {
            Some(claimant) => self.offer(claimant, tile, drawn, may_pass.then_some(seat.next()), proof)?,
            None => self.draw(seat.next(), drawn, proof)?,
        };
        self.players[seat] = before;
        if winner == seat.side() {
            self.order.reward(seat, drawn, tile);
            proof.add(seat, tile);
        }
        Ok(winner == seat.side())
    }

    /// `seat` may claim `tile`. If there is a `next` seat, it may also let that one draw.
    fn offer(
        &mut self,
        seat: Seat,
        tile: Tile,
        drawn: usize,
        next: Option<Seat>,
        proof: &mut Proof,
    ) -> Result<Side, Stopped> {
        self.visit()?;
        let before = self.players[seat];
        let mut losses = Proof::NOTHING;
        for count in [2, 3] {
            if before.hand.at_least(count) & tile.bit() == 0 {
                break;
            }
            let rest = if count == 2 { before.hand.minus_two(tile.bit()) } else { before.hand.minus_three(tile.bit()) };
            self.players[seat] = Player::new(rest, before.sets - 1);
            let winner = if count == 2 { self.discard(seat, drawn, proof) } else { self.draw(seat, drawn, proof) }?;
            self.players[seat] = before;
            if winner == seat.side() {
                (0..count).for_each(|_| proof.add(seat, tile));
                return Ok(winner);
            }
            losses.include(proof);
        }
        if let Some(next) = next {
            if self.draw(next, drawn, proof)? == seat.side() {
                return Ok(seat.side());
            }
            losses.include(proof);
        }
        *proof = losses;
        Ok(seat.side().other())
    }
}
