//! The environments of one simulation: several lone cars side by side, or one race.

use super::agent::{Agent, DETAILS, REPORT};
use super::draw::{Conditions, Start};
use super::expert::Expert;
use super::start;
use super::task::Shared;
use crate::error;
use crate::policy::scene;
use pyo3::PyResult;
use race_api::abi::{RANGE_LIMIT, RIVAL_RETIRED};
use race_api::math::Random;
use race_api::{Car, Rival, View};
use race_kit::policy::{RangeFinders, Scene, Sensors};
use race_run::{Driver, Observer, Run, SavedRun};
use race_sim::{MAX_LAPS, Placing, Race, SensorNoise};
use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};
use std::sync::Arc;

/// A race of whole laps is made this many times as long, so that a quicker car's flag does not end it.
const LAPS_FACTOR: u32 = 10;
/// The numbers of a full report that tell an episode's conditions.
const CONDITIONS: usize = 3;

/// The numbers that are reported for each agent.
pub fn report_width(shared: &Shared) -> usize {
    REPORT + if shared.task.full_info { DETAILS + CONDITIONS } else { 0 }
}

/// An episode so far. Running it again gives the same race, with its drivers in the same state.
#[derive(Clone, Serialize, Deserialize)]
pub struct History {
    pub start: Start,
    /// Those of every agent in every step.
    pub actions: Vec<f64>,
}

#[derive(Clone)]
pub struct Episode {
    pub history: History,
    /// Its latest steps, whose actions `history` still lacks.
    pub unfiled_steps: usize,
    pub conditions: Conditions,
    /// Where each car of its race started; empty if that was the grid.
    pub placings: Vec<Placing>,
    /// The source of the episodes to come.
    pub random: Random,
    has_ended: bool,
}

impl Episode {
    pub fn has_begun(&self) -> bool {
        !(self.has_ended && self.history.actions.is_empty())
    }
}

/// The part of a group's state that can simply be copied.
#[derive(Clone)]
struct State {
    is_in_lanes: bool,
    /// Those of one race are held in place, where they cost no further miss of the cache.
    episodes: SmallVec<[Episode; 1]>,
    /// Those of each episode in turn.
    agents: SmallVec<[Agent; 1]>,
    /// Of the agents' car. Groups share those of one that is not tuned, so they stay in the cache.
    constants: Arc<Car>,
    drivers: Vec<Driver>,
}

/// A copy of a group, without the memory of libraries.
#[derive(Clone)]
pub struct SavedGroup(SavedRun, State);

pub struct Group {
    run: Run,
    state: State,
    expert: Option<Expert>,
    /// The cars of the race, if the sensors need them.
    field: Vec<Rival>,
}

impl Group {
    /// A group of `count` episodes, which have ended and so wait to begin. Only lanes hold several,
    /// and no more than 64.
    pub fn new(shared: &Shared, count: usize, is_in_lanes: bool) -> PyResult<Group> {
        let random = Random::new(0);
        let (conditions, grid) = Conditions::draw(shared, None, &mut random.clone())?;
        let mut spec = grid.spec;
        let race = if is_in_lanes {
            spec.entrants = vec![spec.entrants[0].clone(); count];
            Race::side_by_side(spec, &vec![0; count])
        } else {
            Race::new(spec)
        };
        let race = race.map_err(error)?;
        let start = Start { random: random.clone(), fixed: Default::default(), track: None };
        let history = History { start, actions: Vec::new() };
        let episode = Episode {
            history,
            unfiled_steps: 0,
            conditions,
            placings: Vec::new(),
            random,
            has_ended: true,
        };
        let state = State {
            is_in_lanes,
            episodes: smallvec![episode; count],
            agents: smallvec![Agent::default(); count * shared.agents.len()],
            constants: shared.cars[0].constants.clone(),
            drivers: vec![Driver::External; race.spec().entrants.len()],
        };
        Ok(Group { run: Run::external(race), state, expert: None, field: Vec::new() })
    }

    pub fn episodes(&self) -> &[Episode] {
        &self.state.episodes
    }

    pub fn episodes_mut(&mut self) -> &mut [Episode] {
        &mut self.state.episodes
    }

    pub fn is_in_lanes(&self) -> bool {
        self.state.is_in_lanes
    }

    pub fn race(&self) -> &Race {
        self.run.race()
    }

    pub fn constants(&self) -> &Car {
        &self.state.constants
    }

