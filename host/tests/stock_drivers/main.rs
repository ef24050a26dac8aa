//! The stock drivers and the kit that they are built on.

#[path = "../common/mod.rs"]
mod common;
mod laps;
mod moves;
mod recovery;
mod stage;
mod strategy;
mod survey;
mod traffic;
