/* A toolbox for drivers in C99 and C++. Include it, and there is nothing more to build or link.
 *
 *   1. Maths      race_sin, race_atan2, race_exp, ...: the same bits on every machine
 *   2. The track  race_pose_at, race_ahead, race_gap
 *   3. Grip       race_grip: how hard a car can corner, brake and speed up
 *   4. The line   race_line: a smooth line with its speeds, and how to follow it
 *   5. Handling   race_handling: from accelerations to the controls of any car
 *   6. Recovery   race_recovery: going again after a spin or a crash
 *   7. Fuel       race_fuel_plan: what to start with, and when to stop
 *   8. Basics     race_basics: 5, 6 and 7 in one call
 *
 * Units and signs are those of race.h. Names that start with race__ are private. Nothing is global,
 * and only race_line_plan allocates. For the same bits everywhere, compile without fused
 * multiplications (-ffp-contract=off), as `race drivers build` does. Licence: MIT OR Apache-2.0. */

#ifndef RACE_KIT_H
#define RACE_KIT_H

#include <math.h> /* only for sqrt, fabs, floor, frexp and ldexp, which are exact */
#include <stdlib.h>
#include <string.h>

#include "race.h"

/* ---- 1. Maths: the results of race_api::math in Rust, with an error under 1e-14 ---- */

#define RACE_PI 3.141592653589793
#define RACE__LN_2 0.6931471805599453
#define RACE__SQRT_2 1.4142135623730951

static inline double race_min(double a, double b) { return a < b ? a : b; }
static inline double race_max(double a, double b) { return a > b ? a : b; }
static inline double race_hypot(double x, double y) { return sqrt(x * x + y * y); }
static inline double race_mix(double a, double b, double share) { return a + (b - a) * share; }

static inline double race_clamp(double value, double low, double high) {
    return race_min(race_max(value, low), high);
}

/* The nearest whole number, ties to even, for |x| < 2^51: the sum has no bits for a fraction. */
static inline double race_round(double x) { return x + 6755399441055744.0 - 6755399441055744.0; }

/* The same angle from -pi to pi. */
static inline double race_wrap_angle(double angle) {
    return angle - race_round(angle * (1 / (2 * RACE_PI))) * (2 * RACE_PI);
}

/* Taylor's series of the cosine (lowest power 0), or of the sine (1) over its angle. */
static inline double race__series(double square, int lowest) {
    double terms[8] = {1}, sum = 0;
    for (int i = 1; i < 8; i++)
        terms[i] = -terms[i - 1] / ((lowest + 2 * i) * (lowest + 2 * i - 1));
    for (int i = 7; i >= 0; i--) sum = sum * square + terms[i];
    return sum;
}

/* The sine of an angle and `more` quarter turns. */
static inline double race__sine(double angle, double more) {
    double quarters = race_round(angle * 0.6366197723675814);
    double x = angle - quarters * 1.5707963267341256 - quarters * 6.077100506506192e-11;
    double quadrant = quarters + more - 4 * floor((quarters + more) / 4);
    double value =
        quadrant == 0 || quadrant == 2 ? race__series(x * x, 1) * x : race__series(x * x, 0);
    return quadrant < 2 ? value : -value;
}

/* Both hold for |angle| < 1e6. */
static inline double race_sin(double angle) { return race__sine(angle, 0); }
static inline double race_cos(double angle) { return race__sine(angle, 1); }

/* The direction of the vector (x, y), from -pi to pi; 0 for the zero vector. */
static inline double race_atan2(double y, double x) {
    double lesser = race_min(fabs(x), fabs(y)), greater = race_max(fabs(x), fabs(y));
    if (greater == 0) return 0;
    /* Measure from the nearest axis or diagonal, by Gauss's continued fraction. */
    int diagonal = lesser > greater * (RACE__SQRT_2 - 1);
    double t = diagonal ? (lesser - greater) / (lesser + greater) : lesser / greater, s = t * t;
    double angle =
        t * ((((307835 * s + 4813380) * s + 19801782) * s + 29609580) * s + 14549535) /
        (((((19845 * s + 1091475) * s + 9459450) * s + 28378350) * s + 34459425) * s + 14549535);
    if (diagonal) angle += RACE_PI / 4;
    if (fabs(y) > fabs(x)) angle = RACE_PI / 2 - angle;
    if (x < 0) angle = RACE_PI - angle;
    return y < 0 ? -angle : angle;
}

static inline double race_atan(double slope) { return race_atan2(slope, 1); }

/* e to the power x, with x limited to 700 either way. */
static inline double race_exp(double x) {
    x = race_clamp(x, -700, 700);
    double doublings = x * 1.4426950408889634 + 6755399441056767.0 - 6755399441056767.0;
    double rest = x - doublings * RACE__LN_2, s = rest * rest;
    double even = (30 * s + 3360) * s + 30240, odd = ((s + 420) * s + 15120) * rest;
    return ldexp((even + odd) / (even - odd), (int)doublings);
}

/* The natural logarithm; minus infinity at and below zero. */
static inline double race_ln(double x) {
    if (x <= 0) return -HUGE_VAL;
    if (!(x < HUGE_VAL)) return x;
    int doublings;
    double mantissa = frexp(x, &doublings), sum = 0;
    if (mantissa < RACE__SQRT_2 / 2) mantissa *= 2, doublings--;
    double z = (mantissa - 1) / (mantissa + 1);
    for (int power = 19; power > 0; power -= 2) sum = sum * (z * z) + 2.0 / power;
    return doublings * RACE__LN_2 + z * sum;
}

/* A random number from `low` up to `high` (SplitMix64). Start `state` at the setup's seed. */
static inline double race_random(uint64_t *state, double low, double high) {
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return race_mix(low, high, (double)((bits ^ (bits >> 31)) >> 11) / 9007199254740992.0);
}

/* ---- 2. The track ---- */

typedef struct race_pose {
    double x, y, heading;
} race_pose;

/* How far one must drive on from the lap distance `from` to reach `to`: from 0 up to a lap, m. */
static inline double race_ahead(const race_track *track, double from, double to) {
    return to - from - floor((to - from) / track->length) * track->length;
}

/* The same the shorter way round, m: negative if `to` is behind. */
static inline double race_gap(const race_track *track, double from, double to) {
    return to - from - race_round((to - from) / track->length) * track->length;
}

