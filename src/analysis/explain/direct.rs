//! Errors that no reference in the code accounts for, since names came at run time. The message
//! itself says what to ask the simulated JVM.

use bootlayer_modules::access::{Access, ModuleOrUnnamed};
use regex::Regex;

use super::pasted::{Thrown, mentions};
use crate::analysis::link::findings::Context;
use crate::analysis::link::{ErrorSite, LinkError, MISCONFIGURED, RankedError, Reach};
use crate::finding::access;
use crate::finding::{Finding, code};

pub fn cause(cx: &Context<'_, '_>, thrown: &Thrown) -> Option<Finding> {
    let (exception, message) = (thrown.exception.as_deref()?, &thrown.message);
    let found = match exception.strip_prefix("java.lang.").unwrap_or(exception) {
        "reflect.InaccessibleObjectException" | "IllegalAccessException" | "IllegalAccessError" => {
            withheld(cx, message)
        }
        "ClassNotFoundException"
        | "NoClassDefFoundError"
        | "UnsupportedClassVersionError"
        | "ClassCircularityError" => unloadable(cx, thrown),
        "ClassCastException" | "LinkageError" => twice_defined(cx, message),
        MISCONFIGURED => provider(cx, thrown),
        _ => None,
    }?;
    Some(found.throwing(exception).reached(Reach::Possible))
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
        return (!jvm.reads(first, second)).then(|| access::unread(jvm, first, second));
    }
    let (access, package) =
        (if parts[3].starts_with("open") { Access::Open } else { Access::Export }, &parts[4]);
    let class = names_in(message).find_map(|name| {
        let simple = name.strip_prefix(package)?.strip_prefix('.')?.split('.').next()?;
        Some(format!("{package}.{simple}"))
    });
    (!jvm.grants(first, package, access, second))
        .then(|| Finding { class, ..access::withheld(jvm, first, package, access, second) })
}

/// Asks the loader of the innermost frame that is the application's.
fn unloadable(cx: &Context<'_, '_>, thrown: &Thrown) -> Option<Finding> {
    let name =
        names_in(&thrown.message).next().filter(|_| !thrown.message.starts_with("Could not initialize"))?;
    load_failure(cx, thrown, &name)
}

fn load_failure(cx: &Context<'_, '_>, thrown: &Thrown, name: &str) -> Option<Finding> {
    let mut users = thrown.frames.iter().take(100).filter_map(|frame| cx.definitions(frame).pop());
    let from = users.find(|&id| !cx.is_the_runtimes(id));
    let loader = from.map_or(cx.simulation.application_loader(), |id| cx.classes.get(id).place.loader);
    let error = cx.classes.for_name(loader, name).err()?;
    let is_version = |exception: &str| exception.ends_with("UnsupportedClassVersionError");
    (is_version(thrown.exception.as_deref()?) == is_version(error.throwable.exception)).then_some(())?;
    let throwable = error.throwable.clone();
    let site = ErrorSite::of_class(from, None, LinkError { throwable, ..LinkError::unloadable(name, error) });
    cx.grouped([&RankedError::new(site, Reach::Possible, Vec::new())]).pop()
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
