//! What a Rust driver sees in a tick.

use crate::{Cockpit, Host, Items, Nearby, Rival, RoadPoint, Situation};
use std::ops::Deref;

/// The [`Situation`], whose fields it has as its own, with the arrays and services that go with it.
pub struct View<'a> {
    pub(crate) situation: &'a Situation,
    pub(crate) nearby: Items<'a, Nearby>,
    pub(crate) ranges: Items<'a, f64>,
    pub(crate) road: Items<'a, RoadPoint>,
    pub(crate) field: Items<'a, Rival>,
    pub(crate) host: Host<'a>,
}

impl<'a> View<'a> {
    /// A view with no host behind it, for tests and for drivers that are not plugins.
    #[inline]
    pub fn new(cockpit: &'a Cockpit, field: &'a [Rival]) -> View<'a> {
        View {
            situation: &cockpit.situation,
            nearby: cockpit.nearby().into(),
            ranges: cockpit.ranges().into(),
            road: cockpit.road().into(),
            field: field.into(),
            host: Host::ABSENT,
        }
    }

    /// The cars close ahead or, with side vision, alongside; nearest first.
    #[inline]
    pub fn nearby(&self) -> Items<'a, Nearby> {
        self.nearby.clone()
    }

    /// The distances to the edge of the road, m, from right to left, once the controls have asked.
    #[inline]
    pub fn ranges(&self) -> Items<'a, f64> {
        self.ranges.clone()
    }

    /// The road in sight, when visibility is limited.
    #[inline]
    pub fn road(&self) -> Items<'a, RoadPoint> {
        self.road.clone()
    }

    /// Every car by index, for a driver with the flag [`WATCHES_FIELD`](crate::abi::WATCHES_FIELD).
    #[inline]
    pub fn field(&self) -> Items<'a, Rival> {
        self.field.clone()
    }

    /// The log, debug drawing and stored data.
    pub fn host(&self) -> Host<'a> {
        self.host
    }
}

impl Deref for View<'_> {
    type Target = Situation;

    #[inline]
    fn deref(&self) -> &Situation {
        self.situation
    }
}
