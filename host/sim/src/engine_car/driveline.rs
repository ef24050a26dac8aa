//! From the pedals to the driven wheels: the engine, the clutch, the gearbox and the assists.

use super::crankshaft::Coupling;
use super::engine::Firing;
use super::gearbox::{Lever, ShiftPoints};
use super::wheel::Contact;
use super::{Demand, Engine, EngineCar, STEP};
use race_api::Controls;
use race_api::math::{Random, Real};

/// Below this road speed, m/s, the car counts as standing.
pub(super) const STANDING: f64 = 0.5;
/// After a shift, the automatic clutch spends at most this many steps on matching the engine's speed.
const MATCHING_STEPS: u32 = 250;
/// While it slips, it passes this multiple of the torque that the pedal asks for ...
const SLIPPING_MARGIN: f64 = 1.1;
/// ... and at least this share of the engine's peak torque.
const SLIPPING_FLOOR: f64 = 0.15;

/// The wobble of the engine's note since the latest shift.
#[derive(Clone, Debug, Default)]
pub(super) struct Wobble {
    pub duration: f64,
    pub frequency: f64,
    pub since: f64,
}

/// The engine and everything between it and the wheels.
#[derive(Clone, Debug)]
pub(crate) struct Driveline {
    pub engine: Engine,
    pub(super) lever: Lever,
    pub(super) wobble: Wobble,
    pub(super) coupling: Coupling<f64>,
    /// The throttle that the pedal asks for.
    throttle: f64,
    /// Above this engine speed the assists have nothing to do, so `coupling` and `throttle` hold as
    /// they are. It is infinite while the car stands, pulls away or shifts.
    holds_above_rpm: f64,
    /// Whether they hold through the present step.
    settled: bool,
    shift_points: ShiftPoints,
    gentle_torque: f64,
    /// Above this the automatic clutch is closed, and cannot drag the engine to idle in one step.
    closed_rpm: f64,
    launching: bool,
    /// The steps left in which the automatic clutch may match the engine's speed to a new gear.
    matching: u32,
    random: Random,
}

impl Driveline {
    pub fn new(car: &EngineCar, seed: u64) -> Driveline {
        let drive = |end: usize| car.drive_share()[end] * car.gearbox.final_drive;
        let engine = Engine::new(&car.engine, STEP);
        Driveline {
            closed_rpm: engine.closed_rpm()
                + engine.crankshaft.response * car.gearbox.clutch_torque,
            engine,
            lever: Lever::default(),
            wobble: Wobble::default(),
            coupling: Coupling {
                leverage: [0, 1].map(|end| drive(end) / car.axles()[end].wheel_radius),
                ..Coupling::default()
            },
            throttle: 0.0,
            holds_above_rpm: 0.0,
            settled: false,
            shift_points: ShiftPoints::new(car),
            gentle_torque: SLIPPING_FLOOR * car.engine.peak_torque().value,
            launching: false,
            matching: 0,
            random: Random::new(seed),
        }
    }

    /// Puts it in the gear for a road speed, with the engine running to match.
    pub fn match_speed(&mut self, car: &EngineCar, speed: f64) {
        let gear = if speed < 0.0 { -1 } else { self.shift_points.choose(1, speed, speed) };
        let rpm = car.gearbox.gear(gear).ratio * self.coupling.output_rpm([speed; 2]);
        self.engine.run_at(rpm.clamp(car.engine.idle_rpm, car.engine.max_rpm));
        self.lever = Lever::at(gear);
        (self.launching, self.matching) = (rpm < car.engine.idle_rpm, 0);
    }

