//! Running fixtures: practice, qualifying and the race. Many meetings take each step together.

use super::Season;
use super::calendar::Fixture;
use super::folder::{Absence, Folder, Qualifier, Record};
use super::settings::{Grid, Measure, Qualifying};
use crate::Error;
use crate::runner::{self, Start};
use race_formats::file::TempFolder;
use race_plugins::{Drivers, Occupant, Paddock};
use race_sim::{Outcome, Race, RaceSpec, Rules, Stage};

const NOT_QUALIFIED: &str = "did not qualify";

struct Meeting {
    fixture: Fixture,
    /// The race, whose grid the sessions before it may change.
    race: Start,
    record: Record,
    /// Each car's best qualifying time so far, s.
    times: Vec<f64>,
    /// Who refused a session, for which the meeting must start again without them.
    refusals: Vec<Absence>,
    /// Where its drivers keep what they learn from one session to the next.
    _store: Option<TempFolder>,
}

/// Runs the fixtures, and files each one's record as its race ends.
pub(super) fn hold(
    season: &Season,
    fixtures: Vec<Fixture>,
    folder: &Folder,
    paddock: &mut Paddock,
    progress: &dyn Fn(),
) -> Result<(), Error> {
    let mut waiting: Vec<_> = fixtures.into_iter().map(|fixture| (fixture, Vec::new())).collect();
    while !waiting.is_empty() {
        let opened =
            waiting.into_iter().map(|(fixture, absent)| Meeting::open(season, fixture, absent));
        let mut meetings = opened.collect::<Result<Vec<_>, _>>()?;
        if season.settings.practice > 0 {
            let practice = |meeting: &Meeting| {
                vec![meeting.session(Stage::Practice, season.settings.practice, 1)]
            };
            run_session(&mut meetings, paddock, practice, |_, _, _| Ok(()))?;
        }
        if let Some(rules) = season.settings.qualifying() {
            qualify(&mut meetings, paddock, rules)?;
            meetings
                .iter_mut()
                .for_each(|meeting| meeting.set_grid(rules.cutoff, season.settings.grid()));
        }
        let file = |meeting: &mut Meeting, result| {
            meeting.record.result = result;
            folder.file(&meeting.fixture, &meeting.record).inspect(|()| progress())
        };
        meetings
            .iter_mut()
            .filter(|meeting| meeting.race.entries.is_empty())
            .try_for_each(|meeting| file(meeting, None))?;
        let race = |meeting: &Meeting| {
            vec![Start { replay: folder.draft_replay(&meeting.fixture), ..meeting.race.clone() }]
        };
        run_session(&mut meetings, paddock, race, |meeting, _, mut outcome| {
            // The folder is the same, byte for byte, wherever and however it was made.
            outcome.cars.iter_mut().for_each(|car| car.cpu_s = None);
            file(meeting, Some(outcome))
        })?;
        let upset = meetings.into_iter().filter(|meeting| !meeting.refusals.is_empty());
        waiting = upset.map(Meeting::without_refusers).collect();
    }
    Ok(())
}

/// Runs the starts of each meeting that is still on, and passes on each result with its index there.
fn run_session(
    meetings: &mut [Meeting],
    paddock: &mut Paddock,
    starts_of: impl Fn(&Meeting) -> Vec<Start>,
    mut ended: impl FnMut(&mut Meeting, usize, Outcome) -> Result<(), Error>,
) -> Result<(), Error> {
    let on = meetings
        .iter()
        .enumerate()
        .filter(|(_, it)| it.refusals.is_empty() && !it.race.entries.is_empty());
    let numbered =
        on.flat_map(|(meeting, it)| (0..).map(move |index| (meeting, index)).zip(starts_of(it)));
    let (owners, starts): (Vec<_>, Vec<_>) = numbered.unzip();
    runner::run(paddock, &starts, &mut |start, result| {
        let (meeting, index) = owners[start];
        match result {
            Ok(outcome) => ended(&mut meetings[meeting], index, outcome),
            Err(error) => refusers(&starts[start], error)
                .map(|found| meetings[meeting].refusals.extend(found)),
        }
    })
}

/// Finds out who would not start, by seating each alone: the name in an error is the driver's own claim.
fn refusers(start: &Start, error: race_plugins::Error) -> Result<Vec<Absence>, Error> {
    let absence = |car: usize, error: &race_plugins::Error| Absence {
        driver: start.spec.entrants[car].name.clone(),
        cause: error.to_string(),
    };
    let cars = 0..start.entries.len();
    let refusal = |car: usize| {
        let only = |slot: usize| {
            if slot == car { start.entries[car].clone().into() } else { Occupant::Vacant }
        };
        let seated = Drivers::seat_with(
            &mut Race::new(start.spec.clone()).ok()?,
            cars.clone().map(only).collect(),
            false,
        );
        seated.err().map(|error| absence(car, &error))
    };
    if matches!(error, race_plugins::Error::Confinement(_)) {
        return Err(error.into());
    }
    let mut found: Vec<_> = cars.clone().filter_map(refusal).collect();
    if let (race_plugins::Error::Unfit { driver, .. }, true) = (&error, found.is_empty()) {
        found.extend(
            cars.filter(|&car| start.entries[car].name() == driver).map(|car| absence(car, &error)),
        );
    }
    if found.is_empty() { Err(error.into()) } else { Ok(found) }
}

