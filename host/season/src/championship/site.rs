//! The static site of a season: `index.html`, and pages of races for each track.

use super::calendar::Fixture;
use super::record::Record;
use super::{Folder, Season, Standings};
use crate::failures::with_detail;
use race_formats::text::markup_escaped as escaped;
use race_formats::{FileError, file};
use std::io::{self, Write};

const RACES_ON_A_PAGE: usize = 200;

pub(super) fn write(
    season: &Season,
    standings: &Standings,
    folder: &Folder,
) -> Result<(), FileError> {
    let races_on_track = season.settings.repeats * season.heats();
    let pages = races_on_track.div_ceil(RACES_ON_A_PAGE);
    for (track, page) in (0..season.conditions.tracks.len())
        .flat_map(|track| (0..pages).map(move |page| (track, page)))
    {
        let races = (track * races_on_track..(track + 1) * races_on_track)
            .skip(page * RACES_ON_A_PAGE)
            .take(RACES_ON_A_PAGE);
        let mut held = Vec::new();
        for fixture in races.map(|race| season.fixture(race)) {
            let Some(record) = folder.record(&fixture)? else { continue };
            if let Some(result) = record.result.as_ref().filter(|_| fixture.recorded) {
                folder.replay(&fixture, result).update_page()?;
            }
            held.push((replay_link(folder, &fixture)?, fixture, record));
        }
        file::write_with(&folder.path().join(page_name(track, page)), |out| {
            begin(out, &season.conditions.tracks[track].name)?;
            write!(out, "<p><a href=\"index.html\">{}</a>", escaped(&standings.name))?;
            for other in (0..pages).filter(|_| pages > 1) {
                write!(out, " · <a href=\"{}\">page {}</a>", page_name(track, other), other + 1)?;
            }
            held.iter()
                .try_for_each(|(link, fixture, record)| race(out, season, link, fixture, record))
        })?;
    }
    let first_races = (0..season.race_count()).step_by(races_on_track);
    let links = first_races.map(|race| replay_link(folder, &season.fixture(race)));
    let links = links.collect::<Result<Vec<_>, _>>()?;
    file::write_with(&folder.path().join("index.html"), |out| index(out, season, standings, &links))
}

fn page_name(track: usize, page: usize) -> String {
    format!("track-{}-{}.html", track + 1, page + 1)
}

