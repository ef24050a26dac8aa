//! The one model of a track, into which every file format is read.

mod branches;
mod build;
mod error;
mod ground;
mod layout;
mod torcs;
mod walls;

pub use error::{Part, TrackError};
pub use layout::{Layout, ObstacleLayout, Piece, RARS_LANE_OFFSET, RouteLayout};

pub use torcs::{Border, Bow, MAX_CUTS, PieceGround, Roadside, StartingGrid, Surface, TorcsTrack};
pub use walls::Wall;

pub(crate) use ground::{Ground, Patch, SIGN_OF_HAND, Spot};
pub(crate) use walls::{REACH, Walls};

use race_api::Edges;
use race_api::math::{hypot, wrap_angle};
use serde::{Deserialize, Serialize};
use std::ops::Deref;
use std::sync::OnceLock;

/// The most segments that a track may have, over all its routes.
pub const MAX_SEGMENTS: usize = 100_000;
/// The most alternative routes.
pub const MAX_ROUTES: usize = 64;
/// The most obstacles.
pub const MAX_OBSTACLES: usize = 10_000;
/// The longest lap, m.
pub const MAX_LENGTH: f64 = 1e8;

/// A checked track, ready to race on. It has the geometry of [`race_api::Track`] as its own, and is
/// stored as its [`Layout`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Layout", into = "Layout")]
pub struct Track {
    layout: Layout,
    geometry: race_api::Track,
    walls: Walls,
    /// Made when range finders first need it.
    edges: OnceLock<Edges>,
    /// Made when a range is first asked for in a direction of the caller's.
    fine_edges: OnceLock<Edges>,
    /// Made when four wheels first need it.
    ground: OnceLock<Ground>,
}

impl Track {
    /// Checks a layout and places it in the world.
    pub fn new(layout: Layout) -> Result<Track, TrackError> {
        let geometry = build::build(&layout)?;
        layout.torcs.as_ref().map_or(Ok(()), |torcs| torcs.check(&layout))?;
        let (walls, (edges, fine_edges, ground)) = (Walls::new(&geometry)?, Default::default());
        Ok(Track { layout, geometry, walls, edges, fine_edges, ground })
    }

    /// What it was made from.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The barriers as cars meet them: joined up, and left open where they would stand on a road.
    pub fn barriers(&self) -> &[Wall] {
        self.walls.barriers()
    }

    pub(crate) fn walls(&self) -> &Walls {
        &self.walls
    }

    /// The edges of the road, as range finders see them.
    pub fn edges(&self) -> &Edges {
        self.edges.get_or_init(|| Edges::new(&self.segments, Edges::SAG))
    }

    /// The same where readings must be those of true arcs. A ray that grazes an edge magnifies its sag.
    pub(crate) fn fine_edges(&self) -> &Edges {
        self.fine_edges.get_or_init(|| Edges::new(&self.segments, 0.0002))
    }

    #[inline]
    pub(crate) fn ground(&self) -> &Ground {
        self.ground.get_or_init(|| Ground::new(self))
    }

    /// By how much the end of the centre line misses its start: the distance, m, and the angle, rad.
    pub fn closure_gap(&self) -> (f64, f64) {
        let (first, last) = (&self.segments[0], &self.segments[self.main_count - 1]);
        let end = last.pose_at(last.length, 0.0);
        (hypot(end.x - first.x, end.y - first.y), wrap_angle(end.heading - first.heading))
    }
}

impl Deref for Track {
    type Target = race_api::Track;

    fn deref(&self) -> &race_api::Track {
        &self.geometry
    }
}

impl TryFrom<Layout> for Track {
    type Error = TrackError;

    fn try_from(layout: Layout) -> Result<Track, TrackError> {
        Track::new(layout)
    }
}

impl From<Track> for Layout {
    fn from(track: Track) -> Layout {
        track.layout
    }
}
