//! What never changes in a race, as the `Scene` of `web/types.js`.

use super::CHUNK_TICKS;
use super::frames::COLUMNS;
use race_formats::text::printable;
use race_sim::{CarSpec, Entrant, Race, Track};
use serde_json::{Value, json};

pub(super) fn describe(race: &Race) -> Value {
    let spec = race.spec();
    json!({
        "track": track(&spec.track),
        "cars": spec.entrants.iter().map(|entrant| car(race, entrant)).collect::<Value>(),
        "laps": spec.rules.laps,
        "stage": spec.rules.stage,
        "boost": race.cockpit(0).situation.boost,
        "tickLength": race.tick_length(),
        "chunkTicks": CHUNK_TICKS,
        "columns": COLUMNS,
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

fn car(race: &Race, entrant: &Entrant) -> Value {
    let constants = entrant.car.constants(race.spec().rules.surface);
    let engine = match &entrant.car {
        CarSpec::PointMass => Value::Null,
        CarSpec::Engine(car) | CarSpec::FourWheel(car) => json!({
            "cylinders": constants.cylinders,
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
        "engine": engine,
    })
}
