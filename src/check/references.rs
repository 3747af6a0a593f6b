//! Findings for a class that the main class or a patch needs, and can't have.

use bootlayer_modules::access::{Access, Party};
use bootlayer_modules::classfile;
use bootlayer_modules::define::{Cause, Class, Denial, LoadError};
use bootlayer_modules::descriptor::names::package_of;
use bootlayer_modules::finder::ModuleRef;
use bootlayer_modules::loader::{LoaderId, Query, QueryKind};
use bootlayer_modules::source::class_entry;

use super::Context;
use crate::copies::Sighting;
use crate::finding::Severity::Warning;
use crate::finding::access::{unread, withheld};
use crate::finding::{Edit, Finding, code};
use crate::link::LinkCause;
use crate::report::resolve::party_name;
use crate::report::which::explain;

/// The cause of a failure to load a class, which `user` refers to unless it is the main class.
pub(super) fn unloadable(cx: &Context<'_>, user: Option<&Class<'_>>, error: &LoadError) -> Finding {
    let location = cx.short(error.location.as_deref().unwrap_or_default());
    let reason = explain(cx.simulation, error).unwrap_or_default();
    let at_fault: Party = error.home.and_then(|(_, module)| module).into();
    let finding = |code, subject: &str, fix: &str| Finding::new(code, Warning, subject, &reason).fix(fix);
    match &error.cause {
        Cause::NotFound => absent(
            cx,
            &user.map(Class::dotted_name).unwrap_or_default(),
            user.map_or(Party::Unnamed, Class::party),
            &error.class,
        ),
        Cause::MissingSupertype(name) => absent(cx, &error.class, at_fault, name),
        Cause::Inaccessible(supertype, denial) => {
            denied(cx, &error.class, at_fault, cx.classes.get(*supertype), *denial)
        }
        Cause::Version => {
            let entry = class_entry(&error.class);
            let place =
                Query::with(&entry, QueryKind::Class, |query| cx.jvm.find(error.home?.0, query, &mut ()));
            let version = place.and_then(|place| classfile::version(&place.read(&entry).ok()?));
            super::entries::too_new(cx, &location, &entry, version.unwrap_or_default())
        }
        Cause::SplitPackage(_) => {
            finding(code::SEALED_PACKAGE_SPLIT, package_of(&error.class), "keep the package in one jar")
        }
        Cause::Prohibited => finding(code::PROHIBITED_PACKAGE, &location, "rename the package"),
        Cause::Unreadable(_) => {
            let file = format!("{location}/{}", class_entry(&error.class));
            finding(
                code::INVALID_JAR,
                if cx.files.is_denied(&file) { &file } else { &location },
                "build or fetch it again",
            )
        }
        Cause::Format | Cause::WrongName(_) | Cause::Circular | Cause::Incompatible(_) => finding(
            code::CLASS_NOT_LOADABLE,
            &error.class,
            "compile it again, against the jars that it runs with",
        ),
    }
}

/// The finding for a reference of `user` to a class that it can't load or has no access to.
pub(super) fn of_breakage(cx: &Context<'_>, user: &Class<'_>, breakage: &LinkCause) -> Option<Finding> {
    match breakage {
        LinkCause::Unloadable(error) => Some(unloadable(cx, Some(user), error)),
        LinkCause::ClassDenied(class, denial) => {
            Some(denied(cx, &user.dotted_name(), user.party(), cx.classes.get(*class), *denial))
        }
        _ => None,
    }
}

/// `user`, a class of `party`, has no access to `class`.
fn denied(cx: &Context<'_>, user: &str, party: Party, class: &Class<'_>, denial: Denial) -> Finding {
    let name = class.dotted_name();
    let finding = match denial {
        Denial::NotPublic => {
            let message = format!("{user} uses {name}, which is not public");
            return Finding::new(code::CLASS_NOT_LOADABLE, Warning, &name, message)
                .fix("compile it again, against the jars that it runs with");
        }
        Denial::NotRead => unread(cx.jvm, party, class.party()),
        Denial::NotExported => {
            let is_added = class
                .place
                .module
                .is_some_and(|id| super::patch::adds_package(&cx.jvm.module(id).reference, &class.package));
            let finding = withheld(cx.jvm, class.party(), &class.package, Access::Export, party);
            if is_added { Finding { code: code::PATCH_PACKAGE_NOT_EXPORTED, ..finding } } else { finding }
        }
    };
    finding.note(format!("{user} uses {name}"))
}

/// The loader of `user`, a class of `party`, does not find the class `name`.
fn absent(cx: &Context<'_>, user: &str, party: Party, name: &str) -> Finding {
    let reader = party_name(cx.jvm, party);
    let uses = format!("{user} uses {name}");
    let sighting = Query::with(&class_entry(name), QueryKind::Class, |query| cx.simulation.sightings(query))
        .into_iter()
        .next();
    let missing = Finding::new(
        code::CLASS_NOT_LOADABLE,
        Warning,
        name,
        format!("{uses}, which its loader does not find"),
    );
    match sighting {
        Some(Sighting::Unresolved(module, ..)) => unresolved(user, name, module),
        Some(Sighting::Placed(place)) if place.module.is_none() => {
            let location = cx.short(place.root.location());
            if let Some(subject) = super::conflicts::hidden_subject(cx, place.root, name) {
                return missing
                    .following_key(code::CLASS_HIDDEN_BY_MODULE, &subject)
                    .fix(format!("make {location} a patch of that module"));
            }
            let message =
                format!("{reader} is in a loader of the JDK's own, which never looks on the class path");
            let finding =
                Finding::new(code::MODULE_NOT_READ, Warning, format!("{reader},{location}"), message)
                    .note(format!("{uses}, which is in {location}"));
            let edit = (place.loader == LoaderId::APP)
                .then(|| Edit::Add(vec![format!("-Xbootclasspath/a:{location}")]));
            finding
                .fix(format!("add -Xbootclasspath/a:{location} and --add-reads {reader}=ALL-UNNAMED"))
                .edits(edit)
        }
        Some(other) => missing
            .note(format!("{} has it", cx.short(other.at().0.location())))
            .fix(format!("`bootlayer which {name}` shows what hides it")),
        None => missing.fix(format!("put the jar that has {name} on the path")),
    }
}

/// The class `user` refers to the class `name`, of a module that is not resolved.
pub(super) fn unresolved(user: &str, name: &str, module: &ModuleRef) -> Finding {
    let finding = Finding::new(
        code::MODULE_NOT_READ,
        Warning,
        module.name(),
        format!("module {module} is used, but not resolved"),
    );
    finding
        .marking(module.name(), "")
        .note(format!("{user} uses {name}"))
        .fix_by_adding(["--add-modules", module.name()])
}
