//! Describing a small input that a program fails on.

use std::io;

use crate::game_core::{Context, Game};
use crate::grading::{Failed, stray_cause};
use crate::results::count_of;

/// Such as `2 cases with wall 1, 0`.
pub fn size(game: &dyn Game, records: &[Vec<u8>]) -> String {
    let extents: Vec<_> = records.iter().map(|record| game.extent(record).to_string()).collect();
    format!("{} with {} {}", count_of(extents.len() as u64, "case"), game.extent_name(), extents.join(", "))
}

/// One line on how the program failed.
pub fn cause(Failed { records, solved, grade, first, mark, execution }: &Failed) -> io::Result<String> {
    let test = solved.get(0);
    let cause = grade.score().reason.clone().or_else(|| stray_cause(test, 0..records.len(), &execution.output));
    Ok(cause.unwrap_or(format!("case {}: {}", first + 1, mark.difference_from(test.verdict(*first)?))))
}

/// A paragraph on why the case at index `place` has its verdict.
pub fn explanation(game: &dyn Game, records: &[Vec<u8>], place: usize, context: &mut Context<'_>) -> String {
    let explained = game.explain(&records[place], &[], context);
    explained
        .map(|(verdict, why)| format!("\nThe right answer to case {} is {verdict}.\n\n{why}", place + 1))
        .unwrap_or_default()
}
