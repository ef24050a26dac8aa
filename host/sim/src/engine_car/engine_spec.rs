//! An engine as plain data, and what follows from that alone.

use super::curve::{Curve, Line};
use race_api::math::{Real, sin, sin_cos};
use serde::{Deserialize, Serialize};
use std::f64::consts::{PI, TAU};

/// One rpm, rad/s.
pub const RPM: f64 = PI / 30.0;

/// An engine. The default has no torque curve, which every engine needs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EngineSpec {
    /// Its mass, kg, which sits at the centre of gravity.
    pub mass: f64,
    /// The inertia of its rotating parts, kg m².
    pub inertia: f64,
    /// Torque at full throttle, over `max_torque`.
    pub torque_curve: Curve,
    /// The factor on `torque_curve`, N m; 1 for a curve in N m.
    pub max_torque: f64,
    /// Fuel burnt for the work done, kg/J.
    pub fuel_per_joule: f64,
    /// The constant part of engine braking, N m.
    pub braking_offset: f64,
    /// The part of engine braking that grows with speed, N m for each turn a second.
    pub braking_coeff: f64,
    /// Engine braking, N m of either sign. Unless empty, it replaces the offset and the coefficient.
    pub braking_curve: Curve,
    /// Its speed with no load and no pedal.
    pub idle_rpm: f64,
    /// How it holds that speed.
    pub idle_method: IdleMethod,
    /// The throttle that is left with the pedal up.
    pub idle_throttle: f64,
    /// Above this, the rev limiter cuts the throttle.
    pub max_rpm: f64,
    /// The length of that cut, s.
    pub rev_limiter_time: f64,
    /// Above this road speed, m/s, the pit limiter cuts the throttle.
    pub speed_limit: f64,
    /// The length of that cut, s.
    pub speed_limiter_time: f64,
    /// Whether it has a starter motor. Without one it never restarts.
    pub starter: bool,
    /// The starter's torque, N m.
    pub starter_torque: f64,
    /// Whether it is switched off at the outset.
    pub start_stalled: bool,
    /// A stalled engine fires at this speed.
    pub start_rpm: f64,
    /// A running engine dies below this speed.
    pub stall_rpm: f64,
    /// If false, it is held at `stall_rpm` instead.
    pub enable_stall: bool,
    /// Above `idle_rpm`: the automatic clutch closes evenly from idle up to here. Otherwise the pedal
    /// moves its biting point towards the speed of peak torque when the car pulls away.
    pub autoclutch_rpm: f64,
    /// Whether it pulls away at peak torque whatever the pedal. It needs the moving biting point.
    pub launch_control: bool,
    /// The shift warning comes on here; by default at nine tenths of `max_rpm`.
    pub min_warn_rpm: Option<f64>,
    /// The shift warning goes off above this; by default never.
    pub max_warn_rpm: Option<f64>,
    /// The share of its torque that rolls the body.
    pub torque_reaction: f64,
    /// The greatest force with which it shakes the body, N.
    pub rumble_amplitude: f64,
    /// The shaking fades to nothing at this speed.
    pub rumble_max_rpm: f64,
    /// The number of cylinders.
    pub cylinders: u32,
    /// The angle between the banks of a V engine.
    pub cylinder_angle_deg: f64,
    /// The wobble of its note after a shift.
    pub jitter: Jitter,
}

/// How an engine idles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum IdleMethod {
    /// The throttle that holds idle is fed at every speed, which weakens engine braking.
    Constant,
    /// The throttle opens only near idle, and fully at `stall_rpm`.
    Governor,
}

/// The wobble of the engine's note after a shift.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Jitter {
    /// Its strength: 1 bends the note by a twentieth.
    pub amplitude: f64,
    /// The least that it lasts, s.
    pub time_min: f64,
    /// The most that chance adds to that, s.
    pub time_var: f64,
    /// Its lowest frequency, Hz.
    pub frequency_min: f64,
    /// The most that chance adds to that, Hz.
    pub frequency_var: f64,
}

