//! `URLClassLoader`, and its common variant that looks on its own path first.

use super::{ClassPath, Delegation, Hop, Loader, LoaderId, PathElement, Query, QueryKind, Route};
use crate::jvm::Jvm;
use crate::layer::is_reserved;
use crate::source::{Root, Source};

/// Which comes first: the parent, or the loader's own path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// The parent, as in `URLClassLoader`.
    #[default]
    ParentFirst,
    /// Its own path, except for `java.*` classes, which it could not define.
    ChildFirst,
}

impl Delegation for Order {
    fn route(&self, jvm: &Jvm, loader: LoaderId, query: &Query<'_>, route: &mut Route) {
        route.extend(jvm.loader(loader).ask_parent());
        if *self == Self::ParentFirst || (query.kind == QueryKind::Class && is_reserved(query.package)) {
            route.push(Hop::Path(loader));
        } else {
            route.insert(0, Hop::Path(loader));
        }
    }

    fn kind(&self) -> &'static str {
        match self {
            Self::ParentFirst => "parent-first",
            Self::ChildFirst => "child-first",
        }
    }
}

impl Loader {
    /// A loader over a path.
    pub fn new(
        name: impl Into<String>,
        parent: LoaderId,
        path: ClassPath,
        order: impl Delegation + 'static,
    ) -> Self {
        Self { name: name.into(), parent: Some(parent), path, order: Box::new(order) }
    }

    /// A loader whose bytes come from the caller: a database, the network, a decrypting reader.
    pub fn over(
        name: impl Into<String>,
        parent: LoaderId,
        source: impl Source + 'static,
        order: Order,
    ) -> Self {
        let root = Root::plain(std::sync::Arc::new(source));
        let element = PathElement { root, origin: Default::default(), named_by: None };
        Self::new(name, parent, ClassPath::of(vec![element], Vec::new()), order)
    }
}
