//! A contest: a season of rounds, which are closed one after another.
//!
//! Its folder has `rounds/N` for each round's records and kept drivers, `site` for what is published,
//! and `private/NAME` for each entry's feedback.

mod closed;
mod overall;
mod rounds;

use super::calendar::{Calendar, Role};
use super::entries::Entries;
use super::settings::{GridOrder, Heats};
use super::source::Source;
use super::{Folder, Scope, Season, Settings, Standings, feedback, folder, site};
use crate::{Error, Pool};
use closed::ClosedRound;
use overall::Overall;
use race_formats::{FileError, file, text};
use race_plugins::Options;
use race_run::Warn;
use rounds::RoundSettings;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{Path, PathBuf};

/// A season file with rounds. What a round names is loaded only when its turn comes.
#[derive(Debug)]
pub struct Contest {
    path: PathBuf,
    text: String,
    options: Options,
    settings: Settings,
    rounds: Vec<RoundSettings>,
}

/// The rounds of a contest that have been run. Its folder is locked for as long as this value lives.
pub struct ContestResults<'a> {
    contest: &'a Contest,
    path: PathBuf,
    rounds: Vec<(Calendar, Folder)>,
    overall: Overall,
    _lock: File,
}

/// Runs the races of a round that its folder lacks.
type RunRound<'a> = &'a mut dyn FnMut(&Season, &Folder) -> Result<(), Error>;

impl Contest {
    pub(super) fn new(
        source: Source,
        settings: Settings,
        options: Options,
    ) -> Result<Contest, Error> {
        let rounds = rounds::read(source, &settings)?;
        Ok(Contest {
            path: source.path.into(),
            text: source.text.into(),
            options,
            settings,
            rounds,
        })
    }

    /// The names of its rounds.
    pub fn round_names(&self) -> impl Iterator<Item = &str> {
        self.rounds.iter().map(|round| round.settings.name.as_str())
    }

    /// The index of the round that has this name, or this number from 1.
    pub fn find_round(&self, word: &str) -> Result<usize, Error> {
        let numbered = word.parse().ok().filter(|number| (1..=self.rounds.len()).contains(number));
        let named = self.round_names().position(|name| name.eq_ignore_ascii_case(word));
        named.or(numbered.map(|number: usize| number - 1)).ok_or_else(|| {
            let (count, hint) = (self.rounds.len(), text::suggestion(word, self.round_names()));
            Error::Usage(format!("there is no round `{word}` among the {count} of the file{hint}"))
        })
    }

    /// Closes the rounds up to the index `close`, and completes all that are closed. Without `close`
    /// it goes on to the first open round, and runs that with the entries as they are now.
    pub fn run(
        &self,
        path: &Path,
        scope: Scope,
        close: Option<usize>,
        warn: Warn,
        run: RunRound,
    ) -> Result<ContestResults<'_>, Error> {
        let mut results = ContestResults::open(self, path, scope)?;
        for index in 0..self.rounds.len() {
            let is_closed = ClosedRound::is_in(&round_path(path, index))?;
            let (calendar, folder) = match close {
                _ if is_closed => results.complete_closed(index, None, scope, warn, run)?,
                Some(last) if index > last => break,
                Some(_) => {
                    let folder = results.close(index, warn)?;
                    results.complete_closed(index, Some(folder), scope, warn, run)?
                }
                None => {
                    let (season, _, folder) = results.load(index, scope, warn)?;
                    run(&season, &folder)?;
                    (season.calendar, folder)
                }
            };
            results.overall.add(&calendar, &calendar.tally(&folder)?);
            let is_settled = calendar.is_closed() && results.standings().missing == 0;
            results.rounds.push((calendar, folder));
            if !is_settled {
                break;
            }
        }
        Ok(results)
    }

    fn source(&self, round: usize) -> Source<'_> {
        Source { path: &self.path, text: &self.text, round: Some(round) }
    }

    /// Refuses a file in which the closed rounds are not the first, under their names.
    fn check_closed_rounds(&self, folder: &Path) -> Result<(), FileError> {
        for index in 0..=self.rounds.len() {
            let path = round_path(folder, index);
            if ClosedRound::is_in(&path)? {
                let name = ClosedRound::read(&path)?.calendar.settings.name;
                if self.round_names().nth(index) != Some(&name) {
                    let cause = format!(
                        "round {} was closed as `{name}` in `{}`, so it must keep that name and place",
                        index + 1,
                        folder.display()
                    );
                    return Err(self.source(index).mistake("rounds", Some(index), cause));
                }
            }
        }
        Ok(())
    }
}

fn round_path(contest: &Path, index: usize) -> PathBuf {
    contest.join("rounds").join((index + 1).to_string())
}

