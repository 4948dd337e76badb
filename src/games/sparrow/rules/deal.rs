//! A legal deal.

use std::fmt;

use super::hand::Hand;
use super::seat::{BySeat, Seat};
use super::tile::Tile;
use crate::input::code;

/// Concealed tiles that each seat starts with.
pub const HAND_TILES: usize = 10;
/// Tiles in all four hands. In a record, N follows them.
pub const DEALT: usize = 4 * HAND_TILES;
/// The rest of the deck.
pub const MAX_WALL: usize = 96;
/// The statement's limit on the wall.
pub const STATEMENT_WALL: u8 = 4;

/// A Sparrow case: four hands of ten tiles and a wall, with at most four copies of any tile.
///
/// It parses from, and displays as, the five lines of one case in the judge's format.
#[derive(Clone, PartialEq, Eq)]
pub struct Deal {
    hands: BySeat<Hand>,
    /// The codes of the hands, as they were listed.
    dealt: [u8; DEALT],
    wall: [Tile; MAX_WALL],
    wall_len: u8,
}

impl Deal {
    /// The deal that a record holds, if it is legal.
    #[inline(always)]
    pub(crate) fn from_record(record: &[u8]) -> Option<Self> {
        let (dealt, rest) = record.split_first_chunk::<DEALT>()?;
        let (&wall_len, wall) = rest.split_first().filter(|(len, wall)| usize::from(**len) == wall.len())?;
        let hands = BySeat(super::count::hands(dealt, wall)?);
        let mut deal = Self { hands, dealt: *dealt, wall: [Tile::default(); MAX_WALL], wall_len };
        for (tile, &code) in deal.wall.get_mut(..wall.len())?.iter_mut().zip(wall) {
            *tile = Tile::from_code_or_blank(code);
        }
        Some(deal)
    }

    pub(crate) fn record(&self) -> Vec<u8> {
        record_of(&self.tiles())
    }

    #[inline]
    pub(crate) fn hands(&self) -> &BySeat<Hand> {
        &self.hands
    }

    /// The hands as they were listed, then the wall.
    pub(crate) fn tiles(&self) -> Vec<Tile> {
        Seat::ALL.into_iter().flat_map(|seat| self.dealt_to(seat)).chain(self.wall().iter().copied()).collect()
    }

    pub(crate) fn dealt_to(&self, seat: Seat) -> impl Iterator<Item = Tile> {
        self.dealt[seat.index() * HAND_TILES..][..HAND_TILES].iter().map(|&code| Tile::from_code_or_blank(code))
    }

    #[inline]
    pub(crate) fn wall(&self) -> &[Tile] {
        &self.wall[..self.wall_len()]
    }

    /// The number of tiles on the wall.
    #[inline]
    pub fn wall_len(&self) -> usize {
        usize::from(self.wall_len)
    }
}

/// The record of four hands and a wall.
pub fn record_of(tiles: &[Tile]) -> Vec<u8> {
    let (dealt, wall) = tiles.split_at(DEALT);
    let mut record = Vec::with_capacity(tiles.len() + 1);
    record.extend(dealt.iter().map(|tile| tile.code()));
    record.push(wall.len() as u8);
    record.extend(wall.iter().map(|tile| tile.code()));
    record
}

/// A record as five lines.
pub fn write_record(record: &[u8], out: &mut Vec<u8>) {
    let (dealt, wall) = record.split_at(DEALT);
    for line in dealt.chunks(HAND_TILES).chain([wall]) {
        code::write_line(line, out);
    }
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
