//! Strangers' drivers: how they are found, what they are given, and that they can harm nothing.
#![cfg(target_os = "linux")]

mod common;

mod confinement {
    mod agreement;
    mod batches;
    mod bench;
    mod c_library;
    mod denials;
    mod diagnosis;
    mod failures;
    mod injection;
    mod loading;
    mod machine;
    mod services;
}
