//! The result of a race, printed.

use crate::output::{self, Table, clock, counted};
use crate::terminal::Ending;
use anyhow::Result;
use race_formats::text::printable;
use race_sim::{CarResult, Outcome};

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

/// Prints the incidents of a result, one to a line.
pub fn list_incidents(outcome: &Outcome) -> Result<()> {
    let Some(list) = outcome.incidents.as_ref().filter(|list| !list.incidents.is_empty()) else {
        return output::line("\nThere were no incidents.");
    };
    let mut names: Vec<String> = outcome.drivers_by_slot().into_iter().map(Into::into).collect();
    for car in outcome.cars.iter() {
        if outcome.cars.iter().any(|other| other.driver == car.driver && other.grid != car.grid) {
            names[car.grid as usize - 1] = format!("{} (grid {})", car.driver, car.grid);
        }
    }
    let mut table = Table::new(&[">Time", ">Lap", ">At", "Incident"]);
    for incident in &list.incidents {
        let place = format!("{} m", incident.distance_m);
        table.row(&[&clock(incident.time_s), &incident.lap, &place, &incident.told(&names)]);
    }
    output::line(format_args!("\n{table}"))?;
    match list.incidents_omitted {
        0 => Ok(()),
        count => output::line(format_args!("{count} more were not kept.")),
    }
}

fn heading(outcome: &Outcome) -> String {
    let (track, laps) = (&outcome.track, counted(outcome.laps as usize, "lap"));
    let mut parts = vec![
        format!("{}: {laps} of {:.0} m", track.name, track.length_m),
        format!("car {}", outcome.car),
        format!("seed {}", outcome.seed),
    ];
    parts.extend(outcome.options.unusual());
    printable(&parts.join(", "))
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
