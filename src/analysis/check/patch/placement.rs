//! Parts of a patch that are not applied: at the wrong root, behind an earlier path, or too new.

use std::path::Path;

use bootlayer_modules::classfile;
use bootlayer_modules::resolve::Module;

use super::contents::{Contents, EntryUse};
use crate::analysis::check::Context;
use crate::analysis::check::entries::is_too_new;
use crate::analysis::load_errors::too_new;
use crate::finding::Severity::{Error, Note, Warning};
use crate::finding::{Edit, Finding, code};
use crate::text::some_of;

pub(super) fn check(
    cx: &Context<'_, '_>,
    module: &Module,
    contents: &Contents<'_>,
    found: &mut Vec<Finding>,
) {
    let patch = Placed {
        cx,
        module,
        contents,
        name: cx.short(contents.patch.root.location()),
        path: contents.patch.path.to_string_lossy().into(),
    };
    let all = [patch.wrong_root(), patch.shadowed(), patch.too_new(), patch.unloadable(), patch.idle()];
    for mut finding in all.into_iter().flatten() {
        finding.highlight.clone_from(&patch.path);
        found.push(finding.at(contents.patch.origin));
    }
}

struct Placed<'a, 's> {
    cx: &'a Context<'a, 's>,
    module: &'a Module,
    contents: &'a Contents<'a>,
    name: String,
    /// As it was written.
    path: String,
}

impl Placed<'_, '_> {
    fn is_directory(&self) -> bool {
        self.contents.patch.root.source.as_jar().is_none()
    }

    fn wrong_root(&self) -> Option<Finding> {
        let misplaced = self.contents.entries.iter().filter_map(|entry| match &entry.fate {
            EntryUse::Misplaced(declared) => Some((entry.name.as_str(), declared.as_str())),
            _ => None,
        });
        let misplaced: Vec<_> = misplaced.collect();
        let Some(&(entry, declared)) = misplaced.first() else { return self.misplaced_resources() };
        let (module, is_whole) = (self.module.name(), self.contents.classes().next().is_none());
        let message = if is_whole {
            format!("the patch for `{module}` replaces nothing")
        } else {
            format!("part of the patch for `{module}` is at the wrong root")
        };
        let finding =
            Finding::new(code::PATCH_WRONG_ROOT, if is_whole { Error } else { Warning }, &self.name, message);
        let finding = finding.marking("", format!("{entry} declares {}", declared.replace('/', ".")));
        let mut roots: Vec<String> = misplaced
            .iter()
            .filter_map(|(entry, declared)| self.root_of(entry, &format!("{declared}.class")))
            .collect();
        roots.dedup();
        // The directory above may hold the module's own classes beside the patch.
        roots.retain(|root| self.cx.files.real(root) != self.cx.files.real(self.module.reference.location()));
        Some(match roots.as_slice() {
            _ if !self.is_directory() => {
                finding.fix("pack the jar from the directory at the root of its packages")
            }
            [] => finding.fix("move each class to the directory of its package"),
            _ => self.rerooted(finding, roots, is_whole),
        })
    }

    /// The directory under which `entry` would be `wanted`.
    fn root_of(&self, entry: &str, wanted: &str) -> Option<String> {
        if let Some(below) = entry.strip_suffix(wanted).and_then(|above| above.strip_suffix('/')) {
            return Some(Path::new(&self.path).join(below).to_string_lossy().into_owned());
        }
        let file = format!(
            "{}/{entry}",
            self.contents.patch.root.location().replace(std::path::MAIN_SEPARATOR, "/")
        );
        Some(self.cx.short(file.strip_suffix(wanted)?.strip_suffix('/')?))
    }

    fn rerooted(&self, finding: Finding, roots: Vec<String>, is_whole: bool) -> Finding {
        let paths: Vec<String> = (!is_whole).then(|| self.path.clone()).into_iter().chain(roots).collect();
        let fix = format!(
            "--patch-module {}={}",
            self.module.name(),
            paths.join(&bootlayer_modules::boot::PATH_SEPARATOR.to_string())
        );
        finding
            .fix(fix)
            .edits(is_whole.then(|| Edit::ReplaceItem(self.contents.patch.origin, self.path.clone(), paths)))
    }

    /// A resource has no name inside it, but the module may have one of its name a level up.
    fn misplaced_resources(&self) -> Option<Finding> {
        let entries = &self.contents.entries;
        if entries.iter().any(|entry| entry.fate == EntryUse::Replaces || entry.bytes.is_some()) {
            return None;
        }
        let (entry, wanted) = entries.iter().find_map(|entry| {
            let mut tails = entry.name.match_indices('/').map(|(slash, _)| &entry.name[slash + 1..]);
            Some((
                &entry.name,
                tails.find(|tail| tail.contains('/') && self.module.reference.root.find(tail).is_some())?,
            ))
        })?;
        let finding = Finding::new(
            code::PATCH_WRONG_ROOT,
            Warning,
            &self.name,
            format!("the patch for `{}` replaces nothing", self.module.name()),
        );
        let finding = finding.marking("", format!("it has {entry}, and the module has {wanted}"));
        Some(match self.root_of(entry, wanted).filter(|_| self.is_directory()) {
            Some(root) => self.rerooted(finding, vec![root], true),
            None => finding.fix("pack the jar from the directory at the root of its packages"),
        })
    }

