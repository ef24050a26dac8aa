//! `race drivers list`.

use crate::output::{self, Table};
use anyhow::Result;
use race_api::abi;
use race_formats::text::printable;
use race_plugins::{Catalogue, Entry, Listing, Origin, Parameter, ParameterKind};
use serde::Serialize;
use serde_json::{Value, json};

#[derive(clap::Args)]
pub struct Args {
    /// A name or a library, to describe in full
    pub driver: Option<String>,
    /// Load libraries in this process, unconfined
    #[arg(long)]
    pub trust: bool,
}

/// What is reported of a driver.
#[derive(Serialize)]
struct Found<'a> {
    name: &'a str,
    /// What to write after `-d`.
    argument: String,
    origin: Origin,
    path: Option<String>,
    data_folder: Option<String>,
    /// Whether one found earlier has the same file name.
    hidden: bool,
    confined: bool,
    author: &'a str,
    description: &'a str,
    abi_version: u32,
    colour: Option<String>,
    drives: Vec<&'static str>,
    on_sight: bool,
    parameters: Vec<Value>,
}

impl<'a> Found<'a> {
    fn new(entry: &'a Entry, earlier: &[Entry]) -> Found<'a> {
        let info = entry.info();
        let cars = [
            ("point mass", info.has(abi::DRIVES_POINT_MASS)),
            ("engine car", info.has(abi::DRIVES_ENGINE_CAR)),
            ("dragster", info.dragster),
        ];
        let path = entry.path().map(|path| path.display().to_string());
        let hidden = earlier.iter().any(|other| other.stem() == entry.stem());
        Found {
            name: entry.name(),
            argument: path.clone().filter(|_| hidden).unwrap_or_else(|| entry.argument()),
            origin: entry.origin(),
            path,
            data_folder: entry.data_folder().map(|path| path.display().to_string()),
            hidden,
            confined: entry.is_confined(),
            author: &info.author,
            description: &info.description,
            abi_version: info.abi_version,
            colour: (info.colour != 0).then(|| format!("#{:06x}", info.colour)),
            drives: cars.into_iter().filter_map(|(car, drives)| drives.then_some(car)).collect(),
            on_sight: info.has(abi::DRIVES_ON_SIGHT),
            parameters: info.parameters.iter().map(parameter_json).collect(),
        }
    }

    fn place(&self) -> String {
        let place = self.path.as_deref().unwrap_or("stock");
        format!("{place}{}", if self.hidden { " (hidden)" } else { "" })
    }
}

pub fn run(Args { driver, trust }: &Args, json: bool) -> Result<()> {
    let catalogue = super::catalogue(*trust)?;
    let Listing { entries, warnings } = match driver {
        Some(driver) => Listing { entries: vec![catalogue.entry(driver)?], warnings: Vec::new() },
        None => catalogue.list(),
    };
    warnings.iter().for_each(output::warn);
    let found =
        entries.iter().enumerate().map(|(index, entry)| Found::new(entry, &entries[..index]));
    let found: Vec<_> = found.collect();
    if json {
        let warnings: Vec<_> = warnings.iter().map(ToString::to_string).collect();
        let folders = folders(&catalogue);
        output::json(
            &json!({"format": 1, "drivers": found, "folders": folders, "warnings": warnings}),
        )
    } else if driver.is_some() {
        describe(&entries[0], &found[0])
    } else {
        tabulate(&entries, &found)?;
        output::note(format_args!(
            "\nLooked in {}.\n`race drivers list NAME` explains a driver's parameters; \
             `race drivers new NAME` starts your own.",
            printable(&folders(&catalogue).join(", "))
        ));
        Ok(())
    }
}

fn folders(catalogue: &Catalogue) -> Vec<String> {
    catalogue.folders().iter().map(|(folder, _)| folder.display().to_string()).collect()
}

fn tabulate(entries: &[Entry], found: &[Found]) -> Result<()> {
    let mut table = Table::new(&["Driver", "Where", "Drives", "About"]);
    for (entry, found) in entries.iter().zip(found) {
        table.row(&[&found.name, &found.place(), &found.drives.join(", "), &found.description]);
        let parameters: Vec<_> = entry.info().parameters.iter().map(default_setting).collect();
        for some in parameters.chunks(5) {
            table.row(&[&"", &"", &"", &format!("  {}", some.join(" "))]);
        }
    }
    output::line(table)
}

fn describe(entry: &Entry, found: &Found) -> Result<()> {
    let sight = if found.on_sight { "; also with limited visibility" } else { "" };
    let facts = [
        ("Driver", found.name.into()),
        ("About", found.description.into()),
        ("Author", found.author.into()),
        ("Where", found.place()),
        ("Data", found.data_folder.clone().unwrap_or_default()),
        ("Drives", found.drives.join(", ") + sight),
    ];
    for (label, fact) in facts.iter().filter(|(_, fact)| !fact.is_empty()) {
        output::line(format_args!("{label:8}{}", printable(fact)))?;
    }
    if entry.info().parameters.is_empty() {
        return Ok(());
    }
    let mut table = Table::new(&["Parameter", "Takes", "About"]);
    for parameter in &entry.info().parameters {
        let takes = match parameter.kind {
            ParameterKind::Number { min, max, .. } => format!("{min} to {max}"),
            ParameterKind::Text => "any text".into(),
            ParameterKind::File => "a file".into(),
        };
        table.row(&[&default_setting(parameter), &takes, &parameter.help]);
    }
    output::line(format_args!("\n{table}"))
}

fn default_setting(Parameter { name, kind, .. }: &Parameter) -> String {
    match kind {
        ParameterKind::Number { preset, .. } => format!("{name}={preset}"),
        ParameterKind::Text => format!("{name}=TEXT"),
        ParameterKind::File => format!("{name}=FILE"),
    }
}

fn parameter_json(Parameter { name, help, kind }: &Parameter) -> Value {
    match *kind {
        ParameterKind::Number { preset, min, max } => json!({
            "name": name, "help": help, "kind": "number", "default": preset, "min": min, "max": max
        }),
        ParameterKind::Text => json!({"name": name, "help": help, "kind": "text"}),
        ParameterKind::File => json!({"name": name, "help": help, "kind": "file"}),
    }
}
