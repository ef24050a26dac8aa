/* The functions that RARS lent its robots. */

#include "adapter.h"
#include "misc.h"

namespace race_rars {

uint64_t random_state;

namespace {

/* The alpha with which a stuck car turns left. */
const double NUDGE = 0.03;

double within(double value, double low, double high) {
    return value < low ? low : value > high ? high : value;
}

int back_up(double v, double* alpha, double* vc) {
    *alpha = 0;
    *vc = v > 10 ? 0 : -15;
    return 1;
}

/* Settles near 30 ft/s. */
int crawl(double turn, double v, double* alpha, double* vc) {
    *alpha = turn;
    *vc = 0.66667 * v + 10;
    return 1;
}

bool rear_corner_hits(double x, double y, double heading) {
    for (int side = -1; side <= 1; side += 2) {
        const double across = side * CARWID / 2, along = -CARLEN / 2;
        const double corner_x = x + across * cos(heading) - along * sin(heading);
        const double corner_y = y + across * sin(heading) + along * cos(heading);
        if (fabs(corner_x) < CARWID / 2 && corner_y < CARLEN / 2) return true;
    }
    return false;
}

} // namespace
} // namespace race_rars

RARS_WEAK int stuck(int backward, double v, double vn, double to_lft, double to_rgt, double* alpha,
                    double* vc) {
    using namespace race_rars;
    if (to_lft < 0 || to_rgt < 0) {
        const double side = to_lft < 0 ? 1 : -1, outward = side * vn;
        if (outward > (backward ? -v / 2 : v / 2)) return back_up(v, alpha, vc);
        return crawl(outward < -v / 2 ? side * NUDGE : -side * NUDGE, v, alpha, vc);
    }
    if (backward) {
        if (fabs(vn) > 0.866 * v) return crawl(vn > 0 ? -NUDGE : NUDGE, v, alpha, vc);
        return back_up(v, alpha, vc);
    }
    if (v < 15) {
        const double side = to_rgt > to_lft ? 1 : -1;
        return crawl(side * vn < -0.7 * v ? -side * NUDGE : side * NUDGE, v, alpha, vc);
    }
    return 0;
}

RARS_WEAK int collide(double x, double y, double rot) {
    using race_rars::rear_corner_hits;
    return rear_corner_hits(x, y, rot) ||
           rear_corner_hits(x * cos(rot) + y * sin(rot), y * cos(rot) - x * sin(rot), -rot);
}

RARS_WEAK double friction(double slip) {
    if (args.m_iSurface == 0) return MYU_MAX0 * slip / (SLIPPING + slip);
    const double share = 1 - exp(-slip / SLIPPING);
    return args.m_iSurface == 1 ? MYU_MAX1 * share : MYU_MAX2 * share - (slip > 20 ? 0.2 : 0);
}

RARS_WEAK double vec_mag(double x, double y) { return sqrt(x * x + y * y); }

/* Alpha changes by at most 3.2 rad/s, and stays within 1 rad. */
RARS_WEAK double alpha_limit(double was, double wanted) {
    using race_rars::within;
    const double step = 3.2 * 0.0549;
    return within(within(wanted, was - step, was + step), -1, 1);
}

RARS_WEAK int r_rand() { return int(race_rars::next_random(race_rars::random_state) >> 49); }
