//! Numbers as SCR's server writes them.

use std::fmt::Write;

/// Significant digits.
const DIGITS: usize = 6;

/// Appends a number as C's `%g` writes a 32-bit float: six significant digits, no trailing zeros, and
/// an exponent if it is very small or large.
pub(super) fn push_number(out: &mut String, value: f64) {
    let value = value as f32;
    if value.fract() == 0.0 && value.abs() < 1e6 || !value.is_finite() {
        return push(out, format_args!("{}", value as i32));
    }
    // The digits come from the form `d.ddddde-x`, which is written in place and then replaced.
    let start = out.len() + usize::from(value < 0.0);
    push(out, format_args!("{value:.*e}", DIGITS - 1));
    let exponent: i32 = out[start + DIGITS + 2..].parse().expect("it was just written");
    out.truncate(start + DIGITS + 1);
    let is_plain = (-4..DIGITS as i32).contains(&exponent);
    if is_plain {
        out.remove(start + 1);
        match usize::try_from(exponent) {
            Ok(places) => out.insert(start + 1 + places, '.'),
            Err(_) => out.insert_str(start, &"0.000"[..(1 - exponent) as usize]),
        }
    }
    out.truncate(out.trim_end_matches('0').trim_end_matches('.').len());
    if !is_plain {
        push(out, format_args!("e{exponent:+03}"));
    }
}

fn push(out: &mut String, text: std::fmt::Arguments) {
    out.write_fmt(text).expect("a string takes any text");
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
}
