//! The front page and the page of each round: standings, their chart, and the way to every race.

use super::map::Map;
use super::rank_chart::{self, Line};
use super::{PageFolder, Place, Results, Round, html, rules};
use crate::championship::Standing;
use race_formats::FileError;
use race_formats::text::{grouped, markup_escaped as escaped};
use race_formats::wording::{clock, counted};
use std::collections::BTreeMap;

const TRACKS_ON_A_PAGE: usize = 36;
/// The most entries in the chart, and the most rounds that have a column in the standings.
const CHART_ROWS: usize = 32;
const ROUND_COLUMNS: usize = 16;

const PROVISIONAL: &str =
    "these results are provisional, and may change until the round is closed.";

/// `season_part` is what [`write_round`] gave, if this is a season.
pub(super) fn index(results: &Results, season_part: &str) -> String {
    let (standings, rows) = (results.standings, &results.standings.standings);
    let mut summary = vec![entries(rows.len()), counted(standings.races, "race")];
    let mut body = podium(results, rows);
    if let Some(round) = results.rounds.iter().find(|round| round.is_provisional()) {
        let name = html::name_link(&round.calendar.round_page(0), round.name());
        body += &html::notice(&name, PROVISIONAL);
    }
    body += &(html::heading("standings", "Standings") + &table(results, rows, true));
    body += &problems(results, rows);
    body.extend(chart(results));
    if results.is_contest() {
        let (begun, all) = (results.rounds.len(), results.rounds.len() + results.coming.len());
        summary.insert(0, format!("After {begun} of {}", counted(all, "round")));
        body += &(html::heading("rounds", "Rounds") + &round_cards(results));
        body += &(html::heading("rules", "Rules") + &rules::of_contest(results));
    } else {
        summary.push(rules::distance(results.rounds[0].calendar));
        body += season_part;
    }
    results.page(&standings.name, &summary.join(" · "), Place::Front, &body)
}

/// Writes the pages that list a round's tracks. A season's first one is a part of its front page,
/// so that is returned instead.
pub(super) fn write_round(
    results: &Results,
    round: &Round,
    options: &[String],
    site: &mut PageFolder,
) -> Result<String, FileError> {
    let calendar = round.calendar;
    let pages = calendar.conditions.tracks.len().div_ceil(TRACKS_ON_A_PAGE);
    let tracks = |page: usize| {
        let all = page * TRACKS_ON_A_PAGE..calendar.conditions.tracks.len();
        let cards = all.take(TRACKS_ON_A_PAGE).map(|track| track_card(results, round, track));
        let pager = html::pager(page, pages, |page| calendar.round_page(page) + "#tracks");
        let (heading, cards) = (html::heading("tracks", "Tracks"), cards.collect::<String>());
        format!("{heading}<div class=\"cards\">\n{cards}</div>\n{pager}")
    };
    let races = counted(calendar.race_count(), "race");
    let summary = [entries(round.standings.len()), races, rules::distance(calendar)].join(" · ");
    for page in 1..pages {
        let html = results.page("More tracks", &summary, Place::Within(round), &tracks(page));
        site.write(&calendar.round_page(page), &html)?;
    }
    let rules = html::heading("rules", "Rules") + &rules::of_round(calendar, options);
    if !results.is_contest() {
        return Ok(tracks(0) + &rules);
    }
    let mut body = podium(results, round.standings);
    if round.is_provisional() {
        body += &html::notice("Not closed", PROVISIONAL);
    }
    body += &(tracks(0) + &html::heading("standings", "Points in this round"));
    body += &(table(results, round.standings, false) + &rules);
    site.write(
        &calendar.round_page(0),
        &results.page(round.name(), &summary, Place::Round(round), &body),
    )?;
    Ok(String::new())
}

fn entries(count: usize) -> String {
    format!("{} {}", grouped(count), if count == 1 { "entry" } else { "entries" })
}

fn podium(results: &Results, rows: &[Standing]) -> String {
    let step = |row: &Standing| {
        let (place, name) = (html::place(row.position), results.entry_link(&row.driver));
        format!("<li>{place}{name}<span>{}</span></li>", counted(row.points as usize, "point"))
    };
    let steps: String = rows.iter().take(3).filter(|row| row.points > 0).map(step).collect();
    format!("<ol class=\"podium\">{steps}</ol>\n")
}

/// The overall table has a column for each of a contest's latest rounds. That of a round has its
/// entries' problems.
fn table(results: &Results, rows: &[Standing], is_overall: bool) -> String {
    let first = results.rounds.len().saturating_sub(ROUND_COLUMNS);
    let rounds = results.standings.rounds.iter().enumerate().skip(first).filter(|_| is_overall);
    let rounds: Vec<_> = rounds.map(|(index, round)| (index, round.by_driver())).collect();
    let mut headings: Vec<String> = ["Pos", "<<Driver", "Points", "Gap"].map(Into::into).into();
    headings.extend(rounds.iter().map(|&(index, _)| {
        let round = &results.rounds[index];
        html::name_link(&round.calendar.round_page(0), round.name())
    }));
    let counts = ["Starts", "Wins", "Podiums", "Poles", "Retired", "Rating", "<<Notes"];
    headings.extend(counts.map(Into::into));
    let cells = |row: &Standing| {
        let gap = Some(rows[0].points - row.points).filter(|&gap| gap > 0);
        let mut cells = vec![
            if row.points > 0 { html::place(row.position) } else { row.position.to_string() },
            results.entry_link(&row.driver),
            html::strong(row.points),
            gap.map(|gap| format!("−{gap}")).unwrap_or_default(),
        ];
        cells.extend(rounds.iter().map(|(index, own)| {
            results.round_points(*index, &row.driver, own.get(row.driver.as_str()).copied())
        }));
        cells.push(row.starts.to_string());
        cells.extend([row.wins, row.podiums, row.poles, row.retirements].map(html::count));
        let rating = row.rating.zip(row.rating_margin);
        cells.push(
            rating
                .map(|(it, margin)| format!("{it} <small>± {margin}</small>"))
                .unwrap_or_default(),
        );
        cells.push(escaped(row.brief_problem.as_deref().filter(|_| !is_overall).unwrap_or("")));
        cells
    };
    html::table(&headings, rows.iter().map(cells))
}

