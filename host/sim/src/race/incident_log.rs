//! Finding the incidents of a race. This only reads the race, so it changes no result.

use super::Race;
use super::car::Presence;
use crate::incidents::{Incidents, PAUSE};
use crate::lanes::LANES;
use crate::{Event, Incident, IncidentKind, IncidentList};

/// Ticks between the checks for passes and trips off the road.
const CHECK_TICKS: u64 = 4;
/// The most incidents that are kept of one car.
const MAX_KEPT: usize = 1000;

/// Follows a race, or several side by side, and keeps its incidents in bounded memory.
#[derive(Clone, Debug)]
pub struct IncidentLog {
    cars: Vec<CarLog>,
    /// The order, in which a car moves up only once it is clearly ahead.
    order: Vec<usize>,
    /// The cars that stand in their pits.
    parked: Vec<usize>,
    /// The incidents that the last call found.
    new: Vec<Incident>,
}

#[derive(Clone, Debug)]
struct CarLog {
    kept: Vec<Incident>,
    omitted: u64,
    contacts: Incidents,
    /// The race's count at the last check.
    off_road_ticks: u64,
    /// Its latest trip off the road, and the tick in which it was last seen on that.
    trip: Option<(Lasting, u64)>,
    stop: Lasting,
}

/// An incident whose duration may still grow.
#[derive(Clone, Copy, Debug, Default)]
struct Lasting {
    /// Its place among the car's kept incidents. It is beyond their end if it was not kept.
    index: usize,
    first_tick: u64,
}

/// To three decimals, which keeps stored results short.
fn rounded(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}

impl IncidentLog {
    /// An empty log for a race that is about to start.
    pub fn new(race: &Race) -> IncidentLog {
        let car = |car: &super::Car| CarLog {
            kept: Vec::new(),
            omitted: 0,
            contacts: Incidents::NONE,
            off_road_ticks: car.off_road_ticks,
            trip: None,
            stop: Lasting::default(),
        };
        let (cars, order) = (race.cars.iter().map(car).collect(), race.order.clone());
        IncidentLog { cars, order, parked: Vec::new(), new: Vec::new() }
    }

    /// Call it once in each tick, before the race steps. It returns the incidents that have begun
    /// since the last call, kept or not. A pass or a trip off the road is found a few ticks late.
    #[inline(always)]
    pub fn follow(&mut self, race: &Race) -> &[Incident] {
        self.new.clear();
        if !race.events.is_empty() || !self.parked.is_empty() {
            self.read_events(race);
        }
        if race.steps.is_multiple_of(CHECK_TICKS) {
            self.check(race);
        }
        &self.new
    }

    /// Call it after the last step, in place of [`follow`](IncidentLog::follow).
    pub fn finish(&mut self, race: &Race) -> &[Incident] {
        self.new.clear();
        self.read_events(race);
        self.check(race);
        &self.new
    }

    /// All incidents of a single race, after its last step.
    pub fn into_list(mut self, race: &Race) -> IncidentList {
        self.finish(race);
        self.list_of(race, 0)
    }

    /// The cars from first to last. Unlike in [`Race::order`], two that run side by side do not
    /// keep changing places.
    pub fn order(&self) -> &[usize] {
        &self.order
    }

    /// The incidents so far of the race that a car is in, of those side by side.
    pub fn list_of(&self, race: &Race, car: usize) -> IncidentList {
        let cars = &self.cars[race.field_of(car)];
        let mut incidents: Vec<_> = cars.iter().flat_map(|car| &car.kept).copied().collect();
        incidents.sort_by_key(|incident| incident.tick);
        IncidentList { incidents, incidents_omitted: cars.iter().map(|car| car.omitted).sum() }
    }

    #[inline(never)]
    fn read_events(&mut self, race: &Race) {
        for event in &race.events {
            match *event {
                Event::Contact { car, other, speed } => self.touch(race, car, other, speed),
                Event::PitStop { car } => {
                    let kind = IncidentKind::PitStop { duration_s: 0.0 };
                    self.cars[car].stop = self.add(race, car, race.tick_of(car), kind);
                    self.parked.push(car);
                }
                _ => {}
            }
        }
        self.parked.retain(|&car| {
            let log = &mut self.cars[car];
            log.extend(log.stop, race.tick_of(car), race.tick_length);
            race.cars[car].presence == Presence::Parked
        });
    }

