//! Writing a TOML track, with only what changes from one segment to the next.

use super::road::{Ends, Road};
use super::{FORMAT, is_plain_name};
use crate::track::number::number;
use race_api::{Pits, Pose};
use race_sim::track::{Layout, ObstacleLayout, Piece};
use std::collections::BTreeSet;

pub fn write(layout: &Layout) -> String {
    let mut lines =
        vec!["# A track for race, in metres and degrees.".into(), format!("format = {FORMAT}")];
    if is_plain_name(&layout.name) {
        lines.push(format!("name = {}", quoted(&layout.name)));
    }
    if layout.start != Pose::default() {
        let Pose { x, y, heading } = layout.start;
        let keys = numbers([("x", x), ("y", y), ("heading", heading.to_degrees())]);
        lines.push(format!("start = {}", table(keys)));
    }
    lines.push(format!("finish = {}", number(layout.finish)));
    lines.push(format!("grid_columns = {}", layout.grid_columns));
    let road = Road::of(&layout.pieces[0]);
    let road = Road::of(&road.piece(0.0, 0.0, [0.0; 2]));
    lines.push(format!("road = {}", table(changes(None, &road))));
    lines.push(format!("pits = {}", table(pit_keys(layout.pits))));

    let count = layout.pieces.len();
    let junctions: BTreeSet<_> =
        layout.routes.iter().flat_map(|route| [route.fork, route.rejoin % count]).collect();
    let name = |index| junctions.contains(&index).then(|| junction(index));
    lines.push(format!("\n{}", list("segments", segments(&layout.pieces, road, name))));
    if !layout.obstacles.is_empty() {
        lines.push(format!("\n{}", list("obstacles", layout.obstacles.iter().map(obstacle_keys))));
    }
    for (index, route) in layout.routes.iter().enumerate() {
        let [fork, rejoin] = [route.fork, route.rejoin % count].map(junction);
        let name = quoted(&route.name);
        lines.push(format!("\n[[routes]]\nname = {name}\nfork = {fork}\nrejoin = {rejoin}"));
        let road = Road::of(&layout.pieces[route.fork - 1]);
        let name = |piece| (piece == 0).then(|| route_start(index + 1));
        lines.push(list("segments", segments(&route.pieces, road, name)));
    }
    lines.join("\n") + "\n"
}

/// Keys and their values, as they are written.
type Keys = Vec<(String, String)>;

fn junction(index: usize) -> String {
    format!("\"segment {}\"", index + 1)
}

fn route_start(route: usize) -> String {
    format!("\"route {route}\"")
}

fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

fn numbers<const N: usize>(values: [(&str, f64); N]) -> Keys {
    values.map(|(key, value)| (key.into(), number(value))).into()
}

fn pair([start, end]: Ends) -> String {
    format!("[{}, {}]", number(start), number(end))
}

fn table(keys: Keys) -> String {
    let pairs: Vec<_> = keys.iter().map(|(key, value)| format!("{key} = {value}")).collect();
    format!("{{ {} }}", pairs.join(", "))
}

fn list(key: &str, tables: impl Iterator<Item = Keys>) -> String {
    let rows: String = tables.map(|keys| format!("    {},\n", table(keys))).collect();
    format!("{key} = [\n{rows}]")
}

fn pit_keys(pits: Option<Pits>) -> Keys {
    let Some(pits) = pits else { return vec![("side".into(), quoted("none"))] };
    let keys = [
        ("side", quoted(if pits.side > 0.0 { "left" } else { "right" })),
        ("entry", number(pits.entry)),
        ("boxes", pair([pits.lane_start, pits.lane_end])),
        ("exit", number(pits.exit)),
        ("speed", number(pits.speed)),
        ("offset", number(pits.lane_offset)),
    ];
    keys.map(|(key, value)| (key.into(), value)).into()
}

fn obstacle_keys(obstacle: &ObstacleLayout) -> Keys {
    let &ObstacleLayout { route, at, offset, length, width, angle } = obstacle;
    let mut keys = Keys::from_iter((route > 0).then(|| ("on".into(), route_start(route))));
    keys.extend(numbers([("at", at), ("offset", offset), ("length", length), ("width", width)]));
    keys.extend((angle != 0.0).then(|| ("angle".into(), number(angle.to_degrees()))));
    keys
}

fn segments(
    pieces: &[Piece],
    mut before: Road,
    name: impl Fn(usize) -> Option<String>,
) -> impl Iterator<Item = Keys> {
    pieces.iter().enumerate().map(move |(index, piece)| {
        let (degrees, radius) =
            ((piece.length * piece.curvature).to_degrees(), 1.0 / piece.curvature.abs());
        let mut keys = match piece.curvature {
            0.0 => numbers([("straight", piece.length)]),
            0.0.. => numbers([("left", degrees), ("radius", radius)]),
            _ => numbers([("right", -degrees), ("radius", radius)]),
        };
        let road = Road::of(piece);
        keys.extend(changes(Some(&before), &road));
        keys.extend(name(index).map(|name| ("name".into(), name)));
        before = road;
        keys
    })
}

/// The keys that give `road` after `before`, or as the road at the start.
fn changes(before: Option<&Road>, road: &Road) -> Keys {
    let is_start = before.is_none();
    let before = before.copied().unwrap_or_default();
    let ramp = |[_, before]: Ends, [start, end]: Ends| match (same(before, start), same(start, end))
    {
        (true, true) => None,
        (true, false) => Some(number(end)),
        (false, _) => Some(if is_start { number(end) } else { pair([start, end]) }),
    };
    let step = |before, now| (!same(before, now)).then(|| number(now));
    let barrier = |before: Option<Ends>, now: Option<Ends>| match (before, now) {
        (_, None) => before.map(|_| "false".into()),
        (None, Some(now)) => Some(if same(now[0], now[1]) { number(now[1]) } else { pair(now) }),
        (Some(before), Some(now)) => ramp(before, now),
    };
    let sides = [0, 1].map(|hand| (before.sides[hand], road.sides[hand]));
    // `width` is both sides together, and always stated at the start.
    let widths = |factor: f64| {
        sides.map(|(before, now)| {
            let [before, now] = [before, now].map(|side| side.width.map(|half| factor * half));
            ramp(before, now).or_else(|| is_start.then(|| number(now[1])))
        })
    };
    let widths =
        Some(widths(2.0)).filter(|[left, right]| left == right).unwrap_or_else(|| widths(1.0));
    let mut keys = Keys::new();
    let mut add = |key: &str, values: [Option<String>; 2]| match values {
        [left, right] if left == right => keys.extend(left.map(|value| (key.into(), value))),
        [left, right] => {
            keys.extend(left.map(|value| (format!("left_{key}"), value)));
            keys.extend(right.map(|value| (format!("right_{key}"), value)));
        }
    };
    add("width", widths);
    add("verge", sides.map(|(before, now)| ramp(before.verge, now.verge)));
    add(
        "verge_friction",
        sides.map(|(before, now)| step(before.verge_friction, now.verge_friction)),
    );
    add("barrier", sides.map(|(before, now)| barrier(before.barrier, now.barrier)));
    let whole_road = [
        ("friction", step(before.friction, road.friction)),
        ("rolling_resistance", step(before.rolling_resistance, road.rolling_resistance)),
        ("height", ramp(before.height, road.height)),
        ("banking", ramp(before.banking, road.banking)),
    ];
    keys.extend(whole_road.into_iter().filter_map(|(key, value)| Some((key.into(), value?))));
    keys
}

fn same(a: f64, b: f64) -> bool {
    (a - b).abs() < 1e-10
}
