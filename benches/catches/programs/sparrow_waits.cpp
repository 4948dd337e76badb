// A model-written solution to Sparrow that keeps each hand as a string, caches the set of tiles that each
// hand waits for, and searches by null-window negamax with a memo. It reads its input by lines.
#define MISTAKES(X) \
    X(blank_once, "Skips at most one blank line in a row.") \
    X(spaces_line, "Takes a line of only spaces for a line of data.") \
    X(wall_column, "Takes the wall's tiles from the third column of their line.") \
    X(zero_as_o, "Spells the last honor with the letter O, so a zero gets the default code of A1.") \
    X(south_north, "Lists S twice among the honors, so N gets the default code of A1.") \
    X(wall_appended, "Does not clear the wall between cases.") \
    X(wall_stack, "Draws from the back of the wall.") \
    X(empty_no_print, "Goes on to the next case without printing when the wall is empty.") \
    X(run_from_8, "Lets a run start at 8 and spill into the next suit.") \
    X(run_below_7, "Lets a run start only at 1 to 6.") \
    X(winds_run, "Counts E S W as a run, by an off-by-one at the end of the suits.") \
    X(dragons_run, "Lets Z F 0 form a run.") \
    X(run_891, "Accepts 8 9 1 of one suit as a run.") \
    X(run_no_third, "Forms a run from two tiles and drops the next tile of the hand, whatever it is.") \
    X(quad_set, "Removes every copy of a tile for a triple, even a fourth.") \
    X(run_commits, "Takes a run whenever there is one, and never falls back to a triple.") \
    X(first_pair, "Tries only the lowest pair.") \
    X(pair_exact, "Takes the pair only from a tile with exactly two copies.") \
    X(pair_not_four, "Never takes the pair from four equal tiles.") \
    X(pair_loop_short, "Never tries the last two tiles of the hand as the pair.") \
    X(bare_pair, "Needs at least one set beside the pair.") \
    X(all_pairs, "Accepts a hand of four different pairs.") \
    X(waits_33, "Tries only 33 kinds as waits.") \
    X(waits_first, "Stops at the first wait that it finds.") \
    X(waits_held, "Tries as waits only the tiles that the hand holds.") \
    X(waits_above, "Tries as waits the held tiles and those one above, but not those one below.") \
    X(waits_three_held, "Skips a wait of which the hand holds three copies.") \
    X(waits_32_bits, "Keeps the waits in a 32-bit word, which loses the last two honors.") \
    X(waits_shift_wraps, "Sets a wait with an int shift, whose count wraps at 32.") \
    X(cache_kinds, "Keys the cache of waits by the kinds in the hand, without their counts.") \
    X(cache_sum, "Keys the cache of waits by the hand's size and the sum of its tiles.") \
    X(cache_c_string, "Keys the cache of waits by c_str(), which ends at an A1.") \
    X(waits_after_pong, "Keeps a seat's old waits after the discard that follows its Pong.") \
    X(waits_after_kong, "Tests the draw after a Kong against the waits from before the Kong.") \
    X(waits_not_undone, "Does not restore a seat's waits after searching its discards.") \
    X(memo_kept, "Keeps the memo between cases, though its key lacks the wall's tiles.") \
    X(memo_own_hand, "Keys the memo by the mover's hand alone, with the seat and wall position.") \
    X(memo_no_hands, "Keys the memo by the sizes of the hands, not their tiles.") \
    X(memo_three_hands, "Leaves seat 4's hand out of the memo key.") \
    X(memo_side_sign, "Stores Alice's value in the memo, and reads it as the mover's.") \
    X(win_turn_order, "Gives a winning discard to the first waiting seat after the discarder.") \
    X(win_highest, "Gives a winning discard to the highest waiting seat.") \
    X(win_not_partner, "Lets only opponents win on a discard.") \
    X(win_always_loss, "Scores every winning discard as a loss for the discarder.") \
    X(no_last_discard, "Calls a tie as soon as the last draw fails to win.") \
    X(no_last_claim, "Allows no claim once the wall is empty.") \
    X(keeps_drawn, "Never discards the kind that was just drawn.") \
    X(no_swap_back, "Forbids discarding the fourth copy straight after a Pong.") \
    X(pong_exact, "Allows a Pong only with exactly two copies.") \
    X(pong_takes_all, "Lays out all three copies for a Pong.") \
    X(pong_sign, "Negates the value after a Pong even when the partner claims.") \
    X(kong_sign, "Does not negate the value after an opponent's Kong.") \
    X(kong_next_seat, "Gives the draw after a Kong to the seat after the claimer.") \
    X(kong_needs_wall, "Allows a Kong only if two tiles are left on the wall.") \
    X(pong_small_hand, "Forbids a Pong that leaves a hand of two tiles.") \
    X(partner_must, "Makes the partner claim whenever it can.") \
    X(memo_both_goals, "Shares memo entries between the two searches of a case.") \
    X(best_from_tie, "Starts the best value at a tie when the seat has just claimed a Pong.") \
    X(tie_capital, "Prints Tie in the shortcut for an empty wall.")
