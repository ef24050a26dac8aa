//! Whether a driver calls functions of the system's libm whose results differ between machines.

use super::{Finding, Verdict};
use race_plugins::{Entry, System};

/// The functions that no standard requires to be correctly rounded. Their last bits depend on the
/// library's version and on the processor. Exact ones, such as `sqrt` and `fmod`, are not here.
const INEXACT: &str = "sin cos tan sincos asin acos atan atan2 sinh cosh tanh asinh acosh atanh \
    sinpi cospi tanpi asinpi acospi atanpi atan2pi exp exp2 exp10 expm1 exp2m1 exp10m1 \
    log log2 log10 log1p logp1 log2p1 log10p1 pow pow10 pown powr rootn rsqrt compoundn cbrt hypot \
    erf erfc gamma lgamma tgamma j0 j1 jn y0 y1 yn \
    cabs carg csqrt cexp clog clog10 cpow csin ccos ctan casin cacos catan \
    csinh ccosh ctanh casinh cacosh catanh";

/// What follows a name in its forms for other types of number.
const TYPE_SUFFIXES: [&str; 8] = ["", "f", "l", "f32", "f32x", "f64", "f64x", "f128"];

pub fn check(entry: &Entry) -> Finding {
    let imported = entry.imported_functions();
    let mut names: Vec<_> =
        imported.iter().map(String::as_str).filter(|it| is_inexact(it)).collect();
    names.sort_unstable();
    if names.is_empty() && System::of_contents(entry.bytes()) == Some(System::Windows) {
        let cause = "a DLL may hold its own copy of the system's maths, where calls cannot be seen";
        return (Verdict::Skip, cause.into());
    }
    if names.is_empty() {
        return (Verdict::Pass, "it calls nothing whose result depends on the machine".into());
    }
    let risk = "whose last bits differ between machines, so its races may not repeat on another";
    (Verdict::Warn, format!("it calls the system's {}, {risk}", names.join(", ")))
}

fn is_inexact(symbol: &str) -> bool {
    // Compilers also call forms such as `__exp_finite`, and `_ZGVbN2v_sin` for vectors.
    let vector = symbol.strip_prefix("_ZGV").and_then(|rest| rest.split_once('_'));
    let name = vector.map_or(symbol, |(_, name)| name).trim_start_matches("__");
    let name = name.trim_end_matches("_finite").trim_end_matches("_r");
    let mut suffixes = INEXACT.split(' ').filter_map(|known| name.strip_prefix(known));
    suffixes.any(|suffix| TYPE_SUFFIXES.contains(&suffix))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_an_inexact_function_counts_and_no_exact_one() {
        for name in ["sin", "sincosf", "powl", "erf", "lgammaf_r", "__exp_finite", "_ZGVbN2v_cos"] {
            assert!(is_inexact(name), "{name}");
        }
        for name in "sqrt sqrtf fabs fmod floor fmin fmax fma logb ldexp frexp login".split(' ') {
            assert!(!is_inexact(name), "{name}");
        }
    }
}
