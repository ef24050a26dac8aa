//! A race that is ready to start, as plain data.

use race_plugins::{Driver, Entry};
use race_sim::RaceSpec;

/// For cars whose driver has no colour, or whose colour is taken.
const PALETTE: [u32; 16] = [
    0xe6194b, 0x3cb44b, 0xffe119, 0x4f7dff, 0xf58231, 0xb04fe0, 0x42d4f4, 0xf032e6, 0xbfef45,
    0xfabed4, 0x469990, 0xdcbeff, 0xb5793a, 0xfffac8, 0xaaffc3, 0xffd8b1,
];

/// A race with its drivers. [`Field::grid`](crate::Field::grid) makes one.
#[derive(Clone, Debug)]
pub struct Grid {
    /// The race.
    pub spec: RaceSpec,
    /// One for each of its entrants.
    pub drivers: Vec<Driver>,
}

impl Grid {
    /// The plugins, in grid order.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.drivers.iter().filter_map(Driver::entry)
    }

    /// The same race with only these cars, in this order.
    pub fn with_cars(&self, cars: &[usize]) -> Grid {
        let entrants = cars.iter().map(|&car| self.spec.entrants[car].clone()).collect();
        Grid {
            spec: RaceSpec { entrants, track: self.spec.track.clone(), ..self.spec },
            drivers: cars.iter().map(|&car| self.drivers[car].clone()).collect(),
        }
    }

    /// Gives every car a colour of its own, for as long as the palette lasts.
    pub(crate) fn with_distinct_colours(mut self) -> Grid {
        let mut taken: Vec<u32> = vec![0];
        let wanted: Vec<u32> = self.spec.entrants.iter().map(|entrant| entrant.colour).collect();
        let unlike = |a: u32, b: u32| {
            a.to_le_bytes().into_iter().zip(b.to_le_bytes()).any(|(a, b)| a.abs_diff(b) > 48)
        };
        let distinct =
            PALETTE.into_iter().filter(|&colour| wanted.iter().all(|&own| unlike(own, colour)));
        let mut spare = distinct.chain(PALETTE.into_iter().cycle());
        for entrant in &mut self.spec.entrants {
            if taken.contains(&entrant.colour) {
                entrant.colour = spare.next().unwrap_or_default();
            }
            taken.push(entrant.colour);
        }
        self
    }
}
