// A model-written solution to Sparrow that copies sorted hands, searches with alpha-beta and
// reads lines. A suit tile is ten times its suit plus its number, and honors start at 50.
#define MISTAKES(X) \
    X(seven_pairs_style, "A hand of pairs alone is complete.") \
    X(needs_a_set, "A lone pair is not complete.") \
    X(needs_eleven_tiles, "Only a hand of eleven tiles can be complete.") \
    X(many_pairs, "A hand may have any number of pairs beside its sets.") \
    X(adjacent_run_only, "The tiles of a run must be neighbours in the sorted hand.") \
    X(triplet_no_backtrack, "The lowest tile is never tried as the pair if it makes a triplet.") \
    X(pair_no_backtrack, "The lowest tile is never tried in a run if it makes the pair.") \
    X(no_honor_triplet, "Honors form no sets at all.") \
    X(draw_not_sorted, "A drawn tile is appended without sorting.") \
    X(probe_not_sorted, "A discard is appended to the tested hand without sorting.") \
    X(deal_not_sorted, "The hands are assumed to be sorted in the input.") \
    X(no_self_draw, "A drawn tile never wins.") \
    X(no_first_draw_win, "The first draw is not checked for a win.") \
    X(no_win_after_kong, "The draw after a Kong is not checked for a win.") \
    X(tie_on_last_draw, "The game ends when the last tile is drawn and does not win.") \
    X(no_claim_on_empty_wall, "Nobody may claim once the wall is empty.") \
    X(one_claim_on_empty_wall, "A discard after a Pong cannot be claimed once the wall is empty.") \
    X(empty_wall_bob_wins, "Bob wins when the wall runs out.") \
    X(partner_cannot_win, "A discard cannot complete the partner's hand.") \
    X(winner_in_turn_order, "Of several winners, the next in turn wins.") \
    X(winner_highest, "Of several winners, the highest seat wins.") \
    X(winner_prefers_alice, "Of several winners, a seat of Alice wins.") \
    X(winner_prefers_opponent, "Of several winners, an opponent of the discarder wins.") \
    X(winner_prefers_partner, "Of several winners, the partner of the discarder wins.") \
    X(two_winners_tie, "The game is a tie if seats of both players can win on a discard.") \
    X(only_next_wins, "Only the next seat can win on a discard.") \
    X(fourth_seat_never_wins_discard, "The loop over winners omits seat 4.") \
    X(discarder_always_loses, "A winning discard is a loss for the discarder, even if the partner wins.") \
    X(claim_beats_win, "A discard that another seat could claim does not win.") \
    X(no_win_on_pong_discard, "The discard after a Pong cannot win.") \
    X(claim_forced, "A seat that can claim must claim.") \
    X(kong_forced, "A seat with three copies must Kong.") \
    X(no_pong, "There is no Pong.") \
    X(no_kong, "There is no Kong.") \
    X(no_pong_with_three, "A seat with three copies cannot Pong.") \
    X(partner_cannot_claim, "The partner cannot claim.") \
    X(only_next_claims, "Only the next seat can claim.") \
    X(only_higher_seats_claim, "The loop over claimers does not wrap to seat 1.") \
    X(self_claim, "The discarder may claim its own tile.") \
    X(discarder_decides_claim, "The claim is chosen in the discarder's interest.") \
    X(next_seat_decides_claim, "The claim is chosen in the next seat's interest.") \
    X(pong_draws, "A Pong is followed by a draw.") \
    X(kong_no_draw, "A Kong is followed by a discard without a draw.") \
    X(kong_draws_from_end, "The draw after a Kong is from the end of the wall.") \
    X(kong_passes_turn, "The seat after the claimer draws after a Kong.") \
    X(turn_resumes_after_pong, "After a Pong, play resumes after the seat that last drew.") \
    X(pong_uses_wall_tile, "A Pong advances the wall position.") \
    X(no_rediscard, "The claimed kind cannot be discarded right after a Pong.") \
    X(one_claim_per_seat, "A seat may claim only once.") \
    X(chow_allowed, "The next seat may claim a discard for a run.") \
    X(concealed_kong, "A seat may lay out four equal tiles after drawing.") \
    X(must_keep_drawn, "The kind just drawn cannot be discarded.") \
    X(discards_drawn_only, "A seat that draws always discards that tile.") \
    X(turn_order_reversed, "Play passes to the previous seat.") \
    X(teams_by_halves, "Alice has seats 1 and 2.") \
    X(never_feeds_a_win, "A discard that completes any hand is pruned as a loss.") \
    X(last_index_skipped, "The highest tile in the hand is never discarded.") \
    X(discard_erases_all, "A discard removes all copies of the tile.") \
    X(dedupe_by_number, "A discard is skipped if the tile before it has the same last digit.") \
    X(pass_narrows_wrong_bound, "The value of passing narrows the other player's bound.") \
    X(window_swapped_on_pong, "The window is negated after a Pong, as in negamax.") \
    X(best_starts_at_tie, "The best discard starts as a tie, so a forced loss is missed.") \
    X(cutoff_at_tie, "The search stops at the first discard that does not lose.") \
    X(honors_follow_c9, "Honors start at 40, so C9 makes runs with E and S.") \
    X(depth_limit_six, "The search calls the game a tie after six discards.") \
    X(blank_lines_not_skipped, "A blank line is taken for a line of the case.") \
    X(split_on_single_space, "Two spaces in a row give an empty tile.") \
    X(wall_size_first_char, "The wall size is the first character of its line.") \
    X(prints_wins, "It prints Bob wins.")
