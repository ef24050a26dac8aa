//! The line file, which `race learn` writes and drivers read. It is TOML, laid out so plainly that a
//! driver needs no library for it: one `key = value` or one row of numbers to a line.

use super::habit::{Trace, Waypoint};
use race_api::math::{Random, round};
use race_api::{Car, Track};
use std::fmt::{self, Display};
use std::str::FromStr;

/// The version of the format that is written. All earlier ones are read.
const FORMAT: u32 = 1;
/// The most lines in a file.
pub const MAX_LINES: usize = 64;

/// What a line was made for: a name for people, and a digest of what matters to a line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Subject {
    /// The name, without what would need escaping.
    pub name: String,
    /// Equal for equal tracks or cars, whatever they are called.
    pub digest: String,
}

impl Subject {
    /// A track, known by its roads and obstacles.
    pub fn track(track: &Track) -> Subject {
        let roads = track.segments.iter().flat_map(|segment| {
            let [left, right] = [segment.left.width, segment.right.width];
            let shape = [segment.x, segment.y, segment.length, segment.length * segment.curvature];
            shape.into_iter().chain(left).chain(right).chain([segment.friction])
        });
        let obstacles = track.obstacles.iter().flat_map(|it| [it.x, it.y, it.length, it.width]);
        Subject::new(&track.name, roads.chain(obstacles))
    }

    /// A car, known by its size, mass, power, drag and tyres.
    pub fn car(name: &str, car: &Car) -> Subject {
        let body = [f64::from(car.model), car.length, car.width, car.mass, car.power, car.drag];
        Subject::new(name, body.into_iter().chain(car.axle_grip).chain(car.downforce))
    }

    fn new(name: &str, numbers: impl Iterator<Item = f64>) -> Subject {
        let mix =
            |digest: u64, number: f64| Random::new(digest ^ round(number * 1e3) as i64 as u64);
        let digest = numbers.fold(0, |digest, number| mix(digest, number).bits());
        Subject { name: plain(name), digest: format!("{digest:016x}") }
    }
}

fn plain(text: &str) -> String {
    let unfit = |letter: char| letter.is_control() || "\"\\#".contains(letter);
    text.chars().take(60).map(|letter| if unfit(letter) { '_' } else { letter }).collect()
}

/// The best lap so far by one choice of routes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LearntLine {
    /// Its line and speeds.
    pub trace: Trace,
    /// The attempt and the lap time, s, of the first lap and of each improvement; never empty.
    pub progress: Vec<(u64, f64)>,
}

impl LearntLine {
    /// The best lap time, s.
    pub fn best_lap(&self) -> f64 {
        self.progress.last().map_or(f64::INFINITY, |&(_, lap)| lap)
    }
}

/// What has been learnt about a track. [`Display`] writes the file and [`FromStr`] reads it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LineFile {
    /// The track.
    pub track: Subject,
    /// The car.
    pub car: Subject,
    /// The number of the friction law that the laps were driven on.
    pub surface: u32,
    /// The number of time trials so far.
    pub attempts: u64,
    /// At least one, quickest first.
    pub lines: Vec<LearntLine>,
}

impl LineFile {
    /// Says why not, if the file was not made for this track and car.
    pub fn check(&self, track: &Track, car: &Subject) -> Result<(), String> {
        let pairs = [("track", &self.track, &Subject::track(track)), ("car", &self.car, car)];
        for (kind, made_for, given) in pairs {
            if made_for.digest != given.digest {
                let other = match made_for.name == given.name {
                    true => format!("another version of the {kind} `{}`", given.name),
                    false => format!("the {kind} `{}`, not `{}`", made_for.name, given.name),
                };
                return Err(format!(
                    "the line was made for {other}; make another with `race learn`"
                ));
            }
        }
        let on_track = |line: &LearntLine| {
            let Trace { routes, waypoints } = &line.trace;
            routes.iter().all(|&route| (1..=track.routes.len()).contains(&(route as usize)))
                && waypoints[waypoints.len() - 1].distance - waypoints[0].distance <= track.length
        };
        match self.lines.iter().all(on_track) {
            true => Ok(()),
            false => Err("the line does not fit its track; make another with `race learn`".into()),
        }
    }
}

impl Display for LineFile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "# Made by `race learn`. Race it with `-d learner:line=FILE`.")?;
        writeln!(f, "format = {FORMAT}")?;
        for (key, Subject { name, digest }) in [("track", &self.track), ("car", &self.car)] {
            writeln!(f, "{key} = \"{name}\"\n{key}_digest = \"{digest}\"")?;
        }
        writeln!(f, "surface = {}\nattempts = {}", self.surface, self.attempts)?;
        for LearntLine { trace, progress } in &self.lines {
            writeln!(f, "\n[[line]]\nroutes = {:?}", trace.routes)?;
            writeln!(f, "progress = [ # attempt, lap time (s)")?;
            progress
                .iter()
                .try_for_each(|(attempt, lap)| writeln!(f, "  [{attempt}, {lap:?}],"))?;
            writeln!(f, "]\npoints = [ # lap distance (m), x (m), y (m), speed (m/s)")?;
            for Waypoint { distance, position: [x, y], speed } in &trace.waypoints {
                writeln!(f, "  [{distance:.4}, {x:.7}, {y:.7}, {speed:.4}],")?;
            }
            writeln!(f, "]")?;
        }
        Ok(())
    }
}

