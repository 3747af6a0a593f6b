//! A class that is not found: where it is instead, or which library it is part of.

use std::sync::PoisonError;

use bootlayer_modules::access::ModuleOrUnnamed;
use bootlayer_modules::descriptor::names::package_of;
use bootlayer_modules::finder::ModuleRef;
use bootlayer_modules::loader::{LoaderId, QueryKind};
use bootlayer_modules::source::class_entry;

use super::other_releases::{self, OtherRelease};
use super::{LoadErrors, Neighbours};
use crate::finding::code;
use crate::finding::{Code, Edit, Finding, Severity};
use crate::known::known;
use crate::simulation::copies::ClassCopy;
use crate::simulation::words::module_name;
use crate::text::some_of;

impl LoadErrors<'_, '_> {
    /// The loader of a class in `party` does not find the class of this dotted name.
    pub(super) fn absent(&self, name: &str, party: ModuleOrUnnamed) -> Finding {
        let known = || self.absences.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (name.to_owned(), party);
        if let Some(finding) = known().get(&key) {
            return finding.clone();
        }
        let finding = self.elsewhere(name, party).unwrap_or_else(|| self.nowhere(name)).about(name);
        known().entry(key).or_insert(finding).clone()
    }

    fn elsewhere(&self, name: &str, party: ModuleOrUnnamed) -> Option<Finding> {
        let (simulation, jvm, package) = (self.simulation, self.simulation.jvm(), package_of(name));
        let copy = simulation.copies_of(&class_entry(name), QueryKind::Class).into_iter().next()?;
        let location = simulation.short(copy.at().0.location());
        let unseen = |reason: String| {
            finding(code::CLASS_MISSING, location, format!("{name} is in {location}, {reason}"))
        };
        let is_in_jdk_loader =
            matches!(party, ModuleOrUnnamed::Module(id) if jvm.loader_of(id) < LoaderId::APP);
        Some(match copy {
            ClassCopy::Unresolved(module, ..) => {
                let finding = unresolved(name, module);
                let reader = if let ModuleOrUnnamed::Module(id) = party {
                    Some(jvm.module(id).descriptor())
                } else {
                    None
                };
                match reader.filter(|reader| {
                    !reader.is_automatic()
                        && reader.requires.iter().all(|requires| *requires.name != *module.name())
                }) {
                    Some(_) => {
                        let reads = format!("{}={}", module_name(jvm, party), module.name());
                        Finding { fix: format!("{} --add-reads {reads}", finding.fix), ..finding }
                            .edit(Edit::Add(vec!["--add-reads".into(), reads]))
                    }
                    None => finding,
                }
            }
            ClassCopy::Replaced(module, ..) => {
                unseen(format!("but another module named {} comes first", module.name()))
                    .fix(format!("put {location} first on the module path"))
            }
            ClassCopy::Placed(place) => match jvm
                .boot_layer()
                .configuration
                .packages()
                .owner(package)
                .filter(|_| place.module.is_none())
            {
                Some(owner) => {
                    let owner = jvm.module(owner).name();
                    let cause = format!("{location},{owner}");
                    unseen(format!("but only module {owner} is searched for {package}"))
                        .following_key(code::CLASS_HIDDEN_BY_MODULE, &cause)
                        .fix(format!(
                            "remove that copy, or make it a patch: --patch-module {owner}={location}"
                        ))
                }
                None if place.module.is_none() && place.loader == LoaderId::APP && is_in_jdk_loader => {
                    let reader = module_name(jvm, party);
                    let message = format!(
                        "{reader} is in a loader of the JDK's own, which never looks on the class path"
                    );
                    finding(code::MODULE_NOT_READ, &format!("{reader},{location}"), message)
                        .note(format!("{name} is in {location}"))
                        .fix(format!("add -Xbootclasspath/a:{location} and --add-reads {reader}=ALL-UNNAMED"))
                        .edit(Edit::Add(vec![format!("-Xbootclasspath/a:{location}")]))
                }
                None => unseen(format!(
                    "in the loader '{}', which its user's loader does not ask",
                    jvm.loader(place.loader).name
                ))
                .fix(format!("put {location} in its user's loader, or in one above that")),
            },
        })
    }

