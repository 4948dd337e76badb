//! What the other seats do with a discard: win on it, claim it, or let it pass. The [parent module](super) explains
//! *world* and *attacker*.

use super::{Play, SeatTiles, TurnState, Won, distance};
use crate::game_core::Worlds;
use crate::games::sparrow::mutants::mutation::WrongRule::*;
use crate::games::sparrow::mutants::mutation::{Origin, WrongRule};
use crate::games::sparrow::rules::{BySeat, SUITED, Seat, Side, Tile};

impl<const WORDS: usize> Play<'_, '_, WORDS> {
    /// Offers `tile`, which `from` has discarded, to the other seats. Returns the worlds in which the attacker wins.
    pub(super) fn offer(
        &mut self,
        from: Seat,
        origin: Origin,
        tile: Tile,
        progress: TurnState<'_>,
        worlds: Worlds<WORDS>,
    ) -> Won<WORDS> {
        let book = self.book;
        let claimant = from.others().find(|&seat| self.players[seat].hand.at_least(2) & tile.bit() != 0);
        let mut wins = BySeat([Worlds::NONE; 4]);
        let mut ended = Worlds::NONE;
        for seat in from.others() {
            wins[seat] = worlds & self.wins(seat, tile);
            if wins[seat].any() {
                wins[seat] &= !(book.at(NoWinOnDiscard, seat, distance(seat, from))
                    | book.at(NoWinOnOrigin, seat, origin as usize)
                    | book.of(NoWinOnLastDiscard, seat).when(progress.wall.is_empty())
                    | book.of(ClaimBeatsWin, seat).when(claimant.is_some_and(|claimant| claimant != seat)));
                ended |= wins[seat];
            }
        }
        let won = if ended.any() { self.award(from, &wins) } else { Worlds::NONE };
        Ok(won
            | match claimant.filter(|_| (worlds & !ended).any()) {
                Some(seat) => self.claim(seat, from, origin, tile, progress, worlds & !ended)?,
                None => self.unclaimed(from, tile, progress, worlds & !ended)?,
            })
    }

    /// Decides who wins on the tile that `from` discarded, by each world's rule for breaking ties between seats.
    /// `wins` has the worlds in which each seat could win on it. Returns the worlds in which the attacker wins.
    fn award(&self, from: Seat, wins: &BySeat<Worlds<WORDS>>) -> Worlds<WORDS> {
        let by = |side: Side| wins[side.seats()[0]] | wins[side.seats()[1]];
        // The worlds in which the first seat in `order` that can win is one of the attacker's.
        let first_of = |order: [Seat; 4]| {
            order.iter().rfold(Worlds::NONE, |later, &seat| later & !wins[seat] | wins[seat].when(self.attacks(seat)))
        };
        let [next, partner, last] = [from.next(), from.partner(), from.partner().next()];
        let rulings = [
            (NextInTurnWins, first_of([next, partner, last, from])),
            (LastInTurnWins, first_of([last, partner, next, from])),
            (HighestSeatWins, first_of([3, 2, 1, 0].map(|index| Seat::ALL[index]))),
            (PartnerWins, first_of([partner, next, last, from])),
            (OpponentWins, first_of([next, last, partner, from])),
            (NobodyWins, by(self.attacker) & !by(self.attacker.other())),
            (DiscarderWins, (by(Side::Alice) | by(Side::Bob)).when(self.attacks(from))),
        ];
        // The lowest seat wins, except in the worlds that follow one of the wrong rules, where its ruling counts.
        rulings
            .into_iter()
            .fold(first_of(Seat::ALL), |won, (rule, ruling)| won ^ (won ^ ruling) & self.book.of(rule, from))
    }

