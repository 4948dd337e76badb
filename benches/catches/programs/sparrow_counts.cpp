// A model-written solution to Sparrow that keeps tile counts, undoes its moves, has a memo and
// reads tokens. It searches twice, giving a tie first to Bob and then to Alice. Values are from
// Alice's side.
#define MISTAKES(X) \
    X(run_crosses_suits, "A run may continue from one suit into the next.") \
    X(honor_runs, "Three consecutive honors form a run.") \
    X(no_789, "A run may start at 6 at most.") \
    X(no_123, "A run may start at 2 at least.") \
    X(no_runs_in_c, "The third suit is treated as honors.") \
    X(run_891, "The tiles 8, 9 and 1 form a run.") \
    X(no_honor_pair, "The pair is sought only among the suits.") \
    X(pair_skips_last_tile, "The loop over pairs stops before the last honor.") \
    X(pair_skips_first_tile, "The loop over pairs starts after A1.") \
    X(pair_exactly_two, "The pair must come from exactly two copies.") \
    X(pair_not_from_four, "The pair cannot come from four copies.") \
    X(first_pair_only, "Only the lowest pair is tried.") \
    X(pair_not_put_back, "A pair that failed is not put back in the working copy.") \
    X(triplet_exactly_three, "A triplet is taken only from exactly three copies.") \
    X(four_is_a_set, "Four equal tiles are removed as one set.") \
    X(one_run_per_start, "At most one run starts at each tile.") \
    X(runs_before_triplets, "Runs are taken greedily before triplets.") \
    X(honors_unchecked, "Leftover honors do not spoil a hand.") \
    X(run_third_unchecked, "The third tile of a run may be missing.") \
    X(zero_as_letter, "The honor 0 is looked up as the letter O, and so is read as C9.") \
    X(z_equals_f, "Z and F get the same index.") \
    X(suit_stride_eight, "Suits are eight indices apart, so a 9 is the next suit's 1.") \
    X(memo_kept, "The memo is not cleared between cases.") \
    X(memo_no_wall, "The memo key omits the wall position.") \
    X(memo_own_hand, "The memo key has only the mover's hand.") \
    X(memo_three_hands, "The memo key omits the fourth hand.") \
    X(memo_presence, "The memo key has which tiles are held, but not how many.") \
    X(memo_no_honors, "The memo key omits honors.") \
    X(memo_merged_hands, "The memo key does not say who holds each tile.") \
    X(memo_tile_sum, "The memo key has only the sum of each hand's tile indices.") \
    X(memo_tile_xor, "The memo key has only the exclusive or of each hand's tile indices.") \
    X(memo_mask_32, "The memo key wraps tile indices at 32, as a shifted int does.") \
    X(memo_wrong_sign, "The memo stores the value from the mover's side.") \
    X(memo_stores_bool, "The memo stores a bool, so a win for Bob becomes one for Alice.") \
    X(hands_kept, "The counts are not cleared between cases.") \
    X(honor_counts_kept, "The counts of honors are not cleared between cases.") \
    X(fourth_hand_kept, "The fourth hand is not cleared between cases.") \
    X(draw_kept_on_win, "A winning draw is not undone.") \
    X(draw_never_undone, "A draw that does not win is not undone.") \
    X(discard_lost_on_cutoff, "The discard is not put back when the search stops at a win.") \
    X(probe_kept_on_win, "A discard that completes a hand stays in that hand.") \
    X(pong_not_undone, "The two tiles of a Pong are not put back.") \
    X(kong_undone_by_two, "Undoing a Kong puts back only two tiles.") \
    X(pong_undo_assigns, "Undoing a Pong sets the count to two.") \
    X(pong_clears_count, "A Pong removes every copy from the hand.") \
    X(kong_removes_two, "A Kong removes only two copies.") \
    X(wall_index_not_undone, "The wall position is global and is not stepped back.") \
    X(discard_skips_last_tile, "The last honor is never discarded.") \
    X(discard_skips_first_tile, "A1 is never discarded.") \
    X(discard_singles_only, "Only tiles held once are discarded, if there are any.") \
    X(memo_kept_between_searches, "The memo is not cleared between the two searches of a case.") \
    X(cutoff_for_alice_only, "Both players stop searching at a win for Alice.") \
    X(wall_array_three, "The wall has room for three tiles, and a fourth crashes.") \
    X(empty_wall_reads_tile, "A tile is read even when the wall is empty.") \
    X(wall_reversed, "The wall is drawn from its end.") \
    X(cases_array_short, "Cases are numbered from 1 in an array of 20, and the last crashes.") \
    X(capital_tie, "It prints Tie.")
