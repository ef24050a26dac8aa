/* A dragster driver for `race` that shifts up at a set engine speed. It is both C and C++.
 *
 * It takes over 6 s, and 5.57 s is possible. In second, third and fourth gear the engine answers
 * only in every second, fourth and eighth phase. While the clutch is held the speed stands still,
 * but the engine revs by 3 a step. */

#include <string.h>

#include "race.h"

static uint32_t shift_point;

/* Called once before each run. The values come in the order of `parameters` below. */
static int32_t create(const race_setup *setup, void **state) {
    (void)state;
    shift_point = (uint32_t)RACE_ITEM(race_value, setup->values, 0)->number;
    return RACE_OK;
}

/* Called for each step of the countdown and the run. */
static int32_t step(void *state, const race_dragster_situation *now, race_dragster_controls *buttons) {
    (void)state;
    if (now->step <= 0) {
        /* Rev up, and hold the clutch so that releasing it in step 1 engages first gear. */
        buttons->throttle = now->step > -5;
        buttons->clutch = 1;
    } else {
        /* The engine blows at 32, and can rise by 3 in a step. Releasing the clutch shifts up. */
        int can_shift = now->gear >= 1 && now->gear <= 3 && !now->clutch;
        buttons->throttle = now->engine_speed <= 28;
        buttons->clutch = can_shift && now->engine_speed >= shift_point;
    }
    return RACE_OK;
}

static const void *get_extension(const char *id) {
    static const race_dragster dragster = {sizeof dragster, 0, step};
    return strcmp(id, "race.dragster/1") == 0 ? &dragster : NULL;
}

static const race_parameter parameters[] = {
    {"shift", "The engine speed to shift at", 27, 1, 29, RACE_PARAMETER_NUMBER, 0},
};

const race_driver *race_driver_entry(void) {
    static race_driver driver;
    driver.size = sizeof driver;
    driver.abi_version = RACE_ABI_VERSION;
    driver.name = "example";
    driver.description = "Dragster: shifts up at a set engine speed";
    driver.parameters.items = parameters;
    driver.parameters.count = sizeof parameters / sizeof *parameters;
    driver.parameters.stride = sizeof *parameters;
    driver.create = create;
    driver.get_extension = get_extension;
    return &driver;
}
