/* The two SCR clients whose laps in TORCS are the reference for ours. Neither has any memory.
 *
 *     scr_client PORT steady|fast K U1 U2 U3 U4 U5
 *
 * K sets the pace, and U1 to U5 are the speeds of the upshifts, m/s. At the end it prints its top speed in
 * km/h, and the fuel of its first state and of its last. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <winsock2.h>
#else
#include <arpa/inet.h>
#include <sys/socket.h>
#endif

#define RAYS 19
#define AHEAD 9
#define PI 3.14159265358979323846

typedef struct {
    double angle, fuel, gear, speed_kmh, track[RAYS], track_pos, spin[4];
} sensors;

typedef struct {
    int is_fast;
    double pace, upshift[5];
} style;

static double clamp(double value, double low, double high) { return fmin(fmax(value, low), high); }

/* Reads the values of the next group that starts with `head`, and returns the text after them. */
static char *read_group(char *text, const char *head, double *values, int count) {
    text = strstr(text, head);
    if (!text) {
        fprintf(stderr, "a state has no %s)\n", head);
        exit(1);
    }
    text += strlen(head);
    for (int index = 0; index < count; index++) values[index] = strtod(text, &text);
    return text;
}

static sensors read_state(char *text) {
    sensors now;
    text = read_group(text, "(angle ", &now.angle, 1);
    text = read_group(text, "(fuel ", &now.fuel, 1);
    text = read_group(text, "(gear ", &now.gear, 1);
    text = read_group(text, "(speedX ", &now.speed_kmh, 1);
    text = read_group(text, "(track ", now.track, RAYS);
    text = read_group(text, "(trackPos ", &now.track_pos, 1);
    read_group(text, "(wheelSpinVel ", now.spin, 4);
    return now;
}

/* The direction in which there is most road, rad, positive to the left. */
static double open_direction(const double *track) {
    double sum = 0, weights = 0;
    for (int ray = 0; ray < RAYS; ray++) {
        double weight = track[ray] * track[ray] * track[ray];
        sum += weight * (AHEAD - ray) * PI / 18;
        weights += weight;
    }
    return sum / weights;
}

static int choose_gear(const style *driver, int gear, double speed) {
    if (gear < 1) gear = 1;
    if (gear < 6 && speed > driver->upshift[gear - 1]) return gear + 1;
    if (gear > 1 && speed < driver->upshift[gear - 2] - 4) return gear - 1;
    return gear;
}

static int write_action(char *text, size_t size, const style *driver, const sensors *now) {
    const double *track = now->track;
    double speed = now->speed_kmh / 3.6, forward = fmax(speed, 0), steer, target;
    if (fabs(now->track_pos) > 1) {
        steer = 2 * (now->angle - 0.3 * clamp(now->track_pos, -2, 2));
        target = 10;
    } else if (driver->is_fast) {
        double mean = (track[AHEAD - 1] + track[AHEAD] + track[AHEAD + 1]) / 3;
        steer = 2 * open_direction(track) + 0.5 * now->angle - 14 * now->track_pos / (forward + 10);
        target = driver->pace * pow(fmax(track[AHEAD], mean), 0.6);
    } else {
        steer = 2.5 * now->angle - 20 * now->track_pos / (forward + 10);
        target = fmin(40, driver->pace * pow(track[AHEAD], 0.6));
    }
    double front = 0.33 * (now->spin[0] + now->spin[1]) / 2;
    double rear = 0.33 * (now->spin[2] + now->spin[3]) / 2;
    double traction = clamp(1 - (rear - speed - 1 - 0.05 * forward) / 3, 0, 1);
    double anti_lock = clamp(1 - (speed - front - 0.1 * forward) / 3, 0, 1);
    return snprintf(text, size, "(accel %f)(brake %f)(gear %d)(steer %f)(clutch 0)(focus 360)",
                    clamp(0.3 * (target - speed), 0, 1) * traction,
                    clamp(0.1 * (speed - target), 0, 1) * anti_lock,
                    choose_gear(driver, (int)now->gear, speed), clamp(steer, -1, 1));
}

int main(int count, char **words) {
    if (count != 9) {
        fprintf(stderr, "usage: scr_client PORT steady|fast K U1 U2 U3 U4 U5\n");
        return 2;
    }
    style driver = {strcmp(words[2], "fast") == 0, atof(words[3]), {0}};
    for (int gear = 0; gear < 5; gear++) driver.upshift[gear] = atof(words[4 + gear]);
#ifdef _WIN32
    WSADATA winsock;
    WSAStartup(MAKEWORD(2, 2), &winsock);
#endif
    struct sockaddr_in server = {0};
    server.sin_family = AF_INET;
    server.sin_port = htons((unsigned short)atoi(words[1]));
    server.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    int link = (int)socket(AF_INET, SOCK_DGRAM, 0);
    if (connect(link, (struct sockaddr *)&server, sizeof server) || send(link, "SCR", 3, 0) < 0) {
        perror("scr_client");
        return 1;
    }

    double top_speed = 0, first_fuel = 0, fuel = 0;
    for (char text[1001];;) {
        long length = (long)recv(link, text, sizeof text - 1, 0);
        if (length < 0) {
            perror("scr_client");
            return 1;
        }
        text[length] = 0;
        if (strcmp(text, "***shutdown***") == 0) break;
        if (strcmp(text, "***identified***") == 0) continue;
        sensors now = read_state(text);
        fuel = now.fuel;
        first_fuel = fmax(first_fuel, fuel);
        top_speed = fmax(top_speed, now.speed_kmh);
        send(link, text, write_action(text, sizeof text, &driver, &now), 0);
    }
    printf("%f %f %f\n", top_speed, first_fuel, fuel);
    return 0;
}
