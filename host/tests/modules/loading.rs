//! Modules that are refused before they run.

use super::*;

#[track_caller]
fn assert_refused(bytes: &[u8], words: &str) {
    let folder = Folder::new();
    folder.write("odd.wasm", bytes);
    let message = folder.failure("oval 1 1 fast -d odd.wasm", 1);
    assert!(message.contains("odd.wasm") && message.contains(words), "no `{words}` in: {message}");
}

#[test]
fn an_import_from_elsewhere_is_refused_by_name() {
    assert_refused(&module(&[("IMPORTS", r#"(import "env" "system" (func))"#)]), "`system`");
    let global = r#"(import "wasi_snapshot_preview1" "base" (global i32))"#;
    assert_refused(&module(&[("IMPORTS", global)]), "`base`");
    let mistyped = r#"(import "wasi_snapshot_preview1" "fd_write" (func (param f32)))"#;
    assert_refused(&module(&[("IMPORTS", mistyped)]), "`fd_write` with the wrong type");
}

#[test]
fn the_rest_of_wasi_fails_when_it_is_called() {
    let import = r#"(import "wasi_snapshot_preview1" "path_unlink_file"
        (func $unlink (param i32 i32 i32) (result i32)))"#;
    let call = "(return (call $unlink (i32.const 3) (i32.const 1340) (i32.const 8)))";
    let folder = with_module(&[("IMPORTS", import), ("TICK_20", call)]);
    let file = folder.write("drivers/steady.data/line.txt", "apex");
    assert_eq!(race(&folder, "").0["detail"], "in tick 20: it returned the status 52");
    assert!(file.exists());
}

#[test]
fn a_damaged_module_or_one_that_is_no_driver_is_refused_with_the_cause() {
    let sound = module(&[]);
    assert_refused(&sound[..sound.len() / 2], "build it again");
    assert_refused(b"\0asm\x0d\0\x01\0", "component");
    assert_refused(b"\0asm\x01\0\0\0", "exports no `race_driver_entry`");
    assert_refused(&module(&[("LOAD", "(drop (v128.const i64x2 0 0))")]), "without SIMD");
    let drop_data = "(data.drop 0)";
    assert_refused(&module(&[("LOAD", drop_data)]), "drops a segment");
    let beyond = r#"(data (i32.const 0x20000) "x")"#;
    assert_refused(&module(&[("MORE", beyond)]), "do not fit");
    let version_9 = "(i32.store (i32.const 1028) (i32.const 9))";
    assert_refused(&module(&[("LOAD", version_9)]), "version 9");
    let lost_name = "(i32.store (i32.const 1032) (i32.const -1))";
    assert_refused(&module(&[("LOAD", lost_name)]), "bad pointer");
}

#[test]
fn a_module_that_would_take_long_to_compile_is_refused_with_the_limit() {
    let with = |more: String| module(&[("MORE", &more)]);
    let locals = |count: usize| format!("(local {})", "i32 ".repeat(count));
    assert_refused(&with(format!("(func {})", locals(10_001))), "the limit is 10000");
    assert_refused(&with("(func)".repeat(50_000)), "the limit is 50000");
    let constants = "(drop (f64.const 0))".repeat(27_000);
    assert_refused(&with(format!("(func {constants})")), "the limit is 262144");
    let branches = "(block (br_if 0 (local.get 0)))".repeat(2000);
    assert_refused(&with(format!("(func {} {branches})", locals(9000))), "the limit is 30000000");
}