    /// Begins an episode in one of its environments.
    pub fn begin(&mut self, shared: &Shared, env: usize, start: Start) -> PyResult<()> {
        let (task, mut random) = (&shared.task, start.random.clone());
        let (first, count) = (env * shared.agents.len(), shared.agents.len());
        let cars = || (first..first + count).map(|agent| shared.car_of(agent));
        let counts_laps = task.whole_laps && (task.random_start || start.fixed.has_distance());
        let laps = shared.cars[0].field.rules.laps;
        let (agents, lead) = (&mut self.state.agents[first..][..count], shared.car_of(first));
        let mut prepare = |race: &mut Race, random: &mut Random| {
            let gap_to = |car| race.state(lead).progress - race.state(car).progress;
            let gaps: Vec<f64> = cars().filter(|_| counts_laps).map(gap_to).collect();
            let placings = start::place(race, lead, start.fixed, task, random);
            for (agent, car) in agents.iter_mut().zip(cars()) {
                *agent = Agent::new(race.state(car).progress);
                if task.interface.range_finders == RangeFinders::Edges {
                    race.fit_range_finders(car);
                }
            }
            agents.iter_mut().zip(gaps).for_each(|(agent, gap)| agent.count_whole_laps(laps, gap));
            placings
        };
        let (conditions, placings);
        if self.state.is_in_lanes {
            conditions = Conditions::plain(&mut random);
            self.run.race_mut().restart(lead, conditions.race_seed);
            placings = prepare(self.run.race_mut(), &mut random);
        } else {
            let mut grid;
            (conditions, grid) = Conditions::draw(shared, start.track.as_ref(), &mut random)?;
            if counts_laps && grid.drivers.len() > 1 {
                grid.spec.rules.laps = MAX_LAPS.min(laps * LAPS_FACTOR);
            }
            let mut race = Race::new(grid.spec).map_err(error)?;
            placings = prepare(&mut race, &mut random);
            self.state.constants = match conditions.tuning.is_empty() {
                true => shared.cars[conditions.car].constants.clone(),
                false => race.briefing(lead).car.into(),
            };
            self.run = Run::from_race(race, &grid.drivers).map_err(error)?;
            self.state.drivers = grid.drivers;
        }
        let episode = &mut self.state.episodes[env];
        (episode.history.start, episode.random, episode.has_ended) = (start, random, false);
        (episode.conditions, episode.placings) = (conditions, placings);
        episode.history.actions.clear();
        episode.unfiled_steps = 0;
        self.seat_expert(shared)
    }

    fn seat_expert(&mut self, shared: &Shared) -> PyResult<()> {
        let Some(entry) = &shared.expert else { return Ok(()) };
        let expert = self.expert.insert(Expert::new(entry, self.run.race(), &shared.agents)?);
        expert.consult(self.run.race_mut(), &shared.agents)
    }

    /// Takes a step in each episode. One that had ended begins anew instead.
    pub fn step(&mut self, shared: &Shared, actions: &[f64]) -> PyResult<()> {
        let episodes = self.state.episodes.iter().enumerate();
        let mut ended =
            episodes.fold(0u64, |bits, (env, it)| bits | u64::from(it.has_ended) << env);
        self.advance(shared, actions, &mut ())?;
        while ended != 0 {
            let env = ended.trailing_zeros() as usize;
            let random = self.state.episodes[env].random.clone();
            self.begin(shared, env, Start { random, fixed: Default::default(), track: None })?;
            ended &= ended - 1;
        }
        Ok(())
    }

    /// Takes a step in each episode that has not ended.
    pub fn advance(
        &mut self,
        shared: &Shared,
        actions: &[f64],
        observer: &mut impl Observer,
    ) -> PyResult<()> {
        let State { episodes, agents, constants, .. } = &mut self.state;
        agents.iter_mut().for_each(Agent::begin_step);
        if episodes.iter().all(|episode| episode.has_ended) {
            return Ok(());
        }
        episodes.iter_mut().for_each(|it| it.unfiled_steps += usize::from(!it.has_ended));
        let (width, mut has_endings) = (shared.actions.width(), false);
        for _ in 0..shared.task.interface.repeat {
            let controls = |race: &Race, car: usize| {
                let agent = shared.agent_of(car);
                if !agents[agent].acts {
                    return agents[agent].idle_controls(race, car);
                }
                let now = &race.cockpit(car).situation;
                shared.actions.controls(&actions[agent * width..][..width], constants, now)
            };
            self.run.tick_with(observer, controls).map_err(error)?;
            for (index, agent) in agents.iter_mut().enumerate().filter(|(_, it)| it.is_running()) {
                agent.score(self.run.race(), shared.car_of(index), &shared.task);
                has_endings |= !agent.is_running();
            }
            if let Some(expert) = &mut self.expert {
                expert.consult(self.run.race_mut(), &shared.agents)?;
            }
        }
        if has_endings {
            self.note_endings(shared);
        }
        Ok(())
    }

