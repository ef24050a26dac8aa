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
typedef void (*rars_initialiser)();
#ifdef _WIN32
/* The linker sorts sections by name, and the build names theirs .data$01. */
rars_initialiser race_rars_initialisers[1] __attribute__((section(".data$00"))) = {0};
rars_initialiser race_rars_initialisers_end[1] __attribute__((section(".data$02"))) = {0};
#elif defined(__APPLE__)
extern rars_initialiser race_rars_initialisers[] __asm__("section$start$__DATA$__rars_init");
extern rars_initialiser race_rars_initialisers_end[] __asm__("section$end$__DATA$__rars_init");
#else
extern "C" const rars_initialiser race_rars_initialisers[], race_rars_initialisers_end[];
#endif

#ifdef _WIN32
#define RARS_SETJMP setjmp
#define RARS_LONGJMP longjmp
#else
/* These leave the mask of signals alone, which would take a system call. */
#define RARS_SETJMP _setjmp
#define RARS_LONGJMP _longjmp
/* Runs the static destructors of the library that `__dso_handle` stands for, each only once. */
extern "C" void __cxa_finalize(void*);
extern "C" void* __dso_handle __attribute__((visibility("hidden")));
#endif

#ifdef __APPLE__
#define RARS_SYMBOL(name) __asm__("_" name)
#else
#define RARS_SYMBOL(name) __asm__(name)
#endif

namespace race_rars {

#ifdef RARS_FACTORY
Driver* make_robot() RARS_SYMBOL(RARS_FACTORY);
#else
con_vec call_robot(situation&) RARS_SYMBOL(RARS_FUNCTION);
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
    if (RARS_SETJMP(way_out)) return RACE_FAILED;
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
    const rars_initialiser* next = race_rars_initialisers;
    /* To the compiler, the two ends are unrelated arrays. */
    __asm__ volatile("" : "+r"(next));
    for (; next < race_rars_initialisers_end; next++) {
        clear_stack();
        if (*next) (*next)();
    }
    introduce();
}

void dismiss() { delete robot; }

#ifdef _WIN32
/* Static destructors run when the library is unloaded, which follows at once. The track is freed after
 * them, since `create` asked for that before there were any. */
void destroy(void*) { guarded(dismiss); }
#else
void destroy_statics() { __cxa_finalize(&__dso_handle); }

/* Static destructors run here too, while the files that they write still go to this car's folder. */
void destroy(void*) {
    guarded(dismiss);
    /* After one that calls exit, the rest are still to run. None runs twice, so this ends. */
    while (guarded(destroy_statics) != RACE_OK) {}
    free_track();
}
#endif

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
    /* The host makes a private copy of any data files. On Linux that is the working folder. */
    if (!setup->data_folder && setup->scratch_folder) home = setup->scratch_folder;
#ifndef __linux__
    if (setup->data_folder) home = setup->data_folder;
#endif
    describe_track(*setup->track);
#ifdef _WIN32
    atexit(free_track);
#endif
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
    RARS_LONGJMP(way_out, 1);
}

} // namespace race_rars

#ifdef __linux__
extern "C" void __real_exit(int);
extern "C" void __real___assert_fail(const char*, const char*, unsigned, const char*);
#endif

/* A robot that ends the program only retires its car, even in the race's own process. */
extern "C" void __wrap_exit(int status) {
    char reason[64];
    snprintf(reason, sizeof reason, "the robot called exit(%d)", status);
    race_rars::give_up(reason);
    RARS_REAL(exit)(status);
}

extern "C" void __wrap___assert_fail(const char* claim, const char* file, unsigned line,
                                     const char* function) {
    char reason[256];
    snprintf(reason, sizeof reason, "the robot's assertion on line %u failed: %s", line, claim);
    race_rars::give_up(reason);
#ifdef __linux__
    __real___assert_fail(claim, file, line, function);
#else
    fprintf(stderr, "%s: %s: %s\n", file, function, reason);
    abort();
#endif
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
