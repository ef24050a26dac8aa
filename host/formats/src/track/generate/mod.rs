//! The track generator.
//!
//! A [circuit](circuit) is a list of circles joined by their tangents, so it always closes. It starts
//! as a plain outline with a long home straight. [Features](features) are then added to its other
//! straights, and each is kept only if the road stays clear of itself.

mod circuit;
mod features;
mod outline;

use super::pits;
use circuit::Circuit;
use features::{Feature, Sizes};
use race_api::math::Random;
use race_sim::Track;
use race_sim::track::{Layout, Piece};
use std::ops::RangeInclusive;

/// The lengths of lap that can be asked for, m.
pub const LENGTHS: RangeInclusive<f64> = 400.0..=25_000.0;
/// The widths of road that can be asked for, m.
pub const WIDTHS: RangeInclusive<f64> = 6.0..=50.0;
/// A lap is at least this many times as long as the road is wide.
const MIN_LENGTH_PER_WIDTH: f64 = 30.0;
/// The grass between two parts of the road, at least, m.
const GRASS: f64 = 16.0;
/// The most circuits that are made, of which the best is taken.
const CIRCUITS: usize = 12;
/// How often the features that shape a circuit are tried, and how often each detail.
const SHAPE_TRIES: usize = 400;
const DETAIL_TRIES: usize = 12;

/// The kinds of circuit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    /// Two to four left turns.
    Oval,
    /// Straights, hairpins, esses and sweepers.
    #[default]
    Road,
    /// Square corners and chicanes between city blocks.
    Street,
}

impl Style {
    /// All of them.
    pub const ALL: [Style; 3] = [Style::Oval, Style::Road, Style::Street];

    /// Such as "road".
    pub fn name(self) -> &'static str {
        ["oval", "road", "street"][self as usize]
    }

    /// The shortest and the longest usual lap, and the usual width, m.
    fn usual(self) -> ([f64; 2], f64) {
        match self {
            Style::Oval => ([1200.0, 3600.0], 24.0),
            Style::Road => ([3000.0, 5200.0], 18.0),
            Style::Street => ([2200.0, 3600.0], 14.0),
        }
    }
}

/// What to generate. The same recipe gives the same track on every machine.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Recipe {
    /// Decides all that is not asked for.
    pub seed: u64,
    /// The kind of circuit.
    pub style: Style,
    /// The length of a lap, m, within [`LENGTHS`].
    pub length: Option<f64>,
    /// The width of the road, m, within [`WIDTHS`].
    pub width: Option<f64>,
}

/// Why a recipe gives no track.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum RecipeError {
    /// The length is not within [`LENGTHS`].
    #[error("the length must be from {} to {} m", LENGTHS.start(), LENGTHS.end())]
    Length,
    /// The width is not within [`WIDTHS`].
    #[error("the width must be from {} to {} m", WIDTHS.start(), WIDTHS.end())]
    Width,
    /// The road is too wide for so short a lap.
    #[error("a road this wide needs a lap of at least {0} m")]
    TooShortForWidth(f64),
}

/// The road circuit of a seed: the track called `random`.
pub fn random(seed: u64) -> Track {
    generate(&Recipe { seed, ..Recipe::default() }).expect("the usual sizes are within the limits")
}

/// A track that closes exactly, stays clear of itself and has pits.
pub fn generate(recipe: &Recipe) -> Result<Track, RecipeError> {
    let mut random = Random::new(recipe.seed);
    let (length, width) = size(recipe, &mut random)?;
    let mut generator =
        Generator { random, sizes: Sizes::new(recipe.style, length, width), length };
    let circuit = generator.best_circuit();
    let mirror = recipe.style != Style::Oval && generator.random.between(0.0, 1.0) < 0.6;
    let (scale, direction) = (length / circuit.length(), if mirror { -1.0 } else { 1.0 });
    let piece = |(run, curvature): (f64, f64)| {
        Piece::road(
            run * scale,
            if curvature == 0.0 { 0.0 } else { direction * curvature / scale },
            width,
        )
    };
    let name = format!("{}-{}", recipe.style.name(), recipe.seed);
    let mut layout = Layout::new(&name, circuit.pieces().map(piece).collect());
    layout.finish = (0.65 * layout.pieces[0].length).round();
    layout.grid_columns = (width / 8.0).clamp(2.0, 4.0) as u32;
    let build = |layout| Track::new(layout).expect("a circuit has room for its road");
    layout.pits = Some(pits::default_for(&build(layout.clone())));
    Ok(build(layout))
}

fn size(recipe: &Recipe, random: &mut Random) -> Result<(f64, f64), RecipeError> {
    let ([shortest, longest], usual_width) = recipe.style.usual();
    let usual_length = (random.between(shortest, longest) / 10.0).round() * 10.0;
    let length = recipe
        .length
        .unwrap_or(usual_length.max(MIN_LENGTH_PER_WIDTH * recipe.width.unwrap_or(0.0)));
    let width = recipe.width.unwrap_or(usual_width.min((length / 50.0).floor().max(10.0)));
    if !WIDTHS.contains(&width) {
        Err(RecipeError::Width)
    } else if !LENGTHS.contains(&length) {
        Err(RecipeError::Length)
    } else if length < MIN_LENGTH_PER_WIDTH * width {
        Err(RecipeError::TooShortForWidth(MIN_LENGTH_PER_WIDTH * width))
    } else {
        Ok((length, width))
    }
}

struct Generator {
    random: Random,
    sizes: Sizes,
    /// The length that is wanted, m.
    length: f64,
}

impl Generator {
    fn best_circuit(&mut self) -> Circuit {
        let mut best = self.candidate();
        for _ in 1..CIRCUITS {
            if best.0 == 0.0 {
                break;
            }
            best = std::cmp::min_by(best, self.candidate(), |a, b| a.0.total_cmp(&b.0));
        }
        best.1
    }

    /// A circuit about as long as is wanted and not much longer, and its penalty.
    fn candidate(&mut self) -> (f64, Circuit) {
        let mut circuit = outline::draw(&mut self.random, &self.sizes, self.length);
        if self.sizes.style == Style::Oval {
            return (0.0, circuit);
        }
        for _ in 0..SHAPE_TRIES {
            if circuit.length() > 0.95 * self.length {
                break;
            }
            let feature = self.sizes.shaping(&mut self.random);
            self.try_add(feature, &mut circuit);
        }
        let mut missing = 0.0;
        for feature in self.sizes.details(&mut self.random, self.length) {
            if !(0..DETAIL_TRIES).any(|_| self.try_add(feature, &mut circuit)) {
                missing += 0.05;
            }
        }
        (self.sizes.penalty(&circuit, self.length) + (missing - 0.1_f64).max(0.0), circuit)
    }

    /// Whether the feature fitted where it was tried.
    fn try_add(&mut self, feature: Feature, circuit: &mut Circuit) -> bool {
        let changed = self.sizes.apply(feature, circuit, &mut self.random).filter(|changed| {
            changed.length() <= 1.03 * self.length
                && changed.keeps_home_straight(circuit)
                && changed.is_clear(self.sizes.width + GRASS)
        });
        changed.map(|changed| *circuit = changed).is_some()
    }
}
