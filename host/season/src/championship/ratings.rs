//! Ratings on the Elo scale, by the Bradley–Terry model: 400 points are odds of ten to one of
//! finishing ahead.

use race_api::math::exp;
use std::collections::BTreeMap;

/// The rating of an average entry.
const AVERAGE: f64 = 1500.0;
const POINTS_FOR_LOG_ODDS: f64 = 400.0 / std::f64::consts::LN_10;
/// Every entry has this much of a win and of a loss against an average one, which keeps the rating
/// of one that never loses finite.
const PRIOR: f64 = 0.5;
/// The standard errors to either side that hold 95%.
const CONFIDENCE: f64 = 1.96;

/// For each entry, how often it has finished ahead of and behind each that it has met.
#[derive(Debug, Default)]
pub(super) struct Duels(Vec<BTreeMap<usize, [f64; 2]>>);

impl Duels {
    pub fn new(entries: usize) -> Duels {
        Duels(vec![BTreeMap::new(); entries])
    }

    /// Counts a race, given its entries in finishing order.
    pub fn add(&mut self, order: &[usize]) {
        // The duels of one race are not independent. Among equals, this weight gives them the
        // variance that the model expects.
        let weight = 3.0 / (order.len() + 1) as f64;
        for (place, &ahead) in order.iter().enumerate() {
            for &behind in order[place + 1..].iter().filter(|&&behind| behind != ahead) {
                self.0[ahead].entry(behind).or_default()[0] += weight;
                self.0[behind].entry(ahead).or_default()[1] += weight;
            }
        }
    }

    /// Adds a round's duels. Its entry N is `entries[N]` here.
    pub fn add_round(&mut self, round: &Duels, entries: &[usize]) {
        let needed = entries.iter().map(|entry| entry + 1).fold(self.0.len(), usize::max);
        self.0.resize(needed, BTreeMap::new());
        for (rivals, &entry) in round.0.iter().zip(entries) {
            for (&rival, [wins, losses]) in rivals {
                let sum = self.0[entry].entry(entries[rival]).or_default();
                *sum = [sum[0] + wins, sum[1] + losses];
            }
        }
    }

    /// Each entry's rating and its 95% margin, if it has raced anybody.
    pub fn ratings(&self) -> Vec<Option<(f64, f64)>> {
        let entries = 0..self.0.len();
        let mut log_odds = vec![0.0; self.0.len()];
        for _ in 0..2000 {
            let mut largest: f64 = 0.0;
            for entry in entries.clone() {
                let (surplus, information) = self.fit(entry, &log_odds);
                let step = (surplus / information).clamp(-1.0, 1.0);
                log_odds[entry] += step;
                largest = largest.max(step.abs());
            }
            if largest < 1e-5 {
                break;
            }
        }
        let has_raced = |&entry: &usize| !self.0[entry].is_empty();
        let rated: Vec<_> = entries.clone().filter(has_raced).collect();
        let mean = rated.iter().map(|&entry| log_odds[entry]).sum::<f64>() / rated.len() as f64;
        let rating = |entry: usize| {
            let margin = CONFIDENCE * POINTS_FOR_LOG_ODDS / self.fit(entry, &log_odds).1.sqrt();
            ((AVERAGE + POINTS_FOR_LOG_ODDS * (log_odds[entry] - mean)).round(), margin.round())
        };
        entries.clone().map(|entry| has_raced(&entry).then(|| rating(entry))).collect()
    }

    /// An entry's wins beyond those expected, and how fast that falls as its log-odds rise.
    fn fit(&self, entry: usize, log_odds: &[f64]) -> (f64, f64) {
        let rivals =
            self.0[entry].iter().map(|(&it, &[wins, losses])| (wins, losses, log_odds[it]));
        let met = rivals.chain([(PRIOR, PRIOR, 0.0)]);
        met.fold((0.0, 0.0), |(surplus, information), (wins, losses, strength)| {
            let chance = 1.0 / (1.0 + exp(strength - log_odds[entry]));
            (
                surplus + wins - (wins + losses) * chance,
                information + (wins + losses) * chance * (1.0 - chance),
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odds_of_ten_to_one_are_400_points_and_more_races_narrow_the_margin() {
        let after = |series: usize| {
            let mut duels = Duels::new(3);
            (0..11 * series)
                .for_each(|race| duels.add(if race % 11 == 0 { &[1, 0] } else { &[0, 1] }));
            duels.ratings()
        };
        let (few, many) = (after(25), after(400));
        assert_eq!((many[0].unwrap().0, many[1].unwrap().0, many[2]), (1700.0, 1300.0, None));
        assert!((few[0].unwrap().1 / many[0].unwrap().1 - 4.0).abs() < 0.2);
    }
}
