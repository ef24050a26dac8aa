//! The syntax `NAME|PATH[:key=value…]`.

use crate::{Entry, Error, ParameterKind};

/// A driver as the user wrote it. This is the one syntax of the command line, seasons and Python.
#[derive(Clone, Debug, PartialEq)]
pub struct Argument {
    /// Its name or path.
    pub driver: String,
    settings: Vec<(String, String)>,
}

impl Argument {
    /// A colon that no `key=` follows belongs to the path or the value before it.
    pub fn parse(text: &str) -> Result<Argument, Error> {
        let mut parts = text.trim().split(':');
        let driver = parts.next().unwrap_or_default().to_owned();
        let mut argument = Argument { driver, settings: Vec::new() };
        for part in parts {
            match (setting(part), argument.settings.last_mut()) {
                (Some((key, value)), _) => argument.settings.push((key.into(), value.into())),
                (None, Some((_, value))) => value.extend([":", part]),
                (None, None) if part.is_empty() => {}
                (None, None) => argument.driver.extend([":", part]),
            }
        }
        if argument.driver.is_empty() {
            return Err(Error::Parameter(format!(
                "`{text}` names no driver; write NAME or PATH, then any :key=value"
            )));
        }
        Ok(argument)
    }

    /// Each key with its value, in the order given.
    pub(crate) fn settings(&self) -> &[(String, String)] {
        &self.settings
    }

    /// The entry with these settings. `locate` gives the path for the value of a file parameter.
    pub fn apply(&self, mut entry: Entry, locate: impl Fn(&str) -> String) -> Result<Entry, Error> {
        for (key, value) in &self.settings {
            entry = set(entry, key, value, &locate)?;
        }
        Ok(entry)
    }
}

fn set(
    entry: Entry,
    key: &str,
    value: &str,
    locate: &dyn Fn(&str) -> String,
) -> Result<Entry, Error> {
    let declared = entry.info().parameters.iter().find(|parameter| parameter.name == key);
    match declared.map(|parameter| parameter.kind) {
        Some(ParameterKind::File) => entry.with(key, locate(value)),
        Some(ParameterKind::Text) => entry.with(key, value),
        None if !entry.is_car_value(key) => entry.with(key, value),
        // Unlike a text, a number cannot hold a colon or `,key=`, so those are separators here.
        Some(ParameterKind::Number { .. }) | None => {
            match value.split_once(',').and_then(|(number, rest)| Some((number, setting(rest)?))) {
                Some((number, (next, rest))) => set(entry.with(key, number)?, next, rest, locate),
                None => entry.with(key, value.trim_end_matches(':')),
            }
        }
    }
}

fn setting(part: &str) -> Option<(&str, &str)> {
    let (key, value) = part.split_once('=')?;
    (!key.contains(['/', '\\', ':'])).then_some((key.trim(), value))
}

/// The drivers in a list that is separated by commas. A `key=value` after a comma belongs to the
/// driver before it.
pub fn split_list(list: &str) -> Vec<String> {
    let mut drivers: Vec<String> = Vec::new();
    for part in list.split(',').map(str::trim).filter(|part| !part.is_empty()) {
        let decimals = part.split(':').next().is_some_and(|head| head.parse::<u64>().is_ok());
        match drivers.last_mut().filter(|last| last.contains('=')) {
            Some(last) if setting(part).is_some() => last.extend([":", part]),
            // Kept with its number, a decimal comma gets a message about that number.
            Some(last) if decimals => last.extend([",", part]),
            _ => drivers.push(part.into()),
        }
    }
    drivers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colons_in_paths_and_values_are_kept() {
        let argument = Argument::parse("a:b/x=1.so:grip=0.9:note=12:30").unwrap();
        assert_eq!(argument.driver, "a:b/x=1.so");
        let settings = [("grip".into(), "0.9".into()), ("note".into(), "12:30".into())];
        assert_eq!(argument.settings, settings);
    }

    #[test]
    fn paths_of_windows_stay_whole() {
        let list = split_list(r"C:\drivers\mine.dll:grip=0.9,D:\a=b\learner.dll:line=C:\x.line");
        let parsed: Vec<_> = list.iter().map(|it| Argument::parse(it).unwrap()).collect();
        let argument = |driver: &str, key: &str, value: &str| Argument {
            driver: driver.into(),
            settings: vec![(key.into(), value.into())],
        };
        let mine = argument(r"C:\drivers\mine.dll", "grip", "0.9");
        assert_eq!(parsed, [mine, argument(r"D:\a=b\learner.dll", "line", r"C:\x.line")]);
    }

    #[test]
    fn a_setting_after_a_comma_stays_with_its_driver() {
        assert_eq!(split_list("a:x=1,y=2, b:x=0,5,c,"), ["a:x=1:y=2", "b:x=0,5", "c"]);
    }

    #[test]
    fn no_jumble_of_separators_panics_or_gives_an_empty_name() {
        let letters = [":", ",", "=", "/", " ", "é", "1"];
        for code in 0..letters.len().pow(5) {
            let digit = |place| letters[code / letters.len().pow(place) % letters.len()];
            for driver in split_list(&(0..5).map(digit).collect::<String>()) {
                assert!(Argument::parse(&driver).map_or(true, |parsed| !parsed.driver.is_empty()));
            }
        }
    }
}
