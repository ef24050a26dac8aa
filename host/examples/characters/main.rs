//! Races the stock characters 200 times, and prints how they differ and what the rubber band does.

mod tally;

use tally::Survey;

const RACES: u64 = 200;

fn main() -> anyhow::Result<()> {
    let (plain, banded) = (Survey::run(RACES, false)?, Survey::run(RACES, true)?);
    println!(
        "| Driver | Rams | Contacts | Gives way | Blocks | Passes | Is passed | Damage | Place |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    for t in &plain.tallies {
        println!(
            "| `{}` | {:.2} | {:.2} | {:.2} | {:.2} | {:.2} | {:.2} | {:.0} | {:.2} |",
            t.name, t.rams, t.contacts, t.waves, t.blocks, t.passes, t.passed, t.damage, t.place
        );
    }
    println!("\nMeans of {RACES} races, with {} retirements.", plain.retirements);
    println!(
        "First to last: {:.1} s, and {:.1} s with the rubber band.",
        plain.spread, banded.spread
    );
    Ok(())
}
