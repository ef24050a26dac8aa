/* Defines for itself all but one of the names that old_globals.cpp takes from RARS. */

#include "formula.h"

enum STAGE { WARMING_UP };
int lap_count = 7;
static float plap_count = 8, global_side_vision = 9;
#define FEET_BY_METER 3
inline double vec_mag(double x, double y) __attribute__((noinline));
inline double vec_mag(double x, double y) { return x + y; }

con_vec OwnGlobals(situation& s) {
    EXPECT(lap_count == 7 && plap_count == 8 && global_side_vision == 9 && vec_mag(s.v, 4) == s.v + 4);
    EXPECT(alpha_limit(0.9, 2) == 1);
    return follow(s);
}
