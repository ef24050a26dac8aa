//! Every car's state in a tick, packed small. `web/frames.js` unpacks it.
//!
//! Each value is a whole number of its column's step, and is stored as its difference from a prediction.
//! A car is a mask of the columns whose prediction was wrong, then those differences, all as varints.

use super::{CHUNK_TICKS, Gap, Gaps};
use race_api::abi::{PIT_NONE, RIVAL_PARKED};
use race_api::math::sin_cos;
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
pub(super) const COLUMNS: [Column; 20] = [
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
    plain("shake", 0.0002),
    plain("gap", 0.01),
    plain("flags", 1.0),
    plain("fuel", 0.1),
    plain("boost", 0.05),
    plain("gear", 1.0),
    plain("position", 1.0),
    plain("laps", 1.0),
    plain("damage", 1.0),
];

/// Ticks between updates of the gaps.
const GAP_TICKS: u64 = 8;
/// Tyres that slide faster than this leave a mark, m/s.
const SKID_MARK_SLIP: f64 = 4.0;

pub(super) struct Frames {
    cars: Vec<Predictor>,
    gaps: Gaps,
}

/// What the page knows of a car, in steps.
#[derive(Clone, Default)]
struct Predictor {
    value: [i64; COLUMNS.len()],
    rate: [i64; COLUMNS.len()],
    /// Seconds, or minus the laps.
    gap: f64,
}

impl Frames {
    pub fn new(race: &Race) -> Frames {
        Frames {
            cars: vec![Predictor::default(); race.spec().entrants.len()],
            gaps: Gaps::default(),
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
                predictor.gap = match self.gaps.of(race, car) {
                    Gap::Seconds(seconds) => seconds,
                    Gap::Laps(laps) => -(laps as f64),
                };
            }
            predictor.put(out, values(race, car, predictor.gap));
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
fn values(race: &Race, car: usize, gap: f64) -> [f64; COLUMNS.len()] {
    let (rival, state, now) = (race.rival(car), race.state(car), &race.cockpit(car).situation);
    let (reply, driven) = (race.controls(car), race.is_driven(car));
    let (steer, pedal, treads, engine) = match race.instruments(car) {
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
    ];
    [
        rival.x,
        rival.y,
        state.progress,
        state.yaw,
        state.speed,
        steer,
        pedal,
        now.alpha,
        engine.rpm,
        engine.heard_rpm - engine.rpm,
        engine.roll,
        engine.shake,
        gap,
        flags.iter().rev().fold(0, |bits, &flag| bits << 1 | u32::from(flag)).into(),
        rival.fuel,
        now.boost,
        engine.gear.into(),
        rival.position.into(),
        rival.laps_done.into(),
        rival.damage.into(),
    ]
}

/// The point mass's braking as a pedal: minus the share of its grip with which it slows.
fn braking(race: &Race, acceleration: f64) -> f64 {
    let grip = race.spec().rules.surface.peak() * race_api::units::RARS_GRAVITY;
    (acceleration / grip).clamp(-1.0, 0.0)
}
