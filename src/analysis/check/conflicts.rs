//! Copies of classes that never load: behind another copy, in a module's package, or beside a sealed one.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use bootlayer_modules::classfile::ClassFile;
use bootlayer_modules::classfile::access::{INTERFACE, PROTECTED, PUBLIC, STATIC};
use bootlayer_modules::descriptor::automatic_name;
use bootlayer_modules::finder::Site;
use bootlayer_modules::loader::{Place, Query, QueryKind};
use bootlayer_modules::parallel;
use bootlayer_modules::resolve::ModuleId;
use bootlayer_modules::source::{Root, class_of, directory_of};
use hashbrown::{HashMap, HashSet};

use super::Context;
use super::inventory::ListedRoot;
use crate::finding::Severity::{Note, Warning};
use crate::finding::{Finding, code};
use crate::text::{counted, file_name, some_of};

/// What wins over some classes of a jar.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Winner<'s> {
    Module(ModuleId),
    Element(&'s str),
}

/// The entries that lose to one winner.
#[derive(Default)]
struct Losses<'a> {
    same: Vec<&'a str>,
    different: Vec<&'a str>,
    /// The winner is a module that has no copy at all.
    lost: Vec<&'a str>,
    /// Whether code could link differently against some of them than against the winner.
    matters: bool,
}

/// What becomes of one root's classes in packages that others have too.
#[derive(Default)]
struct Contest<'a> {
    losses: BTreeMap<Winner<'a>, Losses<'a>>,
    /// The shared directories in which it still has a class that loads.
    wins_in: BTreeSet<&'a str>,
}

pub(super) fn check(cx: &Context<'_, '_>, found: &mut Vec<Finding>) {
    let roots = &cx.inventory.roots;
    let mut holders: HashMap<&str, usize> = HashMap::new();
    for directories in parallel::map(roots, |listed| listed.class_directories().collect::<HashSet<_>>()) {
        directories.into_iter().for_each(|directory| *holders.entry(directory).or_default() += 1);
    }
    let packages = cx.jvm.boot_layer().configuration.packages();
    holders.retain(|directory, count| *count > 1 || packages.owner(&directory.replace('/', ".")).is_some());
    let contests = parallel::map(roots, |listed| contest(cx, listed, &holders));
    for (listed, contest) in roots.iter().zip(&contests) {
        for (winner, losses) in &contest.losses {
            match winner {
                Winner::Module(module) => found.push(hidden(cx, listed, *module, losses)),
                Winner::Element(location) => duplicated(cx, listed, location, losses, found),
            }
        }
    }
    sealed(cx, &contests, found);
}

fn contest<'a>(
    cx: &'a Context<'_, '_>,
    listed: &'a ListedRoot<'_>,
    shared: &HashMap<&str, usize>,
) -> Contest<'a> {
    let mut contest = Contest::default();
    if listed.module.is_some() || listed.is_the_runtimes {
        return contest;
    }
    for entry in listed.classes().filter(|entry| shared.contains_key(directory_of(entry))) {
        let (winner, owner) = Query::with(entry, QueryKind::Class, |query| {
            (
                cx.jvm.find(listed.loader, query, &mut ()),
                cx.jvm.boot_layer().configuration.packages().owner(query.package),
            )
        });
        match (winner, owner) {
            (Some(place), _) if place.root.location() == listed.location() => {
                contest.wins_in.insert(directory_of(entry));
            }
            (Some(place), _) => {
                let losses = contest
                    .losses
                    .entry(place.module.map_or(Winner::Element(place.root.location()), Winner::Module))
                    .or_default();
                if is_same(&place, listed.root, entry) {
                    losses.same.push(entry);
                } else {
                    losses.different.push(entry);
                    losses.matters =
                        losses.matters || !links_alike(cx, &place, listed.root, entry).unwrap_or(false);
                }
            }
            (None, Some(module)) => {
                let losses = contest.losses.entry(Winner::Module(module)).or_default();
                losses.lost.push(entry);
                // Only classes that are hidden too can use one that is not public.
                let is_in_jdk = cx.jvm.module(module).reference.site == Site::System;
                losses.matters = losses.matters
                    || !is_in_jdk
                    || outline(listed.root.read(entry).ok()).is_none_or(|api| !api.is_empty());
            }
            (None, None) => {}
        }
    }
    contest
}

fn is_same(winner: &Place<'_>, loser: &Root, entry: &str) -> bool {
    let checksum = |root: &Root| root.source.as_jar()?.checksum(&root.find(entry)?.entry(entry));
    match (checksum(winner.root), checksum(loser)) {
        (Some(a), Some(b)) => a == b,
        _ => winner.read(entry).is_ok_and(|a| loser.read(entry).is_ok_and(|b| a == b)),
    }
}

