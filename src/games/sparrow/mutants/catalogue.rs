//! Sparrow's named misreadings, and its mutants.

use enumset::{EnumSet, EnumSetType};
use strum::{EnumMessage, IntoStaticStr};

use super::mutation::SparrowMutation::*;
use super::mutation::WrongRule::*;
use super::mutation::{InputBug, MemoKeyBug, Origin, OutputBug, SparrowMutation, WrongRule};
use crate::game_core::{Listing, Misreading};
use crate::games::sparrow::rules::{SUITED, Tile, bits};

/// The mask of all four seats.
pub const EVERYONE: u8 = 0b1111;
/// The mask of every value of a rule's [parameter](WrongRule).
pub const ALWAYS: u64 = !0;
/// The mask of the parameter value for a discard by the partner, who sits two seats on.
pub const FROM_PARTNER: u64 = 1 << 2;
/// The mask of the parameter values for a discard by an opponent, who sits one or three seats on.
pub const FROM_OPPONENTS: u64 = 1 << 1 | 1 << 3;
/// The mask of the seven honors.
pub const HONORS: u64 = 0x7f << 31;

/// Each doc comment is what reports say of the misreading.
#[derive(EnumSetType, EnumMessage, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Mistake {
    /// always prints tie
    AlwaysTie,
    /// never claims a Pong
    NoPong,
    /// never claims a Kong
    NoKong,
    /// a seat that can claim must
    ForcedClaim,
    /// of several winners, the next in turn wins
    WinByTurnOrder,
    /// no discard follows the last draw
    NoLastDiscard,
    /// draws after a Pong
    PongDraws,
    /// does not draw after a Kong
    KongNoDraw,
    /// cannot Pong while holding three
    PongNeedsExactPair,
    /// runs of honors are sets
    HonorChow,
    /// runs cross from one suit into the next
    ChowAcrossSuits,
    /// cannot win on the partner's discard
    NoPartnerFeed,
    /// a claim does not move the turn
    TurnIgnoresClaim,
}

/// The mask of some kinds, by name.
pub fn kinds(names: &str) -> u64 {
    names.split(' ').map(|name| name.parse::<Tile>().expect("the catalogue names real tiles").bit()).sum()
}

/// A wrong rule that applies to a mask of seats and a mask of parameter values.
pub fn scoped(rule: WrongRule, seats: u8, parameters: u64) -> SparrowMutation {
    Plays(vec![(rule, seats, parameters)])
}

/// A wrong rule that applies to every seat, for a mask of parameter values.
pub fn when(rule: WrongRule, parameters: u64) -> SparrowMutation {
    scoped(rule, EVERYONE, parameters)
}

/// A rule that everybody always follows.
pub fn always(rule: WrongRule) -> SparrowMutation {
    when(rule, ALWAYS)
}

/// Wrongly accepts each of these groups of tiles as a set. Commas separate the groups, as in `A8 A9 B1, A9 B1 B2`.
pub fn accepting(groups: &str) -> SparrowMutation {
    Accepts(groups.split(", ").map(kinds).collect())
}

/// Accepts, as a set or a pair, every shift of the bit pattern `shape` that lies within one of the masks in `kinds`.
fn shaped(shape: u64, kinds: &[u64]) -> SparrowMutation {
    let placed = |&kinds: &u64| bits(kinds).map(move |low| shape * low).filter(move |group| group & !kinds == 0);
    Accepts(kinds.iter().flat_map(placed).collect())
}

/// Forbids both Pong and Kong, for a mask of parameter values.
fn no_claim(parameters: u64) -> SparrowMutation {
    Plays(vec![(NoPong, EVERYONE, parameters), (NoKong, EVERYONE, parameters)])
}

/// Rules that apply when the discarder's seat number is higher than the seat's own, or lower if `from_higher` is false.
fn by_order(rules: &[WrongRule], from_higher: bool) -> SparrowMutation {
    let parameters =
        |seat: u8| (if from_higher { 1..4 - seat } else { 4 - seat..4 }).map(|distance| 1 << distance).sum();
    Plays(rules.iter().flat_map(|&rule| (0..4).map(move |seat| (rule, 1 << seat, parameters(seat)))).collect())
}

