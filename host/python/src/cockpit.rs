//! What a driver in Python sees and replies, as the fields of the classes in `driver.py`.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use race_api::{Cockpit, Controls, Nearby, Rival, RoadPoint};
use race_sim::Briefing;

pub type Fields<'py> = PyResult<Bound<'py, PyDict>>;

/// A dictionary of some fields of a struct, and then of other named values.
macro_rules! fields {
    ($py:expr, $from:expr; $($field:ident)* $(; $($name:ident = $value:expr),* $(,)?)?) => {{
        let fields = pyo3::types::PyDict::new($py);
        $(fields.set_item(pyo3::intern!($py, stringify!($field)), &$from.$field)?;)*
        $($(fields.set_item(pyo3::intern!($py, stringify!($name)), $value)?;)*)?
        Ok(fields)
    }};
}
pub(crate) use fields;

pub fn each<'py, T>(
    py: Python<'py>,
    items: &[T],
    convert: fn(Python<'py>, &T) -> Fields<'py>,
) -> PyResult<Vec<Bound<'py, PyDict>>> {
    items.iter().map(|item| convert(py, item)).collect()
}

pub fn situation<'py>(py: Python<'py>, cockpit: &Cockpit) -> Fields<'py> {
    let now = &cockpit.situation;
    fields!(py, now;
        segment tick time x y vx vy heading speed lateral_speed forward_speed offset to_left to_right
        to_end distance alpha vc forward_acceleration lateral_acceleration power_request power fuel
        damage last_lap best_lap start_time fuel_mileage behind_leader boost laps_done laps_to_go
        new_lap position pit_phase dead_ahead contacts contact_with was_hit gear shift_warning
        stalled rpm wheel_speed yaw_rate slipstream roll pitch wheel_speeds wheel_loads tyre_wear;
        ahead = now.ahead.map(|stretch| (stretch.length, stretch.curvature)),
        nearby = each(py, cockpit.nearby(), nearby)?,
        ranges = cockpit.ranges(),
        road = each(py, cockpit.road(), road_point)?,
    )
}

fn nearby<'py>(py: Python<'py>, car: &Nearby) -> Fields<'py> {
    fields!(py, car;
        ahead left ahead_speed left_speed speed lateral_speed to_left to_right alpha distance car
        laps_done braking rejoining yaw length width
    )
}

fn road_point<'py>(py: Python<'py>, point: &RoadPoint) -> Fields<'py> {
    fields!(py, point; ahead x y z heading curvature banking friction to_left to_right blocked opening)
}

pub fn rival<'py>(py: Python<'py>, car: &Rival) -> Fields<'py> {
    fields!(py, car;
        x y vx vy distance offset fuel last_lap best_lap laps_done position damage state pit_phase
        yaw length width
    )
}

pub fn briefing<'py>(py: Python<'py>, briefing: &Briefing) -> Fields<'py> {
    fields!(py, briefing;
        car_index car_count laps surface seed tick_length;
        car = car(py, &briefing.car)?,
    )
}

pub fn car<'py>(py: Python<'py>, car: &race_api::Car) -> Fields<'py> {
    fields!(py, car;
        length width mass tank power drag gravity grip max_damage max_alpha steer_lock axle_distance
        downforce max_rpm;
        has_engine = car.model == race_api::abi::MODEL_ENGINE_CAR,
        has_four_wheels = car.chassis == race_api::abi::CHASSIS_FOUR_WHEEL,
        gear_ratios = &car.gear_ratios[..car.gear_count as usize],
    )
}

macro_rules! reply {
    ($($field:ident: $kind:ty),* $(,)?) => {
        /// An object with the attributes of `race_sim.Controls`.
        #[derive(FromPyObject)]
        pub struct Reply { $($field: $kind),* }

        impl From<Reply> for Controls {
            fn from(reply: Reply) -> Controls {
                Controls { $($field: reply.$field.into(),)* ..Controls::NONE }
            }
        }
    };
}

reply! {
    alpha: f64, vc: f64, steer: f64, throttle: f64, brake: f64, clutch: f64, gear: i32,
    starter: bool, pit_limiter: bool, auto_clutch: bool, auto_gearbox: bool,
    request_pit: bool, fuel: f64, repair: u32,
    side_vision: bool, range_finders: bool, boost: bool, gesture: u32,
}
