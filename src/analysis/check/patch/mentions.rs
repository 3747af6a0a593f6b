//! Which classes mention something that patches take away or conceal, found in one pass for all patches.

use bootlayer_modules::access::{Access, ModuleOrUnnamed};
use bootlayer_modules::classfile::{ClassFile, tag};
use bootlayer_modules::finder::Site;
use bootlayer_modules::loader::LoaderId;
use bootlayer_modules::parallel;
use bootlayer_modules::resolve::Module;
use bootlayer_modules::source::{Root, directory_of};
use hashbrown::{HashMap, HashSet};

use crate::analysis::check::Context;
use crate::analysis::check::inventory::is_class;

/// Something in a patched module whose users are sought.
pub struct Sought<'s> {
    pub module: &'s Module,
    pub constant: PoolMark,
    pub directory: String,
    pub is_visible_outside: bool,
}

/// What any class that uses it has in its constant pool.
pub enum PoolMark {
    /// A name and a descriptor.
    Member(String, String),
    Class(String),
    /// Any class of the directory. Only other modules count, and they count though it is not exported.
    Package,
}

impl Sought<'_> {
    fn is_seen_by(&self, cx: &Context<'_, '_>, party: ModuleOrUnnamed, is_system: bool) -> bool {
        let owner = ModuleOrUnnamed::Module(self.module.id);
        let is_exported = || cx.jvm.grants(owner, &self.directory.replace('/', "."), Access::Export, party);
        match self.constant {
            PoolMark::Package => party != owner && !is_system && cx.jvm.reads(party, owner),
            _ => party == owner || self.is_visible_outside && cx.jvm.reads(party, owner) && is_exported(),
        }
    }
}

/// For each constant, the positions of what it stands for.
#[derive(Default)]
struct Index<'a> {
    members: HashMap<(&'a [u8], &'a [u8]), Vec<usize>>,
    classes: HashMap<&'a [u8], Vec<usize>>,
    directories: HashMap<&'a [u8], Vec<usize>>,
}

impl<'a> Index<'a> {
    fn of(all: &'a [Sought<'_>]) -> Self {
        let mut index = Self::default();
        for (position, sought) in all.iter().enumerate() {
            let positions = match &sought.constant {
                PoolMark::Member(name, descriptor) => {
                    index.members.entry((name.as_bytes(), descriptor.as_bytes())).or_default()
                }
                PoolMark::Class(name) => index.classes.entry(name.as_bytes()).or_default(),
                PoolMark::Package => index.directories.entry(sought.directory.as_bytes()).or_default(),
            };
            positions.push(position);
        }
        index
    }

    fn found_in(&self, file: &ClassFile<'_>) -> Vec<usize> {
        let (pool, mut found) = (file.pool(), Vec::new());
        for (index, kind) in pool.tags() {
            if let Some(class) = pool.class_bytes(index).filter(|_| kind == tag::CLASS) {
                let directory = &class[..memchr::memrchr(b'/', class).unwrap_or(0)];
                found.extend(
                    self.classes.get(class).into_iter().chain(self.directories.get(directory)).flatten(),
                );
            } else if let Some(member) =
                pool.name_and_type_bytes(index).filter(|_| kind == tag::NAME_AND_TYPE)
            {
                found.extend(self.members.get(&member).into_iter().flatten());
            }
        }
        found
    }
}

/// For each thing, the classes that could see it and that mention it, each with its loader.
pub fn users(cx: &Context<'_, '_>, all: &[Sought<'_>]) -> Vec<Vec<(LoaderId, String)>> {
    if all.is_empty() {
        return Vec::new();
    }
    let index = Index::of(all);
    let private_directories: Option<HashSet<&str>> =
        all.iter().map(|sought| (!sought.is_visible_outside).then_some(&*sought.directory)).collect();
    let of_runtime = cx.jvm.modules().filter(|module| module.reference.site == Site::System);
    let of_runtime =
        of_runtime.map(|module| (&module.reference.root, cx.jvm.loader_of(module.id), Some(module), None));
    let own =
        cx.inventory.own().map(|listed| (listed.root, listed.loader, listed.module, Some(&listed.names)));
    let roots: Vec<(&Root, _, _, _)> =
        of_runtime.chain(own).filter(|(root, ..)| root.source.has_code()).collect();
    let found = parallel::map(&roots, |&(root, loader, module, listed)| {
        let sees = |sought: &Sought<'_>| {
            sought.is_seen_by(cx, module.map(|module| module.id).into(), listed.is_none())
        };
        if !all.iter().any(sees) {
            return Vec::new();
        }
        let (names, mut found) = (listed.cloned().unwrap_or_else(|| root.names()), Vec::new());
        let is_wanted = |entry: &str| {
            is_class(entry)
                && private_directories
                    .as_ref()
                    .is_none_or(|directories| directories.contains(directory_of(entry)))
                && module.is_none_or(|module| {
                    module.reference.patches.iter().all(|patch| patch.root.find(entry).is_none())
                })
        };
        for entry in names.iter().filter(|entry| is_wanted(entry)) {
            let bytes = root.read(entry).unwrap_or_default();
            let positions = ClassFile::parse(&bytes).map(|file| index.found_in(&file)).unwrap_or_default();
            let seen = positions.into_iter().filter(|&position| sees(&all[position]));
            found.extend(
                seen.map(|position| (position, (loader, entry.trim_end_matches(".class").to_owned()))),
            );
        }
        found
    });
    let mut users = vec![Vec::new(); all.len()];
    found.into_iter().flatten().for_each(|(position, user)| users[position].push(user));
    users.iter_mut().for_each(Vec::dedup);
    users
}
