//! The plain shapes that circuits start from. All turn only left.

use super::Style;
use super::circuit::{Circle, Circuit};
use super::features::Sizes;
use race_api::math::Random;

const ATTEMPTS: usize = 60;

/// An outline for a lap of this length: all of it for an oval, else with room left for features.
pub(super) fn draw(random: &mut Random, sizes: &Sizes, length: f64) -> Circuit {
    // A short lap gives more of itself to the home straight, which must hold the pits.
    let home_straight = (0.14 * length).clamp((0.2 * length).min(220.0), 700.0);
    let attempt = |_| {
        let (corners, share, home_straight) = match sizes.style {
            Style::Oval => (oval(random), 1.0, 0.0),
            Style::Road => (road(random, sizes), random.between(0.62, 0.8), home_straight),
            Style::Street => (street(random, sizes), random.between(0.66, 0.84), home_straight),
        };
        let circuit = of_length(&corners, share * length, sizes.tightest())?;
        let is_clear = circuit.is_clear(sizes.width + super::GRASS);
        (is_clear && circuit.legs[0].straight >= home_straight).then_some(circuit)
    };
    (0..ATTEMPTS).find_map(attempt).unwrap_or_else(|| two_hairpins(0.85 * length, sizes.tightest()))
}

/// Two straights between two hairpins, which fits even the shortest lap with the widest road.
fn two_hairpins(length: f64, radius: f64) -> Circuit {
    let circle = |x| Circle { centre: [x, 0.0], radius };
    let straight = length / 2.0 - std::f64::consts::PI * radius;
    Circuit::around(&[circle(straight), circle(0.0)]).expect("a lap is longer than two hairpins")
}

/// The centre of a bend, in lengths of the home straight, which runs from the last to the first.
struct Corner {
    centre: [f64; 2],
    radius: Radius,
}

#[derive(Clone, Copy)]
enum Radius {
    Metres(f64),
    /// In lengths of the home straight.
    Share(f64),
}

/// The circuit around `corners`, spread out until it has this length.
fn of_length(corners: &[Corner], length: f64, tightest: f64) -> Option<Circuit> {
    let spread = |scale: f64| {
        let circle = |corner: &Corner| Circle {
            centre: corner.centre.map(|coordinate| coordinate * scale),
            radius: match corner.radius {
                Radius::Metres(metres) => metres,
                Radius::Share(share) => tightest.max(share * scale),
            },
        };
        Circuit::around(&corners.iter().map(circle).collect::<Vec<_>>())
    };
    let mut scale = length / 3.0;
    for _ in 0..8 {
        scale *= length / spread(scale)?.length();
    }
    spread(scale).filter(|circuit| circuit.length() < 1.02 * length)
}

fn oval(random: &mut Random) -> Vec<Corner> {
    let end = random.between(0.16, 0.36);
    let other_end =
        end * if random.between(0.0, 1.0) < 0.5 { 1.0 } else { random.between(0.6, 0.9) };
    let corner = |x, y, radius| Corner { centre: [x, y], radius: Radius::Share(radius) };
    let (first, last) = (corner(1.0, end, end), corner(0.0, other_end, other_end));
    match random.bits() % 5 {
        0 => vec![first, last],
        // A dogleg or a long curve in the back straight.
        1 | 2 => {
            let (radius, bulge) = (random.between(0.4, 0.9), random.between(0.07, 0.2));
            let top = end + other_end + bulge;
            vec![first, corner(random.between(0.4, 0.6), top - radius, radius), last]
        }
        // A triangle.
        3 => {
            let [a, b, c] = [0.6, 0.7, 0.5].map(|share| share * end * random.between(0.8, 1.2));
            let apex = corner(random.between(0.2, 0.6), random.between(0.45, 0.7), b);
            vec![corner(1.0, a, a), apex, corner(0.0, c, c)]
        }
        // Four corners.
        _ => {
            let (radius, inset) = (0.8 * end, random.between(-0.1, 0.25).max(0.0));
            let top = radius + random.between(0.12, 0.26);
            let places = [[1.0, radius], [1.0 - inset, top], [inset, top], [0.0, radius]];
            places.map(|[x, y]| corner(x, y, radius)).into()
        }
    }
}

fn road(random: &mut Random, sizes: &Sizes) -> Vec<Corner> {
    let right = [random.between(0.7, 1.9), random.between(0.25, 1.0)];
    let left = [random.between(-0.9, 0.3), random.between(0.3, 1.2)];
    let middle = [random.between(0.0, 1.0), random.between(0.7, 1.4)];
    let places = match random.bits() % 4 {
        0 => vec![[1.0, 0.0], [left[0], middle[1]], [0.0, 0.0]],
        1 | 2 => vec![[1.0, 0.0], right, left, [0.0, 0.0]],
        _ => vec![[1.0, 0.0], right, middle, left, [0.0, 0.0]],
    };
    let corner = |centre| Corner { centre, radius: Radius::Metres(sizes.any_bend(random)) };
    places.into_iter().map(corner).collect()
}

fn street(random: &mut Random, sizes: &Sizes) -> Vec<Corner> {
    let depth = random.between(0.3, 0.9);
    let mut overhang =
        || if random.bits().is_multiple_of(2) { 0.0 } else { random.between(-0.3, 0.7) };
    let places = [[1.0, 0.0], [1.0 + overhang(), depth], [-overhang(), depth], [0.0, 0.0]];
    let radius = Radius::Metres(sizes.slow(random));
    places.map(|centre| Corner { centre, radius }).into()
}
