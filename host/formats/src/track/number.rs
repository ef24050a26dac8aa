//! Numbers as track files hold them.

/// A number to twelve digits, which keeps a lap closed to a micrometre and hides the rounding
/// errors of converting units.
pub(super) fn number(value: f64) -> String {
    let rounded: f64 = format!("{value:.11e}").parse().unwrap_or(value);
    match rounded.abs() {
        0.0 => "0".into(),
        1e-6..1e15 => rounded.to_string(),
        _ => format!("{rounded:e}"),
    }
}
