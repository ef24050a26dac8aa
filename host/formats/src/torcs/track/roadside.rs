//! What lies beside the road: a border, a side and a barrier, in that order.

use super::surfaces::{Surfaces, is_firm};
use super::version::{Hand, Version};
use crate::torcs::params::{Result, Section};
use race_api::Side;
use race_sim::track::{self, Border, Surface};

/// One roadside along the latest segment. Everything carries over to the next until it is changed.
pub struct Roadside {
    version: Version,
    hand: Hand,
    border_width: f64,
    border_height: f64,
    border: Border,
    border_surface: Surface,
    /// At the start and at the end of the segment, m.
    side_width: [f64; 2],
    side_surface: Surface,
    barrier_surface: Surface,
    /// Whether border and side continue the road's banking.
    banked: bool,
}

impl Roadside {
    /// The roadside that the main track gives its first segment.
    pub fn new(
        main: &Section,
        version: Version,
        hand: Hand,
        surfaces: &mut Surfaces,
    ) -> Result<Roadside> {
        let grass = surfaces.by_default("grass")?;
        let mut roadside = Roadside {
            version,
            hand,
            border_width: 0.0,
            border_height: 0.0,
            border: Border::Flat,
            border_surface: grass,
            side_width: [main.number_or(&version.side(hand, "width"), 0.0)?; 2],
            side_surface: grass,
            barrier_surface: surfaces
                .of_barrier(main.text(version.barrier_surface(hand)).unwrap_or("barrier")),
            banked: main.text(&version.banking(hand)).is_some_and(|kind| kind != "level"),
        };
        roadside.read_border_and_surfaces(main, surfaces)?;
        Ok(roadside)
    }

    /// Moves on to `segment`.
    pub fn advance(&mut self, segment: &Section, surfaces: &mut Surfaces) -> Result<()> {
        let key = |name| self.version.side(self.hand, name);
        let start = segment.number_or(&key("start width"), self.side_width[1])?;
        let end = match self.version {
            Version::Three => start,
            Version::Four => segment.number_or(&key("width"), start)?,
        };
        self.side_width = [start, segment.number_or(&key("end width"), end)?];
        match (self.version, segment.text(self.version.barrier_surface(self.hand))) {
            // There a border's height does not carry over, and only the main track has barriers.
            (Version::Three, _) => self.border_height = 0.0,
            (Version::Four, Some(name)) => self.barrier_surface = surfaces.of_barrier(name),
            (Version::Four, None) => {}
        }
        self.read_border_and_surfaces(segment, surfaces)
    }

    fn read_border_and_surfaces(&mut self, from: &Section, surfaces: &mut Surfaces) -> Result<()> {
        let (version, hand) = (self.version, self.hand);
        let key = |name| version.border(hand, name);
        self.border_width = from.number_or(&key("width"), self.border_width)?.max(0.0);
        if let Some(style) = from.text(&key("style")) {
            self.border = match style {
                "plan" => Border::Flat,
                "curb" => Border::Kerb,
                _ => Border::Wall,
            };
        }
        let height = from.number_or(&key("height"), self.border_height);
        self.border_height = surfaces.warnings.or(height, self.border_height);
        surfaces.update(&mut self.border_surface, from.value(&key("surface")))?;
        surfaces.update(&mut self.side_surface, from.value(&version.side(hand, "surface")))
    }

    /// The width of the border, and that of the side at the share `t` of the segment, m.
    pub fn widths_at(&self, t: f64) -> [f64; 2] {
        let [start, end] = self.side_width;
        [self.border_width, (start + (end - start) * t).max(0.0)]
    }

    /// What four wheels find beside a piece that spans these shares of the segment.
    pub fn ground(&self, span: [f64; 2], surfaces: &mut Surfaces) -> track::Roadside {
        let limited = |size: f64| size.clamp(-track::Roadside::MAX_SIZE, track::Roadside::MAX_SIZE);
        track::Roadside {
            border: self.border,
            border_width: limited(self.border_width),
            border_height: limited(self.border_height),
            side_width: span.map(|t| limited(self.widths_at(t)[1])),
            banked: self.banked,
            surfaces: [self.border_surface, self.side_surface, self.barrier_surface]
                .map(|surface| surfaces.index_of(surface)),
        }
    }

    /// Our side of a piece that spans these shares of the segment. The verge is the firm ground next
    /// to the road, and the barrier is the first wall.
    pub fn side(&self, half_width: f64, span: [f64; 2]) -> Side {
        let mut side = Side::road(half_width);
        if self.border == Border::Wall && self.border_width > 0.0 {
            return Side { barrier: side.width, ..side };
        }
        let [start, end] = span.map(|t| self.widths_at(t));
        side.barrier = [start, end].map(|[border, side]| half_width + border + side);
        let strips = [self.border_surface, self.side_surface].into_iter().zip(start).zip(end);
        let present = strips.filter(|&((_, start), end)| start + end > 0.0);
        let mut least_friction = f64::INFINITY;
        for ((surface, start), end) in present.take_while(|((surface, _), _)| is_firm(surface)) {
            least_friction = least_friction.min(surface.friction);
            side.verge = [side.verge[0] + start, side.verge[1] + end];
            side.verge_friction = least_friction;
        }
        side
    }
}