#include "switch.h"
#include <iostream>

using Hand = basic_string<char>;
struct State {
    Hand hand[4], wall;
    int drawer = 0, depth = 0;
};

int side(int seat) { return (M(teams_by_halves) ? seat / 2 : seat % 2) ? -1 : 1; }
int copies(const Hand &h, char t) { return count(h.begin(), h.end(), t); }

Hand with(Hand h, char t, bool append = false) {
    size_t at = 0;
    while (at < h.size() && (append || h[at] < t)) at++;
    return h.insert(at, 1, t);
}

bool splits(const Hand &h, bool paired) {
    if (h.empty()) return paired;
    char t = h[0];
    if (h.size() > 2 && h[1] == t && h[2] == t && !(M(no_honor_triplet) && t >= 40)) {
        if (splits(h.substr(3), paired)) return true;
        if (M(triplet_no_backtrack)) return false;
    }
    if (h.size() > 1 && h[1] == t && (!paired || M(many_pairs))) {
        if (splits(h.substr(2), true)) return true;
        if (M(pair_no_backtrack)) return false;
    }
    size_t a = h.find(t + 1), b = h.find(t + 2, a);
    if (t >= 40 || a == h.npos || b == h.npos || (M(adjacent_run_only) && b != 2)) return false;
    return splits(Hand(h).erase(b, 1).erase(a, 1).erase(0, 1), paired);
}

bool complete(const Hand &h) {
    if ((M(needs_a_set) && h.size() == 2) || (M(needs_eleven_tiles) && h.size() != 11)) return false;
    if (M(seven_pairs_style) && all_of(h.begin(), h.end(), [&](char t) { return copies(h, t) % 2 == 0; }))
        return true;
    return splits(h, false);
}

int discard(State g, int seat, char drawn, char claimed, int alpha, int beta);

int draw(State g, int seat, bool kong, int alpha, int beta) {
    if (g.wall.empty()) return M(empty_wall_bob_wins) ? -1 : 0;
    size_t at = kong && M(kong_draws_from_end) ? g.wall.size() - 1 : 0;
    char t = g.wall[at];
    g.wall.erase(at, 1);
    g.drawer = seat;
    Hand &h = g.hand[seat];
    h = with(h, t, M(draw_not_sorted));
    bool unchecked = M(no_self_draw) || (M(no_first_draw_win) && !g.depth) || (M(no_win_after_kong) && kong);
    if (!unchecked && complete(h)) return side(seat);
    if (M(tie_on_last_draw) && g.wall.empty()) return 0;
    int value = discard(g, seat, t, 0, alpha, beta);
    if (M(concealed_kong))
        for (size_t i = 0; i + 3 < h.size(); i++) {
            if (h[i] != h[i + 3]) continue;
            State next = g;
            next.hand[seat].erase(i, 4);
            int other = draw(next, seat, true, alpha, beta);
            if (other * side(seat) > value * side(seat)) value = other;
        }
    return value;
}

// Returns the value of the game if the discard ends it, and otherwise 2.
int winOn(const State &g, int seat, char t) {
    int first = 0;
    bool alice = false, bob = false;
    for (int k = 0; k < 4 - M(fourth_seat_never_wins_discard); k++) {
        int s = M(winner_in_turn_order) ? (seat + k) % 4 : M(winner_highest) ? 3 - k : k;
        if (s == seat) continue;
        if ((M(partner_cannot_win) && s == (seat ^ 2)) || (M(only_next_wins) && s != (seat + 1) % 4)) continue;
        if (!complete(with(g.hand[s], t, M(probe_not_sorted)))) continue;
        if (M(claim_beats_win)) {
            bool held = false;
            for (int o = 0; o < 4; o++) held |= o != s && o != seat && copies(g.hand[o], t) >= 2;
            if (held) continue;
        }
        if (!first) first = side(s);
        (side(s) > 0 ? alice : bob) = true;
    }
    if (!first) return 2;
    if (M(discarder_always_loses)) return -side(seat);
    if (!alice || !bob) return first;
    if (M(winner_prefers_alice)) return 1;
    if (M(winner_prefers_opponent)) return -side(seat);
    if (M(winner_prefers_partner)) return side(seat);
    return M(two_winners_tie) ? 0 : first;
}

