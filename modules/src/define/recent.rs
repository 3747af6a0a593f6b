//! Recent answers. Reading one writes nothing, so threads do not fight over a lock or a count.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Release};

use super::ClassId;
use crate::loader::LoaderId;
use crate::symbol::Symbol;

const SLOTS: usize = 1 << 16;

/// Names share slots, so whoever reads an answer compares its name.
pub(crate) struct Recent {
    /// A loader, and the class that it gave.
    classes: Table,
    /// The upper half of a class's id, and the position and class of a method that it inherits.
    methods: Table,
}

/// Holds each value inverted, so that a fresh slot holds no class.
struct Table(Box<[AtomicU64]>);

impl Table {
    fn new() -> Self {
        Self((0..SLOTS).map(|_| AtomicU64::new(0)).collect())
    }

    #[inline]
    fn slot(&self, name: Symbol, asker: u32) -> &AtomicU64 {
        &self.0[(name.bits() ^ u64::from(asker)) as usize % SLOTS]
    }

    #[inline]
    fn get(&self, name: Symbol, asker: u32) -> Option<(u32, ClassId)> {
        let value = !self.slot(name, asker).load(Acquire);
        (value != u64::MAX).then_some(((value >> 32) as u32, ClassId(value as u32)))
    }

    fn set(&self, name: Symbol, asker: u32, mark: u32, id: ClassId) {
        self.slot(name, asker).store(!(u64::from(mark) << 32 | u64::from(id.0)), Release);
    }
}

impl Recent {
    pub fn new() -> Self {
        Self { classes: Table::new(), methods: Table::new() }
    }

    #[inline]
    pub fn class(&self, loader: LoaderId, name: Symbol) -> Option<ClassId> {
        self.classes.get(name, loader.0).filter(|&(mark, _)| mark == loader.0).map(|(_, id)| id)
    }

    pub fn set_class(&self, loader: LoaderId, name: Symbol, id: ClassId) {
        self.classes.set(name, loader.0, loader.0, id);
    }

    /// For one name, the slot tells the lower half of the heir's id.
    #[inline]
    pub fn method(&self, heir: ClassId, name: Symbol) -> Option<(ClassId, u16)> {
        let (mark, declarer) = self.methods.get(name, heir.0)?;
        (mark >> 16 == heir.0 >> 16).then_some((declarer, mark as u16))
    }

    pub fn set_method(&self, heir: ClassId, name: Symbol, declarer: ClassId, index: u16) {
        self.methods.set(name, heir.0, heir.0 & !0xFFFF | u32::from(index), declarer);
    }
}
