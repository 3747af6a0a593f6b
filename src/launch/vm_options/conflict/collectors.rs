//! The JVM needs exactly one garbage collector.

use super::{Check, Conflict, Settings};
use crate::launch::vm_options::{Verdict, history};

/// Each flag, and the collector that it selects or belongs to.
const COLLECTORS: [(&str, &str); 10] = [
    ("UseSerialGC", "serial"),
    ("UseParallelGC", "parallel"),
    ("UseParallelOldGC", "parallel"),
    ("AggressiveHeap", "parallel"),
    ("UseConcMarkSweepGC", "CMS"),
    ("UseParNewGC", "CMS"),
    ("UseG1GC", "G1"),
    ("UseZGC", "Z"),
    ("UseShenandoahGC", "Shenandoah"),
    ("UseEpsilonGC", "Epsilon"),
];

pub(super) const CHECKS: [Check; 3] = [parnew_apart_from_cms, two_collectors, no_collector];

pub(super) fn flags() -> impl Iterator<Item = &'static str> {
    COLLECTORS.into_iter().map(|(flag, _)| flag)
}

/// The position, flag and collector of each flag that ends up on.
fn selected(settings: &Settings) -> impl Iterator<Item = (usize, &'static str, &'static str)> {
    COLLECTORS.into_iter().filter_map(|(flag, collector)| {
        settings
            .last(flag)
            .filter(|setting| setting.value == 1)
            .map(|setting| (setting.position, flag, collector))
    })
}

/// Blames the later one, since the earlier may come from a variable that the command line cannot change.
fn two_collectors(settings: &Settings) -> Option<Conflict> {
    let (_, first_flag, first) = selected(settings).min()?;
    let (position, flag, _) = selected(settings).filter(|&(.., collector)| collector != first).max()?;
    let message = if history::counts_collectors(settings.release) {
        "Multiple garbage collectors selected"
    } else {
        "Conflicting collector combinations in option list; please refer to the release notes for the combinations allowed"
    };
    let reason = format!(
        "{flag} selects a second garbage collector: -XX:+{first_flag} has selected the {first} collector"
    );
    Some((position, Verdict::rejected(message, reason)))
}

fn parnew_apart_from_cms(settings: &Settings) -> Option<Conflict> {
    let parnew = settings.last("UseParNewGC").filter(|_| history::ties_parnew_to_cms(settings.release))?;
    let message = match (parnew.value, settings.last("UseConcMarkSweepGC").map_or(0, |cms| cms.value)) {
        (1, 0) => {
            "It is not possible to combine the ParNew young collector with any collector other than CMS."
        }
        (0, 1) => "It is not possible to combine the DefNew young collector with the CMS collector.",
        _ => return None,
    };
    Some((parnew.position, Verdict::rejected(message, "the ParNew and CMS collectors work only together")))
}

/// The default is G1 or, on a small machine, the serial collector. So turning off only one may or may not matter.
fn no_collector(settings: &Settings) -> Option<Conflict> {
    if selected(settings).next().is_some() || !history::needs_default_collector(settings.release) {
        return None;
    }
    match ["UseG1GC", "UseSerialGC"].map(|flag| settings.last(flag)) {
        [Some(g1), Some(_)] => {
            let message = "Garbage collector not selected (default collector explicitly disabled)";
            Some((
                g1.position,
                Verdict::rejected(message, "the default collector is off, and no other is selected"),
            ))
        }
        [g1, serial] => Some((g1.or(serial)?.position, Verdict::Unchecked)),
    }
}
