//! From a policy's numbers to a car's controls, and back.

use super::{Form, Interface, RangeFinders};
use race_api::math::{atan2, hypot, sin_cos};
use race_api::{Car, Controls, Situation};

/// The slip that a full narrow action asks of the point mass, m/s: enough for 99% of its grip.
const NARROW_SLIP: f64 = 3.0;
/// Below this speed, m/s, full narrow steering asks for no more `alpha`.
const SLOW: f64 = 6.0;
/// A wide action a asks for the slip `WIDE_GAIN` a / (1 - `WIDE_BEND` |a|), m/s. The tyre's force is
/// then nearly in proportion to a up to 0.7, and 1 is 8 m/s, which is beyond any useful slip.
const WIDE_GAIN: f64 = 0.8;
const WIDE_BEND: f64 = 0.9;

#[derive(Clone, Copy, Debug)]
enum Driving {
    NarrowSlip,
    WideSlip,
    AlphaVc,
    OnePedal,
    TwoPedals,
}

/// The meaning of an action: steering and pedals, then any boost, then any pit stop.
#[derive(Clone, Copy, Debug)]
pub struct Actions {
    driving: Driving,
    boost: bool,
    pit_stops: bool,
    range_finders: bool,
}

impl Actions {
    /// The actions of an interface.
    pub fn new(interface: &Interface) -> Actions {
        let driving = match (interface.engine, interface.form) {
            (false, Form::Narrow) => Driving::NarrowSlip,
            (false, Form::Wide) => Driving::WideSlip,
            (false, Form::Raw) => Driving::AlphaVc,
            (true, Form::Narrow | Form::Wide) => Driving::OnePedal,
            (true, Form::Raw) => Driving::TwoPedals,
        };
        let Interface { boost, pit_stops, .. } = *interface;
        let range_finders = interface.range_finders == RangeFinders::Edges;
        Actions { driving, boost, pit_stops, range_finders }
    }

    /// The number of values in an action.
    #[inline]
    pub fn width(&self) -> usize {
        self.driving_width() + usize::from(self.boost) + 3 * usize::from(self.pit_stops)
    }

    #[inline]
    fn driving_width(&self) -> usize {
        if matches!(self.driving, Driving::TwoPedals) { 3 } else { 2 }
    }

    /// The name of each value of an action, with its least and its greatest.
    pub fn describe(&self, car: &Car) -> Vec<(&'static str, f64, f64)> {
        let signed = |name| (name, -1.0, 1.0);
        let mut values = match self.driving {
            Driving::AlphaVc => {
                vec![("alpha", -car.max_alpha, car.max_alpha), ("vc", -10.0, 150.0)]
            }
            Driving::TwoPedals => {
                vec![signed("steer"), ("throttle", 0.0, 1.0), ("brake", 0.0, 1.0)]
            }
            _ => vec![signed("steer"), signed("pedal")],
        };
        values.extend(self.boost.then(|| signed("boost")));
        if self.pit_stops {
            values.extend(["pit", "refuel", "repair"].map(signed));
        }
        values
    }

    /// The controls for an action, which also switch on the senses that observations need.
    ///
    /// # Panics
    /// If the action has fewer than [`width`](Actions::width) values.
    #[inline(always)]
    pub fn controls(&self, action: &[f64], car: &Car, now: &Situation) -> Controls {
        let mut controls = self.drive(action, now);
        controls.side_vision = 1;
        controls.range_finders = (self.range_finders && now.tick == 0).into();
        let extras = &action[self.driving_width()..];
        controls.boost = (self.boost && extras[0] > 0.0).into();
        // In the first tick `fuel` would be taken for the fuel to start with.
        if self.pit_stops && now.tick > 0 && extras[usize::from(self.boost)] > 0.0 {
            let share = |place: usize| (extras[usize::from(self.boost) + place] + 1.0) / 2.0;
            controls.request_pit = 1;
            controls.fuel = share(1).clamp(0.0, 1.0) * car.tank;
            controls.repair = (share(2).clamp(0.0, 1.0) * now.damage + 0.5) as u32;
        }
        controls
    }

