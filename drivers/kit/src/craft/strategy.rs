//! The stops that finish a race in the least time. Distances are in laps.

use super::lap_model::LapModel;

/// The most places for the next stop that are compared.
const MAX_CHOICES: f64 = 200.0;
/// The factor on the fuel that a stint is expected to burn, for judging whether it can be driven.
const MARGIN: f64 = 1.02;
/// The largest share of its fuel that a car saves by going slower, in place of a stop.
const MOST_SAVED: f64 = 0.25;

/// What laps and stops cost.
#[derive(Clone, Copy, Debug)]
pub(super) struct Costs {
    pub lap: LapModel,
    /// kg.
    pub tank: f64,
    /// The fuel that must be left at the pit entry to reach the box, kg.
    pub reserve: f64,
    /// The time lost in the pit lane without standing, s.
    pub lane_time: f64,
    /// The time that a kilogram of fuel, a point of damage and a set of tyres take, s. A stop lasts
    /// for the longest of the three jobs.
    pub refuel_time: f64,
    pub repair_time: f64,
    pub tyre_time: f64,
}

/// A car at some point of a race.
#[derive(Clone, Copy, Debug)]
pub(super) struct State {
    /// To the next pit entry, infinite if there is none, and to the flag.
    pub to_entry: f64,
    pub to_flag: f64,
    /// kg; `None` on the grid, where the car can have as much as it needs.
    pub fuel: Option<f64>,
    pub wear: f64,
    pub damage: f64,
}

impl Costs {
    /// How far to drive before the next stop; as far as the flag if none pays.
    pub fn next_stop(&self, car: State) -> f64 {
        let range = self.range(car.fuel.unwrap_or(self.tank)).min(car.to_flag);
        let stride = (range / MAX_CHOICES).ceil().max(1.0);
        let later = (1..).map(|choice| car.to_entry + f64::from(choice) * stride);
        let last = car.to_entry + (range - car.to_entry).floor().max(0.0);
        // The next entry is a choice even out of range: saving fuel may get the car there.
        let entries = [car.to_entry, last].into_iter().chain(later.take_while(|&to| to < last));
        let stops = entries.filter(|&to| to < car.to_flag).map(|to| (to, self.with_stop(car, to)));
        let choices = [(car.to_flag, self.without_stop(car))].into_iter().chain(stops);
        choices.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(car.to_flag, |(to, _)| to)
    }

    /// How far to drive after a stop that is `to_flag` from the end, with `fuel` kg still on board.
    pub fn stint_after_stop(&self, to_flag: f64, fuel: f64) -> f64 {
        let (stops, _) = self.best_stops(to_flag, fuel);
        (to_flag / stops).ceil().min(to_flag)
    }

    /// How far some fuel takes the car.
    fn range(&self, fuel: f64) -> f64 {
        (fuel - self.reserve).max(0.0) / (MARGIN * self.lap.fuel).max(1e-9)
    }

    fn without_stop(&self, car: State) -> f64 {
        let need = MARGIN * self.lap.fuel * car.to_flag;
        let fuel = car.fuel.unwrap_or(need.min(self.tank));
        let slower = if fuel < need { self.saving_time(fuel / need) } else { 0.0 };
        let slower = slower + self.lap.per_damage * car.damage;
        // As with a stop, the weight of the margin is not counted.
        let carried = car.fuel.unwrap_or(fuel / MARGIN);
        slower * car.to_flag + self.stint(car.to_flag, carried, car.wear)
    }

    /// The time that a lap loses to being driven on a `share` of the usual fuel, s.
    fn saving_time(&self, share: f64) -> f64 {
        let saving = self.lap.saving(share).filter(|_| share >= 1.0 - MOST_SAVED);
        saving.map_or(f64::INFINITY, |saving| (saving.time - 1.0) * self.lap.time)
    }

    fn with_stop(&self, car: State, laps: f64) -> f64 {
        // A car that has just passed the entry may still stop.
        let laps = laps.max(0.0);
        let (burnt, rest) = (self.lap.fuel * laps, car.to_flag - laps);
        let fuel = car.fuel.unwrap_or(burnt);
        let repair = self.repair_time.min(self.lap.per_damage * rest);
        self.stint(laps, fuel, car.wear)
            + car.damage * (self.lap.per_damage * laps + repair)
            + self.best_stops(rest, (fuel - burnt).max(0.0)).1
    }

