//! The units that a number may carry.

use std::f64::consts::PI;

/// The factor that takes `unit` to SI, if every part of it is known. A `.` multiplies, all after the
/// first `/` divides, and a final `2` squares. Litres stay litres, as TORCS has it.
pub fn factor(unit: &str) -> Option<f64> {
    let (above, below) = unit.split_once('/').unwrap_or((unit, ""));
    Some(product(above)? / product(below)?)
}

fn product(units: &str) -> Option<f64> {
    let power = |unit: &str| match unit.strip_suffix('2') {
        Some(base) => simple(base).map(|factor| factor * factor),
        None => simple(unit),
    };
    units.split(['.', '/']).map(power).product()
}

fn simple(unit: &str) -> Option<f64> {
    const POUND: f64 = 0.453_592_37;
    Some(match unit.trim() {
        "" | "m" | "kg" | "s" | "rad" | "Pa" | "N" | "Nm" | "l" | "litre" | "ch" => 1.0,
        "km" | "kPa" => 1e3,
        "MPa" => 1e6,
        "cm" | "%" | "percent" => 0.01,
        "mm" => 0.001,
        // TORCS's foot is a micrometre too long, and its tracks close with that one.
        "ft" | "feet" => 0.304_801,
        "in" | "inch" | "inches" => 0.0254,
        "lb" | "lbs" => POUND,
        "lbf" => POUND * 9.806_65,
        "slug" | "slugs" => 14.594_845_46,
        "deg" => PI / 180.0,
        "rpm" | "RPM" => PI / 30.0,
        "psi" | "PSI" => 6894.76,
        "mph" | "MPH" => 0.447_04,
        "h" | "hour" | "hours" => 3600.0,
        "day" | "days" => 86_400.0,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_multiply_divide_and_square() {
        let cases = [("cm2", 1e-4), ("km/h", 1.0 / 3.6), ("kg.m2", 1.0), ("lbs/in/s", 17.857_967)];
        for (unit, expected) in cases {
            assert!((factor(unit).unwrap() / expected - 1.0).abs() < 1e-7, "{unit}");
        }
        assert_eq!(factor("furlong/h"), None);
    }
}