int respond(const State &g, int seat, char t, bool afterPong, int alpha, int beta) {
    int value = afterPong && M(no_win_on_pong_discard) ? 2 : winOn(g, seat, t);
    if (value != 2) return value;
    int after = ((M(turn_resumes_after_pong) ? g.drawer : seat) + (M(turn_order_reversed) ? 3 : 1)) % 4;
    value = draw(g, after, false, alpha, beta);
    if (g.wall.empty() && (M(no_claim_on_empty_wall) || (M(one_claim_on_empty_wall) && afterPong))) return value;
    if (M(chow_allowed) && t < 40)
        for (char low = t - 2; low <= t; low++) {
            State next = g;
            Hand &h = next.hand[after];
            h = with(h, t);
            if (!copies(h, low) || !copies(h, low + 1) || !copies(h, low + 2)) continue;
            for (int k = 0; k < 3; k++) h.erase(h.find(low + k), 1);
            if (value * side(after) >= (side(after) > 0 ? beta : -alpha)) break;
            int other = discard(next, after, 0, t, alpha, beta);
            if (other * side(after) > value * side(after)) value = other;
        }
    for (int s = M(only_higher_seats_claim) ? seat : 0; s < 4; s++) {
        int held = copies(g.hand[s], t);
        if (held < 2 || (s == seat && !M(self_claim))) continue;
        if ((M(partner_cannot_claim) && s == (seat ^ 2)) || (M(only_next_claims) && s != after)) continue;
        if (M(one_claim_per_seat) && g.hand[s].size() < 10) continue;
        int chooser = side(M(discarder_decides_claim) ? seat : M(next_seat_decides_claim) ? after : s);
        bool mustKong = M(kong_forced) && held == 3;
        if (M(claim_forced) || mustKong) value = -chooser;
        for (int laid = 2; laid <= min(held, 3); laid++) {
            if (laid == 2 ? M(no_pong) || mustKong || (M(no_pong_with_three) && held == 3) : M(no_kong)) continue;
            if ((chooser > 0) != M(pass_narrows_wrong_bound)) alpha = max(alpha, value);
            else beta = min(beta, value);
            if (alpha >= beta) return value;
            State next = g;
            next.hand[s].erase(next.hand[s].find(t), laid);
            if (laid == 2 && M(pong_uses_wall_tile)) next.wall.erase(0, 1);
            int other;
            if (laid == 3 ? !M(kong_no_draw) : M(pong_draws))
                other = draw(next, (s + M(kong_passes_turn)) % 4, true, alpha, beta);
            else if (M(window_swapped_on_pong)) other = discard(next, s, 0, t, -beta, -alpha);
            else other = discard(next, s, 0, t, alpha, beta);
            if (other * chooser > value * chooser) value = other;
        }
    }
    return value;
}

int discard(State g, int seat, char drawn, char claimed, int alpha, int beta) {
    if (++g.depth > 6 && M(depth_limit_six)) return 0;
    const Hand h = g.hand[seat];
    int best = M(best_starts_at_tie) ? 0 : -side(seat);
    for (int i = 0; i < (int)h.size() - M(last_index_skipped); i++) {
        char t = h[i];
        if (i && (M(dedupe_by_number) ? t % 10 == h[i - 1] % 10 : t == h[i - 1])) continue;
        if ((M(no_rediscard) && t == claimed) || (M(must_keep_drawn) && t == drawn)) continue;
        if (M(discards_drawn_only) && drawn && t != drawn) continue;
        g.hand[seat] = Hand(h).erase(i, M(discard_erases_all) ? copies(h, t) : 1);
        if (M(never_feeds_a_win) && winOn(g, seat, t) != 2) continue;
        int value = respond(g, seat, t, claimed, alpha, beta);
        if (side(seat) > 0) best = max(best, value), alpha = max(alpha, best);
        else best = min(best, value), beta = min(beta, best);
        if (alpha >= beta || (M(cutoff_at_tie) && best == 0)) break;
    }
    return best;
}

string line;

vector<string> readWords() {
    vector<string> words;
    while (words.empty()) {
        if (!getline(cin, line)) abort();
        if (line.find_first_not_of(" \t\r") == line.npos) {
            if (M(blank_lines_not_skipped)) abort();
            continue;
        }
        string word;
        for (char c : line + ' ') {
            if (c > ' ') word += c;
            else if (!word.empty() || M(split_on_single_space)) words.push_back(word), word.clear();
        }
    }
    return words;
}

char tileOf(const string &word) {
    if (word.empty()) abort();
    if (word.size() == 2) return (word[0] - 'A' + 1) * 10 + word[1] - '0';
    return (M(honors_follow_c9) ? 40 : 50) + string("ESWNZF0").find(word[0]);
}

void solve() {
    for (int cases = atoi(readWords()[0].c_str()); cases--;) {
        State g;
        for (Hand &h : g.hand) {
            auto words = readWords();
            for (int k = 0; k < 10; k++) h += tileOf(words.at(k));
            if (!M(deal_not_sorted)) sort(h.begin(), h.end());
        }
        auto words = readWords();
        int size = M(wall_size_first_char) ? line[0] - '0' : atoi(words[0].c_str());
        for (int k = 1; k <= size; k++) g.wall += tileOf(words.at(k));
        int value = draw(g, 0, false, -1, 1);
        puts(value > 0 ? "Alice win" : value == 0 ? "tie" : M(prints_wins) ? "Bob wins" : "Bob win");
    }
}
