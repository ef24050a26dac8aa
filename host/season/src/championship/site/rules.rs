//! The rules of a round in words, by which anybody can check their own points.

use super::{Results, html};
use crate::championship::calendar::Calendar;
use crate::championship::scoring::BONUSES;
use crate::championship::settings::{GridOrder, Heats, Measure};
use race_formats::text::markup_escaped as escaped;
use race_formats::wording::counted;

const TIES: &str = "Equal points are ranked by wins, and then by rating.";
const RATINGS: &str = "From who finished ahead of whom. The average is 1500, and a lead of 400 is \
                       odds of ten to one. The margin is for 95% confidence.";

fn list<'a>(rules: impl IntoIterator<Item = (&'a str, String)>) -> String {
    let rule = |(subject, text): (&str, String)| {
        format!("<dt>{subject}</dt><dd>{}</dd>\n", escaped(&text))
    };
    format!("<dl class=\"rules\">\n{}</dl>\n", rules.into_iter().map(rule).collect::<String>())
}

/// The length of a race and its car.
pub(super) fn distance(calendar: &Calendar) -> String {
    let laps = counted(calendar.settings.laps as usize, "lap");
    format!("{laps} in the car {}", calendar.conditions.car.name)
}

/// The points for each place, and who gets them.
pub(super) fn points(calendar: &Calendar) -> String {
    let (table, mut rules) = (&calendar.settings.points.0, Vec::new());
    let places = table
        .places
        .iter()
        .zip(1..)
        .map(|(points, place)| format!("<li><span>P{place}</span><b>{points}</b></li>"));
    let is_possible = [calendar.settings.qualifying().is_some(), !calendar.is_time_trial(), true];
    let bonuses = [table.pole, table.most_laps_led, table.fastest_lap].into_iter().zip(BONUSES);
    let bonuses = bonuses.zip(is_possible).filter(|((points, _), can_be)| *points > 0 && *can_be);
    let bonuses: Vec<_> =
        bonuses.map(|((points, name), _)| format!("{points} for {name}")).collect();
    if !bonuses.is_empty() {
        rules.push(format!("Bonus points: {}.", bonuses.join(", ")));
    }
    rules.push(match table.retired_score {
        true => "A car that retires after a lap or more scores for its place.".into(),
        false => "A car that retires gets no points for its place.".into(),
    });
    if calendar.settings.has_fair_defaults() {
        rules.push("A car that completes no lap scores nothing.".into());
    }
    rules.push(
        "A driver that crashes, overruns a budget or replies with nonsense is placed last and \
         scores nothing, and its laps count for no record."
            .into(),
    );
    format!("<ol class=\"points\">{}</ol>\n", places.collect::<String>())
        + &html::note(&rules.join(" "))
}

/// How a round is raced. `options` are those of its races that are not at their defaults.
pub(super) fn of_round(calendar: &Calendar, options: &[String]) -> String {
    let (settings, mut rules) = (&calendar.settings, Vec::new());
    if let Some(top) = settings.top {
        rules.push(("Entries", format!("The top {top} of the standings before this round.")));
    }
    let races = counted(settings.repeats, "race");
    let options: String = options.iter().map(|option| format!(", {option}")).collect();
    rules.push(("Races", format!("{races} on each track, of {}{options}.", distance(calendar))));
    let heats = calendar.heats();
    if calendar.is_time_trial() {
        rules.push(("Time trial", "Each car runs alone, and all are ranked by time.".into()));
    } else if heats > 1 {
        let how = match settings.heats {
            Heats::Drawn => "drawn at random",
            Heats::Seeded => "seeded by the standings, so that they are of even strength",
        };
        rules
            .push(("Heats", format!("Each race has {heats} heats, {how}. Each scores by itself.")));
    }
    if settings.practice > 0 {
        let laps = counted(settings.practice as usize, "lap");
        rules.push(("Practice", format!("{laps} before each race.")));
    }
    rules.extend(qualifying(calendar).map(|text| ("Qualifying", text)));
    if !calendar.is_time_trial() {
        rules.push(("Grid", grid(settings.grid()).into()));
    }
    rules.extend([("Ties", TIES.into()), ("Rating", RATINGS.into())]);
    list(rules) + &html::subheading("Points for a race") + &points(calendar)
}

fn qualifying(calendar: &Calendar) -> Option<String> {
    let rules = calendar.settings.qualifying()?;
    let (runs, laps) =
        (counted(rules.sessions as usize, "run"), counted(rules.laps as usize, "lap"));
    let measure = match rules.by {
        Measure::BestLap => "best lap",
        Measure::Average => "best average lap",
    };
    let pole = if calendar.cutoff_spans_heats() { "best time of all heats" } else { "pole time" };
    let cutoff =
        rules.cutoff.map(|it| format!(" It must be within {it} times the {pole} to start."));
    let cutoff = cutoff.unwrap_or_default();
    Some(format!("Each car has {runs} of {laps} alone, and its {measure} counts.{cutoff}"))
}

fn grid(order: GridOrder) -> &'static str {
    match order {
        GridOrder::Entry => "In the order of entry.",
        GridOrder::Shuffle => "At random, and every second race is the reverse of the one before.",
        GridOrder::Rotate => "Everybody moves up a slot from one race to the next.",
        GridOrder::Qualifying => "The fastest qualifier first.",
        GridOrder::Reverse => "The slowest qualifier first.",
        GridOrder::Standings => "The leader of the standings first.",
    }
}

/// How a contest's rounds add up.
pub(super) fn of_contest(results: &Results) -> String {
    let sum = "The sum of an entry's points in the rounds. Each round's page has its own rules.";
    let mut rules = vec![("Points", sum.to_owned())];
    if results.drop_worst > 0 {
        let worst = match results.drop_worst {
            1 => "worst round is".into(),
            count => format!("{count} worst rounds are"),
        };
        let text = format!(
            "Each entry's {worst} struck out, but never its best, and never a final. A round that \
             it missed counts as one without points."
        );
        rules.push(("Dropped", text));
    }
    list(rules.into_iter().chain([("Ties", TIES.into()), ("Rating", RATINGS.into())]))
}
