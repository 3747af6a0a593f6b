//! What one run leaves for the next, so that the classes of a jar are read and checked once.
//!
//! Only outlines are handed on. The next run finds and defines each class by the usual rules.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Release};

use hashbrown::HashTable;
use smallvec::SmallVec;

use super::class::{Header, Outline};
use super::{Class, ClassId, Classes};
use crate::descriptor::Name;
use crate::jvm::{Jvm, Switches};
use crate::loader::{LoaderId, Place};
use crate::resolve::ModuleId;
use crate::runtime::Runtime;
use crate::source::{Source, Version};
use crate::symbol::Symbol;

/// The classes of a run that has ended. It borrows nothing from that run's JVM.
pub struct EarlierRun {
    runtime: Arc<Runtime>,
    switches: Switches,
    pub(super) classes: Vec<EarlierClass>,
    by_name: HashTable<ClassId>,
    modules: Vec<Name>,
    /// Held so that no other jar takes the address of one of these.
    _sources: Vec<Arc<dyn Source>>,
}

pub(super) struct EarlierClass {
    pub outline: Arc<Outline>,
    pub header: Header,
    pub superclass: Option<ClassId>,
    pub interfaces: SmallVec<ClassId, 4>,
    loader: LoaderId,
    file: Option<FileIdentity>,
    digest: Symbol,
}

/// The address of an open jar, whose content never changes, an overlay, and whether the jar is a module, since
/// signatures are not checked in those. A directory has none.
type FileIdentity = (usize, Version, bool);

fn identity(place: &Place<'_>) -> Option<FileIdentity> {
    place
        .root
        .source
        .as_jar()
        .map(|jar| (std::ptr::from_ref(jar).addr(), place.version, place.module.is_some()))
}

impl EarlierRun {
    /// Whether a JVM reads class files as this run's did.
    pub fn suits(&self, jvm: &Jvm) -> bool {
        Arc::ptr_eq(&self.runtime, &jvm.runtime) && self.switches == jvm.switches
    }

    /// The class that was defined from the same file by the same loader.
    pub(super) fn same_file(&self, name: Symbol, place: &Place<'_>) -> Option<ClassId> {
        let file = Some(identity(place)?);
        let is_same = |id: &ClassId| {
            let class = &self.classes[id.0 as usize];
            class.header.symbol == name && class.loader == place.loader && class.file == file
        };
        self.by_name.find(name.bits(), is_same).copied()
    }
}

impl Classes<'_> {
    /// Ends the run, and keeps what a later one can use.
    pub fn into_earlier_run(self) -> EarlierRun {
        let (jvm, count) = (self.jvm, self.count());
        let keep = |class: Class<'_>| EarlierClass {
            header: class.header(),
            file: identity(&class.place),
            loader: class.place.loader,
            digest: class.digest,
            superclass: class.superclass,
            interfaces: class.interfaces,
            outline: class.outline,
        };
        let (mut classes, mut by_name) = (Vec::with_capacity(count), HashTable::with_capacity(count));
        classes.extend(self.defined.into_iter().map(keep));
        let hash = |id: &ClassId| classes[id.0 as usize].header.symbol.bits();
        (0..count as u32).map(ClassId).for_each(|id| _ = by_name.insert_unique(hash(&id), id, hash));
        EarlierRun {
            runtime: jvm.runtime.clone(),
            switches: jvm.switches,
            classes,
            by_name,
            modules: jvm.modules().map(|module| module.descriptor().name.clone()).collect(),
            _sources: jvm.roots().map(|(_, root)| root.source.clone()).collect(),
        }
    }
}

/// What the classes of an earlier run have become in this one.
pub struct Successors<'a, 'j> {
    classes: &'a Classes<'j>,
    earlier: &'a EarlierRun,
    /// For each earlier class, the last loader that gave its successor, and that class, inverted.
    known: Box<[AtomicU64]>,
}

impl<'j> Classes<'j> {
    /// None unless this run was made [`after`](Self::after) another.
    pub fn successors(&self) -> Option<Successors<'_, 'j>> {
        let earlier = self.earlier?;
        Some(Successors { classes: self, earlier, known: earlier.classes.iter().map(|_| 0.into()).collect() })
    }
}

impl Successors<'_, '_> {
    /// The earlier class that had the same class file as this one, and supertypes with the same outlines.
    pub fn predecessor(&self, id: ClassId) -> Option<ClassId> {
        let class = self.classes.get(id);
        let earlier = self.earlier.same_file(class.symbol, &class.place)?;
        (self.earlier.classes[earlier.0 as usize].digest == class.digest).then_some(())?;
        self.remember(earlier, class.place.loader, id);
        Some(earlier)
    }

    /// What `loader` gives now for the name of an earlier class, if other classes can't tell the two apart.
    #[inline]
    pub fn through(&self, loader: LoaderId, earlier: ClassId) -> Option<ClassId> {
        match self.last(earlier) {
            Some((asked, id)) if asked == loader => Some(id),
            _ => self.load(loader, earlier),
        }
    }

    /// The same through any loader.
    #[inline]
    pub fn of(&self, earlier: ClassId) -> Option<ClassId> {
        let load = || self.load(self.earlier.classes[earlier.0 as usize].loader, earlier);
        self.last(earlier).map(|(_, id)| id).or_else(load)
    }

    /// The module of the boot layer that has an earlier module's name.
    pub fn module(&self, earlier: ModuleId) -> Option<ModuleId> {
        let (name, boot) =
            (&self.earlier.modules[earlier.0 as usize], &self.classes.jvm.boot_layer().configuration);
        let with_same_id = boot.get(earlier).filter(|module| module.descriptor().name == *name);
        with_same_id.or_else(|| boot.find_own(name)).map(|module| module.id)
    }

    #[inline]
    fn last(&self, earlier: ClassId) -> Option<(LoaderId, ClassId)> {
        let value = !self.known[earlier.0 as usize].load(Acquire);
        (value != u64::MAX).then_some((LoaderId((value >> 32) as u32), ClassId(value as u32)))
    }

    fn load(&self, loader: LoaderId, earlier: ClassId) -> Option<ClassId> {
        let class = &self.earlier.classes[earlier.0 as usize];
        (loader < self.classes.jvm.next_loader_id()).then_some(())?;
        let id = self.classes.load_symbol(loader, class.header.symbol, &class.outline.name).ok()?;
        (self.classes.get(id).digest == class.digest).then_some(())?;
        self.remember(earlier, loader, id);
        Some(id)
    }

    fn remember(&self, earlier: ClassId, loader: LoaderId, id: ClassId) {
        self.known[earlier.0 as usize].store(!(u64::from(loader.0) << 32 | u64::from(id.0)), Release);
    }
}