impl Results<'_> {
    /// As markup, the points that an entry has from a round in which it has this row, if any. They
    /// are struck out if the round is one of its worst.
    pub fn round_points(&self, round: usize, driver: &str, row: Option<&Standing>) -> String {
        let is_dropped =
            self.standings.dropped.get(driver).is_some_and(|it| it.contains(&(round + 1)));
        match row {
            Some(row) if is_dropped => format!("<s title=\"dropped\">{}</s>", row.points),
            Some(row) => row.points.to_string(),
            None => "–".into(),
        }
    }
}

/// A season tells in full why its entries failed.
fn problems(results: &Results, rows: &[Standing]) -> String {
    let told = |row: &Standing| {
        Some(html::notice(&results.entry_link(&row.driver), row.problem.as_ref()?))
    };
    html::failures(
        &rows.iter().filter(|_| !results.is_contest()).filter_map(told).collect::<Vec<_>>(),
    )
}

fn chart(results: &Results) -> Option<String> {
    let rows = &results.standings.standings;
    if results.orders.len() < 2 || rows.len() < 2 {
        return None;
    }
    let places = results.orders.iter().map(|(_, order)| order.iter().zip(0..).collect());
    let places: Vec<BTreeMap<&String, usize>> = places.collect();
    let line = |row: &Standing| Line {
        label_markup: results.entry_link(&row.driver),
        places: places.iter().map(|order| order.get(&row.driver).copied()).collect(),
        solid: places.len(),
    };
    let lines: Vec<_> = rows.iter().take(CHART_ROWS).map(line).collect();
    let (title, step, letter) = match results.is_contest() {
        true => ("Round by round", "round", 'R'),
        false => ("Track by track", "track", 'T'),
    };
    let columns: Vec<_> =
        results.orders.iter().map(|(number, _)| format!("{letter}{number}")).collect();
    let top = (rows.len() > CHART_ROWS).then(|| format!(", for the top {CHART_ROWS}"));
    let caption = format!("The standings after each {step}{}.", top.unwrap_or_default());
    Some(html::heading("chart", title) + &rank_chart::markup(&columns, &lines, &caption))
}

/// `lines_markup` are the lines of text under its title.
fn card(address: &str, picture: &str, title: &str, lines_markup: &[String]) -> String {
    let (picture, title) = (
        format!("<a href=\"{address}\" tabindex=\"-1\" aria-hidden=\"true\">{picture}</a>"),
        html::link(address, title),
    );
    let more = html::link(address, "Results ›");
    let lines: String = lines_markup.iter().map(|line| format!("<p>{line}</p>")).collect();
    format!("<article>{picture}<h3>{title}</h3>{lines}<p class=\"more\">{more}</p></article>\n")
}

fn thumbnail(round: &Round, track: usize) -> String {
    match round.is_secret() {
        true => "<div class=\"map secret\">?</div>".into(),
        false => Map::of(&round.calendar.conditions.tracks[track]).finish(),
    }
}

fn track_card(results: &Results, round: &Round, track: usize) -> String {
    let length = round.calendar.conditions.tracks[track].length;
    let mut lines = Vec::from_iter((!round.is_secret()).then(|| format!("{length:.0} m")));
    lines.extend(round.lap_record(track).map(|record| {
        format!("Record {} by {}", clock(record.time_s), results.entry_link(&record.driver))
    }));
    let address = round.calendar.track_page(track, 0);
    card(&address, &thumbnail(round, track), &round.track_name(track), &lines)
}

fn round_cards(results: &Results) -> String {
    let begun = results.rounds.iter().map(|round| {
        let tracks = match round.calendar.conditions.tracks.len() {
            1 => escaped(&round.track_name(0)),
            count => format!("{} and {} more", escaped(&round.track_name(0)), count - 1),
        };
        let verb = if round.is_provisional() { "Led" } else { "Won" };
        let best = round.standings.first().filter(|row| row.points > 0);
        let best = best.map(|row| format!("{verb} by {}", results.entry_link(&row.driver)));
        let lines: Vec<_> = [tracks].into_iter().chain(best).collect();
        card(&round.calendar.round_page(0), &thumbnail(round, 0), round.name(), &lines)
    });
    let coming = results.coming.iter().map(|name| {
        format!("<article class=\"coming\"><h3>{}</h3><p>To come</p></article>\n", escaped(name))
    });
    format!("<div class=\"cards\">\n{}</div>\n", begun.chain(coming).collect::<String>())
}
