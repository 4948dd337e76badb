//! The ways in which a variant of Sparrow departs from the rules, and a table of them for many variants at once.

use strum::EnumCount;

use crate::game_core::Worlds;
use crate::games::sparrow::rules::{BySeat, Hand, SUITED, Seat, Tile, bits};

/// A wrong rule at one point of play. The [`Rulebook`] switches it on for each seat and each value of a *parameter*,
/// which the comments below explain. Where they do not, the parameter is how many seats after this one the discarder
/// sits, or is not used.
#[derive(Clone, Copy, Debug, EnumCount)]
pub enum WrongRule {
    // Winning.
    NoWinOnDraw,
    NoWinAfterKong,
    /// The parameter is the number of discards made so far.
    NoWinAtDepth,
    NoWinOnDiscard,
    /// The parameter is the winning tile's position.
    NoWinOnKind,
    /// The parameter is the number of sets that the seat has laid out.
    NoWinWithMelds,
    /// The parameter is the [`Origin`] of the discard.
    NoWinOnOrigin,
    NoWinOnLastDiscard,
    /// The tiles of a seat's Pongs may be split anew together with its hand.
    SplitsPongs,
    ClaimBeatsWin,
    DiscarderWins,
    // Which of several winners counts. The seat is the discarder.
    NextInTurnWins,
    LastInTurnWins,
    HighestSeatWins,
    PartnerWins,
    OpponentWins,
    NobodyWins,
    // Claiming.
    NoPong,
    NoKong,
    NoPongFromThree,
    /// The parameter is the claimed tile's position.
    NoClaimOfKind,
    /// The parameter is the number of sets that the seat has laid out.
    NoClaimWithMelds,
    /// The parameter is the [`Origin`] of the discard.
    NoClaimOnOrigin,
    NoClaimOnLastDiscard,
    MustClaim,
    MustKong,
    MayChow,
    MayKongConcealed,
    MayUpgradePong,
    // After a claim.
    PongDraws,
    PongKeepsTile,
    KongSkipsDraw,
    KongDrawsLast,
    TurnStays,
    TurnAfterDiscarder,
    TurnAtClaimant,
    PassMovesTurn,
    // Discarding.
    KeepsDrawn,
    KeepsClaimed,
    KeepsLowest,
    KeepsHighest,
    /// The parameter is the number of copies that the seat holds.
    KeepsCopies,
    /// The parameter is the tile's position.
    KeepsKind,
    /// The parameter is the distance from this seat to the seat that could claim the tile.
    KeepsClaimable,
    /// The parameter is the distance from this seat to the seat that could win on the tile.
    KeepsWait,
    DiscardsDrawn,
    NoLastDiscard,
    // The search, and the end.
    PlaysForOthers,
    /// A seat that has only losing discards gets a tie.
    NeverCornered,
    /// The parameter is the number of discards made so far.
    TiesAtDepth,
    EmptyWallLoses,
    // Splitting a hand. The seat is not used, and the parameter is the position of the group's lowest tile.
    NoPair,
    NoTriple,
    NoRun,
    /// The parameter is the number of copies held.
    NoPairFromCopies,
    /// The parameter is the number of copies held.
    NoTripleFromCopies,
    /// The parameter is the number of copies held.
    NoRunFromCopies,
    /// The parameter is what the winning tile completes: 0 to 2 for that place in a run, 3 for a triple and 4 for the
    /// pair.
    NoWinCompleting,
    /// No run passes through a kind of which the hand has several. The parameter is 3 × (copies - 2), plus the kind's
    /// place in the run.
    NoRunThrough,
    /// No run shares kinds with the sets that are left. The parameter is the mask of the shared places in the run.
    NoRunSharing,
    /// Once the pair is out, three of a kind are always taken for a triple.
    TriplesFirst,
    /// The split fails if the lowest kind that is left has four copies.
    NoFourLowest,
    FirstPairOnly,
    LastPairOnly,
    RunsFirst,
    NoOverlappingRuns,
    ManyPairs,
    /// A hand may have a pair in each suit, and a pair of honors.
    PairInEachSuit,
    /// The parameter is the number of suits in the hand. The honors count as one suit.
    NoWinWithSuits,
}

/// What a seat did just before it discards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Draw,
    Pong,
    Kong,
}