/* The main route's segment at any lap distance, and how far along it that is, m. Like all that
 * follows from it, this needs the track's segments, which limited visibility hides. */
static inline const race_segment *race_segment_at(const race_track *track, double distance,
                                                  double *along) {
    double start = RACE_ITEM(race_segment, track->segments, 0)->distance;
    uint32_t low = 0, high = track->main_count;
    distance = start + race_ahead(track, start, distance);
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        if (RACE_ITEM(race_segment, track->segments, middle)->distance <= distance) low = middle;
        else high = middle;
    }
    *along = distance - RACE_ITEM(race_segment, track->segments, low)->distance;
    return RACE_ITEM(race_segment, track->segments, low);
}

/* The pose `along` a segment of any route and `offset` to the left of its centre line, m. */
static inline race_pose race_pose_on(const race_segment *segment, double along, double offset) {
    double half = along * segment->curvature / 2, heading = segment->heading + 2 * half;
    double chord = half == 0 ? along : along * race_sin(half) / half;
    race_pose pose = {segment->x + chord * race_cos(heading - half) - offset * race_sin(heading),
                      segment->y + chord * race_sin(heading - half) + offset * race_cos(heading),
                      heading};
    return pose;
}

/* The pose at any lap distance on the main route, `offset` to the left of the centre line, m. */
static inline race_pose race_pose_at(const race_track *track, double distance, double offset) {
    double along;
    const race_segment *segment = race_segment_at(track, distance, &along);
    return race_pose_on(segment, along, offset);
}

/* ---- 3. Grip ---- */

/* The road under a car. */
typedef struct race_ground {
    double friction;       /* the factor on grip */
    double slope, banking; /* rad, positive uphill and where the left edge is the higher */
    double crest;          /* how sharply it falls away, 1/m, which lifts a car on four wheels */
} race_ground;

/* A car of this mass, kg, that uses this share of its tyres' peak. */
typedef struct race_grip {
    const race_car *car;
    double mass, share;
} race_grip;

/* The share of an engine car's weight on its front (0) or rear (1) axle. */
static inline double race__weight_share(const race_car *car, int end) {
    return car->axle_distance[1 - end] / (car->axle_distance[0] + car->axle_distance[1]);
}

/* The share of their grip that an axle's tyres have left, by the more worn one. */
static inline double race__grip_left(const race_car *car, const race_situation *now, int end) {
    return 1 - car->worn_grip_loss * race_max(now->tyre_wear[2 * end], now->tyre_wear[2 * end + 1]);
}

/* The force on an axle at full brake pedal, N. */
static inline double race__brakes(const race_car *car, int end) {
    return race_max(car->brake_torque[end] / car->wheel_radius[end], 1);
}

/* The greatest side force of an axle under a load, N. */
static inline double race__peak(const race_car *car, int end, double load) {
    double excess = load / (car->mass * car->gravity * race__weight_share(car, end)) - 1;
    double kept = race_max(1 - car->load_sensitivity[end] * excess, 0.5);
    return car->axle_grip[end] * kept * race_max(load, 1);
}

/* The push along the car, N, that an axle has room for while it gives `side` of the `hold` that it
 * has under `load`. `way` is 1 to drive and -1 to brake. The push moves load between the axles. */
static inline double race__room(const race_car *car, int end, double load, double hold, double side,
                                double way) {
    double braking = race__brakes(car, end) / (race__brakes(car, 0) + race__brakes(car, 1));
    double part =
        (way > 0 ? car->drive_share[end] : braking) * car->axle_grip[end] / car->axle_traction[end];
    double pitch = car->centre_of_gravity_height / (car->axle_distance[0] + car->axle_distance[1]);
    double gain = (end ? way : -way) * pitch * hold / race_max(load, 1),
           spare = hold * hold - side * side;
    if (spare <= 0) return 0;
    /* On four wheels a turn unloads the inner ones, which the brakes then lock. */
    if (car->chassis == RACE_CHASSIS_FOUR_WHEEL && way < 0)
        part *= 1 + 1.2 * side * side / (side * side + hold * hold);
    /* The least positive root of (part push)^2 + side^2 = (hold + gain push)^2. */
    return spare /
           race_max(sqrt(part * part * spare + gain * gain * side * side) - hold * gain, 1e-9);
}

/* What the air, the wheels and the slope take from the acceleration at a speed, m/s^2. */
static inline double race_resistance(const race_grip *grip, race_ground ground, double speed) {
    const race_car *car = grip->car;
    return car->drag * speed * speed / grip->mass +
           car->gravity * (car->rolling_resistance + ground.slope);
}

/* The acceleration, m/s^2, that the tyres have left to drive (`way` 1) or to brake (-1) at a speed
 * on a curvature; 0 if they cannot hold the turn. The engine's power is not counted. */
static inline double race_spare_grip(const race_grip *grip, race_ground ground, double speed,
                                     double curvature, double way) {
    const race_car *car = grip->car;
    double square = speed * speed, lateral = square * curvature;
    /* In a hairpin the nose cannot swing fast enough to work at the limit. */
    double friction = grip->share * ground.friction * (1 - 0.2 / (1 + square * square / 500));
    if (car->model == RACE_MODEL_POINT_MASS) {
        double hold = friction * car->grip * car->gravity;
        return sqrt(race_max(hold * hold - lateral * lateral, 0));
    }
    /* Four wheels feel a crest, but as in TORCS a banked turn does not press them down. */
    double pressed = car->chassis == RACE_CHASSIS_FOUR_WHEEL ? -square * ground.crest
                                                             : -lateral * ground.banking;
    double most = way > 0 ? HUGE_VAL : race__brakes(car, 0) + race__brakes(car, 1);
    for (int end = 0; end < 2; end++) {
        double mass = grip->mass * race__weight_share(car, end);
        double load = mass * (car->gravity + pressed) + car->downforce[end] * square;
        double side = mass * (lateral + car->gravity * ground.banking);
        if (load <= 0) return 0;
        most = race_min(
            most, race__room(car, end, load, friction * race__peak(car, end, load), side, way));
    }
    return (way > 0 ? 1 : 0.92) * most / grip->mass; /* a margin against locking a wheel */
}

/* The highest speed at which the tyres hold a curvature, up to 150 m/s. */
static inline double race_corner_speed(const race_grip *grip, race_ground ground,
                                       double curvature) {
    double speed = 2;
    for (double step = 74; step > 0.005; step /= 2)
        if (race_spare_grip(grip, ground, speed + step, curvature, -1) > 0) speed += step;
    return speed;
}

