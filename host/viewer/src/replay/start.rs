//! The start of a replay: its first line, and the set-up of its race.

use super::block::{self, Fault, SPEC, deflated, inflated, unreadable};
use super::{MAGIC, REPLAY_FORMAT};
use race_sim::{PHYSICS_REVISION, Race, RaceSpec};
use std::io::{BufRead, Read};

pub(super) fn write(spec: &RaceSpec) -> Result<Vec<u8>, String> {
    let json = serde_json::to_vec(spec).map_err(|error| error.to_string())?;
    check_setup_size(&json)?;
    let mut start = format!("{MAGIC}{REPLAY_FORMAT}, physics {PHYSICS_REVISION}\n").into_bytes();
    block::put(&mut start, SPEC, |out| out.extend(deflated(&json)));
    Ok(start)
}

/// The race on its grid.
pub(super) fn read(source: &mut impl BufRead) -> Result<Race, String> {
    let mut line = Vec::new();
    source.take(80).read_until(b'\n', &mut line).map_err(|error| unreadable(&error))?;
    check_versions(&String::from_utf8_lossy(&line))?;
    let damaged = || "is damaged before tick 0, in the set-up of the race".to_string();
    let body = block::read(source).map_err(|fault| match fault {
        Fault::Cut => "is cut short before tick 0, in the set-up of the race".into(),
        Fault::Damaged => damaged(),
        Fault::Unreadable(error) => unreadable(&error),
    })?;
    let json = body.strip_prefix(&[SPEC]).and_then(inflated).ok_or_else(damaged)?;
    let impossible = |cause: String| format!("holds an impossible race: {cause}");
    check_setup_size(&json).map_err(impossible)?;
    let spec: RaceSpec =
        serde_json::from_slice(&json).map_err(|error| impossible(error.to_string()))?;
    Race::new(spec).map_err(|error| impossible(error.0))
}

fn check_versions(line: &str) -> Result<(), String> {
    let versions =
        line.strip_prefix(MAGIC).ok_or("is not a replay; `race --record FILE` makes one")?;
    let (format, physics) = versions.trim_end().split_once(", physics ").unwrap_or((versions, ""));
    for (what, version, known) in
        [("format", format, REPLAY_FORMAT), ("physics revision", physics, PHYSICS_REVISION)]
    {
        match version.parse::<u32>() {
            Ok(version) if version == known => {}
            Ok(version) if version > known => {
                return Err(format!(
                    "has {what} {version}, and this release knows only {known}; update race"
                ));
            }
            _ => return Err("is damaged before tick 0, in its first line".into()),
        }
    }
    Ok(())
}

/// Fails if a race's set-up in JSON would take too much memory to read. The largest track has 1.1
/// million objects and lists.
fn check_setup_size(json: &[u8]) -> Result<(), String> {
    let groups = json.iter().filter(|byte| matches!(byte, b'{' | b'[')).count();
    match groups <= 1_300_000 && json.len() <= block::MAX_BLOCK_BYTES {
        true => Ok(()),
        false => Err("its track and cars are too large for a replay".into()),
    }
}
