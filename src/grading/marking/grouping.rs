//! The ways to gather an output's words into answers.
//!
//! Words are first joined into [`Piece`]s. A *phrase* is the text of a verdict, such as `Bob win`.

use std::collections::VecDeque;
use std::iter::{Peekable, from_fn};

use bstr::ByteSlice;

use super::words::{Snippet, Word};
use crate::game_core::Game;

/// A line with more verdicts than this is never taken for one answer.
pub const MAX_PHRASES: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
enum PieceKind {
    /// What comes before a verdict, such as `Instancia 3`.
    Header,
    Phrase,
    Other,
}

/// Consecutive words of one kind: a header, a verdict's phrase, or other text on one line.
#[derive(Clone, Copy)]
pub struct Piece {
    kind: PieceKind,
    text: Snippet,
    /// Whether it starts on the line on which the piece before it ends.
    continues: bool,
}

/// The words that a game's answers are made of.
pub struct Vocabulary {
    phrases: Vec<Vec<&'static [u8]>>,
    /// The first answer's header. It is empty if answers have none.
    header: Vec<Vec<u8>>,
}

impl Vocabulary {
    pub fn of(game: &dyn Game) -> Self {
        let mut header = Vec::new();
        game.write_answer(1, "", &mut header);
        let phrases = game.verdicts().iter().map(|verdict| verdict.phrase().split(' ').map(str::as_bytes).collect());
        Self { phrases: phrases.collect(), header: header.fields().map(<[u8]>::to_vec).collect() }
    }

    pub fn has_headers(&self) -> bool {
        !self.header.is_empty()
    }

    /// Headers, verdict phrases, and the runs of other words within a line.
    pub fn pieces(&self, mut words: impl Iterator<Item = Word>) -> impl Iterator<Item = Piece> {
        let look_ahead = self.phrases.iter().map(Vec::len).max().unwrap_or(1).max(self.header.len());
        let mut ahead = VecDeque::<Word>::new();
        let mut singles = from_fn(move || {
            while ahead.len() < look_ahead
                && let Some(word) = words.next()
            {
                ahead.push_back(word);
            }
            let first = ahead.pop_front()?;
            let is_next = |phrase: &&Vec<&[u8]>| {
                phrase[0] == first.text.bytes()
                    && phrase[1..].iter().copied().eq(ahead.iter().take(phrase.len() - 1).map(|word| word.text.bytes()))
            };
            let (kind, more) = match self.phrases.iter().find(is_next) {
                Some(phrase) => (PieceKind::Phrase, phrase.len() - 1),
                None if self.header.first().is_some_and(|word| word.eq_ignore_ascii_case(first.text.bytes())) => {
                    let is_number = |word: &&Word| word.text.bytes().iter().any(u8::is_ascii_digit);
                    (PieceKind::Header, ahead.iter().take(self.header.len() - 1).take_while(is_number).count())
                }
                None => (PieceKind::Other, 0),
            };
            let mut piece = Piece { kind, text: first.text, continues: first.continues };
            for word in from_fn(|| ahead.pop_front()).take(more) {
                piece.text.join(&word.text);
            }
            Some(piece)
        })
        .peekable();
        from_fn(move || {
            let mut piece = singles.next()?;
            while piece.kind == PieceKind::Other
                && let Some(next) = singles.next_if(|next| next.kind == PieceKind::Other && next.continues)
            {
                piece.text.join(&next.text);
            }
            Some(piece)
        })
    }

    /// Joins the pieces into answers. In a game whose answers have a header and a verdict, the two halves are joined even
    /// if one of them is misspelt.
    pub fn answers(&self, pieces: impl Iterator<Item = Piece>) -> impl Iterator<Item = Snippet> {
        let mut pieces = pieces.peekable();
        from_fn(move || {
            let Piece { kind, mut text, .. } = pieces.next()?;
            let is_second_half = |next: &Piece| {
                matches!(
                    (kind, next.kind),
                    (PieceKind::Header, PieceKind::Phrase | PieceKind::Other) | (PieceKind::Other, PieceKind::Phrase)
                )
            };
            if self.has_headers()
                && let Some(second) = pieces.next_if(is_second_half)
            {
                text.join(&second.text);
            }
            Some(text)
        })
    }

