//! A short drive in which the driver is called one tick at a time, and its replies are kept.

use super::discipline::Discipline;
use super::reworded;
use race_api::{Controls, DragsterControls, Situation};
use race_kit::dragster::{Buttons, Run, STEP_LENGTH};
use race_plugins::{Failure, Fault, Probe, ProbeCar};
use race_sim::{Model, Race, Rules};

/// The speed of the cars that a driver meets, m/s.
const PACE: f64 = 15.0;

/// Where a trial stands.
pub enum Trial {
    /// The driver has the last car on the grid, and the others are traffic.
    Circuit(Box<race_run::Run>),
    /// For its first steps the game may take these buttons in place of the driver's.
    Dragster(Run, Vec<Buttons>),
}

/// A driver's reply, less its size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reply {
    Circuit(Controls),
    Dragster(Buttons),
}

/// An instance of the driver in a trial.
pub struct TrialInstance {
    trial: Trial,
    car: ProbeCar,
    pub replies: Vec<Reply>,
}

impl Trial {
    /// One of two ordinary trials, which have nothing in common.
    pub fn ordinary(discipline: Discipline, second: bool) -> Trial {
        let (track, cars, seed, offset) =
            if second { ("oval", 3, 2, 5) } else { ("track", 4, 1, 0) };
        match discipline {
            Discipline::Dragster => Trial::Dragster(Run::new(offset), Vec::new()),
            _ => Trial::circuit(discipline.race(track, cars, Rules::default(), seed)),
        }
    }

    pub fn circuit(race: Race) -> Trial {
        Trial::Circuit(race_run::Run::external(race).into())
    }

    /// Creates the driver's instance.
    pub fn begin(self, probe: &mut Probe) -> Result<TrialInstance, Fault> {
        let car = match &self {
            Trial::Circuit(run) => probe.create(run.race(), run.race().spec().entrants.len() - 1),
            Trial::Dragster(run, _) => probe.create_dragster(run.offset.into(), STEP_LENGTH),
        };
        let car = car.map_err(|fault| during("before the start", fault))?;
        Ok(TrialInstance { trial: self, car, replies: Vec::new() })
    }

    /// The replies of an instance's whole life, of `ticks` at most.
    pub fn run(self, probe: &mut Probe, ticks: usize) -> Result<Vec<Reply>, Fault> {
        let mut instance = self.begin(probe)?;
        instance.drive(probe, ticks)?;
        instance.end(probe)
    }
}

impl TrialInstance {
    /// Goes on for some ticks, or until the trial is over. A reply that is not finite is a fault.
    pub fn drive(&mut self, probe: &mut Probe, ticks: usize) -> Result<(), Fault> {
        for _ in 0..ticks {
            let tick = self.replies.len();
            let reply = match &mut self.trial {
                Trial::Circuit(run) if !run.race().is_over() => drive_car(run, probe, self.car),
                Trial::Dragster(run, forced) if run.outcome.is_none() => {
                    drive_dragster(run, forced.get(tick).copied(), probe, self.car).map(Some)
                }
                _ => break,
            };
            self.replies.extend(reply.map_err(|fault| during(&format!("in tick {tick}"), fault))?);
        }
        Ok(())
    }

    /// The instance's CPU time so far, s.
    pub fn cpu_time(&self, probe: &mut Probe) -> Result<f64, Fault> {
        probe.cpu_time(self.car)
    }

    /// Destroys the instance, and returns its replies.
    pub fn end(self, probe: &mut Probe) -> Result<Vec<Reply>, Fault> {
        probe.destroy(self.car).map_err(|fault| during("after the race", fault))?;
        Ok(self.replies)
    }
}

fn during(when: &str, fault: Fault) -> Fault {
    let refusal = if fault.failure == Failure::Refused { "it refuses: " } else { "" };
    reworded(fault, |fault| format!("{when}, {refusal}{fault}"))
}

/// One tick. There is no reply while the car is parked or retired.
fn drive_car(
    run: &mut race_run::Run,
    probe: &mut Probe,
    car: ProbeCar,
) -> Result<Option<Reply>, Fault> {
    let race = run.race();
    let field: Vec<_> = race.field_of(0).map(|car| race.rival(car)).collect();
    let (last, model) = (field.len() - 1, race.spec().entrants[0].car.model());
    let ask = || finite(probe.drive(car, race.cockpit(last), &field)?, model);
    let reply = race.is_driven(last).then(ask).transpose()?;
    let controls = |race: &Race, car| match reply {
        Some(reply) if car == last => reply,
        _ => drive_slowly(&race.cockpit(car).situation, model),
    };
    run.tick_with(&mut (), controls).expect("only plugins can fail to be called");
    Ok(reply.map(Reply::Circuit))
}

fn drive_dragster(
    run: &mut Run,
    forced: Option<Buttons>,
    probe: &mut Probe,
    car: ProbeCar,
) -> Result<Reply, Fault> {
    let controls: DragsterControls = probe.step(car, &run.situation())?;
    run.advance(forced.unwrap_or(controls.into()));
    Ok(Reply::Dragster(controls.into()))
}

/// The values of the car's model, if those are finite. The host ignores the other model's.
fn finite(reply: Controls, model: Model) -> Result<Controls, Fault> {
    let mut own = Controls { size: Controls::NONE.size, ..reply };
    match model {
        Model::Engine | Model::FourWheel => (own.alpha, own.vc) = (0.0, 0.0),
        Model::PointMass => [own.throttle, own.brake, own.clutch, own.steer] = [0.0; 4],
    }
    let Controls { alpha, vc, fuel, throttle, brake, clutch, steer, .. } = own;
    let names = ["alpha", "vc", "fuel", "throttle", "brake", "clutch", "steer"];
    let mut values = names.into_iter().zip([alpha, vc, fuel, throttle, brake, clutch, steer]);
    match values.find(|(_, value)| !value.is_finite()) {
        Some((name, value)) => Err(Fault::new(Failure::BadOutput, format!("`{name}` is {value}"))),
        None => Ok(own),
    }
}

/// Drives slowly along the road.
fn drive_slowly(now: &Situation, model: Model) -> Controls {
    let turn = -0.02 * now.offset - now.lateral_speed / now.speed.max(1.0);
    match model {
        Model::Engine | Model::FourWheel => Controls::pedals(turn, (PACE - now.speed) / PACE, 0.0),
        Model::PointMass => Controls::point_mass(turn, PACE.min(now.speed + 1.0)),
    }
}
