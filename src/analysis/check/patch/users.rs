//! Code outside a patch that the patch breaks.
//!
//! Only a patch that takes something away is followed further, and only into the classes that could
//! see that thing and that mention its name.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use bootlayer_modules::InternalName;
use bootlayer_modules::boot::boot;
use bootlayer_modules::classfile::{ClassFile, Member, access};
use bootlayer_modules::define::Classes;
use bootlayer_modules::descriptor::names::package_of;
use bootlayer_modules::loader::LoaderId;
use bootlayer_modules::parallel;
use bootlayer_modules::resolve::Module;
use bootlayer_modules::source::directory_of;
use hashbrown::HashSet;

use super::contents::{Contents, EntryUse};
use super::mentions::{self, PoolMark, Sought};
use super::uses::{describe, with_reasons};
use crate::analysis::check::{Context, references};
use crate::analysis::link::broken_references;
use crate::finding::Severity::Warning;
use crate::finding::{Finding, code};

pub(super) fn check(cx: &Context<'_, '_>, patches: &[(&Module, &Contents<'_>)], found: &mut Vec<Finding>) {
    let (mut all_losses, mut lossy) = (Vec::new(), Vec::new());
    for &(module, contents) in patches.iter().filter(|(module, _)| module.reference.root.source.has_members())
    {
        let compare = |(entry, _, bytes): (&super::contents::Entry<'_>, &str, &[u8])| {
            let original = module.reference.root.read(&entry.name).ok()?;
            Some(losses(module, &ClassFile::parse(&original).ok()?, &ClassFile::parse(bytes).ok()?))
        };
        let (first, replaced) =
            (all_losses.len(), contents.classes().filter(|(entry, ..)| entry.fate == EntryUse::Replaces));
        all_losses.extend(replaced.filter_map(compare).flatten());
        lossy.extend((all_losses.len() > first).then_some((module, contents, first..all_losses.len())));
    }
    let users = mentions::users(cx, &all_losses);
    let lossy_modules: HashSet<&str> = lossy.iter().map(|(module, ..)| module.name()).collect();
    let unpatched = LazyCell::new(|| {
        let mut options = cx.launch.boot.clone();
        options
            .patches
            .retain(|patch| !patch.value.split('=').next().is_some_and(|name| lossy_modules.contains(name)));
        boot(&cx.jvm.runtime, &cx.simulation.setup.files, &options).jvm
    });
    let unpatched = LazyCell::new(|| Classes::new(&unpatched));
    for (module, contents, own_losses) in lossy {
        let suspects = Vec::from_iter(BTreeSet::from_iter(users[own_losses].iter().flatten()));
        let broken = parallel::map(&suspects, |(loader, name)| faults_of(cx.classes, *loader, name));
        let is_of_another_patch = |class: &str| {
            let owner = cx.jvm.boot_layer().configuration.packages().owner(package_of(class));
            owner.is_some_and(|owner| {
                owner != module.id && lossy_modules.contains(cx.jvm.module(owner).name())
            })
        };
        let mut reasons = Vec::new();
        for ((loader, name), faults) in
            suspects.into_iter().zip(broken).filter(|(_, faults)| !faults.is_empty())
        {
            let without =
                if *loader <= LoaderId::APP { faults_of(&unpatched, *loader, name) } else { Vec::new() };
            let caused =
                faults.into_iter().filter(|fault| !without.contains(fault) && !is_of_another_patch(&fault.0));
            reasons.extend(caused.map(|(_, sentence)| sentence));
        }
        reasons.dedup();
        if !reasons.is_empty() {
            let name = cx.short(contents.patch.root.location());
            let message = format!("the patch {name} drops or changes something that other code still uses");
            let finding = Finding::new(code::PATCH_INCOMPATIBLE, Warning, format!("{name},breaks"), message);
            let finding = with_reasons(finding, reasons)
                .at(contents.patch.origin)
                .marking(contents.patch.path.to_string_lossy(), "");
            found.push(finding.fix(
                "make the patch from the sources of this version of the module, or patch those classes too",
            ));
        }
    }
}

/// Findings for those of these classes that use a package which a patch adds, and which is concealed.
pub(super) fn denied(cx: &Context<'_, '_>, users: &[(LoaderId, String)]) -> Vec<Finding> {
    let denials = |(loader, name): &(LoaderId, String)| {
        let id = match cx.classes.load(*loader, InternalName::new(name)) {
            Ok(id) => id,
            Err(error) => return vec![references::unloadable(cx, None, &error)],
        };
        let broken = broken_references(cx.classes, id);
        broken
            .iter()
            .filter_map(|broken| references::of_breakage(cx, cx.classes.get(id), &broken.cause))
            .collect()
    };
    users
        .iter()
        .flat_map(denials)
        .filter(|finding| finding.code == code::PATCH_PACKAGE_NOT_EXPORTED)
        .collect()
}

/// What of a replaced class its users may miss.
fn losses<'s>(module: &'s Module, old: &ClassFile<'_>, new: &ClassFile<'_>) -> Vec<Sought<'s>> {
    let name = old.name();
    let loss = |constant: PoolMark, flags: u16| Sought {
        module,
        constant,
        directory: directory_of(&name).into(),
        is_visible_outside: flags & (access::PUBLIC | access::PROTECTED) != 0,
    };
    let has_same_outline = old.access() | access::SUPER == new.access() | access::SUPER
        && old.super_name() == new.super_name()
        && old.interfaces().all(|interface| new.interfaces().any(|kept| kept == interface))
        && old.nest_members().iter().all(|member| new.nest_members().contains(member))
        && old.permitted_subclasses() == new.permitted_subclasses();
    const FLAGS: u16 = access::PUBLIC
        | access::PROTECTED
        | access::PRIVATE
        | access::STATIC
        | access::FINAL
        | access::ABSTRACT;
    let key = |member: Member<'_>| {
        (member.name().into_owned(), member.descriptor().into_owned(), member.access() & FLAGS)
    };
    let [before, after] =
        [old, new].map(|file| file.methods().chain(file.fields()).map(key).collect::<HashSet<_>>());
    let burdens_subclasses = after.difference(&before).any(|(.., flags)| {
        flags & (access::ABSTRACT | access::FINAL) != 0 && flags & (access::STATIC | access::PRIVATE) == 0
    });
    // A private member matters to the nest only.
    let gone = before.difference(&after).filter(|(member, _, flags)| {
        member != "<clinit>"
            && (flags & access::PRIVATE == 0 || name.contains('$') || !old.nest_members().is_empty())
    });
    let members = gone.map(|(member, descriptor, flags)| {
        let constant = if member == "<init>" {
            PoolMark::Class(name.to_string())
        } else {
            PoolMark::Member(member.clone(), descriptor.clone())
        };
        loss(constant, *flags)
    });
    members
        .chain(
            (!has_same_outline || burdens_subclasses)
                .then(|| loss(PoolMark::Class(name.to_string()), old.access())),
        )
        .collect()
}

/// What goes wrong in a class: the class at fault, and a sentence.
fn faults_of(classes: &Classes<'_>, loader: LoaderId, name: &str) -> Vec<(String, String)> {
    match classes.load(loader, InternalName::new(name)) {
        Err(error) => {
            vec![(String::new(), format!("{} can't be loaded: {}", name.replace('/', "."), error.throwable))]
        }
        Ok(id) => broken_references(classes, id)
            .iter()
            .filter(|broken| !broken.guarded)
            .map(|broken| (broken.class.clone(), describe(classes, broken)))
            .collect(),
    }
}
