//! An OSGi framework: bundles are installed, resolved all at once, and each given a loader.
//!
//! [`Bundle::left_out`] says where a rule that is not simulated can matter.

mod bundle;
mod filter;
mod header;
mod loader;
mod native;
mod resolver;
mod system;
mod uses;
mod version;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use crate::jvm::Jvm;
use crate::loader::{Archive, Loader, LoaderId, NestedPath};
use crate::origin::{Given, Origin};
use crate::parallel;
use crate::release::Release;
use crate::source::{Files, MANIFEST, PathKind, Root};
use bundle::Headers;
use loader::{BundleOrder, Shared};
pub use resolver::Unresolvable;
use resolver::{SYSTEM, Wiring};
pub use version::Version;

/// The packages in an `Import-Package` header, each with whether it is optional. None of a malformed one.
pub fn imported_packages(header: &str) -> Vec<(String, bool)> {
    let clauses = header::parse(header).unwrap_or_default().into_iter();
    clauses.map(|clause| (clause.path.clone(), clause.directive("resolution") == Some("optional"))).collect()
}

/// A framework to be started.
#[derive(Clone, Debug, Default)]
pub struct FrameworkPlan {
    /// A bundle's loader is named `NAME/SYMBOLIC.NAME`, with `@VERSION` if a higher version has that name.
    pub name: String,
    /// Bundles, or directories of them, in the order of installation. A directory's come by name.
    pub bundles: Vec<Given<PathBuf>>,
    /// `org.osgi.framework.bootdelegation`.
    pub boot_delegation: Vec<String>,
    /// `org.osgi.framework.system.packages.extra`.
    pub system_packages: Vec<String>,
    /// The parent of the bundles' loaders. None stands for all of the JDK's classes.
    pub parent: Option<LoaderId>,
}

/// A framework that has started.
#[derive(Clone, Debug, Default)]
pub struct Framework {
    /// Its name.
    pub name: String,
    /// The bundles that it installed, in order.
    pub bundles: Vec<Bundle>,
    /// The files that it would not install, each with the reason.
    pub refused: Vec<(Given<PathBuf>, String)>,
}

/// An installed bundle.
#[derive(Clone, Debug)]
pub struct Bundle {
    /// Its symbolic name.
    pub name: String,
    /// Its version.
    pub version: Version,
    /// Its jar or directory.
    pub location: String,
    /// What named it.
    pub origin: Origin,
    /// Its loader. That of a fragment, or of an unresolved bundle, gives no class.
    pub loader: LoaderId,
    /// Why it does not resolve.
    pub failure: Option<Unresolvable>,
    /// The loader of each host, if it is a fragment.
    pub hosts: Option<Vec<LoaderId>>,
    /// The loader that each imported package comes from.
    pub imports: BTreeMap<String, LoaderId>,
    /// The loaders of the bundles that it requires.
    pub required: Vec<LoaderId>,
    /// The rules that it relies on and that are not simulated.
    pub left_out: Vec<LeftOut>,
}

/// A rule of OSGi that is not simulated.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LeftOut {
    /// Its `uses` constraints conflict over a split package, or leave more wirings than are tried.
    Uses,
    /// `include` or `exclude` on an export.
    ClassFilter,
    /// It is a fragment of the system bundle.
    Extension,
}

impl Jvm {
    /// Starts a framework, and adds a loader for each bundle. Fails only over `system_packages`.
    pub fn add_framework(&mut self, files: &Arc<Files>, plan: &FrameworkPlan) -> Result<Framework, String> {
        let release = self.release();
        let system = system::system_bundle(self, plan)?;
        let knows_modules = system::knows_modules(&system);
        let mut framework = Framework { name: plan.name.clone(), ..Framework::default() };
        let (mut headers, mut archives) = (vec![system], Vec::new());
        let mut identities = hashbrown::HashSet::new();
        let paths = bundle_files(files, &plan.bundles);
        let opened = parallel::map(&paths, |path| {
            let archive = Archive::open(files, &path.value, release).map_err(|cause| cause.message)?;
            let read = archive.with_manifest(|manifest| Headers::read(manifest, knows_modules));
            Ok::<_, String>((read.ok_or("it has no manifest")??, archive))
        });
        for (path, opened) in paths.into_iter().zip(opened) {
            match opened {
                Ok((bundle, _)) if !identities.insert((bundle.name().to_owned(), bundle.version.clone())) => {
                    framework
                        .refused
                        .push((path, format!("{} {} is installed already", bundle.name(), bundle.version)));
                }
                Ok((bundle, archive)) => {
                    headers.push(bundle);
                    archives.push((archive, path.origin));
                }
                Err(reason) => framework.refused.push((path, reason)),
            }
        }

        let (boot_delegation, first_loader) = (plan.boot_delegation.clone(), self.next_loader_id());
        let shared = Arc::new(Shared { wiring: Wiring::resolve(headers), boot_delegation, first_loader });
        let parent =
            plan.parent.unwrap_or(if release.has_modules() { LoaderId::PLATFORM } else { LoaderId::BOOT });
        // A framework that is older than multi-release jars sees them as JDK 8 does.
        let contents = Contents {
            wiring: &shared.wiring,
            archives: &archives,
            release: if knows_modules { release } else { Release(8) },
        };
        for (index, (archive, origin)) in (1..).zip(&archives) {
            let bundle = describe(&shared, index, archive, *origin);
            let obstacle = match (&bundle.failure, &bundle.hosts) {
                (Some(failure), _) => Some(format!("the bundle does not resolve: {}", failure.reason)),
                (None, Some(_)) => Some("a fragment has no loader of its own: ask its host's".into()),
                (None, None) => None,
            };
            let is_highest = !shared.wiring.bundles[1..]
                .iter()
                .any(|other| other.name() == bundle.name && other.version > bundle.version);
            let suffix = if is_highest { String::new() } else { format!("@{}", bundle.version) };
            let order = BundleOrder { shared: shared.clone(), bundle: index, obstacle };
            self.add_loader(Loader::new(
                format!("{}/{}{suffix}", plan.name, bundle.name),
                parent,
                contents.path(index).finish(),
                order,
            ));
            framework.bundles.push(bundle);
        }
        Ok(framework)
    }
}

