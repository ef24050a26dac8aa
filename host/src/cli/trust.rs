//! The flags that say how drivers are run, for every command that runs them.

use crate::output;
use anyhow::Result;
use race_plugins::{Budgets, Options};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Trust {
    /// Run every driver in the race's process, unconfined and with no budgets; so does RACE_TRUST=1
    #[arg(long)]
    trust: bool,
    /// As --trust, and so that a debugger stops at breakpoints in the drivers' source
    #[arg(long)]
    debug: bool,
    /// CPU seconds that a confined driver may use before the start
    #[arg(long, value_name = "S", default_value_t = Budgets::DEFAULT.planning, value_parser = seconds)]
    planning_budget: f64,
    /// CPU seconds that it may use in each tick
    #[arg(long, value_name = "S", default_value_t = Budgets::DEFAULT.tick, value_parser = seconds)]
    tick_budget: f64,
    /// CPU seconds that it has in reserve for slow ticks
    #[arg(long, value_name = "S", default_value_t = Budgets::DEFAULT.reserve, value_parser = seconds)]
    reserve_budget: f64,
    /// Memory that it may use
    #[arg(long, value_name = "MIB", default_value_t = Budgets::DEFAULT.memory, value_parser = clap::value_parser!(u64).range(16..1 << 30))]
    memory_budget: u64,
    /// The folder in which drivers may keep data between races
    #[arg(long, value_name = "FOLDER")]
    store: Option<PathBuf>,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|seconds| (1e-6..=1e6).contains(seconds))
        .ok_or("give seconds, above 0")
}

impl Trust {
    /// The options for a catalogue. From here on, what trusted drivers print stays out of the results.
    pub fn options(&self) -> Result<Options> {
        let trust = self.trust || race_plugins::is_trusted_by_environment();
        if trust || self.debug {
            output::reserve()?;
        }
        let budgets = Budgets {
            planning: self.planning_budget,
            tick: self.tick_budget,
            reserve: self.reserve_budget,
            memory: self.memory_budget,
        };
        Ok(Options {
            trust,
            debug: self.debug,
            budgets,
            store: self.store.clone(),
            ..Options::default()
        })
    }
}
