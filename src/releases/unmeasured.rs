//! The releases after the newest that was measured: its description, less what their release notes say is gone.

use std::borrow::Cow;
use std::io;
use std::sync::Arc;

use bootlayer_modules::finder::ModuleRef;
use bootlayer_modules::release::Release;
use bootlayer_modules::runtime::Runtime;
use bootlayer_modules::source::{Root, Source};

/// Known from their release notes and source alone.
pub const UNMEASURED: [u16; 2] = [26, 27];

/// JDK 26 removed the Applet API (JEP 504), and the module that went with it.
const REMOVED_PACKAGE: &str = "java.applet";
const REMOVED_ENTRIES: [&str; 3] = ["java/applet/", "javax/swing/JApplet", "java/beans/AppletInitializer"];
const REMOVED_MODULE: &str = "jdk.jsobject";

struct WithoutApplets(Arc<dyn Source>);

impl Source for WithoutApplets {
    fn location(&self) -> &str {
        self.0.location()
    }

    fn contains(&self, entry: &str) -> bool {
        !REMOVED_ENTRIES.iter().any(|start| entry.starts_with(start)) && self.0.contains(entry)
    }

    fn read(&self, entry: &str) -> io::Result<Cow<'_, [u8]>> {
        if self.contains(entry) { self.0.read(entry) } else { Err(io::ErrorKind::NotFound.into()) }
    }

    fn entries(&self) -> Vec<Cow<'_, str>> {
        self.0.entries().into_iter().filter(|entry| self.contains(entry)).collect()
    }

    fn has_code(&self) -> bool {
        false
    }
}

pub fn derived(newest: Runtime, release: u16) -> Runtime {
    let later = |module: &Arc<ModuleRef>| {
        let (mut descriptor, mut root) = (module.descriptor.clone(), module.root.clone());
        descriptor.version = Some(release.to_string().as_str().into());
        if descriptor.contains(REMOVED_PACKAGE) {
            descriptor.packages.retain(|package| **package != *REMOVED_PACKAGE);
            descriptor.exports.retain(|export| *export.package != *REMOVED_PACKAGE);
            root = Root::plain(Arc::new(WithoutApplets(root.source)));
        }
        Arc::new(ModuleRef::new(descriptor, root, module.site, module.origin))
    };
    let modules = newest.modules.iter().filter(|module| module.name() != REMOVED_MODULE).map(later).collect();
    Runtime { version: release.to_string(), release: Release(release), modules, ..newest }
}
