//! Making entrants of drivers.

use race_formats::{FileError, car};
use race_plugins::Entry;
use race_sim::Entrant;
use std::path::Path;

/// For cars whose driver has no colour, or whose colour is taken.
const PALETTE: [u32; 16] = [
    0xe6194b, 0x3cb44b, 0xffe119, 0x4f7dff, 0xf58231, 0xb04fe0, 0x42d4f4, 0xf032e6, 0xbfef45,
    0xfabed4, 0x469990, 0xdcbeff, 0xb5793a, 0xfffac8, 0xaaffc3, 0xffd8b1,
];

/// A driver's place on the grid of a track, and the driver, with its car setups applied: its own,
/// and then the `file` that the user named.
pub fn fitted(
    entry: &Entry,
    car: &car::Loaded,
    track: &str,
    file: Option<&Path>,
) -> Result<(Entrant, Entry), FileError> {
    let wanted =
        car::setup::Entry { driver: entry.stem(), data_folder: entry.data_folder(), file, track };
    let tuned = car::setup::apply(car, &wanted)?;
    Ok((entry.entrant(tuned.car), entry.clone().with_setup(tuned.private)))
}

/// Gives every car a colour of its own, for as long as the palette lasts.
pub fn paint(entrants: &mut [Entrant]) {
    let mut taken: Vec<u32> = vec![0];
    let wanted: Vec<u32> = entrants.iter().map(|entrant| entrant.colour).collect();
    let unlike = |a: u32, b: u32| {
        a.to_le_bytes().into_iter().zip(b.to_le_bytes()).any(|(a, b)| a.abs_diff(b) > 48)
    };
    let distinct =
        PALETTE.into_iter().filter(|&colour| wanted.iter().all(|&own| unlike(own, colour)));
    let mut spare = distinct.chain(PALETTE.into_iter().cycle());
    for entrant in entrants {
        if taken.contains(&entrant.colour) {
            entrant.colour = spare.next().unwrap_or_default();
        }
        taken.push(entrant.colour);
    }
}
