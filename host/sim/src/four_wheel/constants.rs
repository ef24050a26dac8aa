//! What a driver is told about a car on four wheels: the two-axle figures that it really gives.

use super::air::{DAMAGE_DRAG, Shape};
use super::tyres::{MAX_SLIP, sliding_gain};
use super::{ChassisSpec, Tyre};
use crate::Skill;
use crate::engine_car::{EngineCar, GRAVITY};
use race_api::Car;
use race_api::abi::CHASSIS_FOUR_WHEEL;
use std::array::from_fn;

/// The smoothing of a wheel's spin acts like this factor on its inertia.
const SMOOTHING: f64 = 1.5;

/// The constants of a car that has passed its check, at this level of skill.
pub fn constants(car: &EngineCar, skill: Skill) -> Car {
    let (chassis, single_track) = (ChassisSpec::of(car), car.constants());
    let (wheels, loads, widths) =
        (chassis.wheels(), chassis.static_loads(car), chassis.axle_widths());
    let gain = sliding_gain(car, skill);
    let of_axles = |value: &dyn Fn(usize) -> f64| [value(0) + value(1), value(2) + value(3)];
    let peaks = wheels.map(|wheel| wheel.tyre.curve(peak_slip(&wheel.tyre), gain));
    // Each axle's grip under this multiple of its load at rest, with a share of that moved outwards.
    let grip = |times: f64, moved: [f64; 2]| {
        let force = of_axles(&|wheel| {
            let moved = if wheel % 2 == 0 { moved[wheel / 2] } else { -moved[wheel / 2] };
            let load = loads[wheel] * times * (1.0 + moved);
            load * wheels[wheel].tyre.grip_under(load) * peaks[wheel]
        });
        [0, 1].map(|end| force[end] / (times * car.static_load()[end]))
    };
    let (straight, doubled) = (grip(1.0, [0.0; 2]), grip(2.0, [0.0; 2]));
    let lever = (chassis.front.roll_lever + chassis.rear.roll_lever) / 2.0;
    // The axles share the moment of cornering by their stiffness in roll.
    let moment = straight[0].min(straight[1]) * car.mass() * GRAVITY * lever;
    let in_roll = [0, 1].map(|end| {
        let (axle, spring) = (chassis.axles()[end], wheels[2 * end].spring);
        let rate = (spring.rate * spring.bellcrank + 2.0 * axle.anti_roll) * spring.bellcrank;
        rate * widths[end] * widths[end]
    });
    let moved = from_fn(|end| {
        let load = moment * in_roll[end] / (in_roll[0] + in_roll[1]) / widths[end];
        (2.0 * load / car.static_load()[end]).clamp(-1.0, 1.0)
    });
    let axle_grip = grip(1.0, moved);
    let sensitivity = from_fn(|end| 1.0 - doubled[end] / straight[end]);
    let stiffness = |wheel: usize| {
        wheels[wheel].tyre.stiffness * wheels[wheel].tyre.grip_under(loads[wheel]) * loads[wheel]
    };
    let traction_ratio = |wheel: usize| wheels[wheel].tyre.traction_ratio;
    let gearing = car.torcs.as_ref().map_or(1.0, |torcs| torcs.drive.final_drive_factor);
    Car {
        chassis: CHASSIS_FOUR_WHEEL,
        axle_width: widths,
        damage_drag: DAMAGE_DRAG,
        wake_size: Shape::new(car).wake_size,
        wake_start: 0.0,
        wake_time: 0.0,
        wake_width: 0.0,
        gravity: GRAVITY,
        grip: axle_grip[0].min(axle_grip[1]),
        centre_of_gravity_height: chassis.centre_above_floor(car) + chassis.ride_height(),
        axle_grip,
        load_sensitivity: sensitivity,
        cornering_stiffness: of_axles(&stiffness),
        gear_ratios: single_track.gear_ratios.map(|ratio| ratio * gearing),
        reverse_ratio: single_track.reverse_ratio * gearing,
        axle_traction: from_fn(|end| straight[end] * traction_ratio(2 * end)),
        traction_sensitivity: sensitivity,
        slip_stiffness: of_axles(&|wheel| {
            stiffness(wheel) * traction_ratio(wheel) * wheels[wheel].tyre.slip_ratio
        }),
        axle_inertia: of_axles(&|wheel| SMOOTHING * wheels[wheel].inertia),
        engine_inertia: if car.torcs.is_some() { 0.0 } else { single_track.engine_inertia },
        ..single_track
    }
}

/// The slip at which a tyre's curve peaks, before any gain from sliding. A curve that has no peak
/// counts as having it where it is within a hundredth of its end.
fn peak_slip(tyre: &Tyre) -> f64 {
    let enough = 0.99 * tyre.curve(MAX_SLIP, 0.0);
    let peaks = tyre.curve(MAX_SLIP, 0.0) < tyre.curve(0.99 * MAX_SLIP, 0.0);
    let is_past = |slip: f64| match peaks {
        true => tyre.curve(1.001 * slip, 0.0) < tyre.curve(slip, 0.0),
        false => tyre.curve(slip, 0.0) > enough,
    };
    let halve = |[low, high]: [f64; 2], _| {
        let middle = (low + high) / 2.0;
        if is_past(middle) { [low, middle] } else { [middle, high] }
    };
    (0..12).fold([0.0, MAX_SLIP], halve)[1]
}
