//! Everything in a game that some solution might take for a line: the real lines, and the *false* ones that only look
//! like lines. A *stale* ball is one that is left over from the previous game. A colour is the parity of a move's
//! number, so 1 is White.

use std::sync::OnceLock;

use enumset::EnumSet;

use super::mutation::Feature::{self, *};
use super::mutation::PlacingBug;
use crate::games::tictactoe::rules::{Line, MAX_SIZE, direction_of, lines};

/// Cells of one colour that are a line, or that a wrong solution might take for one.
#[derive(Clone, Copy)]
pub struct ApparentLine {
    pub direction: usize,
    pub features: EnumSet<Feature>,
    /// The moves, counted from 1, that placed the first ball and the last ball. For a false line, `started` is only a
    /// copy of `completed`.
    pub started: u32,
    pub completed: u32,
    /// The index of the first cell in an array of the whole cube, ordered by row, column and level. It is 0 for a false
    /// line.
    pub address: usize,
}

/// The number of the move that fills each cell. White's moves are odd, and 0 is an empty cell.
pub struct FilledCube {
    size: usize,
    moves: Vec<u32>,
}

impl FilledCube {
    /// The cube at the end of a legal game, as a solution with the bug `placing` would fill it.
    pub fn new(record: &[u8], placing: Option<PlacingBug>) -> Self {
        let size = usize::from(record[0]);
        let mut heights = vec![0; size * size];
        let mut moves = vec![0; size.pow(3)];
        let read = |number: u8| {
            usize::from(if number > 9 && placing == Some(PlacingBug::OneDigit) { number / 10 } else { number }) - 1
        };
        for (number, &[row, column]) in (1..).zip(record[1..].as_chunks().0) {
            let pin = read(row) * size + read(column);
            moves[pin * size + heights[pin].min(size - 1)] = number;
            heights[pin] += usize::from(placing != Some(PlacingBug::Flat));
        }
        Self { size, moves }
    }

    /// Whether both cubes have the same colour in every cell.
    pub fn has_colours_of(&self, other: &Self) -> bool {
        self.moves.iter().map(|number| number % 2).eq(other.moves.iter().map(|number| number % 2))
    }

    fn address(&self, [row, column, level]: [usize; 3]) -> usize {
        (row * self.size + column) * self.size + level
    }

    /// Describes `line`, if all its cells have one colour.
    #[inline]
    fn describe(&self, line: Line) -> Option<ApparentLine> {
        let cells = self.cells(line);
        let address = cells.clone().next()?;
        let moves = cells.map(|cell| self.moves[cell]);
        if !moves.clone().all(|number| number != 0 && number % 2 == self.moves[address] % 2) {
            return None;
        }
        let (completed, last_ball_at) = moves.clone().zip(0..).max()?;
        let last = self.size - 1;
        let fixed = |axis: usize| (line.step[axis] == 0).then_some(line.start[axis]);
        let mut coordinates = (0..3).filter_map(fixed);
        let facts = [
            (if completed % 2 == 1 { White } else { Blue }, true),
            (FirstRow, fixed(0) == Some(0)),
            (LastRow, fixed(0) == Some(last)),
            (FirstColumn, fixed(1) == Some(0)),
            (LastColumn, fixed(1) == Some(last)),
            (Bottom, fixed(2) == Some(0)),
            (Top, fixed(2) == Some(last)),
            (Inside, coordinates.clone().all(|at| at != 0 && at != last)),
            (LastPin, self.cells(line).any(|cell| cell + self.size >= self.moves.len())),
            (TwoDigits, coordinates.clone().any(|at| at >= 9)),
            (PastSixteen, coordinates.clone().any(|at| at >= 16)),
            (OffDiagonal, coordinates.next().zip(coordinates.next()).is_some_and(|(first, second)| first != second)),
            (
                if last_ball_at == 0 {
                    EndsAtFirst
                } else if last_ball_at + 1 == moves.clone().count() {
                    EndsAtLast
                } else {
                    EndsInMiddle
                },
                self.size > 1,
            ),
            (Soonest, completed as usize <= 2 * self.size),
            (LastMove, completed as usize == self.moves.len()),
            (SecondHalf, 2 * completed as usize > self.moves.len()),
            (Late, 10 * completed as usize > 9 * self.moves.len()),
            (if self.size % 2 == 1 { OddSize } else { EvenSize }, true),
            (AfterMove255, completed > 255),
        ];
        let features = facts
            .into_iter()
            .filter(|fact| fact.1)
            .fold(Straight.into(), |features: EnumSet<Feature>, fact| features | fact.0);
        Some(ApparentLine { direction: direction_of(line.step), features, started: moves.min()?, completed, address })
    }

