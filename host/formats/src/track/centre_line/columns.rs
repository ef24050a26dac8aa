//! What the columns of a table hold, by their names or else by their number.

/// What a column holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    X,
    Y,
    Longitude,
    Latitude,
    Height,
    HeightInFeet,
    Right,
    Left,
    /// From edge to edge.
    Width,
    /// From the centre line to either edge.
    HalfWidth,
    /// Which of the two edges, and which coordinate of it. The points show which side it is on.
    Edge(usize, usize),
}

use Role::*;

/// Each role, as `--columns` names it.
const NAMES: [(Role, &str); 14] = [
    (X, "x"),
    (Y, "y"),
    (Longitude, "lon"),
    (Latitude, "lat"),
    (Height, "z"),
    (HeightInFeet, "z_ft"),
    (Right, "right"),
    (Left, "left"),
    (Width, "width"),
    (HalfWidth, "half_width"),
    (Edge(0, 0), "left_x"),
    (Edge(0, 1), "left_y"),
    (Edge(1, 0), "right_x"),
    (Edge(1, 1), "right_y"),
];
const EDGES: [Role; 4] = [Edge(0, 0), Edge(0, 1), Edge(1, 0), Edge(1, 1)];
/// The words that may stand beside `lat` or `alt`. Any other makes it something else, as in `lat_acc`.
const PLAIN_WORDS: [&str; 20] = [
    "gps", "gnss", "wgs", "pos", "position", "location", "deg", "degree", "degrees", "decimal",
    "dd", "n", "e", "m", "metres", "meters", "msl", "ft", "feet", "enhanced",
];

/// The role of each column.
#[derive(Clone)]
pub(super) struct Columns(pub Vec<Option<Role>>);

impl Columns {
    /// The roles of a row's cells, if they name the coordinates of a line.
    pub fn named(cells: &[&str]) -> Option<Columns> {
        let mut columns = Columns(cells.iter().map(|cell| role(cell)).collect());
        let edges = [0, 1].map(|edge| columns.has(Edge(edge, 0)) && columns.has(Edge(edge, 1)));
        if edges[0] != edges[1] && !columns.has(X) && !columns.has(Y) {
            // One edge alone is the only line that there is.
            columns.change(|role| Some(if let Edge(_, axis) = role { [X, Y][axis] } else { role }));
        }
        let is_map = columns.has(Longitude) && columns.has(Latitude);
        let is_sensor = columns.index_of(X).is_some_and(|index| is_sensor(cells[index]));
        if (columns.has(X) && columns.has(Y) || edges == [true; 2]) && !(is_map && is_sensor) {
            columns.change(|role| Some(role).filter(|it| !matches!(it, Longitude | Latitude)));
        } else if is_map {
            columns.change(|role| Some(role).filter(|it| !matches!(it, X | Y | Edge(..))));
        } else {
            return None;
        }
        Some(columns)
    }

    /// The usual roles of this many numbers, of which the first row is given.
    pub fn by_position(numbers: &[f64]) -> Option<Vec<Role>> {
        match *numbers {
            [_, _] => Some(vec![X, Y]),
            [_, _, _] => Some(vec![X, Y, Width]),
            [_, _, _, _] => Some(vec![X, Y, Right, Left]),
            [x, y, ax, ay, bx, by] => {
                let off_middle = super::distance([x, y], [(ax + bx) / 2.0, (ay + by) / 2.0]);
                let is_between = off_middle < super::distance([ax, ay], [bx, by]) / 4.0;
                is_between.then(|| [&[X, Y], &EDGES[..]].concat())
            }
            _ => None,
        }
    }

    pub fn index_of(&self, role: Role) -> Option<usize> {
        self.0.iter().position(|column| *column == Some(role))
    }

    pub fn has(&self, role: Role) -> bool {
        self.index_of(role).is_some()
    }

    pub fn has_widths(&self) -> bool {
        [Left, Width, HalfWidth, EDGES[0]].into_iter().any(|role| self.has(role))
    }

    pub fn change(&mut self, change: impl Fn(Role) -> Option<Role>) {
        self.0.iter_mut().for_each(|column| *column = column.and_then(&change));
    }

    /// Refuses roles that contradict each other.
    pub fn check(&self) -> Result<(), String> {
        let count = |role| self.0.iter().filter(|column| **column == Some(role)).count();
        if let Some((_, name)) = NAMES.iter().find(|(role, _)| count(*role) > 1) {
            return Err(format!("two columns could be `{name}`; rename one, or use `--columns`"));
        }
        if count(Left) != count(Right) {
            return Err("only one side has a width; name the columns `right` and `left`".into());
        }
        if EDGES.iter().any(|role| count(*role) != count(EDGES[0])) {
            return Err("the edges need all of `left_x`, `left_y`, `right_x` and `right_y`".into());
        }
        Ok(())
    }

    /// The value of `--columns` that gives these roles.
    pub fn as_option(&self) -> String {
        let name = |column: &Option<Role>| {
            NAMES.iter().find(|(role, _)| Some(*role) == *column).map_or("skip", |(_, name)| name)
        };
        let used = self.0.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        self.0[..used].iter().map(name).collect::<Vec<_>>().join(",")
    }
}

pub(super) fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty())
}

/// Whether a name such as `x_acc` or `Gyro X` is that of a logger's other sensors.
fn is_sensor(name: &str) -> bool {
    let starts = ["acc", "gyr", "mag", "vel", "speed", "rate", "force"];
    words(&name.to_lowercase())
        .any(|word| word == "g" || starts.iter().any(|it| word.starts_with(it)))
}

/// Recognises a name such as `w_tr_right_m`, `Right width (m)` or `rightWidth` by its words.
fn role(name: &str) -> Option<Role> {
    if !name.contains(char::is_alphabetic) {
        return None;
    }
    let name = name.to_lowercase();
    let has = |wanted: &[&str]| words(&name).any(|it| wanted.contains(&it));
    let is_just = |wanted: &[&str]| {
        has(wanted) && words(&name).all(|it| wanted.contains(&it) || PLAIN_WORDS.contains(&it))
    };
    let axes = [has(&["x", "xm", "easting", "east"]), has(&["y", "ym", "northing", "north"])];
    let edges = [has(&["left", "inner"]), has(&["right", "outer"])];
    let is_height = is_just(&["z", "ele", "elev", "elevation", "alt", "altitude", "height"]);
    let is_width = name.contains("width") || has(&["w"]);
    let roles = [
        (edges[0] && axes[0] || has(&["leftx", "xleft", "innerx"]), Edge(0, 0)),
        (edges[0] && axes[1] || has(&["lefty", "yleft", "innery"]), Edge(0, 1)),
        (edges[1] && axes[0] || has(&["rightx", "xright", "outerx"]), Edge(1, 0)),
        (edges[1] && axes[1] || has(&["righty", "yright", "outery"]), Edge(1, 1)),
        (axes[0] || has(&["centerx", "centrex"]), X),
        (axes[1] || has(&["centery", "centrey"]), Y),
        (is_just(&["lon", "lng", "long", "longitude", "gpslongitude"]), Longitude),
        (is_just(&["lat", "latitude", "gpslatitude"]), Latitude),
        (is_height && has(&["ft", "feet"]), HeightInFeet),
        (is_height, Height),
        (name.contains("right") || has(&["wr"]), Right),
        (name.contains("left") || has(&["wl"]), Left),
        (is_width && name.contains("half"), HalfWidth),
        (is_width, Width),
    ];
    roles.into_iter().find(|(fits, _)| *fits).map(|(_, role)| role)
}