#include "switch.h"
#include <iostream>
#include <map>
#include <sstream>
#include <unordered_map>

using Hand = string;  // One char per tile, 0 to 33, in rising order.
using Mask = unsigned long long;
Hand hand[4];
Mask waits[4];
vector<int> wall;
int n, nodes, tieSide;
unordered_map<string, Mask> cache;
unordered_map<string, int> memo;

int copies(const Hand &h, int t) { return count(h.begin(), h.end(), t); }
Hand with(Hand h, int t) { return h.insert(upper_bound(h.begin(), h.end(), t) - h.begin(), 1, char(t)); }
Hand without(Hand h, int t, int k = 1) { return h.erase(h.find(char(t)), k); }

bool sets(const Hand &h) {
    if (h.size() < 3) return h.empty();
    int t = h[0], c = copies(h, t);
    bool starts = t < 27 + M(winds_run) && t % 9 < 7 + M(run_from_8) - M(run_below_7);
    if (M(dragons_run) && t == 31) starts = true;
    bool two = starts && copies(h, t + 1), run = two && copies(h, t + 2);
    if (M(run_891) && t < 27 && t % 9 == 0 && copies(h, t + 7) && copies(h, t + 8) &&
        sets(without(without(h.substr(1), t + 7), t + 8))) return true;
    if (M(run_no_third) && two && !run && sets(without(h.substr(1), t + 1).substr(1))) return true;
    if (M(quad_set) && c == 4) return sets(h.substr(4));
    if (c >= 3 && !(M(run_commits) && run) && sets(h.substr(3))) return true;
    return run && sets(without(without(h.substr(1), t + 1), t + 2));
}

bool complete(const Hand &h) {
    int size = h.size(), pairs = 0;
    if (M(bare_pair) && size == 2) return false;
    for (int i = 0; i + 1 + M(pair_loop_short) < size; i++) {
        if (h[i] != h[i + 1] || (i && h[i] == h[i - 1])) continue;
        int c = copies(h, h[i]);
        pairs++;
        if ((M(pair_exact) && c != 2) || (M(pair_not_four) && c == 4)) continue;
        if (sets(without(h, h[i], 2))) return true;
        if (M(first_pair)) break;
    }
    return M(all_pairs) && size == 8 && pairs == 4;
}

Mask waitsOf(const Hand &h) {
    string key = M(cache_c_string) ? h.c_str() : h;
    if (M(cache_kinds)) key.erase(unique(key.begin(), key.end()), key.end());
    if (M(cache_sum)) {
        int sum = 1000 * h.size();
        for (char t : h) sum += t;
        key = to_string(sum);
    }
    if (auto it = cache.find(key); it != cache.end()) return it->second;
    Mask m = 0;
    for (int t = 0; t < 34 - M(waits_33) && !(M(waits_first) && m); t++) {
        int c = copies(h, t);
        if (!c && (M(waits_held) || (!copies(h, t - 1) && (M(waits_above) || !copies(h, t + 1))))) continue;
        if (M(waits_three_held) && c == 3) continue;
        if (complete(with(h, t))) m |= 1ULL << (M(waits_shift_wraps) ? t % 32 : t);
    }
    return cache[key] = M(waits_32_bits) ? unsigned(m) : m;
}

// Each search function says whether the side of seat s reaches its goal, as 1 or -1. A tie counts for
// the side `tieSide`, so two searches settle a case.
int discard(int s, int pos, int got, bool ponged);
int seenBy(int s, int other, int value) { return (s ^ other) & 1 ? -value : value; }

int draw(int s, int pos) {
    if (pos == n) return seenBy(s, tieSide, 1);
    int t = wall[M(wall_stack) ? n - 1 - pos : pos];
    if (waits[s] >> t & 1) return 1;
    if (M(no_last_discard) && pos + 1 == n) return seenBy(s, tieSide, 1);
    Hand old = hand[s];
    hand[s] = with(old, t);
    int value = discard(s, pos + 1, t, false);
    hand[s] = old;
    return value;
}

