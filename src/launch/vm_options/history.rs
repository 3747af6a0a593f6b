//! When the handling of options changed: named facts, and the life of each option that is not a `-XX` flag.

use bootlayer_modules::release::Release;

/// Turns rows of `name: releases` into functions.
macro_rules! facts {
    ($($(#[$doc:meta])+ $name:ident: $releases:pat,)+) => {
        $($(#[$doc])+
        pub(super) fn $name(release: Release) -> bool {
            matches!(release.0, $releases)
        })+
    };
}

facts! {
    /// The options of the module system exist.
    has_module_options: 9..,
    /// `-XX:+IgnoreUnrecognizedVMOptions` also hides a locked flag and a malformed value.
    lenience_hides_any_bad_flag: 0..=8,
    /// Numbers may be hexadecimal, and are checked for overflow.
    has_strict_numbers: 9..,
    /// Flags declare their ranges and constraints.
    declares_ranges: 9..,
    /// A flag of type `double` takes `75` as well as `75.0`.
    takes_integer_for_double: 11..,
    /// A flag of type `double` takes `.5`, `75.` and `1e1`.
    takes_any_double: 21..,
    /// The heap is at least 2 MB, not 1 MB, and the message names the maximum.
    checks_maximum_heap: 9..,
    /// A thread needs 136 KB of stack on Linux x64, not 228 KB.
    has_small_stacks: 9..,
    /// A stack size is at most 1 GB, and may be less than 1,000 bytes until the JVM starts a thread.
    bounds_stack_size: 11..,
    /// The size of the code cache has a range, which starts at one page.
    bounds_code_cache: 11..,
    /// `-XX:NativeMemoryTracking` is read before the other flags, and apart from them.
    reads_memory_tracking_first: 0..=11,
    /// Two collectors give "Multiple garbage collectors selected".
    counts_collectors: 11..,
    /// ParNew and CMS cannot be had without each other.
    ties_parnew_to_cms: 9,
    /// The JVM picks no other collector when the default one is turned off.
    needs_default_collector: 9..,
    /// The messages of `-Xlog` speak of a log selection, not a what-expression.
    names_log_selections: 11..,
    /// Some updates of the release put up with `allow` and `disallow`.
    may_skip_security_manager_tokens: 0..=8,
    /// The security manager cannot be enabled or allowed (JEP 486).
    bans_security_manager: 24..,
}

pub(super) fn small_metaspace_message(release: Release) -> &'static str {
    match release.0 {
        ..=8 => "Too small initial Metaspace size",
        11..=15 => "MaxMetaspaceSize is too small.",
        _ => "OutOfMemoryError: Metaspace",
    }
}

/// What a release does with an option.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Life {
    Works,
    Inert,
    Absent,
    /// The change came in one of these releases, which were not measured.
    Unsure,
}

use Life::{Absent, Inert, Unsure, Works};

/// Options, separated by spaces, and the releases from which each stage of their life starts. Before the first
/// they are absent. A final `*` stands for any text.
const LIVES: &[(&str, &[(u16, Life)])] = &[
    // JDK-8373481 and JEP 500, which were not measured.
    ("-noverify -Xverify:none -verifyremote -noclassgc", &[(0, Works), (27, Absent)]),
    ("--enable-final-field-mutation=* --illegal-final-field-mutation=*", &[(26, Works)]),
    (
        "-Xms* -Xmx* -Xmn* -Xss* -Xmaxjitcodesize* -Xminf* -Xmaxf* -Xloggc:* -Xverify* -Xcheck* -Xrun*",
        &[(0, Works)],
    ),
    (
        "-Xint -Xmixed -Xcomp -Xbatch -Xrs -Xnoclassgc -Xinternalversion -server -client -verbose*",
        &[(0, Works)],
    ),
    ("-Xshare:auto -Xshare:off -Xshare:on -Xshare:dump -agentlib:* -agentpath:*", &[(0, Works)]),
    ("-ea -ea:* -da -da:* -esa -dsa -enablesystemassertions -disablesystemassertions", &[(0, Works)]),
    ("-enableassertions -enableassertions:* -disableassertions -disableassertions:*", &[(0, Works)]),
    ("-Xdebug -debug -verify -ms* -mx* -ss*", &[(0, Works), (28, Unsure)]),
    ("-Xincgc -Xnoincgc -prof -prof:*", &[(0, Works), (9, Absent)]),
    (
        "-Xoss* -oss* -Xsqnopause -Xoptimize -Xusealtsigs -Xboundthreads",
        &[(0, Works), (9, Inert), (10, Unsure), (11, Absent)],
    ),
    ("-d64", &[(0, Works), (10, Absent)]),
    ("-Xprof", &[(0, Works), (10, Inert), (26, Unsure)]),
    ("-Xconcgc -Xnoconcgc -Xconcurrentio", &[(0, Works), (12, Unsure), (17, Absent)]),
    ("-Xfuture -Xnoagent", &[(0, Works), (22, Unsure), (25, Absent)]),
    ("-checksource -cs -noasyncgc", &[(0, Inert), (22, Unsure), (25, Absent)]),
    ("-Xlog*", &[(9, Works)]),
    ("--illegal-access=*", &[(9, Works), (17, Inert), (26, Unsure)]),
    ("--enable-preview", &[(11, Works)]),
    ("--enable-native-access=*", &[(17, Works)]),
    ("--finalization=*", &[(18, Works)]),
    ("--sun-misc-unsafe-memory-access=*", &[(23, Works)]),
    ("--illegal-native-access=*", &[(24, Works)]),
];

/// The life of an option that some release knows.
pub(super) struct History(&'static [(u16, Life)]);

impl History {
    pub fn of(option: &str) -> Option<Self> {
        let matches = |pattern: &str| {
            pattern.strip_suffix('*').map_or(pattern == option, |start| option.starts_with(start))
        };
        LIVES.iter().find(|(patterns, _)| patterns.split(' ').any(matches)).map(|(_, stages)| Self(stages))
    }

    pub fn at(&self, release: Release) -> Life {
        self.0.iter().rfind(|(from, _)| *from <= release.0).map_or(Absent, |(_, life)| *life)
    }

    /// The release that brought the option.
    pub fn first(&self) -> Release {
        Release(self.0[0].0)
    }
}

/// The names of all options that some release knows, without what follows them.
pub(super) fn names() -> impl Iterator<Item = &'static str> {
    LIVES
        .iter()
        .flat_map(|(patterns, _)| patterns.split(' '))
        .map(|name| name.trim_end_matches(['*', '=', ':']))
}