    fn shadowed(&self) -> Option<Finding> {
        let mut losers = self
            .contents
            .entries
            .iter()
            .filter_map(|entry| match &entry.fate {
                EntryUse::Shadowed(location) => Some((entry.name.as_str(), location)),
                _ => None,
            })
            .peekable();
        let winner = self.cx.short(losers.peek()?.1);
        let reference = &self.module.reference;
        let differs = |name: &&str| {
            reference.roots().find_map(|root| root.read(name).ok())
                != self.contents.patch.root.read(name).ok()
        };
        let (different, same): (Vec<&str>, Vec<&str>) = losers.map(|(name, _)| name).partition(differs);
        let is_whole = self.contents.entries.iter().all(|entry| entry.fate.why_ignored().is_some());
        // Builds put test resources before the main ones on purpose.
        let severity = match different.iter().any(|name| name.ends_with(".class")) {
            true if is_whole => Error,
            true => Warning,
            false if is_whole && !different.is_empty() => Warning,
            false => Note,
        };
        let bytes = if different.is_empty() { "the same" } else { "other" };
        let message = format!(
            "{winner} comes before {} in the patch for `{}`, and has {} with {bytes} bytes",
            self.name,
            self.module.name(),
            some_of(if different.is_empty() { same } else { different }, 3)
        );
        Some(
            Finding::new(code::PATCH_SHADOWED, severity, &self.name, message)
                .fix("put the path that should win first, and drop the other copies"),
        )
    }

    fn too_new(&self) -> Option<Finding> {
        let versions =
            self.contents.classes().filter_map(|(entry, _, bytes)| Some((entry, classfile::version(bytes)?)));
        let (refused, accepted): (Vec<_>, Vec<_>) =
            versions.partition(|(_, version)| is_too_new(self.cx, *version));
        let mut finding = refused
            .first()
            .map(|(entry, version)| too_new(self.cx.simulation, &self.name, &entry.name, *version))?;
        if accepted.is_empty() {
            finding.severity = Error;
        }
        Some(finding)
    }

    fn unloadable(&self) -> Option<Finding> {
        let (overlays, loose) = (
            self.contents.named(|fate| *fate == EntryUse::Overlay),
            self.contents.named(|fate| *fate == EntryUse::NoPackage),
        );
        let is_whole = self.contents.entries.iter().all(|entry| entry.fate.why_ignored().is_some());
        let (entries, reason, fix) = match (loose.is_empty(), overlays.is_empty()) {
            (false, _) => (
                loose,
                EntryUse::NoPackage,
                "give each class a package whose name is made of Java identifiers",
            ),
            (_, false) => {
                (overlays, EntryUse::Overlay, "put the classes for this release at the root of the patch")
            }
            _ => return None,
        };
        let message = format!(
            "{} in the patch {} can never load: {}",
            some_of(entries, 3),
            self.name,
            reason.why_ignored()?
        );
        Some(
            Finding::new(code::ENTRY_IGNORED, if is_whole { Error } else { Warning }, &self.name, message)
                .fix(fix),
        )
    }

    /// A patch without classes, whose content was probably meant as code.
    fn idle(&self) -> Option<Finding> {
        let entries = &self.contents.entries;
        let finding = |severity, what: &str| {
            Finding::new(code::PATH_IGNORED, severity, &self.name, format!("the patch {} {what}", self.name))
        };
        let with_ending =
            |ending: &'static str| entries.iter().filter(move |entry| entry.name.ends_with(ending));
        let is_all = |ending| {
            2 * with_ending(ending).count() > entries.len()
                && entries.iter().all(|entry| entry.bytes.is_none() && entry.fate != EntryUse::Replaces)
        };
        if entries.iter().all(|entry| entry.fate == EntryUse::Manifest) {
            let is_alone = self.module.reference.patches.len() == 1;
            Some(
                finding(if is_alone { Warning } else { Note }, "is empty")
                    .fix("build it first, or remove it"),
            )
        } else if is_all(".java") {
            Some(
                finding(Warning, "holds sources, which the JVM does not compile")
                    .fix("compile them with javac --patch-module, and name the output"),
            )
        } else if is_all(".jar") && self.is_directory() {
            let jars = with_ending(".jar").map(|entry| format!("{}/{}", self.path, entry.name)).collect();
            let edit = Edit::ReplaceItem(self.contents.patch.origin, self.path.clone(), jars);
            Some(
                finding(Warning, "holds jars, and the JVM does not look inside them")
                    .fix("name the jars themselves")
                    .edit(edit),
            )
        } else {
            None
        }
    }
}
