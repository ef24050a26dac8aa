//! Running fixtures: practice, qualifying and the race. Many meetings take each step together.

use super::Season;
use super::calendar::Fixture;
use super::folder::Folder;
use super::record::{Absence, Logged, NOT_QUALIFIED, Qualifier, Record, Session, SessionFailure};
use super::settings::{GridOrder, Measure, Qualifying};
use crate::Error;
use race_formats::file::TempFolder;
use race_run::{BatchRunner, Driver, Ended, Grid, Job, Refusal, Wanted};
use race_sim::{Outcome, Rules, Stage};
use std::path::Path;

/// Saves a fixture's record and log, and the draft of its replay if it has one.
type Save<'a> = &'a dyn Fn(&Fixture, (&Record, &[Logged]), Option<&Path>) -> Result<(), Error>;

struct Meeting {
    fixture: Fixture,
    /// The best qualifying time of all heats, s, if the cutoff is against that.
    field_pole: Option<f64>,
    /// The race, whose grid the sessions before it may change.
    race: Grid,
    record: Record,
    /// What is kept of its race. Of the other sessions, only the log is.
    wanted: Wanted,
    log: Vec<Logged>,
    /// Each car's best qualifying time so far, s.
    times: Vec<f64>,
    /// Who refused a session, for which the meeting must start again without them.
    refusals: Vec<Absence>,
    /// Where its drivers keep what they learn from one session to the next.
    _store: Option<TempFolder>,
}

/// Runs the fixtures, each with the pole time of all its heats, and saves each one as its race ends.
pub(super) fn run(
    season: &Season,
    fixtures: Vec<(Fixture, Option<f64>)>,
    folder: &Folder,
    runner: &BatchRunner,
    save: Save,
) -> Result<(), Error> {
    let records_any = fixtures.iter().any(|(fixture, _)| fixture.recorded);
    let drafts = records_any.then(|| folder.drafts()).transpose()?;
    let draft = |fixture: &Fixture| {
        let drafts = drafts.as_ref().filter(|_| fixture.recorded)?;
        Some(drafts.path().join(format!("{}.race", fixture.key)))
    };
    let opened = fixtures
        .into_iter()
        .map(|(fixture, pole)| Meeting::open(season, fixture, pole, Vec::new()));
    let mut meetings = opened.collect::<Result<Vec<_>, _>>()?;
    while !meetings.is_empty() {
        prepare(season, &mut meetings, runner)?;
        for meeting in meetings.iter_mut().filter(|meeting| meeting.refusals.is_empty()) {
            if let Some(rules) = season.calendar.settings.qualifying() {
                meeting.set_grid(rules.cutoff, season.calendar.settings.grid());
            }
            if meeting.race.drivers.is_empty() {
                meeting.save(save, None)?;
            }
        }
        let race = |meeting: &Meeting| {
            let (grid, replay) = (meeting.race.clone(), draft(&meeting.fixture));
            vec![Job { grid, replay, wanted: meeting.wanted }]
        };
        run_session(Session::Race, &mut meetings, runner, race, |meeting, _, mut outcome| {
            // The folder is the same, byte for byte, wherever and however it was made.
            outcome.cars.iter_mut().for_each(|car| car.cpu_s = None);
            meeting.record.result = Some(outcome);
            meeting.save(save, draft(&meeting.fixture).as_deref())
        })?;
        let refused = meetings.into_iter().filter(|meeting| !meeting.refusals.is_empty());
        meetings = refused.map(|it| it.without_refusers(season)).collect::<Result<_, _>>()?;
    }
    Ok(())
}

/// The best qualifying time at each fixture, s; infinite if nobody sets one.
pub(super) fn poles(
    season: &Season,
    fixtures: impl Iterator<Item = Fixture>,
    runner: &BatchRunner,
) -> Result<Vec<f64>, Error> {
    let opened = fixtures.map(|fixture| Meeting::open(season, fixture, None, Vec::new()));
    let mut meetings = opened.collect::<Result<Vec<_>, _>>()?;
    prepare(season, &mut meetings, runner)?;
    let pole = |mut meeting: Meeting| {
        while !meeting.refusals.is_empty() {
            meeting = meeting.without_refusers(season)?;
            prepare(season, std::slice::from_mut(&mut meeting), runner)?;
        }
        Ok(meeting.pole())
    };
    meetings.into_iter().map(pole).collect()
}

