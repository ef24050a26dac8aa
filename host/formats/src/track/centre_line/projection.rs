//! From longitude and latitude to metres east and north of a line's own centre.

use super::Point;
use crate::FileError;
use race_api::math::{atan2, hypot, sin_cos};
use std::path::Path;

/// The ellipsoid of WGS 84: the radius of the equator, m, and the square of the eccentricity.
const RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 6.694_379_990_14e-3;
/// The furthest that a point may be from the centre, m. Lengths there are 0.1% short.
const MAX_DISTANCE: f64 = 300_000.0;
/// The greatest size of a height, m.
const MAX_HEIGHT: f64 = 20_000.0;

/// The place on the ellipsoid, in metres from the centre of the Earth.
fn in_space([longitude, latitude]: [f64; 2]) -> [f64; 3] {
    let (sin_lon, cos_lon) = sin_cos(longitude.to_radians());
    let (sin_lat, cos_lat) = sin_cos(latitude.to_radians());
    let radius = RADIUS / (1.0 - ECCENTRICITY_SQUARED * sin_lat * sin_lat).sqrt();
    let from_axis = radius * cos_lat;
    [from_axis * cos_lon, from_axis * sin_lon, radius * (1.0 - ECCENTRICITY_SQUARED) * sin_lat]
}

/// The straight distance between two places given in degrees, m.
pub(super) fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    chord(in_space(a), in_space(b))
}

fn chord(a: [f64; 3], b: [f64; 3]) -> f64 {
    hypot(hypot(b[0] - a[0], b[1] - a[1]), b[2] - a[2])
}

/// Refuses a point that is no place on the Earth.
pub(super) fn check(path: &Path, point: &Point) -> Result<(), FileError> {
    let [longitude, latitude] = point.at;
    let cause = if !(longitude.abs() <= 360.0 && latitude.abs() <= 90.0) {
        format!(
            "{longitude:?} and {latitude:?} are no longitude and latitude; check their order, and \
             that they are in degrees of WGS 84 (EPSG:4326)"
        )
    } else if point.height.is_some_and(|height| height.is_nan() || height.abs() > MAX_HEIGHT) {
        "the height must be within 20 km of sea level".into()
    } else {
        return Ok(());
    };
    Err(point.place.error(path, cause))
}

/// Puts points on the plane that touches the Earth at their centre, and multiplies x and y by `scale`.
pub(super) fn project(path: &Path, points: &mut Vec<Point>, scale: f64) -> Result<(), FileError> {
    points.iter().try_for_each(|point| check(path, point))?;
    // A logger writes zeros until it has found its satellites.
    if points.iter().any(|point| point.at[0].abs() + point.at[1].abs() > 5.0) {
        points.retain(|point| point.at != [0.0; 2]);
    }
    let places: Vec<_> = points.iter().map(|point| in_space(point.at)).collect();
    let centre =
        [0, 1, 2].map(|axis| places.iter().map(|it| it[axis]).sum::<f64>() / places.len() as f64);
    let distances = places.iter().map(|place| chord(*place, centre)).zip(points.iter());
    if let Some((furthest, point)) = distances.max_by(|a, b| a.0.total_cmp(&b.0))
        && furthest > MAX_DISTANCE
    {
        let cause = format!(
            "this is {:.0} km from the centre of the line, and the limit is 300 km; remove it if \
             it is a false reading",
            furthest / 1000.0
        );
        return Err(point.place.error(path, cause));
    }
    let (sin_lon, cos_lon) = sin_cos(atan2(centre[1], centre[0]));
    let from_axis = hypot(centre[0], centre[1]);
    let (sin_lat, cos_lat) = sin_cos(atan2(centre[2], (1.0 - ECCENTRICITY_SQUARED) * from_axis));
    for (point, place) in points.iter_mut().zip(places) {
        let [x, y, z] = [0, 1, 2].map(|axis| place[axis] - centre[axis]);
        let (east, outward) = (y * cos_lon - x * sin_lon, x * cos_lon + y * sin_lon);
        point.at = [scale * east, scale * (z * cos_lat - outward * sin_lat)];
    }
    Ok(())
}
