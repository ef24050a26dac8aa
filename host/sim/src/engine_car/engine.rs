//! A turning engine: idling, limiters, torque, stalling and starting.

use super::curve::Line;
use super::{EngineSpec, IdleMethod, RPM, whole_steps};
use race_api::math::Real;
use std::sync::Arc;

/// The dynamic automatic clutch closes over this range of speeds, rpm.
const BITE_RANGE: f64 = 300.0;

/// What is asked of an engine for one step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Demand {
    /// The throttle asked for, from 0 to 1, after the gear's map.
    pub throttle: f64,
    /// Whether the starter is held.
    pub starter: bool,
    /// Whether the pit limiter is on and the car is faster than it allows.
    pub speeding: bool,
    /// The factor on the torque of burning fuel: 1 normally, more with boost and 0 with no fuel.
    pub power: f64,
}

impl Demand {
    /// This throttle and nothing else.
    pub fn throttle(throttle: f64) -> Demand {
        Demand { throttle, starter: false, speeding: false, power: 1.0 }
    }
}

/// A limiter, which keeps the throttle shut for a time once it trips.
#[derive(Clone, Debug)]
struct Limiter {
    steps: u32,
    left: u32,
}

impl Limiter {
    fn new(time: f64, step: f64) -> Limiter {
        Limiter { steps: whole_steps(time, step).max(1), left: 0 }
    }

    #[inline]
    fn cuts(&mut self, tripped: bool) -> bool {
        self.left = if tripped { self.steps } else { self.left.saturating_sub(1) };
        self.left > 0
    }
}

/// An engine in motion. A step is [`Engine::burn`] and then [`Engine::turn`].
#[derive(Clone, Debug)]
pub struct Engine {
    spec: Arc<EngineSpec>,
    step: f64,
    /// The speed that 1 N m adds in a step, rpm.
    response: f64,
    least_throttle: f64,
    governor_rpm: f64,
    /// The highest biting point of the dynamic automatic clutch.
    launch_rpm: f64,
    rev_limiter: Limiter,
    speed_limiter: Limiter,
    /// The pieces of its curves of torque and of braking that it was last on.
    torque_piece: Line,
    braking_piece: Line,
    rpm: f64,
    crank: f64,
    running: bool,
    fuelled: bool,
    throttle: f64,
    full_torque: f64,
    torque: f64,
}

impl Engine {
    /// The engine as it is at the outset, to be moved in steps of `step` seconds.
    pub fn new(spec: &EngineSpec, step: f64) -> Engine {
        let feed = if spec.idle_method == IdleMethod::Constant { spec.idle_feed() } else { 0.0 };
        Engine {
            spec: Arc::new(spec.clone()),
            step,
            response: step / (spec.inertia * RPM),
            least_throttle: feed.max(spec.idle_throttle),
            governor_rpm: spec.governor_rpm(),
            // If the clutch began to grip only at the rev limiter, it would never close.
            launch_rpm: spec.peak_torque().rpm.min(spec.max_rpm - BITE_RANGE).max(spec.idle_rpm),
            rev_limiter: Limiter::new(spec.rev_limiter_time, step),
            speed_limiter: Limiter::new(spec.speed_limiter_time, step),
            torque_piece: Line::default(),
            braking_piece: Line::default(),
            rpm: if spec.start_stalled { 0.0 } else { spec.idle_rpm },
            crank: 0.0,
            running: !spec.start_stalled,
            fuelled: true,
            throttle: 0.0,
            full_torque: spec.full_torque(spec.idle_rpm),
            torque: 0.0,
        }
    }

    /// Sets it running at `rpm`.
    pub fn run_at(&mut self, rpm: f64) {
        (self.rpm, self.running, self.torque) = (rpm, true, 0.0);
    }

    /// Works out this step's torque, N m.
    #[inline(always)]
    pub fn burn(&mut self, demand: Demand) -> f64 {
        let spec = &*self.spec;
        let cut = self.rev_limiter.cuts(self.rpm > spec.max_rpm)
            | self.speed_limiter.cuts(demand.speeding);
        self.fuelled = demand.power > 0.0;
        let fires = self.running && self.fuelled && !cut;
        self.throttle = if fires { self.with_idling(demand.throttle) } else { 0.0 };
        self.full_torque =
            demand.power * spec.max_torque * self.torque_piece.follow(&spec.torque_curve, self.rpm);
        self.torque = self.throttle * self.full_torque
            - (1.0 - self.throttle) * spec.braking_torque_from(&mut self.braking_piece, self.rpm);
        if !self.running && demand.starter && spec.starter && self.rpm < spec.start_rpm {
            self.torque += spec.starter_torque;
        }
        self.torque
    }

