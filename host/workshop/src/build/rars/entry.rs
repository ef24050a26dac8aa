//! Finding a robot's entry point. The headers tag the types that entry points return, and the tag
//! shows in their symbols.

use crate::BuildRequest;
use race_formats::FileError;
use std::collections::BTreeSet;

/// How the symbols of `con_vec f(situation&)`, its `const` form and `Driver* f()` end, and whether
/// that is a factory.
const SIGNATURES: [(&str, bool); 3] =
    [("B7rarsctlR9situation", false), ("B7rarsctlRK9situation", false), ("B7rarsdrvv", true)];

#[derive(Clone, Debug, PartialEq)]
pub struct EntryPoint {
    pub symbol: String,
    /// Its name in the source.
    pub function: String,
    /// Whether it makes an object of a class, in place of driving.
    pub is_factory: bool,
}

impl EntryPoint {
    fn parse(symbol: &str) -> Option<EntryPoint> {
        let rest = symbol.strip_prefix("_Z")?;
        let (length, rest) = rest.split_at(rest.find(|letter: char| !letter.is_ascii_digit())?);
        let (function, ending) = rest.split_at_checked(length.parse().ok()?)?;
        let (_, is_factory) = *SIGNATURES.iter().find(|(known, _)| *known == ending)?;
        let is_plain = function.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        is_plain.then(|| EntryPoint {
            symbol: symbol.into(),
            function: function.into(),
            is_factory,
        })
    }

    /// The function's name without what a factory adds, such as `Swift` of `getSwiftDriverInstance`.
    pub fn robot_name(&self) -> &str {
        let name = self.function.strip_prefix("get").unwrap_or(&self.function);
        let name = name.trim_end_matches("Instance").trim_end_matches("Driver");
        if self.is_factory && !name.is_empty() { name } else { &self.function }
    }

    fn is_called(&self, name: &str) -> bool {
        let class = self.function.trim_start_matches("get").trim_end_matches("Instance");
        [&self.function, self.robot_name(), class].iter().any(|own| own.eq_ignore_ascii_case(name))
    }
}

pub fn all(functions: &BTreeSet<String>) -> Vec<EntryPoint> {
    functions.iter().filter_map(|symbol| EntryPoint::parse(symbol)).collect()
}

/// The only entry point, or the one that the request names.
pub fn choose(
    functions: &BTreeSet<String>,
    request: &BuildRequest,
) -> Result<EntryPoint, FileError> {
    let entries = all(functions);
    let names = entries.iter().map(EntryPoint::robot_name).collect::<Vec<_>>().join(", ");
    let cause = match (entries.as_slice(), &request.entry) {
        ([], _) => "includes RARS's headers but has no entry point; it needs a global \
                    `con_vec Name(situation&)` or `Driver* getNameInstance()`"
            .into(),
        ([only], None) => return Ok(only.clone()),
        (_, None) => format!("holds several robots; choose one with --entry: {names}"),
        (_, Some(name)) => {
            let exact = entries.iter().find(|entry| entry.function == *name);
            match exact.or_else(|| entries.iter().find(|entry| entry.is_called(name))) {
                Some(entry) => return Ok(entry.clone()),
                None => format!("has no robot `{name}`; choose one with --entry: {names}"),
            }
        }
    };
    Err(FileError::new(&request.path, cause))
}
