//! Entries of a jar or directory that can't load: too new, in the wrong place, or in no package of their module.

use bootlayer_modules::classfile::{self, ClassFile};
use bootlayer_modules::layer::is_reserved;
use bootlayer_modules::loader::LoaderId;
use bootlayer_modules::source::{Jar, Root, directory_of};
use hashbrown::HashSet;

use super::Context;
use super::inventory::ListedRoot;
use crate::analysis::load_errors::{PREVIEW, too_new};
use crate::finding::Severity::{Note, Warning};
use crate::finding::{Finding, code};
use crate::text::some_of;

/// If a jar's first class is too new, this many are read to tell a new jar from one with an optional part.
const SAMPLE: usize = 9;

pub(super) fn check(cx: &Context<'_, '_>, listed: &ListedRoot<'_>) -> Vec<Finding> {
    if listed.is_the_runtimes {
        return Vec::new();
    }
    let name = cx.short(listed.location());
    let of_jar =
        listed.jar().into_iter().flat_map(|jar| [super::overlays::check(cx, listed), odd_names(jar, &name)]);
    let all = [version(cx, listed, &name), unlisted(listed, &name), reserved(cx, listed, &name)]
        .into_iter()
        .chain(of_jar);
    all.flatten().map(|finding| finding.at(listed.origin).marking(&name, "")).collect()
}

/// The dotted name of the class that an entry holds.
pub(super) fn declared_name(root: &Root, entry: &str) -> Option<String> {
    Some(ClassFile::parse(&root.read(entry).ok()?).ok()?.name().replace('/', "."))
}

/// Whether this launch refuses a class file of that version.
pub(super) fn is_too_new(cx: &Context<'_, '_>, (major, minor): (u16, u16)) -> bool {
    let release = cx.simulation.release();
    let needs_preview = minor == PREVIEW && release.has_preview_classes();
    major > release.class_version()
        || (needs_preview && (major != release.class_version() || !cx.jvm.switches.preview))
}

fn version(cx: &Context<'_, '_>, listed: &ListedRoot<'_>, name: &str) -> Option<Finding> {
    let refused = |entry: &str| {
        classfile::version(&listed.root.read(entry).ok()?).filter(|version| is_too_new(cx, *version))
    };
    let first = listed.classes().next()?;
    let mut finding = too_new(cx.simulation, name, first, refused(first)?);
    let sample: Vec<&str> = listed.classes().step_by(listed.classes().count().div_ceil(SAMPLE)).collect();
    // A stray file under a directory such as `.` is no class of the launch.
    let is_misplaced = declared_name(listed.root, first)
        .is_none_or(|declared| bootlayer_modules::source::class_entry(&declared) != first);
    if 2 * sample.iter().filter_map(|entry| refused(entry)).count() < sample.len() {
        (finding.severity, finding.message) = (Note, format!("part of {}", finding.message));
    }
    (!is_misplaced).then_some(finding)
}

/// A module's classes load only from the packages that its descriptor lists.
fn unlisted(listed: &ListedRoot<'_>, name: &str) -> Option<Finding> {
    let module = listed.module?;
    let unlisted: HashSet<&str> = listed
        .class_directories()
        .filter(|directory| !module.descriptor().contains(&directory.replace('/', ".")))
        .collect();
    let mut classes = listed.classes().filter(|entry| unlisted.contains(directory_of(entry))).peekable();
    classes.peek()?;
    let message = format!(
        "{} in {name} can never load: module {} has no such package",
        some_of(classes, 2),
        module.name()
    );
    let fix = match module.descriptor().is_automatic() {
        true => "rename the package to Java identifiers, or put the jar on the class path",
        false => "pack the jar again with the jar tool, which renews the descriptor's list of packages",
    };
    Some(Finding::new(code::ENTRY_IGNORED, Warning, format!("{name},packages"), message).fix(fix))
}

fn reserved(cx: &Context<'_, '_>, listed: &ListedRoot<'_>, name: &str) -> Option<Finding> {
    let packages = cx.jvm.boot_layer().configuration.packages();
    let dotted = listed
        .class_directories()
        .filter(|directory| directory.starts_with("java"))
        .map(|directory| directory.replace('/', "."));
    let package =
        dotted.into_iter().find(|package| is_reserved(package) && packages.owner(package).is_none())?;
    let entry = listed.classes().find(|entry| directory_of(entry).replace('/', ".") == package)?;
    let is_real = listed.module.is_none()
        && listed.loader != LoaderId::BOOT
        && declared_name(listed.root, entry)?.starts_with("java.");
    let message = format!("{name} has classes in {package}, which only the JDK's own loaders may define");
    is_real.then(|| {
        Finding::new(code::PROHIBITED_PACKAGE, Warning, name, message)
            .fix("rename the package, or use -Xbootclasspath/a")
    })
}

fn odd_names(jar: &Jar, name: &str) -> Option<Finding> {
    let finding = |severity, message: String, fix| {
        Finding::new(code::ENTRY_IGNORED, severity, format!("{name},names"), message).fix(fix)
    };
    let mut seen = HashSet::with_capacity(jar.names().size_hint().1.unwrap_or_default());
    jar.names().find_map(|entry| {
        if entry.ends_with(".class") && (entry.contains('\\') || entry.starts_with(['/', '.'])) {
            Some(finding(
                Warning,
                format!("no loader asks for {entry} in {name}: names use / and start with the package"),
                "pack it with the jar tool",
            ))
        } else if !entry.ends_with('/') && !seen.insert(entry) {
            let severity = if entry.ends_with(".class") || entry.starts_with("META-INF/services/") {
                Warning
            } else {
                Note
            };
            Some(finding(
                severity,
                format!("{name} has two entries named {entry}, and only the last is read"),
                "merge or exclude duplicates when packing it",
            ))
        } else {
            None
        }
    })
}
