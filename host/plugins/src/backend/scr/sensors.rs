//! The state that a client gets in each tick.

use super::datagram::RAYS;
use super::number::push_number;
use race_api::math::{atan2, hypot, sin_cos, wrap_angle};
use race_api::{Pose, abi};
use race_sim::four_wheel::{Readings, STEP};
use race_sim::{CarInstruments, Race, Rulebook, SensorNoise};
use std::f64::consts::{PI, TAU};

/// How far every sensor sees, m.
const REACH: f64 = 200.0;
/// The reading of a range finder that has none.
const NO_READING: f64 = -1.0;
const SECTORS: usize = 36;
/// How long the focus rests after a reading, s.
const FOCUS_REST: f64 = 1.0;
/// The standard deviations of noisy readings, as shares of them.
const OPPONENT_NOISE: f64 = 0.02;
const FOCUS_NOISE: f64 = 0.01;
/// How far beyond the verge a retired car is shown, m.
const PARKING_GAP: f64 = 3.0;
const KMH: f64 = 3.6;

/// One car's sensors.
pub(super) struct Sensors {
    car: usize,
    /// The direction of each range finder from the nose, as a unit vector.
    rays: [[f64; 2]; RAYS],
    /// The car's progress on the grid, m.
    start: f64,
    /// When the focus can next give a reading, s.
    focus_from: f64,
    /// The latest datagram, kept for its memory.
    text: String,
}

/// What only a car's own model knows, in SI units.
struct Motion {
    /// Forward, to the left, and up in the world.
    velocity: [f64; 3],
    engine_speed: f64,
    /// Front right, front left, rear right and rear left.
    wheel_spin: [f64; 4],
    /// Of the centre of gravity above the ground.
    height: f64,
}

/// The unit vector from the nose for an angle of SCR's, which is in degrees and negative to the left.
fn direction(degrees: f64) -> [f64; 2] {
    let (sin, cos) = sin_cos(-(degrees % 360.0).to_radians());
    [cos, sin]
}

impl Sensors {
    pub fn new(race: &Race, car: usize) -> Sensors {
        let start = race.state(car).progress;
        Sensors { car, rays: [[1.0, 0.0]; RAYS], start, focus_from: 0.0, text: String::new() }
    }

    pub fn aim(&mut self, degrees: [f64; RAYS]) {
        self.rays = degrees.map(direction);
    }

    /// The datagram of this tick. `focus` is the angle that the last action asked for.
    pub fn state(&mut self, race: &Race, focus: i32) -> &[u8] {
        let (car, mut noise) = (self.car, race.sensor_noise(self.car));
        let (now, state, motion) =
            (&race.cockpit(car).situation, race.state(car), motion(race, car));
        let track_pos = (now.to_right - now.to_left) / (now.to_right + now.to_left);
        let on_road = track_pos.abs() <= 1.0;
        let reach = race.spec().rules.visibility.map_or(REACH, |metres| metres.min(REACH));
        let track = self.rays.map(|ray| match on_road {
            true => noise.apply(race.range(car, ray, reach), SensorNoise::OF_RANGE_FINDERS),
            false => NO_READING,
        });
        let pose = Pose { x: now.x, y: now.y, heading: state.yaw };
        let opponents = opponents(race, car, pose, reach).map(|it| noise.apply(it, OPPONENT_NOISE));
        let mut focused = [NO_READING; 5];
        if on_road && (-90..=90).contains(&focus) && now.time >= self.focus_from {
            self.focus_from = now.time + FOCUS_REST;
            let rays = [-2, -1, 0, 1, 2].map(|step| direction((focus + step).into()));
            focused = rays.map(|ray| noise.apply(race.range(car, ray, reach), FOCUS_NOISE));
        }
        let fields: [(&str, &[f64]); 19] = [
            ("angle", &[wrap_angle(race.road_heading(car) - state.yaw)]),
            ("curLapTime", &[lap_time(race, car)]),
            ("damage", &[now.damage.floor()]),
            ("distFromStart", &[now.distance]),
            ("distRaced", &[state.progress - self.start]),
            ("fuel", &[now.fuel.max(0.0)]),
            ("gear", &[now.gear.into()]),
            ("lastLapTime", &[now.last_lap]),
            ("opponents", &opponents),
            ("racePos", &[(now.position + 1).into()]),
            // SCR's "rpm" is 4.7% too high, and clients' shift points are tuned to that.
            ("rpm", &[motion.engine_speed * 10.0]),
            ("speedX", &[motion.velocity[0] * KMH]),
            ("speedY", &[motion.velocity[1] * KMH]),
            ("speedZ", &[motion.velocity[2] * KMH]),
            ("track", &track),
            ("trackPos", &[track_pos]),
            ("wheelSpinVel", &motion.wheel_spin),
            ("z", &[motion.height]),
            ("focus", &focused),
        ];
        self.write(&fields)
    }

