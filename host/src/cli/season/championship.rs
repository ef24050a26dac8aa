//! `race season`.

use super::{Running, progress_bar};
use crate::output::{self, Table, counted};
use anyhow::Result;
use race_formats::text::printable;
use race_formats::{FileError, file};
use race_season::championship::{Scope, Season, Standings, TEMPLATE};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct SeasonArgs {
    /// The season file
    #[arg(default_value = "season.toml")]
    file: PathBuf,
    /// Write a commented season file that runs as it is
    #[arg(long)]
    init: bool,
    /// The folder of the results and the site [default: the file's name without .toml]
    #[arg(short, long, value_name = "FOLDER")]
    output: Option<PathBuf>,
    /// Run only share I of N, counted from 1. Copy the shares' folders together, and run without this
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<(usize, usize)>,
    #[command(flatten)]
    running: Running,
}

fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text
        .split_once('/')
        .and_then(|(share, shares)| share.parse().ok().zip(shares.parse().ok()));
    numbers
        .filter(|(share, shares)| (1..=*shares).contains(share))
        .ok_or("give a share from 1/N to N/N, such as 2/8")
}

pub fn run(args: SeasonArgs) -> Result<()> {
    match (args.init, file::kind_of(&args.file)?.is_some()) {
        (true, true) => {
            return Err(FileError::new(&args.file, "is there already; name another file").into());
        }
        (false, false) => {
            return Err(FileError::new(
                &args.file,
                "is not there; `race season --init` writes one",
            )
            .into());
        }
        (true, false) => {
            file::write(&args.file, TEMPLATE)?;
            output::note(printable(&format!(
                "Wrote {0}. Run it with `race season {0}`.",
                args.file.display()
            )));
            return Ok(());
        }
        (false, true) => {}
    }
    let mut season =
        Season::open(&args.file, args.running.options()?, &mut |warning| output::warn(warning))?;
    let beside =
        args.file.with_extension(if args.file.extension().is_some() { "" } else { "results" });
    let (share, shares) = args.shard.unwrap_or((1, 1));
    let scope = if shares == 1 { Scope::Whole } else { Scope::Shard };
    let folder = season.open_folder(&args.output.unwrap_or(beside), scope)?;

    let mut races = season.missing(&folder)?;
    let kept = season.race_count() - races.len();
    races.retain(|&race| season.shard_of(race, shares) == share - 1);
    output::note(format_args!("{} to run, {kept} already done", counted(races.len(), "race")));
    let bar = progress_bar(races.len(), "{pos} of {len} races {wide_bar} {eta} left");
    season.run(&races, &folder, &args.running.pool()?, || bar.inc(1))?;
    bar.finish_and_clear();

    // A share publishes nothing, so that no file differs between the folders that are merged.
    let standings =
        if shares == 1 { season.publish(&folder)? } else { season.standings(&folder)? };
    standings.warnings.iter().for_each(output::warn);
    if args.running.json {
        output::json(&standings)?
    } else {
        print(&standings)?
    }
    output::note(printable(&match shares {
        1 => format!("The site is {}", folder.path().join("index.html").display()),
        _ => format!(
            "{} missing. Merge the shares' folders, and run without --shard.",
            counted(standings.missing, "race")
        ),
    }));
    Ok(())
}

fn print(standings: &Standings) -> Result<()> {
    let mut table = Table::new(&[
        ">Pos", "Driver", ">Points", ">Starts", ">Wins", ">Podiums", ">Poles", ">Retired",
        ">Rating", "",
    ]);
    for row in &standings.standings {
        let rating = row.rating.map(|rating| rating.to_string()).unwrap_or_default();
        let margin = row.rating_margin.map(|margin| format!("± {margin}")).unwrap_or_default();
        table.row(&[
            &row.position,
            &row.driver,
            &row.points,
            &row.starts,
            &row.wins,
            &row.podiums,
            &row.poles,
            &row.retirements,
            &rating,
            &margin,
        ]);
    }
    output::line(format_args!(
        "{}: {}\n\n{table}",
        printable(&standings.name),
        counted(standings.races, "race")
    ))?;
    let mut problems = standings
        .standings
        .iter()
        .filter_map(|row| Some(format!("{}: {}", row.driver, row.problem.as_ref()?)));
    problems.try_for_each(|problem| output::line(printable(&problem)))
}
