//! `--add-reads`, `--add-exports`, `--add-opens`, their manifest forms, and `--illegal-access`.

use super::BootOptions;
use super::syntax::{assignment, module_and_package, unparsable};
use crate::access::{Access, Grants, ModuleOrUnnamed};
use crate::fault::Fault;
use crate::finder::Patches;
use crate::ignored::{Ignored, Skip};
use crate::layer::Layer;
use crate::origin::{Given, Origin};
use crate::resolve::Module;
use crate::runtime::Runtime;

struct Granting<'a> {
    layer: &'a Layer,
    grants: Grants,
    ignored: &'a mut Vec<Ignored>,
}

impl Access {
    /// The option that grants this.
    pub fn option(self) -> &'static str {
        match self {
            Self::Export => "--add-exports",
            Self::Open => "--add-opens",
        }
    }

    /// The manifest attribute that grants this.
    pub fn attribute(self) -> &'static str {
        match self {
            Self::Export => "Add-Exports",
            Self::Open => "Add-Opens",
        }
    }
}

pub(super) fn grants(
    layer: &Layer,
    runtime: &Runtime,
    options: &BootOptions,
    patches: &[Patches],
    faults: &mut Vec<Fault>,
    ignored: &mut Vec<Ignored>,
) -> Grants {
    let mut granting = Granting { layer, grants: Grants::default(), ignored };
    for patch in patches {
        granting.module(&patch.module, "--patch-module", patch.origin);
    }
    faults.extend(options.add_reads.iter().filter_map(|given| granting.add_reads(given).err()));
    for level in [Access::Export, Access::Open] {
        let of_level = options.add_access.iter().filter(|(access, _)| *access == level);
        faults.extend(of_level.filter_map(|(_, given)| granting.add_access(level, given).err()));
    }
    for (access, given) in &options.manifest_access {
        granting.add_from_manifest(*access, given);
    }
    let release = runtime.release;
    if release.can_open_old_packages() && options.illegal_access.unwrap_or(release.opens_old_packages()) {
        // A package that a patch adds is not among them, whatever its name.
        let is_original = |package: &String| {
            let owner =
                layer.configuration.packages().owner(package).and_then(|id| layer.configuration.get(id));
            let patched = owner.filter(|owner| !owner.reference.patches.is_empty());
            patched.is_none_or(|owner| {
                runtime
                    .modules
                    .iter()
                    .any(|module| module.name() == owner.name() && module.descriptor.contains(package))
            })
        };
        granting.grants.old_packages = runtime.old_packages().into_iter().filter(is_original).collect();
    }
    granting.grants
}

impl<'a> Granting<'a> {
    fn add_reads(&mut self, given: &Given<String>) -> Result<(), Fault> {
        let option = "--add-reads";
        let (name, targets) = assignment(option, given, ',')?;
        if let Some(module) = self.module(name, option, given.origin) {
            let parties = self.parties(&targets, option, given.origin);
            self.grants.reads.extend(parties.into_iter().map(|party| (module.id, party)));
        }
        Ok(())
    }

    fn add_access(&mut self, access: Access, given: &Given<String>) -> Result<(), Fault> {
        let option = access.option();
        let (key, targets) = assignment(option, given, ',')?;
        let (module, package) =
            module_and_package(key).ok_or_else(|| unparsable(option, "<module>/<package>", key, given))?;
        self.grant(module, package, &targets, access, option, given.origin);
        Ok(())
    }

    fn add_from_manifest(&mut self, access: Access, given: &Given<String>) {
        let option = access.attribute();
        for item in given.value.split(' ').map(str::trim).filter(|item| !item.is_empty()) {
            match module_and_package(item) {
                Some((module, package)) => {
                    self.grant(module, package, &["ALL-UNNAMED"], access, option, given.origin)
                }
                None => {
                    self.ignored.push(Skip::MalformedGrant { item: item.into(), option }.at(given.origin))
                }
            }
        }
    }

    fn grant(
        &mut self,
        name: &str,
        package: &str,
        targets: &[&str],
        access: Access,
        option: &'static str,
        origin: Origin,
    ) {
        let Some(module) = self.module(name, option, origin) else { return };
        let parties = self.parties(targets, option, origin);
        if module.descriptor().contains(package) {
            let granted = self.grants.packages.entry(package.into()).or_default();
            granted.extend(parties.into_iter().map(|party| (module.id, party, access)));
        } else {
            self.ignored.push(
                Skip::UnknownPackage { module: name.into(), package: package.into(), option }.at(origin),
            );
        }
    }

    fn parties(&mut self, targets: &[&str], option: &'static str, origin: Origin) -> Vec<ModuleOrUnnamed> {
        let party = |target: &&str| match *target {
            "ALL-UNNAMED" => Some(ModuleOrUnnamed::Unnamed),
            name => self.module(name, option, origin).map(|module| ModuleOrUnnamed::Module(module.id)),
        };
        targets.iter().filter_map(party).collect()
    }

    fn module(&mut self, name: &str, option: &'static str, origin: Origin) -> Option<&'a Module> {
        let module = self.layer.configuration.find_own(name);
        if module.is_none() {
            self.ignored.push(Skip::UnknownModule { module: name.into(), option }.at(origin));
        }
        module
    }
}
