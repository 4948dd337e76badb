//! The *obligations*: the kinds of game that a test set should have. Each is given as a mutation that changes the
//! verdict of such a game. `at` limits an obligation to some sizes, and `worth` is its weight when a killer set is
//! chosen.

use enumset::EnumSet;

use super::directions::{EVERY, NAMES, accepts, misses, misses_any, on_axes};
use super::mutation::CubeMutation::*;
use super::mutation::Feature::{self, *};
use super::mutation::{Condition, CubeMutation, DIRECTIONS, Filter, WinnerRule};
use crate::game_core::{Listing, Verdict, VerdictChange};
use crate::games::tictactoe::rules::step_of;

/// The classes of line, each with the number of axes that it moves on.
const CLASSES: [(usize, &str); 3] = [(1, "a row or a pin"), (2, "a face diagonal"), (3, "a space diagonal")];
/// Each verdict, and the words for a game that has it.
const OUTCOMES: [(Verdict, &str); 3] =
    [(Verdict::White, "a win for White"), (Verdict::Blue, "a win for Blue"), (Verdict::Draw, "a draw")];

/// Adds every obligation.
pub fn add_to(list: &mut Listing<CubeMutation>) {
    (0..DIRECTIONS).for_each(|direction| oblige_direction(list, direction));
    [(Verdict::White, White), (Verdict::Blue, Blue)]
        .into_iter()
        .for_each(|(verdict, colour)| oblige_colour(list, verdict, colour));
    oblige_the_format(list);
    oblige_the_largest_size(list);
    oblige_the_game_before(list);
    oblige_stale_balls(list);
}

fn oblige_direction(list: &mut Listing<CubeMutation>, direction: usize) {
    let mask = 1 << direction;
    let words = NAMES[direction].1;
    let step = step_of(direction);
    list.oblige(format!("a game decided by a line {words}"), VerdictChange::Any, misses(mask, Straight)).worth(60);
    let mut decided = |detail: &str, fact: Feature, worth| {
        _ = list
            .oblige(format!("a game decided by a line {words}, {detail}"), VerdictChange::Any, misses(mask, fact))
            .worth(worth)
    };
    decided("of White's", White, 1);
    decided("of Blue's", Blue, 1);
    decided("with an odd n", OddSize, if step.iter().filter(|&&step| step != 0).count() > 1 { 5 } else { 1 });
    decided("with an even n", EvenSize, 1);
    if direction != 0 {
        decided("completed at its lower i or j", EndsAtFirst, 1);
        decided("completed in its middle", EndsInMiddle, 3);
        decided("completed at its higher i or j", EndsAtLast, 1);
    }
    let ends = [
        [("with i = 1", FirstRow), ("with i = n", LastRow)],
        [("with j = 1", FirstColumn), ("with j = n", LastColumn)],
        [("on the bottom level", Bottom), ("on the top level", Top)],
    ];
    for (ends, _) in ends.into_iter().zip(step).filter(|&(_, step)| step == 0) {
        // The far side is worth more, since loops stop short more often than they start late.
        ends.into_iter().zip([2, 3]).for_each(|((detail, fact), worth)| decided(detail, fact, worth));
    }
    if step.contains(&0) {
        decided("inside the cube", Inside, 1);
    }
    list.oblige(
        format!("a game with n over 9 that is decided by a line {words}"),
        VerdictChange::Any,
        misses(mask, Straight),
    )
    .at(10..=64)
    .worth(1);
    if step.iter().filter(|&&step| step != 0).count() == 1 {
        list.oblige(
            format!("a game with n = 30 that is decided late by a line {words}"),
            VerdictChange::Any,
            misses(mask, SecondHalf),
        )
        .at(30..=30)
        .worth(1);
    }
    let mut oblige_near_miss = |what: &str, fact: Feature| {
        _ = list.oblige(
            format!("a game whose verdict would change if a line {words} {what}"),
            VerdictChange::Any,
            accepts(mask, fact),
        )
    };
    oblige_near_miss("could lack its first ball", LacksFirst);
    oblige_near_miss("could lack its last ball", LacksLast);
    oblige_near_miss("could lack a ball in its middle", LacksMiddle);
    if step.iter().filter(|&&step| step != 0).count() == 1 {
        oblige_near_miss("could run on into the next", RunsOn);
    } else {
        oblige_near_miss("could be a shorter one beside it", Short);
        oblige_near_miss("could wrap around the cube", Wrapped);
    }
}

