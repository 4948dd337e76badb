//! Cheap ways to answer an easy question without the full search. They decide nearly every deal with a short wall.
//!
//! They are tried in the order [`bound`], [`alone`], [`quick`].

pub mod alone;
pub mod bound;
pub mod quick;