impl<'a> ContestResults<'a> {
    fn open(contest: &'a Contest, path: &Path, scope: Scope) -> Result<ContestResults<'a>, Error> {
        let is_there = |name| file::kind_of(&path.join(name)).map(|kind| kind.is_some());
        let cause = if is_there("races")? || is_there("index.html")? {
            Some("is a site, which is public, but a contest has private files")
        } else if !is_there("rounds")? && (is_there("site")? || is_there("private")?) {
            Some("has a folder `site` or `private` that is no contest's")
        } else {
            None
        };
        if let Some(cause) = cause {
            return Err(
                FileError::new(path, format!("{cause}; name another folder with -o")).into()
            );
        }
        ["rounds", "site"].iter().try_for_each(|part| file::make_folder(&path.join(part)))?;
        let (_lock, _) = folder::lock(path, scope)?;
        contest.check_closed_rounds(path)?;
        let overall = Overall::new(&contest.settings.name, contest.settings.drop_worst);
        Ok(ContestResults { contest, path: path.into(), rounds: Vec::new(), overall, _lock })
    }

    /// Loads the next round from the files that it names.
    fn load(
        &self,
        index: usize,
        scope: Scope,
        warn: Warn,
    ) -> Result<(Season, Arguments, Folder), Error> {
        let Contest { rounds, options, .. } = self.contest;
        let (mut settings, source) = (rounds[index].settings.clone(), self.contest.source(index));
        let began_with = self.rounds.first().map(|(_, folder)| folder.physics().number());
        settings.physics = settings.physics.or(began_with);
        let mut entries = super::entries::entries(&source, &settings, options.clone())?;
        self.apply_standings(&mut settings, &mut entries);
        if entries.competitors.is_empty() {
            return Err(source
                .mistake("top", None, "none of its entries was in an earlier round")
                .into());
        }
        let arguments = std::mem::take(&mut entries.arguments);
        let mut season = Season::load(&source, settings, entries, options.budgets, warn)?;
        season.calendar.role = Role::Round { number: index + 1, is_closed: false };
        let folder = season.open_folder(&round_path(&self.path, index), scope)?;
        Ok((season, arguments, folder))
    }

    /// Chooses a final's entries, and puts the entries in the order of the standings if that counts.
    /// New ones come last.
    fn apply_standings(&self, settings: &mut Settings, entries: &mut Entries) {
        let rows = &self.standings().standings;
        let positions: BTreeMap<_, _> =
            rows.iter().map(|row| (&row.driver, row.position)).collect();
        if self.rounds.is_empty() {
            settings.heats = Heats::Drawn;
            settings.grid.take_if(|grid| *grid == GridOrder::Standings);
        }
        if settings.top.is_some() && settings.qualifying.is_none() {
            settings.grid.get_or_insert(GridOrder::Standings);
        }
        let is_ordered = settings.heats == Heats::Seeded || settings.grid() == GridOrder::Standings;
        if is_ordered || settings.top.is_some() {
            entries.competitors.sort_by_key(|it| positions.get(&it.name).unwrap_or(&usize::MAX));
        }
        if let Some(top) = settings.top {
            entries.competitors.retain(|it| positions.contains_key(&it.name));
            entries.competitors.truncate(top);
            entries.unusable.clear();
        }
        // In a small round nobody gets a second car, whose points would count too.
        settings.cars.take_if(|cars| *cars > entries.competitors.len());
    }

    fn close(&self, index: usize, warn: Warn) -> Result<Folder, Error> {
        let (season, arguments, folder) = self.load(index, Scope::Whole, warn)?;
        let own_keys = self.contest.rounds[index].own.clone();
        ClosedRound::write(season, &arguments, own_keys, &folder, &self.contest.options)?;
        Ok(folder)
    }

    /// Runs what a closed round lacks. If that is nothing, none of its drivers is loaded.
    fn complete_closed(
        &self,
        index: usize,
        folder: Option<Folder>,
        scope: Scope,
        warn: Warn,
        run: RunRound,
    ) -> Result<(Calendar, Folder), Error> {
        let (path, now) = (round_path(&self.path, index), &self.contest.rounds[index]);
        let mut round = ClosedRound::read(&path)?;
        round.calendar.role = Role::Round { number: index + 1, is_closed: true };
        // This changes only what is published, so that a secret can be revealed.
        round.calendar.settings.secret = now.settings.secret;
        let keys: BTreeSet<_> = now.own.keys().chain(round.own_keys.keys()).collect();
        for key in keys.into_iter().filter(|key| !["secret", "name"].contains(&key.as_str())) {
            if now.own.get(key) != round.own_keys.get(key) {
                let name = &now.settings.name;
                let cause =
                    format!("`{name}` is closed, so the change to its `{key}` has no effect");
                warn(&self.contest.source(index).mistake(key, None, cause));
            }
        }
        let physics = round.calendar.conditions.rules.physics;
        let folder = folder.map_or_else(|| Folder::open(&path, scope, physics), Ok)?;
        if folder.missing(&round.calendar)?.is_empty() {
            return Ok((round.calendar, folder));
        }
        let season = round.into_season(&folder, &self.contest.options)?;
        run(&season, &folder)?;
        Ok((season.calendar, folder))
    }

    /// The standings over these rounds.
    pub fn standings(&self) -> &Standings {
        &self.overall.standings
    }

    /// The folder that is to be published.
    pub fn site(&self) -> PathBuf {
        self.path.join("site")
    }

    /// The folder with each entry's private folder, unless the file asks for no feedback.
    pub fn private(&self) -> Option<PathBuf> {
        (self.contest.settings.feedback != Some(false)).then(|| self.path.join("private"))
    }

    /// Writes the site, the feedback, and the standings as JSON and CSV.
    pub fn publish(&self, pool: &Pool) -> Result<(), Error> {
        let coming = self.contest.round_names().skip(self.rounds.len()).collect();
        let drop_worst = self.contest.settings.drop_worst;
        let results = site::Results::of_contest(self.standings(), &self.rounds, coming, drop_worst);
        results.write_site(&self.site(), Some(pool))?;
        if let Some(private) = self.private() {
            feedback::write(&results, &private, pool)?;
        }
        overall::save_rounds(self.standings(), &self.path.join("rounds.csv"))?;
        Ok(self.standings().save(&self.path)?)
    }
}

/// How each competitor was entered, by its name.
type Arguments = BTreeMap<String, super::entries::Written>;