    /// Once a tick, begins a shift if one is wanted and the last is over.
    pub fn select(&mut self, car: &EngineCar, controls: &Controls, road: f64, tread: [f64; 2]) {
        self.wobble.since += super::TICK;
        self.holds_above_rpm = f64::INFINITY;
        if self.lever.is_shifting() || self.matching > 0 {
            return;
        }
        let gear = if controls.auto_gearbox != 0 && controls.gear > 0 {
            let [front, rear] = car.drive_share();
            self.shift_points.choose(self.lever.gear, road, front * tread[0] + rear * tread[1])
        } else {
            controls.gear.clamp(-1, car.gearbox.gears.len() as i32)
        };
        if gear != self.lever.gear {
            self.lever.shift(gear, &car.gearbox);
            self.matching = MATCHING_STEPS;
            let jitter = &car.engine.jitter;
            self.wobble = Wobble {
                duration: jitter.time_min + self.random.between(0.0, jitter.time_var),
                frequency: jitter.frequency_min + self.random.between(0.0, jitter.frequency_var),
                since: 0.0,
            };
        }
    }

    /// Begins a step: fires the engine and sets the clutch. `road` is the car's speed the way that it
    /// points, and `power` the factor on the engine's torque.
    #[inline(always)]
    pub fn begin_step(
        &mut self,
        car: &EngineCar,
        controls: &Controls,
        (road, power): (f64, f64),
        contacts: &[Contact<f64>; 2],
    ) {
        let demand = Demand {
            throttle: self.throttle,
            starter: controls.starter != 0,
            speeding: controls.pit_limiter != 0 && road.abs() > car.engine.speed_limit,
            power,
        };
        self.settled = self.engine.rpm() > self.holds_above_rpm;
        if self.settled {
            self.engine.burn(demand);
        } else {
            let output_rpm = self.coupling.output_rpm([contacts[0].tread, contacts[1].tread]);
            self.work_controls(car, controls, demand, [road, output_rpm]);
        }
    }

    /// Ends the step, driving the wheels, and gives the torque out of the gearbox, N m.
    #[inline(always)]
    pub fn end_step(&mut self, road: f64, contacts: &mut [Contact<f64>; 2]) -> f64 {
        let (torque, locked) = self.coupling.couple(&self.engine.crankshaft, contacts);
        self.engine.turn(torque);
        if !self.settled && locked {
            self.launching &= road.abs() < STANDING;
            if !self.lever.is_shifting() {
                self.matching = 0;
            }
        }
        torque * self.coupling.ratio
    }

    /// How the engine fires from the start of this tick, if the car is simply driving along. Its first
    /// step would then only set the throttle and the clutch, so this does that. It holds if the engine
    /// stays within those speeds even with the clutch open; if not, take the first step as usual.
    #[inline(always)]
    pub(super) fn cruise(
        &mut self,
        car: &EngineCar,
        controls: &Controls,
        road: f64,
    ) -> Option<Firing> {
        if road.abs() < STANDING || self.is_changing_gear() || self.lever.gear == 0 {
            return None;
        }
        let gear = car.gearbox.gear(self.lever.gear);
        self.throttle = gear.throttle(controls.throttle);
        self.coupling.ratio = gear.ratio;
        self.coupling.capacity = car.gearbox.clutch_capacity(1.0 - controls.clutch);
        self.engine.firing(self.throttle, self.closed_rpm)
    }

    /// Goes on after some steady steps that were taken elsewhere, and left the crankshaft like this.
    #[inline(always)]
    pub(super) fn resume(&mut self, rpm: f64, angle: f64) {
        (self.engine.crankshaft.rpm, self.engine.crankshaft.angle) = (rpm, angle);
        self.holds_above_rpm = self.closed_rpm;
    }

    /// Whether the car is pulling away, shifting, or matching its engine to a new gear.
    #[inline(always)]
    fn is_changing_gear(&self) -> bool {
        self.launching || self.matching > 0 || self.lever.is_shifting()
    }

    /// How the engine fires in the rest of this tick's steps, if the assists have nothing to do.
    #[inline(always)]
    pub(super) fn steady_firing(&self) -> Option<Firing> {
        let holds = self.holds_above_rpm < f64::INFINITY;
        if holds { self.engine.firing(self.throttle, self.holds_above_rpm) } else { None }
    }

