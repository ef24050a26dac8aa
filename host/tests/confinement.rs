//! Strangers' drivers: how they are found, what they are given, and that they can harm nothing.

mod common;

mod confinement {
    mod agreement;
    mod batches;
    mod bench;
    mod denials;
    mod failures;
    mod loading;
    mod services;
}
