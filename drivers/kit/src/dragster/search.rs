//! The best play, by exhaustive dynamic programming.
//!
//! Distance never affects a step, so the *reach* of a state, the furthest that it can go in `n`
//! steps, is its speed plus the greatest reach in `n - 1` steps of the four states that can follow
//! it. A *sweep* works that out for every state, and so goes one step back in time.
//!
//! Eight problems share each sweep, in *lanes* that the compiler turns into one vector: lane `k`
//! joins in at sweep `k`, so the runs of each lane end in another phase. Between them, the lanes meet
//! every number of steps from every offset, and one pass of some 175 sweeps solves the whole game.

use super::{Buttons, LINE, MAX_ENGINE_SPEED, MAX_SPEED, PHASES, Play, State, TOP_GEAR, Time};
use std::array;

const LANES: usize = PHASES as usize;
const GEARS: usize = TOP_GEAR as usize + 1;
const ENGINE_SPEEDS: usize = MAX_ENGINE_SPEED as usize + 1;
const SPEEDS: usize = MAX_SPEED as usize + 1;
const STATES: usize = 2 * GEARS * ENGINE_SPEEDS * SPEEDS;
/// The index that stands for a blown engine.
const BLOWN: usize = STATES;
/// Of equally good buttons the first is taken, which gives a play that is easy to read.
const CHOICES: [Buttons; 4] = [Buttons::THROTTLE, Buttons::NONE, Buttons::BOTH, Buttons::CLUTCH];
/// A choice takes two bits, so a word holds those of this many sweeps.
const SWEEPS_PER_PAGE: usize = 8;

/// One number for each lane. A reach stops growing at 32767, well beyond the line.
type Lanes = [i16; LANES];

/// The best that can be done from one offset.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Optimum {
    /// The phase of step 1.
    pub offset: u8,
    /// The least time in which the line can be reached.
    pub time: Time,
    /// The greatest distance after each number of steps, from none up to those of `time`.
    pub reach: Vec<u32>,
    /// The state before step 1.
    pub start: State,
    /// A play that goes the furthest in that time.
    pub play: Play,
}

impl Optimum {
    /// The distance at the finishing step.
    pub fn distance(&self) -> u32 {
        self.reach[self.time.steps as usize]
    }
}

/// The optimum of each offset, in their order.
pub fn solve() -> Vec<Optimum> {
    let mut search = Search::new();
    let mut reach: [Vec<u32>; LANES] = array::from_fn(|_| vec![0]);
    let mut optima = Vec::new();
    while optima.len() < LANES {
        let sweep = search.sweep();
        let offset = phase_of(sweep);
        let reach = &mut reach[usize::from(offset)];
        for lane in (0..LANES.min(sweep + 1)).rev() {
            if reach.last() >= Some(&LINE) {
                break;
            }
            let (start, distance) = search.best_start(lane);
            reach.push(distance);
            if distance >= LINE {
                let play = search.play(start, lane);
                let time = Time { steps: play.inputs.len() as u32 };
                optima.push(Optimum { offset, time, reach: reach.clone(), start, play });
            }
        }
    }
    optima.sort_by_key(|optimum| optimum.offset);
    optima
}

struct Search {
    /// For each phase and state, the index of the state after each of the `CHOICES`.
    successors: Vec<Vec<[u32; 4]>>,
    /// The reach of each state, and last that of a blown engine, which loses to any other.
    reach: Vec<Lanes>,
    /// Where the next sweep writes.
    spare: Vec<Lanes>,
    /// For each page of sweeps and each state, the best of the `CHOICES` in each sweep.
    choices: Vec<Vec<Lanes>>,
    sweeps: usize,
}

impl Search {
    fn new() -> Search {
        let successors = |phase| {
            let after = |state: State, buttons| state.next(phase, buttons).map_or(BLOWN, index_of);
            let all_after = |state| CHOICES.map(|buttons| after(state, buttons) as u32);
            (0..STATES).map(state_at).map(all_after).collect()
        };
        let mut reach = vec![[0; LANES]; STATES + 1];
        reach[BLOWN] = [-1; LANES];
        Search {
            successors: (0..PHASES).map(successors).collect(),
            spare: reach.clone(),
            reach,
            choices: Vec::new(),
            sweeps: 0,
        }
    }

