//! A game in progress, as the library and `explain --moves` play it.

use std::fmt;
use std::str::FromStr;

use crate::game_core::Verdict;
use crate::games::sparrow::rules::{BySeat, Deal, Phase, Seat, Step, Table, Tile, TileCounts};
use crate::input::{Error, printable};

/// A choice in Sparrow. It parses from, and displays as, a tile's name, `pass`, `pong` or `kong`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Move {
    /// Give up a concealed tile.
    Discard(Tile),
    /// Let a discard go that could be claimed.
    Pass,
    /// Lay out two tiles with the discard.
    Pong,
    /// Lay out three tiles with the discard, and draw.
    Kong,
}

impl Move {
    /// Converts a step to a move. Returns `None` for a draw, which is not a choice.
    pub(crate) fn of(step: Step) -> Option<Self> {
        match step {
            Step::Draw => None,
            Step::Discard(tile) => Some(Self::Discard(tile)),
            Step::Pass => Some(Self::Pass),
            Step::Pong => Some(Self::Pong),
            Step::Kong => Some(Self::Kong),
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Discard(tile) => tile.fmt(f),
            Self::Pass => f.pad("pass"),
            Self::Pong => f.pad("pong"),
            Self::Kong => f.pad("kong"),
        }
    }
}

impl FromStr for Move {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let word = [Self::Pass, Self::Pong, Self::Kong]
            .into_iter()
            .find(|word| word.to_string().eq_ignore_ascii_case(text.trim()));
        let unknown = || Error::invalid(None, format!("`{}` is not a tile, `pass`, `pong` or `kong`", printable(text)));
        word.or_else(|| text.parse().ok().map(Self::Discard)).ok_or_else(unknown)
    }
}

/// A Sparrow game at a point where some seat has a choice, or at its end. Draws and wins happen by themselves.
///
/// ```
/// use umpire::{Deal, Move, Options, Position, Solver, Verdict};
///
/// let deal: Deal = "A1 A1 A1 A2 A2 A2 A3 A3 A3 A8
///                   B1 B1 B1 B2 B2 B2 B3 B3 B3 B4
///                   B4 B5 B5 B5 B6 B6 B6 B8 B8 B8
///                   Z Z Z F F F S S S N
///                   1 N"
///     .parse()?;
/// let solver = Solver::new(&Options::default())?;
/// let mut position = Position::new(&deal);
/// let values = solver.values(&position);
/// assert_eq!(values[0].0, "A1".parse::<Move>()?);
/// assert_eq!(values[0].1.verdict, Verdict::Tie);
/// assert_eq!(solver.best_play(&position).unwrap().len(), 1);
///
/// assert!(position.play(Move::Pong).is_err());
/// position.play("N".parse()?)?;
/// assert_eq!(position.verdict(), Some(Verdict::Bob));
/// # Ok::<(), umpire::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Position {
    deal: Deal,
    /// Every step so far, with the draws.
    steps: Vec<Step>,
    hands: BySeat<TileCounts>,
    drawn: usize,
    phase: Phase,
}

impl Position {
    /// A deal after seat 1's first draw.
    pub fn new(deal: &Deal) -> Self {
        let Table { hands, phase, .. } = Table::new(deal);
        let mut position = Self { deal: deal.clone(), steps: Vec::new(), hands, drawn: 0, phase };
        position.step(Step::Draw);
        position
    }

    pub(crate) fn table(&self) -> Table<'_> {
        Table { hands: self.hands, wall: &self.deal.wall()[self.drawn..], phase: self.phase }
    }

    pub(crate) fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Takes a step, if it is legal.
    fn step(&mut self, step: Step) {
        if let Some(next) = self.table().play(step) {
            (self.hands, self.drawn, self.phase) = (next.hands, self.deal.wall_len() - next.wall.len(), next.phase);
            self.steps.push(step);
        }
    }

    /// The seat to move, from 1 to 4, unless the game is over.
    pub fn seat(&self) -> Option<usize> {
        self.table().mover().ok().map(|seat| seat.index() + 1)
    }

    /// How the game has ended, if it has.
    pub fn verdict(&self) -> Option<Verdict> {
        self.table().mover().err()
    }

    /// The concealed tiles of seats 1 to 4, in order.
    pub fn hands(&self) -> [Vec<Tile>; 4] {
        self.hands.0.map(|hand| hand.tiles().collect())
    }

    /// How many tiles have left the wall.
    pub fn drawn(&self) -> usize {
        self.drawn
    }

    /// The legal moves.
    pub fn moves(&self) -> Vec<Move> {
        self.table().moves().into_iter().filter_map(Move::of).collect()
    }

    /// Makes a move, and the draw after it if there is one.
    ///
    /// # Errors
    /// If the move is not legal. The position then stays as it was.
    pub fn play(&mut self, choice: Move) -> Result<(), Error> {
        let step = self.table().moves().into_iter().find(|&step| Move::of(step) == Some(choice));
        self.step(step.ok_or_else(|| Error::invalid(None, self.why_illegal(choice)))?);
        self.step(Step::Draw);
        Ok(())
    }

    /// The message that says why `choice` is not legal.
    fn why_illegal(&self, choice: Move) -> String {
        let hand = |seat: Seat| self.hands[seat].tiles().map(|tile| tile.to_string()).collect::<Vec<_>>().join(" ");
        match (self.phase, choice) {
            (Phase::Discard(seat), Move::Discard(tile)) => format!("{seat} has no {tile}; it holds {}", hand(seat)),
            (Phase::Discard(seat), _) => format!("no claim is open; {seat} has to discard one of {}", hand(seat)),
            (Phase::Claim { seat, tile, .. }, Move::Kong) => format!("{seat} has two {tile}, and a Kong takes three"),
            (Phase::Claim { seat, tile, .. }, _) => {
                format!("{seat} may claim {tile}, so `pass`, `pong` or `kong` comes first")
            }
            (Phase::Won(seat), _) => format!("the game is over: {seat} has won"),
            _ => "the game is over: the wall is empty".to_owned(),
        }
    }
}
