/* The situation in RARS's units and signs. */

#include "adapter.h"

namespace race_rars {
namespace {

/* One more than a robot may read, for those that look for the first unused entry. */
rel_state nearby[NEARBY_CARS + 1];
/* Sixteen times what RARS promised, which not every robot kept within. */
double private_data[16 * PRIV_DATA_SIZE / sizeof(double)];

/* Clears all but what the robot owns, and fills in what never changes. */
void reset(situation& s, const race_setup& setup) {
    const int side_vision = s.side_vision;
    s = situation();
    s.side_vision = side_vision;
    s.my_ID = id_of(setup, setup.car_index);
    s.pm = tidy(setup.car->power / FOOT_POUND);
    s.data_ptr = private_data;
    s.nearby = nearby;
    for (int index = 0; index <= NEARBY_CARS; index++) {
        nearby[index] = rel_state();
        nearby[index].who = NOBODY;
    }
}

void place(situation& s, const race_situation& now) {
    s.seg_ID = main_segment(now.segment, now.distance);
    s.distance = now.distance / FOOT;
    s.to_rgt = track.width / 2 + now.offset / FOOT;
    s.to_lft = track.width - s.to_rgt;
    s.to_end = length_of(now.to_end, now.ahead[0].curvature);
    double* const radii[] = {&s.cur_rad, &s.nex_rad, &s.after_rad, &s.aftaft_rad};
    double* const lengths[] = {&s.cur_len, &s.nex_len, &s.after_len, &s.aftaft_len};
    for (int index = 0; index < 4; index++) {
        *radii[index] = radius_of(now.ahead[index].curvature);
        *lengths[index] = tidy(length_of(now.ahead[index].length, now.ahead[index].curvature));
    }
}

void move(situation& s, const race_situation& now) {
    s.v = now.speed / FOOT;
    s.vn = now.lateral_speed / FOOT;
    s.backward = now.forward_speed < 0;
    s.alpha = now.alpha;
    s.vc = now.vc / FOOT;
    s.cen_a = now.lateral_acceleration / FOOT;
    s.tan_a = now.forward_acceleration / FOOT;
    s.power = now.power;
    s.power_req = now.power_request;
    s.fuel = tidy(now.fuel / POUND_OF_FUEL);
    s.damage = (unsigned long)now.damage;
    s.go_pits = now.pit_phase == RACE_PIT_IN;
    s.out_pits = now.pit_phase == RACE_PIT_OUT;
}

void score(situation& s, const race_situation& now) {
    s.time_count = now.time;
    s.start_time = now.start_time;
    s.laps_done = now.laps_done;
    s.laps_to_go = now.laps_to_go;
    s.lap_flag = now.new_lap;
    s.lap_time = now.last_lap;
    s.lastlap_speed = lap_speed(now.last_lap);
    s.bestlap_speed = lap_speed(now.best_lap);
    s.fuel_mileage = now.fuel_mileage * POUND_OF_FUEL / (5280 * FOOT);
    s.behind_leader = now.behind_leader;
    s.position = now.position < unsigned(MAX_CARS) ? now.position : MAX_CARS - 1;
}

void see(rel_state& other, const race_nearby& from, const race_setup& setup, int laps_done) {
    other.who = id_of(setup, from.car);
    other.rel_x = -from.left / FOOT;
    other.rel_y = from.ahead / FOOT;
    other.rel_xdot = -from.left_speed / FOOT;
    other.rel_ydot = from.ahead_speed / FOOT;
    other.dist = sqrt(other.rel_x * other.rel_x + other.rel_y * other.rel_y);
    /* The centre line need not be midway between the real edges. */
    const double offset = from.car < setup.field.count
                              ? RACE_ITEM(race_rival, setup.field, from.car)->offset
                              : (from.to_right - from.to_left) / 2;
    other.to_rgt = track.width / 2 + offset / FOOT;
    other.to_lft = track.width - other.to_rgt;
    other.v = from.speed / FOOT;
    other.vn = from.lateral_speed / FOOT;
    other.alpha = from.alpha;
    other.braking = from.braking;
    other.coming_from_pits = from.rejoining;
    other.for_position = laps_done <= from.laps_done;
}

} // namespace

/* What RARS passed in the call by which it learnt a robot's name. */
void make_dummy(situation& s, const race_setup& setup) {
    reset(s, setup);
    s.stage = BEFORE;
    s.starting = 1;
    s.cur_len = s.nex_len = s.nex_rad = s.to_lft = s.to_rgt = s.to_end = s.power_req = 1;
    s.v = STARTING_SPEED;
}

void observe(situation& s, const race_setup& setup, const race_situation& now) {
    reset(s, setup);
    s.stage = setup.stage == RACE_STAGE_PRACTICE     ? PRACTICE
              : setup.stage == RACE_STAGE_QUALIFYING ? QUALIFYING
                                                     : RACING;
    s.starting = now.tick == 0;
    s.started = s.my_ID;
    s.dead_ahead = now.dead_ahead;
    place(s, now);
    move(s, now);
    score(s, now);
    for (unsigned index = 0; index < now.nearby.count && index < unsigned(NEARBY_CARS); index++) {
        see(nearby[index], *RACE_SPAN_ITEM(race_nearby, &now, nearby, index), setup, now.laps_done);
    }
}

} // namespace race_rars
