//! An engine car's controls: steering that catches slides, and pedals kept within the traction circle.

use super::Demand;
use super::axle::Axle;
use crate::line::whole;
use crate::model::{INNER_WHEEL_LOCKING, axle_wear};
use race_api::abi::{CHASSIS_FOUR_WHEEL, PIT_NONE, TORQUE_POINTS};
use race_api::math::{Real, atan, atan2, hypot, sin_cos};
use race_api::{Car, Controls, Situation};

/// How quickly an error of the yaw rate is corrected, 1/s.
const YAW_GAIN: f64 = 14.0;
/// How quickly the sideways acceleration should answer, 1/s.
const RESPONSE: f64 = 6.0;
/// How quickly the rear tyres' slip may near its limit, or is brought back within it, 1/s.
const SLIDE_GAIN: f64 = 4.0;
/// How quickly the estimate of the unexplained yaw moment follows what is measured, 1/s.
const MOMENT_GAIN: f64 = 8.0;
/// Below this speed the front wheels are simply pointed along the turn, m/s.
const GEOMETRIC_STEERING_SPEED: f64 = 3.0;
/// Above this speed the steering follows from the tyres' forces, m/s. In between, the two are blended.
const FORCE_STEERING_SPEED: f64 = 7.0;
/// The share of what the front and the rear tyres have that the pedals may use.
const USABLE: [f64; 2] = [1.0, 0.96];
/// On four wheels a slow car's treads tremble by up to this much, m/s, which is not wheelspin.
const TREAD_NOISE: f64 = 1.5;
/// However hard the car turns, the brakes get what this share of the grip leaves over.
const TURNING_UNDER_BRAKES: f64 = 0.92;

#[derive(Clone, Debug)]
pub(super) struct Pedals {
    car: Car,
    axles: [Axle; 2],
    tick: f64,
    /// The load moved to the rear by a newton of push.
    pitch: f64,
    /// The pedal for a newton of braking, and each axle's share of that force.
    brake_pedal: f64,
    brake_shares: [f64; 2],
    /// The force on the road for 1 N m on the driven wheels, 1/m.
    per_radius: f64,
    /// The wheels' inertia as a mass, kg.
    wheel_mass: f64,
    /// Where the front wheels point, rad.
    wheels: f64,
    last_yaw_rate: f64,
    /// On four wheels, the yaw moment that a model of two axles does not explain, N m. A differential
    /// resists the turn, and bumps change the loads.
    unexplained_moment: f64,
    /// The share of the push that is left while a wheel spins or locks.
    traction_control: f64,
}

/// The car's state in a tick. Pairs are the front, then the rear.
struct CarState {
    mass: f64,
    /// The velocity towards the nose and to the left, m/s.
    velocity: [f64; 2],
    /// Air drag and rolling resistance, N.
    resistance: f64,
    /// The factor on grip, from the road and from wear.
    friction: [f64; 2],
    /// The load before any is transferred, N.
    load: [f64; 2],
    /// As in [`Axle`], lengthways and sideways.
    peak: [[f64; 2]; 2],
    slip: [[f64; 2]; 2],
    shares: [[f64; 2]; 2],
}

impl CarState {
    /// What an axle's tyres give to the left, N.
    fn side_force(&self, end: usize) -> f64 {
        self.shares[end][1] * self.peak[end][1]
    }
}

impl Pedals {
    pub fn new(car: &Car, tick: f64) -> Pedals {
        let over_radius = |of: [f64; 2]| [0, 1].map(|end| of[end] / car.wheel_radius[end]);
        let brakes = over_radius(car.brake_torque);
        let brake_pedal = 1.0 / (brakes[0] + brakes[1]).at_least(1.0);
        Pedals {
            car: *car,
            axles: [0, 1].map(|end| Axle::new(car, end)),
            tick,
            pitch: car.centre_of_gravity_height / car.axle_distance.iter().sum::<f64>(),
            brake_pedal,
            brake_shares: brakes.map(|force| force * brake_pedal),
            per_radius: over_radius(car.drive_share).iter().sum(),
            wheel_mass: over_radius(over_radius(car.axle_inertia)).iter().sum(),
            wheels: 0.0,
            last_yaw_rate: 0.0,
            unexplained_moment: 0.0,
            traction_control: 1.0,
        }
    }

