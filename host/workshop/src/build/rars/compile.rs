//! Compiling C++ from before the standard.

use super::linking::CODE_OPTIONS;
use super::source::{Robot, SourceFile, bare_name};
use crate::build::Job;
use crate::build::compiler::Compiler;
use crate::build::tool::words_of;
use crate::{Error, disk};
use race_formats::file;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf, is_separator};

/// Accepts old C++, and makes its undefined behaviour the same in every build.
const FLAGS: [&str; 7] = [
    "-xc++",
    "-fpermissive",
    "-fno-strict-aliasing",
    "-fwrapv",
    "-fsigned-char",
    "-fno-delete-null-pointer-checks",
    "-Wreturn-type",
];

/// More flags for that purpose, which not every compiler knows.
const FLAGS_IF_KNOWN: [&str; 4] = [
    "-ftrivial-auto-var-init=zero",
    "-fno-aggressive-loop-optimizations",
    "-fno-lifetime-dse",
    "-fno-unreachable-traps",
];

/// The ways to read a source, in the order in which they are tried.
const ATTEMPTS: [&[&str]; 5] = [
    &["-std=gnu++98"],
    &["-std=gnu++98", "-DRARS_OWN_MAXCARS"],
    // For a robot that got these through the car.h of its day.
    &["-std=gnu++98", "-includeos.h", "-includemisc.h", "-includedraw.h"],
    // For a robot that was updated or written later.
    &["-std=gnu++17"],
    &["-std=gnu++17", "-DRARS_NO_ALLOWANCES"],
];

/// The names that `rars_types.h` declares only when it is asked to, with `RARS_LENDS_name`.
const OPTIONAL_NAMES: [&str; 7] = [
    "STAGE",
    "FEET_BY_METER",
    "lap_count",
    "plap_count",
    "global_side_vision",
    "vec_mag",
    "alpha_limit",
];

/// The compiler does not clear a local that it builds in the place of the function's result. With
/// this flag, such a local is cleared like any other and then copied.
const COPY_RESULTS: &str = "-fno-elide-constructors";

/// Compiles a source with some more flags, and returns the warnings.
type Compile<'a> = &'a dyn Fn(&[String]) -> Result<String, Error>;

/// Returns an object file for each of the robot's sources.
pub fn compile(job: &mut Job, robot: &Robot) -> Result<Vec<PathBuf>, Error> {
    stage(job, robot)?;
    let (cxx, mut flags) = (Compiler::for_robots()?.tool, [&FLAGS, CODE_OPTIONS].concat());
    for flag in FLAGS_IF_KNOWN {
        let probe = ["-Werror", "-fsyntax-only", "-xc++", "-", flag];
        flags.extend(cxx.attempt(cxx.command().args(probe))?.status.success().then_some(flag));
    }
    let mut objects = Vec::new();
    for (index, source) in robot.sources.iter().enumerate() {
        let (copy, object) =
            (job.path(&format!("robot/{index}.rars")), job.path(&format!("{index}.o")));
        disk::write(&copy, staged(source))?;
        let run = |more: &[String]| run(job, &source.path, &copy, &object, &flags, more);
        let (mut chosen, warnings) = first_that_compiles(&run)?;
        // A function that ends without `return` crashes if it is optimised, and otherwise works.
        let lacks_return = warnings.contains("[-Wreturn-type]") && !job.request.debug;
        chosen.extend(lacks_return.then(|| "-O0".into()));
        chosen.extend(can_copy_results(&run, &chosen)?.then(|| COPY_RESULTS.into()));
        run(&chosen)?;
        if lacks_return {
            let source = source.path.display();
            job.warn(format!("{source} has a function without `return`, so it is not optimised"));
        }
        objects.push(object);
    }
    Ok(objects)
}

/// The flags of the first attempt that the compiler accepts, and its warnings. If all fail, the error
/// is that of the one that came closest.
fn first_that_compiles(run: Compile) -> Result<(Vec<String>, String), Error> {
    let mut failures = Vec::new();
    for attempt in ATTEMPTS {
        let mut flags = with(&[], attempt);
        loop {
            let messages = match run(&flags) {
                Ok(warnings) => return Ok((flags, warnings)),
                Err(Error::Rejected { messages, .. }) => messages,
                Err(error) => return Err(error),
            };
            failures.push((messages.matches("error").count(), flags.clone()));
            let known = flags.len();
            for flag in names_in_errors(&messages).map(|name| format!("-DRARS_LENDS_{name}")) {
                if !flags.contains(&flag) {
                    flags.push(flag);
                }
            }
            if flags.len() == known {
                break;
            }
        }
    }
    let (_, closest) = failures.into_iter().min_by_key(|(errors, _)| *errors).unwrap_or_default();
    // Once more without the dialect's many warnings, among which the errors would be lost.
    run(&with(&closest, &["-w"])).map(|warnings| (closest, warnings))
}

