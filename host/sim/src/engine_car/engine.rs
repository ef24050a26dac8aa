//! A turning engine: idling, limiters, torque, stalling and starting.

use super::crankshaft::Crankshaft;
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
    least_throttle: f64,
    governor_rpm: f64,
    /// The highest biting point of the dynamic automatic clutch.
    launch_rpm: f64,
    rev_limiter: Limiter,
    speed_limiter: Limiter,
    /// The pieces of its curves of torque and of braking that it was last on.
    torque_piece: Line,
    braking_piece: Line,
    pub(super) crankshaft: Crankshaft<f64>,
    running: bool,
    fuelled: bool,
}

/// How an engine fires for as long as its demand stays the same and no limiter trips.
pub(super) struct Firing {
    /// It holds strictly between these speeds, rpm.
    pub speeds: [f64; 2],
    pub throttle: f64,
    pub torque_piece: Line,
    /// `None` if there is no curve of engine braking.
    pub braking_piece: Option<Line>,
}

impl Engine {
    /// The engine as it is at the outset, to be moved in steps of `step` seconds.
    pub fn new(spec: &EngineSpec, step: f64) -> Engine {
        let feed = if spec.idle_method == IdleMethod::Constant { spec.idle_feed() } else { 0.0 };
        Engine {
            spec: Arc::new(spec.clone()),
            step,
            least_throttle: feed.max(spec.idle_throttle),
            governor_rpm: spec.governor_rpm(),
            // If the clutch began to grip only at the rev limiter, it would never close.
            launch_rpm: spec.peak_torque().rpm.min(spec.max_rpm - BITE_RANGE).max(spec.idle_rpm),
            rev_limiter: Limiter::new(spec.rev_limiter_time, step),
            speed_limiter: Limiter::new(spec.speed_limiter_time, step),
            torque_piece: Line::default(),
            braking_piece: Line::default(),
            crankshaft: Crankshaft {
                rpm: if spec.start_stalled { 0.0 } else { spec.idle_rpm },
                full_torque: spec.full_torque(spec.idle_rpm),
                response: step / (spec.inertia * RPM),
                ..Crankshaft::default()
            },
            running: !spec.start_stalled,
            fuelled: true,
        }
    }

    /// Sets it running at `rpm`.
    pub fn run_at(&mut self, rpm: f64) {
        (self.crankshaft.rpm, self.running, self.crankshaft.torque) = (rpm, true, 0.0);
    }

    /// Works out this step's torque, N m.
    #[inline(always)]
    pub fn burn(&mut self, demand: Demand) -> f64 {
        let (spec, rpm) = (&*self.spec, self.crankshaft.rpm);
        let cut =
            self.rev_limiter.cuts(rpm > spec.max_rpm) | self.speed_limiter.cuts(demand.speeding);
        self.fuelled = demand.power > 0.0;
        let fires = self.running && self.fuelled && !cut;
        self.crankshaft.fire(
            if fires { self.with_idling(demand.throttle) } else { 0.0 },
            demand.power * spec.max_torque * self.torque_piece.follow(&spec.torque_curve, rpm),
            spec.braking_torque_from(&mut self.braking_piece, rpm),
        );
        if !self.running && demand.starter && spec.starter && rpm < spec.start_rpm {
            self.crankshaft.torque += spec.starter_torque;
        }
        self.crankshaft.torque
    }

    #[inline]
    fn with_idling(&self, asked: f64) -> f64 {
        let (throttle, rpm) = (self.with_idle_feed(asked), self.crankshaft.rpm);
        if self.spec.idle_method == IdleMethod::Constant || rpm >= self.governor_rpm {
            return throttle;
        }
        let opening = (self.governor_rpm - rpm) / (self.governor_rpm - self.spec.stall_rpm);
        throttle.max(opening.min(1.0))
    }

    #[inline]
    fn with_idle_feed(&self, asked: f64) -> f64 {
        self.least_throttle + (1.0 - self.least_throttle) * asked
    }

    /// How it goes on firing above `lowest_rpm` with this throttle `asked`. `None` if it is not firing.
    #[inline]
    pub(super) fn firing(&self, asked: f64, lowest_rpm: f64) -> Option<Firing> {
        if !self.running || !self.fuelled || self.rev_limiter.left + self.speed_limiter.left > 0 {
            return None;
        }
        let (spec, torque_piece) = (&*self.spec, self.torque_piece);
        let braking_piece = (!spec.braking_curve.0.is_empty()).then_some(self.braking_piece);
        let governed =
            if spec.idle_method == IdleMethod::Constant { 0.0 } else { self.governor_rpm };
        let speeds = [torque_piece, braking_piece.unwrap_or(torque_piece)]
            .iter()
            .fold([lowest_rpm.at_least(governed), spec.max_rpm], |[low, high], piece| {
                [low.at_least(piece.from), high.at_most(piece.to)]
            });
        Some(Firing { speeds, throttle: self.with_idle_feed(asked), torque_piece, braking_piece })
    }

    /// Ends the step, in which the clutch took the torque `load`, N m. It may stall or fire.
    #[inline]
    pub fn turn(&mut self, load: f64) {
        let (spec, crankshaft) = (&*self.spec, &mut self.crankshaft);
        crankshaft.carry(load);
        if !self.running {
            self.running = spec.starter && self.fuelled && crankshaft.rpm >= spec.start_rpm;
        } else if crankshaft.rpm < spec.stall_rpm {
            self.running = !spec.enable_stall && self.fuelled;
            if self.running {
                crankshaft.rpm = spec.stall_rpm;
            }
        }
        crankshaft.turn(self.step);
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
        if self.rpm() >= bite + range { 1.0 } else { ((self.rpm() - bite) / range).at_least(0.0) }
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
        self.crankshaft.rpm
    }

    /// Whether it is running, rather than stalled.
    #[inline]
    pub fn is_running(&self) -> bool {
        self.running
    }

    /// The throttle of the latest step, after idling and the limiters.
    #[inline]
    pub fn throttle(&self) -> f64 {
        self.crankshaft.throttle
    }

    /// The power of the latest step, W, negative when braking.
    pub fn power(&self) -> f64 {
        self.crankshaft.torque * self.rpm() * RPM
    }

    /// The fuel that the latest step burnt, kg.
    #[inline]
    pub fn fuel_burnt(&self) -> f64 {
        self.crankshaft.work(self.step) * self.spec.fuel_per_joule
    }

    /// The torque with which it rolls the body, N m.
    pub fn roll_torque(&self) -> f64 {
        self.crankshaft.torque * self.spec.torque_reaction
    }

    /// The force with which it shakes the body, N: upward, then sideways.
    #[inline]
    pub fn rumble(&self) -> (f64, f64) {
        let Crankshaft { rpm, angle, .. } = self.crankshaft;
        if self.running { self.spec.rumble(rpm, angle) } else { (0.0, 0.0) }
    }

    /// The same for a body on springs: see [`EngineSpec::sprung_rumble`].
    #[inline]
    pub(crate) fn sprung_rumble(&self) -> (f64, f64) {
        let Crankshaft { rpm, angle, .. } = self.crankshaft;
        if self.running { self.spec.sprung_rumble(rpm, angle) } else { (0.0, 0.0) }
    }
}
