//! The flags and the JSON fields that scripts rely on.

use crate::version_1;
use std::collections::BTreeMap;

/// Each command in a table of each release's `interface.toml`, with its words.
fn frozen(table: &str) -> impl Iterator<Item = (String, String)> {
    let releases = [include_str!("v1/interface.toml"), include_str!("v2/interface.toml")];
    releases.into_iter().flat_map(move |text| {
        let mut tables: BTreeMap<String, BTreeMap<_, _>> = toml::from_str(text).unwrap();
        tables.remove(table).unwrap()
    })
}

#[test]
fn every_command_keeps_its_flags() {
    let folder = version_1();
    for (command, flags) in frozen("flags") {
        let help = folder.output(&format!("{command} --help"));
        let listed = help.lines().map(str::trim).filter(|line| line.starts_with('-'));
        let known: Vec<_> = listed.flat_map(|line| line.split([' ', ',', '[']).take(3)).collect();
        for flag in flags.split_whitespace() {
            assert!(known.contains(&flag), "race {command} has lost {flag}");
        }
    }
}

#[test]
fn every_report_keeps_its_fields() {
    for (command, fields) in frozen("fields") {
        let report = version_1().json(&command);
        for field in fields.split_whitespace() {
            assert!(report.pointer(field).is_some(), "race {command} --json has lost {field}");
        }
    }
}
