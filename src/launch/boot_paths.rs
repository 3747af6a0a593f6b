//! The boot class path and the extension and endorsed directories, most of which JDK 9 removed.

use super::vm::elements;
use super::{OptionKind, Reader, RefusalKind};
use bootlayer_modules::origin::{Given, Origin};
use bootlayer_modules::source::PathKind;
use std::path::PathBuf;

impl Reader<'_> {
    pub(super) fn take_boot_paths(&mut self) {
        let non_empty = |path: &Given<PathBuf>| !path.value.as_os_str().is_empty();
        self.launch.boot.boot_append =
            self.values(OptionKind::BootAppend).iter().flat_map(elements).filter(non_empty).collect();
        if self.runtime.release.has_modules() {
            return self.refuse_removed_mechanisms();
        }
        let mut last = |meaning| self.last(meaning).map(|value| elements(&value).filter(non_empty).collect());
        let [boot_path, endorsed_dirs, extension_dirs] =
            [OptionKind::BootPath, OptionKind::EndorsedDirs, OptionKind::ExtensionDirs].map(&mut last);
        let boot_prepend =
            self.values(OptionKind::BootPrepend).iter().rev().flat_map(elements).filter(non_empty).collect();
        self.launch.boot.legacy =
            bootlayer_modules::boot::LegacyOptions { boot_prepend, boot_path, endorsed_dirs, extension_dirs };
    }

    pub(super) fn refuse_removed_mechanisms(&mut self) {
        let gone = |what: &str, instead: &str| format!("JDK 9 removed {what}: {instead}");
        for (meaning, flag) in
            [(OptionKind::BootPrepend, "-Xbootclasspath/p"), (OptionKind::BootPath, "-Xbootclasspath")]
        {
            for Given { origin, .. } in self.values(meaning) {
                let reason = gone(flag, "--patch-module replaces the classes of a module");
                self.refuse(
                    origin,
                    RefusalKind::Option(Vec::new()),
                    format!("{flag} is no longer a supported option."),
                    reason,
                );
            }
        }
        let mechanisms = [
            (
                OptionKind::EndorsedDirs,
                "endorsed",
                "Endorsed standards and standalone APIs",
                "use --upgrade-module-path",
            ),
            (
                OptionKind::ExtensionDirs,
                "ext",
                " Use -classpath instead.",
                "put their jars on the class path",
            ),
        ];
        for (meaning, name, advice, instead) in mechanisms {
            let reason = gone(&format!("the {name} directories"), instead);
            let sequel = (meaning == OptionKind::EndorsedDirs)
                .then_some("in modular form will be supported via the concept of upgradeable modules.");
            for Given { value, origin } in
                self.values(meaning).into_iter().filter(|given| !["", "\"\""].contains(&&*given.value))
            {
                let message = format!("-Djava.{name}.dirs={value} is not supported. {advice}");
                self.refuse(origin, RefusalKind::Option(Vec::new()), message, &reason).sequel = sequel;
            }
            let directory = self.runtime.home.as_ref().map(|home| home.join("lib").join(name));
            if let Some(directory) =
                directory.filter(|directory| self.files.kind(directory) == PathKind::Directory)
            {
                let message = match meaning {
                    OptionKind::ExtensionDirs => "<JAVA_HOME>/lib/ext exists, extensions mechanism no longer supported; Use -classpath instead.".into(),
                    _ => format!("<JAVA_HOME>/lib/{name} is not supported. {advice}"),
                };
                self.refuse(
                    Origin::default(),
                    RefusalKind::BadFile(directory.to_string_lossy().into()),
                    message,
                    reason,
                )
                .sequel = sequel.or(Some("."));
            }
        }
    }
}
