//! The five moves that a personality makes on another car.

use super::{Scene, Yoke};
use crate::craft::Neighbour;
use race_api::abi::{GESTURE_NO_WAY, GESTURE_NONE, GESTURE_TAUNT, GESTURE_WAVE};

/// The speed at which a car is rammed from behind, m/s. It is low, so that neither is wrecked.
const SHUNT_SPEED: f64 = 3.0;
/// A car does not ram while its steering uses more than this share of the grip.
const MAX_STEER_FOR_RAM: f64 = 0.95;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Move {
    SideRam,
    /// Ramming from behind.
    Shunt,
    GiveWay,
    Block,
    Overtake,
}

impl Move {
    /// Earlier ones are considered first.
    pub const ALL: [Move; 5] =
        [Move::SideRam, Move::Shunt, Move::GiveWay, Move::Block, Move::Overtake];

    /// The longest that it lasts, s.
    pub fn max_duration(self) -> f64 {
        match self {
            Move::SideRam | Move::Block => 2.0,
            Move::Shunt => 5.0,
            Move::GiveWay => 4.0,
            Move::Overtake => 20.0,
        }
    }

    /// How long after it ends it may be made again, s.
    pub fn pause(self) -> f64 {
        match self {
            Move::SideRam | Move::Shunt => 3.0,
            Move::GiveWay => 5.0,
            Move::Block => 4.0,
            Move::Overtake => 0.0,
        }
    }

    pub fn gesture(self) -> u32 {
        match self {
            Move::SideRam | Move::Shunt => GESTURE_TAUNT,
            Move::GiveWay => GESTURE_WAVE,
            Move::Block => GESTURE_NO_WAY,
            Move::Overtake => GESTURE_NONE,
        }
    }

    /// Whether another car is in the right place for it. `tolerance` is 1 to begin, and more to go on.
    pub fn suits(self, scene: &Scene, yoke: &Yoke, other: &Neighbour, tolerance: f64) -> bool {
        let ([length, width], speed) = (scene.traffic.size(), scene.view.speed);
        let (gap, aside) = ((other.ahead.abs() - length) / tolerance, other.left.abs() / tolerance);
        let calm = yoke.steer.abs() < MAX_STEER_FOR_RAM * tolerance;
        match self {
            Move::SideRam => {
                let far_edge = other.room[usize::from(other.left > 0.0)];
                other.ahead.abs() < 0.7 * length * tolerance
                    && aside < width + 3.5
                    && calm
                    && far_edge > width
            }
            Move::Shunt => {
                let gaining = other.closing > -tolerance && other.slowing < 2.0 * tolerance;
                other.ahead > 0.0 && gap < 1.5 * length && aside < width && gaining
            }
            Move::GiveWay => {
                let pressing =
                    gap < 0.2 * speed - 1.5 * other.closing && other.closing < tolerance - 1.2;
                other.ahead < 0.5 * length && pressing && aside < 3.0 * width
            }
            Move::Block => {
                other.ahead < -length
                    && gap < 0.3 * speed
                    && aside < 2.0 * width
                    && other.closing.abs() < 6.0
            }
            Move::Overtake => {
                let catching = gap < 0.5 * speed + 3.0 * other.closing.max(0.0);
                other.ahead > 0.0 && catching && other.closing > -3.0 * tolerance
            }
        }
    }

    /// The side that it takes the car to, seen from the other: 1 left, -1 right.
    pub fn side(self, scene: &Scene, other: &Neighbour) -> f64 {
        match self {
            Move::GiveWay if other.left.abs() < 1.0 => {
                (scene.view.to_left - scene.view.to_right).signum()
            }
            _ => -other.left.signum(),
        }
    }

    /// Adjusts the yoke for it.
    pub fn make(self, scene: &Scene, yoke: &mut Yoke, other: &Neighbour, side: f64) {
        let (width, spacing) = (scene.traffic.size()[1], scene.traffic.spacing(other));
        yoke.navigate = self == Move::Overtake;
        match self {
            Move::Overtake => yoke.attack = true,
            Move::GiveWay => {
                let clear = other.left + side * (spacing + 1.0);
                yoke.steer_for(if side > 0.0 {
                    yoke.aim().max(clear)
                } else {
                    yoke.aim().min(clear)
                });
                yoke.limit_acceleration(-other.closing - 2.5);
            }
            Move::SideRam => yoke.steer_for(other.left + side * (width - 1.2)),
            Move::Shunt => {
                yoke.attack = true;
                yoke.steer_for(other.left);
                yoke.limit_acceleration(4.0 * (SHUNT_SPEED - other.closing));
            }
            Move::Block => {
                yoke.steer_for(other.left);
                // It slows only if the other car is right behind, and not so fast that it would hit hard.
                if other.left.abs() < width && other.closing > -2.0 {
                    yoke.limit_acceleration(-0.3);
                }
            }
        }
    }
}
