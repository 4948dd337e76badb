//! The straight lines of a cube.

/// A pin's row and column and a level, each from 0.
pub type Cell = [usize; 3];

/// A straight line through the whole cube.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    /// The first cell.
    pub start: Cell,
    /// The change in each coordinate from one cell to the next.
    pub step: [isize; 3],
}

impl Line {
    /// The line's cells in a cube of `size`.
    pub fn cells(self, size: usize) -> impl Iterator<Item = Cell> + Clone {
        (0..size as isize)
            .map(move |at| [0, 1, 2].map(|axis| self.start[axis].wrapping_add_signed(at * self.step[axis])))
    }

    /// Along how many axes the line moves: 1 for an edge's direction, 2 for a face diagonal, 3 for a space diagonal.
    pub fn axes(self) -> usize {
        self.step.iter().filter(|&&step| step != 0).count()
    }
}

/// The number of a direction, from 0 to 12. Of two opposite directions only one has a number: the one whose first
/// non-zero step is positive.
pub fn direction_of(step: [isize; 3]) -> usize {
    (9 * step[0] + 3 * step[1] + step[2] - 1) as usize
}

/// The inverse of [`direction_of`].
pub fn step_of(direction: usize) -> [isize; 3] {
    // Each step plus 1 is a digit in base 3. The number 13 is no movement, so the directions start at 14.
    let digits = direction as isize + 14;
    [digits / 9 - 1, digits / 3 % 3 - 1, digits % 3 - 1]
}

/// Every line of a cube of `size`, in all 13 directions. In a cube of one cell they are all that cell.
pub fn lines(size: usize) -> impl Iterator<Item = Line> {
    (0..13).map(step_of).flat_map(move |step| {
        let [rows, columns, levels] = step.map(|step| match step {
            0 => 0..size,
            1 => 0..1,
            _ => size - 1..size,
        });
        let pins = rows.flat_map(move |row| columns.clone().map(move |column| (row, column)));
        pins.flat_map(move |(row, column)| levels.clone().map(move |level| Line { start: [row, column, level], step }))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_number_of_lines_follows_the_formula() {
        for size in 1..=9_usize {
            assert_eq!(lines(size).count(), ((size + 2).pow(3) - size.pow(3)) / 2);
        }
    }
}
