//! From a `java` command line, its argfiles and its variables, to what the JVM is asked to do.
//!
//! `words` expands the command line, `launcher` does what the `java` program does with the words,
//! `vm` what the JVM does with the options that it is handed, and `jars` reads their manifests.

mod argfile;
mod boot_paths;
pub(crate) mod foreign;
mod jars;
mod launcher;
pub mod layers;
mod option_files;
mod option_kind;
mod overlays;
pub mod recording;
mod secrets;
mod setting;
mod setup;
mod vm;
pub mod vm_options;
mod wildcard;
mod words;

use std::ops::Range;
use std::sync::Arc;

use bootlayer_modules::boot::BootOptions;
use bootlayer_modules::origin::{Given, Origin};
use bootlayer_modules::runtime::Runtime;
use bootlayer_modules::source::Files;

pub use crate::launch::vm_options::{Stage, redacted};
pub use argfile::{MAX_ARGFILE_SIZE, Quirk, split_argfile};
pub use option_kind::OptionKind;
pub(crate) use secrets::{Secrets, has_stand_in, is_made_of_words, options_without_secrets, shown_variable};
pub use setting::{Input, Setting};
pub use setup::{Artifact, Setup};
pub(crate) use wildcard::is_jar_name;
pub use words::Word;

/// The variables that a JVM or its launcher reads.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Variables(Vec<(&'static str, String)>);

impl Variables {
    /// The default class path.
    pub const CLASSPATH: &str = "CLASSPATH";
    /// Read by the launcher, before its arguments.
    pub const LAUNCHER: &str = "JDK_JAVA_OPTIONS";
    /// Read by the JVM, before all other options.
    pub const FIRST: &str = "JAVA_TOOL_OPTIONS";
    /// Read by the JVM, after all other options.
    pub const LAST: &str = "_JAVA_OPTIONS";
    /// Where native libraries are sought, unless `java.library.path` is set.
    pub const LIBRARY_PATH: &str = "LD_LIBRARY_PATH";
    /// The locale of characters, from whichever of `LC_ALL`, `LC_CTYPE` and `LANG` decides it.
    pub const LOCALE: &str = "LC_ALL";
    /// Read by Spring Boot's `PropertiesLauncher`.
    pub const OF_SPRING_BOOT: [&str; 5] =
        ["LOADER_PATH", "LOADER_MAIN", "LOADER_HOME", "LOADER_CONFIG_NAME", "LOADER_CONFIG_LOCATION"];

    /// Takes the variables from any environment.
    pub fn from_lookup(lookup: impl Fn(&str) -> Option<String>) -> Self {
        let names = [Self::CLASSPATH, Self::LAUNCHER, Self::FIRST, Self::LAST, Self::LIBRARY_PATH];
        let names = names.into_iter().chain(Self::OF_SPRING_BOOT);
        let locale =
            [Self::LOCALE, "LC_CTYPE", "LANG"].into_iter().filter_map(&lookup).find(|name| !name.is_empty());
        let given = names.filter_map(|name| Some((name, lookup(name)?)));
        Self(given.chain(locale.map(|name| (Self::LOCALE, name))).collect())
    }

    /// Takes them from this process.
    pub fn of_this_process() -> Self {
        Self::from_lookup(|name| Some(std::env::var_os(name)?.to_string_lossy().into_owned()))
    }

    /// The value of one, if it is set.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(key, _)| *key == name).map(|(_, value)| value.as_str())
    }
}

/// A call of `java`, as the operating system sees it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Invocation {
    /// The arguments after the word `java`.
    pub args: Vec<String>,
    /// The environment.
    pub variables: Variables,
}

impl Invocation {
    /// A call with these arguments and none of the variables.
    pub fn new<S: Into<String>>(args: impl IntoIterator<Item = S>) -> Self {
        Self { args: args.into_iter().map(Into::into).collect(), variables: Variables::default() }
    }
}

/// What is to be run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Target {
    /// A main class.
    Class(String),
    /// `-jar`, with the manifest's `Main-Class`, or the launcher's message and its cause.
    Jar { path: String, main_class: Result<String, (String, String)> },
    /// `-m`.
    Module { module: String, class: Option<String> },
    /// A source file.
    Source(String),
}

/// What the launcher does once the JVM is up.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Action {
    /// Runs the target.
    #[default]
    Run,
    /// `--dry-run`.
    DryRun,
    /// `--list-modules`.
    ListModules,
    /// `--describe-module`.
    Describe(String),
    /// `--validate-modules`.
    Validate,
    /// `-version`, `--help` and their like.
    Inform,
}

