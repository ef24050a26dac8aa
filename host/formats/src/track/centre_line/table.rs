//! The rows of a centre-line file, as scripts, loggers and spreadsheets save them.

use super::columns::{Columns, Role, words};
use super::{Line, Place, Point, between, distance, laps, outline, projection};
use crate::FileError;
use crate::track::Options;
use race_api::units::FOOT;
use std::path::Path;

/// The largest coordinate, m, which leaves room for any map projection.
const MAX_COORDINATE: f64 = 5e7;
/// The widest side of the road, m.
const MAX_WIDTH: f64 = 1000.0;
const MAX_POINTS: usize = 1_000_000;
const MAX_COLUMNS: usize = 1000;
const OTHER_UNITS: [&str; 5] = ["ft", "feet", "km", "cm", "mm"];
/// Cells that show a row to be one of units.
const UNITS: [&str; 5] = ["m", "deg", "degrees", "°", "meters"];
/// A circuit is smaller than this in degrees, and larger in kilometres.
const DEGREES_ACROSS: f64 = 0.2;

/// A table as far as it has been read.
struct Table<'a> {
    path: &'a Path,
    options: &'a Options,
    warnings: &'a mut Vec<FileError>,
    columns: Option<Columns>,
    /// The line and the number of cells of the last row before the points that was no header.
    title: Option<(usize, usize)>,
    /// The line of a header that only numbers the columns, and the first column that it numbers.
    numbering: Option<(usize, usize)>,
    points: Vec<Point>,
    /// Beside each point, the first of its two edges, if the table has them.
    edges: Vec<[f64; 2]>,
}

pub(super) fn read(
    path: &Path,
    text: &str,
    options: &Options,
    warnings: &mut Vec<FileError>,
) -> Result<Line, FileError> {
    let separator = separator(text);
    refuse_cones(path, text, separator)?;
    let columns = options.columns.as_deref().map(|names| given(path, names)).transpose()?;
    let (points, edges) = (Vec::new(), Vec::new());
    let mut table =
        Table { path, options, warnings, columns, title: None, numbering: None, points, edges };
    let rows = (1..).zip(text.lines()).map(|(line, row)| (line, row, cells(row, separator)));
    let mut rows = rows.filter(|(.., cells)| cells.iter().any(|cell| !cell.is_empty())).peekable();
    while let Some((line, row, cells)) = rows.next() {
        let next = rows.peek().map_or(&[][..], |(.., cells)| cells);
        table.add_row(line, row, &cells, next)?;
    }
    table.finish()
}

/// Whether the first row names the coordinates of a line.
pub(in crate::track) fn starts_with_header(text: &str) -> bool {
    let cells = cells(text.trim_start().lines().next().unwrap_or_default(), separator(text));
    cells.iter().all(|cell| number(cell).is_none()) && Columns::named(&cells).is_some()
}

/// The columns that `--columns` names.
fn given(path: &Path, names: &str) -> Result<Columns, FileError> {
    let fault =
        |cause: &str| FileError::new(path, format_args!("`--columns {names:.80}`: {cause}"));
    let columns = Columns::named(&cells(names, ',')).ok_or_else(|| {
        fault("it must name `x` and `y`, or `lon` and `lat`, as in `x,y,skip,width`")
    })?;
    columns.check().map_err(|cause| fault(&cause))?;
    Ok(columns)
}

/// Formula Student marks the left edge with blue cones and the right with yellow ones, in any order.
fn refuse_cones(path: &Path, text: &str, separator: char) -> Result<(), FileError> {
    let lowercase = text.to_ascii_lowercase();
    let has_rows_of = |colour: &&str| {
        let is_cone = |row: &&str| {
            let is_colour = |cell: &&str| words(cell).filter(|it| *it != "cone").eq([*colour]);
            row.contains(colour) && cells(row, separator).iter().any(is_colour)
        };
        lowercase.contains(colour) && lowercase.lines().filter(is_cone).nth(2).is_some()
    };
    if !["blue", "yellow"].iter().all(has_rows_of) {
        return Ok(());
    }
    let cause = "this is a list of cones, which cannot be read; give the centre line as `x,y,width`, or \
                 pair the cones in driving order as `left_x,left_y,right_x,right_y`";
    Err(FileError::new(path, cause))
}