/// A wrong way to read a deal.
#[derive(Clone, Copy, Debug)]
pub enum InputBug {
    /// The kinds in the mask are read as the kinds whose position is higher by this amount.
    Confuses(u64, i8),
    /// The wall tile in this place, from 0, is lost.
    DropsWallTile(usize),
    DropsLastWallTile,
    ReversesWall,
    SortsWall,
    RepeatsFirstWallTile,
    /// After its own tiles, the wall has the rest of the previous deal's.
    KeepsOldWall,
    /// After its own tiles, the wall has one `A1`, as a zeroed array does.
    ReadsPastWall,
    /// The hands are seated in this order.
    Reseats([usize; 4]),
    StartsAtSeatTwo,
}

/// What a faulty memo's key has of the hands. Unless a variant says otherwise, the key also has the seat and the draws
/// made.
#[derive(Clone, Copy, Debug)]
pub enum MemoKeyBug {
    OwnHand,
    OwnSide,
    FirstThreeHands,
    KindsWithoutCounts,
    SumsOfTiles,
    /// The hands, and neither the seat nor the draws.
    HandsAlone,
    /// The hands and the seat, and not the draws.
    HandsAndSeat,
    /// The hands and the draws, and not the seat.
    HandsAndDraws,
    /// Every hand but this seat's.
    WithoutHand(Seat),
    /// Only the kinds in this mask. With all kinds, the key is right.
    OnlyKinds(u64),
    /// The exclusive or of the indices of each hand's tiles.
    XorOfTiles,
    /// All concealed tiles together, and not who holds them.
    PooledTiles,
    /// Only whether each count is odd, as when a hash toggles one number for each copy of a kind.
    OddCounts,
}

impl MemoKeyBug {
    /// A hash of what the key has of a position in which `seat` is to draw, with `left` tiles on the wall.
    pub fn key(self, hands: BySeat<Hand>, seat: Seat, left: usize) -> u64 {
        let part = |other: Seat| {
            let hand = hands[other];
            match self {
                Self::OwnHand if other != seat => [0; 2],
                Self::OwnSide if other.side() != seat.side() => [0; 2],
                Self::FirstThreeHands if other.index() == 3 => [0; 2],
                Self::WithoutHand(lost) if other == lost => [0; 2],
                Self::KindsWithoutCounts => [hand.at_least(1), 0],
                Self::SumsOfTiles => [hand.tiles().map(|tile| tile.index() as u64).sum(), 0],
                Self::OnlyKinds(kinds) => hand.only(kinds).pack(),
                Self::XorOfTiles => [hand.tiles().fold(0, |all, tile| all ^ tile.index() as u64), 0],
                Self::PooledTiles if other != seat => [0; 2],
                Self::PooledTiles => hands.0.iter().flat_map(|hand| hand.tiles()).collect::<Hand>().pack(),
                Self::OddCounts => [hand.tiles().fold(0, |odd, tile| odd ^ tile.bit()), 0],
                _ => hand.pack(),
            }
        };
        let turn = match self {
            Self::HandsAlone => 0,
            Self::HandsAndSeat => seat.index(),
            Self::HandsAndDraws => left,
            _ => 4 * left + seat.index(),
        };
        xxhash_rust::xxh3::xxh3_64_with_seed(bytemuck::bytes_of(&Seat::ALL.map(part)), turn as u64)
    }
}

/// The order in which a search tries the answers to a discard that can be claimed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClaimOrder {
    ClaimFirst,
    /// Such a search also checks a drawn tile for a win before it looks in its memo, so that the two orders stand for
    /// more of the ways to write one.
    PassFirst,
}

/// A mistake in a [backtracking](super::backtracking) search.
#[derive(Clone, Copy, Debug)]
pub enum SearchBug {
    /// The memo has a faulty key, and is consulted before each draw.
    KeyAtDraw(MemoKeyBug),
    /// The memo has a faulty key, and is consulted before each discard.
    KeyAtDiscard(MemoKeyBug),
    /// The memo has the right key, but takes the bound that a cut-off leaves for an exact value.
    BoundsAsValues,
    /// The tile that is drawn after a Kong is checked against the waits from before it.
    OldWaitsAfterKong,
    /// Undoing this kind of claim gives back one tile too few.
    UndoLosesTile { after: Origin },
    /// A claim of this kind that wins is not undone.
    UndoSkippedOnWin { after: Origin },
}

/// A way to print a wrong answer although the search is right.
#[derive(Clone, Copy, Debug)]
pub enum OutputBug {
    Tie,
    Swapped,
    Garbage,
    /// No answer if any of these kinds is on the wall.
    GarbageOnWall(u64),
    /// No answer if a seat is dealt all four of a kind.
    GarbageOnFour,
    /// No answer after a deal whose wall is empty.
    GarbageAfterEmptyWall,
    /// The previous deal's verdict, if it had the same hands.
    CachedByHands,
    /// The previous deal's verdict, if the deals differ only in the last of several wall tiles.
    CachedByStart,
    /// The previous deal's verdict in place of a tie.
    StaleWinner,
}

