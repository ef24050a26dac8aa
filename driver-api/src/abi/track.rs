//! The track as drivers see it.

use super::List;
use std::ffi::c_char;

/// One side of a segment, from the centre line outwards: road, verge, grass, barrier. Each pair of
/// values is that at the segment's start and that at its end, with a linear change between.
#[repr(C)]
#[cfg_attr(feature = "layout", derive(abi_stable::StableAbi))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Side {
    /// From the centre line to the edge of the road, m, positive.
    pub width: [f64; 2],
    /// The width of the verge, m: firm ground beyond the edge, which does not count as off the road.
    pub verge: [f64; 2],
    /// The factor on grip on the verge.
    pub verge_friction: f64,
    /// From the centre line to the barrier, m, positive; both 0 if there is none.
    pub barrier: [f64; 2],
}

/// A piece of road whose centre line has constant curvature.
#[repr(C)]
#[cfg_attr(feature = "layout", derive(abi_stable::StableAbi))]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Segment {
    /// The start of the centre line, m.
    pub x: f64,
    /// The start of the centre line, m.
    pub y: f64,
    /// The direction of the centre line at its start, rad, anticlockwise from x; not kept within ±π.
    pub heading: f64,
    /// The length of the centre line, m.
    pub length: f64,
    /// One over the radius of the centre line, 1/m: positive turning left, 0 on a straight.
    pub curvature: f64,
    /// The lap distance at its start, m; zero or negative for segment 0, which holds the line.
    pub distance: f64,
    /// The lap distance that it covers, m. On the main route this is its length; an alternative route
    /// shares out the lap distance of the part that it replaces.
    pub span: f64,
    /// The left side.
    pub left: Side,
    /// The right side.
    pub right: Side,
    /// The factor on grip on the road; 1 on RARS's tracks.
    pub friction: f64,
    /// Rolling resistance of the road as a share of the load, added to an engine car's own.
    pub rolling_resistance: f64,
    /// The height of the centre line at the start and at the end, m. Only engine cars feel it.
    pub height: [f64; 2],
    /// Banking at the start and at the end, rad, positive where the left edge is the higher. Only
    /// engine cars feel it.
    pub banking: [f64; 2],
    /// Index of the segment after it; at a fork, the one on the main route.
    pub next: u32,
    /// Index of the segment before it; where routes rejoin, the one on the main route.
    pub previous: u32,
    /// 0 on the main route, else one more than the index of its route.
    pub route: u32,
    /// Zero.
    pub reserved: u32,
}

/// An alternative to a part of the main route. A car takes it by driving on to it.
#[repr(C)]
#[cfg_attr(feature = "layout", derive(abi_stable::StableAbi))]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Route {
    /// Index of the first main segment that it replaces, at whose start it forks off.
    pub fork: u32,
    /// Index of the main segment at whose start it rejoins; 0 if that is the end of the lap.
    pub rejoin: u32,
    /// Index of its own first segment.
    pub first: u32,
    /// The number of its segments, which follow each other in the list.
    pub count: u32,
}

/// A fixed box that cars can hit.
#[repr(C)]
#[cfg_attr(feature = "layout", derive(abi_stable::StableAbi))]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Obstacle {
    /// Position of its centre, m.
    pub x: f64,
    /// Position of its centre, m.
    pub y: f64,
    /// The direction of its length, rad, anticlockwise from x.
    pub heading: f64,
    /// Its length, m.
    pub length: f64,
    /// Its width, m.
    pub width: f64,
    /// The lap distance of its centre, m.
    pub distance: f64,
    /// From the centre line to its centre, m, positive to the left.
    pub offset: f64,
    /// Index of the segment that it stands on.
    pub segment: u32,
    /// That segment's `route`.
    pub route: u32,
}

/// The pit lane, beside the main route. Places are lap distances, m, from 0 up to the track's
/// length; the lane may run across the line.
#[repr(C)]
#[cfg_attr(feature = "layout", derive(abi_stable::StableAbi))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pits {
    /// Where cars turn in. A request for a stop is accepted in the 30.48 m after it.
    pub entry: f64,
    /// Where the boxes begin.
    pub lane_start: f64,
    /// Where the boxes end.
    pub lane_end: f64,
    /// Where cars turn back to the road.
    pub exit: f64,
    /// The speed in the lane, m/s; 0 on a track without pits.
    pub speed: f64,
    /// 1 if the lane is on the left, -1 if on the right.
    pub side: f64,
    /// From the edge of the road to the middle of the lane, m, positive.
    pub lane_offset: f64,
}

/// The track. Lap distance runs along the main route's centre line from the finish line. A track may
/// cross itself, and the end of a historic one may miss its start by some metres.
#[repr(C)]
#[cfg_attr(feature = "layout", derive(abi_stable::StableAbi))]
#[derive(Clone, Copy, Debug)]
pub struct Track {
    /// The size of this struct, bytes.
    pub size: u32,
    /// The number of segments on the main route, which come first in `segments`.
    pub main_count: u32,
    /// The name, such as "brands". Never null.
    pub name: *const c_char,
    /// The name of its file without the folder, such as "brands.trk". Never null.
    pub file_name: *const c_char,
    /// The length of a lap, m.
    pub length: f64,
    /// The `Segment`s. Like the routes and obstacles, empty when visibility is limited.
    pub segments: List,
    /// The alternative `Route`s.
    pub routes: List,
    /// The `Obstacle`s.
    pub obstacles: List,
    /// The pits.
    pub pits: Pits,
}