impl Table<'_> {
    /// Takes a row that is not empty. `next` has the cells of the one after it.
    fn add_row(
        &mut self,
        line: usize,
        row: &str,
        cells: &[&str],
        next: &[&str],
    ) -> Result<(), FileError> {
        let path = self.path;
        let fault = |cause| FileError::at(path, line, cause);
        let numbers = cells.iter().filter(|cell| number(cell).is_some()).count();
        let (is_first, is_given) = (self.points.is_empty(), self.options.columns.is_some());
        let is_unnamed = self.columns.is_none() || is_given;
        if let Some(header) = (numbers == 0).then(|| Columns::named(cells)).flatten() {
            if !is_given {
                self.take_header(line, cells, header).map_err(fault)?;
            }
        } else if is_comment(row)
            || is_first && (is_unnamed && numbers < 2 || numbers == 0 && has_units(cells))
        {
            if !has_units(cells) {
                self.title = Some((line, cells.iter().filter(|cell| !cell.is_empty()).count()));
            }
        } else if is_first && is_unnamed && self.numbering.is_none() && is_numbering(cells, next) {
            self.numbering = Some((line, usize::from(cells[0].is_empty())));
        } else if self.points.len() == MAX_POINTS {
            return Err(fault("the file has over 1,000,000 points, the limit".into()));
        } else {
            let mut columns = match self.columns.take() {
                Some(columns) => columns,
                None => self.by_position(line, cells)?,
            };
            if is_first && is_given && columns.0.len() < cells.len() {
                columns.0.resize(cells.len(), None);
            }
            self.add_point(line, cells, &columns).map_err(fault)?;
            self.columns = Some(columns);
        }
        Ok(())
    }

    fn take_header(
        &mut self,
        line: usize,
        cells: &[&str],
        mut columns: Columns,
    ) -> Result<(), String> {
        // A file may repeat its header, and is warned of once.
        let is_first = self.columns.is_none();
        let mut warn =
            |cause| self.warnings.extend(is_first.then(|| FileError::at(self.path, line, cause)));
        let is_height = |role| matches!(role, Role::Height | Role::HeightInFeet);
        if !columns.has(Role::Longitude) && columns.0.iter().flatten().any(|role| is_height(*role))
        {
            // The first release made such a table flat, and a stored track keeps its road.
            warn(format!(
                "the heights are left out; `--columns {}` reads them",
                columns.as_option()
            ));
            columns.change(|role| Some(role).filter(|role| !is_height(*role)));
        }
        let lengths =
            cells.iter().zip(&columns.0).filter(|(_, role)| role.is_some_and(|it| !is_height(it)));
        let names: Vec<_> = lengths.map(|(name, _)| name.to_lowercase()).collect();
        let is_named = |unit: &&str| names.iter().any(|name| words(name).any(|word| word == *unit));
        if let Some(unit) =
            OTHER_UNITS.into_iter().find(is_named).filter(|_| self.options.scale == 1.0)
        {
            warn(format!("`{unit}` is read as metres; convert it with `--scale`"));
        }
        columns.check()?;
        self.columns = Some(columns);
        Ok(())
    }

    /// The roles in a file without names, from its first row, with a warning that gives them.
    fn by_position(&mut self, line: usize, cells: &[&str]) -> Result<Columns, FileError> {
        let first = self.numbering.map_or(0, |(_, first)| first);
        let is_used = |index: usize| index >= first && !cells[index].is_empty();
        let used = (0..cells.len()).filter(|index| is_used(*index));
        let numbers: Vec<_> = used.map(|index| number(cells[index]).unwrap_or(f64::NAN)).collect();
        let remedy =
            "name them in a header or with `--columns`, as in `x,y,right,left` or `lat,lon,skip`";
        if let Some((line, _)) = self.title.filter(|(_, names)| *names == numbers.len()) {
            let cause = format!("no columns are x and y, or longitude and latitude; {remedy}");
            return Err(FileError::at(self.path, line, cause));
        }
        let Some(roles) = Columns::by_position(&numbers) else {
            let cause = format!("{} columns have no header; {remedy}", numbers.len());
            return Err(FileError::at(self.path, line, cause));
        };
        let mut roles = roles.into_iter();
        let columns = Columns(
            (0..cells.len()).map(|it| is_used(it).then(|| roles.next()).flatten()).collect(),
        );
        let cause = format!(
            "the columns have no names, so they are read as `{}`, in metres; `--columns` says \
             otherwise, as in `--columns x,y,skip` for a race line with speeds",
            columns.as_option()
        );
        self.warnings.push(FileError::at(self.path, self.numbering.map_or(line, |it| it.0), cause));
        Ok(columns)
    }

    fn add_point(&mut self, line: usize, cells: &[&str], columns: &Columns) -> Result<(), String> {
        if cells.iter().skip(columns.0.len()).any(|cell| !cell.is_empty()) {
            return Err(format!(
                "this row has more than {} cells; with decimal commas, put semicolons between cells",
                columns.0.len()
            ));
        }
        let is_blank = |role| {
            columns.index_of(role).is_some_and(|it| cells.get(it).is_none_or(|it| it.is_empty()))
        };
        // A logger's other sensors have rows of their own between those of its receiver.
        if is_blank(Role::Longitude) && is_blank(Role::Latitude) {
            return Ok(());
        }
        let value = |role| {
            columns.index_of(role).map(|it| value(cells, it, role, self.options.scale)).transpose()
        };
        let pair =
            |[x, y]: [Role; 2]| Ok::<_, String>(value(x)?.zip(value(y)?).map(<[f64; 2]>::from));
        let edge = |edge| pair([Role::Edge(edge, 0), Role::Edge(edge, 1)]);
        let centre = pair([Role::X, Role::Y])?.or(pair([Role::Longitude, Role::Latitude])?);
        let edges = edge(0)?.zip(edge(1)?);
        let at = centre.or(edges.map(|(a, b)| between(a, b, 0.5))).unwrap_or_default();
        let half = value(Role::Width)?.map(|width| width / 2.0).or(value(Role::HalfWidth)?);
        let to_edges = edges.map(|(a, b)| [distance(at, a), distance(at, b)]);
        if to_edges.is_some_and(|widths| widths[0].max(widths[1]) > MAX_WIDTH) {
            return Err("an edge is over 1,000 m from the centre line".into());
        }
        let widths =
            to_edges.or(pair([Role::Left, Role::Right])?).unwrap_or([half.unwrap_or(0.0); 2]);
        let height = |role| if is_blank(role) { Ok(None) } else { value(role) };
        let height = height(Role::Height)?.or(height(Role::HeightInFeet)?.map(|feet| feet * FOOT));
        self.points.push(Point { at, widths, height, place: Place::Line(line) });
        self.edges.extend(edges.map(|(first, _)| first));
        Ok(())
    }

    fn finish(mut self) -> Result<Line, FileError> {
        let has_widths = self.columns.as_ref().is_some_and(Columns::has_widths);
        let is_map = self.columns.as_ref().is_some_and(|columns| columns.has(Role::Longitude));
        if is_map {
            projection::project(self.path, &mut self.points, self.options.scale)?;
        } else if self.looks_like_degrees() {
            let cause = "x and y look like degrees; say which is which with `--columns lon,lat` or \
                         `--columns lat,lon`, or name them so in a header";
            if self.options.scale == 1.0 {
                return Err(FileError::new(self.path, cause));
            }
            self.warnings
                .push(FileError::new(self.path, format_args!("{cause}; `--scale` distorts them")));
        }
        let is_on_right = |(step, edge): &(&[Point], &[f64; 2])| {
            outline::turn([step[0].at, step[1].at, **edge]) < 0.0
        };
        if 2 * self.points.windows(2).zip(&self.edges).filter(is_on_right).count()
            > self.edges.len()
        {
            self.points.iter_mut().for_each(|point| point.widths.reverse());
        }
        Ok(Line { points: self.points, has_widths, is_map })
    }

    /// Whether the numbers are those of a tiny figure, far from the origin but within a map of the world.
    fn looks_like_degrees(&self) -> bool {
        let Some(first) = self.points.first() else { return false };
        let [x, y] = first.at.map(|it| it.abs() / self.options.scale);
        let across = laps::extent(&self.points) / self.options.scale;
        0.0 < across
            && across < DEGREES_ACROSS
            && (5.0 * across..=180.0).contains(&x.max(y))
            && x.min(y) <= 90.0
    }
}

