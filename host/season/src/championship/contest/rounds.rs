//! The rounds of a season file. Each has the season's keys, with its own over them.

use crate::championship::Settings;
use crate::championship::source::Source;
use race_formats::{FileError, toml_file};
use serde_json::Value;
use std::collections::BTreeMap;
use toml::de::{DeTable, DeValue};

const MAX_ROUNDS: usize = 100;
/// The keys that a round cannot have.
const SEASONS_OWN: [&str; 4] = ["format", "rounds", "drop_worst", "feedback"];
/// The keys that a round can set to `false`, for the default in place of the season's value. The
/// others have a default that can be written.
const REMOVABLE: [&str; 11] = [
    "qualifying",
    "cars",
    "grid",
    "setups",
    "fuel",
    "tank",
    "visibility",
    "physics",
    "model",
    "rules",
    "skill",
];

/// A round as the file has it.
#[derive(Debug)]
pub(super) struct RoundSettings {
    pub settings: Settings,
    /// The values of the keys that it sets itself.
    pub own: BTreeMap<String, Value>,
}

/// The rounds, each of which has been checked. A file that lists none is one round.
pub(super) fn read(source: Source, season: &Settings) -> Result<Vec<RoundSettings>, FileError> {
    let mut shared = toml_file::parse_table(source.path, source.text)?;
    let tables: Vec<DeTable> = match shared.remove("rounds") {
        Some(rounds) => {
            let list =
                rounds.get_ref().as_array().filter(|list| (1..=MAX_ROUNDS).contains(&list.len()));
            let tables = list
                .and_then(|list| list.iter().map(|it| it.get_ref().as_table().cloned()).collect());
            let rule = "`rounds` must be from 1 to 100 tables, each under a line [[rounds]]";
            tables.ok_or_else(|| source.mistake("rounds", None, rule))?
        }
        None => vec![DeTable::new()],
    };
    if season.top.is_some() {
        let rule = "`top` makes a round a final, so it belongs under that round's [[rounds]]";
        return Err(source.mistake("top", None, rule));
    }
    let mut rounds: Vec<RoundSettings> = Vec::new();
    for (index, own) in tables.into_iter().enumerate() {
        let source = Source { round: Some(index), ..source };
        let round = merge(source, &shared, own, index)?;
        let Settings { name, top, .. } = &round.settings;
        if name.trim().is_empty() {
            return Err(source.mistake("name", None, "a round's `name` must not be empty"));
        }
        if rounds.iter().any(|earlier| earlier.settings.name.eq_ignore_ascii_case(name)) {
            return Err(source.mistake("name", None, format!("there is a round `{name}` already")));
        }
        if index == 0 && top.is_some() {
            let rule = "`top` takes the best of the earlier rounds, and this is the first";
            return Err(source.mistake("top", None, rule));
        }
        rounds.push(round);
    }
    Ok(rounds)
}

fn merge<'a>(
    source: Source,
    shared: &DeTable<'a>,
    own: DeTable<'a>,
    index: usize,
) -> Result<RoundSettings, FileError> {
    if let Some(key) = SEASONS_OWN.into_iter().find(|key| own.contains_key(*key)) {
        let rule = format!("`{key}` is for the whole season; move it above the first [[rounds]]");
        return Err(source.mistake(key, None, rule));
    }
    let (mut merged, is_final) = (shared.clone(), own.contains_key("top"));
    // A final is one race from a grid in the order of the standings, unless it says otherwise.
    for key in ["cars", "grid", "qualifying"].into_iter().filter(|_| is_final) {
        merged.remove(key);
    }
    let keys: Vec<String> = own.keys().map(|key| key.get_ref().to_string()).collect();
    for (key, value) in own {
        merged.remove(key.get_ref().as_ref());
        let is_false = matches!(value.get_ref(), DeValue::Boolean(false));
        if !(is_false && REMOVABLE.contains(&key.get_ref().as_ref())) {
            merged.insert(key, value);
        }
    }
    let mut settings: Settings = toml_file::deserialize(source.path, source.text, merged)?;
    if !keys.iter().any(|key| key == "name") {
        settings.name = format!("Round {}", index + 1);
    }
    // Otherwise a track that comes round again would see the same draws and races.
    if !keys.iter().any(|key| key == "seed") {
        settings.seed = settings.seed.wrapping_add(index as u64);
    }
    source.check(&settings)?;
    let values = serde_json::to_value(&settings).expect("plain data can be written as JSON");
    let own = keys.into_iter().map(|key| (key.clone(), values[key].clone())).collect();
    Ok(RoundSettings { settings, own })
}
