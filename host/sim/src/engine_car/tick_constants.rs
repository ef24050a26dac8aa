//! What is taken as constant through the steps of a tick: the loads, the grip, the drag and the steering.

use super::rotation::Rotation;
use super::wheel::{AxleConditions, Patch};
use super::{Chassis, GRAVITY, STEP, STEPS};
use crate::lanes::{Gather, Width};
use race_api::math::{Real, hypot};

/// The damage that doubles the drag.
pub(super) const DOUBLING_DAMAGE: f64 = 10_000.0;
/// Off the road, rolling resistance grows by this share of the load ...
const ROUGH_ROLLING: f64 = 0.05;
/// ... and the car loses this share of its speed each second, so that a shortcut saves no time.
const ROUGH_DRAG: f64 = 0.08;

pub(super) struct TickConstants<R> {
    pub patches: [Patch<R>; 2],
    pub mass: R,
    /// The change of velocity that 1 N makes in a step, m/s.
    pub response: R,
    /// The share of its velocity that drag takes from the car in a step.
    pub drag: R,
    /// Gravity's pull along the ground, m/s², in the world's frame.
    pub pull: [R; 2],
    /// How far the front wheels turn in a step: in radians, and as a rotation.
    pub steering: R,
    pub steering_rotation: Rotation<R>,
    /// As in [`Design`](super::chassis::Design).
    pub arms: [R; 2],
    pub turning: [R; 2],
    pub pitch: R,
}

impl<R: Real> TickConstants<R> {
    /// For cars that begin the tick with this direction of the nose, and this velocity, m/s.
    #[inline(always)]
    pub fn new<W: Width<Real = R>>(
        cars: &Gather<W, Chassis>,
        nose: Rotation<R>,
        velocity: [R; 2],
    ) -> TickConstants<R> {
        let (design, road) = (cars.part(|it| &it.design), cars.part(|it| &it.exchange.conditions));
        let zero = velocity[0].like(0.0);
        let mass = design.get(|it| it.mass) + road.get(|it| it.fuel).at_least(zero);
        let response = mass.like(STEP) / mass;
        let (rough, downhill) = (road.get(|it| it.off_road.into()), road.pair(|it| it.downhill));

        let body_drag = design.get(|it| it.body_drag) * road.get(|it| it.draft);
        let drag = (body_drag + design.get(|it| it.wing_drag))
            * (road.get(|it| it.damage) * (1.0 / DOUBLING_DAMAGE) + 1.0);
        let drag = drag * hypot(velocity[0], velocity[1]) * response + rough * (ROUGH_DRAG * STEP);

        let wanted = cars.get(|it| it.exchange.controls.steer) * design.get(|it| it.steer_lock);
        let reach = design.get(|it| it.steer_reach);
        let turn = (wanted - cars.get(|it| it.steer)).at_least(-reach).at_most(reach);
        let steering = turn / f64::from(STEPS);

        let axles = AxleConditions {
            friction: road.get(|it| it.friction),
            along: nose.undo(velocity)[0],
            pedal: cars.get(|it| it.exchange.controls.brake),
            rolling_resistance: road.get(|it| it.rolling_resistance) + rough * ROUGH_ROLLING,
        };
        let [front, rear] = axle_loads(cars, mass, axles.along, nose.undo(downhill)[1]);
        TickConstants {
            patches: [
                Patch::new(cars.part(|it| &it.wheels[0]), front, axles),
                Patch::new(cars.part(|it| &it.wheels[1]), rear, axles),
            ],
            mass,
            response,
            drag: drag.at_most(drag.like(1.0)),
            pull: [downhill[0] * GRAVITY, downhill[1] * GRAVITY],
            steering,
            steering_rotation: Rotation::by_small_angle(steering),
            arms: design.pair(|it| it.arms),
            turning: design.pair(|it| it.turning),
            pitch: design.get(|it| it.pitch),
        }
    }
}

/// The load on each axle, N. `forward` is the speed towards the nose, and `tilt` the height that the
/// road loses for each metre to the left.
#[inline(always)]
fn axle_loads<R: Real, W: Width<Real = R>>(
    cars: &Gather<W, Chassis>,
    mass: R,
    forward: R,
    tilt: R,
) -> [R; 2] {
    // Turning towards the low side of a banked road presses the car into it.
    let pressing = cars.get(|it| it.acceleration[1]) * tilt;
    let pressing = pressing.at_least(tilt.like(-GRAVITY)).at_most(tilt.like(4.0 * GRAVITY));
    let (weight, zero) = (mass * (pressing + GRAVITY), mass.like(0.0));
    let share = cars.pair(|it| it.design.weight_share);
    let downforce = cars.pair(|it| it.design.downforce);
    let front = (weight * share[0] + downforce[0] * forward * forward).at_least(zero);
    let rear = (weight * share[1] + downforce[1] * forward * forward).at_least(zero);
    let transfer = cars.get(|it| it.transfer).at_most(front).at_least(-rear);
    [front - transfer, rear + transfer]
}
