//! Springs, dampers and anti-roll bars: from the gap under the floor to the force on the body.

use super::{ChassisSpec, Damper, STEP, Spring, WHEELS, unpack};
use crate::engine_car::EngineCar;
use crate::lanes::{Column, Width};
use race_api::math::{Mask, Real};
use std::array::from_fn;

/// A damper's force stops growing at this speed, m/s.
const MAX_DAMPER_SPEED: f64 = 10.0;

/// A spring with its damper for each wheel.
#[derive(Clone, Debug)]
#[repr(align(32))]
struct Springs {
    /// The force at no length, N, and what each metre of length takes from it.
    preload: Column,
    rate: Column,
    bellcrank: Column,
    course: Column,
    /// Each damper's slow rate, fast rate and threshold. The rates of rebound are negative.
    bump: [Column; 3],
    rebound: [Column; 3],
}

impl Springs {
    /// Each spring carries its `load`, N at the wheel, with the wheel `hanging` m below the floor.
    fn new(springs: [Spring; WHEELS], load: Column, hanging: Column) -> Springs {
        let columns = |dampers: [Damper; WHEELS], sign: f64| {
            let rates = [dampers.map(|it| sign * it.slow), dampers.map(|it| sign * it.fast)];
            [rates[0], rates[1], dampers.map(|it| it.threshold)]
        };
        Springs {
            preload: from_fn(|wheel| {
                let Spring { rate, bellcrank, .. } = springs[wheel];
                load[wheel] / bellcrank + rate * bellcrank * hanging[wheel]
            }),
            rate: springs.map(|spring| spring.rate),
            bellcrank: springs.map(|spring| spring.bellcrank),
            course: springs.map(|spring| spring.course),
            bump: columns(springs.map(|spring| spring.bump), 1.0),
            rebound: columns(springs.map(|spring| spring.rebound), -1.0),
        }
    }

    /// The force at the wheel, N, at this length, m, and rate of compression, m/s.
    #[inline(always)]
    fn force<W: Width>(&self, w: W, length: W::Real, speed: W::Real) -> W::Real {
        let zero = length.like(0.0);
        let spring = (w.get(&self.preload) - w.get(&self.rate) * length).at_least(zero);
        let extending = speed.below(zero);
        macro_rules! damper {
            ($part:literal) => {
                Real::select(extending, w.get(&self.rebound[$part]), w.get(&self.bump[$part]))
            };
        }
        let speed = speed.abs().at_most(speed.like(MAX_DAMPER_SPEED));
        let slow = speed.at_most(damper!(2));
        let damper = damper!(0) * slow + damper!(1) * (speed - slow);
        w.get(&self.bellcrank) * (spring + damper).at_least(zero)
    }
}

/// What never changes about a car's suspension.
#[derive(Clone, Debug)]
#[repr(C)]
pub(super) struct Suspension {
    springs: Springs,
    /// Each axle's third spring, in the lanes of both its wheels.
    third_springs: Option<Springs>,
    /// How far each wheel moves for each metre of its spring.
    leverage: Column,
    pub packers: Column,
    pub ride_height: Column,
    anti_roll: Column,
    /// The speed that 1 N adds to a wheel's drop in a step, m/s, and its inverse.
    response: Column,
    stopping: Column,
}

/// How each wheel hangs.
#[derive(Clone, Debug, Default)]
pub(super) struct Travel {
    /// The spring's length, m.
    length: Column,
    /// How fast the wheel falls away from the floor, m/s.
    drop: Column,
}

/// A value of each wheel as the other wheel of its axle has it.
#[inline(always)]
fn opposite<W: Width>(w: W, value: W::Real) -> W::Real {
    let [front_right, front_left, rear_right, rear_left] = unpack(w, value);
    w.get(&[front_left, front_right, rear_left, rear_right])
}

