//! What a problem package of Sparrow holds.

use super::Sparrow;
use crate::game_core::{Contents, Family, Group, Packaged, WrongSolution};

static CONTENTS: Contents = Contents {
    title: "Sparrow",
    statement: include_str!("statement.txt"),
    sample: include_str!("../../../../data/sparrow/sample.in"),
    validator: include_str!("validate.cpp"),
    answer_validator: include_str!("validate_answers.cpp"),
    solution: include_str!("solution.cpp"),
    too_slow: include_str!("too_slow.cpp"),
    wrong_solutions: &[
        WrongSolution {
            name: "no-kong",
            about: "it never claims a Kong",
            right: "used <= count[claimant][tile]",
            wrong: "used <= 2",
        },
        WrongSolution {
            name: "no-last-discard",
            about: "it ends the game when the last tile is drawn",
            right: "    add(seat, tile, 1);\n    int value",
            wrong: "    if (drawn + 1 == wall_size) return 0;\n    add(seat, tile, 1);\n    int value",
        },
        WrongSolution {
            name: "win-by-turn-order",
            about: "of several winners, it takes the next in turn",
            right: "for (int seat = 0; seat < 4; seat++) {",
            wrong: "for (int step = 0, seat = from; step < 4; step++, seat = (seat + 1) % 4) {",
        },
    ],
    groups: &[
        Group { name: "sample/", family: Family::Balanced, cases: 3, extents: Some(1..=2) },
        Group { name: "secret/killer-", family: Family::Killer, cases: 100, extents: None },
        Group { name: "secret/balanced-", family: Family::Balanced, cases: 60, extents: None },
        Group { name: "secret/hard-", family: Family::Hard, cases: 40, extents: None },
    ],
};

impl Packaged for Sparrow {
    fn package(&self) -> &'static Contents {
        &CONTENTS
    }
}
