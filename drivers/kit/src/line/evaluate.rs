//! Simulates a course ahead of the car, and gives its cost in seconds.

use super::course::{Bearing, Course, Detour, Swerve, likeness};
use super::encounter::{Cap, Encounter, Passage};
use super::envelope::Envelope;
use super::forecast::Forecast;
use super::horizon::{Horizon, STATIONS};
use super::lines::Way;
use super::solid::Solid;
use super::surroundings::MOST_RIVALS;
use race_api::math::Real;
use std::array::from_fn;
use std::cell::Cell;

/// Rivals count up to this station. The rest of a course is for returning to the line.
pub(super) const LAST_IN_TRAFFIC: usize = STATIONS - 6;
/// Seconds for each metre by which a course leaves the corridor.
const OFF_ROAD_COST: f64 = 7.0;
/// Seconds for each m/s by which the car is already too fast for a course's turns.
const TOO_FAST_COST: f64 = 1.5;
/// The factor on a limit up to which the steering copes.
const LIMIT_TOLERANCE: f64 = 1.014;
/// Seconds for still being behind a slower car at the end.
const PLACE_COST: f64 = 1.0;
/// For how many seconds beyond the end the car is expected to go on gaining on a rival.
const GAINING_TIME: f64 = 1.5;
/// The least time that a point mass keeps behind a car, and that an engine car keeps, s.
const HEADWAY: [f64; 2] = [0.015, 0.18];
/// The factor on the risk of a contact for an engine car, which a touch can spin.
const ENGINE_CAR_CAUTION: f64 = 8.0;
/// The share of the drag lost to a slipstream that is allowed for in braking. The car mostly pulls
/// out of the slipstream before it brakes.
const SLIPSTREAM_SHARE: f64 = 0.3;
/// For how many seconds a lack of speed at the end of a course goes on costing.
const RECOVERY_TIME: f64 = 3.0;
/// The share of the grip that a swerve leaves unused, since it is worked out only roughly.
const SPARE_GRIP: f64 = 0.006;
/// The room that a swerve leaves round an obstacle, m.
const OBSTACLE_MARGIN: f64 = 0.3;
/// The lowest speed in traffic, m/s. A car that stood still could never steer round another.
const CREEP_SPEED: f64 = 2.0;

/// A swerve at the stations.
#[derive(Clone, Copy)]
pub(super) struct Path {
    pub swerve: Swerve,
    bearings: [Bearing; STATIONS],
    slopes: [f64; STATIONS],
    /// The highest speeds that its turns allow, m/s.
    pub limits: [f64; STATIONS],
}

#[derive(Clone, Copy)]
pub(super) struct Evaluation {
    /// The time that the course takes, with all that counts against it, s.
    pub cost: f64,
    /// The part of that which stands for contacts and for leaving the road.
    pub risk: f64,
    /// For each rival, whether it is in the way.
    pub hindered: [bool; MOST_RIVALS],
    /// The speeds that the rivals allow, m/s.
    caps: [f64; STATIONS],
}

/// What all the courses of one decision share.
pub(super) struct Evaluator<'a> {
    pub way: &'a Way,
    pub horizon: &'a Horizon,
    pub rivals: &'a [Forecast],
    /// The obstacles within reach.
    pub solids: &'a [Solid],
    /// The room to leave beside a rival, m.
    pub elbow_room: f64,
    /// The factor on the speeds that the turns allow.
    pace: f64,
    /// The factor on the cost of staying behind a rival.
    keenness: f64,
    /// The car's speed, m/s.
    pub speed: f64,
    /// The most sideways acceleration, m/s².
    grip: f64,
    /// The share of its drag that the car may lose in a slipstream, and then cannot brake with.
    slipstream: f64,
    /// The racing line's limits as they come out at the stations, which are far coarser than it.
    coarse_limits: [f64; STATIONS],
}

