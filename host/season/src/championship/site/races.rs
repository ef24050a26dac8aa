//! The pages of a track: its map, and each race on it.

use super::classification::{Classification, IncidentTable};
use super::entry::EntryPages;
use super::rank_chart::{self, Line};
use super::{PageFolder, Place, Results, Round, html, map, rules};
use crate::championship::calendar::Fixture;
use crate::championship::record::Qualifier;
use crate::championship::scoring::{Scored, Scorer};
use race_formats::FileError;
use race_formats::wording::{clock, counted};
use std::collections::BTreeSet;

/// On a page with more races than this, all but their results start hidden.
const UNFOLDED_RACES: usize = 3;
/// The most laps that a lap chart has a column for.
const CHART_LAPS: usize = 40;
const MAX_INCIDENTS: usize = 60;

/// Writes the pages of a round's tracks, and tells `entries` of their races. `watchable` has the
/// addresses of its replays. The result is the options of its races that are not at their defaults.
pub(super) fn write(
    results: &Results,
    round: &Round,
    watchable: &BTreeSet<String>,
    entries: &mut EntryPages,
    site: &mut PageFolder,
) -> Result<Vec<String>, FileError> {
    let (calendar, scorer, mut options) = (round.calendar, Scorer::new(round.calendar), None);
    let on_a_page = calendar.classifications_on_a_page();
    for track in 0..calendar.conditions.tracks.len() {
        let races = calendar.classifications(track).count();
        let is_unfolded = races.min(on_a_page) <= UNFOLDED_RACES;
        let mut pages = TrackPages {
            results,
            round,
            track,
            count: races.div_ceil(on_a_page),
            current: 0,
            contents: Vec::new(),
            races: String::new(),
        };
        round.each_classification(&scorer, track, |race| {
            let number = calendar.classification_of(&race.fixtures[0]);
            pages.write_before(number / on_a_page, site)?;
            let id = format!("race-{}", number + 1);
            pages.contents.push(html::button(&format!("#{id}"), &race.title()));
            pages.races +=
                &RaceSection { results, round, race, watchable }.markup(&id, is_unfolded);
            entries.add(round, race);
            if options.is_none() {
                let result = race.records.iter().find_map(|record| record.result.as_ref());
                options = result.map(|result| result.options.unusual());
            }
            Ok(())
        })?;
        pages.write_before(pages.count, site)?;
    }
    Ok(options.unwrap_or_default())
}

/// The pages of one track, which are filled and written one at a time.
struct TrackPages<'a> {
    results: &'a Results<'a>,
    round: &'a Round<'a>,
    track: usize,
    count: usize,
    /// The page that is being filled, the links to its races, and their markup.
    current: usize,
    contents: Vec<String>,
    races: String,
}

impl TrackPages<'_> {
    fn write_before(&mut self, page: usize, site: &mut PageFolder) -> Result<(), FileError> {
        let (round, calendar) = (self.round, self.round.calendar);
        while self.current < page {
            let address = |page| calendar.track_page(self.track, page);
            let pager = html::pager(self.current, self.count, address);
            let mut body = self.overview();
            if self.contents.len() > 1 {
                body += &format!("<nav class=\"buttons\">{}</nav>\n", self.contents.concat());
            }
            body.extend([&pager, &self.races, &pager].map(String::as_str));
            body += &(html::heading("points", "Points") + &rules::points(calendar));
            let mut summary = rules::distance(calendar);
            summary += if round.is_provisional() { " · provisional" } else { "" };
            let html = self.results.page(
                &round.track_name(self.track),
                &summary,
                Place::Within(round),
                &body,
            );
            site.write(&address(self.current), &html)?;
            (self.current, self.contents, self.races) =
                (self.current + 1, Vec::new(), String::new());
        }
        Ok(())
    }

    fn overview(&self) -> String {
        let (round, track) = (self.round, &self.round.calendar.conditions.tracks[self.track]);
        let mut figures = Vec::new();
        if !round.is_secret() {
            figures.push(("Length", format!("{:.0} m", track.length)));
        }
        if let Some(record) = round.lap_record(self.track) {
            figures.push(("Lap record", clock(record.time_s)));
            figures.push(("Held by", self.results.entry_link(&record.driver)));
        }
        let picture = match round.is_secret() {
            true => html::note("This track is secret, so it has no map and no replays."),
            false => map::Map::of(track).finish(),
        };
        format!("<section class=\"overview\">{picture}{}</section>\n", html::figures(figures))
    }
}

struct RaceSection<'a> {
    results: &'a Results<'a>,
    round: &'a Round<'a>,
    race: &'a Classification<'a>,
    watchable: &'a BTreeSet<String>,
}

