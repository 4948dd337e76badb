//! The cube's named misreadings and its mutants, listed together with the [`obligations`] of a test set.

use enumset::{EnumSet, EnumSetType};
use strum::{EnumMessage, IntoStaticStr};

use super::directions::{EVERY, NAMES, VERTICAL, accepts, directions, misses, misses_any, on_axes};
use super::mutation::CubeMutation::*;
use super::mutation::Feature::*;
use super::mutation::{Condition, CubeMutation, PlacingBug, WinnerRule};
use super::obligations;
use crate::game_core::{Listing, Misreading};

/// Each doc comment is what reports say of the misreading.
#[derive(EnumSetType, EnumMessage, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Mistake {
    /// always prints Empate
    AlwaysDraw,
    /// sees only lines within one level
    HorizontalOnly,
    /// misses lines up one pin
    NoVertical,
    /// misses diagonals of a level or an upright plane
    NoFaceDiagonals,
    /// misses the four corner-to-corner lines
    NoSpaceDiagonals,
    /// the last line completed decides
    LastLineWins,
    /// names the other player
    SwappedColours,
    /// Blue starts after an odd number of moves
    TurnNotReset,
}

impl Mistake {
    pub fn mutation(self) -> CubeMutation {
        match self {
            Self::AlwaysDraw => misses(EVERY, Straight),
            Self::HorizontalOnly => misses(directions(|step| step[2] != 0), Straight),
            Self::NoVertical => misses(VERTICAL, Straight),
            Self::NoFaceDiagonals => misses(on_axes(2), Straight),
            Self::NoSpaceDiagonals => misses(on_axes(3), Straight),
            Self::LastLineWins => Rules(WinnerRule::Last),
            Self::SwappedColours => SwapsColours,
            Self::TurnNotReset => KeepsTurn,
        }
    }
}

/// Every target. The order of the mutants decides which are [held out](crate::game_core::Role::HeldOut), so new ones go
/// at the end.
pub fn listing() -> Listing<CubeMutation> {
    let mutations = EnumSet::<Mistake>::all().iter().map(Mistake::mutation);
    let mut list = Listing::new(Misreading::list::<Mistake>().into_iter().zip(mutations));
    for (direction, (name, words)) in NAMES.iter().enumerate().skip(1) {
        list.mutant(format!("no-{name}"), format!("misses lines {words}"), misses(1 << direction, Straight));
    }
    for (name, about, mutation) in mutants() {
        list.mutant(name, about, mutation);
    }
    for (name, about, sizes, mutation) in [
        ("size-1-is-a-draw", "finds no line when n is 1", 1..=1, misses(EVERY, Straight)),
        ("size-1-ends-input", "takes n = 1 for the end of the input", 1..=1, Fails(Condition::Always)),
        ("size-2-is-a-draw", "finds no line when n is 2", 2..=2, misses(EVERY, Straight)),
        (
            "room-for-29",
            "misses lines with i, j or the level 30 throughout",
            30..=64,
            misses_any(EVERY, LastRow | LastColumn | Top),
        ),
        ("room-for-20", "crashes when n is over 20", 21..=64, Fails(Condition::Always)),
        ("pins-in-16-bits", "misses lines when n is over 16", 17..=64, misses(EVERY, Straight)),
        ("room-for-10000-moves", "crashes on more than 10,000 moves", 22..=64, Fails(Condition::Always)),
    ] {
        list.mutant(name, about, mutation).at(sizes);
    }
    obligations::add_to(&mut list);
    list
}

