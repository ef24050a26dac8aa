//! What an agent sees, scaled to about ±1.

use super::Task;
use race_api::abi::{MAX_NEARBY, MODEL_ENGINE_CAR, RANGE_FINDERS, RANGE_LIMIT};
use race_api::math::wrap_angle;
use race_api::{Car, Cockpit, Nearby, Situation, Track};

/// No value goes beyond this either way.
const LIMIT: f32 = 10.0;
/// The ends of the stretches ahead whose mean curvature is given, m.
const MARKS: [f64; 12] =
    [5.0, 10.0, 20.0, 30.0, 45.0, 60.0, 80.0, 100.0, 130.0, 160.0, 200.0, 250.0];
/// The radius that shows as a curvature of 1, m.
const UNIT_RADIUS: f64 = 50.0;

const SITUATION: [&str; 10] = [
    "forward_speed",
    "lateral_speed",
    "angle",
    "alpha",
    "to_left",
    "to_right",
    "forward_acceleration",
    "lateral_acceleration",
    "fuel",
    "damage",
];
const DASHBOARD: [&str; 5] = ["yaw_rate", "rpm", "gear", "front_wheel_spin", "rear_wheel_spin"];
const NEARBY: [&str; 5] = ["present", "ahead", "left", "ahead_speed", "left_speed"];

pub struct Sensors {
    car: Car,
    dashboard: bool,
    range_finders: bool,
    nearby: bool,
    len: usize,
}

impl Sensors {
    pub fn new(car: &Car, Task { range_finders, nearby, .. }: Task) -> Sensors {
        let dashboard = car.model == MODEL_ENGINE_CAR;
        let sensors = Sensors { car: *car, dashboard, range_finders, nearby, len: 0 };
        Sensors { len: sensors.names().len(), ..sensors }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn names(&self) -> Vec<String> {
        let mut names = SITUATION.map(String::from).to_vec();
        names.extend(MARKS.map(|mark| format!("curvature_{mark}")));
        if self.dashboard {
            names.extend(DASHBOARD.map(String::from));
        }
        if self.range_finders {
            names.extend((0..RANGE_FINDERS).map(|index| format!("range_{index}")));
        }
        if self.nearby {
            let of_car = |index| NEARBY.map(|name| format!("nearby_{index}_{name}"));
            names.extend((0..MAX_NEARBY).flat_map(of_car));
        }
        names
    }

    /// Fills `row` in the order of the names.
    pub fn observe(&self, track: &Track, cockpit: &Cockpit, row: &mut [f32]) {
        let now = &cockpit.situation;
        let mut rest = put(row, self.situation(track, now));
        rest = put(rest, curvature_ahead(track, now));
        if self.dashboard {
            rest = put(rest, self.dashboard(now));
        }
        if self.range_finders {
            rest = put(rest, cockpit.ranges.map(|range| range / RANGE_LIMIT));
        }
        if self.nearby {
            for index in 0..MAX_NEARBY {
                rest = put(rest, cockpit.nearby().get(index).map_or([0.0; NEARBY.len()], nearby));
            }
        }
    }

    fn situation(&self, track: &Track, now: &Situation) -> [f64; SITUATION.len()] {
        let segment = &track.segments[now.segment as usize];
        let road = segment.heading + segment.curvature * (segment.length - now.to_end);
        [
            now.forward_speed / 50.0,
            now.lateral_speed / 10.0,
            wrap_angle(now.heading + now.alpha - road),
            now.alpha,
            now.to_left / 10.0,
            now.to_right / 10.0,
            now.forward_acceleration / 10.0,
            now.lateral_acceleration / 10.0,
            now.fuel / self.car.tank,
            now.damage / self.car.max_damage,
        ]
    }

    fn dashboard(&self, now: &Situation) -> [f64; DASHBOARD.len()] {
        let [front, rear] = now.wheel_speed.map(|tread| (tread - now.speed) / 10.0);
        let gear = f64::from(now.gear) / f64::from(self.car.gear_count);
        [now.yaw_rate, now.rpm / self.car.max_rpm, gear, front, rear]
    }
}

fn nearby(car: &Nearby) -> [f64; NEARBY.len()] {
    [1.0, car.ahead / 50.0, car.left / 10.0, car.ahead_speed / 10.0, car.left_speed / 10.0]
}

/// The mean curvature from each mark to the next, along the car's route.
fn curvature_ahead(track: &Track, now: &Situation) -> [f64; MARKS.len()] {
    let mut segment = &track.segments[now.segment as usize];
    let (mut reached, mut segment_end) = (0.0, now.to_end.max(0.0));
    let mut means = [0.0; MARKS.len()];
    for (mean, mark) in means.iter_mut().zip(MARKS) {
        let (length, mut turn) = (mark - reached, 0.0);
        while segment_end < mark {
            turn += segment.curvature * (segment_end - reached);
            segment = &track.segments[segment.next as usize];
            (reached, segment_end) = (segment_end, segment_end + segment.length);
        }
        turn += segment.curvature * (mark - reached);
        (*mean, reached) = (UNIT_RADIUS * turn / length, mark);
    }
    means
}

/// Writes values at the start of a row, and returns the rest of it.
fn put<const N: usize>(row: &mut [f32], values: [f64; N]) -> &mut [f32] {
    let (start, rest) = row.split_at_mut(N);
    start.copy_from_slice(&values.map(|value| (value as f32).clamp(-LIMIT, LIMIT)));
    rest
}
