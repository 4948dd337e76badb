// A model-written solution to the cube that stores when each ball was played, and then scans
// all lines for the one of a single colour that was finished first.
#define MISTAKES(X) \
    X(time_of_first_ball, "A line is dated by its earliest ball.") \
    X(time_of_end_cell, "A line is dated by the last cell scanned.") \
    X(time_of_both_ends, "A line is dated by its two ends only.") \
    X(time_is_sum, "A line is dated by the sum of its times.") \
    X(time_skips_start, "The first cell is left out of a line's date.") \
    X(time_in_rounds, "Times are compared in whole rounds, and Blue wins a tie.") \
    X(time_in_byte, "Times are stored in an unsigned byte.") \
    X(time_kept_across_lines, "The latest time is not reset between lines, so the first line found wins.") \
    X(first_line_per_direction, "The scan of a direction stops at its first line.") \
    X(lowest_line_wins, "The line that reaches the least height wins.") \
    X(best_not_updated, "The best time is never lowered.") \
    X(infinity_1000, "The best time starts at 1000.") \
    X(infinity_9999, "The best time starts at 9999.") \
    X(infinity_is_last_move, "The best time starts at the last move's.") \
    X(best_kept, "The best time is not reset between games.") \
    X(colour_skips_last, "The colour of the last cell is not compared.") \
    X(colour_skips_second, "The colour of the second cell is not compared.") \
    X(colour_last_comparison, "Only the last comparison of colours counts.") \
    X(one_mismatch_allowed, "A line may have one ball of the other colour after its first.") \
    X(white_lines_only, "Only White's lines are sought.") \
    X(scan_misses_last_row, "No line starts in the last row.") \
    X(scan_misses_last_column, "No line starts in the last column.") \
    X(scan_misses_top, "No line starts on the top level.") \
    X(moves_array_10000, "The array of moves holds 10000.") \
    X(one_is_draw, "A cube of size 1 is a draw.") \
    X(one_skips_move, "The shortcut for size 1 does not read the move.") \
    X(two_always_blue, "The shortcut for size 2 names Blue.") \
    X(large_is_draw, "Cubes above size 10 are assumed to be draws.") \
    X(draw_goes_to_blue, "Blue wins whenever White does not.") \
    X(first_game_only, "Only the first game is solved.") \
    X(terminator_is_game, "The final 0 is answered as a game.") \
    X(numbered_from_zero, "Games are numbered from 0.") \
    X(number_is_size, "The heading has the size instead of the game number.") \
    X(number_one_digit, "The game number is printed as one character.") \
    X(draw_not_numbered, "A draw does not advance the game number.") \
    X(lowercase_draw, "It prints empate.") \
    X(accented_heading, "The heading is spelled with a circumflex.") \
    X(no_empty_line, "The empty line after each game is missing.")
#include "switch.h"

int n, when[30][30][30], best, winner, latest;

// Returns whether the line has a single colour.
bool scanLine(int x, int y, int z, int dx, int dy, int dz) {
    int colour = when[x][y][z] % 2, different = 0, time = M(time_of_first_ball) ? 1 << 30 : 0;
    for (int k = 0; k < n; k++) {
        int t = when[x + k * dx][y + k * dy][z + k * dz];
        if (M(colour_last_comparison)) different = 0;
        if (!(M(colour_skips_last) && k == n - 1) && !(M(colour_skips_second) && k == 1)) different += t % 2 != colour;
        if ((M(time_skips_start) && k == 0) || (M(time_of_both_ends) && k && k < n - 1)) continue;
        time = M(time_of_first_ball) ? min(time, t) : M(time_of_end_cell) ? t : M(time_is_sum) ? time + t : max(time, t);
    }
    if (different > M(one_mismatch_allowed) || (M(white_lines_only) && colour)) return false;
    if (M(time_kept_across_lines)) time = latest = max(latest, time);
    if (M(time_in_rounds)) time = time / 2 * 2 + !colour;
    if (M(lowest_line_wins)) time += max(z, z + (n - 1) * dz) * 27000;
    if (time < best) {
        winner = colour;
        if (!M(best_not_updated)) best = time;
    }
    return true;
}

void scanDirection(int dx, int dy, int dz) {
    auto fits = [](int start, int step) { return step == 0 || start == (step > 0 ? 0 : n - 1); };
    for (int x = 0; x < n - M(scan_misses_last_row); x++)
        for (int y = 0; y < n - M(scan_misses_last_column) && fits(x, dx); y++)
            for (int z = 0; z < n - M(scan_misses_top) && fits(y, dy); z++)
                if (fits(z, dz) && scanLine(x, y, z, dx, dy, dz) && M(first_line_per_direction)) return;
}

void solve() {
    int game = !M(numbered_from_zero);
    best = 1 << 30;
    while (scanf("%d", &n) == 1 && (n || M(terminator_is_game))) {
        if (n > 30) abort();
        int height[30][30] = {}, moves = n * n * n;
        if (M(moves_array_10000) && moves > 10000) abort();
        for (int t = 0; t < moves && !(M(one_skips_move) && n == 1); t++) {
            int x, y;
            if (scanf("%d %d", &x, &y) != 2) abort();
            when[x - 1][y - 1][height[x - 1][y - 1]++] = M(time_in_byte) ? t % 256 : t;
        }
        if (!M(best_kept))
            best = M(infinity_1000) ? 1000 : M(infinity_9999) ? 9999 : M(infinity_is_last_move) ? moves - 1 : 1 << 30;
        winner = -1, latest = 0;
        for (int d = 14; d < 27; d++) scanDirection(d / 9 - 1, d / 3 % 3 - 1, d % 3 - 1);
        if (M(one_skips_move) && n == 1) winner = 0;
        if ((M(one_is_draw) && n == 1) || (M(large_is_draw) && n > 10)) winner = -1;
        if ((M(two_always_blue) && n == 2) || (M(draw_goes_to_blue) && winner < 0)) winner = 1;
        printf(M(accented_heading) ? "Inst\u00e2ncia " : "Instancia ");
        if (M(number_one_digit)) printf("%c\n", '0' + game % 64);
        else printf("%d\n", M(number_is_size) ? n : game);
        puts(winner == 0 ? "Branco ganhou" : winner == 1 ? "Azul ganhou" : M(lowercase_draw) ? "empate" : "Empate");
        if (!M(no_empty_line)) puts("");
        if (winner >= 0 || !M(draw_not_numbered)) game++;
        if (M(first_game_only)) return;
    }
}
