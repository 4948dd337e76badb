//! What a problem package of tic-tac-toe holds.

use super::TicTacToe;
use crate::game_core::{Contents, Family, Group, Packaged, WrongSolution};

static CONTENTS: Contents = Contents {
    title: "Tic-Tac-Toe with Gravity",
    statement: include_str!("statement.txt"),
    sample: include_str!("../../../../data/tictactoe/sample.in"),
    validator: include_str!("validate.cpp"),
    answer_validator: include_str!("validate_answers.cpp"),
    solution: include_str!("solution.cpp"),
    too_slow: include_str!("too_slow.cpp"),
    wrong_solutions: &[
        WrongSolution {
            name: "no-vertical",
            about: "it misses the line on one pin",
            right: ", add(x, y, up);",
            wrong: ";",
        },
        WrongSolution {
            name: "no-space-diagonals",
            about: "it misses the lines between opposite corners",
            right: "\n                for (int e : {up, down})\n                    if (along(x, z, e)) add(up, d, e);",
            wrong: "",
        },
        WrongSolution {
            name: "last-line-wins",
            about: "it lets the last line decide",
            right: "\n            if (winner >= 0) continue;",
            wrong: "",
        },
    ],
    groups: &[
        Group { name: "sample/", family: Family::Balanced, cases: 2, extents: Some(2..=2) },
        Group { name: "secret/killer-", family: Family::Killer, cases: 100, extents: None },
        Group { name: "secret/balanced-", family: Family::Balanced, cases: 60, extents: None },
        Group { name: "secret/hard-", family: Family::Hard, cases: 10, extents: None },
    ],
};

impl Packaged for TicTacToe {
    fn package(&self) -> &'static Contents {
        &CONTENTS
    }
}
