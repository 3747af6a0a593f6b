//! One warning for the many declared dependencies that a distribution leaves out.

use crate::finding::{Finding, Reach, Severity, code};
use crate::text::some_of;

/// Up to so many libraries that only a declaration speaks for have a warning each.
const MOST_APART: usize = 2;

/// If there are many such findings, they become notes, and this is the warning for all.
pub fn gather(mut left_out: Vec<&mut Finding>) -> Option<Finding> {
    (left_out.len() > MOST_APART).then_some(())?;
    let libraries = some_of(left_out.iter().map(|finding| &finding.subject), usize::MAX);
    let message = format!("{} libraries that jars name are absent: {libraries}", left_out.len());
    let first_references =
        left_out.iter().filter_map(|finding| finding.details.get("references")?.get(0).cloned());
    let mut all = Finding::new(code::LIBRARY_MISSING, Severity::Warning, "dependencies", message)
        .note(
            "no call was followed to any of them; --verbose has a note for each, with the jar that needs it",
        )
        .fix("add those that are not left out on purpose, and accept the rest with --write-baseline")
        .throwing("java.lang.NoClassDefFoundError")
        .reached(Reach::Possible)
        .with_possible_faults(left_out.iter().map(|finding| finding.subject.clone()))
        .detail("references", Vec::from_iter(first_references));
    all.class.clone_from(&left_out[0].class);
    for finding in &mut left_out {
        (finding.severity, finding.reach) = (Severity::Note, Some(Reach::Unreached));
        finding.faults.clear();
    }
    Some(all)
}
