//! Simulates a course ahead of the car, and gives its cost in seconds.

use super::course::{Bearing, Course, Detour, Swerve, likeness};
use super::drive::Meetings;
use super::encounter::{Cap, Encounter, Passage};
use super::envelope::Envelope;
use super::forecast::Forecast;
use super::horizon::{Horizon, STATIONS};
use super::lines::Way;
use super::profile::speed_before_braking;
use super::shaping::Column;
use super::solid::Solid;
use super::surroundings::MOST_RIVALS;
use race_api::math::Real;
use std::array::from_fn;

/// Seconds for each metre by which a course leaves the corridor.
const OFF_ROAD_COST: f64 = 7.0;
/// Seconds for each m/s by which the car is already too fast for a course's turns.
const TOO_FAST_COST: f64 = 1.5;
/// The factor on a limit up to which the steering copes.
const LIMIT_TOLERANCE: f64 = 1.014;
/// Seconds for still being behind a slower car at the end.
const PLACE_COST: f64 = 1.6;
/// For how many seconds beyond the end the car is expected to go on gaining on a rival.
const GAINING_TIME: f64 = 1.1;
/// The factor on the risk of a contact for an engine car, which a touch can spin.
const ENGINE_CAR_CAUTION: f64 = 8.0;
/// The share of the drag lost to a slipstream that is allowed for in braking. The car mostly pulls
/// out of the slipstream before it brakes.
const SLIPSTREAM_SHARE: f64 = 0.4;
/// The share of the grip that a swerve leaves unused, since it is worked out only roughly.
const SPARE_GRIP: f64 = 0.006;
/// The room that a swerve leaves round an obstacle, m.
const OBSTACLE_MARGIN: f64 = 0.3;
/// The lowest speed in traffic, m/s. A car that stood still could never steer round another.
pub(super) const CREEP_SPEED: f64 = 2.0;

/// A swerve at the stations.
#[derive(Clone, Copy)]
pub(super) struct Path {
    pub swerve: Swerve,
    /// From the line, m, and how that changes with each metre.
    pub lefts: Column,
    pub slopes: Column,
    pub bends: Bends,
    /// The highest speeds that its turns allow, m/s.
    pub limits: Column,
    /// The share of the grip that each turn takes, over speed squared.
    pub strains: Column,
}

/// What the speeds along a path depend on.
#[derive(Clone, Copy)]
pub(super) struct Bends {
    pub curvatures: Column,
    /// Its length for each metre of the line's.
    pub stretches: Column,
    /// From each station to the next, m.
    pub lengths: Column,
}