/// A reason for which the launcher or the JVM gives up before there is a boot layer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// The JVM's words.
    pub message: String,
    /// The cause, in ours.
    pub reason: String,
    /// A further line that the JVM prints.
    pub sequel: Option<&'static str>,
    /// How far the launch gets.
    pub stage: Stage,
    /// What is at fault.
    pub kind: RefusalKind,
    /// The option.
    pub origin: Origin,
}

/// What a [`Refusal`] is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RefusalKind {
    /// An option that can go, or be replaced by these arguments.
    Option(Vec<String>),
    /// An option that only its author can mend.
    Malformed,
    /// A file that does not exist.
    MissingFile(String),
    /// A file that can't serve.
    BadFile(String),
    /// An argfile that is a pipe or a device. The JVM would read it; see [`Files::drain`].
    UnreadPipe(String),
}

/// A part of the launch that the launcher or the JVM drops, overrides or reads otherwise than it seems.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IgnoredOption {
    /// What happens to it.
    pub kind: IgnoredOptionKind,
    /// The option.
    pub origin: Origin,
}

/// The kinds of [`IgnoredOption`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum IgnoredOptionKind {
    /// This later option takes its place.
    Overridden(Origin),
    /// It does nothing, for this reason; these arguments would do what was meant.
    NoEffect(String, Vec<String>),
    /// An argfile is read otherwise than it looks.
    Argfile(Quirk),
}

/// A class path wildcard, and what it stood for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wildcard {
    /// The directory, as it was written.
    pub directory: String,
    /// The names that it gave, in the order of the listing.
    pub taken: Vec<String>,
    /// The names that it left out.
    pub left: Vec<String>,
    /// The option.
    pub origin: Origin,
}

/// A Java agent, from `-javaagent` or the main jar's manifest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Agent {
    /// The class whose `premain` or `agentmain` runs.
    pub class: String,
    /// Its jar.
    pub jar: String,
    /// Whether it starts with the JVM, and not with the main class.
    pub is_premain: bool,
    /// The option.
    pub origin: Origin,
}

/// A launch, as one runtime reads it. Reading never fails: what is wrong is part of the result.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    /// The command line after `JDK_JAVA_OPTIONS`, with argfiles expanded.
    pub words: Vec<Word>,
    /// The word before which another option can be put.
    pub end_of_options: usize,
    /// The words that go to the application.
    pub application_arguments: Range<usize>,
    /// Everything that an [`Origin`] can stand for, in no special order.
    pub settings: Vec<Setting>,
    /// The options that the JVM gets, in its order.
    pub vm_options: Vec<Origin>,
    /// What is to be run, if anything.
    pub target: Option<Given<Target>>,
    /// What is done with it.
    pub action: Action,
    /// `--show-module-resolution`.
    pub shows_resolution: bool,
    /// The options that bear on loading.
    pub boot: BootOptions,
    /// The highest `META-INF/versions/N` that counts, where a property lowers it.
    pub newest_overlay: Option<u16>,
    /// `java.system.class.loader`.
    pub system_loader: Option<Given<String>>,
    /// The Java agents.
    pub agents: Vec<Agent>,
    /// The wildcards of the class path.
    pub wildcards: Vec<Wildcard>,
    /// Why the JVM is not even created, with its own error first.
    pub refusals: Vec<Refusal>,
    /// What is dropped or misread on the way.
    pub ignored_options: Vec<IgnoredOption>,
    /// The options that were not judged.
    pub unchecked: Vec<Origin>,
}

/// A launch being read.
struct Reader<'a> {
    runtime: &'a Runtime,
    files: &'a Arc<Files>,
    variables: &'a Variables,
    secrets: Secrets,
    /// That of a refusal, unless it says otherwise.
    stage: Stage,
    /// Whether the target is a jar or a source file.
    target_is_file: bool,
    launch: Launch,
}

impl Launch {
    /// Reads a call of `java` as the runtime would.
    pub fn read(invocation: &Invocation, runtime: &Runtime, files: &Arc<Files>) -> Self {
        Self::read_with(invocation, runtime, files, Secrets::Hidden)
    }