    #[inline]
    fn with_idling(&self, asked: f64) -> f64 {
        let throttle = self.least_throttle + (1.0 - self.least_throttle) * asked;
        if self.spec.idle_method == IdleMethod::Constant || self.rpm >= self.governor_rpm {
            return throttle;
        }
        let opening = (self.governor_rpm - self.rpm) / (self.governor_rpm - self.spec.stall_rpm);
        throttle.max(opening.min(1.0))
    }

    /// The speed that it would have after this step with the clutch open, rpm.
    #[inline]
    pub(super) fn free_rpm(&self) -> f64 {
        (self.rpm + self.response * self.torque).at_least(0.0)
    }

    /// The speed that 1 N m adds in a step, rpm.
    #[inline]
    pub(super) fn response(&self) -> f64 {
        self.response
    }

    /// Ends the step, in which the clutch took the torque `load`, N m. It may stall or fire.
    #[inline]
    pub fn turn(&mut self, load: f64) {
        let spec = &*self.spec;
        self.rpm = (self.free_rpm() - self.response * load).at_least(0.0);
        if !self.running {
            self.running = spec.starter && self.fuelled && self.rpm >= spec.start_rpm;
        } else if self.rpm < spec.stall_rpm {
            self.running = !spec.enable_stall && self.fuelled;
            if self.running {
                self.rpm = spec.stall_rpm;
            }
        }
        self.crank += self.rpm * (RPM * self.step);
    }

    /// How far the automatic clutch is closed, from 0 to 1. `launch` is the pedal while the car is
    /// pulling away, and otherwise 0.
    #[inline]
    pub fn autoclutch(&self, launch: f64) -> f64 {
        let idle = self.spec.idle_rpm;
        let (bite, range) = match self.spec.has_static_autoclutch() {
            true => (idle, self.spec.autoclutch_rpm - idle),
            false => (idle + launch * (self.launch_rpm - idle), BITE_RANGE),
        };
        if self.rpm >= bite + range { 1.0 } else { ((self.rpm - bite) / range).at_least(0.0) }
    }

    /// The speed from which the automatic clutch is closed, once the car has pulled away.
    pub(super) fn closed_rpm(&self) -> f64 {
        let spec = &self.spec;
        if spec.has_static_autoclutch() { spec.autoclutch_rpm } else { spec.idle_rpm + BITE_RANGE }
    }

    /// The pedal that counts while the car pulls away in first: launch control presses it fully.
    #[inline]
    pub fn launch_pedal(&self, pedal: f64) -> f64 {
        let has_launch_control = self.spec.launch_control && !self.spec.has_static_autoclutch();
        if has_launch_control && pedal >= 0.1 { 1.0 } else { pedal }
    }

    /// Its speed, rpm.
    #[inline]
    pub fn rpm(&self) -> f64 {
        self.rpm
    }

    /// Whether it is running, rather than stalled.
    #[inline]
    pub fn is_running(&self) -> bool {
        self.running
    }

    /// The throttle of the latest step, after idling and the limiters.
    #[inline]
    pub fn throttle(&self) -> f64 {
        self.throttle
    }

    /// The torque that full throttle would have given in the latest step, N m.
    #[inline]
    pub(super) fn full_torque(&self) -> f64 {
        self.full_torque
    }

    /// The power of the latest step, W, negative when braking.
    pub fn power(&self) -> f64 {
        self.torque * self.rpm * RPM
    }

    /// The fuel that the latest step burnt, kg.
    #[inline]
    pub fn fuel_burnt(&self) -> f64 {
        let work = (self.throttle * self.full_torque).at_least(0.0) * self.rpm * (RPM * self.step);
        work * self.spec.fuel_per_joule
    }

    /// The torque with which it rolls the body, N m.
    pub fn roll_torque(&self) -> f64 {
        self.torque * self.spec.torque_reaction
    }

    /// The force with which it shakes the body, N: upward, then sideways.
    pub fn rumble(&self) -> (f64, f64) {
        if self.running { self.spec.rumble(self.rpm, self.crank) } else { (0.0, 0.0) }
    }

    /// The same for a body on springs: see [`EngineSpec::sprung_rumble`].
    #[inline]
    pub(crate) fn sprung_rumble(&self) -> (f64, f64) {
        if self.running { self.spec.sprung_rumble(self.rpm, self.crank) } else { (0.0, 0.0) }
    }
}