fn oblige_colour(list: &mut Listing<CubeMutation>, verdict: Verdict, colour: Feature) {
    let wins = VerdictChange::From(verdict);
    let name = format!("{colour:?}");
    let mut won = |detail: &str, mutation, worth| {
        _ = list.oblige(format!("a game that {name} wins {detail}"), wins, mutation).worth(worth)
    };
    won("as soon as that can be, with its only early line", misses(EVERY, Soonest), 12);
    won("on the very last move", misses(EVERY, LastMove), 12);
    won("with a ball that completes two lines", misses(EVERY, Doubled), 12);
    won("after move 255", misses(EVERY, AfterMove255), 3);
    won("with a line past pin or level 9", misses(EVERY, TwoDigits), 4);
    won("although the other completes the last line", Rules(WinnerRule::Last), 3);
    won("although the other completes the second line", Rules(WinnerRule::Second), 3);
    won("although the other has more lines, or as many", Rules(WinnerRule::MostLines), 3);
    won("although the other starts a line first", Rules(WinnerRule::FirstStarted), 3);
    won("although a line of the other's has lower pins", Rules(WinnerRule::FirstInScan), 3);
    won("although a line of the other's has higher pins", Rules(WinnerRule::LastInScan), 3);
    won("and in which it completes the last line too, after the other's", Rules(WinnerRule::EarlierLast), 3);
    won("without making the last move", Rules(WinnerRule::LastMover), 2);
    won("after an odd number of moves in the file", KeepsTurn, 2);
    for (sizes, detail, worth) in [
        (3..=3, "with n = 3", 2),
        (4..=4, "with n = 4", 2),
        (5..=9, "with n from 5 to 9", 2),
        (10..=16, "with n from 10 to 16", 2),
    ] {
        list.oblige(format!("a game that {name} wins {detail}"), wins, Fails(Condition::Always)).at(sizes).worth(worth);
    }
    list.oblige(
        format!("a game with n over 16 that {name} wins in the last tenth of the moves"),
        wins,
        misses(EVERY, Late),
    )
    .at(17..=64);
    list.oblige(
        format!("a game that {name} wins, and would lose if move numbers wrapped at 256"),
        wins,
        Rules(WinnerRule::FirstInByte),
    )
    .worth(6);
    let wrongly_wins = VerdictChange::To(verdict);
    list.oblige(format!("a draw just after a game that {name} wins"), wrongly_wins, KeepsWinner).worth(4);
    list.oblige(
        format!("a game in which the last game's balls would give {name} a line first"),
        wrongly_wins,
        accepts(EVERY, Stale),
    )
    .worth(4);
    list.oblige(
        format!("a game that {name} would win with a line that lacks one ball"),
        wrongly_wins,
        accepts(EVERY, LacksFirst | LacksLast),
    );
}

