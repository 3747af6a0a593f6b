//! Errors that no reference in the code accounts for, since names came at run time. The message
//! itself says what to ask the simulated JVM.

use bootlayer_modules::access::{Access, ModuleOrUnnamed};
use bootlayer_modules::define::ClassId;
use regex::Regex;

use super::matching::class_at_start;
use super::pasted::{Thrown, mentions};
use crate::analysis::link::findings::Context;
use crate::analysis::link::{ErrorSite, LinkError, RankedError, Reach};
use crate::finding::access;
use crate::finding::{Finding, Severity, code};
use crate::text::{simple_name, some_of};

/// The cause of an error about access between modules, or about a class that two loaders define.
pub fn of_modules(cx: &Context<'_, '_>, thrown: &Thrown) -> Option<Finding> {
    let message = &thrown.message;
    match simple_name(thrown.exception.as_deref()?) {
        "InaccessibleObjectException" | "IllegalAccessException" | "IllegalAccessError" => {
            withheld(cx, message)
        }
        "ClassCastException" => cast_across_loaders(cx, message).or_else(|| twice_defined(cx, message)),
        "LinkageError" => twice_defined(cx, message),
        "ServiceConfigurationError" => provider(cx, thrown),
        _ => None,
    }
}

/// The cause of an error whose message is the name of a class.
pub fn of_name(cx: &Context<'_, '_>, thrown: &Thrown) -> Option<Finding> {
    let names = [
        "ClassNotFoundException",
        "NoClassDefFoundError",
        "UnsupportedClassVersionError",
        "ClassCircularityError",
    ];
    names.contains(&simple_name(thrown.exception.as_deref()?)).then(|| unloadable(cx, thrown))?
}

pub fn names_in(message: &str) -> impl Iterator<Item = String> {
    let words = message.split(|c: char| !c.is_alphanumeric() && !"_$./".contains(c));
    words.filter(|word| !word.is_empty()).map(|word| word.trim_end_matches('.').replace('/', "."))
}

fn withheld(cx: &Context<'_, '_>, message: &str) -> Option<Finding> {
    let pattern = r#"module ([\w.]+) does not (?:(read)|"?(opens?|exports?) ([\w.]+)"? to) (?:unnamed module|module ([\w.]+))"#;
    let parts = Regex::new(pattern).ok()?.captures(message)?;
    let jvm = cx.simulation.jvm();
    let module = |name: &str| {
        jvm.modules()
            .find(|module| module.name() == name.trim_end_matches('.'))
            .map(|module| ModuleOrUnnamed::Module(module.id))
    };
    let (first, second) = (
        module(&parts[1])?,
        parts.get(5).map_or(Some(ModuleOrUnnamed::Unnamed), |name| module(name.as_str()))?,
    );
    if parts.get(2).is_some() {
        return (!jvm.reads(first, second)).then(|| access::unread(cx.simulation, first, second));
    }
    let (access, package) =
        (if parts[3].starts_with("open") { Access::Open } else { Access::Export }, &parts[4]);
    let class = names_in(message).find_map(|name| {
        let simple = name.strip_prefix(package)?.strip_prefix('.')?.split('.').next()?;
        Some(format!("{package}.{simple}"))
    });
    (!jvm.grants(first, package, access, second))
        .then(|| Finding { class, ..access::withheld(cx.simulation, first, package, access, second) })
}

/// Asks the loader of the innermost frame that is the application's.
fn unloadable(cx: &Context<'_, '_>, thrown: &Thrown) -> Option<Finding> {
    let is_name = !thrown.message.starts_with("Could not initialize") && !thrown.message.ends_with("...");
    let name = class_at_start(&thrown.message.replace('/', ".")).filter(|_| is_name)?;
    load_failure(cx, thrown, &name)
}

