//! Every car's state in a tick, packed small. `web/frames.js` unpacks it.
//!
//! Each value is a whole number of its column's step, and is stored as its difference from a prediction.
//! A car is a mask of the columns whose prediction was wrong, then those differences, all as varints.

use super::{CHUNK_TICKS, Gap, Gaps};
use race_api::Car;
use race_api::abi::{CHASSIS_FOUR_WHEEL, PIT_NONE, RIVAL_PARKED};
use race_api::math::{sin_cos, wrap_angle};
use race_sim::engine_car::Instruments;
use race_sim::four_wheel::Readings;
use race_sim::{CarInstruments, Race};
use serde::Serialize;

#[derive(Clone, Copy, Serialize)]
pub(super) struct Column {
    name: &'static str,
    step: f64,
    /// Whether the prediction continues at the last rate of change, and is not just the last value.
    smooth: bool,
}

const fn smooth(name: &'static str, step: f64) -> Column {
    Column { name, step, smooth: true }
}

const fn plain(name: &'static str, step: f64) -> Column {
    Column { name, step, smooth: false }
}

/// Those that change most come first, which keeps the mask short. `web/types.js` has their meanings.
const COLUMNS: [Column; 27] = [
    smooth("x", 0.01),
    smooth("y", 0.01),
    smooth("progress", 0.02),
    smooth("yaw", 0.002),
    plain("speed", 0.02),
    plain("steer", 0.005),
    plain("pedal", 0.01),
    plain("slip", 0.002),
    plain("rpm", 10.0),
    plain("wobble", 10.0),
    plain("roll", 0.001),
    plain("pitch", 0.001),
    plain("shake", 0.0002),
    plain("gap", 0.01),
    plain("segment", 1.0),
    plain("flags", 1.0),
    plain("fuel", 0.1),
    plain("boost", 0.05),
    plain("gear", 1.0),
    plain("position", 1.0),
    plain("laps", 1.0),
    plain("damage", 1.0),
    plain("loadFrontRight", 100.0),
    plain("loadFrontLeft", 100.0),
    plain("loadRearRight", 100.0),
    plain("loadRearLeft", 100.0),
    plain("wear", 0.01),
];
/// The last so many are always 0 unless the cars have four wheels.
const TYRE_COLUMNS: usize = 5;

/// The columns that the page has to unpack for a race.
pub(super) fn columns(race: &Race) -> &'static [Column] {
    let has_tyres = race.briefing(0).car.chassis == CHASSIS_FOUR_WHEEL;
    &COLUMNS[..COLUMNS.len() - if has_tyres { 0 } else { TYRE_COLUMNS }]
}

/// Ticks between updates of the gaps.
const GAP_TICKS: u64 = 8;
/// Tyres that slide faster than this leave a mark, m/s.
const SKID_MARK_SLIP: f64 = 4.0;
/// Below this speed a car in the pits is shown ever more in line with the lane, m/s.
const PARKING_SPEED: f64 = 10.0;

pub(super) struct Frames {
    cars: Vec<Predictor>,
    constants: Vec<Car>,
    gaps: Gaps,
    /// Each car's gap when it was last timed.
    timed_gaps: Vec<Gap>,
}

/// What the page knows of a car, in steps.
#[derive(Clone, Default)]
struct Predictor {
    value: [i64; COLUMNS.len()],
    rate: [i64; COLUMNS.len()],
}

impl Frames {
    pub fn new(race: &Race) -> Frames {
        let cars = race.spec().entrants.len();
        Frames {
            cars: vec![Predictor::default(); cars],
            constants: (0..cars).map(|car| race.briefing(car).car).collect(),
            gaps: Gaps::default(),
            timed_gaps: vec![Gap::Metres(0.0); cars],
        }
    }

    pub fn put(&mut self, out: &mut Vec<u8>, race: &Race) {
        let timed = race.tick().is_multiple_of(GAP_TICKS) || race.is_over();
        if timed {
            self.gaps.follow(race);
        }
        for (car, predictor) in self.cars.iter_mut().enumerate() {
            if race.tick().is_multiple_of(CHUNK_TICKS) {
                *predictor = Predictor::default();
            }
            if timed {
                self.timed_gaps[car] = self.gaps.of(race, car);
            }
            predictor.put(out, values(race, car, &self.constants[car], self.timed_gaps[car]));
        }
    }
}

impl Predictor {
    fn put(&mut self, out: &mut Vec<u8>, values: [f64; COLUMNS.len()]) {
        let (mut mask, mut errors) = (0, [0; COLUMNS.len()]);
        for (index, column) in COLUMNS.iter().enumerate() {
            // The limit keeps every sum exact in the page's doubles.
            let value = (values[index] / column.step).clamp(-1e14, 1e14).round() as i64;
            let change = value - std::mem::replace(&mut self.value[index], value);
            errors[index] = change - self.rate[index];
            self.rate[index] = if column.smooth { change } else { 0 };
            mask |= u64::from(errors[index] != 0) << index;
        }
        put_varint(out, mask);
        for error in errors.into_iter().filter(|&error| error != 0) {
            put_varint(out, ((error << 1) ^ (error >> 63)) as u64);
        }
    }
}