/// Runs the sessions before the race.
fn prepare(season: &Season, meetings: &mut [Meeting], runner: &BatchRunner) -> Result<(), Error> {
    if let laps @ 1.. = season.calendar.settings.practice {
        let practice =
            |meeting: &Meeting| vec![meeting.job(meeting.session(Stage::Practice, laps, 1))];
        run_session(Session::Practice, meetings, runner, practice, |meeting, _, outcome| {
            meeting.record.failures.extend(SessionFailure::all_in(Session::Practice, &outcome));
            Ok(())
        })?;
    }
    season
        .calendar
        .settings
        .qualifying()
        .map_or(Ok(()), |rules| qualify(meetings, runner, rules))?;
    for Meeting { record, .. } in meetings {
        // The runs of a session end in any order.
        record.failures.sort_by_cached_key(|it| (it.session, it.driver.clone(), it.to_string()));
        record.failures.dedup();
    }
    Ok(())
}

/// Runs the jobs of each meeting that is still on, and passes on each result with its index there.
fn run_session(
    session: Session,
    meetings: &mut [Meeting],
    runner: &BatchRunner,
    jobs_of: impl Fn(&Meeting) -> Vec<Job>,
    mut ended: impl FnMut(&mut Meeting, usize, Outcome) -> Result<(), Error>,
) -> Result<(), Error> {
    let (mut owners, mut jobs) = (Vec::new(), Vec::new());
    for (number, meeting) in meetings.iter().enumerate() {
        if meeting.refusals.is_empty() && !meeting.race.drivers.is_empty() {
            let own = jobs_of(meeting);
            owners.extend((0..own.len()).map(|index| (number, index)));
            jobs.extend(own);
        }
    }
    let absence =
        |refusal: Refusal| Absence { driver: refusal.driver.clone(), cause: refusal.to_string() };
    runner.run_with_logs(&jobs, &mut |job, result| {
        let (number, index) = owners[job];
        match result {
            Ok(Ended { outcome, log }) => {
                meetings[number].log.extend(Logged::all(session, &outcome, log));
                return ended(&mut meetings[number], index, outcome);
            }
            Err(refusals) => meetings[number].refusals.extend(refusals.into_iter().map(absence)),
        }
        Ok(())
    })
}

fn qualify(meetings: &mut [Meeting], runner: &BatchRunner, rules: Qualifying) -> Result<(), Error> {
    for session in 0..rules.sessions {
        let runs = |meeting: &Meeting| {
            let grid = meeting.session(Stage::Qualifying, rules.laps, 2 + u64::from(session));
            (0..grid.drivers.len()).map(|car| meeting.job(grid.with_cars(&[car]))).collect()
        };
        run_session(Session::Qualifying, meetings, runner, runs, |meeting, car, outcome| {
            let result = &outcome.cars[0];
            let time = match rules.by {
                Measure::BestLap => result.best_lap_s,
                Measure::Average => {
                    (result.laps == rules.laps).then(|| result.total_time_s / f64::from(rules.laps))
                }
            };
            meeting.times[car] = meeting.times[car].min(time.unwrap_or(f64::INFINITY));
            meeting.record.failures.extend(SessionFailure::all_in(Session::Qualifying, &outcome));
            Ok(())
        })?;
    }
    Ok(())
}

