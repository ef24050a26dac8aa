//! Reading a TOML track.

use super::FORMAT;
use super::road::Road;
use super::schema::{self, File, PitSide, Stretch};
use super::shape::shape;
use crate::text::{grouped, line_of, suggestion};
use crate::track::close::{close, end_of};
use crate::track::{Draft, Source, layout_for, pits};
use crate::{FileError, toml_file};
use race_api::math::{hypot, wrap_angle};
use race_api::{Pits, Pose};
use race_sim::track::{
    Layout, MAX_OBSTACLES, MAX_ROUTES, MAX_SEGMENTS, ObstacleLayout, Part, Piece, RARS_LANE_OFFSET,
    RouteLayout,
};
use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::Path;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// Closing the lap gives a warning if it changes a segment by more than this share.
const NOTABLE_ADJUSTMENT: f64 = 0.05;

const TOO_MANY_PIECES: &str =
    "the track has over 100,000 segments, the limit; each arc of a spiral counts as one";

type Result<T> = std::result::Result<T, FileError>;

pub fn read(path: &Path, text: &str) -> Result<Draft> {
    let table = toml_file::parse_table(path, text)?;
    check_counts(path, text, &table)?;
    // A key that only a later release knows must not be reported as a misspelling.
    let newer = newer_format(&table).map(|format| FileError::new(path, unknown_format(format)));
    let file: File =
        toml_file::deserialize(path, text, table).map_err(|error| newer.unwrap_or(error))?;
    let line_ends = text.match_indices('\n').map(|(offset, _)| offset).collect();
    let mut reader = Reader { line_ends, source: Source::new(path), ..Reader::default() };
    if let Some(format) = file.format.as_ref().filter(|format| *format.get_ref() != FORMAT) {
        return Err(reader.error(format, unknown_format(*format.get_ref())));
    }
    let mut layout = reader.main_route(&file)?;
    for route in &file.routes {
        reader.add_route(route, &mut layout, file.closes())?;
    }
    reader.add_obstacles(&file.obstacles, &mut layout)?;
    layout.pits = reader.pits(file.pits.as_ref(), &layout)?;
    Ok(Draft { layout, warnings: reader.warnings, source: reader.source })
}

/// Refuses lists that are too long, before their items are given memory of their own.
fn check_counts(path: &Path, text: &str, table: &DeTable) -> Result<()> {
    let refuse = |excess: Option<&Spanned<DeValue>>, limit: usize, what: &str| {
        let Some(item) = excess else { return Ok(()) };
        let cause = format!("the file has over {} {what}, the limit", grouped(limit));
        Err(FileError::at(path, line_of(text, item.span().start), cause))
    };
    let routes = items(table.get("routes"));
    let of_routes = routes.iter().flat_map(|route| items(route.get_ref().get("segments")));
    let mut segments = items(table.get("segments")).iter().chain(of_routes);
    refuse(segments.nth(MAX_SEGMENTS), MAX_SEGMENTS, "segments")?;
    refuse(routes.get(MAX_ROUTES), MAX_ROUTES, "routes")?;
    refuse(items(table.get("obstacles")).get(MAX_OBSTACLES), MAX_OBSTACLES, "obstacles")
}

/// The items of a value, if it is there and is a list.
fn items<'a, 'i>(value: Option<&'a Spanned<DeValue<'i>>>) -> &'a [Spanned<DeValue<'i>>] {
    value.and_then(|value| value.get_ref().as_array()).map_or(&[], |list| list)
}

/// The file's format, if it is that of a later release.
fn newer_format(table: &DeTable) -> Option<u32> {
    let format = table.get("format")?.get_ref().as_integer()?;
    u32::from_str_radix(format.as_str(), format.radix()).ok().filter(|&format| format > FORMAT)
}

fn unknown_format(format: u32) -> String {
    format!("this track has format {format}, and this release of race reads only format {FORMAT}")
}

impl File {
    fn closes(&self) -> bool {
        self.close.as_ref().is_some_and(|close| *close.get_ref())
    }
}

#[derive(Default)]
struct Reader {
    /// The offset of each line's end.
    line_ends: Vec<usize>,
    source: Source,
    warnings: Vec<FileError>,
    /// For each named segment, its route and the index of its first piece.
    names: BTreeMap<String, (usize, usize)>,
    piece_count: usize,
}

impl Reader {
    fn line<T>(&self, item: &Spanned<T>) -> usize {
        self.line_ends.partition_point(|&end| end < item.span().start) + 1
    }

