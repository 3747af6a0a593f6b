//! What to write in place of a faulty option: its successor, its right syntax, or a near name.

use super::flag::Written;
use super::number::{self, KB};
use super::plain::SizeOption;
use super::table::{self, Lock, Row, Status};
use super::{Verdict, Vm, history};

/// Removed options, and what does their job now.
const SUCCESSORS: &[(&str, &str)] = &[
    ("-XX:+UseParallelOldGC", "-XX:+UseParallelGC"),
    ("-XX:+PrintGCApplicationStoppedTime", "-Xlog:safepoint"),
    ("-XX:+PrintGCApplicationConcurrentTime", "-Xlog:safepoint"),
    ("-XX:+PrintSafepointStatistics", "-Xlog:safepoint"),
    ("-XX:+PrintTenuringDistribution", "-Xlog:gc+age=trace"),
    ("-XX:+PrintHeapAtGC", "-Xlog:gc+heap=debug"),
    ("-XX:+PrintReferenceGC", "-Xlog:gc+ref=debug"),
    ("-XX:+PrintAdaptiveSizePolicy", "-Xlog:gc+ergo*=debug"),
    ("-XX:+PrintTLAB", "-Xlog:gc+tlab=trace"),
    ("-XX:+TraceClassLoading", "-Xlog:class+load"),
    ("-XX:+TraceClassUnloading", "-Xlog:class+unload"),
    ("-XX:+TraceClassResolution", "-Xlog:class+resolve=debug"),
    ("-XX:+TraceExceptions", "-Xlog:exceptions"),
    ("-XX:+UseCGroupMemoryLimitForHeap", "-XX:+UseContainerSupport"),
    ("-XX:+CreateMinidumpOnCrash", "-XX:+CreateCoredumpOnCrash"),
    ("-XX:+UseSharedSpaces", "-Xshare:auto"),
    ("-XX:-UseSharedSpaces", "-Xshare:off"),
    ("-Xfuture", "-Xverify:all"),
    ("-Xlog:gc", "-verbose:gc"),
    ("-Xlog:gc*", "-XX:+PrintGCDetails"),
    ("-Xlog:class+load", "-verbose:class"),
];

/// The options of the module system, which are judged elsewhere but misspelt here.
pub(super) const MODULE_OPTIONS: &str = "--add-opens --add-exports --add-reads --add-modules --patch-module \
    --limit-modules --module-path --upgrade-module-path";

/// The replacements that the JVM would take where `option` stands, best first.
pub(super) fn candidates(vm: Vm, option: &str) -> Vec<String> {
    let mut guesses = Vec::new();
    if option.contains(' ') {
        let words: Vec<_> = option.split_whitespace().collect();
        guesses.push(words.join(if words.len() == 2 && !words[1].starts_with('-') { "=" } else { " " }));
    } else {
        guesses.extend(successor(option));
        guesses.extend(resized(option));
        match option.strip_prefix("-XX:") {
            Some(flag) => guesses.extend(rewritten_flag(vm, &Written::parse(flag))),
            None => guesses.extend(respelt(vm, option)),
        }
    }
    guesses.retain(|guess| (guess != option || option.contains(' ')) && works(vm, guess));
    guesses
}

fn works(mut vm: Vm, options: &str) -> bool {
    let has_modules = history::has_module_options(vm.release);
    options.split(' ').all(|option| match option.split_once('=') {
        Some((name, _)) if MODULE_OPTIONS.split(' ').any(|known| known == name) => has_modules,
        _ => option.starts_with('-') && vm.read(option) == Verdict::Accepted,
    })
}

fn successor(option: &str) -> Option<String> {
    if let Some((heap, fraction)) = option.split_once("RAMFraction=") {
        return Some(format!("{heap}RAMPercentage={:.1}", 100.0 / fraction.parse::<f64>().ok()?));
    }
    SUCCESSORS.iter().find(|(old, _)| *old == option).map(|(_, new)| (*new).to_owned())
}