fn qualify(
    meetings: &mut [Meeting],
    paddock: &mut Paddock,
    rules: Qualifying,
) -> Result<(), Error> {
    for session in 0..rules.sessions {
        let runs = |meeting: &Meeting| {
            let Start { spec, entries, .. } =
                meeting.session(Stage::Qualifying, rules.laps, 2 + u64::from(session));
            let alone = |(entrant, entry)| Start {
                spec: RaceSpec { entrants: vec![entrant], track: spec.track.clone(), ..spec },
                entries: vec![entry],
                replay: None,
            };
            spec.entrants.iter().cloned().zip(entries).map(alone).collect()
        };
        run_session(meetings, paddock, runs, |meeting, car, outcome| {
            let result = &outcome.cars[0];
            let time = match rules.by {
                Measure::BestLap => result.best_lap_s,
                Measure::Average => {
                    (result.laps == rules.laps).then(|| result.total_time_s / f64::from(rules.laps))
                }
            };
            meeting.times[car] = meeting.times[car].min(time.unwrap_or(f64::INFINITY));
            Ok(())
        })?;
    }
    Ok(())
}

impl Meeting {
    fn open(season: &Season, fixture: Fixture, absent: Vec<Absence>) -> Result<Meeting, Error> {
        let grid = fixture.grid.iter().map(|&competitor| &season.competitors[competitor]);
        let present = grid.filter(|it| absent.iter().all(|absence| absence.driver != it.name));
        let (names, entries): (Vec<_>, Vec<_>) =
            present.filter_map(|it| Some((&it.name, it.driver.as_ref().ok()?))).unzip();
        let mut race = season.arena.start(fixture.track, entries, fixture.seed)?;
        race.spec
            .entrants
            .iter_mut()
            .zip(names)
            .for_each(|(entrant, name)| entrant.name = name.clone());
        crate::entrants::paint(&mut race.spec.entrants);

        let practises = season.settings.practice > 0;
        let store = practises.then(|| TempFolder::named("race-store-")).transpose()?;
        if let Some(store) = &store {
            let shelved = race.entries.into_iter().enumerate();
            race.entries = shelved
                .map(|(car, entry)| entry.with_store(&store.path().join(car.to_string())))
                .collect();
        }
        let record = Record { format: 1, qualifying: Vec::new(), absent, result: None };
        Ok(Meeting {
            times: vec![f64::INFINITY; race.entries.len()],
            fixture,
            race,
            record,
            refusals: Vec::new(),
            _store: store,
        })
    }

    /// The whole field in a session before the race, with a seed of its own.
    fn session(&self, stage: Stage, laps: u32, number: u64) -> Start {
        let mut start = self.race.clone();
        start.spec.rules = Rules { stage, laps, ..start.spec.rules };
        start.spec.seed += number;
        start
    }

    /// Orders the grid by the qualifying times, and leaves out those who were too slow.
    fn set_grid(&mut self, cutoff: f64, rule: Grid) {
        if !self.refusals.is_empty() {
            return;
        }
        let (times, name) = (&self.times, |car: usize| self.race.spec.entrants[car].name.clone());
        let mut order: Vec<usize> = (0..times.len()).collect();
        order.sort_by(|&a, &b| times[a].total_cmp(&times[b]));
        let slowest_allowed = order.first().map_or(0.0, |&pole| times[pole] * cutoff);
        let (mut grid, out): (Vec<_>, Vec<_>) =
            order.iter().partition(|&&car| times[car].is_finite() && times[car] <= slowest_allowed);
        let timed = order.iter().filter(|&&car| times[car].is_finite());
        self.record.qualifying =
            timed.map(|&car| Qualifier { driver: name(car), time_s: times[car] }).collect();
        self.record.absent.extend(
            out.into_iter().map(|car| Absence { driver: name(car), cause: NOT_QUALIFIED.into() }),
        );
        match rule {
            Grid::Qualifying => {}
            Grid::Reverse => grid.reverse(),
            _ => grid.sort_unstable(),
        }
        let cars = grid.into_iter().map(|car: usize| {
            (self.race.spec.entrants[car].clone(), self.race.entries[car].clone())
        });
        (self.race.spec.entrants, self.race.entries) = cars.unzip();
    }

    fn without_refusers(mut self) -> (Fixture, Vec<Absence>) {
        self.record.absent.retain(|absence| absence.cause != NOT_QUALIFIED);
        self.record.absent.append(&mut self.refusals);
        self.record.absent.sort();
        self.record.absent.dedup();
        (self.fixture, self.record.absent)
    }
}
