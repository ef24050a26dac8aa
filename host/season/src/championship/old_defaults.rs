//! Noticing when a default of format 1, which format 2 has dropped, decides something.

use super::Settings;
use super::record::{NOT_QUALIFIED, Record};

/// How often each such default has decided something.
#[derive(Default)]
pub(super) struct OldDefaults {
    /// Points, wins or podiums for a car without a lap.
    pub lapless_scores: usize,
    /// Cars left out by a cutoff that the file does not ask for.
    unasked_exclusions: usize,
    /// Cars that started only because the pole of their own heat was slow.
    starts_by_the_draw: usize,
}

impl OldDefaults {
    /// Looks at the qualifying of all heats of a race.
    pub fn check_heats(&mut self, settings: &Settings, records: &[Record]) {
        if settings.has_fair_defaults() {
            return;
        }
        let Some(cutoff) = settings.qualifying.and_then(|rules| rules.cutoff) else {
            let absent = records.iter().flat_map(|record| &record.absent);
            self.unasked_exclusions += absent.filter(|it| it.cause == NOT_QUALIFIED).count();
            return;
        };
        let pole =
            |record: &Record| record.qualifying.first().map_or(f64::INFINITY, |it| it.time_s);
        let limit = cutoff * records.iter().map(pole).fold(f64::INFINITY, f64::min);
        for record in records {
            let times = record.qualifying.iter().map(|it| it.time_s);
            self.starts_by_the_draw +=
                times.filter(|&time| limit < time && time <= cutoff * pole(record)).count();
        }
    }

    pub fn warnings(&self) -> Vec<String> {
        let cases = [
            (
                self.lapless_scores,
                "a car got points, a win or a podium without completing a lap",
                "it gets none",
            ),
            (
                self.unasked_exclusions,
                "a car was left out by the default cutoff of 1.2 times the pole time",
                "there is no cutoff unless the file sets one",
            ),
            (
                self.starts_by_the_draw,
                "a car made the cutoff only because its heat had a slow pole time",
                "the cutoff is against the whole field",
            ),
        ];
        let warning = |(count, what, instead): (usize, &str, &str)| {
            let often = if count == 1 { "once".into() } else { format!("{count} times") };
            format!("{what} ({often}); with `format = 2` in the season file {instead}")
        };
        cases.into_iter().filter(|&(count, ..)| count > 0).map(warning).collect()
    }
}
