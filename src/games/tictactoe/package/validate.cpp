// Exits with 42 if standard input is a valid test, and otherwise with 43 and the reason.
#include <cstdio>
#include <cstdlib>
#include <vector>

const int MAX_SIZE = 30;
static int line_number = 1;

static void require(bool holds, const char* rule) {
    if (holds) return;
    fprintf(stderr, "line %d: %s\n", line_number, rule);
    exit(43);
}

// A number without a leading zero, and then the character `end`.
static int number(int least, int most, char end, const char* rule) {
    int next = getchar(), value = 0, digits = 0;
    for (; next >= '0' && next <= '9'; next = getchar()) {
        require(digits++ == 0 || value > 0, "a number has no leading zero");
        value = value * 10 + next - '0';
        require(value <= most, rule);
    }
    require(digits > 0 && value >= least, rule);
    require(next == end, end == ' ' ? "one space follows the first number of a move" : "a line feed ends the line");
    return value;
}

int main() {
    for (int games = 0;; games++) {
        int n = number(games ? 0 : 1, MAX_SIZE, '\n', "n is from 1 to 30, and a 0 follows the last game");
        line_number++;
        if (n == 0) break;
        std::vector<int> height(n * n);
        for (int move = 0; move < n * n * n; move++, line_number++) {
            int i = number(1, n, ' ', "a pin is from 1 to n"), j = number(1, n, '\n', "a pin is from 1 to n");
            require(++height[(i - 1) * n + j - 1] <= n, "a pin holds n balls");
        }
    }
    require(getchar() == EOF, "nothing follows the 0");
    return 42;
}
