/* A driver for `race` that follows the centre line and slows for the turns.
 *
 * Units are SI, and whatever is sideways is positive to the left. race.h describes all that a
 * driver sees, and race_kit.h is a toolbox for going faster. Each car gets its own copy of the
 * library, so static variables are safe. */

#include <math.h>

#include "race.h"

static const race_track *track;
static double grip; /* the acceleration that it corners and brakes with, m/s² */

static double clamp(double value, double low, double high) { return fmin(fmax(value, low), high); }

/* The highest speed from which it can slow for every turn ahead, m/s. */
static double safe_speed(const race_situation *now) {
    const race_segment *segment = RACE_ITEM(race_segment, track->segments, now->segment);
    double limit = grip / fmax(fabs(segment->curvature), 1e-4); /* a speed squared */
    for (double distance = now->to_end; 2 * grip * distance < limit; distance += segment->length) {
        segment = RACE_ITEM(race_segment, track->segments, segment->next);
        limit = fmin(limit, grip / fmax(fabs(segment->curvature), 1e-4) + 2 * grip * distance);
    }
    return sqrt(limit);
}

/* Called once before the start. The values come in the order of `parameters` below. */
static int32_t create(const race_setup *setup, void **state) {
    (void)state;
    track = setup->track;
    grip = RACE_ITEM(race_value, setup->values, 0)->number * setup->car->grip * setup->car->gravity;
    return RACE_OK;
}

/* Called every tick. */
static int32_t drive(void *state, const race_situation *now, race_controls *controls) {
    (void)state;
    if (now->forward_speed < 0) {
        controls->vc = -5; /* going the wrong way: reverse */
        return RACE_OK;
    }
    /* The sideways acceleration that follows the turn and returns to the centre line, m/s². */
    double turning = now->speed * now->speed * now->ahead[0].curvature;
    double sideways = turning - clamp(now->offset, -5, 5) - 2 * now->lateral_speed;

    /* The tyres push the way that they slip: alpha points the nose off the path to make them slip
     * sideways, and vc turns the tread faster or slower than the ground. */
    controls->alpha = clamp(sideways / 10, -1.5, 1.5) / fmax(now->speed, 5);
    controls->vc = now->speed + clamp(safe_speed(now) - now->speed, -1, 0.5);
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
        .description = "Follows the centre line and slows for the turns",
        .flags = RACE_DRIVES_POINT_MASS,
        .parameters = {parameters, sizeof parameters / sizeof *parameters, sizeof *parameters},
        .create = create,
        .drive = drive,
    };
    return &driver;
}
