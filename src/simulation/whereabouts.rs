//! Where a module that was not found really is.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bootlayer_modules::descriptor::automatic_name;
use bootlayer_modules::fault::Fault;
use bootlayer_modules::finder::{Site, read_module};
use bootlayer_modules::ignored::{PathRole, Skip};
use bootlayer_modules::loader::LoaderId;
use bootlayer_modules::origin::Origin;
use bootlayer_modules::source::{Files, PathKind, Source};
use bootlayer_modules::{descriptor::Descriptor, parallel};

use crate::launch::{IgnoredOptionKind, OptionKind};
use crate::simulation::Simulation;
use crate::text::nearest;

/// How many files and directories near the module path are looked at.
const SEARCH_BUDGET: usize = 2000;
const DESCRIPTOR: &str = "module-info.class";

/// A likely reason that a module was not found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lead {
    /// `--limit-modules` hides it.
    Limited,
    /// A layer needs it from the boot layer, where it is not resolved.
    Unresolved,
    /// This file would be the module, but for a fault that is reported.
    Broken(PathBuf),
    /// This file would be the module, if its name ended in `.jar`.
    Misnamed(PathBuf),
    /// It is this element of the class path.
    OnClassPath(PathBuf),
    /// It is here, on a module path that a later option replaces.
    OnReplacedPath(PathBuf, Origin),
    /// It is here, under this wildcard, which a module path does not expand.
    UnderWildcard(PathBuf, PathBuf),
    /// It is here, which is not on the module path.
    Nearby(PathBuf),
    /// This jar has its descriptor under `META-INF/versions` but is not multi-release, so it has this other name.
    NotMultiRelease(String, String),
    /// A module of this name exists.
    NearName(String),
    /// It has the name of a JDK module, and the runtime lacks it.
    NotInRuntime,
}

impl Lead {
    /// The lead as a sentence about "it".
    pub fn describe(&self, simulation: &Simulation) -> String {
        let short = |path: &PathBuf| simulation.short(&path.to_string_lossy()).to_owned();
        match self {
            Self::Limited => "it exists, but --limit-modules hides it".into(),
            Self::Unresolved => "it exists, but is not resolved in the boot layer".into(),
            Self::Broken(path) => format!("{} would be it, but can't be read as a module", short(path)),
            Self::Misnamed(path) => format!("{} would be it, but its name does not end in .jar", short(path)),
            Self::OnClassPath(path) => {
                format!("it is {}, which is on the class path, where nothing is a module", short(path))
            }
            Self::OnReplacedPath(path, _) => {
                format!("it is {}, on a module path that a later one replaces", short(path))
            }
            Self::UnderWildcard(path, _) => {
                format!("it is {}, but a module path does not expand wildcards", short(path))
            }
            Self::Nearby(path) => format!("it is {}, which is not on the module path", short(path)),
            Self::NotMultiRelease(jar, name) => format!(
                "{} declares it under META-INF/versions, but lacks `Multi-Release: true`, so it is the automatic module {name}",
                simulation.short(jar)
            ),
            Self::NearName(name) => format!("there is a module named {name}"),
            Self::NotInRuntime => format!(
                "{} does not include it: it was removed, or jlink left it out",
                simulation.runtime_name()
            ),
        }
    }
}

/// The best lead on a module that the boot layer can't find, if there is any.
pub fn find_module(simulation: &Simulation, name: &str) -> Option<Lead> {
    if simulation.boot.unlimited.find(name).is_some() {
        let is_observable = simulation.jvm().boot_layer().configuration.observable().find(name).is_some();
        return Some(if is_observable { Lead::Unresolved } else { Lead::Limited });
    }
    let search = Search { simulation, name };
    let is_jdk_name = name.starts_with("java.") || name.starts_with("jdk.");
    (search
        .broken()
        .or_else(|| search.misnamed())
        .or_else(|| search.not_multi_release())
        .or_else(|| search.on_dead_paths()))
    .or_else(|| search.on_class_path().or_else(|| search.nearby()))
    .or_else(|| search.near_name())
    .or(is_jdk_name.then_some(Lead::NotInRuntime))
}

/// Whether a file is named like an archive of classes.
pub fn is_archive(path: &Path) -> bool {
    path.extension().is_some_and(|extension| {
        ["jar", "zip", "jmod", "war"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    })
}

/// The nearest path that is wanted, among these or at most `depth` levels below them.
pub fn search_below(
    files: &Files,
    mut level: Vec<PathBuf>,
    depth: usize,
    is_wanted: &(dyn Fn(&Path) -> bool + Sync),
) -> Option<PathBuf> {
    let mut budget = SEARCH_BUDGET.max(level.len());
    for remaining in (0..=depth).rev() {
        level.sort_unstable();
        level.dedup();
        level.truncate(budget);
        budget -= level.len();
        let matches = parallel::map(&level, |path| is_wanted(path));
        if let Some(index) = matches.iter().position(|&is_it| is_it) {
            return Some(level.swap_remove(index));
        }
        let children = |directory: &PathBuf| {
            let names = files.list(directory).unwrap_or_default().into_iter();
            names.filter(|name| !name.starts_with('.')).map(|name| directory.join(name)).collect::<Vec<_>>()
        };
        level = level.iter().filter(|_| remaining > 0).flat_map(children).collect();
    }
    None
}

struct Search<'a> {
    simulation: &'a Simulation,
    name: &'a str,
}

