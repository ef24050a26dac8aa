//! The result of a race, printed.

use crate::output::{self, Table, clock, counted};
use crate::terminal::Ending;
use anyhow::Result;
use race_formats::text::printable;
use race_sim::{CarResult, Outcome, Rulebook, Skill};

/// Prints the result, as a table or as JSON.
pub fn report(outcome: &Outcome, ending: Ending, json: bool) -> Result<()> {
    if ending == Ending::Quit {
        output::note("The race was stopped before its end. This is how it stood.");
    }
    if json {
        return output::json(outcome);
    }
    output::line(format_args!("{}\n\n{}", heading(outcome), table(outcome, ending)))?;
    let explained = outcome.cars.iter().filter_map(|car| Some((car, car.detail.as_ref()?)));
    for (number, (car, detail)) in explained.enumerate() {
        let line = printable(&format!("{} (grid {}): {detail}", car.driver, car.grid));
        output::line(format_args!("{}{line}", if number == 0 { "\n" } else { "" }))?;
    }
    Ok(())
}

fn heading(outcome: &Outcome) -> String {
    let (track, options) = (&outcome.track, &outcome.options);
    let parts = [
        Some(format!(
            "{}: {} of {:.0} m",
            track.name,
            counted(outcome.laps as usize, "lap"),
            track.length_m
        )),
        Some(format!("car {}", outcome.car)),
        Some(format!("seed {}", outcome.seed)),
        (options.surface != 1).then(|| format!("surface {}", options.surface)),
        (!options.noise).then(|| "no noise".into()),
        options.fuel_kg.map(|fuel| format!("{fuel} kg of fuel")),
        options.boost.then(|| "boost".into()),
        options.rubber_band.then(|| "rubber band".into()),
        options.visibility_m.map(|metres| format!("visibility {metres} m")),
        (options.rules == Rulebook::Torcs).then(|| "TORCS's rules".into()),
        (options.skill != Skill::default()).then(|| format!("skill {}", options.skill.name())),
        options.no_damage.then(|| "no damage".into()),
        options.no_fuel.then(|| "no fuel burnt".into()),
        options.no_lap_limit.then(|| "no lap limit".into()),
        options.noisy_sensors.then(|| "noisy sensors".into()),
        options.tank_kg.map(|tank| format!("tank of {tank} kg")),
        (options.tyre_wear != 0.0).then(|| format!("tyre wear {}", options.tyre_wear)),
    ];
    printable(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
}

fn table(outcome: &Outcome, ending: Ending) -> Table {
    let headings =
        [">Pos", "Driver", ">Grid", ">Laps", ">Time", ">Best lap", ">Stops", ">Damage", ">CPU s"];
    let timed = outcome.cars.iter().any(|car| car.cpu_s.is_some());
    let mut table = Table::new(&headings[..headings.len() - usize::from(!timed)]);
    for car in &outcome.cars {
        let best_lap = car.best_lap_s.map_or("-".into(), clock);
        let cpu = car.cpu_s.map(|seconds| format!("{seconds:.3}")).unwrap_or_default();
        let time = time(car, &outcome.cars[0], ending);
        table.row(&[
            &car.position,
            &car.driver,
            &car.grid,
            &car.laps,
            &time,
            &best_lap,
            &car.pit_stops,
            &car.damage,
            &cpu,
        ]);
    }
    table
}

/// The winner's time, another car's gap, or why it has neither.
fn time(car: &CarResult, winner: &CarResult, ending: Ending) -> String {
    match (car.reason, winner.laps.saturating_sub(car.laps)) {
        (Some(reason), _) => format!("out: {reason}"),
        _ if ending == Ending::Quit => "running".into(),
        _ if car.position == 1 => clock(car.total_time_s),
        (_, 0) => format!("+{}", clock(car.total_time_s - winner.total_time_s)),
        (_, laps) => format!("+{}", counted(laps as usize, "lap")),
    }
}
