//! The strips across a segment: as a TORCS track gives them, or made from any other track's verges.

use crate::track::{Border, Roadside, Surface, Track};
use race_api::math::atan2;
use race_api::{Segment, Side};

/// The grip of grass as a share of the road's, on a track that does not say.
const GRASS_GRIP: f64 = 0.6;
/// The rolling resistance that it adds.
const GRASS_ROLLING: f64 = 0.05;
/// Its bumps: their height and their length, m.
const GRASS_BUMPS: [f64; 2] = [0.01, 5.0];

/// A quantity that changes evenly along the road.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Ramp {
    pub value: f64,
    /// The change in each metre.
    pub slope: f64,
}

impl Ramp {
    pub fn level(value: f64) -> Ramp {
        Ramp { value, slope: 0.0 }
    }

    pub fn between([start, end]: [f64; 2], length: f64) -> Ramp {
        Ramp { value: start, slope: (end - start) / length }
    }

    #[inline(always)]
    pub fn at(self, along: f64) -> f64 {
        self.value + self.slope * along
    }

    #[inline(always)]
    pub fn starting_at(self, along: f64) -> Ramp {
        Ramp { value: self.at(along), ..self }
    }

    #[inline(always)]
    pub fn times(self, factor: f64) -> Ramp {
        Ramp { value: self.value * factor, slope: self.slope * factor }
    }
}

/// What lies on one hand of the road.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strips {
    /// From the centre line to the outer edges of the road, the border and the side, m.
    pub edges: [Ramp; 3],
    pub has_border: bool,
    pub has_side: bool,
    pub border: Border,
    /// m.
    pub border_height: f64,
    /// The height that a kerb gains in each metre outwards.
    pub kerb_slope: f64,
    /// The first of the `edges` beyond which the ground is level across; 3 if it never is.
    pub level_from: usize,
    /// Those of the border, the side and the barrier.
    pub surfaces: [usize; 3],
}

impl Strips {
    /// Whether the border is a wall between the road and the side.
    pub fn has_inner_wall(&self) -> bool {
        self.border == Border::Wall && self.has_border && self.has_side
    }

    /// The edge at which a car that leaves the road first hits something.
    pub fn first_solid(&self) -> Ramp {
        self.edges[if self.has_inner_wall() { 0 } else { 2 }]
    }

    fn new(segment: &Segment, road: &Side, border: [f64; 2], side: [f64; 2]) -> Strips {
        let widths = [[0.0; 2], border, [border[0] + side[0], border[1] + side[1]]];
        Strips {
            edges: widths.map(|beyond| {
                Ramp::between([0, 1].map(|end| road.width[end] + beyond[end]), segment.length)
            }),
            has_border: border != [0.0; 2],
            has_side: side != [0.0; 2],
            border: Border::Flat,
            border_height: 0.0,
            kerb_slope: 0.0,
            level_from: 1,
            surfaces: [0; 3],
        }
    }

    fn of_torcs(segment: &Segment, road: &Side, roadside: &Roadside) -> Strips {
        let Roadside { border, border_width, border_height, side_width, .. } = *roadside;
        Strips {
            border,
            border_height,
            // As in TORCS, the angle stands in for its tangent.
            kerb_slope: atan2(border_height, border_width),
            level_from: if roadside.banked { 3 } else { 0 },
            surfaces: roadside.surfaces,
            ..Strips::new(segment, road, [border_width; 2], side_width)
        }
    }
}

/// The ground across a segment.
#[derive(Clone, Debug)]
pub(super) struct CrossSection {
    /// The road's surface.
    pub surface: usize,
    /// Right, then left.
    pub hands: [Strips; 2],
}

/// The cross-section of each segment, and the surfaces that they name.
pub(super) fn cross_sections(track: &Track) -> (Vec<CrossSection>, Vec<Surface>) {
    let Some(torcs) = &track.layout().torcs else {
        let mut surfaces = Vec::new();
        let sections = track.segments.iter().map(|segment| with_grass(segment, &mut surfaces));
        return (sections.collect(), surfaces);
    };
    let sections = track.segments.iter().zip(&torcs.pieces).map(|(segment, piece)| CrossSection {
        surface: piece.surface,
        hands: [
            Strips::of_torcs(segment, &segment.right, &piece.right),
            Strips::of_torcs(segment, &segment.left, &piece.left),
        ],
    });
    (sections.collect(), torcs.surfaces.clone())
}

/// A smooth road whose border is its verge, with level grass beyond.
fn with_grass(segment: &Segment, surfaces: &mut Vec<Surface>) -> CrossSection {
    let mut index_of = |surface: Surface| {
        // Neighbouring segments are mostly alike, so only the latest surfaces are searched.
        let mut latest = (0..surfaces.len()).rev().take(8);
        latest.find(|&index| surfaces[index] == surface).unwrap_or_else(|| {
            surfaces.push(surface);
            surfaces.len() - 1
        })
    };
    let Segment { friction, rolling_resistance, .. } = *segment;
    let road = Surface { friction, rolling_resistance, ..Surface::PLAIN };
    let grass = index_of(Surface {
        friction: GRASS_GRIP * friction,
        rolling_resistance: rolling_resistance + GRASS_ROLLING,
        roughness: GRASS_BUMPS[0],
        wavelength: GRASS_BUMPS[1],
        ..road
    });
    let hands = [&segment.right, &segment.left].map(|side| Strips {
        surfaces: [index_of(Surface { friction: side.verge_friction, ..road }), grass, grass],
        // The outermost strip goes on for ever, whatever its width.
        ..Strips::new(segment, side, side.verge, [1.0; 2])
    });
    CrossSection { surface: index_of(road), hands }
}
