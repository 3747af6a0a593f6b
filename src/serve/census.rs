//! Which classes load. Finding that out takes a class's bytes, and the rest of its row only the loaders' indexes.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bootlayer_modules::define::{Classes, element_of};
use bootlayer_modules::jvm::Jvm;
use bootlayer_modules::loader::{LoaderId, Place, Query, QueryKind};
use bootlayer_modules::source::{Root, Version, class_entry, internal_name_of};
use hashbrown::HashMap;
use rayon::prelude::*;

use super::limits;
use crate::report::which::ClassRow;

/// This many classes are defined in one run and then let go, which bounds the memory that it takes.
const CLASSES_AT_ONCE: usize = 2000;

/// The classes of a launch that load, once they have been counted. The order of loading must not matter.
#[derive(Default)]
pub struct Census {
    new_names: AtomicUsize,
    /// By defining loader and dotted name.
    loading: OnceLock<HashMap<LoaderId, HashMap<Box<str>, Home>>>,
}

/// All that a class's row has besides its name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Home {
    /// The address of its jar or directory, which the generation keeps in place.
    root: usize,
    version: Version,
    sealed: bool,
    signed: bool,
}

fn address(root: &Root) -> usize {
    std::ptr::from_ref(root).addr()
}

impl Census {
    /// Counts names that had to be worked out. True once, when there have been enough for a census to pay.
    pub fn becomes_due(&self, new_names: usize) -> bool {
        let before = self.new_names.fetch_add(new_names, Relaxed);
        (before + 1..=before + new_names).contains(&limits::NAMES_BEFORE_CENSUS)
    }

    /// Defines every class, on the current thread pool, unless the answer stops being wanted.
    pub fn take(&self, jvm: &Jvm, is_wanted: impl Fn() -> bool + Sync) {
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

    /// Where `asked` gets a class, if that is known to load.
    pub fn home(&self, jvm: &Jvm, asked: LoaderId, name: &str) -> Option<Home> {
        let by_loader = self.loading.get()?;
        let defined_by = |loader| by_loader.get(&loader)?.get(name).copied();
        defined_by(asked).or_else(|| {
            let place = find(jvm, asked, name)?;
            defined_by(place.loader).filter(|home| home.root == address(place.root))
        })
    }
}

fn find<'j>(jvm: &'j Jvm, asked: LoaderId, name: &str) -> Option<Place<'j>> {
    Query::with(&class_entry(name), QueryKind::Class, |query| jvm.find(asked, query, &mut ()))
}

/// The classes in these entries that load from there.
fn loading(jvm: &Jvm, loader: LoaderId, root: &Root, entries: &[impl AsRef<str>]) -> Vec<(Box<str>, Home)> {
    let classes = Classes::new(jvm);
    // A name that JSON escapes, or that `Class.forName` refuses, is left to the long way.
    let is_plain = |dotted: &String| {
        !dotted.contains(|c| matches!(c, ..' ' | '"' | '\\')) && matches!(element_of(dotted), Some((0, _)))
    };
    let counted = entries.iter().filter_map(|entry| {
        let name = internal_name_of(entry.as_ref())?;
        let dotted = Some(name.replace('/', ".")).filter(is_plain)?;
        let id = classes.load(loader, name).ok()?;
        let Place { loader: definer, root: source, version, .. } = classes.get(id).place;
        let home = Home {
            root: address(source),
            version,
            sealed: classes.is_sealed(id),
            signed: classes.is_signed(id),
        };
        ((definer, home.root) == (loader, address(root))).then(|| (dotted.into(), home))
    });
    counted.collect()
}

/// The rows that one loader gives. Those of one home differ in nothing but the class's name.
pub struct Forms<'j> {
    jvm: &'j Jvm,
    asked: LoaderId,
    by_home: HashMap<Home, Option<Form>>,
}

/// The JSON before the dotted name, between it and the internal name, and after that.
type Form = [String; 3];

impl<'j> Forms<'j> {
    pub fn new(jvm: &'j Jvm, asked: LoaderId) -> Self {
        Self { jvm, asked, by_home: HashMap::new() }
    }

    /// Appends the row of a class, or nothing.
    pub fn write(&mut self, name: &str, home: Home, json: &mut Vec<u8>) -> Option<()> {
        let Self { jvm, asked, ref mut by_home } = *self;
        let form = by_home.entry(home).or_insert_with(|| form_of(jvm, asked, &find(jvm, asked, name)?, home));
        let [start, middle, end] = form.as_ref()?;
        [start, name, middle].into_iter().for_each(|part: &str| json.extend_from_slice(part.as_bytes()));
        json.extend(name.bytes().map(|byte| if byte == b'.' { b'/' } else { byte }));
        json.extend_from_slice(end.as_bytes());
        Some(())
    }
}

/// None if some other part of the row holds the blank too.
fn form_of(jvm: &Jvm, asked: LoaderId, place: &Place<'_>, Home { sealed, signed, .. }: Home) -> Option<Form> {
    const BLANK: &str = "<class>";
    let row = ClassRow { sealed, signed, ..ClassRow::placed(jvm, asked, BLANK, BLANK, place) };
    let parts: Vec<String> = serde_json::to_string(&row).ok()?.split(BLANK).map(String::from).collect();
    parts.try_into().ok()
}