/// Games of the smallest and largest sizes, draws of several sizes, and games that follow certain others in a file.
fn oblige_the_format(list: &mut Listing<CubeMutation>) {
    let fails = Fails(Condition::Always);
    list.oblige("a game with n = 1", VerdictChange::Any, fails).at(1..=1).worth(60);
    list.oblige("a game with n = 2", VerdictChange::Any, fails).at(2..=2).worth(30);
    list.oblige("a draw with n = 4", VerdictChange::From(Verdict::Draw), fails).at(4..=4).worth(6);
    list.oblige("a draw with an odd n", VerdictChange::From(Verdict::Draw), fails).at(5..=5).worth(3);
    list.oblige("a draw with n over 9", VerdictChange::From(Verdict::Draw), fails).at(10..=64).worth(3);
    list.oblige(
        "a game with n = 30 that is decided by a line with i, j or the level 30 throughout",
        VerdictChange::Any,
        misses_any(EVERY, LastRow | LastColumn | Top),
    )
    .at(30..=30)
    .worth(90);
    list.oblige("a draw with n = 30", VerdictChange::From(Verdict::Draw), fails).at(30..=30).worth(70);
    list.oblige(
        "a game with n = 30 that is won in the last tenth of the moves",
        VerdictChange::Any,
        misses(EVERY, Late),
    )
    .at(30..=30)
    .worth(40);
    list.oblige("a game with n = 30 in which both players have a line", VerdictChange::Any, Rules(WinnerRule::Last))
        .at(30..=30)
        .worth(12);
    list.oblige("a game decided by a line past pin or level 16", VerdictChange::Any, misses(EVERY, PastSixteen))
        .worth(12);
    list.oblige(
        "a game with n over 16 whose verdict would change if a line could lack its last ball",
        VerdictChange::Any,
        accepts(EVERY, LacksLast),
    )
    .at(17..=64)
    .worth(6);
    let afters = [
        ("one that is won before its last move", Condition::AfterEarlyWin),
        ("one that is won", Condition::AfterWin),
        ("a draw", Condition::AfterDraw),
        ("a larger one", Condition::AfterLarger),
        ("a smaller one", Condition::AfterSmaller),
        ("one of the same size", Condition::AfterSameSize),
        ("one of an odd size", Condition::AfterOddSize),
    ];
    for (what, condition) in afters {
        list.oblige(format!("a game just after {what}"), VerdictChange::Any, Fails(condition)).worth(4);
    }
    list.oblige("a file with ten games or more", VerdictChange::Any, Fails(Condition::TenthGame));
}

/// A table that is too small for n = 30 loses its last entries. Which lines those are depends on the solution, so each
/// direction has to decide a game there, with its line as far out as it can lie.
fn oblige_the_largest_size(list: &mut Listing<CubeMutation>) {
    for (direction, (_, words)) in NAMES.iter().enumerate() {
        let fixed = [LastRow, LastColumn, Top].into_iter().zip(step_of(direction)).filter(|&(_, step)| step == 0);
        let farthest: EnumSet<Feature> = fixed.map(|(feature, _)| feature).collect();
        let place = if farthest.is_empty() { "" } else { ", with 30 for each coordinate that it keeps" };
        list.oblige(
            format!("a game with n = 30 that is decided by a line {words}{place}"),
            VerdictChange::Any,
            misses(1 << direction, farthest),
        )
        .at(30..=30);
    }
    for (axes, class) in CLASSES {
        let lines = on_axes(axes);
        list.oblige(
            format!("a game with n = 30 that is decided by {class}"),
            VerdictChange::Any,
            misses(lines, Straight),
        )
        .at(30..=30)
        .worth(60);
        list.oblige(
            format!("a game with an odd n over 16 that is decided by {class}"),
            VerdictChange::Any,
            misses(lines, OddSize),
        )
        .at(17..=64);
        for (end, lacking) in [("first", LacksFirst), ("last", LacksLast)] {
            let case = format!("a game with n = 30 whose verdict would change if {class} could lack its {end} ball");
            list.oblige(case, VerdictChange::Any, accepts(lines, lacking)).at(30..=30);
        }
    }
    for (verdict, outcome) in &OUTCOMES[..2] {
        list.oblige(format!("{outcome} with n = 30"), VerdictChange::From(*verdict), Fails(Condition::Always))
            .at(30..=30)
            .worth(20);
    }
}

