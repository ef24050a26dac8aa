//! One strip of one cell, as the few numbers from which its height follows.

use super::{Frame, Ground, Ramp, SIGN_OF_HAND, Spot};
use crate::lanes::{Column, Width};
use crate::track::Border;
use race_api::math::{Mask, Real, round};
use std::f64::consts::TAU;

/// An offset that no wheel reaches, m.
const ENDLESS: f64 = 1e12;

/// The ground around a point: of one point, or of one in each lane. A pair is a value at the middle
/// of the cell and its change in each metre along it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Patch<R> {
    pub frame: Frame<R>,
    /// The stretch of the cell in which it holds, m from the middle.
    pub stretch: [R; 2],
    /// The offsets of its right and left edge, m.
    pub edges: [[R; 2]; 2],
    /// The smooth height, continued to the centre line, m.
    pub height: [R; 2],
    /// The height gained in each metre to the left.
    pub tilt: [R; 2],
    /// The greatest height of a bump above that, m.
    pub amplitude: R,
    /// The phase of the bumps along the road, in waves.
    pub lengthways: [R; 2],
    /// Their phase across it at the centre line, and its change in each metre to the left. On a kerb
    /// this is instead the share of the way to its outer edge, with which the bumps grow.
    pub sideways: [R; 2],
    pub sideways_rate: R,
    /// 1 on a kerb, and otherwise 0.
    pub kerb: R,
    pub friction: R,
    pub rolling_resistance: R,
    /// The offsets between which nothing is solid nearby, m.
    pub clear: [R; 2],
}

/// Builds a patch from `$one!(FIELD)` for each of its numbers.
macro_rules! for_each_number {
    ($one:ident) => {
        Patch {
            frame: Frame {
                x: $one!(frame.x),
                y: $one!(frame.y),
                cos: $one!(frame.cos),
                sin: $one!(frame.sin),
                curvature: $one!(frame.curvature),
            },
            stretch: [$one!(stretch[0]), $one!(stretch[1])],
            edges: [
                [$one!(edges[0][0]), $one!(edges[0][1])],
                [$one!(edges[1][0]), $one!(edges[1][1])],
            ],
            height: [$one!(height[0]), $one!(height[1])],
            tilt: [$one!(tilt[0]), $one!(tilt[1])],
            amplitude: $one!(amplitude),
            lengthways: [$one!(lengthways[0]), $one!(lengthways[1])],
            sideways: [$one!(sideways[0]), $one!(sideways[1])],
            sideways_rate: $one!(sideways_rate),
            kerb: $one!(kerb),
            friction: $one!(friction),
            rolling_resistance: $one!(rolling_resistance),
            clear: [$one!(clear[0]), $one!(clear[1])],
        }
    };
}

impl Patch<Column> {
    /// The patches of all lanes. Numbers that the caller does not use are not loaded.
    #[inline(always)]
    pub fn get<W: Width>(&self, w: W) -> Patch<W::Real> {
        macro_rules! get {
            ($($field:tt)*) => { w.get(&self.$($field)*) };
        }
        for_each_number!(get)
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, patch: &Patch<f64>) {
        macro_rules! set {
            ($($field:tt)*) => { self.$($field)*[lane] = patch.$($field)* };
        }
        let _: Patch<()> = for_each_number!(set);
    }
}

#[inline(always)]
fn value_at<R: Real>([value, slope]: [R; 2], along: R) -> R {
    value + slope * along
}

/// The sine of this many whole turns, within 10⁻⁴: plenty for a bump, and far cheaper.
#[inline(always)]
fn wave<R: Real>(turns: R) -> R {
    let rest = turns - round(turns);
    let square = rest * rest;
    rest * (square * -4.0 + 1.0)
        * (((square * -8.2199 + 16.5798) * square - 16.1998) * square + TAU)
}

impl<R: Real> Patch<R> {
    /// Whether a point, as [`Frame::project`] gives it, lies beyond the patch.
    #[inline(always)]
    pub fn excludes(&self, [along, offset]: [R; 2]) -> R::Mask {
        along.below(self.stretch[0])
            | along.above(self.stretch[1])
            | offset.below(value_at(self.edges[0], along))
            | offset.above(value_at(self.edges[1], along))
    }

    /// The height of the ground at such a point, m.
    #[inline(always)]
    pub fn height_at(&self, [along, offset]: [R; 2]) -> R {
        let (along, zero) =
            (along.at_least(self.stretch[0]).at_most(self.stretch[1]), along.like(0.0));
        let smooth = value_at(self.height, along) + value_at(self.tilt, along) * offset;
        if !self.amplitude.abs().above(zero).any() {
            return smooth;
        }
        let across = value_at(self.sideways, along) + self.sideways_rate * offset;
        let strength = R::select(self.kerb.above(zero), across, wave(across));
        smooth + self.amplitude * strength * wave(value_at(self.lengthways, along))
    }
}

