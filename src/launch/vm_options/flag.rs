//! One `-XX` flag alone: whether the release has it, whether it is unlocked, and its syntax and range.

use std::mem::discriminant;

use bootlayer_modules::release::Release;

use super::table::{self, Flag, Lock, Row, Status};
use super::{Verdict, Vm, history, number, plain, varying};

/// The flags whose value is any text. Other strings name a file or have a syntax of their own.
const FREE_TEXT: [&str; 5] = ["ErrorFile", "HeapDumpPath", "LogFile", "OnError", "OnOutOfMemoryError"];

/// What follows `-XX:`, in its parts.
pub(super) struct Written<'a> {
    /// `+`, `-` or nothing.
    pub sign: &'a str,
    pub name: &'a str,
    /// The name and all after it.
    pub text: &'a str,
    pub value: Option<&'a str>,
}

impl<'a> Written<'a> {
    pub fn parse(flag: &'a str) -> Self {
        let (sign, text) = flag.split_at(usize::from(flag.starts_with(['+', '-'])));
        let (name, value) = text.split_once('=').map_or((text, None), |(name, value)| (name, Some(value)));
        Self { sign, name, text, value }
    }
}

pub(super) fn judge(vm: Vm, flag: &str) -> Verdict {
    let written = Written::parse(flag);
    // `Name:=text` sets a string, and the recorder's two flags may have a colon in place of `=`.
    let before_colon = written.name.split_once(':').map(|(name, _)| name);
    let has_own_syntax = written.name.ends_with(':')
        || matches!(written.name, "Flags" | "PrintVMOptions" | "PrintFlagsInitial")
        || written.sign.is_empty()
            && matches!(
                before_colon.unwrap_or(written.name),
                "StartFlightRecording" | "FlightRecorderOptions"
            );
    if has_own_syntax || varying::is_varying_flag(vm.release, written.name) {
        return Verdict::Unchecked;
    }
    if let Some(verdict) = plain::judge_size_flag(vm.release, flag) {
        return verdict;
    }
    let row = Row::of(written.name);
    if table::is_beyond(vm.release) && !row.is_retired() {
        return Verdict::Unchecked;
    }
    let neighbours = row.around(vm.release);
    // On its way out a flag is obsolete for a release or more, and then any spelling of it is ignored.
    if let [(_, Status::Absent), (_, Status::Flag(_) | Status::DebugOnly(_))] = neighbours {
        return Verdict::Unchecked;
    }
    let [newer, older] = neighbours.map(|(rules, status)| judge_as(vm, rules, status, &row, &written));
    let is_in_doubt = newer == Verdict::Accepted && is_outside_later_range(vm.release, &row, &written);
    if discriminant(&newer) == discriminant(&older) && !is_in_doubt { newer } else { Verdict::Unchecked }
}

/// A release that declares no ranges checks some of the same bounds in ways of its own.
fn is_outside_later_range(release: Release, row: &Row, written: &Written) -> bool {
    !history::declares_ranges(release)
        && match row.around(Release(release.0 + 1))[0] {
            (rules, Status::Flag(flag)) if flag.range.is_some() => {
                judge_value(rules, flag, written) != Verdict::Accepted
            }
            _ => false,
        }
}

/// The verdict if the release treats the flag as the measured release `rules` does.
fn judge_as(vm: Vm, rules: Release, status: Status, row: &Row, written: &Written) -> Verdict {
    let (name, release) = (written.name, vm.release);
    let unknown = || format!("Unrecognized VM option '{}'", written.text);
    match status {
        Status::Varying => Verdict::Unchecked,
        Status::Obsolete => {
            Verdict::ignored(format!("{name} is obsolete: JDK {release} warns and ignores it"))
        }
        Status::Absent => {
            let reason = match row.working_releases().next() {
                Some(first) if first > release => {
                    format!("{name} is newer than JDK {release}; JDK {first} has it")
                }
                None if !row.is_retired() => format!("JDK {release} has no flag named {name}"),
                _ => format!("{name} was removed, and JDK {release} no longer knows it"),
            };
            vm.unrecognized(unknown(), reason)
        }
        Status::DebugOnly(word) => vm.unrecognized(
            format!("Error: VM option '{name}' is {word} and is available only in debug version of VM."),
            format!("only a debug build of JDK {release} has {name}"),
        ),
        Status::Flag(flag) => {
            match judge_lock(vm, name, flag).unwrap_or_else(|| judge_value(rules, flag, written)) {
                Verdict::Rejected { reason, .. } if flag.is_alias => vm.unrecognized(unknown(), reason),
                Verdict::Rejected { message, reason, .. } if history::lenience_hides_any_bad_flag(rules) => {
                    vm.unrecognized(message, reason)
                }
                verdict => verdict,
            }
        }
    }
}