    pub(crate) fn read_with(
        invocation: &Invocation,
        runtime: &Runtime,
        files: &Arc<Files>,
        secrets: Secrets,
    ) -> Self {
        let variables = &invocation.variables;
        let mut reader = Reader {
            runtime,
            files,
            variables,
            secrets,
            stage: Stage::Launcher,
            target_is_file: false,
            launch: Self::default(),
        };
        reader.expand(&invocation.args);
        let from_launcher = reader.run_launcher();
        reader.open_main_jar();
        reader.stage = Stage::Checking;
        reader.run_vm(from_launcher);
        reader.launch
    }

    /// What an origin stands for.
    pub fn setting(&self, origin: Origin) -> Option<&Setting> {
        self.settings.get(origin.0? as usize)
    }

    /// Makes an origin for something that was written somewhere.
    pub fn record(&mut self, setting: Setting) -> Origin {
        self.settings.push(setting);
        Origin(Some(self.settings.len() as u32 - 1))
    }

    /// The option or word that names what is to be run.
    pub fn target_origin(&self) -> Origin {
        self.target.as_ref().map(|target| target.origin).unwrap_or_default()
    }

    /// Whether there is something to run, or something for the launcher to print in its place.
    pub fn has_purpose(&self) -> bool {
        self.target.is_some() || !matches!(self.action, Action::Run | Action::DryRun)
    }

    /// Whether an agent or a custom system loader runs first, which can supply or change any class.
    pub fn has_code_before_main(&self) -> bool {
        let is_native_agent = |option: &str| {
            ["-agentlib:", "-agentpath:", "-Xrun"]
                .iter()
                .any(|start| option.strip_prefix(start).is_some_and(|name| !name.starts_with("jdwp")))
        };
        !self.agents.is_empty()
            || self.system_loader.is_some()
            || self.options(OptionKind::Other).any(|(_, setting)| is_native_agent(&setting.value))
    }

    /// The options and the target on the command line and in its argfiles, each as the words that reports may show.
    pub fn shown_options(&self) -> impl Iterator<Item = Vec<String>> {
        let mut written: Vec<_> =
            self.settings.iter().filter_map(|setting| Some((setting.words.clone()?, setting))).collect();
        written.sort_by_key(|(words, _)| words.start);
        written.dedup_by_key(|(words, _)| words.start);
        written
            .into_iter()
            .map(|(words, _)| self.words[words].iter().map(|word| word.shown().into()).collect())
    }

    /// The option whose words end where those of `setting` start.
    pub fn preceding(&self, setting: &Setting) -> Option<(Origin, &Setting)> {
        let start = setting.words.as_ref()?.start;
        let index = self
            .settings
            .iter()
            .position(|other| other.words.as_ref().is_some_and(|words| words.end == start))?;
        Some((Origin(Some(index as u32)), &self.settings[index]))
    }

    /// Whether a word could be the rest of a hidden value, split off at an unquoted space.
    pub fn follows_secret(&self, setting: &Setting) -> bool {
        let has_more_words = !self.application_arguments.is_empty();
        has_more_words
            && setting.prefix.is_empty()
            && self.preceding(setting).is_some_and(|(_, before)| before.is_partly_hidden())
    }

    /// The value of a system property that does not bear on loading classes. It can be a secret.
    pub fn property(&self, name: &str) -> Option<&str> {
        let options = self.options(OptionKind::Other).map(|(_, setting)| setting.written_value());
        options.filter_map(|option| option.strip_prefix("-D")?.strip_prefix(name)?.strip_prefix('=')).last()
    }

    /// The options that the JVM gets with this meaning, in its order.
    pub fn options(&self, meaning: OptionKind) -> impl Iterator<Item = (Origin, &Setting)> {
        let all = self.vm_options.iter().filter_map(|&origin| Some((origin, self.setting(origin)?)));
        all.filter(move |(_, setting)| setting.meaning == meaning)
    }
}

impl Reader<'_> {
    fn refuse(
        &mut self,
        origin: Origin,
        kind: RefusalKind,
        message: impl Into<String>,
        reason: impl Into<String>,
    ) -> &mut Refusal {
        let (message, reason) = (message.into(), reason.into());
        self.launch.refusals.push_mut(Refusal {
            message,
            reason,
            sequel: None,
            stage: self.stage,
            kind,
            origin,
        })
    }

    /// The value of a setting that was just recorded, less its secrets.
    fn value_at(&self, origin: Origin) -> String {
        self.launch.setting(origin).map(|setting| setting.value.clone()).unwrap_or_default()
    }

    fn overlook(&mut self, origin: Origin, kind: IgnoredOptionKind) {
        self.launch.ignored_options.push(IgnoredOption { kind, origin });
    }
}
