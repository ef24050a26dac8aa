//! The host's storage for what a driver sees.

use crate::abi::{MAX_NEARBY, Nearby, RANGE_FINDERS, ROAD_POINTS, RoadPoint, Situation, Span};
use std::mem::offset_of;

/// A situation with the arrays that follow it. It holds no pointer, so it can be copied to another
/// process as it is. A host passes drivers a pointer to the whole, cast to one to the situation.
#[repr(C)]
#[derive(Clone, Debug, PartialEq)]
pub struct Cockpit {
    /// The situation, whose spans say how much of each array is in use.
    pub situation: Situation,
    /// Room for the nearby cars.
    pub nearby: [Nearby; MAX_NEARBY],
    /// Room for the range finders' readings, m.
    pub ranges: [f64; RANGE_FINDERS],
    /// Room for the road in sight.
    pub road: [RoadPoint; ROAD_POINTS],
}

impl Cockpit {
    /// The nearby cars in use.
    #[inline]
    pub fn nearby(&self) -> &[Nearby] {
        &self.nearby[..MAX_NEARBY.min(self.situation.nearby.count as usize)]
    }

    /// The range finders' readings, if they were asked for.
    #[inline]
    pub fn ranges(&self) -> &[f64] {
        &self.ranges[..RANGE_FINDERS.min(self.situation.ranges.count as usize)]
    }

    /// The road in sight, if visibility is limited.
    #[inline]
    pub fn road(&self) -> &[RoadPoint] {
        &self.road[..ROAD_POINTS.min(self.situation.road.count as usize)]
    }
}

impl Default for Cockpit {
    /// All zero but for the size, and the places and strides of the arrays.
    fn default() -> Cockpit {
        fn span<T>(offset: usize) -> Span {
            Span { count: 0, stride: size_of::<T>() as u32, offset: offset as u64 }
        }
        Cockpit {
            situation: Situation {
                size: size_of::<Situation>() as u32,
                nearby: span::<Nearby>(offset_of!(Cockpit, nearby)),
                ranges: span::<f64>(offset_of!(Cockpit, ranges)),
                road: span::<RoadPoint>(offset_of!(Cockpit, road)),
                ..Situation::default()
            },
            nearby: Default::default(),
            ranges: Default::default(),
            road: [RoadPoint::default(); ROAD_POINTS],
        }
    }
}
