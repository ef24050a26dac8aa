/* A robot in the function style that holds every constant, global and member to its rule. It races
 * three laps of oval.trk in a field of four, and makes one pit stop. */

#include "track.h"
#include "car.h"
#include "os.h"
#include "misc.h"
#include "draw.h"
#include <iostream.h>
#include <fstream.h>
#include <iomanip.h>
#include <dos.h>
#include <conio.h>
#include "formula.h"

extern const double CARWID, delta_time;
extern Car* pcar[];
extern int NSEG, lap_count, no_display;
extern double width, length;
extern char* glob_name;

static void check_constants() {
    EXPECT(MAX_FUEL == 150 && CARWID == 10 && CARLEN == 20 && PI == 3.14159265 && g == 32.2);
    EXPECT(NEARBY_CARS == 5 && MYU_MAX0 == 1 && MYU_MAX1 == 1.05 && MYU_MAX2 == 1.8 && M == 75);
    EXPECT(delta_time == 0.0549 && DRAG_CON == 0.0065 && MAX_CARS == 32 && MAXCARS == 32);
    EXPECT(MAX_DAMAGE == 30000 && MPH_FPS == 3600.0 / 5280.0 && PM == 1e5 && SLIPPING == 2);
    EXPECT(MAXRAND == 32767 && DEGPRAD == 180 / PI && SFC == 0.45e-6 && PRIV_DATA_SIZE == 4096);
    EXPECT(STARTING_SPEED == 20 && REVERSE_GEAR_LIMIT == 20);
    EXPECT(BEFORE == 0 && QUALIFYING == 1 && PRACTICE == 2 && RACING == 3 && FINISHED == FINISH);
    const int colours[] = {oBLACK, oBLUE, oGREEN, oCYAN, oRED, oMAGENTA, oBROWN, oLIGHTGRAY,
                           oDARKGRAY, oLIGHTBLUE, oLIGHTGREEN, oLIGHTCYAN, oLIGHTRED,
                           oLIGHTMAGENTA, oYELLOW, oWHITE};
    for (int M = 0; M < 16; M++) EXPECT(colours[M] == M);
    const con_vec reply = {1, 2, 3, 4, 5};
    EXPECT(reply.alpha == 1 && reply.vc == 2 && reply.fuel_amount == 3 && reply.request_pit == 4);
}

static void check_functions() {
    EXPECT(surface == 2 && args.m_iSurface == 2);
    EXPECT_NEAR(friction(2), 1.137817, 1e-6);
    EXPECT_NEAR(friction(30), 1.6, 1e-6);
    EXPECT(collide(2, 19, 0) && !collide(2, 21, 0) && !collide(11, 10, 0) && collide(2, -90, 0));
    /* Only the second try, from the other car's frame, finds this one. */
    EXPECT(collide(20, 0, 1.2) && !collide(20, 0, 0));
    int least = MAXRAND, most = 0;
    for (int roll = 0; roll < 1000; roll++) {
        const int number = r_rand();
        least = min(least, number), most = max(most, number);
    }
    EXPECT(0 <= least && least < 500 && 32000 < most && most <= MAXRAND);
}

static void check_globals() {
    EXPECT(args.m_iNumCar == 4 && car_count == 4 && args.m_iNumLap == 3 && draw.m_bDisplay);
    EXPECT(args.m_iNumQualLap == 7 && args.m_iNumPracticeLap == 100);
    EXPECT(args.m_iCurrentTrack == 0 && Track::currentTrackFileName == 0);
    EXPECT(!strcmp(currentTrack->m_sFileName, "oval.trk"));
    EXPECT(!strcmp(trackfile[current_track], "oval.trk") && NSEG == 4 && width == 90);
    for (int id = 0; id < MAXCARS; id++) {
        EXPECT(pcar[id] == race_data.cars[id] && pcar[id] == competitionData.cars[id]);
        EXPECT(pcar[id]->Out == (id < 4 ? 0 : 3) && pcar[id]->Laps == -1);
    }
}

static void check_track() {
    const track_desc Track = get_track_description();
    const segment *right = Track.rgtwall, *left = Track.lftwall;
    EXPECT(Track.NSEG == 4 && Track.width == 90 && !strcmp(Track.sName, "oval.trk"));
    EXPECT(right == Track.trackout && left == Track.trackin && Track.pit_side == 1);
    EXPECT(Track.pit_speed == 60 && Track.pit_entry == 2680 && Track.pit_exit == 60);
    EXPECT(right[0].beg_x == 400 && right[0].beg_y == 140 && left[0].beg_y == 230);
    EXPECT(right[0].radius == 0 && left[0].radius == 0 && right[0].length == 857.2539227);
    EXPECT(right[1].radius == 330 && left[1].radius == 240 && left[1].length == right[1].length);
    EXPECT_NEAR(right[1].end_ang, 190 / DEGPRAD, 1e-8);
    EXPECT(right[1].cen_y == 470 && left[1].cen_y == 470 && right[1].cen_x == right[0].end_x);
    EXPECT(right[2].beg_x == right[1].end_x && left[2].beg_ang == right[1].end_ang);
    EXPECT_NEAR(left[3].end_x, 400, 1e-4);
    EXPECT_NEAR(left[3].end_y, 230, 1e-4);
    EXPECT_NEAR(Track.seg_dist[0], 0.3 * right[0].length, 1e-6);
    EXPECT_NEAR(Track.seg_dist[3], Track.length - 0.7 * right[0].length, 1e-6);
}

