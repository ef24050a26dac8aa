//! `race season`.

use super::{Running, Usage, progress_bar};
use crate::output::{self, Table, counted};
use anyhow::Result;
use race_formats::text::printable;
use race_formats::{FileError, file};
use race_run::Pool;
use race_season::championship::{
    Championship, Contest, Folder, RoundStandings, Scope, Season, Standings, TEMPLATE,
};
use std::fmt::Display;
use std::path::{Path, PathBuf};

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
    /// Close a contest's rounds up to this one, by name or number: their drivers are kept, and their results never change
    #[arg(long, value_name = "ROUND", conflicts_with = "init")]
    close: Option<String>,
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
    let beside =
        args.file.with_extension(if args.file.extension().is_some() { "" } else { "results" });
    let path = args.output.as_ref().unwrap_or(&beside);
    match Championship::open(&args.file, args.running.options()?, &mut |it| output::warn(it))? {
        Championship::Season(season) => run_season(*season, path, &args),
        Championship::Contest(contest) => run_contest(&contest, path, &args),
    }
}

impl SeasonArgs {
    /// A share publishes nothing, so that no file differs between the folders that are merged.
    fn scope(&self) -> Scope {
        if self.shard.is_some_and(|(_, shares)| shares > 1) { Scope::Shard } else { Scope::Whole }
    }

    /// Runs this share of the races that a folder lacks. `label` starts the note of how many that is.
    fn run_missing(
        &self,
        season: &Season,
        folder: &Folder,
        pool: &Pool,
        label: &str,
    ) -> Result<(), race_run::Error> {
        let ((share, shares), mut races) = (self.shard.unwrap_or((1, 1)), season.missing(folder)?);
        let kept = season.race_count() - races.len();
        races.retain(|&race| season.shard_of(race, shares) == share - 1);
        let (label, count) = (printable(label), counted(races.len(), "race"));
        output::note(format_args!("{label}{count} to run, {kept} already done"));
        let bar = progress_bar(races.len(), "{pos} of {len} races {wide_bar} {eta} left");
        season.run(&races, folder, pool, || bar.inc(1))?;
        bar.finish_and_clear();
        Ok(())
    }

    /// Prints the standings, and where the site is.
    fn report(&self, standings: &Standings, site: &Path) -> Result<()> {
        standings.warnings.iter().for_each(output::warn);
        if self.running.json {
            output::json(standings)?
        } else {
            print(standings)?
        }
        output::note(printable(&match self.scope() {
            Scope::Whole => format!("The site is {}", site.join("index.html").display()),
            Scope::Shard => format!(
                "{} missing. Merge the shares' folders, and run without --shard.",
                counted(standings.missing, "race")
            ),
        }));
        Ok(())
    }
}

fn run_season(mut season: Season, path: &Path, args: &SeasonArgs) -> Result<()> {
    if args.close.is_some() {
        let cause =
            format!("--close is for a contest, and {} has no [[rounds]]", args.file.display());
        return Err(Usage(cause).into());
    }
    let folder = season.open_folder(path, args.scope())?;
    args.run_missing(&season, &folder, &args.running.pool()?, "")?;
    let standings = match args.scope() {
        Scope::Whole => season.publish(&folder)?,
        Scope::Shard => season.standings(&folder)?,
    };
    args.report(&standings, folder.path())
}

fn run_contest(contest: &Contest, path: &Path, args: &SeasonArgs) -> Result<()> {
    let close = args.close.as_deref().map(|round| contest.find_round(round)).transpose()?;
    let pool = args.running.pool()?;
    let mut run = |round: &Season, folder: &Folder| {
        args.run_missing(round, folder, &pool, &format!("{}: ", round.name()))
    };
    let results = contest.run(path, args.scope(), close, &mut |it| output::warn(it), &mut run)?;
    if args.scope() == Scope::Shard {
        return args.report(results.standings(), &results.site());
    }
    results.publish(&pool)?;
    args.report(results.standings(), &results.site())?;
    if let Some(private) = results.private() {
        output::note(printable(&format!(
            "Each entry's private folder is in {}",
            private.display()
        )));
    }
    for (round, number) in results.standings().rounds.iter().zip(1..).filter(|(it, _)| !it.closed) {
        let name = printable(&round.name);
        output::note(format_args!("{name} is provisional; at its deadline, add --close {number}"));
    }
    Ok(())
}

fn print(standings: &Standings) -> Result<()> {
    // A contest has a column for each round in place of the rarer counts.
    let rounds: Vec<_> = standings.rounds.iter().map(RoundStandings::by_driver).collect();
    let mut headings: Vec<String> = [">Pos", "Driver", ">Points"].map(Into::into).into();
    headings.extend((1..=rounds.len()).map(|number| format!(">R{number}")));
    let counts = &[">Starts", ">Wins", ">Podiums", ">Poles", ">Retired"];
    let counts = &counts[..if rounds.is_empty() { 5 } else { 2 }];
    headings.extend(counts.iter().chain(&[">Rating", ""]).map(|&heading| heading.into()));
    let mut table = Table::new(&headings.iter().map(String::as_str).collect::<Vec<_>>());
    for row in &standings.standings {
        let mut cells = vec![row.position.to_string(), row.driver.clone(), row.points.to_string()];
        cells.extend(rounds.iter().zip(1..).map(|(round, number)| {
            let is_dropped =
                standings.dropped.get(&row.driver).is_some_and(|it| it.contains(&number));
            match round.get(row.driver.as_str()) {
                Some(own) if is_dropped => format!("({})", own.points),
                Some(own) => own.points.to_string(),
                None => "-".into(),
            }
        }));
        let own = [row.starts, row.wins, row.podiums, row.poles, row.retirements];
        cells.extend(own[..counts.len()].iter().map(u32::to_string));
        cells.push(row.rating.map(|rating| rating.to_string()).unwrap_or_default());
        cells.push(row.rating_margin.map(|margin| format!("± {margin}")).unwrap_or_default());
        table.row(&cells.iter().map(|cell| cell as &dyn Display).collect::<Vec<_>>());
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
