//! What the JVM does with its options: those of the launcher, of its two variables and of the runtime.

use std::path::PathBuf;

use bootlayer_modules::access::Access;
use bootlayer_modules::boot::{PATH_SEPARATOR, split_path};
use bootlayer_modules::origin::{Given, Origin};

use super::{IgnoredOptionKind, Input, OptionKind, Reader, RefusalKind, Setting, Stage, Target, Variables};
use crate::launch::vm_options::{Verdict, build, judge_quoting};

/// The properties behind the module options, with their options. The JVM ignores them when they are set directly.
const RESERVED_PROPERTIES: [(&str, &str); 8] = [
    ("path", "--module-path"),
    ("upgrade.path", "--upgrade-module-path"),
    ("addmods", "--add-modules"),
    ("limitmods", "--limit-modules"),
    ("addreads", "--add-reads"),
    ("addexports", "--add-exports"),
    ("addopens", "--add-opens"),
    ("patch", "--patch-module"),
];

impl Reader<'_> {
    pub(super) fn run_vm(&mut self, from_launcher: Vec<Origin>) {
        let variable = |name| (self.variables.get(name).unwrap_or_default(), Input::Variable(name));
        let (first, last) = (variable(Variables::FIRST), variable(Variables::LAST));
        let mut options =
            self.record_options(&self.runtime.built_in_options().unwrap_or_default(), &Input::Runtime);
        options.extend(self.record_options(first.0, &first.1));
        options.extend(from_launcher);
        options.extend(self.record_options(last.0, &last.1));
        for origin in options {
            let from_file = self.read_options_file(origin);
            self.launch.vm_options.push(origin);
            self.launch.vm_options.extend(from_file);
        }
        self.refuse_further_options_files();
        let earlier_refusals = self.launch.refusals.len();
        self.judge_other_options();
        self.take_class_path();
        self.take_module_options();
        self.take_boot_paths();
        self.take_newest_overlay();
        let position =
            |origin| self.launch.vm_options.iter().position(|&option| option == origin).unwrap_or(usize::MAX);
        self.launch.refusals[earlier_refusals..].sort_by_cached_key(|refusal| position(refusal.origin));
        self.open_agents();
    }

    pub(super) fn values(&self, meaning: OptionKind) -> Vec<Given<String>> {
        self.launch.options(meaning).map(|(origin, setting)| Given::new(&*setting.value, origin)).collect()
    }

    /// The last of options that replace one another.
    fn last_of(&mut self, mut values: Vec<Given<String>>) -> Option<Given<String>> {
        let winner = values.pop()?;
        for loser in values {
            self.overlook(loser.origin, IgnoredOptionKind::Overridden(winner.origin));
        }
        Some(winner)
    }

    pub(super) fn last(&mut self, meaning: OptionKind) -> Option<Given<String>> {
        self.last_of(self.values(meaning))
    }

    fn judge_other_options(&mut self) {
        let options = self.values(OptionKind::Other);
        let settings = self.launch.options(OptionKind::Other);
        let (written, shown): (Vec<&str>, Vec<&str>) =
            settings.map(|(_, setting)| (setting.written_value(), setting.value.as_str())).unzip();
        let mut verdicts = judge_quoting(self.runtime.release, &written, &shown);
        build::adjust(self.runtime, &written, &shown, &mut verdicts);
        let arguments = |replacement: Option<String>| {
            replacement.iter().flat_map(|text| text.split(' ')).map(String::from).collect()
        };
        for (option, verdict) in options.iter().zip(verdicts) {
            match verdict {
                Verdict::Rejected { message, reason, stage, replacement } => {
                    self.refuse(
                        option.origin,
                        RefusalKind::Option(arguments(replacement)),
                        message,
                        reason,
                    )
                    .stage = stage;
                    continue;
                }
                Verdict::Ignored { reason, replacement } => {
                    self.overlook(option.origin, IgnoredOptionKind::NoEffect(reason, arguments(replacement)));
                }
                Verdict::Unchecked => self.launch.unchecked.push(option.origin),
                Verdict::Accepted => {}
            }
            self.take_side_effects(option);
        }
        self.take_jvmci(&options);
    }

    /// Each of these flags turns JVMCI on, unless a later option turns it off again.
    fn take_jvmci(&mut self, options: &[Given<String>]) {
        const MODULE: &str = "jdk.internal.vm.ci";
        let release = self.runtime.release;
        let last = |flag: &str| {
            let sets_it = |option: &&Given<String>| {
                option.value.strip_suffix(flag).is_some_and(|start| ["-XX:+", "-XX:-"].contains(&start))
            };
            options.iter().rfind(sets_it).map(|option| (option.value.starts_with("-XX:+"), option.origin))
        };
        let compiler =
            || ["UseJVMCICompiler", "UseGraalJIT"].into_iter().filter_map(last).find(|(is_on, _)| *is_on);
        let implied =
            || compiler().filter(|_| release.jvmci_compiler_enables_jvmci()).or(last("EnableJVMCIProduct"));
        let Some((true, origin)) = last("EnableJVMCI").or_else(implied) else { return };
        let is_there = self.runtime.modules.iter().any(|module| module.name() == MODULE);
        if is_there || release.jvmci_needs_its_module() {
            self.launch.boot.add_modules.push(Given::new(MODULE, origin));
        }
    }

    /// Options that are about something else, and bear on loading all the same.
    fn take_side_effects(&mut self, option: &Given<String>) {
        let (release, text, boot) = (self.runtime.release, option.value.as_str(), &mut self.launch.boot);
        let starts_recording =
            text.starts_with("-XX:StartFlightRecording") || text.starts_with("-XX:FlightRecorderOptions");
        let mut add = |module: &str| boot.add_modules.push(Given::new(module, option.origin));
        match text {
            "--enable-preview" => boot.switches.preview = true,
            "-noverify" | "-Xverify:none" | "-XX:-BytecodeVerificationRemote" => boot.switches.verify = false,
            "-verify" | "-Xverify" | "-Xverify:all" | "-Xverify:remote" => boot.switches.verify = true,
            _ if !release.has_modules() => {}
            _ if text.starts_with("-Dcom.sun.management") => add("jdk.management.agent"),
            _ if starts_recording && release.recording_adds_jfr() => add("jdk.jfr"),
            _ if text.starts_with("--illegal-access=") => {
                boot.illegal_access = Some(!text.ends_with("=deny"))
            }
            _ => self.ignore_reserved_property(option),
        }
    }

    fn ignore_reserved_property(&mut self, option: &Given<String>) {
        let Some(property) = option.value.strip_prefix("-Djdk.module.") else { return };
        let (key, value) = property.split_once('=').unwrap_or((property, ""));
        let key = key.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        if let Some((_, flag)) = RESERVED_PROPERTIES.iter().find(|(name, _)| *name == key) {
            let reason =
                format!("the JVM reserves the property jdk.module.{key}, and takes {flag} in its place");
            self.overlook(
                option.origin,
                IgnoredOptionKind::NoEffect(reason, vec![format!("{flag}={value}")]),
            );
        }
    }

    fn take_class_path(&mut self) {
        let is_path =
            |setting: &&Setting| matches!(setting.meaning, OptionKind::ClassPath | OptionKind::Target);
        let value = |&origin| Some(Given::new(&*self.launch.setting(origin).filter(is_path)?.value, origin));
        let Some(path) = self.last_of(self.launch.vm_options.iter().filter_map(value).collect()) else {
            return;
        };
        let is_module = matches!(self.launch.target, Some(Given { value: Target::Module { .. }, .. }));
        if path.value.is_empty() && is_module {
            return;
        }
        let expands =
            |setting: &Setting| setting.meaning == OptionKind::ClassPath && !setting.prefix.starts_with("-D");
        let expands = self.launch.setting(path.origin).is_some_and(expands);
        for element in path.value.split(PATH_SEPARATOR) {
            let elements =
                if expands { self.expand_wildcard(element, path.origin) } else { vec![element.into()] };
            self.launch
                .boot
                .class_path
                .extend(elements.into_iter().map(|element| Given::new(element, path.origin)));
        }
    }

    fn take_module_options(&mut self) {
        self.launch.boot.module_path = self.last(OptionKind::ModulePath).iter().flat_map(elements).collect();
        self.launch.boot.upgrade_path =
            self.last(OptionKind::UpgradeModulePath).iter().flat_map(elements).collect();
        self.launch.boot.limit_modules = self.last(OptionKind::LimitModules);
        self.launch.system_loader = self.last(OptionKind::SystemLoader);
        self.launch.boot.add_reads = self.values(OptionKind::AddReads);
        let added = self.values(OptionKind::AddModules);
        self.launch.boot.add_modules.splice(..0, added);
        for (meaning, access) in
            [(OptionKind::AddExports, Access::Export), (OptionKind::AddOpens, Access::Open)]
        {
            let values = self.values(meaning);
            self.launch.boot.add_access.extend(values.into_iter().map(|value| (access, value)));
        }
        self.values(OptionKind::PatchModule).into_iter().for_each(|patch| self.take_patch(patch));
        match self.launch.target.clone() {
            Some(Given { value: Target::Module { module, .. }, origin }) => {
                self.launch.boot.main_module = Some(Given::new(module, origin));
            }
            Some(Given { value: Target::Source(_), origin }) => {
                self.launch.boot.add_modules.push(Given::new("ALL-DEFAULT", origin));
            }
            _ => {}
        }
    }

    /// The JVM itself needs the patch of `java.base`, so it looks at these before any Java code runs.
    fn take_patch(&mut self, patch: Given<String>) {
        let is_for_base = |patch: &Given<String>| patch.value.starts_with("java.base=");
        if !patch.value.contains('=') {
            let message = "Missing '=' in --patch-module specification";
            self.refuse(patch.origin, RefusalKind::Malformed, message, "--patch-module takes MODULE=PATH");
        } else if is_for_base(&patch) && self.launch.boot.patches.iter().any(is_for_base) {
            let message = "Cannot specify java.base more than once to --patch-module";
            self.refuse(
                patch.origin,
                RefusalKind::Malformed,
                message,
                "one option takes all the paths for a module",
            )
            .stage = Stage::Initialization;
        } else {
            self.launch.boot.patches.push(patch);
        }
    }
}

pub(super) fn elements(path: &Given<String>) -> impl Iterator<Item = Given<PathBuf>> + use<'_> {
    split_path(&path.value).map(|element| Given::new(element, path.origin))
}
