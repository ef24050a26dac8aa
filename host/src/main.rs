//! The program `race`.

fn main() -> std::process::ExitCode {
    race_plugins::worker_hook();
    race::cli::main()
}