impl Mistake {
    pub fn mutation(self) -> SparrowMutation {
        match self {
            Self::AlwaysTie => Prints(OutputBug::Tie),
            Self::NoPong => always(NoPong),
            Self::NoKong => always(NoKong),
            Self::ForcedClaim => always(MustClaim),
            Self::WinByTurnOrder => always(NextInTurnWins),
            Self::NoLastDiscard => always(NoLastDiscard),
            Self::PongDraws => always(PongDraws),
            Self::KongNoDraw => always(KongSkipsDraw),
            Self::PongNeedsExactPair => always(NoPongFromThree),
            Self::HonorChow => shaped(7, &[HONORS]),
            Self::ChowAcrossSuits => accepting("A8 A9 B1, A9 B1 B2, B8 B9 C1, B9 C1 C2"),
            Self::NoPartnerFeed => when(NoWinOnDiscard, FROM_PARTNER),
            Self::TurnIgnoresClaim => always(TurnStays),
        }
    }
}

/// The misreadings and the mutants. Every third mutant is held out, which means that generation does not aim at it. New
/// mutants go at the end, so that the same ones stay held out.
pub fn wrong_solutions() -> Listing<SparrowMutation> {
    let mutations = EnumSet::<Mistake>::all().iter().map(Mistake::mutation);
    let mut list = Listing::new(Misreading::list::<Mistake>().into_iter().zip(mutations));
    for (name, about, mutation) in [rule_rows(), hand_rows(), search_rows(), io_rows()].into_iter().flatten() {
        list.mutant(name, about, mutation);
    }
    list
}

/// A mutant's name, its description in reports, and its mutation.
type MutantRow = (&'static str, &'static str, SparrowMutation);

