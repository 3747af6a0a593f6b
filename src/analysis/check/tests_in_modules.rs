//! Tests in a module, which their framework must be able to reflect on.

use std::collections::BTreeMap;

use bootlayer_modules::access::{Access, ModuleOrUnnamed};
use bootlayer_modules::classfile::{Annotation, ClassFile, Member, access};
use bootlayer_modules::descriptor::names::package_of;
use bootlayer_modules::finder::Site;
use bootlayer_modules::loader::LoaderId;
use bootlayer_modules::origin::Origin;
use bootlayer_modules::resolve::Module;
use bootlayer_modules::source::{Root, class_entry};
use hashbrown::HashMap;

use super::Context;
use super::inventory::is_class;
use crate::analysis::load_errors::unresolved;
use crate::analysis::test_classes::{TEST_CASE, TestFramework, annotated_for};
use crate::finding::Severity::Warning;
use crate::finding::{Finding, code};
use crate::simulation::words::module_name;
use crate::text::some_of;

/// A test framework, known by its packages, since the names of its modules vary.
struct Framework {
    name: &'static str,
    kind: TestFramework,
    /// The class that does the reflecting, and others to go by if that is absent.
    reflectors: &'static [&'static str],
    /// Whether it calls only public members, so that an export is always enough.
    needs_export_only: bool,
}

const FRAMEWORKS: [Framework; 3] = [
    Framework {
        name: "JUnit",
        kind: TestFramework::Jupiter,
        reflectors: &[
            "org.junit.platform.commons.util.ReflectionUtils",
            "org.junit.platform.commons.JUnitException",
            "org.junit.jupiter.api.Test",
        ],
        needs_export_only: false,
    },
    Framework {
        name: "JUnit",
        kind: TestFramework::JUnit4,
        reflectors: &[
            "org.junit.runners.model.FrameworkMethod",
            "org.junit.Test",
            "junit.framework.TestCase",
        ],
        needs_export_only: true,
    },
    Framework {
        name: "TestNG",
        kind: TestFramework::TestNg,
        reflectors: &["org.testng.internal.ClassHelper", "org.testng.annotations.Test"],
        needs_export_only: false,
    },
];

const EXTENSION_PACKAGES: [&str; 2] = ["org/junit/jupiter/api/extension/", "org/junit/jupiter/params/"];

/// What a class asks of its framework.
#[derive(Clone, Copy)]
struct Test {
    framework: usize,
    access: Access,
}

/// Whether a class file declares tests.
pub(super) fn has_tests(file: &ClassFile<'_>) -> bool {
    annotated_for(file).is_some() || file.super_name().is_some_and(|name| name == TEST_CASE)
}

fn test_in(file: &ClassFile<'_>) -> Option<Test> {
    let extends_test_case = file.super_name().is_some_and(|name| name == TEST_CASE);
    // Jupiter makes its extensions by reflection too.
    let is_extension =
        file.interfaces().any(|name| EXTENSION_PACKAGES.iter().any(|package| name.starts_with(package)));
    let kind = annotated_for(file)
        .or(is_extension.then_some(TestFramework::Jupiter))
        .or(extends_test_case.then_some(TestFramework::JUnit4))?;
    let framework = FRAMEWORKS.iter().position(|framework| framework.kind == kind)?;
    let is_reflected_on = |member: &Member<'_>| {
        member.name() == "<init>" || member.attribute("RuntimeVisibleAnnotations").is_some()
    };
    let is_public = file.access() & access::PUBLIC != 0
        && file
            .methods()
            .chain(file.fields())
            .filter(is_reflected_on)
            .all(|member| member.access() & access::PUBLIC != 0);
    Some(Test {
        framework,
        access: if is_public || FRAMEWORKS[framework].needs_export_only {
            Access::Export
        } else {
            Access::Open
        },
    })
}

