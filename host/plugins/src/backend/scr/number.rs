//! Numbers as SCR's server writes them. A state has 74, and `format!` would take most of its time.

use std::ops::Range;

/// The sizes that have no exponent once they are rounded to six digits.
const PLAIN: Range<f64> = 0.000_099_999_95..999_999.5;

/// Appends a number as C's `%g` writes a 32-bit float: six significant digits, no trailing zeros, and
/// an exponent if it is very small or large. What is not finite is written as 0.
pub(super) fn push_number(out: &mut String, value: f64) {
    let value = f64::from(value as f32);
    if value == 0.0 || !value.is_finite() {
        return out.push('0');
    }
    if !PLAIN.contains(&value.abs()) {
        return out.push_str(&with_exponent(value));
    }
    if value < 0.0 {
        out.push('-');
    }
    // These products are exact: a 32-bit float times 10¹⁰ fits into 64 bits.
    let (mut scaled, mut decimals) = (value.abs(), 0);
    while scaled < 1e5 {
        (scaled, decimals) = (scaled * 10.0, decimals + 1);
    }
    let mut digits = scaled.round_ties_even() as u32;
    while decimals > 0 && digits.is_multiple_of(10) {
        (digits, decimals) = (digits / 10, decimals - 1);
    }
    push_digits(out, digits, decimals);
}

/// Appends digits, of which the last `decimals` stand after the point.
fn push_digits(out: &mut String, digits: u32, decimals: i32) {
    if digits >= 10 || decimals > 0 {
        push_digits(out, digits / 10, decimals - 1);
    }
    if decimals == 1 {
        out.push('.');
    }
    out.push(char::from(b'0' + (digits % 10) as u8));
}

fn with_exponent(value: f64) -> String {
    let text = format!("{value:.5e}");
    let (digits, exponent) = text.split_once('e').expect("the format has an exponent");
    let exponent: i32 = exponent.parse().expect("it is a whole number");
    format!("{}e{exponent:+03}", digits.trim_end_matches('0').trim_end_matches('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_written_as_printf_writes_them() {
        let written = [
            (-0.0, "0"),
            (200.0, "200"),
            (-0.982, "-0.982"),
            (942.477_796, "942.478"),
            (2032.5625, "2032.56"),
            (199.999_99, "200"),
            (100_000.5, "100000"),
            (-0.000_117_793_2, "-0.000117793"),
            (0.018, "0.018"),
            (0.000_099_999_99, "0.0001"),
            (1e-5, "1e-05"),
            (-1.234_567_8e-12, "-1.23457e-12"),
            (999_999.5, "1e+06"),
            (12_345_678.0, "1.23457e+07"),
        ];
        for (value, text) in written {
            let mut out = String::from("10.");
            push_number(&mut out, value);
            assert_eq!(&out[3..], text);
        }
    }

    #[test]
    fn any_number_is_rounded_as_the_standard_library_rounds_it() {
        let mut random = race_api::math::Random::new(1);
        for _ in 0..20_000 {
            let value = 10_f64.powf(random.between(-6.0, 7.0)) as f32;
            let mut out = String::new();
            push_number(&mut out, value.into());
            assert_eq!(out.parse::<f64>(), format!("{value:.5e}").parse(), "{value}");
        }
    }
}