/* ---- 4. The line ---- */

/* The accelerations that a driver wants, m/s^2: along the car's path and to the left of it. They
 * may be more than the car can give. `friction` is the road's factor on grip. */
typedef struct race_demand {
    double forward, lateral, friction;
} race_demand;

typedef struct race_waypoint {
    race_pose pose;
    double offset;      /* from the centre line, m */
    double least, most; /* the offsets that the road and its obstacles allow, m */
    double curvature;   /* 1/m */
    double length;      /* to the next waypoint, m */
    double limit;       /* the highest speed from which the car makes every turn ahead, m/s */
    double speed;       /* the speed that it reaches in a flying lap, m/s */
    race_ground ground;
    /* Private: the centre line's chord to the next and its unit normal, the line's own unit chord,
     * and how far the offset moves in a round of smoothing. */
    double chord[2], normal[2], direction[2], rate;
} race_waypoint;

/* A line round the main route. Waypoint i is at the lap distance start + i * step. */
typedef struct race_line {
    const race_track *track;
    race_grip grip;
    race_waypoint *points;
    int count;
    double start, step;
    double lap_time, lap_fuel; /* what a flying lap should take, s and kg */
} race_line;

/* Waypoint `index`, counted round and round the lap either way. */
static inline race_waypoint *race_line_point(const race_line *line, int index) {
    if (index < 0 || index >= line->count)
        index = (index % line->count + line->count) % line->count;
    return &line->points[index];
}

/* The index of the last waypoint before any lap distance. */
static inline int race_line_index(const race_line *line, double distance) {
    return (int)(race_ahead(line->track, line->start, distance) / line->step) % line->count;
}

/* How far to one side the car's centre may go, a share of the way along a segment, m. */
static inline double race__width(const race_side *side, double share, const race_car *car) {
    double width = race_mix(side->width[0], side->width[1], share);
    double barrier = race_mix(side->barrier[0], side->barrier[1], share);
    return barrier > 0 ? race_min(width, barrier - car->width / 2 - 0.15 * car->length) : width;
}

/* The height of the road at a lap distance, well to the left (`side` 1) or the right (-1), m. */
static inline double race__height(const race_track *track, double distance, double side) {
    double along;
    const race_segment *segment = race_segment_at(track, distance, &along);
    double share = along / segment->length;
    double offset = side * 0.35 * (segment->left.width[0] + segment->right.width[0]);
    return race_mix(segment->height[0], segment->height[1], share) +
           offset * race_mix(segment->banking[0], segment->banking[1], share);
}

/* The sharper of the crests on the two sides, over a length that the springs cannot absorb. */
static inline double race__crest(const race_track *track, double distance) {
    const double reach = 8, margin = 1.6;
    double rise = 0;
    for (int side = -1; side <= 1; side += 2)
        rise = race_max(rise, 2 * race__height(track, distance, side) -
                                  race__height(track, distance - reach, side) -
                                  race__height(track, distance + reach, side));
    return margin * rise / (reach * reach);
}

/* Lays the waypoints on the centre line. The car's centre is to keep `edge` m from the edges. */
static inline void race__survey(race_line *line, double edge) {
    for (int i = 0; i < line->count; i++) {
        race_waypoint *point = &line->points[i];
        double along, distance = line->start + i * line->step;
        const race_segment *segment = race_segment_at(line->track, distance, &along);
        double share = along / segment->length, left = HUGE_VAL, right = HUGE_VAL;
        point->pose = race_pose_on(segment, along, 0);
        point->normal[0] = -race_sin(point->pose.heading);
        point->normal[1] = race_cos(point->pose.heading);
        point->ground.friction = segment->friction;
        if (line->grip.car->model != RACE_MODEL_POINT_MASS) {
            point->ground.slope = (segment->height[1] - segment->height[0]) / segment->length;
            point->ground.banking = race_mix(segment->banking[0], segment->banking[1], share);
            point->ground.crest = race__crest(line->track, distance);
        }
        for (int side = -1; side <= 1; side++) { /* the least room within a step either way */
            segment = race_segment_at(line->track, distance + side * line->step, &along);
            share = along / segment->length;
            /* Near a turn's centre the waypoints would fall on each other. */
            double deepest = 0.7 / race_max(fabs(segment->curvature), 1e-6);
            left = race_min(left, race__width(&segment->left, share, line->grip.car) - edge);
            right = race_min(right, race__width(&segment->right, share, line->grip.car) - edge);
            if (segment->curvature > 0) left = race_min(left, deepest);
            else right = race_min(right, deepest);
        }
        point->least = -race_max(right, 0);
        point->most = race_max(left, 0);
    }
    for (int i = 0; i < line->count; i++) {
        race_waypoint *point = &line->points[i], *next = race_line_point(line, i + 1);
        double x = next->pose.x - point->pose.x, y = next->pose.y - point->pose.y;
        /* A historic track's end may miss its start. Only the sideways part of that matters. */
        double miss =
            next == line->points ? x * next->normal[1] - y * next->normal[0] - line->step : 0;
        point->chord[0] = x - miss * next->normal[1];
        point->chord[1] = y + miss * next->normal[0];
    }
}

/* Keeps the line on the roomier side of each obstacle. */
static inline void race__avoid_obstacles(race_line *line, double margin) {
    const race_car *car = line->grip.car;
    for (uint32_t i = 0; i < line->track->obstacles.count; i++) {
        const race_obstacle *box = RACE_ITEM(race_obstacle, line->track->obstacles, i);
        if (box->route != 0) continue;
        int middle = race_line_index(line, box->distance);
        double angle = box->heading - line->points[middle].pose.heading;
        double sine = fabs(race_sin(angle)), cosine = fabs(race_cos(angle));
        double across = (box->length * sine + box->width * cosine + car->width) / 2 +
                        0.15 * car->length + margin;
        int reach =
            (int)((box->length * cosine + box->width * sine + car->length) / 2 / line->step) + 1;
        int pass_left =
            line->points[middle].most - box->offset > box->offset - line->points[middle].least;
        for (int j = middle - reach; j <= middle + reach + 1; j++) {
            race_waypoint *point = race_line_point(line, j);
            if (pass_left)
                point->least = race_clamp(box->offset + across, point->least, point->most);
            else point->most = race_clamp(box->offset - across, point->least, point->most);
        }
    }
}

