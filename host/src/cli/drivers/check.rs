//! `race drivers check`.

use crate::cli::trust::Trust;
use crate::output;
use anyhow::{Result, bail};
use race_formats::text::printable;
use race_plugins::{Catalogue, Options};
use race_workshop::{Check, Verdict};
use serde_json::json;

#[derive(clap::Args)]
pub struct Args {
    /// The library or the driver's name, with any settings as after -d
    #[arg(value_name = "LIB")]
    driver: String,
    #[command(flatten)]
    trust: Trust,
}

pub fn run(Args { driver, trust }: &Args, json: bool) -> Result<()> {
    // No store: a driver that learns from one run would drive differently in the next.
    let catalogue = Catalogue::new(Options { store: None, ..trust.options()? });
    let (mut checks, mut shown) = (Vec::<Check>::new(), Ok(()));
    race_workshop::check(&catalogue, driver, |check| {
        if !json && shown.is_ok() {
            shown = show(&check, checks.last());
        }
        checks.push(check);
    })?;
    let failed = checks.iter().filter(|check| check.verdict == Verdict::Fail);
    let failed: Vec<_> = failed.map(|check| check.name).collect();
    if json {
        let passed = failed.is_empty();
        shown = output::json(
            &json!({"format": 1, "driver": driver, "passed": passed, "checks": checks}),
        );
    }
    if !failed.is_empty() {
        bail!("`{driver}` fails: {}", failed.join(", "));
    }
    shown
}

fn show(Check { name, car, verdict, detail }: &Check, previous: Option<&Check>) -> Result<()> {
    if let Some(car) = car.filter(|_| previous.is_none_or(|previous| previous.car != *car)) {
        output::line(format_args!("With the {car}:"))?;
    }
    let verdict = match verdict {
        Verdict::Pass => "ok",
        Verdict::Warn => "warn",
        Verdict::Fail => "FAIL",
        Verdict::Skip => "skip",
    };
    output::line(format_args!("  {verdict:6}{name:16}{}", printable(detail)))
}
