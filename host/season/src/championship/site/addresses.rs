//! The names of the site's files. They follow from the calendar alone, so that the page of a replay
//! can link back before the site is written.

use crate::championship::Standing;
use crate::championship::calendar::{Calendar, Fixture, Role, digest};
use std::collections::BTreeMap;

/// A page of races has about this many cars in its results, and at most this many races.
const CARS_ON_A_PAGE: usize = 240;
const RACES_ON_A_PAGE: usize = 40;
/// The most characters of an entry's name that go into a file's name.
const NAME_LENGTH: usize = 48;

impl Calendar {
    /// How the names of its pages start.
    fn prefix(&self) -> String {
        match self.role {
            Role::Season => String::new(),
            Role::Round { number, .. } => format!("round-{number}-"),
        }
    }

    /// One of the pages that list its tracks, from 0. The first has its standings too.
    pub(in crate::championship) fn round_page(&self, page: usize) -> String {
        match (self.role, page) {
            (Role::Season, 0) => "index.html".into(),
            (Role::Round { number, .. }, 0) => format!("round-{number}.html"),
            _ => format!("{}tracks-{}.html", self.prefix(), page + 1),
        }
    }

    /// The start of the names of all files about a track.
    pub(in crate::championship) fn track_stem(&self, track: usize) -> String {
        format!("{}track-{}", self.prefix(), track + 1)
    }

    pub(super) fn track_page(&self, track: usize, page: usize) -> String {
        format!("{}-{}.html", self.track_stem(track), page + 1)
    }

    pub(super) fn classifications_on_a_page(&self) -> usize {
        let cars = self.settings.cars.filter(|&cars| cars > 1).unwrap_or(self.members.len());
        (CARS_ON_A_PAGE / cars.max(1)).clamp(1, RACES_ON_A_PAGE)
    }

    /// The number of a fixture's classification among those on its track, from 0.
    pub(super) fn classification_of(&self, fixture: &Fixture) -> usize {
        (fixture.repeat * self.heats() + fixture.heat) / self.races_classified_together()
    }

    /// Where a fixture's result is shown.
    pub(in crate::championship) fn address_of(&self, fixture: &Fixture) -> String {
        let number = self.classification_of(fixture);
        let page = self.track_page(fixture.track, number / self.classifications_on_a_page());
        format!("{page}#race-{}", number + 1)
    }

    /// A contest does not publish a fixture's key, against which a secret seed could be guessed.
    pub(in crate::championship) fn replay_page(&self, fixture: &Fixture) -> String {
        let Fixture { track, repeat, heat, key, .. } = fixture;
        match self.role {
            Role::Season => format!("replays/{key}.html"),
            Role::Round { .. } => {
                format!("replays/{}-race-{}-{}.html", self.track_stem(*track), repeat + 1, heat + 1)
            }
        }
    }
}

/// For each entry, a name that is fit for an address and for a file on any system, and that differs
/// from the others by more than letter case.
pub(super) fn file_names(rows: &[Standing]) -> BTreeMap<&str, String> {
    let plain = |name: &str| {
        let words = name.split(|it: char| !it.is_alphanumeric() && it != '_');
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        words.join("-").chars().take(NAME_LENGTH).collect::<String>()
    };
    let mut uses = BTreeMap::<String, usize>::new();
    rows.iter().for_each(|row| *uses.entry(plain(&row.driver).to_lowercase()).or_default() += 1);
    let file_name = |driver: &str| {
        let (name, folded) = (plain(driver), plain(driver).to_lowercase());
        let is_fit = !name.is_empty() && uses[&folded] == 1 && !is_device_on_windows(&folded);
        if is_fit { name } else { format!("{name}~{}", &digest(&driver)[..8]) }
    };
    rows.iter().map(|row| (row.driver.as_str(), file_name(&row.driver))).collect()
}

fn is_device_on_windows(name: &str) -> bool {
    let port = name.strip_suffix(char::is_numeric);
    ["con", "prn", "aux", "nul"].contains(&name) || matches!(port, Some("com" | "lpt"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_gets_a_file_name_of_its_own_that_any_system_allows() {
        let drivers = ["Zoë Ng", "ace:grip=0.9", "Ann", "ann", "a/b", "a:b", "AUX", "com1", ".."];
        let rows = drivers.map(|it| Standing { driver: it.into(), ..Standing::default() });
        let names = file_names(&rows);
        assert_eq!([&names["Zoë Ng"], &names["ace:grip=0.9"]], ["Zoë-Ng", "ace-grip-0-9"]);
        let marks = drivers[2..].iter().map(|it| names[it].split_once('~').unwrap().1);
        assert_eq!(marks.collect::<std::collections::BTreeSet<_>>().len(), 7);
        assert!(names.values().all(|name| !name.contains(['/', ':', '.'])));
    }
}
