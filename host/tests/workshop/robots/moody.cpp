/* A robot that prints and writes a file, and then goes wrong in the way that its id chooses. */

#include <assert.h>

#include "formula.h"

con_vec Moody(situation& s) {
    con_vec reply = follow(s);
    if (s.stage == RACING && s.starting) {
        cout << "hello from " << s.my_ID << endl;
        ofstream("robots\\diary.out") << "dear diary";
        EXPECT(fopen("diary.out", "r"));
    }
    if (s.time_count < 2) return reply;
    if (s.my_ID == 0) exit(0);
    assert(s.my_ID != 1);
    if (s.my_ID == 2) throw 7;
    if (s.my_ID == 3) reply.vc = sqrt(-s.v);
    return reply;
}