impl Search<'_> {
    fn broken(&self) -> Option<Lead> {
        self.simulation.boot.faults.iter().find_map(|fault| match fault {
            Fault::BadModule { path, .. } if self.would_be_named(path) => Some(Lead::Broken(path.clone())),
            _ => None,
        })
    }

    fn misnamed(&self) -> Option<Lead> {
        self.simulation.boot.ignored.iter().find_map(|ignored| match &ignored.what {
            Skip::NotAModule { path } if is_archive(path) && self.would_be_named(path) => {
                Some(Lead::Misnamed(path.clone()))
            }
            _ => None,
        })
    }

    fn would_be_named(&self, path: &Path) -> bool {
        let (files, release) = (&self.simulation.setup.files, self.simulation.release());
        let jar = files.jar(path, release).map(|jar| jar as Arc<dyn Source>);
        let source = jar.unwrap_or_else(|_| files.directory(path));
        let file_name = format!("{}.jar", path.file_stem().unwrap_or_default().to_string_lossy());
        let stated = source.as_jar().and_then(|jar| jar.attribute("Automatic-Module-Name"));
        self.declares(&*source, DESCRIPTOR)
            || stated == Some(self.name)
            || automatic_name(&file_name).0 == self.name
    }

    fn declares(&self, source: &dyn Source, entry: &str) -> bool {
        let read = |bytes: &[u8]| Descriptor::read(bytes, self.simulation.release(), None);
        source
            .read(entry)
            .is_ok_and(|bytes| read(&bytes).is_ok_and(|descriptor| *descriptor.name == *self.name))
    }

    fn not_multi_release(&self) -> Option<Lead> {
        let mut automatic =
            self.simulation.boot.unlimited.modules().iter().filter(|module| module.descriptor.is_automatic());
        let module = automatic.find(|module| {
            let Some(jar) =
                module.root.source.as_jar().filter(|jar| jar.attribute("Multi-Release").is_none())
            else {
                return false;
            };
            jar.versions()
                .iter()
                .any(|version| self.declares(jar, &format!("META-INF/versions/{version}/{DESCRIPTOR}")))
        })?;
        Some(Lead::NotMultiRelease(module.location().into(), module.name().into()))
    }

    fn on_dead_paths(&self) -> Option<Lead> {
        let (launch, boot) = (&self.simulation.launch, &self.simulation.boot);
        let replaced = launch
            .ignored_options
            .iter()
            .filter(|ignored| matches!(ignored.kind, IgnoredOptionKind::Overridden(_)));
        let mut replaced =
            replaced.filter_map(|ignored| Some((ignored.origin, launch.setting(ignored.origin)?)));
        let on_replaced = replaced.find_map(|(origin, setting)| {
            let path = bootlayer_modules::boot::split_path(&setting.value).map(PathBuf::from).collect();
            Some(Lead::OnReplacedPath(
                (setting.meaning == OptionKind::ModulePath).then(|| self.within(path, 1))??,
                origin,
            ))
        });
        on_replaced.or_else(|| {
            boot.ignored.iter().find_map(|ignored| match &ignored.what {
                Skip::MissingPath { path, role: PathRole::Modules }
                    if path.to_string_lossy().contains('*') =>
                {
                    Some(Lead::UnderWildcard(self.within(vec![path.parent()?.into()], 1)?, path.clone()))
                }
                _ => None,
            })
        })
    }

    fn on_class_path(&self) -> Option<Lead> {
        let elements = self.simulation.jvm().loader(LoaderId::APP).path.elements();
        self.within(elements.iter().map(|element| element.root.location().into()).collect(), 0)
            .map(Lead::OnClassPath)
    }

    /// Below the module path's elements, then beside them, then below the working directory.
    fn nearby(&self) -> Option<Lead> {
        let path = || self.simulation.launch.boot.module_path.iter().map(|element| element.value.as_path());
        let beside = path().filter_map(Path::parent).map(PathBuf::from).collect();
        let below = self.within(path().map(PathBuf::from).collect(), 3);
        below
            .or_else(|| self.within(beside, 2))
            .or_else(|| self.within(vec![PathBuf::new()], 3))
            .map(Lead::Nearby)
    }

    fn near_name(&self) -> Option<Lead> {
        let names = || self.simulation.boot.unlimited.modules().iter().map(|module| module.name());
        // An automatic module's name is often the tail of the name that it was expected to have.
        let is_tail =
            |long: &str, short: &str| long.strip_suffix(short).is_some_and(|head| head.ends_with('.'));
        let own =
            self.simulation.boot.unlimited.modules().iter().filter(|module| module.site != Site::System);
        let related = || {
            own.map(|module| module.name())
                .find(|other| is_tail(self.name, other) || is_tail(other, self.name))
        };
        nearest(self.name, names()).or_else(related).map(|name| Lead::NearName(name.into()))
    }

    /// The module among these paths, or at most `depth` levels below them.
    fn within(&self, paths: Vec<PathBuf>, depth: usize) -> Option<PathBuf> {
        search_below(&self.simulation.setup.files, paths, depth, &|path| self.is_at(path))
    }

    fn is_at(&self, path: &Path) -> bool {
        let files = &self.simulation.setup.files;
        let exploded = path.extension().is_none_or(|extension| extension != "jar");
        (!exploded || files.kind(path.join(DESCRIPTOR)) == PathKind::File)
            && read_module(files, path, exploded, self.simulation.release())
                .is_ok_and(|(found, _)| *found.name == *self.name)
    }
}
