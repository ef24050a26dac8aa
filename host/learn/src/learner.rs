//! Learning by trial: drive the best line a little faster, and keep the lap if it is quicker.

use crate::{RecordedLap, TimeTrial};
use race_api::math::{Random, exp, ln};
use race_kit::line::{Habit, LearntLine, LineFile, MAX_LINES, Subject, Taste};

/// The shortest and the longest stretch that an attempt takes more smoothly, m.
const STRETCH: [f64; 2] = [60.0, 900.0];
/// The least and the most by which an attempt raises the speeds, as shares.
const SPEED_GAIN: [f64; 2] = [0.005, 0.06];
/// The least gain that counts, s.
const WORTHWHILE: f64 = 1e-4;

/// The best line so far by one choice of routes.
struct BestLine {
    habit: Habit,
    /// The attempt and the lap time, s, of the first lap and of each improvement.
    progress: Vec<(u64, f64)>,
}

impl BestLine {
    fn best_lap(&self) -> f64 {
        self.progress[self.progress.len() - 1].1
    }
}

/// The best lines so far, one for each choice of routes, and the attempts to improve them.
pub struct LineLearner<'a> {
    trial: &'a TimeTrial,
    best_lines: Vec<BestLine>,
    attempts: u64,
}

impl<'a> LineLearner<'a> {
    /// A learner that knows no line yet.
    pub fn new(trial: &'a TimeTrial) -> LineLearner<'a> {
        LineLearner { trial, best_lines: Vec::new(), attempts: 0 }
    }

    /// Goes on from a file, or says why it cannot.
    pub fn resume(trial: &'a TimeTrial, file: LineFile) -> Result<LineLearner<'a>, String> {
        file.check(trial.track(), &trial.car())
            .map_err(|cause| format!("{cause} and another -o, or name its track and --car"))?;
        if file.surface != trial.spec.rules.surface as u32 {
            return Err(format!(
                "the line was learnt on surface {}; name a new file",
                file.surface
            ));
        }
        let best = |LearntLine { trace, progress }| BestLine {
            habit: Habit::of_trace(trial.track(), &trace, &trial.envelope),
            progress,
        };
        let best_lines = file.lines.into_iter().map(best).collect();
        Ok(LineLearner { trial, best_lines, attempts: file.attempts })
    }

    /// Drives a recorded lap, and keeps it unless it knows a quicker by the same routes. Returns
    /// whether the lap could be driven cleanly.
    pub fn copy(&mut self, recorded: &RecordedLap) -> bool {
        let TimeTrial { spec, envelope, .. } = self.trial;
        self.try_line(Habit::of_trace(&spec.track, &recorded.lap.trace, envelope))
    }

    /// Starts from the centre line if there is nothing better.
    pub fn begin(&mut self) -> Result<(), String> {
        let TimeTrial { spec, envelope, .. } = self.trial;
        if self.best_lines.is_empty()
            && !self.try_line(Habit::of_novice(&spec.track, &[], envelope))
        {
            return Err(format!("the car cannot lap `{}` cleanly, even slowly", spec.track.name));
        }
        Ok(())
    }

    /// Drives a line ever more slowly and smoothly until a lap is clean, and tells whether one was.
    fn try_line(&mut self, mut habit: Habit) -> bool {
        const SPEED_FACTORS: [f64; 8] = [1.0, 1.0, 0.97, 0.9, 0.8, 0.7, 0.5, 0.3];
        let gates = habit.corridor().gates.len();
        let Some(lap) = SPEED_FACTORS.into_iter().find_map(|factor| {
            let lap = self.trial.drive(habit.way(factor), f64::INFINITY);
            for start in [0, gates / 2].into_iter().filter(|_| lap.is_none()) {
                habit.ease(start..start + gates * 3 / 4, Taste::PLAIN, 0.3);
            }
            lap
        }) else {
            return false;
        };
        habit.adopt_speeds(&lap.trace);
        let (step, room) = ((self.attempts, lap.time), self.best_lines.len() < MAX_LINES);
        let routes = &habit.corridor().routes;
        match self.best_lines.iter_mut().find(|known| known.habit.corridor().routes == *routes) {
            Some(known) if lap.time < known.best_lap() => {
                known.habit = habit;
                known.progress.push(step);
            }
            None if room => self.best_lines.push(BestLine { habit, progress: vec![step] }),
            _ => {}
        }
        true
    }

    /// One time trial. The lines take turns, and each attempt depends only on its number and the seed.
    pub fn attempt(&mut self) {
        self.attempts += 1;
        let mut random = Random::new(Random::new(self.trial.spec.seed).bits() ^ self.attempts);
        let turn = self.attempts as usize % self.best_lines.len();
        let best = &mut self.best_lines[turn];
        let mut habit = best.habit.clone();
        vary(&mut habit, &mut random);
        let way = habit.way(1.0 + log_uniform(&mut random, SPEED_GAIN));
        if let Some(lap) = self.trial.drive(way, best.best_lap() - WORTHWHILE) {
            habit.adopt_speeds(&lap.trace);
            best.habit = habit;
            best.progress.push((self.attempts, lap.time));
        }
    }

    /// The time of the best lap by any route, s.
    pub fn best_lap(&self) -> f64 {
        self.best_lines.iter().map(BestLine::best_lap).fold(f64::INFINITY, f64::min)
    }

    /// All that it has learnt.
    pub fn file(&self) -> LineFile {
        let line = |best: &BestLine| LearntLine {
            trace: best.habit.trace(),
            progress: best.progress.clone(),
        };
        let mut lines: Vec<_> = self.best_lines.iter().map(line).collect();
        lines.sort_by(|a, b| a.best_lap().total_cmp(&b.best_lap()));
        LineFile {
            track: Subject::track(self.trial.track()),
            car: self.trial.car(),
            surface: self.trial.spec.rules.surface as u32,
            attempts: self.attempts,
            lines,
        }
    }
}

/// Takes some stretch of the lap more smoothly, as a driver does who tries to carry more speed.
fn vary(habit: &mut Habit, random: &mut Random) {
    let corridor = habit.corridor();
    let (count, from) = (corridor.gates.len(), random.between(0.0, corridor.lap));
    let length = log_uniform(random, STRETCH).min(0.8 * corridor.lap);
    let [first, last] = [from, from + length].map(|distance| corridor.gate_at(distance));
    let gates = ((last + count - first) % count).clamp(12, count - 2);
    let taste = Taste {
        shortness: log_uniform(random, [0.001, 0.03]),
        lateness: random.between(-0.6, 0.9),
    };
    habit.ease(first..first + gates, taste, log_uniform(random, [0.15, 1.0]));
}

/// A random number between two, whose logarithm is uniform.
fn log_uniform(random: &mut Random, [least, most]: [f64; 2]) -> f64 {
    exp(random.between(ln(least), ln(most)))
}
