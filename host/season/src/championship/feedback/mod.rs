//! The private folder of each entry in a contest, which can be sent to its author as it is.
//!
//! It holds nothing that another driver wrote or drew. While a round is secret it holds nothing that
//! any driver wrote there, since a driver could describe the track in its log or in its last words.

mod corners;
mod losses;
mod track;

use super::Standing;
use super::scoring::Scorer;
use super::site::html::{self, Head, Style};
use super::site::{PageFolder, Results, Round};
use crate::{Error, Pool};
use race_formats::{FileError, file};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

const SECRET: &str = "replays, maps, logs and the details of crashes are held back until the tracks \
                      of this round are revealed.";

/// One entry's folder, and the body of the page that is being written in it.
struct Private {
    folder: PageFolder,
    body: String,
}

/// By the entry's name.
type Privates<'a> = BTreeMap<&'a str, Private>;

/// Writes a folder for each entry within `path`.
pub(super) fn write(results: &Results, path: &Path, pool: &Pool) -> Result<(), Error> {
    let (rows, mut privates) = (results.rows_by_round(), Privates::new());
    for row in &results.standings.standings {
        let folder = PageFolder::new(&path.join(results.file_name(&row.driver)))?;
        privates.insert(&row.driver, Private { folder, body: String::new() });
    }
    let page = |driver: &str, round: Option<&str>, summary: &str, body: &str| {
        let mut tabs = vec![html::tab("index.html", "Overview", round.is_none())];
        let own = results.rounds.iter().zip(&rows).filter(|(_, rows)| rows.contains_key(driver));
        tabs.extend(own.map(|(it, _)| {
            html::tab(&it.calendar.round_page(0), it.name(), round == Some(it.name()))
        }));
        let title = round.unwrap_or(driver);
        let site = &results.standings.name;
        let trail = [site, "Private feedback"].map(html::span).into();
        html::document(&Head { title, site, summary, trail, tabs, style: Style::Embedded }, body)
    };
    for (round, own_rows) in results.rounds.iter().zip(&rows) {
        let scorer = Scorer::new(round.calendar);
        for track in 0..round.calendar.conditions.tracks.len() {
            track::add(round, &scorer, track, &mut privates, pool)?;
        }
        for (driver, Private { folder, body }) in &mut privates {
            if let Some(row) = own_rows.get(driver) {
                let (place, entries) = (row.position, round.standings.len());
                let summary = format!("{driver}: position {place} of {entries} in this round");
                let body =
                    results.entry_figures(row) + &notices(round, row) + &std::mem::take(body);
                let html = page(driver, Some(round.name()), &summary, &body);
                folder.write(&round.calendar.round_page(0), &html)?;
            }
        }
    }
    for row in &results.standings.standings {
        let Some(Private { folder, .. }) = privates.get_mut(row.driver.as_str()) else { continue };
        let mut body = results.entry_figures(row);
        body += &results.entry_rounds(&row.driver, &rows, |round| round.calendar.round_page(0));
        body +=
            &html::note("Each round's page has your races, incidents, crashes, log and replays.");
        folder.write("index.html", &page(&row.driver, None, &results.entry_summary(row), &body))?;
        folder.remove_stale()?;
    }
    Ok(remove_former_entries(path, &privates)?)
}

fn notices(round: &Round, row: &Standing) -> String {
    let mut markup = String::new();
    if round.is_provisional() {
        markup += &html::notice("Provisional", "a new upload still counts in this round.");
    }
    if round.is_secret() {
        markup += &html::notice("Secret", SECRET);
    }
    // Any other problem is told with its race. This one may name the track, as in a setup for it.
    if let Some((brief, problem)) = row.brief_problem.as_ref().zip(row.problem.as_ref())
        && row.starts == 0
    {
        let told = if round.is_secret() { brief } else { problem };
        markup += &html::notice("It did not race", told);
    }
    markup
}

/// Removes the feedback of entries that were only in a round that was still open.
fn remove_former_entries(path: &Path, privates: &Privates) -> Result<(), FileError> {
    // Where letter case does not count, a folder keeps the case that it was first made with.
    let folded = |path: &Path| path.file_name().map(|name| name.to_string_lossy().to_lowercase());
    let current: BTreeSet<_> = privates.values().map(|it| folded(it.folder.path())).collect();
    for child in file::try_children(path)? {
        if !current.contains(&folded(&child))
            && file::kind_of(&child)?.is_some_and(|it| it.is_dir())
        {
            PageFolder::new(&child)?.remove_stale()?;
            match fs::remove_dir(&child) {
                Err(error) if error.kind() == ErrorKind::DirectoryNotEmpty => {}
                removed => removed.map_err(file::cannot_be("removed", &child))?,
            }
        }
    }
    Ok(())
}
