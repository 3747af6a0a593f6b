//! `bootlayer jmod`: what the JDK's `jmod` says of a file.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bootlayer_modules::descriptor::{Descriptor, Grant, ModuleKind, Name, scan_packages};
use bootlayer_modules::release::Release;
use bootlayer_modules::source::{Files, Jar, Source};
use clap::{Args, Subcommand};

use super::{Failure, Outcome, output};
use crate::simulation::words::name_and_version;
use crate::text::Text;

/// `JM`, and version 1.0. A zip archive follows.
const MAGIC: [u8; 4] = *b"JM\x01\x00";
const CLASSES: &str = "classes/";
/// A jmod of any release is read, by the newest rules.
const ANY_RELEASE: Release = Release(u16::MAX);

#[derive(Subcommand)]
pub enum JmodCommand {
    /// Print the module's descriptor
    #[command(after_help = "Example:\n  bootlayer jmod describe \"$JAVA_HOME/jmods/java.sql.jmod\"")]
    Describe(JmodArgs),
    /// Print the names of the entries
    #[command(after_help = "Example:\n  bootlayer jmod list \"$JAVA_HOME/jmods/java.sql.jmod\"")]
    List(JmodArgs),
}

#[derive(Args)]
pub struct JmodArgs {
    /// A .jmod file
    file: PathBuf,
}

impl JmodCommand {
    pub fn run(self, out: &mut dyn Write) -> Outcome {
        let (Self::Describe(JmodArgs { file }) | Self::List(JmodArgs { file })) = &self;
        let failed = |cause: Failure| format!("{}: {cause}", file.display());
        let jmod = open(file).map_err(failed)?;
        match self {
            Self::List(_) => output::text(out, |text| jmod.names().for_each(|name| text.line(name)))?,
            Self::Describe(_) => {
                let descriptor = descriptor(&jmod).map_err(failed)?;
                output::text(out, |text| describe(&descriptor, text))?;
            }
        }
        Ok(true)
    }
}

fn open(path: &Path) -> Result<Arc<Jar>, Failure> {
    let archive = Files::new("").jar(path, ANY_RELEASE).map_err(|cause| cause.message)?;
    let mut magic = [0; 4];
    std::fs::File::open(path)?.read_exact(&mut magic)?;
    if magic == MAGIC { Ok(archive) } else { Err("not a jmod of version 1.0".into()) }
}

fn descriptor(jmod: &Jar) -> Result<Descriptor, Failure> {
    let entry = format!("{CLASSES}module-info.class");
    let bytes = jmod.read(&entry).map_err(|error| format!("{entry}: {error}"))?;
    let scan = || scan_packages(jmod.entries().iter().filter_map(|name| name.strip_prefix(CLASSES)));
    Ok(Descriptor::read(&bytes, ANY_RELEASE, Some(&scan))?)
}

/// The launcher's `--describe-module` has much the same lines, but in other orders.
fn describe(descriptor: &Descriptor, text: &mut Text) {
    let kind = if descriptor.kind == ModuleKind::Open { " open" } else { "" };
    text.line(format_args!("{}{kind}", name_and_version(descriptor)));
    let sorted = |mut words: Vec<String>| {
        words.sort_unstable();
        words
    };
    let names = |names: &[Name]| sorted(names.iter().map(ToString::to_string).collect()).join(" ");
    let grants = |verb: &str, grants: &[Grant], qualified: bool| -> Vec<String> {
        let line = |grant: &Grant| match qualified {
            true => format!("qualified {verb} {} to {}", grant.package, names(&grant.targets)),
            false => format!("{verb} {}", grant.package),
        };
        grants.iter().filter(|grant| grant.targets.is_empty() != qualified).map(line).collect()
    };
    let requires = descriptor.requires.iter().map(|requires| {
        let modifiers = [
            (requires.mandated, " mandated"),
            (requires.is_static, " static"),
            (requires.synthetic, " synthetic"),
            (requires.transitive, " transitive"),
        ];
        let modifiers: String =
            modifiers.iter().filter(|(is_set, _)| *is_set).map(|(_, word)| *word).collect();
        format!("requires {}{modifiers}", requires.name)
    });
    let provides = descriptor.provides.iter();
    let is_concealed = |package: &&Name| descriptor.export(package).or(descriptor.open(package)).is_none();
    let hashes = descriptor.hashes.iter().flat_map(|hashes| {
        hashes.modules.iter().map(|(module, hash)| {
            let digits = hex::encode(hash);
            format!("hashes {module} {} {digits}", hashes.algorithm)
        })
    });
    let sections: [Vec<String>; 11] = [
        grants("exports", &descriptor.exports, false),
        requires.collect(),
        descriptor.uses.iter().map(|service| format!("uses {service}")).collect(),
        provides
            .map(|clause| format!("provides {} with {}", clause.service, names(&clause.providers)))
            .collect(),
        grants("exports", &descriptor.exports, true),
        grants("opens", &descriptor.opens, false),
        grants("opens", &descriptor.opens, true),
        descriptor
            .packages
            .iter()
            .filter(is_concealed)
            .map(|package| format!("contains {package}"))
            .collect(),
        descriptor.main_class.iter().map(|class| format!("main-class {class}")).collect(),
        descriptor.target_platform.iter().map(|platform| format!("platform {platform}")).collect(),
        hashes.collect(),
    ];
    sections.into_iter().flat_map(sorted).for_each(|line| text.line(line));
    text.line("");
}
