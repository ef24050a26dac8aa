//! What a race tells about itself: to drivers before the start, and to viewers.

use super::car::Presence;
use super::{CarInstruments, Race, handicap};
use crate::block::pair;
use crate::{Event, RaceSpec, Reason, Stage};
use race_api::math::{atan2, wrap_angle};
use race_api::{Rival, abi};

/// The plain fields of [`abi::Setup`] for one car, and its constants.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the ABI describes each field")]
pub struct Briefing {
    pub stage: u32,
    pub car_index: u32,
    pub car_count: u32,
    pub laps: u32,
    pub surface: u32,
    pub noise: u32,
    pub rubber_band: u32,
    pub seed: u64,
    pub tick_length: f64,
    pub fixed_fuel: f64,
    pub visibility: f64,
    pub boost_gain: f64,
    pub car: race_api::Car,
}

/// What a viewer shows of a car beyond its [`Rival`] and its situation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CarState {
    /// The direction of its nose, rad, within ±π.
    pub yaw: f64,
    /// m/s.
    pub speed: f64,
    /// Lap distance, m, not wrapped: negative on the grid, and growing for the whole race.
    pub progress: f64,
    /// Whether it is beyond the road and its verge.
    pub off_road: bool,
    /// Whether it has taken the flag.
    pub finished: bool,
    /// Why it retired.
    pub retired: Option<Reason>,
}

impl Race {
    /// What the race was made from.
    #[inline]
    pub fn spec(&self) -> &RaceSpec {
        &self.spec
    }

    /// The length of a tick, s.
    pub fn tick_length(&self) -> f64 {
        self.tick_length
    }

    /// The number of ticks run; side by side, in the first car's race.
    #[inline]
    pub fn tick(&self) -> u64 {
        self.sub_races[0].tick(self.steps)
    }

    /// The time since the start, s; side by side, in the first car's race.
    pub fn time(&self) -> f64 {
        self.time_of(0)
    }

    /// The number of ticks run in a car's race.
    #[inline]
    pub fn tick_of(&self, car: usize) -> u64 {
        self.sub_races[self.cars[car].sub_race].tick(self.steps)
    }

    pub(super) fn time_of(&self, car: usize) -> f64 {
        self.sub_races[self.cars[car].sub_race].time(self.steps, self.tick_length)
    }

    /// Whether a car's race has ended.
    #[inline]
    pub fn is_over_for(&self, car: usize) -> bool {
        self.sub_races[self.cars[car].sub_race].is_over()
    }

    /// The indices of the cars in a car's race, its own included.
    pub fn field_of(&self, car: usize) -> std::ops::Range<usize> {
        self.sub_races[self.cars[car].sub_race].cars.clone()
    }

    /// The indices of the cars from first to last.
    pub fn order(&self) -> &[usize] {
        &self.order
    }

    /// What happened in the last step, with the retirements just before it and any since.
    #[inline]
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// What a car's driver is told before the start.
    pub fn briefing(&self, car: usize) -> Briefing {
        let (sub_race, rules) = (&self.sub_races[self.cars[car].sub_race], self.spec.rules);
        let car_index = (car - sub_race.cars.start) as u32;
        Briefing {
            stage: match rules.stage {
                Stage::Race => abi::STAGE_RACE,
                Stage::Practice => abi::STAGE_PRACTICE,
                Stage::Qualifying => abi::STAGE_QUALIFYING,
            },
            car_index,
            car_count: sub_race.cars.len() as u32,
            laps: rules.laps,
            surface: rules.surface as u32,
            noise: rules.noise.into(),
            rubber_band: rules.rubber_band.into(),
            seed: sub_race.seed_of(car),
            tick_length: self.tick_length,
            fixed_fuel: rules.fuel.map_or(0.0, |fuel| fuel.min(self.cars[car].tank)),
            visibility: rules.visibility.unwrap_or(0.0),
            boost_gain: if rules.boost { handicap::BOOST_GAIN } else { 0.0 },
            car: rules.constants_of(&self.spec.entrants[car].car),
        }
    }

    /// What everybody may know about a car.
    #[inline]
    pub fn rival(&self, car: usize) -> Rival {
        let (state, (block, lane)) = (&self.cars[car], self.lane(car));
        let (in_pit_lane, rejoining) = state.pit_lane_status();
        let parked = state.presence == Presence::Parked;
        let [vx, vy] = if parked { [0.0; 2] } else { block.velocity(lane) };
        Rival {
            x: block.x[lane],
            y: block.y[lane],
            vx,
            vy,
            distance: block.distance[lane],
            offset: block.offset[lane],
            forward_acceleration: block.forward_acceleration[lane],
            lateral_acceleration: block.lateral_acceleration[lane],
            fuel: block.fuel[lane].max(0.0),
            last_lap: state.timing.last_lap(),
            best_lap: state.timing.best_lap,
            crossed_at: state.timing.crossed_at,
            laps_done: state.timing.laps,
            position: state.position,
            segment: state.place.segment as u32,
            damage: block.damage[lane] as u32,
            state: match state.presence {
                Presence::Parked => abi::RIVAL_PARKED,
                Presence::Gone if state.retirement.is_some() || !self.is_over_for(car) => {
                    abi::RIVAL_RETIRED
                }
                _ => abi::RIVAL_RUNNING,
            },
            pit_phase: state.pit_phase(),
            in_pit_lane: in_pit_lane.into(),
            rejoining: rejoining.into(),
            yaw: wrap_angle(block.heading[lane] + block.alpha[lane]),
            length: 2.0 * state.half_size[0],
            width: 2.0 * state.half_size[1],
        }
    }

    /// What a viewer shows of a car beyond its [`Race::rival`].
    #[inline(always)]
    pub fn state(&self, car: usize) -> CarState {
        let (state, (block, lane)) = (&self.cars[car], self.lane(car));
        let [cos, sin] = pair(&block.nose, lane);
        CarState {
            yaw: atan2(sin, cos),
            speed: if state.presence == Presence::Parked { 0.0 } else { block.speed[lane] },
            progress: block.progress[lane],
            off_road: state.place.excursion.is_some(),
            finished: state.finished,
            retired: state.retirement.as_ref().map(|(reason, _)| *reason),
        }
    }

    /// What can be read from a car beyond its situation.
    pub fn instruments(&self, car: usize) -> CarInstruments {
        self.model_state.instruments(car)
    }

    /// A car's lap times so far, s.
    pub fn lap_times(&self, car: usize) -> &[f64] {
        &self.cars[car].timing.lap_times
    }
}
