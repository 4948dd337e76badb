//! A legal deal.

use std::fmt;
use std::str::FromStr;

use super::hand::Hand;
use super::seat::{BySeat, Seat};
use super::tile::Tile;
use crate::input::{Error, code};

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
    /// The hands as they were listed, then the wall.
    tiles: [Tile; DEALT + MAX_WALL],
    wall_len: u8,
}

impl Deal {
    /// The deal that a record holds, if it is legal.
    #[inline(always)]
    pub(crate) fn from_record(record: &[u8]) -> Option<Self> {
        let (dealt, rest) = record.split_first_chunk::<DEALT>()?;
        let (&wall_len, wall) = rest.split_first().filter(|(len, wall)| usize::from(**len) == wall.len())?;
        let mut deal = Self { hands: BySeat::default(), tiles: [Tile::default(); DEALT + MAX_WALL], wall_len };
        let (dealt_tiles, wall_tiles) = deal.tiles.get_mut(..DEALT + wall.len())?.split_at_mut(DEALT);
        let mut bad = 0;
        let mut add = |hand: &mut Hand, tile: &mut Tile, code: u8| {
            *tile = Tile::from_code_or_blank(code);
            bad |= hand.at_least(4) & tile.bit();
            *hand = hand.plus(tile.bit());
        };
        let mut all = Hand::EMPTY;
        wall_tiles.iter_mut().zip(wall).for_each(|(tile, &code)| add(&mut all, tile, code));
        let mut over = 0;
        for (seat, hand) in deal.hands.0.iter_mut().enumerate() {
            let mut held = Hand::EMPTY;
            (seat * HAND_TILES..(seat + 1) * HAND_TILES).for_each(|at| add(&mut held, &mut dealt_tiles[at], dealt[at]));
            let (sum, excess) = all.sum(held);
            (*hand, all, over) = (held, sum, over | excess);
        }
        // A blank, which stands for a token that is no tile, is as bad as a fifth copy.
        (bad | over | all.at_least(1) & 1 == 0).then_some(deal)
    }

    pub(crate) fn record(&self) -> Vec<u8> {
        record_of(self.tiles())
    }

    #[inline]
    pub(crate) fn hands(&self) -> &BySeat<Hand> {
        &self.hands
    }

    /// The hands as they were listed, then the wall.
    pub(crate) fn tiles(&self) -> &[Tile] {
        &self.tiles[..DEALT + self.wall_len()]
    }

    pub(crate) fn dealt_to(&self, seat: Seat) -> &[Tile] {
        &self.tiles[seat.index() * HAND_TILES..][..HAND_TILES]
    }

    #[inline]
    pub(crate) fn wall(&self) -> &[Tile] {
        &self.tiles()[DEALT..]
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

impl FromStr for Deal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        super::framer::parse_one(text)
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
