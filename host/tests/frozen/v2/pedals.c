/* Follows the centre line in an engine car. It uses only what version 1 of race.h has. */
#include "race.h"

static int32_t create(const race_setup *setup, void **state) {
    (void)setup;
    *state = 0;
    return RACE_OK;
}

static int32_t drive(void *state, const race_situation *now, race_controls *out) {
    (void)state;
    out->steer = 6 * now->ahead[0].curvature - 0.05 * now->offset - 0.08 * now->lateral_speed;
    out->throttle = 0.2 * (14 - now->speed);
    out->gear = out->auto_clutch = out->auto_gearbox = 1;
    out->request_pit = now->laps_done == 0;
    return RACE_OK;
}

static void destroy(void *state) {
    (void)state;
}

const race_driver *race_driver_entry(void) {
    static const race_driver driver = {
        .size = sizeof driver,
        .abi_version = RACE_ABI_VERSION,
        .name = "pedals",
        .flags = RACE_DRIVES_ENGINE_CAR,
        .create = create,
        .drive = drive,
        .destroy = destroy,
    };
    return &driver;
}
