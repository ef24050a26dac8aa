//! The road across one segment, which carries over into the next unless that changes it.

use super::schema::{Barrier, Ramp, Stretch};
use race_api::Side;
use race_sim::track::Piece;

/// The width of a road that does not state one, m.
const DEFAULT_WIDTH: f64 = 16.0;

/// The values at the start and at the end of a segment.
pub(super) type Ends = [f64; 2];

/// A segment without its shape, in the terms of the file.
#[derive(Clone, Copy)]
pub(super) struct Road {
    /// Left and right.
    pub sides: [Roadside; 2],
    pub friction: f64,
    pub rolling_resistance: f64,
    pub height: Ends,
    /// Degrees.
    pub banking: Ends,
}

#[derive(Clone, Copy)]
pub(super) struct Roadside {
    pub width: Ends,
    pub verge: Ends,
    pub verge_friction: f64,
    /// From the edge of the road.
    pub barrier: Option<Ends>,
}

impl Default for Road {
    fn default() -> Road {
        Road::of(&Piece::road(0.0, 0.0, DEFAULT_WIDTH))
    }
}

impl Road {
    pub fn of(piece: &Piece) -> Road {
        let roadside = |side: Side| Roadside {
            width: side.width,
            verge: side.verge,
            verge_friction: side.verge_friction,
            barrier: side.has_barrier().then(|| [0, 1].map(|i| side.barrier[i] - side.width[i])),
        };
        Road {
            sides: [piece.left, piece.right].map(roadside),
            friction: piece.friction,
            rolling_resistance: piece.rolling_resistance,
            height: piece.height,
            banking: piece.banking.map(f64::to_degrees),
        }
    }

    /// The road of the segment after this one.
    pub fn followed_by(&self, keys: &Stretch) -> Road {
        let half = keys.width.map(|it| Ramp { from: it.from.map(|it| it / 2.0), to: it.to / 2.0 });
        let roadside = |hand: usize| {
            let before = &self.sides[hand];
            let verge = [keys.left_verge, keys.right_verge][hand].or(keys.verge);
            let friction = [keys.left_verge_friction, keys.right_verge_friction][hand];
            Roadside {
                width: next(before.width, [keys.left_width, keys.right_width][hand].or(half)),
                verge: next(before.verge, verge),
                verge_friction: friction.or(keys.verge_friction).unwrap_or(before.verge_friction),
                barrier: match [keys.left_barrier, keys.right_barrier][hand].or(keys.barrier) {
                    None => before.barrier.map(|ends| next(ends, None)),
                    Some(Barrier(ramp)) => {
                        ramp.map(|ramp| next(before.barrier.unwrap_or([ramp.to; 2]), Some(ramp)))
                    }
                },
            }
        };
        Road {
            sides: [0, 1].map(roadside),
            friction: keys.friction.unwrap_or(self.friction),
            rolling_resistance: keys.rolling_resistance.unwrap_or(self.rolling_resistance),
            height: next(self.height, keys.height),
            banking: next(self.banking, keys.banking),
        }
    }

    /// The piece that covers the segment between two `shares` of its length.
    pub fn piece(&self, length: f64, curvature: f64, shares: Ends) -> Piece {
        // The last value is exactly `end`. If that is at a limit, rounding must not take it beyond.
        let part = |[start, end]: Ends| {
            shares.map(|share| if share == 1.0 { end } else { start + (end - start) * share })
        };
        let [left, right] = self.sides.map(|side| Side {
            width: part(side.width),
            verge: part(side.verge),
            verge_friction: side.verge_friction,
            barrier: part(
                side.barrier.map_or([0.0; 2], |it| [0, 1].map(|i| side.width[i] + it[i])),
            ),
        });
        Piece {
            length,
            curvature,
            left,
            right,
            friction: self.friction,
            rolling_resistance: self.rolling_resistance,
            height: part(self.height),
            banking: part(self.banking).map(f64::to_radians),
        }
    }
}

fn next([_, before]: Ends, ramp: Option<Ramp>) -> Ends {
    ramp.map_or([before; 2], |ramp| [ramp.from.unwrap_or(before), ramp.to])
}
