//! Why the main class, or what runs before it, does not start.

use crate::analysis::link::broken_references;
use bootlayer_modules::boot::PATH_SEPARATOR;
use bootlayer_modules::classfile::access::STATIC;
use bootlayer_modules::define::{Cause, ClassId};
use bootlayer_modules::descriptor::Descriptor;
use bootlayer_modules::loader::LoaderId;
use bootlayer_modules::origin::Origin;
use bootlayer_modules::source::class_entry;

use super::Context;
use super::inventory::ListedRoot;
use super::lost_main_class::Main;
use crate::finding::Severity::{Error, Note, Warning};
use crate::finding::{Edit, Finding, code};
use crate::launch::OptionKind;
use bootlayer_modules::start::{MainMethodFlaw, StartError, StartFailure};

pub(super) fn check(cx: &Context<'_, '_>, found: &mut Vec<Finding>) {
    hooks(cx, found);
    found.extend(handed_over(cx));
    let StartError { message, kind } = match cx.simulation.start(cx.classes) {
        Ok(main) => return found.extend(main.iter().flat_map(|main| forbidden_uses(cx, main.class))),
        Err(error) => error,
    };
    let origin = cx.launch.target_origin();
    let Some(setting) = cx.launch.setting(origin) else { return };
    let main = Main { cx, origin, setting };
    let (is_in_doubt, first) = (cx.simulation.is_in_doubt(&kind), found.len());
    let error = |code, name: &str, message: String| Finding::new(code, Error, name, message).at(origin);
    let finding = match kind {
        StartFailure::NoMainClass(_) if cx.launch.refusals.iter().any(|refusal| refusal.origin == origin) => {
            return;
        }
        StartFailure::NoMainClass(reason) => {
            main.unnamed(error(code::MAIN_CLASS_NOT_FOUND, &setting.value, reason))
        }
        StartFailure::NotInModule(name) => main.not_found(&name),
        StartFailure::Unloadable(name, error)
            if error.class == name && matches!(error.cause, Cause::NotFound | Cause::WrongName(_)) =>
        {
            main.not_found(&name)
        }
        StartFailure::Unloadable(name, failure) => {
            let finding = error(
                code::MAIN_CLASS_UNUSABLE,
                &name,
                format!("the main class {name} can't be loaded: {}", failure.throwable),
            );
            let cause = super::references::unloadable(cx, None, &failure).at_least(origin);
            let finding = finding.following(&cause).fix(&cause.fix);
            found.push(cause);
            finding
        }
        StartFailure::Unlinkable(id, failure) => {
            let (name, holder) = (cx.classes.get(id).dotted_name(), cx.classes.get(failure.class));
            let finding = error(
                code::MAIN_CLASS_UNUSABLE,
                &name,
                format!("the main class {name} can't be linked: {}", failure.throwable),
            );
            let method = failure.method.split('(').next().unwrap_or_default();
            let finding = finding.note(format!(
                "checking {}.{method} needs it, even if that method never runs",
                holder.dotted_name()
            ));
            match failure
                .load_error
                .map(|error| super::references::unloadable(cx, Some(holder), &error).at_least(origin))
            {
                Some(cause) => {
                    let finding = finding.following(&cause).fix(&cause.fix);
                    found.push(cause);
                    finding
                }
                None => finding.fix("run it with the jars that it was compiled against"),
            }
        }
        StartFailure::NoMainMethod(id, flaw) => {
            let name = cx.classes.get(id).dotted_name();
            let finding = error(code::MAIN_CLASS_UNUSABLE, &name, flaw.headline(&name));
            match flaw {
                MainMethodFlaw::NoJavaFx => with_javafx(cx, finding),
                _ => finding.fix("declare public static void main(String[] args)"),
            }
        }
    };
    found.push(finding.detail("jvm_message", message));
    found[first..].iter_mut().filter(|_| is_in_doubt).for_each(doubt);
}

/// The launcher takes JavaFX only as modules of the boot layer.
fn with_javafx(cx: &Context<'_, '_>, finding: Finding) -> Finding {
    let module_of = |listed: &ListedRoot<'_>| {
        let descriptor =
            Descriptor::read(&listed.root.read("module-info.class").ok()?, cx.simulation.release(), None)
                .ok()?;
        (listed.module.is_none() && descriptor.name.starts_with("javafx."))
            .then(|| (descriptor.name.to_string(), cx.short(listed.location())))
    };
    let (modules, jars): (Vec<_>, Vec<_>) = cx.inventory.own().filter_map(module_of).unzip();
    if !modules.iter().any(|name| name == "javafx.graphics") {
        let fix = "put JavaFX on the module path and add --add-modules javafx.controls, or start a main class that does not extend Application and calls Application.launch";
        return finding.fix(fix);
    }
    let (path, modules) = (jars.join(&PATH_SEPARATOR.to_string()), modules.join(","));
    finding
        .note("JavaFX is on the class path, and the launcher takes it only as modules")
        .fix(format!("put it on the module path: --module-path {path} --add-modules {modules}"))
        .blaming(jars.iter().map(String::as_str))
        .edits(jars.iter().map(|jar| Edit::Append(OptionKind::ModulePath, jar.clone())))
        .edit(Edit::Add(vec!["--add-modules".into(), modules]))
}

