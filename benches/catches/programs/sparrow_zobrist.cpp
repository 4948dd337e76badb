// A model-written solution to Sparrow that keeps tiles in slots with in-hand flags, and plays by alpha-beta
// with a Zobrist table. It checks a hand one suit at a time, and reads its input one character at a time.
#define MISTAKES(X) \
    X(one_digit_q, "Reads only the first digit of the number of cases.") \
    X(one_separator, "Skips at most two blanks before a tile.") \
    X(n_after_newline, "Expects the wall's size straight after the newline of seat 4's line.") \
    X(suit_to_f, "Takes any letter up to F for a suit, and so swallows a character after E or F.") \
    X(honors_merge, "Gives the zero the same code as F.") \
    X(wall_of_three, "Has room for three wall tiles, so the fourth stays A1.") \
    X(wall_do_while, "Reads one wall tile even when there are none.") \
    X(seats_by_player, "Reads the hands as Alice's two and then Bob's two.") \
    X(start_kept, "Starts each case with the seat after the one that started the case before.") \
    X(honor_as_suit, "Checks the honors as a fourth suit, with runs.") \
    X(honor_single, "Does not reject a lone honor beside another lone honor.") \
    X(honor_pair, "Does not count a pair of honors as the pair.") \
    X(six_honors, "Checks only six of the honors.") \
    X(many_pairs, "Accepts a pair in each of several groups.") \
    X(skip_suit_c, "Does not check how suit C splits, only its size.") \
    X(carry_at_end, "Does not check that no run is open after the 9.") \
    X(carry_negative, "Does not reject a count that the open runs make negative.") \
    X(one_run, "Starts at most one run at each number.") \
    X(no_triple_run, "Never starts a run at a number that also gives a triple.") \
    X(pair_to_8, "Tries the pair only at numbers 1 to 8.") \
    X(pair_from_2, "Tries the pair only from number 2 on.") \
    X(pair_not_back, "Does not put back a pair that failed.") \
    X(pair_last_wins, "Overwrites the result with each pair that it tries.") \
    X(suit_max_9, "Rejects a suit of eleven tiles, as too many for its table.") \
    X(first_draw, "Does not check for a win on the first draw of the game.") \
    X(kong_draw_no_win, "Does not check for a win on the draw after a Kong.") \
    X(last_draw_no_win, "Calls a tie before checking the last tile of the wall.") \
    X(kong_from_back, "Draws from the far end of the wall after a Kong.") \
    X(kong_no_draw, "Goes on to the discard after a Kong, without drawing.") \
    X(kong_empty_loses, "Scores a seat that could Kong on an empty wall as losing.") \
    X(no_kong, "Has no Kong.") \
    X(kong_with_two, "Allows a Kong with two copies, which it lays out.") \
    X(kong_keeps_one, "Lays out only two copies for a Kong.") \
    X(pong_burns_tile, "Moves on one wall tile for a Pong.") \
    X(pong_keeps_order, "Resumes the old order of turns after a Pong.") \
    X(one_pong_chain, "Allows no claim of a discard that follows a Pong.") \
    X(one_claim_each, "Allows each seat only one claim.") \
    X(claim_opponent, "Lets only opponents claim.") \
    X(claim_not_prev, "Does not offer a claim to the seat before the discarder.") \
    X(claim_own, "Lets the discarder claim its own tile.") \
    X(claim_laid_out, "Counts laid-out and discarded tiles as copies for a claim.") \
    X(claim_chooser, "Lets the discarder's side decide whether the tile is claimed.") \
    X(claim_forced, "Makes a seat with three copies claim.") \
    X(win_after_claim, "Lets no seat that has laid out tiles win on a discard.") \
    X(win_opponent_first, "Prefers an opponent to the partner among seats that win on a discard.") \
    X(win_three_seats, "Does not check seat 4 for a win on a discard.") \
    X(pong_discard_safe, "Does not check whether the discard after a Pong wins.") \
    X(slot_eleven, "Never discards from the eleventh slot.") \
    X(tried_32, "Marks the discards tried in a 32-bit word, so two honors alias two suited tiles.") \
    X(slot_not_undone, "Does not restore the tile that a draw overwrote in its slot.") \
    X(kong_not_undone, "Restores only two of the three flags after a Kong.") \
    X(hash_xor, "Xors one key per tile, so that pairs cancel.") \
    X(hash_no_owner, "Uses the same tile keys for all four seats.") \
    X(hash_no_turn, "Leaves the seat and the wall position out of the hash.") \
    X(table_no_check, "Does not compare the stored hash with the position's.") \
    X(table_stamp, "Does not advance the table's stamp between cases.") \
    X(root_window, "Searches the root with the window 0 to 1, and takes the bound that it gets as exact.") \
    X(bob_wins_typo, "Prints Bob wins.")
