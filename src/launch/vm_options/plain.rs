//! One option alone, other than a `-XX` flag.

use bootlayer_modules::release::Release;

use super::history::{self, History, Life};
use super::{Stage, Verdict, Vm, log, number, table, varying};

pub(super) const NO_TRANSPORT: &str = "ERROR: JDWP no transport specified: -agentlib:jdwp=...";

/// An option that sets a size, apart from the table of flags.
pub(super) struct SizeOption {
    /// The flag that it stands for.
    pub flag: &'static str,
    /// What the JVM calls it.
    noun: &'static str,
    spellings: &'static [&'static str],
}

const SIZES: [SizeOption; 5] = [
    SizeOption { flag: "MaxHeapSize", noun: "maximum heap", spellings: &["-Xmx", "-mx", "-XX:MaxHeapSize="] },
    SizeOption { flag: "InitialHeapSize", noun: "initial heap", spellings: &["-Xms", "-ms"] },
    SizeOption { flag: "NewSize", noun: "initial young generation", spellings: &["-Xmn"] },
    SizeOption { flag: "ThreadStackSize", noun: "thread stack", spellings: &["-Xss", "-ss"] },
    SizeOption {
        flag: "ReservedCodeCacheSize",
        noun: "maximum code cache",
        spellings: &["-Xmaxjitcodesize", "-XX:ReservedCodeCacheSize="],
    },
];

impl SizeOption {
    /// The size that `option` sets, and the text of its value.
    pub fn of(option: &str) -> Option<(&'static Self, &str)> {
        SIZES.iter().find_map(|size| {
            Some((size, size.spellings.iter().find_map(|start| option.strip_prefix(start))?))
        })
    }

    fn judge(&self, release: Release, option: &str, value: &str) -> Verdict {
        let bounds_stack = history::bounds_stack_size(release);
        let reason = match (self.flag, number::size(release, value)) {
            (_, None) => "a size is a whole number, with at most one of k, m, g and t after it",
            ("ThreadStackSize", Some(..1000)) if !bounds_stack => {
                "the stack is too small: a bare number is bytes"
            }
            ("ThreadStackSize", Some(size)) if bounds_stack && size > number::GB => "a stack is at most 1g",
            ("MaxHeapSize" | "NewSize" | "ReservedCodeCacheSize", Some(0)) => "the size cannot be zero",
            _ => return Verdict::Accepted,
        };
        // The launcher turns `-mx` into `-Xmx`, and the VM ends just one of these messages with a full stop.
        let option = if option.starts_with("-X") { option.into() } else { option.replacen('-', "-X", 1) };
        let stop = if self.flag == "ReservedCodeCacheSize" { "." } else { "" };
        Verdict::unparsable(format!("Invalid {} size: {option}{stop}", self.noun), reason)
    }
}

/// The verdict on the text after `-XX:`, if that is one of the sizes.
pub(super) fn judge_size_flag(release: Release, flag: &str) -> Option<Verdict> {
    let option = format!("-XX:{flag}");
    SizeOption::of(&option).map(|(size, value)| size.judge(release, &option, value))
}

pub(super) fn judge(vm: Vm, option: &str) -> Verdict {
    let release = vm.release;
    if option.starts_with("-D") {
        return Verdict::Accepted;
    }
    if varying::is_varying_option(option) {
        return Verdict::Unchecked;
    }
    let history = History::of(option);
    let name = option.split(['=', ':', ' ']).next().unwrap_or(option);
    let reason = match history.map(|history| (history.at(release), history.first())) {
        Some((Life::Works, _)) => return judge_value(vm, option),
        Some((Life::Inert, _)) => {
            return Verdict::ignored(format!("{name} is obsolete: JDK {release} warns and ignores it"));
        }
        Some((Life::Unsure, _)) => return Verdict::Unchecked,
        Some((Life::Absent, first)) if first > release => {
            format!("{name} came in JDK {first}, after JDK {release}")
        }
        Some((Life::Absent, _)) => format!("{name} was removed, and JDK {release} no longer knows it"),
        None if table::is_beyond(release) => return Verdict::Unchecked,
        None if option.contains(' ') => "this is one word with a space in it, not several".to_owned(),
        None => format!("the VM of JDK {release} has no option {option}"),
    };
    vm.unrecognized(format!("Unrecognized option: {option}"), reason)
}

