// A driver for `race` that follows the centre line and slows for the turns.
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
    explicit Racer(const race_setup &setup) : track(*setup.track) {
        double share = RACE_ITEM(race_value, setup.values, 0)->number;
        grip = share * setup.car->grip * setup.car->gravity;
    }

    // Called every tick.
    void drive(const race_situation &now, race_controls &controls) {
        if (now.forward_speed < 0) {
            controls.vc = -5; // going the wrong way: reverse
            return;
        }
        // The sideways acceleration that follows the turn and returns to the centre line, m/s².
        double turning = now.speed * now.speed * now.ahead[0].curvature;
        double sideways = turning - std::clamp(now.offset, -5.0, 5.0) - 2 * now.lateral_speed;

        // The tyres push the way that they slip: alpha points the nose off the path to make them
        // slip sideways, and vc turns the tread faster or slower than the ground.
        controls.alpha = std::clamp(sideways / 10, -1.5, 1.5) / std::max(now.speed, 5.0);
        controls.vc = now.speed + std::clamp(safe_speed(now) - now.speed, -1.0, 0.5);
    }

private:
    // The highest speed from which it can slow for every turn ahead, m/s.
    double safe_speed(const race_situation &now) const {
        auto *segment = RACE_ITEM(race_segment, track.segments, now.segment);
        double limit = grip / std::max(std::abs(segment->curvature), 1e-4); // a speed squared
        for (double distance = now.to_end; 2 * grip * distance < limit; distance += segment->length) {
            segment = RACE_ITEM(race_segment, track.segments, segment->next);
            double in_turn = grip / std::max(std::abs(segment->curvature), 1e-4);
            limit = std::min(limit, in_turn + 2 * grip * distance);
        }
        return std::sqrt(limit);
    }

    const race_track &track;
    double grip; // the acceleration that it corners and brakes with, m/s²
};

} // namespace

const race_driver *race_driver_entry() {
    static race_driver driver;
    driver.size = sizeof driver;
    driver.abi_version = RACE_ABI_VERSION;
    driver.name = "example";
    driver.description = "Follows the centre line and slows for the turns";
    driver.flags = RACE_DRIVES_POINT_MASS;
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
