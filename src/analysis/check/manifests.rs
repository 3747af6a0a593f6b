//! What the JVM refuses or passes over in a jar's manifest.

use bootlayer_modules::InternalName;
use bootlayer_modules::loader::LoaderId;
use bootlayer_modules::source::Manifest;
use bootlayer_modules::source::ManifestProblem;

use super::Context;
use super::inventory::ListedRoot;
use crate::analysis::load_errors::STALE_SIGNATURE;
use crate::finding::Severity::{Note, Warning};
use crate::finding::{Finding, code};
use crate::launch::OptionKind;
use crate::text::nearest;

/// These count in the jar of `-jar` only.
const OF_MAIN_JAR: [&str; 4] = ["Add-Opens", "Add-Exports", "Enable-Native-Access", "Launcher-Agent-Class"];
const OF_ANY_JAR: [&str; 5] =
    ["Main-Class", "Class-Path", "Multi-Release", "Sealed", "Automatic-Module-Name"];

pub(super) fn check(cx: &Context<'_, '_>, listed: &ListedRoot<'_>) -> Vec<Finding> {
    let Some(manifest) = listed.jar().and_then(|jar| jar.manifest()).filter(|_| !listed.is_the_runtimes)
    else {
        return Vec::new();
    };
    let name = cx.short(listed.location());
    if let Some(finding) = invalid(listed, manifest, &name).or_else(|| stale_signature(cx, listed, &name)) {
        return vec![finding];
    }
    let is_main = listed.module.is_none()
        && cx.means(listed.origin, OptionKind::Target)
        && cx
            .inventory
            .own()
            .find(|other| other.origin == listed.origin && other.module.is_none())
            .is_some_and(|first| std::ptr::eq(first, listed));
    let known = || OF_MAIN_JAR.into_iter().chain(OF_ANY_JAR);
    let mut found = Vec::new();
    let mut dead = |severity, attribute: &str, reason: &str, fix: String| {
        let finding = Finding::new(
            code::OPTION_HAS_NO_EFFECT,
            severity,
            format!("{name},{attribute}"),
            format!("{attribute} in the manifest of {name} {reason}"),
        );
        found.push(finding.at(listed.origin).marking(&name, "").fix(fix));
    };
    if let Some(lost) = manifest
        .unterminated
        .as_deref()
        .filter(|lost| known().any(|attribute| attribute.eq_ignore_ascii_case(lost)))
    {
        dead(
            Warning,
            lost,
            "is lost, since the last line has no line end",
            "end the manifest with a line end".into(),
        );
    }
    for attribute in known() {
        let mut values = manifest
            .attributes()
            .filter(|(name, _)| name.eq_ignore_ascii_case(attribute))
            .map(|(_, value)| value);
        let Some(first) = values.next() else { continue };
        if values.any(|other| other != first) {
            dead(
                Warning,
                attribute,
                "stands twice, and only the last counts",
                "put all values in one attribute, with spaces between them".into(),
            );
        } else if OF_MAIN_JAR.contains(&attribute) && !is_main && cx.simulation.release().has_modules() {
            dead(
                Note,
                attribute,
                "counts only for the jar of -jar",
                "give the matching option on the command line, if it is needed".into(),
            );
        } else if attribute == "Class-Path"
            && (listed.module.is_some() || listed.loader == LoaderId::BOOT)
            && !first.trim().is_empty()
        {
            dead(
                Note,
                attribute,
                "is not followed for classes on this path",
                "put those jars on a path yourself, if they are needed".into(),
            );
        }
    }
    for (attribute, _) in manifest
        .attributes()
        .filter(|(name, _)| is_main && !known().any(|known| known.eq_ignore_ascii_case(name)))
    {
        if let Some(near) = nearest(attribute, known()) {
            dead(Warning, attribute, "means nothing to the JVM", format!("write {near}"));
        }
    }
    found
}

/// On the boot path and in an explicit module, nobody parses the manifest.
fn invalid(listed: &ListedRoot<'_>, manifest: &Manifest, name: &str) -> Option<Finding> {
    let error = manifest.error.as_ref()?;
    let (cause, fix) = match manifest.bytes() {
        [0xEF, 0xBB, 0xBF, ..] => {
            ("it starts with a byte order mark".into(), "save it as UTF-8 without a byte order mark")
        }
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => {
            ("it is in UTF-16".into(), "save it as UTF-8 without a byte order mark")
        }
        _ if error.problem == ManifestProblem::SectionWithoutName => {
            (error.to_string(), "remove the blank line before it, or start that section with Name:")
        }
        _ if matches!(error.problem, ManifestProblem::LineTooLong | ManifestProblem::SectionLineTooLong) => {
            (error.to_string(), "wrap it at 72 bytes, starting each further line with a space")
        }
        _ => (error.to_string(), "write each line as `Name: value`"),
    };
    let is_parsed = listed.module.is_none() && listed.loader != LoaderId::BOOT;
    let message = format!("the manifest of {name} is invalid: {cause}");
    let finding = Finding::new(code::INVALID_JAR, if is_parsed { Warning } else { Note }, name, message)
        .at(listed.origin)
        .marking(name, "")
        .fix(fix);
    Some(if is_parsed {
        finding.note("no class in a package loads from this jar, and later copies are not tried")
    } else {
        finding
    })
}

/// A jar merged from signed ones keeps signature files that no longer fit it.
fn stale_signature(cx: &Context<'_, '_>, listed: &ListedRoot<'_>, name: &str) -> Option<Finding> {
    let file = listed.names.iter().find(|entry| entry.ends_with(".SF") && entry.starts_with("META-INF/"))?;
    let error = cx
        .classes
        .load(listed.loader, InternalName::new(listed.classes().next()?.strip_suffix(".class")?))
        .err()?;
    let is_stale = error.location.as_deref() == Some(listed.location()) && error.is_bad_signature();
    let message = format!("{name} does not match its signature: {}", error.throwable.message);
    let finding = Finding::new(code::INVALID_JAR, Warning, name, message).at(listed.origin).marking(name, "");
    is_stale.then(|| finding.note(format!("it has {file}")).fix(STALE_SIGNATURE))
}
