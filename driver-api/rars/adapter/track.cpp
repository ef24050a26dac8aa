/* The track as two edges in feet. RARS knew one width, so where the width varies a robot is shown
 * the widest road about the centre line that fits all the way round. */

#include "adapter.h"

namespace race_rars {

track_desc track;

namespace {

/* The least inner radius, since 0 would mean a straight. */
const double TIGHTEST = 0.01;

/* For robots that look past either end of an array, the lap goes on for this many segments. */
const int MARGIN = 8;

const race_segment& piece(const race_track& from, int index) {
    return *RACE_ITEM(race_segment, from.segments, index);
}

double narrowest_half(const race_track& from) {
    double half = HUGE_VAL;
    for (int index = 0; index < track.NSEG; index++) {
        for (int end = 0; end < 2; end++) {
            const race_segment& here = piece(from, index);
            if (here.left.width[end] < half) half = here.left.width[end];
            if (here.right.width[end] < half) half = here.right.width[end];
        }
    }
    return half / FOOT;
}

/* Works out the centre and the end of an edge from its start, radius and length. */
void complete(segment& edge) {
    double heading = edge.beg_ang;
    if (edge.radius == 0) {
        edge.end_x = edge.beg_x + edge.length * cos(heading);
        edge.end_y = edge.beg_y + edge.length * sin(heading);
    } else {
        edge.cen_x = edge.beg_x - edge.radius * sin(heading);
        edge.cen_y = edge.beg_y + edge.radius * cos(heading);
        heading += edge.radius > 0 ? edge.length : -edge.length;
        if (heading > 2 * PI) heading -= 2 * PI;
        if (heading < -2 * PI) heading += 2 * PI;
        edge.end_x = edge.cen_x + edge.radius * sin(heading);
        edge.end_y = edge.cen_y - edge.radius * cos(heading);
    }
    edge.end_ang = heading;
}

/* Lays the edge on the left (side 1) or on the right (side -1). */
void lay_edge(segment* edges, const race_track& from, int side) {
    const race_segment& first = piece(from, 0);
    const double offset = side * track.width / 2;
    double heading = first.heading;
    double x = tidy(first.x / FOOT - offset * sin(heading));
    double y = tidy(first.y / FOOT + offset * cos(heading));
    for (int index = 0; index < track.NSEG; index++) {
        const race_segment& here = piece(from, index);
        segment& edge = edges[index];
        const bool outer = side * here.curvature < 0;
        edge.radius = tidy(radius_of(here.curvature) - (outer ? side * track.width : 0));
        edge.length = tidy(length_of(here.length, here.curvature));
        edge.beg_x = x, edge.beg_y = y, edge.beg_ang = heading;
        complete(edge);
        x = edge.end_x, y = edge.end_y, heading = edge.end_ang;
    }
    for (int step = 0; step < MARGIN; step++) {
        edges[-1 - step] = edges[track.NSEG - 1 - step];
        edges[track.NSEG + step] = edges[step];
    }
}

/* Robots know historic tracks by their names in small letters, which DOS wrote in capitals. */
void set_name(const char* file_name) {
    snprintf(track.sName, sizeof track.sName, "%s", file_name);
    if (!strpbrk(file_name, "abcdefghijklmnopqrstuvwxyz")) {
        for (char* letter = track.sName; *letter; letter++) *letter = small_letter(*letter);
    }
}

} // namespace

/* The signed radius of the inner edge, ft; 0 on a straight. */
double radius_of(double curvature) {
    if (curvature == 0) return 0;
    const double inner = tidy(1 / fabs(curvature) / FOOT - track.width / 2);
    return (inner < TIGHTEST ? TIGHTEST : inner) * (curvature > 0 ? 1 : -1);
}

/* Feet on a straight, and radians in a turn. */
double length_of(double metres, double curvature) {
    return curvature == 0 ? metres / FOOT : metres * fabs(curvature);
}

/* The segment itself or, on another route, the main one at the same lap distance, m. */
int main_segment(unsigned index, double distance) {
    if (index < unsigned(track.NSEG)) return index;
    int found = 0;
    while (found + 1 < track.NSEG && track.seg_dist[found] < distance / FOOT) found++;
    return found;
}

void describe_track(const race_track& from) {
    const int count = track.NSEG = from.main_count;
    track.width = tidy(2 * narrowest_half(from));
    track.length = tidy(from.length / FOOT);
    set_name(from.file_name);

    track.rgtwall = track.trackout = new segment[count + 2 * MARGIN]() + MARGIN;
    track.lftwall = track.trackin = new segment[count + 2 * MARGIN]() + MARGIN;
    track.seg_dist = new double[count + 2 * MARGIN]() + MARGIN;
    lay_edge(track.rgtwall, from, -1);
    lay_edge(track.lftwall, from, 1);
    for (int index = 0; index < count; index++) {
        const race_segment& here = piece(from, index);
        track.seg_dist[index] = tidy((here.distance + here.length) / FOOT);
    }

    track.pit_speed = tidy(from.pits.speed / FOOT);
    track.pit_entry = tidy(from.pits.entry / FOOT);
    track.pit_exit = tidy(from.pits.exit / FOOT);
    track.pit_side = from.pits.side > 0 ? -1 : 1;
}

void free_track() {
    delete[] (track.rgtwall - MARGIN);
    delete[] (track.lftwall - MARGIN);
    delete[] (track.seg_dist - MARGIN);
}

} // namespace race_rars

RARS_WEAK track_desc get_track_description() { return race_rars::track; }
