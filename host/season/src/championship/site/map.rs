//! The map of a track, as SVG within a page, whose style sheet gives it its colours.

use race_api::Pose;
use race_chart::Svg;
use race_sim::Track;

/// The width of a map, its greatest height without and with labels, and the room that it keeps clear
/// for them, in pixels on a phone.
const WIDTH: f64 = 320.0;
const HEIGHT: f64 = 260.0;
const LABELLED_HEIGHT: f64 = 480.0;
const BORDER: f64 = 30.0;
/// The points that a whole lap is drawn through.
const POINTS: f64 = 300.0;
const LABEL_RADIUS: f64 = 9.5;

pub struct Map<'a> {
    track: &'a Track,
    /// The point of the world at its middle, m, and its pixels to the metre.
    middle: [f64; 2],
    scale: f64,
    size: [f64; 2],
    svg: Svg,
    /// Where the road and the labels so far are, pixels.
    road: Vec<[f64; 2]>,
    labels: Vec<[f64; 2]>,
}

/// The centre line of the main route from a lap distance onwards, m.
fn centre_line(track: &Track, from: f64, length: f64) -> impl Iterator<Item = [f64; 2]> {
    let steps = (POINTS * length / track.length).ceil().max(1.0);
    let point = move |step| track.pose_at(from + length * f64::from(step) / steps, 0.0).point();
    (0..=steps as u32).map(point)
}

impl<'a> Map<'a> {
    pub fn of(track: &'a Track) -> Map<'a> {
        Map::within(track, HEIGHT)
    }

    /// One that may be taller, to have room for labels.
    pub fn for_labels(track: &'a Track) -> Map<'a> {
        let mut map = Map::within(track, LABELLED_HEIGHT);
        // Labels keep clear of the arrow as they do of each other.
        map.labels.push(map.beside(track.pose_at(0.0, 0.0), [8.0, 14.0]));
        map
    }

    fn within(track: &'a Track, height: f64) -> Map<'a> {
        let mut lines: Vec<Vec<_>> = vec![centre_line(track, 0.0, track.length).collect()];
        for route in &track.routes {
            let points = track.segments_of(route).iter().flat_map(|segment| {
                let steps = (POINTS * segment.length / track.length).ceil().max(1.0);
                let along = move |step| segment.length * f64::from(step) / steps;
                (0..=steps as u32).map(move |step| segment.pose_at(along(step), 0.0).point())
            });
            lines.push(points.collect());
        }
        let range = |axis: usize| {
            let values = lines.iter().flatten().map(|point| point[axis]);
            (values.clone().fold(f64::MAX, f64::min), values.fold(f64::MIN, f64::max))
        };
        let [(left, right), (bottom, top)] = [0, 1].map(range);
        let room = [WIDTH, height].map(|size| size - 2.0 * BORDER);
        let scale = (room[0] / (right - left)).min(room[1] / (top - bottom));
        let size = [WIDTH, ((top - bottom) * scale + 2.0 * BORDER).round()];
        let svg = Svg::new(size, &format!("Map of {}", track.name), "", "none");
        let middle = [(left + right) / 2.0, (bottom + top) / 2.0];
        let mut map = Map { track, middle, scale, size, svg, road: Vec::new(), labels: Vec::new() };
        for (index, line) in lines.iter().enumerate().rev() {
            map.road = line.iter().map(|&point| map.pixel(point)).collect();
            let class = if index == 0 { r#"class="road""# } else { r#"class="route""# };
            map.svg.path(class, map.road.iter().copied());
        }
        map
    }

    fn pixel(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [across, up] = [x - self.middle[0], y - self.middle[1]].map(|it| it * self.scale);
        [self.size[0] / 2.0 + across, self.size[1] / 2.0 - up]
    }

    /// The pixel that is this many pixels ahead of a pose and to its left.
    fn beside(&self, pose: Pose, [ahead, left]: [f64; 2]) -> [f64; 2] {
        self.pixel(pose.shifted(ahead / self.scale, left / self.scale).point())
    }

    /// Draws over a part of the lap, m, in the colour of a class.
    pub fn colour(&mut self, from: f64, length: f64, class: &str) {
        // A gap of two pixels parts it from the next, which may have the same colour.
        let length = (length - 2.0 / self.scale).max(length / 2.0);
        let points: Vec<_> =
            centre_line(self.track, from, length).map(|it| self.pixel(it)).collect();
        self.svg.path(&format!(r#"class="part {class}""#), points);
    }

    /// Puts a number beside the road at a lap distance, m, where there is the most room for it.
    pub fn label(&mut self, distance: f64, number: usize) {
        let pose = self.track.pose_at(distance, 0.0);
        let nearest = |points: &[[f64; 2]], [x, y]: [f64; 2]| {
            let squared = points.iter().map(|[a, b]| (a - x) * (a - x) + (b - y) * (b - y));
            squared.fold(f64::MAX, f64::min).sqrt()
        };
        let room = |&at: &[f64; 2]| {
            let from_labels = nearest(&self.labels, at) - LABEL_RADIUS / 2.0;
            nearest(&self.road, at).min(from_labels).min(1.7 * LABEL_RADIUS)
        };
        // Of places with equal room, the last is taken.
        let offsets = [[9.0, 17.0], [-9.0, 17.0], [0.0, 18.0]];
        let places = offsets.into_iter().flat_map(|[ahead, side]| [[ahead, side], [ahead, -side]]);
        let places = places.map(|offset| self.beside(pose, offset));
        let [x, y] = places.max_by(|a, b| room(a).total_cmp(&room(b))).unwrap_or_default();
        self.labels.push([x, y]);
        self.svg.circle("currentColor", [x, y], LABEL_RADIUS);
        self.svg.text("", [x, y + 4.2], &number.to_string());
    }

    /// Adds the finish line and an arrow for the direction of the race, and gives the markup.
    pub fn finish(mut self) -> String {
        let start = self.track.pose_at(0.0, 0.0);
        let line = [[0.0, 8.0], [0.0, -8.0]].map(|offset| self.beside(start, offset));
        let arrow = [[0.0, 14.0], [16.0, 14.0], [12.0, 17.5], [16.0, 14.0], [12.0, 10.5]];
        let arrow = arrow.map(|offset| self.beside(start, offset));
        self.svg.path(r#"class="finish""#, line);
        self.svg.path(r#"class="arrow""#, arrow);
        format!("<div class=\"map\">{}</div>", self.svg.finish())
    }
}
