//! The record of a deal under best play: each event, the table after it, and the value of the other choices.

use super::best_play::{Valuation, Value, best_play, values, with_half_the_time};
use super::position::{Move, Position};
use crate::game_core::{Context, Detail, Verdict};
use crate::games::sparrow::rules::{BySeat, COPIES, Deal, Phase, Seat, Step, Table, Tile, TileCounts};

/// The table at one moment. Unlike a [`Table`], it also has the sets that each seat has laid out.
#[derive(Clone)]
pub struct Scene {
    pub hands: BySeat<TileCounts>,
    pub laid_out: BySeat<Vec<Vec<Tile>>>,
    /// How many tiles have left the wall.
    pub drawn: usize,
    pub phase: Phase,
}

impl Scene {
    fn table<'a>(&self, deal: &'a Deal) -> Table<'a> {
        Table { hands: self.hands, wall: &deal.wall()[self.drawn..], phase: self.phase }
    }

    /// The tiles that would complete a seat's hand.
    pub fn waits(&self, seat: Seat) -> Vec<Tile> {
        let hand = self.hands[seat];
        Tile::all().filter(|&tile| hand.of(tile) < COPIES && hand.with(tile).wins()).collect()
    }

    /// The legal moves, with no values yet.
    fn choices(&self, deal: &Deal) -> Vec<Choice> {
        let table = self.table(deal);
        let choice = |step| {
            let winner = if let Phase::Won(seat) = table.play(step)?.phase { Some(seat) } else { None };
            Some(Choice { step, name: Move::of(step)?, winner, value: None })
        };
        table.moves().into_iter().filter_map(choice).collect()
    }
}

/// What a seat does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Deed {
    /// It draws this tile. The number is the tile's position in the wall, from 1.
    Draw(Tile, usize),
    FindWallEmpty,
    Discard(Tile),
    /// It answers the discard of this tile with a pass, a Pong or a Kong.
    Answer(Move, Tile),
}

/// A legal move, and what it leads to.
#[derive(Clone, Copy)]
pub struct Choice {
    step: Step,
    /// The same step as the user would name it.
    pub name: Move,
    /// The seat that wins on this discard at once.
    pub winner: Option<Seat>,
    /// `None` if the value was not asked for.
    pub value: Option<Value>,
}

/// One step of play.
pub struct Event {
    pub seat: Seat,
    pub deed: Deed,
    pub before: Scene,
    pub after: Scene,
    /// Every move that the seat had, the one that it made included. A draw has none.
    pub choices: Vec<Choice>,
}

impl Event {
    /// The move that the seat chose. A draw is not a choice.
    pub fn played(&self) -> Option<Move> {
        match self.deed {
            Deed::Discard(tile) => Some(Move::Discard(tile)),
            Deed::Answer(answer, _) => Some(answer),
            Deed::Draw(..) | Deed::FindWallEmpty => None,
        }
    }

    /// The winning hand, if this event ends the game with a win.
    pub fn win(&self) -> Option<Win> {
        let Phase::Won(seat) = self.after.phase else { return None };
        let (sets, pair) = self.after.hands[seat].split()?;
        Some(Win {
            seat,
            discard: if let Deed::Discard(tile) = self.deed { Some(tile) } else { None },
            concealed: sets.into_iter().map(Vec::from).chain([vec![pair; 2]]).collect(),
            laid_out: self.after.laid_out[seat].clone(),
        })
    }
}

/// A winning hand, split into its sets.
pub struct Win {
    pub seat: Seat,
    /// The discard that completes the hand. `None` if the seat drew its last tile.
    pub discard: Option<Tile>,
    /// The sets, and then the pair.
    pub concealed: Vec<Vec<Tile>>,
    pub laid_out: Vec<Vec<Tile>>,
}

/// Plays `steps`, which have to be legal, from `start`. Returns an event for each.
fn play(deal: &Deal, start: &Scene, steps: &[Step]) -> Vec<Event> {
    let take = |scene: &mut Scene, &step: &Step| {
        let table = scene.table(deal);
        let (seat, next) = (table.mover().ok()?, table.play(step)?);
        let before = scene.clone();
        (scene.hands, scene.drawn, scene.phase) = (next.hands, deal.wall_len() - next.wall.len(), next.phase);
        let deed = match (step, table.phase) {
            (Step::Discard(tile), _) => Deed::Discard(tile),
            (_, Phase::Claim { tile, .. }) => Deed::Answer(Move::of(step)?, tile),
            _ => table.wall.first().map_or(Deed::FindWallEmpty, |&tile| Deed::Draw(tile, scene.drawn)),
        };
        if let Deed::Answer(claim @ (Move::Pong | Move::Kong), tile) = deed {
            scene.laid_out[seat].push(vec![tile; if claim == Move::Kong { 4 } else { 3 }]);
        }
        Some(Event { seat, deed, choices: before.choices(deal), before, after: scene.clone() })
    };
    steps.iter().scan(start.clone(), take).collect()
}