    /// Puts one more step in front of every run, and gives the number of this sweep.
    fn sweep(&mut self) -> usize {
        let sweep = self.sweeps;
        if sweep < LANES {
            self.reach[..STATES].iter_mut().for_each(|reach| reach[sweep] = 0);
        }
        if sweep.is_multiple_of(SWEEPS_PER_PAGE) {
            self.choices.push(vec![[0; LANES]; STATES]);
        }
        let successors = &self.successors[usize::from(phase_of(sweep))];
        let page = &mut self.choices[sweep / SWEEPS_PER_PAGE];
        step_back(successors, &self.reach, &mut self.spare, page, bit_of(sweep));
        std::mem::swap(&mut self.reach, &mut self.spare);
        self.sweeps += 1;
        sweep
    }

    /// Of the states that the countdown can leave, the first with the greatest reach, and that reach.
    fn best_start(&self, lane: usize) -> (State, u32) {
        let starts = [false, true].into_iter().flat_map(|clutch| {
            let revved = move |engine_speed| State { clutch, engine_speed, ..State::default() };
            (0..=MAX_ENGINE_SPEED).step_by(3).map(revved)
        });
        let scored = starts.map(|start| (start, self.reach[index_of(start)][lane] as u32));
        scored.fold(Default::default(), |best, other| if other.1 > best.1 { other } else { best })
    }

    /// Follows a lane's choices from `start` at the latest sweep to the end of its runs.
    fn play(&self, start: State, lane: usize) -> Play {
        let mut state = index_of(start);
        let choose = |sweep: usize| {
            let word = self.choices[sweep / SWEEPS_PER_PAGE][state][lane];
            let choice = (word >> bit_of(sweep) & 3) as usize;
            state = self.successors[usize::from(phase_of(sweep))][state][choice] as usize;
            CHOICES[choice]
        };
        let inputs = (lane..self.sweeps).rev().map(choose).collect();
        Play { countdown: countdown_to(start), inputs }
    }
}

/// Works out every state's reach from that of its successors, and notes the choices at `bit`.
fn step_back(
    successors: &[[u32; 4]],
    later: &[Lanes],
    reach: &mut [Lanes],
    choices: &mut [Lanes],
    bit: usize,
) {
    let rows = successors.chunks(SPEEDS).zip(reach.chunks_mut(SPEEDS));
    for ((successors, reach), choices) in rows.zip(choices.chunks_mut(SPEEDS)) {
        let states = successors.iter().zip(reach).zip(choices).enumerate();
        for (speed, ((successors, reach), choices)) in states {
            let [a, b, c, d] = successors.map(|successor| later[successor as usize]);
            let best_of_two = each(a, b, i16::max);
            let best_of_three = each(best_of_two, c, i16::max);
            let best = each(best_of_three, d, i16::max);
            *reach = each(best, [speed as i16; LANES], i16::saturating_add);
            // The choice is the number of successors that come before the first best one.
            let short = |so_far| each(so_far, best, |so_far, best| i16::from(so_far < best));
            let add = |a, b| each(a, b, i16::wrapping_add);
            let choice = add(add(short(a), short(best_of_two)), short(best_of_three));
            *choices = each(*choices, choice, |noted, choice| noted | choice << bit);
        }
    }
}

/// Combines two vectors lane by lane.
#[inline(always)]
fn each(a: Lanes, b: Lanes, combine: impl Fn(i16, i16) -> i16) -> Lanes {
    array::from_fn(|lane| combine(a[lane], b[lane]))
}

/// The shortest end of a countdown that leaves the car in the state `start`.
fn countdown_to(start: State) -> Vec<Buttons> {
    let mut countdown = vec![Buttons::THROTTLE; usize::from(start.engine_speed / 3)];
    let last = countdown.pop().unwrap_or_default();
    countdown.push(Buttons { clutch: start.clutch, ..last });
    countdown
}

fn phase_of(sweep: usize) -> u8 {
    PHASES - 1 - (sweep % LANES) as u8
}

fn bit_of(sweep: usize) -> usize {
    2 * (sweep % SWEEPS_PER_PAGE)
}

fn index_of(State { clutch, gear, engine_speed, speed }: State) -> usize {
    let gearbox = usize::from(clutch) * GEARS + usize::from(gear);
    (gearbox * ENGINE_SPEEDS + usize::from(engine_speed)) * SPEEDS + usize::from(speed)
}

fn state_at(index: usize) -> State {
    let (row, speed) = (index / SPEEDS, (index % SPEEDS) as u8);
    let (gearbox, engine_speed) = (row / ENGINE_SPEEDS, (row % ENGINE_SPEEDS) as u8);
    State { clutch: gearbox >= GEARS, gear: (gearbox % GEARS) as u8, engine_speed, speed }
}
