//! Which VM options a release accepts, ignores or refuses. Options that bear on loading are judged elsewhere.
//!
//! Each option is judged alone (`flag` for `-XX`, `plain` for the rest), then beside the others (`conflict`),
//! and a faulty one is given a replacement that passes both (`advice`). All of it describes HotSpot on Linux x64,
//! and `build` holds that to the runtime at hand.
//!
//! ```
//! use bootlayer::vm_options::{Verdict, judge};
//! use bootlayer_modules::release::Release;
//!
//! assert_eq!(judge(Release(17), &["-XX:+UseBiasedLocking"]), [Verdict::Accepted]);
//! assert!(matches!(judge(Release(25), &["-XX:+UseBiasedLocking"])[..], [Verdict::Rejected { .. }]));
//! ```

mod advice;
pub(crate) mod build;
mod conflict;
mod flag;
pub(crate) mod harmless;
mod history;
mod log;
mod number;
mod plain;
mod table;
mod varying;

use std::cell::LazyCell;

use bootlayer_modules::release::Release;

use conflict::Settings;

/// Looking for a replacement reads the whole table, so only this many faulty options get one.
const MAX_ADVISED: usize = 100;

/// What the JVM does with one option.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The JVM takes it.
    Accepted,
    /// Not judged: the outcome depends on a file, the machine, the build, or a release that was not measured.
    Unchecked,
    /// The JVM starts, and the option does nothing.
    Ignored {
        /// Why, in our words.
        reason: String,
        /// What was probably meant, as for [`Verdict::Rejected`].
        replacement: Option<String>,
    },
    /// The JVM does not start.
    Rejected {
        /// The first line in which the JVM names the cause.
        message: String,
        /// Why, in our words.
        reason: String,
        /// How far the JVM gets.
        stage: Stage,
        /// Options that work in its place, separated by one space, or `None` if it should simply go.
        /// Unlike the other two fields, it keeps the values of properties and agent options.
        replacement: Option<String>,
    },
}

/// How far a launch gets before it is refused, which decides what else is printed, and where.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// No JVM is created.
    Launcher,
    /// The JVM can't parse an option.
    Parsing,
    /// It has parsed them, and does not take their values.
    Checking,
    /// It loads an agent.
    Agent,
    /// It initialises its class library.
    Initialization,
    /// It makes the boot layer.
    BootLayer,
}

impl Verdict {
    fn at(mut self, reached: Stage) -> Self {
        if let Self::Rejected { stage, .. } = &mut self {
            *stage = reached;
        }
        self
    }

    fn ignored(reason: impl Into<String>) -> Self {
        Self::Ignored { reason: reason.into(), replacement: None }
    }

    fn rejected(message: impl Into<String>, reason: impl Into<String>) -> Self {
        Self::Rejected {
            message: message.into(),
            reason: reason.into(),
            stage: Stage::Checking,
            replacement: None,
        }
    }

    fn unparsable(message: impl Into<String>, reason: impl Into<String>) -> Self {
        Self::rejected(message, reason).at(Stage::Parsing)
    }
}

/// Judges each option. They are in the order in which the VM reads them, and in its spelling (`--x=y`).
pub fn judge(release: Release, options: &[&str]) -> Vec<Verdict> {
    let shown: Vec<String> = options.iter().map(|option| redacted(option)).collect();
    judge_quoting(release, options, &shown.iter().map(String::as_str).collect::<Vec<_>>())
}

/// An option with `...` in place of all that is not known to be harmless.
pub fn redacted(option: &str) -> String {
    match harmless::harmless_length(option) {
        length if length == option.len() => option.into(),
        length => format!("{}...", &option[..length]),
    }
}

