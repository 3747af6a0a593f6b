//! The consistency checks that follow resolution: one supplier for each name and each package.

use std::collections::BTreeSet;

use hashbrown::HashSet;

use super::{Configuration, Module, Request};
use crate::descriptor::Name;
use crate::descriptor::names::package_of;
use crate::fault::Fault;
use crate::release::Release;

pub(super) fn check(configuration: &Configuration, request: &Request<'_>, faults: &mut Vec<Fault>) {
    check_platforms(configuration, faults);
    if !request.parents.is_empty() {
        check_names(configuration, faults);
    }
    for package in contested(configuration) {
        check_suppliers(configuration, package, faults);
    }
    for module in configuration.modules().filter(|module| !module.descriptor().is_automatic()) {
        check_services(configuration, module, request.release, faults);
    }
}

fn check_platforms(configuration: &Configuration, faults: &mut Vec<Fault>) {
    let mut modules = configuration.inherited().chain(configuration.modules());
    let Some(platform) = modules.find_map(|module| module.descriptor().target_platform.as_ref()) else {
        return;
    };
    for module in configuration.modules() {
        if module.descriptor().target_platform.as_ref().is_some_and(|own| own != platform) {
            faults.push(Fault::Platform { module: module.reference.clone(), others: platform.clone() });
        }
    }
}

fn check_names(configuration: &Configuration, faults: &mut Vec<Fault>) {
    let mut names = HashSet::new();
    for reader in configuration.modules() {
        names.clear();
        names.insert(reader.name());
        for read in reader.read_modules().filter_map(|id| configuration.get(id)) {
            if !names.insert(read.name()) {
                faults.push(Fault::SameName {
                    reader: reader.reference.clone(),
                    name: read.descriptor().name.clone(),
                });
            }
        }
    }
}

/// The packages that more than one visible module holds. No other can have two suppliers.
fn contested(configuration: &Configuration) -> BTreeSet<&Name> {
    let mut packages = BTreeSet::new();
    for map in configuration.lineage().map(Configuration::packages) {
        packages.extend(map.split().map(|(package, _)| package).chain(&map.inherited));
    }
    // Ancestors on different branches have never been compared with one another.
    if configuration.lineage().any(|at| at.has_branches) {
        let mut seen = HashSet::new();
        let inherited = configuration.inherited().flat_map(|module| &module.descriptor().packages);
        packages.extend(inherited.filter(|package| !seen.insert(*package)));
    }
    packages
}

fn holders<'a>(configuration: &'a Configuration, package: &'a str) -> impl Iterator<Item = &'a Module> {
    configuration
        .lineage()
        .flat_map(move |at| at.packages.holders(package).iter().filter_map(|&id| at.get(id)))
}

fn supplies(holder: &Module, package: &str, reader: &Module) -> bool {
    holder.id == reader.id
        || (reader.reads(holder.id) && holder.descriptor().exports_to(package, reader.name()))
}

/// One fault for each module that clashes with an earlier supplier, whoever else reads the two.
fn check_suppliers(configuration: &Configuration, package: &Name, faults: &mut Vec<Fault>) {
    let holders: Vec<&Module> = holders(configuration, package).collect();
    // A holder that is a reader makes the plainest message, so holders are asked first.
    let own_holders = holders.iter().copied().filter(|holder| configuration.node(holder.id).is_some());
    let mut clashing = HashSet::new();
    for reader in own_holders.chain(configuration.modules()) {
        let mut suppliers: Vec<_> =
            holders.iter().filter(|holder| supplies(holder, package, reader)).collect();
        suppliers.sort_by_key(|supplier| supplier.id != reader.id);
        let Some((first, others)) = suppliers.split_first() else { continue };
        for second in others {
            if clashing.insert(first.id) | clashing.insert(second.id) {
                let [reader, first, second] = [reader, first, second].map(|module| module.reference.clone());
                faults.push(Fault::TwoSuppliers { package: package.clone(), reader, first, second });
            }
        }
        if clashing.len() == holders.len() {
            return;
        }
    }
}

fn check_services(configuration: &Configuration, module: &Module, release: Release, faults: &mut Vec<Fault>) {
    let descriptor = module.descriptor();
    let uses = descriptor.uses.iter().map(|service| ("uses", service));
    let provides = descriptor.provides.iter().map(|provides| ("provides", &provides.service));
    for (clause, service) in uses.chain(provides) {
        let package = package_of(service);
        if holders(configuration, package).any(|holder| supplies(holder, package, module)) {
            continue;
        }
        let is_excused = release.excuses_services_of_optional_modules()
            && descriptor.requires.iter().any(|one| one.is_static && configuration.find(&one.name).is_none());
        if !is_excused {
            faults.push(Fault::UnreadableService {
                module: module.reference.clone(),
                clause,
                service: service.clone(),
            });
        }
    }
}