static void check_dummy(const situation& s) {
    EXPECT(s.starting == 1 && s.stage == BEFORE && s.v == 20 && s.pm == PM && s.power_req == 1);
    EXPECT(s.cur_len == 1 && s.nex_len == 1 && s.nex_rad == 1 && s.to_end == 1);
    EXPECT(s.to_lft == 1 && s.to_rgt == 1 && s.cur_rad == 0 && s.fuel == 0 && s.laps_to_go == 0);
    for (int i = 0; i < NEARBY_CARS; i++) EXPECT(s.nearby[i].who == 999);
}

static void check_own_car(const situation& s) {
    const Car& Car = *race_data.cars[s.my_ID];
    const track_desc track = get_track_description();
    const segment& edge = track.rgtwall[s.seg_ID];
    if (edge.radius > 0) EXPECT_NEAR(hypot(Car.X - edge.cen_x, Car.Y - edge.cen_y), edge.radius - s.to_rgt, 1e-5);
    EXPECT(Car.Seg_id == s.seg_ID && Car.Distance == s.distance && Car.Laps == s.laps_done);
    EXPECT(Car.Damage == s.damage && !Car.Out && !Car.Pitting && s.started == s.my_ID);
    EXPECT(Car.Lastlap_speed == s.lastlap_speed && Car.Bestlap_speed == s.bestlap_speed);
    EXPECT(!(Car.On_pit_lane || Car.Coming_from_pits) || s.go_pits || s.out_pits);
    EXPECT_NEAR(Car.get_speed(), s.v, 1e-9);
    EXPECT_NEAR(Car.get_fuel(), s.fuel, 1e-8);
    EXPECT_NEAR(Car.get_lin_acc() * g, s.tan_a, 1e-9);
    EXPECT_NEAR(Car.get_lat_acc() * g, s.cen_a, 1e-9);
    static double average;
    EXPECT((Car.Speed_avg != average) == (s.lap_flag && s.laps_done > 0));
    average = Car.Speed_avg;
    if (s.laps_done < 1) return;
    EXPECT_NEAR(s.lastlap_speed * s.lap_time, track.length, 1e-6);
    EXPECT(s.bestlap_speed >= s.lastlap_speed && average > 50 && average < s.bestlap_speed);
    EXPECT(s.start_time > 0 && s.start_time < 5 && s.behind_leader >= 0 && s.position < 4);
}

static void check_traffic(const situation& s) {
    for (const rel_state* other = s.nearby; other < s.nearby + 5 && other->who < 16; other++) {
        const Car &own = *pcar[s.my_ID], &its = *pcar[other->who];
        EXPECT(other->who != s.my_ID && other->for_position == (own.Laps <= its.Laps));
        EXPECT_NEAR(other->dist, hypot(its.X - own.X, its.Y - own.Y), 1e-6);
        EXPECT_NEAR(other->v, its.get_speed(), 1e-9);
        EXPECT_NEAR(other->v, hypot(other->rel_xdot, other->rel_ydot + s.v), 1e-6);
        EXPECT_NEAR(other->to_lft + other->to_rgt, width, 1e-9);
        EXPECT(other->braking == (its.get_lin_acc() * g < -5) && fabs(other->alpha) <= 1);
        EXPECT(other->coming_from_pits == its.Coming_from_pits && fabs(other->vn) <= other->v);
    }
}

struct Diary {
    int calls, went_in, came_out;
};

con_vec Surveyor(situation& s) {
    static int calls;
    my_name_is(calls ? "Later name" : "Surveyor");
    if (!calls++) {
        check_dummy(s);
        check_constants();
        /* The build introduces it on another track. */
        if (car_count > 1) check_functions(), check_globals(), check_track();
        return follow(s);
    }
    Diary& diary = *(Diary*)s.data_ptr;
    EXPECT(((char*)s.data_ptr)[65535] == 0 && diary.calls++ == calls - 2);
    EXPECT(s.stage == RACING && s.starting == (calls == 2) && s.side_vision == !s.starting);
    EXPECT(s.laps_done + s.laps_to_go == 3 && !s.backward && s.power <= 1 && s.pm == PM);
    if (s.starting) s.side_vision = 1;
    if (calls == 3) EXPECT_NEAR(s.fuel, 40, 0.01);
    check_own_car(s);
    check_traffic(s);

    diary.went_in |= s.go_pits;
    diary.came_out |= s.out_pits;
    if (s.laps_done == 2) EXPECT(diary.went_in && diary.came_out && s.fuel > 45 && s.fuel < 50);
    con_vec reply = follow(s);
    reply.fuel_amount = s.starting ? 40 : 10;
    reply.request_pit = s.laps_done == 0 ? 1 : 2;
    reply.repair_amount = -1;
    return reply;
}
