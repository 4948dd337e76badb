//! The ways in which a variant of Sparrow departs from a correct solution, and a table of the wrong rules of many
//! variants at once. In that table each variant is a *world*, which is one bit of [`Worlds`].

use strum::EnumCount;

use crate::game_core::Worlds;
use crate::games::sparrow::rules::{BySeat, Hand, SUITED, Seat, Tile, bits};

/// A wrong rule at one point of play.
///
/// A variant can follow a rule for some seats only, and for some values of the rule's *parameter* only. The parameter
/// is a small number that describes the situation. For example, the parameter of `NoWinWithMelds` is the number of sets
/// laid out, so a variant that follows it for the value 3 cannot win with a lone pair.
///
/// Most parameters are named in the comments below. Otherwise, for `NoWinOnDiscard` and the rules about a Pong or a
/// Kong of a discard, the parameter is how many seats after the acting seat the discarder sits. Any other rule has
/// none.
#[derive(Clone, Copy, Debug, EnumCount)]
pub enum WrongRule {
    // Winning.
    NoWinOnDraw,
    NoWinAfterKong,
    /// No win on a draw. The parameter is the number of discards made so far, up to 20.
    NoWinAtDepth,
    NoWinOnDiscard,
    /// The parameter is the winning tile's bit index.
    NoWinOnKind,
    /// The parameter is the number of sets that the seat has laid out.
    NoWinWithMelds,
    /// The parameter is the [`Origin`] of the discard.
    NoWinOnOrigin,
    NoWinOnLastDiscard,
    /// The tiles of a seat's Pongs may be split anew together with its hand.
    SplitsPongs,
    /// The seat cannot win on a discard that another seat could claim.
    ClaimBeatsWin,
    /// A win on this seat's discard counts for this seat's side.
    DiscarderWins,
    // Who wins when several seats can win on one discard. The seat is the discarder.
    NextInTurnWins,
    LastInTurnWins,
    HighestSeatWins,
    PartnerWins,
    OpponentWins,
    /// The game is a tie if seats of both sides can win.
    NobodyWins,
    // Claiming.
    NoPong,
    NoKong,
    /// A seat that holds three copies cannot Pong.
    NoPongFromThree,
    /// The parameter is the claimed tile's bit index.
    NoClaimOfKind,
    /// The parameter is the number of sets that the seat has laid out.
    NoClaimWithMelds,
    /// The parameter is the [`Origin`] of the discard.
    NoClaimOnOrigin,
    NoClaimOnLastDiscard,
    MustClaim,
    /// A seat that can Kong may not pass, but may still Pong.
    MustKong,
    MayChow,
    MayKongConcealed,
    /// The seat may add a fourth tile from its hand to its Pong, which makes a Kong.
    MayUpgradePong,
    // After a claim.
    PongDraws,
    /// A Pong takes only one tile out of the hand.
    PongKeepsTile,
    KongSkipsDraw,
    /// The draw after a Kong comes from the back of the wall.
    KongDrawsLast,
    /// A claim does not change which seat has the next ordinary draw.
    TurnStays,
    /// The next ordinary draw goes to the seat after the one whose discard was claimed.
    TurnAfterDiscarder,
    /// The next ordinary draw goes to the claimant.
    TurnAtClaimant,
    /// The next draw goes to the seat after the one that declined a claim.
    PassMovesTurn,
    // Discarding. A seat never discards a tile that it "keeps". `Rulebook::new` relies on the rules that restrict the
    // choice of discard being those from `KeepsDrawn` to `DiscardsDrawn`.
    KeepsDrawn,
    KeepsClaimed,
    KeepsLowest,
    KeepsHighest,
    /// The parameter is the number of copies that the seat holds.
    KeepsCopies,
    /// The parameter is the tile's bit index.
    KeepsKind,
    /// The parameter is the distance from this seat to the seat that could claim the tile.
    KeepsClaimable,
    /// The parameter is the distance from this seat to the seat that could win on the tile.
    KeepsWait,
    DiscardsDrawn,
    /// The game is a tie once the last wall tile is drawn without a win.
    NoLastDiscard,
    // The search, and the end.
    /// The seat chooses its moves for the other side.
    PlaysForOthers,
    /// A seat gets a tie if all its discards lose, whether at once or later.
    NeverCornered,
    /// The game is a tie when the seat has to discard. The parameter is the number of discards made so far, up to 20.
    TiesAtDepth,
    EmptyWallLoses,
    // Splitting a hand into sets and a pair. These rules are read for the first seat, and apply to all. The parameter
    // of the first three is the bit index of the lowest tile of the pair, triple or run.
    NoPair,
    NoTriple,
    NoRun,
    /// The parameter is the number of copies held.
    NoPairFromCopies,
    /// The parameter is the number of copies held.
    NoTripleFromCopies,
    /// The parameter is the number of copies held.
    NoRunFromCopies,
    /// The winning tile cannot complete a certain part of the hand. The parameter is 0 to 2 for the low, middle or high
    /// tile of a run, 3 for a triple and 4 for the pair. A run is still allowed if the hand has another copy of the
    /// tile.
    NoWinCompleting,
    /// No run passes through a kind of which the hand has several. The parameter is 3 × (copies - 2) + offset, where
    /// the offset is 0 to 2 for the run's low, middle or high tile.
    NoRunThrough,
    /// No run shares kinds with the tiles that are still to be split. Bits 0 to 2 of the parameter say whether the
    /// run's low, middle and high kinds are shared.
    NoRunSharing,
    /// A kind with exactly three copies still to be split is never part of a run.
    TriplesFirst,
    /// The split fails if the lowest kind that is left has four copies.
    NoFourLowest,
    /// Only the lowest kind with two or more copies is tried as the pair.
    FirstPairOnly,
    /// Only the highest kind with two or more copies is tried as the pair.
    LastPairOnly,
    /// A triple is not tried if a run can start at its kind.
    RunsFirst,
    NoOverlappingRuns,
    /// A winning hand may have several pairs.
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
    /// Each kind in the mask is read as another kind, whose bit index differs by this signed amount.
    Confuses(u64, i8),
    /// The wall tile with this index is lost.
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

/// What is wrong with a memo's key. Most values name what the key records about the hands. Unless a value says
/// otherwise, the key also records the seat to move and the number of draws made.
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
    /// The faulty key, as a hash, of a position in which `seat` is to move and the wall has `left` tiles.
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

/// The order in which a search tries claiming a discard and letting it pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClaimOrder {
    ClaimFirst,
    /// This search also checks a drawn tile for a win before it looks in its memo. That second difference lets the two
    /// orders cover more of the ways in which solutions are written.
    PassFirst,
}