/// State that is left from the game before can swap the colours, hide a line or make one up. Swapped colours and a
/// hidden line show only in a win, and a made-up line shows best in a draw. So each kind of game has to be followed by
/// both wins and draws.
fn oblige_the_game_before(list: &mut Listing<CubeMutation>) {
    for (verdict, before) in OUTCOMES {
        for (is_odd, parity) in [(true, "odd"), (false, "even")] {
            let condition = Condition::After { verdict, is_odd };
            let after = format!("just after {before} with an {parity} n");
            list.oblige(format!("a win {after}"), VerdictChange::Any, MissesWhen(condition, every_line_with(Straight)))
                .worth(12);
            list.oblige(format!("a draw {after}"), VerdictChange::From(Verdict::Draw), Fails(condition));
        }
    }
    for (condition, before) in [
        (Condition::AfterLarger, "a larger game"),
        (Condition::AfterSmaller, "a smaller game"),
        (Condition::AfterSameSize, "a game of the same size"),
    ] {
        for (verdict, outcome) in OUTCOMES {
            list.oblige(format!("{outcome} just after {before}"), VerdictChange::From(verdict), Fails(condition))
                .worth(4);
        }
    }
    for (condition, before) in
        [(Condition::AfterLastMoveWin, "is won on its last move"), (Condition::AfterSizeOne, "has n = 1")]
    {
        list.oblige(
            format!("a win just after a game that {before}"),
            VerdictChange::Any,
            MissesWhen(condition, every_line_with(Straight)),
        )
        .worth(4);
    }
    for (condition, likeness) in [
        (Condition::AfterSoonerWin, "is won on an earlier move"),
        (Condition::AfterSameBalls, "ends with the same colour in every cell"),
        (Condition::AfterSameOpening, "has the same first half of the moves"),
        (Condition::AfterSameEnding, "has the same second half of the moves"),
    ] {
        list.oblige(
            format!("a game just after one that {likeness}, but has another verdict"),
            VerdictChange::Any,
            Repeats(condition),
        )
        .worth(6);
    }
    // A loop that clears all but the last entries of an array does no harm until two games in a row use those entries.
    let same_size = Condition::AfterSameSize;
    list.oblige(
        "a draw with n = 30 just after another game with n = 30",
        VerdictChange::From(Verdict::Draw),
        Fails(same_size),
    )
    .at(30..=30)
    .worth(200);
    list.oblige(
        "a game that is decided by a line through pin 30 30, just after another with n = 30",
        VerdictChange::Any,
        MissesWhen(same_size, every_line_with(LastPin)),
    )
    .at(30..=30)
    .worth(150);
}

fn every_line_with(feature: Feature) -> Filter {
    Filter { directions: EVERY, all: feature.into(), any: EnumSet::empty() }
}

/// A solution that clears too little keeps the balls on one side of its cube, or those outside a smaller cube.
fn oblige_stale_balls(list: &mut Listing<CubeMutation>) {
    let would_change = "whose verdict would change if the last game's balls";
    for (side, place, is_far) in [
        (FirstRow, "with i = 1", false),
        (LastRow, "with i = n", true),
        (FirstColumn, "with j = 1", false),
        (LastColumn, "with j = n", true),
        (Bottom, "on the bottom level", false),
        (Top, "on the top level", true),
    ] {
        let mutation = Accepts(Filter { any: StaleGap.into(), ..every_line_with(side) });
        list.oblige(format!("a game {would_change} {place} were still there"), VerdictChange::Any, mutation).worth(4);
        if is_far {
            list.oblige(
                format!("a game with n = 30 {would_change} {place} were still there"),
                VerdictChange::Any,
                mutation,
            )
            .at(30..=30)
            .worth(40);
        }
    }
    for (axes, class) in CLASSES {
        list.oblige(
            format!("a game {would_change} still counted on {class}"),
            VerdictChange::Any,
            accepts(on_axes(axes), Stale),
        )
        .worth(4);
    }
    list.oblige(
        format!("a game {would_change} outside its cube could extend a line"),
        VerdictChange::Any,
        accepts(EVERY, StaleBeyond),
    )
    .worth(12);
}
