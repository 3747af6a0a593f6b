//! Code outside a patch that the patch breaks.
//!
//! Only a patch that takes something away is followed further, and only into the classes that could
//! see that thing and that mention its name.

use bootlayer_modules::access::{Access, Party};
use bootlayer_modules::boot::boot;
use bootlayer_modules::classfile::{ClassFile, Member, access, tag};
use bootlayer_modules::define::Classes;
use bootlayer_modules::finder::Site;
use bootlayer_modules::loader::LoaderId;
use bootlayer_modules::parallel;
use bootlayer_modules::resolve::Module;
use bootlayer_modules::source::{Root, directory_of};
use hashbrown::HashSet;

use super::contents::{Contents, Fate};
use super::uses::{describe, with_reasons};
use crate::check::inventory::is_class;
use crate::check::{Context, references};
use crate::finding::Severity::Warning;
use crate::finding::{Finding, code};
use crate::link::broken_references;

/// Something of a replaced class that its users may miss.
struct Loss {
    needle: Needle,
    directory: String,
    is_visible_outside: bool,
}

/// What any class that depends on a loss has in its constant pool.
#[derive(PartialEq, Eq, Hash)]
enum Needle {
    /// A name and a descriptor.
    Member(String, String),
    Class(String),
    /// Any class of the loss's directory.
    Package,
}

/// Many needles, to be sought in one pass over a constant pool.
#[derive(Default)]
struct Needles<'a> {
    members: HashSet<(&'a [u8], &'a [u8])>,
    classes: HashSet<&'a [u8]>,
    directories: Vec<&'a str>,
}

impl<'a> Needles<'a> {
    fn of(losses: impl Iterator<Item = &'a Loss>) -> Option<Self> {
        losses.fold(None, |needles: Option<Self>, loss| {
            let mut needles = needles.unwrap_or_default();
            match &loss.needle {
                Needle::Member(name, descriptor) => {
                    needles.members.extend([(name.as_bytes(), descriptor.as_bytes())])
                }
                Needle::Class(name) => needles.classes.extend([name.as_bytes()]),
                Needle::Package => needles.directories.push(&loss.directory),
            }
            Some(needles)
        })
    }

    fn are_in(&self, file: &ClassFile<'_>) -> bool {
        let pool = file.pool();
        let is_sought = |class: &[u8]| {
            self.classes.contains(class)
                || self
                    .directories
                    .iter()
                    .any(|directory| str::from_utf8(class).is_ok_and(|name| directory_of(name) == *directory))
        };
        pool.tags().any(|(index, kind)| match kind {
            tag::CLASS => pool.class_bytes(index).is_some_and(is_sought),
            tag::NAME_AND_TYPE => {
                pool.name_and_type_bytes(index).is_some_and(|member| self.members.contains(&member))
            }
            _ => false,
        })
    }
}