#include "switch.h"
#include <cstring>
#include <numeric>
#include <unordered_map>

int hand[4][34], wall[4], wallSize, sharedPosition, tieValue;
unordered_map<string, int> memos[2];

int readTile() {
    char s[16];
    if (scanf("%15s", s) != 1) return 0;
    if (s[0] >= 'A' && s[0] <= 'C') return (s[0] - 'A') * (M(suit_stride_eight) ? 8 : 9) + s[1] - '1';
    if (M(z_equals_f) && s[0] == 'F') s[0] = 'Z';
    return 27 + (int)string(M(zero_as_letter) ? "ESWNZFO" : "ESWNZF0").find(s[0]);
}

bool startsRun(int t) {
    if (t >= 27) return M(honor_runs) && t < 32;
    if (M(run_crosses_suits)) return t < 25;
    if (M(no_runs_in_c) && t >= 18) return false;
    if (M(no_123) && t % 9 == 0) return false;
    return t % 9 < (M(no_789) ? 6 : 7);
}

bool onlySets(const int *from) {
    int c[34];
    memcpy(c, from, sizeof c);
    for (int t = 0; t < (M(honors_unchecked) ? 27 : 34); t++) {
        if (c[t] <= 0) continue;
        if (M(run_891) && t < 27 && t % 9 == 0)
            while (c[t] % 3 && c[t + 7] && c[t + 8] && !(c[t + 1] && c[t + 2])) c[t]--, c[t + 7]--, c[t + 8]--;
        if (M(four_is_a_set) && c[t] == 4) c[t] = 0;
        if (!M(runs_before_triplets) && (M(triplet_exactly_three) ? c[t] == 3 : c[t] >= 3)) c[t] -= 3;
        while (c[t] && startsRun(t) && c[t + 1] > 0 && (c[t + 2] > 0 || M(run_third_unchecked))) {
            c[t]--, c[t + 1]--, c[t + 2]--;
            if (M(one_run_per_start)) break;
        }
        if (M(runs_before_triplets) && c[t] >= 3) c[t] -= 3;
        if (c[t]) return false;
    }
    return true;
}

bool complete(int seat) {
    int c[34];
    memcpy(c, hand[seat], sizeof c);
    int end = M(no_honor_pair) ? 27 : M(pair_skips_last_tile) ? 33 : 34;
    for (int t = M(pair_skips_first_tile); t < end; t++) {
        if (c[t] < 2 || (M(pair_exactly_two) && c[t] > 2) || (M(pair_not_from_four) && c[t] == 4)) continue;
        c[t] -= 2;
        if (onlySets(c)) return true;
        if (M(first_pair_only)) break;
        if (!M(pair_not_put_back)) c[t] += 2;
    }
    return false;
}

int side(int seat) { return seat % 2 ? -1 : 1; }

string keyOf(int seat, int position) {
    string key;
    for (int s = 0; s < (M(memo_three_hands) ? 3 : 4); s++) {
        if (M(memo_own_hand) && s != seat) continue;
        string part;
        int sum = 0, mixed = 0;
        for (int t = 0; t < (M(memo_no_honors) ? 27 : 34); t++)
            for (int k = 0; k < hand[s][t] && !(k && M(memo_presence)); k++)
                part += char(M(memo_mask_32) ? t % 32 : t), sum += t, mixed ^= t;
        if (M(memo_mask_32)) sort(part.begin(), part.end());
        key += M(memo_tile_sum) ? to_string(sum) : M(memo_tile_xor) ? to_string(mixed) : part;
        key += '|';
    }
    if (M(memo_merged_hands)) sort(key.begin(), key.end());
    key += char(seat);
    key += char(M(memo_no_wall) ? 0 : position);
    return key;
}

