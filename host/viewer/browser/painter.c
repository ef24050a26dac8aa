/* A test driver with a hostile name. It logs, and draws every kind of shape. */
#include "race.h"

#ifndef LAYER
#define LAYER "paint"
#endif
#ifndef SPEED
#define SPEED 20.0
#endif
/* How far to the left of the centre line it drives, m. */
#ifndef LANE
#define LANE 0.0
#endif

static const race_host *host;

static int32_t create(const race_setup *setup, void **state) {
    (void)state;
    host = setup->host;
    return RACE_OK;
}

static void draw(uint32_t kind, const char *layer, const char *text, const race_situation *now, double value) {
    race_shape shape = {sizeof shape, kind, layer, text, now->x, now->y, now->x + 9, now->y, value, 0xff00ff, 0};
    host->draw(host->context, &shape);
}

static int32_t drive(void *state, const race_situation *now, race_controls *controls) {
    (void)state;
#ifdef CRASH_TICK
    if (now->tick == CRASH_TICK) *(volatile int *)0 = 0;
#endif
    if (now->tick == 100) host->log(host->context, "</script><b>tick 100</b>");
    draw(RACE_SHAPE_LINE, LAYER, 0, now, 0);
    draw(RACE_SHAPE_CIRCLE, LAYER, 0, now, 12);
    draw(RACE_SHAPE_TEXT, LAYER, "here", now, 0);
    draw(RACE_SHAPE_PLOT, "<i>values</i>", "tick", now, (double)now->tick);
    draw(RACE_SHAPE_PLOT, "<i>values</i>", "tiny", now, 5e-7);
    controls->alpha = -0.02 * (now->offset - LANE) - now->lateral_speed / now->speed;
    controls->vc = SPEED;
    return RACE_OK;
}

static void destroy(void *state) { (void)state; }

static const race_driver painter = {
    .size = sizeof painter,
    .abi_version = RACE_ABI_VERSION,
    .name = "<img src=x onerror=alert(1)>",
    .author = "",
    .description = "",
    .flags = RACE_DRIVES_POINT_MASS,
    .create = create,
    .drive = drive,
    .destroy = destroy,
};

const race_driver *race_driver_entry(void) { return &painter; }
