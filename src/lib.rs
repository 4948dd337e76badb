//! Exact verdicts for Sparrow and gravity tic-tac-toe.

mod input;
#[cfg(test)]
mod testing;
