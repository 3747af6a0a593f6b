//! `bootlayer completions` and `bootlayer man`, both made from the argument parser.

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::{Cli, Outcome};

/// Print a shell's completion script
#[derive(Args)]
#[command(
    after_help = "Example:\n  bootlayer completions bash > ~/.local/share/bash-completion/completions/bootlayer"
)]
pub struct Completions {
    /// The shell
    shell: Shell,
}

/// Print the man page, or write one for each command
#[derive(Args)]
#[command(after_help = "Example:\n  bootlayer man --dir ~/.local/share/man/man1")]
pub struct Man {
    /// Write bootlayer.1, bootlayer-check.1 and so on to DIR
    #[arg(long)]
    dir: Option<PathBuf>,
}

impl Completions {
    pub fn run(self, out: &mut dyn Write) -> Outcome {
        // The generator panics if a write fails, as to a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "bootlayer", &mut script);
        out.write_all(&script)?;
        Ok(true)
    }
}

impl Man {
    pub fn run(self, out: &mut dyn Write) -> Outcome {
        match self.dir {
            None => clap_mangen::Man::new(Cli::command()).render(out)?,
            Some(directory) => std::fs::create_dir_all(&directory)
                .and_then(|()| clap_mangen::generate_to(Cli::command(), &directory))
                .map_err(|error| format!("{}: {error}", directory.display()))?,
        }
        Ok(true)
    }
}
