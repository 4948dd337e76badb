//! The result of a case.

use std::fmt;
use std::num::{NonZeroU8, NonZeroU32};

/// Who wins a case. It displays as the judge's phrase, such as `Alice win`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// Sparrow: seats 1 and 3 can force a win.
    Alice,
    /// Sparrow: seats 2 and 4 can force a win.
    Bob,
    /// Sparrow: neither side can.
    Tie,
    /// Tic-tac-toe: the first player completes the first line.
    White,
    /// Tic-tac-toe: the second player does.
    Blue,
    /// Tic-tac-toe: nobody completes a line.
    Draw,
    /// The search ran out of time. It is never a guess.
    Unknown,
}

impl Verdict {
    /// Every verdict, each at the index that it casts to.
    pub(crate) const ALL: [Self; 7] =
        [Self::Alice, Self::Bob, Self::Tie, Self::White, Self::Blue, Self::Draw, Self::Unknown];

    /// The word in CSV and JSON reports, such as `alice`.
    pub fn name(self) -> &'static str {
        ["alice", "bob", "tie", "white", "blue", "draw", "unknown"][self as usize]
    }

    /// The judge's phrase, such as `Alice win`.
    pub fn phrase(self) -> &'static str {
        ["Alice win", "Bob win", "tie", "Branco ganhou", "Azul ganhou", "Empate", "unknown"][self as usize]
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.phrase())
    }
}

/// A verdict, with the facts that reports list beside it. It is eight bytes, so it is returned in a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Answer {
    /// Who wins.
    pub verdict: Verdict,
    /// Sparrow's N.
    pub wall: Option<u8>,
    /// The cube's n.
    pub size: Option<NonZeroU8>,
    /// The move, from 1, that completes the cube's first line, if the context asked for details.
    pub winning_move: Option<NonZeroU32>,
}
