//! A track as an SVG picture.

use super::line::{RacingLine, SPEED_COLOURS};
use crate::output::clock;
use race_api::{Pits, Pose, Segment, Side};
use race_chart::Svg;
use race_sim::Track;

/// The room for the track, the border round it, and the bands for text above and below, pixels.
const ROOM_WIDTH: f64 = 1100.0;
const ROOM_HEIGHT: f64 = 800.0;
const BORDER: f64 = 50.0;
const BAND: f64 = 40.0;
/// The narrowest picture, which the caption needs, pixels.
const MIN_WIDTH: f64 = 800.0;
/// Curves are drawn as lines that turn by this much at most, rad.
const TURN_STEP: f64 = 0.05;
const PIT_LANE_WIDTH: f64 = 5.0;

const GRASS_COLOUR: &str = "#e6efdc";
const STYLE: &str = "\
    path{fill:none;stroke-linejoin:round;stroke-linecap:round}\
    text{font:15px sans-serif;fill:#26303a}\
    .verge{fill:#cfc9a8}\
    .edge{stroke:#fff;stroke-width:3}\
    .road{fill:#3d444d;stroke:#3d444d;stroke-width:.6}\
    .route{fill:#3f6385;stroke:#3f6385;stroke-width:.6}\
    .pits{stroke:#9aa3ad}\
    .boxes{stroke:#e0a526;stroke-linecap:butt}\
    .barrier{stroke:#b3392f;stroke-width:1.5}\
    .obstacle{fill:#ff8c1a;stroke:#ff8c1a;stroke-width:1.5}\
    .finish{stroke:#fff;stroke-width:4;stroke-linecap:butt}\
    .mark{stroke:#26303a;stroke-width:2}";

type Points = Vec<[f64; 2]>;

/// A picture of `track` under a caption, with the racing line if one is given.
pub fn draw(track: &Track, caption: &str, line: Option<&RacingLine>) -> String {
    let mut page = Page::around(track, caption);
    let road = |segment: &Segment| outline(segment, |side| side.width);
    let verged = |side: &Side| [0, 1].map(|end| side.width[end] + side.verge[end]);
    let has_verge = |it: &&Segment| it.left.verge != [0.0; 2] || it.right.verge != [0.0; 2];
    page.paths("verge", track.segments.iter().filter(has_verge).map(|it| outline(it, verged)));
    if let Some(pits) = track.pits {
        page.pits(track, &pits);
    }
    page.paths("edge", track.segments.iter().map(road));
    page.paths("route", track.segments[track.main_count..].iter().map(road));
    page.paths("road", track.main().iter().map(road));
    page.paths("barrier", track.barriers().iter().map(|wall| wall.to_vec()));
    page.paths("obstacle", track.obstacles.iter().map(|obstacle| obstacle.corners().to_vec()));
    page.start(track);
    if let Some(line) = line {
        page.racing_line(line);
    }
    page.scale_bar();
    page.svg.finish()
}

/// The left edge and back along the right, at the distances that `reach` gives for a side.
fn outline(segment: &Segment, reach: impl Fn(&Side) -> [f64; 2]) -> Points {
    let steps = (segment.length * segment.curvature.abs() / TURN_STEP) as u32 + 1;
    let edge = |offsets: [f64; 2]| {
        (0..=steps).map(move |step| {
            let along = segment.length * f64::from(step) / f64::from(steps);
            segment.pose_at(along, segment.value_at(offsets, along)).point()
        })
    };
    let [left, right] = [reach(&segment.left), reach(&segment.right).map(|width| -width)];
    edge(left).chain(edge(right).rev()).chain(edge(left).take(1)).collect()
}

/// The pose `beyond` the edge on one `side` (1 left, -1 right) at a lap distance.
fn beside(track: &Track, distance: f64, side: f64, beyond: f64) -> Pose {
    let (index, along) = track.find(distance);
    let segment = &track.segments[index];
    let width = if side > 0.0 { segment.left.width } else { segment.right.width };
    segment.pose_at(along, side * (segment.value_at(width, along) + beyond))
}

struct Page {
    /// The point of the world at the middle of the page, m.
    middle: [f64; 2],
    /// Pixels to the metre.
    scale: f64,
    size: [f64; 2],
    svg: Svg,
}

impl Page {
    fn around(track: &Track, caption: &str) -> Page {
        let outermost =
            |side: &Side| [0, 1].map(|i| side.barrier[i].max(side.width[i] + side.verge[i]));
        let points = track.segments.iter().flat_map(|segment| outline(segment, outermost));
        let [low, high] = points.fold([[f64::MAX; 2], [f64::MIN; 2]], |[low, high], [x, y]| {
            [[low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]]
        });
        let [wide, tall] = [0, 1].map(|axis| high[axis] - low[axis]);
        let scale = (ROOM_WIDTH / wide).min(ROOM_HEIGHT / tall);
        let size =
            [(wide * scale + 2.0 * BORDER).max(MIN_WIDTH), tall * scale + 2.0 * (BORDER + BAND)];
        let middle = [0, 1].map(|axis| (low[axis] + high[axis]) / 2.0);
        let size = size.map(f64::round);
        let mut svg = Svg::new(size, caption, STYLE, GRASS_COLOUR);
        svg.text("", [BORDER, BAND], caption);
        Page { middle, scale, size, svg }
    }

