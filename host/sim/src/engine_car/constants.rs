//! What follows from a car's data. In a pair, the front axle comes first.

use super::tick_constants::DOUBLING_DAMAGE;
use super::{AIR_DENSITY, Axle, EngineCar, GRAVITY};
use crate::point_mass::MAX_DAMAGE;
use race_api::Car;
use race_api::abi::{MODEL_ENGINE_CAR, TORQUE_POINTS};
use std::array::from_fn;

impl EngineCar {
    /// Both axles.
    #[inline]
    pub fn axles(&self) -> [&Axle; 2] {
        [&self.front, &self.rear]
    }

    /// The mass without fuel, kg.
    #[inline]
    pub fn mass(&self) -> f64 {
        self.body.mass + self.engine.mass
    }

    /// From axle to axle, m.
    #[inline]
    pub fn wheelbase(&self) -> f64 {
        self.front.distance + self.rear.distance
    }

    /// Each axle's share of the weight.
    #[inline]
    pub fn weight_share(&self) -> [f64; 2] {
        let front = self.rear.distance / self.wheelbase();
        [front, 1.0 - front]
    }

    /// Each axle's load at rest without fuel, N.
    pub fn static_load(&self) -> [f64; 2] {
        self.weight_share().map(|share| share * self.mass() * GRAVITY)
    }

    /// Each axle's share of the drive.
    #[inline]
    pub fn drive_share(&self) -> [f64; 2] {
        [self.gearbox.front_share, 1.0 - self.gearbox.front_share]
    }

    /// The brake torque on each axle at full pedal, N m.
    pub fn brake_torque(&self) -> [f64; 2] {
        [self.brakes.balance, 1.0 - self.brakes.balance].map(|share| share * self.brakes.torque)
    }

    /// The inertia of each axle's wheels with their share of the gears and shafts, kg m².
    pub fn axle_inertia(&self) -> [f64; 2] {
        let shafts = self.gearbox.inertia * self.gearbox.final_drive * self.gearbox.final_drive;
        from_fn(|end| self.axles()[end].wheel_inertia + self.drive_share()[end] * shafts)
    }

    /// The body's drag over speed squared, N/(m/s)².
    #[inline]
    pub fn body_drag(&self) -> f64 {
        0.5 * AIR_DENSITY * self.body.drag_area
    }

    /// The wings' drag over speed squared, N/(m/s)².
    pub fn wing_drag(&self) -> f64 {
        self.wings.iter().map(|wing| wing.forces().1).sum()
    }

    /// The downforce of body and wings on each axle over speed squared, N/(m/s)².
    pub fn downforce(&self) -> [f64; 2] {
        self.wings.iter().fold(
            [self.front.downforce, self.rear.downforce],
            |[front, rear], wing| {
                let (force, _) = wing.forces();
                let on_front = force * (self.rear.distance + wing.position) / self.wheelbase();
                [front + on_front, rear + force - on_front]
            },
        )
    }

    /// What a driver is told about the car.
    pub fn constants(&self) -> Car {
        let (body, engine, gearbox) = (&self.body, &self.engine, &self.gearbox);
        let (axles, load, share) = (self.axles(), self.static_load(), self.weight_share());
        let torque_step = engine.max_rpm / (TORQUE_POINTS - 1) as f64;
        let ratio = |index| gearbox.gears.get(index).map_or(0.0, |gear: &super::Gear| gear.ratio);
        Car {
            model: MODEL_ENGINE_CAR,
            length: body.length,
            width: body.width,
            mass: self.mass(),
            tank: body.tank,
            fuel_per_joule: engine.fuel_per_joule,
            power: engine.peak_power().value,
            drag: self.body_drag() + self.wing_drag(),
            gravity: GRAVITY,
            grip: self.front.sideways.grip.min(self.rear.sideways.grip),
            max_damage: MAX_DAMAGE,
            steer_lock: body.steer_lock_deg.to_radians(),
            axle_distance: axles.map(|axle| axle.distance),
            centre_of_gravity_height: body.centre_of_gravity_height,
            yaw_inertia: body.yaw_inertia,
            downforce: self.downforce(),
            axle_grip: axles.map(|axle| axle.sideways.grip),
            load_sensitivity: axles.map(|axle| axle.sideways.load_sensitivity),
            cornering_stiffness: from_fn(|end| axles[end].sideways.stiffness * load[end]),
            wheel_radius: axles.map(|axle| axle.wheel_radius),
            brake_torque: self.brake_torque(),
            drive_share: self.drive_share(),
            rolling_resistance: (0..2).map(|end| axles[end].rolling_resistance * share[end]).sum(),
            idle_rpm: engine.idle_rpm,
            max_rpm: engine.max_rpm,
            torque: from_fn(|point| engine.full_torque(point as f64 * torque_step)),
            gear_ratios: from_fn(|index| ratio(index) * gearbox.final_drive),
            reverse_ratio: gearbox.reverse.ratio * gearbox.final_drive,
            shift_time: gearbox.shift_up.duration(),
            gear_count: gearbox.gears.len() as u32,
            cylinders: engine.cylinders,
            axle_traction: axles.map(|axle| axle.lengthways.grip),
            traction_sensitivity: axles.map(|axle| axle.lengthways.load_sensitivity),
            slip_stiffness: from_fn(|end| axles[end].lengthways.stiffness * load[end]),
            tyre_shape: axles.map(|axle| axle.shape),
            tyre_curvature: axles.map(|axle| axle.curvature),
            axle_inertia: self.axle_inertia(),
            engine_inertia: engine.inertia,
            braking_torque: [engine.idle_rpm, engine.max_rpm].map(|rpm| engine.braking_torque(rpm)),
            engine_maps: from_fn(|index| {
                gearbox.gears.get(index).map_or(0.0, |gear| gear.engine_map)
            }),
            steer_rate: body.steer_rate_deg.to_radians(),
            damage_drag: 1.0 / DOUBLING_DAMAGE,
            ..crate::traffic::wake_constants()
        }
    }
}