/// A mistake in a [backtracking](super::backtracking) search.
#[derive(Clone, Copy, Debug)]
pub enum SearchBug {
    /// The memo has a faulty key, and is consulted before each draw.
    KeyAtDraw(MemoKeyBug),
    /// The memo has a faulty key, and is consulted before each discard.
    KeyAtDiscard(MemoKeyBug),
    /// The memo has the right key, but treats the bounds from alpha-beta cut-offs as exact values.
    BoundsAsValues,
    /// The tile that is drawn after a Kong is checked against the waits that the hand had before the Kong.
    OldWaitsAfterKong,
    /// Undoing this kind of claim gives back one tile too few.
    UndoLosesTile { after: Origin },
    /// This kind of claim is not undone if it leads to a win for the claimant's side.
    UndoSkippedOnWin { after: Origin },
}

/// A way to print a wrong answer although the search is right.
#[derive(Clone, Copy, Debug)]
pub enum OutputBug {
    Tie,
    Swapped,
    /// Never prints a verdict.
    Garbage,
    /// No answer if any of these kinds is on the wall.
    GarbageOnWall(u64),
    /// No answer if a seat is dealt all four of a kind.
    GarbageOnFour,
    /// No answer after a deal whose wall is empty.
    GarbageAfterEmptyWall,
    /// The previous deal's verdict, if that deal had the same hands and the same wall length.
    CachedByHands,
    /// The previous deal's verdict, if the deals differ only in the last of several wall tiles.
    CachedByStart,
    /// The previous deal's verdict in place of a tie.
    StaleWinner,
}

/// How one variant differs from a correct solution.
#[derive(Clone, Debug)]
pub enum SparrowMutation {
    /// Follows each of these wrong rules, for a mask of seats and a mask of values of the rule's
    /// [parameter](WrongRule).
    Plays(Vec<(WrongRule, u8, u64)>),
    /// Accepts each mask of two kinds as a pair, and each mask of three kinds as a set.
    Accepts(Vec<u64>),
    Reads(InputBug),
    /// Adds a memo with a faulty key to the search in [`play`](super::play).
    Remembers(MemoKeyBug),
    Searches(SearchBug, ClaimOrder),
    Prints(OutputBug),
}

/// How many values a rule's parameter can have. The largest is the highest tile's bit index.
const PARAMETER_VALUES: usize = 40;

/// For each wrong rule, seat and parameter value, the worlds that follow the rule.
pub struct Rulebook<const WORDS: usize> {
    table: Box<[[[Worlds<WORDS>; PARAMETER_VALUES]; 4]; WrongRule::COUNT]>,
    /// For each tile's bit index, the masks of the runs that hold the tile, each with the worlds that accept it. Any
    /// three different kinds that some world takes for a set count as a run.
    pub runs: [Vec<(u64, Worlds<WORDS>)>; PARAMETER_VALUES],
    /// The masks of two different kinds that some worlds take for a pair, each with those worlds.
    pub false_pairs: Vec<(u64, Worlds<WORDS>)>,
    /// For each tile's bit index, the kinds that share a set or a pair with the tile in some world.
    pub near: [u64; PARAMETER_VALUES],
    /// Whether any world has a rule that forbids some discards.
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
            near: std::array::from_fn(|bit_index| 1 << bit_index),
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

    /// Makes `worlds` accept `group`, a mask of two or three kinds, as a pair or a run.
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
