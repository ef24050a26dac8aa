//! The program `race`.

fn main() -> std::process::ExitCode {
    race::cli::main()
}
