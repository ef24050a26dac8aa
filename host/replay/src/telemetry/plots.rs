//! The values that drivers plot, as columns of telemetry.

use race_sim::{Notes, Race, Shape};
use std::collections::BTreeSet;

/// The most names of other plots that a warning offers.
const MAX_OTHERS: usize = 20;

/// What each car has plotted in the tick in hand, under the names that the user asked for.
#[derive(Default)]
pub struct Plots {
    names: Vec<String>,
    /// For each car, one for each name. They have the precision that a replay keeps.
    values: Vec<Option<f32>>,
    /// For each name, whether it has ever had a value.
    found: Vec<bool>,
    /// Some of the names that were plotted but not asked for.
    others: BTreeSet<String>,
}

impl Plots {
    /// Follows the plots of these names.
    pub fn new(names: &[String]) -> Plots {
        let mut seen = BTreeSet::new();
        let names = names.iter().map(|name| name.trim()).filter(|name| seen.insert(*name));
        let names: Vec<_> = names.map(String::from).collect();
        Plots { found: vec![false; names.len()], names, ..Plots::default() }
    }

    /// The names of the columns. The prefix keeps them apart from the others, and from a formula.
    pub fn columns(&self) -> impl Iterator<Item = String> {
        self.names.iter().map(|name| format!("plot_{name}"))
    }

    /// Takes the values of a new tick.
    pub fn take(&mut self, race: &Race, notes: &Notes) {
        self.values.clear();
        self.values.resize(race.spec().entrants.len() * self.names.len(), None);
        for drawing in &notes.drawings {
            let Shape::Plot { name, value } = &drawing.shape else { continue };
            if let Some(column) = self.names.iter().position(|wanted| wanted == name.trim()) {
                self.values[drawing.car * self.names.len() + column] = Some(*value as f32);
                self.found[column] = true;
            } else if self.others.len() < MAX_OTHERS && !self.others.contains(name) {
                self.others.insert(name.clone());
            }
        }
    }

    /// A car's values in this tick, one for each column.
    pub fn of(&self, car: usize) -> &[Option<f32>] {
        &self.values[car * self.names.len()..][..self.names.len()]
    }

    /// What to tell the user if a name has never had a value.
    pub fn warning(&self) -> Option<String> {
        let name = &self.names[self.found.iter().position(|found| !found)?];
        let others: Vec<_> = self.others.iter().map(|name| format!("`{name}`")).collect();
        let hint = match others.is_empty() {
            true => String::new(),
            false => format!("; they plot {}", others.join(", ")),
        };
        Some(format!("no driver plots `{name}`, so its column is empty{hint}"))
    }
}
