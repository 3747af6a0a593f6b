//! The finding for a class that can't be loaded or is out of reach, whichever analysis comes across it.
//! Each is a warning until its caller knows better.

mod absent;
mod neighbours;
pub mod other_releases;

use std::sync::{Mutex, OnceLock};

use bootlayer_modules::access::{Access, ModuleOrUnnamed};
use bootlayer_modules::classfile;
use bootlayer_modules::define::{Cause, Class, Classes, Denial, LoadError};
use bootlayer_modules::descriptor::names::package_of;
use bootlayer_modules::loader::LoaderId;
use bootlayer_modules::release::Release;
use bootlayer_modules::source::{Root, class_entry};
use hashbrown::HashMap;

use crate::finding::Severity::Warning;
pub use crate::finding::access::adds_package;
use crate::finding::access::{unread, withheld};
use crate::finding::{Finding, code};
use crate::simulation::Simulation;
use crate::simulation::words::why_unloadable;
pub use absent::unresolved;
pub use neighbours::Neighbours;

const VERSIONS: &str = "META-INF/versions/";
pub const STALE_SIGNATURE: &str =
    "leave META-INF/*.SF, *.RSA, *.DSA and *.EC out when you merge or change jars, or sign the result";

/// The minor version of a class that uses preview features.
pub const PREVIEW: u16 = 0xFFFF;
pub const SOUND_PROVIDER: &str = "make it a public, concrete class of the service's type, with a public \
    constructor without parameters; or remove the declaration";

pub struct LoadErrors<'a, 'j> {
    simulation: &'a Simulation,
    classes: &'a Classes<'j>,
    packages: OnceLock<neighbours::Packages<'j>>,
    /// One absent class is met thousands of times.
    absences: Mutex<HashMap<(String, ModuleOrUnnamed), Finding>>,
}

impl<'a, 'j> LoadErrors<'a, 'j> {
    pub fn new(simulation: &'a Simulation, classes: &'a Classes<'j>) -> Self {
        Self { simulation, classes, packages: OnceLock::new(), absences: Mutex::default() }
    }

    /// The cause of a failure to load a class that code in `user` refers to.
    pub fn unloadable(&self, error: &LoadError, user: ModuleOrUnnamed) -> Finding {
        let location = self.simulation.short(error.location.as_deref().unwrap_or_default());
        let reason = || why_unloadable(self.simulation, error).unwrap_or_default();
        let finding =
            |code, subject: &str| Finding::new(code, Warning, subject, reason()).about(&error.class);
        let of_supertype = |code, id| {
            let name = self.classes.get(id).dotted_name();
            finding(code, &name)
                .fix(format!("use the version of {name} that {location} was compiled against"))
        };
        let party = error.home.map_or(user, |(_, module)| module.into());
        match error.cause {
            Cause::NotFound => self.absent(&error.class, party),
            Cause::MissingSupertype(ref name) => self.absent(name, party).note(reason()),
            Cause::Inaccessible(id, Denial::NotPublic) => of_supertype(code::ACCESS_DENIED, id),
            Cause::Inaccessible(id, denial) => self.denied(party, self.classes.get(id), denial),
            Cause::Incompatible(id) => of_supertype(code::INCOMPATIBLE_CHANGE, id),
            Cause::Version => {
                let (entry, jvm) = (class_entry(&error.class), self.simulation.jvm());
                let place = error.home.and_then(|(loader, _)| jvm.find_class_file(loader, &entry));
                let version = place.and_then(|place| classfile::version(&place.read(&entry).ok()?));
                too_new(self.simulation, location, &entry, version.unwrap_or_default())
            }
            Cause::SplitPackage(_) => finding(code::SEALED_PACKAGE_SPLIT, package_of(&error.class))
                .fix("keep the package in one jar"),
            Cause::Prohibited => finding(code::PROHIBITED_PACKAGE, location).fix("rename the package"),
            Cause::Unreadable(_) => {
                let file = format!("{location}/{}", class_entry(&error.class));
                match self.simulation.setup.files.is_denied(&file) {
                    true => unreadable(&file),
                    false if error.is_bad_signature() => finding(code::INVALID_JAR, location).fix(STALE_SIGNATURE),
                    false => finding(code::INVALID_JAR, location).fix(format!("replace {location} with an undamaged copy")),
                }
            }
            Cause::WrongName(ref declared) => finding(code::CLASS_NOT_LOADABLE, &error.class)
                .fix(format!("move the file to {}, and use that name", class_entry(declared))),
            Cause::Circular => finding(code::CLASS_NOT_LOADABLE, &error.class)
                .fix("use versions of the class and its supertypes that were compiled together"),
            Cause::Format => finding(code::CLASS_NOT_LOADABLE, &error.class).fix(format!(
                "replace {location} with an undamaged copy; a build damages class files if it filters them as text"
            )),
        }
    }