#[rustfmt::skip]
fn mutants() -> Vec<(&'static str, &'static str, CubeMutation)> {
    let rows = on_axes(1) & !VERTICAL;
    let flat = directions(|step| step[2] == 0);
    let upright = on_axes(2) & !flat;
    let diagonals = on_axes(2) | on_axes(3);
    let lacks_an_end = LacksFirst | LacksLast;
    vec![
        ("no-rows", "misses plain rows within a level", misses(rows, Straight)),
        ("no-level-diagonals", "misses diagonals within a level", misses(on_axes(2) & flat, Straight)),
        ("no-upright-diagonals", "misses diagonals of upright planes", misses(upright, Straight)),
        ("no-negative-steps", "tries only directions without a step back", misses(directions(|step| step.contains(&-1)), Straight)),
        ("top-level-missed", "misses lines within the top level", misses(EVERY, Top)),
        ("bottom-level-missed", "misses lines within the bottom level", misses(EVERY, Bottom)),
        ("last-row-missed", "misses lines with i = n throughout", misses(EVERY, LastRow)),
        ("first-row-missed", "misses lines with i = 1 throughout", misses(EVERY, FirstRow)),
        ("last-column-missed", "misses lines with j = n throughout", misses(EVERY, LastColumn)),
        ("first-column-missed", "misses lines with j = 1 throughout", misses(EVERY, FirstColumn)),
        ("surface-only", "misses lines inside the cube, except the space diagonals", misses(EVERY & !on_axes(3), Inside)),
        ("face-diagonals-on-surface-only", "misses diagonals of the inner planes", misses(on_axes(2), Inside)),
        ("last-planes-diagonals-missed", "misses diagonals of the last plane along each axis", misses_any(on_axes(2), LastRow | LastColumn | Top)),
        ("transposed-check", "checks a row or a pin with its two coordinates swapped", misses(on_axes(1), OffDiagonal)),
        ("counts-forward-only", "counts from the new ball in one direction only", misses_any(EVERY & !VERTICAL, EndsInMiddle | EndsAtLast)),
        ("counts-backward-only", "counts back from the new ball only", misses_any(EVERY, EndsInMiddle | EndsAtFirst)),
        ("new-ball-at-an-end", "misses a line whose last ball is in its middle", misses(EVERY, EndsInMiddle)),
        ("space-diagonals-at-corners", "looks along space diagonals only from a corner", misses(on_axes(3), EndsInMiddle)),
        ("last-move-unchecked", "does not look for a line after the last move", misses(EVERY, LastMove)),
        ("checks-start-late", "starts looking for lines a move too late", misses(EVERY, Soonest | White)),
        ("white-lines-only", "looks only for White's lines", misses(EVERY, Blue)),
        ("blue-diagonals-missed", "its copy of the diagonal checks for Blue tests White", misses(diagonals, Blue)),
        ("two-lines-cancel", "misses a ball that completes two lines at once", misses(EVERY, Doubled)),
        ("half-the-moves", "looks for lines in the first half of the moves only", misses(EVERY, SecondHalf)),
        ("one-short-wins", "n - 1 balls in a row on a line are enough", accepts(EVERY, lacks_an_end)),
        ("first-cell-unchecked", "never looks at a line's first cell when n is over 2", accepts(EVERY, LacksFirst)),
        ("last-cell-unchecked", "never looks at a line's last cell", accepts(EVERY, LacksLast)),
        ("gaps-allowed", "n - 1 balls anywhere on a line are enough", accepts(EVERY, lacks_an_end | LacksMiddle)),
        ("short-pins", "n - 1 balls up a pin are a line", accepts(VERTICAL, lacks_an_end)),
        ("short-rows", "never looks at a plain row's last cell when n is over 2", accepts(rows, LacksLast)),
        ("short-face-diagonals", "never looks at a face diagonal's last cell when n is over 2", accepts(on_axes(2), LacksLast)),
        ("short-space-diagonals", "never looks at a space diagonal's last cell when n is over 2", accepts(on_axes(3), LacksLast)),
        ("any-diagonal-counts", "a diagonal of n - 1 cells from edge to edge is a line", accepts(diagonals, Short)),
        ("diagonals-wrap", "a diagonal one step beside a true one wraps around the cube", accepts(diagonals, Wrapped)),
        ("space-diagonals-wrap", "a space diagonal one step beside a true one wraps around the cube", accepts(on_axes(3), Wrapped)),
        ("rows-run-on", "a row or a pin that starts one cell off runs on into its neighbour", accepts(on_axes(1), RunsOn)),
        ("board-not-cleared", "the last game's balls are still there", accepts(EVERY, Stale)),
        ("diagonal-counts-not-cleared", "the last game's balls still count on diagonals", accepts(diagonals, Stale)),
        ("second-line-wins", "the second line completed decides", Rules(WinnerRule::Second)),
        ("white-checked-first", "White wins with any line on the full cube", Rules(WinnerRule::WhiteFirst)),
        ("blue-checked-first", "Blue wins with any line on the full cube", Rules(WinnerRule::BlueFirst)),
        ("most-lines-win", "the player with more lines wins", Rules(WinnerRule::MostLines)),
        ("two-lines-draw", "a line for each player is a draw", Rules(WinnerRule::BothDraw)),
        ("first-in-scan-wins", "the first line that a scan of the full cube meets decides", Rules(WinnerRule::FirstInScan)),
        ("last-in-scan-wins", "the last line that a scan of the full cube meets decides", Rules(WinnerRule::LastInScan)),
        ("first-started-wins", "dates a line by its first ball", Rules(WinnerRule::FirstStarted)),
        ("move-numbers-in-a-byte", "move numbers wrap at 256", Rules(WinnerRule::FirstInByte)),
        ("latest-line-dates-player", "dates each player by their last line", Rules(WinnerRule::EarlierLast)),
        ("last-mover-wins", "names whoever moved last, if there is any line", Rules(WinnerRule::LastMover)),
        ("no-gravity", "a pin's height never grows, and lines are checked only at the end", Places(PlacingBug::Flat)),
        ("one-digit-numbers", "reads only the first digit of a pin's number", Places(PlacingBug::OneDigit)),
        ("winner-not-reset", "a draw repeats the last game's verdict", KeepsWinner),
        ("stops-reading-at-win", "leaves the moves after a win unread", Fails(Condition::AfterEarlyWin)),
        ("tables-kept-when-smaller", "keeps its lines from a larger cube before", Fails(Condition::AfterLarger)),
        ("tables-kept-when-larger", "keeps its lines from a smaller cube before", Fails(Condition::AfterSmaller)),
        ("draws-not-counted", "does not count a draw in the Instancia number", Fails(Condition::AfterDraw)),
        ("one-digit-header", "writes the Instancia number as one digit", Fails(Condition::TenthGame)),
    ]
}
