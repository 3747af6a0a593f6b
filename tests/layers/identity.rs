//! Identity, initialisation, sealing and signers.

use std::io::{Cursor, Read};

use serde_json::json;

use crate::host::play;
use crate::scene::{Scene, assert_said, marked};
use crate::support::process::command;
use crate::support::{Files, Project, jdks, newest_jdk, run};

#[test]
fn two_loaders_give_one_class_or_two() {
    let project = Project::new();
    project.jar("lib dir/a.jar", Files::classes("a.A")).jar("cp.jar", Files::classes("shared.S"));
    project.write(
        "layers.toml",
        "[loaders.l]\npath = ['lib dir/a.jar']\n[loaders.r]\npath = ['lib dir/a.jar']\n",
    );
    let which = format!(
        "which a.A shared.S --loader l --loader r --layers layers.toml --jdk {}",
        newest_jdk().home.display()
    );
    let rows = project.bootlayer(&format!("{which} --format json -- -cp cp.jar")).succeeded().json();
    assert_eq!([&rows[0]["same_class"], &rows[1]["same_class"]], [false, true]);
    assert_eq!([&rows[0]["loader"], &rows[0]["others"][0]["loader"]], ["l", "r"]);
    assert_eq!(rows[0]["code_source"], project.expand("file:$ROOT/lib%20dir/a.jar"));
    assert!(project.bootlayer(&format!("{which} -- -cp cp.jar")).says("a.A cannot be cast to a.A"));
}

#[test]
fn initialisers_run_in_the_jvms_order() {
    let project = Project::new();
    let types = [
        "interface Top|default void a() { }",
        "interface Plain extends Top|void b();",
        "interface Side|default void c() { }",
        "interface Low extends Side, Plain|default void d() { }",
        "interface Alone extends Quiet|",
        "interface Quiet|default void e() { }",
        "abstract class Base implements Side|",
        "abstract class Leaf extends Middle implements Low|",
        "abstract class Twin extends Base implements Plain|",
    ];
    let declare = |text: &str| {
        let (heading, members) = text.split_once('|').unwrap();
        let name = heading.trim_start_matches("abstract ").split(' ').nth(1).unwrap();
        format!("{heading} {{ {members} static final String SEEN = Middle.Log.add(\"{name}\"); }}\n")
    };
    let log = "static String add(String name) { return System.setProperty(\"initialized\", System.getProperty(\"initialized\") + \" \" + name); }";
    project.write(
        "src/All.java",
        types.map(declare).concat()
            + &format!("abstract class Middle extends Base {{ static class Log {{ {log} }} }}"),
    );
    project.build("javac --release 8 -d classes src/**");
    let scenes = [Scene::new("init").ask("init", "app", "Alone [LLeaf; Leaf Twin Leaf Plain Quiet")];
    assert_said(&play(&project, newest_jdk(), "", "classes", &scenes), &["Leaf => Side Base Top Low Leaf\n"]);
}

#[test]
fn signers_and_seals_agree_with_the_jvm() {
    let project = Project::new();
    let tool = |name: &str, line: &str| {
        let mut tool = command(newest_jdk().tool(name));
        tool.current_dir(project.root()).args([
            "-J-XX:TieredStopAtLevel=1",
            "-keystore",
            "keys",
            "-storepass",
            "fixture",
        ]);
        run(tool.args(line.split(' '))).succeeded();
    };
    for signer in ["one", "two"] {
        tool("keytool", &format!("-genkeypair -keyalg RSA -keysize 2048 -alias {signer} -dname CN={signer}"));
    }
    for (jar, classes, signer) in [("a.jar", "p.A", "one"), ("b.jar", "p.B", "one"), ("c.jar", "p.C", "two")]
    {
        project.jar(jar, marked(jar, classes));
        tool("jarsigner", &format!("{jar} {signer}"));
    }
    project
        .jar("plain.jar", marked("plain.jar", "p.Plain"))
        .jar("sealed.jar", marked("sealed.jar", "p.Sealed").manifest("Sealed: true"));
    let mut zip = zip::ZipArchive::new(Cursor::new(std::fs::read(project.path("a.jar")).unwrap())).unwrap();
    let signed = (0..zip.len()).fold(Files::new(), |files, index| {
        let (mut entry, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        files.file(&String::from_utf8_lossy(entry.name_raw()), bytes)
    });
    project
        .jar("changed.jar", signed.clone().class("p.A"))
        .jar("merged.jar", signed.manifest("Main-Class: p.A"));
    // A long list is loaded on all cores, and its order must still decide who is refused.
    for (path, first, refused) in
        [("a.jar:c.jar", "p.C", true), ("a.jar:plain.jar", "p.Plain", true), ("a.jar:b.jar", "p.B", false)]
    {
        let names = [vec!["no.Such"; 127], vec![first], vec!["p.A"; 2000]].concat().join(" ");
        let rows = project.bootlayer(&format!("which --format json {names} -- -cp {path}")).json();
        assert_eq!((rows[127]["error"].is_null(), rows[128]["error"].is_string()), (true, refused), "{path}");
    }
    let scene = |name: &str, path: &str, classes| {
        Scene::new(name)
            .with("loaders", "l", json!({"path": path.split(' ').collect::<Vec<_>>()}))
            .ask("class", "l", classes)
    };
    let all = "a.jar b.jar c.jar plain.jar sealed.jar";
    let scenes = [
        scene("signed-first", all, "p.A p.B p.C p.Plain p.Sealed"),
        scene("plain-first", all, "p.Plain p.A"),
        scene("sealed-first", all, "p.Sealed p.Plain"),
        scene("changed", "changed.jar", "p.A"),
        scene("merged", "merged.jar", "p.A"),
    ];
    for jdk in [&jdks()[0], newest_jdk()] {
        let said = play(&project, jdk, "", "", &scenes);
        assert_said(
            &said,
            &[
                "p.B => l b.jar signed",
                "signer information does not match",
                "digest error for p/A.class",
                "Invalid signature file digest",
            ],
        );
    }
}
