//! A legal deal.

use std::fmt;

use super::hand::{DEALT, HAND_TILES, Hand};
use super::seat::{BySeat, Seat};
use super::tile::Tile;
use crate::input::{Error, code};

/// The longest possible wall: all of the deck that is not dealt.
pub const MAX_WALL: usize = 96;
/// The longest wall that the problem's statement allows.
pub const STATEMENT_WALL: u8 = 4;

/// A Sparrow case: four hands of ten tiles and a wall, with at most four copies of any tile.
///
/// It parses from, and displays as, the five lines of one case in the judge's format.
///
/// ```
/// use umpire::{Deal, Tile};
///
/// let tiles: Vec<Tile> = Tile::all().cycle().take(42).collect();
/// let hands = std::array::from_fn(|seat| std::array::from_fn(|place| tiles[10 * seat + place]));
/// let deal = Deal::new(hands, &tiles[40..])?;
/// assert_eq!((deal.hands(), deal.wall()), (hands, &tiles[40..]));
/// assert_eq!(deal.to_string().parse(), Ok(deal));
///
/// let error = Deal::new(hands, &[tiles[0]; 3]).unwrap_err();
/// assert_eq!(error.to_string(), "wall, tile 3: fifth copy of A1; the deck has four");
/// # Ok::<(), umpire::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Deal {
    hands: BySeat<Hand>,
    /// The codes of the hands, as they were listed.
    dealt: [u8; DEALT],
    wall: [Tile; MAX_WALL],
    wall_len: u8,
}

impl Deal {
    /// The deal with these hands, for seats 1 to 4, and this wall.
    ///
    /// # Errors
    /// If the wall has more than 96 tiles, or some tile occurs more than four times.
    pub fn new(hands: [[Tile; 10]; 4], wall: &[Tile]) -> Result<Self, Error> {
        let tiles = [hands.as_flattened(), wall].concat();
        let is_fifth = |&place: &usize| tiles[..place].iter().filter(|&&tile| tile == tiles[place]).count() == 4;
        let fault = || {
            let cause = match (0..tiles.len()).find(is_fifth).filter(|_| wall.len() <= MAX_WALL) {
                None => format!("the wall has {} tiles, but a wall has at most {MAX_WALL}", wall.len()),
                Some(place) => {
                    let (part, start) = if place < DEALT {
                        (Seat::ALL[place / HAND_TILES].to_string(), place - place % HAND_TILES)
                    } else {
                        ("wall".to_owned(), DEALT)
                    };
                    format!("{part}, tile {}: fifth copy of {}; the deck has four", place - start + 1, tiles[place])
                }
            };
            Error::invalid(None, cause)
        };
        Self::from_record(&record_of(&tiles)).ok_or_else(fault)
    }

    /// The hands of seats 1 to 4, each in the order that it was given.
    pub fn hands(&self) -> [[Tile; 10]; 4] {
        std::array::from_fn(|seat| {
            std::array::from_fn(|place| Tile::from_code_or_blank(self.dealt[seat * HAND_TILES + place]))
        })
    }

    /// The deal that a record holds, if it is legal.
    pub(crate) fn from_record(record: &[u8]) -> Option<Self> {
        Self::with_record(record, Self::clone)
    }

    /// Calls `then` with the deal that a record holds, if the deal is legal. Lending the deal avoids moving it, which
    /// costs as much as a tenth of the time to solve a shuffled deal.
    #[inline(always)]
    pub(crate) fn with_record<T>(record: &[u8], then: impl FnOnce(&Self) -> T) -> Option<T> {
        let (&dealt, rest) = record.split_first_chunk::<DEALT>()?;
        let (&wall_len, wall) = rest.split_first().filter(|(len, wall)| usize::from(**len) == wall.len())?;
        let mut deal = Self { hands: BySeat::default(), dealt, wall: [Tile::BLANK; MAX_WALL], wall_len };
        let mut all = super::count::hands(record.first_chunk()?, &mut deal.hands.0)?;
        for (tile, &code) in deal.wall.get_mut(..wall.len())?.iter_mut().zip(wall) {
            *tile = Tile::from_code(code)?;
            all = all.checked_plus(*tile)?;
        }
        Some(then(&deal))
    }

    pub(crate) fn record(&self) -> Vec<u8> {
        record_of(&self.tiles())
    }

    /// The four hands as bit masks.
    #[inline]
    pub(crate) fn hand_masks(&self) -> &BySeat<Hand> {
        &self.hands
    }

    /// The hands as they were listed, then the wall.
    pub(crate) fn tiles(&self) -> Vec<Tile> {
        [self.hands().as_flattened(), self.wall()].concat()
    }

    /// The wall, in the order that it is drawn.
    #[inline]
    pub fn wall(&self) -> &[Tile] {
        &self.wall[..self.wall_len()]
    }

    /// The number of tiles on the wall.
    #[inline]
    pub fn wall_len(&self) -> usize {
        usize::from(self.wall_len)
    }
}

/// The record of a deal, which has one byte for each token: the hands' tiles, the wall's length and the wall's tiles.
/// `tiles` is the four hands and then the wall.
pub fn record_of(tiles: &[Tile]) -> Vec<u8> {
    let (dealt, wall) = tiles.split_at(DEALT);
    let mut record = Vec::with_capacity(tiles.len() + 1);
    record.extend(dealt.iter().map(|tile| tile.code()));
    record.push(wall.len() as u8);
    record.extend(wall.iter().map(|tile| tile.code()));
    record
}

/// Writes a record as five lines: four hands and the wall.
pub fn write_record(record: &[u8], out: &mut Vec<u8>) {
    let (dealt, wall) = record.split_at(DEALT);
    code::write_lines(dealt.as_chunks::<HAND_TILES>().0, wall, out);
}

impl fmt::Display for Deal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        write_record(&self.record(), &mut text);
        f.write_str(&String::from_utf8_lossy(&text))
    }
}

impl fmt::Debug for Deal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Deal({:?})", self.to_string())
    }
}
