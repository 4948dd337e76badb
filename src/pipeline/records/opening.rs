//! Reads the start of an input: skips any title lines above the data, and detects the game.

use crate::game_core::Game;
use crate::input::title::Title;
use crate::input::{Error, LayoutFlaws, Span, Tape, printable, title};
use crate::pipeline::plan::Plan;

/// Finds the title and the game. Fails if the plan names a game and the data looks far more like another.
pub(super) fn read(tape: &mut Tape<'_>, plan: &Plan) -> Result<(Title, &'static dyn Game), Error> {
    if tape.code(0).is_none() {
        return Err(Error::invalid(None, "the input is empty"));
    }
    if let Some(error) = tape.layout_flaws().and_then(LayoutFlaws::byte_order_mark) {
        return Err(error);
    }
    let title = title::read(tape, |codes| plan.games.iter().any(|game| game.opens_data(codes)))?;
    if let Some(first) = title.lines.first().filter(|_| title.leaves_no_data(tape)) {
        let is_answer = plan.games.iter().any(|&game| opens_answers(game, first));
        let cause = if is_answer {
            "this is an answer file, not a test input"
        } else {
            "no test data: these are lines of words"
        };
        return Err(first.error(0, cause));
    }
    let opening_len = plan.games.iter().map(|game| game.opening_len()).max().unwrap_or(0);
    let opening = tape.span(title.end, opening_len).codes();
    // `max_by_key` takes the last of equal scores, so the list is reversed to make the first game win a tie.
    let likeliest = plan.games.iter().rev().copied().max_by_key(|game| game.likeness(&opening));
    match (plan.game, likeliest) {
        (Some(asked), Some(found)) if found.likeness(&opening) > 4 * asked.likeness(&opening) + 1 => {
            Err(tape
                .error(title.end, format!("this is {} input, but the flags ask for {}", found.name(), asked.name())))
        }
        (Some(game), _) | (None, Some(game)) => Ok((title, game)),
        (None, None) => Err(Error::invalid(None, "no game to read it as")),
    }
}

/// A line's tokens as text that is safe to show.
fn printable_line(line: &Span) -> String {
    (0..line.len()).map(|index| printable(line.text(index))).collect::<Vec<_>>().join(" ")
}

/// Whether the line could be the first line of one of the game's answer files.
fn opens_answers(game: &dyn Game, line: &Span) -> bool {
    let line = format!("{}\n", printable_line(line));
    game.verdicts().iter().any(|&verdict| game.write_answers(&[verdict]).starts_with(line.as_bytes()))
}

/// The warning about a title, or the error if reading is strict. `None` if there is no title.
pub(super) fn title_message(title: &Title, is_strict: bool) -> Option<Error> {
    let (first, others) = title.lines.split_first()?;
    let more = match others.len() {
        0 => String::new(),
        1 => " and 1 more line".to_owned(),
        count => format!(" and {count} more lines"),
    };
    let action = if is_strict { "a strict file has no title, but this has" } else { "skipped the title" };
    Some(Error::invalid(first.place(0), format!("{action} `{}`{more}", printable_line(first))))
}
