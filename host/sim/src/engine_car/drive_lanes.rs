//! The drivelines of several cars, in vector lanes.
//!
//! In most steps a driveline is *steady*: the engine fires, it stays on one piece of its curves, and no
//! limiter, shift or assist acts. Such a step is plain arithmetic, and is taken for all lanes at once.
//! Any other is taken by that car's own [`Driveline`](super::Driveline). The bits are the same.

use super::crankshaft::{Coupling, Crankshaft};
use super::curve::Line;
use super::engine::Firing;
use super::engine_spec::linear_braking;
use super::wheel::Contact;
use super::{Chassis, STEP};
use crate::block::{pair, put};
use crate::lanes::{Column, LANES, Width, lanes_of, unpack};
use race_api::math::{Mask, Real};

/// It lasts for one tick, in which the controls do not change.
#[derive(Default)]
#[repr(align(32))]
pub(super) struct DriveLanes {
    /// The results of the latest step: the speeds of the treads, m/s, the engine's force on them, N,
    /// and the fuel burnt, kg.
    pub treads: [Column; 2],
    pub force: Column,
    pub burnt: Column,

    /// A bit for each lane whose latest step was steady, so that `crankshaft` is newer than its car's.
    steady: u32,
    /// A step can be steady only if it begins strictly between these engine speeds, rpm, and would
    /// stay above the lower with the clutch open.
    speeds: [Column; 2],
    stall_rpm: Column,
    /// The road speed beyond which the pit limiter trips, m/s.
    speed_limit: Column,
    crankshaft: Crankshaft<Column>,
    coupling: Coupling<Column>,
    /// The torque that 1 on the curve stands for, N m.
    max_torque: Column,
    torque_piece: Piece,
    /// 1 if engine braking follows `braking_piece`, and 0 if `braking_law`.
    has_braking_curve: Column,
    braking_piece: Piece,
    braking_law: [Column; 2],
    fuel_per_joule: Column,
}

/// A straight piece of a curve in each lane.
#[derive(Default)]
struct Piece {
    from: Column,
    value: Column,
    slope: Column,
}

/// What a step began with, for the lanes that must take it again.
struct StepStart {
    rpm: Column,
    angle: Column,
    road: Column,
    treads: [Column; 2],
    responses: [Column; 2],
}

impl DriveLanes {
    #[inline(always)]
    pub fn new() -> DriveLanes {
        // Unused lanes are stepped too, and must not divide by zero.
        let crankshaft = Crankshaft { response: [1.0; LANES], ..Crankshaft::default() };
        DriveLanes { crankshaft, ..DriveLanes::default() }
    }

    /// Begins the tick for one lane, whose car has this speed the way that it points, m/s.
    #[inline(always)]
    pub fn begin(&mut self, lane: usize, chassis: &mut Chassis, road: f64) {
        let (treads, Chassis { driveline, car, exchange, .. }) = (chassis.treads(), &mut *chassis);
        driveline.select(car, &exchange.controls, road, treads);
        if exchange.conditions.available_power() > 0.0
            && let Some(firing) = driveline.cruise(car, &exchange.controls, road)
        {
            self.take_over(lane, chassis, firing);
        }
    }

    /// Takes a step for the `cars` whose `indices` are given, lane by lane. `road` is their speed the
    /// way that they point.
    #[inline(always)]
    pub fn step<W: Width>(
        &mut self,
        w: W,
        (cars, indices): (&mut [Chassis], &[usize]),
        road: W::Real,
        [front, rear]: &[Contact<W::Real>; 2],
    ) {
        let (rpm, angle) = (w.get(&self.crankshaft.rpm), w.get(&self.crankshaft.angle));
        let steady = self.step_steadily(w, road, [*front, *rear]).bits();
        let unsteady = !steady & ((1 << indices.len()) - 1);
        if unsteady != 0 {
            let start = StepStart {
                rpm: unpack(w, rpm),
                angle: unpack(w, angle),
                road: unpack(w, road),
                treads: [unpack(w, front.tread), unpack(w, rear.tread)],
                responses: [unpack(w, front.response), unpack(w, rear.response)],
            };
            for lane in lanes_of(unsteady) {
                self.step_alone(lane, &mut cars[indices[lane]], &start);
            }
        }
        self.steady = steady;
    }

