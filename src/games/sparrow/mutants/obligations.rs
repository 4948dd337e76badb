//! Sparrow's obligations: the deals that a test set should have, so that each element of the rules and the format, and
//! each common bug in a search, decides some verdict. An obligation describes such a deal, and has a mutation whose
//! answer on that deal has to be wrong.

use super::catalogue::{
    ALWAYS, EVERYONE, FROM_OPPONENTS, FROM_PARTNER, HONORS, accepting, always, kinds, scoped, when,
};
use super::mutation::ClaimOrder::*;
use super::mutation::SparrowMutation::*;
use super::mutation::WrongRule::*;
use super::mutation::{InputBug, MemoKeyBug, Origin, OutputBug, SearchBug, SparrowMutation};
use crate::game_core::{Listing, Verdict, VerdictChange};
use crate::games::sparrow::rules::{SUITED, Seat, Side, Tile};

/// Adds every obligation to `list`.
pub fn add(list: &mut Listing<SparrowMutation>) {
    for seat in Seat::ALL {
        add_for_seat(list, seat);
    }
    for side in [Side::Alice, Side::Bob] {
        add_for_side(list, side);
    }
    add_for_tiles(list);
    add_for_splitting(list);
    add_for_format(list);
    add_for_overlaps(list);
    add_for_search(list);
    add_for_transpositions(list);
}

fn add_for_seat(list: &mut Listing<SparrowMutation>, seat: Seat) {
    let side = seat.side();
    let seats = 1 << seat.index();
    // The mutation has to take the side's win away (`wins`), or make the side lose when it should not (`saves`).
    let (wins, saves) = (VerdictChange::From(side.verdict()), VerdictChange::To(side.other().verdict()));
    let mut won = |because: String, mutation| {
        _ = list.oblige(format!("a deal that {side:?} wins because {seat} {because}"), wins, mutation).worth(3)
    };
    won("wins on an ordinary draw".into(), scoped(NoWinOnDraw, seats, ALWAYS));
    won("wins on the draw after its Kong".into(), scoped(NoWinAfterKong, seats, ALWAYS));
    won("wins on its partner's discard".into(), scoped(NoWinOnDiscard, seats, FROM_PARTNER));
    won("makes a Pong of its partner's discard".into(), scoped(NoPong, seats, FROM_PARTNER));
    won("makes a Kong of its partner's discard".into(), scoped(NoKong, seats, FROM_PARTNER));
    let mut turns = |on: String, turn, mutation| {
        _ = list.oblige(format!("a deal whose verdict turns on {on}"), turn, mutation).worth(3)
    };
    for distance in [1, 3] {
        let from = Seat::ALL[(seat.index() + distance) % 4];
        turns(
            format!("{seat} being able to win on {from}'s discard"),
            VerdictChange::Any,
            scoped(NoWinOnDiscard, seats, 1 << distance),
        );
        turns(format!("{seat}'s Pong of {from}'s discard"), VerdictChange::Any, scoped(NoPong, seats, 1 << distance));
    }
    turns(format!("{seat}'s Kong of an opponent's discard"), VerdictChange::Any, scoped(NoKong, seats, FROM_OPPONENTS));
    turns(format!("{seat} declining a claim"), VerdictChange::Any, scoped(MustClaim, seats, ALWAYS));
    turns(format!("who draws after {seat}'s claim"), VerdictChange::Any, scoped(TurnStays, seats, ALWAYS));
    turns(format!("{seat} having no safe discard"), VerdictChange::Any, scoped(NeverCornered, seats, ALWAYS));
    turns(
        format!("the lowest of two winners on {seat}'s discard"),
        VerdictChange::Any,
        scoped(if seat.index() == 2 { NextInTurnWins } else { PartnerWins }, seats, ALWAYS),
    );
    turns(format!("{seat} choosing the discard that saves its side"), saves, scoped(PlaysForOthers, seats, ALWAYS));
}