impl Suspension {
    pub fn new(car: &EngineCar, chassis: &ChassisSpec) -> Suspension {
        let (wheels, axles) = (chassis.wheels(), chassis.axles());
        let (springs, ride_height) = (wheels.map(|it| it.spring), wheels.map(|it| it.ride_height));
        // A spring with no course never acts.
        let thirds = from_fn(|wheel| {
            axles[wheel / 2].third_spring.unwrap_or(Spring { course: 0.0, ..springs[wheel] })
        });
        let courses = thirds.map(|spring| spring.course);
        Suspension {
            springs: Springs::new(springs, chassis.static_loads(car), ride_height),
            third_springs: (courses != [0.0; WHEELS])
                .then(|| Springs::new(thirds, [0.0; WHEELS], courses)),
            leverage: springs.map(|spring| 1.0 / spring.bellcrank),
            packers: springs.map(|spring| spring.packers),
            ride_height,
            anti_roll: from_fn(|wheel| axles[wheel / 2].anti_roll),
            response: wheels.map(|wheel| STEP / wheel.mass),
            stopping: wheels.map(|wheel| wheel.mass / STEP),
        }
    }

    /// The gap between the floor and the ground at each wheel, m, once the springs have settled under
    /// this much more than their load at rest, N.
    pub fn settled_gaps(&self, extra_load: Column) -> Column {
        from_fn(|wheel| {
            let leverage = self.leverage[wheel];
            let sag = extra_load[wheel] * leverage * leverage / self.springs.rate[wheel];
            let longest = 0.999 * self.springs.course[wheel] * leverage;
            (self.ride_height[wheel] - sag).min(longest).max(self.packers[wheel])
        })
    }

    /// Wheels that stand on the ground with these gaps.
    pub fn standing(&self, gaps: Column) -> Travel {
        Travel { length: from_fn(|wheel| gaps[wheel] / self.leverage[wheel]), drop: [0.0; WHEELS] }
    }

    /// How far each wheel is above its place at rest, m.
    pub fn compression(&self, travel: &Travel) -> Column {
        from_fn(|wheel| self.ride_height[wheel] - travel.length[wheel] * self.leverage[wheel])
    }

    /// Moves the wheels for a step with this `gap` between the floor and the ground, m. Gives their
    /// upward force on the body, N, and a bit for each wheel at which the car has bottomed.
    #[inline(always)]
    pub fn step<W: Width>(&self, w: W, travel: &mut Travel, gap: W::Real) -> (W::Real, u32) {
        let (last_length, zero) = (w.get(&travel.length), gap.like(0.0));
        let (packers, course) = (w.get(&self.packers), w.get(&self.springs.course));
        let falling = last_length * w.get(&self.leverage) + w.get(&travel.drop) * STEP;
        let landed = falling.above(gap);
        let drop = Real::select(landed | falling.below(packers), zero, w.get(&travel.drop));
        let wanted = falling.at_most(gap).at_least(packers) * w.get(&self.springs.bellcrank);
        let (fully_out, length) = (wanted.above(course), wanted.at_most(course));
        let bottomed = landed & gap.below(packers) & !fully_out;
        let speed = (last_length - length) * (1.0 / STEP);

        let other = opposite(w, length);
        let mut force =
            self.springs.force(w, length, speed) + w.get(&self.anti_roll) * (other - length);
        if let Some(third) = &self.third_springs {
            let length = (length + other) * 0.5;
            let shared = third.force(w, length, (speed + opposite(w, speed)) * 0.5) * 0.5;
            force = force + Real::select(length.below(w.get(&third.course)), shared, zero);
        }
        // A wheel that reaches the end of its course tugs at the body as it stops.
        let stopped = fully_out & !drop.below(zero);
        w.set(&mut travel.length, length);
        w.set(&mut travel.drop, Real::select(stopped, zero, drop + force * w.get(&self.response)));
        (Real::select(stopped, -drop * w.get(&self.stopping), force), bottomed.bits())
    }
}
