//! Building C and C++ for WebAssembly, with Zig or Clang.

use super::{LINKER_OPTIONS, STACK_FIRST};
use crate::build::compiler::{Family, gnu_compiling};
use crate::build::symbols::ENTRY;
use crate::build::tool::{Tool, WASM_CC, WASM_CXX, words_of};
use crate::build::{Job, c};
use crate::{Error, Language, disk};
use std::path::PathBuf;
use std::process::Command;

/// Newer versions of Clang know the target by the first name, and older ones by the second.
const CLANG_TARGETS: [&str; 2] = ["--target=wasm32-wasip1", "--target=wasm32-wasi"];
const ZIG_TARGET: &str = "--target=wasm32-wasi";

/// Makes an assertion that fails give only its line.
const NAMELESS_ASSERT: &str = r#"#include_next <assert.h>
#ifndef NDEBUG
#undef assert
#define assert(...) ((__VA_ARGS__) ? (void)0 : __assert_fail("", "", __LINE__, ""))
#endif
"#;

/// A compiler that builds for WebAssembly on this machine.
#[derive(Clone, Copy)]
struct Compiler {
    tool: Tool,
    target: &'static str,
}

pub fn build(job: &mut Job, sources: &[PathBuf]) -> Result<(), Error> {
    let is_cpp = sources.iter().any(|source| Language::of(source) != Some(Language::C));
    let compiler = Compiler::find(job, is_cpp)?;
    let nameless = job.path("nameless");
    disk::write(&nameless.join("assert.h"), NAMELESS_ASSERT)?;
    let objects = c::compile(job, sources, |job, _, object| {
        let mut command = compiler.command();
        // Zig would turn assertions off when it optimises, and add checks of its own when it does not.
        command.args(["-fno-exceptions", "-UNDEBUG", "-fno-sanitize=undefined"]);
        if job.request.strip {
            command.args(["-Wno-builtin-macro-redefined", "-D__FILE__=\"\"", "-I"]).arg(&nameless);
        }
        (compiler.tool, Family::Gnu, gnu_compiling(command, object, job.request.debug))
    })?;

    let mut linker = compiler.command();
    linker.args(["-mexec-model=reactor", "-O2", &format!("-Wl,--export={ENTRY}")]);
    // Zig always puts the stack first, and refuses the option.
    let options =
        LINKER_OPTIONS.into_iter().chain((!compiler.tool.is_zig()).then_some(STACK_FIRST));
    linker.arg(format!("-Wl,{}", Vec::from_iter(options).join(",")));
    linker.arg("-o").arg(job.library()).args(objects);
    for folder in &job.library_folders {
        linker.arg("-L").arg(folder);
    }
    linker.args(words_of("LDFLAGS"));
    let warnings = compiler.tool.run(&mut linker, &job.request.path, "does not link")?;
    job.warn(warnings);
    Ok(())
}

impl Compiler {
    /// The first compiler that works: the one that the environment names, or else Zig or Clang.
    fn find(job: &Job, is_cpp: bool) -> Result<Compiler, Error> {
        let (tools, name, header) = match is_cpp {
            false => (WASM_CC, "probe.c", "stdlib.h"),
            true => (WASM_CXX, "probe.cpp", "vector"),
        };
        let source = job.path(name);
        disk::write(&source, format!("#include <{header}>\nint main(void) {{ return 0; }}\n"))?;
        for tool in tools {
            let is_zig = tool.is_zig();
            for &target in if is_zig { &[ZIG_TARGET][..] } else { &CLANG_TARGETS } {
                let compiler = Compiler { tool, target };
                let mut probe = compiler.command();
                // Zig brings all that it needs, but Clang's linker and libraries come separately.
                probe.args(is_zig.then_some("-E")).arg(&source).arg("-o").arg(job.path("probe"));
                match tool.run(&mut probe, &source, "") {
                    Ok(_) => return Ok(compiler),
                    Err(error) if tool.is_named() && target == ZIG_TARGET => {
                        return Err(unfit(error));
                    }
                    Err(_) => {}
                }
            }
        }
        Err(Error::MissingWasmTool {
            purpose: if is_cpp { "C++" } else { "C" },
            remedy: "install Zig with `pip install ziglang`, or Clang with wasi-libc (on \
                     Debian: clang, lld, wasi-libc, libclang-rt-dev-wasm32 and, for C++, \
                     libc++-dev-wasm32), or name such a compiler in WASM_CC or WASM_CXX",
        })
    }

    fn command(self) -> Command {
        let mut command = self.tool.command();
        command.arg(self.target);
        command
    }
}

/// The error for a compiler that the user has named, and that does not work.
fn unfit(error: Error) -> Error {
    match error {
        Error::Rejected { messages, .. } => {
            let summary = "the compiler in WASM_CC or WASM_CXX cannot build for WebAssembly".into();
            Error::Rejected { summary, messages }
        }
        error => error,
    }
}
