//! Module layers and `URLClassLoader`s.

use fastrand::Rng;
use serde_json::json;

use crate::host::play;
use crate::scene::{Scene, assert_said, marked, provider, seeds, some};
use crate::support::{Class, Files, Project, modular_jdks};

const NAMES: [&str; 7] = ["a", "b", "c", "d", "e", "f", "g"];

#[test]
fn layers_that_cannot_be_made_give_the_jvms_error() {
    let project = Project::new();
    let modules = [
        ("left", "l; exports shared"),
        ("right", "r; exports shared"),
        ("uses-left", "x; requires l"),
        ("uses-right", "y; requires r"),
        ("reserved", "j; exports java.fake"),
        ("lonely", "z; requires absent"),
    ];
    for (file, declaration) in modules {
        project.jar(&format!("{file}.jar"), Files::module(declaration));
    }
    project.write("junk.jar", "junk");
    let top = |name: &str, keys| Scene::new(name).with("layers", "top", keys);
    let on_both = |name: &str, loaders| {
        let parents = Scene::new(name).with("layers", "l", json!({"path": ["left.jar"]})).with(
            "layers",
            "r",
            json!({"path": ["right.jar"]}),
        );
        parents.with(
            "layers",
            "top",
            json!({"path": ["uses-left.jar", "uses-right.jar"], "parents": ["l", "r"], "loaders": loaders}),
        )
    };
    let scenes = [
        on_both("conflict", "one"),
        on_both("no-conflict", "many").ask("class", "top/x top/y", "shared.Api"),
        top("split", json!({"path": ["left.jar", "right.jar"]})),
        top("reserved", json!({"path": ["reserved.jar"]})),
        top("lonely", json!({"path": ["lonely.jar"]})),
        top("no-root", json!({"path": ["left.jar"], "roots": ["absent"]})),
    ];
    for jdk in modular_jdks() {
        let said = play(&project, jdk, "", "", &scenes);
        assert_said(
            &said,
            &[
                "cannot be imported from multiple loaders",
                "top/y shared.Api => r right.jar",
                "in more than one module",
                "required by z",
            ],
        );
    }
}

#[test]
fn random_graphs_agree_with_the_jvm() {
    let project = Project::new();
    project.jar("boot/a.jar", module(&mut Rng::with_seed(0), "boot/a.jar", "a", &[]));
    project.jar(
        "boot/spi.jar",
        Files::module("spi; uses spi.Plugin; exports spi").class(Class::interface("spi.Plugin")),
    );
    project.jar("cp.jar", plain(&mut Rng::with_seed(0), "cp.jar"));
    let scenes: Vec<_> = seeds(40).map(|seed| random_scene(&project, seed)).collect();
    for jdk in modular_jdks() {
        let said = play(&project, jdk, "-p boot --add-modules a,spi", "cp.jar", &scenes);
        assert_said(&said, &[" reads "]);
    }
}