/// A size with a unit that the JVM reads, or with the unit that was left out.
fn resized(option: &str) -> Option<String> {
    let (name, value) = match SizeOption::of(option) {
        Some((size, value)) => (size.flag, value),
        None => option.split_once('=').filter(|(name, _)| name.ends_with("Size"))?,
    };
    let size = match value.parse::<u64>() {
        Ok(count @ 1..) if name == "ThreadStackSize" && count <= 16 * KB => {
            format!("{count}{}", if count < 128 { 'm' } else { 'k' })
        }
        Ok(count @ 16..) if count <= 64 * KB => format!("{count}m"),
        _ => number::mended_size(value)?,
    };
    Some(format!("{}{size}", &option[..option.len() - value.len()]))
}

/// The flag, or the nearest one if no release has it, in the syntax of its type and after its unlock option.
fn rewritten_flag(vm: Vm, written: &Written) -> Option<String> {
    let flag_of = |name: &str| match Row::of(name).around(vm.release)[0] {
        (_, Status::Flag(flag)) => Some(flag),
        _ => None,
    };
    let name = match table::names().any(|name| name == written.name) {
        true => written.name,
        false => nearest(written.name, table::names(), |name| flag_of(name).is_some())?,
    };
    let flag = flag_of(name)?;
    let setting = match (flag.kind, written.value) {
        ("bool", Some("false" | "0" | "off")) => format!("-{name}"),
        ("bool", None | Some("true" | "1" | "on")) => {
            format!("{}{name}", if written.sign == "-" { '-' } else { '+' })
        }
        ("double", Some(value)) => format!("{name}={:?}", value.trim_end_matches('%').parse::<f64>().ok()?),
        (_, value) => format!("{name}={}", value?),
    };
    let is_locked = |lock: &Lock| !if *lock == Lock::Diagnostic { vm.diagnostic } else { vm.experimental };
    let key = flag.lock.filter(is_locked).map(|lock| format!("{} ", lock.key()));
    Some(format!("{}-XX:{setting}", key.unwrap_or_default()))
}

/// An option that no release knows, under the nearest name.
fn respelt(vm: Vm, option: &str) -> Option<String> {
    if history::History::of(option).is_some() {
        return None;
    }
    let bare = option.trim_start_matches('-');
    let start =
        |prefix: &str| bare.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
    if let Some(prefix) = ["Xmx", "Xms", "Xmn", "Xss"].into_iter().find(|prefix| start(prefix)) {
        return Some(format!("-{prefix}{}", &bare[prefix.len()..]));
    }
    if let Some(prefix) = ["XX:", "XX", "X:"].into_iter().find(|prefix| start(prefix)) {
        return rewritten_flag(vm, &Written::parse(&bare[prefix.len()..]));
    }
    if start("D") && bare.split_once('=').is_some_and(|(name, _)| name.contains('.')) {
        return Some(format!("-D{}", &bare[1..]));
    }
    let (name, rest) = option.split_at(option.find(['=', ':']).unwrap_or(option.len()));
    let names = MODULE_OPTIONS.split(' ').chain(history::names());
    Some(format!("{}{rest}", nearest(name, names, |_| true)?))
}

/// The name within a slip or two of `name`, whatever the case. Short names are too alike to guess at.
pub(super) fn nearest<'a>(
    name: &str,
    names: impl Iterator<Item = &'a str>,
    is_wanted: impl Fn(&str) -> bool,
) -> Option<&'a str> {
    let slips = (name.len() / 6).min(2);
    let name = name.to_ascii_lowercase();
    let names = names.filter(|other| other.len().abs_diff(name.len()) <= slips);
    let distances = names.map(|other| (strsim::osa_distance(&name, &other.to_ascii_lowercase()), other));
    distances.filter(|&(distance, other)| distance <= slips && is_wanted(other)).min().map(|(_, other)| other)
}
