//! A track drawn in Braille dots.

use race_api::Segment;
use race_sim::Track;
use ratatui::buffer::Buffer;
use ratatui::crossterm::style::Stylize;
use ratatui::layout::{Position, Rect};
use ratatui::prelude::IntoCrossterm;
use ratatui::style::Color;
use ratatui::widgets::Widget;
use ratatui::widgets::canvas::{Canvas, Line};

const EDGE: u32 = 0x8a_93_9e;
const ROUTE: u32 = 0x5f_a8_d3;
const PIT_LANE: u32 = 0x4f_7a_55;
const OBSTACLE: u32 = 0xff_8c_1a;
const FINISH_LINE: u32 = 0xff_ff_ff;

/// A line through points of the world, m.
#[derive(Clone, Debug)]
pub struct Stroke {
    /// The points, in order.
    pub points: Vec<[f64; 2]>,
    /// 0xRRGGBB.
    pub colour: u32,
}

/// The nearest colour that the terminal is known to have.
pub(super) fn colour(rgb: u32) -> Color {
    if std::env::var_os("COLORTERM").is_some() {
        return Color::from_u32(rgb);
    }
    let level = |shift: u32| (((rgb >> shift) & 0xff).saturating_sub(35) / 40) as u8;
    Color::Indexed(16 + 36 * level(16) + 6 * level(8) + level(0))
}

/// A track drawn to fit an area.
pub(super) struct Map {
    pub picture: Buffer,
    /// The world's left and right, then its bottom and top, m.
    bounds: [[f64; 2]; 2],
}

impl Map {
    pub fn new(track: &Track, area: Rect, extra: &[Stroke]) -> Map {
        let strokes = strokes_of(track);
        let bounds = fit(&strokes, area);
        let canvas = Canvas::default().x_bounds(bounds[0]).y_bounds(bounds[1]).paint(|context| {
            for stroke in strokes.iter().chain(extra) {
                let colour = colour(stroke.colour);
                for ends in stroke.points.windows(2) {
                    context
                        .draw(&Line::new(ends[0][0], ends[0][1], ends[1][0], ends[1][1], colour));
                }
            }
        });
        let mut picture = Buffer::empty(area);
        canvas.render(area, &mut picture);
        Map { picture, bounds }
    }

    /// The cell that shows a point of the world, if one does.
    pub fn cell_of(&self, [x, y]: [f64; 2]) -> Option<Position> {
        let ([left, right], [bottom, top], area) =
            (self.bounds[0], self.bounds[1], self.picture.area);
        let (across, down) = ((x - left) / (right - left), (top - y) / (top - bottom));
        let cell = |start: u16, share: f64, cells: u16| start + (share * f64::from(cells)) as u16;
        ((0.0..1.0).contains(&across) && (0.0..1.0).contains(&down)).then(|| {
            Position::new(cell(area.x, across, area.width), cell(area.y, down, area.height))
        })
    }
}

/// Bounds that hold every stroke, at one scale for both axes. A cell is twice as tall as wide.
fn fit(strokes: &[Stroke], area: Rect) -> [[f64; 2]; 2] {
    let extents = [0, 1].map(|axis| {
        let values = strokes.iter().flat_map(|stroke| &stroke.points).map(|point| point[axis]);
        values.fold([f64::MAX, f64::MIN], |[low, high], value| [low.min(value), high.max(value)])
    });
    let room = [f64::from(area.width.max(1)), 2.0 * f64::from(area.height.max(1))];
    let [wide, tall] = [0, 1].map(|axis| (extents[axis][1] - extents[axis][0]) / room[axis]);
    let scale = 1.04 * wide.max(tall);
    [0, 1].map(|axis| {
        let middle = (extents[axis][0] + extents[axis][1]) / 2.0;
        [middle - scale * room[axis] / 2.0, middle + scale * room[axis] / 2.0]
    })
}

/// The point on a segment's left edge (`hand` 1) or right edge (-1), moved `beyond` metres outwards.
fn edge(segment: &Segment, along: f64, hand: f64, beyond: f64) -> [f64; 2] {
    let side = if hand > 0.0 { segment.left } else { segment.right };
    segment.pose_at(along, hand * (segment.value_at(side.width, along) + beyond)).point()
}

fn strokes_of(track: &Track) -> Vec<Stroke> {
    let mut strokes = Vec::new();
    if let Some(pits) = track.pits {
        let lane = track.ahead(pits.lane_start, pits.lane_end);
        let places =
            (0..=100).map(|step| track.find(pits.lane_start + lane * f64::from(step) / 100.0));
        let points = places
            .map(|(index, along)| edge(&track.segments[index], along, pits.side, pits.lane_offset));
        strokes.push(Stroke { points: points.collect(), colour: PIT_LANE });
    }
    for (segment, hand) in
        track.segments.iter().rev().flat_map(|segment| [(segment, 1.0), (segment, -1.0)])
    {
        let steps = (segment.length * segment.curvature.abs() / 0.1) as u32 + 1;
        let points = (0..=steps).map(|step| {
            edge(segment, segment.length * f64::from(step) / f64::from(steps), hand, 0.0)
        });
        strokes.push(Stroke {
            points: points.collect(),
            colour: if segment.route == 0 { EDGE } else { ROUTE },
        });
    }
    strokes.extend(track.obstacles.iter().map(|obstacle| Stroke {
        points: obstacle.corners().into_iter().cycle().take(5).collect(),
        colour: OBSTACLE,
    }));
    let points = [1.0, -1.0].map(|hand| edge(&track.segments[0], track.layout().finish, hand, 0.0));
    strokes.push(Stroke { points: points.into(), colour: FINISH_LINE });
    strokes
}

/// A track with `extra` strokes over it, as text of at most `width` columns and `height` lines. It is
/// in colour if standard output is a terminal.
pub fn track_picture(track: &Track, width: u16, height: u16, extra: &[Stroke]) -> String {
    let picture = Map::new(track, Rect::new(0, 0, width.max(1), height.max(1)), extra).picture;
    let in_colour = crate::output::is_in_colour();
    let lines = picture.content.chunks(picture.area.width.into()).map(|cells| {
        let symbols = cells.iter().map(|cell| match cell.symbol() {
            dots if dots != " " && in_colour => dots.with(cell.fg.into_crossterm()).to_string(),
            symbol => symbol.into(),
        });
        symbols.collect::<String>().trim_end().to_string()
    });
    lines.collect::<Vec<_>>().join("\n").trim_matches('\n').into()
}
