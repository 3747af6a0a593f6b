//! Code that links on a newer JDK, and fails there all the same.

use bootlayer_modules::define::Class;
use bootlayer_modules::loader::LoaderId;
use bootlayer_modules::release::Release;

use super::{Asked, Failure, Lookups, Matters, warning};
use crate::finding::code;

impl<'j> Lookups<'_, 'j> {
    pub(super) fn cast(&self, caller: Option<&Class<'j>>, asked: &Asked) -> Option<Failure> {
        let simulation = self.cx.simulation;
        (simulation.release().has_modules() && self.loader_asked(caller, asked)? == LoaderId::APP)
            .then_some(())?;
        let user = caller.map_or("code".into(), |class| self.cx.library(class).to_string());
        let subject = caller.map_or("java.net.URLClassLoader", |class| self.cx.location(class));
        let message = format!(
            "{user} casts the application's class loader to URLClassLoader, which it is not since JDK 9"
        );
        let finding = warning(code::LOADER_CAST_FAILS, subject, message).about("java.net.URLClassLoader").fix(
            "change the code to read the property java.class.path, or to make a URLClassLoader of its own; or run it on JDK 8",
        );
        // A library may have set another loader for the thread, or be meant for a container's.
        let matters = if *asked == Asked::SystemLoader { Matters::Always } else { Matters::NearOwnCode };
        Failure::throwing("java.lang.ClassCastException", finding, matters)
    }

    /// A bytecode library reads the application's classes, and some read the JDK's too.
    pub(super) fn class_reader(&self, reader: &Class<'j>, newest: u16) -> Option<Failure> {
        let (simulation, classes) = (self.cx.simulation, self.cx.classes);
        let release_of = |major: u16| Release(major.saturating_sub(Release(0).class_version()));
        let own = self.own.classes.iter().map(|&id| classes.get(id).major).max();
        let (library, supported) = (self.cx.library(reader), release_of(newest));
        let start = format!("{library} reads classes up to Java {supported}");
        let (needed, message, other_way, matters) = match own.filter(|&major| major > newest) {
            Some(major) => {
                let message =
                    format!("{start}, and the application is compiled for Java {}", release_of(major));
                (release_of(major), message, format!("compile with --release {supported}"), Matters::Always)
            }
            None if simulation.release() > supported => {
                let message =
                    format!("{start}, and fails if it is given one of {}", simulation.runtime_name());
                (simulation.release(), message, format!("run on JDK {supported}"), Matters::Seldom)
            }
            None => return None,
        };
        let finding = warning(code::BYTECODE_LIBRARY_TOO_OLD, &reader.dotted_name(), message)
            .fix(format!("use a version of {} that supports Java {needed}, or {other_way}", library.name));
        Failure::throwing("java.lang.IllegalArgumentException", finding, matters)
    }
}
