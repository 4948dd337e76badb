//! The ways in which a variant of the cube game departs from the rules.

use enumset::{EnumSet, EnumSetType};

/// A fact about some cells of one colour that a solution might take for a line. Rows are `i`, and columns are `j`.
#[derive(Debug, EnumSetType)]
pub enum Trait {
    // What it is. The first is a real line.
    Straight,
    /// All of a line but its first cell.
    LacksFirst,
    /// All of a line but its last cell.
    LacksLast,
    /// All of a line but one cell in between.
    LacksMiddle,
    /// A diagonal beside a real one, and so one cell shorter.
    Short,
    /// A line that leaves the cube on one side, and comes back in on the other.
    Wrapped,
    /// Cells in a row in memory, which run from the end of one line of the cube into the next.
    RunsOn,
    /// A line that balls from the previous game help to fill.
    Stale,
    // Whose it is.
    White,
    Blue,
    // Where it is, along the axes that it does not move on.
    FirstRow,
    LastRow,
    FirstColumn,
    LastColumn,
    Bottom,
    Top,
    Inside,
    /// Its two fixed coordinates differ.
    OffDiagonal,
    /// A fixed coordinate is 10 or more.
    TwoDigits,
    /// A fixed coordinate is 17 or more.
    PastSixteen,
    /// The cube has a centre, where diagonals cross.
    OddSize,
    EvenSize,
    // Where its last ball lands.
    EndsAtFirst,
    EndsInMiddle,
    EndsAtLast,
    // When that is.
    Soonest,
    LastMove,
    SecondHalf,
    AfterMove255,
    /// In the last tenth of the moves.
    Late,
    /// The same ball completes another real line.
    Doubled,
}

/// The directions of lines are numbered as [`lines`](crate::games::tictactoe::rules::lines) gives them.
pub const DIRECTIONS: usize = 13;

/// Some would-be lines: those in a mask of directions that have `all` of some traits and, unless it is empty, `any` of others.
#[derive(Clone, Copy, Debug)]
pub struct Filter {
    pub directions: u16,
    pub all: EnumSet<Trait>,
    pub any: EnumSet<Trait>,
}

/// How a solution picks the winner from the lines that it sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ruling {
    First,
    Last,
    Second,
    WhiteFirst,
    BlueFirst,
    MostLines,
    BothDraw,
    /// The first that a scan of the finished cube meets.
    FirstInScan,
    LastInScan,
    /// The line whose first ball came first.
    FirstStarted,
    /// By move numbers kept in a byte.
    FirstInByte,
    /// Each colour's last line counts as its time.
    EarlierLast,
    /// Whoever makes the last move, if there is any line.
    LastMover,
}

/// How a solution places the balls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placing {
    /// All of a pin's balls land on its lowest level.
    Flat,
    /// It reads only the first digit of a number.
    OneDigit,
}

/// When a solution gives no answer, or a stale one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    Always,
    AfterEarlyWin,
    AfterWin,
    AfterDraw,
    AfterLarger,
    AfterSmaller,
    AfterSameSize,
    AfterOddSize,
    TenthGame,
}

/// What makes a variant.
#[derive(Clone, Copy, Debug)]
pub enum Slip {
    /// It does not see these real lines.
    Misses(Filter),
    /// It takes these for lines.
    Accepts(Filter),
    Rules(Ruling),
    Places(Placing),
    SwapsColours,
    /// Blue starts after an odd number of moves in the input.
    KeepsTurn,
    /// A draw repeats the previous game's verdict.
    KeepsWinner,
    /// It prints no answer.
    Fails(Condition),
}