impl Default for Jitter {
    fn default() -> Jitter {
        Jitter {
            amplitude: 0.0,
            time_min: 0.1,
            time_var: 0.5,
            frequency_min: 4.0,
            frequency_var: 9.0,
        }
    }
}

impl Jitter {
    /// The factor on the note, `since` seconds into a wobble of this duration and frequency.
    pub fn bend(&self, duration: f64, frequency: f64, since: f64) -> f64 {
        if since >= duration {
            return 1.0;
        }
        1.0 + 0.05 * self.amplitude * (1.0 - since / duration) * sin(TAU * frequency * since)
    }
}

impl Default for EngineSpec {
    fn default() -> EngineSpec {
        EngineSpec {
            mass: 0.0,
            inertia: 0.09,
            torque_curve: Curve::default(),
            max_torque: 1.0,
            // Petrol of 43 MJ/kg, burnt at an efficiency of a third.
            fuel_per_joule: 7e-8,
            braking_offset: 0.0,
            braking_coeff: 0.0,
            braking_curve: Curve::default(),
            idle_rpm: 1000.0,
            idle_method: IdleMethod::Constant,
            idle_throttle: 0.0,
            max_rpm: 7000.0,
            rev_limiter_time: 0.05,
            speed_limit: 22.22,
            speed_limiter_time: 0.01,
            starter: true,
            starter_torque: 50.0,
            start_stalled: false,
            start_rpm: 500.0,
            stall_rpm: 400.0,
            enable_stall: true,
            autoclutch_rpm: 0.0,
            launch_control: false,
            min_warn_rpm: None,
            max_warn_rpm: None,
            torque_reaction: 0.0,
            rumble_amplitude: 0.0,
            rumble_max_rpm: 4000.0,
            cylinders: 4,
            cylinder_angle_deg: 0.0,
            jitter: Jitter::default(),
        }
    }
}

/// The greatest value of a quantity, and the lowest engine speed that gives it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Peak {
    /// The value.
    pub value: f64,
    /// The engine's speed.
    pub rpm: f64,
}

impl EngineSpec {
    /// Torque at full throttle, N m.
    pub fn full_torque(&self, rpm: f64) -> f64 {
        self.max_torque * self.torque_curve.at(rpm)
    }

    /// Power at full throttle, W.
    pub fn full_power(&self, rpm: f64) -> f64 {
        self.full_torque(rpm) * rpm * RPM
    }

    /// Engine braking with the throttle shut, N m, positive.
    pub fn braking_torque(&self, rpm: f64) -> f64 {
        self.braking_torque_from(&mut Line::default(), rpm)
    }

    /// The same, for an engine that keeps the `piece` of the curve that it was last on.
    #[inline(always)]
    pub(super) fn braking_torque_from(&self, piece: &mut Line, rpm: f64) -> f64 {
        match self.braking_curve.0.is_empty() {
            true => linear_braking([self.braking_offset, self.braking_coeff], rpm),
            false => piece.follow(&self.braking_curve, rpm).abs(),
        }
    }

    /// The throttle that just holds `idle_rpm`.
    pub fn idle_feed(&self) -> f64 {
        let braking = self.braking_torque(self.idle_rpm);
        braking / (self.full_torque(self.idle_rpm) + braking)
    }

    /// The speed below which the governor opens the throttle, so as to balance at `idle_rpm`.
    pub fn governor_rpm(&self) -> f64 {
        let feed = self.idle_feed();
        (self.idle_rpm - feed * self.stall_rpm) / (1.0 - feed)
    }

    /// Whether the automatic clutch closes over a fixed range of speeds.
    #[inline]
    pub fn has_static_autoclutch(&self) -> bool {
        self.autoclutch_rpm > self.idle_rpm
    }

    /// Whether the starter can bring it up to `start_rpm`.
    pub fn starter_suffices(&self) -> bool {
        self.starter && self.starter_torque > self.braking_torque(self.start_rpm)
    }

