//! Showing a person why a case has its verdict.

use super::{Context, Verdict};

/// Which of the alternatives to best play are solved too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Only the moves that the text shows.
    ForText,
    /// First the moves that the text shows, and then all the others, which the HTML page shows.
    ForPage,
}

/// How a game explains its verdicts.
pub trait Explain {
    /// Plays the user's `moves`, and then works out why the game has its verdict. Returns an error message if a move is
    /// refused.
    fn explain(
        &self,
        record: &[u8],
        moves: &[&str],
        detail: Detail,
        context: &mut Context<'_>,
    ) -> Result<Box<dyn Explanation>, String>;

    /// What the terms of an explanation mean, for a reader who has seen only the statement.
    fn legend(&self) -> &'static str {
        ""
    }
}

/// Why one case has its verdict. All the searching has been done, so the text and the picture show the same play.
pub trait Explanation {
    fn verdict(&self) -> Verdict;

    /// The explanation for a terminal.
    fn text(&self) -> String;

    /// The explanation for a browser.
    #[cfg(feature = "cli")]
    fn picture(&self) -> Picture;
}

/// What a game puts on a page, below the heading.
#[cfg(feature = "cli")]
pub struct Picture {
    pub style: &'static str,
    pub body: maud::Markup,
    /// A script may hide parts of the body, but adds nothing that the reader needs.
    pub script: Option<&'static str>,
}
