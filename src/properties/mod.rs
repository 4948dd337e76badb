//! Seeded property tests of the library.

mod certificates;
mod cube_lines;
mod damage;
mod labels;
mod mistakes;
mod mutants;
mod pipeline;
mod plain_parser;
mod sparrow;
mod support;
mod tictactoe;
