/* Drives at the sum of four speeds, each of which reaches it in a different way, and tries to
 * create the file MARKER, which confinement forbids. */

#include <stdio.h>
#include <stdlib.h>

#include "race.h"

static double speed;

static double read_number(const race_host *host, const char *name) {
    uint64_t length;
    const uint8_t *text = host->read_data(host->context, name, &length);
    return text ? atof((const char *)text) : 0;
}

static int32_t create(const race_setup *setup, void **state) {
    (void)state;
    FILE *marker = fopen(MARKER, "w");
    if (marker) fclose(marker);
    speed = RACE_ITEM(race_value, setup->values, 0)->number +
            atof(RACE_ITEM(race_value, setup->values, 1)->text) + read_number(setup->host, "file") +
            read_number(setup->host, "deep/speed.txt");
    setup->host->log(setup->host->context, "ready");
    return RACE_OK;
}

static int32_t drive(void *state, const race_situation *now, race_controls *controls) {
    (void)state;
    controls->alpha = -0.02 * now->offset - now->lateral_speed / (now->speed + 1);
    controls->vc = speed;
    return RACE_OK;
}

static const race_parameter parameters[] = {
    {.name = "number", .preset = 1, .max = 50},
    {.name = "text", .kind = RACE_PARAMETER_TEXT},
    {.name = "file", .kind = RACE_PARAMETER_FILE},
};

const race_driver *race_driver_entry(void) {
    static const race_driver driver = {
        .size = sizeof driver,
        .abi_version = RACE_ABI_VERSION,
        .name = "courier",
        .flags = RACE_DRIVES_POINT_MASS,
        .parameters = {parameters, sizeof parameters / sizeof *parameters, sizeof *parameters},
        .create = create,
        .drive = drive,
    };
    return &driver;
}
