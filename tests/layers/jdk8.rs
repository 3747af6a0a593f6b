//! JDK 8's boot, extension and application loaders.

use crate::host::play;
use crate::scene::{Scene, assert_said, marked, provider};
use crate::support::{Jdk, Project, jdks};

pub fn jdk8() -> &'static Jdk {
    jdks().iter().find(|jdk| !jdk.is_modular()).expect("BOOTLAYER_TEST_JDKS has no JDK 8")
}

#[test]
#[ignore = "needs JDK 8"]
fn the_three_loaders_delegate_to_their_parents() {
    let jdk = jdk8();
    let project = Project::new();
    let places = [
        "first.jar",
        "second.jar",
        "endorsed/e.zip",
        "endorsed/no.JAR",
        "append.jar",
        "ext/x.any",
        "ext/indexed.jar",
        "cp.jar",
    ];
    for (index, place) in places.iter().enumerate() {
        let classes: String = (0..=index).map(|upto| format!("p.C{upto} r{upto}.txt ")).collect();
        let files =
            marked(place, &format!("{classes} javax.sql.Marked java.lang.Marked{index} q{index}.Only"));
        project.jar(
            place,
            files
                .class(provider(&format!("d.D{index}"), "java.lang.Cloneable"))
                .service("java.lang.Cloneable", &format!("d.D{index}")),
        );
    }
    project
        .dir("ext/classes", marked("ext/classes", "dir.Only"))
        .write("ext/meta-index", "% VERSION 2\n! indexed.jar\nq6/\nr6\n");
    let each = |pattern: &str| {
        (0..places.len()).map(|index| pattern.replace('*', &index.to_string()) + " ").collect::<String>()
    };
    let classes = each("p.C* q*.Only java.lang.Marked*")
        + "javax.sql.Marked dir.Only java.sql.Date com.sun.nio.zipfs.ZipPath [Ljava.sql.Date;";
    let scenes = [Scene::new("eight")
        .ask("class", "app ext boot", &classes)
        .ask("resource", "app ext", &each("r*.txt"))
        .ask("service", "app ext", "java.lang.Cloneable javax.script.ScriptEngineFactory")];
    let options = "-Xbootclasspath/p:second.jar -Xbootclasspath/p:first.jar -Djava.endorsed.dirs=endorsed -Xbootclasspath/a:append.jar -Djava.ext.dirs=ext";
    let said = play(&project, jdk, options, "cp.jar", &scenes);
    assert_said(
        &said,
        &[
            "app p.C1 => boot second.jar",
            "app p.C2 => boot endorsed/e.zip",
            "app p.C5 => ext ext/x.any",
            "app p.C6 => app cp.jar",
        ],
    );
    assert_said(
        &play(&project, jdk, "", "cp.jar", &scenes),
        &["ZipPath => ext", "app javax.sql.Marked => app cp.jar"],
    );
}

#[test]
#[ignore = "needs JDK 8"]
fn module_options_and_layers_fail() {
    let jdk = jdk8();
    let project = Project::new();
    for option in ["-p mods", "--add-opens java.base/java.lang=ALL-UNNAMED", "--add-modules=java.sql"] {
        project.java(&format!("{option} Main")).on(jdk).fails_with("Unrecognized option");
    }
    project.write("layers.toml", "[layers.top]\n");
    let output = project.bootlayer(&format!("resolve --layers layers.toml --jdk {}", jdk.home.display()));
    assert!(output.status == Some(1) && output.says("JDK 8 has no module layers"), "{output}");
}
