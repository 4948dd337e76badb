//! The ways in which a variant of the cube game departs from the rules.

use enumset::{EnumSet, EnumSetType};

use crate::game_core::Verdict;

/// A fact about some cells of one colour that a solution might take for a line. Rows are `i`, and columns are `j`.
#[derive(Debug, EnumSetType)]
pub enum Feature {
    // The shape of the cells.
    /// A real line.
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
    /// All of a line but one cell, which is still empty and held a ball of that colour in the previous game.
    StaleGap,
    /// All of a line but one end. Past its other end lies a ball of that colour from a previous, larger game.
    StaleBeyond,
    // The colour of the cells.
    White,
    Blue,
    // Where the line lies, along the axes that it does not move on. For a `StaleGap`, where the gap lies.
    FirstRow,
    LastRow,
    FirstColumn,
    LastColumn,
    Bottom,
    Top,
    /// No fixed coordinate is 1 or n.
    Inside,
    /// The line has a ball on pin n n.
    LastPin,
    /// The line's two fixed coordinates differ.
    OffDiagonal,
    /// A fixed coordinate is 10 or more.
    TwoDigits,
    /// A fixed coordinate is 17 or more.
    PastSixteen,
    /// The cube has a centre, where diagonals cross.
    OddSize,
    EvenSize,
    // Where in the line its last ball lands.
    EndsAtFirst,
    EndsInMiddle,
    EndsAtLast,
    // When the last ball lands.
    /// Within the first 2n moves, so at the player's earliest chance.
    Soonest,
    LastMove,
    SecondHalf,
    AfterMove255,
    /// In the last tenth of the moves.
    Late,
    /// The same ball completes another real line.
    Doubled,
}

/// The number of directions that a line can have. [`direction_of`](crate::games::tictactoe::rules::direction_of)
/// numbers them.
pub const DIRECTIONS: usize = 13;

/// Selects apparent lines: those that run in one of the `directions`, have every feature in `all`, and have some
/// feature in `any` unless `any` is empty.
#[derive(Clone, Copy, Debug)]
pub struct Filter {
    /// A mask, with bit `d` for direction `d`.
    pub directions: u16,
    pub all: EnumSet<Feature>,
    pub any: EnumSet<Feature>,
}

/// How a solution picks the winner from the lines that it sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WinnerRule {
    First,
    Last,
    Second,
    /// White, if White has any line. Otherwise Blue, if Blue has one.
    WhiteFirst,
    BlueFirst,
    MostLines,
    /// The first line, but the game is a draw if both players have a line.
    BothDraw,
    /// The first line that a scan of the finished cube meets.
    FirstInScan,
    LastInScan,
    /// The line whose first ball came first.
    FirstStarted,
    /// The first line, by move numbers that wrap at 256.
    FirstInByte,
    /// The player whose last line is completed earlier.
    EarlierLast,
    /// Whoever makes the last move, if there is any line.
    LastMover,
}

/// How a solution places the balls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlacingBug {
    /// All of a pin's balls land on its lowest level.
    Flat,
    /// The solution reads only the first digit of a number.
    OneDigit,
}

/// When a solution's mistake shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    Always,
    /// The previous game was won before its last move.
    AfterEarlyWin,
    AfterWin,
    AfterDraw,
    AfterLarger,
    AfterSmaller,
    AfterSameSize,
    AfterOddSize,
    /// The game is the tenth of its file, or a later one.
    TenthGame,
    AfterLastMoveWin,
    AfterSizeOne,
    /// The previous game has this verdict, and a size of this parity.
    After {
        verdict: Verdict,
        is_odd: bool,
    },
    /// The previous game was won on an earlier move than this one is.
    AfterSoonerWin,
    /// The previous game ends with the same colour in every cell.
    AfterSameBalls,
    /// The previous game has the same size, and the same first half of the moves.
    AfterSameOpening,
    /// The previous game has the same size, and the same second half of the moves.
    AfterSameEnding,
}

/// How one variant differs from a correct solution.
#[derive(Clone, Copy, Debug)]
pub enum CubeMutation {
    /// The solution does not see these real lines.
    Misses(Filter),
    /// The solution takes these false lines, which only look like lines, for real ones.
    Accepts(Filter),
    /// The solution picks the winner by this rule.
    Rules(WinnerRule),
    Places(PlacingBug),
    SwapsColours,
    /// Blue starts after an odd number of moves in the input.
    KeepsTurn,
    /// A draw repeats the previous game's verdict.
    KeepsWinner,
    /// The solution prints no answer.
    Fails(Condition),
    /// The solution prints the previous game's verdict.
    Repeats(Condition),
    /// The solution does not see these real lines, but only under the condition.
    MissesWhen(Condition, Filter),
}
