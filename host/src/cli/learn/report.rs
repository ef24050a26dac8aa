//! What `race learn` prints.

use crate::output::{self, Table, clock, counted};
use anyhow::Result;
use race_formats::text::printable;
use race_kit::line::{LearntLine, LineFile};
use race_learn::{RecordedLap, TimeTrial};
use serde::Serialize;
use std::path::Path;

#[derive(Serialize)]
pub struct Report {
    format: u32,
    pub track: String,
    pub car: String,
    /// In this run and all earlier ones.
    pub attempts: u64,
    interrupted: bool,
    pub first_lap_s: f64,
    pub best_lap_s: f64,
    /// The best lap by any route, whenever it improved.
    pub progress: Vec<Step>,
    lines: Vec<LineReport>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Step {
    pub attempt: u64,
    pub lap_s: f64,
}

#[derive(Serialize)]
struct LineReport {
    /// The names of the alternative routes that it takes.
    routes: Vec<String>,
    teacher: Option<String>,
    teacher_lap_s: Option<f64>,
    first_lap_s: f64,
    best_lap_s: f64,
}

impl Report {
    pub fn new(
        file: &LineFile,
        trial: &TimeTrial,
        recorded_laps: &[RecordedLap],
        interrupted: bool,
    ) -> Report {
        let line_report = |line: &LearntLine| {
            let recorded = recorded_laps
                .iter()
                .find(|recorded| recorded.lap.trace.routes == line.trace.routes);
            let name =
                |&route: &u32| trial.track().layout().routes[route as usize - 1].name.clone();
            LineReport {
                routes: line.trace.routes.iter().map(name).collect(),
                teacher: recorded.map(|recorded| recorded.driver.clone()),
                teacher_lap_s: recorded.map(|recorded| recorded.lap.time),
                first_lap_s: line.progress[0].1,
                best_lap_s: line.best_lap(),
            }
        };
        let progress = best_by_attempt(&file.lines);
        Report {
            format: 1,
            track: file.track.name.clone(),
            car: file.car.name.clone(),
            attempts: file.attempts,
            interrupted,
            first_lap_s: progress[0].lap_s,
            best_lap_s: progress[progress.len() - 1].lap_s,
            progress,
            lines: file.lines.iter().map(line_report).collect(),
        }
    }

    pub fn print(&self, path: &Path, plot: &str, json: bool) -> Result<()> {
        let path = printable(&path.display().to_string());
        if self.interrupted {
            output::note(format_args!("Interrupted. The same command goes on from {path}."));
        }
        if json {
            return output::json(self);
        }
        let mut table = Table::new(&["Route", "Teacher", ">First lap", ">Best lap"]);
        for line in &self.lines {
            let routes =
                if line.routes.is_empty() { "main".into() } else { line.routes.join(", ") };
            let teacher = line.teacher.as_ref().zip(line.teacher_lap_s);
            let teacher =
                teacher.map_or("-".into(), |(name, lap)| format!("{name}, {}", clock(lap)));
            table.row(&[&routes, &teacher, &clock(line.first_lap_s), &clock(line.best_lap_s)]);
        }
        let attempts = counted(self.attempts as usize, "attempt");
        output::line(format_args!("{} in {}, after {attempts}\n", self.track, self.car))?;
        output::line(format_args!("{plot}\n{table}\n"))?;
        output::line(format_args!("Race it with -d learner:line={path}"))
    }

    /// The best lap after an attempt, s.
    pub fn best_after(&self, attempt: f64) -> f64 {
        let known = self.progress.partition_point(|step| step.attempt as f64 <= attempt);
        self.progress[known.max(1) - 1].lap_s
    }
}

fn best_by_attempt(lines: &[LearntLine]) -> Vec<Step> {
    let steps = lines.iter().flat_map(|line| &line.progress);
    let mut steps: Vec<_> = steps.map(|&(attempt, lap_s)| Step { attempt, lap_s }).collect();
    steps.sort_by(|a, b| a.attempt.cmp(&b.attempt).then(a.lap_s.total_cmp(&b.lap_s)));
    steps.dedup_by(|later, kept| later.lap_s >= kept.lap_s);
    steps
}
