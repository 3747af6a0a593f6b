//! The command line: a file for each command.

mod bench;
mod check;
mod findings;
pub mod image;
mod java;
mod link;
mod output;
mod resolve;
mod runtime;
mod selection;
mod serve;
mod which;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::report::text::printable;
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
enum Command {
    Resolve(resolve::Resolve),
    Which(which::Which),
    Check(check::Check),
    #[command(flatten)]
    Link(link::LinkCommand),
    #[command(flatten)]
    Serve(serve::ServeCommand),
    Java(java::Java),
    /// Read a runtime image, as the JDK's jimage does
    #[command(subcommand)]
    Image(image::ImageCommand),
    Bench(bench::Bench),
}

/// Runs the command that this process was called with.
pub fn main() -> ExitCode {
    let Cli { selection, command } = Cli::parse();
    let mut out = io::BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let outcome = match command {
        Command::Resolve(command) => command.run(selection, &mut out),
        Command::Which(command) => command.run(selection, &mut out),
        Command::Link(command) => command.run(selection, &mut out),
        Command::Check(command) => command.run(selection, &mut out),
        Command::Serve(command) => command.run(selection, &mut out),
        Command::Java(command) => command.run(selection, &mut out),
        Command::Image(command) => {
            image::run(command, &|home| runtime::image(home.or(selection.jdk.as_deref())), &mut out)
        }
        Command::Bench(command) => command.run(selection, &mut out),
    };
    match outcome.and_then(|is_sound| Ok(out.flush().map(|()| is_sound)?)) {
        Ok(is_sound) => ExitCode::from(u8::from(!is_sound)),
        Err(failure)
            if failure
                .downcast_ref::<io::Error>()
                .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(failure) => {
            let _ = writeln!(io::stderr(), "bootlayer: {}", printable(&failure.to_string()));
            ExitCode::from(2)
        }
    }
}
