//! Why modules can't be read or resolved together. Absent ones are in `lost_modules`, and shared packages in `splits`.

use std::path::Path;

use bootlayer_modules::boot::PATH_SEPARATOR;
use bootlayer_modules::descriptor::names::package_of;
use bootlayer_modules::descriptor::{Obstacle, Underivable};
use bootlayer_modules::fault::{Fault, Flaw};
use bootlayer_modules::finder::ModuleRef;
use bootlayer_modules::origin::Origin;

use super::{Context, options};
use crate::finding::Severity::Error;
use crate::finding::{Code, Edit, Finding, code};
use crate::launch::OptionKind;
use crate::text::some_of;

pub(super) fn check(cx: &Context<'_, '_>, found: &mut Vec<Finding>) {
    let faults = cx.simulation.boot.faults.iter();
    found.extend(faults.filter_map(|fault| Some(cx.thrown(explain(cx, fault)?, fault))));
}

impl Context<'_, '_> {
    /// Records what the JVM throws for a finding, so that a pasted error can be matched to it.
    pub(super) fn thrown(&self, finding: Finding, fault: &Fault) -> Finding {
        let thrown = fault.throwable(self.simulation.release());
        let origin = if finding.origin == Origin::default() { fault.origin() } else { finding.origin };
        finding.at(origin).throwing(thrown.exception).detail("jvm_message", thrown.message)
    }
}

fn explain(cx: &Context<'_, '_>, fault: &Fault) -> Option<Finding> {
    let message = fault.throwable(cx.simulation.release()).message;
    let at = |module: &ModuleRef| cx.short(module.location());
    let error = |code, subject: &str, message: String| Finding::new(code, Error, subject, message);
    Some(match fault {
        Fault::NotFound { .. } | Fault::TwoSuppliers { .. } | Fault::SplitPackage { .. } => return None,
        Fault::BadOption { origin, .. } => bad_option(cx, *origin, message),
        Fault::PatchedTwice { module, origin } => {
            let setting = cx.launch.setting(*origin)?;
            let paths = setting.value.split_once('=')?.1;
            error(code::OPTION_REJECTED, &options::subject(setting), message)
                .fix(format!("give all paths to one option, with {PATH_SEPARATOR} between them"))
                .edits([cx.patching(module, paths), Edit::Replace(*origin, Vec::new())])
        }
        Fault::BadPatch { path, cause, .. } => {
            let name = cx.short(path);
            let finding =
                error(code::INVALID_JAR, &name, format!("the patch {name} is not a jar: {}", cause.message));
            finding.marking(name, "").fix("name a jar, or the directory at the root of the packages")
        }
        Fault::BadModule { path, flaw, origin } => bad_module(cx, path, flaw, *origin),
        Fault::TwoVersions { directory, first, second } => {
            let older =
                if natural_key(first.file_name()) < natural_key(second.file_name()) { first } else { second };
            let mut names = [first.file_name(), second.file_name()];
            names.sort_unstable();
            let message = format!(
                "{} holds two modules named {first}: {} and {}",
                directory.display(),
                names[0],
                names[1]
            );
            let finding = error(code::DUPLICATE_MODULE, &format!("{first},{}", at(older)), message)
                .marking(directory.to_string_lossy(), "");
            finding
                .fix(format!("remove one of them, such as {}", older.file_name()))
                .edits(cx.without_module(older.location().as_ref()))
        }
        Fault::Cycle(modules) => {
            let mut names: Vec<&str> = modules.iter().map(|module| module.name()).collect();
            let cycle = [&names[..], &names[..1]].concat().join(" -> ");
            names.sort_unstable();
            let finding =
                error(code::MODULE_CYCLE, &names.join(","), format!("modules require one another: {cycle}"));
            finding
                .note(format!("they are {}", some_of(modules.iter().map(|module| at(module)), 6)))
                .fix("remove one of these requires clauses; a service, or --add-reads, can stand in for it")
        }
        Fault::Hash { module, recorder, .. } => {
            let message =
                format!("{} is not the {module} that {recorder} was tied to by its hash", at(module));
            error(code::MODULE_NOT_REPLACEABLE, module.name(), message)
                .fix(format!("use the original, and change its classes with --patch-module {module}=..."))
        }
        Fault::BootModuleReplaced(module) => {
            let message =
                format!("{module} belongs to the boot loader, so it can't come from {}", at(module));
            error(code::MODULE_NOT_REPLACEABLE, module.name(), message).fix(format!(
                "use a runtime that has it, and change its classes with --patch-module {module}=..."
            ))
        }
        Fault::Platform { module, .. } => {
            error(code::INVALID_MODULE, &at(module), message).fix("use the build for this platform")
        }
        Fault::SameName { reader, name } => {
            let finding = error(
                code::DUPLICATE_MODULE,
                name,
                format!("{reader} reads two modules named {name}, in different layers"),
            );
            finding.fix(format!(
                "keep {name} in one layer only; an automatic module reads every module of every parent"
            ))
        }
        Fault::UnreadableService { module, clause, service } => {
            unreadable_service(cx, module, clause, service)
        }
        Fault::ProhibitedPackage { package, module, .. } => {
            let source = module
                .roots()
                .find(|root| !super::splits::files_in(root, package).is_empty())
                .unwrap_or(&module.root);
            let message = format!(
                "{} gives module {module} the package {package}, which only the JDK may have",
                cx.short(source.location())
            );
            error(code::PROHIBITED_PACKAGE, &format!("{module},{package}"), message)
                .fix("rename the package, or put it in a JDK module with --patch-module")
        }
    })
}

