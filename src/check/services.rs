//! Service providers that are declared, and that `ServiceLoader` would fail on or pass over.

use bootlayer_modules::descriptor::{names, service_file_lines};
use bootlayer_modules::finder::Site;
use bootlayer_modules::loader::{Query, QueryKind};
use bootlayer_modules::source::class_entry;

use super::Context;
use super::inventory::Holding;
use crate::finding::Severity::{Note, Warning};
use crate::finding::{Finding, code};

pub(super) const SERVICES: &str = "META-INF/services/";

pub(super) fn check(cx: &Context<'_>, holding: &Holding<'_>) -> Vec<Finding> {
    let name = cx.short(holding.location());
    let mut found = Vec::new();
    for provides in holding.module.iter().flat_map(|module| &module.descriptor().provides) {
        found.extend(
            provides
                .providers
                .iter()
                .filter_map(|provider| absent(cx, holding, &name, &provides.service, provider)),
        );
    }
    let files = holding
        .names
        .iter()
        .filter(|_| !holding.is_runtime)
        .filter_map(|entry| Some((entry, entry.strip_prefix(SERVICES)?)));
    for (entry, service) in files.filter(|(_, service)| names::is_qualified_name(service)) {
        let providers = holding.root.read(entry).map(|bytes| service_file_lines(&bytes)).unwrap_or_default();
        found.extend(providers.iter().find_map(|provider| {
            match holding.module {
                None => malformed(cx, holding, &name, service, provider)
                    .or_else(|| absent(cx, holding, &name, service, provider)),
                Some(_) => undeclared(cx, holding, &name, service, provider),
            }
        }));
    }
    found.into_iter().map(|finding| finding.at(holding.origin).marking(&name, "")).collect()
}

fn exists(cx: &Context<'_>, holding: &Holding<'_>, class: &str) -> bool {
    Query::with(&class_entry(class), QueryKind::Class, |query| {
        cx.jvm.find(holding.loader, query, &mut ()).is_some()
    })
}

/// Nobody can ask for a service whose own type is absent, so its providers do no harm.
fn broken(
    cx: &Context<'_>,
    holding: &Holding<'_>,
    subject: String,
    service: &str,
    message: String,
) -> Option<Finding> {
    let finding = Finding::new(code::SERVICE_PROVIDER_BROKEN, Warning, subject, message);
    exists(cx, holding, service).then(|| {
        finding.note(format!("iterating over the providers of {service} throws ServiceConfigurationError"))
    })
}

fn malformed(
    cx: &Context<'_>,
    holding: &Holding<'_>,
    name: &str,
    service: &str,
    provider: &str,
) -> Option<Finding> {
    let is_legal = provider.starts_with(names::is_identifier_start)
        && provider.chars().all(|c| c == '.' || names::is_identifier_part(c));
    let (flaw, fix) = match provider.chars().next()? {
        _ if is_legal => return None,
        '\u{feff}' => ("starts with a byte order mark", "save it as UTF-8 without a byte order mark"),
        '\u{fffd}' => ("is not in UTF-8", "save it as UTF-8 without a byte order mark"),
        // Other frameworks keep files of their own format here, which ServiceLoader is never asked for.
        _ if provider.contains('=') => return None,
        _ => ("has a line that is not a class name", "write one class name on each line"),
    };
    broken(cx, holding, format!("{name},{service}"), service, format!("{SERVICES}{service} in {name} {flaw}"))
        .map(|finding| finding.fix(fix))
}

fn absent(
    cx: &Context<'_>,
    holding: &Holding<'_>,
    name: &str,
    service: &str,
    provider: &str,
) -> Option<Finding> {
    if provider.contains('=') || exists(cx, holding, provider) {
        return None;
    }
    let message = format!("{name} declares the provider {provider}, which its loader does not find");
    let finding = broken(cx, holding, format!("{name},{service}"), service, message)?;
    Some(finding.fix("correct or remove the declaration; shading must rename classes in service files too"))
}

/// An explicit module's service files count for nothing.
fn undeclared(
    cx: &Context<'_>,
    holding: &Holding<'_>,
    name: &str,
    service: &str,
    provider: &str,
) -> Option<Finding> {
    let descriptor = holding.module?.descriptor();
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
