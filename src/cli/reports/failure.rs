//! Describing a small input that a program fails on.

use std::io;

use crate::game_core::{Context, Detail, Explanation, Game, NamedMistake};
use crate::grading::{Failed, Hint, stray_cause};
use crate::results::count_of;

/// Describes the size of an input: `1 case with wall 1`, `2 cases with wall 1, 0` or, for more than three, `20 cases`.
pub fn size(game: &dyn Game, records: &[Vec<u8>]) -> String {
    let (count, extents) =
        (count_of(records.len() as u64, "case"), records.iter().map(|record| game.extent(record).to_string()));
    if records.len() > 3 {
        count
    } else {
        format!("{count} with {} {}", game.extent_name(), Vec::from_iter(extents).join(", "))
    }
}

/// One line on how the program failed, and a sentence if the input's white space is the reason.
pub fn cause(
    Failed { records, solved, grade, first, mark, execution, needs_loose_layout }: &Failed,
) -> io::Result<String> {
    let test = solved.get(0);
    let cause = grade.score().reason.clone().or_else(|| stray_cause(test, 0..records.len(), &execution.output));
    let mut text =
        cause.unwrap_or(format!("case {}: {}", first + 1, mark.difference_from(test.verdict(*first)?))) + "\n";
    if *needs_loose_layout {
        text += "The program passes once the input's extra spaces and blank lines are taken out. The statement allows those,\n\
                 so read the input word by word, and not line by line.\n";
    }
    Ok(text)
}

/// Names the mistakes that would give the program's answers, each with the rule that it breaks. Empty if there are
/// none. `noun` is the text's word for a mistake.
pub fn hint(game: &dyn Game, noun: &str, Hint { suspects, cases }: &Hint) -> String {
    match &suspects.names[..] {
        [] => String::new(),
        names => format!(
            "On {}, many of them built to tell mistakes apart, the answers fit the {noun} {}.\n{}",
            count_of(*cases as u64, "case"),
            names.join(", or "),
            NamedMistake::explain_all(game, names)
        ),
    }
}

/// A paragraph on why the case at `index` has its verdict. Empty if the case cannot be explained.
pub fn explanation(game: &dyn Game, records: &[Vec<u8>], index: usize, context: &mut Context<'_>) -> String {
    let explained = game.explain(&records[index], &[], Detail::ForText, context);
    explained.map(|explained| paragraph(game, index, &*explained)).unwrap_or_default()
}

/// The paragraph of [`explanation`], for a case that has been explained already.
pub fn paragraph(game: &dyn Game, index: usize, explained: &dyn Explanation) -> String {
    format!(
        "\nThe right answer to case {} is {}.\n\n{}{}",
        index + 1,
        explained.verdict(),
        explained.text(),
        game.legend()
    )
}
