//! Running fixtures: practice, qualifying and the race. Many meetings take each step together.

use super::Season;
use super::calendar::Fixture;
use super::folder::{Absence, Folder, Qualifier, Record};
use super::settings::{GridOrder, Measure, Qualifying};
use crate::Error;
use race_formats::file::TempFolder;
use race_run::{BatchRunner, Driver, Grid, Job, Refusal};
use race_sim::{Outcome, Rules, Stage};

const NOT_QUALIFIED: &str = "did not qualify";

struct Meeting {
    fixture: Fixture,
    /// The race, whose grid the sessions before it may change.
    race: Grid,
    record: Record,
    /// Each car's best qualifying time so far, s.
    times: Vec<f64>,
    /// Who refused a session, for which the meeting must start again without them.
    refusals: Vec<Absence>,
    /// Where its drivers keep what they learn from one session to the next.
    _store: Option<TempFolder>,
}

/// Runs the fixtures, and saves each one's record as its race ends.
pub(super) fn run(
    season: &Season,
    fixtures: Vec<Fixture>,
    folder: &Folder,
    runner: &BatchRunner,
    progress: &dyn Fn(),
) -> Result<(), Error> {
    let mut waiting: Vec<_> = fixtures.into_iter().map(|fixture| (fixture, Vec::new())).collect();
    while !waiting.is_empty() {
        let opened =
            waiting.into_iter().map(|(fixture, absent)| Meeting::open(season, fixture, absent));
        let mut meetings = opened.collect::<Result<Vec<_>, _>>()?;
        if season.settings.practice > 0 {
            let practice = |meeting: &Meeting| {
                vec![meeting.session(Stage::Practice, season.settings.practice, 1).into()]
            };
            run_session(&mut meetings, runner, practice, |_, _, _| Ok(()))?;
        }
        if let Some(rules) = season.settings.qualifying() {
            qualify(&mut meetings, runner, rules)?;
            meetings
                .iter_mut()
                .for_each(|meeting| meeting.set_grid(rules.cutoff, season.settings.grid()));
        }
        let save = |meeting: &mut Meeting, result| {
            meeting.record.result = result;
            folder.save(&meeting.fixture, &meeting.record).inspect(|()| progress())
        };
        meetings
            .iter_mut()
            .filter(|meeting| meeting.race.drivers.is_empty())
            .try_for_each(|meeting| save(meeting, None))?;
        let race = |meeting: &Meeting| {
            vec![Job { grid: meeting.race.clone(), replay: folder.draft_replay(&meeting.fixture) }]
        };
        run_session(&mut meetings, runner, race, |meeting, _, mut outcome| {
            // The folder is the same, byte for byte, wherever and however it was made.
            outcome.cars.iter_mut().for_each(|car| car.cpu_s = None);
            save(meeting, Some(outcome))
        })?;
        let refused = meetings.into_iter().filter(|meeting| !meeting.refusals.is_empty());
        waiting = refused.map(Meeting::without_refusers).collect();
    }
    Ok(())
}

/// Runs the jobs of each meeting that is still on, and passes on each result with its index there.
fn run_session(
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
    runner.run(&jobs, &mut |job, result| {
        let (number, index) = owners[job];
        match result {
            Ok(outcome) => return ended(&mut meetings[number], index, outcome),
            Err(refusals) => meetings[number].refusals.extend(refusals.into_iter().map(absence)),
        }
        Ok(())
    })
}

fn qualify(meetings: &mut [Meeting], runner: &BatchRunner, rules: Qualifying) -> Result<(), Error> {
    for session in 0..rules.sessions {
        let runs = |meeting: &Meeting| {
            let grid = meeting.session(Stage::Qualifying, rules.laps, 2 + u64::from(session));
            (0..grid.drivers.len()).map(|car| grid.with_cars(&[car]).into()).collect()
        };
        run_session(meetings, runner, runs, |meeting, car, outcome| {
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
        let mut race = season.conditions.grid(fixture.track, entries, fixture.seed)?;
        race.spec
            .entrants
            .iter_mut()
            .zip(names)
            .for_each(|(entrant, name)| entrant.name = name.clone());

        let practises = season.settings.practice > 0;
        let store = practises.then(|| TempFolder::named("race-store-")).transpose()?;
        if let Some(store) = &store {
            for (car, driver) in race.drivers.iter_mut().enumerate() {
                if let Driver::Plugin(entry) = driver {
                    *entry = entry.clone().with_store(&store.path().join(car.to_string()));
                }
            }
        }
        let record = Record { format: 1, qualifying: Vec::new(), absent, result: None };
        Ok(Meeting {
            times: vec![f64::INFINITY; race.drivers.len()],
            fixture,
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

    /// Orders the grid by the qualifying times, and leaves out those who were too slow.
    fn set_grid(&mut self, cutoff: f64, rule: GridOrder) {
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
            GridOrder::Qualifying => {}
            GridOrder::Reverse => grid.reverse(),
            _ => grid.sort_unstable(),
        }
        self.race = self.race.with_cars(&grid);
    }

    fn without_refusers(mut self) -> (Fixture, Vec<Absence>) {
        self.record.absent.retain(|absence| absence.cause != NOT_QUALIFIED);
        self.record.absent.append(&mut self.refusals);
        self.record.absent.sort();
        self.record.absent.dedup();
        (self.fixture, self.record.absent)
    }
}
