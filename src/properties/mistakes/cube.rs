//! A plain tic-tac-toe solver, with a switch for each named mistake. Coordinates count from 0 here.

/// A cell or a step, as i, j and the level.
type Point = [i32; 3];

const EMPTY: usize = 2;
const WHITE: usize = 0;
const BLUE: usize = 1;

/// Cells that the program takes for a line, from the end with the lowest i, then j, then level.
struct Line {
    step: Point,
    cells: Vec<Point>,
}

/// A line that a player has filled. Moves count from 1.
struct Filled {
    player: usize,
    first_move: usize,
    last_move: usize,
    /// The line's index in a scan of the cube by i, j, level and direction.
    line_index: usize,
}

/// What a program with this mistake prints for the last of `cases`, or `None` if it prints no verdict.
pub fn answer(mistake: &str, cases: &[String]) -> Option<&'static str> {
    let (case, earlier) = cases.split_last().unwrap();
    let n = size(case);
    let previous = earlier.last();
    let first_win = |case: &String| play("", case, WHITE, None).first().map(|line| line.last_move as i32);
    let fails = match mistake {
        "size-1-ends-input" => n == 1,
        "room-for-20" => n > 20,
        "room-for-10000-moves" => n.pow(3) > 10_000,
        "stops-reading-at-win" => previous.is_some_and(|old| first_win(old).is_some_and(|at| at < size(old).pow(3))),
        "tables-kept-when-smaller" => previous.is_some_and(|old| size(old) > n),
        "tables-kept-when-larger" => previous.is_some_and(|old| size(old) < n),
        "draws-not-counted" => previous.is_some_and(|old| first_win(old).is_none()),
        "one-digit-header" => cases.len() >= 10,
        _ => false,
    };
    if fails {
        return None;
    }
    let moves_before: i32 = earlier.iter().map(|old| size(old).pow(3)).sum();
    let starter = if mistake == "turn-not-reset" && moves_before % 2 == 1 { BLUE } else { WHITE };
    Some(match winner(mistake, n, &play(mistake, case, starter, previous)) {
        None if mistake == "winner-not-reset" && previous.is_some() => return answer("", earlier),
        None => "Empate",
        Some(player) => ["Branco ganhou", "Azul ganhou"][player],
    })
}

fn size(case: &str) -> i32 {
    case.split(' ').next().unwrap().parse().unwrap()
}

/// The cell that each move fills.
fn balls(mistake: &str, case: &str) -> Vec<Point> {
    let number = |token: &str| if mistake == "one-digit-numbers" { &token[..1] } else { token }.parse::<i32>().unwrap();
    let pins: Vec<i32> = case.split(' ').skip(1).map(|token| number(token) - 1).collect();
    let mut heights = [[0; 64]; 64];
    let drop = |pin: &[i32]| {
        let height = &mut heights[pin[0] as usize][pin[1] as usize];
        let cell = [pin[0], pin[1], *height];
        *height += i32::from(mistake != "no-gravity");
        cell
    };
    pins.chunks(2).map(drop).collect()
}

/// Plays a whole game, and returns the lines that the program sees, in the order that they are filled.
fn play(mistake: &str, case: &str, starter: usize, previous: Option<&String>) -> Vec<Filled> {
    let n = size(case);
    let inside = |cell: &Point| cell.iter().all(|&at| at < n);
    let index = |[i, j, level]: Point| ((i * n + j) * n + level) as usize;
    let lines = lines(mistake, n);
    let mut lines_through = vec![Vec::new(); n.pow(3) as usize];
    for (line_index, line) in lines.iter().enumerate() {
        line.cells.iter().for_each(|&cell| lines_through[index(cell)].push(line_index));
    }
    let mut old_board = vec![EMPTY; lines_through.len()];
    if let ("board-not-cleared" | "diagonal-counts-not-cleared", Some(old)) = (mistake, previous) {
        for (turn, cell) in balls("", old).into_iter().enumerate().filter(|(_, cell)| inside(cell)) {
            old_board[index(cell)] = turn % 2;
        }
    }
    let mut board = vec![EMPTY; lines_through.len()];
    let mut placed_at = vec![0; board.len()];
    let mut filled = Vec::new();
    let balls = balls(mistake, case);
    for (number, &ball) in (1..).zip(&balls).filter(|(_, ball)| inside(ball)) {
        // Under `no-gravity` the program looks only at the final board, so a ball that a later ball replaces counts for
        // nothing.
        if mistake == "no-gravity" && balls[number..].contains(&ball) {
            continue;
        }
        let player = (starter + number - 1) % 2;
        board[index(ball)] = player;
        placed_at[index(ball)] = number;
        let mut found = Vec::new();
        for &line_index in &lines_through[index(ball)] {
            let line = &lines[line_index];
            let sees_old = mistake == "board-not-cleared" || axes(line.step) > 1;
            let owner = |at: usize| if board[at] == EMPTY && sees_old { old_board[at] } else { board[at] };
            if line.cells.iter().all(|&cell| owner(index(cell)) == player) && notices(mistake, n, line, ball, number) {
                let first_move = line.cells.iter().map(|&cell| placed_at[index(cell)]).min().unwrap();
                found.push(Filled { player, first_move, last_move: number, line_index });
            }
        }
        // A cube of one cell has one line, although every direction finds it.
        if mistake != "two-lines-cancel" || found.len() < 2 || n == 1 {
            filled.extend(found);
        }
    }
    filled
}

