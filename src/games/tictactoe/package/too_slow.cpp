// Right but too slow: after each move it looks for a line from every cell, in every direction.
#include <cstdio>
#include <vector>

static int n;
static std::vector<int> cube;

static int ball(int x, int y, int z) {
    bool is_inside = x >= 0 && x < n && y >= 0 && y < n && z >= 0 && z < n;
    return is_inside ? cube[(x * n + y) * n + z] : 0;
}

static bool has_line(int colour) {
    for (int cell = 0; cell < n * n * n; cell++) {
        int x = cell / n / n, y = cell / n % n, z = cell % n;
        for (int direction = 0; direction < 27; direction++) {
            int dx = direction / 9 - 1, dy = direction / 3 % 3 - 1, dz = direction % 3 - 1, length = 0;
            while (length < n && ball(x + length * dx, y + length * dy, z + length * dz) == colour) length++;
            if (length == n && (dx || dy || dz)) return true;
        }
    }
    return false;
}

int main() {
    for (int game = 1; scanf("%d", &n) == 1 && n; game++) {
        cube.assign(n * n * n, 0);
        int winner = 0;
        for (int move = 0, x, y; move < n * n * n && scanf("%d %d", &x, &y) == 2; move++) {
            int z = 0, colour = 1 + move % 2;
            while (ball(x - 1, y - 1, z)) z++;
            cube[((x - 1) * n + y - 1) * n + z] = colour;
            if (!winner && has_line(colour)) winner = colour;
        }
        printf("Instancia %d\n%s\n\n", game, winner == 1 ? "Branco ganhou" : winner ? "Azul ganhou" : "Empate");
    }
}
