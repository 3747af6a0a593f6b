//! The one look-up, for classes and resources and for every kind of loader.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::io;
use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::{Hop, LoaderId, Route};
use crate::jvm::Jvm;
use crate::package_key::{Key, package_length};
use crate::resolve::ModuleId;
use crate::source::{Root, Version};

/// What a loader is asked for.
#[derive(Clone, Copy, Debug)]
pub struct Query<'a> {
    /// The entry, such as `a/B.class`.
    pub entry: &'a str,
    /// The package of the entry's directory.
    pub package: &'a Package<'a>,
    /// Whether it is wanted as a class or as a resource.
    pub kind: QueryKind,
}

/// The package that a directory holds, hashed once for all the loaders that are asked. It dereferences to its
/// dotted name.
pub struct Package<'a> {
    directory: &'a str,
    pub(crate) key: Key<'a>,
    pub(crate) hash: u64,
    dotted: OnceCell<String>,
}

impl std::ops::Deref for Package<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        self.dotted.get_or_init(|| self.directory.replace('/', "."))
    }
}

impl std::fmt::Display for Package<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self)
    }
}

impl std::fmt::Debug for Package<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Debug::fmt(&**self, f)
    }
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
    #[inline(always)]
    pub fn with<R>(entry: &str, kind: QueryKind, ask: impl FnOnce(&Query<'_>) -> R) -> R {
        let length = if entry.ends_with('/') { 0 } else { package_length(entry.as_bytes(), b'/') };
        let (directory, key) = (&entry[..length], Key::of_directory(&entry.as_bytes()[..length]));
        ask(&Query {
            entry,
            package: &Package { directory, hash: key.hash(), key, dotted: OnceCell::new() },
            kind,
        })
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
    /// The class file, such as `a/B.class`, from which `loader` would load a class.
    #[inline]
    pub fn find_class_file(&self, loader: LoaderId, entry: &str) -> Option<Place<'_>> {
        Query::with(entry, QueryKind::Class, |query| self.find(loader, query, &mut ()))
    }

    /// What `getResource` gives.
    pub fn find_resource(&self, loader: LoaderId, name: &str) -> Option<Place<'_>> {
        Query::with(name, QueryKind::Resource, |query| self.find(loader, query, &mut ()))
    }

    /// What `getResources` gives.
    pub fn find_resources(&self, loader: LoaderId, name: &str) -> Vec<Place<'_>> {
        Query::with(name, QueryKind::Resource, |query| self.find_all(loader, query))
    }

    /// The copy that `loader` gives, with each step told to an observer.
    #[inline]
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
    #[inline(always)]
    pub fn search<'j, B>(
        &'j self,
        loader: LoaderId,
        query: &Query<'_>,
        observer: &mut impl Observer<'j>,
        visit: &mut impl FnMut(Place<'j>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut pending: SmallVec<(LoaderId, Hop), 8> = SmallVec::new();
        let (mut asked, mut route) = (Some(loader), Route::new());
        loop {
            let mut first = None;
            if let Some(loader) = asked.take() {
                route.clear();
                self.loader(loader).order.route(self, loader, query, &mut route);
                // Most routes are one hop, which then never waits among the pending ones.
                if let [next, later @ ..] = &route[..] {
                    later.iter().rev().for_each(|&hop| pending.push((loader, hop)));
                    first = Some((loader, *next));
                }
            }
            let Some((at, hop)) = first.or_else(|| pending.pop()) else { return ControlFlow::Continue(()) };
            observer.hop(at, hop);
            let mut report = |place| {
                observer.found(&place);
                visit(place)
            };
            match hop {
                Hop::Ask(other, _) => asked = Some(other),
                Hop::Module(id) => {
                    self.copies_in(id, query.entry).next().map_or(ControlFlow::Continue(()), report)?
                }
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
    #[inline(always)]
    pub fn copies_in(&self, module: ModuleId, entry: &str) -> impl Iterator<Item = Place<'_>> {
        let loader = self.loader_of(module);
        let roots = self.module(module).reference.roots();
        roots.filter_map(move |root| {
            Some(Place { loader, module: Some(module), root, version: root.find(entry)? })
        })
    }
}
