//! A rough lap, for what it burns and wears and for what weight, wear and drag cost.

use crate::line::Line;
use crate::model::Model;
use race_api::{Car, Track};
use std::sync::{Mutex, PoisonError};

/// The length of a step, m, and the most steps in a lap.
const STEP: f64 = 10.0;
const MAX_STEPS: usize = 4000;
/// A racing line spreads a turn over about this many widths of the road.
const SPREAD: f64 = 2.5;
/// The factor on the work for what the model leaves out, such as turning the engine and the wheels.
const LOSSES: f64 = 1.07;
/// The speed at which a lap may be entered, m/s, before any turn has set it.
const FASTEST: f64 = 150.0;
/// The shares of its top speed to which a car that saves fuel is tried.
const CAPS: [f64; 5] = [1.0, 0.88, 0.74, 0.58, 0.4];
/// The number of models that are kept.
const KEPT: usize = 8;

/// What a flying lap takes, and how its time depends on the state of the car.
#[derive(Clone, Copy, Debug)]
pub(super) struct LapModel {
    /// s.
    pub time: f64,
    /// kg.
    pub fuel: f64,
    /// What it adds to the wear of the tyres that wear most.
    pub wear: f64,
    /// The time that is lost to a kilogram, to worn-out tyres and to a point of damage, s.
    pub per_kilogram: f64,
    pub per_wear: f64,
    pub per_damage: f64,
    /// From flat out to the slowest.
    pub savings: [Saving; CAPS.len()],
}

/// A lap with a cap on the speed. All are shares of a lap that is driven flat out.
#[derive(Clone, Copy, Debug)]
pub(super) struct Saving {
    pub top_speed: f64,
    pub fuel: f64,
    pub time: f64,
}

/// The road at even steps round the lap.
#[derive(PartialEq)]
struct Road {
    step: f64,
    /// The size of the line's curvature, 1/m, and the factor on grip.
    places: Vec<(f64, f64)>,
}

/// How a car model is driven at its limit.
struct Usual {
    /// The shares of the tyres' peak and of the engine's peak that are used.
    grip: f64,
    power: f64,
    /// How fast the tyres slide over the road, m/s, and what each m/s of the car's speed adds.
    slip: [f64; 2],
}

const POINT_MASS: Usual = Usual { grip: 0.98, power: 1.0, slip: [2.0, 0.0] };
const ENGINE_CAR: Usual = Usual { grip: 0.85, power: 0.85, slip: [0.0, 0.06] };

/// The totals of a lap.
#[derive(Clone, Copy, Default)]
struct Totals {
    time: f64,
    top_speed: f64,
    /// The work of the engine, and that of the tyres' sliding, J.
    work: f64,
    sliding: f64,
}

impl LapModel {
    /// The lap of a track's main route. If its segments are hidden, a twisty road stands in for it.
    pub fn new(car: &Car, track: &Track) -> LapModel {
        let hidden = track.main().is_empty();
        LapModel::on(car, if hidden { Road::twisty(track.length) } else { Road::of(track) })
    }

    /// The lap of a racing line, which is much closer to the truth.
    pub fn along(car: &Car, line: &Line) -> LapModel {
        let place = |along: f64| {
            let point = line.at(along);
            (point.curvature.abs(), point.ground.friction)
        };
        LapModel::on(car, Road::with(line.length(), place))
    }

    /// How to lap on a `share` of the usual fuel, if that can be done.
    pub fn saving(&self, share: f64) -> Option<Saving> {
        let pair = self.savings.windows(2).find(|pair| pair[1].fuel <= share)?;
        let [fast, slow] = [pair[0], pair[1]];
        let part = ((fast.fuel - share) / (fast.fuel - slow.fuel).max(1e-9)).max(0.0);
        Some(Saving {
            top_speed: fast.top_speed + part * (slow.top_speed - fast.top_speed),
            fuel: share,
            time: fast.time + part * (slow.time - fast.time),
        })
    }

    /// A training loop creates the same drivers at every reset, so the latest models are kept.
    fn on(car: &Car, road: Road) -> LapModel {
        static LATEST: Mutex<Vec<(Car, Road, LapModel)>> = Mutex::new(Vec::new());
        let latest = || LATEST.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = latest().iter().find(|it| it.1 == road && it.0 == *car) {
            return known.2;
        }
        let (model, mut latest) = (LapModel::drive(car, &road), latest());
        latest.truncate(KEPT - 1);
        latest.insert(0, (*car, road, model));
        model
    }

