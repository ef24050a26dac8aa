//! Recognising a robot's source, and finding the files that it includes.

use super::scan::Scan;
use crate::build::symbols::ENTRY;
use crate::{disk, embedded_sources};
use race_formats::{FileError, file, text};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The most files that a source may include from its own folder.
const MAX_INCLUDES: usize = 256;

pub struct Robot {
    /// The files to compile; at least one.
    pub sources: Vec<SourceFile>,
    /// The robot's own files that those include.
    pub included: Vec<SourceFile>,
}

pub struct SourceFile {
    pub path: PathBuf,
    /// The name by which it is included.
    pub name: String,
    /// Without a byte order mark, or the Ctrl-Z with which DOS ended a file.
    pub bytes: Vec<u8>,
    pub scan: Scan,
}

impl SourceFile {
    fn read(path: &Path, name: &str) -> Result<SourceFile, FileError> {
        let mut bytes = file::read_bytes(path, file::MAX_TEXT_BYTES)?;
        // Compilers read no UTF-16. Any other encoding stays, since it decides what a `char` holds.
        if matches!(bytes[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, ..] | [_, 0, ..]) {
            bytes = text::decode(&bytes).into();
        }
        let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes);
        let bytes = bytes.split(|&byte| byte == 0x1a).next().unwrap_or_default().to_vec();
        let scan = Scan::of(&text::decode(&bytes));
        Ok(SourceFile { path: path.into(), name: name.into(), bytes, scan })
    }
}

impl Robot {
    pub fn files(&self) -> impl Iterator<Item = &SourceFile> {
        self.sources.iter().chain(&self.included)
    }

    /// Its string literals, any of which may name a file.
    pub fn texts(&self) -> BTreeSet<String> {
        let own_name = |file: &SourceFile| {
            file.scan.words.contains("__FILE__").then(|| disk::name(&file.path))
        };
        self.files()
            .flat_map(|file| file.scan.texts.iter().cloned().chain(own_name(file)))
            .collect()
    }
}

/// The robot, if these sources include RARS's headers and are no driver for our own interface.
pub fn recognise(sources: &[PathBuf]) -> Result<Option<Robot>, FileError> {
    let read = |path: &PathBuf| SourceFile::read(path, &disk::name(path));
    let mut sources = sources.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    let included = included_by(&sources)?;
    // One robot may include the source of another.
    sources.retain(|source| !included.iter().any(|it| disk::is_same_file(&it.path, &source.path)));
    let robot = Robot { sources, included };
    let includes = |header: &str| {
        robot.files().flat_map(|file| file.scan.includes()).any(|name| bare_name(name) == header)
    };
    let is_modern = includes("race.h") || robot.files().any(|file| file.scan.words.contains(ENTRY));
    let is_robot = (includes("car.h") || includes("track.h")) && !robot.sources.is_empty();
    Ok((is_robot && !is_modern).then_some(robot))
}

fn included_by(sources: &[SourceFile]) -> Result<Vec<SourceFile>, FileError> {
    let mut waiting: Vec<_> = sources.iter().flat_map(own_includes).collect();
    let mut included: Vec<SourceFile> = Vec::new();
    while let Some((path, name)) = waiting.pop() {
        if included.len() == MAX_INCLUDES {
            let cause = format!("includes more than {MAX_INCLUDES} files of its own");
            return Err(FileError::new(&sources[0].path, cause));
        }
        if included.iter().all(|file| file.name != name) {
            let file = SourceFile::read(&path, &name)?;
            waiting.extend(own_includes(&file));
            included.push(file);
        }
    }
    Ok(included)
}

/// The path and name of each file of the robot's own that a file includes, in any letter case.
fn own_includes(file: &SourceFile) -> Vec<(PathBuf, String)> {
    let folder = file::folder_of(&file.path);
    let neighbours = file::children(folder);
    let beside =
        |name: &str| neighbours.iter().find(|it| disk::name(it).eq_ignore_ascii_case(name));
    let find = |name: &String| {
        // A folder with a car.h holds the headers of RARS itself, which ours replace.
        let is_replaced =
            is_ours(&bare_name(name)) && (beside("car.h").is_some() || name.contains('/'));
        let path = Some(folder.join(name)).filter(|path| path.is_file());
        let path = path.or_else(|| beside(name).filter(|path| path.is_file()).cloned());
        Some((path.filter(|_| !is_replaced)?, name.clone()))
    };
    file.scan.quoted.iter().filter_map(find).collect()
}

/// Whether we supply a header of this name.
pub fn is_ours(name: &str) -> bool {
    embedded_sources::under("rars/include").any(|(ours, _)| ours == name)
}

/// The last part of a path of DOS or Unix, in lower case.
pub fn bare_name(path: &str) -> String {
    path.rsplit(['/', '\\', ':']).next().unwrap_or_default().to_ascii_lowercase()
}