/// The JDK's copy of an API may have more than a jar's. Two jars must have the same, since either may come first.
fn links_alike(cx: &Context<'_, '_>, winner: &Place<'_>, loser: &Root, entry: &str) -> Option<bool> {
    let (won, lost) = (outline(winner.read(entry).ok())?, outline(loser.read(entry).ok())?);
    Some(match winner.module {
        _ if cx.jvm.is_the_runtimes(winner.loader, winner.root) => {
            !winner.root.source.has_members() || lost.is_subset(&won)
        }
        // A copy of a module's class is mostly meant to replace it.
        Some(_) => false,
        None => lost == won,
    })
}

/// What code in other packages can link against in a class file. Nothing, if the class is not public.
fn outline(bytes: Option<Cow<'_, [u8]>>) -> Option<HashSet<String>> {
    let bytes = bytes?;
    let file = ClassFile::parse(&bytes).ok()?;
    let members =
        file.fields().chain(file.methods()).filter(|member| member.access() & (PUBLIC | PROTECTED) != 0);
    let members = members
        .map(|member| format!("{} {} {}", member.name(), member.descriptor(), member.access() & STATIC));
    let supertypes = file.super_name().into_iter().chain(file.interfaces()).map(String::from);
    let kind = format!("{}", file.access() & INTERFACE);
    Some(members.chain(supertypes).chain([kind]).filter(|_| file.access() & PUBLIC != 0).collect())
}

fn examples(entries: &[&str]) -> String {
    let mut names: Vec<String> = entries.iter().filter_map(|entry| class_of(entry)).collect();
    names.sort_by_key(|name| name.contains('$'));
    some_of(names, 2)
}

/// The subject of the finding that a module hides this class of a path's element, if one owns its package.
pub(super) fn hidden_subject(cx: &Context<'_, '_>, root: &Root, class: &str) -> Option<String> {
    let owner = cx.jvm.boot_layer().configuration.packages().owner_of_class(class)?;
    Some(format!("{},{}", cx.short(root.location()), cx.jvm.module(owner).name()))
}

/// Changed copies of the JDK's classes. An API jar has packages under `javax` or `org`, which were also shipped apart.
fn is_hot_fix(listed: &ListedRoot<'_>, losses: &Losses<'_>) -> bool {
    const FEW: usize = 4;
    let is_the_jdks_own =
        |entry: &&str| ["java/", "jdk/", "sun/", "com/sun/"].iter().any(|start| entry.starts_with(start));
    let is_few = losses.different.iter().filter(|entry| !entry.contains('$')).count() <= FEW;
    let is_released = automatic_name(file_name(listed.location())).1.is_some();
    let has_code = |entry: &&str| {
        let bytes = listed.root.read(entry).unwrap_or_default();
        ClassFile::parse(&bytes).is_ok_and(|file| file.methods().any(|method| method.code().is_some()))
    };
    match losses.different.iter().any(is_the_jdks_own) {
        true => is_few || !is_released,
        false => is_few && !is_released && losses.lost.is_empty() && losses.different.iter().any(has_code),
    }
}

fn hidden(cx: &Context<'_, '_>, listed: &ListedRoot<'_>, id: ModuleId, losses: &Losses<'_>) -> Finding {
    let (name, module) = (cx.short(listed.location()), &cx.jvm.module(id).reference);
    let total = losses.same.len() + losses.different.len() + losses.lost.len();
    let is_hot_fix = module.site == Site::System && is_hot_fix(listed, losses);
    let severity = if losses.matters || is_hot_fix { Warning } else { Note };
    let message = format!(
        "{} in {name} can never load, since module {module} owns {} package",
        counted(total, "class"),
        if total == 1 { "its" } else { "their" }
    );
    let mut finding =
        Finding::new(code::CLASS_HIDDEN_BY_MODULE, severity, format!("{name},{module}"), message)
            .at(listed.origin)
            .marking(&name, "");
    for (entries, fate) in [
        (&losses.lost, "not found at all"),
        (&losses.different, "the module's own copy differs"),
        (&losses.same, "the module has the same bytes"),
    ] {
        finding.notes.extend((!entries.is_empty()).then(|| format!("{fate}: {}", examples(entries))));
    }
    // Only what adds to the module is safe to patch in unasked: a copy would replace the module's own.
    let only_adds = total == losses.lost.len()
        && (total == listed.classes().count() || (listed.jar().is_none() && module.site != Site::System));
    if is_hot_fix {
        let finding =
            finding.fix(format!("to replace the JDK's own, make it a patch: --patch-module {module}={name}"));
        // A patch would take the application's other classes into the module too.
        match total == listed.classes().count() {
            true => finding.edit(cx.patching(module.name(), &name)),
            false => finding.fix(format!(
                "move them to a directory of their own, and give that to --patch-module {module}="
            )),
        }
    } else if only_adds {
        finding
            .fix(format!("make them part of the module: --patch-module {module}={name}"))
            .edit(cx.patching(module.name(), &name))
    } else if total == listed.classes().count() && module.site == Site::System {
        finding.fix("remove it, since the JDK has this API itself")
    } else if losses.lost.is_empty() {
        finding.fix(format!("drop these copies; to replace the module's, use --patch-module {module}={name}"))
    } else {
        finding.fix(format!("move them to a package of their own, or into a patch of {module}"))
    }
}

