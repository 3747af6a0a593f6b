//! The `bootlayer` command.

fn main() -> std::process::ExitCode {
    bootlayer::cli::main()
}