/// Sorts `lib-9` before `lib-10`.
fn natural_key(name: &str) -> Vec<u64> {
    name.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

fn bad_option(cx: &Context<'_, '_>, origin: Origin, message: String) -> Finding {
    let setting = cx.launch.setting(origin);
    let finding = Finding::new(
        code::OPTION_REJECTED,
        Error,
        setting.map(options::subject).unwrap_or_default(),
        &message,
    );
    let Some(setting) = setting else { return finding };
    match (setting.meaning, setting.value.split_once('=')) {
        (OptionKind::PatchModule, _) => finding.fix("write --patch-module MODULE=PATH"),
        (OptionKind::AddReads, _) => {
            finding.fix("write --add-reads MODULE=OTHER, where OTHER may be ALL-UNNAMED")
        }
        (_, None) if setting.value.contains('/') && cx.launch.boot.main_module.is_none() => {
            finding.at(origin).fix_by_replacing(setting.with_value(&format!("{}=ALL-UNNAMED", setting.value)))
        }
        _ => finding
            .fix(format!("write {} MODULE/PACKAGE=TARGET, where TARGET may be ALL-UNNAMED", setting.flag())),
    }
}

pub(super) fn code_of(flaw: &Flaw) -> Code {
    match flaw {
        Flaw::Automatic(Underivable { obstacle: Obstacle::FileName | Obstacle::StatedName, .. }) => {
            code::INVALID_MODULE_NAME
        }
        Flaw::NotAZip(_) | Flaw::Unreadable(_) => code::INVALID_JAR,
        _ => code::INVALID_MODULE,
    }
}

fn bad_module(cx: &Context<'_, '_>, path: &Path, flaw: &Flaw, origin: Origin) -> Finding {
    let name = cx.short(path);
    let reason = flaw.cause().map_or("", |cause| cause.message.as_str());
    let finding = |reason: &str| {
        Finding::new(code_of(flaw), Error, &name, format!("{name} can't be a module: {reason}"))
            .marking(path.to_string_lossy(), "")
    };
    match flaw {
        Flaw::UnknownFormat => {
            finding("its name does not end in .jar").fix("rename it, or take it off the module path")
        }
        Flaw::Jmod => finding("a jmod is for jlink and javac only")
            .fix("use its jar, or link it into the runtime with jlink"),
        Flaw::NotAZip(_) | Flaw::Unreadable(_) => finding(reason).fix("replace it with an undamaged copy"),
        Flaw::DescriptorVersion(_) => {
            let message = format!("the descriptor in {name} is compiled for a newer JDK: {reason}");
            let mut finding = finding(reason)
                .fix(format!("run a newer JDK, or compile with --release {}", cx.simulation.release()));
            (finding.code, finding.message) = (code::CLASS_VERSION_TOO_NEW, message);
            finding
        }
        Flaw::Descriptor(_) => {
            finding(reason).fix("make its module-info.class agree with its content, and build it again")
        }
        Flaw::Automatic(Underivable { obstacle, .. }) => {
            let own_fix = match obstacle {
                Obstacle::StatedName => "correct Automatic-Module-Name in its manifest",
                Obstacle::FileName => "rename the file, or give it an Automatic-Module-Name",
                Obstacle::TopLevelClass => "remove that class or give it a package",
                Obstacle::ServiceFile => "correct its files under META-INF/services",
                Obstacle::EntryName => "run a newer JDK",
            };
            let finding = finding(reason).fix(format!(
                "{own_fix}; or move it to the class path, which will do unless a module requires it"
            ));
            let is_jar = cx
                .launch
                .target
                .as_ref()
                .is_some_and(|target| matches!(target.value, crate::launch::Target::Jar { .. }));
            let can_move = cx.means(origin, OptionKind::ModulePath) && !is_jar;
            let edits = cx
                .without_module(path)
                .into_iter()
                .chain([Edit::Append(OptionKind::ClassPath, path.to_string_lossy().into())]);
            finding.edits(edits.filter(|_| can_move))
        }
    }
}

fn unreadable_service(cx: &Context<'_, '_>, module: &ModuleRef, clause: &str, service: &str) -> Finding {
    let package = package_of(service);
    let message = format!("{module} {clause} {service}, but reads no module that exports {package} to it");
    let finding = Finding::new(code::MODULE_NOT_READ, Error, format!("{module},{service}"), message);
    let is_absent = |name: &str| cx.jvm.modules().all(|other| other.name() != name);
    let holder =
        cx.simulation.boot.unlimited.modules().iter().find(|other| other.descriptor.contains(package));
    let lost =
        module.descriptor.requires.iter().find(|requires| !requires.is_static && is_absent(&requires.name));
    match (holder, lost) {
        (Some(holder), _) if is_absent(holder.name()) && module.descriptor.requires.iter().any(|one| one.is_static && *one.name == *holder.name()) => {
            finding.note(format!("it has `requires static {holder}`, which resolves nothing")).fix_by_adding(["--add-modules", holder.name()])
        }
        (_, Some(lost)) => finding.following_key(code::MODULE_NOT_FOUND, &lost.name).fix(format!("provide {}", lost.name)),
        (Some(holder), _) => finding.fix(format!("{module} must require {holder}, and that must export {package}; options come too late for this check")),
        (None, _) => finding.fix(format!("put the module that has {package} on the module path, and require it")),
    }
}
