//! Following a car from segment to segment, over the line, on to other routes and off the road.
//! It is always found from where it last was, since tracks cross themselves.

use super::Race;
use super::car::{CarMut, Excursion};
use super::score::Crossing;
use super::torcs_rules::step_of_crossing;
use crate::lanes::Lane;
use crate::plane::{between, length};
use crate::{Event, Reason, Rulebook};
use race_api::Stretch;
use race_api::math::Real;

/// How much road a car may save in one trip over the grass before it must drive the lap again, m.
const MAX_SHORTCUT: f64 = 20.0;
/// The number of such laps at which a car is retired, which keeps it from racing for ever.
const MAX_SHORTCUTS: u32 = 3;
/// The furthest that a crossing of the line is dated back from the tick that notices it, s.
const MAX_BACKDATING: f64 = 1.0;

impl Race {
    /// Puts a car in a segment, about `along` metres from its start, and measures it there.
    pub(super) fn enter(&mut self, car: usize, index: usize, along: f64) {
        let CarMut { state, block, lane, cockpit, spec, .. } = self.car_mut(car);
        let (track, place) = (&spec.track, &mut state.place);
        let mut segment = &track.segments[index];
        (place.segment, place.route) = (index, segment.route);
        block.road.enter(lane, segment, f64::from(place.winding) * track.length);
        // This sends the car through the slow path, in this tick or the next.
        block.road.slow_path_from[lane] = f64::NEG_INFINITY;
        block.along[lane] = along;
        block.locate(Lane(lane), track.length);

        let situation = &mut cockpit.situation;
        situation.segment = index as u32;
        for stretch in &mut situation.ahead {
            *stretch = Stretch { length: segment.length, curvature: segment.curvature };
            segment = &track.segments[segment.next as usize];
        }
    }

    /// The slow path for a car that has left its segment or the road, or has reached the line.
    pub(super) fn relocate(&mut self, car: usize) {
        let (block, lane) = self.lane(car);
        if block.along[lane] < 0.0 && block.forward_speed[lane] <= 0.0 {
            self.follow_backward(car);
        } else {
            self.follow_forward(car);
        }
        let (block, lane) = self.lane(car);
        let on_road = block.to_left[lane] >= 0.0 && block.to_right[lane] >= 0.0;
        let (track, state) = (&self.spec.track, &self.cars[car]);
        if !on_road
            && state.pit_stop.is_none()
            && let Some((index, along)) =
                track.branch_under(state.place.segment, block.along[lane], block.position(lane))
        {
            self.enter(car, index, along);
        }
        self.update_ground(car);
    }

    fn follow_forward(&mut self, car: usize) {
        // The loop needs a limit: from the centre of a circular track, a car can seem to be past
        // the end of every segment.
        for _ in 0..self.spec.track.segments.len() {
            self.check_line(car);
            let (block, lane) = self.lane(car);
            if block.to_end[lane] > 0.0 {
                return;
            }
            let next = self.spec.track.segments[self.cars[car].place.segment].next as usize;
            self.cars[car].place.winding += i32::from(next == 0);
            self.enter(car, next, 0.0);
        }
    }

    fn follow_backward(&mut self, car: usize) {
        for _ in 0..self.spec.track.segments.len() {
            let (segments, index) = (&self.spec.track.segments, self.cars[car].place.segment);
            let previous = segments[index].previous as usize;
            let (block, lane) = self.lane(car);
            let length = segments[previous].length;
            // Where the ends of a track do not meet, a car can be in neither segment.
            if block.along[lane] >= 0.0
                || segments[previous].project(block.position(lane), length)[0] >= length
            {
                return;
            }
            self.cars[car].place.winding -= i32::from(index == 0);
            self.enter(car, previous, length);
        }
    }

    /// How far along its segment the line is, if crossing it there would count.
    fn line_ahead(&self, car: usize) -> Option<f64> {
        let (place, laps) = (&self.cars[car].place, self.cars[car].timing.laps);
        (place.segment == 0 && place.winding == laps + 1).then(|| self.spec.track.layout().finish)
    }