    /// The message ends with what is absent, so that a caller who knows can say who uses it.
    fn nowhere(&self, name: &str) -> Finding {
        let (simulation, package) = (self.simulation, package_of(name));
        let (runtime, release, has_package) =
            (simulation.runtime_name(), simulation.release(), self.has_package(package));
        let neighbours = self.neighbours(name);
        let left = known().left_the_jdk.iter().find(|one| name.starts_with(&one.prefix));
        let (code, subject) = match left {
            Some(left) => (code::LIBRARY_MISSING, left.prefix.trim_end_matches('.')),
            None if has_package => (code::CLASS_MISSING, if package.is_empty() { name } else { package }),
            None => (code::LIBRARY_MISSING, self.library_of(name)),
        };
        let absent = |message| finding(code, subject, message);
        let is_left_out = |module: &&str| {
            release.has_modules() && simulation.setup.runtime.modules.iter().all(|one| one.name() != *module)
        };
        if let Neighbours::Renamed(twin, root) = &neighbours {
            let library = simulation.library_at(root, package_of(twin));
            let [old, new] = [twin, name].map(|class| class.split('.').next().unwrap_or_default());
            return absent(format!("{library} has {}, and no jar has {package}", package_of(twin)))
                .fix(format!("use a version of {} that has {package}, or versions of its users that are built for {old} and not {new}", library.name))
                .blaming([root.location()]);
        }
        if let Some(left) = left {
            let what = if has_package { name } else { package };
            return absent(format!("{runtime} no longer has {what}")).fix(&left.successor);
        }
        if let Some((other, root)) = self.in_other_case(name) {
            return absent(format!("{} has {other}, which differs in case from {name}", simulation.brief(root.location())))
                .fix("use one spelling in both; on a disk that ignores case, a renamed class keeps its old file until that is deleted")
                .blaming([root.location()]);
        }
        if let Some(module) = other_releases::module_with(release, name).filter(is_left_out) {
            return absent(format!("this runtime lacks the JDK's module {module}"))
                .fix(format!("add {module} to the --add-modules of jlink, or run on a whole JDK"));
        }
        match (other_releases::with_class(release, name), neighbours) {
            (Some(OtherRelease::Newer(newer)), _) => absent(format!("{runtime} does not yet have {name}"))
                .fix(format!("run on JDK {newer}, or use a build that was made with --release {release}")),
            (Some(OtherRelease::Older(older)), _) => absent(format!("{runtime} no longer has {name}"))
                .fix(format!("use a version of the code that does without it, or run on JDK {older}")),
            (None, Neighbours::InPackage(roots)) if !package.is_empty() && !roots.is_empty() => {
                let holders = some_of(roots.iter().map(|root| simulation.brief(root.location())), 3);
                absent(format!("no jar has {name}"))
                    .note(format!("other classes of its package are in {holders}"))
                    .fix(format!("use the version of {holders} that has it, or add the jar that does"))
            }
            _ => absent(format!(
                "no jar has {}",
                if has_package || package.is_empty() { name } else { package }
            ))
            .fix(format!("add the jar or directory that has {name}")),
        }
    }

    /// Whether a finding for this dotted name says that it is nowhere in the launch.
    pub fn is_nowhere(&self, name: &str) -> bool {
        self.simulation.copies_of(&class_entry(name), QueryKind::Class).is_empty()
    }
}

fn finding(code: Code, subject: &str, message: String) -> Finding {
    Finding::new(code, Severity::Warning, subject, message)
}

/// Code refers to the class `name`, of a module that is not resolved.
pub fn unresolved(name: &str, module: &ModuleRef) -> Finding {
    finding(
        code::MODULE_NOT_READ,
        module.name(),
        format!("{name} is in module {module}, which is not resolved"),
    )
    .marking(module.name(), "")
    .fix_by_adding(["--add-modules", module.name()])
}
