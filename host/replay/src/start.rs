//! The start of a replay: its first line, and the set-up of its race.

use crate::block::{self, Fault, SPEC, deflated, inflated, unreadable};
use crate::{MAGIC, REPLAY_FORMAT};
use race_sim::{Physics, Placing, Race, RaceSpec};
use serde::{Deserialize, Serialize};
use std::io::{BufRead, Read};

const DAMAGED_FIRST_LINE: &str = "is damaged before tick 0, in its first line";

/// The set-up in format 2: that of an episode of learning, which may start and end anywhere.
#[derive(Serialize, Deserialize)]
struct Episode {
    race: RaceSpec,
    /// One for each car, or none if all start on the grid.
    placings: Vec<Placing>,
}

/// With `placings` it is the start of an episode.
pub(crate) fn write(spec: &RaceSpec, placings: Option<&[Placing]>) -> Result<Vec<u8>, String> {
    let episode = placings.map(|it| Episode { race: spec.clone(), placings: it.into() });
    let (format, json) = match episode {
        None => (1, serde_json::to_vec(spec)),
        Some(episode) => (2, serde_json::to_vec(&episode)),
    };
    let json = json.map_err(|error| error.to_string())?;
    check_setup_size(&json)?;
    let physics = spec.rules.physics.number();
    let mut start = format!("{MAGIC}{format}, physics {physics}\n").into_bytes();
    block::put(&mut start, SPEC, |out| out.extend(deflated(&json)));
    Ok(start)
}

/// The race at its start, and whether it is an episode.
pub(crate) fn read(source: &mut impl BufRead) -> Result<(Race, bool), String> {
    let mut line = Vec::new();
    source.take(80).read_until(b'\n', &mut line).map_err(|error| unreadable(&error))?;
    let (format, physics) = read_first_line(&String::from_utf8_lossy(&line))?;
    let damaged = || "is damaged before tick 0, in the set-up of the race".to_string();
    let body = block::read(source).map_err(|fault| match fault {
        Fault::Cut => "is cut short before tick 0, in the set-up of the race".into(),
        Fault::Damaged => damaged(),
        Fault::Unreadable(error) => unreadable(&error),
    })?;
    let json = body.strip_prefix(&[SPEC]).and_then(inflated).ok_or_else(damaged)?;
    let impossible = |cause: String| format!("holds an impossible race: {cause}");
    check_setup_size(&json).map_err(impossible)?;
    let episode = match format {
        1 => serde_json::from_slice(&json).map(|race| Episode { race, placings: Vec::new() }),
        _ => serde_json::from_slice(&json),
    };
    let Episode { race: spec, placings } =
        episode.map_err(|error| impossible(error.to_string()))?;
    // The set-up has a checksum and the first line has none, so the line is the one that is wrong.
    if spec.rules.physics != physics {
        return Err(DAMAGED_FIRST_LINE.into());
    }
    let mut race = Race::new(spec).map_err(|error| impossible(error.0))?;
    if placings.len() > race.spec().entrants.len() || !placings.iter().all(is_possible) {
        return Err(impossible("its cars cannot start where it says".into()));
    }
    placings.into_iter().enumerate().for_each(|(car, placing)| race.place(car, placing));
    Ok((race, format > 1))
}

fn is_possible(&Placing { distance, offset, angle, speed }: &Placing) -> bool {
    distance.abs() <= 1e10
        && offset.abs() <= 1e4
        && angle.abs() <= 7.0
        && (0.0..=200.0).contains(&speed)
}

/// The version of the format, and the revision of the physics that the race was run in.
fn read_first_line(line: &str) -> Result<(u32, Physics), String> {
    let versions =
        line.strip_prefix(MAGIC).ok_or("is not a replay; `race --record FILE` makes one")?;
    let (format, physics) = versions.trim_end().split_once(", physics ").unwrap_or((versions, ""));
    let format = read_version("format", format, REPLAY_FORMAT)?;
    let physics = read_version("physics revision", physics, Physics::LATEST.number())?;
    Ok((format, Physics::try_from(physics).map_err(|_| DAMAGED_FIRST_LINE)?))
}

/// A number from 1 to `latest`.
fn read_version(what: &str, text: &str, latest: u32) -> Result<u32, String> {
    match text.parse() {
        Ok(0) | Err(_) => Err(DAMAGED_FIRST_LINE.into()),
        Ok(version) if version > latest => Err(format!(
            "has {what} {version}, and this release knows none after {latest}; update race"
        )),
        Ok(version) => Ok(version),
    }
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
