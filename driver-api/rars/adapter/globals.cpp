/* The globals that robots read, and the table of cars. */

#include "adapter.h"
#include "draw.h"

namespace race_rars {
namespace {

Car cars[MAX_CARS];
Car* car_table[MAX_CARS];
Track named_track;

} // namespace
} // namespace race_rars

RARS_WEAK rars_args args = {1, 0, 0, 7, 100, 0};
RARS_WEAK rars_race_data race_data = {race_rars::car_table};
RARS_WEAK rars_race_data competitionData = {race_rars::car_table};
RARS_WEAK rars_draw draw = {true};
RARS_WEAK Track* currentTrack = &race_rars::named_track;
RARS_WEAK int surface = 1;
RARS_WEAK int car_count;
RARS_WEAK int current_track;
RARS_WEAK char* trackfile[32];
int Track::currentTrackFileName;

/* For a robot that declares it extern in place of including os.h. */
extern const double delta_time RARS_WEAK;
const double delta_time = 0.0549;

/* A robot may use these names for anything. The build defines RARS_LENDS_name for each that the
 * robot refers to and does not define. */
#ifdef RARS_LENDS_NSEG
RARS_WEAK int NSEG;
#endif
#ifdef RARS_LENDS_width
RARS_WEAK double width;
#endif
#ifdef RARS_LENDS_pcar
RARS_WEAK Car* pcar[MAX_CARS];
#endif
#ifdef RARS_LENDS_lap_count
RARS_WEAK long lap_count;
#endif
#ifdef RARS_LENDS_plap_count
RARS_WEAK long plap_count;
#endif
#ifdef RARS_LENDS_global_side_vision
RARS_WEAK bool global_side_vision;
#endif

namespace race_rars {
namespace {

void fill_tables() {
    for (int id = 0; id < MAX_CARS; id++) {
        cars[id].Out = 3;
        cars[id].Laps = -1;
        car_table[id] = &cars[id];
        trackfile[id] = named_track.m_sFileName;
#ifdef RARS_LENDS_pcar
        pcar[id] = &cars[id];
#endif
    }
}

void update_car(Car& car, const race_rival& rival) {
    car.X = rival.x / FOOT;
    car.Y = rival.y / FOOT;
    car.Distance = rival.distance / FOOT;
    car.Seg_id = main_segment(rival.segment, rival.distance);
    car.Pitting = rival.state == RACE_RIVAL_PARKED;
    car.Out = car.Pitting ? 2 : rival.state == RACE_RIVAL_RETIRED;
    car.On_pit_lane = rival.in_pit_lane;
    car.Coming_from_pits = rival.rejoining;
    car.Laps = rival.laps_done;
    car.Damage = rival.damage;
    car.Lastlap_speed = lap_speed(rival.last_lap);
    car.Bestlap_speed = lap_speed(rival.best_lap);
    car.Speed_avg = rival.laps_done > 0 ? rival.laps_done * lap_speed(rival.crossed_at) : 0;
    car.rars_speed = sqrt(rival.vx * rival.vx + rival.vy * rival.vy) / FOOT;
    car.rars_lin_acc = rival.forward_acceleration / FOOT / g;
    car.rars_lat_acc = rival.lateral_acceleration / FOOT / g;
    car.rars_fuel = rival.fuel / POUND_OF_FUEL;
}

} // namespace

void set_globals(const race_setup& setup) {
    fill_tables();
    args.m_iSurface = surface = setup.surface;
    args.m_iNumCar = car_count = setup.car_count < unsigned(MAX_CARS) ? setup.car_count : MAX_CARS;
    for (int id = 0; id < car_count; id++) cars[id].Out = 0;
    args.m_iNumLap = setup.laps;
    if (setup.stage == RACE_STAGE_QUALIFYING) args.m_iNumQualLap = setup.laps;
    if (setup.stage == RACE_STAGE_PRACTICE) args.m_iNumPracticeLap = setup.laps;
    memcpy(named_track.m_sFileName, track.sName, sizeof track.sName);
#ifdef RARS_LENDS_NSEG
    NSEG = track.NSEG;
#endif
#ifdef RARS_LENDS_width
    width = track.width;
#endif
#ifdef RARS_LENDS_lap_count
    lap_count = args.m_iNumLap;
#endif
#ifdef RARS_LENDS_plap_count
    plap_count = args.m_iNumPracticeLap;
#endif
}

/* Robots index tables of 32 by id, so in a larger field rivals share ids; but never the robot's. */
int id_of(const race_setup& setup, unsigned car) {
    const bool clashes = car != setup.car_index && car % MAX_CARS == setup.car_index % MAX_CARS;
    return (car + clashes) % MAX_CARS;
}

/* Of the cars that share an id, the table shows the nearest. */
void update_cars(const race_setup& setup) {
    double nearest[MAX_CARS];
    for (int id = 0; id < MAX_CARS; id++) nearest[id] = HUGE_VAL;
    for (unsigned index = 0; index < setup.field.count; index++) {
        const race_rival& own = *RACE_ITEM(race_rival, setup.field, setup.car_index);
        const race_rival& rival = *RACE_ITEM(race_rival, setup.field, index);
        const double apart = fabs(rival.x - own.x) + fabs(rival.y - own.y);
        const int id = id_of(setup, index);
        if (apart < nearest[id]) {
            nearest[id] = apart;
            update_car(cars[id], rival);
        }
    }
}

} // namespace race_rars
