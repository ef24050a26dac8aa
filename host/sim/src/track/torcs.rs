//! What a TORCS track has beyond its road: the strips beside it, their surfaces, and its grid.

use super::{Layout, Part, TrackError};
use crate::rulebook::is_default;
use serde::{Deserialize, Serialize};

/// The most pieces that TORCS may cut a whole track into.
pub const MAX_CUTS: usize = 400_000;

/// The part of a [`Layout`] that only four wheels and TORCS's rules use.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TorcsTrack {
    /// What the track says about the grid.
    pub grid: StartingGrid,
    /// The surfaces, which the pieces name by index.
    pub surfaces: Vec<Surface>,
    /// One for each piece of the layout.
    pub pieces: Vec<PieceGround>,
}

/// A track's own grid. What it leaves out is up to the race.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StartingGrid {
    /// Cars abreast.
    pub rows: Option<u32>,
    /// From the first car to the line, m.
    pub distance_to_start: Option<f64>,
    /// From one line of cars abreast to the next, m.
    pub column_spacing: Option<f64>,
    /// How far each car of such a line is behind its neighbour, m.
    pub column_offset: Option<f64>,
    /// Whether pole position is on the left.
    pub pole_on_left: Option<bool>,
}

/// A kind of ground, or what a barrier is made of.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Surface {
    /// The factor on grip.
    pub friction: f64,
    /// Rolling resistance as a share of the load.
    pub rolling_resistance: f64,
    /// The height of its bumps from trough to crest, m.
    pub roughness: f64,
    /// From one crest to the next, m.
    pub wavelength: f64,
    /// The factor on the damage of hitting it.
    pub damage: f64,
    /// The share of its speed into the surface that a car loses in each step of a hit.
    pub rebound: f64,
}

impl Surface {
    /// What TORCS gives a surface that does not say otherwise.
    pub const PLAIN: Surface = Surface {
        friction: 0.8,
        rolling_resistance: 0.001,
        roughness: 0.0,
        wavelength: 1.0,
        damage: 10.0,
        rebound: 0.5,
    };

    /// The nearest surface that can be simulated.
    pub fn limited(self) -> Surface {
        Surface {
            friction: self.friction.clamp(0.0, 10.0),
            rolling_resistance: self.rolling_resistance.clamp(0.0, 1.0),
            roughness: self.roughness.clamp(-10.0, 10.0),
            wavelength: self.wavelength.clamp(1e-3, 1e6),
            damage: self.damage.clamp(0.0, 1e6),
            rebound: self.rebound.clamp(0.0, 2.0),
        }
    }
}

/// The ground across one piece of a layout.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PieceGround {
    /// How many of TORCS's pieces, all of one length, it is made of. Bumps begin afresh in each.
    pub cuts: u32,
    /// How those pieces leave the straight line between its ends: in the height of the centre line, m,
    /// and in the height gained for each metre to the left.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bows: [Bow; 2],
    /// The road's surface.
    pub surface: usize,
    /// What lies to the left of the road.
    pub left: Roadside,
    /// What lies to the right of it.
    pub right: Roadside,
}

/// A cubic that is 0 at both ends of a piece, by its slopes there over the whole piece.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bow(pub [f64; 2]);

impl Bow {
    /// The greatest size of a slope.
    pub const MAX_SLOPE: f64 = 1e6;

    /// Its value at the share `t` of the piece.
    pub fn at(self, t: f64) -> f64 {
        t * (1.0 - t) * (self.0[0] * (1.0 - t) - self.0[1] * t)
    }
}

/// From the road outwards: a border, a side and a barrier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Roadside {
    /// The border's shape.
    pub border: Border,
    /// Its width, m; 0 if there is none.
    pub border_width: f64,
    /// The height of a kerb's outer edge or of a wall, m.
    pub border_height: f64,
    /// The width of the side at the start and at the end, m.
    pub side_width: [f64; 2],
    /// Whether border and side continue the road's banking. Otherwise they are level.
    pub banked: bool,
    /// The surfaces of the border, the side and the barrier.
    pub surfaces: [usize; 3],
}

/// The shape of a border.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Border {
    /// Level with the road.
    #[default]
    Flat,
    /// A ramp that rises outwards.
    Kerb,
    /// A solid, if there is a side beyond it, as with a pit wall.
    Wall,
}

impl Roadside {
    /// The greatest width or height, m.
    pub const MAX_SIZE: f64 = 3000.0;

    fn is_possible(&self, surfaces: usize) -> bool {
        let sizes = [self.border_width, self.side_width[0], self.side_width[1]];
        sizes.iter().all(|size| (0.0..=Roadside::MAX_SIZE).contains(size))
            && self.border_height.abs() <= Roadside::MAX_SIZE
            && self.surfaces.iter().all(|&surface| surface < surfaces)
    }
}

impl TorcsTrack {
    /// The reader keeps to all of this, so only a damaged replay fails.
    pub(super) fn check(&self, layout: &Layout) -> Result<(), TrackError> {
        let count = self.surfaces.len();
        let is_possible = |piece: &PieceGround| {
            piece.cuts > 0
                && piece
                    .bows
                    .iter()
                    .flat_map(|bow| bow.0)
                    .all(|slope| slope.abs() <= Bow::MAX_SLOPE)
                && piece.surface < count
                && piece.left.is_possible(count)
                && piece.right.is_possible(count)
        };
        let fits = self.pieces.len() == layout.pieces.len()
            && layout.routes.is_empty()
            && layout.obstacles.is_empty()
            && self.pieces.iter().map(|piece| u64::from(piece.cuts)).sum::<u64>()
                <= MAX_CUTS as u64
            && self.pieces.iter().all(is_possible)
            && self.surfaces.iter().all(|surface| surface.limited() == *surface);
        Part::Whole.require(fits, || "the ground beside the road does not fit the track".into())
    }
}