#[rustfmt::skip]
fn rule_rows() -> Vec<MutantRow> {
    let after = |origin: Origin| 1 << origin as u8;
    vec![
        ("no-self-draw", "cannot win on its own draw", always(NoWinOnDraw)),
        ("no-win-after-kong", "does not check the tile drawn after a Kong", always(NoWinAfterKong)),
        ("no-win-on-opponent", "cannot win on an opponent's discard", when(NoWinOnDiscard, FROM_OPPONENTS)),
        ("only-next-wins", "only the next seat can win on a discard", when(NoWinOnDiscard, 0b0110)),
        ("last-seat-overlooked", "the seat before the discarder cannot win", when(NoWinOnDiscard, 1 << 1)),
        ("winners-above-only", "only a seat with a higher number can win on a discard", by_order(&[NoWinOnDiscard], true)),
        ("winners-below-only", "only a seat with a lower number can win on a discard", by_order(&[NoWinOnDiscard], false)),
        ("seat-4-never-wins-discard", "the loop over winners stops before seat 4", scoped(NoWinOnDiscard, 0b1000, ALWAYS)),
        ("seat-1-never-wins-discard", "the loop over winners starts at seat 2", scoped(NoWinOnDiscard, 0b0001, ALWAYS)),
        ("open-hand-cannot-win", "needs eleven concealed tiles to win", when(NoWinWithMelds, !1)),
        ("lone-pair-cannot-win", "a pair with three sets laid out is no win", when(NoWinWithMelds, 1 << 3)),
        ("two-melds-cannot-win", "cannot win with two or more sets laid out", when(NoWinWithMelds, !3)),
        ("no-win-after-pong", "nobody wins on the discard after a Pong", when(NoWinOnOrigin, after(Origin::Pong))),
        ("no-win-on-kong-discard", "nobody wins on the discard after a Kong", when(NoWinOnOrigin, after(Origin::Kong))),
        ("last-discard-never-wins", "nobody wins on a discard once the wall is empty", always(NoWinOnLastDiscard)),
        ("claim-beats-win", "if a seat could claim a discard, no other seat can win on it", always(ClaimBeatsWin)),
        ("discarder-wins", "a win on a discard goes to the discarder's side", always(DiscarderWins)),
        ("last-in-turn-wins", "of several winners, the last in turn wins", always(LastInTurnWins)),
        ("highest-seat-wins", "of several winners, the highest-numbered wins", always(HighestSeatWins)),
        ("partner-wins-first", "of several winners, the discarder's partner wins", always(PartnerWins)),
        ("opponent-wins-first", "of several winners, an opponent of the discarder wins", always(OpponentWins)),
        ("contested-discard-ties", "winners from both sides make a tie", always(NobodyWins)),
        ("no-claim-from-partner", "cannot claim the partner's discard", no_claim(FROM_PARTNER)),
        ("no-claim-from-opponent", "cannot claim an opponent's discard", no_claim(FROM_OPPONENTS)),
        ("no-kong-from-opponent", "cannot Kong an opponent's discard", when(NoKong, FROM_OPPONENTS)),
        ("last-seat-never-claims", "the seat before the discarder cannot claim", no_claim(1 << 1)),
        ("next-seat-never-claims", "the seat after the discarder cannot claim", no_claim(1 << 3)),
        ("claimants-above-only", "only a seat with a higher number can claim", by_order(&[NoPong, NoKong], true)),
        ("honors-never-claimed", "cannot claim an honor", when(NoClaimOfKind, HONORS)),
        ("one-claim-each", "a seat claims only once", when(NoClaimWithMelds, !1)),
        ("two-claims-each", "a seat cannot claim its third set", when(NoClaimWithMelds, !3)),
        ("no-chain-of-claims", "the discard after a Pong cannot be claimed", when(NoClaimOnOrigin, after(Origin::Pong))),
        ("no-claim-after-kong", "the discard after a Kong cannot be claimed", when(NoClaimOnOrigin, after(Origin::Kong))),
        ("last-discard-never-claimed", "nobody claims once the wall is empty", always(NoClaimOnLastDiscard)),
        ("forced-kong", "a seat that can Kong may not let the tile pass", always(MustKong)),
        ("partner-must-claim", "the discarder's partner cannot decline", when(MustClaim, FROM_PARTNER)),
        ("opponent-must-claim", "the discarder's opponents cannot decline", when(MustClaim, FROM_OPPONENTS)),
        ("chow-allowed", "the next seat may claim a discard for a run", always(MayChow)),
        ("concealed-kong-allowed", "four concealed tiles may be laid out as a Kong", always(MayKongConcealed)),
        ("pong-upgrade-allowed", "a fourth tile may be added to a Pong", always(MayUpgradePong)),
        ("pong-removes-one", "a Pong leaves one of its tiles in the hand", always(PongKeepsTile)),
        ("kong-draws-from-back", "a Kong draws the last tile of the wall", always(KongDrawsLast)),
        ("turn-follows-discarder", "after a claim, play goes on from the seat that was claimed from", always(TurnAfterDiscarder)),
        ("claimant-draws-next", "a claimant also takes the next draw", always(TurnAtClaimant)),
        ("pass-moves-turn", "play goes on from a seat that declines a claim", always(PassMovesTurn)),
        ("empty-wall-loses", "the seat that finds the wall empty loses", always(EmptyWallLoses)),
        ("empty-wall-is-bobs", "Bob wins when Alice finds the wall empty", scoped(EmptyWallLoses, 0b0101, ALWAYS)),
    ]
}