/// A class that code before `main` may supply is no error, and a fix for it could break a launch that works.
fn doubt(finding: &mut Finding) {
    finding.severity = Warning;
    finding.edits.clear();
    finding.notes.push("the launch starts if its agent or system class loader supplies or rewrites the class; their code is not simulated".into());
}

impl Finding {
    /// Points at an option, unless it points somewhere already.
    fn at_least(self, origin: Origin) -> Self {
        if self.origin == Origin::default() { self.at(origin) } else { self }
    }
}

/// Spring Boot's or Layrry's launcher starts, and then loads the application's own main class.
fn handed_over(cx: &Context<'_, '_>) -> Option<Finding> {
    let (loader, name) = cx.simulation.application_main()?;
    let origin = cx.launch.target_origin();
    let error = match cx.classes.for_name(loader, &name) {
        Ok(found) => return without_main(cx, found.class?).map(|finding| finding.at(origin)),
        Err(error) => error,
    };
    let mut finding = match error.cause {
        Cause::NotFound => {
            let message = format!(
                "the application's main class {name} is not found by the loader {}",
                cx.jvm.loader(loader).name
            );
            let entry = format!("-INF/classes/{}", class_entry(&name));
            let mut jars =
                cx.inventory.own().filter(|listed| listed.loader == LoaderId::APP && listed.jar().is_some());
            let finding = Finding::new(code::MAIN_CLASS_NOT_FOUND, Error, &name, message);
            match jars.any(|listed| listed.names.iter().any(|name| name.ends_with(&entry))) {
                true => finding
                    .note("the archive has the class, and no entry for its `classes/` directory, which Spring Boot looks for")
                    .fix("pack it with entries for directories, as the jar tool does"),
                false => finding.fix("correct Start-Class, or the main class in the layer file"),
            }
        }
        _ => super::references::unloadable(cx, None, &error)
            .note(format!("the application's main class {name} needs it")),
    };
    finding.severity = Error;
    if cx.launch.has_code_before_main() {
        doubt(&mut finding);
    }
    Some(finding.at_least(origin))
}

/// Spring Boot calls a static `main` that the class itself declares.
fn without_main(cx: &Context<'_, '_>, id: ClassId) -> Option<Finding> {
    let (launcher, class) = (cx.simulation.layers.spring_boot.as_ref()?, cx.classes.get(id));
    let descriptors = ["([Ljava/lang/String;)", "()"]
        .into_iter()
        .take(1 + usize::from(launcher.takes_main_without_arguments));
    let mut mains = descriptors.filter_map(|start| {
        class.methods.iter().find(|one| one.name == "main" && one.descriptor.starts_with(start))
    });
    let message =
        format!("the application's main class {} declares no static main method", class.dotted_name());
    let finding = Finding::new(code::MAIN_CLASS_UNUSABLE, Error, class.dotted_name(), message);
    mains
        .next()
        .is_none_or(|main| !main.is(STATIC))
        .then(|| finding.fix("declare public static void main(String[] args), or correct Start-Class"))
}

/// What modules keep from the main class. Any other broken reference may never run, and is for `link` to rank.
fn forbidden_uses(cx: &Context<'_, '_>, id: ClassId) -> Vec<Finding> {
    let class = cx.classes.get(id);
    let origin = cx.launch.target_origin();
    let unguarded = broken_references(cx.classes, id).into_iter().filter(|broken| !broken.guarded);
    let findings = unguarded.filter_map(|broken| super::references::of_breakage(cx, class, &broken.cause));
    let is_optional = |finding: &Finding| {
        let requires =
            class.place.module.iter().flat_map(|&module| &cx.jvm.module(module).descriptor().requires);
        requires.into_iter().any(|one| one.is_static && *one.name == *finding.subject)
    };
    let about_modules = findings
        .filter(|finding| [code::MODULE_NOT_READ, code::PACKAGE_NOT_EXPORTED].contains(&finding.code));
    about_modules.filter(|finding| !is_optional(finding)).map(|finding| finding.at_least(origin)).collect()
}

fn hooks(cx: &Context<'_, '_>, found: &mut Vec<Finding>) {
    for hook in cx.simulation.broken_hooks(cx.classes) {
        let message = format!("the {} {} can't be used: {}", hook.role, hook.class, hook.reason);
        found.push(
            Finding::new(code::HOOK_NOT_LOADABLE, Error, &hook.class, message)
                .at(hook.origin)
                .fix("correct the class or its name, or remove the option"),
        );
    }
    let loader =
        cx.launch.system_loader.iter().map(|given| ("system class loader", &given.value, given.origin));
    for (role, class, origin) in
        loader.chain(cx.launch.agents.iter().map(|agent| ("agent", &agent.class, agent.origin)))
    {
        let message = format!("the code of the {role} {class} is not simulated, and can change what loads");
        found.push(
            Finding::new(code::CODE_NOT_SIMULATED, Note, class, message)
                .at(origin)
                .fix("nothing; describe any loaders that it makes in a layer file"),
        );
    }
}