fn bundle_files(files: &Files, given: &[Given<PathBuf>]) -> Vec<Given<PathBuf>> {
    let is_unpacked = |path: &PathBuf| files.kind(path.join(MANIFEST)) == PathKind::File;
    let expand = |Given { value: path, origin }: &Given<PathBuf>| {
        let mut found = vec![path.clone()];
        if files.kind(path) == PathKind::Directory && !is_unpacked(path) {
            found = files.list(path).unwrap_or_default().iter().map(|name| path.join(name)).collect();
            found.retain(|child| child.extension().is_some_and(|end| end == "jar") || is_unpacked(child));
            found.sort_unstable();
        }
        found.into_iter().map(|path| Given::new(path, *origin)).collect::<Vec<_>>()
    };
    given.iter().flat_map(expand).collect()
}

fn describe(shared: &Shared, index: usize, archive: &Archive, origin: Origin) -> Bundle {
    let (wiring, headers) = (&shared.wiring, &shared.wiring.bundles[index]);
    let hosts = (0..wiring.bundles.len()).filter(|&host| wiring.fragments[host].contains(&index));
    let wired = || wiring.parts(index).filter(|_| wiring.is_resolved(index) && headers.host.is_none());
    let import = |package: &str| Some((package.into(), shared.loader(shared.import(index, package)?)));
    let required = wired().flat_map(|part| &part.required_bundles).filter_map(|need| wiring.required(need));
    let failure = wiring.failures[index].clone();
    Bundle {
        name: headers.name().into(),
        version: headers.version.clone(),
        location: archive.source().location().into(),
        origin,
        loader: shared.loader(index),
        failure: failure.map(|failure| Unresolvable {
            waits_for: failure.waits_for.and_then(|other| other.checked_sub(1)),
            ..failure
        }),
        hosts: headers.host.as_ref().map(|_| hosts.map(|host| shared.loader(host)).collect()),
        imports: wired().flat_map(|part| &part.imports).filter_map(|need| import(need.name())).collect(),
        required: required.map(|other| shared.loader(other)).collect(),
        left_out: left_out(shared, index),
    }
}

fn left_out(shared: &Shared, index: usize) -> Vec<LeftOut> {
    let (wiring, headers) = (&shared.wiring, &shared.wiring.bundles[index]);
    let filters = |name| headers.exports.iter().any(|export| export.clause.directive(name).is_some());
    let rules = [
        (wiring.undecided.contains(&index), LeftOut::Uses),
        (filters("include") || filters("exclude"), LeftOut::ClassFilter),
        (wiring.fragments[SYSTEM].contains(&index), LeftOut::Extension),
    ];
    rules.into_iter().filter_map(|(applies, rule)| applies.then_some(rule)).collect()
}

/// The content of each bundle but the system bundle.
struct Contents<'a> {
    wiring: &'a Wiring,
    archives: &'a [(Archive, Origin)],
    release: Release,
}

impl Contents<'_> {
    /// The bundle's `Bundle-ClassPath`, whose entries its fragments may supply, and then each fragment's.
    fn path(&self, bundle: usize) -> NestedPath {
        let mut path =
            NestedPath { origin: self.archives[bundle - 1].1, roots: Vec::new(), ignored: Vec::new() };
        if self.wiring.bundles[bundle].host.is_none() {
            let fragments = &self.wiring.fragments[bundle];
            self.add(&mut path, bundle, fragments);
            fragments.iter().for_each(|&fragment| self.add(&mut path, fragment, &[]));
        }
        path.unsealed()
    }

    fn add(&self, path: &mut NestedPath, part: usize, suppliers: &[usize]) {
        let (archive, before) = (&self.archives[part - 1].0, path.roots.len());
        let entries = &self.wiring.bundles[part].class_path;
        for entry in entries.iter().map(|entry| entry.trim_matches('/')) {
            if matches!(entry, "" | ".") {
                path.roots.push(self.whole(archive));
                continue;
            }
            let holders = [&part].into_iter().chain(suppliers).map(|&holder| &self.archives[holder - 1].0);
            for holder in holders.filter(|_| !entry.split('/').any(|name| name == "..")) {
                match holder.directory(entry) {
                    Some(directory) => path.roots.push(directory),
                    None if !holder.source().contains(entry) => continue,
                    None => match holder.jar(entry, self.release) {
                        Ok(jar) => path.roots.push(Root::versioned(jar, self.release)),
                        Err(cause) => path.drop_jar(holder, entry, cause),
                    },
                }
                break;
            }
        }
        if path.roots.len() == before && (entries.is_empty() || !self.wiring.is_equinox()) {
            path.roots.push(self.whole(archive));
        }
    }

    fn whole(&self, archive: &Archive) -> Root {
        match archive {
            Archive::Packed(_, jar) => Root::versioned(jar.clone(), self.release),
            Archive::Unpacked(..) => Root::plain(archive.source()),
        }
    }
}