fn pair(ramp: Ramp) -> [f64; 2] {
    [ramp.value, ramp.slope]
}

impl Ground {
    /// The patch that holds a spot, and the index of its surface.
    #[inline]
    pub fn patch(&self, spot: Spot) -> (Patch<f64>, usize) {
        let (cell, hand) = (&self.cells[spot.cell], usize::from(spot.offset > 0.0));
        let (section, sign) = (&self.sections[cell.segment], SIGN_OF_HAND[hand]);
        let strips = self.strips(spot.cell, hand);
        let is_beyond = |edge: usize| spot.offset.abs() > strips.edges[edge].at(spot.along);
        // 0 is the road, 1 the border and 2 the side.
        let strip = match strips.has_side && is_beyond(1) {
            true => 2,
            false => usize::from(strips.has_border && is_beyond(0)),
        };
        let outer = strips.edges[strip].times(sign);
        let inner = match strip {
            0 => section.hands[1 - hand].edges[0].starting_at(cell.middle).times(-sign),
            _ => strips.edges[strip - 1].times(sign),
        };
        let right_edge = if hand == 0 { outer } else { inner };
        let is_outermost = [!strips.has_border && !strips.has_side, !strips.has_side, true][strip];
        let limit = if is_outermost { Ramp::level(sign * ENDLESS) } else { outer };

        let (mut height, mut tilt) = (cell.height, cell.tilt);
        if strip > strips.level_from {
            let edge = strips.edges[strips.level_from].times(sign);
            height.value += tilt.value * edge.value;
            height.slope += tilt.slope * edge.value + tilt.value * edge.slope;
            tilt = Ramp::default();
        }
        let index = if strip == 0 { section.surface } else { strips.surfaces[strip - 1] };
        let surface = &self.surfaces[index];
        let waves = 1.0 / surface.wavelength;
        let (mut sideways, mut sideways_rate) = (right_edge.times(-waves), waves);
        let is_kerb = strip == 1 && strips.border == Border::Kerb;
        if is_kerb {
            height.value -= strips.kerb_slope * sign * inner.value;
            tilt.value += strips.kerb_slope * sign;
            sideways_rate = sign / (outer.value - inner.value).abs().max(1e-6);
            sideways = inner.times(-sideways_rate);
        }
        // Oddity: bumps begin afresh in each piece, measured along the middle of the strip, so the
        // ground can jump there.
        let pace = waves * (1.0 - cell.frame.curvature * (inner.value + outer.value) / 2.0);
        let patch = Patch {
            frame: cell.frame,
            stretch: [-cell.half_length, cell.half_length],
            edges: if hand == 0 { [pair(limit), pair(inner)] } else { [pair(inner), pair(limit)] },
            height: pair(height),
            tilt: pair(tilt),
            amplitude: surface.roughness / 2.0,
            lengthways: [cell.since_cut * pace, pace],
            sideways: pair(sideways),
            sideways_rate,
            kerb: f64::from(is_kerb),
            friction: surface.friction,
            rolling_resistance: surface.rolling_resistance,
            clear: [-cell.clear[0], cell.clear[1]],
        };
        (patch, index)
    }

    /// The height of the ground at a spot, m.
    pub fn height(&self, spot: Spot) -> f64 {
        self.patch(spot).0.height_at([spot.along, spot.offset])
    }

    /// The upward unit normal of the ground at a spot, without its bumps.
    pub fn normal(&self, spot: Spot) -> [f64; 3] {
        let (Spot { along, offset, .. }, (patch, _)) = (spot, self.patch(spot));
        let radii = (1.0 - patch.frame.curvature * offset).max(0.01);
        let (climb, tilt) =
            ((patch.height[1] + patch.tilt[1] * offset) / radii, value_at(patch.tilt, along));
        let Frame { cos, sin, .. } = patch.frame;
        let length = (1.0 + climb * climb + tilt * tilt).sqrt();
        [tilt * sin - climb * cos, -tilt * cos - climb * sin, 1.0].map(|part| part / length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cheap_wave_is_a_sine() {
        for turns in (-3000..3000).map(|step| f64::from(step) / 997.0) {
            assert!((wave(turns) - (turns * TAU).sin()).abs() < 1e-4, "{turns}");
        }
    }
}
