/* Uses the names that RARS gave its robots and that other robots define for themselves. */

#include "formula.h"

con_vec OldGlobals(situation& s) {
    STAGE now = s.stage;
    EXPECT(now == BEFORE || (lap_count == 2 && plap_count == 100));
    EXPECT(vec_mag(3, -4) == 5 && !global_side_vision && FEET_BY_METER == 3.28083332);
    EXPECT(alpha_limit(0.1, 0.2) == 0.2 && alpha_limit(0.9, 2) == 1 && alpha_limit(-0.9, -2) == -1);
    EXPECT_NEAR(alpha_limit(0, 0.5), 0.17568, 1e-12);
    EXPECT_NEAR(alpha_limit(0, -0.5), -0.17568, 1e-12);
    return follow(s);
}