/// The number of coordinates that change along a line: 1 for a row or a pin, 3 for a space diagonal.
fn axes(step: Point) -> usize {
    step.iter().filter(|&&change| change != 0).count()
}

/// Everything that the program takes for a line.
fn lines(mistake: &str, n: i32) -> Vec<Line> {
    let points = |low: i32, len: i32| {
        (0..len.pow(3)).map(move |at| [at / len / len, at / len % len, at % len].map(|at| low + at))
    };
    let steps: Vec<Point> = points(-1, 3).filter(|&step| step > [0; 3]).collect();
    let inside = |cell: &Point| cell.iter().all(|at| (0..n).contains(at));
    let mut lines = Vec::new();
    for start in points(0, n) {
        for &step in &steps {
            let along = |count: i32| [0, 1, 2].map(|axis| start[axis] + count * step[axis]);
            if inside(&along(-1)) {
                continue;
            }
            let cells: Vec<Point> = (0..n).map(along).take_while(inside).collect();
            let mut add = |cells: Vec<Point>| lines.push(Line { step, cells });
            if cells.len() as i32 == n && !misses(mistake, n, start, step) {
                for gap in (0..cells.len()).filter(|&gap| n > 1 && may_lack(mistake, n, step, gap as i32)) {
                    add([&cells[..gap], &cells[gap + 1..]].concat());
                }
                shifted(mistake, n, step, &cells)
                    .into_iter()
                    .filter(|cells| cells.iter().all(inside))
                    .for_each(&mut add);
                add(cells);
            } else if mistake == "any-diagonal-counts" && cells.len() as i32 == n - 1 {
                add(cells);
            }
        }
    }
    lines
}

/// The copies of a true line, one step away from it, that the program accepts although they cross the cube's edge.
fn shifted(mistake: &str, n: i32, step: Point, cells: &[Point]) -> Vec<Vec<Point>> {
    // Under `rows-run-on`, a coordinate that overflows carries into another: the level into j, j into i, and i into the
    // level. Under the mistakes that wrap, it carries nothing.
    let carry = match (mistake, axes(step)) {
        ("diagonals-wrap", 2..) | ("space-diagonals-wrap", 3) => 0,
        ("rows-run-on", 1) => 1,
        _ => return Vec::new(),
    };
    let shift = |mut cell: Point, axis: usize, by: i32| {
        cell[(axis + 2) % 3] += carry * (cell[axis] + by).div_euclid(n);
        cell[axis] = (cell[axis] + by).rem_euclid(n);
        cell
    };
    let shifts = (0..3).filter(|&axis| step[axis] != 0).flat_map(|axis| [(axis, -1), (axis, 1)]);
    shifts.map(|(axis, by)| cells.iter().map(|&cell| shift(cell, axis, by)).collect()).collect()
}

