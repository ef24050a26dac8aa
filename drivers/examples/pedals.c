/* A driver for `race` that takes a car with pedals along the centre line and slows for the turns.
 *
 * Units are SI, and whatever is sideways is positive to the left. race.h describes all that a
 * driver sees, and race_kit.h is a toolbox for going faster. Each car gets its own copy of the
 * library, so static variables are safe. */

#include <math.h>

#include "race.h"

static const race_track *track;
static const race_car *car;
static double grip; /* the acceleration that it corners and brakes with, m/s² */

static double clamp(double value, double low, double high) { return fmin(fmax(value, low), high); }

/* The highest speed from which it can slow for every turn in the next 600 m, m/s. */
static double safe_speed(const race_situation *now) {
    const race_segment *segment = RACE_ITEM(race_segment, track->segments, now->segment);
    double limit = 1e6, start = now->to_end - segment->length - 0.3 * now->speed;
    for (; start < 600; segment = RACE_ITEM(race_segment, track->segments, segment->next)) {
        double radius = 1 / fmax(fabs(segment->curvature), 1e-4);
        limit = fmin(limit, grip * segment->friction * (radius + 2 * fmax(start, 0)));
        start += segment->length;
    }
    return sqrt(limit);
}

/* Called once before the start. The values come in the order of `parameters` below. */
static int32_t create(const race_setup *setup, void **state) {
    (void)state;
    track = setup->track;
    car = setup->car;
    grip = RACE_ITEM(race_value, setup->values, 0)->number * car->grip * car->gravity;
    return RACE_OK;
}

/* Called every tick. */
static int32_t drive(void *state, const race_situation *now, race_controls *controls) {
    (void)state;
    /* The curvature that follows the turn and returns to the centre line, 1/m. */
    double speed = fmax(now->speed, 8);
    double back = clamp(now->offset, -2, 2) + 2 * now->lateral_speed;
    double curvature = now->ahead[0].curvature - back / (speed * speed);

    /* Point the wheels along it, and further while the nose turns too slowly. That also steers
     * into a slide. */
    double wheelbase = car->axle_distance[0] + car->axle_distance[1];
    double angle = wheelbase * curvature + 0.3 * (now->speed * curvature - now->yaw_rate);
    controls->steer = angle / car->steer_lock;

    /* There is no traction control or anti-lock, so ease the pedals while a wheel slips. */
    const double *tread = now->wheel_speed;
    double slip = fmax(fabs(tread[0] - now->speed), fabs(tread[1] - now->speed));
    double pedal = clamp(0.5 * (safe_speed(now) - now->speed), -1, 1);
    pedal *= clamp(1.2 - slip / (0.5 + 0.04 * speed), 0.2, 1);
    controls->throttle = fmax(pedal, 0);
    controls->brake = fmax(-pedal, 0);

    /* The car works its own clutch and gears. */
    controls->gear = 1;
    controls->auto_clutch = controls->auto_gearbox = controls->starter = 1;
    return RACE_OK;
}

static const race_parameter parameters[] = {
    {.name = "grip", .help = "The share of the grip to use", .preset = 0.55, .min = 0.1, .max = 1},
};

const race_driver *race_driver_entry(void) {
    static const race_driver driver = {
        .size = sizeof driver,
        .abi_version = RACE_ABI_VERSION,
        .name = "example",
        .description = "Takes a car with pedals along the centre line",
        .flags = RACE_DRIVES_ENGINE_CAR,
        .parameters = {parameters, sizeof parameters / sizeof *parameters, sizeof *parameters},
        .create = create,
        .drive = drive,
    };
    return &driver;
}
