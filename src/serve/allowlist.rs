//! The paths that a request may name: those that the launch names, and those under a `--root`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use axum::http::StatusCode;

use super::problem::Problem;
use crate::launch::{Input, Setup, Target};
use crate::simulation::Simulation;
use crate::watch::{Footprint, Snapshot, Unreadable};
use bootlayer_modules::platform::RealPath;

/// Its paths have their symbolic links resolved.
pub struct PathAllowlist {
    cwd: PathBuf,
    /// A directory here can be listed, but gives no right to what is in it.
    named: BTreeSet<PathBuf>,
    trees: BTreeSet<PathBuf>,
}

impl PathAllowlist {
    /// The paths of the launch that the server was started with.
    pub fn of(own: &Snapshot, roots: &[PathBuf]) -> Self {
        let (simulation, cwd) = (&own.simulation, own.simulation.setup.files.cwd());
        let cwd = resolved(cwd).unwrap_or_else(|| cwd.into());
        // A command line that starts nothing and has no class path did not mean to offer its directory.
        let is_cwd = |path: &Path| resolved(&cwd.join(path)).as_ref() == Some(&cwd);
        let hides_cwd = simulation.launch.target.is_none()
            && has_default_class_path(simulation)
            && !simulation.launch.boot.module_path.iter().any(|element| is_cwd(&element.value));
        let offered = |path: &Path| resolved(path).filter(|real| !hides_cwd || *real != cwd);
        let trees = own.footprint.trees().filter_map(offered).chain(roots.iter().cloned()).collect();
        Self { named: own.footprint.paths().filter_map(offered).collect(), trees, cwd }
    }

    /// Refuses a file in a directory of classes that is a link to the outside.
    pub fn check_entry(&self, location: &str, entry: &str) -> Result<(), Problem> {
        let (directory, file) = (Path::new(location), Path::new(location).join(entry));
        if directory.is_absolute() && directory.is_dir() && !self.admits(&file) {
            Err(outside(&file))
        } else {
            Ok(())
        }
    }

    /// Simulates a launch that a request had a say in, unless it reaches outside. Nothing there is read,
    /// and the refusal is the same whether or not the path exists.
    pub fn simulate(self: &Arc<Self>, setup: Setup, earlier: &[&Footprint]) -> Result<Snapshot, Problem> {
        let allowlist = self.clone();
        let snapshot = Snapshot::take(setup, earlier, move |path| allowlist.admits(path))?;
        let probed = snapshot.simulation.setup.files.probed();
        // A main class that is not found is also tried as a file, only to judge whether it may be shown.
        let launch = &snapshot.simulation.launch;
        let is_class = launch.target.as_ref().is_some_and(|target| matches!(target.value, Target::Class(_)));
        let words = launch.words.iter().skip(launch.end_of_options).filter(|_| is_class);
        let words: BTreeSet<PathBuf> = words.map(|word| self.cwd.join(&word.text)).collect();
        let is_implied = |path: &Path| {
            path == self.cwd && has_default_class_path(&snapshot.simulation) || words.contains(path)
        };
        let paths =
            probed.iter().map(PathBuf::as_path).filter(|path| !self.admits(path) && !is_implied(path));
        let trees = snapshot.footprint.trees().filter(|tree| !self.is_in_tree(tree));
        let refused = paths.chain(trees).next().map(outside);
        refused.map_or(Ok(snapshot), Err)
    }

    fn admits(&self, path: &Path) -> bool {
        // Going into a directory and out again with `..` would tell whether it exists.
        let mut left = path.ancestors().filter(|step| step.ends_with("..")).filter_map(Path::parent);
        let is_known = |directory: PathBuf| {
            let mut places = self.named.iter().chain(&self.trees).chain([&self.cwd]);
            self.is_in_tree(&directory) || places.any(|place| place.starts_with(&directory))
        };
        // Whoever may list a directory may learn what it lacks, such as a jar of a stale `Class-Path`.
        let is_lacking = |real: &Path| {
            real.parent().is_some_and(|parent| self.named.contains(parent))
                && real.symlink_metadata().is_err()
        };
        let is_inside =
            |real: PathBuf| self.named.contains(&real) || self.is_in_tree(&real) || is_lacking(&real);
        left.all(|directory| resolved(directory).is_some_and(is_known))
            && resolved(path).is_some_and(is_inside)
    }

    fn is_in_tree(&self, real: &Path) -> bool {
        resolved(real).is_some_and(|real| real.ancestors().any(|above| self.trees.contains(above)))
    }
}

impl From<Unreadable> for Problem {
    fn from(unreadable: Unreadable) -> Self {
        Self::unworkable(unreadable.mistake)
    }
}

fn has_default_class_path(Simulation { launch, .. }: &Simulation) -> bool {
    let is_default = |origin| launch.setting(origin).is_none_or(|setting| setting.input == Input::Default);
    !launch.boot.class_path.is_empty() && launch.boot.class_path.iter().all(|path| is_default(path.origin))
}

/// The path with the links resolved in as much of it as exists.
fn resolved(path: &Path) -> Option<PathBuf> {
    // No system takes a longer path, and trying each of its ancestors would be slow.
    const LONGEST: usize = 4096;
    let mut ancestors = Some(path).filter(|path| path.as_os_str().len() <= LONGEST)?.ancestors();
    let (existing, real) = ancestors.find_map(|above| Some((above, above.real_path().ok()?)))?;
    let rest = path.strip_prefix(existing).ok()?;
    rest.iter().all(|part| part != "..").then(|| real.components().chain(rest.components()).collect())
}

fn outside(path: &Path) -> Problem {
    let error = format!(
        "{} leads outside the launch's own files; to allow it, start the server with --root DIR",
        path.display()
    );
    Problem::new(StatusCode::FORBIDDEN, error)
}
