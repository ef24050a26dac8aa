//! A track as plain data: what every file format is read into, and what a replay stores.

use super::TorcsTrack;
use race_api::units::FOOT;
use race_api::{Pits, Pose, Side};
use serde::{Deserialize, Serialize};

/// From the edge of the road to the middle of the pit lane on RARS's tracks, m.
pub const RARS_LANE_OFFSET: f64 = 30.0 * FOOT;

/// A track before it is checked and its pieces are placed in the world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    /// The name, such as "brands".
    pub name: String,
    /// The name of its file without the folder, such as "brands.trk".
    pub file_name: String,
    /// Where the centre line of the first piece starts.
    pub start: Pose,
    /// The main route. Its end need not meet its start exactly.
    pub pieces: Vec<Piece>,
    /// How far along the first piece the finish line is, m.
    pub finish: f64,
    /// Cars in a row of the grid. The race uses fewer where the road is too narrow.
    pub grid_columns: u32,
    /// The pits. Their places may be given in any lap: they are taken modulo its length.
    pub pits: Option<Pits>,
    /// The alternative routes.
    pub routes: Vec<RouteLayout>,
    /// The obstacles.
    pub obstacles: Vec<ObstacleLayout>,
    /// What a TORCS track has beside its road. Without it, four wheels find grass beyond the verges.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub torcs: Option<TorcsTrack>,
}

impl Layout {
    /// A track of these pieces that starts at the origin with its finish line, and has nothing else.
    pub fn new(name: &str, pieces: Vec<Piece>) -> Layout {
        Layout {
            name: name.into(),
            file_name: name.into(),
            start: Pose::default(),
            pieces,
            finish: 0.0,
            grid_columns: 2,
            pits: None,
            routes: Vec::new(),
            obstacles: Vec::new(),
            torcs: None,
        }
    }

    /// The same track with the friction of its road and its verges multiplied by `factor`.
    pub fn with_grip(&self, factor: f64) -> Layout {
        let scale = |friction: &mut f64| *friction = (*friction * factor).clamp(0.01, 10.0);
        let mut layout = self.clone();
        let of_routes = layout.routes.iter_mut().flat_map(|route| &mut route.pieces);
        for Piece { friction, left, right, .. } in layout.pieces.iter_mut().chain(of_routes) {
            [friction, &mut left.verge_friction, &mut right.verge_friction]
                .into_iter()
                .for_each(scale);
        }
        let surfaces = layout.torcs.iter_mut().flat_map(|torcs| &mut torcs.surfaces);
        surfaces.for_each(|surface| scale(&mut surface.friction));
        layout
    }
}

/// A piece of road of constant curvature. Its fields mean what those of [`race_api::Segment`] do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    /// The length of the centre line, m.
    pub length: f64,
    /// 1/m, positive turning left.
    pub curvature: f64,
    /// The left side.
    pub left: Side,
    /// The right side.
    pub right: Side,
    /// The factor on grip on the road.
    pub friction: f64,
    /// Rolling resistance as a share of the load.
    pub rolling_resistance: f64,
    /// At the start and at the end, m.
    pub height: [f64; 2],
    /// At the start and at the end, rad, positive where the left edge is the higher.
    pub banking: [f64; 2],
}

impl Piece {
    /// A flat piece of plain road, `width` metres from edge to edge.
    pub fn road(length: f64, curvature: f64, width: f64) -> Piece {
        Piece {
            length,
            curvature,
            left: Side::road(width / 2.0),
            right: Side::road(width / 2.0),
            friction: 1.0,
            rolling_resistance: 0.0,
            height: [0.0; 2],
            banking: [0.0; 2],
        }
    }
}

/// An alternative to the main pieces `fork..rejoin`. It starts where and as the piece `fork` does,
/// and must end where and as the piece `rejoin` starts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RouteLayout {
    /// A name for people.
    pub name: String,
    /// At least 1, since the first piece holds the finish line.
    pub fork: usize,
    /// At most the number of main pieces.
    pub rejoin: usize,
    /// Its own pieces.
    pub pieces: Vec<Piece>,
}

/// A box on or beside the road.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ObstacleLayout {
    /// 0 for the main route, else one more than the index of its route.
    pub route: usize,
    /// Where its centre is, m: the lap distance on the main route, or from the fork on another.
    pub at: f64,
    /// From the centre line to its centre, m, positive to the left.
    pub offset: f64,
    /// Its length, m.
    pub length: f64,
    /// Its width, m.
    pub width: f64,
    /// From the direction of the road to that of its length, rad, positive to the left.
    pub angle: f64,
}