/// The optional names that a compiler's errors mention.
fn names_in_errors(messages: &str) -> impl Iterator<Item = &'static str> {
    let errors = messages.lines().filter_map(|line| Some(line.split_once("error:")?.1));
    let is_separator = |letter: char| !letter.is_ascii_alphanumeric() && letter != '_';
    let words: BTreeSet<_> = errors.flat_map(|error| error.split(is_separator)).collect();
    OPTIONAL_NAMES.into_iter().filter(move |name| words.contains(name))
}

/// Whether [`COPY_RESULTS`] is safe. It is not for a class that has a destructor and no copy
/// constructor of its own, whose copy may free the same memory twice.
fn can_copy_results(run: Compile, flags: &[String]) -> Result<bool, Error> {
    // The warning exists from C++11 on.
    let dialect = if flags.contains(&"-std=gnu++98".into()) { "gnu++11" } else { "gnu++17" };
    let probe =
        [&format!("-std={dialect}"), "-fsyntax-only", "-Wdeprecated-copy-dtor", COPY_RESULTS];
    let messages = match run(&with(flags, &probe)) {
        Ok(messages) | Err(Error::Rejected { messages, .. }) => messages,
        Err(error) => return Err(error),
    };
    Ok(!messages.contains("dtor]"))
}

fn with(flags: &[String], more: &[&str]) -> Vec<String> {
    flags.iter().cloned().chain(more.iter().map(|&flag| flag.into())).collect()
}

fn run(
    job: &Job,
    source: &Path,
    copy: &Path,
    object: &Path,
    flags: &[&str],
    more: &[String],
) -> Result<String, Error> {
    let cxx = Compiler::for_robots()?;
    let mut compiler = cxx.compiling(object, job.request.debug);
    // Its messages are read here, so they must be in English.
    compiler.env("LANGUAGE", "en");
    compiler.args(flags).args(more).args(words_of("CXXFLAGS"));
    for folder in ["rars/include/aliases", "rars/include"] {
        compiler.arg("-I").arg(job.path(folder));
    }
    compiler.arg("-idirafter").arg(file::folder_of(source)).arg(copy);
    cxx.tool.run(&mut compiler, source, "does not compile as a RARS robot")
}

/// Puts the robot's own headers where its copy will be, under the names that it uses for them, and
/// makes aliases for the other headers whose names are spelt in a way that only DOS accepted.
fn stage(job: &Job, robot: &Robot) -> Result<(), Error> {
    // Searching this folder also finds "../car.h".
    let aliases = job.path("rars/include/aliases");
    file::make_folder(&aliases)?;
    let is_one_name = |name: &str| {
        let is_forbidden = |letter| is_separator(letter) || letter == '\0';
        (1..200).contains(&name.len()) && !name.contains(is_forbidden) && !name.ends_with('.')
    };
    for file in robot.included.iter().filter(|file| is_one_name(&file.name)) {
        disk::write(&job.path("robot").join(&file.name), staged(file))?;
    }
    for name in robot.files().flat_map(|file| file.scan.includes()) {
        if is_one_name(name) && bare_name(name) != *name {
            // Where letter case does not count, a plain `#include` would find the alias itself.
            disk::write(&aliases.join(name), format!("#include_next <{}>\n", bare_name(name)))?;
        }
    }
    Ok(())
}

/// A file's contents, such that messages and debuggers refer to the original.
fn staged(file: &SourceFile) -> Vec<u8> {
    let path = quoted(file.path.as_os_str().as_encoded_bytes());
    [format!("#line 1 {path}\n").as_bytes(), &file.bytes, b"\n"].concat()
}

/// Any bytes as a string literal.
pub fn quoted(bytes: &[u8]) -> String {
    format!("\"{}\"", bytes.iter().map(|byte| format!("\\{byte:03o}")).collect::<String>())
}
