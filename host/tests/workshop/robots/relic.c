/* A robot with every bad habit of its day. */

#include <MATH.H>
#include "CAR.H"
#include "Formula.H"
#if defined(WIN32) || defined(DEBUG)
#include <allegro.h>
#endif

const int MAXCARS = 16;
extern const double delta_time;

/* Its own, whatever RARS or the C library called so. */
int NSEG = -7;
float width = -7;
char pcar, draw = 'd';
int trackin, data, open, close, collide;
unsigned char* motto = "old";

double abs(double value) { return value < 0 ? -value : value; }

int runs_off_its_end(int* count) { ++*count; }

static void expect_in(FILE* file, const char* start) {
    char line[200];
    EXPECT(file && fgets(line, sizeof line, file) > 0 && !strncmp(line, start, strlen(start)));
    fclose(file);
}

static void read_files() {
    char name[64], word[64];
    expect_in(fopen("Relic.DAT", "r"), "beside");
    expect_in(fopen("robots/relic.dat", "r"), "beside");
    expect_in(fopen("robots\\relic.dat", "rb"), "beside");
    expect_in(fopen("robots/inner.dat", "r"), "inner");
    expect_in(fopen("Tables\\Grip.tbl", "r"), "grip");
    expect_in(fopen("relic.c", "r"), "/* A robot with");
    sprintf(name, "%s.txt", get_track_description().sName);
    expect_in(fopen(name, "r"), "line");
    EXPECT(!fopen("missing.dat", "r"));
    ifstream stream("ROBOTS\\RELIC.DAT");
    EXPECT(stream >> word && !strcmp(word, "beside"));
    fstream both;
    both.open("C:\\RARS\\INNER.DAT", ios::in);
    EXPECT(both >> word && !strcmp(word, "inner"));

    FILE* rewritten = fopen("relic.dat", "w");
    EXPECT(rewritten && fputs("changed", rewritten) >= 0 && fclose(rewritten) == 0);
    expect_in(fopen("relic.dat", "r"), "changed");
}

con_vec Relic(situation& s) {
    static int calls;
    runs_off_its_end(&calls);
    ASSERT(never evaluated);
    my_name_is("A name that is far longer than any buffer that RARS ever had for the name of a robot");
    EXPECT(NSEG == -7 && width == -7 && !pcar && draw == 'd' && abs(-0.5) == 0.5 && abs(-2) == 2);
    EXPECT(delta_time == 0.0549);
    if (calls == 2) read_files();

    con_vec reply, sound = follow(s);
    reply.alpha = calls % 50 ? sound.alpha : sqrt(-1.0 * calls);
    reply.vc = calls % 70 ? sound.vc : calls % 140 ? sqrt(-1.0 * calls) : HUGE_VAL;
    if (calls % 2 == 0) memset(&reply.fuel_amount, 0xff, sizeof(double) + 2 * sizeof(int));
    return reply;
}