    fn note_endings(&mut self, shared: &Shared) {
        let State { episodes, agents, .. } = &mut self.state;
        for (episode, agents) in episodes.iter_mut().zip(agents.chunks_mut(shared.agents.len())) {
            episode.has_ended = !agents.iter().any(Agent::is_running);
            for (agent, &car) in agents.iter_mut().zip(&shared.agents) {
                if !agent.is_running() && agent.acts && !episode.has_ended {
                    agent.stand_down(self.run.race_mut(), car);
                }
            }
        }
    }

    /// Writes a row of each for every agent. One that waits for the others observes only zeros.
    pub fn show(&mut self, shared: &Shared, observations: &mut [f32], reports: &mut [f64]) {
        let (race, State { episodes, agents, constants, .. }) = (self.run.race(), &self.state);
        let interface = &shared.task.interface;
        self.field.clear();
        if interface.watches_field() && !self.state.is_in_lanes {
            let unseen = Rival { state: RIVAL_RETIRED, ..Rival::default() };
            let rival = |car| if race.is_driven(car) { race.rival(car) } else { unseen };
            self.field.extend((0..race.spec().entrants.len()).map(rival));
        }
        let adds_noise = race.spec().rules.noisy_sensors
            && matches!(interface.range_finders, RangeFinders::Angles(_));
        let scene = scene(race, 0, constants, interface);
        let observations = observations.chunks_exact_mut(shared.sensors.width());
        let rows = observations.zip(reports.chunks_exact_mut(report_width(shared)));
        for (index, (agent, (observation, report))) in agents.iter().zip(rows).enumerate() {
            let car = shared.car_of(index);
            let view = View::new(race.cockpit(car), &self.field);
            match agent.acts || agent.is_running() {
                true => shared.sensors.observe(&Scene { index: car, ..scene }, &view, observation),
                false => observation.fill(0.0),
            }
            if adds_noise {
                add_noise(race.sensor_noise(car), &mut observation[shared.sensors.range_columns()]);
            }
            let (basic, rest) = report.split_at_mut(REPORT);
            basic.copy_from_slice(&agent.report(race, car));
            if shared.task.full_info {
                let Conditions { grip, track, car: kind, .. } =
                    episodes[if self.state.is_in_lanes { index } else { 0 }].conditions;
                rest[..DETAILS].copy_from_slice(&Agent::details(race, car));
                let track = track.map_or(-1.0, |index| index as f64);
                rest[DETAILS..].copy_from_slice(&[grip, track, kind as f64]);
            }
        }
    }

    /// The expert's action for each agent, one after the other.
    pub fn advice(&self, shared: &Shared) -> PyResult<Vec<f64>> {
        let missing = || error("there is no expert; name one in the options, as in expert=\"ace\"");
        self.expert.as_ref().ok_or_else(missing)?.actions(shared, self.race(), self.constants())
    }

    pub fn save(&mut self) -> SavedGroup {
        SavedGroup(self.run.save(), self.state.clone())
    }

    /// Goes on from a copy. Drivers that are libraries are created anew.
    pub fn restore(shared: &Shared, SavedGroup(run, state): &SavedGroup) -> PyResult<Group> {
        let run = Run::restore(run, &state.drivers).map_err(error)?;
        let mut group = Group { run, state: state.clone(), expert: None, field: Vec::new() };
        group.seat_expert(shared).map(|()| group)
    }
}

/// Gives the readings of the toolbox's range finders the errors that the host's own have.
fn add_noise(mut noise: SensorNoise, readings: &mut [f32]) {
    for reading in readings {
        let range = noise.apply(f64::from(*reading) * RANGE_LIMIT, SensorNoise::OF_RANGE_FINDERS);
        *reading = ((range / RANGE_LIMIT) as f32).clamp(-Sensors::LIMIT, Sensors::LIMIT);
    }
}
