//! The SCR server, as its clients and its users see it.

#[path = "../common/mod.rs"]
mod common;
mod conversation;
mod mishaps;
mod protocol;
mod torcs;
