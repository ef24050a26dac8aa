/* A follower that compares what it is given with what RARS gave, in files beside it: stuck.csv, and
 * trace.csv of a lone car or pack.csv of four. */

#include "formula.h"

static FILE* table(const char* name) {
    char heading[1000];
    FILE* file = fopen(name, "r");
    EXPECT(file && fgets(heading, sizeof heading, file));
    return file;
}

static bool read_row(FILE* file, double* cells) {
    char line[2000];
    if (!fgets(line, sizeof line, file)) return false;
    for (char* cell = line; cell; cell = strchr(cell, ',')) *cells++ = atof(cell += *cell == ',');
    return true;
}

static void compare_stuck() {
    double row[8];
    int rows = 0;
    for (FILE* file = table("stuck.csv"); read_row(file, row); rows++) {
        double alpha = 0, vc = 0;
        EXPECT(!stuck(int(row[0]), row[1], row[2], row[3], row[4], &alpha, &vc) == !row[5]);
        EXPECT_NEAR(alpha, row[6], 1e-9);
        EXPECT_NEAR(vc, row[7], 1e-9);
    }
    EXPECT(rows == 200);
}

static void compare_trace(const situation& s) {
    static FILE* file = table("trace.csv");
    static double row[33], before[33];
    memcpy(before, row, sizeof row);
    if (!read_row(file, row)) return;
    const Car& car = *race_data.cars[0];
    EXPECT_NEAR(s.time_count, row[0] * 0.0549, 1e-6);
    EXPECT(s.seg_ID == row[6] && s.laps_done == row[7] && s.lap_flag == row[22]);
    const double places[] = {car.X, row[1], car.Y, row[2], s.to_lft, row[8], s.to_rgt, row[9],
                             s.to_end, row[10], s.distance, row[13]};
    for (int i = 0; i < 12; i += 2) EXPECT_NEAR(places[i], places[i + 1], 0.1);
    EXPECT_NEAR(s.v, row[11], 0.03);
    EXPECT_NEAR(s.vn, row[12], 0.03);
    EXPECT_NEAR(s.fuel, row[5], 0.003);
    EXPECT_NEAR(s.lap_time, row[23], 0.002);
    EXPECT_NEAR(s.fuel_mileage, row[24], 0.002);
    const double shape[] = {s.cur_rad,   s.cur_len,   s.nex_rad,    s.nex_len,
                            s.after_rad, s.after_len, s.aftaft_rad, s.aftaft_len};
    for (int i = 0; i < 8; i++) EXPECT_NEAR(shape[i], row[14 + i], 1e-7);
    if (s.starting) return;
    const double applied[] = {s.alpha, s.vc, s.power_req, s.power, s.cen_a, s.tan_a};
    const double slack[] = {0.001, 0.03, 0.01, 0.01, 0.1, 0.1};
    for (int i = 0; i < 6; i++) EXPECT_NEAR(applied[i], before[27 + i], slack[i]);
}

/* Only the first second, after which RARS's faulty slipstream takes its cars elsewhere. */
static void compare_pack(const situation& s) {
    static FILE* file = table("pack.csv");
    double row[17];
    do EXPECT(read_row(file, row)); while (row[1] != s.my_ID);
    const rel_state& first = s.nearby[0];
    EXPECT(s.position == row[7] && s.dead_ahead == row[8] && s.nearby[int(row[11])].who == 999);
    if (row[11] == 0) return;
    const double seen[] = {first.rel_x, first.rel_y, first.rel_xdot, first.rel_ydot};
    EXPECT(first.who == row[12]);
    for (int i = 0; i < 4; i++) EXPECT_NEAR(seen[i], row[13 + i], 0.03);
}

con_vec Witness(situation& s) {
    if (s.stage == BEFORE) {
        compare_stuck();
        return follow(s);
    }
    if (car_count == 1) {
        compare_trace(s);
        return follow(s);
    }
    if (s.time_count < 1) compare_pack(s);
    const double cornering[] = {17, 16, 19, 21}, lane[] = {25, 21, -5, -25};
    return follow(s, cornering[s.my_ID], lane[s.my_ID]);
}
