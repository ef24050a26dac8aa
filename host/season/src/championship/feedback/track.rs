//! What each entry is told about its races on one track.

use super::corners::{BestLap, Corner, best_laps, corners};
use super::{Privates, losses};
use crate::championship::calendar::Fixture;
use crate::championship::record::Record;
use crate::championship::replay::{Page, Shows};
use crate::championship::scoring::Scorer;
use crate::championship::site::{
    Classification, IncidentTable, LOG_START, OWN_RACE_HEADINGS, Round, html,
};
use crate::{Error, Pool};
use race_formats::FileError;
use race_formats::text::{markup_escaped, printable};
use race_formats::wording::counted;
use race_sim::Outcome;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// The most races on a track whose results, and whose incidents and failures, an entry is told.
const MAX_ROWS: usize = 100;
const MAX_DETAILED: usize = 20;
const MAX_INCIDENTS: usize = 200;
/// An entry's log on a track ends at about this size, and its page shows this many lines of it.
const MAX_LOG_BYTES: usize = 1 << 20;
const LOG_LINES_SHOWN: usize = 12;

const NO_MAP: &str = "There is no map of where the time went. That takes a lap of yours and one of \
                      a rival, in races that were recorded.";

/// A recorded race whose replay is whole.
struct Recorded {
    fixture: Fixture,
    result: Outcome,
    laps: Vec<BestLap>,
}

/// One entry's races on the track.
#[derive(Default)]
struct Own {
    races: usize,
    rows: Vec<[String; 7]>,
    /// The markup of each.
    failures: Vec<String>,
    incidents: Vec<String>,
    log: String,
}

/// Adds a section to the page of each entry that was in a race on the track, and writes its replay
/// and its log.
pub(super) fn add(
    round: &Round,
    scorer: &Scorer,
    track: usize,
    privates: &mut Privates,
    pool: &Pool,
) -> Result<(), Error> {
    let (road, stem) = (&round.calendar.conditions.tracks[track], round.calendar.track_stem(track));
    let (corners, replay_page) = (corners(road), format!("{stem}-replay.html"));
    let recorded = recorded_races(round, track, &corners, pool)?;
    let chosen = choose_replays(&recorded);
    let page_of = |driver: &str| privates.get(driver).map(|it| it.folder.path().join(&replay_page));
    let pages = chosen.iter().filter_map(|(&driver, &race)| Some((driver, race, page_of(driver)?)));
    write_replays(round, &pages.collect::<Vec<_>>(), pool)?;

    let mut entries = BTreeMap::<String, Own>::new();
    round.each_classification(scorer, track, |race| {
        let replay_of = |driver: &str, fixture: &Fixture| {
            chosen
                .get(driver)
                .filter(|it| it.fixture.key == fixture.key)
                .map(|_| replay_page.as_str())
        };
        gather(round, race, replay_of, &mut entries)
    })?;

    let mut laps: Vec<&BestLap> = recorded.iter().flat_map(|race| &race.laps).collect();
    laps.sort_by(|a, b| a.time_s.total_cmp(&b.time_s));
    for (driver, own) in &entries {
        let Some(private) = privates.get_mut(driver.as_str()) else { continue };
        let mut watch = String::new();
        if chosen.contains_key(driver.as_str()) {
            private.folder.keep(&private.folder.path().join(&replay_page));
            let mut slots = chosen[driver.as_str()].result.drivers_by_slot().into_iter();
            let car = slots.position(|name| name == driver).unwrap_or(0);
            watch = html::button(&format!("{replay_page}#car={car}"), "▶ Your replay");
        }
        let (body, heading) = (&mut private.body, html::heading(&stem, &round.track_name(track)));
        *body += &format!("<div class=\"title\">{heading}{watch}</div>\n");
        *body += &html::table(&OWN_RACE_HEADINGS, &own.rows);
        if own.races > MAX_ROWS {
            *body += &html::note(&format!("These are the first {MAX_ROWS} of {}.", own.races));
        }
        body.extend(own.failures.iter().map(String::as_str));
        let [best, rival] =
            [true, false].map(|is_own| laps.iter().find(|it| (it.driver == *driver) == is_own));
        *body += &match best.zip(rival) {
            Some((best, rival)) => losses::markup(road, &corners, best, rival),
            None if round.is_secret() => String::new(),
            None => html::note(NO_MAP),
        };
        body.extend(own.incidents.iter().map(String::as_str));
        if !own.log.is_empty() {
            let (name, title) = (format!("{stem}-log.txt"), round.track_name(track));
            let start = printable(&format!("{LOG_START}{driver} on {title}, in {}", round.name()));
            *body += &log_markup(&name, &own.log);
            private.folder.write(&name, &format!("{start}\n{}", own.log))?;
        }
    }
    Ok(())
}