pub(super) fn check(cx: &Context<'_, '_>, found: &mut Vec<Finding>) {
    let reflectors = FRAMEWORKS.each_ref().map(|framework| reflector(cx, framework));
    if reflectors.iter().all(Option::is_none) {
        return;
    }
    for module in cx.jvm.boot_layer().configuration.modules() {
        let reference = &module.reference;
        let patches = reference.patches.iter().map(|patch| (&patch.root, patch.origin));
        let own = is_test_module(cx, module).then_some((&reference.root, reference.origin));
        let mut closed: BTreeMap<(String, ModuleOrUnnamed), (Test, Vec<String>, Origin)> = BTreeMap::new();
        for (root, origin) in patches.chain(own) {
            for (class, test) in tests_of(root) {
                found.extend(
                    unseen_annotations(cx, root, &class).into_iter().map(|finding| finding.at(origin)),
                );
                let package = package_of(&class);
                let is_closed = |party: &ModuleOrUnnamed| {
                    module.descriptor().contains(package)
                        && !cx.jvm.grants(ModuleOrUnnamed::Module(module.id), package, test.access, *party)
                };
                if let Some(party) = reflectors[test.framework].filter(is_closed) {
                    let (needs, classes, _) =
                        closed.entry((package.into(), party)).or_insert((test, Vec::new(), origin));
                    needs.access = needs.access.max(test.access);
                    classes.push(class);
                }
            }
        }
        for ((package, party), (test, classes, origin)) in closed {
            let (name, target, framework) =
                (module.name(), module_name(cx.jvm, party), FRAMEWORKS[test.framework].name);
            let message = format!(
                "{framework} can't run the tests in {package}, since {name} keeps that package from {target}"
            );
            let finding =
                Finding::new(code::TEST_PACKAGE_NOT_OPEN, Warning, format!("{name},{package}"), message)
                    .at(origin);
            found.push(
                finding
                    .note(format!("it has {}", some_of(classes, 3)))
                    .fix_by_adding([test.access.option(), &format!("{name}/{package}={target}")]),
            );
        }
    }
}

/// Reflection passes over an annotation whose class it can't load, so a test that has one is skipped in silence.
fn unseen_annotations(cx: &Context<'_, '_>, root: &Root, class: &str) -> Vec<Finding> {
    let bytes = root.read(&class_entry(class)).unwrap_or_default();
    let Ok(file) = ClassFile::parse(&bytes) else { return Vec::new() };
    let on_members = file.methods().chain(file.fields()).map(|member| member.attributes());
    let annotations = on_members.chain([file.attributes()]).flat_map(|all| all.annotations(file.pool()));
    let unseen = |annotation: Annotation<'_>| {
        let name = annotation.name.replace('/', ".");
        cx.jvm.find_class_file(LoaderId::APP, &class_entry(&name)).is_none().then_some(())?;
        let module = cx
            .simulation
            .unresolved_modules()
            .find(|module| module.descriptor.contains(package_of(&name)))?;
        Some(unresolved(&name, module).note(format!("so that annotation has no effect in {class}")))
    };
    annotations.filter_map(unseen).collect()
}

fn reflector(cx: &Context<'_, '_>, framework: &Framework) -> Option<ModuleOrUnnamed> {
    let packages = cx.jvm.boot_layer().configuration.packages();
    framework.reflectors.iter().find_map(|class| {
        let on_class_path =
            || cx.jvm.find_class_file(LoaderId::APP, &class_entry(class)).map(|_| ModuleOrUnnamed::Unnamed);
        packages.owner_of_class(class).map(ModuleOrUnnamed::Module).or_else(on_class_path)
    })
}

/// A module of black-box tests requires a framework, and is no part of one.
fn is_test_module(cx: &Context<'_, '_>, module: &Module) -> bool {
    let is_framework = |module: &Module| {
        module
            .descriptor()
            .packages
            .iter()
            .any(|package| package.starts_with("org.junit") || package.starts_with("org.testng"))
    };
    let mut required = module
        .descriptor()
        .requires
        .iter()
        .filter_map(|requires| cx.jvm.boot_layer().configuration.find_own(&requires.name));
    module.reference.site != Site::System && !is_framework(module) && required.any(is_framework)
}

/// The concrete classes that declare tests, or inherit them from a class beside them.
fn tests_of(root: &Root) -> Vec<(String, Test)> {
    let entries: Vec<_> = root.names().into_iter().filter(|entry| is_class(entry)).collect();
    let outline = |entry: &std::borrow::Cow<'_, str>| {
        let bytes = root.read(entry).ok()?;
        let file = ClassFile::parse(&bytes)
            .ok()
            .filter(|file| entry.strip_suffix(".class") == Some(&file.name()))?;
        Some((file.name().into_owned(), (test_in(&file), file.super_name().map(String::from), file.access())))
    };
    let outlines: Vec<_> =
        bootlayer_modules::parallel::map(&entries, outline).into_iter().flatten().collect();
    let by_name: HashMap<&str, _> = outlines.iter().map(|(name, outline)| (name.as_str(), outline)).collect();
    let concrete = outlines.iter().filter(|(_, (.., flags))| flags & access::ABSTRACT == 0);
    let test = |(name, outline): &(String, (Option<Test>, Option<String>, u16))| {
        let ancestry = std::iter::successors(Some(outline), |(_, superclass, _)| {
            by_name.get(superclass.as_deref()?).copied()
        });
        let mut test = ancestry.take(outlines.len()).find_map(|(test, ..)| *test)?;
        if outline.2 & access::PUBLIC == 0 && !FRAMEWORKS[test.framework].needs_export_only {
            test.access = Access::Open;
        }
        Some((name.replace('/', "."), test))
    };
    concrete.filter_map(test).collect()
}
