//! What never changes in a race, as the `Scene` of `web/types.js`.

use super::CHUNK_TICKS;
use super::frames::{Frames, columns};
use race_formats::text::printable;
use race_sim::{CarSpec, Race, Track};
use serde_json::{Value, json};

pub(super) fn describe(race: &Race) -> Value {
    let (spec, mut grid) = (race.spec(), Vec::new());
    Frames::new(race).put(&mut grid, race);
    json!({
        "track": track(&spec.track),
        "cars": (0..spec.entrants.len()).map(|index| car(race, index)).collect::<Value>(),
        "laps": spec.rules.laps,
        "stage": spec.rules.stage,
        "boost": race.cockpit(0).situation.boost,
        "chunkTicks": CHUNK_TICKS,
        "columns": columns(race),
        "grid": grid,
    })
}

fn track(track: &Track) -> Value {
    let segments = track.segments.iter().map(|segment| {
        json!({
            "x": segment.x,
            "y": segment.y,
            "heading": segment.heading,
            "length": segment.length,
            "curvature": segment.curvature,
            "distance": segment.distance,
            "left": segment.left,
            "right": segment.right,
            "friction": segment.friction,
            "height": segment.height,
            "banking": segment.banking,
            "route": segment.route,
        })
    });
    json!({
        "name": printable(&track.name),
        "length": track.length,
        "segments": segments.collect::<Value>(),
        "barriers": track.barriers(),
        "obstacles": track.obstacles.iter().map(|obstacle| obstacle.corners()).collect::<Vec<_>>(),
        "pits": track.pits,
    })
}

fn car(race: &Race, index: usize) -> Value {
    let (entrant, constants) = (&race.spec().entrants[index], race.briefing(index).car);
    let engine = match &entrant.car {
        CarSpec::PointMass => Value::Null,
        CarSpec::Engine(car) | CarSpec::FourWheel(car) => json!({
            "cylinders": constants.cylinders,
            "gears": constants.gear_count,
            "maxRpm": constants.max_rpm,
            "warningRpm": car.engine.min_warn_rpm.unwrap_or(0.9 * constants.max_rpm),
            "steerLock": constants.steer_lock,
            "winged": car.wings.len() > 1,
        }),
    };
    json!({
        "name": printable(&entrant.name),
        "colour": entrant.colour & 0xff_ffff,
        "model": printable(entrant.car.name()),
        "length": constants.length,
        "width": constants.width,
        "tank": constants.tank,
        "maxDamage": constants.max_damage,
        "weight": constants.mass * constants.gravity,
        "tyresWear": constants.wear_per_joule > 0.0,
        "engine": engine,
    })
}
