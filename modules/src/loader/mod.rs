//! Class loaders: one look-up, and a small file for each order of delegation.

mod builtin;
mod class_path;
mod importing;
mod layered;
mod lookup;
mod manifest_path;
mod nested;
mod spring_boot;
mod url;
mod webapp;

use smallvec::SmallVec;

use crate::jvm::Jvm;
use crate::resolve::ModuleId;
pub(crate) use builtin::built_in_loaders;
pub use class_path::{ClassPath, PathElement, PathStyle};
pub use importing::Importing;
pub(crate) use layered::Layered;
pub use lookup::{Observer, Package, Place, Query, QueryKind};
pub use nested::Archive;
pub(crate) use nested::NestedPath;
pub use spring_boot::{SpringArchive, SpringLauncher};
pub use url::Order;

/// A loader of a [`Jvm`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LoaderId(pub(crate) u32);

impl LoaderId {
    /// The boot loader.
    pub const BOOT: Self = Self(0);
    /// The platform loader, or the extension loader of JDK 8.
    pub const PLATFORM: Self = Self(1);
    /// The application loader.
    pub const APP: Self = Self(2);

    /// Its position among all, for tables that have a row for each.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A class loader: where it looks by itself, and the order in which it looks and asks.
#[derive(Debug)]
pub struct Loader {
    /// `boot`, `platform`, `app`, or the name that its maker gave it.
    pub name: String,
    /// None for the boot loader.
    pub parent: Option<LoaderId>,
    /// The jars and directories of its unnamed module.
    pub path: ClassPath,
    /// Its order of delegation.
    pub order: Box<dyn Delegation>,
}

impl Loader {
    /// The hop to its parent, if it has one.
    pub fn ask_parent(&self) -> Option<Hop> {
        self.parent.map(|parent| Hop::Ask(parent, Because::Parent))
    }
}

/// An order of delegation. It says where to look; the looking is done once, in [`Jvm::search`].
pub trait Delegation: std::fmt::Debug + Send + Sync {
    /// Appends the places that `loader` tries for the query, in order. The first that has it wins.
    fn route(&self, jvm: &Jvm, loader: LoaderId, query: &Query<'_>, route: &mut Route);

    /// A word for it in reports.
    fn kind(&self) -> &'static str {
        "custom"
    }

    /// Why the loader gives no class at all, if that is so.
    fn obstacle(&self) -> Option<&str> {
        None
    }
}

/// The hops of one loader.
pub type Route = SmallVec<Hop, 8>;

/// One thing that a loader tries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u64)] // A `Route` reads its first word whole, which stalls if that was just written in halves.
pub enum Hop {
    /// Hand the query to another loader. Such hops must not form a loop.
    Ask(LoaderId, Because),
    /// Look in a module and its patches.
    Module(ModuleId),
    /// Look on a loader's path, mostly the asking loader's own.
    Path(LoaderId),
}

/// Why a loader asks another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Because {
    /// It is its parent.
    Parent,
    /// The package belongs to this module.
    Owner(ModuleId),
    /// A rule of the loader's own, as a clause that "so it asks X" can follow.
    Rule(&'static str),
}
