//! The public page of each entry: how it stands, and its points race by race.

use super::classification::{Classification, OWN_RACE_HEADINGS};
use super::{PageFolder, Place, Results, Round, html};
use crate::championship::Standing;
use race_formats::FileError;
use race_formats::text::markup_escaped as escaped;
use std::collections::BTreeMap;

/// The most races of one round that an entry's page lists.
const MAX_RACES: usize = 120;

/// Gathers the entries' races while the tracks' pages are written.
#[derive(Default)]
pub(super) struct EntryPages {
    /// By the number of the round, and then by the entry's name.
    rounds: BTreeMap<usize, BTreeMap<String, OwnRaces>>,
}

#[derive(Default)]
struct OwnRaces {
    rows: Vec<[String; 7]>,
    count: usize,
}

impl EntryPages {
    pub fn add(&mut self, round: &Round, race: &Classification) {
        let (fixture, calendar) = (&race.fixtures[0], round.calendar);
        let is_only_race = calendar.settings.repeats == 1;
        let mut title = round.track_name(fixture.track);
        title +=
            &if is_only_race { "".into() } else { format!(", {}", race.title().to_lowercase()) };
        let entries = self.rounds.entry(calendar.number()).or_default();
        for (driver, row) in race.own_rows(&html::name_link(&calendar.address_of(fixture), &title))
        {
            let own = entries.entry(driver.into()).or_default();
            own.count += 1;
            own.rows.extend((own.count <= MAX_RACES).then_some(row));
        }
    }

    pub fn write(&self, results: &Results, site: &mut PageFolder) -> Result<(), FileError> {
        let rounds = results.rows_by_round();
        for row in &results.standings.standings {
            let mut body = results.entry_figures(row);
            body +=
                &results.entry_rounds(&row.driver, &rounds, |round| round.calendar.round_page(0));
            for (round, rows) in results.rounds.iter().zip(&rounds) {
                if let Some(own) = rows.get(row.driver.as_str()) {
                    body += &self.round_section(results, round, own);
                }
            }
            let page = results.page(&row.driver, &results.entry_summary(row), Place::Entry, &body);
            site.write(&results.entry_page(&row.driver), &page)?;
        }
        Ok(())
    }

    fn round_section(&self, results: &Results, round: &Round, row: &Standing) -> String {
        let (number, title) = (round.calendar.number(), round.name());
        let title = if results.is_contest() { title } else { "Races" };
        let mut markup = html::heading(&format!("round-{number}"), title);
        let problem = row.problem.iter().filter(|_| round.shows_details());
        markup.extend(problem.map(|problem| html::notice("Problem", problem)));
        if let Some(own) = self.rounds.get(&number).and_then(|entries| entries.get(&row.driver)) {
            markup += &html::table(&OWN_RACE_HEADINGS, &own.rows);
            if own.count > MAX_RACES {
                let count = own.count;
                let text = format!(
                    "These are the first {MAX_RACES} of {count}; the tracks' pages have all."
                );
                markup += &html::note(&text);
            }
        }
        markup
    }
}

/// The parts that an entry's public and private pages share.
impl Results<'_> {
    /// For each round, each entry's row by its name.
    pub fn rows_by_round(&self) -> Vec<BTreeMap<&str, &Standing>> {
        let rounds = self.rounds.iter().map(|round| round.standings.iter());
        rounds.map(|rows| rows.map(|row| (row.driver.as_str(), row)).collect()).collect()
    }

    pub fn entry_summary(&self, row: &Standing) -> String {
        format!("Position {} of {} in the standings", row.position, self.standings.standings.len())
    }

    pub fn entry_figures(&self, row: &Standing) -> String {
        let counts = [("Starts", row.starts), ("Wins", row.wins), ("Podiums", row.podiums)];
        let rare = [("Poles", row.poles), ("Retired", row.retirements)];
        let counts = counts.into_iter().chain(rare.into_iter().filter(|&(_, count)| count > 0));
        let mut figures = vec![("Points", row.points.to_string())];
        figures.extend(counts.map(|(label, count)| (label, count.to_string())));
        let rating = row.rating.zip(row.rating_margin);
        figures.extend(
            rating.map(|(it, margin)| ("Rating", format!("{it} <small>± {margin}</small>"))),
        );
        html::figures(figures)
    }

    /// The table of an entry's rounds, each with a link to an `address`. A season has none. `rows`
    /// are those of [`Results::rows_by_round`].
    pub fn entry_rounds(
        &self,
        driver: &str,
        rows: &[BTreeMap<&str, &Standing>],
        address: impl Fn(&Round) -> String,
    ) -> String {
        let cells = |index: usize| {
            let (round, row) = (&self.rounds[index], *rows[index].get(driver)?);
            let overall =
                self.standings.rounds[index].order_after.iter().position(|it| it == driver);
            let notes =
                [round.is_provisional().then_some("provisional"), row.brief_problem.as_deref()];
            let place =
                if row.points > 0 { html::place(row.position) } else { row.position.to_string() };
            Some([
                html::name_link(&address(round), round.name()),
                format!("{place} of {}", round.standings.len()),
                html::strong(self.round_points(index, driver, Some(row))),
                overall.map(|place| (place + 1).to_string()).unwrap_or_default(),
                escaped(&notes.into_iter().flatten().collect::<Vec<_>>().join(", ")),
            ])
        };
        let headings = ["<<Round", "Pos", "Points", "Overall", "<<Notes"];
        match html::table(&headings, (0..self.standings.rounds.len()).filter_map(cells)) {
            none if none.is_empty() => none,
            table => html::heading("rounds", "Rounds") + &table,
        }
    }
}
