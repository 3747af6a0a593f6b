//! Recent answers of loaders. Reading one writes nothing, so threads do not fight over a lock or a count.

use std::hash::BuildHasher;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Release};

use hashbrown::DefaultHashBuilder;

use super::ClassId;
use crate::loader::LoaderId;

const SLOTS: usize = 1 << 15;

/// Each slot has a class in its low half, and in its high half a mark of the name and the loader that gave it.
pub(super) struct Recent {
    slots: Box<[AtomicU64]>,
    hasher: DefaultHashBuilder,
}

/// The place of one question. Other names share it, so the caller compares the name of the class.
pub(super) struct Slot<'r> {
    value: &'r AtomicU64,
    mark: u64,
}

impl Recent {
    pub fn new() -> Self {
        Self { slots: (0..SLOTS).map(|_| AtomicU64::new(0)).collect(), hasher: DefaultHashBuilder::default() }
    }

    pub fn slot(&self, loader: LoaderId, name: &str) -> Slot<'_> {
        let (hash, loader) = (self.hasher.hash_one(name), u64::from(loader.0));
        // For one name, no two loaders have one mark. No mark is that of an empty slot.
        Slot { value: &self.slots[(hash ^ loader) as usize % SLOTS], mark: (hash >> 33 ^ loader) | 1 << 31 }
    }
}

impl Slot<'_> {
    pub fn get(&self) -> Option<ClassId> {
        let value = self.value.load(Acquire);
        (value >> 32 == self.mark).then_some(ClassId(value as u32))
    }

    pub fn set(&self, id: ClassId) {
        self.value.store(self.mark << 32 | u64::from(id.0), Release);
    }
}
