//! The result of a race, and its hash.

use super::Race;
use crate::digest::Digest;
use crate::{CarResult, Model, Outcome, RaceOptions, Status, TrackSummary};

impl Race {
    /// A digest of the race up to now, by which a replay notices that it has gone wrong.
    pub fn checksum(&self) -> u64 {
        self.digest_of(0).value()
    }

    fn digest_of(&self, car: usize) -> Digest {
        let sub_race = &self.sub_races[self.cars[car].sub_race];
        let mut digest = sub_race
            .cars
            .clone()
            .fold(sub_race.digest, |digest, car| self.digest_motion(digest, car));
        digest.word(self.tick_of(car));
        digest
    }

    /// The result; before the end, as it would be if the race stopped now.
    pub fn outcome(&self) -> Outcome {
        self.outcome_of(0)
    }

    /// The result of the race that a car is in, of those side by side.
    pub fn outcome_of(&self, car: usize) -> Outcome {
        let (sub_race, rules, track) =
            (&self.sub_races[self.cars[car].sub_race], self.spec.rules, &self.spec.track);
        let mut cars: Vec<_> = sub_race.cars.clone().map(|car| self.result_of(car)).collect();
        cars.sort_by_key(|car| car.position);
        let mut digest = self.digest_of(car);
        for car in &cars {
            let reason = car.reason.map_or(0, |reason| reason as u32 + 1);
            [car.grid, reason, car.pit_stops, car.contacts]
                .into_iter()
                .for_each(|word| digest.word(word.into()));
            digest.numbers(&car.lap_times_s);
        }
        Outcome {
            format: 1,
            physics: rules.physics,
            track: TrackSummary { name: track.name.clone(), length_m: track.length },
            car: self.spec.entrants[car].car.name().into(),
            laps: rules.laps,
            options: RaceOptions {
                surface: rules.surface as u32,
                noise: rules.noise,
                fuel_kg: rules.fuel,
                boost: rules.boost,
                rubber_band: rules.rubber_band,
                visibility_m: rules.visibility,
                four_wheel: match self.model() {
                    Model::PointMass | Model::Engine => false,
                    Model::FourWheel => true,
                },
                rules: rules.rulebook,
                skill: rules.skill,
                no_damage: rules.no_damage,
                no_fuel: rules.no_fuel,
                no_lap_limit: rules.no_lap_limit,
                noisy_sensors: rules.noisy_sensors,
                tank_kg: rules.tank,
                tyre_wear: rules.tyre_wear,
            },
            seed: sub_race.seed,
            ticks: self.tick_of(car),
            hash: format!("{:016x}", digest.value()),
            cars,
            incidents: None,
        }
    }

    fn result_of(&self, car: usize) -> CarResult {
        let (state, rival) = (&self.cars[car], self.rival(car));
        let retiring = state.retiring.filter(|_| !state.finished).map(|(reason, _)| (reason, None));
        let (reason, detail) = state.retirement.clone().or(retiring).unzip();
        let has_laps = !state.timing.lap_times.is_empty();
        CarResult {
            position: state.position + 1,
            grid: (car - self.field_of(car).start) as u32 + 1,
            driver: self.spec.entrants[car].name.clone(),
            status: if reason.is_some() { Status::Retired } else { Status::Finished },
            reason,
            detail: detail.flatten(),
            laps: state.timing.lap_times.len() as u32,
            lap_times_s: state.timing.lap_times.clone(),
            best_lap_s: has_laps.then_some(state.timing.best_lap),
            total_time_s: if has_laps { state.timing.crossed_at } else { 0.0 },
            laps_led: state.timing.laps_led,
            damage: rival.damage,
            fuel_kg: rival.fuel,
            pit_stops: state.pit_stops,
            off_road_ticks: state.off_road_ticks,
            contacts: state.contacts,
            incidents: Some(state.incidents.count),
            cpu_s: None,
        }
    }
}
