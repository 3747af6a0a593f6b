//! Whether a change is half written or broken, and so must not replace what works.

use std::collections::BTreeSet;
use std::path::Path;

use bootlayer_modules::classfile::ClassFile;
use bootlayer_modules::define::Classes;
use bootlayer_modules::ignored::Skip;
use bootlayer_modules::source::MAX_ENTRY_SIZE;

use crate::watch::Snapshot;

/// What is wrong with `next` that was right in `last`. A launch that was broken may change freely.
pub fn newly_broken(last: &Snapshot, next: &Snapshot) -> Option<String> {
    (lost_file(last, next).or_else(|| torn_class(last, next)).or_else(|| no_longer_starts(last, next)))
        .or_else(|| next.is_disturbed().then(|| "a file changed while it was being read".into()))
}

/// The JVM would pass over a jar that is missing or unreadable, and load other copies of its classes.
fn lost_file(last: &Snapshot, next: &Snapshot) -> Option<String> {
    let before: BTreeSet<&Path> = passed_over(last).map(|(path, _)| path).collect();
    passed_over(next).filter(|(path, _)| !before.contains(path)).find_map(|(path, skip)| match skip {
        Skip::DroppedJar { cause, .. } => {
            Some(format!("{} can't be read: {}", path.display(), cause.message))
        }
        _ => {
            let path = last.simulation.setup.files.absolute(path);
            (last.footprint.found(&path) && !path.exists()).then(|| format!("{} is gone", path.display()))
        }
    })
}

fn passed_over(snapshot: &Snapshot) -> impl Iterator<Item = (&Path, &Skip)> {
    let simulation = &snapshot.simulation;
    let on_paths = simulation.jvm().loaders().flat_map(|(_, loader)| loader.path.ignored());
    simulation.boot.ignored.iter().chain(on_paths).filter_map(|ignored| match &ignored.what {
        Skip::DroppedJar { path, .. }
        | Skip::MissingPath { path, .. }
        | Skip::DeadManifestPath { path, .. } => Some((path.as_path(), &ignored.what)),
        _ => None,
    })
}

fn torn_class(last: &Snapshot, next: &Snapshot) -> Option<String> {
    let changed = last.footprint.differences(&next.footprint);
    changed.iter().filter(|path| path.extension().is_some_and(|end| end == "class")).find_map(|path| {
        let bytes = next.simulation.setup.files.read(path, MAX_ENTRY_SIZE).ok()?;
        ClassFile::parse(&bytes).is_err().then(|| format!("{} is not a whole class file", path.display()))
    })
}

fn no_longer_starts(last: &Snapshot, next: &Snapshot) -> Option<String> {
    let (last, next) = (&last.simulation, &next.simulation);
    if !last.boots() {
        None
    } else if !next.boots() {
        next.errors().first().map(ToString::to_string)
    } else if last.launch.target.is_some() && next.launch.target.is_none() {
        Some("the command line has lost its main class".into())
    } else {
        let error = next.start(&Classes::new(next.jvm())).err()?;
        last.runs().then(|| error.message.lines().collect::<Vec<_>>().join("; "))
    }
}