/// Whether the program never checks this true line.
fn misses(mistake: &str, n: i32, start: Point, step: Point) -> bool {
    let stays = |axis: usize, at: i32| step[axis] == 0 && start[axis] == at;
    let in_last_plane = (0..3).any(|axis| stays(axis, n - 1));
    let on_surface = in_last_plane || (0..3).any(|axis| stays(axis, 0));
    match mistake {
        "always-draw" => true,
        "horizontal-only" => step[2] != 0,
        "no-vertical" => step == [0, 0, 1],
        "no-face-diagonals" => axes(step) == 2,
        "no-space-diagonals" => axes(step) == 3,
        "no-falling-j" => step == [0, 1, -1],
        "no-along-j" => step == [0, 1, 0],
        "no-rising-j" => step == [0, 1, 1],
        "no-falling-i" => step == [1, 0, -1],
        "no-along-i" => step == [1, 0, 0],
        "no-rising-i" => step == [1, 0, 1],
        "no-diagonal" => step == [1, 1, 0],
        "no-anti-diagonal" => step == [1, -1, 0],
        "no-falling-space" => step == [1, 1, -1],
        "no-rising-space" => step == [1, 1, 1],
        "no-falling-anti-space" => step == [1, -1, -1],
        "no-rising-anti-space" => step == [1, -1, 1],
        "no-rows" => axes(step) == 1 && step[2] == 0,
        "no-level-diagonals" => axes(step) == 2 && step[2] == 0,
        "no-upright-diagonals" => axes(step) == 2 && step[2] != 0,
        "no-negative-steps" => step.contains(&-1),
        "top-level-missed" => stays(2, n - 1),
        "bottom-level-missed" => stays(2, 0),
        "last-row-missed" => stays(0, n - 1),
        "first-row-missed" => stays(0, 0),
        "last-column-missed" => stays(1, n - 1),
        "first-column-missed" => stays(1, 0),
        "surface-only" => axes(step) < 3 && !on_surface,
        "face-diagonals-on-surface-only" => axes(step) == 2 && !on_surface,
        "last-planes-diagonals-missed" => axes(step) == 2 && in_last_plane,
        "size-1-is-a-draw" => n == 1,
        "size-2-is-a-draw" => n == 2,
        "room-for-29" => n == 30 && in_last_plane,
        "pins-in-16-bits" => n > 16,
        // The program checks the line with the two fixed coordinates swapped, which is this line only if they are
        // equal.
        "transposed-check" if axes(step) == 1 => {
            let fixed: Vec<i32> = (0..3).filter(|&axis| step[axis] == 0).map(|axis| start[axis]).collect();
            fixed[0] != fixed[1]
        }
        _ => false,
    }
}

/// Whether the program accepts a line whose cell at index `gap` is not the player's.
fn may_lack(mistake: &str, n: i32, step: Point, gap: i32) -> bool {
    let (first, last) = (gap == 0, gap == n - 1);
    match mistake {
        "gaps-allowed" => true,
        "one-short-wins" => first || last,
        "first-cell-unchecked" => n > 2 && first,
        "last-cell-unchecked" => last,
        "short-pins" => step == [0, 0, 1] && (first || last),
        "short-rows" => axes(step) == 1 && step[2] == 0 && n > 2 && last,
        "short-face-diagonals" => axes(step) == 2 && n > 2 && last,
        "short-space-diagonals" => axes(step) == 3 && n > 2 && last,
        _ => false,
    }
}

/// Whether the program notices a line that this ball, on move `number`, has just filled.
fn notices(mistake: &str, n: i32, line: &Line, ball: Point, number: usize) -> bool {
    let (at_first, at_last) = (line.cells.first() == Some(&ball), line.cells.last() == Some(&ball));
    let (n, is_white) = (n as usize, number % 2 == 1);
    match mistake {
        // A pin has nothing above the new ball, so the one direction along a pin is down.
        "counts-forward-only" => at_first || line.step == [0, 0, 1],
        "counts-backward-only" => at_last,
        "new-ball-at-an-end" => at_first || at_last,
        "space-diagonals-at-corners" => axes(line.step) < 3 || at_first || at_last,
        "last-move-unchecked" => number < n.pow(3),
        // White's ball number n, on move 2n - 1, is the first that can fill a line.
        "checks-start-late" => number >= 2 * n,
        "half-the-moves" => number <= n.pow(3) / 2,
        "white-lines-only" => is_white,
        "blue-diagonals-missed" => is_white || axes(line.step) == 1,
        _ => true,
    }
}

fn winner(mistake: &str, n: i32, filled: &[Filled]) -> Option<usize> {
    let first = filled.first()?;
    let count = |player: usize| filled.iter().filter(|line| line.player == player).count();
    let last_of = |player: usize| filled.iter().rfind(|line| line.player == player);
    let decisive = match mistake {
        "swapped-colours" => return Some(1 - first.player),
        "last-mover-wins" => return Some((n.pow(3) as usize - 1) % 2),
        "two-lines-draw" if count(WHITE) > 0 && count(BLUE) > 0 => None,
        "most-lines-win" if count(WHITE) == count(BLUE) => None,
        "most-lines-win" => last_of(if count(WHITE) > count(BLUE) { WHITE } else { BLUE }),
        "last-line-wins" => filled.last(),
        "second-line-wins" => filled.get(1).or(Some(first)),
        "white-checked-first" => last_of(WHITE).or(Some(first)),
        "blue-checked-first" => last_of(BLUE).or(Some(first)),
        "first-in-scan-wins" => filled.iter().min_by_key(|line| line.line_index),
        "last-in-scan-wins" => filled.iter().max_by_key(|line| line.line_index),
        "first-started-wins" => filled.iter().min_by_key(|line| line.first_move),
        "move-numbers-in-a-byte" => filled.iter().min_by_key(|line| line.last_move % 256),
        "latest-line-dates-player" => [WHITE, BLUE].into_iter().filter_map(last_of).min_by_key(|line| line.last_move),
        _ => Some(first),
    };
    decisive.map(|line| line.player)
}
