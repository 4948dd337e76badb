//! The checker. It plays each [lemma](super::Lemma) of a [`Claim`] by the rules up to the next draw, where the lemma's
//! *hints*, which are earlier lemmas, have to cover the position. It trusts nothing of the search.

use std::cell::Cell;

use super::{Claim, Positions};
use crate::games::sparrow::rules::{BySeat, Deal, KINDS, Seat, Tile, TileCounts};

/// The steps that checking may take, for one lemma and for a whole claim. A step is a discard, a hint or a set tried.
const MAX_STEPS: (u64, u64) = (2_000_000, 200_000_000);

/// Why a claim is not accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rejection {
    /// The reason, which names the lemma and the moves.
    pub cause: String,
    /// Whether the checker gave up at a limit, so that the claim may yet be true.
    pub is_limit: bool,
}

/// A line of play on which the claim does not hold.
struct FailingLine {
    /// The moves of the line, in reverse order. Each is a seat, a verb for the message, and a tile.
    moves: Vec<(Seat, &'static str, Tile)>,
    end: End,
}

/// Why a line of play fails.
enum End {
    Because(&'static str),
    /// The true hints do not cover the position reached. The lemma with this index is a hint that covers it or is a
    /// near miss, but that itself fails.
    BadHint(usize),
}

type Checked = Result<(), FailingLine>;

fn fail(end: End) -> Checked {
    Err(FailingLine { moves: Vec::new(), end })
}

/// Returns a function that adds a move to the start of a failing line.
fn after(seat: Seat, deed: &'static str, tile: Tile) -> impl FnOnce(FailingLine) -> FailingLine {
    move |mut failure| {
        failure.moves.push((seat, deed, tile));
        failure
    }
}

/// Checks a claim about a deal.
pub fn check(claim: &Claim, deal: &Deal) -> Result<(), Rejection> {
    let refuse = |cause: String| Err(Rejection { cause, is_limit: false });
    let Some(wall) = deal.wall().get(..claim.draws) else {
        return refuse(format!("the claim is for {} draws, but the wall has {}", claim.draws, deal.wall_len()));
    };
    let check_lemma = |place: usize, is_true: &[bool]| {
        let lemma = &claim.lemmas[place];
        let checker = Checker { claim, wall, hints: &lemma.hints, is_true, steps: Cell::new(0) };
        (checker.draw(lemma.positions), checker.steps.get())
    };
    let mut is_true = Vec::new();
    let mut steps = 0;
    for place in 0..claim.lemmas.len() {
        let (result, lemma_steps) = check_lemma(place, &is_true);
        steps += lemma_steps;
        if lemma_steps > MAX_STEPS.0 || steps > MAX_STEPS.1 {
            let cause = format!(
                "lemma {place}: checking takes over {} steps for a lemma, or {} for a claim",
                MAX_STEPS.0, MAX_STEPS.1
            );
            return Err(Rejection { cause, is_limit: true });
        }
        is_true.push(result.is_ok());
    }
    let hands = BySeat(deal.hands().map(TileCounts::from_iter));
    let start = Positions { seat: Seat::FIRST, drawn: 0, sets: BySeat([3; 4]), hands, holds: hands };
    let Some(mut place) = claim.lemmas.len().checked_sub(1) else {
        return if claim.draws == 0 && !claim.wins { Ok(()) } else { refuse("the claim has no lemma".to_owned()) };
    };
    if coverage(claim, &claim.lemmas[place].positions, &start) != Coverage::Full {
        return refuse(format!("lemma {place}, the last, does not cover the deal"));
    }
    if is_true[place] {
        return Ok(());
    }
    // Keeping the moves of every false lemma would take much memory, so the lemmas to blame are played again: first the
    // last lemma, and then each false hint that a failure points to.
    while let (Err(FailingLine { moves, end }), _) = check_lemma(place, &is_true) {
        match end {
            End::BadHint(hint) => place = hint,
            End::Because(cause) => {
                let moves: String =
                    moves.iter().rev().map(|(seat, deed, tile)| format!("{seat} {deed} {tile}, ")).collect();
                return refuse(format!("lemma {place}: {moves}and {cause}"));
            }
        }
    }
    refuse(format!("lemma {place} does not check"))
}

/// How well a lemma covers some positions.
#[derive(PartialEq, Eq)]
enum Coverage {
    /// The lemma covers all of the positions.
    Full,
    /// The lemma would cover them, except that this seat of the other side may hold too many of the kind with this
    /// index.
    NearMiss(Seat, usize),
    /// The lemma differs from the positions by more than a near miss.
    Unrelated,
}

fn coverage(claim: &Claim, lemma: &Positions, positions: &Positions) -> Coverage {
    let is_alike = (lemma.seat, lemma.drawn, lemma.sets) == (positions.seat, positions.drawn, positions.sets);
    let has_enough = claim.side.seats().iter().all(|&seat| positions.hands[seat].contains(&lemma.hands[seat]))
        && claim.side.other().seats().iter().all(|&seat| positions.holds[seat].contains(&lemma.holds[seat]));
    let seats =
        claim.side.other().seats().into_iter().filter(|&seat| !lemma.hands[seat].contains(&positions.hands[seat]));
    let mut excess_kinds = seats.flat_map(|seat| {
        (0..KINDS)
            .filter(move |&kind| positions.hands[seat].0[kind] > lemma.hands[seat].0[kind])
            .map(move |kind| (seat, kind))
    });
    if !(is_alike && has_enough) {
        return Coverage::Unrelated;
    }
    match excess_kinds.next() {
        None => Coverage::Full,
        Some((seat, kind)) if excess_kinds.next().is_none() => Coverage::NearMiss(seat, kind),
        Some(_) => Coverage::Unrelated,
    }
}

/// The check of one lemma.
struct Checker<'a> {
    claim: &'a Claim,
    /// The tiles that the claim may use.
    wall: &'a [Tile],
    hints: &'a [usize],
    /// Whether each of the earlier lemmas checks.
    is_true: &'a [bool],
    steps: Cell<u64>,
}

impl Checker<'_> {
    /// Counts some steps. Returns false once there have been too many, and the result is then thrown away.
    fn may_go_on(&self, steps: usize) -> bool {
        self.steps.set(self.steps.get() + steps as u64);
        self.steps.get() <= MAX_STEPS.0
    }