/* Works out the lengths, directions and curvatures from the offsets. */
static inline void race__measure(race_line *line) {
    for (int i = 0; i < line->count; i++) {
        race_waypoint *point = &line->points[i], *next = race_line_point(line, i + 1);
        double x =
            point->chord[0] + next->offset * next->normal[0] - point->offset * point->normal[0];
        double y =
            point->chord[1] + next->offset * next->normal[1] - point->offset * point->normal[1];
        point->length = race_max(race_hypot(x, y), 0.01);
        point->direction[0] = x / point->length;
        point->direction[1] = y / point->length;
    }
    for (int i = 0; i < line->count; i++) {
        race_waypoint *point = &line->points[i], *last = race_line_point(line, i - 1);
        double turn =
            last->direction[0] * point->direction[1] - last->direction[1] * point->direction[0];
        point->curvature = 2 * turn / (last->length + point->length);
    }
}

/* Lets the line settle between its limits like an elastic rod, so that its curvature changes
 * evenly. A little tension shortens it. Each point keeps most of its motion from round to round,
 * which settles a long bend in far fewer rounds. */
static inline void race__smooth(race_line *line) {
    const double tension = 7e-5; /* 1/m^2 */
    for (int round = 0; round < 2000; round++) {
        race__measure(line);
        for (int i = 0; i < line->count; i++) {
            race_waypoint *point = &line->points[i], *last = race_line_point(line, i - 1);
            double rise =
                (race_line_point(line, i + 1)->curvature - point->curvature) / point->length;
            double force = tension * line->step * point->curvature - rise +
                           (point->curvature - last->curvature) / last->length;
            double length = race_min(last->length, point->length);
            double moved = point->offset + point->rate * round / (round + 8) +
                           0.15 * length * length * length * force;
            moved = race_clamp(moved, point->least, point->most);
            point->rate = moved - point->offset;
            point->offset = moved;
        }
    }
    race__measure(line);
}

/* Brakes back from every turn, and then drives a flying lap. Each pass goes twice round, since the
 * lap has no first turn. */
static inline void race__find_speeds(race_line *line) {
    const race_grip *grip = &line->grip;
    const race_car *car = grip->car;
    int is_point_mass = car->model == RACE_MODEL_POINT_MASS;
    for (int i = 0; i < line->count; i++)
        line->points[i].limit =
            race_corner_speed(grip, line->points[i].ground, line->points[i].curvature);
    for (int i = 2 * line->count; i > 0; i--) {
        race_waypoint *point = race_line_point(line, i - 1), *next = race_line_point(line, i);
        double curvature = (point->curvature + next->curvature) / 2, speed = next->limit;
        double braking = race_spare_grip(grip, point->ground, speed, curvature, -1) +
                         race_resistance(grip, point->ground, speed);
        point->limit =
            race_min(point->limit, sqrt(race_max(speed * speed + 2 * braking * point->length, 4)));
    }
    /* Between its shifts an engine gives less than its peak. A point mass loses power to slip. */
    double speed = 2, power = (is_point_mass ? 0.95 : 0.85) * car->power / grip->mass;
    for (int i = -line->count; i < line->count; i++) {
        race_waypoint *point = race_line_point(line, i);
        double resistance = race_resistance(grip, point->ground, speed);
        double push = race_min(race_spare_grip(grip, point->ground, speed, point->curvature, 1),
                               power / speed);
        point->speed = speed;
        speed = sqrt(race_max(speed * speed + 2 * (push - resistance) * point->length, 4));
        speed = race_min(speed, race_line_point(line, i + 1)->limit);
        if (i < 0) continue;
        double work =
            (speed * speed - point->speed * point->speed) / 2 + resistance * point->length;
        work += 0.05 * speed * speed * fabs(point->curvature) * point->length; /* the tyres' slip */
        line->lap_time += point->length / speed;
        line->lap_fuel += race_max(work, 0) * grip->mass * car->fuel_per_joule;
    }
}

/* Plans a line for a `share` of the grip that the handling can use, up to 1, which keeps `margin`
 * metres more from the edges than it must. Returns a status for `create`, and says why it
 * fails. */
static inline int32_t race_line_plan(race_line *line, const race_setup *setup, double share,
                                     double margin) {
    const race_track *track = setup->track;
    int is_point_mass = setup->car->model == RACE_MODEL_POINT_MASS;
    memset(line, 0, sizeof *line);
    if (track->segments.count == 0) {
        setup->host->explain(setup->host->context, "its line needs the whole track in sight");
        return RACE_REFUSED;
    }
    line->track = track;
    line->grip.car = setup->car;
    line->grip.mass = setup->car->mass + setup->car->tank / 2;
    /* The rest of the peak is for corrections. A loose surface never gives all of it. */
    line->grip.share = share * (!is_point_mass                         ? 0.88
                                : setup->surface == RACE_SURFACE_LOOSE ? 0.86
                                                                       : 0.985);
    line->count = (int)race_clamp(track->length / 4, 16, 20000);
    line->start = RACE_ITEM(race_segment, track->segments, 0)->distance;
    line->step = track->length / line->count;
    line->points = (race_waypoint *)calloc((size_t)line->count, sizeof *line->points);
    if (!line->points) {
        setup->host->explain(setup->host->context, "there is no memory for its line");
        return RACE_FAILED;
    }
    /* Room for the errors of following it, and to keep the outer of four wheels off the kerbs. */
    margin += (is_point_mass ? 0.4 : 0.9) + 0.35 * setup->car->axle_width[0];
    race__survey(line, margin);
    race__avoid_obstacles(line, margin);
    race__smooth(line);
    for (int i = 0; i < line->count; i++) {
        race_waypoint *point = &line->points[i];
        point->pose.x += point->offset * point->normal[0];
        point->pose.y += point->offset * point->normal[1];
        point->pose.heading = race_atan2(point->direction[1], point->direction[0]) -
                              point->curvature * point->length / 2;
    }
    race__find_speeds(line);
    return RACE_OK;
}

static inline void race_line_free(race_line *line) {
    free(line->points);
    line->points = NULL;
}

/* How far the car is past a waypoint, along the chord to the next, m. */
static inline double race__past(const race_waypoint *point, const race_situation *now) {
    return (now->x - point->pose.x) * point->direction[0] +
           (now->y - point->pose.y) * point->direction[1];
}