pub(super) fn check(cx: &Context<'_>, module: &Module, patches: &[Contents<'_>], found: &mut Vec<Finding>) {
    for contents in patches {
        let replaced = contents
            .classes()
            .filter(|(entry, ..)| entry.fate == Fate::Replaces && module.reference.root.source.has_members());
        let compare = |(entry, _, bytes): (&super::contents::Entry<'_>, &str, &[u8])| {
            let original = module.reference.root.read(&entry.name).ok()?;
            Some(losses(&ClassFile::parse(&original).ok()?, &ClassFile::parse(bytes).ok()?))
        };
        let losses: Vec<Loss> = replaced.filter_map(compare).flatten().collect();
        if losses.is_empty() {
            continue;
        }
        let suspects = suspects(cx, module, &losses, true);
        let broken = parallel::map(&suspects, |(loader, name)| faults_of(&cx.classes, *loader, name));
        let reasons = caused_by_patch(
            cx,
            module,
            suspects.iter().zip(broken).filter(|(_, faults)| !faults.is_empty()).collect(),
        );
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

/// Findings for the code of other modules, and of the class path, that uses a concealed package.
pub(super) fn denied_outside(cx: &Context<'_>, module: &Module, package: &str) -> Vec<Finding> {
    let directory = package.replace('.', "/");
    let loss = Loss { needle: Needle::Package, directory, is_visible_outside: true };
    let denials = |(loader, name): &(LoaderId, String)| {
        let id = match cx.classes.load(*loader, name) {
            Ok(id) => id,
            Err(error) => return vec![references::unloadable(cx, None, &error)],
        };
        let broken = broken_references(&cx.classes, id);
        broken
            .iter()
            .filter_map(|broken| references::of_breakage(cx, cx.classes.get(id), &broken.cause))
            .collect()
    };
    let findings = suspects(cx, module, &[loss], false).iter().flat_map(denials).collect::<Vec<_>>();
    findings.into_iter().filter(|finding| finding.code == code::PATCH_PACKAGE_NOT_EXPORTED).collect()
}

fn losses(old: &ClassFile<'_>, new: &ClassFile<'_>) -> Vec<Loss> {
    let name = old.name();
    let loss = |needle: Needle, flags: u16| Loss {
        needle,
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
        let needle = if member == "<init>" {
            Needle::Class(name.to_string())
        } else {
            Needle::Member(member.clone(), descriptor.clone())
        };
        loss(needle, *flags)
    });
    members
        .chain(
            (!has_same_outline || burdens_subclasses)
                .then(|| loss(Needle::Class(name.to_string()), old.access())),
        )
        .collect()
}

/// The classes that could see one of the losses and that mention it, each with its loader.
fn suspects(
    cx: &Context<'_>,
    module: &Module,
    losses: &[Loss],
    needs_export: bool,
) -> Vec<(LoaderId, String)> {
    let owner = Party::Module(module.id);
    let sees = |party: Party, loss: &Loss| {
        loss.is_visible_outside
            && cx.jvm.reads(party, owner)
            && (!needs_export
                || cx.jvm.grants(owner, &loss.directory.replace('/', "."), Access::Export, party))
    };
    let modules = cx
        .jvm
        .modules()
        .filter(|other| needs_export || (other.id != module.id && other.reference.site != Site::System));
    let modules =
        modules.map(|other| (&other.reference.root, cx.jvm.loader_of(other.id), Party::Module(other.id)));
    let paths = cx
        .inventory
        .own()
        .filter(|holding| holding.module.is_none())
        .map(|holding| (holding.root, holding.loader, Party::Unnamed));
    let roots: Vec<(&Root, LoaderId, Party)> =
        modules.chain(paths).filter(|(root, ..)| root.source.has_code()).collect();
    let search = |&(root, loader, party): &(&Root, LoaderId, Party)| {
        let relevant = || losses.iter().filter(|loss| party == owner || sees(party, loss));
        let Some(needles) = Needles::of(relevant()) else { return Vec::new() };
        let is_public = relevant().any(|loss| loss.is_visible_outside);
        let listed = cx
            .inventory
            .holdings
            .iter()
            .find(|holding| std::ptr::eq(holding.root, root))
            .map(|holding| holding.names.clone());
        let names = listed.unwrap_or_else(|| root.names());
        let is_suspect = |entry: &str| {
            let can_see = is_public || losses.iter().any(|loss| loss.directory == directory_of(entry));
            let is_replaced = party == owner
                && module.reference.patches.iter().any(|patch| patch.root.find(entry).is_some());
            can_see
                && !is_replaced
                && root
                    .read(entry)
                    .is_ok_and(|bytes| ClassFile::parse(&bytes).is_ok_and(|file| needles.are_in(&file)))
        };
        let entries = names.iter().filter(|entry| is_class(entry) && is_suspect(entry));
        entries.map(|entry| (loader, entry.trim_end_matches(".class").to_owned())).collect::<Vec<_>>()
    };
    parallel::map(&roots, search).into_iter().flatten().collect()
}

/// What goes wrong in a class, as sentences.
fn faults_of(classes: &Classes<'_>, loader: LoaderId, name: &str) -> Vec<String> {
    match classes.load(loader, name) {
        Err(error) => vec![format!("{} can't be loaded: {}", name.replace('/', "."), error.throwable)],
        Ok(id) => broken_references(classes, id)
            .iter()
            .filter(|broken| !broken.guarded)
            .map(|broken| describe(classes, broken))
            .collect(),
    }
}

/// The faults that the same classes don't have without the patch.
fn caused_by_patch(
    cx: &Context<'_>,
    module: &Module,
    faults: Vec<(&(LoaderId, String), Vec<String>)>,
) -> Vec<String> {
    if faults.is_empty() {
        return Vec::new();
    }
    let mut options = cx.launch.boot.clone();
    options.patches.retain(|patch| patch.value.split('=').next() != Some(module.name()));
    let unpatched = boot(&cx.jvm.runtime, &cx.simulation.setup.files, &options).jvm;
    let classes = Classes::new(&unpatched);
    let mut reasons = Vec::new();
    for ((loader, name), with_patch) in faults {
        let without = if *loader <= LoaderId::APP { faults_of(&classes, *loader, name) } else { Vec::new() };
        reasons.extend(with_patch.into_iter().filter(|fault| !without.contains(fault)));
    }
    reasons.dedup();
    reasons
}
