//! The names of a driver's functions, for telling where it failed.

/// How the names of functions start that belong to a language's own library and not to the driver.
const RUNTIME_PREFIXES: [&str; 9] =
    ["_", "std::", "core::", "alloc::", "panic_", "rust_", "race_api::", "fpc_", "SYSTEM_"];

/// The longest name that is shown, characters.
const MAX_NAME: usize = 120;

/// A symbol's name as its author wrote it.
pub(crate) fn readable(symbol: &str) -> String {
    // A compiler marks a part or a special form of a function with a suffix such as `.cold`.
    let stem = symbol.split('.').next().unwrap_or_default();
    // Only `_Z`, since a plain C name such as `f` would pass for the mangled name of a type.
    let of_cpp =
        || cpp_demangle::Symbol::new(stem.strip_prefix("_Z").map(|_| stem)?).ok()?.demangle().ok();
    let name = match rustc_demangle::try_demangle(symbol) {
        Ok(of_rust) => format!("{of_rust:#}"),
        Err(_) => of_cpp().unwrap_or_else(|| stem.into()),
    };
    name.chars().take(MAX_NAME).collect()
}

/// Whether a function, by its [`readable`] name, belongs to a language's own library.
pub(crate) fn is_runtime(function: &str) -> bool {
    // A template's name starts with its return type, and a trait's method with `<`.
    let path = function.split('(').next().unwrap_or_default().split('<').find(|it| !it.is_empty());
    let path = path.unwrap_or_default();
    let path =
        if function.starts_with('<') { path } else { path.rsplit(' ').next().unwrap_or(path) };
    RUNTIME_PREFIXES.iter().any(|prefix| path.starts_with(prefix))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn functions_of_a_languages_own_library_are_told_from_the_authors() {
        let of_runtime = [
            "std::vector<double, std::allocator<double> >::at(unsigned long)",
            "void std::sort<int*>(int*, int*)",
            "<alloc::vec::Vec<T> as core::ops::Index<I>>::index",
        ];
        let of_author =
            ["drive", "plan(std::vector<double>)", "<mine::Mine as race_api::Driver>::drive"];
        assert_eq!(
            (of_runtime.map(is_runtime), of_author.map(is_runtime)),
            ([true; 3], [false; 3])
        );
    }
}
