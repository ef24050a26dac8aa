//! What a comparison found, and how that follows from its measurements.

use super::interval::Bounded;
use super::{Comparison, MAX_ROUNDS, Measurements, RETIREMENT, Tally};
use crate::failures::Failures;
use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

/// How B compares with A.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// B is faster, retirements included.
    Better,
    /// B is slower, retirements included.
    Worse,
    /// The races do not show a difference.
    CannotTell,
}

/// A mean in per cent, with its confidence interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// The mean.
    pub percent: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end of the interval.
    pub high: f64,
}

/// The difference on one track.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct OnTrack {
    /// The track's name.
    pub track: String,
    /// As [`Finding::difference`].
    pub difference: Estimate,
    /// As [`Finding::pace`].
    pub pace: Option<Estimate>,
    /// How often A retired, and how often B.
    pub retirements: [u32; 2],
}

/// How often A or B did not finish.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reliability {
    /// The share of its races.
    pub failure_rate: Estimate,
    /// Their number and causes.
    #[serde(flatten)]
    pub failures: Failures,
}

/// How often a car of the traffic did not finish.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TrafficCar {
    /// Its driver, as `-d` takes it.
    pub driver: String,
    /// The number and the causes.
    #[serde(flatten)]
    pub failures: Failures,
}

/// What a comparison found.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    /// The version of this format: 1.
    pub format: u32,
    /// The first driver, as `-d` takes it.
    pub a: String,
    /// The second.
    pub b: String,
    /// How B compares with A.
    pub verdict: Verdict,
    /// B's time less A's over all the tracks, retirements included. Below zero B is the faster.
    pub difference: Estimate,
    /// The same for the races that both finished, if there are enough. Its interval is Student's,
    /// which does not allow for rare large values, so no verdict rests on it.
    pub pace: Option<Estimate>,
    /// A's, then B's.
    pub reliability: [Reliability; 2],
    /// The other cars.
    pub traffic: Vec<TrafficCar>,
    /// The greatest chance that a claimed difference is not there.
    pub error_rate: f64,
    /// The number of races run.
    pub races: usize,
    /// The number of rounds run.
    pub rounds: usize,
    /// Without a verdict, how many more rounds like these would give one, if any number that is
    /// allowed would.
    pub more_rounds: Option<usize>,
    /// The difference on each track.
    pub tracks: Vec<OnTrack>,
}

impl Comparison {
    pub(super) fn finding(&self, measured: &Measurements) -> Finding {
        let (tallies, rounds, error_rate) = (&measured.tracks, measured.rounds, self.error_rate);
        let test = Bounded { least: -RETIREMENT, most: RETIREMENT, error_rate };
        let differences: Vec<f64> =
            tallies.iter().flat_map(|it| &it.differences).copied().collect();
        let overall = difference(&differences, test);
        let verdict = match (overall.high < 0.0, overall.low > 0.0) {
            (true, _) => Verdict::Better,
            (_, true) => Verdict::Worse,
            _ => Verdict::CannotTell,
        };
        let reliability = |side: usize| {
            let shares: Vec<f64> =
                tallies.iter().flat_map(|it| &it.failed[side]).copied().collect();
            let [low, high] = Bounded { least: 0.0, most: 100.0, error_rate }.interval(&shares);
            let failure_rate = Estimate { percent: mean(&shares), low, high };
            Reliability { failure_rate, failures: measured.failures[side].clone() }
        };
        let traffic = self.traffic.iter().zip(&measured.failures[2..]);
        let tracks = self.conditions.tracks.iter().zip(tallies).map(|(track, tally)| OnTrack {
            track: track.name.clone(),
            difference: difference(&tally.differences, test),
            pace: pace(std::slice::from_ref(tally), error_rate),
            retirements: tally.retirements,
        });
        Finding {
            format: 1,
            a: self.drivers[0].argument(),
            b: self.drivers[1].argument(),
            verdict,
            difference: overall,
            pace: pace(tallies, error_rate),
            reliability: [0, 1].map(reliability),
            traffic: traffic
                .map(|(car, failures)| TrafficCar {
                    driver: car.argument(),
                    failures: failures.clone(),
                })
                .collect(),
            error_rate,
            races: 2 * rounds * tallies.len(),
            rounds,
            more_rounds: more_rounds(&differences, rounds, test)
                .filter(|_| verdict == Verdict::CannotTell),
            tracks: tracks.collect(),
        }
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn capped(differences: &[f64]) -> Vec<f64> {
    differences.iter().map(|difference| difference.clamp(-RETIREMENT, RETIREMENT)).collect()
}

/// The test needs bounded values, so in it no difference counts for more than a retirement. The
/// interval is then widened by what that cut off, so that a verdict never contradicts the mean.
fn difference(differences: &[f64], test: Bounded) -> Estimate {
    let (capped, percent) = (capped(differences), mean(differences));
    let ([low, high], cut_off) = (test.interval(&capped), percent - mean(&capped));
    Estimate { percent, low: low + cut_off.min(0.0), high: high + cut_off.max(0.0) }
}

fn more_rounds(differences: &[f64], rounds: usize, test: Bounded) -> Option<usize> {
    // Zero must also leave the part by which the interval was widened.
    let capped = capped(differences);
    let (inner, whole) = (mean(&capped), mean(differences));
    let widening = if whole.abs() < inner.abs() { whole - inner } else { 0.0 };
    let shifted: Vec<f64> = capped.iter().map(|value| value + widening).collect();
    let test = Bounded { least: test.least + widening, most: test.most + widening, ..test };
    let limit = MAX_ROUNDS as f64 / rounds as f64;
    let times = (inner * whole > 0.0).then(|| test.times_needed(&shifted, limit))??;
    Some((((times - 1.0) * rounds as f64).ceil() as usize).max(1))
}

/// The mean of the paces, whose spread is taken within each track.
fn pace(tallies: &[Tally], error_rate: f64) -> Option<Estimate> {
    let (mut sum, mut squares, mut count, mut freedom) = (0.0, 0.0, 0.0, 0.0);
    for paces in tallies.iter().map(|tally| &tally.paces).filter(|paces| !paces.is_empty()) {
        let on_track = mean(paces);
        sum += paces.iter().sum::<f64>();
        squares += paces.iter().map(|pace| (pace - on_track) * (pace - on_track)).sum::<f64>();
        count += paces.len() as f64;
        freedom += paces.len() as f64 - 1.0;
    }
    // There is no distribution without a degree of freedom.
    let quantile = StudentsT::new(0.0, 1.0, freedom).ok()?.inverse_cdf(1.0 - error_rate / 2.0);
    let (percent, margin) = (sum / count, quantile * (squares / freedom / count).sqrt());
    Some(Estimate { percent, low: percent - margin, high: percent + margin })
}