fn judge_value(vm: Vm, option: &str) -> Verdict {
    if let Some((size, value)) = SizeOption::of(option) {
        return size.judge(vm.release, option, value);
    }
    let starts = |prefix| option.starts_with(prefix);
    let unknown_mode =
        |kind, reason: &str| vm.unrecognized(format!("Unrecognized {kind} option: {option}"), reason.into());
    match option {
        "-Xverify" | "-Xverify:all" | "-Xverify:remote" | "-Xverify:none" | "-Xcheck:jni" => {
            Verdict::Accepted
        }
        _ if starts("-Xverify") => unknown_mode("verification", "-Xverify takes all, remote or none"),
        _ if starts("-Xcheck") => unknown_mode("check", "-Xcheck takes only jni"),
        _ if starts("-Xloggc:") => log::judge_file(&option["-Xloggc:".len()..]),
        _ if starts("-Xlog") => log::judge(vm.release, option),
        // These depend on an archive or a native library, or set a ratio that other flags bound.
        "-Xshare:on" | "-Xshare:dump" => Verdict::Unchecked,
        _ if starts("-agentlib:jdwp") || starts("-Xrunjdwp") => judge_debugger(option),
        _ if ["-agent", "-Xrun", "-Xminf", "-Xmaxf"].into_iter().any(starts) => Verdict::Unchecked,
        _ => option.split_once('=').map_or(Verdict::Accepted, |(name, value)| judge_choice(name, value)),
    }
}

fn judge_choice(name: &str, value: &str) -> Verdict {
    let unknown = format!("Value specified to {name} not recognized: '{value}'");
    let (choices, message): (&[&str], _) = match name {
        "--illegal-access" => {
            (&["permit", "warn", "debug", "deny"], format!("java.lang.RuntimeException: {unknown}"))
        }
        "--illegal-native-access" => {
            (&["allow", "warn", "deny"], format!("java.lang.RuntimeException: {unknown}"))
        }
        "--sun-misc-unsafe-memory-access" => (&["allow", "warn", "debug", "deny"], unknown),
        "--finalization" => (
            &["enabled", "disabled"],
            format!("Invalid finalization value '{value}', must be 'disabled' or 'enabled'."),
        ),
        "--enable-native-access" if value.is_empty() => {
            return Verdict::rejected(
                format!("Error: {name}= requires modules to be specified"),
                "it names no module",
            )
            .at(Stage::Launcher);
        }
        _ => return Verdict::Accepted,
    };
    if choices.contains(&value) {
        return Verdict::Accepted;
    }
    let stage = match name {
        "--illegal-access" | "--illegal-native-access" => Stage::BootLayer,
        "--finalization" => Stage::Parsing,
        _ => Stage::Checking,
    };
    Verdict::rejected(message, format!("{name} takes one of {}", choices.join(", "))).at(stage)
}

/// The debugger agent comes with the JDK. Its port and the rest of its options are not judged.
fn judge_debugger(option: &str) -> Verdict {
    let options = ["-agentlib:jdwp=", "-Xrunjdwp:"].into_iter().find_map(|start| option.strip_prefix(start));
    let is_usual = |part: &str| match part.split_once('=') {
        Some(("server" | "suspend" | "quiet", value)) => matches!(value, "y" | "n"),
        Some((name, value)) => {
            (name, value) == ("transport", "dt_socket") || name == "address" && !value.is_empty()
        }
        None => false,
    };
    let Some(options) = options.or((option == "-agentlib:jdwp").then_some("")) else {
        return Verdict::Unchecked;
    };
    let has = |start| options.split(',').any(|part| part.starts_with(start));
    if !has("transport=") && (options.is_empty() || options.split(',').all(is_usual)) {
        return Verdict::rejected(
            NO_TRANSPORT,
            "the debugger agent needs a transport, such as transport=dt_socket",
        );
    }
    if has("server=y") && options.split(',').all(is_usual) { Verdict::Accepted } else { Verdict::Unchecked }
}
