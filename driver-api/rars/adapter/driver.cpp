/* The driver's table, and the order in which a robot is called. The build defines RARS_FUNCTION or
 * RARS_FACTORY as the symbol of the robot's entry point. */

#include <setjmp.h>

#include <new>

#include "adapter.h"

/* A table must have its name before there is a track, but a robot tells its name only on one. So the
 * build links twice. The first library has no name here, and logs what the robot says of itself. */
extern "C" const char race_rars_name[], race_rars_author[], race_rars_description[];
extern "C" const unsigned race_rars_colour;

/* The library's static initialisers. The build hides them from the loader, so that they run when
 * the robot has a track and a working folder, and can fail as any call can. */
extern "C" void (*const race_rars_initialisers[])(), (*const race_rars_initialisers_end[])();
/* Runs the static destructors of the library that `__dso_handle` stands for, each only once. */
extern "C" void __cxa_finalize(void*);
extern "C" void* __dso_handle __attribute__((visibility("hidden")));

namespace race_rars {

#ifdef RARS_FACTORY
Driver* make_robot() __asm__(RARS_FACTORY);
#else
con_vec call_robot(situation&) __asm__(RARS_FUNCTION);
#endif

namespace {

/* For how many ticks on end a robot's NaN is taken as "carry on". Then the host retires the car. */
const int NAN_PATIENCE = 100;
/* Beyond any meaningful angle, speed or load. */
const double VAST = 1e6;

const race_setup* setup;
situation seen;
con_vec reply;
Driver* robot;
char announced_name[64];
int nan_ticks;

jmp_buf way_out;
bool in_robot;

/* Runs the robot's code, and turns an exit or an exception into a status. */
int32_t guarded(void (*call)()) {
    if (_setjmp(way_out)) return RACE_FAILED;
    in_robot = true;
    try {
        call();
    } catch (...) {
        setup->host->explain(setup->host->context, "the robot threw an exception");
        in_robot = false;
        return RACE_FAILED;
    }
    in_robot = false;
    return RACE_OK;
}

/* A robot builds its reply in the place that its caller gives, and may leave members unset. So that
 * place is cleared, and the reply is constructed right there: an assignment would use a temporary. */
void* cleared_reply() {
    memset(&reply, 0, sizeof reply);
    /* Otherwise the compiler may drop the clearing, since a new object replaces the old one. */
    __asm__ volatile("" : : "r"(&reply) : "memory");
    return &reply;
}

#ifdef RARS_FACTORY
void introduce() {
    clear_stack();
    robot = make_robot();
    if (!robot) give_up("the robot's factory returned nothing");
    robot->init(id_of(*setup, setup->car_index));
}

void step() {
    clear_stack();
    new (cleared_reply()) con_vec(robot->drive(seen));
}
#else
void step() {
    clear_stack();
    new (cleared_reply()) con_vec(call_robot(seen));
}

void introduce() {
    make_dummy(seen, *setup);
    step();
}
#endif

void start() {
    for (void (*const* next)() = race_rars_initialisers; next < race_rars_initialisers_end; next++) {
        clear_stack();
        (*next)();
    }
    introduce();
}

void dismiss() { delete robot; }

void destroy_statics() { __cxa_finalize(&__dso_handle); }

/* Static destructors run here too, while the files that they write still go to this car's folder. */
void destroy(void*) {
    guarded(dismiss);
    /* After one that calls exit, the rest are still to run. None runs twice, so this ends. */
    while (guarded(destroy_statics) != RACE_OK) {}
    free_track();
}

/* Logs a text of any encoding as `rars key HEX`. */
void tell(const char* key, const char* text) {
    char line[500];
    int length = snprintf(line, sizeof line, "rars %s ", key);
    for (; text && *text && length + 3 < int(sizeof line); text++) {
        length += snprintf(line + length, 3, "%02x", (unsigned char)*text);
    }
    setup->host->log(setup->host->context, line);
}

void tell_identity() {
    if (!robot) return tell("name", announced_name);
    char colour[16];
    snprintf(colour, sizeof colour, "%d", robot->m_iNoseColor ? robot->m_iNoseColor : robot->m_iTailColor);
    tell("name", robot->m_sName ? robot->m_sName : robot->m_sName2);
    tell("colour", colour);
    tell("author", robot->m_sAuthor);
    tell("description", robot->m_sDescription);
}

double bounded(double value, double if_nan) {
    return value != value ? if_nan : value > VAST ? VAST : value < -VAST ? -VAST : value;
}

/* Any member of the reply may hold any bits. */
void obey(const race_situation& now, race_controls& controls) {
    const bool lost = reply.alpha != reply.alpha || reply.vc != reply.vc;
    nan_ticks = lost && now.pit_phase == RACE_PIT_NONE ? nan_ticks + 1 : 0;
    const bool patient = nan_ticks <= NAN_PATIENCE;
    controls.alpha = bounded(reply.alpha, patient ? 0 : NAN);
    controls.vc = bounded(reply.vc * FOOT, patient ? now.speed : NAN);
    controls.fuel = bounded(reply.fuel_amount, 0) * POUND_OF_FUEL;
    controls.request_pit = reply.request_pit == 1;
    controls.repair = reply.repair_amount > 0 ? reply.repair_amount : 0;
    controls.side_vision = seen.side_vision != 0;
}

int32_t create(const race_setup* given, void**) {
    setup = given;
    random_state = setup->seed;
    set_date(setup->seed);
    /* With data files, the host makes a private copy of them the working folder. */
    if (!setup->data_folder && setup->scratch_folder) home = setup->scratch_folder;
    describe_track(*setup->track);
    set_globals(*setup);
    const int32_t status = guarded(start);
    if (status == RACE_OK && !*race_rars_name) tell_identity();
    if (status != RACE_OK) destroy(0);
    return status;
}

int32_t drive(void*, const race_situation* now, race_controls* controls) {
    advance_clock(setup->tick_length);
    update_cars(*setup);
    observe(seen, *setup, *now);
    const int32_t status = guarded(step);
    obey(*now, *controls);
    return status;
}

} // namespace

/* Abandons the call of the robot. Returns only if none is under way. */
void give_up(const char* reason) {
    if (!in_robot) return;
    in_robot = false;
    /* It may have been left in any state, so its destructor must not run. */
    robot = 0;
    setup->host->explain(setup->host->context, reason);
    _longjmp(way_out, 1);
}

} // namespace race_rars