fn judge_lock(vm: Vm, name: &str, flag: Flag) -> Option<Verdict> {
    // A key is never locked by itself.
    let lock = flag.lock.filter(|lock| lock.key().strip_prefix("-XX:+") != Some(name))?;
    let (word, is_open) = match lock {
        Lock::Diagnostic => ("diagnostic", vm.diagnostic),
        Lock::Experimental => ("experimental", vm.experimental),
    };
    let key = lock.key();
    (!is_open).then(|| {
        Verdict::unparsable(
            format!("Error: VM option '{name}' is {word} and must be enabled via {key}."),
            format!("{name} is {word} in JDK {}, so {key} must come before it", vm.release),
        )
    })
}

fn judge_value(rules: Release, flag: Flag, written: &Written) -> Verdict {
    let name = written.name;
    let refuse = |start: &str, reason: String| {
        Verdict::unparsable(format!("{start} VM option '{}'", written.text), reason)
    };
    let improper = |reason| refuse("Improperly specified", reason);
    let is_a_switch = || format!("{name} is a switch, written -XX:+{name} or -XX:-{name}");
    let takes_a_value = || format!("{name} takes a value, written -XX:{name}=VALUE");
    match (flag.kind, written.sign, written.value) {
        ("bool", "", _) => refuse("Missing +/- setting for", is_a_switch()),
        ("bool", _, Some(_)) => improper(is_a_switch()),
        ("bool", _, None) => Verdict::Accepted,
        (_, "+" | "-", _) => refuse("Unexpected +/- setting in", takes_a_value()),
        (_, _, None) if name == "NativeMemoryTracking" && history::reads_memory_tracking_first(rules) => {
            judge_text(name, "")
        }
        (_, _, None) => improper(takes_a_value()),
        ("ccstr", _, Some(value)) => judge_text(name, value),
        ("double", _, Some(value)) => match number::double(rules, value) {
            Some(number) => judge_range(flag, name, number, |number| format!("{number:.6}")),
            None => improper(format!("{name} takes a decimal number, such as 75.0")),
        },
        (kind, _, Some(value)) => {
            let is_signed = kind.starts_with("int");
            let is_digits = !value.is_empty() && value.bytes().all(|byte| byte.is_ascii_digit());
            let limit = match kind {
                "int" => i32::MAX.into(),
                "uint" => u32::MAX.into(),
                "intx" => i64::MAX.into(),
                _ => i128::from(u64::MAX),
            };
            match number::integer(rules, value).filter(|_| is_signed || !value.starts_with('-')) {
                // Older releases wrap a number that is too big for its type.
                Some(number) if number.abs() > limit => Verdict::Unchecked,
                None if is_digits && !history::has_strict_numbers(rules) => Verdict::Unchecked,
                Some(number) => judge_range(flag, name, number, i128::to_string),
                None => improper(format!(
                    "{name} takes a whole number, with at most one of k, m, g and t after it"
                )),
            }
        }
    }
}

fn judge_range<N: PartialOrd + std::str::FromStr>(
    flag: Flag,
    name: &str,
    number: N,
    print: fn(&N) -> String,
) -> Verdict {
    match flag.range.and_then(|(min, max)| Some(min.parse().ok()?..=max.parse().ok()?)) {
        Some(range) if !range.contains(&number) => {
            let [number, min, max] = [&number, range.start(), range.end()].map(print);
            Verdict::rejected(
                format!("{} {name}={number} is outside the allowed range [ {min} ... {max} ]", flag.kind),
                format!("{name} must be between {min} and {max}"),
            )
        }
        _ => Verdict::Accepted,
    }
}

fn judge_text(name: &str, value: &str) -> Verdict {
    match (name, value) {
        ("NativeMemoryTracking", "off" | "summary" | "detail") => Verdict::Accepted,
        ("NativeMemoryTracking", _) => Verdict::rejected(
            "Syntax error, expecting -XX:NativeMemoryTracking=[off|summary|detail]",
            "NativeMemoryTracking is off, summary or detail",
        ),
        _ if FREE_TEXT.contains(&name) => Verdict::Accepted,
        _ => Verdict::Unchecked,
    }
}