fn random_scene(project: &Project, seed: u64) -> Scene {
    let (mut dice, mut scene) = (Rng::with_seed(seed), Scene::new(format!("seed-{seed}")));
    let mut layers = vec![("boot".to_owned(), vec!["a"])];
    let mut loaders = ["boot", "platform", "app", "app", "app"].map(String::from).to_vec();
    for index in 0..dice.usize(1..=5) {
        let (name, parent) = (format!("l{index}"), dice.choice(&loaders).unwrap().clone());
        if dice.u8(..5) == 0 {
            let path = format!("{seed}/{name}.jar");
            project.jar(&path, plain(&mut dice, &path));
            let order = if dice.bool() { "parent-first" } else { "child-first" };
            scene = scene.with("loaders", &name, json!({"path": [path], "parent": parent, "order": order}));
            loaders.push(name);
            continue;
        }
        let mut parents = some(&mut dice, &layers[1..], 55);
        parents.extend(
            layers[..1]
                .iter()
                .filter(|_| parents.is_empty() || dice.u8(..6) == 0)
                .cloned()
                .collect::<Vec<_>>(),
        );
        dice.shuffle(&mut parents);
        let mut visible: Vec<&str> = parents.iter().flat_map(|(_, modules)| modules.clone()).collect();
        let mut own = some(&mut dice, &NAMES, 22);
        own.retain(|name| !visible.contains(name) || dice.u8(..3) == 0);
        own.extend(
            NAMES.iter().filter(|name| own.is_empty() && !visible.contains(name)).take(1).collect::<Vec<_>>(),
        );
        let directory = format!("{seed}/{name}");
        project.dir(&directory, Files::new());
        for (position, module_name) in own.iter().enumerate() {
            let path = format!("{directory}/{module_name}.jar");
            let earlier = visible.iter().filter(|other| !own[position..].contains(other));
            project.jar(&path, module(&mut dice, &path, module_name, &earlier.copied().collect::<Vec<_>>()));
            visible.push(module_name);
        }
        let is_many = dice.bool();
        let parent_names: Vec<_> = parents.iter().map(|(name, _)| name).collect();
        let loaders_key = if is_many { "many" } else { "one" };
        let mut keys = json!({"path": [directory], "parents": parent_names, "bind": dice.bool(), "loaders": loaders_key, "parent-loader": parent});
        let mut roots = own.clone();
        if dice.u8(..4) == 0 && !own.is_empty() {
            roots = vec![*dice.choice(&own).unwrap()];
            keys["roots"] = json!(roots);
        }
        scene = scene.with("layers", &name, keys);
        loaders
            .extend(roots.iter().map(|root| if is_many { format!("{name}/{root}") } else { name.clone() }));
        layers.push((name, visible));
    }
    let loaders = loaders[4..].join(" ");
    let each = |pattern: &str| NAMES.map(|name| pattern.replace('*', name) + " ").concat();
    scene
        .ask(
            "class",
            &loaders,
            &(each("*.Api *.friends.Api *.inner.Api") + "common.Api plain.Api java.sql.Date"),
        )
        .ask(
            "resource",
            &loaders,
            &(each("*/r.txt *.inner/r.txt */inner/r.txt */Api.class") + "top.txt META-INF/m.txt"),
        )
        .ask("service", &loaders, "spi.Plugin")
}

fn plain(dice: &mut Rng, place: &str) -> Files {
    let names = [
        "a.Api",
        "b.Api",
        "c.friends.Api",
        "d.inner.Api",
        "plain.Api",
        "top.txt",
        "a/r.txt",
        "b/inner/r.txt",
    ];
    let files = marked(place, &some(dice, &names, 60).join(" "));
    files.class(provider("plain.Impl", "spi.Plugin")).service("spi.Plugin", "plain.Impl")
}

fn module(dice: &mut Rng, place: &str, name: &str, visible: &[&str]) -> Files {
    let extras = some(dice, &["top.txt", "META-INF/m.txt"], 35).join(" ");
    let common = if dice.u8(..12) == 0 { "common.Api" } else { "" };
    let content = format!(
        "{name}.Api {name}.friends.Api {name}.inner.Api {name}/r.txt {name}/inner/r.txt {extras} {common}"
    );
    let implementation = format!("{name}.inner.Impl");
    let files = marked(place, &content).class(provider(&implementation, "spi.Plugin"));
    let provides = dice.bool();
    if dice.u8(..6) == 0 && !visible.is_empty() {
        return if provides { files.service("spi.Plugin", &implementation) } else { files };
    }
    let mut clauses = vec![name.to_owned(), format!("exports {name}")];
    clauses.push(format!("exports {name}.friends to {} {}", NAMES[dice.usize(..3)], NAMES[dice.usize(3..7)]));
    let mut required = some(dice, visible, 40);
    required.extend(some(dice, &["java.sql"], 10));
    required.sort_unstable();
    required.dedup();
    for other in required {
        clauses.push(format!(
            "requires {} {other}",
            ["", "", "transitive", "transitive", "static", "static transitive"][dice.usize(..6)]
        ));
    }
    clauses.extend(some(dice, &[format!("opens {name}.inner")], 30));
    clauses.extend((!common.is_empty() && dice.bool()).then(|| "exports common".into()));
    clauses.extend(provides.then(|| format!("requires spi; provides spi.Plugin with {implementation}")));
    files.descriptor(&clauses.join("; "))
}
