//! The built-in releases.

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::Arc;

use bootlayer::launch::Invocation;
use bootlayer::measure::all_class_names;
use bootlayer::modules::InternalName;
use bootlayer::modules::define::{ClassId, Classes};
use bootlayer::modules::loader::LoaderId;
use bootlayer::modules::runtime::Runtime;
use bootlayer::report::resolve::Resolution;
use bootlayer::{Setup, Simulation, releases};

use crate::support::{Class, Files, Jdk, Project, bootlayer, jdks, run};

/// Each JDK under test that is built in, with whether it is the very version that was described.
fn described_jdks() -> Vec<(&'static Jdk, bool)> {
    let known = jdks().iter().filter(|jdk| releases::BUILT_IN.contains(&jdk.release));
    let is_same = |jdk: &Jdk| {
        Runtime::open(&jdk.home).unwrap().version == releases::built_in(jdk.release).unwrap().version
    };
    let found: Vec<_> = known.map(|jdk| (jdk, is_same(jdk))).collect();
    assert!(!found.is_empty(), "no JDK under test is of a release in {:?}", releases::BUILT_IN);
    found
}

pub fn simulate(runtime: Runtime) -> Simulation {
    let args = if runtime.release.has_modules() { &["--add-modules", "ALL-SYSTEM"][..] } else { &[] };
    let files = bootlayer::modules::source::Files::new("/nowhere");
    Setup::new(Arc::new(runtime), files, Invocation::new(args.iter().copied())).simulate()
}

/// What loading gives for each class of the runtime.
pub fn outlines(simulation: &Simulation) -> BTreeMap<String, String> {
    let (jvm, classes) = (simulation.jvm(), Classes::new(simulation.jvm()));
    let outline = |id: ClassId| {
        let (class, name) = (classes.get(id), |id: &ClassId| classes.get(*id).name.clone());
        let supertypes: Vec<_> = class.superclass.iter().chain(&class.interfaces).map(name).collect();
        let (loader, file) =
            (&jvm.loader(class.place.loader).name, class.place.root.location().rsplit('/').next());
        let members = class
            .fields
            .iter()
            .chain(class.methods.iter())
            .filter(|member| !member.name.starts_with("lambda$"));
        let members: Vec<_> = members.map(|member| (member.access, member.name, member.descriptor)).collect();
        let nest = (&class.nest_host, &class.nest_members);
        format!(
            "{loader} {file:?} {:x} {supertypes:?} {:?}\n{nest:?} {members:?}",
            class.access, class.permitted
        )
    };
    let load = |name: String| {
        let loaded = classes.load(LoaderId::APP, InternalName::of_dotted(&name));
        (name, loaded.map_or_else(|error| error.throwable.to_string(), outline))
    };
    all_class_names(simulation).into_iter().map(load).collect()
}

#[test]
fn each_has_the_modules_and_classes_of_the_real_jdk() {
    for (jdk, is_same_version) in described_jdks() {
        let real = simulate(Runtime::open(&jdk.home).unwrap());
        let described = simulate(releases::built_in(jdk.release).unwrap());
        let (mut expected, found) = (outlines(&real), outlines(&described));
        expected.retain(|name, outline| !name.starts_with("com.azul.") && !outline.contains("crs-agent.jar"));
        let modules = |side| serde_json::to_value(Resolution::of(side).modules).unwrap();
        let is_same_build = is_same_version
            && modules(&real).pointer("/0/version") == modules(&described).pointer("/0/version");
        if is_same_build {
            assert!(modules(&real) == modules(&described), "the modules of JDK {}", jdk.release);
            assert_eq!(expected.len(), found.len(), "JDK {}", jdk.release);
        } else {
            writeln!(std::io::stderr(), "note: JDK {} is another build; comparing java.*", jdk.release)
                .unwrap();
            let is_public =
                |outline: &str| outline.split(' ').nth(2).is_some_and(|flags| flags.ends_with('1'));
            expected.retain(|name, outline| {
                name.starts_with("java.") && !name.contains('$') && is_public(outline)
            });
        }
        assert!(expected.len() > 1000);
        for (name, outline) in &expected {
            // Another build has other private members.
            let lines =
                |outline: &str| outline.lines().take(1 + usize::from(is_same_build)).collect::<String>();
            assert_eq!(
                found.get(name).map(|found| lines(found)),
                Some(lines(outline)),
                "{name} on JDK {}",
                jdk.release
            );
        }
    }
}

#[test]
fn classes_of_an_application_load_as_on_the_real_jdk() {
    let project = Project::new();
    let classes = [
        Class::new("a.Fine").extends("java.util.ArrayList").implements("java.io.Closeable"),
        Class::new("a.OfFinal").extends("java.lang.String"),
        Class::new("a.OfInterface").extends("java.lang.Runnable"),
        Class::new("a.OfHidden").extends("java.lang.AbstractStringBuilder"),
        Class::new("a.OfInternal").extends("sun.nio.ch.SelectorProviderImpl"),
        Class::new("a.OfSealed").implements("java.lang.constant.ConstantDesc"),
        Class::new("a.OfRemoved").extends("javax.xml.bind.JAXBException"),
        Class::new("a.OverridesFinal").extends("java.lang.Thread").method(0x101, "join", "()V"),
        Class::new("a.OverridesNewFinal").extends("java.lang.Thread").method(0x101, "isVirtual", "()Z"),
    ];
    let names: Vec<_> =
        classes.iter().map(|class| class.entry().replace(".class", "").replace('/', ".")).collect();
    project.jar("a.jar", classes.into_iter().fold(Files::new(), Files::class));
    for (jdk, _) in described_jdks() {
        let ask = |runtime: String| {
            project.bootlayer(&format!("which --format json {} {runtime} -- -cp a.jar", names.join(" ")))
        };
        let (real, described) =
            (ask(format!("--jdk {}", jdk.home.display())), ask(format!("--release {}", jdk.release)));
        let answers = |json: serde_json::Value| -> Vec<_> {
            json.as_array()
                .unwrap()
                .iter()
                .map(|row| (row["error"].clone(), row["message"].clone()))
                .collect()
        };
        assert!(described.says("overrides final method"), "{described}");
        assert_eq!(answers(described.json()), answers(real.json()), "JDK {}", jdk.release);
    }
}

#[test]
fn the_newest_serves_where_there_is_no_jdk() {
    let first_command = ["which", "shop.api.Coupon", "shop.print.Receipt", "--", "@examples/shop/java.args"];
    let output = run(bootlayer().env("PATH", "").current_dir(env!("CARGO_MANIFEST_DIR")).args(first_command));
    assert!(output.says("shop.print.Receipt: examples/shop/lib/shop-extras-0.9.jar"), "{output}");
    assert!(output.says(&format!("JDK {}", releases::NEWEST)) && output.says("as described"), "{output}");
}

#[test]
fn an_unknown_release_is_refused_with_those_that_are_known() {
    let output = Project::new().bootlayer("resolve --release 12");
    assert!(output.status == Some(2) && output.says("8, 11, 17, 21, 25, 26 and 27"), "{output}");
}

#[test]
fn together_they_fit_in_six_megabytes() {
    assert!(include_bytes!("../../src/releases/data/built-in.jdk").len() < 6_000_000);
}
