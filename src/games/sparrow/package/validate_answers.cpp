// Exits with 42 if standard input has the form of an answer to the test that the argument names, and otherwise with 43.
#include <fstream>
#include <iostream>
#include <string>

int main(int argc, char** argv) {
    int cases = 0;
    if (argc < 2 || !(std::ifstream(argv[1]) >> cases)) return 43;
    for (std::string line; cases--;) {
        std::getline(std::cin, line);
        if (!std::cin.good() || (line != "Alice win" && line != "Bob win" && line != "tie")) return 43;
    }
    return std::cin.peek() == EOF ? 42 : 43;
}