/* The speed to the left of the line, m/s, that a car `left` of it wants so as to get to `shift`. It
 * moves over gently, unless the road ahead has no room for it where it is. */
static inline double race__closing(const race_line *line, int index, double speed, double left,
                                   double shift) {
    const race_waypoint *point = race_line_point(line, index);
    double gain = line->grip.car->model == RACE_MODEL_POINT_MASS ? 2 : 1.15;
    double fastest = race_min(0.5 + 0.06 * speed, 0.15 * speed);
    double error =
        left - race_clamp(shift, point->least - point->offset, point->most - point->offset);
    double closing = race_clamp(-gain * error, -fastest, fastest), time = 0.5;
    for (int i = 1; time < 3 && fabs(left) > 0.5; i++) {
        point = race_line_point(line, index + i);
        double move =
            race_clamp(left, point->least - point->offset, point->most - point->offset) - left;
        double needed = race_clamp(1.5 * move / time, -3 * fastest, 3 * fastest);
        if (move != 0) closing = move > 0 ? race_max(closing, needed) : race_min(closing, needed);
        time += point->length / race_max(speed, 5);
    }
    return closing;
}

/* What takes the car on to the line and holds it there at the limit. With a `shift` it keeps that
 * many metres to the left of the line where the road has room, and goes a little slower. */
static inline race_demand race_line_follow(const race_line *line, const race_situation *now,
                                           double shift) {
    const race_car *car = line->grip.car;
    int is_point_mass = car->model == RACE_MODEL_POINT_MASS;
    /* The line runs at an angle to the road, so the nearest waypoint may be at another distance. */
    int first = race_line_index(line, now->distance), index = first;
    while (index > first - 4 && race__past(race_line_point(line, index), now) < 0) index--;
    while (index >= first && index < first + 4 &&
           race__past(race_line_point(line, index + 1), now) > 0)
        index++;
    const race_waypoint *point = race_line_point(line, index),
                        *next = race_line_point(line, index + 1);
    double along = race_clamp(race__past(point, now), 0, point->length),
           share = along / point->length;
    double bend = (point->curvature + next->curvature) / 2;
    double left = (now->y - point->pose.y) * point->direction[0] -
                  (now->x - point->pose.x) * point->direction[1] +
                  bend * along * (point->length - along) / 2;
    double drift = now->speed * race_sin(now->heading - point->pose.heading - bend * along);
    double closing = race__closing(line, index, now->speed, left, shift);

    /* An engine car answers its steering late, so it steers for the curvature a little way on. */
    double lead = share + (is_point_mass ? 0 : 0.15 * race_min(now->speed / 20, 1)) * now->speed /
                              point->length;
    const race_waypoint *soon = race_line_point(line, index + (int)lead);
    double curvature =
        race_mix(soon->curvature, race_line_point(line, index + (int)lead + 1)->curvature,
                 lead - floor(lead));
    curvature /= race_max(1 - curvature * left, 0.5);

    /* Worn tyres slow a turn, and the downforce that is lost with the speed slows it further. */
    double worn = race_min(race__grip_left(car, now, 0), race__grip_left(car, now, 1));
    double downforce = (car->downforce[0] + car->downforce[1]) * now->speed * now->speed;
    double pace = sqrt(worn / (1 + (1 - worn) * downforce / (car->mass * car->gravity)));
    pace *= 1 - race_clamp(0.03 * (fabs(left) - 0.5), 0, 0.2);
    double slope = (next->limit * next->limit - point->limit * point->limit) / (2 * point->length);
    double limit = pace * race_mix(point->limit, next->limit, share);
    race_demand demand = {
        slope * pace * pace * race_min(now->speed / limit, 1) + 5 * (limit - now->speed),
        curvature * now->speed * now->speed + (is_point_mass ? 6 : 3.5) * (closing - drift),
        point->ground.friction};
    return demand;
}

/* ---- 5. Handling ---- */

typedef struct race_handling {
    const race_setup *setup;
    /* The rest is for an engine car; in a pair the front axle comes first. Slip is scaled so that
     * a tyre's force over its peak starts with a slope of 1. */
    double sharpness[2][2]; /* scaled slip for a unit of slip: lengthways, sideways */
    double limit[2];        /* the scaled slip at which a tyre counts as at its limit */
    double wheels;          /* where the front wheels point, rad */
    double yaw_rate;        /* in the last tick, rad/s */
    double moment;          /* the yaw moment that a model of two axles does not explain, N m */
    double traction;        /* the share of the pedals that anti-lock and traction control leave */
} race_handling;

/* A tyre's force over its peak at a scaled slip. */
static inline double race__tyre(const race_car *car, int end, double slip) {
    double u = slip / car->tyre_shape[end];
    return race_sin(car->tyre_shape[end] *
                    race_atan(u - car->tyre_curvature[end] * (u - race_atan(u))));
}

/* The scaled slip, up to `most`, at which a tyre gives a share of its peak. */
static inline double race__slip_for(const race_car *car, int end, double share, double most) {
    double slip = race_min(share, most);
    for (int i = 0; i < 12 && slip > 0; i++)
        slip = race_min(slip * share / race__tyre(car, end, slip), most);
    return slip;
}

static inline void race_handling_init(race_handling *handling, const race_setup *setup) {
    const race_car *car = setup->car;
    memset(handling, 0, sizeof *handling);
    handling->setup = setup;
    handling->traction = 1;
    for (int end = 0; end < 2 && car->model != RACE_MODEL_POINT_MASS; end++) {
        double load = car->mass * car->gravity * race__weight_share(car, end);
        handling->sharpness[end][0] = car->slip_stiffness[end] / (car->axle_traction[end] * load);
        handling->sharpness[end][1] = car->cornering_stiffness[end] / (car->axle_grip[end] * load);
        /* A slip angle of more than 0.28 rad is never under control. */
        while (race__tyre(car, end, handling->limit[end]) < 0.97 &&
               handling->limit[end] < 0.28 * handling->sharpness[end][1])
            handling->limit[end] += 0.05;
    }
}

/* The slip, m/s, at which a point mass's tyres give a share of their peak, which is below 1. */
static inline double race__tread_slip(const race_setup *setup, double share) {
    int is_loose = setup->surface == RACE_SURFACE_LOOSE;
    return setup->car->slip_scale * (is_loose ? share / (1 - share) : -race_ln(1 - share));
}