    fn cells(&self, line: Line) -> impl Iterator<Item = usize> + Clone + use<> {
        let size = self.size as isize;
        let start = self.address(line.start);
        let stride = (line.step[0] * size + line.step[1]) * size + line.step[2];
        (0..size).map(move |at| start.wrapping_add_signed(at * stride))
    }

    /// The real lines that end up in one colour, in the order that they are completed.
    pub fn lines(&self) -> Vec<ApparentLine> {
        let mut apparent_lines: Vec<_> = lines(self.size).filter_map(|line| self.describe(line)).collect();
        apparent_lines.sort_by_key(|line| line.completed);
        // In a cube of one cell, every direction gives the same line.
        for together in apparent_lines
            .chunk_by_mut(|first, second| first.completed == second.completed)
            .filter(|together| together.len() > 1 && self.size > 1)
        {
            together.iter_mut().for_each(|line| line.features |= Doubled);
        }
        apparent_lines
    }

    /// The groups of cells that only look like a line, and are completed before move `end`, which completes the first
    /// real line. Cubes under size 3 have none.
    pub fn near_misses(&self, end: u32) -> Vec<ApparentLine> {
        let mut apparent_lines = Vec::new();
        for Shape { kind, direction, cells } in shapes(self.size).iter().filter(|_| self.size >= 3) {
            let moves = || cells.iter().map(|&cell| self.moves[cell as usize]);
            let mut found = |kind: Feature, completed: u32| {
                apparent_lines.push(ApparentLine {
                    direction: *direction,
                    features: kind.into(),
                    started: completed,
                    completed,
                    address: 0,
                });
            };
            if *kind != Straight {
                let colour = self.moves[cells[0] as usize] % 2;
                if moves().all(|number| number % 2 == colour && number < end) {
                    found(*kind, moves().max().unwrap_or(0));
                }
                continue;
            }
            // With one gap allowed, the line's colour is that of two of its first three cells.
            let colour = moves().take(3).map(|number| number % 2).sum::<u32>() / 2;
            let mut gaps = moves().enumerate().filter(|&(_, number)| number % 2 != colour || number >= end);
            if let (Some((gap, _)), None) = (gaps.next(), gaps.next()) {
                let kind = if gap == 0 {
                    LacksFirst
                } else if gap == self.size - 1 {
                    LacksLast
                } else {
                    LacksMiddle
                };
                found(
                    kind,
                    moves().enumerate().filter(|&(at, _)| at != gap).map(|(_, number)| number).max().unwrap_or(0),
                );
            }
        }
        apparent_lines
    }

    /// Lines that would be full at some point if the balls of the `previous` game were still where they lay.
    pub fn stale_lines(&self, previous: &Self) -> Vec<ApparentLine> {
        let old_colour = |cell: [usize; 3]| {
            cell.iter().all(|&at| at < previous.size).then(|| previous.moves[previous.address(cell)] % 2)
        };
        let mut apparent_lines = Vec::new();
        for (line, colour) in lines(self.size).flat_map(|line| [(line, 0), (line, 1)]) {
            let cells =
                || line.cells(self.size).map(|cell| (self.moves[self.address(cell)], old_colour(cell) == Some(colour)));
            if cells().all(|(number, is_stale)| is_stale || number % 2 == colour) {
                // A solution checks a line only when this game adds a ball to it. A ball of the other colour that comes
                // earlier spoils the line.
                let needed = cells().filter(|&(_, is_stale)| !is_stale).map(|(number, _)| number).max();
                let completed =
                    needed.or_else(|| cells().map(|(number, _)| number).min().filter(|number| number % 2 == colour));
                if let Some(completed) =
                    completed.filter(|&at| cells().all(|(number, _)| number % 2 == colour || number > at))
                {
                    let features = Stale | if colour == 1 { White } else { Blue };
                    apparent_lines.push(ApparentLine {
                        direction: direction_of(line.step),
                        features,
                        started: completed,
                        completed,
                        address: 0,
                    });
                }
            }
        }
        apparent_lines
    }