/// What is wrong with a line file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The line of the file, from 1.
    pub line: usize,
    /// What is wrong there.
    pub cause: String,
}

impl FromStr for LineFile {
    type Err = Fault;

    fn from_str(text: &str) -> Result<LineFile, Fault> {
        let mut reader = Reader::default();
        let mut line = 0;
        for row in text.trim_start_matches('\u{feff}').lines().flat_map(|row| row.split('\r')) {
            line += 1;
            let row = row.split('#').next().unwrap_or(row).trim_matches(is_blank);
            reader.read(row).map_err(|cause| Fault { line, cause })?;
        }
        reader.finish().map_err(|cause| Fault { line: line.max(1), cause })
    }
}

fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || letter == '\u{1a}'
}

const NOT_A_LINE_FILE: &str = "this is not a line file; `race learn` makes them";

#[derive(Clone, Copy)]
enum List {
    Progress,
    Points,
}

#[derive(Default)]
struct Reader {
    file: LineFile,
    has_format: bool,
    open: Option<List>,
}

impl Reader {
    fn read(&mut self, row: &str) -> Result<(), String> {
        match (row, self.open) {
            ("", _) => {}
            ("]", Some(_)) => self.open = None,
            (_, Some(list)) => self.add(list, &numbers(row.trim_end_matches(','))?)?,
            ("[[line]]", None) if self.has_format => self.file.lines.push(LearntLine::default()),
            _ => {
                let (key, value) = row.split_once('=').unwrap_or((row, ""));
                self.set(key.trim(), value.trim())?;
            }
        }
        require(self.file.lines.len() <= MAX_LINES, format_args!("the limit is {MAX_LINES} lines"))
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        let text = || plain(value.trim_matches('"'));
        require(self.has_format || key == "format", NOT_A_LINE_FILE)?;
        match key {
            "format" => {
                let format: u32 = number(value)?;
                self.has_format = true;
                let cause = format_args!("format {format} needs another release of race");
                require((1..=FORMAT).contains(&format), cause)?;
            }
            "track" => self.file.track.name = text(),
            "track_digest" => self.file.track.digest = text(),
            "car" => self.file.car.name = text(),
            "car_digest" => self.file.car.digest = text(),
            "surface" => self.file.surface = number(value)?,
            "attempts" => self.file.attempts = number::<u32>(value)?.into(),
            "routes" => self.line()?.trace.routes = numbers(value)?,
            "progress" if value == "[" => self.open = Some(List::Progress),
            "points" if value == "[" => self.open = Some(List::Points),
            "progress" | "points" => return Err("put each row on a line of its own".into()),
            _ => return Err(format!("`{}` is not a key of a line file", plain(key))),
        }
        Ok(())
    }

    fn line(&mut self) -> Result<&mut LearntLine, String> {
        self.file.lines.last_mut().ok_or_else(|| "this belongs after `[[line]]`".into())
    }

    fn add(&mut self, list: List, row: &[f64]) -> Result<(), String> {
        require(row.iter().all(|it| it.abs() < 1e10), "a number is not finite, or far too large")?;
        let LearntLine { trace, progress } = self.line()?;
        match (list, row) {
            (List::Progress, &[attempt, lap]) if lap > 0.0 => progress.push((attempt as u64, lap)),
            (List::Points, &[distance, x, y, speed]) if speed >= 0.0 => {
                let rises = trace.waypoints.last().is_none_or(|last| last.distance <= distance);
                require(rises, "lap distances must rise")?;
                trace.waypoints.push(Waypoint { distance, position: [x, y], speed });
            }
            (List::Progress, _) => return Err("expected an attempt and its lap time".into()),
            (List::Points, _) => return Err("expected a lap distance, x, y and a speed".into()),
        }
        Ok(())
    }

    fn finish(self) -> Result<LineFile, String> {
        let whole =
            |line: &LearntLine| line.trace.waypoints.len() >= 4 && !line.progress.is_empty();
        let lines = &self.file.lines;
        require(self.has_format, NOT_A_LINE_FILE)?;
        let complete = self.open.is_none() && !lines.is_empty() && lines.iter().all(whole);
        require(complete, "the file is cut short; make another with `race learn`")?;
        Ok(self.file)
    }
}

fn require(rule: bool, cause: impl Display) -> Result<(), String> {
    if rule { Ok(()) } else { Err(cause.to_string()) }
}

fn number<T: FromStr>(text: &str) -> Result<T, String> {
    text.trim().parse().map_err(|_| format!("`{}` is not a number that fits here", plain(text)))
}

fn numbers<T: FromStr>(text: &str) -> Result<Vec<T>, String> {
    let inner = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let inner = inner.ok_or("expected numbers in square brackets")?;
    if inner.trim().is_empty() { Ok(Vec::new()) } else { inner.split(',').map(number).collect() }
}
