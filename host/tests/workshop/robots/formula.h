/* What the test robots share: the follower's formula, and a way to fail. */

#include "car.h"

/* Retires the car with the line's number as the robot's exit status. */
#define EXPECT(claim) ((claim) ? (void)0 : exit(__LINE__))
#define EXPECT_NEAR(value, expected, slack) EXPECT(fabs((value) - (expected)) <= (slack))

static double within(double value, double low, double high) {
    return value < low ? low : value > high ? high : value;
}

static con_vec follow(const situation& s, double cornering = 18, double lane = 0) {
    const double braking = 16, half = (s.to_lft + s.to_rgt) / 2;
    const double inner[4] = {s.cur_rad, s.nex_rad, s.after_rad, s.aftaft_rad};
    const double extent[4] = {s.to_end, s.nex_len, s.after_len, s.aftaft_len};
    double bend[4], start[5] = {0}, squared = 1e30;
    for (int i = 0; i < 4; i++) {
        const double radius = fabs(inner[i]) + half;
        bend[i] = inner[i] == 0 ? 0 : (inner[i] > 0 ? 1 : -1) / radius;
        start[i + 1] = start[i] + extent[i] * (inner[i] == 0 ? 1 : radius);
        if (inner[i] != 0) squared = within(cornering * radius + 2 * braking * start[i], 0, squared);
    }
    const double target = sqrt(within(cornering * half + 2 * braking * start[4], 0, squared));
    const double weight = within(start[1] / 20, 0, 1);
    const double lateral = s.v * s.v * (weight * bend[0] + (1 - weight) * bend[1]) +
                           (s.to_lft - s.to_rgt) / 2 - 2 * s.vn + lane;
    const double across = within(lateral / 12, -4, 4);
    const double along = s.v + within((target - s.v) / 2, -2.5, 1.5);
    con_vec reply = {atan2(across, along), sqrt(across * across + along * along), MAX_FUEL, 0, 0};
    return reply;
}