/* Inverts the friction law. Forces are shares of the tyres' peak. */
static inline void race__point_mass(const race_setup *setup, const race_situation *now,
                                    race_demand demand, race_controls *controls) {
    const race_car *car = setup->car;
    double mass = car->mass + now->fuel, peak = car->grip * car->gravity * demand.friction;
    /* More slip would only waste power, and turn a slow car sideways. */
    double slip = race_min(0.35 * now->speed + 0.5, 5.5) / car->slip_scale;
    double most = setup->surface == RACE_SURFACE_LOOSE ? slip / (1 + slip) : 1 - race_exp(-slip);
    double drag = car->drag * now->speed * now->speed * (1 + car->damage_drag * now->damage) / mass;
    double push = race_clamp((demand.forward + drag) / peak, -most, most);
    double side = race_clamp(demand.lateral / peak, -most, most);
    if (push > 0) { /* steering comes before driving, and both take power */
        double wanted = race_min(push, sqrt(most * most - side * side)),
               power = car->power / (mass * peak);
        push = 0;
        for (double step = wanted / 2; step > 1e-4; step /= 2) {
            double force = race_hypot(push + step, side);
            if ((push + step) * now->speed + force * race__tread_slip(setup, force) < power)
                push += step;
        }
    }
    /* Braking shares the grip with steering, or a car that is too fast would stay so. */
    double force = race_max(race_hypot(push, side), 1e-9);
    double scale = race__tread_slip(setup, race_min(force, most)) / force;
    double along = race_max(now->speed + push * scale, 0.1),
           swing = car->max_alpha_rate * setup->tick_length;
    controls->alpha =
        race_clamp(race_atan2(side * scale, along), now->alpha - swing, now->alpha + swing);
    controls->vc = along / race_cos(controls->alpha);
    /* After the flag the host holds a fast car's tread 5% below its speed, so steer more. */
    if (now->laps_to_go <= 0 && now->speed > 24.4)
        controls->alpha = 0.05 * side / sqrt(1.03 - side * side);
}

/* Sets the pedals for a force at the tyres, N, which accelerates the car by `gain`, m/s^2. */
static inline void race__press(const race_car *car, const race_situation *now, double force,
                               double gain, race_controls *controls) {
    int gear = now->gear > 1 ? now->gear - 1 : 0;
    double leverage = 0, ratio = now->gear < 0 ? -car->reverse_ratio : car->gear_ratios[gear];
    for (int end = 0; end < 2; end++) {
        leverage += ratio * car->drive_share[end] / car->wheel_radius[end];
        force += gain * car->axle_inertia[end] / (car->wheel_radius[end] * car->wheel_radius[end]);
    }
    double place = race_clamp(now->rpm / car->max_rpm, 0, 0.9999) * (RACE_TORQUE_POINTS - 1);
    double full =
        race_mix(car->torque[(int)place], car->torque[(int)place + 1], place - floor(place));
    double revs = race_clamp((now->rpm - car->idle_rpm) / (car->max_rpm - car->idle_rpm), 0, 1);
    double shut = race_mix(car->braking_torque[0], car->braking_torque[1], revs);
    force += (shut + gain * car->engine_inertia * leverage) * leverage;
    double opening = race_clamp(force / race_max((full + shut) * leverage, 1), 0, 1);
    double pedal = 1, map = car->engine_maps[gear];
    for (int i = 0; i < 6; i++) { /* Newton's method on the engine map */
        double cubic = (1 - map) * pedal * pedal;
        pedal -= ((map + cubic) * pedal - opening) / race_max(map + 3 * cubic, 1e-6);
    }
    controls->throttle = force > 0 ? pedal : 0;
    controls->brake = race_clamp(-force / (race__brakes(car, 0) + race__brakes(car, 1)), 0, 1);
    controls->gear = 1;
    controls->auto_clutch = controls->auto_gearbox = controls->starter = 1;
}

/* Turns the front wheels towards an angle, rad, and keeps track of where they have got to. */
static inline void race__steer(race_handling *handling, const race_situation *now, double angle,
                               race_controls *controls) {
    const race_car *car = handling->setup->car;
    double reach = car->steer_rate * handling->setup->tick_length;
    controls->steer = race_clamp(angle / car->steer_lock, -1, 1);
    handling->wheels +=
        race_clamp(controls->steer * car->steer_lock - handling->wheels, -reach, reach);
    if (now->pit_phase != RACE_PIT_NONE) handling->wheels = 0;
    handling->yaw_rate = now->yaw_rate;
}

