//! What a driver says about itself.

use crate::error::line;
use race_api::abi;
use serde::{Deserialize, Serialize};

/// The most parameters that a driver may declare.
pub(crate) const MAX_PARAMETERS: usize = 256;
pub(crate) const MAX_NAME: usize = 40;
const MAX_SENTENCE: usize = 300;

pub(crate) const NO_TABLE: &str = "returns no table from `race_driver_entry`";
pub(crate) const NO_DRIVE_FUNCTION: &str = "has no `drive` function in its table";
pub(crate) const BAD_PARAMETER_LIST: &str =
    "has a list of parameters with no items or a wrong `stride`";

/// Checks the two numbers with which a driver's table starts. A whole table has `needed` bytes.
pub(crate) fn check_version(size: u32, version: u32, needed: usize) -> Result<(), String> {
    let ours = abi::ABI_VERSION;
    if version > ours {
        Err(format!(
            "needs a newer ABI: version {version}, where this `race` has {ours}; update `race`"
        ))
    } else if version == 0 {
        Err("gives no ABI version; set its table's `abi_version` to RACE_ABI_VERSION".into())
    } else if (size as usize) < needed {
        Err(format!("gives its table a `size` of {size}; set that to sizeof(race_driver)"))
    } else {
        Ok(())
    }
}

/// A driver's checked metadata. Its texts are single lines, safe for a terminal but not for markup.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Info {
    /// The name shown in results.
    pub name: String,
    /// Who wrote it; may be empty.
    pub author: String,
    /// One line about it; may be empty.
    pub description: String,
    /// The version of the ABI that it was built with.
    pub abi_version: u32,
    /// The sum of flags such as [`abi::DRIVES_POINT_MASS`].
    pub flags: u32,
    /// 0xRRGGBB; 0 lets the host choose.
    pub colour: u32,
    /// Whether it has the dragster extension.
    pub dragster: bool,
    /// What the user may set.
    pub parameters: Vec<Parameter>,
}

/// A setting that a driver declares.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    /// Letters, digits and underscores.
    pub name: String,
    /// What it does; may be empty.
    pub help: String,
    /// What it takes.
    pub kind: ParameterKind,
}

/// What a parameter takes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ParameterKind {
    /// A number within a range.
    Number {
        /// The value if the user gives none.
        preset: f64,
        /// The least value.
        min: f64,
        /// The greatest value.
        max: f64,
    },
    /// Any text.
    Text,
    /// The path of a file, whose contents the driver gets.
    File,
}

impl Info {
    /// Whether it has any of these flags.
    pub fn has(&self, flags: u32) -> bool {
        self.flags & flags != 0
    }

    /// Whether it drives either kind of circuit car.
    pub fn drives_circuits(&self) -> bool {
        self.has(abi::DRIVES_POINT_MASS | abi::DRIVES_ENGINE_CAR)
    }

    /// The metadata with its texts cleaned, or what is wrong with it.
    pub(crate) fn checked(mut self) -> Result<Info, String> {
        self.name = line(self.name.trim(), MAX_NAME);
        self.author = line(&self.author, MAX_SENTENCE);
        self.description = line(&self.description, MAX_SENTENCE);
        self.colour &= 0xff_ffff;
        if self.name.is_empty() {
            return Err("gives its driver no name".into());
        }
        if !self.drives_circuits() && !self.dragster {
            return Err("declares no car that it drives; set RACE_DRIVES_POINT_MASS or \
                        RACE_DRIVES_ENGINE_CAR in its flags"
                .into());
        }
        if self.parameters.len() > MAX_PARAMETERS {
            return Err(format!("declares more than {MAX_PARAMETERS} parameters"));
        }
        for index in 0..self.parameters.len() {
            let (earlier, rest) = self.parameters.split_at_mut(index);
            rest[0].check(earlier)?;
        }
        Ok(self)
    }
}

impl Parameter {
    /// The parameter that a driver declares with one of the ABI's kinds.
    pub(crate) fn declared(
        name: String,
        help: String,
        kind: u32,
        [preset, min, max]: [f64; 3],
    ) -> Result<Parameter, String> {
        let kind = match kind {
            abi::PARAMETER_NUMBER => ParameterKind::Number { preset, min, max },
            abi::PARAMETER_TEXT => ParameterKind::Text,
            abi::PARAMETER_FILE => ParameterKind::File,
            _ => return Err(format!("gives the parameter `{name}` the unknown kind {kind}")),
        };
        Ok(Parameter { name, help, kind })
    }

    fn check(&mut self, earlier: &[Parameter]) -> Result<(), String> {
        self.help = line(&self.help, MAX_SENTENCE);
        let name = line(&self.name, MAX_NAME);
        let spelt_well = self.name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if !spelt_well || !(1..=MAX_NAME).contains(&self.name.len()) {
            return Err(format!(
                "declares a parameter `{name}`; a name is 1 to {MAX_NAME} letters, digits and underscores"
            ));
        }
        if earlier.iter().any(|other| other.name == name) {
            return Err(format!("declares the parameter `{name}` twice"));
        }
        match self.kind {
            ParameterKind::Number { preset, min, max }
                if !(preset.is_finite() && (min..=max).contains(&preset)) =>
            {
                Err(format!(
                    "gives `{name}` the default {preset}, which is not in its range of {min} to {max}"
                ))
            }
            _ => Ok(()),
        }
    }
}
