//! The ways in which a variant of Sparrow departs from the rules, and a table of them for many variants at once.

use strum::EnumCount;

use crate::game_core::Worlds;
use crate::games::sparrow::rules::{Hand, SUITED, Seat, Tile, bits};

/// A departure at one point of play. The table has it for each seat and each *number*, which the comments explain. Where
/// they do not, the number is how many seats after this one the discarder sits, or is not used.
#[derive(Clone, Copy, Debug, EnumCount)]
pub enum Rule {
    // Winning.
    NoWinOnDraw,
    NoWinAfterKong,
    /// The number is of the discards made so far.
    NoWinAtDepth,
    NoWinOnDiscard,
    /// The number is the winning tile's.
    NoWinOnKind,
    /// The number is of the sets that the seat has laid out.
    NoWinWithMelds,
    /// The number is the [`Origin`] of the discard.
    NoWinOnOrigin,
    NoWinOnLastDiscard,
    ClaimBeatsWin,
    DiscarderWins,
    // Of several winners, this one counts. The seat is the discarder.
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
    /// The number is the claimed tile's.
    NoClaimOfKind,
    /// The number is of the sets that the seat has laid out.
    NoClaimWithMelds,
    /// The number is the [`Origin`] of the discard.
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
    /// The number is of the copies that it holds.
    KeepsCopies,
    /// The number is the tile's.
    KeepsKind,
    /// The number is how many seats after this one is the seat that could claim it.
    KeepsClaimable,
    /// The number is how many seats after this one is the seat that could win on it.
    KeepsWait,
    DiscardsDrawn,
    NoLastDiscard,
    // The search, and the end.
    PlaysForOthers,
    NeverCornered,
    /// The number is of the discards made so far.
    TiesAtDepth,
    EmptyWallLoses,
    // Splitting a hand. The seat is not used, and the number is the lowest tile's.
    NoPair,
    NoTriple,
    NoRun,
    /// The number is of the copies held.
    NoPairFromCopies,
    /// The number is of the copies held.
    NoTripleFromCopies,
    /// The number is of the copies held.
    NoRunFromCopies,
    /// The number is what the winning tile completes: 0 to 2 for that place in a run, 3 for a triple and 4 for the pair.
    NoWinCompleting,
    FirstPairOnly,
    LastPairOnly,
    RunsFirst,
    NoOverlappingRuns,
    ManyPairs,
    /// It may have a pair in each suit, and one of honors.
    PairInEachSuit,
    /// The number is of the suits in the hand, with the honors as one.
    NoWinWithSuits,
}

/// What a seat did just before it discards.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Draw,
    Pong,
    Kong,
}

/// A wrong way to read a deal.
#[derive(Clone, Copy, Debug)]
pub enum Reading {
    /// Some kinds are read as those this many bits higher.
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

/// What a careless memo's key has, beside the seat and the draws made.
#[derive(Clone, Copy, Debug)]
pub enum Key {
    OwnHand,
    OwnSide,
    FirstThreeHands,
    KindsWithoutCounts,
    SumsOfTiles,
    /// The hands, and neither the seat nor the draws.
    HandsAlone,
    /// The hands and the seat, and not the draws.
    HandsAndSeat,
}

/// A wrong answer that takes no wrong search.
#[derive(Clone, Copy, Debug)]
pub enum Output {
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
    /// The same, if the wall differs only in its last tile.
    CachedByStart,
    /// The previous deal's verdict in place of a tie.
    StaleWinner,
}

/// What makes a variant.
#[derive(Clone, Debug)]
pub enum Slip {
    /// Each of these rules, for a mask of seats and a mask of numbers.
    Plays(Vec<(Rule, u8, u64)>),
    /// These masks of two kinds count as pairs, and those of three as sets.
    Accepts(Vec<u64>),
    Reads(Reading),
    Remembers(Key),
    Prints(Output),
}

/// Numbers go up to the highest tile's bit.
const NUMBERS: usize = 40;

/// For each departure, the worlds that make it.
pub struct Rulebook<const WORDS: usize> {
    table: Box<[[[Worlds<WORDS>; NUMBERS]; 4]; Rule::COUNT]>,
    /// For each tile, the runs that hold it in some world, and those worlds.
    pub runs: [Vec<(u64, Worlds<WORDS>)>; NUMBERS],
    /// Two different kinds that some worlds take for a pair.
    pub false_pairs: Vec<(u64, Worlds<WORDS>)>,
    /// For each tile, the kinds that share a set or a pair with it in some world.
    pub near: [u64; NUMBERS],
    /// Whether any world overlooks some discards.
    pub restricts_discards: bool,
}

impl<const WORDS: usize> Rulebook<WORDS> {
    /// The book in which each world makes its slips. Only those of play and of hands are in it.
    pub fn new<'a>(slips: impl IntoIterator<Item = (usize, &'a Slip)>) -> Self {
        let table = vec![[[Worlds::NONE; NUMBERS]; 4]; Rule::COUNT].try_into().expect("a row for each rule");
        let mut book = Self {
            table,
            runs: std::array::from_fn(|_| Vec::new()),
            false_pairs: Vec::new(),
            near: std::array::from_fn(|position| 1 << position),
            restricts_discards: false,
        };
        bits(SUITED & SUITED >> 1 & SUITED >> 2).for_each(|low| book.accept(7 * low, Worlds::ALL));
        for (world, slip) in slips {
            match slip {
                Slip::Plays(rules) => {
                    for &(rule, seats, numbers) in rules {
                        book.restricts_discards |=
                            (Rule::KeepsDrawn as u8..=Rule::DiscardsDrawn as u8).contains(&(rule as u8));
                        let rows =
                            book.table[rule as usize].iter_mut().enumerate().filter(|(seat, _)| seats >> seat & 1 == 1);
                        let cells = rows.flat_map(|(_, row)| {
                            row.iter_mut().enumerate().filter(|(number, _)| numbers >> number & 1 == 1)
                        });
                        cells.for_each(|(_, worlds)| *worlds |= Worlds::only(world));
                    }
                }
                Slip::Accepts(groups) => groups.iter().for_each(|&group| book.accept(group, Worlds::only(world))),
                Slip::Reads(_) | Slip::Remembers(_) | Slip::Prints(_) => {}
            }
        }
        book
    }

    fn accept(&mut self, group: u64, worlds: Worlds<WORDS>) {
        let add = |groups: &mut Vec<(u64, Worlds<WORDS>)>| match groups.iter_mut().find(|(known, _)| *known == group) {
            Some((_, known)) => *known |= worlds,
            None => groups.push((group, worlds)),
        };
        Tile::each(group).for_each(|tile| self.near[tile.position()] |= group);
        if group.count_ones() == 2 {
            add(&mut self.false_pairs);
        } else {
            Tile::each(group).for_each(|tile| add(&mut self.runs[tile.position()]));
        }
    }

    /// The worlds in which `seat` follows a rule, for this number.
    #[inline]
    pub fn at(&self, rule: Rule, seat: Seat, number: usize) -> Worlds<WORDS> {
        self.table[rule as usize][seat.index()][number]
    }

    /// The same, for a rule without a number.
    #[inline]
    pub fn of(&self, rule: Rule, seat: Seat) -> Worlds<WORDS> {
        self.at(rule, seat, 0)
    }
}

/// How many of a kind a hand has.
#[inline]
pub fn copies(hand: Hand, kind: u64) -> usize {
    (1..=4).filter(|&count| hand.at_least(count) & kind != 0).count()
}
