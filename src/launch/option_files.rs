//! The JVM's own sources of options: its two variables, and `-XX:VMOptionsFile`.

use super::argfile::{MAX_ARGFILE_SIZE, split_options};
use super::{Input, OptionKind, Reader, RefusalKind, Setting, Stage, Variables};
use bootlayer_modules::origin::Origin;
use bootlayer_modules::source::PathKind;

impl Reader<'_> {
    pub(super) fn record_options(&mut self, text: &str, input: &Input) -> Vec<Origin> {
        let Some(options) = split_options(text) else {
            let origin = self.launch.record(Setting::new(OptionKind::Launcher, "", "", input.clone(), None));
            let message = format!("Unmatched quote in {}", input.to_string().trim_start_matches('$'));
            self.refuse(
                origin,
                RefusalKind::Malformed,
                message,
                format!("a quote in {input} is never closed"),
            )
            .stage = Stage::Parsing;
            return Vec::new();
        };
        let record = |(number, (option, line)): (usize, (String, usize))| {
            let option = self.local_word(None, &option).unwrap_or(option);
            let (meaning, prefix, value) = OptionKind::of(&option, self.runtime.release);
            let line = matches!(input, Input::File(_)).then_some(line);
            self.record_hiding(Setting::new(meaning, prefix, value, input.clone(), line), number)
        };
        (1..).zip(options).map(record).collect()
    }

    pub(super) fn read_options_file(&mut self, origin: Origin) -> Vec<Origin> {
        let setting =
            self.launch.setting(origin).filter(|setting| setting.meaning == OptionKind::OptionsFile);
        let Some(path) = setting.map(|setting| setting.value.clone()) else { return Vec::new() };
        // The JVM reads as many bytes as the file's size says, which for a pipe is none.
        if self.files.kind(&path) == PathKind::Special {
            return Vec::new();
        }
        match self.files.read(&path, MAX_ARGFILE_SIZE) {
            Ok(bytes) => {
                let text = super::foreign::argfile_text(self.runtime.build.platform, &bytes);
                self.record_options(&String::from_utf8_lossy(&text), &Input::File(path.into()))
            }
            Err(error) => {
                let message = format!("Could not open options file '{path}'");
                let reason = format!("the options file {path} can't be read: {error}");
                self.refuse(origin, RefusalKind::MissingFile(path), message, reason).stage = Stage::Parsing;
                Vec::new()
            }
        }
    }

    /// Each source of options may name one options file, which may name none.
    pub(super) fn refuse_further_options_files(&mut self) {
        let container = |setting: &Setting| match setting.input {
            Input::Variable(name @ (Variables::FIRST | Variables::LAST)) => format!("env_var='{name}'"),
            _ => "cmd_line_args".into(),
        };
        let files: Vec<_> = self
            .launch
            .options(OptionKind::OptionsFile)
            .map(|(origin, setting)| (origin, setting.clone()))
            .collect();
        for ((_, first), (origin, second)) in files.iter().zip(files.iter().skip(1)) {
            let (earlier, later, place) = (first.shown(), second.shown(), container(first));
            let message = if second.input == Input::File(first.value.as_str().into()) {
                format!(
                    "A VM options file may not refer to a VM options file. Specification of '-XX:VMOptionsFile=<file-name>' \
                     in the options file '{earlier}' in options container '{place}' is an error."
                )
            } else if container(second) == place {
                format!(
                    "The option '{earlier}' is already specified in the options container '{place}' so the specification \
                     of '{later}' in the same options container is an error."
                )
            } else {
                continue;
            };
            self.refuse(*origin, RefusalKind::Malformed, message, "there can be only one options file")
                .stage = Stage::Parsing;
        }
    }
}