fn begin(out: &mut dyn Write, title: &str) -> io::Result<()> {
    let (title, style) = (escaped(title), include_str!("site.css"));
    writeln!(out, "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">")?;
    writeln!(
        out,
        "<meta name=\"viewport\" content=\"width=device-width\">\n<title>{title}</title>\n<style>\n{style}</style>\n<h1>{title}</h1>"
    )
}

/// A table of cells that are already markup. A heading that starts with `<` heads a column of text.
fn table<const N: usize>(
    out: &mut dyn Write,
    class: &str,
    headings: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> io::Result<()> {
    let aligned =
        headings.map(|heading| if heading.starts_with('<') { " class=\"text\"" } else { "" });
    write!(out, "<table class=\"{class}\">")?;
    let headings = headings.map(|heading| heading.trim_start_matches('<').to_string());
    for (tag, row) in [("th", headings)].into_iter().chain(rows.map(|row| ("td", row))) {
        write!(out, "\n<tr>")?;
        row.iter()
            .zip(aligned)
            .try_for_each(|(cell, class)| write!(out, "<{tag}{class}>{cell}"))?;
    }
    writeln!(out, "\n</table>")
}

fn replay_link(folder: &Folder, fixture: &Fixture) -> Result<String, FileError> {
    Ok(match folder.has_replay(fixture)? {
        true => format!("<a href=\"replays/{}.html\">▶ watch</a>", fixture.key),
        false => String::new(),
    })
}

/// `replay_links` has the link to the first race on each track.
fn index(
    out: &mut dyn Write,
    season: &Season,
    standings: &Standings,
    replay_links: &[String],
) -> io::Result<()> {
    begin(out, &standings.name)?;
    let (car, laps) = (escaped(&season.conditions.car.name), season.settings.laps);
    writeln!(out, "<p>Races: {} · laps: {laps} · car: {car}\n<h2>Standings</h2>", standings.races)?;
    let rows = standings.standings.iter().map(|row| {
        let rating = row
            .rating
            .zip(row.rating_margin)
            .map(|(rating, margin)| format!("{rating} ± {margin}"));
        let [starts, wins, podiums, poles, out] =
            [row.starts, row.wins, row.podiums, row.poles, row.retirements]
                .map(|count| count.to_string());
        [
            row.position.to_string(),
            escaped(&row.driver),
            row.points.to_string(),
            starts,
            wins,
            podiums,
            poles,
            out,
            rating.unwrap_or_default(),
        ]
    });
    table(
        out,
        "ranked",
        ["Pos", "<Driver", "Points", "Starts", "Wins", "Podiums", "Poles", "Retired", "Rating"],
        rows,
    )?;
    writeln!(
        out,
        "<p>400 points of rating are odds of ten to one of finishing ahead. The margin is for 95% confidence."
    )?;
    for (driver, problem) in
        standings.standings.iter().filter_map(|row| Some((&row.driver, row.problem.as_ref()?)))
    {
        writeln!(out, "<p><b>{}</b>: {}", escaped(driver), escaped(problem))?;
    }

    writeln!(out, "<h2>Tracks and lap records</h2>")?;
    let rows = season.conditions.tracks.iter().enumerate().map(|(index, track)| {
        let record = standings.lap_records.iter().find(|record| record.track == track.name);
        let (time, holder) = record
            .map(|record| (format!("{:.3} s", record.time_s), escaped(&record.driver)))
            .unwrap_or_default();
        let link = format!("<a href=\"{}\">{}</a>", page_name(index, 0), escaped(&track.name));
        [link, format!("{:.0} m", track.length), time, holder, replay_links[index].clone()]
    });
    table(out, "", ["<Track", "Length", "Lap record", "<Held by", "First race"], rows)
}

fn race(
    out: &mut dyn Write,
    season: &Season,
    replay_link: &str,
    fixture: &Fixture,
    record: &Record,
) -> io::Result<()> {
    let heat =
        if season.heats() > 1 { format!(", heat {}", fixture.heat + 1) } else { String::new() };
    writeln!(out, "<h2>Race {}{heat}{replay_link}</h2>", fixture.repeat + 1)?;
    if let Some(pole) = record.qualifying.first() {
        writeln!(out, "<p>Pole: {} in {:.3} s", escaped(&pole.driver), pole.time_s)?;
    }
    let rows = record.result.iter().flat_map(|result| &result.cars).map(|car| {
        let seconds = |time: Option<f64>| time.map(|time| format!("{time:.3}")).unwrap_or_default();
        let retired = car.reason.map(|reason| with_detail(reason, car.detail.as_deref()));
        let retired = escaped(&retired.unwrap_or_default());
        let [position, grid, laps, stops, damage] =
            [car.position, car.grid, car.laps, car.pit_stops, car.damage]
                .map(|count| count.to_string());
        let time = seconds((car.laps > 0).then_some(car.total_time_s));
        [
            position,
            escaped(&car.driver),
            grid,
            laps,
            time,
            seconds(car.best_lap_s),
            stops,
            damage,
            retired,
        ]
    });
    table(
        out,
        "ranked",
        ["Pos", "<Driver", "Grid", "Laps", "Time, s", "Best lap, s", "Stops", "Damage", "<Retired"],
        rows,
    )?;
    for failure in &record.failures {
        writeln!(out, "<p><b>{}</b>: {}", escaped(&failure.driver), escaped(&failure.to_string()))?;
    }
    record.absent.iter().try_for_each(|absence| {
        writeln!(
            out,
            "<p><b>{}</b> did not start: {}",
            escaped(&absence.driver),
            escaped(&absence.cause)
        )
    })
}
