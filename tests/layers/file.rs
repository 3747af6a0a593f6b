//! The layer file, its mistakes, and changes to it at run time.

use std::path::Path;

use bootlayer::Setup;
use bootlayer::launch::Invocation;
use bootlayer::modules::runtime::Runtime;
use serde_json::json;

use crate::support::{Files, Project, newest_jdk};

/// An empty launch in the project, with a layer file unless its name is empty.
pub fn setup(project: &Project, file: &str) -> Setup {
    let files = bootlayer::modules::source::Files::new(project.root());
    let setup = Setup::new(Runtime::open(&newest_jdk().home).unwrap().into(), files, Invocation::default());
    setup.with_layer_file((!file.is_empty()).then_some(Path::new(file)), None).unwrap()
}

#[test]
fn each_mistake_is_reported_with_its_line() {
    let project = Project::new();
    project.write("junk.war", "junk");
    let mistakes = [
        ("toml", "[layers.a]\n\npaht = []", 3, "unknown field `paht`"),
        ("toml", "\n[layer.a]", 2, "unknown field `layer`"),
        ("toml", "[layers.a]\nloaders = 'few'", 2, "unknown variant `few`"),
        ("toml", "[layers.a]\npath = ['x'\nbind = true", 3, ""),
        ("toml", "[layers.core]\n[layers.a]\nparents = [\n'boot',\n'cor']", 5, "did you mean core?"),
        ("toml", "[loaders.a]\nparent = 'b'", 2, "no loader is named b"),
        ("toml", "[layers.a]\nparents = ['b']\n[loaders.b]", 2, "b is not a layer"),
        ("toml", "[layers.a]\nparent-loader = 'b'\n[loaders.b]\nparent = 'a'", 2, "cycle: a -> b -> a"),
        ("toml", "[layers.a]\nparents = ['a']", 2, "cycle: a -> a"),
        ("toml", "[layers.a]\nloaders = 'many'\n[loaders.b]\nparent = 'a'", 4, "a has many loaders"),
        ("toml", "[layers.a]\nloaders = 'many'\n[loaders.b]\nparent = 'a/m'", 4, "no loader is named a/m"),
        ("toml", "[layers.a]\n[loaders.a]", 2, "the name a is taken"),
        ("toml", "[loaders.app]", 1, "built in"),
        ("toml", "[loaders.a]\ndelegate = true", 2, "delegate is for a webapp"),
        ("toml", "[layers.a]\npath = [\n'.',\n'gone']", 4, "gone does not exist"),
        ("toml", "[osgi.a]\nbundles = ['gone']", 2, "gone does not exist"),
        ("toml", "[loaders.a]\nwebapp = 'junk.war'", 2, "is not a WAR"),
        ("toml", "[layers.a]\nroots = ['gone']", 2, "Module gone not found"),
        ("toml", "[layers.a]\nmodules = ['a:b']", 2, "is not GROUP:ARTIFACT"),
        ("toml", "[main]\nmodule = 'gone'\nclass = 'A'", 2, "no layer has the main module"),
        ("YAML", "layers:\n  a:\n    modulez: []", 3, "unknown field"),
        ("yml", "layers:\n  a:\n    parents:\n      - boot\n      - b", 5, "no layer is named b"),
    ];
    for (ending, text, line, words) in mistakes {
        for saved in [text.into(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
            project.write(&format!("l.{ending}"), saved);
            let output = project
                .bootlayer(&format!("resolve --layers l.{ending} --jdk {}", newest_jdk().home.display()));
            assert!(
                matches!(output.status, Some(1 | 2))
                    && output.says(&format!("l.{ending}:{line}"))
                    && output.says(words),
                "{text}\n{output}"
            );
        }
    }
}

#[test]
fn layers_are_defined_replaced_and_dropped() {
    let project = Project::new();
    project
        .jar("conf/api.jar", Files::module("api; exports api"))
        .write("conf/l.toml", "[layers.api]\npath = ['api.jar']");
    for version in [1, 2] {
        project.jar(&format!("p{version}.jar"), Files::module(&format!("p@{version}; requires api")));
    }
    let plugin = |jar: &str| serde_json::from_value(json!({"path": [jar], "parents": ["api"]})).unwrap();
    let version = |setup: &Setup| {
        let simulation = setup.clone().reread_layers().unwrap().simulate();
        assert!(simulation.boots());
        simulation
            .jvm()
            .modules()
            .find(|module| module.name() == "p")?
            .descriptor()
            .version
            .as_deref()
            .map(String::from)
    };
    let mut setup = setup(&project, "conf/l.toml");
    assert_eq!((setup.layers.insert("p", plugin("p1.jar")), version(&setup)), (Ok(false), Some("1".into())));
    assert_eq!((setup.layers.insert("p", plugin("p2.jar")), version(&setup)), (Ok(true), Some("2".into())));
    assert_eq!(setup.layers.remove("api").unwrap_err().message, "api is the parent of p");
    assert!(setup.layers.insert("api", plugin("p1.jar")).unwrap_err().message.contains("cycle"));
    assert_eq!((setup.layers.remove("p"), version(&setup)), (Ok(true), None));
    assert_eq!((setup.layers.remove("api"), setup.layers.remove("api")), (Ok(true), Ok(false)));
    assert_eq!(setup.reread_layers().unwrap().layers.definitions().len(), 0);
}
