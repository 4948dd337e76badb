//! Finding a small input that a program gets wrong.

pub mod shrink;