    /// Lines that lack one ball, where a single ball of the `previous` game makes up for it. They catch a solution that
    /// clears only part of its cube. Balls after `previous_win` do not count, since many solutions never place them.
    pub fn lines_with_one_stale_ball(&self, previous: &Self, previous_win: Option<u32>) -> Vec<ApparentLine> {
        let last = self.size - 1;
        let mut apparent_lines = Vec::new();
        for line in lines(self.size).filter(|_| self.size >= 3) {
            let moves = || self.cells(line).map(|cell| self.moves[cell]);
            let colour = moves().take(3).map(|number| number % 2).sum::<u32>() / 2;
            let mut gaps = moves().enumerate().filter(|&(_, number)| number % 2 != colour);
            let (Some((gap, gap_filled)), None) = (gaps.next(), gaps.next()) else { continue };
            let completed = moves().filter(|&number| number != gap_filled).max().unwrap_or(0);
            let cell_at = |at: isize| [0, 1, 2].map(|axis| line.start[axis].wrapping_add_signed(at * line.step[axis]));
            let is_stale = |cell: [usize; 3]| {
                let number = cell.iter().all(|&at| at < previous.size).then(|| previous.moves[previous.address(cell)]);
                number.is_some_and(|number| number % 2 == colour && previous_win.is_none_or(|won| number <= won))
            };
            let mut features = EnumSet::empty();
            let cell = cell_at(gap as isize);
            if completed < gap_filled && is_stale(cell) {
                features |= StaleGap;
                for (at, [low, high]) in
                    cell.into_iter().zip([[FirstRow, LastRow], [FirstColumn, LastColumn], [Bottom, Top]])
                {
                    features.extend((at == 0).then_some(low).or((at == last).then_some(high)));
                }
            }
            if (gap == 0 && is_stale(cell_at(self.size as isize))) || (gap == last && is_stale(cell_at(-1))) {
                features |= StaleBeyond;
            }
            if !features.is_empty() {
                let direction = direction_of(line.step);
                apparent_lines.push(ApparentLine { direction, features, started: completed, completed, address: 0 });
            }
        }
        apparent_lines
    }
}

/// A real line, or a false one.
struct Shape {
    kind: Feature,
    direction: usize,
    /// Addresses in memory.
    cells: Vec<u32>,
}

/// Every real and false line in a cube of `size`.
fn shapes(size: usize) -> &'static [Shape] {
    static SHAPES: [OnceLock<Vec<Shape>>; MAX_SIZE as usize + 1] = [const { OnceLock::new() }; MAX_SIZE as usize + 1];
    SHAPES[size].get_or_init(|| {
        let cube = FilledCube { size, moves: Vec::new() };
        let mut shapes = Vec::new();
        for line in lines(size) {
            let mut add = |kind, cells: &mut dyn Iterator<Item = usize>| {
                shapes.push(Shape {
                    kind,
                    direction: direction_of(line.step),
                    cells: cells.map(|cell| cell as u32).collect(),
                })
            };
            add(Straight, &mut cube.cells(line));
            look_alikes(line, size).for_each(|(kind, mut cells)| add(kind, &mut cells));
        }
        shapes
    })
}

/// The false lines that lie beside `line`, as addresses in memory. Each is `line` shifted by one along an axis that it
/// moves on.
pub fn look_alikes(line: Line, size: usize) -> impl Iterator<Item = (Feature, impl Iterator<Item = usize> + Clone)> {
    let moving = (0..3).filter(move |&axis| line.step[axis] != 0);
    // A line along one axis is the same line when it is shifted along itself, unless its end runs on into the
    // neighbouring line, as it can in a flat array.
    let kinds: &[Feature] = if line.axes() == 1 { &[RunsOn] } else { &[Short, Wrapped] };
    moving.flat_map(|axis| [(axis, 1), (axis, -1)]).flat_map(move |(axis, shift)| {
        kinds.iter().filter_map(move |&kind| {
            let carry_axis = (axis + 2) % 3;
            let is_in_cube = kind != RunsOn || (0..size).contains(&line.start[carry_axis].wrapping_add_signed(shift));
            let cells = line.cells(size).filter_map(move |mut cell| {
                let moved = cell[axis].wrapping_add_signed(shift);
                cell[axis] = moved.wrapping_add(size) % size;
                match kind {
                    Short if moved >= size => return None,
                    RunsOn if moved >= size => cell[carry_axis] = cell[carry_axis].wrapping_add_signed(shift),
                    _ => {}
                }
                Some((cell[0] * size + cell[1]) * size + cell[2])
            });
            is_in_cube.then_some((kind, cells))
        })
    })
}
