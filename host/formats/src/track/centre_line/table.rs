//! The rows of a centre-line file, as scripts and spreadsheets save them.

use super::Point;
use crate::FileError;
use std::path::Path;

/// From the centre line to each edge if the file has no widths, m.
const DEFAULT_HALF_WIDTH: f64 = 6.0;
/// The largest coordinate, m, which leaves room for any map projection.
const MAX_COORDINATE: f64 = 5e7;
const MAX_POINTS: usize = 1_000_000;
const MAX_COLUMNS: usize = 1000;
const OTHER_UNITS: [&str; 5] = ["ft", "feet", "km", "cm", "mm"];

/// What a column holds.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    X,
    Y,
    Right,
    Left,
    /// From edge to edge.
    Width,
}

/// The role of each column.
type Columns = Vec<Option<Role>>;

pub(super) fn read(
    path: &Path,
    text: &str,
    scale: f64,
    warnings: &mut Vec<FileError>,
) -> Result<Vec<Point>, FileError> {
    let separator = separator(text);
    let (mut columns, mut points) = (None, Vec::new());
    let mut title = None;
    for (line, row) in (1..).zip(text.lines()) {
        let cells = cells(row, separator);
        let fault = |cause| FileError::at(path, line, cause);
        let numbers = cells.iter().filter(|cell| number(cell).is_some()).count();
        if cells.iter().all(|cell| cell.is_empty()) {
            continue;
        } else if let Some(header) = header(&cells).filter(|_| numbers == 0) {
            let other_unit = |unit: &&str| words(&row.to_lowercase()).any(|word| word == *unit);
            if let Some(unit) = OTHER_UNITS.into_iter().find(other_unit).filter(|_| scale == 1.0) {
                warnings
                    .push(fault(format!("`{unit}` is read as metres; convert it with `--scale`")));
            }
            columns = Some(checked(header).map_err(fault)?);
        } else if points.is_empty() && cells.iter().all(|cell| matches!(*cell, "m" | "[m]" | "(m)"))
        {
            continue;
        } else if is_comment(row) || columns.is_none() && numbers < 2 {
            title = Some((line, cells.iter().filter(|cell| !cell.is_empty()).count()));
        } else if points.len() == MAX_POINTS {
            return Err(fault("the file has over 1,000,000 points, the limit".into()));
        } else {
            let columns = match &mut columns {
                Some(columns) => columns,
                None => columns.insert(by_position(path, &cells, line, title)?),
            };
            points.push(point(&cells, columns, scale, line).map_err(fault)?);
        }
    }
    let has_widths = |columns: Columns| columns.iter().flatten().count() > 2;
    if columns.is_some_and(|columns| !has_widths(columns)) {
        let width = 2.0 * DEFAULT_HALF_WIDTH;
        let cause = format!("no column gives the width, so the road is made {width} m wide");
        warnings.push(FileError::new(path, cause));
    }
    Ok(points)
}

/// A spreadsheet's `#N/A` or `#REF!` is a missing number, not a comment.
fn is_comment(row: &str) -> bool {
    let first_cell = row.trim_start_matches([' ', '"']).split([',', ';', '\t', '"', ' ']).next();
    first_cell.is_some_and(|it| it.starts_with('#') && it != "#N/A" && !it.ends_with(['!', '?']))
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|letter: char| !letter.is_alphabetic())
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

/// The roles of a row's cells, if it names x and y.
fn header(cells: &[&str]) -> Option<Columns> {
    let columns: Columns = cells.iter().map(|cell| role(cell)).collect();
    [Role::X, Role::Y].iter().all(|role| columns.contains(&Some(*role))).then_some(columns)
}