    /// Moves the lever, fires the engine and works the clutch for a step.
    #[inline(never)]
    fn work_controls(
        &mut self,
        car: &EngineCar,
        controls: &Controls,
        demand: Demand,
        [road, output_rpm]: [f64; 2],
    ) {
        let standing = road.abs() < STANDING;
        self.launching = self.lever.gear.abs() == 1 && (self.launching || standing);
        let busy = standing || self.is_changing_gear();
        let (engaged, shift_closed) = self.lever.step();
        let (gear, assisted) = (car.gearbox.gear(engaged), controls.auto_clutch != 0);
        let pedal = match assisted && self.launching && engaged == 1 {
            true => self.engine.launch_pedal(controls.throttle),
            false => controls.throttle,
        };
        let throttle = gear.throttle(pedal);
        let matched = self.matching_throttle(car, assisted, output_rpm);
        self.engine.burn(Demand { throttle: matched.unwrap_or(throttle), ..demand });

        let closed = shift_closed.at_most(1.0 - controls.clutch);
        let capacity = if engaged == 0 || (assisted && standing && pedal == 0.0) {
            0.0
        } else if assisted {
            // An engine that is still catching up could only brake the wheels.
            let catching_up = matched.is_some_and(|throttle| throttle > 0.0);
            self.assisted_capacity(car, closed, pedal, if catching_up { 0.0 } else { throttle })
        } else {
            car.gearbox.clutch_capacity(closed)
        };
        let settled = !busy && self.engine.rpm() > self.closed_rpm;
        self.holds_above_rpm = if settled { self.closed_rpm } else { f64::INFINITY };
        (self.coupling.ratio, self.coupling.capacity) = (gear.ratio, capacity);
        self.throttle = throttle;
    }

    /// During and just after a shift, the automatic clutch takes over the throttle to bring the engine
    /// to the speed of the new gear, so that the torque on the tyres does not jump.
    #[inline]
    fn matching_throttle(
        &mut self,
        car: &EngineCar,
        assisted: bool,
        output_rpm: f64,
    ) -> Option<f64> {
        if self.matching == 0 {
            return None;
        }
        let target = car.gearbox.gear(self.lever.gear).ratio * output_rpm;
        if !assisted || self.launching || target <= car.engine.idle_rpm {
            self.matching = 0;
            return None;
        }
        self.matching -= u32::from(!self.lever.is_shifting());
        // Once the speeds agree and the new gear is in, the throttle is the driver's again.
        let shortfall = target - self.engine.rpm();
        let agreed = self.lever.is_engaged() && shortfall.abs() < 0.01 * target;
        (!agreed).then_some(if shortfall > 0.0 { 1.0 } else { 0.0 })
    }

    /// The most torque that the automatic clutch passes, when the driver and any shift let it close
    /// as far as `closed`.
    #[inline]
    fn assisted_capacity(&self, car: &EngineCar, closed: f64, pedal: f64, asked: f64) -> f64 {
        let automatic = self.engine.autoclutch(if self.launching { pedal } else { 0.0 });
        let capacity = car.gearbox.clutch_capacity(closed.at_most(automatic));
        // It never drags the engine below idle, however light the flywheel.
        let crankshaft = &self.engine.crankshaft;
        let to_idle = (crankshaft.free_rpm() - car.engine.idle_rpm).at_least(0.0);
        let capacity = capacity.at_most(to_idle / crankshaft.response);
        if !self.launching && self.matching == 0 {
            return capacity;
        }
        // It also limits the torque, so that the flywheel's energy does not spin the tyres.
        let wanted =
            SLIPPING_MARGIN * asked.max(self.engine.throttle() * f64::from(self.launching));
        capacity.min((wanted * crankshaft.full_torque).max(self.gentle_torque))
    }
}
