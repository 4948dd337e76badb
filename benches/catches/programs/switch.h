// The run-time switch that these model-written programs share. A program defines MISTAKES(X)
// and solve(), and includes this file in between. With no argument it is right, with the name
// of a mistake it makes that one mistake, and with --list it prints its mistakes.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>
using namespace std;

#define AS_ENUM(name, text) name,
#define AS_ROW(name, text) {#name, text},
enum Mistake { MISTAKES(AS_ENUM) no_mistake };
static Mistake chosen = no_mistake;
#define M(name) (chosen == name)

void solve();

int main(int argc, char **argv) {
    const char *rows[][2] = {MISTAKES(AS_ROW)};
    if (argc > 1) {
        string wanted = argv[1];
        for (int i = 0; i < no_mistake; i++) {
            string name = rows[i][0];
            replace(name.begin(), name.end(), '_', '-');
            if (wanted == "--list") printf("%s\t%s\n", name.c_str(), rows[i][1]);
            if (wanted == name) chosen = Mistake(i);
        }
        if (wanted == "--list") return 0;
        if (chosen == no_mistake) {
            fprintf(stderr, "There is no mistake named %s.\n", argv[1]);
            return 2;
        }
    }
    solve();
}