/// Judges `options`, in words that quote only their counterparts in `shown`.
pub(crate) fn judge_quoting(release: Release, options: &[&str], shown: &[&str]) -> Vec<Verdict> {
    const WITHHELD: &str = "(left out, since it may repeat a secret; --show-secrets shows it)";
    let mut verdicts = judge_in_full(release, options);
    let of_shown = LazyCell::new(|| judge_in_full(release, shown));
    for (at, verdict) in verdicts.iter_mut().enumerate().filter(|(at, _)| options[*at] != shown[*at]) {
        match verdict {
            Verdict::Rejected { message, reason, .. } => match &of_shown[at] {
                Verdict::Rejected { message: said, reason: why, .. } => {
                    (*message, *reason) = (said.clone(), why.clone())
                }
                _ if message == plain::NO_TRANSPORT => {}
                _ => (*message, *reason) = (WITHHELD.into(), "its value is not valid".into()),
            },
            Verdict::Ignored { reason, .. } => match &of_shown[at] {
                Verdict::Ignored { reason: why, .. } => reason.clone_from(why),
                _ => *reason = WITHHELD.into(),
            },
            Verdict::Accepted | Verdict::Unchecked => {}
        }
    }
    verdicts
}

fn judge_in_full(release: Release, options: &[&str]) -> Vec<Verdict> {
    let lenient = options.iter().rev().find_map(|option| switch(option, "IgnoreUnrecognizedVMOptions"));
    let mut vm = Vm { release, lenient: lenient == Some(true), diagnostic: false, experimental: false };
    let mut settings = Settings::new(release);
    let mut states = Vec::with_capacity(options.len());
    let mut verdicts = Vec::with_capacity(options.len());
    for (position, option) in options.iter().enumerate() {
        states.push(vm);
        let verdict = vm.read(option);
        if matches!(verdict, Verdict::Accepted | Verdict::Unchecked) {
            settings.record(position, option);
        }
        verdicts.push(verdict);
    }
    settings.settle(&mut verdicts);

    let faults = verdicts.iter_mut().enumerate().filter_map(|(position, verdict)| match verdict {
        Verdict::Ignored { replacement, .. } | Verdict::Rejected { replacement, .. } => {
            Some((position, replacement))
        }
        Verdict::Accepted | Verdict::Unchecked => None,
    });
    for (position, replacement) in faults.take(MAX_ADVISED) {
        let mut candidates = advice::candidates(states[position], options[position]).into_iter();
        *replacement = candidates.find(|candidate| settings.try_adding(position, candidate));
    }
    verdicts
}

/// What the JVM knows when it comes to an option.
#[derive(Clone, Copy)]
struct Vm {
    release: Release,
    /// `-XX:+IgnoreUnrecognizedVMOptions` is in force, which holds for the options before it too.
    lenient: bool,
    diagnostic: bool,
    experimental: bool,
}

impl Vm {
    /// Judges an option alone, and notes what it unlocks for those after it.
    fn read(&mut self, option: &str) -> Verdict {
        let Some(flag) = option.strip_prefix("-XX:") else { return plain::judge(*self, option) };
        // A flags file is not read, and may unlock anything.
        let from_file = flag.starts_with("Flags=");
        self.diagnostic = switch(option, "UnlockDiagnosticVMOptions").unwrap_or(self.diagnostic || from_file);
        self.experimental =
            switch(option, "UnlockExperimentalVMOptions").unwrap_or(self.experimental || from_file);
        flag::judge(*self, flag)
    }

    /// The verdict on an option that the JVM does not know.
    fn unrecognized(self, message: String, reason: String) -> Verdict {
        if self.lenient {
            return Verdict::ignored(format!("{reason}, and -XX:+IgnoreUnrecognizedVMOptions hides that"));
        }
        Verdict::unparsable(message, reason)
    }
}

/// Whether `option` turns the boolean flag `name` on or off.
fn switch(option: &str, name: &str) -> Option<bool> {
    match option.strip_suffix(name)? {
        "-XX:+" => Some(true),
        "-XX:-" => Some(false),
        _ => None,
    }
}