#include "switch.h"
#include <cctype>
#include <cstring>
#include <random>

using Hash = unsigned long long;
const int SLOTS = 16, TABLE = 1 << 14;
int tile[4][SLOTS], wall[4], n, tail, claims[4], stamp = 1, nodes;  // A tile is 9 * group + index.
bool held[4][SLOTS];
Hash tileKey[4][34], turnKey[4][6];
struct Entry { Hash hash; int stamp, low, high; } table[TABLE];

bool onlySets(const int *c) {
    int ending = 0, open = 0;
    for (int i = 0; i < 9; i++) {
        int left = c[i] - ending - open;
        if (left < 0 && !M(carry_negative)) return false;
        ending = open, open = max(left, 0) % 3;
        if ((M(one_run) && open == 2) || (M(no_triple_run) && left == 4)) return false;
    }
    return M(carry_at_end) || ending + open == 0;
}

bool wins(int s, int extra) {
    int c[36] = {}, size[4] = {}, pairs = 0, singles = 0;
    c[extra]++, size[extra / 9]++;
    for (int i = 0; i < SLOTS; i++)
        if (held[s][i]) c[tile[s][i]]++, size[tile[s][i] / 9]++;
    for (int t = 27; t < 34 - M(six_honors) && !M(honor_as_suit); t++) {
        if (c[t] == 4) return false;
        singles += c[t] == 1, pairs += c[t] == 2 && !M(honor_pair);
    }
    if (singles && !(M(honor_single) && singles > 1)) return false;
    for (int g = 0; g < 3 + M(honor_as_suit); g++) {
        int *d = c + 9 * g;
        if (size[g] % 3 == 1 || (M(suit_max_9) && size[g] > 10)) return false;
        bool pair = size[g] % 3 == 2, ok = !pair && onlySets(d);
        for (int i = M(pair_from_2); pair && i < 9 - M(pair_to_8) && (!ok || M(pair_last_wins)); i++) {
            if (d[i] < 2) continue;
            d[i] -= 2, ok = onlySets(d);
            if (!M(pair_not_back)) d[i] += 2;
        }
        if (!ok && !(M(skip_suit_c) && g == 2)) return false;
        pairs += pair;
    }
    return M(many_pairs) ? pairs >= 1 : pairs == 1;
}

// Values are Alice's: 1, 0 or -1. The window is a to b, and `after` is the seat that draws if nobody claims.
int discard(int s, int pos, int a, int b, int after, bool ponged);
int sign(int s) { return s & 1 ? -1 : 1; }

int draw(int s, int pos, int a, int b, bool konged) {
    if (pos + tail >= n || (M(last_draw_no_win) && pos == n - 1)) return 0;
    bool back = konged && M(kong_from_back);
    int t = back ? wall[n - 1 - tail] : wall[pos];
    if (!(M(first_draw) && pos == 0) && !(M(kong_draw_no_win) && konged) && wins(s, t)) return sign(s);
    int i = find(held[s], held[s] + SLOTS, false) - held[s];
    if (i == SLOTS) abort();
    int old = tile[s][i];
    tile[s][i] = t, held[s][i] = true, tail += back;
    int value = discard(s, pos + !back, a, b, (s + 1) % 4, false);
    held[s][i] = false, tail -= back;
    if (!M(slot_not_undone)) tile[s][i] = old;
    return value;
}

int offer(int s, int t, int pos, int a, int b, int after, bool ponged) {
    if (M(win_opponent_first) && (wins(s ^ 1, t) || wins(s ^ 3, t))) return -sign(s);
    for (int o = 0; o < 4 - M(win_three_seats) && !(M(pong_discard_safe) && ponged); o++)
        if (o != s && !(M(win_after_claim) && claims[o]) && wins(o, t)) return sign(o);
    for (int k = 1; k < 4 + M(claim_own) - M(claim_not_prev) && !(M(one_pong_chain) && ponged); k++) {
        int o = (s + k) % 4, at[SLOTS], c = 0;
        if ((M(claim_opponent) && k == 2) || (M(one_claim_each) && claims[o])) continue;
        for (int i = 0; i < SLOTS; i++)
            if (tile[o][i] == t && (held[o][i] || M(claim_laid_out))) at[c++] = i;
        if (c < 2) continue;
        if (M(kong_empty_loses) && c == 3 && pos == n) return -sign(o);
        bool alice = sign(M(claim_chooser) ? s : o) > 0;
        int best = alice ? -1 : 1;
        auto take = [&](int value) {
            if (alice) best = max(best, value), a = max(a, best);
            else best = min(best, value), b = min(b, best);
        };
        if (!(M(claim_forced) && c == 3)) take(draw(after, pos, a, b, false));
        bool was[3] = {held[o][at[0]], held[o][at[1]], c > 2 && held[o][at[2]]};
        held[o][at[0]] = held[o][at[1]] = false, claims[o]++;
        int next = M(pong_keeps_order) ? after : (o + 1) % 4;
        if (a < b) take(discard(o, min(n, pos + M(pong_burns_tile)), a, b, next, true));
        if (a < b && (c > 2 || M(kong_with_two)) && !M(no_kong)) {
            if (c > 2 && !M(kong_keeps_one)) held[o][at[2]] = false;
            take(M(kong_no_draw) ? discard(o, pos, a, b, next, false) : draw(o, pos, a, b, true));
            if (c > 2 && !M(kong_not_undone)) held[o][at[2]] = was[2];
        }
        held[o][at[0]] = was[0], held[o][at[1]] = was[1], claims[o]--;
        return best;
    }
    return draw(after, pos, a, b, false);
}

