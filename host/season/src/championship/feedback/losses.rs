//! Where an entry lost time to the quickest: a map coloured by corner, and the figures beside it.

use super::corners::{BestLap, Corner};
use crate::championship::site::html;
use crate::championship::site::map::Map;
use race_formats::wording::clock;
use race_sim::Track;

/// The steps of colour for a loss; the last is for those near the worst.
const STEPS: f64 = 4.0;
/// The least loss that a step stands for, s, so that noise gets no colour.
const MIN_STEP: f64 = 0.02;

/// Compares an entry's lap with the `rival`'s, which is the quickest of the others.
pub(super) fn markup(track: &Track, corners: &[Corner], own: &BestLap, rival: &BestLap) -> String {
    let losses: Vec<f64> = own.corners.iter().zip(&rival.corners).map(|(a, b)| a - b).collect();
    let step = (losses.iter().copied().fold(0.0, f64::max) / STEPS).max(MIN_STEP);
    let class = |loss: f64| match loss < -MIN_STEP {
        true => "gain".into(),
        false => format!("loss{}", (loss / step).clamp(0.0, STEPS - 1.0) as usize),
    };
    let swatch = |class: &str| format!("<i class=\"swatch {class}\"></i>");

    let mut map = Map::for_labels(track);
    corners
        .iter()
        .zip(&losses)
        .for_each(|(it, &loss)| map.colour(it.from, it.length, &class(loss)));
    corners.iter().zip(1..).for_each(|(corner, number)| map.label(corner.middle, number));
    let mut legend = format!("<span>{}gained</span>", swatch("gain"));
    for index in 0..STEPS as usize {
        let (swatch, most) = (swatch(&format!("loss{index}")), step * (index + 1) as f64);
        legend += &format!("<span>{swatch}up to {most:.2} s</span>");
    }
    let row = |(index, corner): (usize, &Corner)| {
        let side = if corner.turn > 0.0 { "left" } else { "right" };
        let name = format!("{} <small>{side}</small>", index + 1);
        let lost = format!("{}{:+.3}", swatch(&class(losses[index])), losses[index]);
        [name, html::strong(lost), clock(own.corners[index]), clock(rival.corners[index])]
    };
    let headings = ["<<Corner", "Lost, s", "Yours", "Theirs"];
    let table = html::table(&headings, corners.iter().enumerate().map(row));

    let (yours, theirs, name) = (clock(own.time_s), clock(rival.time_s), &rival.driver);
    let comparison = match own.time_s <= rival.time_s {
        true => format!("Your lap of {yours} was the quickest. The next was {theirs}, by {name}."),
        false => format!("Your best lap was {yours}. The quickest was {theirs}, by {name}."),
    };
    let scope = "These are the laps of the recorded races. A corner counts from its braking zone to \
                 the next one's.";
    format!(
        "{}{}<section class=\"overview\"><div>{}<div class=\"legend\">{legend}</div></div>{table}</section>\n",
        html::subheading("Where the time went"),
        html::note(&format!("{comparison} {scope}")),
        map.finish(),
    )
}
