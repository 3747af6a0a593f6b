//! Files that this user may not read, which would else pass for missing or broken ones.

use hashbrown::HashMap;

use super::Context;
use crate::analysis::load_errors::unreadable;
use crate::finding::{Code, Finding, Severity, code};

/// The codes whose subject can be the path of something that could not be opened.
const OF_UNOPENED: [Code; 5] = [
    code::PATH_NOT_FOUND,
    code::PATH_IGNORED,
    code::INVALID_JAR,
    code::INVALID_MODULE,
    code::OPTION_REJECTED,
];

/// Puts the true cause in the place of each finding on such a file.
pub(super) fn check(cx: &Context<'_, '_>, found: &mut Vec<Finding>) {
    let mut replaced = HashMap::new();
    for finding in found.iter_mut() {
        if OF_UNOPENED.contains(&finding.code) && cx.files.is_denied(&finding.subject) {
            replaced.insert((finding.code, finding.subject.clone()), code::PATH_UNREADABLE);
            let cause =
                Finding { severity: finding.severity.min(Severity::Warning), ..unreadable(&finding.subject) };
            let (highlight, details) =
                (std::mem::take(&mut finding.highlight), std::mem::take(&mut finding.details));
            *finding = Finding {
                highlight,
                details,
                exception: finding.exception.take(),
                ..cause.at(finding.origin)
            };
        }
    }
    for cause in found.iter_mut().filter_map(|finding| finding.caused_by.as_mut()) {
        cause.0 = replaced.get(cause).copied().unwrap_or(cause.0);
    }
    let empty =
        cx.inventory.own().filter(|listed| listed.names.is_empty() && cx.files.is_denied(listed.location()));
    found.extend(empty.map(|listed| unreadable(&cx.short(listed.location())).at(listed.origin)));
    let first =
        found.iter().find(|finding| finding.code == code::PATH_UNREADABLE).map(|cause| cause.subject.clone());
    let lost = found
        .iter_mut()
        .filter(|finding| finding.code == code::MAIN_CLASS_NOT_FOUND && finding.edits.is_empty());
    for finding in lost.filter(|finding| finding.caused_by.is_none()) {
        finding.caused_by = first.clone().map(|path| (code::PATH_UNREADABLE, path));
    }
}