    /// Code in `party` has no access to `class`.
    pub fn denied(&self, party: ModuleOrUnnamed, class: &Class<'j>, denial: Denial) -> Finding {
        let (jvm, name) = (self.simulation.jvm(), class.dotted_name());
        let export = || withheld(self.simulation, class.party(), &class.package, Access::Export, party);
        match denial {
            Denial::NotPublic => {
                let location = self.simulation.short(class.place.root.location());
                Finding::new(
                    code::ACCESS_DENIED,
                    Warning,
                    &name,
                    format!("{name} in {location} is not public"),
                )
                .about(name)
                .fix(format!("use the version of {location} that its user was compiled against"))
            }
            Denial::NotExported => match class.place.module {
                Some(id) if adds_package(&jvm.module(id).reference, &class.package) => {
                    Finding { code: code::PATCH_PACKAGE_NOT_EXPORTED, ..export() }
                }
                _ => export(),
            },
            Denial::NotRead if jvm.grants(class.party(), &class.package, Access::Export, party) => {
                unread(self.simulation, party, class.party())
            }
            Denial::NotRead => {
                let (finding, export) = (unread(self.simulation, party, class.party()), export());
                let fix = format!("{}; and {}", finding.fix, export.fix);
                finding.fix(fix).edits(export.edits).note(export.message)
            }
        }
    }
}

/// The entries for newer JDKs that a jar's loader passes over though this release could use them, each with the name
/// that it stands in for.
pub fn ignored_overlays<'r>(
    simulation: &Simulation,
    loader: LoaderId,
    root: &'r Root,
) -> impl Iterator<Item = (&'r str, &'r str)> + use<'r> {
    let (jar, release) = (root.source.as_jar().filter(|_| root.overlays().is_empty()), simulation.release());
    let is_marked = jar
        .and_then(|jar| jar.attribute("Multi-Release"))
        .is_some_and(|value| value.eq_ignore_ascii_case("true"));
    let entries = jar
        .filter(|_| !is_marked || loader == LoaderId::BOOT)
        .into_iter()
        .flat_map(|jar| jar.names_under(VERSIONS));
    entries.filter_map(move |entry| {
        let (version, base) = entry[VERSIONS.len()..].split_once('/')?;
        let is_usable = version.parse().is_ok_and(|version: u16| (9..=release.0).contains(&version));
        (is_usable && base.ends_with(".class")).then_some((entry, base))
    })
}

/// The finding for a jar whose `entry` under `META-INF/versions` is not used.
pub fn overlays_ignored(simulation: &Simulation, loader: LoaderId, root: &Root, entry: &str) -> Finding {
    let (reason, fix) = match loader {
        LoaderId::BOOT => ("the boot class path ignores them", "move the jar to the class path"),
        _ => (
            "its manifest lacks `Multi-Release: true`",
            "add `Multi-Release: true` to the manifest; merging jars often drops it",
        ),
    };
    let name = simulation.short(root.location());
    let message = format!("{name} has classes for newer JDKs, but {reason}");
    Finding::new(code::ENTRY_IGNORED, Warning, format!("{name},versions"), message)
        .note(format!("such as {entry}"))
        .fix(fix)
        .blaming([name])
}

pub fn too_new(simulation: &Simulation, location: &str, entry: &str, (major, minor): (u16, u16)) -> Finding {
    let (release, needed) = (simulation.release(), Release(major.saturating_sub(Release(0).class_version())));
    let features = if minor == PREVIEW { "the preview features of " } else { "" };
    let message = format!(
        "{location} is compiled for {features}JDK {needed}, and this is {}",
        simulation.runtime_name()
    );
    let finding = Finding::new(code::CLASS_VERSION_TOO_NEW, Warning, location, message)
        .note(format!("{entry} has class file version {major}.{minor}"))
        .blaming([location]);
    if needed == release {
        finding.fix_by_adding(["--enable-preview"])
    } else {
        finding.fix(format!("run it on JDK {needed}, or use a build made with --release {release}"))
    }
}

pub fn unreadable(path: &str) -> Finding {
    Finding::new(code::PATH_UNREADABLE, Warning, path, format!("this user has no permission to read {path}"))
        .note("a JVM that this user starts can't read it either, and nothing in it was checked")
        .fix("give read permission, or run bootlayer as the user who starts the JVM")
}
