//! Layrry's files.

use std::io::Write;

use crate::support::{Files, Project, newest_jdk};

const TOML: &str = r#"
# {{unset}} does not count in a comment
[layers.log]
modules = ["org.example:log:{{version}}"]
[layers.app]
parents = ["log"]
modules = ["com.example:app:jar:{{ flavour }}:1.0"]
[layers.plugins]
parents = ["app"]
directory = "plugins"
[main]
module = "app"
class = "app.Api"
[resolve]
remote = false
workOffline = true
[resolve.localRepositories.flat]
layout = "flat"
path = "flat"
[resolve.localRepositories.tree]
layout = "default"
path = "tree"
"#;

const YAML: &str = r#"
layers:
  log:
    modules:
      - "org.example:log:{{version}}"
  app:
    parents:
      - "log"
    modules:
      - com.example:app:jar:{{flavour}}:1.0
  plugins:
    parents: ["app"]
    directory: plugins
main:
  module: app
  class: app.Api
resolve:
  remote: false
  localRepositories:
    flat:
      layout: flat
      path: flat
    tree:
      layout: default
      path: tree
"#;

fn tar(entry: &str, content: &[u8]) -> Vec<u8> {
    let (mut archive, mut header) = (tar::Builder::new(Vec::new()), tar::Header::new_gnu());
    header.set_size(content.len() as u64);
    archive.append_data(&mut header, entry, content).unwrap();
    archive.into_inner().unwrap()
}

#[test]
fn toml_and_yaml_give_the_same_layers() {
    let project = Project::new();
    let plugin = |name: &str| Files::module(&format!("{name}; requires app; exports {name}")).zipped();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&tar("it-1.0/auto-2.jar", &Files::classes("it.A").zipped())).unwrap();
    project
        .jar("conf/tree/org/example/log/2.0/log-2.0.jar", Files::module("log@2.0; exports log"))
        .jar("conf/flat/app-1.0-slim.jar", Files::module("app; requires log; exports app"))
        .write("conf/plugins/en-1.0.jar", plugin("en"))
        .jar("conf/plugins/de-1.0.zip", Files::new().file("de.jar", plugin("de")))
        .write("conf/plugins/fr-1.0.tar", tar("fr.jar", &plugin("fr")))
        .write("conf/plugins/it-1.0.tar.gz", gzip.finish().unwrap())
        .write("conf/plugins/unversioned.jar", plugin("no"))
        .write("versions.properties", "# versions\nversion = 2.\\\n  0\r\nflavour:slim\n")
        .write("conf/layers.toml", TOML)
        .write("conf/layers.yml", format!("\u{feff}{}", YAML.replace('\n', "\r\n")));
    for file in ["conf/layers.toml", "conf/layers.yml"] {
        let run = |words: &str, line: &str| {
            project.bootlayer(&format!(
                "{words} --layers {file} --jdk {} -- {line}",
                newest_jdk().home.display()
            ))
        };
        let graph =
            run("resolve --format json --layers-properties versions.properties", "").succeeded().json();
        let own = graph["modules"].as_array().unwrap().iter().filter(|module| module["layer"] != "boot");
        let own: Vec<_> = own
            .map(|module| ["name", "loader"].map(|key| module[key].as_str().unwrap()).join(" in "))
            .collect();
        let expected = "log in log, app in layers.app, de in plugins-de-1.0, en in plugins-en-1.0, fr in plugins-fr-1.0, auto in plugins-it-1.0";
        assert_eq!(own.join(", "), expected);
        assert!(
            run(
                "which de.Api app.Api --loader plugins-de-1.0",
                "-jar layrry.jar --properties versions.properties"
            )
            .says("loader layers.app")
        );

        let (absent, line) =
            (run("resolve", "-Dversion=3.0 -Dflavour=slim"), if file.ends_with("toml") { 4 } else { 5 });
        assert!(
            absent.says("no local repository has org.example:log:3.0")
                && absent.says(&format!("{file}:{line}")),
            "{absent}"
        );
        let unset = run("resolve", "");
        assert!(unset.says(&format!("{file}:{line}: no property is named version")), "{unset}");
    }
}

#[test]
fn a_parent_must_be_declared_before_its_child() {
    let project = Project::new();
    let (child, parent) =
        ("[layers.b]\nmodules = []\nparents = [\"a\"]\n", "[layers.a]\nmodules = [\"x:app:1\"]\n");
    project.jar("flat/app-1.jar", Files::module("app").class(crate::support::Class::main("app.Main")));
    let rest = "[main]\nmodule = \"app\"\nclass = \"app.Main\"\n[resolve.localRepositories.a]\nlayout = \"flat\"\npath = \"flat\"";
    let check = |text: String| {
        project.write("layers.toml", text + rest).bootlayer("check --layers layers.toml --release 21")
    };
    check(format!("{parent}{child}")).succeeded();
    let late = check(format!("{child}{parent}"));
    assert!(late.status == Some(1) && late.says("move the parent's table above it"), "{late}");
}