    /// The case that an answer's header names.
    fn named_case(&self, answer: &Snippet) -> Option<usize> {
        let mut words = answer.bytes().split_str(" ");
        words.next().filter(|word| *word == self.header[0])?;
        words.next()?.to_str().ok()?.parse().ok()
    }

    /// Moves each answer to the case that its header names. Extra text is joined to the case before it, or to the first
    /// case, and a case that is left out gets no words. `preview` gives the same answers again, for looking ahead.
    pub fn place_by_header(
        &self,
        mut answers: impl Iterator<Item = Snippet>,
        preview: impl Iterator<Item = Snippet>,
        count: usize,
    ) -> impl Iterator<Item = Snippet> {
        let mut last_named = 0;
        // An anchor is an answer whose header names a later case than the anchor before it: `(answer's index, case)`.
        let mut anchors = preview
            .enumerate()
            .filter_map(move |(answer_index, answer)| {
                last_named = self.named_case(&answer).filter(|case| (last_named + 1..=count).contains(case))?;
                Some((answer_index, last_named))
            })
            .peekable();
        let mut taken = 0;
        (1..).map_while(move |case| {
            // The index after this case's anchor, or 0 if it has none.
            let own_end = anchors.next_if(|&(_, named)| named == case).map_or(0, |(answer_index, _)| answer_index + 1);
            let end = match anchors.peek() {
                Some(&(answer_index, named)) if named == case + 1 => answer_index,
                Some(&(answer_index, _)) => answer_index.min(own_end.max(taken + 1)),
                None => own_end.max(taken + 1),
            };
            let mut text = Snippet::EMPTY;
            for _ in std::mem::replace(&mut taken, end)..end {
                text.join(&answers.next()?);
            }
            Some(text)
        })
    }
}

/// The number of verdict phrases.
pub fn count_phrases(pieces: impl Iterator<Item = Piece>) -> usize {
    pieces.filter(|piece| piece.kind == PieceKind::Phrase).count()
}

/// Makes an answer of each phrase and the other text before it. Text that ends a phrase's line stays with that phrase.
pub fn one_per_phrase(pieces: impl Iterator<Item = Piece>) -> impl Iterator<Item = Snippet> {
    let mut pieces = pieces.peekable();
    let mut next_start = Snippet::EMPTY;
    from_fn(move || {
        let mut text = std::mem::replace(&mut next_start, Snippet::EMPTY);
        for piece in pieces.by_ref() {
            text.join(&piece.text);
            if piece.kind == PieceKind::Phrase {
                break;
            }
        }
        if let Some(after) = pieces.next_if(|next| next.kind == PieceKind::Other && next.continues) {
            if pieces.peek().is_some_and(|next| next.continues) {
                next_start = after.text;
            } else {
                text.join(&after.text);
            }
        }
        (!text.bytes().is_empty()).then_some(text)
    })
}

/// Merges a line such as `Case 1: tie` into one piece, if it has other words, at most `phrases` phrases and at most one
/// header.
pub fn one_per_line(pieces: impl Iterator<Item = Piece>, phrases: usize) -> impl Iterator<Item = Piece> {
    let (mut pieces, mut line): (Peekable<_>, _) = (pieces.peekable(), VecDeque::new());
    from_fn(move || {
        if !line.is_empty() {
            return line.pop_front();
        }
        let mut first = pieces.next()?;
        // The rest of a line that cannot be one piece passes as it is.
        if first.continues {
            return Some(first);
        }
        let mut counts = [0; 3];
        counts[first.kind as usize] += 1;
        while let Some(next) = pieces.next_if(|next| next.continues) {
            counts[next.kind as usize] += 1;
            line.push_back(next);
            if counts[PieceKind::Phrase as usize] > phrases || counts[PieceKind::Header as usize] > 1 {
                return Some(first);
            }
        }
        if counts[PieceKind::Other as usize] > 0 {
            first.kind = if counts[PieceKind::Header as usize] > counts[PieceKind::Phrase as usize] {
                PieceKind::Header
            } else {
                PieceKind::Other
            };
            line.drain(..).for_each(|next| first.text.join(&next.text));
        }
        Some(first)
    })
}
