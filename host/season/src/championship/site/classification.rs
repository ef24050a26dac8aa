//! One race, or all heats of a time trial, in the words and cells that its tables have.

use super::{Round, html};
use crate::championship::calendar::Fixture;
use crate::championship::points::driver_failed;
use crate::championship::record::{NOT_QUALIFIED, REFUSED, Record, told};
use crate::championship::scoring::{BONUSES, Scored, Scorer};
use crate::failures::with_detail;
use race_formats::FileError;
use race_formats::text::markup_escaped as escaped;
use race_formats::wording::{clock, counted};
use race_sim::{CarResult, Incident, Outcome};

/// The headings of [`Classification::own_rows`].
pub(in crate::championship) const OWN_RACE_HEADINGS: [&str; 7] =
    ["<<Race", "Pos", "Points", "Time", "Best lap", "Grid", "<<Notes"];

pub(in crate::championship) struct Classification<'a> {
    round: &'a Round<'a>,
    /// At least one, and the record of each.
    pub fixtures: &'a [Fixture],
    pub records: &'a [Record],
    /// From first to last.
    pub cars: Vec<Scored<'a>>,
}

impl Round<'_> {
    /// Shows `visit` each classification on a track that has a record.
    pub fn each_classification(
        &self,
        scorer: &Scorer,
        track: usize,
        mut visit: impl FnMut(&Classification) -> Result<(), FileError>,
    ) -> Result<(), FileError> {
        for races in self.calendar.classifications(track) {
            let (fixtures, records) = self.folder.records(self.calendar, races)?;
            if !records.is_empty() {
                let cars = scorer.score(&records);
                visit(&Classification {
                    round: self,
                    fixtures: &fixtures,
                    records: &records,
                    cars,
                })?;
            }
        }
        Ok(())
    }
}

/// Whether a car has a best lap that counts for no record.
fn has_void_lap(car: &CarResult) -> bool {
    driver_failed(car) && car.best_lap_s.is_some()
}

