//! A class that is not found: where it is instead, or which library it is part of.

use std::sync::PoisonError;

use bootlayer_modules::access::ModuleOrUnnamed;
use bootlayer_modules::descriptor::names::package_of;
use bootlayer_modules::finder::ModuleRef;
use bootlayer_modules::loader::{LoaderId, QueryKind};
use bootlayer_modules::parallel;
use bootlayer_modules::source::{class_entry, directory_of};
use hashbrown::HashMap;

use super::LoadErrors;
use crate::finding::code;
use crate::finding::{Code, Edit, Finding, Severity};
use crate::simulation::copies::ClassCopy;
use crate::simulation::words::module_name;

/// Packages that many libraries share, so that the next name tells them apart.
const UMBRELLAS: [&str; 22] = [
    "com",
    "com.fasterxml",
    "com.github",
    "com.google",
    "com.sun",
    "io",
    "io.github",
    "jakarta",
    "java",
    "javax",
    "javax.xml",
    "jdk",
    "net",
    "net.sf",
    "org",
    "org.apache",
    "org.apache.commons",
    "org.codehaus",
    "org.eclipse",
    "org.glassfish",
    "org.jboss",
    "sun",
];

/// What JDKs once had, and what replaces it.
const REMOVED: [(&str, &str); 10] = [
    ("javax.xml.bind.", "jakarta.xml.bind:jakarta.xml.bind-api 2.3, with org.glassfish.jaxb:jaxb-runtime"),
    ("javax.xml.ws.", "jakarta.xml.ws:jakarta.xml.ws-api 2.3"),
    ("javax.xml.soap.", "jakarta.xml.soap:jakarta.xml.soap-api 1.4"),
    ("javax.jws.", "jakarta.jws:jakarta.jws-api 2.1"),
    ("javax.activation.", "com.sun.activation:jakarta.activation 1.2"),
    ("org.omg.", "org.glassfish.corba:glassfish-corba-omgapi"),
    ("javafx.", "OpenJFX"),
    ("jdk.nashorn.", "org.openjdk.nashorn:nashorn-core"),
    ("sun.misc.BASE64", "java.util.Base64, by a change to the code"),
    ("sun.misc.Cleaner", "java.lang.ref.Cleaner, by a change to the code"),
];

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

    fn nowhere(&self, name: &str) -> Finding {
        let (package, runtime) = (package_of(name), self.simulation.runtime_name());
        if let Some((start, successor)) = REMOVED.iter().find(|(start, _)| name.starts_with(start)) {
            let library = start.trim_end_matches('.');
            return finding(
                code::LIBRARY_MISSING,
                library,
                format!("{name} is not part of {runtime}, though it was of older JDKs"),
            )
            .fix(format!("use {successor}"));
        }
        if self.has_package(package) {
            let is_jdk = self
                .simulation
                .setup
                .runtime
                .modules
                .iter()
                .any(|module| module.descriptor.contains(package));
            let fix = if is_jdk {
                format!("use a build of its user for {runtime}")
            } else if package.is_empty() {
                "add the jar or directory that has it".to_owned()
            } else {
                format!(
                    "add the jar that has it, or use the version of {package} that its user was compiled against"
                )
            };
            let subject = if package.is_empty() { name } else { package };
            return finding(
                code::CLASS_MISSING,
                subject,
                format!("{name} is not in the launch, though other classes of its package are"),
            )
            .fix(fix);
        }
        let library = self.library_of(name);
        finding(
            code::LIBRARY_MISSING,
            library,
            format!("the launch does not have {library}, which code uses"),
        )
        .fix(format!("add the jar that has {name}"))
    }

    /// The part of an absent class's dotted name that stands for its library, such as `org.slf4j`.
    pub fn library_of<'n>(&self, name: &'n str) -> &'n str {
        let (package, packages) = (package_of(name), self.packages());
        let mut prefixes = package.match_indices('.').map(|(at, _)| &package[..at]);
        let is_shared =
            |prefix: &str| UMBRELLAS.contains(&prefix) || prefix.len() == 2 || packages.contains_key(prefix);
        prefixes.find(|prefix| !is_shared(prefix)).unwrap_or(if package.is_empty() { name } else { package })
    }

    /// Whether a loader of the launch has a class of this dotted package.
    pub fn has_package(&self, package: &str) -> bool {
        self.packages().get(package) == Some(&true)
    }

    fn packages(&self) -> &HashMap<String, bool> {
        // Listing them runs on the thread pool, where waiting on the cell could wait on this very thread.
        self.packages.get().unwrap_or_else(|| {
            let listed = self.list_packages();
            self.packages.get_or_init(|| listed)
        })
    }

    fn list_packages(&self) -> HashMap<String, bool> {
        let (jvm, mut packages) = (self.simulation.jvm(), HashMap::new());
        let mut add = |package: &str| {
            if packages.insert(package.to_owned(), true).is_none() {
                package
                    .match_indices('.')
                    .for_each(|(at, _)| _ = packages.entry_ref(&package[..at]).or_insert(false));
            }
        };
        jvm.modules().flat_map(|module| &module.descriptor().packages).for_each(|package| add(package));
        let of_roots = parallel::map(&jvm.roots_to_link(), |(_, root)| {
            let names = root.names();
            let mut directories: Vec<_> =
                names.iter().filter(|name| name.ends_with(".class")).map(|name| directory_of(name)).collect();
            directories.dedup();
            directories.into_iter().map(|directory| directory.replace('/', ".")).collect::<Vec<_>>()
        });
        of_roots.iter().flatten().for_each(|package| add(package));
        packages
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