#[rustfmt::skip]
fn hand_rows() -> Vec<MutantRow> {
    let suits = [0, 10, 20].map(|shift| 0x3fe << shift);
    vec![
        ("no-run-of-7-8-9", "runs start at 6 at most", when(NoRun, kinds("A7 B7 C7"))),
        ("no-run-of-1-2-3", "runs start at 2 at least", when(NoRun, kinds("A1 B1 C1"))),
        ("no-runs-in-c", "the third suit has no runs", when(NoRun, suits[2])),
        ("last-run-missed", "C7 C8 C9 is no run", when(NoRun, kinds("C7"))),
        ("runs-wrap", "runs wrap from 9 to 1", accepting("A8 A9 A1, A9 A1 A2, B8 B9 B1, B9 B1 B2, C8 C9 C1, C9 C1 C2")),
        ("runs-start-at-8", "a run may start at 8, and end in the next suit", accepting("A8 A9 B1, B8 B9 C1, C8 C9 E")),
        ("runs-into-honors", "runs go on from the third suit into the honors", accepting("C8 C9 E, C9 E S")),
        ("dragon-run", "Z F 0 is a set", accepting("Z F 0")),
        ("wind-run", "three different winds are a set", accepting("E S W, S W N, E S N, E W N")),
        ("gapped-run", "a run may skip a number before its last tile, as in A1 A2 A4", shaped(0b1011, &suits)),
        ("one-number-in-three-suits", "the same number in each suit is a set", shaped(1 | 1 << 10 | 1 << 20, &[SUITED])),
        ("neighbours-pair", "two consecutive tiles are a pair", shaped(3, &suits)),
        ("no-honor-pair", "the pair cannot be of honors", when(NoPair, HONORS)),
        ("no-honor-triple", "three equal honors are no set", when(NoTriple, HONORS)),
        ("last-pair-missed", "the loop over pairs stops before the honor 0", when(NoPair, kinds("0"))),
        ("first-pair-missed", "the loop over pairs starts at A2", when(NoPair, kinds("A1"))),
        ("last-triple-missed", "three of the honor 0 are no set", when(NoTriple, kinds("0"))),
        ("no-triple-of-8-or-9", "three 8s or three 9s are no set", when(NoTriple, kinds("A8 A9 B8 B9 C8 C9"))),
        ("pair-needs-exactly-two", "takes the pair only from a kind with two copies", when(NoPairFromCopies, !0b100)),
        ("no-pair-from-four", "never takes the pair from four copies", when(NoPairFromCopies, 1 << 4)),
        ("triple-needs-exactly-three", "four copies are never a triple and part of a run", when(NoTripleFromCopies, 1 << 4)),
        ("triples-first", "a kind with exactly three copies is never part of a run", when(NoRunFromCopies, 1 << 3)),
        ("runs-first", "takes a run wherever one starts, and never backtracks", always(RunsFirst)),
        ("first-pair-only", "tries only the lowest pair", always(FirstPairOnly)),
        ("last-pair-only", "tries only the highest pair", always(LastPairOnly)),
        ("no-overlapping-runs", "a run cannot overlap another run, or a triple above its first tile", always(NoOverlappingRuns)),
        ("many-pairs", "a hand may have several pairs", always(ManyPairs)),
        ("no-closed-wait", "misses the tile in the middle of a run, unless it holds one already", when(NoWinCompleting, 1 << 1)),
        ("no-pair-wait", "the pair cannot be of the winning tile's kind", when(NoWinCompleting, 1 << 4)),
        ("no-triple-wait", "no triple can be of the winning tile's kind", when(NoWinCompleting, 1 << 3)),
    ]
}

#[rustfmt::skip]
fn search_rows() -> Vec<MutantRow> {
    vec![
        ("keeps-drawn-tile", "never discards the kind just drawn", always(KeepsDrawn)),
        ("keeps-claimed-tile", "never discards the kind just claimed", always(KeepsClaimed)),
        ("discards-drawn-tile", "always discards the tile just drawn", always(DiscardsDrawn)),
        ("keeps-lowest-tile", "never discards its lowest tile", always(KeepsLowest)),
        ("keeps-highest-tile", "never discards its highest tile", always(KeepsHighest)),
        ("keeps-pairs", "discards only single tiles", when(KeepsCopies, !0b10)),
        ("keeps-triples", "never breaks up three or four of a kind", when(KeepsCopies, !0b111)),
        ("keeps-honors", "never discards an honor", when(KeepsKind, HONORS)),
        ("keeps-last-kind", "the loop over discards stops before the honor 0", when(KeepsKind, kinds("0"))),
        ("keeps-first-kind", "the loop over discards starts at A2", when(KeepsKind, kinds("A1"))),
        ("shuns-opponents-claims", "never discards what an opponent could claim", when(KeepsClaimable, FROM_OPPONENTS)),
        ("shuns-all-waits", "never discards what any seat could win on", always(KeepsWait)),
        ("seat-3-plays-for-bob", "seat 3 chooses for the wrong side", scoped(PlaysForOthers, 0b0100, ALWAYS)),
        ("seat-4-plays-for-alice", "seat 4 chooses for the wrong side", scoped(PlaysForOthers, 0b1000, ALWAYS)),
        ("never-cornered", "a seat with only losing discards gets a tie", always(NeverCornered)),
        ("four-discards-deep", "stops after four discards", when(TiesAtDepth, !0 << 4)),
        ("six-discards-deep", "stops after six discards", when(TiesAtDepth, !0 << 6)),
        ("memo-of-own-hand", "its memo's key has only the hand of the seat to draw", Remembers(MemoKeyBug::OwnHand)),
        ("memo-of-own-side", "its memo's key has only one side's hands", Remembers(MemoKeyBug::OwnSide)),
        ("memo-without-seat-4", "its memo's key lacks seat 4's hand", Remembers(MemoKeyBug::FirstThreeHands)),
        ("memo-without-counts", "its memo's key has kinds, and not how many of each", Remembers(MemoKeyBug::KindsWithoutCounts)),
        ("memo-of-sums", "its memo's key is the sum of each hand's tiles", Remembers(MemoKeyBug::SumsOfTiles)),
        ("memo-without-turn", "its memo's key lacks the seat and the draws made", Remembers(MemoKeyBug::HandsAlone)),
    ]
}

