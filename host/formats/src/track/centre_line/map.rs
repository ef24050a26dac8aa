//! Choosing the circuit among the lines of a map or a GPS file.

use super::{Line, Place, Point, projection};
use crate::FileError;
use crate::track::Options;
use std::path::Path;

pub(super) const MAX_POINTS: usize = 200_000;
const MAX_PARTS: usize = 1000;
/// The most lines that a message lists.
const MAX_LISTED: usize = 10;
/// Ends that are this near to each other meet, m.
const JOINT: f64 = 5.0;
/// A line is a loop if its ends are no further apart than this share of its length.
const LOOP_GAP: f64 = 0.1;

/// One of the lines in a file, in degrees.
#[derive(Default)]
pub(super) struct Part {
    name: Option<String>,
    points: Vec<Point>,
}

impl Part {
    /// A line through places, each with its longitude and latitude, and perhaps its height.
    pub fn new(name: Option<&str>, places: impl Iterator<Item = ([f64; 2], Option<f64>)>) -> Part {
        let point = |((at, height), number)| Point {
            at,
            widths: [0.0; 2],
            height,
            place: Place::Point(number),
        };
        // Every line of a feature has its name, so a long one is cut.
        let name = name.filter(|it| !it.is_empty()).map(|it| it.chars().take(100).collect());
        Part { name, points: places.zip(1..).map(point).collect() }
    }

    pub fn len(&self) -> usize {
        self.points.len()
    }

    fn ends(&self) -> [[f64; 2]; 2] {
        [self.points[0].at, self.points[self.points.len() - 1].at]
    }

    /// m.
    fn length(&self) -> f64 {
        self.points.windows(2).map(|pair| projection::distance(pair[0].at, pair[1].at)).sum()
    }

    fn is_loop(&self) -> bool {
        let [first, last] = self.ends();
        projection::distance(first, last) < LOOP_GAP * self.length()
    }

    /// Such as "2 `Pit lane` (410 m)".
    fn describe(&self, index: usize) -> String {
        let name = self.name.as_ref().map(|name| format!(" `{name:.40}`")).unwrap_or_default();
        format!("{}{name} ({:.0} m)", index + 1, self.length())
    }
}

pub(super) fn too_many_points(path: &Path) -> FileError {
    FileError::new(path, "the file has over 200,000 points, the limit; cut it down to a few laps")
}

/// The circuit among the `parts` of a file.
pub(super) fn line(
    path: &Path,
    mut parts: Vec<Part>,
    options: &Options,
    warnings: &mut Vec<FileError>,
) -> Result<Line, FileError> {
    parts.retain(|part| part.len() > 1);
    if parts.is_empty() {
        return Err(FileError::new(
            path,
            "the file has no line; it needs the circuit's centre line",
        ));
    } else if parts.len() > MAX_PARTS {
        let cause = "the file has over 1,000 lines, the limit; save the circuit alone";
        return Err(FileError::new(path, cause));
    } else if parts.iter().map(Part::len).sum::<usize>() > MAX_POINTS {
        return Err(too_many_points(path));
    }
    parts.iter().flat_map(|part| &part.points).try_for_each(|it| projection::check(path, it))?;
    let mut points = match &options.part {
        Some(wanted) => parts.swap_remove(find(path, &parts, wanted)?).points,
        None if parts.len() == 1 => parts.swap_remove(0).points,
        None => circuit(path, parts, warnings)?,
    };
    projection::project(path, &mut points, options.scale)?;
    points.iter_mut().for_each(|it| it.height = it.height.map(|height| height * options.scale));
    Ok(Line { points, has_widths: false, is_map: true })
}

/// The index of the line that has this number or name, or else the only one with this in its name.
fn find(path: &Path, parts: &[Part], wanted: &str) -> Result<usize, FileError> {
    let by_number = wanted.parse().ok().filter(|number| (1..=parts.len()).contains(number));
    let wanted_name = wanted.to_lowercase();
    let the_only = |fits: &dyn Fn(String) -> bool| {
        let name_fits =
            |index: &usize| parts[*index].name.as_ref().is_some_and(|it| fits(it.to_lowercase()));
        let found: Vec<_> = (0..parts.len()).filter(name_fits).collect();
        (found.len() == 1).then(|| found[0])
    };
    by_number
        .map(|number: usize| number - 1)
        .or_else(|| the_only(&|name| name == wanted_name))
        .or_else(|| the_only(&|name| name.contains(&wanted_name)))
        .ok_or_else(|| how_to_choose(path, parts, &format!("`{wanted:.40}` names no single line")))
}

fn how_to_choose(path: &Path, parts: &[Part], fault: &str) -> FileError {
    let listed = parts.iter().take(MAX_LISTED).enumerate();
    let mut list: Vec<_> = listed.map(|(index, part)| part.describe(index)).collect();
    list.extend(
        (parts.len() > MAX_LISTED).then(|| format!("and {} more", parts.len() - MAX_LISTED)),
    );
    let list = list.join(", ");
    FileError::new(
        path,
        format_args!("{fault}; choose with `--part NUMBER` or `--part NAME`: {list}"),
    )
}

/// The only loop, if it is also the longest line, or else the loop that lines form end to end.
fn circuit(
    path: &Path,
    mut parts: Vec<Part>,
    warnings: &mut Vec<FileError>,
) -> Result<Vec<Point>, FileError> {
    let count = parts.len();
    let (loops, open): (Vec<_>, Vec<_>) = (0..count).partition(|&index| parts[index].is_loop());
    let longest =
        |indices: &[usize]| indices.iter().map(|&it| parts[it].length()).fold(0.0, f64::max);
    let (longest_loop, longest_open) = (longest(&loops), longest(&open));
    let chain = chain(&parts, open).filter(|(chain, _)| chain.length() > longest_loop);
    let (points, used) = match (chain, &loops[..]) {
        (Some((chain, used)), _) if used == count => return Ok(chain.points),
        (Some((chain, used)), _) => (chain.points, format!("{used} that join into a loop are")),
        (None, &[only]) if longest_loop >= longest_open => {
            let used = format!("its only loop, {}, is", parts[only].describe(only));
            (parts.swap_remove(only).points, used)
        }
        _ => return Err(how_to_choose(path, &parts, &format!("the file has {count} lines"))),
    };
    let cause = format!("the file has {count} lines, and {used} used; `--part` chooses another");
    warnings.push(FileError::new(path, cause));
    Ok(points)
}

/// The loop that goes on from the first of the `open` lines through others, and the number in it.
/// Where lines branch it takes the first that runs the same way.
fn chain(parts: &[Part], mut open: Vec<usize>) -> Option<(Part, usize)> {
    let (count, mut chain) = (open.len(), Part::default());
    chain.points.extend(&parts[*open.first()?].points);
    open.remove(0);
    loop {
        let [start, end] = chain.ends();
        let meets = |other| projection::distance(end, other) <= JOINT;
        let next =
            |side: usize| Some((open.iter().position(|&it| meets(parts[it].ends()[side]))?, side));
        let Some((index, side)) = next(0).or_else(|| next(1)).filter(|_| !meets(start)) else {
            return chain.is_loop().then_some((chain, count - open.len()));
        };
        let points = parts[open.remove(index)].points.iter();
        if side == 0 { chain.points.extend(points) } else { chain.points.extend(points.rev()) }
    }
}