    /// Plays on from a discard that nobody claims for a Pong or a Kong. In worlds that wrongly allow a Chow, the next
    /// seat may still claim it for one.
    fn unclaimed(&mut self, from: Seat, tile: Tile, progress: TurnState<'_>, worlds: Worlds<WORDS>) -> Won<WORDS> {
        let seat = from.next();
        let kind = tile.bit();
        let player = self.players[seat];
        let mut choice = self.choice(seat, worlds);
        choice.offer(Worlds::ALL, |worlds| self.next_turn(progress, worlds))?;
        for run in [7 * kind, (7 * kind) >> 1, (7 * kind) >> 2] {
            if run.count_ones() == 3 && run & !SUITED == 0 && run & !kind & !player.hand.at_least(1) == 0 {
                let rest = player.laying_out(player.hand.minus(run & !kind));
                let progress = TurnState { turn: seat, ..progress };
                choice.offer(self.book.of(MayChow, seat), |worlds| {
                    self.with(seat, rest, |play| play.discard(seat, Origin::Pong, tile, progress, worlds))
                })?;
            }
        }
        Ok(choice.outcome())
    }

    /// `seat` holds two or three copies of the discarded tile, and chooses whether to claim it.
    fn claim(
        &mut self,
        seat: Seat,
        from: Seat,
        origin: Origin,
        tile: Tile,
        progress: TurnState<'_>,
        worlds: Worlds<WORDS>,
    ) -> Won<WORDS> {
        let book = self.book;
        let player = self.players[seat];
        let kind = tile.bit();
        let at = |rule: WrongRule| book.at(rule, seat, distance(seat, from));
        let has_three = player.hand.at_least(3) & kind != 0;
        let barred = book.at(NoClaimOfKind, seat, tile.bit_index())
            | book.at(NoClaimWithMelds, seat, player.melds)
            | book.at(NoClaimOnOrigin, seat, origin as usize)
            | at(NoClaimOnLastDiscard).when(progress.wall.is_empty());
        let kong = (!(barred | at(NoKong))).when(has_three);
        let pong = !(barred | at(NoPong) | at(NoPongFromThree).when(has_three));
        let pass = !(at(MustClaim) & (pong | kong) | at(MustKong) & kong);

        let mut choice = self.choice(seat, worlds);
        choice.offer(pass & !at(PassMovesTurn), |worlds| self.unclaimed(from, tile, progress, worlds))?;
        choice
            .offer(pass & at(PassMovesTurn), |worlds| self.next_turn(TurnState { turn: seat, ..progress }, worlds))?;
        let wrong_turns = [
            (at(TurnStays), progress.turn),
            (at(TurnAfterDiscarder), from),
            (at(TurnAtClaimant), seat.partner().next()),
        ];
        let right_turn = (!(wrong_turns[0].0 | wrong_turns[1].0 | wrong_turns[2].0), seat);
        // Wrong rules differ on where a claim leaves the turn. Worlds that pick the same seat are searched together.
        for turn in Seat::ALL {
            let agreeing = wrong_turns
                .iter()
                .chain([&right_turn])
                .fold(Worlds::NONE, |all, &(worlds, picked)| all | worlds.when(picked == turn));
            if !(agreeing & choice.open).any() {
                continue;
            }
            let progress = TurnState { turn, ..progress };
            let ponged = SeatTiles { pongs: player.pongs | kind, ..player.laying_out(player.hand.minus_two(kind)) };
            let konged = player.laying_out(player.hand.minus_three(kind));
            // Each move has the worlds that allow it, the seat's tiles after it, and whether the seat then draws.
            let moves = [
                (pong & !(at(PongDraws) | at(PongKeepsTile)), ponged, false),
                (pong & at(PongDraws), ponged, true),
                (pong & at(PongKeepsTile), ponged.holding(ponged.hand.plus(kind)), false),
                (kong & !(at(KongSkipsDraw) | at(KongDrawsLast)), konged, true),
                (kong & at(KongSkipsDraw), konged, false),
            ];
            for (allowed, player, draws) in moves {
                choice.offer(allowed & agreeing, |worlds| {
                    self.with(seat, player, |play| {
                        if draws {
                            play.draw(seat, Origin::Kong, progress, worlds)
                        } else {
                            play.discard(seat, Origin::Pong, tile, progress, worlds)
                        }
                    })
                })?;
            }
            choice.offer(kong & at(KongDrawsLast) & agreeing, |worlds| {
                let mut wall = progress.wall.to_vec();
                wall.rotate_right(progress.wall.len().min(1));
                self.with(seat, konged, |play| {
                    play.draw(seat, Origin::Kong, TurnState { wall: &wall, ..progress }, worlds)
                })
            })?;
        }
        Ok(choice.outcome())
    }
}
