//! A plain search of a Sparrow deal, with a switch for each mistake in play. Seats count from 0 here. The numbered
//! steps are those of a turn in `docs/rules.md`.

use std::collections::HashMap;

use super::hands::{Hand, Shapes, add, kind};

/// The score of a deal with best play, as a program with this mistake works it out.
pub fn score(mistake: &str, hands: [Hand; 4], wall: &[usize]) -> Score {
    let table = Table { hands, laid_out: [0; 4], pongs: [0; 4], wall, discards: 0 };
    let mut solver = Solver { mistake, shapes: Shapes::new(mistake), wins: HashMap::new(), memo: HashMap::new() };
    solver.next_turn(table, usize::from(mistake == "seat-2-starts"))
}

/// A score is 1 if Alice wins, and -1 if Bob does.
pub type Score = i8;
pub const TIE: Score = 0;

fn win_for(seat: usize) -> Score {
    [1, -1][seat % 2]
}

fn seat_after(seat: usize) -> usize {
    (seat + 1) % 4
}

#[derive(Clone, Copy)]
struct Table<'a> {
    hands: [Hand; 4],
    /// The number of sets that each seat has laid out.
    laid_out: [u8; 4],
    /// The kinds of each seat's Pongs, as bits.
    pongs: [u64; 4],
    /// The tiles that are left to draw.
    wall: &'a [usize],
    /// The number of discards so far.
    discards: usize,
}

impl Table<'_> {
    fn lay_out(mut self, seat: usize, tiles: &[usize]) -> Self {
        tiles.iter().for_each(|&tile| self.hands[seat][tile] -= 1);
        self.laid_out[seat] += 1;
        self
    }
}

/// How a seat came to be on turn.
#[derive(Clone, Copy, PartialEq)]
enum Move {
    Draw,
    Pong,
    Kong,
}

#[derive(Clone, Copy)]
struct Turn {
    seat: usize,
    after: Move,
    drawn: Option<usize>,
    claimed: Option<usize>,
    /// The seat whose discard was claimed, and the seat that discarded first in this chain of claims.
    claimed_from: usize,
    first_discarder: usize,
}

struct Solver<'a> {
    mistake: &'a str,
    shapes: Shapes<'a>,
    /// Whether each hand seen so far wins, given its newest tile.
    wins: HashMap<(Hand, usize), bool>,
    memo: HashMap<Vec<usize>, Score>,
}