/// Recognises a name such as `w_tr_right_m`, `Right width (m)` or `rightWidth` by its words.
fn role(name: &str) -> Option<Role> {
    if !name.contains(char::is_alphabetic) {
        return None;
    }
    let name = name.to_lowercase();
    let has = |wanted: &[&str]| words(&name).any(|it| wanted.contains(&it));
    let roles = [
        (has(&["x", "xm", "easting", "east"]), Role::X),
        (has(&["y", "ym", "northing", "north"]), Role::Y),
        (name.contains("right") || has(&["wr"]), Role::Right),
        (name.contains("left") || has(&["wl"]), Role::Left),
        (name.contains("width") || has(&["w"]), Role::Width),
    ];
    roles.into_iter().find(|(fits, _)| *fits).map(|(_, role)| role)
}

fn checked(columns: Columns) -> Result<Columns, String> {
    let count = |role| columns.iter().filter(|column| **column == Some(role)).count();
    let names = [
        (Role::X, "x"),
        (Role::Y, "y"),
        (Role::Right, "right"),
        (Role::Left, "left"),
        (Role::Width, "width"),
    ];
    if let Some((_, name)) = names.iter().find(|(role, _)| count(*role) > 1) {
        return Err(format!("two columns could be `{name}`; rename or remove one"));
    }
    if count(Role::Left) != count(Role::Right) {
        return Err("only one side has a width; name the columns `right` and `left`".into());
    }
    Ok(columns)
}

/// The roles in a file without a header. `title` is the line and the number of cells of what stood
/// above its first row.
fn by_position(
    path: &Path,
    cells: &[&str],
    line: usize,
    title: Option<(usize, usize)>,
) -> Result<Columns, FileError> {
    let count = cells.iter().filter(|cell| !cell.is_empty()).count();
    let remedy = "name the columns x_m, y_m, w_tr_right_m and w_tr_left_m, in metres";
    if let Some((line, _)) = title.filter(|(_, names)| *names == count) {
        return Err(FileError::at(path, line, format_args!("no columns are x and y; {remedy}")));
    }
    let roles: &[Role] = match count {
        2 => &[Role::X, Role::Y],
        3 => &[Role::X, Role::Y, Role::Width],
        4 => &[Role::X, Role::Y, Role::Right, Role::Left],
        _ => {
            return Err(FileError::at(
                path,
                line,
                format_args!("{count} columns have no header; {remedy}"),
            ));
        }
    };
    let mut roles = roles.iter().copied();
    Ok(cells.iter().map(|cell| if cell.is_empty() { None } else { roles.next() }).collect())
}

fn point(cells: &[&str], columns: &Columns, scale: f64, line: usize) -> Result<Point, String> {
    if cells.iter().skip(columns.len()).any(|cell| !cell.is_empty()) {
        return Err(format!(
            "this row has more than {} cells; with decimal commas, put semicolons between cells",
            columns.len()
        ));
    }
    let value = |role| -> Result<Option<f64>, String> {
        let Some(index) = columns.iter().position(|it| *it == Some(role)) else { return Ok(None) };
        let cell = cells.get(index).copied().unwrap_or_default();
        if cell.is_empty() {
            return Err(format!(
                "column {} is empty; every row needs x, y and its widths",
                index + 1
            ));
        }
        let fault = |what| format!("`{cell:.40}` in column {} {what}", index + 1);
        let value =
            number(cell).filter(|it| it.is_finite()).ok_or_else(|| fault("is not a number"))?;
        match (role, value * scale) {
            (Role::X | Role::Y, it) if it.abs() > MAX_COORDINATE => {
                Err(fault("is beyond 50,000 km"))
            }
            (Role::Left | Role::Right | Role::Width, it) if !(0.0..=1000.0).contains(&it) => {
                Err(fault("is no width from 0 to 1,000 m"))
            }
            (_, metres) => Ok(Some(metres)),
        }
    };
    let half = value(Role::Width)?.map_or(DEFAULT_HALF_WIDTH, |width| width / 2.0);
    Ok(Point {
        at: [value(Role::X)?, value(Role::Y)?].map(Option::unwrap_or_default),
        widths: [value(Role::Left)?, value(Role::Right)?].map(|width| width.unwrap_or(half)),
        line,
    })
}
