// A driver for `race` that takes a car with pedals along the centre line and slows for the turns.
//
// Units are SI, and whatever is sideways is positive to the left. race.h describes all that a
// driver sees, and race_kit.h is a toolbox for going faster. No exception may leave the functions
// in the table at the foot of this file.

#include <algorithm>
#include <cmath>
#include <iterator>

#include "race.h"

namespace {

const race_parameter parameters[] = {
    {"grip", "The share of the grip to use", 0.55, 0.1, 1.0, RACE_PARAMETER_NUMBER, 0},
};

// What one car remembers.
class Racer {
public:
    // Called once for each car before the start. The values come in the order of `parameters`.
    explicit Racer(const race_setup &setup) : track(*setup.track), car(*setup.car) {
        grip = RACE_ITEM(race_value, setup.values, 0)->number * car.grip * car.gravity;
    }

    // Called every tick.
    void drive(const race_situation &now, race_controls &controls) {
        // The curvature that follows the turn and returns to the centre line, 1/m.
        double speed = std::max(now.speed, 8.0);
        double back = std::clamp(now.offset, -2.0, 2.0) + 2 * now.lateral_speed;
        double curvature = now.ahead[0].curvature - back / (speed * speed);

        // Point the wheels along it, and further while the nose turns too slowly. That also steers
        // into a slide.
        double wheelbase = car.axle_distance[0] + car.axle_distance[1];
        double angle = wheelbase * curvature + 0.3 * (now.speed * curvature - now.yaw_rate);
        controls.steer = angle / car.steer_lock;

        // There is no traction control or anti-lock, so ease the pedals while a wheel slips.
        double slip = 0;
        for (double tread : now.wheel_speed) slip = std::max(slip, std::abs(tread - now.speed));
        double pedal = std::clamp(0.5 * (safe_speed(now) - now.speed), -1.0, 1.0);
        pedal *= std::clamp(1.2 - slip / (0.5 + 0.04 * speed), 0.2, 1.0);
        controls.throttle = std::max(pedal, 0.0);
        controls.brake = std::max(-pedal, 0.0);

        // The car works its own clutch and gears.
        controls.gear = 1;
        controls.auto_clutch = controls.auto_gearbox = controls.starter = 1;
    }

private:
    // The highest speed from which it can slow for every turn in the next 600 m, m/s.
    double safe_speed(const race_situation &now) const {
        auto *segment = RACE_ITEM(race_segment, track.segments, now.segment);
        double limit = 1e6; // a speed squared
        for (double start = now.to_end - segment->length - 0.3 * now.speed; start < 600;) {
            double radius = 1 / std::max(std::abs(segment->curvature), 1e-4);
            limit = std::min(limit, grip * segment->friction * (radius + 2 * std::max(start, 0.0)));
            start += segment->length;
            segment = RACE_ITEM(race_segment, track.segments, segment->next);
        }
        return std::sqrt(limit);
    }

    const race_track &track;
    const race_car &car;
    double grip; // the acceleration that it corners and brakes with, m/s²
};

} // namespace

const race_driver *race_driver_entry() {
    static race_driver driver;
    driver.size = sizeof driver;
    driver.abi_version = RACE_ABI_VERSION;
    driver.name = "example";
    driver.description = "Takes a car with pedals along the centre line";
    driver.flags = RACE_DRIVES_ENGINE_CAR;
    driver.parameters = {parameters, std::size(parameters), sizeof *parameters};
    driver.create = [](const race_setup *setup, void **state) noexcept {
        *state = new Racer(*setup);
        return RACE_OK;
    };
    driver.drive = [](void *state, const race_situation *now, race_controls *controls) noexcept {
        static_cast<Racer *>(state)->drive(*now, *controls);
        return RACE_OK;
    };
    driver.destroy = [](void *state) noexcept { delete static_cast<Racer *>(state); };
    return &driver;
}