static inline void race__engine_car(race_handling *handling, const race_situation *now,
                                    race_demand demand, race_controls *controls) {
    const race_car *car = handling->setup->car;
    double tick = handling->setup->tick_length, mass = car->mass + now->fuel;
    double to_front = car->axle_distance[0], to_rear = car->axle_distance[1],
           wheelbase = to_front + to_rear;
    double forward = now->speed * race_cos(now->alpha), left = -now->speed * race_sin(now->alpha);
    double resistance =
        car->drag * forward * forward + car->rolling_resistance * mass * car->gravity;
    double transfer =
        (mass * now->forward_acceleration + resistance) * car->centre_of_gravity_height / wheelbase;
    double push = mass * demand.forward + resistance, way = push > 0 ? 1 : -1;

    /* What each axle does now, and how much push its traction circle has room for. */
    double course[2] = {race_atan2(left + to_front * now->yaw_rate, race_max(forward, 1)),
                        race_atan2(left - to_rear * now->yaw_rate, race_max(forward, 1))};
    double peak[2], along[2], across[2];
    int slipping = 0;
    for (int end = 0; end < 2; end++) {
        double load = mass * car->gravity * race__weight_share(car, end) +
                      car->downforce[end] * forward * forward;
        double angle = (end ? 0 : handling->wheels) - course[end], limit = handling->limit[end];
        double hub = forward * race_cos(angle) / race_cos(course[end]);
        double per_speed = 1 / race_max(fabs(hub), 2);
        double spin = (now->wheel_speed[end] - hub) * per_speed * handling->sharpness[end][0];
        double slide = angle * fabs(hub) * per_speed * handling->sharpness[end][1];
        double slip = race_max(race_hypot(spin, slide), 1e-9);
        double secant = race__tyre(car, end, slip) / slip;
        double friction = demand.friction * race__grip_left(car, now, end);
        peak[end] = friction * race__peak(car, end, load + (end ? transfer : -transfer));
        along[end] = spin * secant;
        across[end] = slide * secant;
        /* On four wheels a slow car's treads tremble, which is not wheelspin. */
        if (car->chassis != RACE_CHASSIS_FOUR_WHEEL || fabs(now->wheel_speed[end] - hub) > 1.5)
            slipping |= slip > 1.3 * limit && fabs(spin) > 0.5 * limit;
        double hold = (end ? 0.93 : 0.97) * friction * race__peak(car, end, load);
        double side = fabs(across[end] * peak[end]);
        if (car->chassis == RACE_CHASSIS_FOUR_WHEEL && way > 0) /* a bump may have taken its grip */
            side = race_max(side, fabs(demand.lateral) * mass * race__weight_share(car, end));
        side = race_min(side, (way > 0 ? 0.995 : 0.92) * hold);
        push = way * race_min(fabs(push), race__room(car, end, load, hold, side, way));
    }
    /* Anti-lock and traction control: ease the pedal if a wheel locks or spins in spite of that. */
    handling->traction =
        race_clamp(slipping ? 0.8 * handling->traction : handling->traction + 3 * tick, 0.1, 1);
    push *= handling->traction;
    race__press(car, now, push, (push - resistance) / mass, controls);
    if (now->speed < 1 && demand.forward <= 0) controls->throttle = 0, controls->brake = 0.3;

    /* The yaw rate that gives the sideways acceleration soon, but never lets the rear slide too
     * far. */
    double speed = race_max(now->speed, 0.1),
           widest = handling->limit[1] / handling->sharpness[1][1];
    double spin_up = car->yaw_inertia * (now->yaw_rate - handling->yaw_rate) / tick; /* N m */
    double settled = now->lateral_acceleration - spin_up / (mass * to_front);
    double stiffness = peak[1] * handling->sharpness[1][1] / (mass * race__weight_share(car, 1));
    double lead = race_clamp(6 * speed / stiffness - 1, 0, 3),
           holding = now->lateral_acceleration / speed + 4 * course[1];
    double yaw_rate = race_clamp((demand.lateral + lead * (demand.lateral - settled)) / speed,
                                 holding - 4 * widest, holding + 4 * widest);
    /* On four wheels a differential resists the turn, and bumps change the loads. */
    double yawing = to_front * across[0] * peak[0] - to_rear * across[1] * peak[1];
    handling->moment = race_mix(handling->moment, spin_up - yawing, 8 * tick);
    if (car->chassis != RACE_CHASSIS_FOUR_WHEEL || now->speed < 7) handling->moment = 0;
    /* The front tyres must balance the rear ones and give that yaw. Their angle counts from where
     * the axle is going, so the car steers into a slide. At a crawl they point along the turn. */
    double turning = 14 * car->yaw_inertia * (yaw_rate - now->yaw_rate) - handling->moment;
    double front = (to_rear * across[1] * peak[1] + turning) / (to_front * peak[0]);
    double total = race_max(race_hypot(along[0], front), 1e-9);
    double angle = race__slip_for(car, 0, total, handling->limit[0]) * front /
                   (total * handling->sharpness[0][1]);
    double pointed = race_atan(wheelbase * demand.lateral / (speed * speed));
    race__steer(handling, now,
                race_mix(pointed, course[0] + angle, race_clamp((speed - 3) / 4, 0, 1)), controls);
}

/* Sets the controls that come closest to a demand. Steering comes before driving. */
static inline void race_handling_drive(race_handling *handling, const race_situation *now,
                                       race_demand demand, race_controls *controls) {
    if (handling->setup->car->model == RACE_MODEL_POINT_MASS)
        race__point_mass(handling->setup, now, demand, controls);
    else race__engine_car(handling, now, demand, controls);
}

/* Sets the controls for manoeuvring at a low `speed`, m/s, negative in reverse, that turn the nose
 * towards a direction `turn` rad to its left. */
static inline void race_handling_crawl(race_handling *handling, const race_situation *now,
                                       double speed, double turn, race_controls *controls) {
    const race_car *car = handling->setup->car;
    if (car->model == RACE_MODEL_POINT_MASS) {
        /* It faces the way that it moves, so it slips its tread towards the wanted velocity. */
        double along = speed * race_cos(turn + now->alpha) - now->speed,
               across = speed * race_sin(turn + now->alpha);
        double most = race_min(now->to_left, now->to_right) < 0 ? 2.5 : 0.8;
        double scale = most / race_max(race_hypot(along, across), 2.5),
               tread = now->speed + along * scale;
        double way = tread < 0 ? -1 : 1;
        controls->alpha = race_atan2(way * across * scale, way * tread);
        controls->vc = way * race_hypot(tread, across * scale);
        return;
    }
    double way = speed < 0 ? -1 : 1, rolling = way * now->speed * race_cos(now->alpha);
    double spin = race_max(fabs(now->wheel_speed[0]), fabs(now->wheel_speed[1])) - now->speed;
    double gain = race_clamp(2 * (fabs(speed) - rolling), -6, 5) / race_max(spin, 1);
    race__press(car, now, (car->mass + now->fuel) * gain, gain, controls);
    controls->gear = (int32_t)way;
    if (speed == 0 || rolling < -0.5)
        controls->gear = 0, controls->throttle = 0, controls->brake = 1;
    race__steer(handling, now, controls->gear * 1.5 * turn, controls);
}

/* ---- 6. Recovery ---- */

/* Start it all zero. */
typedef struct race_recovery {
    int way;            /* 0 while racing, 1 going forward, -1 reversing */
    int tries;          /* how often it has backed away from what holds it up */
    double since;       /* when it began to go that way, s */
    double moved, x, y; /* when and where the car last moved */
    double road;        /* the direction of the road, rad */
} race_recovery;

/* Takes over when the car has spun, is stranded off the road or gets nowhere. It turns the car
 * round in as many moves as it needs, and backs away from what is in the way to try beside it.
 * Returns whether it has set the controls. Call it in every tick. */
