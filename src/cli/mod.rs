//! The command line: a file for each command.

mod bench;
mod check;
mod describe;
mod diff;
mod exec;
mod findings;
pub mod image;
mod java;
mod jmod;
mod link;
mod manual;
mod output;
mod record;
mod replay;
mod resolve;
mod runtime;
mod selection;
mod serve;
mod which;
mod wrapper;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::text::printable;
use selection::Selection;

/// Why bootlayer can't do its job.
type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Whether the launch is sound and every name was found.
type Outcome = Result<bool, Failure>;

/// Says what a JVM would do with a java command line, without starting one
#[derive(Parser)]
#[command(
    name = "bootlayer",
    version,
    override_usage = "bootlayer COMMAND [NAME...] [OPTIONS] -- [java] <the java command line>",
    after_help = "Example:\n  bootlayer resolve -- java -p mods -m app/app.Main\n\n\
                  Exit status: 0 no error; 1 the launch has an error or a name was not found; 2 bootlayer can't do its job"
)]
struct Cli {
    #[command(flatten)]
    selection: Selection,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    Resolve(resolve::Resolve),
    Which(which::Which),
    Check(check::Check),
    #[command(flatten)]
    Link(link::LinkCommand),
    #[command(flatten)]
    Serve(serve::ServeCommand),
    Diff(diff::Diff),
    Record(record::Record),
    Exec(exec::Exec),
    Shim(exec::Shim),
    Java(java::Java),
    /// Read a runtime image, as the JDK's jimage does
    #[command(subcommand, after_help = "Example:\n  bootlayer image ls jrt:/packages/java.sql")]
    Image(image::ImageCommand),
    /// Read a .jmod file, as the JDK's jmod does
    #[command(subcommand, after_help = "Example:\n  bootlayer jmod describe app.jmod")]
    Jmod(jmod::JmodCommand),
    DescribeJdk(describe::DescribeJdk),
    Bench(bench::Bench),
    Completions(manual::Completions),
    Man(manual::Man),
}

/// Runs the command that this process was called with.
pub fn main() -> ExitCode {
    match exec::as_shim().unwrap_or_else(|| run(parse())) {
        Ok(is_sound) => ExitCode::from(u8::from(!is_sound)),
        Err(failure) => {
            complain(failure);
            ExitCode::from(2)
        }
    }
}

/// Only the called command's options are built, which saves time. Help and errors need those of all.
fn parse() -> Cli {
    Cli::try_parse().unwrap_or_else(|_| {
        let mut whole = Cli::command();
        whole.build();
        Cli::from_arg_matches(&whole.get_matches()).unwrap_or_else(|error| error.exit())
    })
}

/// Says something on standard error, which may be closed.
fn complain(message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "bootlayer: {}", printable(&message.to_string()));
}

fn run(Cli { selection, command }: Cli) -> Outcome {
    let mut out = io::BufWriter::with_capacity(1 << 16, output::MayClose(io::stdout().lock()));
    let is_sound = match command {
        Command::Resolve(command) => command.run(selection, &mut out),
        Command::Which(command) => command.run(selection, &mut out),
        Command::Link(command) => command.run(selection, &mut out),
        Command::Check(command) => command.run(selection, &mut out),
        Command::Serve(command) => command.run(selection, &mut out),
        Command::Java(command) => command.run(selection, &mut out),
        Command::Diff(command) => command.run(selection, &mut out),
        Command::Record(command) => command.run(),
        Command::Exec(command) => command.run(selection),
        Command::Shim(command) => command.run(selection, &mut out),
        Command::Image(command) => image::run(command, &|home| runtime::image(home, &selection), &mut out),
        Command::Jmod(command) => command.run(&mut out),
        Command::DescribeJdk(command) => command.run(selection, &mut out),
        Command::Bench(command) => command.run(selection, &mut out),
        Command::Completions(command) => command.run(&mut out),
        Command::Man(command) => command.run(&mut out),
    }?;
    out.flush()?;
    Ok(is_sound)
}
