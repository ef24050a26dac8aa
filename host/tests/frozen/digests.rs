//! Every stock track and car, and some generated tracks, are whole as they were in version 1.
//!
//! `v1-digests.json` is never changed. It lists the fields that a layout and a car had then, and a
//! digest of those fields for each track and car. A field that came later is left out of the digest,
//! and must have its default value.

use race_formats::track::generate::{Recipe, Style, generate};
use race_formats::{car, track};
use race_sim::engine_car::EngineCar;
use race_sim::track::Layout;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// What is frozen of tracks, or of cars.
#[derive(Deserialize)]
struct Frozen {
    /// Paths such as `/pieces/left/width`. The items of a list have the path of the list.
    fields: BTreeSet<String>,
    digests: BTreeMap<String, String>,
}

impl Frozen {
    fn read(kind: &str) -> Frozen {
        let mut kinds: BTreeMap<String, Frozen> =
            serde_json::from_str(include_str!("v1-digests.json")).unwrap();
        kinds.remove(kind).unwrap()
    }

    fn remove_later_fields(&self, value: &mut Value, path: &str) {
        match value {
            Value::Object(fields) => fields.retain(|name, field| {
                let path = format!("{path}/{name}");
                self.remove_later_fields(field, &path);
                self.fields.contains(&path)
            }),
            Value::Array(items) => {
                items.iter_mut().for_each(|item| self.remove_later_fields(item, path));
            }
            _ => {}
        }
    }

    fn holds<T: Serialize + DeserializeOwned + PartialEq>(&self, name: &str, now: &T) -> bool {
        let mut old_fields = serde_json::to_value(now).unwrap();
        self.remove_later_fields(&mut old_fields, "");
        let digest = Sha256::digest(canonical(&old_fields));
        let digest: String = digest[..16].iter().map(|byte| format!("{byte:02x}")).collect();
        // Reading the old fields alone gives every later field its default.
        digest == self.digests[name] && *now == serde_json::from_value(old_fields).unwrap()
    }
}

/// A text that depends neither on the order of fields nor on how numbers are printed.
fn canonical(value: &Value) -> String {
    match value {
        Value::Object(fields) => {
            let sorted: BTreeMap<_, _> = fields.iter().collect();
            let texts = sorted.iter().map(|(name, field)| format!("{name}:{},", canonical(field)));
            format!("{{{}}}", texts.collect::<String>())
        }
        Value::Array(items) => {
            format!("[{}]", items.iter().map(canonical).collect::<Vec<_>>().join(","))
        }
        Value::Number(number) => format!("{:016x}", number.as_f64().unwrap().to_bits()),
        other => other.to_string(),
    }
}

/// A stock track, or a generated one such as `road:7`.
fn layout(name: &str) -> Layout {
    let Some((style, seed)) = name.split_once(':') else {
        return track::stock::find(name).unwrap().load().unwrap().track.layout().clone();
    };
    let style = Style::ALL.into_iter().find(|known| known.name() == style).unwrap();
    let recipe = Recipe { style, seed: seed.parse().unwrap(), ..Recipe::default() };
    generate(&recipe).unwrap().layout().clone()
}

fn engine_car(name_or_path: impl AsRef<Path>) -> EngineCar {
    car::load(name_or_path).unwrap().engine_car().unwrap().as_ref().clone()
}

#[test]
fn stock_and_generated_tracks_keep_their_whole_layout() {
    let frozen = Frozen::read("tracks");
    assert_eq!(frozen.digests.len(), 13 + 3 * 4);
    for name in frozen.digests.keys() {
        assert!(frozen.holds(name, &layout(name)), "the track `{name}` has changed");
    }
}

#[test]
fn stock_cars_keep_every_figure() {
    let frozen = Frozen::read("cars");
    assert_eq!(frozen.digests.len(), 3);
    for name in frozen.digests.keys() {
        assert!(frozen.holds(name, &engine_car(name)), "the car `{name}` has changed");
    }
}

#[test]
fn a_changed_width_or_gear_ratio_is_noticed() {
    let mut wider = layout("hills");
    wider.pieces[7].left.width[1] += 1e-9;
    assert!(!Frozen::read("tracks").holds("hills", &wider));
    let mut shorter = engine_car("gt");
    shorter.gearbox.gears[2].ratio += 1e-9;
    assert!(!Frozen::read("cars").holds("gt", &shorter));
}

#[test]
fn a_later_field_passes_only_with_its_default() {
    #[derive(Serialize, Deserialize, PartialEq)]
    struct LaterLayout {
        #[serde(flatten)]
        layout: Layout,
        #[serde(default)]
        rain: f64,
    }
    let holds =
        |rain| Frozen::read("tracks").holds("oval", &LaterLayout { layout: layout("oval"), rain });
    assert_eq!([holds(0.0), holds(0.5)], [true, false]);
}

#[test]
fn line_ends_change_no_digest() {
    let folder = crate::common::Folder::new();
    let from_windows = |path: &str| {
        let original = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path);
        let text = std::fs::read_to_string(original).unwrap();
        folder.write(path, text.lines().collect::<Vec<_>>().join("\r\n"))
    };
    assert!(Frozen::read("cars").holds("gt", &engine_car(from_windows("cars/gt.toml"))));
    for (name, path) in [("hills", "tracks/hills.toml"), ("oval", "tracks/oval.trk")] {
        let loaded = track::load(from_windows(path)).unwrap();
        assert!(Frozen::read("tracks").holds(name, loaded.track.layout()), "{name}");
    }
}
