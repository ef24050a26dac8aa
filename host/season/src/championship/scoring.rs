//! The places and points of one classification: a race, or all heats of a time trial.

use super::calendar::Calendar;
use super::points::driver_failed;
use super::record::Record;
use race_sim::CarResult;
use std::collections::BTreeMap;

/// How one car did.
pub(super) struct Scored<'a> {
    /// The index of its record, and of its entry among the calendar's members.
    pub record: usize,
    pub entry: usize,
    pub car: &'a CarResult,
    /// From 0. Cars whose drivers failed come last.
    pub place: usize,
    pub on_pole: bool,
    /// Whether it may get points, a podium or a lap record.
    pub counts: bool,
    /// Its points for its place, and for each of [`BONUSES`].
    pub for_place: u32,
    pub bonuses: [u32; 3],
}

/// What bonus points are given for.
pub(super) const BONUSES: [&str; 3] = ["pole", "most laps led", "fastest lap"];

impl Scored<'_> {
    pub fn points(&self) -> u64 {
        self.bonuses.into_iter().chain([self.for_place]).map(u64::from).sum()
    }
}

pub(super) struct Scorer<'a> {
    calendar: &'a Calendar,
    index_of: BTreeMap<&'a str, usize>,
}

impl Scorer<'_> {
    pub fn new(calendar: &Calendar) -> Scorer<'_> {
        let names = calendar.members.iter().map(|member| member.name.as_str());
        Scorer { calendar, index_of: names.zip(0..).collect() }
    }

    /// The index of a member of the calendar.
    pub fn entry(&self, name: &str) -> Option<usize> {
        self.index_of.get(name).copied()
    }

    /// The cars that started, from first to last.
    pub fn score<'r>(&self, records: &'r [Record]) -> Vec<Scored<'r>> {
        let (settings, is_time_trial) = (&self.calendar.settings, self.calendar.is_time_trial());
        let mut cars: Vec<(usize, usize, &CarResult)> = Vec::new();
        for (index, record) in records.iter().enumerate() {
            let results = record.result.iter().flat_map(|result| &result.cars);
            cars.extend(results.filter_map(|car| Some((index, self.entry(&car.driver)?, car))));
        }
        if is_time_trial {
            cars.sort_by(|(.., a), (.., b)| {
                b.laps.cmp(&a.laps).then(a.total_time_s.total_cmp(&b.total_time_s))
            });
        }
        cars.sort_by_key(|(.., car)| driver_failed(car));

        let poles = records.iter().filter_map(|record| record.qualifying.first());
        let mut pole = poles.min_by(|a, b| a.time_s.total_cmp(&b.time_s)).map(|it| &it.driver);
        let most_led = cars.iter().map(|(.., car)| car.laps_led).max();
        let most_led = most_led.filter(|&laps| laps > 0 && !is_time_trial);
        // In format 1 nobody gets the bonus if the driver with the fastest lap failed.
        let rivals =
            cars.iter().filter(|(.., car)| !(driver_failed(car) && settings.has_fair_defaults()));
        let fastest = rivals.filter_map(|(.., car)| car.best_lap_s).reduce(f64::min);
        let table = &settings.points.0;
        let scored = |(place, (record, entry, car)): (usize, (usize, usize, &'r CarResult))| {
            let on_pole = pole.take_if(|driver| **driver == car.driver).is_some();
            let counts = !driver_failed(car) && (car.laps > 0 || !settings.has_fair_defaults());
            let bonuses = [
                (on_pole, table.pole),
                (Some(car.laps_led) == most_led, table.most_laps_led),
                (fastest.is_some() && car.best_lap_s == fastest, table.fastest_lap),
            ];
            let bonuses = bonuses.map(|(earned, points)| if earned && counts { points } else { 0 });
            let for_place = if counts { table.for_place(place, car) } else { 0 };
            Scored { record, entry, car, place, on_pole, counts, for_place, bonuses }
        };
        cars.into_iter().enumerate().map(scored).collect()
    }
}
