//! The result of a case.

use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;

use strum::{EnumCount, EnumMessage, IntoStaticStr, VariantArray};

use crate::input::{Error, printable};

/// Who wins a case. It displays as the judge's phrase, and parses from that or from its [name](Verdict::name).
/// With the feature `json`, serde reads and writes a verdict as its name.
///
/// ```
/// use umpire::Verdict;
///
/// assert_eq!(Verdict::Alice.to_string(), "Alice win");
/// assert_eq!(["Alice win".parse(), "alice".parse()], [Ok(Verdict::Alice), Ok(Verdict::Alice)]);
/// assert!("Alice wins".parse::<Verdict>().is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumCount, EnumMessage, IntoStaticStr, VariantArray)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// Sparrow: seats 1 and 3 can force a win.
    #[strum(message = "Alice win")]
    Alice,
    /// Sparrow: seats 2 and 4 can force a win.
    #[strum(message = "Bob win")]
    Bob,
    /// Sparrow: neither side can.
    Tie,
    /// Tic-tac-toe: the first player completes the first line.
    #[strum(message = "Branco ganhou")]
    White,
    /// Tic-tac-toe: the second player does.
    #[strum(message = "Azul ganhou")]
    Blue,
    /// Tic-tac-toe: nobody completes a line.
    #[strum(message = "Empate")]
    Draw,
    /// The search ran out of time. It is never a guess.
    Unknown,
}

impl Verdict {
    /// The word in CSV and JSON reports, such as `alice`.
    #[inline]
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The judge's phrase, such as `Alice win`.
    #[inline]
    pub fn phrase(self) -> &'static str {
        self.get_message().unwrap_or(self.name())
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.phrase())
    }
}

impl FromStr for Verdict {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let found = Self::VARIANTS.iter().find(|verdict| [verdict.phrase(), verdict.name()].contains(&text.trim()));
        found.copied().ok_or_else(|| Error::invalid(None, format!("`{}` is not a verdict", printable(text))))
    }
}

/// A verdict, with the facts that reports list beside it. It is eight bytes, so it is returned in a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Answer {
    /// Who wins.
    pub verdict: Verdict,
    /// The case's [extent](super::Game::extent).
    pub extent: u8,
    /// The move, from 1, that wins, if the case lists its moves. It may be left out unless the context asks for
    /// details.
    pub winning_move: Option<NonZeroU32>,
}