/* A robot that ends the program only retires its car, even in the race's own process. */
extern "C" void __real_exit(int);
extern "C" void __wrap_exit(int status) {
    char reason[64];
    snprintf(reason, sizeof reason, "the robot called exit(%d)", status);
    race_rars::give_up(reason);
    __real_exit(status);
}

extern "C" void __real___assert_fail(const char*, const char*, unsigned, const char*);
extern "C" void __wrap___assert_fail(const char* claim, const char* file, unsigned line,
                                     const char* function) {
    char reason[256];
    snprintf(reason, sizeof reason, "the robot's assertion on line %u failed: %s", line, claim);
    race_rars::give_up(reason);
    __real___assert_fail(claim, file, line, function);
}

#ifdef RARS_FACTORY
/* A class has its name in a member, and what it passes here may be rubbish. */
RARS_WEAK void my_name_is(const char*) {}
#else
RARS_WEAK void my_name_is(const char* name) {
    using race_rars::announced_name;
    if (name && !*announced_name) strncpy(announced_name, name, sizeof announced_name - 1);
}
#endif

const race_driver* race_driver_entry(void) {
    static race_driver table;
    table.size = sizeof table;
    table.abi_version = RACE_ABI_VERSION;
    table.name = *race_rars_name ? race_rars_name : "robot";
    table.author = race_rars_author;
    table.description = race_rars_description;
    table.colour = race_rars_colour;
    table.flags = RACE_DRIVES_POINT_MASS | RACE_WATCHES_FIELD;
    table.create = race_rars::create;
    table.drive = race_rars::drive;
    table.destroy = race_rars::destroy;
    return &table;
}
