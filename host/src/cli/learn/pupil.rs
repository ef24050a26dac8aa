//! Learning by trial: drive the best line a little faster, and keep the lap if it is quicker.

use super::teacher::Lesson;
use super::time_trial::TimeTrial;
use crate::output;
use anyhow::{Result, ensure};
use race_api::math::{Random, exp, ln};
use race_kit::line::{Habit, LearntLine, LineFile, MAX_LINES, Subject, Taste};

/// The shortest and the longest stretch that an attempt takes more smoothly, m.
const STRETCH: [f64; 2] = [60.0, 900.0];
/// The least and the most by which an attempt raises the speeds, as shares.
const HASTE: [f64; 2] = [0.005, 0.06];
/// The least gain that counts, s.
const WORTHWHILE: f64 = 1e-4;

/// The best line so far by one choice of routes.
struct Study {
    habit: Habit,
    /// The attempt and the lap time, s, of the first lap and of each improvement.
    progress: Vec<(u64, f64)>,
}

impl Study {
    fn best_lap(&self) -> f64 {
        self.progress[self.progress.len() - 1].1
    }
}

pub struct Pupil<'a> {
    trial: &'a TimeTrial,
    studies: Vec<Study>,
    attempts: u64,
}

impl<'a> Pupil<'a> {
    pub fn new(trial: &'a TimeTrial) -> Pupil<'a> {
        Pupil { trial, studies: Vec::new(), attempts: 0 }
    }

    /// Goes on from a file, or says why it cannot.
    pub fn resume(trial: &'a TimeTrial, file: LineFile) -> Result<Pupil<'a>, String> {
        file.check(trial.track(), &trial.car())
            .map_err(|cause| format!("{cause} and another -o, or name its track and --car"))?;
        if file.surface != trial.spec.rules.surface as u32 {
            return Err(format!(
                "the line was learnt on surface {}; name a new file",
                file.surface
            ));
        }
        let study = |LearntLine { trace, progress }| Study {
            habit: Habit::of_trace(trial.track(), &trace, &trial.envelope),
            progress,
        };
        let studies = file.lines.into_iter().map(study).collect();
        Ok(Pupil { trial, studies, attempts: file.attempts })
    }

    /// Drives a teacher's lap, and keeps it unless it knows a quicker by the same routes.
    pub fn copy(&mut self, lesson: &Lesson) {
        let habit = Habit::of_trace(self.trial.track(), &lesson.lap.trace, &self.trial.envelope);
        if !self.take_up(habit) {
            let (driver, time) = (&lesson.driver, output::clock(lesson.lap.time));
            output::warn(format_args!("{driver}'s lap of {time} cannot be driven cleanly"));
        }
    }

    /// Starts from the centre line if there is nothing better.
    pub fn begin(&mut self) -> Result<()> {
        let TimeTrial { spec, envelope, .. } = self.trial;
        if self.studies.is_empty() {
            let lapped = self.take_up(Habit::of_novice(&spec.track, &[], envelope));
            ensure!(lapped, "the car cannot lap `{}` cleanly, even slowly", spec.track.name);
        }
        Ok(())
    }

    /// Drives a line ever more slowly and smoothly until a lap is clean, and tells whether one was.
    fn take_up(&mut self, mut habit: Habit) -> bool {
        const HASTES: [f64; 8] = [1.0, 1.0, 0.97, 0.9, 0.8, 0.7, 0.5, 0.3];
        let gates = habit.corridor().gates.len();
        let Some(lap) = HASTES.into_iter().find_map(|haste| {
            let lap = self.trial.drive(habit.way(haste), f64::INFINITY);
            for start in [0, gates / 2].into_iter().filter(|_| lap.is_none()) {
                habit.ease(start..start + gates * 3 / 4, Taste::PLAIN, 0.3);
            }
            lap
        }) else {
            return false;
        };
        habit.adopt_speeds(&lap.trace);
        let (step, room) = ((self.attempts, lap.time), self.studies.len() < MAX_LINES);
        let routes = &habit.corridor().routes;
        match self.studies.iter_mut().find(|known| known.habit.corridor().routes == *routes) {
            Some(known) if lap.time < known.best_lap() => {
                known.habit = habit;
                known.progress.push(step);
            }
            None if room => self.studies.push(Study { habit, progress: vec![step] }),
            _ => {}
        }
        true
    }

    /// One time trial. The lines take turns, and each attempt depends only on its number and the seed.
    pub fn attempt(&mut self) {
        self.attempts += 1;
        let mut random = Random::new(Random::new(self.trial.spec.seed).bits() ^ self.attempts);
        let turn = self.attempts as usize % self.studies.len();
        let study = &mut self.studies[turn];
        let mut habit = study.habit.clone();
        vary(&mut habit, &mut random);
        let way = habit.way(1.0 + spread(&mut random, HASTE));
        if let Some(lap) = self.trial.drive(way, study.best_lap() - WORTHWHILE) {
            habit.adopt_speeds(&lap.trace);
            study.habit = habit;
            study.progress.push((self.attempts, lap.time));
        }
    }

    /// s.
    pub fn best_lap(&self) -> f64 {
        self.studies.iter().map(Study::best_lap).fold(f64::INFINITY, f64::min)
    }

    pub fn file(&self) -> LineFile {
        let line = |study: &Study| LearntLine {
            trace: study.habit.trace(),
            progress: study.progress.clone(),
        };
        let mut lines: Vec<_> = self.studies.iter().map(line).collect();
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
    let length = spread(random, STRETCH).min(0.8 * corridor.lap);
    let [first, last] = [from, from + length].map(|distance| corridor.gate_at(distance));
    let gates = ((last + count - first) % count).clamp(12, count - 2);
    let taste =
        Taste { shortness: spread(random, [0.001, 0.03]), lateness: random.between(-0.6, 0.9) };
    habit.ease(first..first + gates, taste, spread(random, [0.15, 1.0]));
}

/// A number between two, as likely in each octave as in any other.
fn spread(random: &mut Random, [least, most]: [f64; 2]) -> f64 {
    exp(random.between(ln(least), ln(most)))
}
