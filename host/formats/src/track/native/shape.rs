//! From the keys of a straight, an arc or a spiral to pieces of constant curvature.

use super::schema::Stretch;

/// A spiral is laid as arcs of about this many degrees, and at least `SPIRAL_ARCS` of them.
const SPIRAL_STEP: f64 = 10.0;
const SPIRAL_ARCS: usize = 4;

fn arcs(degrees: f64) -> usize {
    SPIRAL_ARCS.max((degrees / SPIRAL_STEP) as usize)
}

/// A segment's length, and the curvatures of the equally long pieces that it is laid as.
pub(super) fn shape(keys: &Stretch) -> Result<(f64, Vec<f64>), &'static str> {
    let (degrees, hand, radius) = match (keys.straight, keys.left, keys.right, keys.radius) {
        (Some(length), None, None, None) if length > 0.0 && length.is_finite() => {
            return Ok((length, vec![0.0]));
        }
        (Some(_), None, None, None) => return Err("a straight's length must be above zero"),
        (Some(_), None, None, Some(_)) => return Err("a straight has no `radius`"),
        (None, Some(degrees), None, radius) => (degrees, 1.0, radius),
        (None, None, Some(degrees), radius) => (degrees, -1.0, radius),
        _ => return Err("a segment needs exactly one of `straight`, `left` and `right`"),
    };
    let radius = radius.ok_or("a bend needs a `radius`")?;
    let radii = [radius.from.unwrap_or(radius.to), radius.to];
    if !(degrees > 0.0 && degrees <= 360.06) {
        return Err("a bend turns through more than 0 and up to 360 degrees");
    }
    if !radii.iter().all(|radius| *radius > 0.0) || radii == [f64::INFINITY; 2] {
        return Err("a radius must be above zero, and only one end of a spiral may have `inf`");
    }
    let [first, last] = radii.map(|radius| hand / radius);
    let count = if first == last { 1 } else { arcs(degrees) };
    let curvature = |index| first + (last - first) * (index as f64 + 0.5) / count as f64;
    Ok((2.0 * degrees.to_radians() / (first + last).abs(), (0..count).map(curvature).collect()))
}
