//! Uses of the JDK that work today, and the modules of it that a launch needs.

use std::collections::{BTreeMap, BTreeSet};

use bootlayer_modules::descriptor::Name;
use bootlayer_modules::finder::Site;
use bootlayer_modules::jvm::Jvm;
use bootlayer_modules::resolve::ModuleId;
use bootlayer_modules::symbol::Symbol;
use hashbrown::HashSet;
use rayon::prelude::*;
use serde_json::json;

use super::MOST_LISTED;
use super::causes::finding;
use crate::analysis::link::scan::{ClassScan, JdkUseKind, Part, Scans};
use crate::analysis::link::{Analysis, Reach};
use crate::finding::code;
use crate::finding::{Edit, Finding};
use crate::simulation::words::module_name;
use crate::text::{some_of, without_root};

const FIELD_MUTATION: &str = "--enable-final-field-mutation";

/// All uses of one kind of one class of the JDK.
#[derive(Default)]
struct Uses<'a> {
    jars: BTreeSet<&'a str>,
    users: BTreeSet<&'a str>,
    methods: BTreeSet<&'a str>,
    modules: BTreeSet<&'a str>,
    is_reached: bool,
}

/// A note for each class of the JDK whose use is worth knowing.
pub fn jdk_uses(analysis: &Analysis<'_, '_>) -> Vec<Finding> {
    let Analysis { cx, graph, .. } = analysis;
    let (jvm, launch) = (cx.simulation.jvm(), &cx.simulation.launch);
    let options: Vec<String> = launch.settings.iter().map(|setting| setting.text()).collect();
    let enabled = options.iter().filter_map(|option| {
        option.strip_prefix("--enable-native-access").or(option.strip_prefix("Enable-Native-Access:"))
    });
    let enabled: Vec<&str> = enabled.flat_map(|modules| modules.split([',', '=', ' '])).collect();
    let mut all: BTreeMap<(JdkUseKind, &str), Uses<'_>> = BTreeMap::new();
    for scanned in graph.scans.unordered().filter(|one| !one.jdk_uses.is_empty()).collect::<Vec<_>>() {
        let user = cx.classes.get(scanned.id);
        let module = module_name(jvm, user.party());
        let is_allowed = !jvm.release().restricts_native_loading() || enabled.contains(&module);
        let may_mutate = options
            .iter()
            .filter_map(|option| option.strip_prefix(FIELD_MUTATION))
            .any(|names| names.split(['=', ',']).any(|name| name == module));
        let is_news = |kind| {
            !(kind == JdkUseKind::NativeLoading && is_allowed
                || kind == JdkUseKind::FieldMutation && may_mutate)
        };
        for jdk_use in scanned.jdk_uses.iter().filter(|jdk_use| is_news(jdk_use.kind)) {
            let class = cx.classes.get(jdk_use.class);
            let uses = all.entry((jdk_use.kind, &class.name)).or_default();
            uses.jars.insert(cx.location(user));
            uses.users.insert(&user.name);
            uses.modules.insert(module);
            uses.methods.extend(jdk_use.member.map(|member| class.methods.get(member.index.into()).name));
            let mut nodes = [Part::Method(jdk_use.method), Part::Link]
                .into_iter()
                .take(if jdk_use.member.is_some() { 1 } else { 2 });
            let is_method =
                |part: &Part| *part == Part::Link || usize::from(jdk_use.method) < scanned.methods.len();
            uses.is_reached |= analysis.paths.is_none()
                || nodes.any(|part| is_method(&part) && graph.reaches(part.of(scanned.id)));
        }
    }
    let mut found: Vec<Finding> = unchecked(jvm).into_iter().collect();
    found.extend(all.into_iter().map(|((kind, class), uses)| note(kind, &class.replace('/', "."), &uses)));
    found
}

