/* A robot whose statics use the track, files and the C library's state, from before its first call
 * until after its last. hoard.dat holds "17 1 2 3". */

#include <time.h>

#include "formula.h"

static const track_desc early = get_track_description();

static struct Hoard {
    FILE* kept_open;
    double cornering;
    Hoard() {
        kept_open = fopen("hoard.dat", "r");
        EXPECT(kept_open && fscanf(kept_open, "%lf", &cornering) == 1 && cornering == 17);
        EXPECT(!fopen("visits.out", "r"));
        ofstream("visits.out").put('o');
        EXPECT(rename("visits.out", "visits.old") != 0 && remove("visits.out") != 0);
    }
    ~Hoard() {
        ofstream("hoard.dat").put('0');
        EXPECT(ifstream("visits.out").get() == 'o');
        fprintf(stderr, "the hoard of %s is closed\n", early.sName);
    }
} hoard;

/* It can be returned only if the compiler does not copy it. */
struct Owner {
    double* value;
    Owner() : value(new double(1)) {}
    ~Owner() { *(volatile double*)value = 0, delete value; }
};

static Owner make_owner() { return Owner(); }

con_vec Hoarder(situation& s) {
    static char words[] = "a b c d e f";
    static int calls;
    const track_desc now = get_track_description();
    EXPECT(early.NSEG > 0 && early.NSEG == now.NSEG && early.rgtwall == now.rgtwall);
    EXPECT(now.lftwall[now.NSEG + 2].beg_x == now.lftwall[2].beg_x && *make_owner().value == 1);
    if (calls == 0) srand(time(0));
    if (calls < 3) {
        int number;
        EXPECT(fscanf(hoard.kept_open, "%d", &number) == 1 && number == calls + 1);
        EXPECT(strtok(calls ? 0 : words, " ") == words + 2 * calls);
        for (const clock_t start = clock(); clock() - start < CLOCKS_PER_SEC;) hoard.cornering += 1e-4;
    }
    calls++;
    return follow(s, hoard.cornering, rand() % 3);
}
