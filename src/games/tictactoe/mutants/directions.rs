//! The directions of lines, and the mutations that miss or accept lines by their direction.

use enumset::EnumSet;

use super::mutation::CubeMutation::{self, Accepts, Misses};
use super::mutation::{DIRECTIONS, Feature, Filter};
use crate::games::tictactoe::rules::step_of;

/// Each direction's name, and the words for a line along it. A pin's row is `i`, and its column is `j`.
pub const NAMES: [(&str, &str); DIRECTIONS] = [
    ("vertical", "up one pin"),
    ("falling-j", "falling as j grows"),
    ("along-j", "along j, within a level"),
    ("rising-j", "rising as j grows"),
    ("falling-anti-space", "from the top of pin 1 n to the bottom of pin n 1"),
    ("anti-diagonal", "from pin 1 n to pin n 1, within a level"),
    ("rising-anti-space", "from the bottom of pin 1 n to the top of pin n 1"),
    ("falling-i", "falling as i grows"),
    ("along-i", "along i, within a level"),
    ("rising-i", "rising as i grows"),
    ("falling-space", "from the top of pin 1 1 to the bottom of pin n n"),
    ("diagonal", "from pin 1 1 to pin n n, within a level"),
    ("rising-space", "from the bottom of pin 1 1 to the top of pin n n"),
];

/// Masks of directions, with bit `d` for direction `d`.
pub const EVERY: u16 = (1 << DIRECTIONS) - 1;
pub const VERTICAL: u16 = 1;

/// The mask of the directions whose step passes the test.
pub fn directions(test: impl Fn([isize; 3]) -> bool) -> u16 {
    (0..DIRECTIONS).filter(|&direction| test(step_of(direction))).map(|direction| 1 << direction).sum()
}

/// The mask of the directions that move along this many axes.
pub fn on_axes(count: usize) -> u16 {
    directions(|step| step.iter().filter(|&&step| step != 0).count() == count)
}

/// A solution that misses the lines in these directions that have `all` of these features.
pub fn misses(directions: u16, all: impl Into<EnumSet<Feature>>) -> CubeMutation {
    Misses(Filter { directions, all: all.into(), any: EnumSet::empty() })
}

/// A solution that misses the lines in these directions that have `any` of these features.
pub fn misses_any(directions: u16, any: EnumSet<Feature>) -> CubeMutation {
    Misses(Filter { directions, all: EnumSet::empty(), any })
}

/// A solution that also accepts the false lines in these directions that have `any` of these features.
pub fn accepts(directions: u16, any: impl Into<EnumSet<Feature>>) -> CubeMutation {
    Accepts(Filter { directions, all: EnumSet::empty(), any: any.into() })
}