impl RaceSection<'_> {
    fn markup(&self, id: &str, is_unfolded: bool) -> String {
        let (race, is_time_trial) = (self.race, self.round.calendar.is_time_trial());
        let replay = self.replay(&race.fixtures[0]).filter(|_| !is_time_trial);
        let watch = replay.as_ref().map(|address| html::button(address, "▶ Watch"));
        let (heading, watch) = (html::heading(id, &race.title()), watch.unwrap_or_default());
        let mut markup =
            format!("<section class=\"race\"><div class=\"title\">{heading}{watch}</div>");
        markup += &self.result();
        markup.extend(race.footnote());
        let failures = race.failures(self.round.shows_details()).into_iter();
        let notices =
            failures.map(|(driver, it)| html::notice(&self.results.entry_link(driver), &it));
        markup += &html::failures(&notices.collect::<Vec<_>>());
        if !is_time_trial {
            markup.extend(self.lap_chart().map(|it| html::folded("Lap chart", is_unfolded, &it)));
        }
        markup.extend(self.qualifying().map(|it| html::folded("Qualifying", is_unfolded, &it)));
        if !is_time_trial {
            markup.extend(self.incidents(replay.as_deref()));
        }
        markup + "</section>\n"
    }

    fn replay(&self, fixture: &Fixture) -> Option<String> {
        let address = fixture.recorded.then(|| self.round.calendar.replay_page(fixture));
        address.filter(|address| self.watchable.contains(address))
    }

    fn result(&self) -> String {
        let (race, is_time_trial) = (self.race, self.round.calendar.is_time_trial());
        let row = |scored: &Scored| {
            let replay = self.replay(&race.fixtures[scored.record]).filter(|_| is_time_trial);
            [
                html::place(scored.place + 1),
                self.results.entry_link(&scored.car.driver),
                html::strong(scored.points()),
                race.time(scored),
                race.best_lap(scored.car),
                scored.car.laps.to_string(),
                html::count(if is_time_trial { 0 } else { scored.car.grid }),
                html::count(scored.car.pit_stops),
                html::count(scored.car.damage),
                race.notes(scored),
                replay.map(|address| html::link(&address, "▶ Watch")).unwrap_or_default(),
            ]
        };
        let headings = [
            "Pos", "<<Driver", "Points", "Time", "Best lap", "Laps", "Grid", "Stops", "Damage",
            "<<Notes", "Replay",
        ];
        html::table(&headings, race.cars.iter().map(row))
    }

    fn qualifying(&self) -> Option<String> {
        let mut times: Vec<_> = self.race.records.iter().flat_map(|it| &it.qualifying).collect();
        times.sort_by(|a, b| a.time_s.total_cmp(&b.time_s));
        let pole = times.first()?.time_s;
        let row = |(place, it): (usize, &Qualifier)| {
            let gap = if place == 1 { "".into() } else { format!("+{}", clock(it.time_s - pole)) };
            [place.to_string(), self.results.entry_link(&it.driver), clock(it.time_s), gap]
        };
        Some(html::table(&["Pos", "<<Driver", "Time", "Gap"], (1..).zip(times).map(row)))
    }

    /// Each car's place on the grid and at the end of each lap. The last is its place in the result.
    fn lap_chart(&self) -> Option<String> {
        let cars: Vec<_> = self.race.cars.iter().map(|scored| scored.car).collect();
        let laps = cars.iter().map(|car| car.lap_times_s.len()).max()?;
        if laps == 0 || cars.len() < 2 {
            return None;
        }
        let mut shown: Vec<usize> = (1..=laps).rev().step_by(laps.div_ceil(CHART_LAPS)).collect();
        shown.reverse();
        let mut places: Vec<_> = cars.iter().map(|car| vec![Some(car.grid as usize - 1)]).collect();
        for &lap in &shown {
            let crossed_at = |car: usize| match cars[car].lap_times_s.get(lap..) {
                Some(later) if lap < laps => cars[car].total_time_s - later.iter().sum::<f64>(),
                _ => f64::INFINITY,
            };
            let mut order: Vec<_> = (0..cars.len()).map(|car| (crossed_at(car), car)).collect();
            order.sort_by(|a, b| a.0.total_cmp(&b.0));
            order.iter().enumerate().for_each(|(place, &(_, car))| places[car].push(Some(place)));
        }
        let lines = cars.iter().zip(places).map(|(car, places)| Line {
            label_markup: self.results.entry_link(&car.driver),
            places,
            solid: 1 + shown.partition_point(|&lap| lap <= car.lap_times_s.len()),
        });
        let columns: Vec<_> =
            ["Grid".into()].into_iter().chain(shown.iter().map(usize::to_string)).collect();
        let caption = "The order at the end of each lap. A line is dotted over laps that the car \
                       did not complete.";
        Some(rank_chart::markup(&columns, &lines.collect::<Vec<_>>(), caption))
    }

    fn incidents(&self, replay: Option<&str>) -> Option<String> {
        let result = self.race.records[0].result.as_ref()?;
        let table = IncidentTable { result, car: None, replay, limit: MAX_INCIDENTS };
        let (count, table) = table.markup()?;
        Some(html::folded(&counted(count, "incident"), false, &table))
    }
}