impl Solver<'_> {
    fn is(&self, name: &str) -> bool {
        self.mistake == name
    }

    /// The score that a seat wants most.
    fn goal(&self, seat: usize) -> Score {
        match (seat, self.mistake) {
            (2, "seat-3-plays-for-bob") | (3, "seat-4-plays-for-alice") => -win_for(seat),
            _ => win_for(seat),
        }
    }

    /// Starts an ordinary turn. Only a program with a mistake in its memo has a memo.
    fn next_turn(&mut self, table: Table, seat: usize) -> Score {
        let turn =
            Turn { seat, after: Move::Draw, drawn: None, claimed: None, claimed_from: seat, first_discarder: seat };
        let Some(key) = self.memo_key(&table, seat) else { return self.draw(table, turn) };
        if let Some(&score) = self.memo.get(&key) {
            return score;
        }
        let score = self.draw(table, turn);
        self.memo.insert(key, score);
        score
    }

    fn memo_key(&self, table: &Table, seat: usize) -> Option<Vec<usize>> {
        let counts = |hands: &[Hand]| hands.as_flattened().iter().map(|&count| usize::from(count)).collect::<Vec<_>>();
        let sum = |hand: Hand| (0..34).map(|tile| tile * usize::from(hand[tile])).sum();
        let mut key = match self.mistake {
            "memo-of-own-hand" => counts(&[table.hands[seat]]),
            "memo-of-own-side" => counts(&[table.hands[seat], table.hands[(seat + 2) % 4]]),
            "memo-without-seat-4" => counts(&table.hands[..3]),
            "memo-without-counts" => counts(&table.hands.map(|hand| hand.map(|count| count.min(1)))),
            "memo-of-sums" => table.hands.map(sum).to_vec(),
            "memo-without-turn" => return Some(counts(&table.hands)),
            _ => return None,
        };
        key.extend([seat, table.wall.len()]);
        Some(key)
    }

    /// Whether a seat would win with one more tile.
    fn wins_with(&mut self, table: &Table, seat: usize, tile: usize) -> bool {
        let mut hand = table.hands[seat];
        add(&mut hand, tile);
        *self.wins.entry((hand, tile)).or_insert_with(|| self.shapes.wins(&hand, tile))
            && match self.mistake {
                "open-hand-cannot-win" => table.laid_out[seat] == 0,
                "two-melds-cannot-win" => table.laid_out[seat] < 2,
                "lone-pair-cannot-win" => table.laid_out[seat] < 3,
                _ => true,
            }
    }

    /// Step 1: the seat on turn draws a tile, and may win with it.
    fn draw(&mut self, mut table: Table, turn: Turn) -> Score {
        let seat = turn.seat;
        let from_back = turn.after == Move::Kong && self.is("kong-draws-from-back");
        let Some((&tile, rest)) = (if from_back { table.wall.split_last() } else { table.wall.split_first() }) else {
            let loses = self.is("empty-wall-loses") || self.is("empty-wall-is-bobs") && win_for(seat) > TIE;
            return if loses { -win_for(seat) } else { TIE };
        };
        let skips_win_check = self.is("no-self-draw") || turn.after == Move::Kong && self.is("no-win-after-kong");
        if !skips_win_check && self.wins_with(&table, seat, tile) {
            return win_for(seat);
        }
        table.wall = rest;
        add(&mut table.hands[seat], tile);
        if rest.is_empty() && self.is("no-last-discard") {
            return TIE;
        }
        self.discard(table, Turn { drawn: Some(tile), ..turn })
    }

    /// Step 2: the seat chooses its best discard. A program that tries no discard at all is left with a loss.
    fn discard(&mut self, table: Table, turn: Turn) -> Score {
        if matches!((table.discards, self.mistake), (4, "four-discards-deep") | (6, "six-discards-deep")) {
            return TIE;
        }
        let (seat, goal) = (turn.seat, self.goal(turn.seat));
        let hand = table.hands[seat];
        let mut best = -goal;
        for tile in (0..34).filter(|&tile| hand[tile] > 0) {
            let mut next = table;
            next.hands[seat][tile] -= 1;
            if best != goal && !self.keeps(&table, turn, tile) {
                next.discards += 1;
                best = better(goal, best, self.discarded(next, turn, tile));
            }
            let kong = match self.mistake {
                "concealed-kong-allowed" if hand[tile] == 4 => table.lay_out(seat, &[tile; 4]),
                "pong-upgrade-allowed" if table.pongs[seat] >> tile & 1 == 1 => next,
                _ => continue,
            };
            best = better(goal, best, self.draw(kong, Turn { after: Move::Kong, ..turn }));
        }
        if best == -goal && self.is("never-cornered") { TIE } else { best }
    }

    /// Whether the program never tries this discard.
    fn keeps(&mut self, table: &Table, turn: Turn, tile: usize) -> bool {
        let hand = &table.hands[turn.seat];
        let others = [1, 2, 3].map(|distance| (turn.seat + distance) % 4);
        match self.mistake {
            "keeps-drawn-tile" => turn.drawn == Some(tile),
            "keeps-claimed-tile" => turn.claimed == Some(tile),
            "discards-drawn-tile" => turn.drawn.is_some_and(|drawn| drawn != tile),
            "keeps-lowest-tile" => hand[..tile].iter().all(|&count| count == 0),
            "keeps-highest-tile" => hand[tile + 1..].iter().all(|&count| count == 0),
            "keeps-pairs" => hand[tile] > 1,
            "keeps-triples" => hand[tile] > 2,
            "keeps-honors" => tile >= 27,
            "keeps-last-kind" => tile == kind("0"),
            "keeps-first-kind" => tile == kind("A1"),
            "shuns-opponents-claims" => table.hands[others[0]][tile] >= 2 || table.hands[others[2]][tile] >= 2,
            "shuns-all-waits" => others.iter().any(|&other| self.wins_with(table, other, tile)),
            _ => false,
        }
    }

    /// Steps 3 to 5: what follows a discard.
    fn discarded(&mut self, table: Table, turn: Turn, tile: usize) -> Score {
        // The deck has four of a kind, so only one seat can hold two more.
        let claimant = (0..4).find(|&seat| seat != turn.seat && table.hands[seat][tile] >= 2);
        if let Some(score) = self.win_on_discard(&table, turn, tile, claimant) {
            return score;
        }
        match claimant {
            Some(seat) => self.offer(table, turn, tile, seat),
            None => self.unclaimed(table, turn, tile),
        }
    }

    /// Step 3: the score, if the discard ends the game.
    fn win_on_discard(&mut self, table: &Table, turn: Turn, tile: usize, claimant: Option<usize>) -> Option<Score> {
        let distance = |seat: usize| (seat + 4 - turn.seat) % 4;
        let mistake = self.mistake;
        let is_checked = |seat: usize| match mistake {
            "no-partner-feed" => distance(seat) != 2,
            "no-win-on-opponent" => distance(seat) == 2,
            "only-next-wins" => distance(seat) == 1,
            "last-seat-overlooked" => distance(seat) != 3,
            "winners-above-only" => seat > turn.seat,
            "winners-below-only" => seat < turn.seat,
            "seat-4-never-wins-discard" => seat != 3,
            "seat-1-never-wins-discard" => seat != 0,
            "no-win-after-pong" => turn.after != Move::Pong,
            "no-win-on-kong-discard" => turn.after != Move::Kong,
            "claim-beats-win" => claimant.is_none_or(|claimant| claimant == seat),
            "last-discard-never-wins" => !table.wall.is_empty(),
            _ => true,
        };
        let mut winners: Vec<usize> =
            (0..4).filter(|&seat| seat != turn.seat && self.wins_with(table, seat, tile) && is_checked(seat)).collect();
        let lowest = *winners.first()?;
        match self.mistake {
            "discarder-wins" => return Some(win_for(turn.seat)),
            "contested-discard-ties" if winners.iter().any(|seat| seat % 2 != lowest % 2) => return Some(TIE),
            "win-by-turn-order" => winners.sort_by_key(|&seat| distance(seat)),
            "last-in-turn-wins" => winners.sort_by_key(|&seat| 4 - distance(seat)),
            "highest-seat-wins" => winners.reverse(),
            "partner-wins-first" => winners.sort_by_key(|&seat| distance(seat) != 2),
            "opponent-wins-first" => winners.sort_by_key(|&seat| distance(seat) == 2),
            _ => {}
        }
        Some(win_for(winners[0]))
    }

    /// Step 4: `seat`, which has the tiles to claim the discard, chooses between a Pong, a Kong and passing.
    fn offer(&mut self, table: Table, turn: Turn, tile: usize, seat: usize) -> Score {
        let distance = (seat + 4 - turn.seat) % 4;
        let (held, goal) = (table.hands[seat][tile], self.goal(seat));
        let claim = |after| Turn { seat, after, drawn: None, claimed: Some(tile), claimed_from: turn.seat, ..turn };
        let may = |after| self.may_claim(&table, turn, tile, distance, after);
        let (may_pong, may_kong) = (may(Move::Pong), held >= 3 && may(Move::Kong));
        let mut best = -goal;
        if may_pong {
            let mut next = table.lay_out(seat, &[tile; 2]);
            next.pongs[seat] |= 1 << tile;
            next.hands[seat][tile] += u8::from(self.is("pong-removes-one"));
            let go_on = if self.is("pong-draws") { Self::draw } else { Self::discard };
            best = go_on(self, next, claim(Move::Pong));
        }
        if may_kong && best != goal {
            let go_on = if self.is("kong-no-draw") { Self::discard } else { Self::draw };
            best = better(goal, best, go_on(self, table.lay_out(seat, &[tile; 3]), claim(Move::Kong)));
        }
        let must_claim = match self.mistake {
            "forced-claim" => true,
            "forced-kong" => may_kong,
            "partner-must-claim" => distance == 2,
            "opponent-must-claim" => distance != 2,
            _ => false,
        };
        if must_claim || best == goal {
            return best;
        }
        let moves_turn = self.is("pass-moves-turn");
        let passed =
            if moves_turn { self.next_turn(table, seat_after(seat)) } else { self.unclaimed(table, turn, tile) };
        better(goal, best, passed)
    }

    /// Step 5: nobody has claimed the discard, so the next turn starts.
    fn unclaimed(&mut self, table: Table, turn: Turn, tile: usize) -> Score {
        let next_seat = match self.mistake {
            "turn-ignores-claim" => seat_after(turn.first_discarder),
            "turn-follows-discarder" => seat_after(turn.claimed_from),
            "claimant-draws-next" if turn.after != Move::Draw => turn.seat,
            _ => seat_after(turn.seat),
        };
        let passed = self.next_turn(table, next_seat);
        if self.is("chow-allowed") { self.chow(table, turn, tile, passed) } else { passed }
    }

    /// Lets the next seat choose between the score `passed` and claiming the discard for a run.
    fn chow(&mut self, table: Table, turn: Turn, tile: usize, passed: Score) -> Score {
        let seat = seat_after(turn.seat);
        let mut best = passed;
        for start in (tile.saturating_sub(2)..=tile).filter(|start| *start < 27 && start % 9 < 7) {
            let in_hand: Vec<usize> = (start..start + 3).filter(|&other| other != tile).collect();
            if best != win_for(seat) && in_hand.iter().all(|&other| table.hands[seat][other] > 0) {
                best = better(win_for(seat), best, self.discard(table.lay_out(seat, &in_hand), Turn { seat, ..turn }));
            }
        }
        best
    }

    /// Whether the seat at this distance from the discarder may make a claim that it has the tiles for.
    fn may_claim(&self, table: &Table, turn: Turn, tile: usize, distance: usize, claim: Move) -> bool {
        let seat = (turn.seat + distance) % 4;
        match self.mistake {
            "no-pong" => claim != Move::Pong,
            "no-kong" => claim != Move::Kong,
            "pong-needs-exact-pair" => claim != Move::Pong || table.hands[seat][tile] == 2,
            "no-claim-from-partner" => distance != 2,
            "no-claim-from-opponent" => distance == 2,
            "no-kong-from-opponent" => claim != Move::Kong || distance == 2,
            "last-seat-never-claims" => distance != 3,
            "next-seat-never-claims" => distance != 1,
            "claimants-above-only" => seat > turn.seat,
            "honors-never-claimed" => tile < 27,
            "one-claim-each" => table.laid_out[seat] < 1,
            "two-claims-each" => table.laid_out[seat] < 2,
            "no-chain-of-claims" => turn.after != Move::Pong,
            "no-claim-after-kong" => turn.after != Move::Kong,
            "last-discard-never-claimed" => !table.wall.is_empty(),
            _ => true,
        }
    }
}

/// The score that is nearer to `goal`.
fn better(goal: Score, one: Score, other: Score) -> Score {
    if one * goal >= other * goal { one } else { other }
}
