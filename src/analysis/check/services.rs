//! Service providers that are declared, and that `ServiceLoader` would fail on or pass over.

use std::borrow::Cow;
use std::cell::OnceCell;

use bootlayer_modules::InternalName;
use bootlayer_modules::define::ClassId;
use bootlayer_modules::descriptor::names;
use bootlayer_modules::finder::Site;
use bootlayer_modules::services::{is_provider_name, provider_flaw, service_files};
use bootlayer_modules::source::{class_entry, directory_of};

use super::Context;
use super::inventory::ListedRoot;
use crate::analysis::load_errors::SOUND_PROVIDER;
use crate::finding::Severity::{Note, Warning};
use crate::finding::{Finding, code};
use crate::known::{known, publisher};
use crate::text::file_name;

pub(super) use bootlayer_modules::services::DIRECTORY as SERVICES;

pub(super) fn check(cx: &Context<'_, '_>, listed: &ListedRoot<'_>) -> Vec<Finding> {
    let name = cx.short(listed.location());
    let mut found = Vec::new();
    for provides in listed.module.iter().flat_map(|module| &module.descriptor().provides) {
        let providers = provides.providers.iter().map(|provider| &**provider);
        found.extend(broken(cx, listed, &name, &provides.service, providers));
    }
    for (service, providers) in
        service_files(listed.root, if listed.is_the_runtimes { &[] } else { &listed.names })
    {
        found.extend(match listed.module {
            None => broken(cx, listed, &name, service, providers.iter().map(String::as_str)),
            Some(_) => providers.iter().find_map(|provider| undeclared(cx, listed, &name, service, provider)),
        });
    }
    found.into_iter().map(|finding| finding.at(listed.origin).marking(&name, "")).collect()
}

/// A module's own class counts even where its package is split, which is a finding of its own.
fn exists(cx: &Context<'_, '_>, listed: &ListedRoot<'_>, class: &str) -> bool {
    let entry = class_entry(class);
    let is_own = listed.module.is_some_and(|module| module.descriptor().contains(names::package_of(class)))
        && listed.root.find(&entry).is_some();
    is_own || cx.jvm.find_class_file(listed.loader, &entry).is_some()
}

/// What is wrong with a provider's name or class, and what to do.
fn flaw(
    cx: &Context<'_, '_>,
    listed: &ListedRoot<'_>,
    service: &str,
    provider: &str,
    is_read_otherwise: &OnceCell<bool>,
) -> Option<(String, &'static str)> {
    let save = "save the service file as UTF-8 without a byte order mark";
    let is_legal = is_provider_name(provider);
    Some(match provider.chars().next()? {
        _ if is_legal && exists(cx, listed, provider) => {
            let load = |name: &str| cx.classes.load(listed.loader, InternalName::of_dotted(name)).ok();
            let service = load(service)?;
            let flaw = provider_flaw(cx.classes, service, load(provider)?, listed.module);
            let flaw =
                flaw.filter(|_| !is_read_otherwise.get_or_init(|| reads_service_files_itself(cx, service)))?;
            (format!("names {provider}, which {flaw}"), SOUND_PROVIDER)
        }
        _ if is_legal => (
            format!("names {provider}, which its loader does not find"),
            "correct or remove the declaration; shading must rename classes in service files too",
        ),
        '\u{feff}' => ("starts with a byte order mark".into(), save),
        '\u{fffd}' => ("is not in UTF-8".into(), save),
        // Other frameworks keep files of their own format here, which ServiceLoader is never asked for.
        _ if provider.contains('=') => return None,
        _ => ("has a line that is not a class name".into(), "write one class name on each line"),
    })
}

/// Some libraries, such as JAXB and Hazelcast, read the file by rules of their own. Their code for that lies near the
/// service, or is named for it. Reading all their classes would take longer than the rest of `check`.
fn reads_service_files_itself(cx: &Context<'_, '_>, service: ClassId) -> bool {
    let service = cx.classes.get(service);
    let (root, directory) = (service.place.root, directory_of(&service.name));
    let above = Some(directory_of(directory)).filter(|above| above.matches('/').count() >= 2);
    let maker = publisher(&service.package);
    let of_maker = maker.replace('.', "/") + "/";
    let may_read = |entry: &str| {
        directory_of(entry) == directory
            || above.is_some_and(|above| entry.starts_with(above))
            || entry.starts_with(&of_maker) && file_name(entry).starts_with("Service")
    };
    let names_files = |entry: &Cow<'_, str>| {
        may_read(entry)
            && entry.ends_with(".class")
            && root.read(entry).is_ok_and(|bytes| memchr::memmem::find(&bytes, SERVICES.as_bytes()).is_some())
    };
    known().services_with_other_readers.iter().any(|one| one == maker)
        || !service.is_the_runtimes() && root.names().iter().any(names_files)
}

/// Nobody can ask for a service whose own type is absent, so its providers do no harm.
fn broken<'a>(
    cx: &Context<'_, '_>,
    listed: &ListedRoot<'_>,
    name: &str,
    service: &str,
    providers: impl Iterator<Item = &'a str>,
) -> Option<Finding> {
    let is_read_otherwise = OnceCell::new();
    let with_flaw = |provider| Some((provider, flaw(cx, listed, service, provider, &is_read_otherwise)?));
    let flaws: Vec<_> = providers.filter_map(with_flaw).collect();
    let (_, (flaw, fix)) = flaws.first().filter(|_| exists(cx, listed, service))?;
    let message = format!("the list of providers of {service} in {name} {flaw}");
    let mut finding =
        Finding::new(code::SERVICE_PROVIDER_BROKEN, Warning, format!("{name},{service}"), message);
    finding.notes.extend(flaws[1..].iter().take(3).map(|(_, (flaw, _))| format!("it also {flaw}")));
    let finding = finding.with_possible_faults(flaws.iter().map(|(provider, _)| (*provider).into()));
    Some(finding.note("iterating over the providers throws ServiceConfigurationError").fix(*fix))
}

/// An explicit module's service files count for nothing.
fn undeclared(
    cx: &Context<'_, '_>,
    listed: &ListedRoot<'_>,
    name: &str,
    service: &str,
    provider: &str,
) -> Option<Finding> {
    let descriptor = listed.module?.descriptor();
    let is_declared = descriptor.provides.iter().any(|provides| &*provides.service == service);
    if is_declared || !descriptor.contains(names::package_of(provider)) {
        return None;
    }
    let mut users =
        cx.jvm.modules().filter(|module| module.descriptor().uses.iter().any(|used| &**used == service));
    // Annotation processors are for javac, which is resolved in most launches and never asked.
    let is_used =
        users.any(|user| user.reference.site != Site::System || !service.starts_with("javax.annotation."));
    let message = format!("{SERVICES}{service} in {name} is ignored, since the jar has a module descriptor");
    let finding = Finding::new(
        code::ENTRY_IGNORED,
        if is_used { Warning } else { Note },
        format!("{name},{service}"),
        message,
    );
    Some(finding.fix(format!("declare `provides {service} with {provider}` in module-info.java")))
}
