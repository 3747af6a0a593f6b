//! Writing an answer.

use std::io::{self, Write};

use clap::ValueEnum;
use serde::Serialize;

use super::Failure;
use crate::report::text::Text;
use crate::simulation::Simulation;

/// The formats that every command has.
#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

pub fn json(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

pub fn text(out: &mut dyn Write, write: impl FnOnce(&mut Text)) -> io::Result<()> {
    let mut text = Text::default();
    write(&mut text);
    out.write_all(text.as_str().as_bytes())
}

/// To be called once the answer is worked out, and before it is written.
pub fn ensure_unchanged(simulation: &Simulation) -> Result<(), Failure> {
    let files = &simulation.setup.files;
    if files.ran_out_of_handles() {
        return Err("too many files are open to read the launch; raise the limit with ulimit -n".into());
    }
    match files.rewritten() {
        Some(path) => {
            Err(format!("{} changed while it was being read; run the command again", path.display()).into())
        }
        None => Ok(()),
    }
}

/// A stream whose reader may leave early, as `head` does. That changes no verdict, so only `flush` tells of it.
pub struct MayClose<W> {
    stream: W,
    is_closed: bool,
}

impl<W> MayClose<W> {
    pub fn new(stream: W) -> Self {
        Self { stream, is_closed: false }
    }
}

impl<W: Write> Write for MayClose<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.is_closed {
            match self.stream.write(bytes) {
                Err(error) if is_closed_pipe(&error) => self.is_closed = true,
                written => return written,
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.is_closed { Err(io::ErrorKind::BrokenPipe.into()) } else { self.stream.flush() }
    }
}

fn is_closed_pipe(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::BrokenPipe
}

/// Flushes a stream, and says whether it is still read.
pub fn flush(out: &mut dyn Write) -> io::Result<bool> {
    out.flush().map(|()| true).or_else(|error| if is_closed_pipe(&error) { Ok(false) } else { Err(error) })
}

pub fn stderr() -> impl Write {
    MayClose::new(io::stderr())
}