fn add_for_side(list: &mut Listing<SparrowMutation>, side: Side) {
    let seats = 0b0101 << side as u8;
    let other = side.other();
    let (wins, saves) = (VerdictChange::From(side.verdict()), VerdictChange::To(other.verdict()));
    let mut won = |by: &str, rule, parameters| {
        _ = list.oblige(format!("a deal that {side:?} wins only by {by}"), wins, scoped(rule, seats, parameters))
    };
    won("a hand with no set laid out", NoWinWithMelds, 1);
    won("a hand with one set laid out", NoWinWithMelds, 1 << 1);
    won("a hand with two sets laid out", NoWinWithMelds, 1 << 2);
    won("a lone pair, after three claims", NoWinWithMelds, 1 << 3);
    won("the discard that follows a Pong", NoWinOnOrigin, 1 << Origin::Pong as u8);
    won("the discard that follows a Kong", NoWinOnOrigin, 1 << Origin::Kong as u8);
    won("claiming the discard that follows a Pong", NoClaimOnOrigin, 1 << Origin::Pong as u8);
    won("claiming the discard that follows a Kong", NoClaimOnOrigin, 1 << Origin::Kong as u8);
    won("a discard once the wall is empty", NoWinOnLastDiscard, ALWAYS);
    won("a claim once the wall is empty", NoClaimOnLastDiscard, ALWAYS);
    won("a discard that another seat could claim", ClaimBeatsWin, ALWAYS);
    won("a Pong while holding three", NoPongFromThree, ALWAYS);
    won("the front tile of the wall after a Kong", KongDrawsLast, ALWAYS);
    won("discarding the kind just drawn", KeepsDrawn, ALWAYS);
    won("discarding the kind just claimed", KeepsClaimed, ALWAYS);
    won("keeping the tile just drawn", DiscardsDrawn, ALWAYS);
    won("discarding a hand's lowest tile", KeepsLowest, ALWAYS);
    won("discarding a hand's highest tile", KeepsHighest, ALWAYS);
    won("discarding a single tile", KeepsCopies, 1 << 1);
    won("discarding one of a pair", KeepsCopies, 1 << 2);
    won("discarding one of three", KeepsCopies, 1 << 3);
    won("discarding what an opponent could claim", KeepsClaimable, FROM_OPPONENTS);
    won("an opponent's discard", NoWinOnDiscard, FROM_OPPONENTS);
    won("declining a claim", MustClaim, ALWAYS);
    let mut saved = |by: &str, rule| {
        _ = list
            .oblige(format!("a deal that {side:?} would lose but for {by}"), saves, scoped(rule, seats, ALWAYS))
            .worth(3)
    };
    saved("a Pong", NoPong);
    saved("a Kong", NoKong);
    saved("declining a claim", MustClaim);
    saved("declining a Kong", MustKong);
    saved("a wait for a discard", NoWinOnDiscard);
    saved("keeping the tile just drawn", DiscardsDrawn);
    saved("discarding the kind just drawn", KeepsDrawn);
    for (claim, rule) in
        [("a Chow", MayChow), ("a concealed Kong", MayKongConcealed), ("adding to a Pong", MayUpgradePong)]
    {
        list.oblige(
            format!("a deal that {side:?} would do better in if {claim} were allowed"),
            VerdictChange::Any,
            scoped(rule, seats, ALWAYS),
        );
    }
    let contested = Plays(vec![(NobodyWins, EVERYONE, ALWAYS)]);
    list.oblige(format!("a deal that {side:?} wins on a discard that {other:?} waits for too"), wins, contested);
    for wall in 1..=4 {
        list.oblige(
            format!("a deal with N = {wall} that {side:?} wins only with the last wall tile"),
            wins,
            Reads(InputBug::DropsLastWallTile),
        )
        .at(wall..=wall);
    }
    list.oblige(
        format!("a tie just after a deal that {side:?} wins"),
        VerdictChange::To(side.verdict()),
        Prints(OutputBug::StaleWinner),
    );
    list.oblige(
        format!(
            "a deal that {side:?} wins, where positions that differ only in the other side's hands differ in value"
        ),
        wins,
        Remembers(MemoKeyBug::OwnSide),
    );
}

fn add_for_tiles(list: &mut Listing<SparrowMutation>) {
    let mut needs = |what: String, kinds: u64, rule| {
        // These kinds get twice the weight, because loops and tables go wrong at their ends, and each honor has a line
        // of its own in a parser.
        let is_edge = kinds & (HONORS | super::catalogue::kinds("A1 A7 A9 B1 B7 B9 C1 C7 C9")) != 0;
        list.oblige(format!("a deal whose verdict turns on {what}"), VerdictChange::Any, when(rule, kinds))
            .worth(1 + u8::from(is_edge));
    };
    for tile in Tile::all() {
        needs(format!("a win on {tile}"), tile.bit(), NoWinOnKind);
        needs(format!("discarding {tile}"), tile.bit(), KeepsKind);
        if tile.rank().is_none_or(|rank| [1, 9].contains(&rank)) {
            needs(format!("a pair of {tile}"), tile.bit(), NoPair);
            needs(format!("three concealed {tile}"), tile.bit(), NoTriple);
            needs(format!("a claim of {tile}"), tile.bit(), NoClaimOfKind);
        }
        if SUITED & tile.bit() << 2 != 0 && tile.rank().is_some_and(|rank| rank <= 7) {
            needs(format!("the run that starts at {tile}"), tile.bit(), NoRun);
        }
    }
    let middles = SUITED & !kinds("A1 A9 B1 B9 C1 C9");
    needs("a pair of 2 to 8".into(), middles, NoPair);
    needs("three concealed of 2 to 8".into(), middles, NoTriple);
}