    fn touch(&mut self, race: &Race, car: usize, other: Option<usize>, speed: f64) {
        let (time, before) = (race.time_of(car), self.cars[car].contacts.count);
        self.cars[car].contacts.touch(other, time);
        if let Some(other) = other {
            self.cars[other].contacts.touch(Some(car), time);
        }
        if self.cars[car].contacts.count != before {
            let kind = IncidentKind::Contact { other, speed_mps: rounded(speed) };
            self.add(race, car, race.tick_of(car), kind);
        }
    }

    #[inline(always)]
    fn check(&mut self, race: &Race) {
        if race
            .cars
            .iter()
            .zip(&self.cars)
            .any(|(car, log)| car.off_road_ticks != log.off_road_ticks)
        {
            self.find_trips(race);
        }
        if race.ring.is_some() && self.order != race.order {
            self.find_passes(race);
        }
    }

    #[inline(never)]
    fn find_trips(&mut self, race: &Race) {
        for (car, state) in race.cars.iter().enumerate() {
            if state.off_road_ticks != self.cars[car].off_road_ticks {
                self.leave_road(race, car, state.off_road_ticks);
            }
        }
    }

    /// Notes that a car's count of ticks off the road has grown to `total`.
    fn leave_road(&mut self, race: &Race, car: usize, total: u64) {
        let ticks = total.saturating_sub(self.cars[car].off_road_ticks);
        self.cars[car].off_road_ticks = total;
        // If it is back on the road, those ticks were the first since the last check.
        let is_off = race.cars[car].place.excursion.is_some();
        let since = if is_off { ticks } else { ticks.max(CHECK_TICKS) };
        let first = race.tick_of(car).saturating_sub(since);
        let goes_on = |&(_, last): &(Lasting, u64)| {
            first.saturating_sub(last) as f64 * race.tick_length <= PAUSE
        };
        let trip = match self.cars[car].trip.filter(goes_on) {
            Some((trip, _)) => trip,
            None => self.add(race, car, first, IncidentKind::OffRoad { duration_s: 0.0 }),
        };
        self.cars[car].trip = Some((trip, first + ticks));
        self.cars[car].extend(trip, first + ticks, race.tick_length);
    }

    #[inline(never)]
    fn find_passes(&mut self, race: &Race) {
        let progress = |car: usize| race.blocks[car / LANES].progress[car % LANES];
        for place in 1..self.order.len() {
            let (other, car) = (self.order[place - 1], self.order[place]);
            let (passed, passing) = (&race.cars[other], &race.cars[car]);
            let length = passed.half_size[0] + passing.half_size[0];
            let is_clear = progress(car) > progress(other) + length || passing.finished;
            if passing.position < passed.position && is_clear {
                self.order.swap(place - 1, place);
                let is_out = passed.retirement.is_some() || passed.retiring.is_some();
                if !is_out && passed.pit_stop.is_none() {
                    let kind = IncidentKind::Pass { other, position: place as u32 };
                    self.add(race, car, race.tick_of(car), kind);
                }
            }
        }
    }

    fn add(&mut self, race: &Race, car: usize, tick: u64, kind: IncidentKind) -> Lasting {
        let ago = (race.tick_of(car) - tick) as f64 * race.tick_length;
        let incident = Incident {
            tick,
            time_s: rounded(race.time_of(car) - ago),
            car: car - race.field_of(car).start,
            lap: race.lap_times(car).len() as u32 + 1,
            distance_m: race.rival(car).distance.round(),
            kind,
        };
        self.new.push(incident);
        let log = &mut self.cars[car];
        let index = log.kept.len();
        if index < MAX_KEPT {
            log.kept.push(incident);
        } else {
            log.omitted += 1;
        }
        Lasting { index, first_tick: tick }
    }
}

impl CarLog {
    /// Makes an incident last until `tick`.
    fn extend(&mut self, lasting: Lasting, tick: u64, tick_length: f64) {
        if let Some(IncidentKind::PitStop { duration_s } | IncidentKind::OffRoad { duration_s }) =
            self.kept.get_mut(lasting.index).map(|incident| &mut incident.kind)
        {
            *duration_s = rounded(tick.saturating_sub(lasting.first_tick) as f64 * tick_length);
        }
    }
}
