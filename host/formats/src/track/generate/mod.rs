//! The track generator.
//!
//! A circuit is a [belt](belt) round pulleys, so it closes whatever they are. It starts as a plain
//! outline with a long home straight. [Features](features) are then worked into its other
//! straights, and each is kept only if the road stays clear of itself.

mod belt;
mod features;
mod outline;

use super::pits;
use belt::Belt;
use features::{Feature, Palette};
use race_api::math::Random;
use race_sim::Track;
use race_sim::track::{Layout, Piece};
use std::ops::RangeInclusive;

/// The lengths of lap that can be asked for, m.
pub const LENGTHS: RangeInclusive<f64> = 400.0..=25_000.0;
/// The widths of road that can be asked for, m.
pub const WIDTHS: RangeInclusive<f64> = 6.0..=50.0;
/// A lap is at least this many times as long as the road is wide.
const SLENDERNESS: f64 = 30.0;
/// The grass between two parts of the road, at least, m.
const GRASS: f64 = 16.0;
/// The circuits that are grown in search of one that has everything.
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
    Cramped(f64),
}

/// The road circuit of a seed: the track called `random`.
pub fn random(seed: u64) -> Track {
    generate(&Recipe { seed, ..Recipe::default() }).expect("the usual sizes are within the limits")
}

/// A track that closes exactly, stays clear of itself and has pits.
pub fn generate(recipe: &Recipe) -> Result<Track, RecipeError> {
    let mut random = Random::new(recipe.seed);
    let (length, width) = size(recipe, &mut random)?;
    let mut designer =
        Designer { random, palette: Palette::new(recipe.style, length, width), length };
    let belt = designer.best_circuit();
    let mirror = recipe.style != Style::Oval && designer.random.between(0.0, 1.0) < 0.6;
    let (scale, hand) = (length / belt.length(), if mirror { -1.0 } else { 1.0 });
    let piece = |(run, curvature): (f64, f64)| {
        Piece::road(
            run * scale,
            if curvature == 0.0 { 0.0 } else { hand * curvature / scale },
            width,
        )
    };
    let name = format!("{}-{}", recipe.style.name(), recipe.seed);
    let mut layout = Layout::new(&name, belt.pieces().map(piece).collect());
    layout.finish = (0.65 * layout.pieces[0].length).round();
    layout.grid_columns = (width / 8.0).clamp(2.0, 4.0) as u32;
    let build = |layout| Track::new(layout).expect("a belt has room for its road");
    layout.pits = Some(pits::default_for(&build(layout.clone())));
    Ok(build(layout))
}

fn size(recipe: &Recipe, random: &mut Random) -> Result<(f64, f64), RecipeError> {
    let ([shortest, longest], usual_width) = recipe.style.usual();
    let usual_length = (random.between(shortest, longest) / 10.0).round() * 10.0;
    let length =
        recipe.length.unwrap_or(usual_length.max(SLENDERNESS * recipe.width.unwrap_or(0.0)));
    let width = recipe.width.unwrap_or(usual_width.min((length / 50.0).floor().max(10.0)));
    if !WIDTHS.contains(&width) {
        Err(RecipeError::Width)
    } else if !LENGTHS.contains(&length) {
        Err(RecipeError::Length)
    } else if length < SLENDERNESS * width {
        Err(RecipeError::Cramped(SLENDERNESS * width))
    } else {
        Ok((length, width))
    }
}

struct Designer {
    random: Random,
    palette: Palette,
    /// The length that is wanted, m.
    length: f64,
}

impl Designer {
    fn best_circuit(&mut self) -> Belt {
        let mut best = self.circuit();
        for _ in 1..CIRCUITS {
            if best.0 == 0.0 {
                break;
            }
            best = std::cmp::min_by(best, self.circuit(), |a, b| a.0.total_cmp(&b.0));
        }
        best.1
    }

    /// A circuit about as long as is wanted and not much longer, and by how much it disappoints.
    fn circuit(&mut self) -> (f64, Belt) {
        let mut belt = outline::draw(&mut self.random, &self.palette, self.length);
        if self.palette.style == Style::Oval {
            return (0.0, belt);
        }
        for _ in 0..SHAPE_TRIES {
            if belt.length() > 0.95 * self.length {
                break;
            }
            let feature = self.palette.shaping(&mut self.random);
            self.work_in(feature, &mut belt);
        }
        let mut missing = 0.0;
        for feature in self.palette.details(&mut self.random, self.length) {
            if !(0..DETAIL_TRIES).any(|_| self.work_in(feature, &mut belt)) {
                missing += 0.05;
            }
        }
        (self.palette.disappointment(&belt, self.length) + (missing - 0.1_f64).max(0.0), belt)
    }

    /// Whether the feature fitted where it was tried.
    fn work_in(&mut self, feature: Feature, belt: &mut Belt) -> bool {
        let changed = self.palette.apply(feature, belt, &mut self.random).filter(|changed| {
            changed.length() <= 1.03 * self.length
                && changed.keeps_home_straight(belt)
                && changed.is_clear(self.palette.width + GRASS)
        });
        changed.map(|changed| *belt = changed).is_some()
    }
}
