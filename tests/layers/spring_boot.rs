//! Spring Boot's archives, laid out as its reference documentation describes them.

use serde_json::Value;
use zip::CompressionMethod;
use zip::write::SimpleFileOptions;

use crate::support::{Class, Files, Project, newest_jdk};

fn archive(launcher: &str, top: &str, jars: &[&str]) -> Files {
    let launcher = format!("org.springframework.boot.loader.{launcher}");
    let index: String = jars.iter().rev().map(|jar| format!("- \"{top}/{jar}\"\n")).collect();
    let files = Files::new()
        .manifest(&format!("Main-Class: {launcher}\nStart-Class: shop.App"))
        .class(Class::main(&launcher))
        .file(&format!("{top}/classpath.idx"), index)
        .under(&format!("{top}/classes"), Files::classes("own.A").class(Class::main("shop.App")));
    let library =
        Files::classes("own.A lib.B").manifest("Multi-Release: true").versioned(9, Files::classes("lib.B"));
    jars.iter().fold(files, |files, jar| files.file(&format!("{top}/{jar}"), library.zipped()))
}

fn places(project: &Project, launch: &str) -> Vec<String> {
    let jdk = newest_jdk().home.display();
    let rows = project
        .bootlayer(&format!("which own.A lib.B --loader spring-boot --format json --jdk {jdk} -- {launch}"))
        .succeeded()
        .json();
    let place =
        |row: &Value| format!("{} {}", row["location"].as_str().unwrap(), row["entry"].as_str().unwrap());
    rows.as_array().unwrap().iter().map(|row| place(row).replace(&project.expand("$ROOT/"), "")).collect()
}

#[test]
fn a_jar_gives_its_classes_and_then_its_jars_in_order() {
    let project = Project::new();
    let files = archive("launch.JarLauncher", "BOOT-INF", &["lib/z.jar", "lib/a.jar"]);
    project.write(
        "app.jar",
        files.zipped_with(SimpleFileOptions::default().compression_method(CompressionMethod::Stored)),
    );
    let expected = [
        "app.jar!/BOOT-INF/classes own/A.class",
        "app.jar!/BOOT-INF/lib/z.jar META-INF/versions/9/lib/B.class",
    ];
    assert_eq!(places(&project, "-jar app.jar"), expected);

    let mut setup = crate::file::setup(&project, "");
    setup.invocation.args = vec!["-jar".into(), "app.jar".into()];
    let simulation = setup.simulate();
    let loader = simulation.jvm().find_loader("spring-boot").unwrap();
    assert_eq!(
        (simulation.application_loader(), simulation.application_main()),
        (loader, Some((loader, "shop.App".into())))
    );

    project.dir("unpacked", files);
    let unpacked = places(&project, "-cp unpacked org.springframework.boot.loader.launch.JarLauncher");
    assert!(
        unpacked[1].starts_with("unpacked/BOOT-INF/lib/a.jar "),
        "the index orders an unpacked jar: {unpacked:?}"
    );
}

#[test]
fn a_war_has_provided_jars_too() {
    let project = Project::new();
    project.jar("app.war", archive("WarLauncher", "WEB-INF", &["lib-provided/p.jar"]));
    assert!(places(&project, "-jar app.war")[1].starts_with("app.war!/WEB-INF/lib-provided/p.jar "));
}
