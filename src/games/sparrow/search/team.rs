//! Idle threads that help with a hard question.
//!
//! Each helper runs the whole search, and the first answer ends them all. They share proofs through the cache, and keep
//! apart by putting off any discard that another thread is trying. That only changes the order of the moves, so it
//! cannot change an answer. Nobody waits: a helper leaves as soon as other work needs its thread.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, OnceLock};

use xxhash_rust::xxh3::xxh3_64;

use super::player::Player;
use super::question::Reply;
use crate::game::{Backlog, Context, Crew};
use crate::games::sparrow::rules::{BySeat, Seat, Tile};

const MARKS: usize = 4096;

/// What the threads on one question share.
pub struct Team {
    pub answer: OnceLock<Reply>,
    is_dismissed: AtomicBool,
    /// Nodes that helpers have searched.
    nodes: AtomicU64,
    /// Hashes of the discards that are being tried.
    marks: Vec<AtomicU64>,
}

/// A thread's place in a team.
pub enum Role<'a> {
    Alone,
    Leader(Arc<Team>),
    Helper(&'a Team, &'a Backlog),
}

impl Role<'_> {
    #[inline]
    pub fn team(&self) -> Option<&Team> {
        match self {
            Self::Alone => None,
            Self::Leader(team) => Some(team),
            Self::Helper(team, _) => Some(team),
        }
    }

    /// Whether the thread should leave the question, `nodes` after it last asked.
    pub fn is_over(&self, nodes: u64) -> bool {
        match self {
            Self::Alone => false,
            Self::Leader(team) => team.answer.get().is_some(),
            Self::Helper(team, backlog) => {
                team.nodes.fetch_add(nodes, Relaxed);
                team.is_dismissed.load(Relaxed) || backlog.has_queue()
            }
        }
    }

    /// Starts a helper, which runs `search` in its role and with a context of its own.
    pub fn recruit(
        &mut self,
        crew: &Crew,
        search: impl FnOnce(Role<'_>, &mut Context<'_>) -> Option<Reply> + Send + 'static,
    ) {
        if let Self::Alone = self {
            let marks = bytemuck::zeroed_vec(MARKS);
            *self = Self::Leader(Arc::new(Team {
                answer: OnceLock::new(),
                is_dismissed: false.into(),
                nodes: 0.into(),
                marks,
            }));
        }
        let Self::Leader(team) = self else { return };
        let (team, cache) = (team.clone(), crew.cache.clone());
        crew.spawn(move |backlog| {
            let mut context = Context { cache: Some(&cache), ..Context::default() };
            if let Some(reply) = search(Role::Helper(&team, backlog), &mut context) {
                team.answer.set(reply).ok();
                team.is_dismissed.store(true, Relaxed);
            }
        });
    }

    /// Sends a leader's helpers away. Returns their answer, if they have one, and their nodes.
    #[inline]
    pub fn dismiss(&mut self) -> (Option<Reply>, u64) {
        let Self::Leader(team) = self else { return (None, 0) };
        team.is_dismissed.store(true, Relaxed);
        let work = (team.answer.get().copied(), team.nodes.load(Relaxed));
        *self = Self::Alone;
        work
    }
}

impl Team {
    /// The mark of a discard.
    pub fn mark_of(players: &BySeat<Player>, seat: Seat, drawn: usize, tile: Tile) -> u64 {
        let hands = players.0.map(|player| player.hand.pack());
        xxh3_64(bytemuck::bytes_of(&hands))
            .wrapping_add((drawn << 8 | tile.position() << 2 | seat.index()) as u64 * 0x9e37_79b9)
    }

    /// Marks a discard as being tried. Returns false if it already is.
    pub fn begin(&self, mark: u64) -> bool {
        self.marks[mark as usize % MARKS].swap(mark, Relaxed) != mark
    }

    /// The discard has been tried.
    pub fn end(&self, mark: u64) {
        self.marks[mark as usize % MARKS].compare_exchange(mark, 0, Relaxed, Relaxed).ok();
    }
}
