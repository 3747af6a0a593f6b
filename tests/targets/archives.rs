//! Jars, directories, archives and images that are put together here.

use std::io::Write;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tar::EntryType;

use crate::support::process::bootlayer;
use crate::support::{Files, Project, run};
use crate::{app, assert_refused, library, on_jdk};

/// An entry whose name ends in `@` is a link. Names are written as they are.
fn tar(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, content) in entries {
        let (mut header, path) = (tar::Header::new_gnu(), name.trim_end_matches('@'));
        header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
        let content = if name.ends_with('@') {
            header.set_entry_type(EntryType::Symlink);
            header.set_link_name_literal(content).unwrap();
            &[]
        } else {
            *content
        };
        header.set_size(content.len() as u64);
        header.set_cksum();
        archive.append(&header, content).unwrap();
    }
    archive.into_inner().unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn oci_layout(config: Value, layers: &[Vec<u8>]) -> Files {
    let mut files = Files::new().file("oci-layout", r#"{"imageLayoutVersion": "1.0.0"}"#);
    let mut blob = |kind: &str, bytes: Vec<u8>| {
        let digest = hex::encode(Sha256::digest(&bytes));
        let descriptor = json!({"mediaType": format!("application/vnd.oci.image.{kind}"), "digest": format!("sha256:{digest}"), "size": bytes.len()});
        files.entries.push((format!("blobs/sha256/{digest}"), bytes));
        descriptor
    };
    let layers = Vec::from_iter(layers.iter().map(|layer| blob("layer.v1.tar+gzip", gzip(layer))));
    let config = blob("config.v1+json", json!({"config": config}).to_string().into());
    let manifest = blob(
        "manifest.v1+json",
        json!({"schemaVersion": 2, "config": config, "layers": layers}).to_string().into(),
    );
    let platforms =
        blob("index.v1+json", json!({"schemaVersion": 2, "manifests": [manifest]}).to_string().into());
    files.file("index.json", json!({"schemaVersion": 2, "manifests": [platforms]}).to_string())
}

#[test]
fn every_command_takes_a_jar_and_the_report_starts_with_its_launch() {
    let project = Project::new();
    project
        .jar("out/app.jar", app("Main-Class: shop.Main\nClass-Path: util.jar"))
        .jar("out/util.jar", library(false));
    let link = on_jdk(&project, "link out/app.jar");
    assert!(
        link.status == Some(1) && link.stdout.starts_with("out/app.jar runs as java -jar app.jar\n"),
        "{link}"
    );
    assert_eq!(
        on_jdk(&project, "check out/app.jar --format json").json()["target"]["args"],
        json!(["-jar", "app.jar"])
    );
    for words in
        ["resolve out/app.jar", "which lib.Util --target out/app.jar", "check java -jar out/app.jar -- x"]
    {
        on_jdk(&project, words).succeeded();
    }
    assert!(on_jdk(&project, "which lib.Util java -cp out/util.jar").succeeded().says("out/util.jar"));
    project.jar("library.jar", app(""));
    assert!(on_jdk(&project, "link library.jar").succeeded().says("warning[library-missing]"));
    assert_eq!(on_jdk(&project, "link library.jar --launch shop.Main").status, Some(1));
}

#[test]
fn what_is_no_target_says_what_to_do() {
    let project = Project::new();
    project
        .write("maven/pom.xml", "")
        .write("gradle/build.gradle.kts", "")
        .write("notes.txt", "text")
        .dir("empty", Files::new());
    project
        .jar("two/a.jar", app("Main-Class: shop.Main"))
        .jar("two/b.jar", library(true).manifest("Main-Class: lib.Util"));
    project.write("cut.tar", &tar(&[("a.jar", &[0; 2000])])[..1000]);
    for (target, reason) in [
        ("maven", "mvn package"),
        ("gradle", "gradle installDist"),
        ("notes.txt", "notes.txt: it is no jar"),
        ("empty", "no start script, jar or class"),
        ("absent.jar", "absent.jar: No such file"),
        ("cut.tar", "cut.tar: it can't be unpacked: a.jar"),
        ("two", "several launches fit: a.jar and b.jar. Choose one with --launch"),
    ] {
        assert_refused(on_jdk(&project, &format!("link {target}")), reason);
    }
    on_jdk(&project, "link two --launch a.jar").succeeded();
}

#[test]
fn an_archive_leads_nowhere_outside_and_leaves_nothing_behind() {
    let project = Project::new();
    project.jar("outside/util.jar", library(true)).dir("tmp", Files::new());
    let outside = project.expand("$ROOT/outside");
    let jar = app(&format!(
        "Main-Class: shop.Main\nClass-Path: util.jar ../../outside/util.jar up/../../outside/util.jar {outside}/util.jar"
    ));
    let archive = tar(&[
        ("app.jar", &jar.zipped()),
        ("../../outside/written", b"x"),
        ("util.jar@", format!("{outside}/util.jar").as_bytes()),
        ("up@", b"../.."),
        ("up/outside/through-link", b"x"),
    ]);
    project.write("app.tgz", gzip(&archive));
    let link = run(bootlayer().current_dir(project.root()).env("TMPDIR", project.path("tmp")).args([
        "link",
        "app.tgz",
        "--release",
        "21",
        "-v",
    ]));
    assert!(
        link.status == Some(1) && link.says("no jar has lib") && !link.says("/tmp/bootlayer-2"),
        "{link}"
    );
    assert!(!link.says(&project.expand("$ROOT/tmp")), "{link}");
    assert_eq!(["tmp", "outside"].map(|name| project.path(name).read_dir().unwrap().count()), [0, 1]);

    let mut header = tar::Header::new_gnu();
    header.set_path("huge").unwrap();
    header.set_size(9 << 30);
    header.set_cksum();
    project.write("huge.tar", header.as_bytes());
    assert_refused(on_jdk(&project, "check huge.tar"), "limit of 8 GiB");
}

#[test]
fn an_image_has_its_layers_whiteouts_variables_and_directory() {
    let project = Project::new();
    let [main, good, bad] = [app(""), library(true), library(false)].map(|files| files.zipped());
    let script = b"#!/bin/sh\nset -e\nexec java $JAVA_OPTS -cp \"app.jar:$LIBS/*:/more/*\" \"$@\"\n";
    let base = tar(&[
        ("opt/libs/a.jar", &bad),
        ("more/a.jar", &bad),
        ("work/app.jar", &main),
        ("libs@", b"/opt/libs"),
        ("bin/start", script),
    ]);
    let mended = tar(&[("opt/libs/.wh.a.jar", b""), ("more/z.jar", &good), ("more/.wh..wh..opq", b"")]);
    let config = json!({
        "Env": ["PATH=/bin", "LIBS=/libs", "JAVA_OPTS=-Dpassword=hunter2 -Xmx1g"],
        "WorkingDir": "/work",
        "Entrypoint": ["tini", "--", "start"],
        "Cmd": ["shop.Main"],
    });
    project.dir("broken", oci_layout(config.clone(), std::slice::from_ref(&base)));
    let layout = oci_layout(config, &[base, mended]);
    project.write(
        "sound.tar",
        tar(&Vec::from_iter(layout.entries.iter().map(|(name, bytes)| (&**name, &**bytes)))),
    );

    let broken = on_jdk(&project, "link broken");
    assert!(
        broken.status == Some(1)
            && broken.says("NoSuchMethodError")
            && broken.says("-Xmx1g")
            && !broken.says("hunter2"),
        "{broken}"
    );
    on_jdk(&project, "link sound.tar --deny warnings").succeeded();
    let which = on_jdk(&project, "which lib.Util --target sound.tar --format json").json();
    assert_eq!(which[0]["location"], project.expand("$ROOT/sound.tar!/more/z.jar"));

    let config = json!({"Cmd": ["/bin/sh", "-c", "java --add-modules $MODULE -jar /x.jar"], "Env": ["MODULE=java.sql", "JAVA_TOOL_OPTIONS=-XX:+Wrong"]});
    project.dir("shell", oci_layout(config, &[tar(&[("x.jar", &app("Main-Class: shop.Main").zipped())])]));
    let check = on_jdk(&project, "check shell");
    assert!(
        check.says("java --add-modules java.sql -jar /x.jar") && check.says("option-rejected"),
        "{check}"
    );
}
