//! Today's ABI against the frozen copy of each release, field by field.
//!
//! `cargo test -p race-api --features layout --test frozen`
//!
//! abi_stable's own comparison rejects a field that was appended, which the ABI allows. So this walks
//! the layouts that it derives.
#![allow(dead_code, reason = "the frozen types are only measured")]

mod v1;
mod v2;

use abi_stable::StableAbi;
use abi_stable::type_layout::{TLField, TypeLayout};

/// A field's name, type and size, with the signature of any function in it. A struct that is a
/// member of another may not grow, and shows here by its size.
fn describe(field: TLField) -> String {
    let functions: String = field.function_range().iter().map(|it| format!(" {it}")).collect();
    let layout = field.layout();
    format!("{}: {}{functions} ({} bytes)", field.name(), layout.full_type(), layout.size())
}

fn fields(layout: &TypeLayout) -> Vec<String> {
    layout.get_fields().into_iter().flat_map(|fields| fields.iter()).map(describe).collect()
}

/// What would break a driver that was built against `Old`.
fn breaks<Old: StableAbi, New: StableAbi>() -> Vec<String> {
    let (old, new) = (Old::LAYOUT, New::LAYOUT);
    let (name, old_fields, new_fields) = (old.name(), fields(old), fields(new));
    let changed = old_fields.iter().enumerate().filter_map(|(index, was)| {
        let now = new_fields.get(index).map_or("gone", String::as_str);
        (was != now).then(|| format!("{name}.{was} is now {now}"))
    });
    let repacked = (old.repr_attr(), old.alignment()) != (new.repr_attr(), new.alignment());
    changed.chain(repacked.then(|| format!("{name} is packed or aligned differently"))).collect()
}

macro_rules! compare_structs {
    ($($name:ident),*) => {
        #[test]
        fn every_field_keeps_its_name_type_and_place() {
            let breaks = [$(crate::breaks::<$name, race_api::abi::$name>()),*].concat();
            assert!(breaks.is_empty(), "structs may only grow at the end:\n{}", breaks.join("\n"));
        }
    };
}

macro_rules! compare_constants {
    ($($name:ident),*) => {
        #[test]
        fn every_constant_keeps_its_value() {
            $(assert_eq!(race_api::abi::$name, $name, stringify!($name));)*
        }
    };
}

use {compare_constants, compare_structs};

#[test]
fn the_dragster_extension_keeps_its_name() {
    assert_eq!(race_api::abi::Dragster::ID, c"race.dragster/1");
}

/// What breaks if a frozen struct is given these fields.
macro_rules! breaks_of {
    ($name:ident { $($fields:tt)* }) => {{
        #[repr(C)]
        #[derive(StableAbi)]
        struct $name { $($fields)* }
        breaks::<v1::$name, $name>()
    }};
}

#[test]
fn a_retyped_field_is_a_break() {
    assert_eq!(
        breaks_of!(Stretch { length: f64, curvature: u64 }),
        ["Stretch.curvature: f64 (8 bytes) is now curvature: u64 (8 bytes)"]
    );
    assert_eq!(breaks_of!(List { items: *const f64, count: u32, stride: u32 }).len(), 1);
}

#[test]
fn a_retyped_argument_is_a_break() {
    use std::ffi::c_void;
    use v1::{DragsterControls, DragsterSituation, Situation};
    let kept = breaks_of!(Dragster {
        size: u32,
        reserved: u32,
        step: Option<unsafe extern "C" fn(state: *mut c_void, situation: *const DragsterSituation, controls: *mut DragsterControls) -> i32>,
    });
    let retyped = breaks_of!(Dragster {
        size: u32,
        reserved: u32,
        step: Option<unsafe extern "C" fn(state: *mut c_void, situation: *const Situation, controls: *mut DragsterControls) -> i32>,
    });
    assert_eq!((kept.len(), retyped.len()), (0, 1));
}

#[test]
fn swapped_or_missing_fields_are_breaks_but_an_appended_one_is_not() {
    assert_eq!(breaks_of!(Stretch { curvature: f64, length: f64 }).len(), 2);
    assert_eq!(breaks_of!(Stretch { length: f64 }).len(), 1);
    assert!(breaks_of!(Stretch { length: f64, curvature: f64, more: f64 }).is_empty());
}
