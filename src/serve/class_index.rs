//! Which classes load. Finding that out takes a class's bytes, and the rest of its row only the loaders' indexes.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bootlayer_modules::InternalName;
use bootlayer_modules::define::{Classes, element_of};
use bootlayer_modules::jvm::Jvm;
use bootlayer_modules::loader::{LoaderId, Place};
use bootlayer_modules::source::{Root, class_entry, internal_name_of};
use hashbrown::HashMap;
use rayon::prelude::*;

use super::limits;
use crate::query::which::ClassRow;

/// This many classes are defined in one run and then let go, which bounds the memory that it takes.
const CLASSES_AT_ONCE: usize = 2000;

/// The classes of a launch that load, once they have been indexed. The order of loading must not matter.
#[derive(Default)]
pub struct LoadableClassIndex {
    new_names: AtomicUsize,
    /// By defining loader and dotted name.
    loading: OnceLock<HashMap<LoaderId, HashMap<Box<str>, Loadable>>>,
}

/// A class that loads.
#[derive(Clone, Copy)]
struct Loadable {
    /// The address of its jar or directory, which the generation keeps in place.
    root: usize,
    sealed: bool,
    signed: bool,
}

fn address(root: &Root) -> usize {
    std::ptr::from_ref(root).addr()
}

impl LoadableClassIndex {
    /// Counts names that had to be worked out. True once, when there have been enough for the index to pay.
    pub fn becomes_due(&self, new_names: usize) -> bool {
        let before = self.new_names.fetch_add(new_names, Relaxed);
        (before + 1..=before + new_names).contains(&limits::NAMES_BEFORE_INDEXING)
    }

    /// Defines every class, on the current thread pool, unless the answer stops being wanted.
    pub fn build(&self, jvm: &Jvm, is_wanted: impl Fn() -> bool + Sync) {
        let roots: Vec<_> = jvm.roots().collect();
        let counted = roots.into_par_iter().with_max_len(1).map(|(loader, root)| {
            let entries = is_wanted().then(|| root.names())?;
            let parts = entries
                .par_chunks(CLASSES_AT_ONCE)
                .map(|part| is_wanted().then(|| loading(jvm, loader, root, part)));
            Some((loader, parts.collect::<Option<Vec<_>>>()?))
        });
        let Some(counted) = counted.collect::<Option<Vec<_>>>() else { return };
        let mut by_loader = HashMap::<_, HashMap<_, _>>::new();
        for (loader, parts) in counted {
            by_loader.entry(loader).or_default().extend(parts.into_iter().flatten());
        }
        _ = self.loading.set(by_loader);
    }

    /// How many classes are known to load.
    pub fn size(&self) -> usize {
        self.loading.get().iter().flat_map(|by_loader| by_loader.values()).map(HashMap::len).sum()
    }

    /// The row that `asked` gives for a dotted name, if that class is known to load.
    pub fn row<'j>(&self, jvm: &'j Jvm, asked: LoaderId, name: &str) -> Option<ClassRow<'j>> {
        let (by_loader, entry) = (self.loading.get()?, class_entry(name));
        let place = jvm.find_class_file(asked, &entry)?;
        let Loadable { root, sealed, signed } = *by_loader.get(&place.loader)?.get(name)?;
        (root == address(place.root)).then(|| ClassRow {
            sealed,
            signed,
            ..ClassRow::placed(jvm, asked, name, &name.replace('.', "/"), &place)
        })
    }
}

/// The classes in these entries that load from there.
fn loading(
    jvm: &Jvm,
    loader: LoaderId,
    root: &Root,
    entries: &[impl AsRef<str>],
) -> Vec<(Box<str>, Loadable)> {
    let classes = Classes::new(jvm);
    // A name that `Class.forName` refuses is left to the long way.
    let is_plain = |dotted: &String| matches!(element_of(dotted), Some((0, _)));
    let counted = entries.iter().filter_map(|entry| {
        let name = internal_name_of(entry.as_ref())?;
        let dotted = Some(name.replace('/', ".")).filter(is_plain)?;
        let id = classes.load(loader, InternalName::new(name)).ok()?;
        let Place { loader: definer, root: source, .. } = classes.get(id).place;
        let loadable =
            Loadable { root: address(source), sealed: classes.is_sealed(id), signed: classes.is_signed(id) };
        ((definer, loadable.root) == (loader, address(root))).then(|| (dotted.into(), loadable))
    });
    counted.collect()
}
