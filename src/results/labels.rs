//! Finding the labels of a case, which are the extra columns of `solve --with`, and writing them as cells.

use strum::EnumCount;

use super::table::Cell;
use crate::game_core::{Context, FirstMove, Game, Label, Labelled, Labels, Verdict};
use crate::input::code;

/// A list of labels without repeats, in the order of their columns.
#[derive(Clone, Copy, Debug, Default)]
pub struct LabelList([Option<Label>; Label::COUNT]);

impl LabelList {
    /// The list of these labels. The error says which of them is named twice.
    pub fn new(labels: &[Label]) -> Result<Self, String> {
        match labels.iter().enumerate().find(|&(index, label)| labels[..index].contains(label)) {
            Some((_, label)) => Err(format!("the label `{label}` is named twice")),
            None => Ok(Self(std::array::from_fn(|index| labels.get(index).copied()))),
        }
    }

    pub fn iter(self) -> impl Iterator<Item = Label> {
        self.0.into_iter().flatten()
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0[0].is_none()
    }

    /// Finds the labels of a sound record that has this verdict. The searches share the time that the context has left.
    /// `draws` is the cheaper, so it goes before `moves` whatever the order of the columns.
    pub fn find(self, game: &dyn Game, record: &[u8], verdict: Verdict, context: &mut Context<'_>) -> Labels {
        let mut labels = Labels::default();
        if self.0.contains(&Some(Label::Input)) {
            let mut line = Vec::new();
            code::write_line(record, &mut line);
            line.pop();
            labels.input = String::from_utf8(line).expect("tokens are spelled in ASCII");
        }
        if self.0.contains(&Some(Label::Draws)) {
            labels.draws = game.draws(record, verdict, context);
        }
        if self.0.contains(&Some(Label::Moves)) {
            labels.moves = game.moves(record, context);
        }
        labels
    }
}

/// The cell of one label, for JSON Lines if `is_json` is set and otherwise for CSV.
pub(super) fn cell(labels: &Labels, label: Label, is_json: bool) -> Cell<'_> {
    match label {
        Label::Input => labels.input.as_str().into(),
        Label::Draws => search_result_cell(&labels.draws, |&draws| Cell::Count(draws.into())),
        Label::Moves if is_json => search_result_cell(&labels.moves, |moves| Cell::Json(moves_as_json(moves))),
        Label::Moves => search_result_cell(&labels.moves, |moves| moves_as_words(moves).into()),
    }
}

fn search_result_cell<T>(value: &Labelled<T>, known: impl FnOnce(&T) -> Cell<'static>) -> Cell<'static> {
    match value {
        Labelled::Empty => Cell::Empty,
        Labelled::Unknown => Verdict::Unknown.name().into(),
        Labelled::Known(value) => known(value),
    }
}

/// Formats moves for CSV as `move:verdict:draws`, such as `A2:bob:4 Z:tie`.
fn moves_as_words(moves: &[FirstMove]) -> String {
    let mut text = String::with_capacity(12 * moves.len());
    for first in moves {
        text.extend([first.name, ":", first.verdict.name()]);
        if let Some(draws) = first.draws {
            text.extend([":", itoa::Buffer::new().format(draws)]);
        }
        text.push(' ');
    }
    text.pop();
    text
}

/// Formats moves as JSON, such as `[{"move":"Z","verdict":"tie","draws":null}]`. The names of moves and verdicts need
/// no escaping.
fn moves_as_json(moves: &[FirstMove]) -> String {
    let mut text = String::with_capacity(2 + 44 * moves.len());
    let mut digits = itoa::Buffer::new();
    text.push('[');
    for (index, first) in moves.iter().enumerate() {
        let comma = if index == 0 { "" } else { "," };
        let draws = if let Some(draws) = first.draws { digits.format(draws) } else { "null" };
        let verdict = first.verdict.name();
        text.extend([comma, r#"{"move":""#, first.name, r#"","verdict":""#, verdict, r#"","draws":"#, draws, "}"]);
    }
    text + "]"
}
