// Exits with 42 if standard input has the form of an answer to the test that the argument names, and otherwise with 43.
#include <fstream>
#include <iostream>
#include <string>

int main(int argc, char** argv) {
    if (argc < 2) return 43;
    std::ifstream test(argv[1]);
    for (int game = 1, n, pin; test >> n && n; game++) {
        for (int count = 0; count < 2 * n * n * n; count++) test >> pin;
        std::string header, verdict, blank;
        std::getline(std::getline(std::getline(std::cin, header), verdict), blank);
        bool is_verdict = verdict == "Branco ganhou" || verdict == "Azul ganhou" || verdict == "Empate";
        if (!std::cin.good() || header != "Instancia " + std::to_string(game) || !is_verdict || !blank.empty()) return 43;
    }
    return std::cin.peek() == EOF ? 42 : 43;
}
