//! What the compiler must be told about a crate, read from its `Cargo.toml`.

use crate::checkout::Checkout;
use toml::de::{DeTable, DeValue};

/// A stock driver, or a library that one depends on.
pub struct Crate {
    pub name: String,
    /// Its folder in the checkout. Its root is `src/lib.rs` there.
    pub folder: String,
    pub edition: String,
    /// The drivers in it, if it is a `cdylib`: the one of its name, unless its metadata lists several.
    pub drivers: Vec<String>,
    pub dependencies: Vec<Crate>,
}

/// The crates in `drivers` that make a shared library, in alphabetical order.
pub fn stock_drivers(checkout: &Checkout) -> Vec<Crate> {
    let text = checkout.manifest("").expect("the workspace has a Cargo.toml");
    let workspace = parse(&text, "");
    let folders = checkout.children("drivers").into_iter().map(|name| format!("drivers/{name}"));
    let crates = folders.filter_map(|folder| read(checkout, &workspace, &folder));
    let mut drivers: Vec<_> = crates.filter(|found| !found.drivers.is_empty()).collect();
    drivers.sort_by(|a, b| a.name.cmp(&b.name));
    drivers
}

/// The crate in a folder, if there is one.
fn read(checkout: &Checkout, workspace: &DeValue, folder: &str) -> Option<Crate> {
    let text = checkout.manifest(folder)?;
    let manifest = parse(&text, folder);
    let package_field = |key: &str| {
        let own = get(&manifest, &["package", key]).unwrap_or_else(|| {
            panic!("{folder}/Cargo.toml: [package] needs `{key}`");
        });
        let inherited = || get(workspace, &["workspace", "package", key])?.as_str();
        own.as_str().or_else(inherited).expect("Cargo has checked the manifest").to_owned()
    };
    let crate_types = get(&manifest, &["lib", "crate-type"]).and_then(DeValue::as_array);
    let is_driver = crate_types
        .is_some_and(|types| types.iter().any(|kind| kind.get_ref().as_str() == Some("cdylib")));

    let mut dependencies = Vec::new();
    let listed = get(&manifest, &["dependencies"]).and_then(DeValue::as_table);
    for (name, details) in listed.into_iter().flatten() {
        let (name, details) = (name.get_ref().as_ref(), details.get_ref());
        // No feature is switched on, so an optional dependency is never used.
        if get(details, &["optional"]).and_then(DeValue::as_bool) == Some(true) {
            continue;
        }
        let is_plain = details.as_table().is_some_and(|keys| keys.len() == 1)
            && get(details, &["workspace"]).is_some();
        let path = get(workspace, &["workspace", "dependencies", name, "path"]);
        let path = path.and_then(DeValue::as_str).filter(|_| is_plain);
        let dependency = path.and_then(|path| read(checkout, workspace, path));
        dependencies.push(dependency.unwrap_or_else(|| {
            panic!(
                "{folder}/Cargo.toml: `{name}` cannot go into a stock driver; use only crates of \
                 this project, without features, as in `race-kit.workspace = true`"
            )
        }));
    }
    let (name, edition) = (package_field("name"), package_field("edition"));
    let drivers =
        match get(&manifest, &["package", "metadata", "drivers"]).and_then(DeValue::as_array) {
            Some(names) => {
                names.iter().filter_map(|it| it.get_ref().as_str().map(Into::into)).collect()
            }
            None => Vec::from_iter(is_driver.then(|| name.clone())),
        };
    Some(Crate { name, folder: folder.into(), edition, drivers, dependencies })
}

fn parse<'a>(text: &'a str, folder: &str) -> DeValue<'a> {
    let table = DeTable::parse(text).unwrap_or_else(|error| panic!("{folder}/Cargo.toml: {error}"));
    DeValue::Table(table.into_inner())
}

/// The value at a path of keys.
fn get<'a, 'i>(value: &'a DeValue<'i>, keys: &[&str]) -> Option<&'a DeValue<'i>> {
    keys.iter().try_fold(value, |table, &key| Some(table.get(key)?.get_ref()))
}
