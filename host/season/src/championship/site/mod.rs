//! The static site of a season or a contest. Its pages have no scripts, and need no server.
//!
//! All pages but the replays' lie side by side in one folder, so that a file's name is its address.

mod addresses;
mod classification;
mod entry;
pub(super) mod html;
pub(super) mod map;
mod page_folder;
mod races;
mod rank_chart;
mod rules;
mod standings;

pub(super) use classification::{Classification, IncidentTable, OWN_RACE_HEADINGS};
pub(super) use page_folder::{LOG_START, PageFolder};

use super::calendar::{Calendar, Role};
use super::record::Record;
use super::replay::{Page, Shows};
use super::{Folder, LapRecord, Standing, Standings};
use crate::{Error, Pool};
use html::{Head, Style, link, tab};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// All that a site or the entries' feedback is made from.
pub(super) struct Results<'a> {
    pub standings: &'a Standings,
    /// The rounds that have begun. A season is one round.
    pub rounds: Vec<Round<'a>>,
    /// The names of the rounds that have not.
    coming: Vec<&'a str>,
    drop_worst: usize,
    /// The order of the entries after rounds or tracks, each with its number.
    orders: Vec<(usize, &'a [String])>,
    /// The name that each entry has in the names of files.
    file_names: BTreeMap<&'a str, String>,
}

/// A round of a contest, or a whole season.
pub(super) struct Round<'a> {
    pub calendar: &'a Calendar,
    pub folder: &'a Folder,
    /// By this round alone.
    pub standings: &'a [Standing],
    lap_records: BTreeMap<&'a str, &'a LapRecord>,
}

/// Where a page is in the site.
#[derive(Clone, Copy)]
enum Place<'a> {
    Front,
    Entry,
    Round(&'a Round<'a>),
    /// Below the page of a round.
    Within(&'a Round<'a>),
}

impl<'a> Round<'a> {
    fn new(
        (calendar, folder): (&'a Calendar, &'a Folder),
        standings: &'a [Standing],
        lap_records: &'a [LapRecord],
    ) -> Round<'a> {
        let lap_records = lap_records.iter().map(|it| (it.track.as_str(), it)).collect();
        Round { calendar, folder, standings, lap_records }
    }

    pub fn name(&self) -> &str {
        &self.calendar.settings.name
    }

    pub fn is_provisional(&self) -> bool {
        matches!(self.calendar.role, Role::Round { is_closed: false, .. })
    }

    pub fn is_secret(&self) -> bool {
        self.calendar.settings.secret
    }

    /// What a track is called in public. The name of a generated one holds its seed.
    pub fn track_name(&self, track: usize) -> String {
        match self.is_secret() {
            true => format!("Secret track {}", track + 1),
            false => self.calendar.conditions.tracks[track].name.clone(),
        }
    }

    /// Whether the public may read the detail of a failure, which a contest tells only its entry.
    fn shows_details(&self) -> bool {
        !self.calendar.is_round()
    }

    fn lap_record(&self, track: usize) -> Option<&LapRecord> {
        self.lap_records.get(self.calendar.conditions.tracks[track].name.as_str()).copied()
    }

    /// Brings the page of a race's replay up to date, and gives its address if there is one.
    fn update_replay_page(&self, race: usize, site: &Path) -> Result<Option<String>, Error> {
        let fixture = self.calendar.fixture(race);
        let Some(Record { result: Some(result), .. }) = self.folder.record(&fixture)? else {
            return Ok(None);
        };
        let address = self.calendar.replay_page(&fixture);
        let page = self.folder.page_beside(self.calendar, &fixture).unwrap_or_else(|| Page {
            path: site.join(&address),
            shows: Shows::Nothing,
            back: (format!("../{}", self.calendar.address_of(&fixture)), self.name().into()),
        });
        Ok(self.folder.replay(&fixture, &result).update_page(&page)?.then_some(address))
    }
}

