/* The constants, types, functions and globals that RARS gave its robots, without the standard
 * headers that car.h adds. Units are feet, seconds, radians, pounds and slugs.
 *
 * Robots define globals with every short name, so whatever RARS did not have starts with rars_.
 * This must stay valid C++98. */

#ifndef RARS_TYPES_H
#define RARS_TYPES_H

/* Objects and not macros, since robots redeclare them and reuse the names for locals. */
#ifndef PI
const double PI = 3.14159265;
#endif
const double DEGPRAD = 180.0 / 3.14159265;
const double MPH_FPS = 3600.0 / 5280.0; /* multiplies ft/s into mph */
const double g = 32.2;                  /* gravity, ft/s² */
const double CARWID = 10.0;
const double CARLEN = 20.0;
const double M = 75.0;          /* mass without fuel */
const double PM = 1e5;          /* engine power, ft lb/s */
const double DRAG_CON = 0.0065; /* lb per (ft/s)² */
const double MAX_FUEL = 150.0;
const double SFC = 0.45e-6;  /* lb of fuel per ft lb */
const double MYU_MAX0 = 1.0; /* peak friction on each surface */
const double MYU_MAX1 = 1.05;
const double MYU_MAX2 = 1.8;
const double SLIPPING = 2.0; /* the slip over which friction builds up, ft/s */
const double STARTING_SPEED = 20.0;
const double REVERSE_GEAR_LIMIT = 20.0;
const unsigned long MAX_DAMAGE = 30000;
const int NEARBY_CARS = 5;
const int MAX_CARS = 32;
#ifndef RARS_OWN_MAXCARS
const int MAXCARS = 32;
#endif
const int MAXRAND = 32767;
const int PRIV_DATA_SIZE = 4096;

enum Stage { BEFORE, QUALIFYING, PRACTICE, RACING, FINISHED };
const int FINISH = 4;

/* The EGA palette. */
enum {
    oBLACK, oBLUE, oGREEN, oCYAN, oRED, oMAGENTA, oBROWN, oLIGHTGRAY,
    oDARKGRAY, oLIGHTBLUE, oLIGHTGREEN, oLIGHTCYAN, oLIGHTRED, oLIGHTMAGENTA, oYELLOW, oWHITE
};

/* A robot's reply. Robots fill it from braces, so the order is fixed. The tag shows in the symbol
 * of every function that returns one, which is how the entry point is found. */
struct __attribute__((abi_tag("rarsctl"))) con_vec {
    double alpha;       /* from the velocity to the nose, positive to the left */
    double vc;          /* the speed of the tread */
    double fuel_amount; /* the load when starting, else what to add at a stop */
    int request_pit;    /* only 1 asks for a stop */
    int repair_amount;
};

#define CON_VEC_EMPTY {0, 0, 0, 0, 0}

/* A car close by. x is to the observer's right, and y the way that it moves. */
struct rel_state {
    double rel_x, rel_y, rel_xdot, rel_ydot, dist;
    double to_lft, to_rgt, v, vn, alpha;
    int who; /* its id, or 999 in an unused entry */
    int braking, coming_from_pits, for_position;
};

struct situation {
    double v, vn, to_lft, to_rgt, distance;
    /* Radii are those of the inner edge: positive to the left, 0 on a straight. In a turn, lengths
     * and to_end are angles. */
    double to_end, cur_rad, cur_len, nex_rad, nex_len;
    double after_rad, after_len, aftaft_rad, aftaft_len;
    double alpha, vc, cen_a, tan_a, power, power_req; /* of the previous step */
    double pm, fuel, fuel_mileage;
    double time_count, start_time, lap_time, lastlap_speed, bestlap_speed, behind_leader;
    int starting, backward, seg_ID, dead_ahead, go_pits, out_pits;
    int laps_done, laps_to_go, lap_flag, my_ID, position, started;
    int side_vision; /* the robot sets it to see cars alongside */
    unsigned long damage;
    Stage stage;
    rel_state* nearby; /* NEARBY_CARS of them, nearest first */
    void* data_ptr;    /* the robot's own memory, zero at first */
};

