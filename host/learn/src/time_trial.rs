//! One flying lap on a line, alone and with a full tank.

use crate::lap::{Lap, LapRecorder};
use race_api::math::wrap_angle;
use race_api::{Car, View};
use race_kit::craft::Handling;
use race_kit::line::{Envelope, Line, Lines, Navigator, Subject, Way};
use race_run::Run;
use race_sim::{Placing, Race, RaceSpec, SpecError, Track};
use std::sync::Arc;

/// How far before the line the car starts, m, so that its speed at the line comes from its own driving.
const RUN_UP: f64 = 150.0;

/// The race that every attempt is.
pub struct TimeTrial {
    pub(crate) spec: RaceSpec,
    pub(crate) envelope: Envelope,
    on_grid: Race,
    car: Car,
}

impl TimeTrial {
    /// A trial of the first entrant of a one-lap race.
    pub fn new(spec: RaceSpec) -> Result<TimeTrial, SpecError> {
        let car = spec.entrants[0].car.constants(spec.rules.surface);
        let on_grid = Race::new(spec.clone())?;
        Ok(TimeTrial { envelope: Envelope::new(&car, spec.rules.surface), on_grid, car, spec })
    }

    /// The track.
    pub fn track(&self) -> &Track {
        &self.spec.track
    }

    pub(crate) fn car(&self) -> Subject {
        Subject::car(self.spec.entrants[0].car.name(), &self.car)
    }

    /// The lap, unless the car leaves the road, touches something or takes `to_beat` seconds.
    pub(crate) fn drive(&self, way: Way, to_beat: f64) -> Option<Lap> {
        let mut race = self.on_grid.clone();
        race.place(0, self.start_on(way.line()));
        let mut navigator = Navigator::new(Arc::new(Lines::of(self.track(), vec![way])), 0);
        let mut handling = Handling::new(&self.car, self.spec.rules.surface, race.tick_length());
        let mut recorder = LapRecorder::default();
        let mut run = Run::external(race);
        while run.race().is_driven(0) {
            let view = View::new(run.race().cockpit(0), &[]);
            if let Some(lap) = recorder.observe(&view, self.track()) {
                return Some(lap).filter(|lap| lap.clean && lap.time < to_beat);
            }
            if view.contacts > 0 || view.to_left.min(view.to_right) < 0.0 {
                return None;
            }
            let controls = handling.controls(&view, navigator.demand(&view), 1.0);
            run.tick_with(&mut (), |_, _| controls).expect("only plugins can fail to be called");
        }
        None
    }

    /// A place on the line before the lap. Cars can be placed only on the main route.
    fn start_on(&self, line: &Line) -> Placing {
        let track = self.track();
        let mut distance = track.length - RUN_UP.min(track.length / 2.0);
        for route in line.routes().iter().rev().map(|&route| &track.routes[route as usize - 1]) {
            let rejoin = track.segments[route.rejoin as usize].distance;
            if route.rejoin == 0 || rejoin > distance {
                distance = distance.min(track.segments[route.fork as usize].distance - 1.0);
            }
        }
        let point = line.at_distance(distance);
        let road = track.pose_at(distance, 0.0);
        Placing {
            distance,
            offset: road.relative([point.x, point.y])[1],
            angle: wrap_angle(point.heading() - road.heading),
            speed: 0.8 * point.speed,
        }
    }
}
