//! Writing an answer.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use clap::ValueEnum;
use serde::Serialize;

use super::Failure;
use crate::simulation::Simulation;
use crate::target::with_archive_names;
use crate::text::Text;

/// The formats that every command has.
#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

/// The columns that `COLUMNS` gives, or else those of the terminal. Text for a file or a pipe is not wrapped.
pub fn width() -> Option<usize> {
    const NARROWEST: usize = 40;
    let of_terminal = || terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0.into());
    std::env::var("COLUMNS")
        .ok()
        .and_then(|columns| columns.parse().ok())
        .or_else(of_terminal)
        .map(|width: usize| width.max(NARROWEST))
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

/// A stream in which the directory that an archive was unpacked to goes by that archive's name.
pub struct NamingArchives<W>(pub W, pub Vec<u8>);

impl<W: Write> Write for NamingArchives<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.extend_from_slice(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let bytes = std::mem::take(&mut self.1);
        self.0.write_all(with_archive_names(&bytes).as_ref().map_or(&bytes, |text| text.as_bytes()))?;
        self.0.flush()
    }
}

static READER_HAS_LEFT: AtomicBool = AtomicBool::new(false);

/// A stream whose reader may leave early, as `head` does. That changes no verdict, so the rest is dropped.
pub struct MayClose<W>(pub W);

impl<W: Write> Write for MayClose<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(self.0.write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.0.flush(), ())
    }
}

fn unless_closed<T>(outcome: io::Result<T>, instead: T) -> io::Result<T> {
    if !outcome.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        return outcome;
    }
    READER_HAS_LEFT.store(true, Relaxed);
    Ok(instead)
}

/// Whether something was written that nobody will read.
pub fn reader_has_left() -> bool {
    READER_HAS_LEFT.load(Relaxed)
}

pub fn stderr() -> impl Write {
    MayClose(io::stderr())
}