/* One edge of a piece of track. */
struct segment {
    double radius; /* positive turning left, 0 on a straight */
    double length; /* in a turn, the angle */
    double beg_x, beg_y, beg_ang, end_x, end_y, end_ang, cen_x, cen_y;
};

struct track_desc {
    int NSEG;
    double width, length;
    char sName[32];
    segment *rgtwall, *trackout; /* two names for the right edge */
    segment *lftwall, *trackin;  /* and for the left */
    double* seg_dist;            /* from the finish line to the end of each segment */
    double pit_speed, pit_entry, pit_exit;
    int pit_side; /* 1 right, -1 left */
};

/* What everybody may know about a car. */
class Car {
public:
    double X, Y, Distance;
    double Lastlap_speed, Bestlap_speed, Speed_avg;
    int Seg_id;
    int Out; /* 0 running, 1 retired, 2 standing in the pit, 3 not in the race */
    int On_pit_lane, Coming_from_pits, Pitting;
    long Laps;
    unsigned long Damage;
    double rars_speed, rars_lin_acc, rars_lat_acc, rars_fuel;

    double get_speed() const { return rars_speed; }
    double get_lin_acc() const { return rars_lin_acc; } /* in g */
    double get_lat_acc() const { return rars_lat_acc; } /* in g */
    double get_fuel() const { return rars_fuel; }
};

class Track {
public:
    char m_sFileName[32];
    static int currentTrackFileName; /* despite its name, the same as args.m_iCurrentTrack */
};

/* The base of a robot in the class style. The tag marks its factory function. */
class __attribute__((abi_tag("rarsdrv"))) Driver {
public:
    Driver()
        : m_sName(0), m_sAuthor(0), m_sDescription(0), m_sBitmapName2D(0), m_sModel3D(0),
          m_iNoseColor(0), m_iTailColor(0), m_sName2() {}
    virtual ~Driver() {}
    virtual void init(int) {}
    virtual con_vec drive(situation&) { return con_vec(); }

    const char *m_sName, *m_sAuthor, *m_sDescription, *m_sBitmapName2D, *m_sModel3D;
    int m_iNoseColor, m_iTailColor;
    char m_sName2[32];
};

struct rars_args {
    int m_iSurface, m_iNumCar, m_iCurrentTrack, m_iNumQualLap, m_iNumPracticeLap;
    long m_iNumLap;
};

struct rars_race_data {
    Car** cars; /* MAX_CARS of them, by id */
};

extern rars_args args;
extern rars_race_data race_data, competitionData;
extern Track* currentTrack;
extern int surface, car_count, current_track;
extern char* trackfile[32];

/* Announces the robot's name. The first one counts. */
void my_name_is(const char* rars_name);
/* Its arrays last as long as the robot. */
track_desc get_track_description();
/* Takes backward, v, vn, to_lft and to_rgt. If the car is off the road, going the wrong way or
 * crawling, it writes the alpha and vc that bring it back, and returns 1. */
int stuck(int, double, double, double, double, double*, double*);
/* The friction coefficient at a slip speed, without noise. */
double friction(double rars_slip);
/* From 0 to MAXRAND, decided by the race's seed. */
int r_rand();

/* Few robots take these names from RARS, and others define them for themselves. So the build asks for
 * each only when the compiler has missed it. */
#ifdef RARS_LENDS_STAGE
typedef Stage STAGE;
#endif
#ifdef RARS_LENDS_FEET_BY_METER
const double FEET_BY_METER = 3.28083332;
#endif
#ifdef RARS_LENDS_lap_count
extern long lap_count; /* the laps of the race */
#endif
#ifdef RARS_LENDS_plap_count
extern long plap_count; /* the laps of practice */
#endif
#ifdef RARS_LENDS_global_side_vision
extern bool global_side_vision; /* false: each robot asks for side vision itself */
#endif
#ifdef RARS_LENDS_vec_mag
double vec_mag(double rars_x, double rars_y); /* the length of a vector */
#endif
#ifdef RARS_LENDS_alpha_limit
/* The alpha that a car gets when it asks for one, after it had another in the previous step. */
double alpha_limit(double rars_was, double rars_wanted);
#endif

#endif