    /// Whether some part of the seat's tiles, with `tile`, makes a pair and its sets.
    fn wins(&self, positions: &Positions, seat: Seat, tile: Tile) -> bool {
        let hand = positions.hands[seat].with(tile);
        let sets = positions.sets[seat];
        let with_pair = |rest: TileCounts, sets| {
            rest.kinds().any(|pair| rest.without(&[pair; 2]).is_some_and(|rest| self.has_sets(rest, sets, 0)))
        };
        let mut with_tile = (tile.index().saturating_sub(2)..=tile.index())
            .flat_map(TileCounts::sets_from)
            .filter(|set| set.contains(&tile));
        hand.without(&[tile; 2]).is_some_and(|rest| self.has_sets(rest, sets, 0))
            || sets > 0 && with_tile.any(|set| hand.without(&set).is_some_and(|rest| with_pair(rest, sets - 1)))
    }

    /// Whether `tiles` contain `sets` disjoint sets whose lowest kinds have the index `from` or a higher one.
    fn has_sets(&self, tiles: TileCounts, sets: u8, from: usize) -> bool {
        let starts_at = |low: usize| {
            TileCounts::sets_from(low)
                .any(|set| tiles.without(&set).is_some_and(|rest| self.has_sets(rest, sets - 1, low)))
        };
        sets == 0 || self.may_go_on(1) && (from..KINDS).any(|low| tiles.0[low] > 0 && starts_at(low))
    }

    fn won_by(&self, seat: Seat) -> Checked {
        if seat.side() == self.claim.side { Ok(()) } else { fail(End::Because("the other side wins")) }
    }

    fn out_of_draws(&self) -> Checked {
        if self.claim.wins { fail(End::Because("the draws run out")) } else { Ok(()) }
    }

    fn draw(&self, mut positions: Positions) -> Checked {
        let seat = positions.seat;
        let Some(&tile) = self.wall.get(positions.drawn) else { return self.out_of_draws() };
        if self.wins(&positions, seat, tile) {
            return self.won_by(seat).map_err(after(seat, "draws", tile));
        }
        positions.drawn += 1;
        (positions.hands[seat], positions.holds[seat]) =
            (positions.hands[seat].with(tile), positions.holds[seat].with(tile));
        self.discard(&positions, seat).map_err(after(seat, "draws", tile))
    }

