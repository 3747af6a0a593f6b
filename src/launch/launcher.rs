//! What the `java` program does with its words: it keeps some, finds the target, and hands the JVM the rest.

use bootlayer_modules::origin::{Given, Origin};
use bootlayer_modules::source::PathKind;

use super::{Action, IgnoredOptionKind, Input, OptionKind, Reader, RefusalKind, Setting, Target, Variables};

/// After one of these the launcher reads no further.
const INFORMING: [&str; 6] = ["-version", "-fullversion", "-h", "-help", "-?", "-X"];
const LONG_INFORMING: [&str; 4] = ["--version", "--full-version", "--help", "--help-extra"];

/// What the first word that is no option will be taken for.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Class,
    /// With the position of `-jar`.
    Jar(usize),
    Source,
}

struct Reading {
    position: usize,
    mode: Mode,
    for_vm: Vec<Origin>,
}

impl Reader<'_> {
    /// Gives the options that the JVM gets, the class path's default first.
    pub(super) fn run_launcher(&mut self) -> Vec<Origin> {
        let mut reading = Reading { position: 0, mode: Mode::Class, for_vm: Vec::new() };
        if let Some(path) = self.variables.get(Variables::CLASSPATH) {
            let setting = Setting::new(
                OptionKind::ClassPath,
                "CLASSPATH=",
                self.local_path(path).unwrap_or(path.into()),
                Input::Variable(Variables::CLASSPATH),
                None,
            );
            reading.for_vm.push(self.record_hiding(setting, 1));
        }
        while self.launch.target.is_none() && self.launch.action != Action::Inform {
            if !matches!(reading.mode, Mode::Jar(_)) {
                self.launch.end_of_options = reading.position;
            }
            match self.launch.words.get(reading.position).map(|word| word.text.clone()) {
                Some(text) if text.starts_with('-') => self.read_option(&text, &mut reading),
                Some(text) => self.read_target(text, &mut reading),
                None => break,
            }
        }
        self.launch.application_arguments = reading.position..self.launch.words.len();
        if let (Mode::Jar(position), None) = (reading.mode, &self.launch.target) {
            let origin = self.record_words(OptionKind::Launcher, "-jar", "", position, 1);
            self.refuse(
                origin,
                RefusalKind::Malformed,
                "Error: -jar requires jar file specification",
                "no jar follows -jar",
            );
        }
        match &self.launch.target {
            Some(Given { value: Target::Jar { .. }, origin }) => reading.for_vm.push(*origin),
            None if self
                .variables
                .get(Variables::FIRST)
                .is_some_and(|options| options.contains("-Djava.class.path=")) => {}
            Some(Given { value: Target::Module { .. }, .. }) => {}
            _ if self.variables.get(Variables::CLASSPATH).is_some() => {}
            _ => {
                let default = Setting::new(OptionKind::ClassPath, "-cp ", ".", Input::Default, None);
                reading.for_vm.insert(0, self.launch.record(default));
            }
        }
        reading.for_vm
    }

    fn read_option(&mut self, text: &str, reading: &mut Reading) {
        let release = self.runtime.release;
        let (flag, joined) = match text.split_once('=') {
            Some((flag, value)) if flag.starts_with("--") => (flag, Some(value)),
            _ => (text, None),
        };
        if let Some(meaning) = OptionKind::of_flag(flag, release) {
            return self.read_valued_option(meaning, flag, joined, reading);
        }
        let position = reading.position;
        reading.position += 1;
        if text == "-jar" {
            reading.mode = Mode::Jar(position);
        } else if self.keeps(text) {
            self.record_words(OptionKind::Launcher, text, "", position, 1);
        } else {
            let (meaning, prefix, value) = OptionKind::of(text, release);
            reading.for_vm.push(self.record_words(meaning, prefix, value, position, 1));
        }
    }

    /// Acts on an option that never reaches the JVM.
    fn keeps(&mut self, text: &str) -> bool {
        let (launch, release) = (&mut self.launch, self.runtime.release);
        match text {
            _ if INFORMING.contains(&text) => launch.action = Action::Inform,
            "-showversion" | "-Xdiag" | "-XshowSettings" => {}
            _ if text.starts_with("-XshowSettings:") || text.starts_with("-splash:") => {}
            _ if !release.has_modules() => return false,
            _ if LONG_INFORMING.contains(&text) => launch.action = Action::Inform,
            "--show-version" => {}
            "--disable-@files" => return release.can_disable_argfiles(),
            "--show-module-resolution" => launch.shows_resolution = true,
            "--dry-run" if launch.action == Action::Run => launch.action = Action::DryRun,
            "--dry-run" => {}
            "--list-modules" if launch.action == Action::Validate => {}
            "--list-modules" => launch.action = Action::ListModules,
            "--validate-modules" => launch.action = Action::Validate,
            _ => return false,
        }
        true
    }

    fn read_valued_option(
        &mut self,
        meaning: OptionKind,
        flag: &str,
        joined: Option<&str>,
        reading: &mut Reading,
    ) {
        let position = reading.position;
        let next = self.launch.words.get(position + 1).map(|word| word.text.clone());
        let next = next.filter(|next| !next.starts_with('-') || !self.runtime.release.has_modules());
        let (prefix, value, count) = match (joined, next) {
            (Some(value), _) => (format!("{flag}="), Some(value.to_owned()), 1),
            (None, Some(value)) => (format!("{flag} "), Some(value), 2),
            (None, None) => (format!("{flag} "), None, 1),
        };
        reading.position += count;
        let Some(value) = value.filter(|value| !value.is_empty() || meaning == OptionKind::ClassPath) else {
            let origin = self.record_words(OptionKind::Launcher, &prefix, "", position, count);
            let is_spelt_for_vm =
                joined.is_some() && matches!(meaning, OptionKind::ModulePath | OptionKind::UpgradeModulePath);
            let wanted = wanted_by(if is_spelt_for_vm { OptionKind::AddModules } else { meaning }, flag);
            let message = format!("Error: {} requires {wanted}", prefix.trim_end());
            self.refuse(origin, RefusalKind::Option(Vec::new()), message, format!("{flag} has no value"));
            return;
        };
        let origin = match meaning {
            OptionKind::Other => self.record_words(meaning, "", &format!("{flag}={value}"), position, count),
            _ => self.record_words(meaning, &prefix, &value, position, count),
        };
        let value = self.value_at(origin);
        match meaning {
            OptionKind::Target => {
                let (module, class) =
                    value.split_once('/').map_or((&*value, None), |(module, class)| (module, Some(class)));
                let target = Target::Module { module: module.into(), class: class.map(String::from) };
                self.launch.target = Some(Given { value: target, origin });
                self.cancel_jar(reading, origin);
            }
            OptionKind::Launcher if flag == "--source" => reading.mode = Mode::Source,
            OptionKind::Launcher if matches!(self.launch.action, Action::Run | Action::DryRun) => {
                self.launch.action = Action::Describe(value);
            }
            OptionKind::Launcher => {}
            _ => reading.for_vm.push(origin),
        }
        if meaning == OptionKind::ClassPath && self.runtime.release.class_path_cancels_jar() {
            self.cancel_jar(reading, origin);
        }
    }

    fn cancel_jar(&mut self, reading: &mut Reading, by: Origin) {
        if let Mode::Jar(position) = reading.mode {
            reading.mode = Mode::Class;
            let origin = self.record_words(OptionKind::Launcher, "-jar", "", position, 1);
            self.overlook(origin, IgnoredOptionKind::Overridden(by));
        }
    }

    fn read_target(&mut self, text: String, reading: &mut Reading) {
        let position = reading.position;
        reading.position += 1;
        let is_source = self.runtime.release.launches_source()
            && text.ends_with(".java")
            && self.files.kind(&text) != PathKind::Missing;
        self.target_is_file = is_source || reading.mode != Mode::Class;
        let origin = match reading.mode {
            Mode::Jar(flag) if flag + 1 == position => {
                self.record_words(OptionKind::Target, "-jar ", &text, flag, 2)
            }
            _ => self.record_words(OptionKind::Target, "", &text, position, 1),
        };
        let text = self.value_at(origin);
        let target = match reading.mode {
            Mode::Jar(_) => Target::Jar { path: text, main_class: Ok(String::new()) },
            Mode::Class if !is_source => Target::Class(text),
            Mode::Class | Mode::Source => Target::Source(text),
        };
        self.launch.target = Some(Given { value: target, origin });
    }

    fn record_words(
        &mut self,
        meaning: OptionKind,
        prefix: &str,
        value: &str,
        position: usize,
        count: usize,
    ) -> Origin {
        let words = position..position + count;
        let mut setting =
            Setting::of_words(meaning, prefix, value, &self.launch.words[position], words.clone());
        // Reports point at the value, which an argfile often has on a line of its own.
        setting.line = self.launch.words[words]
            .iter()
            .filter(|word| word.input == setting.input)
            .filter_map(|word| word.line)
            .max();
        let last = position + count - 1;
        let origin = self.record_hiding(setting, self.launch.words[last].number);
        if let Some(setting) = self.launch.setting(origin).filter(|setting| setting.is_partly_hidden()) {
            // An option of two words may be recorded as one.
            let value = setting
                .value
                .split_once('=')
                .filter(|_| prefix.is_empty())
                .map_or(&*setting.value, |(_, value)| value);
            self.launch.words[last].stand_in = Some(if count == 1 { setting.shown() } else { value.into() });
        }
        origin
    }
}

fn wanted_by(meaning: OptionKind, flag: &str) -> &'static str {
    match meaning {
        OptionKind::ClassPath => "class path specification",
        OptionKind::ModulePath => "module path specification",
        OptionKind::UpgradeModulePath => "upgrade module path specification",
        OptionKind::Launcher if flag == "--source" => "source version",
        OptionKind::Target | OptionKind::Launcher => "module name",
        _ => "modules to be specified",
    }
}