    /// Whether the shift warning is on.
    pub fn warns(&self, rpm: f64) -> bool {
        rpm >= self.min_warn_rpm.unwrap_or(0.9 * self.max_rpm)
            && self.max_warn_rpm.is_none_or(|end| rpm <= end)
    }

    /// The force with which it shakes the body while running, N: upward, then sideways. `crank` is
    /// the angle that it has turned through, rad.
    pub fn rumble(&self, rpm: f64, crank: f64) -> (f64, f64) {
        // With four strokes each cylinder fires once in two turns.
        self.shaking(rpm, crank * f64::from(self.cylinders) / 2.0, self.rumble_amplitude)
    }

    /// The same for a body on springs. Those would filter out the quicker firing of more cylinders,
    /// so here every engine shakes twice in a turn, as pistons do. More cylinders shake harder: four
    /// with half of `rumble_amplitude`, and twelve with three quarters.
    #[inline]
    pub fn sprung_rumble(&self, rpm: f64, crank: f64) -> (f64, f64) {
        let cylinders = f64::from(self.cylinders);
        self.shaking(rpm, 2.0 * crank, self.rumble_amplitude * cylinders / (cylinders + 4.0))
    }

    #[inline]
    fn shaking(&self, rpm: f64, phase: f64, amplitude: f64) -> (f64, f64) {
        let strength = amplitude * (1.0 - rpm / self.rumble_max_rpm);
        if strength <= 0.0 || strength.is_nan() {
            return (0.0, 0.0);
        }
        // The banks take turns.
        let bank = if ((phase / TAU) as u64).is_multiple_of(2) { 1.0 } else { -1.0 };
        let force = strength * sin(phase);
        let (sideways, upward) = sin_cos(self.cylinder_angle_deg.to_radians() / 2.0);
        (force * upward, force * sideways * bank)
    }

    /// The greatest torque up to `max_rpm`, N m. The assists use it, so it is part of the physics.
    pub fn peak_torque(&self) -> Peak {
        self.peak_torque_from(0.0)
    }

    /// The greatest torque from `lowest_rpm` to `max_rpm`, N m.
    pub fn peak_torque_from(&self, lowest_rpm: f64) -> Peak {
        let candidates = self.torque_curve.0.iter().map(|point| point[0].max(lowest_rpm));
        self.peak(candidates, |rpm| self.full_torque(rpm))
    }

    /// The greatest power up to `max_rpm`, W.
    pub fn peak_power(&self) -> Peak {
        self.peak_power_from(0.0)
    }

    /// The greatest power from `lowest_rpm` to `max_rpm`, W.
    pub fn peak_power_from(&self, lowest_rpm: f64) -> Peak {
        // Where torque falls in a straight line, power is a parabola, whose top may lie between points.
        let candidates = self.torque_curve.0.iter().flat_map(|&[rpm, value]| {
            let slope = self.torque_curve.line_at(rpm).slope;
            [rpm, if slope < 0.0 { (rpm - value / slope) / 2.0 } else { rpm }]
        });
        self.peak(candidates.map(|rpm| rpm.max(lowest_rpm)), |rpm| self.full_power(rpm))
    }

    fn peak(&self, candidates: impl Iterator<Item = f64>, value: impl Fn(f64) -> f64) -> Peak {
        let at = |rpm: f64| Peak { value: value(rpm), rpm };
        let better = |a: Peak, b: Peak| if (b.value, a.rpm) > (a.value, b.rpm) { b } else { a };
        candidates.map(|rpm| at(rpm.clamp(0.0, self.max_rpm))).fold(at(self.max_rpm), better)
    }
}

/// Engine braking without a curve, N m, given `braking_offset` and `braking_coeff`.
#[inline(always)]
pub(super) fn linear_braking<R: Real>([offset, coeff]: [R; 2], rpm: R) -> R {
    offset + coeff * rpm * (1.0 / 60.0)
}