static inline int race_recovery_drive(race_recovery *recovery, race_handling *handling,
                                      const race_situation *now, race_controls *controls) {
    const race_car *car = handling->setup->car;
    int steers = car->model != RACE_MODEL_POINT_MASS, in_pits = now->pit_phase != RACE_PIT_NONE;
    if (in_pits || now->time <= 0 || race_hypot(now->x - recovery->x, now->y - recovery->y) > 1)
        recovery->moved = now->time, recovery->x = now->x, recovery->y = now->y;
    double room = race_min(now->to_left, now->to_right);
    int stuck = now->time - recovery->moved > (recovery->way ? 2 : 3);
    int spun = now->forward_speed < -0.1 * now->speed - 0.1 ||
               (steers && fabs(now->alpha) > 1 && now->speed > 1);
    if (now->speed > 0.1)
        recovery->road = now->heading - race_atan2(now->lateral_speed, now->forward_speed);
    else if (now->tick == 0) recovery->road = now->heading;
    if (in_pits || !(recovery->way || stuck || spun || room < (now->speed < 6 ? 0 : -3)))
        return recovery->way = 0;

    /* It makes for the middle of the road, and after each try for another place across it. */
    const double places[] = {0.5, 0.85, 0.15, 0.65, 0.35};
    double sideways = race_mix(-now->to_right, now->to_left, places[recovery->tries % 5]);
    double angle = race_wrap_angle(now->heading + now->alpha - recovery->road);
    double aim = race_atan(race_clamp(sideways / car->length, -1.2, 1.2)),
           turn = race_wrap_angle(aim - angle);
    double spent = now->time - recovery->since;
    int way = recovery->way ? recovery->way : 1;
    int cornered = steers && spent > 1 && fabs(turn) > 1 && fabs(race_sin(angle)) > 0.4 &&
                   (way * angle > 0 ? now->to_left : now->to_right) < car->length / 2;
    if (stuck && way > 0) recovery->tries++;
    if (stuck || cornered || (way < 0 && spent > (fabs(turn) < 0.5 || !steers ? 3 : 6))) way = -way;
    if (way != recovery->way) recovery->since = recovery->moved = now->time;
    else if (way > 0 && room > 1 && fabs(angle) < 0.6 && now->forward_speed > 3 &&
             (!recovery->tries || spent > 5))
        return recovery->way = recovery->tries = 0;
    recovery->way = way;

    race_demand slowing = {-8, race_clamp(10 * turn, -5, 5), 0.8};
    if (way < 0 && !steers) race_handling_crawl(handling, now, 3, RACE_PI - aim - angle, controls);
    else if (now->speed > 9 && spun) race_handling_crawl(handling, now, 0, 0, controls);
    else if (now->speed > 9) race_handling_drive(handling, now, slowing, controls);
    else
        race_handling_crawl(handling, now, way * (way > 0 && fabs(turn) < 0.5 ? 7 : 3.5), turn,
                            controls);
    return 1;
}

/* ---- 7. Fuel ---- */

typedef struct race_fuel_plan {
    const race_setup *setup;
    double driven, burnt;  /* so far, m and kg. The first guess counts as a short drive. */
    double distance, fuel; /* in the last tick */
} race_fuel_plan;

/* `lap_fuel` is what a lap should burn, kg, such as a line's. With 0 the tank starts full. */
static inline void race_fuel_plan_init(race_fuel_plan *plan, const race_setup *setup,
                                       double lap_fuel) {
    memset(plan, 0, sizeof *plan);
    plan->setup = setup;
    plan->driven = lap_fuel > 0 ? setup->track->length / 4 : 0;
    plan->burnt = lap_fuel / 4;
}

/* Asks for the fuel to start with, and for a stop at the last entry before the tank would run dry
 * or when the car is badly damaged. It stops as seldom as it can, and shares the fuel evenly
 * between the stops. Call it in every tick. */
static inline void race_fuel_plan_serve(race_fuel_plan *plan, const race_situation *now,
                                        race_controls *controls) {
    const race_track *track = plan->setup->track;
    const race_car *car = plan->setup->car;
    /* The starting fuel comes after tick 0. */
    if (now->tick > 1 && now->pit_phase == RACE_PIT_NONE) {
        plan->driven += race_gap(track, plan->distance, now->distance);
        plan->burnt += race_max(plan->fuel - now->fuel, 0);
    }
    plan->distance = now->distance;
    plan->fuel = now->fuel;
    /* What has gone into the car's speed is not used up yet. */
    double in_motion = car->mass * now->speed * now->speed / 2 * car->fuel_per_joule;
    double rate = race_max(plan->burnt - in_motion, 0) / race_max(plan->driven, 1);
    double lap = (now->tick == 0 ? 1.2 : 1.05) * rate * track->length;
    double laps = now->laps_to_go - now->distance / track->length, need = lap * (laps + 0.3);
    double stint = need / (floor(need / car->tank) + 1);
    double load = race_min(race_min(need, stint + lap), car->tank);
    if (now->tick == 0)
        controls->fuel = lap > 0 ? race_max(track->pits.speed > 0 ? load : need, 1) : 0;
    if (now->tick == 0 || track->pits.speed == 0 ||
        race_ahead(track, track->pits.entry, now->distance) > 30)
        return;
    int wrecked = now->damage > 0.7 * car->max_damage && laps > 2;
    if (!wrecked && now->fuel > lap * race_min(laps, 1 + 600 / track->length))
        return; /* 600 m to the box */
    controls->request_pit = 1;
    controls->fuel = race_max(load - now->fuel, 0);
    double free_repairs = controls->fuel / car->refuel_rate / car->repair_time;
    controls->repair = (uint32_t)(wrecked ? now->damage : race_min(now->damage, free_repairs));
}

/* ---- 8. Basics ---- */

typedef struct race_basics {
    race_handling handling;
    race_recovery recovery;
    race_fuel_plan fuel;
} race_basics;

/* `lap_fuel` is as for race_fuel_plan_init. */
static inline void race_basics_init(race_basics *basics, const race_setup *setup, double lap_fuel) {
    memset(basics, 0, sizeof *basics);
    race_handling_init(&basics->handling, setup);
    race_fuel_plan_init(&basics->fuel, setup, lap_fuel);
}

/* Sets all the controls of a tick from a demand. */
static inline void race_basics_drive(race_basics *basics, const race_situation *now,
                                     race_demand demand, race_controls *controls) {
    if (!race_recovery_drive(&basics->recovery, &basics->handling, now, controls))
        race_handling_drive(&basics->handling, now, demand, controls);
    race_fuel_plan_serve(&basics->fuel, now, controls);
}

#endif
