//! Finding, loading and confining race's drivers.
