//! The drivers among the values of `-d` that are no plugins: a person, and SCR clients.

use super::grid::HUMAN;
use crate::cli::Usage;
use anyhow::Result;
use race_plugins::{Argument, Catalogue, SCR, ScrOptions, ScrPort, split_list};
use race_run::{Driver, ExternalCar};
use race_sim::Entrant;

/// The values of `-d`, sorted by who hosts them. Only the plugins are repeated to fill the grid.
pub(super) struct Named {
    pub plugins: Vec<String>,
    pub externals: Vec<ExternalCar>,
}

impl Named {
    /// Opens the port of each SCR client, so that a client finds it however long the rest takes.
    pub fn sort(lists: &[String], catalogue: &Catalogue) -> Result<Named> {
        let (mut plugins, mut externals) = (Vec::new(), Vec::new());
        let (mut has_human, mut ports) = (false, Vec::new());
        for (slot, text) in lists.iter().flat_map(|list| split_list(list)).enumerate() {
            let argument = Argument::parse(&text)?;
            if text.eq_ignore_ascii_case(HUMAN) {
                if std::mem::replace(&mut has_human, true) {
                    return Err(Usage(format!("only one car can be driven by `{HUMAN}`")).into());
                }
                let Entrant { name, colour, .. } = Entrant::named(HUMAN);
                externals.push(ExternalCar { slot, name, colour, driver: Driver::External });
            // A user's own driver of that name is older than the server, and keeps it.
            } else if ScrOptions::is_asked_for(&argument) && !catalogue.has_file(SCR) {
                let options = ScrOptions::parse(&argument, ports.len())?;
                if ports.contains(&options.address) && options.address.port() != 0 {
                    let port = options.address.port();
                    return Err(Usage(format!("two SCR clients cannot share port {port}")).into());
                }
                ports.push(options.address);
                let driver = Driver::Scr(ScrPort::open(options)?);
                externals.push(ExternalCar { slot, name: SCR.into(), colour: 0, driver });
            } else {
                plugins.push(text);
            }
        }
        Ok(Named { plugins, externals })
    }

    pub fn has_clients(&self) -> bool {
        self.externals.iter().any(|car| car.driver.is_client())
    }
}
