//! Policies as drivers. A `.policy` file is data, which a stock library races in this process.

use crate::Info;
use crate::backend::Value;
use crate::error::line;
use crate::info::MAX_NAME;
use race_api::abi;
use race_formats::file::Kind;
use race_kit::policy::Policy;
use std::path::Path;
use std::sync::Arc;

/// The name of the stock library that races policies. It is no driver by itself.
pub(crate) const LIBRARY_NAME: &str = "policy";

/// A policy's file.
pub const POLICY: Kind = Kind { name: "a policy", matches: Policy::is_file };

pub(crate) fn has_suffix(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(Policy::SUFFIX))
}

/// A policy that has been checked.
pub(crate) struct PolicyFile {
    /// The value from which the library reads it.
    pub value: Value,
    flags: u32,
    description: String,
}

impl PolicyFile {
    /// The error is the end of a sentence about the file.
    pub fn read(bytes: &[u8]) -> Result<PolicyFile, String> {
        let policy = Policy::from_bytes(bytes)?;
        let (interface, network) = (policy.interface(), policy.network());
        let flags = [
            (abi::SHARES_LIBRARY, true),
            (abi::DRIVES_POINT_MASS, !interface.engine),
            (abi::DRIVES_ENGINE_CAR, interface.engine),
            (abi::DRIVES_ON_SIGHT, interface.sight.is_some()),
            (abi::WATCHES_FIELD, interface.watches_field()),
        ];
        let numbers: usize = network.layers().iter().map(|layer| layer.parts().1.len()).sum();
        let file = Some(Arc::new(bytes.to_vec().into()));
        Ok(PolicyFile {
            value: Value { name: Policy::SUFFIX.into(), file, ..Value::default() },
            flags: flags.into_iter().filter(|(_, applies)| *applies).map(|(flag, _)| flag).sum(),
            description: format!("A policy of {} inputs and {numbers} weights", network.inputs()),
        })
    }

    /// What it says about itself, given the name of its file and what the library says.
    pub fn info(&self, stem: &str, library: Info) -> Info {
        let (name, description) = (line(stem, MAX_NAME), self.description.clone());
        Info { name, description, flags: self.flags, ..library }
    }
}