fn recorded_races(
    round: &Round,
    track: usize,
    corners: &[Corner],
    pool: &Pool,
) -> Result<Vec<Recorded>, Error> {
    let play = |&race: &usize| -> Result<Option<Recorded>, Error> {
        let fixture = round.calendar.fixture(race);
        let Some(Record { result: Some(result), .. }) = round.folder.record(&fixture)? else {
            return Ok(None);
        };
        let replay = round.folder.replay(&fixture, &result);
        let laps = replay.is_whole(None)?.then(|| best_laps(replay.path(), corners)).transpose()?;
        Ok(laps.map(|laps| Recorded { fixture, result, laps }))
    };
    let races: Vec<_> =
        round.calendar.recorded_races(track).filter(|_| !round.is_secret()).collect();
    let batches =
        pool.map_batches(&races, |races| races.iter().map(play).collect::<Result<Vec<_>, _>>())?;
    Ok(batches.into_iter().flatten().flatten().collect())
}

/// For each entry, the first race in which it retired, or else the first in which it started.
fn choose_replays(recorded: &[Recorded]) -> BTreeMap<&str, &Recorded> {
    let mut chosen = BTreeMap::new();
    for must_retire in [true, false] {
        for race in recorded {
            for car in race.result.cars.iter().filter(|car| car.reason.is_some() || !must_retire) {
                chosen.entry(car.driver.as_str()).or_insert(race);
            }
        }
    }
    chosen
}

fn write_replays(
    round: &Round,
    pages: &[(&str, &Recorded, PathBuf)],
    pool: &Pool,
) -> Result<(), Error> {
    let write = |(driver, race, path): &(&str, &Recorded, PathBuf)| {
        let (home, stem) =
            (round.calendar.round_page(0), round.calendar.track_stem(race.fixture.track));
        let back = (format!("{home}#{stem}"), "Your feedback".into());
        let page = Page { path: path.clone(), shows: Shows::Own(driver), back };
        round.folder.replay(&race.fixture, &race.result).update_page(&page).map(drop)
    };
    pool.map_batches(pages, |pages| Ok(pages.iter().try_for_each(write)?)).map(drop)
}

/// Adds a classification to the entries that were in it. `replay_of` gives the address of an entry's
/// replay if that is of a fixture.
fn gather<'a>(
    round: &Round,
    race: &Classification,
    replay_of: impl Fn(&str, &Fixture) -> Option<&'a str>,
    entries: &mut BTreeMap<String, Own>,
) -> Result<(), FileError> {
    let title = race.title();
    for (driver, row) in race.own_rows(&title) {
        let own = entries.entry(driver.into()).or_default();
        own.races += 1;
        own.rows.extend((own.races <= MAX_ROWS).then_some(row));
    }
    for (driver, failure) in race.failures(!round.is_secret()) {
        let own = entries.entry(driver.into()).or_default();
        if own.failures.len() < MAX_DETAILED {
            own.failures.push(html::notice(&title, &failure));
        }
    }
    for scored in &race.cars {
        let (driver, car) = (&scored.car.driver, Some(scored.car.grid as usize - 1));
        let (own, record) =
            (entries.entry(driver.clone()).or_default(), &race.records[scored.record]);
        let replay = replay_of(driver, &race.fixtures[scored.record]);
        let result = record.result.as_ref().filter(|_| own.incidents.len() < MAX_DETAILED);
        let table =
            result.map(|result| IncidentTable { result, car, replay, limit: MAX_INCIDENTS });
        if let Some((count, table)) = table.and_then(|table| table.markup()) {
            let summary = format!("{title}: {}", counted(count, "incident"));
            own.incidents.push(html::folded(&summary, own.incidents.is_empty(), &table));
        }
    }
    for fixture in race.fixtures.iter().filter(|_| !round.is_secret()) {
        for line in round.folder.log(fixture)? {
            let log = &mut entries.entry(line.driver).or_default().log;
            if log.len() < MAX_LOG_BYTES {
                let (session, tick, text) = (line.session, line.tick, printable(&line.text));
                *log += &format!("[{title}, {session}, tick {tick}] {text}\n");
                *log += if log.len() < MAX_LOG_BYTES { "" } else { "The rest is left out.\n" };
            }
        }
    }
    Ok(())
}

/// The first lines of a log, and a link to its file.
fn log_markup(file: &str, log: &str) -> String {
    let shown: Vec<_> = log.lines().take(LOG_LINES_SHOWN).map(markup_escaped).collect();
    let all =
        html::link(file, &format!("The whole log, of {}", counted(log.lines().count(), "line")));
    let (heading, shown) = (html::subheading("Your log"), shown.join("\n"));
    format!("{heading}<pre>{shown}</pre>\n<p class=\"note\">{all}</p>\n")
}
