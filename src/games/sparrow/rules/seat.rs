//! Seats and sides.

use std::fmt;
use std::ops::{Index, IndexMut};

use crate::game_core::Verdict;

/// One of the two teams.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// Seats 1 and 3.
    Alice,
    /// Seats 2 and 4.
    Bob,
}

impl Side {
    /// The opponents.
    #[inline]
    pub fn other(self) -> Self {
        if self == Self::Alice { Self::Bob } else { Self::Alice }
    }

    /// The side's two seats.
    #[inline]
    pub fn seats(self) -> [Seat; 2] {
        [Seat(self as u8), Seat(self as u8 + 2)]
    }

    /// The verdict when this side wins.
    pub fn verdict(self) -> Verdict {
        if self == Self::Alice { Verdict::Alice } else { Verdict::Bob }
    }

    /// How much this side likes a verdict: 1 for its win, 0 for a tie and -1 for its loss.
    pub fn score(self, verdict: Verdict) -> i8 {
        i8::from(verdict == self.verdict()) - i8::from(verdict == self.other().verdict())
    }
}

/// A place at the table. It displays as `seat 1` to `seat 4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Seat(u8);

impl Seat {
    /// The seat that draws first.
    pub const FIRST: Self = Self(0);
    /// Every seat, lowest first.
    pub const ALL: [Self; 4] = [Self(0), Self(1), Self(2), Self(3)];

    /// The seat's number from 0.
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0 & 3)
    }

    /// The seat that plays after this one.
    #[inline]
    pub fn next(self) -> Self {
        Self((self.0 + 1) & 3)
    }

    /// The other seat of the same side.
    #[inline]
    pub fn partner(self) -> Self {
        Self(self.0 ^ 2)
    }

    /// The other three seats, lowest first.
    #[inline]
    pub fn others(self) -> impl Iterator<Item = Self> {
        (0..3).map(move |place| Self::ALL[place + usize::from(place >= self.index())])
    }

    /// Whose seat this is.
    #[inline]
    pub fn side(self) -> Side {
        if self.0 & 1 == 0 { Side::Alice } else { Side::Bob }
    }

    /// The seat's index in [`Side::seats`]: 0 or 1.
    #[inline]
    pub fn within_side(self) -> usize {
        self.index() >> 1
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "seat {}", self.0 + 1)
    }
}

/// One value for each seat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct BySeat<T>(pub [T; 4]);

impl<T> Index<Seat> for BySeat<T> {
    type Output = T;

    #[inline]
    fn index(&self, seat: Seat) -> &T {
        &self.0[seat.index()]
    }
}

impl<T> IndexMut<Seat> for BySeat<T> {
    #[inline]
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        &mut self.0[seat.index()]
    }
}
