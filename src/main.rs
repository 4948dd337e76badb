//! The `umpire` command.

fn main() -> std::process::ExitCode {
    umpire::run_command()
}