/// A car that brakes at once, at each station.
pub(super) struct Braking {
    /// s.
    pub times: Column,
    /// m/s.
    pub speeds: Column,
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
    /// For each station, a bit for each rival that counts there.
    pub in_sight: [u32; STATIONS],
    /// The most sideways acceleration, m/s².
    pub grip: f64,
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
            let moment = rival.now();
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
            in_sight: [0; STATIONS],
            grip: way.envelope().cornering(&horizon.stations[0].point.ground, speed),
            slipstream: 0.0,
            coarse_limits: [0.0; STATIONS],
        };
        let line = Bends {
            curvatures: from_fn(|i| horizon.stations[i].point.curvature),
            stretches: [1.0; STATIONS],
            lengths: from_fn(|i| horizon.stations[i].step),
        };
        evaluator.coarse_limits = evaluator.limits(&line, &[0.0; STATIONS]).0;
        for (index, rival) in rivals.iter().enumerate() {
            evaluator.in_sight[..=rival.last_station]
                .iter_mut()
                .for_each(|bits| *bits |= 1 << index);
        }
        evaluator.slipstream = rivals.iter().map(slipstream).fold(0.0, f64::max);
        evaluator
    }

    fn envelope(&self) -> &Envelope {
        self.way.envelope()
    }

    /// The shape and the limits of a swerve.
    pub fn path(&self, swerve: Swerve) -> Path {
        let stations = &self.horizon.stations;
        let [lefts, slopes, changes] = swerve.at_stations(self.horizon);
        let none = [0.0; STATIONS];
        let mut bends = Bends { curvatures: none, stretches: none, lengths: none };
        for (i, station) in stations.iter().enumerate() {
            let bearing = Bearing::beside(&station.point, [lefts[i], slopes[i], changes[i]]);
            (bends.curvatures[i], bends.stretches[i]) = (bearing.curvature, bearing.stretch);
        }
        for (i, stretches) in bends.stretches.windows(2).enumerate() {
            bends.lengths[i] = stations[i].step * (stretches[0] + stretches[1]) / 2.0;
        }
        let (mut limits, strains) = self.limits(&bends, &lefts);
        // Where a swerve is much like the line, it is wrong by as much as the coarse line is.
        for (i, own) in limits.iter_mut().enumerate() {
            let (exact, coarse) = (stations[i].point.limit, self.coarse_limits[i]);
            *own = self.pace
                * match self.way.learnt {
                    true => exact.at_most(*own),
                    false => *own * (1.0 + (exact / coarse - 1.0) * likeness(*own, coarse)),
                };
        }
        Path { swerve, lefts, slopes, bends, limits, strains }
    }

    /// Works back from the line's own limit at the last station. Also gives the path's strains.
    fn limits(&self, bends: &Bends, lefts: &Column) -> (Column, Column) {
        let (stations, envelope) = (&self.horizon.stations, self.envelope());
        let spare: Column = from_fn(|i| SPARE_GRIP * (2.0 * lefts[i].abs()).at_most(1.0));
        let place = |i: usize| (&stations[i].point.ground, bends.curvatures[i] * (1.0 + spare[i]));
        let mut limits = envelope.corner_speeds::<STATIONS>(from_fn(place));
        let strains = limits.map(|corner| 1.0 / (corner * corner));
        let mut braking = 0.0;
        limits[STATIONS - 1] = stations[STATIONS - 1].point.limit;
        for i in (0..STATIONS - 1).rev() {
            let exit = limits[i + 1];
            // Unless the road falls, a car can always slow.
            if limits[i] > exit || stations[i].point.ground.slope < 0.0 {
                let unaided =
                    if i < STATIONS / 2 { SLIPSTREAM_SHARE * self.slipstream } else { 0.0 };
                let lost = spare[i] * self.grip + unaided * envelope.drag(exit);
                limits[i] = limits[i].at_most(self.entry_speed(bends, i, exit, lost, &mut braking));
            } else {
                braking = 0.0;
            }
        }
        (limits, strains)
    }

    /// The highest speed at a station from which the car slows to `exit` by the next, if its
    /// braking is `lost` m/s² weaker than usual. `braking` is how hard it slows beyond the next station,
    /// and becomes how hard it slows before it.
    #[inline(always)]
    fn entry_speed(&self, bends: &Bends, i: usize, exit: f64, lost: f64, braking: &mut f64) -> f64 {
        let (ground, length) = (&self.horizon.stations[i].point.ground, bends.lengths[i]);
        let curvatures = [bends.curvatures[i], bends.curvatures[i + 1]];
        let (envelope, curvature) = (self.envelope(), (curvatures[0] + curvatures[1]) / 2.0);
        // An engine car's braking is slow to work out, and changes little from station to station.
        let guess = if envelope.is_point_mass() {
            envelope.braking(ground, exit, curvature)
        } else {
            *braking
        };
        *braking = envelope.mean_braking(ground, curvature, length, exit, guess);
        let entry = speed_before_braking(exit, length, *braking);
        (entry - lost * length / entry).at_least(exit.at_most(entry))
    }

    #[inline(never)]
    pub fn braking(&self, path: &Path) -> Braking {
        let mut run = Braking { times: [f64::INFINITY; STATIONS], speeds: [CREEP_SPEED; STATIONS] };
        (run.times[0], run.speeds[0]) = (0.0, self.speed.at_least(CREEP_SPEED));
        for i in 0..STATIONS - 1 {
            let (speed, ground) = (run.speeds[i], &self.horizon.stations[i].point.ground);
            if speed <= CREEP_SPEED {
                break;
            }
            let (curvature, length) = (path.bends.curvatures[i], path.bends.lengths[i]);
            let braking =
                self.envelope().braking(ground, speed / self.pace.at_least(1.0), curvature);
            let square = speed * speed - 2.0 * length * braking.at_least(1.0);
            let next = square
                .at_least(CREEP_SPEED * CREEP_SPEED)
                .sqrt()
                .at_most(path.limits[i + 1].at_least(0.95 * speed));
            run.times[i + 1] = run.times[i] + 2.0 * length / (speed + next);
            run.speeds[i + 1] = next;
        }
        run
    }

    /// The cost of a path for a car that stays behind each rival for the time in `waits`, s.
    pub fn evaluate(&self, path: &Path, waits: &[f64; MOST_RIVALS]) -> Evaluation {
        let caution = if self.envelope().is_point_mass() { 1.0 } else { ENGINE_CAR_CAUTION };
        let rivals = waits.map(|wait| Dealings { wait, place: 1.0, ..Dealings::default() });
        let mut costs = Costs { rivals, caution, rubbing: 0.0 };
        let (time, caps) = self.drive(path, &mut costs);
        let (mut places, mut risk) = (0.0, costs.rubbing + self.off_road(path));
        for (rival, dealings) in self.rivals.iter().zip(&costs.rivals) {
            let was_ahead = rival.now().ahead > -rival.half_length * 2.0;
            // Little is lost behind a car that is as fast, and more the slower it is.
            let worth =
                (100.0 * rival.slowness).clamp(0.1, 1.0) + 3.0 * rival.slowness.clamp(0.0, 0.2);
            places += f64::from(was_ahead) * dealings.place * worth;
            risk += dealings.risk;
        }
        risk += TOO_FAST_COST * (self.speed - LIMIT_TOLERANCE * path.limits[0]).at_least(0.0);
        let hindered = from_fn(|i| costs.rivals[i].hinders);
        Evaluation { cost: time + self.keenness * PLACE_COST * places + risk, risk, hindered, caps }
    }

    /// The seconds that a path costs by leaving the corridor, and by the obstacles out there.
    fn off_road(&self, path: &Path) -> f64 {
        let stations = &self.horizon.stations;
        let beyond: Column = from_fn(|i| {
            let (left, [right_room, left_room]) = (path.lefts[i], stations[i].point.room);
            left.abs() - if left > 0.0 { left_room } else { right_room } - 0.02
        });
        let (mut worst, mut sum) = (0.0, 0.0);
        for (i, mut beyond) in beyond.into_iter().enumerate().skip(2).filter(|it| it.1 > 0.0) {
            for solid in self.solids {
                let bearing =
                    Bearing::beside(&stations[i].point, [path.lefts[i], path.slopes[i], 0.0]);
                beyond += 3.0
                    * (solid.depth(&bearing, self.envelope().size()) + OBSTACLE_MARGIN).max(0.0);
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
        let mut braking = 0.0;
        for i in (0..STATIONS - 1).rev() {
            if caps[i + 1] < caps[i].min(1.2 * path.limits[i + 1]) {
                let lost = 0.04 * self.grip;
                caps[i] =
                    caps[i].min(self.entry_speed(&path.bends, i, caps[i + 1], lost, &mut braking));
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

/// What the rivals cost along a path.
struct Costs {
    rivals: [Dealings; MOST_RIVALS],
    /// The factor on the risk of a contact.
    caution: f64,
    /// The risk that comes of staying close to rivals, s.
    rubbing: f64,
}

#[derive(Clone, Copy, Default)]
struct Dealings {
    /// For how long the car stays behind it, s.
    wait: f64,
    /// The greatest so far, s.
    risk: f64,
    /// From 1 if the car ends well behind it to 0 if it is well past.
    place: f64,
    hinders: bool,
}

impl Meetings for Costs {
    #[inline(always)]
    fn cap(&mut self, own: &Passage, rival: usize, encounter: &Encounter) -> Cap {
        let dealings = &mut self.rivals[rival];
        let cap = encounter.speed_cap(own, own.time < dealings.wait);
        dealings.hinders |= cap.speed < own.speed;
        cap
    }

    #[inline(always)]
    fn meet(&mut self, own: &Passage, rival: usize, encounter: &Encounter) -> bool {
        let dealings = &mut self.rivals[rival];
        if encounter.is_following(own) {
            // It is for that car to slow, but it may fail to.
            dealings.risk = dealings.risk.at_least(0.13 * encounter.damage(own).at_most(30.0));
            dealings.place = 0.0;
            return false;
        }
        if encounter.is_level(own, 0.0) {
            let risk = self.caution * encounter.risk(own);
            dealings.risk = dealings.risk.at_least(risk);
            self.rubbing += 0.5 * risk * own.duration.at_most(0.5);
            dealings.hinders |= encounter.across(own).clearance < 0.5 * encounter.margin(own);
        }
        if encounter.is_last(own) || encounter.ahead < 0.0 {
            let gaining = GAINING_TIME * encounter.closing.at_most(5.0);
            let lead = (encounter.ahead - gaining) / encounter.reach;
            dealings.place = (0.27 * (lead + 2.1)).clamp(0.0, 1.0);
        }
        true
    }
}
