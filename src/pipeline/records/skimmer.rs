//! Skimming, the fast way to find where records start and end. It takes a chunk's well-formed records all at once, and
//! leaves any other record to [`Framer::frame`].

use crate::game_core::{Framer, Game};
use crate::input::Tokens;

/// A careful skimmer finds and checks this many records at a time, so that little work is wasted after a bad record.
const GROUP: usize = 64;

/// The bounds of consecutive records in a chunk, as indices of tokens: the start of the first, and then the end of
/// each. The list may be empty.
pub type Bounds = Vec<usize>;

/// Finds the records of one input's chunks. Any thread may use it.
pub struct Skimmer {
    pub(super) game: &'static dyn Game,
    pub(super) framer: Box<dyn Framer>,
    /// Whether only sound records, which obey the rules, are accepted. To continue after a bad record, each record must
    /// be checked before the start of the next is looked for.
    pub(super) is_careful: bool,
}

impl Skimmer {
    /// The records that follow each other from the token `start`, up to the first that needs a closer look.
    pub(super) fn skim(&self, tokens: &Tokens, start: usize) -> Bounds {
        let mut bounds = vec![start];
        loop {
            let done = bounds.len() - 1;
            self.framer.skim(tokens, bounds[done], if self.is_careful { GROUP } else { usize::MAX }, &mut bounds);
            if !self.is_careful {
                return bounds;
            }
            let is_sound = |record: &&[usize]| self.game.is_sound(&tokens.codes()[record[0]..record[1]]);
            let sound = bounds[done..].windows(2).take_while(is_sound).count();
            if sound < GROUP {
                bounds.truncate(done + 1 + sound);
                return bounds;
            }
        }
    }

    /// The records from a guessed start, for a chunk whose predecessors have not been framed yet.
    ///
    /// The bounds that follow a start do not depend on the tokens before that start. So once the in-order framing lands
    /// on any guessed bound, all the later bounds are right too. If it passes the first bound and lands on none, the
    /// guess was wrong.
    pub fn guess(&self, tokens: &Tokens) -> Bounds {
        self.framer.guess_start(tokens).map_or_else(Bounds::new, |start| self.skim(tokens, start))
    }
}