/// Everything that an explanation shows.
pub struct Story {
    pub deal: Deal,
    /// The table before the first draw.
    pub dealt: Scene,
    /// The user's moves, with the draws around them.
    pub given: Vec<Event>,
    /// The value of the table after those moves.
    pub value: Value,
    /// Best play from there. It is empty if the game is over, or if time ran out.
    pub best: Vec<Event>,
    /// The table at the first choice after the user's moves, or at the end if the game has no such choice.
    pub first_choice: Scene,
    /// The moves at that table. They can have values even if best play was not found.
    pub first_moves: Vec<Choice>,
}

impl Story {
    pub fn new(deal: Deal, moves: &[&str]) -> Result<Self, String> {
        let mut position = Position::new(&deal);
        for (number, word) in (1..).zip(moves) {
            word.parse()
                .and_then(|choice| position.play(choice))
                .map_err(|error| format!("--moves: move {number}: {error}"))?;
        }
        let Table { hands, phase, .. } = Table::new(&deal);
        let dealt = Scene { hands, laid_out: BySeat::default(), drawn: 0, phase };
        let mut given = play(&deal, &dealt, position.steps());
        let first_choice = given.last().map_or(&dealt, |event| &event.after).clone();
        if moves.is_empty() {
            // Seat 1's first draw then belongs to best play.
            given.clear();
        }
        let value = Value { verdict: Verdict::Unknown, by_draw: None };
        Ok(Self { first_moves: first_choice.choices(&deal), deal, dealt, given, value, best: Vec::new(), first_choice })
    }

    /// The table from which best play starts.
    pub fn start(&self) -> &Scene {
        self.given.last().map_or(&self.dealt, |event| &event.after)
    }

    /// Whether the user's moves have ended the game.
    pub fn is_over_at_start(&self) -> bool {
        matches!(self.start().phase, Phase::Won(_) | Phase::Tie)
    }

    /// Sets `value` and `best`. Finding the verdict may use all of the time. Finding the fewest draws, and then the
    /// line of play, may each use half of the time that is left.
    pub fn find_best_play(&mut self, context: &mut Context<'_>) {
        let start = self.start().table(&self.deal);
        if let Err(verdict) = start.mover() {
            self.value.verdict = verdict;
            return;
        }
        let mut valuation = Valuation::new(start, self.start().drawn);
        let found = valuation.finish(&mut with_half_the_time(context));
        let found = if valuation.value.verdict == Verdict::Unknown { valuation.finish(context) } else { found };
        self.value = valuation.value;
        if let Ok(steps) = found.and_then(|found| best_play(start, found, &mut with_half_the_time(context))) {
            self.best = play(&self.deal, self.start(), &steps);
        }
    }

    /// Finds the values of the moves that best play passes over. The text shows only the moves at the first choice and
    /// the claims that are declined, so those are valued first. A page shows all the others too. The text's moves then
    /// get only half of the time, so that one hard move does not leave all the later ones unknown.
    pub fn evaluate_choices(&mut self, detail: Detail, context: &mut Context<'_>) {
        let has_no_line = self.best.is_empty();
        let mut for_text = Vec::new();
        let mut for_page = Vec::new();
        for (index, event) in self.best.iter_mut().filter(|event| event.played().is_some()).enumerate() {
            let played = event.played();
            for choice in &mut event.choices {
                if played == Some(choice.name) {
                    // A move of best play has the same value as the game.
                    choice.value = Some(self.value);
                } else if index == 0 || played == Some(Move::Pass) {
                    for_text.push((&event.before, choice));
                } else {
                    for_page.push((&event.before, choice));
                }
            }
        }
        if has_no_line {
            for_text.extend(self.first_moves.iter_mut().map(|choice| (&self.first_choice, choice)));
        }
        if detail == Detail::ForText || for_page.is_empty() {
            fill_values(&self.deal, for_text, context);
        } else {
            fill_values(&self.deal, for_text, &mut with_half_the_time(context));
            // Later choices go first, because they have less of the wall to search.
            for_page.reverse();
            fill_values(&self.deal, for_page, context);
        }
        if let Some(first) = self.best.iter().find(|event| event.played().is_some()) {
            self.first_moves.clone_from(&first.choices);
        }
    }
}

/// Finds the value of each choice, which comes with the table at which it is made.
fn fill_values(deal: &Deal, choices: Vec<(&Scene, &mut Choice)>, context: &mut Context<'_>) {
    let (valuations, choices): (Vec<_>, Vec<_>) = choices
        .into_iter()
        .filter_map(|(scene, choice)| Some((Valuation::new(scene.table(deal).play(choice.step)?, scene.drawn), choice)))
        .unzip();
    for (choice, value) in choices.into_iter().zip(values(valuations, context)) {
        choice.value = Some(value);
    }
}