/// The number in a column, with lengths multiplied by `scale`.
fn value(cells: &[&str], index: usize, role: Role, scale: f64) -> Result<f64, String> {
    let cell = cells.get(index).copied().unwrap_or_default();
    if cell.is_empty() {
        return Err(format!(
            "column {} is empty; every row needs its place and its widths",
            index + 1
        ));
    }
    let fault = |what| format!("`{cell:.40}` in column {} {what}", index + 1);
    let value = number(cell).filter(|it| it.is_finite()).ok_or_else(|| fault("is not a number"))?;
    match (role, value * scale) {
        (Role::Longitude | Role::Latitude, _) => Ok(value),
        (Role::Left | Role::Right | Role::Width | Role::HalfWidth, it)
            if !(0.0..=MAX_WIDTH).contains(&it) =>
        {
            Err(fault("is no width from 0 to 1,000 m"))
        }
        (_, it) if it.abs() > MAX_COORDINATE => Err(fault("is beyond 50,000 km")),
        (_, metres) => Ok(metres),
    }
}

fn has_units(cells: &[&str]) -> bool {
    cells.iter().filter(|cell| UNITS.contains(&cell.trim_matches(['[', ']', '(', ')']))).count() > 1
}

/// Whether a row is the header `0,1,2,3` that pandas gives columns without names, perhaps after an empty
/// cell above its index. A short one could be a point, unless the `next` row is written otherwise.
fn is_numbering(cells: &[&str], next: &[&str]) -> bool {
    let names = cells.strip_prefix(&[""]).unwrap_or(cells);
    let has_fractions = next.iter().all(|cell| cell.contains(['.', ',']));
    let has_index = names.len() < cells.len() && next.first().is_some_and(|cell| !cell.is_empty());
    (0..).zip(names).all(|(index, name)| name.parse() == Ok(index))
        && (names.len() > 3 || has_fractions || has_index)
}

