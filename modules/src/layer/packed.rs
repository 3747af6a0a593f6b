//! Modules in jars that are not files of their own, such as those inside a plug-in's archive.

use std::sync::Arc;

use crate::classfile::Throwable;
use crate::fault::Flaw;
use crate::finder::{Candidate, Element, ModuleRef, Site, read_jar};
use crate::origin::Given;
use crate::release::Release;
use crate::source::{Files, Jar, Source};

impl Element {
    /// An element of a module path that is like a directory of these jars.
    pub fn of_jars(
        files: &Files,
        path: Given<std::path::PathBuf>,
        jars: Result<Vec<Arc<Jar>>, Throwable>,
        release: Release,
    ) -> Self {
        let candidate = |jar: Arc<Jar>| {
            let module =
                |(descriptor, root)| Arc::new(ModuleRef::new(descriptor, root, Site::Path, path.origin));
            Candidate { path: jar.location().into(), outcome: read_jar(files, &jar, release).map(module) }
        };
        let candidates = match jars {
            Ok(jars) => jars.into_iter().map(candidate).collect(),
            Err(cause) => vec![Candidate { path: path.value.clone(), outcome: Err(Flaw::NotAZip(cause)) }],
        };
        Self { path, candidates }
    }
}