/// How one variant differs from a correct solution.
#[derive(Clone, Debug)]
pub enum SparrowMutation {
    /// Follows each of these wrong rules, for a mask of seats and a mask of parameter values.
    Plays(Vec<(WrongRule, u8, u64)>),
    /// These masks of two kinds count as pairs, and those of three as sets.
    Accepts(Vec<u64>),
    Reads(InputBug),
    Remembers(MemoKeyBug),
    Searches(SearchBug, ClaimOrder),
    Prints(OutputBug),
}

/// How many values a rule's parameter can have. The largest is the highest tile's position.
const PARAMETER_VALUES: usize = 40;

/// For each wrong rule, seat and parameter value, the worlds that follow the rule.
pub struct Rulebook<const WORDS: usize> {
    table: Box<[[[Worlds<WORDS>; PARAMETER_VALUES]; 4]; WrongRule::COUNT]>,
    /// For each tile, the runs that hold it in some world, and those worlds.
    pub runs: [Vec<(u64, Worlds<WORDS>)>; PARAMETER_VALUES],
    /// Two different kinds that some worlds take for a pair.
    pub false_pairs: Vec<(u64, Worlds<WORDS>)>,
    /// For each tile, the kinds that share a set or a pair with it in some world.
    pub near: [u64; PARAMETER_VALUES],
    /// Whether any world overlooks some discards.
    pub restricts_discards: bool,
}

impl<const WORDS: usize> Rulebook<WORDS> {
    /// Builds the table from pairs of a world and one of its mutations. Only `Plays` and `Accepts` have an effect here.
    pub fn new<'a>(mutations: impl IntoIterator<Item = (usize, &'a SparrowMutation)>) -> Self {
        let table =
            vec![[[Worlds::NONE; PARAMETER_VALUES]; 4]; WrongRule::COUNT].try_into().expect("a row for each rule");
        let mut book = Self {
            table,
            runs: std::array::from_fn(|_| Vec::new()),
            false_pairs: Vec::new(),
            near: std::array::from_fn(|position| 1 << position),
            restricts_discards: false,
        };
        bits(SUITED & SUITED >> 1 & SUITED >> 2).for_each(|low| book.accept(7 * low, Worlds::ALL));
        for (world, mutation) in mutations {
            match mutation {
                SparrowMutation::Plays(rules) => {
                    for &(rule, seats, parameters) in rules {
                        book.restricts_discards |=
                            (WrongRule::KeepsDrawn as u8..=WrongRule::DiscardsDrawn as u8).contains(&(rule as u8));
                        let rows =
                            book.table[rule as usize].iter_mut().enumerate().filter(|(seat, _)| seats >> seat & 1 == 1);
                        let cells = rows.flat_map(|(_, row)| {
                            row.iter_mut().enumerate().filter(|(parameter, _)| parameters >> parameter & 1 == 1)
                        });
                        cells.for_each(|(_, worlds)| *worlds |= Worlds::only(world));
                    }
                }
                SparrowMutation::Accepts(groups) => {
                    groups.iter().for_each(|&group| book.accept(group, Worlds::only(world)))
                }
                _ => {}
            }
        }
        book
    }

    fn accept(&mut self, group: u64, worlds: Worlds<WORDS>) {
        let add = |groups: &mut Vec<(u64, Worlds<WORDS>)>| match groups.iter_mut().find(|(known, _)| *known == group) {
            Some((_, known)) => *known |= worlds,
            None => groups.push((group, worlds)),
        };
        Tile::each(group).for_each(|tile| self.near[tile.bit_index()] |= group);
        if group.count_ones() == 2 {
            add(&mut self.false_pairs);
        } else {
            Tile::each(group).for_each(|tile| add(&mut self.runs[tile.bit_index()]));
        }
    }

    /// The worlds in which `seat` follows `rule` for this value of the parameter.
    #[inline]
    pub fn at(&self, rule: WrongRule, seat: Seat, parameter: usize) -> Worlds<WORDS> {
        self.table[rule as usize][seat.index()][parameter]
    }

    /// The worlds in which `seat` follows `rule`, which has no parameter.
    #[inline]
    pub fn of(&self, rule: WrongRule, seat: Seat) -> Worlds<WORDS> {
        self.at(rule, seat, 0)
    }
}

/// How many of a kind a hand has.
#[inline]
pub fn copies(hand: Hand, kind: u64) -> usize {
    (1..=4).filter(|&count| hand.at_least(count) & kind != 0).count()
}
