//! What `java.lang.Module` answers: reads, exports and opens, after options and manifests.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use crate::descriptor::{Grant, ModuleKind, Name};
use crate::finder::Site;
use crate::jvm::Jvm;
use crate::resolve::{Module, ModuleId};

/// A named module, or the unnamed module of any loader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ModuleOrUnnamed {
    /// A module of some layer.
    Module(ModuleId),
    /// `ALL-UNNAMED`.
    Unnamed,
}

impl From<Option<ModuleId>> for ModuleOrUnnamed {
    fn from(module: Option<ModuleId>) -> Self {
        module.map_or(Self::Unnamed, Self::Module)
    }
}

/// How far a package is given to others. An open package also counts as exported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Access {
    /// Its public types can be linked against.
    Export,
    /// All of it can be reflected on.
    Open,
}

/// Who gets a package, its own module aside.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Audience {
    /// Every module.
    Everyone,
    /// Only these, which may be none.
    Only(Vec<ModuleOrUnnamed>),
}

/// What options and manifests add to the descriptors.
#[derive(Clone, Debug, Default)]
pub struct Grants {
    pub(crate) reads: HashSet<(ModuleId, ModuleOrUnnamed)>,
    pub(crate) packages: HashMap<Name, Vec<(ModuleId, ModuleOrUnnamed, Access)>>,
    /// Open to the unnamed modules wherever a system module holds them.
    pub(crate) old_packages: HashSet<String>,
}

impl Jvm {
    /// As `Module.addReads`.
    pub fn add_reads(&mut self, reader: ModuleId, other: ModuleOrUnnamed) {
        Arc::make_mut(&mut self.grants).reads.insert((reader, other));
    }

    /// As `Module.addExports` or `Module.addOpens`.
    pub fn add_access(&mut self, owner: ModuleId, package: &str, access: Access, party: ModuleOrUnnamed) {
        Arc::make_mut(&mut self.grants)
            .packages
            .entry(package.into())
            .or_default()
            .push((owner, party, access));
    }

    /// Whether code in `reader` may link against the exports of `other`.
    #[inline]
    pub fn reads(&self, reader: ModuleOrUnnamed, other: ModuleOrUnnamed) -> bool {
        let ModuleOrUnnamed::Module(id) = reader else { return true };
        let resolved = match other {
            ModuleOrUnnamed::Module(other) => other == id || self.module(id).reads(other),
            ModuleOrUnnamed::Unnamed => self.module(id).descriptor().is_automatic(),
        };
        resolved || self.grants.reads.contains(&(id, other))
    }

    /// All that a module reads, itself aside, in no special order.
    pub fn read_by(&self, id: ModuleId) -> impl Iterator<Item = ModuleOrUnnamed> {
        let module = self.module(id);
        let added = self
            .grants
            .reads
            .iter()
            .filter(move |(reader, other)| *reader == id && *other != ModuleOrUnnamed::Module(id));
        let unnamed = module.descriptor().is_automatic().then_some(ModuleOrUnnamed::Unnamed);
        module
            .read_modules()
            .map(ModuleOrUnnamed::Module)
            .chain(added.map(|(_, other)| *other))
            .chain(unnamed)
    }

    /// Whether `owner` gives one of its packages to `party`.
    pub fn grants(
        &self,
        owner: ModuleOrUnnamed,
        package: &str,
        access: Access,
        party: ModuleOrUnnamed,
    ) -> bool {
        let ModuleOrUnnamed::Module(id) = owner else { return true };
        owner == party
            || match self.audience(id, package, access) {
                Audience::Everyone => true,
                Audience::Only(parties) => parties.contains(&party),
            }
    }

    /// Who gets one of the module's packages.
    pub fn audience(&self, id: ModuleId, package: &str, access: Access) -> Audience {
        let module = self.module(id);
        let descriptor = module.descriptor();
        let exported = descriptor.export(package).filter(|_| access == Access::Export);
        let declared = || exported.into_iter().chain(descriptor.open(package));
        if descriptor.kind != ModuleKind::Normal || declared().any(|grant| grant.targets.is_empty()) {
            return Audience::Everyone;
        }
        let added = self.grants.packages.get(package).into_iter().flatten();
        let added =
            added.filter(|(owner, _, level)| *owner == id && *level >= access).map(|(_, party, _)| *party);
        let mut parties: Vec<ModuleOrUnnamed> =
            declared().flat_map(|grant| self.targets(module, grant)).chain(added).collect();
        if module.reference.site == Site::System && self.grants.old_packages.contains(package) {
            parties.push(ModuleOrUnnamed::Unnamed);
        }
        parties.retain(|party| *party != ModuleOrUnnamed::Module(id));
        parties.sort_unstable();
        parties.dedup();
        Audience::Only(parties)
    }

    /// A qualified clause reaches a module of that name in the same layer or above, never below. Of
    /// several, it is the one above that the module reads, and else the nearest.
    fn targets<'a>(&'a self, module: &'a Module, grant: &'a Grant) -> impl Iterator<Item = ModuleOrUnnamed> {
        let configuration = &self.layer_of(module.id).configuration;
        let target = move |name: &Name| {
            let mut above = configuration.lineage().skip(1).filter_map(|ancestor| ancestor.find_own(name));
            above.find(|other| module.reads(other.id)).or_else(|| configuration.find(name))
        };
        grant.targets.iter().filter_map(target).map(|target| ModuleOrUnnamed::Module(target.id))
    }
}
