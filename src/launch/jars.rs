//! The jars whose manifests are part of a launch: the main jar and those of agents.

use std::path::Path;

use bootlayer_modules::access::Access;
use bootlayer_modules::origin::{Given, Origin};
use bootlayer_modules::source::{Jar, ManifestProblem, PathKind};

use super::{Agent, Input, OptionKind, Reader, RefusalKind, Setting, Stage, Target};

/// The launcher's message, and the cause in our words.
type JarRefusal = (String, String);

impl Reader<'_> {
    pub(super) fn open_main_jar(&mut self) {
        let Some(Given { value: Target::Jar { path, .. }, origin }) = self.launch.target.clone() else {
            return;
        };
        let main_class = self.read_main_jar(&path, origin);
        self.launch.target = Some(Given { value: Target::Jar { path, main_class }, origin });
    }

    /// The launcher looks at the jar before there is a JVM, and the JVM looks again, more strictly.
    fn read_main_jar(&mut self, path: &str, origin: Origin) -> Result<String, JarRefusal> {
        if self.files.kind(path) == PathKind::Missing {
            let failure =
                (format!("Error: Unable to access jarfile {path}"), format!("{path} does not exist"));
            self.refuse(origin, RefusalKind::MissingFile(path.into()), &failure.0, &failure.1);
            return Err(failure);
        }
        let opened = self.files.jar(path, self.runtime.release);
        let corruption = match &opened {
            Ok(jar) => corruption(jar).map(|flaw| format!("{path} {flaw}")),
            Err(_) if self.files.has_zip_directory(path) => None,
            Err(cause) => Some(format!("{path} is not a jar: {}", cause.message)),
        };
        if let Some(reason) = corruption {
            let message = format!("Error: Invalid or corrupt jarfile {path}");
            self.refuse(origin, RefusalKind::BadFile(path.into()), &message, &reason);
            return Err((message, reason));
        }
        let unexpected = |reason| {
            (format!("Error: An unexpected error occurred while trying to open file {path}"), reason)
        };
        let jar = opened.map_err(|cause| unexpected(format!("{path}: {}", cause.message)))?;
        if let Some(error) = jar.manifest().and_then(|manifest| manifest.error.as_ref()) {
            return Err(unexpected(format!("the manifest of {path} is invalid: {error}")));
        }
        let has_lines = self.runtime.release.ends_manifest_lines_at_cr()
            || jar.manifest().is_some_and(|manifest| manifest.bytes().contains(&b'\n'));
        let main_class = jar.attribute("Main-Class").filter(|_| has_lines).ok_or_else(|| {
            (
                format!("no main manifest attribute, in {path}"),
                format!("the manifest of {path} has no Main-Class"),
            )
        })?;
        if self.runtime.release.has_modules() {
            self.take_main_attributes(&jar, path)?;
        }
        Ok(main_class.trim_matches(|c| c <= ' ').into())
    }

    fn take_main_attributes(&mut self, jar: &Jar, path: &str) -> Result<(), JarRefusal> {
        for access in [Access::Export, Access::Open] {
            let value = self.attribute(jar, path, access.attribute());
            self.launch.boot.manifest_access.extend(value.map(|value| (access, value)));
        }
        if let Some(Given { value, origin }) = self.attribute(jar, path, "Launcher-Agent-Class") {
            self.launch.agents.push(Agent {
                class: value.trim().into(),
                jar: path.into(),
                is_premain: false,
                origin,
            });
        }
        match jar.attribute("Enable-Native-Access") {
            Some(value) if value != "ALL-UNNAMED" && self.runtime.release.has_native_access_attribute() => {
                Err((
                    format!(
                        "Error: illegal value \"{value}\" for Enable-Native-Access manifest attribute. Only ALL-UNNAMED is allowed"
                    ),
                    format!("Enable-Native-Access in the manifest of {path} takes ALL-UNNAMED only"),
                ))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn open_agents(&mut self) {
        let path_of = |setting: &Setting| setting.value.split('=').next().unwrap_or_default().to_owned();
        let agents: Vec<_> = self
            .launch
            .options(OptionKind::Agent)
            .map(|(origin, setting)| (path_of(setting), origin))
            .collect();
        for (path, origin) in agents {
            if self.runtime.release.has_modules() {
                self.launch.boot.add_modules.push(Given::new("java.instrument", origin));
            }
            if let Err((message, reason)) = self.open_agent(&path, origin) {
                let is_missing = self.files.kind(&path) == PathKind::Missing;
                let kind =
                    if is_missing { RefusalKind::MissingFile(path) } else { RefusalKind::BadFile(path) };
                self.refuse(origin, kind, message, reason).stage = Stage::Agent;
            }
        }
    }

    fn open_agent(&mut self, path: &str, origin: Origin) -> Result<(), JarRefusal> {
        let unopened = |cause: &str| {
            (
                format!("Error opening zip file or JAR manifest missing : {path}"),
                format!("the agent {path} can't be opened: {cause}"),
            )
        };
        let jar = self.files.jar(path, self.runtime.release).map_err(|cause| unopened(&cause.message))?;
        jar.manifest().ok_or_else(|| unopened("it has no manifest"))?;
        let class = jar.attribute("Premain-Class").ok_or_else(|| {
            let message = format!("Failed to find Premain-Class manifest attribute in {path}");
            (message, format!("the manifest of the agent {path} has no Premain-Class"))
        })?;
        self.launch.agents.push(Agent {
            class: class.trim().into(),
            jar: path.into(),
            is_premain: true,
            origin,
        });
        self.launch.boot.class_path.push(Given::new(path, origin));
        if let Some(Given { value, origin }) = self.attribute(&jar, path, "Boot-Class-Path") {
            let real = self.files.real(path).unwrap_or_default();
            let base = real.parent().unwrap_or(Path::new(""));
            let decoded = |url| percent_encoding::percent_decode_str(url).decode_utf8_lossy();
            let paths =
                value.split_ascii_whitespace().map(|url| Given::new(base.join(&*decoded(url)), origin));
            self.launch.boot.boot_append.extend(paths);
        }
        Ok(())
    }

    fn attribute(&mut self, jar: &Jar, path: &str, name: &str) -> Option<Given<String>> {
        let (value, line) = (jar.attribute(name)?, jar.manifest()?.line_of(name));
        let setting = Setting::new(
            OptionKind::Declared,
            format!("{name}: "),
            value,
            Input::Manifest(path.into()),
            line,
        );
        Some(Given::new(value, self.launch.record(setting)))
    }
}

/// What makes the launcher's own reader give up on a jar that the JVM can open.
fn corruption(jar: &Jar) -> Option<String> {
    jar.launcher_flaw().map(String::from).or_else(|| {
        let manifest = jar.manifest()?;
        let error = manifest
            .error
            .as_ref()
            .filter(|error| error.in_main_section && error.problem == ManifestProblem::NotAnAttribute);
        let last_line = manifest.bytes().rsplit(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
        match error {
            Some(error) => {
                Some(format!("has a line in its manifest that is not `Name: value` (line {})", error.line))
            }
            None => (manifest.unterminated.is_some() && last_line.starts_with(b" "))
                .then(|| "has a manifest whose last line continues another and has no line end".into()),
        }
    })
}