fn add_for_splitting(list: &mut Listing<SparrowMutation>) {
    let mut hand = |with: &str, mutation| {
        _ = list
            .oblige(format!("a deal whose verdict turns on a winning hand {with}"), VerdictChange::Any, mutation)
            .worth(4)
    };
    let places = ["the low end of a run", "the middle of a run", "the high end of a run", "a triple", "the pair"];
    for (parameter, place) in places.iter().enumerate() {
        hand(&format!("whose last tile makes {place}"), when(NoWinCompleting, 1 << parameter));
    }
    for copies in 2..=4 {
        hand(&format!("whose pair is two of {copies} copies"), when(NoPairFromCopies, 1 << copies));
        hand(&format!("with a run through a kind that it has {copies} of"), when(NoRunFromCopies, 1 << copies));
    }
    for (suits, words) in (1..).zip(["one suit", "two suits", "three suits", "all suits and honors"]) {
        hand(&format!("of {words}"), when(NoWinWithSuits, 1 << suits));
    }
    hand("with a triple from four copies", when(NoTripleFromCopies, 1 << 4));
    hand("with a triple where a run could start", always(RunsFirst));
    hand("whose pair is not its lowest", always(FirstPairOnly));
    hand("whose pair is not its highest", always(LastPairOnly));
    hand("with runs that overlap", always(NoOverlappingRuns));
    let near_misses = [
        "A8 A9 B1",
        "A9 B1 B2",
        "B8 B9 C1",
        "B9 C1 C2",
        "C8 C9 E",
        "C9 E S",
        "E S W",
        "S W N",
        "W N Z",
        "N Z F",
        "Z F 0",
        "A8 A9 A1, B8 B9 B1, C8 C9 C1",
        "A9 A1 A2, B9 B1 B2, C9 C1 C2",
    ];
    for groups in near_misses {
        let example = groups.split(',').next().unwrap_or(groups);
        list.oblige(
            format!("a deal whose verdict would change if a near miss like {example} were a set"),
            VerdictChange::Any,
            accepting(groups),
        )
        .worth(3);
    }
    list.oblige(
        "a deal whose verdict would change if a hand could have several pairs",
        VerdictChange::Any,
        always(ManyPairs),
    )
    .worth(3);
    list.oblige(
        "a deal whose verdict would change if a hand could have a pair in each suit",
        VerdictChange::Any,
        always(PairInEachSuit),
    )
    .worth(4);
}

/// Hands in which sets compete for the same tiles, which a greedy split gets wrong.
fn add_for_overlaps(list: &mut Listing<SparrowMutation>) {
    let mut hand = |with: &str, worth, mutation| {
        list.oblige(format!("a deal whose verdict turns on a winning hand with {with}"), VerdictChange::Any, mutation)
            .worth(worth);
    };
    for (copies, words) in [(3, "three"), (4, "four")] {
        for (offset, part) in ["low end", "middle", "high end"].into_iter().enumerate() {
            hand(
                &format!("{words} of a kind at the {part} of a run"),
                6,
                when(NoRunThrough, 1 << (3 * (copies - 2) + offset)),
            );
        }
    }
    hand("the same run twice", 12, when(NoRunSharing, 1 << 0b111));
    hand("a run whose upper two kinds are in other sets too", 6, when(NoRunSharing, 1 << 0b110));
    hand("a run whose highest kind alone is in another set too", 6, when(NoRunSharing, 1 << 0b100));
    hand("a triple and the start of a run in one kind", 12, always(NoFourLowest));
    hand("a kind that three runs share", 16, always(TriplesFirst));
    list.oblige(
        "a deal whose verdict would change if the tiles of a Pong could be used again in other sets",
        VerdictChange::Any,
        always(SplitsPongs),
    )
    .worth(16);
}