int offer(int s, int pos, int t) {
    for (int k = 0; k < 4; k++) {
        int o = M(win_turn_order) ? (s + k) % 4 : M(win_highest) ? 3 - k : k;
        if (o == s || (M(win_not_partner) && o == (s ^ 2))) continue;
        if (waits[o] >> t & 1) return M(win_always_loss) ? -1 : seenBy(s, o, 1);
    }
    int pass = -draw((s + 1) % 4, pos);
    if (M(no_last_claim) && pos == n) return pass;
    for (int o = 0; o < 4; o++) {
        int c = copies(hand[o], t);
        if (o == s || c < 2) continue;
        Hand old = hand[o];
        Mask oldWaits = waits[o];
        int best = M(partner_must) && o == (s ^ 2) ? -1 : seenBy(s, o, pass);
        if (best < 1 && !(M(pong_exact) && c == 3) && !(M(pong_small_hand) && old.size() == 4)) {
            hand[o] = without(old, t, M(pong_takes_all) ? c : 2);
            int value = discard(o, pos, t, true);
            best = max(best, M(pong_sign) && o == (s ^ 2) ? -value : value);
        }
        if (best < 1 && c == 3 && !(M(kong_needs_wall) && n - pos < 2)) {
            hand[o] = without(old, t, 3);
            waits[o] = M(waits_after_kong) ? oldWaits : waitsOf(hand[o]);
            int value = M(kong_next_seat) ? -draw((o + 1) % 4, pos) : draw(o, pos);
            best = max(best, M(kong_sign) ? seenBy(s, o, value) : value);
        }
        hand[o] = old, waits[o] = oldWaits;
        return seenBy(s, o, best);
    }
    return pass;
}

int discard(int s, int pos, int got, bool ponged) {
    if (++nodes > 1000000) abort();
    string key = {char(s), char(pos), char(M(memo_both_goals) ? 0 : tieSide)};
    for (int o = 0; o < 4 - M(memo_three_hands); o++)
        if (o == s || !M(memo_own_hand))
            (key += M(memo_no_hands) ? to_string(hand[o].size()) : hand[o]) += '|';
    if (auto it = memo.find(key); it != memo.end()) return it->second;
    Hand old = hand[s];
    Mask oldWaits = waits[s];
    int best = M(best_from_tie) && ponged ? seenBy(s, tieSide, 1) : -1;
    for (size_t i = 0; i < old.size() && best < 1; i++) {
        if (i && old[i] == old[i - 1]) continue;
        if (old[i] == got && (ponged ? M(no_swap_back) : M(keeps_drawn))) continue;
        hand[s] = without(old, old[i]);
        if (!(M(waits_after_pong) && ponged)) waits[s] = waitsOf(hand[s]);
        best = max(best, offer(s, pos, old[i]));
    }
    hand[s] = old;
    if (!M(waits_not_undone)) waits[s] = oldWaits;
    memo[key] = M(memo_side_sign) ? seenBy(0, s, best) : best;
    return best;
}

string nextLine() {
    string line;
    for (int skipped = 0; getline(cin, line); skipped++) {
        bool blank = M(spaces_line) ? line.empty() : line.find_first_not_of(" \t\r") == string::npos;
        if (!blank || (M(blank_once) && skipped)) return line;
    }
    return "";
}

void solve() {
    map<string, int> code;
    for (int t = 0; t < 27; t++) code[{char('A' + t / 9), char('1' + t % 9)}] = t;
    const char *honors = M(zero_as_o) ? "ESWNZFO" : M(south_north) ? "ESWSZF0" : "ESWNZF0";
    for (int i = 0; i < 7; i++) code[string(1, honors[i])] = 27 + i;
    for (int q = atoi(nextLine().c_str()); q > 0; q--) {
        string word;
        for (int s = 0; s < 4; s++) {
            hand[s].clear();
            for (istringstream in(nextLine()); in >> word;) hand[s] = with(hand[s], code[word]);
            waits[s] = waitsOf(hand[s]);
        }
        string line = nextLine();
        istringstream in(line);
        n = 0, nodes = 0;
        in >> n;
        if (M(wall_column)) in.clear(), in.str(line.substr(min<size_t>(2, line.size())));
        if (!M(wall_appended)) wall.clear();
        while (in >> word) wall.push_back(code[word]);
        if (n > int(wall.size())) abort();
        if (n == 0) {
            if (!M(empty_no_print)) puts(M(tie_capital) ? "Tie" : "tie");
            continue;
        }
        if (!M(memo_kept)) memo.clear();
        tieSide = 1;
        int value = draw(0, 0);
        if (value < 0) tieSide = 0, value = min(draw(0, 0), 0);
        puts(value > 0 ? "Alice win" : value < 0 ? "Bob win" : "tie");
    }
}
