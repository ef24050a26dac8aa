//! The actions that are not yet in their episodes' histories.

use super::group::Group;

/// The steps that are kept before they are filed.
const STEPS: usize = 32;

/// The actions of every environment in the last few steps. Adding to each history in each step would
/// miss the cache once for every environment.
#[derive(Default)]
pub struct RecentActions {
    values: Vec<f64>,
    steps: usize,
}

impl RecentActions {
    /// Adds a step that these groups have taken. `width` is that of one environment's actions.
    pub fn push(&mut self, actions: &[f64], groups: &mut [Group], width: usize) {
        self.values.extend_from_slice(actions);
        self.steps += 1;
        if self.steps == STEPS {
            self.file(groups, width);
        }
    }

    /// Brings every episode's history up to date.
    pub fn file(&mut self, groups: &mut [Group], width: usize) {
        if self.steps == 0 {
            return;
        }
        let stride = self.values.len() / self.steps;
        for (env, episode) in groups.iter_mut().flat_map(Group::episodes_mut).enumerate() {
            let missed = std::mem::take(&mut episode.unfiled_steps);
            for step in self.steps - missed..self.steps {
                let actions = &self.values[step * stride + env * width..][..width];
                // For so few values this is quicker than a call to copy memory.
                actions.iter().for_each(|&value| episode.history.actions.push(value));
            }
        }
        self.values.clear();
        self.steps = 0;
    }
}
