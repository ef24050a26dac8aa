//! Which of two drivers is the faster.
//!
//! A round gives each track one paired measurement of the two drivers' pace. The rounds are looked at
//! after 8, 16, 32 and so on, each time by a t-test at an equal share of the error rate, so that
//! stopping early adds no false claims.

use crate::{Error, Pool, RaceConditions};
use race_api::math::ln;
use race_plugins::Entry;
use race_run::{Grid, Job};
use race_sim::{CarResult, Outcome, Status};
use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;

/// The rounds before the first look.
pub const FIRST_LOOK: usize = 8;
/// What a retirement costs against a finish, as a share of the time.
const RETIREMENT: f64 = 0.1;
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

/// How B compares with A.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// B is faster.
    Better,
    /// B is slower.
    Worse,
    /// The races do not show a difference.
    CannotTell,
}

/// B's time less A's, in per cent, with its confidence interval. Below zero B is the faster.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Difference {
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
    /// The difference.
    pub difference: Difference,
    /// How often A retired, and how often B.
    pub retirements: [u32; 2],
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
    /// The difference over all the tracks.
    pub difference: Difference,
    /// The greatest chance that a claimed difference is not there.
    pub error_rate: f64,
    /// The number of races run.
    pub races: usize,
    /// The difference on each track.
    pub tracks: Vec<OnTrack>,
}

/// One track's measurements: B's time over A's in per cent for each round, and the retirements.
#[derive(Clone, Default)]
struct Tally(Vec<f64>, [u32; 2]);

impl Comparison {
    /// Races until there is a verdict, or the rounds run out. `progress` is told of each look.
    pub fn run(&self, pool: &Pool, mut progress: impl FnMut(&Finding)) -> Result<Finding, Error> {
        let doublings = std::iter::successors(Some(FIRST_LOOK), |rounds| Some(rounds * 2));
        let last = self.max_rounds.max(FIRST_LOOK);
        let looks: Vec<_> = doublings.take_while(|&rounds| rounds < last).chain([last]).collect();
        let mut tallies = vec![Tally::default(); self.conditions.tracks.len()];
        let mut remaining = looks.iter();
        loop {
            let rounds = remaining.next().copied().unwrap_or(last);
            self.measure(pool, &mut tallies, rounds)?;
            let finding = self.finding(&tallies, self.error_rate / looks.len() as f64);
            let Difference { low, high, .. } = finding.difference;
            if finding.verdict != Verdict::CannotTell
                || rounds == last
                || high.max(-low) < NEGLIGIBLE
            {
                return Ok(finding);
            }
            progress(&finding);
        }
    }

    fn measure(&self, pool: &Pool, tallies: &mut [Tally], rounds: usize) -> Result<(), Error> {
        // A few rounds at a time, so that memory does not grow with their number.
        while let done = tallies[0].0.len()
            && done < rounds
        {
            let pairs = (0..tallies.len())
                .flat_map(|track| (done..rounds.min(done + 64)).map(move |round| (track, round)));
            let grids = pairs
                .clone()
                .flat_map(|(track, round)| [0, 1].map(|side| self.grid(track, round, side)));
            let outcomes = pool
                .outcomes(&grids.map(|grid| grid.map(Job::from)).collect::<Result<Vec<_>, _>>()?)?;
            for ((track, round), races) in pairs.zip(outcomes.chunks(2)) {
                let duels = self.duels(round, [&races[0], &races[1]]);
                let Tally(differences, retirements) = &mut tallies[track];
                differences.push(duels.iter().map(|&duel| difference(duel)).mean());
                for (side, car) in duels.iter().flat_map(|duel| duel.iter().enumerate()) {
                    retirements[side] += u32::from(car.status == Status::Retired);
                }
            }
        }
        Ok(())
    }

    /// The two grid slots that the drivers share in a round, which move through the field.
    fn slots(&self, round: usize) -> [usize; 2] {
        let first = round % (self.traffic.len() + 1);
        [first, first + 1]
    }

    /// Alone, `side` says who drives; in traffic, who starts ahead.
    fn grid(&self, track: usize, round: usize, side: usize) -> Result<Grid, Error> {
        let seed = self
            .conditions
            .seed_for(track, &[round as u64, (side * usize::from(self.independent)) as u64]);
        if self.traffic.is_empty() {
            return self.conditions.grid(track, [&self.drivers[side]], seed);
        }
        let (ahead, behind) = self.traffic.split_at(self.slots(round)[0]);
        self.conditions.grid(
            track,
            ahead.iter().chain([&self.drivers[side], &self.drivers[1 - side]]).chain(behind),
            seed,
        )
    }

    /// A's and B's results from a pair of races, matched by the grid slot that they started from.
    fn duels<'a>(
        &self,
        round: usize,
        [first, second]: [&'a Outcome; 2],
    ) -> Vec<[&'a CarResult; 2]> {
        if self.traffic.is_empty() {
            return vec![[&first.cars[0], &second.cars[0]]];
        }
        let from = |race: &'a Outcome, slot: usize| {
            race.cars
                .iter()
                .find(|car| car.grid as usize == slot + 1)
                .expect("every slot has a car")
        };
        let [ahead, behind] = self.slots(round);
        vec![[from(first, ahead), from(second, ahead)], [from(second, behind), from(first, behind)]]
    }

    fn finding(&self, tallies: &[Tally], error_rate: f64) -> Finding {
        let rounds = tallies[0].0.len();
        let by_round: Vec<f64> =
            (0..rounds).map(|round| tallies.iter().map(|tally| tally.0[round]).mean()).collect();
        let difference = interval(&by_round, error_rate);
        let on_track = |(track, tally): (&std::sync::Arc<race_sim::Track>, &Tally)| OnTrack {
            track: track.name.clone(),
            difference: interval(&tally.0, error_rate),
            retirements: tally.1,
        };
        Finding {
            format: 1,
            a: self.drivers[0].argument(),
            b: self.drivers[1].argument(),
            verdict: match (difference.high < 0.0, difference.low > 0.0) {
                (true, _) => Verdict::Better,
                (_, true) => Verdict::Worse,
                _ => Verdict::CannotTell,
            },
            difference,
            error_rate: self.error_rate,
            races: 2 * rounds * tallies.len(),
            tracks: self.conditions.tracks.iter().zip(tallies).map(on_track).collect(),
        }
    }
}

/// B's time for a lap against A's, in per cent on a logarithmic scale, so that swapping them only
/// changes the sign.
fn difference(cars: [&CarResult; 2]) -> f64 {
    let pace = |car: &CarResult| {
        (car.status == Status::Finished && car.laps > 0)
            .then(|| car.total_time_s / f64::from(car.laps))
    };
    100.0
        * match cars.map(pace) {
            [Some(a), Some(b)] => ln(b) - ln(a),
            [Some(_), None] => RETIREMENT,
            [None, Some(_)] => -RETIREMENT,
            [None, None] => 0.0,
        }
}

fn interval(samples: &[f64], error_rate: f64) -> Difference {
    let count = samples.len() as f64;
    let spread = StudentsT::new(0.0, 1.0, count - 1.0).expect("there are several samples");
    let margin = spread.inverse_cdf(1.0 - error_rate / 2.0) * samples.std_dev() / count.sqrt();
    let percent = samples.mean();
    Difference { percent, low: percent - margin, high: percent + margin }
}
