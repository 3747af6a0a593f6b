//! The one look-up, for classes and resources and for every kind of loader.

use std::borrow::Cow;
use std::io;
use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::{Hop, LoaderId, Route};
use crate::jvm::Jvm;
use crate::resolve::ModuleId;
use crate::source::{Root, Version, directory_of};

/// What a loader is asked for.
#[derive(Clone, Copy, Debug)]
pub struct Query<'a> {
    /// The entry, such as `a/B.class`.
    pub entry: &'a str,
    /// The entry's directory, with dots.
    pub package: &'a str,
    /// Whether it is wanted as a class or as a resource.
    pub kind: QueryKind,
}

/// The two things that loaders find.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QueryKind {
    /// As `loadClass` looks.
    Class,
    /// As `getResource` looks.
    Resource,
}

impl Query<'_> {
    /// Makes the query for an entry, and hands it to `ask`.
    pub fn with<R>(entry: &str, kind: QueryKind, ask: impl FnOnce(&Query<'_>) -> R) -> R {
        let directory = if entry.ends_with('/') { "" } else { directory_of(entry) };
        let dotted: SmallVec<[u8; 128]> =
            directory.bytes().map(|byte| if byte == b'/' { b'.' } else { byte }).collect();
        ask(&Query { entry, package: str::from_utf8(&dotted).unwrap_or_default(), kind })
    }
}

/// A copy of an entry that a loader can give.
#[derive(Clone, Copy, Debug)]
pub struct Place<'j> {
    /// The loader that would define it.
    pub loader: LoaderId,
    /// None for that loader's unnamed module.
    pub module: Option<ModuleId>,
    /// The jar or directory.
    pub root: &'j Root,
    /// The overlay within it.
    pub version: Version,
}

impl<'j> Place<'j> {
    /// The content of the entry that was asked for.
    pub fn read(&self, entry: &str) -> io::Result<Cow<'j, [u8]>> {
        self.root.source.read(&self.version.entry(entry))
    }
}

/// Hears each step of a look-up. `()` hears nothing, and compiles to nothing.
pub trait Observer<'j> {
    /// `loader` tries a hop.
    fn hop(&mut self, _loader: LoaderId, _hop: Hop) {}

    /// The last hop had the entry.
    fn found(&mut self, _place: &Place<'j>) {}
}

impl Observer<'_> for () {}

impl Jvm {
    /// The copy that `loader` gives.
    pub fn find<'j>(
        &'j self,
        loader: LoaderId,
        query: &Query<'_>,
        observer: &mut impl Observer<'j>,
    ) -> Option<Place<'j>> {
        self.search(loader, query, observer, &mut ControlFlow::Break).break_value()
    }

    /// Every copy on the loader's way, in order, as `getResources` gives them. A patch hides what follows it.
    pub fn find_all(&self, loader: LoaderId, query: &Query<'_>) -> Vec<Place<'_>> {
        let mut places = Vec::new();
        let _ = self.search(loader, query, &mut (), &mut |place| {
            places.push(place);
            ControlFlow::<()>::Continue(())
        });
        places
    }

    /// Follows the routes of `loader` and of those that it asks, and shows `visit` each copy on the way.
    pub fn search<'j, B>(
        &'j self,
        loader: LoaderId,
        query: &Query<'_>,
        observer: &mut impl Observer<'j>,
        visit: &mut impl FnMut(Place<'j>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut pending: SmallVec<[(LoaderId, Hop); 8]> = SmallVec::new();
        let mut asked = Some(loader);
        loop {
            if let Some(loader) = asked.take() {
                let mut route = Route::new();
                self.loader(loader).order.route(self, loader, query, &mut route);
                pending.extend(route.iter().rev().map(|&hop| (loader, hop)));
            }
            let Some((at, hop)) = pending.pop() else { return ControlFlow::Continue(()) };
            observer.hop(at, hop);
            let mut report = |place| {
                observer.found(&place);
                visit(place)
            };
            match hop {
                Hop::Ask(other, _) => asked = Some(other),
                Hop::Module(id) => self.copies_in(id, query.entry).take(1).try_for_each(&mut report)?,
                Hop::Path(loader) => {
                    let copies = self.loader(loader).path.copies(query.entry, query.kind);
                    copies
                        .map(|(root, version)| Place { loader, module: None, root, version })
                        .try_for_each(&mut report)?;
                }
            }
        }
    }

    /// The copies of an entry in a module's patches and in the module, in the order of search.
    pub fn copies_in(&self, module: ModuleId, entry: &str) -> impl Iterator<Item = Place<'_>> {
        let loader = self.loader_of(module);
        let roots = self.module(module).reference.roots();
        roots.filter_map(move |root| {
            Some(Place { loader, module: Some(module), root, version: root.find(entry)? })
        })
    }
}