fn load_failure(cx: &Context<'_, '_>, thrown: &Thrown, name: &str) -> Option<Finding> {
    let from = thrown.caller(cx);
    let loader = from.map_or(cx.simulation.application_loader(), |id| cx.classes.get(id).place.loader);
    let error = cx.classes.for_name(loader, name).err()?;
    let is_version = |exception: &str| exception.ends_with("UnsupportedClassVersionError");
    (is_version(thrown.exception.as_deref()?) == is_version(error.throwable.exception)).then_some(())?;
    let throwable = error.throwable.clone();
    let site = ErrorSite::of_class(from, None, LinkError { throwable, ..LinkError::unloadable(name, error) });
    cx.grouped([&RankedError::new(site, Reach::Possible, Vec::new())]).pop()
}

impl Thrown {
    /// The class of the innermost frame that is the application's.
    pub(super) fn caller(&self, cx: &Context<'_, '_>) -> Option<ClassId> {
        self.frames.iter().filter_map(|frame| cx.definitions(frame).pop()).find(|&id| !cx.is_the_runtimes(id))
    }
}

/// A cast that the names alone would allow fails only if the type is defined twice.
fn cast_across_loaders(cx: &Context<'_, '_>, message: &str) -> Option<Finding> {
    let parts = Regex::new(r"([\w$.]+) cannot be cast to (?:class )?([\w$.]+)").ok()?.captures(message)?;
    let (object, wanted) = (&parts[1], parts[2].trim_end_matches('.'));
    let [objects, copies] = [object, wanted].map(|name| cx.definitions(name));
    let has_its_name = |&id: &ClassId| {
        cx.classes.supertypes(id).iter().any(|&above| cx.classes.get(above).dotted_name() == wanted)
    };
    (object == wanted || objects.iter().any(has_its_name)).then_some(())?;
    if copies.len() > 1 {
        return Some(cx.twice_defined(wanted).about(wanted));
    }
    let loaders = Regex::new(r"of loader ('[\w$.-]*'|[\w$.]+)").ok()?;
    let loaders = Vec::from_iter(loaders.captures_iter(message).map(|parts| parts.extract::<1>().1[0]));
    (object == wanted || loaders.len() > 1).then_some(())?;
    let by = if loaders.len() > 1 { format!(": by {}", some_of(loaders, 2)) } else { String::new() };
    let finding = Finding::new(
        code::LOADER_CONFLICT,
        Severity::Error,
        wanted,
        format!("{wanted} is defined by two loaders{by}"),
    );
    let known = copies.iter().map(|&id| format!("one copy is in {}", cx.brief(cx.classes.get(id))));
    let fix = "take the class out of the plug-in's jar, so that it uses its parent loader's copy";
    let finding = known
        .fold(finding, Finding::note)
        .note("with that loader described by --layers, bootlayer can name the other");
    Some(finding.fix(fix).about(wanted))
}

/// A class of the message, or one of its supertypes, that two loaders define.
fn twice_defined(cx: &Context<'_, '_>, message: &str) -> Option<Finding> {
    let name = names_in(message).take(100).find(|name| cx.definitions(name).len() > 1)?;
    Some(cx.twice_defined(&name).about(name))
}

fn provider(cx: &Context<'_, '_>, thrown: &Thrown) -> Option<Finding> {
    let message = thrown.message.replace("Provider for class ", "");
    let (service, complaint) = message.split_once(": ")?;
    let name = complaint.split_once("rovider ").map_or(complaint, |(_, rest)| rest);
    let name = names_in(name).find(|name| name != "class")?;
    let names_it = |finding: &Finding| {
        finding.code == code::SERVICE_PROVIDER_BROKEN
            && std::iter::once(&finding.message).chain(&finding.notes).any(|text| mentions(text, &name))
    };
    let is_foreign = complaint.contains("not a subtype").then(|| twice_defined(cx, service)).flatten();
    is_foreign.or_else(|| {
        crate::analysis::check::findings(cx.simulation)
            .into_iter()
            .find(names_it)
            .map(|finding| finding.about(&*name))
    })
}
