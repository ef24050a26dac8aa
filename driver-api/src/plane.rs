//! Vectors in the plane.

#[inline(always)]
pub fn dot(a: [f64; 2], b: [f64; 2]) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

/// Positive if `b` points to the left of `a`.
#[inline(always)]
pub fn cross(a: [f64; 2], b: [f64; 2]) -> f64 {
    a[0] * b[1] - a[1] * b[0]
}

#[inline(always)]
pub fn length(vector: [f64; 2]) -> f64 {
    dot(vector, vector).sqrt()
}

/// The vector from one point to another.
#[inline(always)]
pub fn between(from: [f64; 2], to: [f64; 2]) -> [f64; 2] {
    [to[0] - from[0], to[1] - from[1]]
}

/// `from` plus `amount` times `direction`.
#[inline(always)]
pub fn moved(from: [f64; 2], direction: [f64; 2], amount: f64) -> [f64; 2] {
    [from[0] + direction[0] * amount, from[1] + direction[1] * amount]
}
