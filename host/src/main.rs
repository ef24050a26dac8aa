//! The program `race`: its command line, and its views in the terminal.
#![forbid(unsafe_code)]

mod cli;
mod human;
mod interrupt;
mod output;
mod terminal;

fn main() -> std::process::ExitCode {
    race_plugins::worker_hook();
    interrupt::watch();
    let status = cli::main();
    interrupt::pass_on();
    status
}