impl Classification<'_> {
    pub fn title(&self) -> String {
        let (calendar, Fixture { repeat, heat, .. }) = (self.round.calendar, &self.fixtures[0]);
        match (calendar.is_time_trial(), calendar.heats()) {
            (true, _) => format!("Time trial {}", repeat + 1),
            (false, 1) => format!("Race {}", repeat + 1),
            (false, _) => format!("Race {}, heat {}", repeat + 1, heat + 1),
        }
    }

    /// The winner's time, or another car's gap to it.
    pub(super) fn time(&self, scored: &Scored) -> String {
        let (car, winner) = (scored.car, self.cars[0].car);
        match winner.laps.saturating_sub(car.laps) {
            _ if car.reason.is_some() => "out".into(),
            _ if car.laps == 0 => "no lap".into(),
            0 if scored.place == 0 || winner.reason.is_some() => clock(car.total_time_s),
            0 => format!("+{}", clock(car.total_time_s - winner.total_time_s)),
            laps => format!("+{}", counted(laps as usize, "lap")),
        }
    }

    /// As markup. A lap that counts for no record is marked.
    pub(super) fn best_lap(&self, car: &CarResult) -> String {
        let mark = if has_void_lap(car) { " †" } else { "" };
        car.best_lap_s.map(|time| format!("{}{mark}", clock(time))).unwrap_or_default()
    }

    /// What the mark of [`Classification::best_lap`] means, if any lap has it.
    pub(super) fn footnote(&self) -> Option<String> {
        let text = "† Its driver failed later in the race, so this lap counts for no record.";
        self.cars.iter().any(|it| has_void_lap(it.car)).then(|| html::note(text))
    }

    /// Why a car retired, and what its bonus points are for.
    pub(super) fn notes(&self, scored: &Scored) -> String {
        let bonuses = BONUSES.iter().zip(scored.bonuses).filter(|(_, points)| *points > 0);
        let bonuses = bonuses.map(|(name, points)| format!("{points} for {name}"));
        let reason = scored.car.reason.map(|reason| told(reason).to_owned());
        escaped(&reason.into_iter().chain(bonuses).collect::<Vec<_>>().join(", "))
    }

    /// Each entry that was in the draw, with its row under [`OWN_RACE_HEADINGS`].
    pub fn own_rows(&self, title_markup: &str) -> Vec<(&str, [String; 7])> {
        let is_time_trial = self.round.calendar.is_time_trial();
        let started = self.cars.iter().map(|scored| {
            let cells = [
                title_markup.into(),
                format!("{} of {}", html::place(scored.place + 1), self.cars.len()),
                html::strong(scored.points()),
                self.time(scored),
                self.best_lap(scored.car),
                html::count(if is_time_trial { 0 } else { scored.car.grid }),
                self.notes(scored)
                    + if has_void_lap(scored.car) { "; † counts for no record" } else { "" },
            ];
            (scored.car.driver.as_str(), cells)
        });
        let absent = self.records.iter().flat_map(|record| &record.absent).map(|absence| {
            let mut cells: [String; 7] = Default::default();
            (cells[0], cells[2]) = (title_markup.into(), html::strong(0));
            cells[6] = if absence.cause == NOT_QUALIFIED { NOT_QUALIFIED } else { REFUSED }.into();
            (absence.driver.as_str(), cells)
        });
        started.chain(absent).collect()
    }

    /// Each failure that the table of results does not tell in full, with the entry that it is of.
    pub fn failures(&self, with_details: bool) -> Vec<(&str, String)> {
        let mut failures = Vec::new();
        for record in self.records {
            for failure in &record.failures {
                let what = format_args!("{} in {}", told(failure.reason), failure.session);
                let detail = failure.detail.as_deref().filter(|_| with_details);
                failures.push((failure.driver.as_str(), with_detail(what, detail)));
            }
            for absence in &record.absent {
                let is_shown = with_details || absence.cause == NOT_QUALIFIED;
                let cause = if is_shown { &absence.cause } else { REFUSED };
                failures.push((&absence.driver, format!("did not start: {cause}")));
            }
        }
        for car in self.cars.iter().map(|scored| scored.car).filter(|_| with_details) {
            if let Some((reason, detail)) = car.reason.zip(car.detail.as_deref()) {
                failures.push((&car.driver, with_detail(told(reason), Some(detail))));
            }
        }
        failures
    }
}

/// How long before an incident its link starts the replay, s.
const LEAD_IN: f64 = 3.0;

/// A table of some of a race's incidents.
pub(in crate::championship) struct IncidentTable<'a> {
    pub result: &'a Outcome,
    /// The index of the car that they must involve, if not all are wanted.
    pub car: Option<usize>,
    /// The address of the race's replay.
    pub replay: Option<&'a str>,
    /// The most rows.
    pub limit: usize,
}

impl IncidentTable<'_> {
    /// The number of incidents, and the table. Nothing if there is none.
    pub fn markup(&self) -> Option<(usize, String)> {
        let (list, names) = (self.result.incidents.as_ref()?, self.result.drivers_by_slot());
        let is_wanted =
            |it: &&Incident| self.car.is_none_or(|car| it.car == car || it.other() == Some(car));
        let count = Some(list.incidents.iter().filter(is_wanted).count()).filter(|&it| it > 0)?;
        let row = |it: &Incident| {
            let (car, start) = (self.car.unwrap_or(it.car), (it.time_s - LEAD_IN).max(0.0));
            let moment = self.replay.map(|page| format!("{page}#car={car}&t={start:.0}"));
            let time = moment.map_or(clock(it.time_s), |to| html::link(&to, &clock(it.time_s)));
            let told = format!("<span class=\"sentence\">{}</span>", escaped(&it.told(&names)));
            [time, told, it.lap.to_string(), format!("{} m", it.distance_m)]
        };
        let rows = list.incidents.iter().filter(is_wanted).take(self.limit).map(row);
        let mut markup = html::table(&["Time", "<<Incident", "Lap", "At"], rows);
        if count > self.limit {
            markup += &html::note(&format!("These are the first {} of {count}.", self.limit));
        }
        Some((count, markup))
    }
}