    /// The best number of stops for the rest of a race, of which the first is now, and what the rest
    /// then costs, s. The stints are of one length.
    fn best_stops(&self, to_flag: f64, fuel: f64) -> (f64, f64) {
        let cost = |stops: f64| {
            let laps = to_flag / stops;
            let load = self.lap.fuel * laps;
            let stop_and_stint = |left: f64| {
                let standing = ((load - left) * self.refuel_time).max(self.tyre_time);
                self.lane_time + standing + self.stint(laps, load.max(left), 0.0)
            };
            stop_and_stint(fuel) + (stops - 1.0) * stop_and_stint(0.0)
        };
        // Every stint but the last is of whole laps.
        let range = self.range(self.tank);
        let fewest = 1.0 + ((to_flag - range) / range.floor().max(1.0)).ceil().max(0.0);
        // Tyres that are worn out get no worse, so the cost can rise with a stop and fall with more.
        let fewest_on_tread = (to_flag * self.lap.wear).ceil().min(to_flag.ceil()).max(fewest);
        let descend = |mut stops: f64| {
            while stops + 1.0 <= to_flag && cost(stops + 1.0) < cost(stops) {
                stops += 1.0;
            }
            (stops, cost(stops))
        };
        let [few, more] = [fewest, fewest_on_tread].map(descend);
        if more.1 < few.1 { more } else { few }
    }

    /// The time that weight and wear take from a stint which starts with this fuel and wear, s.
    fn stint(&self, laps: f64, fuel: f64, wear: f64) -> f64 {
        let wearing = ((1.0 - wear) / self.lap.wear.max(1e-12)).clamp(0.0, laps);
        let worn_laps = wearing * (wear + self.lap.wear * wearing / 2.0) + (laps - wearing);
        let kilogram_laps = laps * (fuel - self.lap.fuel * laps / 2.0).max(0.0);
        self.lap.per_kilogram * kilogram_laps + self.lap.per_wear * worn_laps
    }
}

#[cfg(test)]
mod tests {
    use super::super::lap_model::Saving;
    use super::*;

    const LAP: LapModel = LapModel {
        time: 60.0,
        fuel: 1.0,
        wear: 0.0,
        per_kilogram: 0.01,
        per_wear: 6.0,
        per_damage: 2e-4,
        savings: [
            Saving { top_speed: 1.0, fuel: 1.0, time: 1.0 },
            Saving { top_speed: 0.88, fuel: 0.9, time: 1.02 },
            Saving { top_speed: 0.74, fuel: 0.8, time: 1.08 },
            Saving { top_speed: 0.58, fuel: 0.6, time: 1.3 },
            Saving { top_speed: 0.4, fuel: 0.3, time: 1.8 },
        ],
    };
    const COSTS: Costs = Costs {
        lap: LAP,
        tank: 200.0,
        reserve: 0.0,
        lane_time: 20.0,
        refuel_time: 0.0,
        repair_time: 0.005,
        tyre_time: 0.0,
    };

    fn on_grid(laps: f64) -> State {
        State { to_entry: 1.0, to_flag: laps, fuel: None, wear: 0.0, damage: 0.0 }
    }

    #[test]
    fn a_stop_is_made_where_the_lighter_car_wins_back_its_time() {
        // Halving L laps saves 0.01 L² / 4 s, which is a stop's 20 s from 89.4 laps.
        assert_eq!(COSTS.next_stop(on_grid(88.0)), 88.0);
        assert_eq!(COSTS.next_stop(on_grid(92.0)), 46.0);
        assert_eq!(COSTS.next_stop(on_grid(180.0)), 60.0);
    }

    #[test]
    fn wear_brings_a_stop_forward() {
        // Wear costs 0.06 s a lap more in each lap, so halving 40 laps saves 28 s with the weight.
        let costs = Costs { lap: LapModel { wear: 0.01, ..LAP }, ..COSTS };
        assert_eq!(costs.next_stop(on_grid(40.0)), 20.0);
        assert_eq!(Costs { tyre_time: 9.0, ..costs }.next_stop(on_grid(40.0)), 40.0);
    }

    #[test]
    fn a_small_shortfall_is_saved_and_a_large_one_fetched() {
        let with = |fuel| COSTS.next_stop(State { fuel: Some(fuel), ..on_grid(10.0) });
        // A stop's 20 s pay for saving 12% of the 10.2 kg.
        assert_eq!(with(9.1), 10.0);
        assert!(with(8.8) < 9.0);
        assert_eq!(with(0.5), 1.0);
    }

    #[test]
    fn a_car_that_has_just_passed_the_entry_can_still_stop() {
        let car = State { to_entry: -0.01, fuel: Some(0.5), ..on_grid(10.0) };
        assert_eq!(COSTS.next_stop(car), -0.01);
        assert_eq!(COSTS.next_stop(State { fuel: None, ..car }), 10.0);
    }

    #[test]
    fn damage_is_worth_a_stop_only_with_many_laps_to_go() {
        let with =
            |laps| COSTS.next_stop(State { fuel: Some(laps + 2.0), damage: 1e4, ..on_grid(laps) });
        assert_eq!([with(25.0), with(60.0)], [25.0, 1.0]);
    }
}