impl Meeting {
    fn open(
        season: &Season,
        fixture: Fixture,
        field_pole: Option<f64>,
        absent: Vec<Absence>,
    ) -> Result<Meeting, Error> {
        let grid = fixture.grid.iter().map(|&competitor| &season.competitors[competitor]);
        let present = grid.filter(|it| absent.iter().all(|absence| absence.driver != it.name));
        let (names, entries): (Vec<_>, Vec<_>) =
            present.filter_map(|it| Some((&it.name, it.driver.as_ref().ok()?))).unzip();
        let mut race = season.calendar.conditions.grid(fixture.track, entries, fixture.seed)?;
        race.spec
            .entrants
            .iter_mut()
            .zip(names)
            .for_each(|(entrant, name)| entrant.name = name.clone());

        let practises = season.calendar.settings.practice > 0;
        let store = practises.then(|| TempFolder::named("race-store-")).transpose()?;
        if let Some(store) = &store {
            for (car, driver) in race.drivers.iter_mut().enumerate() {
                if let Driver::Plugin(entry) = driver {
                    *entry = entry.clone().with_store(&store.path().join(car.to_string()));
                }
            }
        }
        let record = Record {
            format: 1,
            qualifying: Vec::new(),
            absent,
            failures: Vec::new(),
            result: None,
        };
        let (is_round, settings) = (season.calendar.is_round(), &season.calendar.settings);
        Ok(Meeting {
            wanted: Wanted { incidents: settings.format >= 2, log: is_round, drawing: is_round },
            log: Vec::new(),
            times: vec![f64::INFINITY; race.drivers.len()],
            fixture,
            field_pole,
            race,
            record,
            refusals: Vec::new(),
            _store: store,
        })
    }

    /// The whole field in a session before the race, with a seed of its own.
    fn session(&self, stage: Stage, laps: u32, number: u64) -> Grid {
        let mut grid = self.race.clone();
        grid.spec.rules = Rules { stage, laps, ..grid.spec.rules };
        grid.spec.seed += number;
        grid
    }

    /// The job for a session before the race.
    fn job(&self, grid: Grid) -> Job {
        Job { wanted: Wanted { log: self.wanted.log, ..Wanted::default() }, ..grid.into() }
    }

    fn save(&mut self, save: Save, draft: Option<&Path>) -> Result<(), Error> {
        // The runs of a session end in any order.
        self.log.sort_by(|a, b| (a.session, &a.driver).cmp(&(b.session, &b.driver)));
        save(&self.fixture, (&self.record, &std::mem::take(&mut self.log)), draft)
    }

    fn pole(&self) -> f64 {
        self.times.iter().copied().fold(f64::INFINITY, f64::min)
    }

    /// Orders the grid by the qualifying times, and leaves out those who miss the cutoff. Without a
    /// cutoff, a car that set no time starts at the back.
    fn set_grid(&mut self, cutoff: Option<f64>, rule: GridOrder) {
        let (times, name) = (&self.times, |car: usize| self.race.spec.entrants[car].name.clone());
        let mut order: Vec<usize> = (0..times.len()).collect();
        order.sort_by(|&a, &b| times[a].total_cmp(&times[b]));
        let limit = cutoff.map(|cutoff| cutoff * self.field_pole.unwrap_or_else(|| self.pole()));
        let (mut grid, out): (Vec<_>, Vec<_>) = order.iter().partition(|&&car| {
            limit.is_none_or(|limit| times[car].is_finite() && times[car] <= limit)
        });
        let timed = order.iter().filter(|&&car| times[car].is_finite());
        self.record.qualifying =
            timed.map(|&car| Qualifier { driver: name(car), time_s: times[car] }).collect();
        self.record.absent.extend(
            out.into_iter().map(|car| Absence { driver: name(car), cause: NOT_QUALIFIED.into() }),
        );
        match rule {
            GridOrder::Qualifying => {}
            GridOrder::Reverse => {
                let timed = grid.partition_point(|&car: &usize| times[car].is_finite());
                grid[..timed].reverse();
            }
            _ => grid.sort_unstable(),
        }
        self.race = self.race.with_cars(&grid);
    }

    /// The same meeting from its start, without those who refused.
    fn without_refusers(mut self, season: &Season) -> Result<Meeting, Error> {
        self.record.absent.retain(|absence| absence.cause != NOT_QUALIFIED);
        self.record.absent.append(&mut self.refusals);
        self.record.absent.sort();
        self.record.absent.dedup();
        Meeting::open(season, self.fixture, self.field_pole, self.record.absent)
    }
}