fn duplicated(
    cx: &Context<'_, '_>,
    loser: &ListedRoot<'_>,
    winner_location: &str,
    losses: &Losses<'_>,
    found: &mut Vec<Finding>,
) {
    let (name, winner) = (cx.short(loser.location()), cx.short(winner_location));
    let (different, total) = (losses.different.len(), losses.different.len() + losses.same.len());
    // In the order of names, so that a baseline holds whichever comes first on another machine.
    let subject = if name < winner { format!("{name},{winner}") } else { format!("{winner},{name}") };
    let verdict = match different {
        0 => "with the same bytes".into(),
        _ if !losses.matters => "with other bytes and the same public members".into(),
        _ if total == 1 => "with other bytes".into(),
        _ if different == total => "all with other bytes".into(),
        _ => format!("{different} of them with other bytes"),
    };
    let message = format!("{winner} wins over {name} for {}, {verdict}", counted(total, "class"));
    let finding = |code, message: String| {
        let matters = if code == code::DUPLICATE_CLASS { losses.matters } else { different > 0 };
        Finding::new(code, if matters { Warning } else { Note }, &subject, message)
            .at(loser.origin)
            .marking(&name, "")
            .blaming([&*winner, &name])
    };
    let mut duplicate = finding(code::DUPLICATE_CLASS, message)
        .fix("remove one of the two, or put the one that you want first");
    let is_on_jdk_8 = cx
        .inventory
        .roots
        .iter()
        .any(|listed| listed.is_the_runtimes && listed.location() == winner_location);
    if is_on_jdk_8 && is_hot_fix(loser, losses) {
        duplicate = Finding { severity: Warning, ..duplicate }
            .fix(format!("to replace the JDK's own, add -Xbootclasspath/p:{name}"));
    }
    duplicate = duplicate
        .note(format!("such as {}", examples(if different == 0 { &losses.same } else { &losses.different })));
    duplicate = duplicate
        .detail("winner", winner_location)
        .detail("loser", loser.location())
        .detail("classes", total)
        .detail("different", different);
    let (won, lost) = (file_name(winner_location).to_owned(), file_name(loser.location()).to_owned());
    if let ((library, Some(first)), (other, Some(second))) = (automatic_name(&won), automatic_name(&lost))
        && library == other
        && first != second
    {
        let message = format!("two versions of {library} are on the path: {winner} wins over {name}");
        let conflict =
            finding(code::LIBRARY_VERSION_CONFLICT, message).fix(format!("keep one of {first} and {second}"));
        duplicate = duplicate.following(&conflict);
        found.push(conflict);
    }
    let same_directory =
        std::path::Path::new(winner_location).parent() == std::path::Path::new(loser.location()).parent();
    let wildcard = cx.launch.wildcards.iter().find(|wildcard| {
        wildcard.origin == loser.origin && wildcard.taken.contains(&won) && wildcard.taken.contains(&lost)
    });
    if let Some(wildcard) = wildcard.filter(|_| different > 0 && same_directory) {
        let message =
            format!("under {}*, which of the two wins can differ on another machine", wildcard.directory);
        found.push(
            finding(code::LISTING_ORDER_MATTERS, message)
                .following(&duplicate)
                .fix("name the one that you want before the wildcard"),
        );
    }
    found.push(duplicate);
}

fn sealed(cx: &Context<'_, '_>, contests: &[Contest<'_>], found: &mut Vec<Finding>) {
    let mut suppliers: BTreeMap<_, Vec<&ListedRoot<'_>>> = BTreeMap::new();
    for (listed, contest) in cx.inventory.roots.iter().zip(contests) {
        contest
            .wins_in
            .iter()
            .for_each(|directory| suppliers.entry((*directory, listed.loader)).or_default().push(listed));
    }
    for ((directory, _), roots) in
        suppliers.iter().filter(|((directory, _), roots)| roots.len() > 1 && !directory.is_empty())
    {
        let seals = |listed: &&&ListedRoot<'_>| {
            listed.jar().and_then(|jar| jar.manifest()).is_some_and(|manifest| manifest.seals(directory))
        };
        let Some(sealer) = roots.iter().find(seals) else { continue };
        let others = roots
            .iter()
            .filter(|listed| listed.location() != sealer.location())
            .map(|listed| cx.short(listed.location()));
        let (package, name) = (directory.replace('/', "."), cx.short(sealer.location()));
        let message = format!("{name} seals {package}, which has classes in {} too", some_of(others, 3));
        let finding = Finding::new(code::SEALED_PACKAGE_SPLIT, Warning, package, message)
            .at(sealer.origin)
            .marking(name, "");
        found.push(
            finding
                .note("whichever side loads second throws a SecurityException")
                .fix("keep the package in one jar, or unseal it"),
        );
    }
}
