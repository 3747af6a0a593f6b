//! Sizes, counts and ratios that are well formed, but too small, too big or at odds with each other.
//!
//! Near a limit the outcome depends on the collector, the page size or the build, and is left unchecked.

use super::{Check, Conflict, Setting, Settings};
use crate::launch::vm_options::number::{GB, KB, MB};
use crate::launch::vm_options::{Verdict, history};

pub(super) const FLAGS: [&str; 10] = [
    "CICompilerCount",
    "ParallelGCThreads",
    "InitialHeapSize",
    "MinHeapSize",
    "MaxMetaspaceSize",
    "ThreadStackSize",
    "MinHeapFreeRatio",
    "MaxHeapFreeRatio",
    "MaxTenuringThreshold",
    "ObjectAlignmentInBytes",
];

pub(super) const CHECKS: [Check; 10] = [
    maximum_heap,
    initial_heap,
    minimum_heap,
    stack,
    metaspace,
    code_cache,
    free_ratios,
    tenuring,
    alignment,
    threads,
];

fn too_small(position: usize, message: impl Into<String>, what: &str) -> Conflict {
    (position, Verdict::rejected(message, format!("the {what} is too small for the JVM to start")))
}

fn maximum_heap(settings: &Settings) -> Option<Conflict> {
    let Setting { position, value } = settings.last("MaxHeapSize")?;
    let (least, message) = match history::checks_maximum_heap(settings.release) {
        true => (2 * MB, "Too small maximum heap"),
        false => (MB / 2, "Too small initial heap"),
    };
    if value < least {
        return Some(too_small(position, message, "heap"));
    }
    (!(8 * MB..=1024 * GB).contains(&value)).then_some((position, Verdict::Unchecked))
}

fn initial_heap(settings: &Settings) -> Option<Conflict> {
    let initial = settings.last("InitialHeapSize")?;
    if (1..MB).contains(&initial.value) {
        return Some(too_small(initial.position, "Too small initial heap", "initial heap"));
    }
    above_maximum(
        settings,
        initial,
        "initial",
        "Initial heap size set to a larger value than the maximum heap size",
    )
}

fn minimum_heap(settings: &Settings) -> Option<Conflict> {
    let minimum = settings.last("MinHeapSize")?;
    above_maximum(settings, minimum, "minimum", "Incompatible minimum and maximum heap sizes specified")
}

fn above_maximum(settings: &Settings, size: Setting, which: &str, message: &str) -> Option<Conflict> {
    let maximum = settings.last("MaxHeapSize").filter(|maximum| maximum.value < size.value)?;
    let reason = format!(
        "the {which} heap, {}m, is larger than the maximum, {}m",
        size.value / MB,
        maximum.value / MB
    );
    Some((size.position, Verdict::rejected(message, reason)))
}

fn stack(settings: &Settings) -> Option<Conflict> {
    let Setting { position, value } = settings.last("ThreadStackSize")?;
    let (least, message) = match history::has_small_stacks(settings.release) {
        true => (136 * KB, "The Java thread stack size specified is too small. Specify at least 136k"),
        false => (228 * KB, "The stack size specified is too small, Specify at least 232k"),
    };
    // Sizes are rounded up to pages.
    let (refused, enough) = (least - 8 * KB, least + 16 * KB);
    if (1..=refused).contains(&value) {
        return Some(too_small(position, message, "thread stack"));
    }
    (!(enough..=GB).contains(&value)).then_some((position, Verdict::Unchecked))
}

fn metaspace(settings: &Settings) -> Option<Conflict> {
    let Setting { position, value } = settings.last("MaxMetaspaceSize")?;
    if value <= 16 * KB {
        return Some(too_small(position, history::small_metaspace_message(settings.release), "metaspace"));
    }
    (value < 16 * MB).then_some((position, Verdict::Unchecked))
}

fn code_cache(settings: &Settings) -> Option<Conflict> {
    let Setting { position, value } = settings.last("ReservedCodeCacheSize")?;
    if value > 2 * GB {
        let message = format!("Invalid ReservedCodeCacheSize={}M. Must be at most 2048M.", value / MB);
        return Some((position, Verdict::rejected(message, "the code cache is at most 2g")));
    }
    if value < 160 * KB {
        let message = if value < 4 * KB && history::bounds_code_cache(settings.release) {
            format!(
                "uintx ReservedCodeCacheSize={value} is outside the allowed range [ 4096 ... {} ]",
                u64::MAX
            )
        } else {
            format!(
                "Invalid ReservedCodeCacheSize: {}K. Must be at least InitialCodeCacheSize=2496K.",
                value / KB
            )
        };
        return Some(too_small(position, message, "code cache"));
    }
    (value < 8 * MB).then_some((position, Verdict::Unchecked))
}

fn free_ratios(settings: &Settings) -> Option<Conflict> {
    let [min, max] = ["MinHeapFreeRatio", "MaxHeapFreeRatio"].map(|flag| settings.last(flag));
    let [low, high] = [min.map_or(40, |min| min.value), max.map_or(70, |max| max.value)];
    let position = min.filter(|_| low > high).or(max.filter(|_| low > high))?.position;
    // The parallel collector has defaults of its own, and may be the default collector.
    let is_parallel = ["UseParallelGC", "UseParallelOldGC"].iter().any(|flag| settings.last(flag).is_some());
    if is_parallel && (min.is_none() || max.is_none()) {
        return Some((position, Verdict::Unchecked));
    }
    let message = format!("MinHeapFreeRatio ({low}) must be less than or equal to MaxHeapFreeRatio ({high})");
    Some((
        position,
        Verdict::rejected(
            message,
            format!("the least free share of the heap, {low}%, is above the most, {high}%"),
        ),
    ))
}

/// Later releases have a range for this flag.
fn tenuring(settings: &Settings) -> Option<Conflict> {
    let Setting { position, value } = settings.last("MaxTenuringThreshold")?;
    (value > 15 && !history::declares_ranges(settings.release)).then(|| {
        let message = format!("MaxTenuringThreshold of {value} is invalid; must be between 0 and 15");
        (position, Verdict::rejected(message, "MaxTenuringThreshold must be between 0 and 15"))
    })
}

fn alignment(settings: &Settings) -> Option<Conflict> {
    let Setting { position, value } = settings.last("ObjectAlignmentInBytes")?;
    (!value.is_power_of_two()).then(|| {
        let message = match history::declares_ranges(settings.release) {
            true => format!("ObjectAlignmentInBytes ({value}) must be power of 2"),
            false => format!("error: ObjectAlignmentInBytes={value} must be power of 2"),
        };
        (position, Verdict::rejected(message, "an alignment is a power of two"))
    })
}

/// How few threads will do depends on the compilers and the collector in use.
fn threads(settings: &Settings) -> Option<Conflict> {
    let few = |(flag, enough)| settings.last(flag).filter(|setting| setting.value < enough);
    Some((
        [("CICompilerCount", 2), ("ParallelGCThreads", 1)].into_iter().find_map(few)?.position,
        Verdict::Unchecked,
    ))
}
