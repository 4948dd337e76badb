// A model-written solution to the cube that walks both ways from each new ball in 13 directions.
#define MISTAKES(X) \
    X(no_vertical, "The direction along a pin is missing.") \
    X(no_rows, "The direction along a row is missing.") \
    X(no_columns, "The direction along a column is missing.") \
    X(no_level_diagonal, "The main diagonal of level slices is missing.") \
    X(no_level_antidiagonal, "The other diagonal of level slices is missing.") \
    X(no_row_rising, "The rising diagonal within a row is missing.") \
    X(no_row_falling, "The falling diagonal within a row is missing.") \
    X(no_column_rising, "The rising diagonal within a column is missing.") \
    X(no_column_falling, "The falling diagonal within a column is missing.") \
    X(no_space_first, "The space direction (1, 1, 1) is missing.") \
    X(no_space_second, "The space direction (1, 1, -1) is missing.") \
    X(no_space_third, "The space direction (1, -1, 1) is missing.") \
    X(no_space_fourth, "The space direction (1, -1, -1) is missing.") \
    X(axes_only, "No diagonal counts.") \
    X(no_space_diagonals, "No space diagonal counts.") \
    X(no_upright_diagonals, "No diagonal of an upright slice counts.") \
    X(no_negative_steps, "Only directions without a negative step are tried.") \
    X(one_way_walk, "The walk goes only forwards from the new ball.") \
    X(longer_side_only, "The two sides of the walk are not added.") \
    X(new_ball_twice, "The new ball is counted on both sides.") \
    X(new_ball_uncounted, "The new ball is not counted.") \
    X(four_in_a_row, "Four in a row win on any board.") \
    X(capped_at_five, "Five in a row are enough on larger boards.") \
    X(count_kept_across_directions, "The count is not reset between directions.") \
    X(any_colour, "A line of balls of any colours wins.") \
    X(walk_wraps, "The walk wraps around the cube.") \
    X(walk_misses_low_edge, "The walk never enters index 0.") \
    X(walk_misses_top, "The walk never enters the top level.") \
    X(flat_index_leaks, "The bounds are tested only on the flat index.") \
    X(board_kept, "The board is not cleared between games.") \
    X(clear_misses_top, "The top level is not cleared between games.") \
    X(heights_kept, "The pin heights are not cleared between games, and overflow.") \
    X(winner_kept, "The winner is not reset between games.") \
    X(turn_kept, "The turn is not reset between games.") \
    X(blue_first, "Blue moves first.") \
    X(loser_starts, "The loser of a game starts the next one.") \
    X(last_win_counts, "Later lines overwrite the winner.") \
    X(stops_reading_at_win, "The rest of a game is not read after a win.") \
    X(last_move_unchecked, "The last move is not checked.") \
    X(checks_from_two_n, "Checks start at move 2n, one after the earliest win.") \
    X(checks_after_one_level, "Checks start after n squared moves.") \
    X(array_thirty, "Indices from 1 go in arrays of 30, so the largest cube crashes.") \
    X(array_twenty, "The arrays hold cubes up to 20.")
#include "switch.h"

const int DIRECTIONS[13][3] = {{0, 0, 1}, {0, 1, 0},  {1, 0, 0}, {1, 1, 0},  {1, -1, 0}, {0, 1, 1},  {0, 1, -1},
                               {1, 0, 1}, {1, 0, -1}, {1, 1, 1}, {1, 1, -1}, {1, -1, 1}, {1, -1, -1}};
int n, height[30][30];
char board[30][30][30];

int walk(int x, int y, int z, const int *d, int sign, int colour) {
    int length = 0;
    while (length < n - 1) {
        x += sign * d[0], y += sign * d[1], z += sign * d[2];
        if (M(walk_wraps)) x = (x + n) % n, y = (y + n) % n, z = (z + n) % n;
        if (M(flat_index_leaks)) {
            int flat = (x * n + y) * n + z;
            if (flat < 0 || flat >= n * n * n) break;
            x = flat / n / n, y = flat / n % n, z = flat % n;
        }
        if (min({x, y, z}) < M(walk_misses_low_edge) || max({x, y, z + M(walk_misses_top)}) >= n) break;
        if (M(any_colour) ? !board[x][y][z] : board[x][y][z] != colour) break;
        length++;
    }
    return length;
}

bool wins(int x, int y, int z, int colour) {
    int needed = M(four_in_a_row) ? 4 : M(capped_at_five) ? min(n, 5) : n, total = 0;
    for (int k = 0; k < (M(axes_only) ? 3 : M(no_space_diagonals) ? 9 : 13); k++) {
        const int *d = DIRECTIONS[k];
        // The first 13 mistakes are in the order of the directions that they omit.
        if (chosen == no_vertical + k || (M(no_upright_diagonals) && k >= 5 && k < 9)) continue;
        if (M(no_negative_steps) && min(d[1], d[2]) < 0) continue;
        int ahead = walk(x, y, z, d, 1, colour), behind = M(one_way_walk) ? 0 : walk(x, y, z, d, -1, colour);
        if (!M(count_kept_across_directions)) total = 0;
        total += M(longer_side_only) ? max(ahead, behind) : ahead + behind;
        if (total + 1 + M(new_ball_twice) - M(new_ball_uncounted) >= needed) return true;
    }
    return false;
}

void solve() {
    int game = 0, winner = 0, colour = 1;
    while (scanf("%d", &n) == 1 && n) {
        if (n > (M(array_thirty) ? 29 : M(array_twenty) ? 20 : 30)) abort();
        for (int x = 0; x < n; x++)
            for (int y = 0; y < n; y++) {
                if (!M(heights_kept)) height[x][y] = 0;
                if (!M(board_kept)) fill_n(board[x][y], n - M(clear_misses_top), 0);
            }
        if (!M(turn_kept)) colour = M(blue_first) || (M(loser_starts) && winner == 1) ? 2 : 1;
        if (!M(winner_kept)) winner = 0;
        for (int move = 1; move <= n * n * n; move++, colour = 3 - colour) {
            int x, y;
            if (scanf("%d %d", &x, &y) != 2 || min(--x, --y) < 0 || max(x, y) >= n) abort();
            int z = height[x][y]++;
            if (z >= 30) abort();
            board[x][y][z] = colour;
            if ((winner && !M(last_win_counts)) || (M(last_move_unchecked) && move == n * n * n)) continue;
            if ((M(checks_from_two_n) && move < 2 * n) || (M(checks_after_one_level) && move <= n * n)) continue;
            if (wins(x, y, z, colour)) winner = colour;
            if (winner && M(stops_reading_at_win)) break;
        }
        printf("Instancia %d\n%s\n\n", ++game, winner == 1 ? "Branco ganhou" : winner ? "Azul ganhou" : "Empate");
    }
}