int discard(int s, int pos, int a, int b, int after, bool ponged) {
    if (++nodes > 500000) abort();
    Hash hash = M(hash_no_turn) ? 0 : turnKey[s][pos];
    for (int o = 0; o < 4; o++)
        for (int i = 0; i < SLOTS; i++) {
            Hash key = held[o][i] ? tileKey[M(hash_no_owner) ? 0 : o][tile[o][i]] : 0;
            hash = M(hash_xor) ? hash ^ key : hash + key;
        }
    Entry &e = table[hash % TABLE];
    if (e.stamp == stamp && (e.hash == hash || M(table_no_check))) {
        if (e.low >= b || e.low == e.high) return e.low;
        if (e.high <= a) return e.high;
    }
    int best = -sign(s), low = a, high = b;
    Hash tried = 0;
    for (int i = 0; i < (M(slot_eleven) ? 10 : SLOTS) && low < high; i++) {
        int t = tile[s][i], bit = M(tried_32) ? t % 32 : t;
        if (!held[s][i] || tried >> bit & 1) continue;
        tried |= 1ULL << bit, held[s][i] = false;
        int value = offer(s, t, pos, low, high, after, ponged);
        held[s][i] = true;
        if (s & 1) best = min(best, value), high = min(high, best);
        else best = max(best, value), low = max(low, best);
    }
    bool upper = best <= a, lower = best >= b;
    e = {hash, stamp, upper ? -1 : best, lower ? 1 : best};
    return best;
}

int nextChar(int mostBlanks = 1 << 30) {
    int c = getchar();
    while (isspace(c) && mostBlanks--) c = getchar();
    return c;
}

int readTile() {
    int c = nextChar(M(one_separator) ? 2 : 1 << 30);
    if (c >= 'A' && c <= (M(suit_to_f) ? 'F' : 'C')) return clamp((c - 'A') * 9 + getchar() - '1', 0, 33);
    size_t i = string("ESWNZF0").find(char(c));
    return i == string::npos ? 0 : 27 + min<int>(i, 6 - M(honors_merge));
}

void solve() {
    mt19937_64 random(4743);
    for (auto &row : tileKey) for (Hash &key : row) key = random();
    for (auto &row : turnKey) for (Hash &key : row) key = random();
    int q = nextChar() - '0';
    for (int c; isdigit(c = getchar());)
        if (!M(one_digit_q)) q = q * 10 + c - '0';
    for (int game = 0; game < q; game++) {
        memset(tile, -1, sizeof tile), memset(held, 0, sizeof held);
        for (int k = 0; k < 4; k++) {
            int s = M(seats_by_player) ? k % 2 * 2 + k / 2 : k;
            for (int i = 0; i < 10; i++) tile[s][i] = readTile(), held[s][i] = true;
        }
        if (M(n_after_newline))
            for (int c = 0; c != '\n' && c != EOF;) c = getchar();
        n = (M(n_after_newline) ? getchar() : nextChar()) - '0';
        if (n < 0 || n > 4) abort();
        for (int i = 0; i < max<int>(n, M(wall_do_while)); i++) wall[i] = readTile();
        if (M(wall_of_three)) wall[3] = 0;
        stamp += !M(table_stamp), nodes = 0;
        int value = draw(M(start_kept) ? game % 4 : 0, 0, M(root_window) ? 0 : -1, 1, false);
        puts(value > 0 ? "Alice win" : value == 0 ? "tie" : M(bob_wins_typo) ? "Bob wins" : "Bob win");
    }
}
