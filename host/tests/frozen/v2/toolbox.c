/* A driver for `race` that takes the racing line in any car. race_kit.h describes its parts. */

#include "race_kit.h"

static race_line line;
static race_basics basics;

static int32_t create(const race_setup *setup, void **state) {
    (void)state;
    double grip = RACE_ITEM(race_value, setup->values, 0)->number;
    double margin = RACE_ITEM(race_value, setup->values, 1)->number;
    int32_t status = race_line_plan(&line, setup, grip, margin);
    race_basics_init(&basics, setup, line.lap_fuel);
    return status;
}

static int32_t drive(void *state, const race_situation *now, race_controls *controls) {
    (void)state;
    const race_car *car = line.grip.car;
    race_demand demand = race_line_follow(&line, now, 0);
    /* It never overtakes: it keeps its distance from any car in its lane. */
    for (uint32_t i = 0; i < now->nearby.count; i++) {
        const race_nearby *other = RACE_SPAN_ITEM(race_nearby, now, nearby, i);
        double gap = other->ahead - 1.5 * car->length - 0.2 * now->speed;
        if (fabs(other->to_left - now->to_left) < 1.5 * car->width)
            demand.forward = race_min(demand.forward, gap + 3 * (other->speed - now->speed));
    }
    race_basics_drive(&basics, now, demand, controls);
    return RACE_OK;
}

static void destroy(void *state) {
    (void)state;
    race_line_free(&line);
}

static const race_parameter parameters[] = {
    {.name = "grip", .help = "The share of the grip to use", .preset = 1, .min = 0.3, .max = 1},
    {.name = "margin", .help = "More room to keep from the edges, m", .max = 3},
};

const race_driver *race_driver_entry(void) {
    static const race_driver driver = {
        .size = sizeof driver,
        .abi_version = RACE_ABI_VERSION,
        .name = "toolbox",
        .description = "Takes the racing line",
        .flags = RACE_DRIVES_POINT_MASS | RACE_DRIVES_ENGINE_CAR,
        .parameters = {parameters, sizeof parameters / sizeof *parameters, sizeof *parameters},
        .create = create,
        .drive = drive,
        .destroy = destroy,
    };
    return &driver;
}