    fn path(&mut self, attributes: &str, points: &[[f64; 2]]) {
        let pixel = |[x, y]: &[f64; 2]| {
            let across = self.size[0] / 2.0 + (x - self.middle[0]) * self.scale;
            let down = self.size[1] / 2.0 - (y - self.middle[1]) * self.scale;
            [across, down]
        };
        self.svg.path(attributes, points.iter().map(pixel));
    }

    fn paths(&mut self, class: &str, paths: impl IntoIterator<Item = Points>) {
        let attributes = format!(r#"class="{class}""#);
        paths.into_iter().for_each(|points| self.path(&attributes, &points));
    }

    /// Text in the lower band.
    fn label(&mut self, x: f64, anchor: &str, text: &str) {
        let y = self.size[1] - BAND / 2.0;
        self.svg.text(&format!(r#"text-anchor="{anchor}""#), [x.round_ties_even(), y], text);
    }

    fn pits(&mut self, track: &Track, pits: &Pits) {
        let [boxes_start, boxes_end, exit] =
            [pits.lane_start, pits.lane_end, pits.exit].map(|place| track.ahead(pits.entry, place));
        // The lane leaves the road before the boxes, and is back soon after the exit.
        let (slip, end) = (boxes_start.clamp(1.0, 60.0), exit + 40.0);
        let lane = |from: f64, to: f64| -> Points {
            let point = |step| {
                let along = from + (to - from) * f64::from(step) / 200.0;
                let out = (along / slip).min((end - along) / 40.0).min(1.0);
                let beyond = out * (pits.lane_offset + PIT_LANE_WIDTH) - PIT_LANE_WIDTH;
                beside(track, pits.entry + along, pits.side, beyond).point()
            };
            (0..=200).map(point).collect()
        };
        let width = (PIT_LANE_WIDTH * self.scale).max(1.5);
        for (class, points) in [("pits", lane(0.0, end)), ("boxes", lane(boxes_start, boxes_end))] {
            self.path(&format!(r#"class="{class}" stroke-width="{width:.1}""#), &points);
        }
    }

    /// The finish line, and an arrow for the direction of the race.
    fn start(&mut self, track: &Track) {
        self.paths(
            "finish",
            [[1.0, -1.0].map(|side| beside(track, 0.0, side, 0.0).point()).into()],
        );
        let (side, pixel) = (track.pits.map_or(1.0, |pits| -pits.side), 1.0 / self.scale);
        let tail = beside(track, 0.0, side, 14.0 * pixel);
        let arrow = [[0.0, 0.0], [36.0, 0.0], [28.0, 5.0], [36.0, 0.0], [28.0, -5.0]];
        self.paths("mark", [arrow.map(|[x, y]| tail.shifted(x * pixel, y * pixel).point()).into()]);
    }

    fn racing_line(&mut self, line: &RacingLine) {
        for stroke in &line.strokes {
            self.path(
                &format!(r##"stroke="#{:06x}" stroke-width="2.5""##, stroke.colour),
                &stroke.points,
            );
        }
        let (swatch, y) = (20.0, self.size[1] - BAND / 2.0 - 11.0);
        let right = self.size[0] - BORDER - 70.0;
        let left = right - swatch * SPEED_COLOURS.len() as f64;
        for (index, colour) in SPEED_COLOURS.iter().enumerate() {
            let x = left + swatch * index as f64;
            self.svg.rectangle(&format!("#{colour:06x}"), [x, y], [swatch, 12.0]);
        }
        let [low, high] = line.speed_mps.map(|speed| speed * 3.6);
        self.label(left - 8.0, "end", &format!("Lap {}, from {low:.0}", clock(line.lap_time_s)));
        self.label(right + 8.0, "start", &format!("{high:.0} km/h"));
    }

    fn scale_bar(&mut self) {
        let rounds =
            (0..9).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power)));
        let metres = rounds.take_while(|it| it * self.scale <= 160.0).last().unwrap_or(1.0);
        let (length, y) = (metres * self.scale, self.size[1] - BAND / 2.0 - 8.0);
        self.svg.element(&format!(r#"<path class="mark" d="M{BORDER} {y}v6h{length:.1}v-6"/>"#));
        self.label(BORDER + length + 8.0, "start", &format!("{metres} m"));
    }
}