    fn error<T>(&self, item: &Spanned<T>, cause: impl Display) -> FileError {
        FileError::at(&self.source.path, self.line(item), cause)
    }

    fn main_route(&mut self, file: &File) -> Result<Layout> {
        let mut road = Road::default();
        if let Some(table) = &file.road {
            let keys = table.get_ref();
            if keys.straight.or(keys.left).or(keys.right).is_some() || keys.radius.is_some() {
                return Err(self.error(table, "`road` has no shape; that belongs in `segments`"));
            }
            road = road.followed_by(keys);
        }
        let pieces = self.lay(&file.segments, road)?;
        let mut layout = layout_for(&self.source.path, pieces);
        self.read_heading(file, &mut layout)?;
        if file.closes() {
            self.close(0, &mut layout.pieces, layout.start, layout.start)?;
        }
        let first = layout.pieces.first().map_or(0.0, |first| first.length);
        layout.finish = file.finish.as_ref().map_or(first / 2.0, |at| within(*at.get_ref(), first));
        Ok(layout)
    }

    fn read_heading(&mut self, file: &File, layout: &mut Layout) -> Result<()> {
        if let Some(name) = &file.name {
            layout.name.clone_from(name.get_ref());
            if !super::is_plain_name(&layout.name) {
                return Err(self.error(name, "a name has 1 to 100 characters, and no slash"));
            }
        }
        if let Some(start) = &file.start {
            let &schema::Start { x, y, heading } = start.get_ref();
            layout.start = Pose { x, y, heading: heading.to_radians() };
            self.source.start = Some(self.line(start));
        }
        if let Some(columns) = &file.grid_columns {
            layout.grid_columns = *columns.get_ref();
            if !(1..=256).contains(&layout.grid_columns) {
                return Err(self.error(columns, "the grid has from 1 to 256 columns"));
            }
        }
        self.source.finish = file.finish.as_ref().map(|finish| self.line(finish));
        Ok(())
    }

    /// The pieces of the next route, which continues from `road`.
    fn lay(&mut self, segments: &[Spanned<Stretch>], mut road: Road) -> Result<Vec<Piece>> {
        let (mut pieces, mut lines) = (Vec::new(), Vec::new());
        for segment in segments {
            let keys = segment.get_ref();
            if let Some(name) = &keys.name
                && self
                    .names
                    .insert(name.clone(), (self.source.pieces.len(), pieces.len()))
                    .is_some()
            {
                return Err(self.error(segment, format_args!("two segments are called `{name}`")));
            }
            road = road.followed_by(keys);
            let (length, curvatures) = shape(keys).map_err(|cause| self.error(segment, cause))?;
            let count = curvatures.len() as f64;
            for (index, curvature) in curvatures.iter().enumerate() {
                let shares = [index, index + 1].map(|end| end as f64 / count);
                pieces.push(road.piece(length / count, *curvature, shares));
            }
            lines.resize(pieces.len(), self.line(segment));
            self.piece_count += curvatures.len();
            if self.piece_count > MAX_SEGMENTS {
                return Err(self.error(segment, TOO_MANY_PIECES));
            }
        }
        self.source.pieces.push(lines);
        Ok(pieces)
    }

    fn close(&mut self, route: usize, pieces: &mut [Piece], from: Pose, to: Pose) -> Result<()> {
        let Some(last) = pieces.len().checked_sub(1) else { return Ok(()) };
        let end = end_of(from, pieces);
        let gap = format!(
            "a gap of {:.1} m and {:.1} degrees",
            hypot(end.x - to.x, end.y - to.y),
            wrap_angle(end.heading - to.heading).abs().to_degrees()
        );
        let located = |index, cause| self.source.error_at(Part::Piece { route, index }, cause);
        let Some(adjustment) = close(pieces, from, to) else {
            let remedy = "bring the ends nearer, looking at them with `close = false`";
            return Err(located(last, format!("{gap} is too much to close; {remedy}")));
        };
        if adjustment.share > NOTABLE_ADJUSTMENT {
            let cause = format!("closing {gap} changed this by {:.0}%", 100.0 * adjustment.share);
            self.warnings.push(located(adjustment.index, cause));
        }
        Ok(())
    }

