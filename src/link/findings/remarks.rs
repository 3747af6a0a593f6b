//! Uses of the JDK that work today, and the modules of it that a launch needs.

use std::collections::{BTreeMap, BTreeSet};

use bootlayer_modules::finder::Site;
use bootlayer_modules::jvm::Jvm;
use hashbrown::HashSet;
use serde_json::{Value, json};

use super::MOST_LISTED;
use super::causes::finding;
use crate::finding::{Edit, Finding};
use crate::link::scan::{Part, Scanned, Topic};
use crate::link::{Analysis, Reach, code};
use crate::report::resolve::party_name;
use crate::report::text::some_of;

/// All uses of one class of the JDK, under one topic.
#[derive(Default)]
struct Uses<'a> {
    jars: BTreeSet<&'a str>,
    users: BTreeSet<&'a str>,
    methods: BTreeSet<&'a str>,
    modules: BTreeSet<&'a str>,
    is_reached: bool,
}

/// A note for each class of the JDK whose use is worth knowing.
pub fn remarks(analysis: &Analysis<'_, '_>) -> Vec<Finding> {
    let Analysis { cx, graph, paths, .. } = analysis;
    let (jvm, launch) = (cx.simulation.jvm(), &cx.simulation.launch);
    let options: Vec<String> = launch.settings.iter().map(|setting| setting.text()).collect();
    let enabled = options.iter().filter_map(|option| {
        option.strip_prefix("--enable-native-access").or(option.strip_prefix("Enable-Native-Access:"))
    });
    let enabled: Vec<&str> = enabled.flat_map(|modules| modules.split([',', '=', ' '])).collect();
    let mut all: BTreeMap<(Topic, &str), Uses<'_>> = BTreeMap::new();
    for scanned in analysis.scanned {
        let user = cx.classes.get(scanned.id);
        let module = party_name(jvm, user.party());
        let is_allowed = !jvm.release().restricts_native_loading() || enabled.contains(&module);
        for remark in
            scanned.remarks.iter().filter(|remark| remark.topic != Topic::NativeLoading || !is_allowed)
        {
            let class = cx.classes.get(remark.class);
            let uses = all.entry((remark.topic, &class.name)).or_default();
            uses.jars.insert(cx.location(user));
            uses.users.insert(&user.name);
            uses.modules.insert(module);
            uses.methods.extend(remark.member.map(|member| class.methods.get(member.index.into()).name));
            let mut nodes = [Part::Method(remark.method), Part::Link]
                .into_iter()
                .take(if remark.member.is_some() { 1 } else { 2 });
            let is_method =
                |part: &Part| *part == Part::Link || usize::from(remark.method) < scanned.methods.len();
            uses.is_reached |= paths.as_ref().is_none_or(|paths| {
                nodes.any(|part| is_method(&part) && paths.has(graph, part.of(scanned.id)))
            });
        }
    }
    let mut found: Vec<Finding> = unchecked(jvm).into_iter().collect();
    found.extend(all.into_iter().map(|((topic, class), uses)| note(topic, &class.replace('/', "."), &uses)));
    found
}

fn note(topic: Topic, class: &str, uses: &Uses<'_>) -> Finding {
    let (jars, methods) = (some_of(&uses.jars, 3), some_of(&uses.methods, 4));
    let (code, message, fix) = match topic {
        Topic::Internal => (
            code::JDK_INTERNAL_API,
            format!("{class} is internal to the JDK, and is used by {jars}"),
            "move to a supported API".into(),
        ),
        Topic::ForRemoval => (
            code::JDK_API_FOR_REMOVAL,
            format!("{methods} of {class} will be removed; called by {jars}"),
            "update the callers before the JDK".into(),
        ),
        Topic::UnsafeMemory => (
            code::UNSAFE_MEMORY_ACCESS,
            format!("memory access by {class} will be removed; used by {jars}"),
            "move to VarHandle or MemorySegment".into(),
        ),
        Topic::NativeLoading => {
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
    .detail("exception", Value::Null)
    .detail("class", class)
    .detail("reach", json!(if uses.is_reached { Reach::Possible } else { Reach::Unreached }))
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
        .detail("exception", Value::Null)
        .detail("class", Value::Null)
        .detail("reach", json!(Reach::Unreached))
    })
}

/// The runtime's modules that code names or descriptors require, less those that the others require transitively.
pub fn jdk_modules(jvm: &Jvm, scanned: &[Scanned], found: &[Finding]) -> Vec<String> {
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
    let named: HashSet<_> = scanned.iter().flat_map(|one| &one.modules).collect();
    let named = named.into_iter().map(|&id| jvm.module(id).name());
    let mut needed: BTreeSet<&str> = named.chain(required).chain(unresolved).chain(["java.base"]).collect();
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