impl<'a> Evaluator<'a> {
    pub fn new(
        way: &'a Way,
        horizon: &'a Horizon,
        (rivals, solids): (&'a [Forecast], &'a [Solid]),
        [elbow_room, pace, keenness]: [f64; 3],
        [left, speed]: [f64; 2],
    ) -> Evaluator<'a> {
        let slipstream = |rival: &Forecast| {
            let moment = rival.at(0.0);
            let across =
                (2.0 - (moment.left - left).abs() / way.envelope().size()[1]).clamp(0.0, 1.0);
            f64::from(moment.ahead > 0.0) * across * (1.0 - moment.ahead / speed.max(1.0))
        };
        let mut evaluator = Evaluator {
            way,
            horizon,
            rivals,
            solids,
            elbow_room,
            pace,
            keenness,
            speed,
            grip: way.envelope().cornering(&horizon.stations[0].point.ground, speed),
            slipstream: 0.0,
            coarse_limits: [0.0; STATIONS],
        };
        evaluator.coarse_limits = evaluator.limits(&horizon.stations.each_ref().map(|station| {
            Bearing { curvature: station.point.curvature, stretch: 1.0, ..Bearing::default() }
        }));
        evaluator.slipstream = rivals.iter().map(slipstream).fold(0.0, f64::max);
        evaluator
    }

    fn envelope(&self) -> &Envelope {
        self.way.envelope()
    }

    /// The shape and the limits of a swerve.
    pub fn path(&self, swerve: Swerve) -> Path {
        let stations = &self.horizon.stations;
        let mut slopes = [0.0; STATIONS];
        let bearings = from_fn(|i| {
            let shape = swerve.within(i.max(1), stations[i].ahead);
            slopes[i] = shape[1];
            Bearing::beside(&stations[i].point, shape)
        });
        let own = self.limits(&bearings);
        // Where a swerve is much like the line, it is wrong by as much as the coarse line is.
        let limits = from_fn(|i| {
            let (exact, coarse) = (stations[i].point.limit, self.coarse_limits[i]);
            self.pace
                * match self.way.learnt {
                    true => exact.at_most(own[i]),
                    false => own[i] * (1.0 + (exact / coarse - 1.0) * likeness(own[i], coarse)),
                }
        });
        Path { swerve, bearings, slopes, limits }
    }

    /// Works back from the line's own limit at the last station.
    fn limits(&self, bearings: &[Bearing; STATIONS]) -> [f64; STATIONS] {
        let (stations, envelope) = (&self.horizon.stations, self.envelope());
        let spare: [f64; STATIONS] =
            from_fn(|i| SPARE_GRIP * (2.0 * bearings[i].left.abs()).at_most(1.0));
        let mut limits = [0.0; STATIONS];
        for (first, limits) in (0..).step_by(4).zip(limits.as_chunks_mut::<4>().0) {
            let place =
                |i: usize| (&stations[i].point.ground, bearings[i].curvature * (1.0 + spare[i]));
            *limits = envelope.corner_speeds(from_fn(|i| place(first + i)));
        }
        limits[STATIONS - 1] = stations[STATIONS - 1].point.limit;
        for i in (0..STATIONS - 1).rev() {
            let exit = limits[i + 1];
            // Unless the road falls, a car can always slow.
            if limits[i] > exit || stations[i].point.ground.slope < 0.0 {
                let unaided =
                    if i < STATIONS / 2 { SLIPSTREAM_SHARE * self.slipstream } else { 0.0 };
                let lost = spare[i] * self.grip + unaided * envelope.drag(exit);
                limits[i] = limits[i].at_most(self.entry_speed(bearings, i, exit, lost));
            }
        }
        limits
    }

    /// The highest speed at a station from which the car slows to `exit` by the next, if its
    /// braking is `lost` m/s² weaker than usual.
    #[inline]
    fn entry_speed(&self, bearings: &[Bearing; STATIONS], i: usize, exit: f64, lost: f64) -> f64 {
        let (station, curvatures) =
            (&self.horizon.stations[i], [i, i + 1].map(|i| bearings[i].curvature));
        let length = self.length(bearings, i);
        let entry = self.envelope().entry_speed(&station.point.ground, curvatures, length, exit);
        (entry - lost * length / entry).at_least(exit.at_most(entry))
    }

    /// The length of a path from a station to the next, m.
    #[inline(always)]
    fn length(&self, bearings: &[Bearing; STATIONS], i: usize) -> f64 {
        self.horizon.stations[i].step * (bearings[i].stretch + bearings[i + 1].stretch) / 2.0
    }

    /// The time, s, and the speed, m/s, at each station of a car that brakes at once.
    pub fn braking(&self, path: &Path) -> [[f64; 2]; STATIONS] {
        let mut run = [[f64::INFINITY, CREEP_SPEED]; STATIONS];
        run[0] = [0.0, self.speed.max(CREEP_SPEED)];
        for i in 0..STATIONS - 1 {
            let ([time, speed], ground) = (run[i], &self.horizon.stations[i].point.ground);
            if speed <= CREEP_SPEED {
                break;
            }
            let braking = self.envelope().braking(
                ground,
                speed / self.pace.at_least(1.0),
                path.bearings[i].curvature,
            );
            let length = self.length(&path.bearings, i);
            let square = speed * speed - 2.0 * length * braking.at_least(1.0);
            let next = square
                .at_least(CREEP_SPEED * CREEP_SPEED)
                .sqrt()
                .at_most(path.limits[i + 1].at_least(0.95 * speed));
            run[i + 1] = [time + 2.0 * length / (speed + next), next];
        }
        run
    }

    /// Drives a path. At each station, `cap` tells how each rival near the car holds it up, and
    /// `meet` is then told of the car as that has left it. Gives the time that the path takes, with
    /// what the speed at its end is worth, and the speeds that the rivals allow.
    #[inline(always)]
    pub fn drive(
        &self,
        path: &Path,
        mut cap: impl FnMut(&Passage, usize, &Encounter) -> Cap,
        mut meet: impl FnMut(usize, &Passage, usize, &Encounter),
    ) -> (f64, [f64; STATIONS]) {
        let (stations, envelope) = (&self.horizon.stations, self.envelope());
        let (mut time, mut speed, mut slipstream) = (0.0, self.speed.max(CREEP_SPEED), 0.0);
        let (mut caps, mut braking) = ([envelope.top_speed(); STATIONS], None);
        let mut met = [None; MOST_RIVALS];
        for i in 1..STATIONS {
            let (ground, length) =
                (&stations[i - 1].point.ground, self.length(&path.bearings, i - 1));
            let push = envelope.acceleration(ground, speed, path.bearings[i - 1].curvature)
                + slipstream * envelope.drag(speed);
            let free = (speed * speed + 2.0 * length * push).at_least(0.0).sqrt();
            let free = free.at_most(path.limits[i]).at_least(CREEP_SPEED);
            let mut own = self.passage(path, i, [time + 2.0 * length / (speed + free), free]);
            slipstream = 0.0;
            if i <= LAST_IN_TRAFFIC {
                let (mut most, mut delay) = (f64::INFINITY, 0.0);
                for (index, rival) in self.rivals.iter().enumerate() {
                    met[index] = Encounter::new(&own, rival, self.elbow_room);
                    if let Some(encounter) = &met[index] {
                        let cap = cap(&own, index, encounter);
                        (most, delay) = (most.at_most(cap.speed), delay.at_least(cap.delay));
                    }
                }
                if most < free {
                    caps[i] = most.at_least(CREEP_SPEED);
                    // If it cannot slow that much, it gets here as a car that brakes at once does.
                    let hardest = braking.get_or_insert_with(|| self.braking(path))[i];
                    let slowed = (time + 2.0 * length / (speed + caps[i])).max(own.time + delay);
                    // Once it has dropped back, it need be no slower than the rival.
                    let next = if delay > 0.0 {
                        (caps[i] + (1.5 * delay * caps[i]).min(3.0)).min(free)
                    } else {
                        caps[i]
                    };
                    let state =
                        [slowed.min(hardest[0].max(own.time)), next.max(hardest[1].min(free))];
                    own = self.passage(path, i, state);
                    for (met, rival) in met.iter_mut().zip(self.rivals) {
                        *met = Encounter::new(&own, rival, self.elbow_room);
                    }
                }
                for (index, encounter) in met[..self.rivals.len()].iter().enumerate() {
                    let Some(encounter) = encounter else { continue };
                    let across = 1.0 - (encounter.left - own.left).abs() / envelope.size()[1];
                    slipstream = slipstream.at_least(across * encounter.slipstream());
                    meet(i, &own, index, encounter);
                }
            }
            (time, speed) = (own.time, own.speed);
        }
        let time = time + RECOVERY_TIME * (1.0 - speed / stations[STATIONS - 1].point.speed);
        (time, caps)
    }

    #[inline(always)]
    fn passage(&self, path: &Path, i: usize, [time, speed]: [f64; 2]) -> Passage {
        let (station, bearing) = (&self.horizon.stations[i], &path.bearings[i]);
        let [length, width] = self.envelope().size();
        let used = speed * speed * bearing.curvature.abs() / self.grip;
        Passage {
            time,
            ahead: station.ahead,
            left: bearing.left,
            slope: path.slopes[i],
            stretch: bearing.stretch,
            room: [station.point.room[0] + bearing.left, station.point.room[1] - bearing.left],
            speed,
            duration: station.length * bearing.stretch / speed,
            headway: HEADWAY[usize::from(!self.envelope().is_point_mass())],
            half_size: [
                length / 2.0,
                (width + length * self.envelope().slip_angle(used, speed)) / 2.0,
            ],
        }
    }

    /// The cost of a path for a car that stays behind each rival for the time in `waits`, s.
    pub fn evaluate(&self, path: &Path, waits: &[f64; MOST_RIVALS]) -> Evaluation {
        let (mut slowed, mut near) = ([false; MOST_RIVALS], [false; MOST_RIVALS]);
        let (mut risks, mut places) = ([0.0_f64; MOST_RIVALS], [1.0; MOST_RIVALS]);
        let (behind, mut rubbing) = (<[Cell<bool>; MOST_RIVALS]>::default(), 0.0);
        let caution = if self.envelope().is_point_mass() { 1.0 } else { ENGINE_CAR_CAUTION };
        let cap = |own: &Passage, index: usize, encounter: &Encounter| {
            if behind[index].get() {
                return Cap::NONE;
            }
            let cap = encounter.speed_cap(own, &self.rivals[index], own.time < waits[index]);
            slowed[index] |= cap.speed < own.speed;
            cap
        };
        let meet = |station: usize, own: &Passage, index: usize, encounter: &Encounter| {
            if behind[index].get() {
                return;
            }
            if encounter.is_following(own) {
                // It is for that car to slow, but it may fail to.
                risks[index] = risks[index].at_least(0.13 * encounter.damage().at_most(30.0));
                places[index] = 0.0;
                return behind[index].set(true);
            }
            if encounter.is_level(own, 0.0) {
                let risk = caution * encounter.risk(own);
                risks[index] = risks[index].at_least(risk);
                rubbing += 0.5 * risk * own.duration.at_most(0.5);
                near[index] |= encounter.clearance < 0.5 * encounter.margin;
            }
            if station == LAST_IN_TRAFFIC || encounter.ahead < 0.0 {
                // From 1 for a car that is well behind to 0 for one that is well past.
                let lead = (encounter.ahead - GAINING_TIME * encounter.closing.at_most(5.0))
                    / encounter.reach[0];
                places[index] = (0.27 * (lead + 2.1)).clamp(0.0, 1.0);
            }
        };
        let (time, caps) = self.drive(path, cap, meet);
        let place = |(rival, behind): (&Forecast, f64)| {
            let was_ahead = rival.at(0.0).ahead > -rival.half_length * 2.0;
            // Little is lost behind a car that is as fast, and more the slower it is.
            let worth =
                (100.0 * rival.slowness).clamp(0.1, 1.0) + 3.0 * rival.slowness.clamp(0.0, 0.2);
            f64::from(was_ahead) * behind * worth
        };
        let places: f64 = self.rivals.iter().zip(places).map(place).sum();
        let too_fast = (self.speed - LIMIT_TOLERANCE * path.limits[0]).max(0.0);
        let risk =
            risks.iter().sum::<f64>() + rubbing + self.off_road(path) + TOO_FAST_COST * too_fast;
        let hindered = from_fn(|i| slowed[i] || near[i]);
        Evaluation { cost: time + self.keenness * PLACE_COST * places + risk, risk, hindered, caps }
    }

    /// The seconds that a path costs by leaving the corridor, and by the obstacles out there.
    fn off_road(&self, path: &Path) -> f64 {
        let (mut worst, mut sum) = (0.0_f64, 0.0);
        for (station, bearing) in self.horizon.stations.iter().zip(&path.bearings).skip(2) {
            let room = station.point.room[usize::from(bearing.left > 0.0)];
            let mut beyond = (bearing.left.abs() - room - 0.02).at_least(0.0);
            for solid in if beyond > 0.0 { self.solids } else { &[] } {
                beyond +=
                    3.0 * (solid.depth(bearing, self.envelope().size()) + OBSTACLE_MARGIN).max(0.0);
            }
            (worst, sum) = (worst.at_least(beyond), sum + beyond);
        }
        OFF_ROAD_COST * (worst + 0.1 * sum)
    }

    /// The course that drives a path as it was evaluated.
    pub fn course(&self, path: &Path, evaluation: &Evaluation) -> Course {
        let (stations, mut caps) = (&self.horizon.stations, evaluation.caps);
        let following = caps.iter().any(|&cap| cap < self.envelope().top_speed());
        if !following && self.slipstream == 0.0 && path.swerve.is_negligible() {
            return Course(None);
        }
        for i in (0..STATIONS - 1).rev() {
            if caps[i + 1] < caps[i].min(1.2 * path.limits[i + 1]) {
                let lost = 0.04 * self.grip;
                caps[i] = caps[i].min(self.entry_speed(&path.bearings, i, caps[i + 1], lost));
            }
        }
        Course(Some(Detour {
            start: stations[0].point.along,
            swerve: path.swerve,
            stations: from_fn(|i| stations[i].ahead),
            limits: path.limits,
            line_limits: from_fn(|i| self.pace * stations[i].point.limit),
            following: following.then_some(caps),
        }))
    }
}
