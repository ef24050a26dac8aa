//! Which of two drivers is the faster.
//!
//! A round gives each track one paired measurement of the two drivers. The verdict comes from an
//! interval that holds at all times at once, so that stopping early adds no false claims.

mod finding;
mod interval;

pub use finding::{Estimate, Finding, OnTrack, Reliability, TrafficCar, Verdict};

use crate::failures::Failures;
use crate::{Error, Pool, RaceConditions};
use race_api::math::{Random, ln};
use race_plugins::Entry;
use race_run::Job;
use race_sim::{CarResult, Status};
use statrs::statistics::Statistics;

/// The rounds before the first look.
pub const FIRST_LOOK: usize = 8;
/// The most rounds that may be asked for.
pub const MAX_ROUNDS: usize = 1_000_000;
/// What a retirement costs against a finish, in per cent of the time.
pub const RETIREMENT: f64 = 10.0;
/// An interval within this many per cent of no difference ends the test: there is nothing to find.
const NEGLIGIBLE: f64 = 0.005;

/// A comparison to make.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// Where they race.
    pub conditions: RaceConditions,
    /// The two drivers: A, then B.
    pub drivers: [Entry; 2],
    /// The other cars in each race. With none, each driver is alone on the track.
    pub traffic: Vec<Entry>,
    /// Whether the two get different seeds, which hides small differences.
    pub independent: bool,
    /// The greatest chance of claiming a difference where there is none.
    pub error_rate: f64,
    /// The most rounds; at least [`FIRST_LOOK`].
    pub max_rounds: usize,
}

/// One track's measurements, in per cent, with a value for each round.
#[derive(Clone, Default)]
struct Tally {
    /// B's time over A's, retirements included.
    differences: Vec<f64>,
    /// The same, only where both finished.
    paces: Vec<f64>,
    /// The share of its races that A did not finish, and the same for B.
    failed: [Vec<f64>; 2],
    retirements: [u32; 2],
}

struct Measurements {
    rounds: usize,
    tracks: Vec<Tally>,
    /// A's, B's, and then those of each car of the traffic.
    failures: Vec<Failures>,
}

/// The numbers of rounds after which the results are examined. The steps grow, so that examining
/// stays cheap and the batches of races stay wide.
fn looks(last: usize) -> impl Iterator<Item = usize> {
    let next = move |&rounds: &usize| {
        (rounds < last).then(|| last.min(rounds + FIRST_LOOK.max(rounds / 4)))
    };
    std::iter::successors(Some(FIRST_LOOK), next)
}

impl Comparison {
    /// Races until there is a verdict, or the rounds run out. `progress` is told of each look.
    pub fn run(&self, pool: &Pool, mut progress: impl FnMut(&Finding)) -> Result<Finding, Error> {
        let [a, b] = &self.drivers;
        let are_the_same = !self.independent && a.content_hash()? == b.content_hash()?;
        let mut measured = Measurements {
            rounds: 0,
            tracks: vec![Tally::default(); self.conditions.tracks.len()],
            failures: vec![Failures::default(); 2 + self.traffic.len()],
        };
        let mut looks = looks(self.max_rounds).peekable();
        loop {
            self.measure(pool, &mut measured, looks.next().unwrap_or(FIRST_LOOK))?;
            let finding = self.finding(&measured);
            let Estimate { percent, low, high } = finding.difference;
            let is_pointless = (are_the_same && percent == 0.0)
                || measured.failures[..2].iter().all(|driver| driver.failed == driver.races)
                || high.max(-low) < NEGLIGIBLE;
            if finding.verdict != Verdict::CannotTell || is_pointless || looks.peek().is_none() {
                return Ok(finding);
            }
            progress(&finding);
        }
    }

