//! `bootlayer image`: the JDK's `jimage` tool, and the jrt file system.

mod extract;
mod jrt;
mod list;
mod pattern;
mod verify;

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use bootlayer_jimage::{Entry, Image};
use clap::{Args, Subcommand};

use crate::text::printable;
use pattern::Patterns;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Finds `lib/modules` in the given JDK, or in the default one.
pub type DefaultImage<'a> = dyn Fn(Option<&Path>) -> std::result::Result<PathBuf, String> + 'a;

/// What to do with a runtime image.
#[derive(Debug, Subcommand)]
pub enum ImageCommand {
    /// Print the names of the entries, by module
    #[command(
        after_help = "Example:\n  bootlayer image list --include '/java.sql/**' \"$JAVA_HOME/lib/modules\""
    )]
    List(JimageArgs),
    /// Write the entries to a directory
    #[command(after_help = "Example:\n  bootlayer image extract --dir classes \"$JAVA_HOME/lib/modules\"")]
    Extract(JimageArgs),
    /// Print the header
    #[command(after_help = "Example:\n  bootlayer image info \"$JAVA_HOME/lib/modules\"")]
    Info(JimageArgs),
    /// Name each damaged class or resource, and exit with 1 if there is any
    #[command(after_help = "Example:\n  bootlayer image verify \"$JAVA_HOME/lib/modules\"")]
    Verify(JimageArgs),
    /// Print one entry
    #[command(
        after_help = "Example:\n  bootlayer image cat jrt:/java.base/java/lang/Object.class > Object.class"
    )]
    Cat(JrtArgs),
    /// List a directory of the jrt file system
    #[command(after_help = "Example:\n  bootlayer image ls jrt:/packages/java.sql")]
    Ls(JrtArgs),
}

/// The arguments of `jimage`, which takes each option with each command.
#[derive(Args, Debug)]
#[command(args_override_self = true)]
pub struct JimageArgs {
    /// Where `extract` writes
    #[arg(long, default_value = ".")]
    dir: PathBuf,
    /// Only the entries whose /MODULE/PATH matches one of these: GLOB, glob:GLOB or regex:REGEX, with commas between
    #[arg(long, value_name = "PATTERNS", value_parser = Patterns::parse)]
    include: Option<Patterns>,
    /// Have `list` print offsets and sizes too
    #[arg(long)]
    verbose: bool,
    /// Runtime images, such as a JDK's lib/modules
    #[arg(required = true, value_name = "IMAGE")]
    images: Vec<PathBuf>,
}

/// A place in the jrt file system of an image.
#[derive(Args, Debug)]
pub struct JrtArgs {
    /// A URL such as jrt:/MODULE/PATH or jrt:/packages/PACKAGE, or a path such as /modules/MODULE
    url: String,
    /// The runtime image [default: that of the JDK]
    #[arg(conflicts_with = "jdk")]
    image: Option<PathBuf>,
    /// The JDK, JRE or jlink image to read [default: JAVA_HOME, or java on PATH]
    #[arg(long, value_name = "HOME")]
    jdk: Option<PathBuf>,
}

/// Runs the command. It gives `false` if an entry is damaged or not found, after saying so.
pub fn run(command: ImageCommand, default_image: &DefaultImage, out: &mut dyn Write) -> Result<bool> {
    let out = &mut BufWriter::with_capacity(1 << 16, out);
    let mut success = true;
    match &command {
        ImageCommand::List(args) => {
            args.each_image(|path, image| Ok(list::entries(path, &args.select(image)?, args.verbose, out)?))?
        }
        ImageCommand::Extract(args) => {
            args.each_image(|path, image| extract::extract(path, &args.select(image)?, &args.dir))?
        }
        ImageCommand::Info(args) => args.each_image(|_, image| Ok(list::header(image.header(), out)?))?,
        ImageCommand::Verify(args) => args.each_image(|path, image| {
            success &= verify::verify(path, image, |name| args.includes(name), out)?;
            Ok(())
        })?,
        ImageCommand::Cat(args) => {
            success = args.visit(default_image, |path, node| jrt::cat(path, node, out))?
        }
        ImageCommand::Ls(args) => {
            success = args.visit(default_image, |path, node| jrt::ls(path, node, out))?
        }
    }
    out.flush()?;
    Ok(success)
}

/// An entry and its `/MODULE/PATH`.
struct Named<'a> {
    name: String,
    entry: Entry<'a>,
}

fn check_index(image: &Image) -> std::result::Result<(), bootlayer_jimage::Error> {
    image.checked_entries().try_for_each(|entry| entry.map(drop))
}

impl JimageArgs {
    fn each_image(&self, mut action: impl FnMut(&Path, &Image) -> Result<()>) -> Result<()> {
        self.images.iter().try_for_each(|path| action(path, &Image::open(path)?))
    }

    fn includes(&self, name: &str) -> bool {
        self.include.as_ref().is_none_or(|patterns| patterns.matches(name))
    }

    /// The included entries, in the order of their names.
    fn select<'a>(&self, image: &'a Image) -> Result<Vec<Named<'a>>> {
        let select = || {
            let mut selected = Vec::with_capacity(image.header().table_length as usize);
            let named = image.entries().map(|entry| Named { name: entry.name(), entry });
            selected.extend(named.filter(|one| self.includes(&one.name)));
            // The file is nearly in order, and the stable sort makes use of that.
            selected.sort_by(|a, b| a.name.cmp(&b.name));
            selected
        };
        let (checked, selected) = rayon::join(|| check_index(image), select);
        Ok(checked.map(|()| selected)?)
    }
}