/// Different positions to which a faulty memo gives the same key, and claims that the search has to undo.
fn add_for_search(list: &mut Listing<SparrowMutation>) {
    let mut confuses = |differ: &str, key| {
        let case = format!("a deal in which positions that differ only in {differ} differ in value");
        list.oblige(case, VerdictChange::Any, Searches(SearchBug::KeyAtDraw(key), ClaimFirst)).worth(10);
    };
    for seat in Seat::ALL {
        confuses(&format!("the tiles that {seat} has kept"), MemoKeyBug::WithoutHand(seat));
    }
    confuses("the seat to draw", MemoKeyBug::HandsAndDraws);
    confuses("the draws made", MemoKeyBug::HandsAndSeat);
    confuses("honors", MemoKeyBug::OnlyKinds(SUITED));
    confuses("the first suit", MemoKeyBug::OnlyKinds(!0 << 10));
    confuses("how many of a kind a seat holds", MemoKeyBug::KindsWithoutCounts);
    for (order, words) in [(ClaimFirst, "before"), (PassFirst, "after")] {
        for after in [Origin::Pong, Origin::Kong] {
            let case =
                format!("a deal whose verdict turns on taking back a whole {after:?} that is tried {words} passing");
            list.oblige(case, VerdictChange::Any, Searches(SearchBug::UndoLosesTile { after }, order)).worth(10);
        }
    }
    for after in [Origin::Pong, Origin::Kong] {
        let case = format!("a deal whose verdict turns on taking back a {after:?} that wins");
        list.oblige(case, VerdictChange::Any, Searches(SearchBug::UndoSkippedOnWin { after }, ClaimFirst)).worth(10);
    }
}

/// Bugs that show only when different lines of play lead to the same position, or to nearly the same. With four wall
/// tiles, such lines need several claims in a row, and even then only about one deal in a thousand shows the bug.
fn add_for_transpositions(list: &mut Listing<SparrowMutation>) {
    use MemoKeyBug::*;
    use SearchBug::*;
    let bugs = [
        ("a memo before each draw whose key lacks the draws made", KeyAtDraw(HandsAndSeat)),
        ("a memo before each discard whose key lacks the draws made", KeyAtDiscard(HandsAndSeat)),
        ("a memo whose key does not say who holds a tile", KeyAtDraw(PooledTiles)),
        ("a memo whose key is the sum of each hand's kinds", KeyAtDraw(SumsOfTiles)),
        ("a memo whose key is the exclusive or of each hand's kinds", KeyAtDraw(XorOfTiles)),
        ("a memo in whose key pairs cancel out", KeyAtDraw(OddCounts)),
        ("a memo that takes a bound of alpha-beta for a value", BoundsAsValues),
        ("waits that are not renewed after a Kong", OldWaitsAfterKong),
    ];
    for (words, bug) in bugs {
        for (order, first) in [(ClaimFirst, "claims"), (PassFirst, "passing")] {
            let case = format!("a deal that is solved wrongly with {words}, by a search that tries {first} first");
            list.oblige(case, VerdictChange::Any, Searches(bug, order)).rare();
        }
    }
}

/// The limits of the input and of the depth of play, state that is left over from the previous deal, and two faulty
/// memos.
fn add_for_format(list: &mut Listing<SparrowMutation>) {
    for wall in 0..=4 {
        let tie = list.oblige(
            format!("a tie with N = {wall}"),
            VerdictChange::From(Verdict::Tie),
            Prints(OutputBug::Garbage),
        );
        tie.at(wall..=wall).worth(if wall == 0 { 60 } else { 2 });
    }
    for discards in 1..=8 {
        list.oblige(
            format!("a deal whose verdict turns on a line with {discards} or more discards"),
            VerdictChange::Any,
            when(TiesAtDepth, !0 << (discards - 1)),
        );
    }
    list.oblige("a deal that seat 1 wins on the very first draw", VerdictChange::Any, when(NoWinAtDepth, 1)).worth(25);
    for discards in 1..=4 {
        list.oblige(
            format!("a deal whose verdict turns on a win on a draw after {discards} discards"),
            VerdictChange::Any,
            when(NoWinAtDepth, 1 << discards),
        );
    }
    list.oblige(
        "a deal in which the same hands recur with another value, later in the wall",
        VerdictChange::Any,
        Remembers(MemoKeyBug::HandsAndSeat),
    )
    .worth(4);
    list.oblige(
        "a deal in which positions that differ only in seat 4's hand differ in value",
        VerdictChange::Any,
        Remembers(MemoKeyBug::FirstThreeHands),
    )
    .worth(4);
    list.oblige("a deal after one with N = 0", VerdictChange::Any, Prints(OutputBug::GarbageAfterEmptyWall)).worth(6);
    list.oblige(
        "two deals in a row that differ only in the last of several wall tiles, and in their verdicts",
        VerdictChange::Any,
        Prints(OutputBug::CachedByStart),
    )
    .worth(60);
    list.oblige(
        "a tie that the rest of the previous deal's longer wall would decide",
        VerdictChange::Any,
        Reads(InputBug::KeepsOldWall),
    )
    .worth(4);
    list.oblige("a deal with four of a kind in one hand", VerdictChange::Any, Prints(OutputBug::GarbageOnFour))
        .worth(4);
    list.oblige(
        "a deal with the honor 0 on the wall",
        VerdictChange::Any,
        Prints(OutputBug::GarbageOnWall(kinds("0"))),
    )
    .worth(4);
}
