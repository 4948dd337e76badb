// Exits with 42 if standard input is a valid test, and otherwise with 43 and the reason.
// The statement allows extra spaces and blank lines. The argument `tidy` refuses them.
#include <cstdlib>
#include <iostream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

using Tokens = std::vector<std::string>;

const int MAX_CASES = 20, MAX_WALL = 4;
static int line_number;
static bool is_tidy;

static void require(bool holds, const std::string& rule) {
    if (holds) return;
    std::cerr << "line " << line_number << ": " << rule << '\n';
    std::exit(43);
}

// The tokens of the next line that has any. At the end there are none.
static Tokens next_line() {
    Tokens tokens;
    for (std::string line; tokens.empty() && std::getline(std::cin, line);) {
        line_number++;
        require(!std::cin.eof(), "the last line ends with a line feed");
        bool has_extra = (' ' + line + ' ').find("  ") != std::string::npos;
        require(!(is_tidy && has_extra), "a tidy test has no extra space and no blank line");
        std::istringstream words(line);
        for (std::string word; std::getline(words, word, ' ');)
            if (!word.empty()) tokens.push_back(word);
    }
    return tokens;
}

static int number(const Tokens& tokens, int least, int most, const std::string& name) {
    int value = least;
    while (value <= most && (tokens.empty() || tokens[0] != std::to_string(value))) value++;
    require(value <= most, name + " is from " + std::to_string(least) + " to " + std::to_string(most));
    return value;
}

static void take(const std::string& tile, std::map<std::string, int>& seen) {
    bool is_honor = tile.size() == 1 && std::string("ESWNZF0").find(tile[0]) != std::string::npos;
    bool is_suited = tile.size() == 2 && tile[0] >= 'A' && tile[0] <= 'C' && tile[1] >= '1' && tile[1] <= '9';
    require(is_honor || is_suited, "a tile is A1 to C9, or one of E S W N Z F 0");
    require(++seen[tile] <= 4, "the deck has only four of " + tile);
}

int main(int argc, char** argv) {
    for (int place = 1; place < argc; place++) is_tidy |= std::string(argv[place]) == "tidy";
    Tokens tokens = next_line();
    int cases = number(tokens, 1, MAX_CASES, "Q");
    require(tokens.size() == 1, "Q is alone on its line");
    while (cases--) {
        std::map<std::string, int> seen;
        for (int seat = 0; seat < 4; seat++) {
            tokens = next_line();
            require(tokens.size() == 10, "a hand has ten tiles");
            for (const auto& tile : tokens) take(tile, seen);
        }
        tokens = next_line();
        size_t wall = number(tokens, 0, MAX_WALL, "N");
        require(tokens.size() == wall + 1, "N is followed by N tiles");
        for (size_t place = 1; place <= wall; place++) take(tokens[place], seen);
    }
    require(next_line().empty(), "nothing follows the last case");
    return 42;
}