    #[inline(always)]
    fn drive(&self, action: &[f64], now: &Situation) -> Controls {
        let within_range = |index: usize| action[index].clamp(-1.0, 1.0);
        match self.driving {
            Driving::NarrowSlip => Controls::point_mass(
                NARROW_SLIP * within_range(0) / now.speed.max(SLOW),
                (now.speed + NARROW_SLIP * within_range(1)).max(0.0),
            ),
            Driving::WideSlip => {
                let slip = |share: f64| WIDE_GAIN * share / (1.0 - WIDE_BEND * share.abs());
                let (across, along) = (slip(within_range(0)), now.speed + slip(within_range(1)));
                let way = if along < 0.0 { -1.0 } else { 1.0 };
                Controls::point_mass(atan2(way * across, way * along), way * hypot(along, across))
            }
            Driving::AlphaVc => Controls::point_mass(action[0], action[1]),
            Driving::OnePedal => Controls::pedals(action[0], action[1], -action[1]),
            Driving::TwoPedals => Controls::pedals(action[0], action[1], action[2]),
        }
    }

    /// The action that comes closest to a driver's controls, within the range of each value.
    pub fn imitating(&self, controls: &Controls, car: &Car, now: &Situation) -> Vec<f64> {
        let Controls { alpha, vc, steer, .. } = *controls;
        // No action engages reverse, and braking is the nearest thing to it.
        let [throttle, brake] = match controls.gear < 0 {
            true => [0.0, controls.throttle.max(controls.brake)],
            false => [controls.throttle, controls.brake],
        }
        .map(|pedal| pedal.clamp(0.0, 1.0));
        let mut action = match self.driving {
            Driving::NarrowSlip => {
                vec![alpha * now.speed.max(SLOW) / NARROW_SLIP, (vc - now.speed) / NARROW_SLIP]
            }
            Driving::WideSlip => {
                let share = |slip: f64| slip / (WIDE_GAIN + WIDE_BEND * slip.abs());
                let (sin, cos) = sin_cos(alpha.clamp(-car.max_alpha, car.max_alpha));
                vec![share(vc * sin), share(vc * cos - now.speed)]
            }
            Driving::AlphaVc => vec![alpha, vc],
            Driving::OnePedal => vec![steer, throttle - brake],
            Driving::TwoPedals => vec![steer, throttle, brake],
        };
        let switch = |value: u32| if value == 0 { -1.0 } else { 1.0 };
        action.extend(self.boost.then(|| switch(controls.boost)));
        if self.pit_stops {
            let shares = match controls.request_pit {
                0 => [0.0; 2],
                _ => [controls.fuel / car.tank, f64::from(controls.repair) / now.damage.max(1.0)],
            };
            action.push(switch(controls.request_pit));
            action.extend(shares.map(|share| 2.0 * share - 1.0));
        }
        for (value, (_, least, greatest)) in action.iter_mut().zip(self.describe(car)) {
            *value = value.clamp(least, greatest);
        }
        action
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imitating_undoes_every_form_of_action() {
        let car = Car { tank: 60.0, max_alpha: 1.0, ..Car::default() };
        let now = Situation { tick: 9, speed: 30.0, damage: 1000.0, ..Situation::default() };
        for engine in [false, true] {
            for form in [Form::Narrow, Form::Wide, Form::Raw] {
                let all = Interface { boost: true, pit_stops: true, ..Interface::default() };
                let actions = Actions::new(&Interface { engine, form, ..all });
                let mut action = vec![-0.9, 0.4, 0.2];
                action.truncate(actions.driving_width());
                action.extend([1.0, 1.0, -0.5, 0.25]);
                let controls = actions.controls(&action, &car, &now);
                assert_eq!((controls.boost, controls.fuel, controls.repair), (1, 15.0, 625));
                let again = actions.imitating(&controls, &car, &now);
                assert_eq!(again.len(), actions.width());
                let is_same = again.iter().zip(&action).all(|(a, b)| (a - b).abs() < 1e-9);
                assert!(is_same, "{actions:?}: {again:?}");
            }
        }
    }
}