    pub fn controls(&mut self, now: &Situation, demand: Demand, power: f64) -> Controls {
        let state = self.state(now, demand.friction);
        self.estimate_moment(now, &state);
        let push = state.mass * demand.forward + state.resistance;
        let push = self.within_grip(&state, push, demand.lateral);
        let (throttle, brake) = self.press(now, &state, push, power);
        let angle = self.steering(now, &state, demand.lateral);
        let standing = now.speed < 1.0 && demand.forward <= 0.0;
        let (throttle, brake) = if standing { (0.0, 0.3) } else { (throttle, brake) };
        Controls::pedals(self.turn_wheels(now, angle), throttle, brake)
    }

    pub fn crawl(&mut self, now: &Situation, speed: f64, turn: f64) -> Controls {
        let state = self.state(now, 1.0);
        self.unexplained_moment = 0.0;
        let way = if speed < 0.0 { -1.0 } else { 1.0 };
        let rolling = way * state.velocity[0];
        if speed == 0.0 || rolling < -0.5 {
            return Controls { gear: 0, ..Controls::pedals(self.turn_wheels(now, 0.0), 0.0, 1.0) };
        }
        // The high gain gets it up a slope and over the grass.
        let wanted = (2.0 * (speed.abs() - rolling)).clamp(-6.0, 5.0);
        let push = self.with_traction_control(&state, state.mass * wanted + state.resistance);
        let (throttle, brake) = self.press(now, &state, push, 1.0);
        let steer = self.turn_wheels(now, way * 1.5 * turn);
        Controls { gear: way as i32, ..Controls::pedals(steer, throttle, brake) }
    }

    #[inline(always)]
    fn state(&self, now: &Situation, friction: f64) -> CarState {
        let (car, mass) = (&self.car, self.car.mass + now.fuel);
        let (sin, cos) = sin_cos(now.alpha);
        let [forward, left] = [now.speed * cos, -now.speed * sin];
        let square = forward * forward;
        let friction = per_axle(|end| friction * (1.0 - car.worn_grip_loss * axle_wear(now, end)));
        let load = per_axle(|end| {
            mass * car.gravity * self.axles[end].weight_share + car.downforce[end] * square
        });
        let resistance = car.drag * square + car.rolling_resistance * (load[0] + load[1]);
        let transfer = (mass * now.forward_acceleration + resistance) * self.pitch;
        let loaded = [load[0] - transfer, load[1] + transfer];

        let (sin, cos) = sin_cos(self.wheels);
        let swing = left + car.axle_distance[0] * now.yaw_rate;
        let hubs = [
            [forward * cos + swing * sin, swing * cos - forward * sin],
            [forward, left - car.axle_distance[1] * now.yaw_rate],
        ];
        let slip = per_axle(|end| self.axles[end].slip(now.wheel_speed[end], hubs[end]));
        CarState {
            mass,
            velocity: [forward, left],
            resistance,
            friction,
            load,
            peak: per_axle(|end| self.axles[end].peak(loaded[end], friction[end])),
            slip,
            shares: per_axle(|end| self.axles[end].shares(slip[end])),
        }
    }

    fn estimate_moment(&mut self, now: &Situation, state: &CarState) {
        if self.car.chassis != CHASSIS_FOUR_WHEEL || now.speed < FORCE_STEERING_SPEED {
            self.unexplained_moment = 0.0;
            return;
        }
        let [front, rear] = per_axle(|end| state.side_force(end) * self.car.axle_distance[end]);
        let measured = self.car.yaw_inertia * (now.yaw_rate - self.last_yaw_rate) / self.tick;
        let error = measured - (front - rear) - self.unexplained_moment;
        self.unexplained_moment += MOMENT_GAIN * self.tick * error;
    }