fn note(kind: JdkUseKind, class: &str, uses: &Uses<'_>) -> Finding {
    let (jars, methods) =
        (some_of(uses.jars.iter().map(|jar| without_root(jar)), 3), some_of(&uses.methods, 4));
    let (code, message, fix) = match kind {
        JdkUseKind::Internal => (
            code::JDK_INTERNAL_API,
            format!("{class} is internal to the JDK, and is used by {jars}"),
            "move to a supported API".into(),
        ),
        JdkUseKind::ForRemoval => (
            code::JDK_API_FOR_REMOVAL,
            format!("{methods} of {class} will be removed; called by {jars}"),
            "update the callers before the JDK".into(),
        ),
        JdkUseKind::UnsafeMemory => (
            code::UNSAFE_MEMORY_ACCESS,
            format!("memory access by {class} will be removed; used by {jars}"),
            "move to VarHandle or MemorySegment".into(),
        ),
        JdkUseKind::FieldMutation => (
            code::FINAL_FIELD_MUTATION,
            format!("{jars} sets fields by reflection, and the JVM warns if one is final"),
            format!(
                "if it warns, add {FIELD_MUTATION}={}",
                Vec::from_iter(uses.modules.iter().copied()).join(",")
            ),
        ),
        JdkUseKind::NativeLoading => {
            let modules = uses.modules.iter().copied().collect::<Vec<_>>().join(",");
            (
                code::NATIVE_ACCESS,
                format!("the JVM warns when {jars} loads native code"),
                format!("add --enable-native-access={modules}"),
            )
        }
    };
    let users: Vec<String> = uses.users.iter().take(MOST_LISTED).map(|user| user.replace('/', ".")).collect();
    (finding(code, class, message)
        .fix(fix)
        .note(format!("in {}", some_of(uses.users.iter().map(|user| user.replace('/', ".")), 3))))
    .about(class)
    .reached(if uses.is_reached { Reach::Possible } else { Reach::Unreached })
    .detail("jars", json!(uses.jars))
    .detail("members", json!(uses.methods))
    .detail("count", uses.users.len())
    .detail("users", users)
}

fn unchecked(jvm: &Jvm) -> Option<Finding> {
    (!jvm.runtime.has_members()).then(|| {
        finding(
            code::MEMBERS_NOT_CHECKED,
            "runtime",
            "uses of the JDK's own fields and methods are not checked, since only its classes are known"
                .into(),
        )
        .fix("make the description again with `bootlayer describe-jdk`, or give a real JDK with --jdk")
        .reached(Reach::Unreached)
    })
}

/// The runtime's modules that code names or asks a service of, or that descriptors require, less those that the others require transitively.
pub fn jdk_modules(
    jvm: &Jvm,
    scans: &Scans,
    providers: impl Iterator<Item = &'static str>,
    found: &[Finding],
) -> Vec<String> {
    let system = |name: &str| {
        let is_replaced = jvm
            .boot_layer()
            .configuration
            .find_own(name)
            .is_some_and(|module| module.reference.site != Site::System);
        jvm.runtime.modules.iter().find(|module| module.name() == name && !is_replaced)
    };
    let unresolved = found.iter().flat_map(|finding| &finding.edits).filter_map(|edit| match edit {
        Edit::Add(words) => words.last().filter(|_| words[0] == "--add-modules").map(String::as_str),
        _ => None,
    });
    let own = jvm.modules().filter(|module| module.reference.site != Site::System);
    let required = own.flat_map(|module| &module.descriptor().requires).map(|requires| &*requires.name);
    let named = named_modules(jvm, scans);
    let mut needed: BTreeSet<&str> = named.chain(required).chain(unresolved).chain(["java.base"]).collect();
    providers.for_each(|module| _ = needed.insert(module));
    needed.retain(|name| system(name).is_some());
    let (mut pending, mut implied) = (Vec::from_iter(needed.iter().copied()), BTreeSet::new());
    while let Some(module) = pending.pop() {
        let transitive = system(module)
            .into_iter()
            .flat_map(|module| &module.descriptor.requires)
            .filter(|requires| requires.transitive);
        pending.extend(
            transitive
                .map(|requires| &*requires.name)
                .filter(|&name| name != "java.base" && implied.insert(name)),
        );
    }
    needed.difference(&implied).map(|&name| name.into()).collect()
}

/// The modules whose classes are named by code or by descriptors.
fn named_modules<'j>(jvm: &'j Jvm, scans: &Scans) -> impl Iterator<Item = &'j str> {
    let add = |(mut modules, mut packages): (HashSet<ModuleId>, HashSet<Symbol>), one: &ClassScan| {
        modules.extend(&one.modules);
        packages.extend(&one.packages);
        (modules, packages)
    };
    let join = |one: (HashSet<_>, HashSet<_>), other: (HashSet<_>, HashSet<_>)| {
        (&one.0 | &other.0, &one.1 | &other.1)
    };
    let (mut modules, packages) =
        scans.unordered().fold(Default::default, add).reduce(Default::default, join);
    let is_named = |package: &Name| packages.contains(&Symbol::of(&package.replace('.', "/")));
    let system =
        jvm.boot_layer().configuration.modules().filter(|module| module.reference.site == Site::System);
    modules.extend(
        system.filter(|module| module.descriptor().packages.iter().any(is_named)).map(|module| module.id),
    );
    modules.into_iter().map(|id| jvm.module(id).name())
}
