//! The properties that say which overlays of a multi-release jar count.

use std::path::Path;

use bootlayer_modules::boot::PATH_SEPARATOR;
use bootlayer_modules::origin::Given;
use bootlayer_modules::source::{PathKind, class_entry};

use super::{IgnoredOptionKind, OptionKind, Reader, RefusalKind, Stage, Target};

const THROWN: &str = "java.lang.ExceptionInInitializerError";
const REASON: &str = "jdk.util.jar.version must be a whole number, or the JVM can open no jar";

impl Reader<'_> {
    pub(super) fn take_newest_overlay(&mut self) {
        if let Some(Given { value, origin }) = self.last(OptionKind::JarVersion) {
            match value.parse::<i32>().map_err(|_| self.failure_at_first_jar()) {
                Ok(version) => self.launch.newest_overlay = u16::try_from(version.max(0)).ok(),
                Err(Some((stage, message))) => {
                    self.refuse(origin, RefusalKind::Malformed, message, REASON).stage = stage
                }
                Err(None) => self.overlook(origin, IgnoredOptionKind::NoEffect(REASON.into(), Vec::new())),
            }
        }
        if self.last(OptionKind::MultiRelease).is_some_and(|enabled| enabled.value == "false") {
            self.launch.newest_overlay = Some(0);
        }
    }

    /// What is printed if no jar can be opened, and one is needed before `main` runs.
    fn failure_at_first_jar(&self) -> Option<(Stage, String)> {
        let (boot, is_file) = (&self.launch.boot, |path: &Path| self.files.kind(path) == PathKind::File);
        let mut patches =
            boot.patches.iter().flat_map(|patch| patch.value.split(['=', PATH_SEPARATOR]).skip(1));
        if !boot.module_path.is_empty()
            || !boot.upgrade_path.is_empty()
            || patches.any(|path| is_file(path.as_ref()))
        {
            return Some((Stage::BootLayer, THROWN.into()));
        }
        let message = match &self.launch.target.as_ref()?.value {
            Target::Jar { .. } => Some(format!(
                "Error: A JNI error has occurred, please check your installation and try again\n\
                 Exception in thread \"main\" {THROWN}"
            )),
            Target::Class(name) => {
                let mut searched =
                    boot.class_path.iter().take_while(|path| !is_file(&path.value.join(class_entry(name))));
                searched.any(|path| is_file(&path.value)).then(|| {
                    format!("Error: LinkageError occurred while loading main class {name}\n\t{THROWN}: null")
                })
            }
            _ => None,
        };
        Some((Stage::Launcher, message?))
    }
}
