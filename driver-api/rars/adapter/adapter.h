/* What the parts of the adapter share. The adapter makes a RARS robot a driver: each car has its
 * own copy of the library, so it keeps one car's state in globals, as robots do.
 *
 * A robot's globals are linked into the same library and may take any name that car.h leaves free,
 * such as `open` or `round`. So the adapter calls little of the C library. Its own state is plain
 * data with no constructor, because it is used before any static initialiser has run.
 *
 * A robot's calls of `name` reach the function here that is called `__wrap_name`, and `RARS_REAL(name)`
 * is that of the C or C++ library. On Linux the linker's `--wrap` does both; elsewhere
 * rars_redirect.h renames the robot's calls. */

#ifndef RARS_ADAPTER_H
#define RARS_ADAPTER_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "race.h"
#include "rars_types.h"

#ifdef __linux__
#define RARS_REAL(name) __real_##name
#else
#define RARS_REAL(name) name
#endif

/* A robot's own definition of the name wins. MinGW's linker does not find a weak definition from
 * another file, so there it is told to take the first of two. */
#ifdef _WIN32
#define RARS_WEAK
#else
#define RARS_WEAK __attribute__((weak))
#endif

namespace race_rars {

const double FOOT = 0.3048;                  /* m */
const double SLUG = 14.593902937206364;      /* kg */
const double POUND_OF_FUEL = SLUG / 32.2;    /* kg */
const double FOOT_POUND = SLUG * FOOT * FOOT; /* J */
const int NOBODY = 999;

/* Rounds off the error of the trip through SI, so that a track's 100 ft are exactly 100 again. */
inline double tidy(double value) { return floor(value * 1e9 + 0.5) / 1e9; }

inline char small_letter(char letter) {
    return 'A' <= letter && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

/* track.cpp */
extern track_desc track;
void describe_track(const race_track& from);
void free_track();
double radius_of(double curvature);
double length_of(double metres, double curvature);
int main_segment(unsigned index, double distance);
inline double lap_speed(double time) { return time > 0 ? track.length / time : 0; }

/* globals.cpp */
void set_globals(const race_setup& setup);
void update_cars(const race_setup& setup);
int id_of(const race_setup& setup, unsigned car);

/* situation.cpp */
void make_dummy(situation& s, const race_setup& setup);
void observe(situation& s, const race_setup& setup, const race_situation& now);

/* helpers.cpp */
extern uint64_t random_state;
/* Knuth's linear congruential generator, whose top bits are the most random. */
inline uint64_t next_random(uint64_t& state) {
    return state = state * 6364136223846793005ULL + 1442695040888963407ULL;
}

/* files.cpp: the folder in which the robot's relative file names start. */
extern const char* home;

/* repeatable.cpp */
void clear_stack();
void set_date(uint64_t seed);
void advance_clock(double seconds);

/* driver.cpp */
void give_up(const char* reason);

} // namespace race_rars

#endif
