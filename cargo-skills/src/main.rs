//! The `cargo skills` command.

fn main() -> std::process::ExitCode {
    cargo_skills::run(std::env::args_os())
}
