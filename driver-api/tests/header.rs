//! The C header is generated from `src/abi`. Run with `UPDATE_HEADER=1` to rewrite it.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

const PREAMBLE: &str = "\
/* The contract between race and its drivers. Generated from the Rust types; do not edit.
 *
 * Units are SI. The world's y axis is a quarter turn anticlockwise from its x axis, angles grow
 * anticlockwise, and whatever is sideways is positive to the left. In comments, a name such as
 * `OK` or `Segment` stands for RACE_OK or race_segment.
 *
 * Structs only grow at the end, so step through an array with RACE_ITEM or RACE_SPAN_ITEM, never
 * with sizeof. Licence: MIT OR Apache-2.0. */";

const ENTRY: &str = r#"
/* A pointer to item `i` of a race_list, as in RACE_ITEM(race_segment, track->segments, 0). */
#define RACE_ITEM(type, list, i) \
    ((const type *)(const void *)((const char *)(list).items + (uint64_t)(i) * (list).stride))

/* The same for a race_span of the situation `s`, as in RACE_SPAN_ITEM(race_nearby, s, nearby, 0). */
#define RACE_SPAN_ITEM(type, s, span, i) \
    ((const type *)(const void *)((const char *)(s) + (s)->span.offset + (uint64_t)(i) * (s)->span.stride))

/* The one symbol that a driver's library exports. */
#ifdef __cplusplus
extern "C"
#endif
#ifdef _WIN32
__declspec(dllexport)
#elif defined(__GNUC__)
__attribute__((visibility("default")))
#endif
const race_driver *race_driver_entry(void);

#endif"#;

fn snake_case(name: &str) -> String {
    let split = |letter: char| match letter.is_uppercase() {
        true => format!("_{}", letter.to_ascii_lowercase()),
        false => letter.to_string(),
    };
    name.chars().map(split).collect()
}

fn generate(abi: &Path) -> String {
    let mut files: Vec<_> = fs::read_dir(abi).unwrap().map(|file| file.unwrap().path()).collect();
    files.sort();
    let mut config = cbindgen::Config::default();
    let mut rename = HashMap::new();
    for source in files.iter().map(|file| fs::read_to_string(file).unwrap()) {
        for line in source.lines() {
            let name = line.split([' ', ':']).nth(2).unwrap_or_default().to_string();
            if line.starts_with("pub struct ") {
                rename.insert(name.clone(), format!("race{}", snake_case(&name)));
                config.export.include.push(name);
            } else if line.starts_with("pub const ") {
                rename.insert(name.clone(), format!("RACE_{name}"));
            }
        }
    }
    config.export.rename = rename;
    config.language = cbindgen::Language::C;
    config.documentation_style = cbindgen::DocumentationStyle::Doxy;
    config.no_includes = true;
    config.sys_includes = vec!["stddef.h".into(), "stdint.h".into()];
    config.header = Some(format!("{PREAMBLE}\n\n#ifndef RACE_H\n#define RACE_H"));
    config.trailer = Some(ENTRY.trim_start().into());
    let builder = cbindgen::Builder::new().with_config(config).with_src(abi.join("mod.rs"));
    let mut header = Vec::new();
    builder.generate().unwrap().write(&mut header);
    String::from_utf8(header).unwrap()
}

#[test]
fn the_header_is_that_of_todays_types() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (header, path) = (generate(&root.join("src/abi")), root.join("include/race.h"));
    if std::env::var_os("UPDATE_HEADER").is_some() {
        fs::write(&path, &header).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap().lines().eq(header.lines()),
        "race.h is stale: run `UPDATE_HEADER=1 cargo test -p race-api --test header`"
    );
}