    fn drive(car: &Car, road: &Road) -> LapModel {
        let car = Car { mass: car.mass + car.tank / 2.0, ..*car };
        let usual = road.drive(&car, FASTEST);
        let lost_in = |changed: Car| (road.drive(&changed, FASTEST).time - usual.time).max(0.0);
        let saving = |top_speed: f64| {
            let lap =
                if top_speed < 1.0 { road.drive(&car, top_speed * usual.top_speed) } else { usual };
            Saving { top_speed, fuel: lap.work / usual.work.max(1.0), time: lap.time / usual.time }
        };
        let worn = Car { grip: car.grip * (1.0 - car.worn_grip_loss), ..car };
        LapModel {
            time: usual.time,
            fuel: LOSSES * usual.work * car.fuel_per_joule,
            wear: usual.sliding / 4.0 * car.wear_per_joule,
            per_kilogram: lost_in(Car { mass: 1.05 * car.mass, ..car }) / (0.05 * car.mass),
            per_wear: if car.wear_per_joule > 0.0 { lost_in(worn) } else { 0.0 },
            per_damage: lost_in(Car { drag: 1.2 * car.drag, ..car }) / 0.2 * car.damage_drag,
            savings: CAPS.map(saving),
        }
    }
}

impl Road {
    fn with(length: f64, place: impl Fn(f64) -> (f64, f64)) -> Road {
        let count = ((length / STEP) as usize).clamp(8, MAX_STEPS);
        let step = length / count as f64;
        Road { step, places: (0..count).map(|index| place(index as f64 * step)).collect() }
    }

    fn of(track: &Track) -> Road {
        let main = track.main();
        let turn_in_lap: f64 = main.iter().map(|it| it.length * it.curvature).sum();
        let mut turned = 0.0;
        let mut add = |turn: f64| {
            turned += turn;
            turned - turn
        };
        let turn_before: Vec<f64> = main.iter().map(|it| add(it.length * it.curvature)).collect();
        let direction = |distance: f64| {
            let (index, along) = track.find(distance);
            let laps = ((distance - main[index].distance - along) / track.length).round();
            laps * turn_in_lap + turn_before[index] + along * main[index].curvature
        };
        Road::with(track.length, |distance| {
            let segment = &main[track.find(distance).0];
            let reach = SPREAD * (segment.left.width[0] + segment.right.width[0]).max(1.0) / 2.0;
            let turn = direction(distance + reach) - direction(distance - reach);
            (turn.abs() / (2.0 * reach), segment.friction)
        })
    }

    /// A turn of 40 m radius in every 250 m, which takes more fuel than most roads do.
    fn twisty(length: f64) -> Road {
        Road::with(length, |distance| (f64::from(distance % 250.0 < 50.0) / 40.0, 1.0))
    }

    /// Drives a car that has one tyre and no gears, at no more than `cap` m/s.
    fn drive(&self, car: &Car, cap: f64) -> Totals {
        let (count, step) = (self.places.len(), self.step);
        let usual = match Model::of(car) {
            Model::PointMass => POINT_MASS,
            Model::Engine => ENGINE_CAR,
        };
        let [drag, downforce] =
            [car.drag, car.downforce[0] + car.downforce[1]].map(|force| force / car.mass);
        // The acceleration that the tyres have in all and that the turn takes, at a speed squared.
        let tyres = |index: usize, square: f64| {
            let (bend, friction) = self.places[index % count];
            (usual.grip * car.grip * friction * (car.gravity + downforce * square), bend * square)
        };
        let spare = |(hold, side): (f64, f64)| (hold * hold - side * side).max(0.0).sqrt();

        // Both passes go twice round, since a lap has no first turn. Speeds are kept squared.
        let (mut limits, mut square) = (vec![0.0; count], FASTEST * FASTEST);
        for index in (0..2 * count).rev() {
            let ((standing, _), (hold, side)) = (tyres(index, 0.0), tyres(index, 1.0));
            let in_turn = standing / (side - (hold - standing)).max(1e-9);
            square += 2.0 * step * (spare(tyres(index, square)) + drag * square);
            square = square.min(in_turn).min(cap * cap).max(1.0);
            limits[index % count] = square;
        }
        let (mut totals, mut square) = (Totals::default(), 100.0_f64);
        for index in 0..2 * count {
            if index == count {
                totals = Totals::default();
            }
            let (speed, (hold, side)) = (square.sqrt(), tyres(index, square));
            let resistance = drag * square + car.rolling_resistance * car.gravity;
            let sliding = |push: f64| {
                (push * push + side * side) / hold.max(0.1)
                    * (usual.slip[0] / speed + usual.slip[1])
            };
            let power = usual.power * car.power / car.mass / speed;
            let most = spare((hold, side)).min(power);
            let most = most.min(power - sliding(most)).max(0.0);
            let next = (square + 2.0 * step * (most - resistance)).min(limits[(index + 1) % count]);
            let push = (next - square) / (2.0 * step) + resistance;
            totals.time += step / speed;
            totals.top_speed = totals.top_speed.max(speed);
            totals.work += (push + sliding(push)).max(0.0) * car.mass * step;
            totals.sliding += sliding(push) * car.mass * step;
            square = next.max(1.0);
        }
        totals
    }
}