    fn named(&self, name: &Spanned<String>) -> Result<(usize, usize)> {
        self.names.get(name.get_ref()).copied().ok_or_else(|| {
            let hint = suggestion(name.get_ref(), self.names.keys());
            self.error(name, format_args!("no segment is called `{}`{hint}", name.get_ref()))
        })
    }

    fn add_route(
        &mut self,
        table: &Spanned<schema::Route>,
        layout: &mut Layout,
        closes: bool,
    ) -> Result<()> {
        let (route, number) = (table.get_ref(), layout.routes.len() + 1);
        let on_main = |name| match self.named(name)? {
            (0, index) => Ok(index),
            _ => Err(self.error(name, "a route must fork from and rejoin the main route")),
        };
        let (fork, rejoin) = (on_main(&route.fork)?, on_main(&route.rejoin)?);
        let rejoin = if rejoin == 0 { layout.pieces.len() } else { rejoin };
        if fork == 0 || rejoin <= fork {
            let cause = "a route must fork after the first segment, and rejoin later in the lap";
            return Err(self.error(&route.fork, cause));
        }
        let mut pieces = self.lay(&route.segments, Road::of(&layout.pieces[fork - 1]))?;
        if closes {
            let [from, to] = [fork, rejoin].map(|end| end_of(layout.start, &layout.pieces[..end]));
            self.close(number, &mut pieces, from, to)?;
        }
        self.source.routes.push(self.line(table));
        let name = route.name.clone().unwrap_or_else(|| format!("route {number}"));
        layout.routes.push(RouteLayout { name, fork, rejoin, pieces });
        Ok(())
    }

    fn add_obstacles(
        &mut self,
        tables: &[Spanned<schema::Obstacle>],
        layout: &mut Layout,
    ) -> Result<()> {
        let mut starts = vec![starts_of(&layout.pieces, -layout.finish)];
        starts.extend(layout.routes.iter().map(|route| starts_of(&route.pieces, 0.0)));
        for table in tables {
            let &schema::Obstacle { ref on, at, offset, length, width, angle } = table.get_ref();
            let on = on.as_ref().map(|name| self.named(name)).transpose()?;
            let (route, at) = match on {
                None => (0, at),
                Some((0, index)) => (0, starts[0][index] + at),
                Some((route, index)) => {
                    let length = starts[route][starts[route].len() - 1];
                    (route, within(starts[route][index] + at, length))
                }
            };
            let angle = angle.to_radians();
            layout.obstacles.push(ObstacleLayout { route, at, offset, length, width, angle });
            self.source.obstacles.push(self.line(table));
        }
        Ok(())
    }

    fn pits(
        &mut self,
        table: Option<&Spanned<schema::Pits>>,
        layout: &Layout,
    ) -> Result<Option<Pits>> {
        self.source.pits = table.map(|table| self.line(table));
        let unstated = schema::Pits::default();
        let keys = table.map_or(&unstated, Spanned::get_ref);
        let sides: &[f64] = match keys.side {
            Some(PitSide::None) => return Ok(None),
            Some(PitSide::Left) => &[1.0],
            Some(PitSide::Right) => &[-1.0],
            None => &pits::EITHER_SIDE,
        };
        let speed = keys.speed.unwrap_or(pits::SPEED);
        let lane_offset = keys.offset.unwrap_or(RARS_LANE_OFFSET);
        match (keys.entry, keys.boxes, keys.exit, sides) {
            (Some(entry), Some([lane_start, lane_end]), Some(exit), &[side]) => {
                Ok(Some(Pits { entry, lane_start, lane_end, exit, speed, side, lane_offset }))
            }
            (None, None, None, _) => {
                let track = self.source.build(layout.clone())?;
                Ok(Some(Pits { speed, ..pits::automatic(&track, sides, lane_offset) }))
            }
            _ => Err(self.source.error_at(
                Part::Pits,
                "give the pits all of `side`, `entry`, `boxes` and `exit`, or none of the last three",
            )),
        }
    }
}

/// The distance at which each piece starts, and then that at which the last ends.
fn starts_of(pieces: &[Piece], first: f64) -> Vec<f64> {
    let ends = pieces.iter().scan(first, |distance, piece| {
        *distance += piece.length;
        Some(*distance)
    });
    [first].into_iter().chain(ends).collect()
}

/// A place on a stretch of this `length`. One at its very end may lie slightly beyond, since the
/// numbers in a file are rounded; it is moved back.
fn within(place: f64, length: f64) -> f64 {
    if (place - length).abs() <= 1e-9 * length { place.min(length) } else { place }
}