    /// The angle of the front wheels that balances the rear tyres' force and gives the wanted yaw.
    /// It is measured from where the front axle is going, so in a slide it steers into the slide.
    fn steering(&self, now: &Situation, state: &CarState, lateral: f64) -> f64 {
        let [to_front, to_rear] = self.car.axle_distance;
        let blend = ((now.speed - GEOMETRIC_STEERING_SPEED)
            / (FORCE_STEERING_SPEED - GEOMETRIC_STEERING_SPEED))
            .clamp(0.0, 1.0);
        let pointed =
            || atan((to_front + to_rear) * lateral / (now.speed * now.speed).at_least(0.01));
        if blend == 0.0 {
            return pointed();
        }
        let spin_up = YAW_GAIN * (self.wanted_yaw_rate(now, state, lateral) - now.yaw_rate);
        let moment = self.car.yaw_inertia * spin_up - self.unexplained_moment;
        let front = (to_rear * state.side_force(1) + moment) / to_front;
        let slip = self.axles[0].angle_for([state.shares[0][0], front / state.peak[0][1]]);
        let [forward, left] = state.velocity;
        let forced = atan2(left + to_front * now.yaw_rate, forward.at_least(1.0)) + slip;
        if blend == 1.0 { forced } else { blend * forced + (1.0 - blend) * pointed() }
    }

    /// The yaw rate that gives a sideways acceleration soon, but never lets the rear slide too far.
    fn wanted_yaw_rate(&self, now: &Situation, state: &CarState, lateral: f64) -> f64 {
        let (car, rear) = (&self.car, &self.axles[1]);
        let spin_up = (now.yaw_rate - self.last_yaw_rate) / self.tick;
        // The sideways acceleration that follows from the rear tyres' force alone. Unlike the measured
        // one, it does not jump when the steering moves.
        let settled = now.lateral_acceleration
            - car.yaw_inertia * spin_up / (state.mass * car.axle_distance[0]);
        let stiffness = state.peak[1][1] * rear.sharpness[1] / (state.mass * rear.weight_share);
        let lead = (RESPONSE * now.speed / stiffness - 1.0).clamp(0.0, 3.0);
        let wanted = (lateral + lead * (lateral - settled)) / now.speed;

        let (angle, most) = (state.slip[1][1] / rear.sharpness[1], rear.limit / rear.sharpness[1]);
        let holding = now.lateral_acceleration / now.speed;
        let within = |most: f64| holding + SLIDE_GAIN * (most - angle);
        wanted.clamp(within(-most), within(most))
    }

    /// As much of a push along the car, N, as the traction circle of each axle has room for in a
    /// turn that is to give the acceleration `lateral`.
    fn within_grip(&mut self, state: &CarState, push: f64, lateral: f64) -> f64 {
        // On four wheels a bump may have taken the grip, and the throttle must not take the rest.
        let (reserved, locking) = match self.car.chassis {
            CHASSIS_FOUR_WHEEL => (state.mass * lateral.abs(), INNER_WHEEL_LOCKING),
            _ => (0.0, 0.0),
        };
        let room = per_axle(
            #[inline(always)]
            |end| {
                let axle = &self.axles[end];
                let peak = axle.peak(state.load[end], state.friction[end]);
                let hold = USABLE[end] * axle.most * peak[1];
                let gain = hold / state.load[end] * self.pitch * [-1.0, 1.0][end] * push.signum();
                let side = state.side_force(end).abs();
                let wanted = reserved * axle.weight_share;
                let (share, side) = match push > 0.0 {
                    true => {
                        (self.car.drive_share[end], side.at_least(wanted).at_most(0.995 * hold))
                    }
                    false => {
                        let side = side.at_most(TURNING_UNDER_BRAKES * hold);
                        let turning = side * side / (side * side + hold * hold);
                        (self.brake_shares[end] * (1.0 + locking * turning), side)
                    }
                };
                // The least positive root of (share push)² + side² = (hold + gain push)².
                let (share, spare) = (share * peak[1] / peak[0], hold * hold - side * side);
                let root = (share * share * spare + gain * gain * side * side).sqrt();
                spare / (root - hold * gain).at_least(1e-9)
            },
        );
        let most = room[0].at_most(room[1]);
        self.with_traction_control(state, push.clamp(-most, most))
    }