    fn measure(
        &self,
        pool: &Pool,
        measured: &mut Measurements,
        rounds: usize,
    ) -> Result<(), Error> {
        // A few rounds at a time, so that memory does not grow with their number.
        while measured.rounds < rounds {
            let next = measured.rounds..rounds.min(measured.rounds + 64);
            let pairs = (0..measured.tracks.len())
                .flat_map(|track| next.clone().map(move |round| (track, round)));
            let jobs = pairs
                .clone()
                .flat_map(|(track, round)| [0, 1].map(|side| self.job(track, round, side)));
            let outcomes = pool.outcomes(&jobs.collect::<Result<Vec<_>, _>>()?)?;
            for ((track, round), races) in pairs.zip(outcomes.chunks(2)) {
                let mut results = [Vec::new(), Vec::new()];
                for (side, race) in races.iter().enumerate() {
                    let order = self.grid_order(track, round, side);
                    for car in &race.cars {
                        let driver = order[car.grid as usize - 1];
                        measured.failures[driver].count(&self.entry(driver).argument(), race, car);
                        results.get_mut(driver).into_iter().for_each(|own| own.push(car));
                    }
                }
                measured.tracks[track].add(results);
            }
            measured.rounds = next.end;
        }
        Ok(())
    }

    /// Driver 0 is A, 1 is B, and the rest are the traffic.
    fn entry(&self, driver: usize) -> &Entry {
        self.drivers.get(driver).unwrap_or_else(|| &self.traffic[driver - 2])
    }

    /// The test needs independent races, so tracks of the same name must not share their seeds.
    fn seed(&self, track: usize, round: usize, side: usize) -> u64 {
        let tracks = &self.conditions.tracks;
        let namesakes = tracks[..track].iter().filter(|it| it.name == tracks[track].name).count();
        let stream = 2 * namesakes + side * usize::from(self.independent);
        self.conditions.seed_for(track, &[round as u64, stream as u64])
    }

    /// The driver in each grid slot. Alone, `side` says who drives; in traffic, who starts ahead.
    fn grid_order(&self, track: usize, round: usize, side: usize) -> Vec<usize> {
        if self.traffic.is_empty() {
            return vec![side];
        }
        // The pair's place is drawn, because the test needs every round to have the same chances.
        let places = self.traffic.len() as u64 + 1;
        let place = (Random::new(!self.seed(track, round, 0)).bits() % places) as usize;
        let mut order: Vec<usize> = (2..2 + self.traffic.len()).collect();
        order.splice(place..place, [side, 1 - side]);
        order
    }

    fn job(&self, track: usize, round: usize, side: usize) -> Result<Job, Error> {
        let entries = self.grid_order(track, round, side).into_iter().map(|it| self.entry(it));
        self.conditions.grid(track, entries, self.seed(track, round, side)).map(Job::from)
    }
}

impl Tally {
    /// Counts a round from A's results and B's, which are matched by their grid slots.
    fn add(&mut self, mut results: [Vec<&CarResult>; 2]) {
        for (side, cars) in results.iter_mut().enumerate() {
            cars.sort_by_key(|car| car.grid);
            let retired = cars.iter().filter(|car| car.status == Status::Retired);
            self.retirements[side] += retired.count() as u32;
            let failed = cars.iter().map(|car| if pace(car).is_none() { 100.0 } else { 0.0 });
            self.failed[side].push(failed.mean());
        }
        let duels = || results[0].iter().zip(&results[1]).map(|(a, b)| (pace(a), pace(b)));
        let differences = duels().map(|duel| match duel {
            (Some(a), Some(b)) => b - a,
            (Some(_), None) => RETIREMENT,
            (None, Some(_)) => -RETIREMENT,
            (None, None) => 0.0,
        });
        let difference = differences.mean();
        self.differences.push(difference);
        self.paces.extend(duels().all(|(a, b)| a.and(b).is_some()).then_some(difference));
    }
}

/// The time for a lap of a car that finished. The scale is logarithmic, so that a difference is in
/// per cent and swapping the drivers only changes its sign.
fn pace(car: &CarResult) -> Option<f64> {
    (car.status == Status::Finished && car.laps > 0)
        .then(|| 100.0 * ln(car.total_time_s / f64::from(car.laps)))
}
