//! The loaders for a WAR whose container is not part of the launch.

use std::path::Path;
use std::sync::Arc;

use bootlayer_modules::classfile::ClassFile;
use bootlayer_modules::loader::{Archive, ClassPath, Loader, LoaderId, Order, PathElement, QueryKind};
use bootlayer_modules::origin::Origin;
use bootlayer_modules::source::{Root, Source, class_entry};

use super::Builder;
use crate::releases::ContainerApi;

impl Builder<'_> {
    pub(super) fn add_war(&mut self, path: &Path) -> Option<()> {
        let (release, origin) = (self.setup.runtime.release, Origin::default());
        let archive = Archive::open(&self.setup.files, path, release).ok()?;
        let container = self.boot.jvm.next_loader_id();
        let webapp = Loader::for_webapp("webapp", container, &archive, false, release, origin);
        let api =
            if needs_platform(&archive, &webapp) { ContainerApi::Platform } else { ContainerApi::Servlet };
        let element = PathElement { root: Root::plain(Arc::new(api)), origin, named_by: None };
        let path = ClassPath::of(vec![element], Vec::new());
        self.boot.jvm.add_loader(Loader::new("container", LoaderId::APP, path, Order::ParentFirst));
        self.built.application = Some(self.boot.jvm.add_loader(webapp));
        self.built.container_api = Some(api);
        Some(())
    }
}

/// Whether its own classes use a part of Jakarta EE that neither it nor a servlet container has.
fn needs_platform(archive: &Archive, webapp: &Loader) -> bool {
    let is_lacking = |entry: String| {
        ContainerApi::Platform.contains(&entry)
            && !ContainerApi::Servlet.contains(&entry)
            && webapp.path.copies(&entry, QueryKind::Class).next().is_none()
    };
    let Some(classes) = archive.directory("WEB-INF/classes") else { return false };
    classes.names().iter().filter_map(|entry| classes.read(entry).ok()).any(|bytes| {
        let Ok(file) = ClassFile::parse(&bytes) else { return false };
        (1..file.pool().count())
            .filter_map(|index| file.pool().class(index))
            .any(|name| is_lacking(class_entry(&name)))
    })
}
