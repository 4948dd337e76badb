//! Tiles, seats, deals and the moves of the game. Nothing here imports the parser or the search.

mod count;
mod deal;
mod hand;
mod reference;
mod seat;
mod tile;

pub use count::hands as count_hands;
pub use deal::{Deal, MAX_WALL, STATEMENT_WALL, record_of, write_record};
pub use hand::{DEALT, HAND_TILES, Hand};
pub use reference::{Phase, Step, Table, TileCounts};
pub use seat::{BySeat, Seat, Side};
pub use tile::{COPIES, KINDS, SUITED, Tile, bits};
