//! `bootlayer serve`.

use std::io::Write;
use std::net::TcpListener;
use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::selection::{BareTarget, LaunchArgs};
use super::{Failure, Outcome, Selection, output};
use crate::serve::{self, Options, Token};
use bootlayer_modules::platform::RealPath;

const TOKEN_VARIABLE: &str = "BOOTLAYER_TOKEN";

#[derive(Subcommand)]
pub enum ServeCommand {
    Serve(Serve),
}

/// Keep a launch in memory: an explorer for the browser, an API, and class bytes for real JVMs
#[derive(Args)]
#[command(after_help = "Example:\n  bootlayer serve --root plugins -- java -p mods -m app/app.Main")]
pub struct Serve {
    /// HOST:PORT, or a port on loopback; port 0 takes a free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:0")]
    listen: String,
    /// Let requests name paths under DIR, besides those that the launch names; repeatable
    #[arg(long, value_name = "DIR")]
    root: Vec<PathBuf>,
    /// Read the token of the base URL from FILE [default: BOOTLAYER_TOKEN, or a random one]
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
    #[command(flatten)]
    target: BareTarget,
    #[command(flatten)]
    launch: LaunchArgs,
}

impl ServeCommand {
    pub fn run(self, outer: Selection, out: &mut dyn Write) -> Outcome {
        let Self::Serve(command) = self;
        bootlayer_modules::source::let_builds_replace_jars();
        let options = Options { token: command.token()?, roots: command.roots()? };
        let (setup, listener) = (command.launch.setup(command.target.or(outer))?, command.listener()?);
        let warnings = [
            (options.token.is_short(), "a token of fewer than 16 characters can be guessed"),
            (
                !listener.local_addr()?.ip().is_loopback(),
                "other machines can connect, and nothing is encrypted",
            ),
        ];
        serve::run(setup, listener, options, |base| {
            writeln!(out, "listening on {base}").and_then(|()| out.flush())?;
            let mut warnings = warnings.iter().filter(|(applies, _)| *applies);
            warnings.try_for_each(|(_, warning)| writeln!(output::stderr(), "warning: {warning}"))
        })?;
        Ok(true)
    }
}

impl Serve {
    fn token(&self) -> Result<Token, Failure> {
        let (source, text) = match (&self.token_file, std::env::var_os(TOKEN_VARIABLE)) {
            (Some(file), _) => (file.display().to_string(), std::fs::read_to_string(file)),
            (None, Some(text)) if !text.is_empty() => {
                (TOKEN_VARIABLE.into(), Ok(text.to_string_lossy().into()))
            }
            (None, _) => return Ok(Token::random()?),
        };
        let text = text.map_err(|error| format!("{source}: {error}"))?;
        Ok(Token::fixed(&text).map_err(|rule| format!("{source}: {rule}"))?)
    }

    fn roots(&self) -> Result<Vec<PathBuf>, String> {
        let real = |root: &PathBuf| {
            let real = root.real_path().ok().filter(|real| real.is_dir());
            real.ok_or_else(|| format!("--root {}: not a directory", root.display()))
        };
        self.root.iter().map(real).collect()
    }

    fn listener(&self) -> Result<TcpListener, String> {
        let bound = match self.listen.parse::<u16>() {
            Ok(port) => TcpListener::bind(("127.0.0.1", port)),
            Err(_) => TcpListener::bind(&self.listen),
        };
        bound.map_err(|error| format!("--listen {}: {error}", self.listen))
    }
}
