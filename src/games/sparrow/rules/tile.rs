//! Tiles, and sets of kinds as bit masks. A *kind* is one of the 34 different tiles, and the deck has four copies of
//! each.

use std::fmt;

use crate::input::code;

/// One of Sparrow's 34 kinds of tile. It parses from, and displays as, its name in the judge's format.
///
/// ```
/// use umpire::Tile;
///
/// let tile: Tile = "B7".parse()?;
/// assert_eq!((tile.suit(), tile.rank()), (Some('B'), Some(7)));
/// assert_eq!(Tile::all().nth(tile.index()), Some(tile));
/// assert_eq!(Tile::all().filter(|tile| tile.suit().is_none()).count(), 7);
/// # Ok::<(), umpire::Error>(())
/// ```
// The `u8` is the index of the kind's bit in a mask: 1 to 9, 11 to 19 and 21 to 29 for the suits, 31 to 37 for the
// honors. The gaps keep a shifted mask from joining two suits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tile(u8);

/// The kinds that can form runs.
pub const SUITED: u64 = 0x3fe | 0x3fe << 10 | 0x3fe << 20;
/// The number of kinds.
pub const KINDS: usize = 34;
/// Copies of each kind in the deck.
pub const COPIES: u8 = 4;

const HONOR_NAMES: &[u8; 7] = b"ESWNZF0";

/// For each token code, the tile that it names, or [`Tile::BLANK`].
static BY_CODE: [Tile; 256] = {
    let mut table = [Tile(0); 256];
    let mut index = 0;
    while index < KINDS {
        table[CODES[index] as usize] = Tile::from_index(index);
        index += 1;
    }
    table
};

const CODES: [u8; KINDS] = {
    let mut table = [0; KINDS];
    let mut index = 0;
    while index < KINDS {
        table[index] = match index {
            0..27 => code::of(&[b'A' + index as u8 / 9, b'1' + index as u8 % 9]),
            _ => code::of(&[HONOR_NAMES[index - 27]]),
        };
        index += 1;
    }
    table
};

impl Tile {
    /// No tile. It is in no hand, so it can fill a place that is not in use.
    pub(crate) const BLANK: Self = Self(0);

    /// The inverse of [`Tile::index`].
    pub(crate) const fn from_index(index: usize) -> Self {
        Self((1 + index + index / 9) as u8)
    }

    /// A number under 34: `A1` is 0, `C9` is 26, and the honors follow in the order `E S W N Z F 0`.
    pub const fn index(self) -> usize {
        (self.0 - 1 - self.0 / 10) as usize
    }

    /// Every kind, in order.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..KINDS).map(Self::from_index)
    }

    /// `A`, `B` or `C`. An honor has no suit.
    pub fn suit(self) -> Option<char> {
        ['A', 'B', 'C'].get(self.index() / 9).copied()
    }

    /// The number within its suit, from 1 to 9. An honor has none.
    pub fn rank(self) -> Option<u8> {
        self.suit().map(|_| self.0 % 10)
    }

    /// The tile that a token names.
    #[inline]
    pub(crate) fn from_code(code: u8) -> Option<Self> {
        Some(Self::from_code_or_blank(code)).filter(|tile| tile.0 != 0)
    }

    /// The tile that a token names, or [`Tile::BLANK`].
    #[inline]
    pub(crate) const fn from_code_or_blank(code: u8) -> Self {
        BY_CODE[code as usize]
    }

    /// The one-byte code of the tile's name, as the scanner gives it.
    pub(crate) const fn code(self) -> u8 {
        CODES[self.index()]
    }

    /// Whether the two tiles can be in one set.
    pub(crate) fn goes_with(self, other: Self) -> bool {
        self == other || self.bit() & SUITED != 0 && self.0 / 10 == other.0 / 10 && self.0.abs_diff(other.0) <= 2
    }

    /// The mask of this kind alone.
    #[inline]
    pub(crate) const fn bit(self) -> u64 {
        1 << (self.0 & 63)
    }

    /// The index of the tile's bit in a mask of kinds.
    #[inline]
    pub(crate) const fn bit_index(self) -> usize {
        (self.0 & 63) as usize
    }

    /// The lowest kind in a mask that is not empty.
    #[inline]
    pub(crate) const fn lowest(mask: u64) -> Self {
        Self(mask.trailing_zeros() as u8)
    }

    /// The kinds in a mask, in order.
    #[inline]
    pub(crate) fn each(mask: u64) -> impl Iterator<Item = Self> {
        bits(mask).map(Self::lowest)
    }
}

/// Iterates over the set bits of a mask, lowest first. Each item is a mask of one bit.
#[inline]
pub fn bits(mut mask: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let bit = mask & mask.wrapping_neg();
        mask ^= bit;
        (bit != 0).then_some(bit)
    })
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.suit().zip(self.rank()) {
            Some((suit, rank)) => f.pad(&format!("{suit}{rank}")),
            None => f.pad(&char::from(HONOR_NAMES[self.index() - 27]).to_string()),
        }
    }
}

impl fmt::Debug for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_codes_and_indices_agree() {
        for (index, tile) in Tile::all().enumerate() {
            assert_eq!(tile.index(), index);
            assert_eq!(Tile::from_code(code::of(tile.to_string().as_bytes())), Some(tile));
            assert_eq!(tile.bit() & SUITED != 0, index < 27);
        }
        assert_eq!((0..=255).filter_map(Tile::from_code).count(), KINDS);
    }
}
