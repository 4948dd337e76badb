//! Exact verdicts for Sparrow and gravity tic-tac-toe.