/// A spreadsheet's `#N/A` or `#REF!` is a missing number, not a comment.
fn is_comment(row: &str) -> bool {
    let first_cell = row.trim_start_matches([' ', '"']).split([',', ';', '\t', '"', ' ']).next();
    first_cell.is_some_and(|it| it.starts_with('#') && it != "#N/A" && !it.ends_with(['!', '?']))
}

/// The character between cells, judged by the rows that are mostly digits.
fn separator(text: &str) -> char {
    let is_data =
        |row: &&str| 2 * row.bytes().filter(u8::is_ascii_digit).count() > row.trim().len() / 2;
    let rows: Vec<&str> = text.lines().filter(is_data).take(20).collect();
    let is_usual =
        |sign: &char| 2 * rows.iter().filter(|row| row.trim().contains(*sign)).count() > rows.len();
    [';', '\t', '|', ','].into_iter().find(is_usual).unwrap_or(' ')
}

fn cells(row: &str, separator: char) -> Vec<&str> {
    let mut in_quotes = false;
    let ends_cell = |sign| {
        in_quotes ^= sign == '"';
        sign == separator && !in_quotes
    };
    let cells = row.split(ends_cell).map(|cell| cell.trim().trim_matches(['"', '\'', '#']).trim());
    cells.filter(|cell| separator != ' ' || !cell.is_empty()).take(MAX_COLUMNS).collect()
}

/// A comma inside a cell is a decimal comma.
fn number(cell: &str) -> Option<f64> {
    cell.parse().ok().or_else(|| cell.replace(',', ".").replace('\u{2212}', "-").parse().ok())
}