    /// Clients split at single spaces and at `)(`, and drop the last byte unseen.
    fn write(&mut self, fields: &[(&str, &[f64])]) -> &[u8] {
        let text = &mut self.text;
        text.clear();
        for (name, values) in fields {
            text.extend(["(", name]);
            for &value in *values {
                text.push(' ');
                push_number(text, value);
            }
            text.push(')');
        }
        text.push('\0');
        text.as_bytes()
    }
}

/// s. TORCS shows the clock of the step before, and keeps the lap's start in 32 bits.
fn lap_time(race: &Race, car: usize) -> f64 {
    let lag = match race.spec().rules.rulebook {
        Rulebook::Rars => 0.0,
        Rulebook::Torcs => STEP,
    };
    race.cockpit(car).situation.time - lag - f64::from(race.rival(car).crossed_at as f32)
}

/// The distance to the nearest car in each sector, clockwise from straight behind, m.
fn opponents(race: &Race, car: usize, pose: Pose, reach: f64) -> [f64; SECTORS] {
    let mut nearest = [reach; SECTORS];
    for other in race.field_of(car).filter(|&other| other != car) {
        let [ahead, left] = pose.relative(place_of(race, other));
        let turns = (PI - atan2(left, ahead)) / TAU;
        let sector = (turns * SECTORS as f64) as usize % SECTORS;
        nearest[sector] = nearest[sector].min(hypot(ahead, left));
    }
    nearest
}

/// TORCS lifts a retired car to the side of the track, where it still shows.
fn place_of(race: &Race, car: usize) -> [f64; 2] {
    let (rival, track) = (race.rival(car), &race.spec().track);
    if rival.state != abi::RIVAL_RETIRED {
        return [rival.x, rival.y];
    }
    let (index, along) = track.find(rival.distance);
    let segment = &track.segments[index];
    let side = if rival.offset < 0.0 { segment.right } else { segment.left };
    let verge_end = segment.value_at(side.width, along) + segment.value_at(side.verge, along);
    segment.pose_at(along, (verge_end + PARKING_GAP).copysign(rival.offset)).point()
}

fn motion(race: &Race, car: usize) -> Motion {
    let now = &race.cockpit(car).situation;
    let engine_speed = now.rpm * TAU / 60.0;
    match race.instruments(car) {
        CarInstruments::PointMass => unreachable!("a client is given only a car with an engine"),
        CarInstruments::Engine(_) => {
            let constants = race.briefing(car).car;
            let nose = Pose { heading: race.state(car).yaw, ..Pose::default() };
            let [forward, left] = nose.relative([now.vx, now.vy]);
            let segment = &race.spec().track.segments[now.segment as usize];
            let climb = (segment.height[1] - segment.height[0]) / segment.length;
            Motion {
                velocity: [forward, left, climb * now.forward_speed],
                engine_speed,
                wheel_spin: [0, 0, 1, 1]
                    .map(|axle| now.wheel_speed[axle] / constants.wheel_radius[axle]),
                height: constants.centre_of_gravity_height,
            }
        }
        CarInstruments::FourWheel(Readings { velocity, spin, height, .. }) => {
            Motion { velocity, engine_speed, wheel_spin: spin, height }
        }
    }
}
