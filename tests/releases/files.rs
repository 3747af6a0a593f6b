//! `describe-jdk`, and its files as `--jdk`.

use std::fs;

use bootlayer::modules::runtime::Runtime;
use bootlayer::releases;

use crate::built_in::{outlines, simulate};
use crate::support::{Files, Project, jlink_jdk, modular_jdks};

#[test]
fn a_linked_image_is_described_with_its_options_and_without_their_secrets() {
    let project = Project::new();
    project.jar("app.jar", Files::module("app; exports app; requires java.logging; main app.Main"));
    let jdk = jlink_jdk();
    let options = "'--add-options=-Dkey=hunter2 --add-opens=java.base/java.io=app'";
    let path = format!("app.jar:{}", jdk.home.join("jmods").display());
    project.build_with(jdk, &format!("jlink -p '{path}' --add-modules app {options} --output image"));
    project.bootlayer("describe-jdk --jdk image prod.jdk").succeeded();
    let first = fs::read(project.path("prod.jdk")).unwrap();
    project.bootlayer("describe-jdk --jdk image prod.jdk").succeeded();
    assert!(first == fs::read(project.path("prod.jdk")).unwrap());

    let described = releases::open(&project.path("prod.jdk")).unwrap();
    assert_eq!(described.built_in_options().unwrap(), "-Dkey=... --add-opens=java.base/java.io=app");
    assert!(
        outlines(&simulate(described)) == outlines(&simulate(Runtime::open(&project.path("image")).unwrap()))
    );
    let resolve =
        |jdk| project.bootlayer(&format!("resolve --format json --jdk {jdk} -- -m app")).succeeded().json();
    assert_eq!(resolve("prod.jdk")["modules"], resolve("image")["modules"]);
    assert!(project.bootlayer("check --jdk prod.jdk -- -m app").succeeded().says("starts"));
    assert!(project.bootlayer("check --jdk prod.jdk -- --add-modules java.sql").says("module-not-found"));
}

#[test]
fn a_file_that_is_no_description_is_neither_read_nor_replaced() {
    let project = Project::new();
    project.write("notes.txt", "mine");
    let jdk = modular_jdks()[0].home.display();
    for line in ["resolve --jdk notes.txt".into(), format!("describe-jdk --jdk {jdk} notes.txt")] {
        let output = project.bootlayer(&line);
        assert!(output.status == Some(2) && output.says("notes.txt"), "{output}");
    }
    assert_eq!(fs::read(project.path("notes.txt")).unwrap(), b"mine");
}

#[test]
fn damage_and_other_formats_are_named() {
    let (project, sound) = (Project::new(), include_bytes!("../../src/releases/data/built-in.jdk"));
    let error =
        |bytes: &[u8]| releases::open(&project.write("a.jdk", bytes).path("a.jdk")).unwrap_err().to_string();
    let start = releases::MAGIC.len();
    assert!(error(&[&sound[..start], b"3", &sound[start + 1..]].concat()).contains("has format 3"));
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..50 {
        let (mut bytes, at) = (sound.to_vec(), random.usize(start + 2..sound.len()));
        assert!(error(&bytes[..at]).contains("a.jdk: the description is damaged"));
        bytes[at] ^= random.u8(1..);
        assert!(error(&bytes).contains("a.jdk: the description is damaged"));
    }
}