#[rustfmt::skip]
fn io_rows() -> Vec<MutantRow> {
    let confuses = |from: &str, shift: i8| Reads(InputBug::Confuses(kinds(from), shift));
    vec![
        ("memo-kept-between-deals", "repeats the last deal's verdict if the hands and N are the same", Prints(OutputBug::CachedByHands)),
        ("winner-not-reset", "a tie repeats the last deal's verdict", Prints(OutputBug::StaleWinner)),
        ("old-wall-kept", "draws on into what is left of the last deal's wall", Reads(InputBug::KeepsOldWall)),
        ("reads-past-wall", "draws one tile more than the wall has", Reads(InputBug::ReadsPastWall)),
        ("last-wall-tile-lost", "never draws the last wall tile", Reads(InputBug::DropsLastWallTile)),
        ("first-wall-tile-lost", "starts at the second wall tile", Reads(InputBug::DropsWallTile(0))),
        ("three-tile-wall", "has room for three wall tiles", Reads(InputBug::DropsWallTile(3))),
        ("wall-reversed", "draws from the back of the wall", Reads(InputBug::ReversesWall)),
        ("wall-sorted", "sorts the wall as it does the hands", Reads(InputBug::SortsWall)),
        ("wall-never-advances", "draws the first wall tile every time", Reads(InputBug::RepeatsFirstWallTile)),
        ("hands-by-side", "takes the first two hands for Alice's", Reads(InputBug::Reseats([0, 2, 1, 3]))),
        ("play-runs-backwards", "takes the seats in the order 1, 4, 3, 2, for turns and for wins", Reads(InputBug::Reseats([0, 3, 2, 1]))),
        ("seat-2-starts", "seat 2 draws first", Reads(InputBug::StartsAtSeatTwo)),
        ("zero-is-f", "takes the honor 0 for F, and loses a fifth copy in a hand", confuses("0", -1)),
        ("zero-is-a1", "takes the honor 0 for A1, and loses a fifth copy in a hand", confuses("0", -36)),
        ("n-is-w", "takes the honor N for W, and loses a fifth copy in a hand", confuses("N", -1)),
        ("z-is-n", "takes the honor Z for N, and loses a fifth copy in a hand", confuses("Z", -1)),
        ("e-is-c9", "gives the honor E the number of C9, and loses a fifth copy in a hand", confuses("E", -2)),
        ("c-is-b", "takes the third suit for the second, and loses a fifth copy in a hand", Reads(InputBug::Confuses(0x3fe << 20, -10))),
        ("zero-ends-wall", "takes the honor 0 on the wall for a number", Prints(OutputBug::GarbageOnWall(kinds("0")))),
        ("counts-in-two-bits", "overflows on four of a kind", Prints(OutputBug::GarbageOnFour)),
        ("empty-wall-eats-token", "reads a tile even when N is 0", Prints(OutputBug::GarbageAfterEmptyWall)),
        ("sides-swapped", "names the other side", Prints(OutputBug::Swapped)),
    ]
}
