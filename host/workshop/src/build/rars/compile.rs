//! Compiling C++ from before the standard.

use super::source::{Robot, SourceFile, bare_name};
use crate::build::tool::{CXX, words_of};
use crate::build::{Job, c, system};
use crate::{Error, disk};
use race_formats::file;
use std::path::{Path, PathBuf};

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

/// Returns an object file for each of the robot's sources.
pub fn compile(job: &mut Job, robot: &Robot) -> Result<Vec<PathBuf>, Error> {
    stage(job, robot)?;
    let mut flags = [&FLAGS, system::RARS_CODE].concat();
    for flag in FLAGS_IF_KNOWN {
        let probe = ["-Werror", "-fsyntax-only", "-xc++", "-", flag];
        flags.extend(CXX.attempt(CXX.command().args(probe))?.status.success().then_some(flag));
    }
    let mut objects = Vec::new();
    for (index, source) in robot.sources.iter().enumerate() {
        let (copy, object) =
            (job.path(&format!("robot/{index}.rars")), job.path(&format!("{index}.o")));
        disk::write(&copy, staged(source))?;
        let run = |more: &[&str]| run(job, &source.path, &copy, &object, &[&flags, more].concat());
        let (attempt, warnings) = first_that_compiles(run)?;
        // A function that ends without `return` crashes if it is optimised, and otherwise works.
        if warnings.contains("[-Wreturn-type]") && !job.request.debug {
            run(&[attempt, &["-O0"]].concat())?;
            let source = source.path.display();
            job.warn(format!("{source} has a function without `return`, so it is not optimised"));
        }
        objects.push(object);
    }
    Ok(objects)
}

/// The attempt and its warnings. If all fail, the error is that of the one that came closest.
fn first_that_compiles(
    run: impl Fn(&[&str]) -> Result<String, Error>,
) -> Result<(&'static [&'static str], String), Error> {
    let mut failures = Vec::new();
    for attempt in ATTEMPTS {
        match run(attempt) {
            Ok(warnings) => return Ok((attempt, warnings)),
            Err(Error::Rejected { messages, .. }) => {
                failures.push((messages.matches("error").count(), attempt));
            }
            Err(error) => return Err(error),
        }
    }
    let (_, closest) = failures.into_iter().min_by_key(|(errors, _)| *errors).unwrap_or_default();
    // Once more without the dialect's many warnings, among which the errors would be lost.
    run(&[closest, &["-w"]].concat()).map(|warnings| (closest, warnings))
}

fn run(
    job: &Job,
    source: &Path,
    copy: &Path,
    object: &Path,
    flags: &[&str],
) -> Result<String, Error> {
    let mut compiler = c::compiler(job, CXX, object);
    compiler.args(flags).args(words_of("CXXFLAGS"));
    for folder in ["rars/include", "rars/include/aliases"] {
        compiler.arg("-I").arg(job.path(folder));
    }
    compiler.arg("-idirafter").arg(file::folder_of(source)).arg(copy);
    CXX.run(&mut compiler, source, "does not compile as a RARS robot")
}

/// Puts the robot's own headers where its copy will be, under the names that it uses for them, and
/// makes aliases for the other headers whose names are spelt in a way that only DOS accepted.
fn stage(job: &Job, robot: &Robot) -> Result<(), Error> {
    // Searching this folder also finds "../car.h".
    let aliases = job.path("rars/include/aliases");
    file::make_folder(&aliases)?;
    let is_one_name = |name: &str| {
        (1..200).contains(&name.len()) && !name.contains(['/', '\0']) && !name.ends_with('.')
    };
    for file in robot.included.iter().filter(|file| is_one_name(&file.name)) {
        disk::write(&job.path("robot").join(&file.name), staged(file))?;
    }
    for name in robot.files().flat_map(|file| file.scan.includes()) {
        if is_one_name(name) && bare_name(name) != *name {
            disk::write(&aliases.join(name), format!("#include <{}>\n", bare_name(name)))?;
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