    fn check_line(&mut self, car: usize) {
        let (block, lane) = self.lane(car);
        let Some(past) = self.line_ahead(car).map(|line| block.along[lane] - line) else { return };
        if past > 0.0 && self.tick_of(car) > 0 {
            let radii = 1.0 - self.spec.track.segments[0].curvature * block.offset[lane];
            // Where the ends of a historic track do not meet, a car can jump further past the line
            // than it drives in one tick.
            let since =
                (past * radii / block.forward_speed[lane]).at_least(0.0).at_most(MAX_BACKDATING);
            let time = match self.has_torcs_rules() {
                true => step_of_crossing(self.time_of(car), since),
                false => self.time_of(car) - since,
            };
            self.crossings.push(Crossing { car, time, fuel: block.fuel[lane] });
            self.cars[car].timing.laps += 1;
        }
    }

    /// Sets the grip and roughness under a car, and where it next needs the slow path.
    fn update_ground(&mut self, car: usize) {
        let line = self.line_ahead(car);
        let CarMut { state, block, lane, spec, .. } = self.car_mut(car);
        let segment = &spec.track.segments[state.place.segment];
        let (to_left, to_right, along) =
            (block.to_left[lane], block.to_right[lane], block.along[lane]);
        let (side, beyond_edge) = if to_left < to_right {
            (&segment.left, -to_left)
        } else {
            (&segment.right, -to_right)
        };
        let beyond_verge = beyond_edge - segment.value_at(side.verge, along);
        let on_verge = beyond_edge > 0.0 && beyond_verge <= 0.0;
        block.grip[lane] = if on_verge { side.verge_friction } else { segment.friction };
        block.rough[lane] =
            f64::from(u8::from(beyond_verge > 0.0) + u8::from(beyond_verge > to_left + to_right));
        if beyond_verge <= 0.0 {
            block.stopped_by_grass[lane] = 0.0;
        }
        block.road.slow_path_from[lane] =
            if beyond_edge > 0.0 { f64::NEG_INFINITY } else { line.unwrap_or(segment.length) };

        if beyond_verge <= 0.0
            || state.pit_stop.is_some()
            || state.retiring.is_some()
            || state.finished
        {
            state.place.excursion = None;
            return;
        }
        let offset = block.offset[lane];
        let edge = segment.pose_at(along, offset - beyond_verge.copysign(offset)).point();
        let now = Excursion {
            position: block.position(lane),
            edge,
            progress: block.progress[lane],
            gained: 0.0,
        };
        state.off_road_ticks += 1;
        if spec.rules.rulebook == Rulebook::Torcs {
            // TORCS has no penalty for a shortcut.
            state.place.excursion = Some(now);
            return;
        }
        self.check_shortcut(car, now);
    }

    /// Takes a lap from a car that has gained much more road than the distance it drove on the grass.
    fn check_shortcut(&mut self, car: usize, mut now: Excursion) {
        let place = &mut self.cars[car].place;
        if let Some(last) = place.excursion {
            let credited =
                length(between(last.edge, now.edge)).copysign(now.progress - last.progress);
            now.gained =
                (last.gained + credited - length(between(last.position, now.position))).max(0.0);
        }
        place.excursion = Some(now).filter(|now| now.gained <= MAX_SHORTCUT);
        if place.excursion.is_some() {
            return;
        }
        place.winding -= 1;
        place.shortcuts += 1;
        let (segment, shortcuts) = (place.segment, place.shortcuts);
        self.cars[car].deadline.progress -= self.spec.track.length;
        let (block, lane) = self.lane(car);
        self.enter(car, segment, block.along[lane]);
        self.events.push(Event::Shortcut { car });
        if shortcuts == MAX_SHORTCUTS {
            self.withdraw(car, Reason::Stalled, Some("kept cutting across the grass".into()));
        }
    }
}