impl<'a> Results<'a> {
    /// `orders` are those of the entries after some of the tracks.
    pub fn of_season(
        standings: &'a Standings,
        season: (&'a Calendar, &'a Folder),
        orders: &'a [(usize, Vec<String>)],
    ) -> Results<'a> {
        Results {
            standings,
            rounds: vec![Round::new(season, &standings.standings, &standings.lap_records)],
            coming: Vec::new(),
            drop_worst: 0,
            orders: orders.iter().map(|(track, order)| (*track, &order[..])).collect(),
            file_names: addresses::file_names(&standings.standings),
        }
    }

    pub fn of_contest(
        standings: &'a Standings,
        rounds: &'a [(Calendar, Folder)],
        coming: Vec<&'a str>,
        drop_worst: usize,
    ) -> Results<'a> {
        let rounds = rounds.iter().zip(&standings.rounds).map(|((calendar, folder), own)| {
            Round::new((calendar, folder), &own.standings, &own.lap_records)
        });
        Results {
            standings,
            rounds: rounds.collect(),
            coming,
            drop_worst,
            orders: (1..).zip(standings.rounds.iter().map(|it| &it.order_after[..])).collect(),
            file_names: addresses::file_names(&standings.standings),
        }
    }

    fn is_contest(&self) -> bool {
        !self.standings.rounds.is_empty()
    }

    /// An entry's name as a part of a file's name.
    pub fn file_name(&self, driver: &str) -> &str {
        self.file_names.get(driver).map_or("", String::as_str)
    }

    fn entry_page(&self, driver: &str) -> String {
        format!("entry-{}.html", self.file_name(driver))
    }

    /// An entry's name as a link to its page.
    fn entry_link(&self, driver: &str) -> String {
        html::name_link(&self.entry_page(driver), driver)
    }

    /// A page of the site.
    fn page(&self, title: &str, summary: &str, place: Place, body: &str) -> String {
        let round_link = |round: &Round| link(&round.calendar.round_page(0), round.name());
        let home = link("index.html", &self.standings.name);
        let (trail, current) = match place {
            Place::Front => (Vec::new(), None),
            Place::Entry => (vec![home], None),
            Place::Round(round) => (vec![home], Some(round.name())),
            Place::Within(_) if !self.is_contest() => (vec![home], None),
            Place::Within(round) => (vec![home, round_link(round)], Some(round.name())),
        };
        let mut tabs = vec![tab("index.html", "Standings", matches!(place, Place::Front))];
        if self.is_contest() {
            tabs.extend(self.rounds.iter().map(|round| {
                tab(&round.calendar.round_page(0), round.name(), current == Some(round.name()))
            }));
            tabs.extend(self.coming.iter().map(|name| html::span(name)));
        } else {
            tabs.extend([link("index.html#tracks", "Tracks"), link("index.html#rules", "Rules")]);
        }
        let site = &self.standings.name;
        html::document(&Head { title, site, summary, trail, tabs, style: Style::Linked }, body)
    }

    /// Writes the site, and removes the pages of an earlier one that it no longer has. A `pool` makes
    /// the replays' pages more quickly.
    pub fn write_site(&self, path: &Path, pool: Option<&Pool>) -> Result<(), Error> {
        let mut site = PageFolder::new(path)?;
        let mut replays = PageFolder::new(&path.join("replays"))?;
        let mut entries = entry::EntryPages::default();
        site.write(html::STYLE_FILE, html::STYLE)?;
        let mut season_part = String::new();
        for round in &self.rounds {
            let watchable = update_replay_pages(round, path, pool)?;
            watchable.iter().for_each(|address| replays.keep(&path.join(address)));
            let options = races::write(self, round, &watchable, &mut entries, &mut site)?;
            season_part = standings::write_round(self, round, &options, &mut site)?;
        }
        entries.write(self, &mut site)?;
        site.write("index.html", &standings::index(self, &season_part))?;
        // A season keeps the replays of races that no longer count, as it keeps their records.
        if self.is_contest() {
            replays.remove_stale()?;
        }
        Ok(site.remove_stale()?)
    }
}

/// Gives the addresses of the pages.
fn update_replay_pages(
    round: &Round,
    site: &Path,
    pool: Option<&Pool>,
) -> Result<BTreeSet<String>, Error> {
    let tracks = (0..round.calendar.conditions.tracks.len()).filter(|_| !round.is_secret());
    let races: Vec<usize> = tracks.flat_map(|track| round.calendar.recorded_races(track)).collect();
    let update = |races: &[usize]| -> Result<Vec<_>, Error> {
        races.iter().map(|&race| round.update_replay_page(race, site)).collect()
    };
    let pages = match pool {
        Some(pool) => pool.map_batches(&races, update)?.concat(),
        None => update(&races)?,
    };
    Ok(pages.into_iter().flatten().collect())
}
