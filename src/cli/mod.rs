//! The command line: a file for each command.

mod bench;
mod check;
mod describe;
mod diff;
mod exec;
mod findings;
mod hand_over;
mod help;
pub mod image;
mod java;
mod jmod;
mod jvm_timing;
mod link;
mod manual;
mod output;
mod plan;
mod plugin;
mod record;
mod replay;
mod resolve;
mod runtime;
mod selection;
mod serve;
mod team;
mod which;
mod wrapper;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::target;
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
    override_usage = "bootlayer COMMAND TARGET [OPTIONS]\n       \
                      bootlayer COMMAND [NAME...] [OPTIONS] -- [java] <the java command line>",
    after_help = "Example:\n  bootlayer link app.jar\n  bootlayer resolve -- java -p mods -m app/app.Main\n\n\
                  `bootlayer help CODE` explains a finding, and `bootlayer help findings` lists the codes.\n\n\
                  Exit status: 0 no error; 1 the launch has an error or a name was not found; 2 bootlayer can't do its job"
)]
struct Cli {
    #[command(flatten)]
    selection: Selection,
    /// Take a team's options from FILE [default: bootlayer.toml, which exec and shim do not read]
    #[arg(long, value_name = "FILE", global = true, help_heading = "Options of a team")]
    config: Option<PathBuf>,
    /// Do not read bootlayer.toml
    #[arg(long, global = true, conflicts_with = "config", help_heading = "Options of a team")]
    no_config: bool,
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
    Modularize(plan::Modularize),
    Jlink(plan::Jlink),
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
    let outcome = exec::as_shim().unwrap_or_else(|| run(parse()));
    let status = outcome.map_err(complain).map_or(2, |is_sound| u8::from(!is_sound));
    drop(target::remove_unpacked());
    ExitCode::from(status)
}

/// Only the called command's options are built, which saves time. Help and errors need those of all.
fn parse() -> Cli {
    let words = Vec::from_iter(std::env::args_os());
    // A command line that starts with `java` needs no `--`. That word can also be an option's value, or a command.
    let own = words.iter().take_while(|word| *word != "--").enumerate().skip(2);
    let is_launcher = |word: &OsString| runtime::is_java(word) && !Path::new(word).is_dir();
    let mut separated = own.filter(|(_, word)| is_launcher(word)).filter_map(|(at, _)| {
        let cli = Cli::try_parse_from(words[..at].iter().chain([&"--".into()]).chain(&words[at..])).ok();
        cli.filter(|cli| !matches!(cli.command, Command::Java(_)))
    });
    let is_separated = words.iter().skip_while(|word| *word != "--").nth(1).is_some_and(is_launcher);
    let parsed = (!is_separated).then(|| separated.next()).flatten();
    parsed.or_else(|| Cli::try_parse().ok()).unwrap_or_else(|| {
        if let [_, command, topic] = &words[..]
            && command == "help"
            && let Some(text) = help::about(&topic.to_string_lossy())
        {
            let _ = io::stdout().write_all(text.as_str().as_bytes());
            std::process::exit(0);
        }
        let mut whole = Cli::command();
        whole.build();
        Cli::from_arg_matches(&whole.get_matches()).unwrap_or_else(|error| error.exit())
    })
}

/// Says something on standard error, which may be closed.
fn complain(message: impl std::fmt::Display) {
    let message = message.to_string();
    let message = target::with_archive_names(message.as_bytes()).unwrap_or(message);
    let _ = writeln!(io::stderr(), "bootlayer: {}", printable(&message));
}

fn run(Cli { mut selection, config, no_config, command }: Cli) -> Outcome {
    let stands_in = matches!(command, Command::Image(_) | Command::Jmod(_) | Command::Java(_));
    let is_unasked = stands_in
        || matches!(
            command,
            Command::Exec(_) | Command::Shim(_) | Command::Record(_) | Command::DescribeJdk(_)
        );
    let default =
        Some(team::FILE_NAME.into()).filter(|file: &PathBuf| !no_config && !is_unasked && file.exists());
    if let Some(file) = config.or(default) {
        selection = selection.or(team::TeamOptions::read(&file)?.selection());
    }
    let stdout = output::MayClose(io::stdout());
    let mut out: Box<dyn Write> = match stands_in {
        true => Box::new(io::BufWriter::with_capacity(1 << 16, stdout)),
        false => Box::new(output::NamingArchives(stdout, Vec::new())),
    };
    let is_sound = match command {
        Command::Resolve(command) => command.run(selection, &mut out),
        Command::Which(command) => command.run(selection, &mut out),
        Command::Link(command) => command.run(selection, &mut out),
        Command::Check(command) => command.run(selection, &mut out),
        Command::Serve(command) => command.run(selection, &mut out),
        Command::Java(command) => command.run(selection, &mut out),
        Command::Diff(command) => command.run(selection, &mut out),
        Command::Modularize(command) => command.run(selection, &mut out),
        Command::Jlink(command) => command.run(selection, &mut out),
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
