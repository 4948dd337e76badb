// Right but too slow: it tries every discard of every tile, prunes nothing, and splits each hand anew.
#include <algorithm>
#include <iostream>
#include <set>
#include <string>
#include <vector>

using Hand = std::multiset<std::string>;
using Hands = std::vector<Hand>;

static std::vector<std::string> wall;

static bool take(Hand& hand, const std::vector<std::string>& tiles) {
    for (const auto& tile : tiles) {
        auto place = hand.find(tile);
        if (place == hand.end()) return false;
        hand.erase(place);
    }
    return true;
}

static bool is_sets(const Hand& hand) {
    if (hand.empty()) return true;
    std::string low = *hand.begin(), middle = low, high = low;
    Hand triple = hand, run = hand;
    if (take(triple, {low, low, low}) && is_sets(triple)) return true;
    if (low.size() == 1) return false;
    middle[1] += 1, high[1] += 2;
    return take(run, {low, middle, high}) && is_sets(run);
}

static bool wins_with(Hand hand, const std::string& tile) {
    hand.insert(tile);
    for (const auto& eye : hand) {
        Hand rest = hand;
        if (take(rest, {eye, eye}) && is_sets(rest)) return true;
    }
    return false;
}

// Values are Alice's: 1 she wins, 0 tie, -1 Bob wins.
static int win_for(int seat) { return seat % 2 ? -1 : 1; }
static int better(int seat, int first, int second) { return seat % 2 ? std::min(first, second) : std::max(first, second); }
static int discard(const Hands& hands, int seat, size_t drawn);

static int draw(Hands hands, int seat, size_t drawn) {
    if (drawn == wall.size()) return 0;
    if (wins_with(hands[seat], wall[drawn])) return win_for(seat);
    hands[seat].insert(wall[drawn]);
    return discard(hands, seat, drawn + 1);
}

static int declare(const Hands& hands, int from, const std::string& tile, size_t drawn) {
    for (int seat = 0; seat < 4; seat++)
        if (seat != from && wins_with(hands[seat], tile)) return win_for(seat);
    int value = draw(hands, (from + 1) % 4, drawn);
    for (int seat = 0; seat < 4; seat++) {
        Hands after = hands;
        if (seat == from || !take(after[seat], {tile, tile})) continue;
        value = better(seat, value, discard(after, seat, drawn));
        if (take(after[seat], {tile})) value = better(seat, value, draw(after, seat, drawn));
    }
    return value;
}

static int discard(const Hands& hands, int seat, size_t drawn) {
    int value = -win_for(seat);
    for (const auto& tile : hands[seat]) {
        Hands after = hands;
        take(after[seat], {tile});
        value = better(seat, value, declare(after, seat, tile, drawn));
    }
    return value;
}

int main() {
    int cases;
    for (std::cin >> cases; cases--;) {
        Hands hands(4);
        std::string tile;
        for (int i = 0; i < 40 && std::cin >> tile; i++) hands[i / 10].insert(tile);
        size_t length;
        std::cin >> length;
        wall.resize(length);
        for (auto& next : wall) std::cin >> next;
        int value = draw(hands, 0, 0);
        std::cout << (value > 0 ? "Alice win" : value < 0 ? "Bob win" : "tie") << '\n';
    }
}