    /// `seat` has to discard. The claim's side needs one discard that succeeds, and has to succeed against every
    /// discard of the other side.
    fn discard(&self, positions: &Positions, seat: Seat) -> Checked {
        let play =
            |tile: Tile| self.offer(&positions.less(seat, tile, 1), seat, tile).map_err(after(seat, "discards", tile));
        let mut tiles = positions.hands[seat].kinds().take_while(|_| self.may_go_on(1));
        if seat.side() != self.claim.side {
            return tiles.try_for_each(play);
        }
        tiles.fold(fail(End::Because("it has no tile to discard")), |best, tile| either(best, || play(tile)))
    }

    /// `from` has discarded `tile`, which the other seats may win on, claim or let pass.
    fn offer(&self, positions: &Positions, from: Seat, tile: Tile) -> Checked {
        if let Some(winner) = from.others().find(|&seat| self.wins(positions, seat, tile)) {
            return self.won_by(winner).map_err(after(winner, "takes", tile));
        }
        let is_open =
            |&(seat, copies): &(Seat, u8)| positions.sets[seat] > 0 && positions.hands[seat].of(tile) >= copies;
        let claims = |is_ours: bool| {
            from.others()
                .filter(move |seat| (seat.side() == self.claim.side) == is_ours)
                .flat_map(|seat| [(seat, 2), (seat, 3)])
                .filter(is_open)
        };
        let claim = |(seat, copies): (Seat, u8)| {
            let mut positions = positions.less(seat, tile, copies);
            positions.sets[seat] -= 1;
            match copies {
                2 => self.discard(&positions, seat).map_err(after(seat, "makes a Pong of", tile)),
                _ => self.reach_draw(&positions, seat).map_err(after(seat, "makes a Kong of", tile)),
            }
        };
        claims(false).try_for_each(claim)?;
        claims(true).fold(self.reach_draw(positions, from.next()), |best, ours| either(best, || claim(ours)))
    }

    /// `seat` is about to draw, so the lemma's hints have to cover the position, unless the claim's draws have run out.
    fn reach_draw(&self, positions: &Positions, seat: Seat) -> Checked {
        if positions.drawn == self.wall.len() || !self.may_go_on(self.hints.len()) {
            return self.out_of_draws();
        }
        let positions = &Positions { seat, ..*positions };
        // The tiles that a real position would have to hold to escape every `Coverage::NearMiss`. If they are more than
        // a legal hand has, then the near misses together cover every real position.
        let mut escapes = positions.holds;
        let mut end = End::Because("no hint covers the position");
        for &hint in self.hints {
            let lemma = &self.claim.lemmas[hint].positions;
            match (coverage(self.claim, lemma, positions), self.is_true[hint]) {
                (Coverage::Full, true) => return Ok(()),
                (Coverage::NearMiss(seat, kind), true) => {
                    escapes[seat].0[kind] = escapes[seat].0[kind].max(lemma.hands[seat].0[kind] + 1)
                }
                (Coverage::Unrelated, _) => {}
                (_, false) => end = End::BadHint(hint),
            }
        }
        let is_too_many = |&seat: &Seat| escapes[seat].size() > 3 * usize::from(positions.sets[seat]) + 1;
        if self.claim.side.other().seats().iter().any(is_too_many) { Ok(()) } else { fail(end) }
    }
}

/// Succeeds if either choice succeeds. If both fail, it returns the first failure if that failure ends in a bad hint,
/// and otherwise the second failure.
fn either(first: Checked, second: impl FnOnce() -> Checked) -> Checked {
    first.or_else(|first| second().map_err(|second| if matches!(first.end, End::BadHint(_)) { first } else { second }))
}

impl Positions {
    /// The positions after `seat` gives up `copies` of `tile`, which its entry in `hands` must have.
    fn less(mut self, seat: Seat, tile: Tile, copies: u8) -> Self {
        for counts in [&mut self.hands[seat], &mut self.holds[seat]] {
            counts.0[tile.index()] = counts.of(tile).saturating_sub(copies);
        }
        self
    }
}
