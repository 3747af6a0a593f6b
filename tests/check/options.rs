//! Options, argfiles, paths and manifests that the JVM refuses or passes over.

use crate::judge::{Judged, project};
use crate::support::files::MANIFEST;
use crate::support::{Class, Files};

const OPENS: &str = "--add-opens java.base/java.util=ALL-UNNAMED";

#[test]
fn options_that_a_release_refuses() {
    let project = project();
    project.jar("ext/a.jar", Files::classes("a.A"));
    project.dir("boot", Files::classes("java.util.Extra"));
    let with = |options: &str| project.java(&format!("{options} -cp main Main"));
    with("-XX:+UseBiasedLocking").on_releases(21..).gives("option-rejected").fixed("-cp main Main");
    with("-XX:+UseBiasedLocking").on_releases(9..=17).gives("");
    with("-Djava.security.manager=allow").on_releases(24..).gives("option-rejected");
    with("-XX:+UseSerialGC -XX:+UseG1GC").gives("option-rejected").fixed("-XX:+UseSerialGC -cp main Main");
    with("-Djava.ext.dirs=ext").gives("option-rejected").fixed("-cp main:ext/* Main");
    with("-Xbootclasspath/p:boot")
        .gives("option-rejected")
        .fixed("-cp main --patch-module java.base=boot Main");
    with(&format!("'{OPENS}'")).gives("option-rejected");
    with("--add-opens java.base/java.util").gives("option-rejected").fixed(&format!("{OPENS} -cp main Main"));
    with("")
        .env("JAVA_TOOL_OPTIONS", OPENS)
        .gives("option-rejected")
        .saying("--add-opens=java.base")
        .unfixed();
}

#[test]
fn options_that_do_nothing() {
    let project = project();
    project.jar("run.jar", Files::new().class(Class::main("Run")).manifest("Main-Class: Run"));
    let with =
        |options: &str| project.java(&format!("{options} -cp main Main")).gives("option-has-no-effect");
    with("--add-opens java.base/java.utli=ALL-UNNAMED").fixed(&format!("{OPENS} -cp main Main"));
    with("--add-opens java.sql/java.util=ALL-UNNAMED").fixed(&format!("{OPENS} -cp main Main"));
    with("--add-opens java.base/java.util=ALL_UNNAMED").fixed(&format!("{OPENS} -cp main Main"));
    with("--add-opens java.base/sun.long.gone=ALL-UNNAMED").fixed("-cp main Main");
    with("-XX:+IgnoreUnrecognizedVMOptions --add-open=java.base/java.util=ALL-UNNAMED").saying("--add-opens");
    with("-cp mods/lib.jar").fixed("-cp main:mods/lib.jar Main");
    project
        .java(&format!("-jar run.jar {OPENS} input"))
        .gives("option-has-no-effect")
        .fixed(&format!("{OPENS} -jar run.jar input"));
    project.java("-cp main -jar run.jar").gives("option-has-no-effect").fixed("-cp run.jar:main Run");
    project.java("-cp main Main").env("CLASSPATH", "elsewhere").gives("");
}

#[test]
fn paths_that_give_nothing() {
    let project = project();
    project
        .jar("lib/a-1.2.jar", Files::classes("a.A"))
        .write("broken.jar", "not a zip")
        .dir("build", Files::new());
    let with = |path: &str, codes: &str| project.java(&format!("-cp '{path}' Main")).gives(codes);
    with("main:lib/a-1.1.jar", "path-not-found").fixed("-cp main:lib/a-1.2.jar Main");
    with("main:nothing/like/it", "path-not-found").fixed("-cp main Main");
    with("main:lib/*.jar", "path-not-found").fixed("-cp main:lib/* Main");
    with("main;lib/*", "path-not-found main-class-not-found").fixed("-cp main:lib/* Main");
    with("main:lib", "path-ignored").fixed("-cp main:lib:lib/* Main");
    with("main:broken.jar", "invalid-jar").saying("zip END header not found");
    with("main:build/resources/main", "");
}

#[test]
fn argfiles_as_people_save_them() {
    let project = project();
    project.dir("my big dir é", Files::new().class(Class::main("Main")));
    let utf16: Vec<u8> = "\u{feff}-cp main Main\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let saved = |content: &[u8], codes: &str| project.write("args", content).java("@args").gives(codes);
    saved("# ours\r\n-cp\r\n\"my big dir é\"\r\nMain\r\n".as_bytes(), "");
    saved("\u{feff}# ours\n-cp main Main".as_bytes(), "");
    saved("\u{feff}-cp main Main".as_bytes(), "argfile-misread main-class-not-found")
        .saying("byte order mark")
        .fixed("-cp main Main");
    saved(&utf16, "argfile-misread main-class-not-found")
        .saying("UTF-16")
        .tracing("main-class-not-found", "argfile-misread");
    saved("-cp\nmy big dir é\nMain\n".as_bytes(), "main-class-not-found path-not-found")
        .saying("split at the space")
        .fixed("-cp my big dir é Main");
    saved(b"-Dcolour=#fff\n-cp main Main", "argfile-misread").saying("args");
    saved(b"-cp \"main:lib\\tools\" Main", "argfile-misread path-not-found");
}

#[test]
fn manifests_as_people_save_them() {
    let project = project();
    let saved = |manifest: &str, line: &str, codes: &str| {
        project
            .jar("a.jar", Files::new().class(Class::main("a.Run")).file(MANIFEST, manifest))
            .java(line)
            .gives(codes)
    };
    saved("Main-Class: a.Run\r\n", "-jar a.jar", "");
    saved("\u{feff}Main-Class: a.Run\n", "-cp main:a.jar Main", "invalid-jar").saying("byte order mark");
    saved("Main-Class: a.Run", "-jar a.jar", "main-class-not-found option-has-no-effect")
        .saying("no line end");
    saved("Main-Class: a.Run\nClass-Path: mods\n", "-jar a.jar", "path-not-found").saying("mods/");
    saved("Main-Class: a.Run\nAdd-Open: java.base/java.util\n", "-jar a.jar", "option-has-no-effect")
        .saying("write Add-Opens");
    saved(
        "Main-Class: a.Run\nAdd-Opens: java.base/jdk.internal.misc=ALL-UNNAMED\n",
        "-jar a.jar",
        "option-has-no-effect",
    )
    .fixed("--add-opens java.base/jdk.internal.misc=ALL-UNNAMED -jar a.jar");
}

#[test]
fn jdk_8_refuses_a_module_option_and_takes_its_value_for_the_main_class() {
    let Some(jdk) = crate::support::jdks().iter().find(|jdk| jdk.release == 8) else {
        return eprintln!("not run: JDK 8 is not under test");
    };
    let report = project()
        .java(&format!("{OPENS} -cp main Main"))
        .run_bootlayer(jdk, &["check", "--format", "json"])
        .json();
    assert_eq!(report["findings"][1]["caused_by"], "option-rejected", "{report:#}");
    assert_eq!(report["fixed_args"], serde_json::json!(["-cp", "main", "Main"]));
}
