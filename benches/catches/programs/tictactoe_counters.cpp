// A model-written solution to the cube that counts each player's balls on every line.
#define MISTAKES(X) \
    X(anti_sum_is_n, "Antidiagonals are taken where indices from 1 sum to n.") \
    X(level_anti_off_by_one, "The level antidiagonal alone is tested with a sum of n.") \
    X(level_diagonals_else_if, "A ball at the centre of a level counts for one diagonal only.") \
    X(row_diagonals_else_if, "A ball at the centre of a row slice counts for one diagonal only.") \
    X(column_diagonals_else_if, "A ball at the centre of a column slice counts for one diagonal only.") \
    X(space_diagonals_else_if, "The centre of the cube counts for one space diagonal only.") \
    X(space_only_if_odd, "Space diagonals are counted only when the cube has a centre.") \
    X(level_diagonals_share_counter, "The two diagonals of a level share a counter.") \
    X(space_diagonals_share_counter, "Two space diagonals share a counter.") \
    X(rows_and_columns_share, "Rows and columns share their counters.") \
    X(upright_slices_share, "Row slices and column slices share their diagonal counters.") \
    X(level_diagonal_wrong_index, "The level diagonal is indexed by row instead of height.") \
    X(row_diagonal_wrong_index, "The diagonal of a row slice is indexed by column.") \
    X(row_counter_no_height, "The counter of a row ignores the height.") \
    X(space_condition_partial, "The test for a space diagonal omits the height.") \
    X(chained_equality, "The main space diagonal is tested with x == y == z.") \
    X(outer_slices_only, "Diagonals count only on the six faces.") \
    X(bottom_diagonals_only, "Level diagonals count only on the bottom.") \
    X(stride_ten, "Two indices are packed as ten times one plus the other.") \
    X(stride_n_minus_one, "Two indices are packed with a stride of n - 1.") \
    X(colours_share_counters, "Blue's counters are White's for the pins.") \
    X(space_counters_kept, "The counters of space diagonals are not cleared.") \
    X(slice_counters_kept, "The counters of slice diagonals are not cleared.") \
    X(blue_counters_kept, "Blue's counters are not cleared.") \
    X(clear_misses_index_n, "The clearing loop stops before index n.") \
    X(four_bit_counters, "The counters are packed in four bits and wrap at 16.") \
    X(heights_from_zero, "Heights start at 0 while rows and columns start at 1.") \
    X(no_gravity, "The height is taken from the move number.") \
    X(height_per_colour, "Each colour has its own pin heights.") \
    X(height_transposed, "The height is read from the transposed pin.") \
    X(result_overwritten, "Each line that is tested overwrites the result of the one before.") \
    X(double_line_missed, "A move wins only if it completes exactly one line.") \
    X(most_lines_wins, "The player with more lines wins.") \
    X(both_lines_draw, "The game is a draw if both players complete lines.") \
    X(white_has_priority, "White wins if White ever completes a line.") \
    X(reply_makes_draw, "A line by Blue right after White's makes a draw.") \
    X(one_ends_input, "A size of 1 ends the input.") \
    X(single_digit_moves, "Only the first digit of each coordinate is used.")
#include "switch.h"

// The families are three axes, six slice diagonals and four space diagonals.
int n, counter[2][13][32 * 32], completed;

void add(int colour, int family, int a, int b) {
    if (M(outer_slices_only) && family >= 3 && family < 9 && b != 1 && b != n) return;
    if (M(colours_share_counters) && family == 0) colour = 0;
    int &c = counter[colour][family][a * (M(stride_ten) ? 10 : M(stride_n_minus_one) ? n - 1 : 32) + b];
    c++;
    if (M(four_bit_counters)) c %= 16;
    if (M(result_overwritten)) completed = 0;
    completed += c == n;
}

void place(int p, int x, int y, int z) {
    int sum = M(anti_sum_is_n) ? n : n + 1;
    add(p, 0, x, y);
    add(p, 1, x, M(row_counter_no_height) ? 1 : z);
    add(p, M(rows_and_columns_share) ? 1 : 2, y, z);
    if (z == 1 || !M(bottom_diagonals_only)) {
        if (x == y) add(p, 3, 0, M(level_diagonal_wrong_index) ? x : z);
        if (x + y == sum - M(level_anti_off_by_one) && !(M(level_diagonals_else_if) && x == y))
            add(p, M(level_diagonals_share_counter) ? 3 : 4, 0, z);
    }
    if (y == z) add(p, 5, 0, M(row_diagonal_wrong_index) ? y : x);
    if (y + z == sum && !(M(row_diagonals_else_if) && y == z)) add(p, 6, 0, x);
    if (x == z) add(p, M(upright_slices_share) ? 5 : 7, 0, y);
    if (x + z == sum && !(M(column_diagonals_else_if) && x == z)) add(p, M(upright_slices_share) ? 6 : 8, 0, y);
    if (M(space_only_if_odd) && n % 2 == 0) return;
    if (M(chained_equality) ? (x == y) == z : x == y && (y == z || M(space_condition_partial))) {
        add(p, 9, 0, 0);
        if (M(space_diagonals_else_if)) return;
    }
    if (x == y && x + z == sum) add(p, 10, 0, 0);
    if (x + y == sum && x == z) add(p, 11, 0, 0);
    if (x + y == sum && y == z) add(p, M(space_diagonals_share_counter) ? 11 : 12, 0, 0);
}

void solve() {
    for (int game = 1; scanf("%d", &n) == 1 && n > M(one_ends_input); game++) {
        for (int p = 0; p < 2 - M(blue_counters_kept); p++)
            for (int f = 0; f < (M(space_counters_kept) ? 9 : 13); f++) {
                if (M(slice_counters_kept) && f >= 3 && f < 9) continue;
                int end = M(clear_misses_index_n) ? n : 32;
                for (int a = 0; a < end; a++) fill_n(counter[p][f] + a * 32, end, 0);
            }
        int height[2][31][31] = {}, first[2] = {}, lines[2] = {}, winner = -1;
        for (int move = 0; move < n * n * n; move++) {
            int x, y, p = move % 2;
            if (scanf("%d %d", &x, &y) != 2) abort();
            if (M(single_digit_moves)) x = x > 9 ? x / 10 : x, y = y > 9 ? y / 10 : y;
            auto &pins = height[M(height_per_colour) ? p : 0];
            int z = (M(height_transposed) ? pins[y][x] : pins[x][y]) + !M(heights_from_zero);
            pins[x][y]++;
            if (z > 31) abort();
            completed = 0;
            place(p, x, y, M(no_gravity) ? move / n / n + 1 : z);
            if (!completed || (M(double_line_missed) && completed > 1)) continue;
            if (!lines[p]) first[p] = move;
            lines[p] += completed;
            if (winner < 0) winner = p;
        }
        if (M(most_lines_wins)) winner = lines[0] == lines[1] ? -1 : lines[1] > lines[0];
        if (M(both_lines_draw) && lines[0] && lines[1]) winner = -1;
        if (M(white_has_priority) && lines[0]) winner = 0;
        if (M(reply_makes_draw) && winner == 0 && first[1] == first[0] + 1) winner = -1;
        printf("Instancia %d\n%s\n\n", game, winner < 0 ? "Empate" : winner ? "Azul ganhou" : "Branco ganhou");
    }
}