    /// Takes the step as if every lane were steady, and tells which are.
    #[inline(always)]
    fn step_steadily<W: Width>(
        &mut self,
        w: W,
        road: W::Real,
        mut contacts: [Contact<W::Real>; 2],
    ) -> <W::Real as Real>::Mask {
        let (rpm, kept) = (w.get(&self.crankshaft.rpm), &mut self.crankshaft);
        let mut engine = Crankshaft {
            rpm,
            angle: w.get(&kept.angle),
            throttle: w.get(&kept.throttle),
            full_torque: w.get(&kept.full_torque),
            torque: w.get(&kept.torque),
            response: w.get(&kept.response),
        };
        let braking = Real::select(
            w.get(&self.has_braking_curve).above(rpm.like(0.0)),
            self.braking_piece.at(w, rpm).abs(),
            linear_braking(w.get_pair(&self.braking_law), rpm),
        );
        let full_torque = w.get(&self.max_torque) * self.torque_piece.at(w, rpm);
        engine.fire(engine.throttle, full_torque, braking);
        let coupling = Coupling {
            capacity: w.get(&self.coupling.capacity),
            ratio: w.get(&self.coupling.ratio),
            leverage: w.get_pair(&self.coupling.leverage),
        };
        let free_rpm = engine.free_rpm();
        let (load, _) = coupling.couple(&engine, &mut contacts);
        engine.carry(load);
        engine.turn(STEP);

        w.set(&mut kept.rpm, engine.rpm);
        w.set(&mut kept.angle, engine.angle);
        w.set(&mut kept.full_torque, engine.full_torque);
        w.set(&mut kept.torque, engine.torque);
        w.set(&mut self.treads[0], contacts[0].tread);
        w.set(&mut self.treads[1], contacts[1].tread);
        w.set(&mut self.force, coupling.tread_force(load * coupling.ratio));
        w.set(&mut self.burnt, engine.work(STEP) * w.get(&self.fuel_per_joule));

        let [lowest, highest] = w.get_pair(&self.speeds);
        rpm.at_most(free_rpm).above(lowest)
            & rpm.below(highest)
            & engine.rpm.above(w.get(&self.stall_rpm))
            & road.abs().below(w.get(&self.speed_limit))
    }

    /// Takes the step again for one lane, with its car's own driveline.
    #[inline(never)]
    fn step_alone(&mut self, lane: usize, chassis: &mut Chassis, start: &StepStart) {
        let Chassis { driveline, car, exchange, .. } = chassis;
        if self.steady & 1 << lane != 0 {
            driveline.resume(start.rpm[lane], start.angle[lane]);
        }
        let ([front, rear], responses) = (pair(&start.treads, lane), pair(&start.responses, lane));
        let mut contacts =
            [Contact::turning(front, responses[0]), Contact::turning(rear, responses[1])];
        let (road, power) = (start.road[lane], exchange.conditions.available_power());
        driveline.begin_step(car, &exchange.controls, (road, power), &contacts);
        let torque = driveline.end_step(road, &mut contacts);
        put(&mut self.treads, lane, [contacts[0].tread, contacts[1].tread]);
        self.force[lane] = driveline.coupling.tread_force(torque);
        self.burnt[lane] = driveline.engine.fuel_burnt();
        match driveline.steady_firing() {
            Some(firing) => self.take_over(lane, chassis, firing),
            None => put(&mut self.speeds, lane, [0.0; 2]),
        }
    }

    /// Copies a car's driveline into its lane, for steps that may be steady.
    #[inline(always)]
    fn take_over(&mut self, lane: usize, chassis: &Chassis, firing: Firing) {
        let Chassis { driveline, car, exchange, .. } = chassis;
        let (spec, engine, kept) =
            (&car.engine, &driveline.engine.crankshaft, &mut self.crankshaft);
        put(&mut self.speeds, lane, firing.speeds);
        self.stall_rpm[lane] = spec.stall_rpm;
        self.speed_limit[lane] =
            if exchange.controls.pit_limiter != 0 { spec.speed_limit } else { f64::INFINITY };
        (kept.rpm[lane], kept.angle[lane]) = (engine.rpm, engine.angle);
        (kept.throttle[lane], kept.response[lane]) = (firing.throttle, engine.response);
        self.coupling.capacity[lane] = driveline.coupling.capacity;
        self.coupling.ratio[lane] = driveline.coupling.ratio;
        put(&mut self.coupling.leverage, lane, driveline.coupling.leverage);
        self.max_torque[lane] = exchange.conditions.available_power() * spec.max_torque;
        self.torque_piece.put(lane, firing.torque_piece);
        self.has_braking_curve[lane] = f64::from(firing.braking_piece.is_some());
        self.braking_piece.put(lane, firing.braking_piece.unwrap_or_default());
        put(&mut self.braking_law, lane, [spec.braking_offset, spec.braking_coeff]);
        self.fuel_per_joule[lane] = spec.fuel_per_joule;
    }

    /// Ends the tick for one lane.
    #[inline(always)]
    pub fn hand_back(&self, lane: usize, chassis: &mut Chassis) {
        let (kept, engine) = (&self.crankshaft, &mut chassis.driveline.engine.crankshaft);
        if self.steady & 1 << lane != 0 {
            (engine.rpm, engine.angle) = (kept.rpm[lane], kept.angle[lane]);
            (engine.throttle, engine.torque) = (kept.throttle[lane], kept.torque[lane]);
            engine.full_torque = kept.full_torque[lane];
        }
    }
}

impl Piece {
    #[inline(always)]
    fn put(&mut self, lane: usize, line: Line) {
        (self.from[lane], self.value[lane], self.slope[lane]) = (line.from, line.value, line.slope);
    }

    /// As [`Line::at`].
    #[inline(always)]
    fn at<W: Width>(&self, w: W, rpm: W::Real) -> W::Real {
        w.get(&self.value) + w.get(&self.slope) * (rpm - w.get(&self.from))
    }
}