    /// Reduces a push if a wheel spins or locks in spite of that limit.
    fn with_traction_control(&mut self, state: &CarState, push: f64) -> f64 {
        let noise = if self.car.chassis == CHASSIS_FOUR_WHEEL { TREAD_NOISE } else { 0.0 };
        let slipping = (self.axles.iter().zip(state.slip)).any(|(axle, [along, across])| {
            let noise = || axle.slip(state.velocity[0] + noise, [state.velocity[0], 0.0])[0];
            hypot(along, across) > 1.3 * axle.limit
                && along.abs() > noise().at_least(0.5 * axle.limit)
        });
        self.traction_control = if slipping {
            0.8 * self.traction_control
        } else {
            self.traction_control + 3.0 * self.tick
        };
        self.traction_control = self.traction_control.clamp(0.1, 1.0);
        push * self.traction_control
    }

    /// The throttle and the brake pedal for a push, N.
    #[inline(always)]
    fn press(&self, now: &Situation, state: &CarState, push: f64, power: f64) -> (f64, f64) {
        let car = &self.car;
        let gear = (now.gear.max(1) as usize - 1).min(car.gear_ratios.len() - 1);
        let ratio = if now.gear < 0 { -car.reverse_ratio } else { car.gear_ratios[gear] };
        let leverage = ratio * self.per_radius;
        let flywheel = car.engine_inertia * leverage * leverage;
        let force = push + (push - state.resistance) * ((self.wheel_mass + flywheel) / state.mass);

        let place = (now.rpm / car.max_rpm).clamp(0.0, 0.9999) * (TORQUE_POINTS - 1) as f64;
        let point = whole(place).min(TORQUE_POINTS - 2);
        let [low, high] = [car.torque[point], car.torque[point + 1]];
        let full = power * (low + (high - low) * (place - f64::from(point as u32)));
        let revs = ((now.rpm - car.idle_rpm) / (car.max_rpm - car.idle_rpm)).clamp(0.0, 1.0);
        let shut = car.braking_torque[0] + (car.braking_torque[1] - car.braking_torque[0]) * revs;
        let beyond_shut = force + shut * leverage;
        if beyond_shut < 0.0 {
            return (0.0, (-beyond_shut * self.brake_pedal).at_most(1.0));
        }
        let opening = beyond_shut / ((full + shut) * leverage).at_least(1.0);
        (pedal_for(opening, car.engine_maps[gear]), 0.0)
    }

    /// Turns the front wheels towards an angle, and gives the control for that.
    fn turn_wheels(&mut self, now: &Situation, angle: f64) -> f64 {
        let (lock, reach) = (self.car.steer_lock, self.car.steer_rate * self.tick);
        let angle = angle.clamp(-lock, lock);
        let turned = self.wheels + (angle - self.wheels).clamp(-reach, reach);
        self.wheels = if now.pit_phase == PIT_NONE { turned } else { 0.0 };
        self.last_yaw_rate = now.yaw_rate;
        angle / lock
    }
}

/// The pedal p that opens the throttle this far, where it opens by `map` p + (1 - `map`) p³.
fn pedal_for(opening: f64, map: f64) -> f64 {
    if opening >= 1.0 || map == 1.0 {
        return opening.at_most(1.0);
    }
    // The curve is convex, so Newton's method comes down to the root from above.
    (0..6).fold(1.0, |pedal: f64, _| {
        let cubic = (1.0 - map) * pedal * pedal;
        pedal - ((map + cubic) * pedal - opening) / (map + 3.0 * cubic)
    })
}

/// The values for the front axle and the rear. Unlike `map`, it is always inlined.
#[inline(always)]
fn per_axle<T>(of: impl Fn(usize) -> T) -> [T; 2] {
    [of(0), of(1)]
}
