//! What the search is asked, and what it replies.

use super::player::Player;
use crate::games::sparrow::rules::{BySeat, Seat, Side};

/// The hands, and the seat that is about to draw.
#[derive(Clone, Copy)]
pub struct Position {
    pub players: BySeat<Player>,
    pub seat: Seat,
}

/// Can the attacker force a win with the first `horizon` tiles of the wall?
#[derive(Clone, Copy)]
pub struct Question {
    pub attacker: Side,
    pub horizon: u8,
}

/// The answer to a question.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reply {
    /// This side can force a win: the attacker within the horizon, or the defender somewhere on the wall.
    Wins(Side),
    /// The attacker cannot, within the horizon.
    Holds,
}
