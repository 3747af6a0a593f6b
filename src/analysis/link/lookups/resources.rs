//! Resources and resource bundles: absent, misplaced, or closed by a module.

use bootlayer_modules::access::{Access, ModuleOrUnnamed};
use bootlayer_modules::classfile::access::{ABSTRACT, INTERFACE};
use bootlayer_modules::define::Class;
use bootlayer_modules::loader::{LoaderId, Place, QueryKind};
use bootlayer_modules::source::directory_of;

use super::{Asked, Failure, Lookups, Matters, NULL_POINTER, ResultUse, warning};
use crate::finding::access::withheld;
use crate::finding::{Finding, code};
use crate::simulation::copies::ClassCopy;
use crate::text::file_name;

/// What is known of a resource that is not found.
enum Absence {
    /// It is where it is sought, and out of the caller's reach.
    Hidden(Finding),
    Misplaced(Finding),
    Nowhere(Finding),
}

impl<'j> Lookups<'_, 'j> {
    pub(super) fn resource(
        &self,
        caller: Option<&Class<'j>>,
        asked: &Asked,
        name: &str,
        result: ResultUse,
    ) -> Option<Failure> {
        let (jvm, party) = (self.cx.classes.jvm(), caller.map_or(ModuleOrUnnamed::Unnamed, Class::party));
        let (loader, mut entry, mut module) = (self.loader_asked(caller, asked)?, name.to_owned(), None);
        if let Asked::Class(class) = asked {
            let class = self.cx.classes.get(self.load(caller, class)?);
            // The JDK's own resources are not all described, and `getClass()` can give a subclass of another package.
            (!class.is_the_runtimes() || name.starts_with('/')).then_some(())?;
            (!class.is(ABSTRACT) || name.starts_with('/') || class.is(INTERFACE)).then_some(())?;
            entry = match (name.strip_prefix('/'), directory_of(&class.name)) {
                (Some(absolute), _) => absolute.into(),
                (None, "") => entry,
                (None, directory) => format!("{directory}/{name}"),
            };
            module = class.place.module;
        }
        // Directories, class files and odd names are probes, which jars and directories answer differently.
        let is_plain = entry.trim_start_matches('/').split('/').all(|part| !matches!(part, "" | "." | ".."));
        (is_plain && !entry.ends_with(".class") && !self.is_directory(&entry)).then_some(())?;
        let is_found = match module {
            Some(id) => {
                let package = directory_of(&entry).replace('/', ".");
                let is_open = !jvm.module(id).descriptor().contains(&package)
                    || jvm.grants(ModuleOrUnnamed::Module(id), &package, Access::Open, party);
                is_open && jvm.copies_in(id, &entry).next().is_some()
            }
            None => jvm.find_resource(loader.max(LoaderId::APP), &entry).is_some(),
        };
        (!is_found).then_some(())?;
        let absence = self.absence(&entry, module.into(), party, &format!("the resource {entry}"));
        let (finding, matters) = match (absence, result) {
            (Absence::Hidden(finding), ResultUse::Needed) => (finding, Matters::Always),
            (Absence::Hidden(finding), _) => (finding, Matters::NearOwnCode),
            (Absence::Misplaced(finding) | Absence::Nowhere(finding), ResultUse::Needed) => {
                (finding, Matters::NearOwnCode)
            }
            (Absence::Misplaced(finding), ResultUse::Unknown) => (finding, Matters::InOwnCode),
            (Absence::Misplaced(finding), ResultUse::Tested)
            | (Absence::Nowhere(finding), ResultUse::Unknown) => (finding, Matters::Seldom),
            (Absence::Nowhere(_), ResultUse::Tested) => return None,
        };
        let finding = finding.note("the look-up gives null");
        match result {
            ResultUse::Needed => Failure::throwing(NULL_POINTER, finding, matters),
            _ => Failure::unexpected(None, finding, matters),
        }
    }

    fn is_directory(&self, entry: &str) -> bool {
        let prefix = format!("{entry}/");
        !file_name(entry).contains('.')
            && (self.cx.load_errors.has_package(&entry.replace('/', "."))
                || self.files_named(|_| true).any(|(_, other)| other.starts_with(&prefix)))
    }

    pub(super) fn bundle(&self, caller: Option<&Class<'j>>, name: &str) -> Option<Failure> {
        let (jvm, base) = (self.cx.classes.jvm(), name.replace('.', "/"));
        let (module, loader) = (caller.and_then(|class| class.place.module), self.loader_of(caller));
        let uses = module.iter().flat_map(|&id| &jvm.module(id).descriptor().uses);
        let has_providers =
            uses.into_iter().any(|service| service.ends_with(&format!("{}Provider", file_name(&base))));
        let is_seen = |entry: &str| {
            module.is_some_and(|id| jvm.copies_in(id, entry).next().is_some())
                || jvm.find_resource(loader, entry).is_some()
        };
        // Which locale a run has is not known, so a bundle for any will do.
        let (entry, variant) = (format!("{base}.properties"), format!("{base}_"));
        let mut variants = self
            .files_named(|name| name.ends_with(".properties"))
            .filter(|(_, other)| other.starts_with(&variant));
        let is_class = |suffix| self.load(caller, &format!("{base}{suffix}")).is_some();
        let is_found = is_seen(&entry)
            || variants.any(|(_, other)| is_seen(other))
            || ["", "_en", "_en_US"].into_iter().any(is_class);
        (!is_found && !has_providers).then_some(())?;
        let what = format!("{entry}, which holds the resource bundle {name},");
        let (finding, matters) =
            match self.absence(&entry, ModuleOrUnnamed::Unnamed, ModuleOrUnnamed::Unnamed, &what) {
                Absence::Hidden(finding) | Absence::Misplaced(finding) => (finding, Matters::Always),
                Absence::Nowhere(finding) => (finding, Matters::NearOwnCode),
            };
        Failure::throwing("java.util.MissingResourceException", finding, matters)
    }

    /// `searched` is the one module that `Class.getResource` looks in. Any other look-up asks a loader.
    fn absence(
        &self,
        entry: &str,
        searched: ModuleOrUnnamed,
        caller: ModuleOrUnnamed,
        what: &str,
    ) -> Absence {
        let finding =
            |reason: String| warning(code::RESOURCE_NOT_FOUND, entry, format!("{what} is not found{reason}"));
        if let Some(rest) = entry.strip_prefix('/') {
            let finding = finding(", since a class loader takes no name that starts with a slash".into());
            return Absence::Misplaced(finding.fix(format!("ask for \"{rest}\"")));
        }
        if let Some(copy) = self.cx.simulation.copies_of(entry, QueryKind::Resource).into_iter().next() {
            return Absence::Hidden(self.out_of_reach(copy, entry, searched, caller, &finding));
        }
        let elsewhere = self.files_named(|name| name.eq_ignore_ascii_case(file_name(entry)));
        let shared_end = |other: &str| {
            other
                .bytes()
                .rev()
                .zip(entry.bytes().rev())
                .take_while(|(a, b)| a.eq_ignore_ascii_case(b))
                .count()
        };
        match elsewhere
            .min_by_key(|(root, other)| (!self.own.is_main_root(root), std::cmp::Reverse(shared_end(other))))
        {
            Some((root, other)) => {
                let how = if other.eq_ignore_ascii_case(entry) { ", which differs in case" } else { "" };
                let finding = finding(format!("; {} has it as {other}{how}", self.brief(root)));
                Absence::Misplaced(
                    finding
                        .fix(format!("move it to {entry}, or ask for it where it is"))
                        .blaming([root.location()]),
                )
            }
            None => Absence::Nowhere(
                finding(" in any jar or directory".into())
                    .fix(format!("pack {entry} with the code that asks for it")),
            ),
        }
    }

    fn out_of_reach(
        &self,
        copy: ClassCopy<'_>,
        entry: &str,
        searched: ModuleOrUnnamed,
        caller: ModuleOrUnnamed,
        finding: &dyn Fn(String) -> Finding,
    ) -> Finding {
        let (simulation, jvm, package) =
            (self.cx.simulation, self.cx.classes.jvm(), directory_of(entry).replace('/', "."));
        let (location, brief) = (simulation.short(copy.at().0.location()), self.brief(copy.at().0));
        match (copy, searched) {
            (ClassCopy::Unresolved(module, ..), ModuleOrUnnamed::Unnamed) => {
                finding(format!(", since its module {} is not resolved", module.name())).fix_by_adding(["--add-modules", module.name()])
            }
            (ClassCopy::Placed(Place { module: Some(id), .. }), _) if searched == ModuleOrUnnamed::Module(id) => {
                let closed = withheld(simulation, searched, &package, Access::Open, caller);
                finding(format!(", since {}", closed.message)).fix(closed.fix).edits(closed.edits)
            }
            (_, ModuleOrUnnamed::Module(id)) => {
                let module = jvm.module(id).name();
                finding(format!(": it is in {brief}, and Class.getResource looks only in the module {module}"))
                    .fix(match copy {
                        ClassCopy::Placed(Place { module: None, .. }) => {
                            format!("ask the class loader for it, or add --patch-module {module}={location}")
                        }
                        _ => format!("move it into {module}, or ask a class of the module that has it, and open its package there"),
                    })
            }
            // A loader gives it only if the package is open to all, which no option can do.
            (ClassCopy::Placed(Place { module: Some(id), .. }), _) if jvm.module(id).descriptor().contains(&package) => {
                let module = jvm.module(id).name();
                finding(format!(", since the module {module} does not open {package}"))
                    .fix(format!("write `opens {package};` in the module-info.java of {module}, or ask a class of that module for it"))
            }
            _ => finding(format!(": it is in {brief}, which the loader that is asked does not search"))
                .fix("ask the loader that has it, or put it where the caller's loader looks"),
        }
        .blaming([location])
    }
}
