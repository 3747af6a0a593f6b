//! Modules in jars that are not files of their own, such as those inside a plug-in's archive.

use std::path::Path;
use std::sync::Arc;

use crate::classfile::Throwable;
use crate::descriptor::{self, Descriptor, PlainJar};
use crate::fault::Flaw;
use crate::finder::{Candidate, Element, ModuleRef, Site};
use crate::origin::Given;
use crate::release::Release;
use crate::source::{Jar, Root, Source};

impl Element {
    /// An element of a module path that is like a directory of these jars.
    pub fn of_jars(
        path: Given<std::path::PathBuf>,
        jars: Result<Vec<Arc<Jar>>, Throwable>,
        release: Release,
    ) -> Self {
        let candidate = |jar: Arc<Jar>| {
            let root = Root::versioned(jar.clone(), release);
            let module =
                |descriptor| Arc::new(ModuleRef::new(descriptor, root.clone(), Site::Path, path.origin));
            Candidate { path: jar.location().into(), outcome: describe(&jar, &root, release).map(module) }
        };
        let candidates = match jars {
            Ok(jars) => jars.into_iter().map(candidate).collect(),
            Err(cause) => vec![Candidate { path: path.value.clone(), outcome: Err(Flaw::NotAZip(cause)) }],
        };
        Self { path, candidates }
    }
}

fn describe(jar: &Jar, root: &Root, release: Release) -> Result<Descriptor, Flaw> {
    let names = root.names();
    let entries: Vec<&str> = names.iter().map(|name| &**name).collect();
    if let Ok(bytes) = root.read("module-info.class") {
        let scan = || descriptor::scan_packages(entries.iter().copied());
        return Descriptor::read(&bytes, release, Some(&scan)).map_err(Flaw::Descriptor);
    }
    let plain = PlainJar {
        file_name: &Path::new(jar.location()).file_name().unwrap_or_default().to_string_lossy(),
        automatic_module_name: jar.attribute("Automatic-Module-Name"),
        main_class: jar.attribute("Main-Class"),
        entries: &entries,
        read: &|entry| root.read(entry).ok().map(|bytes| bytes.into_owned()),
    };
    descriptor::derive_automatic(&plain, release).map_err(Flaw::Automatic)
}