fn put_varint(out: &mut Vec<u8>, mut value: u64) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

/// In the order of [`COLUMNS`].
fn values(race: &Race, car: usize, constants: &Car, gap: Gap) -> [f64; COLUMNS.len()] {
    let (rival, state, now) = (race.rival(car), race.state(car), &race.cockpit(car).situation);
    let (reply, driven) = (race.controls(car), race.is_driven(car));
    let instruments = race.instruments(car);
    let [roll, pitch, rise] = body_on_springs(&instruments, constants);
    let (steer, pedal, treads, engine) = match instruments {
        CarInstruments::PointMass => {
            let pedal = if now.power >= 0.0 {
                now.power
            } else {
                braking(race, rival.forward_acceleration)
            };
            (now.alpha, pedal, [now.vc; 2], Instruments::default())
        }
        CarInstruments::Engine(engine) | CarInstruments::FourWheel(Readings { engine, .. }) => {
            let pedal = reply.throttle.clamp(0.0, 1.0) - reply.brake.clamp(0.0, 1.0);
            (reply.steer.clamp(-1.0, 1.0), pedal, engine.wheel_speed, engine)
        }
    };
    let (steer, pedal) = if driven { (steer, pedal) } else { (0.0, 0.0) };
    let (sin, cos) = sin_cos(now.alpha);
    let slides = |tread: f64| {
        let slip = [tread - state.speed * cos, state.speed * sin];
        slip[0] * slip[0] + slip[1] * slip[1] > SKID_MARK_SLIP * SKID_MARK_SLIP
    };
    // The bits of `Flag` in `web/frames.js`.
    let flags = [
        driven && treads.into_iter().any(slides),
        state.off_road && rival.pit_phase == PIT_NONE,
        driven && reply.boost != 0 && now.boost >= race.tick_length(),
        engine.shift_warning,
        engine.stalled,
        rival.pit_phase != PIT_NONE || rival.state == RIVAL_PARKED,
        state.finished,
        state.retired.is_some(),
        matches!(gap, Gap::Metres(_)),
    ];
    [
        rival.x,
        rival.y,
        state.progress,
        if rival.pit_phase == PIT_NONE { state.yaw } else { yaw_in_pits(race, car) },
        state.speed,
        steer,
        pedal,
        now.alpha,
        engine.rpm,
        engine.heard_rpm - engine.rpm,
        roll,
        pitch,
        rise,
        match gap {
            Gap::Seconds(size) | Gap::Metres(size) => size,
            Gap::Laps(laps) => -(laps as f64),
        },
        rival.segment.into(),
        flags.iter().rev().fold(0, |bits, &flag| bits << 1 | u32::from(flag)).into(),
        rival.fuel,
        now.boost,
        engine.gear.into(),
        rival.position.into(),
        rival.laps_done.into(),
        rival.damage.into(),
        now.wheel_loads[0],
        now.wheel_loads[1],
        now.wheel_loads[2],
        now.wheel_loads[3],
        now.tyre_wear.into_iter().fold(0.0, f64::max),
    ]
}

/// The body's roll and pitch, rad, and its rise, m. They are against the plane of its wheels, which
/// the page sets on the slope and the banking of the road.
fn body_on_springs(instruments: &CarInstruments, car: &Car) -> [f64; 3] {
    match instruments {
        CarInstruments::PointMass => [0.0; 3],
        CarInstruments::Engine(engine) => [engine.roll, 0.0, engine.shake],
        CarInstruments::FourWheel(Readings { travel, .. }) => {
            let [front_right, front_left, rear_right, rear_left] = travel;
            let (right, left) = (front_right + rear_right, front_left + rear_left);
            let (front, rear) = (front_right + front_left, rear_right + rear_left);
            [
                (right - left) / (car.axle_width[0] + car.axle_width[1]),
                (front - rear) / (2.0 * (car.axle_distance[0] + car.axle_distance[1])),
                -(front + rear) / 4.0,
            ]
        }
    }
}

/// The host stops a car in its box at whatever angle it arrives. That has no effect on the race, so
/// the car is shown turning into line as it slows.
fn yaw_in_pits(race: &Race, car: usize) -> f64 {
    let state = race.state(car);
    let lane = race.spec().track.pose_at(race.rival(car).distance, 0.0).heading;
    state.yaw + wrap_angle(lane - state.yaw) * (1.0 - state.speed / PARKING_SPEED).max(0.0)
}

/// The point mass's braking as a pedal: minus the share of its grip with which it slows.
fn braking(race: &Race, acceleration: f64) -> f64 {
    let grip = race.spec().rules.surface.peak() * race_api::units::RARS_GRAVITY;
    (acceleration / grip).clamp(-1.0, 0.0)
}
