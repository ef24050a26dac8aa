//! `race drivers new` and `race drivers build`.

use crate::cli::Usage;
use crate::cli::overwrite::Overwrite;
use crate::output;
use anyhow::Result;
use race_formats::text::printable;
use race_plugins::{MODULE_SUFFIX, is_trusted_by_environment, platform};
use race_sim::Model;
use race_workshop::{BuildRequest, Built, Error, Language, Template};
use serde_json::json;
use std::env::consts::DLL_EXTENSION;
use std::path::{Path, PathBuf, is_separator};

#[derive(clap::Args)]
pub struct NewArgs {
    /// The name of the driver and of its folder
    name: PathBuf,
    /// The language to write it in
    #[arg(long, value_enum, default_value = "rust", ignore_case = true)]
    lang: Lang,
    /// The car that it drives [default: cinder]
    #[arg(long, value_name = "NAME|PATH")]
    car: Option<PathBuf>,
    /// Make a driver for the dragster game
    #[arg(long, conflicts_with = "car")]
    dragster: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Lang {
    Rust,
    C,
    #[value(alias = "c++")]
    Cpp,
    Pascal,
}

#[derive(clap::Args)]
pub struct BuildArgs {
    /// A driver's folder, or a .rs, .c, .cpp, .pas, .o or .obj file
    path: PathBuf,
    /// The library to write, or a folder for it [default: drivers/NAME.so, .dll or .dylib]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Build a WebAssembly module, NAME.wasm, which runs on every machine
    #[arg(long)]
    wasm: bool,
    /// Which robot to take from a RARS source that holds several
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    /// Do not optimise, so that a debugger sees every line and variable
    #[arg(long)]
    debug: bool,
    /// Leave out symbols and debug information, for a library that you give away
    #[arg(long, conflicts_with = "debug")]
    strip: bool,
    /// Try the new library in this process, unconfined
    #[arg(long)]
    trust: bool,
    #[command(flatten)]
    overwrite: Overwrite,
}

pub fn new(NewArgs { name: folder, lang, car, dragster }: &NewArgs, json: bool) -> Result<()> {
    let language = match lang {
        Lang::Rust => Language::Rust,
        Lang::C => Language::C,
        Lang::Cpp => Language::Cpp,
        Lang::Pascal => Language::Pascal,
    };
    let model = match car {
        Some(car) => race_formats::car::load(car)?.car.model(),
        None => Model::PointMass,
    };
    let template = Template { language, car: (!dragster).then_some(model) };
    let source = template.write(folder).map_err(classify)?;
    let car = car.as_deref().map(|car| format!(" --car {}", shell_word(car))).unwrap_or_default();
    if json {
        let [folder, source] = [folder, &source].map(|path| path.to_string_lossy());
        return output::json(&json!({"format": 1, "folder": folder, "source": source}));
    }
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    output::line(format_args!(
        "Made {}. Build it and race it:\n  race drivers build {}{trust}\n  {}{car}{trust}",
        shown(&source),
        shell_word(folder),
        how_to_race(&name, *dragster),
        trust = trust_flag()
    ))
}

pub fn build(args: BuildArgs, json: bool) -> Result<()> {
    let BuildArgs { path, output, wasm, entry, debug, strip, trust, overwrite } = args;
    let request = BuildRequest { path, output, wasm, entry, debug, strip, force: overwrite.force };
    let built = race_workshop::build(&request, &super::catalogue(trust)?).map_err(classify)?;
    for warning in &built.warnings {
        match warning.lines().map(printable).collect::<Vec<_>>().as_slice() {
            [only] => output::warn(only),
            lines => output::note(lines.join("\n")),
        }
    }
    if json { output::json(&report(&built)) } else { print_built(&built) }
}

fn report(built: &Built) -> serde_json::Value {
    let Built { library, driver, rars_entry, data_files, warnings, .. } = built;
    let data_files: Vec<_> = data_files.iter().map(|path| path.to_string_lossy()).collect();
    json!({
        "format": 1, "library": library.to_string_lossy(), "driver": driver,
        "rars_entry": rars_entry, "data_files": data_files, "warnings": warnings,
    })
}

fn print_built(built: &Built) -> Result<()> {
    let Built { library, dragster, needs_engine_car, rars_entry, data_files, .. } = built;
    let robot = rars_entry.as_ref().map(|entry| format!(" from the RARS robot {entry}"));
    output::line(format_args!("Built {}{}", shown(library), robot.unwrap_or_default()))?;
    for file in data_files {
        output::line(format_args!("  with {}", shown(file)))?;
    }
    let argument = match library.strip_prefix("drivers") {
        Ok(file) if file.extension() == Some(DLL_EXTENSION.as_ref()) => file.with_extension(""),
        _ => library.clone(),
    };
    let is_module = library.extension().is_some_and(|it| it.eq_ignore_ascii_case(MODULE_SUFFIX));
    let trust = if is_module { "" } else { trust_flag() };
    let car = if *needs_engine_car { " --car gt" } else { "" };
    let race = how_to_race(&shell_word(&argument), *dragster);
    output::line(format_args!("Race it: {race}{car}{trust}"))
}

/// What a command needs on this machine to run a native library.
fn trust_flag() -> &'static str {
    if platform::can_confine() || is_trusted_by_environment() { "" } else { " --trust" }
}

fn how_to_race(driver: &str, dragster: bool) -> String {
    match dragster {
        true => format!("race dragster -d {driver} -d shifter -d perfect"),
        false => format!("race -d {driver} -d rookie"),
    }
}

fn classify(error: Error) -> anyhow::Error {
    match error {
        Error::Usage(cause) => Usage(cause).into(),
        Error::Output(refusal) => refusal.into(),
        error => error.into(),
    }
}

fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

/// A path as it can be pasted into a shell.
fn shell_word(path: &Path) -> String {
    // Every shell of Windows takes `/` and double quotes, but not every one takes `\` or single ones.
    let text = shown(path.to_string_lossy().replace(is_separator, "/").as_ref());
    match text.chars().all(|letter| letter.is_alphanumeric() || "_-+./:".contains(letter)) {
        true => text,
        false if cfg!(windows) => format!("\"{text}\""),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}
