//! What becomes of each entry of a patch.

use std::borrow::Cow;

use bootlayer_modules::classfile::ClassFile;
use bootlayer_modules::descriptor::names::package_of;
use bootlayer_modules::descriptor::service_file_lines;
use bootlayer_modules::finder::{Patch, Patches};
use bootlayer_modules::parallel;
use bootlayer_modules::resolve::Module;
use bootlayer_modules::source::{MANIFEST, directory_of};

use crate::analysis::check::inventory::is_class;
use crate::analysis::check::services::SERVICES;

pub struct Contents<'s> {
    pub patch: &'s Patch,
    /// By name.
    pub entries: Vec<Entry<'s>>,
}

pub struct Entry<'s> {
    pub name: String,
    pub fate: EntryUse,
    /// The content, if it is a class.
    pub bytes: Option<Cow<'s, [u8]>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EntryUse {
    Replaces,
    Adds,
    NotApplied,
    Descriptor,
    Services,
    Manifest,
    Overlay,
    /// The path at this location comes earlier and has it too.
    Shadowed(String),
    /// It declares the class of this internal name.
    Misplaced(String),
    NoPackage,
}

impl EntryUse {
    pub fn why_ignored(&self) -> Option<&'static str> {
        Some(match self {
            Self::Replaces | Self::Adds => return None,
            Self::NotApplied => "the module is not in the boot layer",
            Self::Descriptor => "a patch can't change the descriptor",
            Self::Services => "a module's providers are settled before it is patched",
            Self::Manifest => "a patch's manifest is not read",
            Self::Overlay => "a patch is never multi-release",
            Self::Shadowed(_) => "an earlier path has it",
            Self::Misplaced(_) => "it declares a class of another name",
            Self::NoPackage => "it is in no package that a module can have",
        })
    }
}

impl<'s> Contents<'s> {
    pub fn of(patches: &'s Patches, index: usize, module: Option<&Module>) -> Self {
        let (patch, earlier) = (&patches.elements[index], &patches.elements[..index]);
        let mut names = patch.root.names();
        names.sort_unstable();
        names.dedup();
        let entry = |name: &Cow<'_, str>| {
            let bytes = is_class(name).then(|| patch.root.read(name).ok()).flatten();
            let fate = module
                .map_or(EntryUse::NotApplied, |module| fate(name, bytes.as_deref(), patch, earlier, module));
            Entry { name: name.to_string(), fate, bytes }
        };
        Self { patch, entries: parallel::map(&names, entry) }
    }

    /// The classes that take effect, each with its internal name and its bytes.
    pub fn classes(&self) -> impl Iterator<Item = (&Entry<'s>, &str, &[u8])> {
        let applied = self.entries.iter().filter(|entry| entry.fate.why_ignored().is_none());
        applied.filter_map(|entry| Some((entry, entry.name.strip_suffix(".class")?, entry.bytes.as_deref()?)))
    }

    /// Whether a class or a resource takes effect. Sources, jars and hidden files are there to no purpose.
    pub fn applies_something(&self) -> bool {
        let is_idle = |name: &str| {
            [".java", ".kt", ".scala", ".jar"].iter().any(|end| name.ends_with(end))
                || name.split('/').any(|part| part.starts_with('.'))
        };
        self.entries.iter().any(|entry| {
            entry.fate == EntryUse::Replaces || entry.fate == EntryUse::Adds && !is_idle(&entry.name)
        })
    }

    /// The names of the entries with a fate of some kind.
    pub fn named(&self, has_fate: impl Fn(&EntryUse) -> bool) -> Vec<&str> {
        self.entries.iter().filter(|entry| has_fate(&entry.fate)).map(|entry| entry.name.as_str()).collect()
    }
}

fn fate(name: &str, class: Option<&[u8]>, patch: &Patch, earlier: &[Patch], module: &Module) -> EntryUse {
    let declared = class.and_then(|bytes| ClassFile::parse(bytes).ok()).map(|file| file.name().into_owned());
    // A service file still works as a resource, for providers that are on the class path.
    let names_own_provider = || {
        let providers = patch.root.read(name).map(|bytes| service_file_lines(&bytes)).unwrap_or_default();
        providers.iter().any(|provider| module.descriptor().contains(package_of(provider)))
    };
    if name == "module-info.class" {
        EntryUse::Descriptor
    } else if name.eq_ignore_ascii_case(MANIFEST) {
        EntryUse::Manifest
    } else if name.starts_with("META-INF/versions/") {
        EntryUse::Overlay
    } else if name.starts_with(SERVICES) && names_own_provider() {
        EntryUse::Services
    } else if let Some(declared) = declared.filter(|declared| name.strip_suffix(".class") != Some(declared)) {
        EntryUse::Misplaced(declared)
    } else if class.is_some() && !module.descriptor().contains(&directory_of(name).replace('/', ".")) {
        EntryUse::NoPackage
    } else if let Some(first) = earlier.iter().find(|earlier| earlier.root.find(name).is_some()) {
        EntryUse::Shadowed(first.root.location().into())
    } else if module.reference.root.find(name).is_some() {
        EntryUse::Replaces
    } else {
        EntryUse::Adds
    }
}