int discard(int seat, int position);

int draw(int seat, int position) {
    if (M(wall_index_not_undone)) position = sharedPosition++;
    if (position >= wallSize) return tieValue;
    int t = wall[M(wall_reversed) ? wallSize - 1 - position : position];
    hand[seat][t]++;
    if (complete(seat)) {
        if (!M(draw_kept_on_win)) hand[seat][t]--;
        return side(seat);
    }
    int value = discard(seat, position + 1);
    if (!M(draw_never_undone)) hand[seat][t]--;
    return value;
}

int respond(int seat, int t, int position) {
    for (int s = 0; s < 4; s++) {
        if (s == seat) continue;
        hand[s][t]++;
        bool wins = complete(s);
        if (!(wins && M(probe_kept_on_win))) hand[s][t]--;
        if (wins) return side(s);
    }
    int value = draw((seat + 1) % 4, position);
    for (int s = 0; s < 4; s++) {
        int &c = hand[s][t];
        if (s == seat || c < 2 || value == side(s)) continue;
        int taken = M(pong_clears_count) ? c : 2;
        c -= taken;
        value = side(s) * max(side(s) * value, side(s) * discard(s, position));
        if (M(pong_undo_assigns)) c = 2;
        else if (!M(pong_not_undone)) c += taken;
        if (c < 3) continue;
        taken = M(kong_removes_two) ? 2 : 3;
        c -= taken;
        value = side(s) * max(side(s) * value, side(s) * draw(s, position));
        c += M(kong_undone_by_two) ? 2 : taken;
    }
    return value;
}

long steps;

int discard(int seat, int position) {
    // Hands that a mistake has overfilled can take very long to search, which counts as a crash.
    if (accumulate(hand[seat], hand[seat] + 34, 0) > 11 && ++steps > 2000) abort();
    auto &memo = memos[tieValue > 0 && !M(memo_kept_between_searches)];
    string key = keyOf(seat, position);
    auto found = memo.find(key);
    if (found != memo.end()) return found->second;
    int best = -1, last = 0;
    bool singles = M(discard_singles_only) && count(hand[seat], hand[seat] + 34, 1);
    for (int t = M(discard_skips_first_tile); t < 34 - M(discard_skips_last_tile); t++) {
        if (hand[seat][t] <= 0 || (singles && hand[seat][t] > 1)) continue;
        hand[seat][t]--;
        last = respond(seat, t, position);
        best = max(best, side(seat) * last);
        if (best == 1 && M(discard_lost_on_cutoff)) break;
        hand[seat][t]++;
        if (best == 1 || (M(cutoff_for_alice_only) && last == 1)) break;
    }
    best *= side(seat);
    memo[key] = M(memo_wrong_sign) ? best * side(seat) : M(memo_stores_bool) ? best != 0 : best;
    return best;
}

void solve() {
    int cases;
    if (scanf("%d", &cases) != 1) return;
    for (int q = 1; q <= cases; q++) {
        if (M(cases_array_short) && q == 20) abort();
        if (!M(memo_kept)) memos[0].clear(), memos[1].clear();
        for (int s = 0; s < 4; s++) {
            if (!M(hands_kept) && !(M(fourth_hand_kept) && s == 3))
                fill_n(hand[s], M(honor_counts_kept) ? 27 : 34, 0);
            for (int k = 0; k < 10; k++) hand[s][readTile()]++;
        }
        if (scanf("%d", &wallSize) != 1) return;
        if (wallSize > (M(wall_array_three) ? 3 : 4)) abort();
        for (int k = 0; k < max(wallSize, (int)M(empty_wall_reads_tile)); k++) wall[k] = readTile();
        sharedPosition = steps = 0, tieValue = -1;
        int value = draw(0, 0);
        if (value < 0) {
            sharedPosition = 0, tieValue = 1;
            value = min(draw(0, 0), 0);
        }
        puts(value > 0 ? "Alice win" : value < 0 ? "Bob win" : M(capital_tie) ? "Tie" : "tie");
    }
}
