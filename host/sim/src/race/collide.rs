//! The fourth stage of a tick: cars hit each other, and then obstacles and barriers.

use super::Race;
use super::car::CarMut;
use crate::block::{pair, put};
use crate::collision::{self, Body, severity};
use crate::lanes::{LANES, Width};
use crate::plane::dot;
use crate::wall_contact::{self, ClearZone};
use crate::{Event, Stage};

/// A touch of a wall slower than this, m/s, is not counted as a contact.
pub(super) const MIN_CONTACT_SPEED: f64 = 0.2;

impl Race {
    /// The contacts of the models whose cars meet once in a tick, after they have all moved.
    #[inline(always)]
    pub(super) fn collide<W: Width>(&mut self) {
        if self.has_traffic::<W>() {
            let pairs = self.find_pairs();
            for &(first, second) in &pairs {
                self.collide_cars(first as usize, second as usize);
            }
            self.pairs = pairs;
        }
        if !self.spec.track.walls().is_empty() {
            (0..self.cars.len()).for_each(|car| self.hit_walls(car, 1.0));
        }
    }

    /// The pairs of cars that may be touching now that they have moved. The caller gives the list back.
    #[inline(always)]
    fn find_pairs(&mut self) -> Vec<(u32, u32)> {
        let (mut pairs, blocks) = (std::mem::take(&mut self.pairs), self.blocks.as_slice());
        if let Some(ring) = &mut self.ring {
            for entry in &mut ring.entries {
                let car = entry.seen.car as usize;
                entry.position = blocks[car / LANES].position(car % LANES);
            }
            ring.find_pairs(&mut pairs);
        }
        pairs
    }

    /// `fragility` is the factor on the damage that the car takes.
    #[inline(never)]
    pub(super) fn hit_walls(&mut self, car: usize, fragility: f64) {
        // The pit lane lies beyond the barrier, so a car that is pitting passes through walls.
        if !self.is_driven(car) || self.cars[car].pit_stop.is_some() {
            return;
        }
        let (mut body, walls) = (self.body(car), self.spec.track.walls());
        let (start, clear_zone) = (self.cars[car].moved_from, &mut self.cars[car].clear_zone);
        if !clear_zone.holds([start, body.position]) {
            *clear_zone = ClearZone::around(walls, &body);
        }
        if clear_zone.holds([start, body.position]) {
            return;
        }
        let Some(speed) = wall_contact::sweep(walls, start, &mut body) else { return };
        self.set_body(car, &body);
        // Otherwise the integrator would extrapolate from the velocity before the impact.
        let CarMut { block, lane, .. } = self.car_mut(car);
        put(&mut block.last_velocity, lane, body.velocity);
        if speed > MIN_CONTACT_SPEED {
            self.count_contact(car, None, false, fragility * severity(speed) / 2.0);
            self.events.push(Event::Contact { car, other: None, speed });
        }
    }

    #[inline(always)]
    fn body(&self, car: usize) -> Body {
        let (block, lane) = self.lane(car);
        Body {
            position: block.position(lane),
            velocity: block.velocity(lane),
            nose: pair(&block.nose, lane),
            half_size: self.cars[car].half_size,
        }
    }

    #[inline(always)]
    fn set_body(&mut self, car: usize, body: &Body) {
        let (block, lane) = (&mut self.blocks[car / LANES], car % LANES);
        [block.x[lane], block.y[lane]] = body.position;
        [block.vx[lane], block.vy[lane]] = body.velocity;
    }

    /// Whether a car is on the track, and not beside it for a pit stop.
    #[inline(always)]
    fn can_be_hit(&self, car: usize) -> bool {
        let (block, lane) = self.lane(car);
        let in_pits = self.cars[car].pit_stop.is_some()
            && block.to_left[lane].min(block.to_right[lane]) < 0.0;
        self.is_driven(car) && !in_pits
    }

    #[inline(always)]
    fn collide_cars(&mut self, first: usize, second: usize) {
        let (one, other) = (self.body(first), self.body(second));
        let (faster, slower, mut faster_body, mut slower_body) =
            match dot(one.velocity, one.velocity) < dot(other.velocity, other.velocity) {
                true => (second, first, other, one),
                false => (first, second, one, other),
            };
        let Some(closing) = collision::resolve(&mut faster_body, &mut slower_body) else { return };
        if !self.can_be_hit(first) || !self.can_be_hit(second) {
            return;
        }
        self.set_body(faster, &faster_body);
        self.set_body(slower, &slower_body);
        if closing > 0.0 {
            // A car that the host is steering through a pit stop causes no damage.
            let damage = if self.cars[faster].pit_stop.is_some() { 0.0 } else { severity(closing) };
            self.count_contact(faster, Some(slower), false, damage / 2.0);
            self.count_contact(slower, Some(faster), true, damage / 4.0);
            self.events.push(Event::Contact { car: faster, other: Some(slower), speed: closing });
        }
    }

    #[inline(always)]
    pub(super) fn count_contact(
        &mut self,
        car: usize,
        other: Option<usize>,
        was_hit: bool,
        damage: f64,
    ) {
        // This runs often in a pack of cars, and is measurably slower with a `CarMut`.
        if self.spec.rules.stage != Stage::Practice {
            self.blocks[car / LANES].damage[car % LANES] += damage.floor();
        }
        self.cars[car].contacts = self.cars[car].contacts.saturating_add(1);
        let time = self.time_of(car);
        self.cars[car].incidents.touch(other, time);
        let situation = &mut self.cockpits[car / LANES][car % LANES].situation;
        situation.contacts = self.cars[car].contacts;
        situation.contact_with = other.map_or(-1, |other| other as i32);
        situation.was_hit = was_hit.into();
    }
}
