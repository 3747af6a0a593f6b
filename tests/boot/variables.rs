//! The four environment variables.

use crate::{COPIES, class_path_project};

const TOOL: &str = "JAVA_TOOL_OPTIONS";
const LAUNCHER: &str = "JDK_JAVA_OPTIONS";
const LAST: &str = "_JAVA_OPTIONS";

#[test]
fn classpath_is_only_a_default() {
    let project = class_path_project();
    project.java("app.Main").env("CLASSPATH", "b.jar:app.jar").ask(COPIES).starts();
    project.java("-cp a.jar").env("CLASSPATH", "b.jar").ask(COPIES).boots();
    project.java("-jar app.jar").env("CLASSPATH", "b.jar").ask(COPIES).starts();
    project.java("-m jdk.jartool").env("CLASSPATH", "b.jar").ask(COPIES).boots();
}

#[test]
fn later_sources_win() {
    let project = class_path_project();
    project.java("app.Main").env(TOOL, "-Djava.class.path=a.jar").ask(COPIES).boots();
    project.java("-m jdk.jartool").env(TOOL, "-Djava.class.path=a.jar").ask(COPIES).boots();
    project.java("-cp a.jar").env(LAUNCHER, "-cp b.jar").ask(COPIES).boots();
    project.java("").env(LAUNCHER, "-cp b.jar").env("CLASSPATH", "c.jar").ask(COPIES).boots();
    project.java("-cp a.jar").env(LAST, "-Djava.class.path=b.jar").ask(COPIES).boots();
    project.java("-jar app.jar").env(LAST, "-Djava.class.path=b.jar").ask(COPIES).boots();
    project.java("--limit-modules java.sql").env(TOOL, "--limit-modules=java.naming").boots();
    project.java("--limit-modules java.sql").env(LAST, "--limit-modules=java.naming").boots();
}

#[test]
fn accumulating_options_come_from_every_source_in_order() {
    class_path_project()
        .java("-Xbootclasspath/a:a.jar --add-opens java.base/java.io=ALL-UNNAMED")
        .env(TOOL, "-Xbootclasspath/a:c.jar\t\"--add-opens=java.base/java.nio=ALL-UNNAMED\"\n-Dx='a b'")
        .env(LAUNCHER, "-Xbootclasspath/a:b.jar --add-modules 'java.se'")
        .env(LAST, " --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED ")
        .ask(COPIES)
        .on_every_jdk()
        .boots();
}

#[test]
fn the_vm_reads_only_its_own_spellings() {
    let project = class_path_project();
    for (variable, value, words) in [
        (TOOL, "--add-modules java.se", "Unrecognized option: --add-modules"),
        (TOOL, "--class-path=a.jar", "Unrecognized option: --class-path"),
        (TOOL, "@args", "Unrecognized option: @args"),
        (TOOL, "-Dx='a", "Unmatched quote"),
        (LAST, "-cp a.jar", "Unrecognized option: -cp"),
    ] {
        project.java("-jar app.jar").env(variable, value).showing_secrets().fails_with(words);
    }
}

#[test]
fn the_launchers_variable_cannot_name_what_to_run() {
    let project = class_path_project();
    project.write("path", "-cp b.jar:app.jar").write("jar", "-jar app.jar");
    project.java("app.Main").env(LAUNCHER, "@path").ask(COPIES).starts();
    for (value, words) in [
        ("-jar app.jar", "Option -jar is not allowed"),
        ("-m a/b", "Option -m is not allowed"),
        ("--dry-run", "Option --dry-run is not allowed"),
        ("-version", "Option -version is not allowed"),
        ("@jar", "Option -jar in @jar is not allowed"),
        ("-cp app.jar app.Main", "Cannot specify main class"),
        ("-Dx=\"a", "Unmatched quote"),
    ] {
        project.java("-jar app.jar").env(LAUNCHER, value).showing_secrets().fails_with(words);
    }
}

#[test]
fn empty_variables_change_nothing() {
    let project = class_path_project();
    project.java("-jar app.jar").env(TOOL, "").env(LAUNCHER, "").env(LAST, " ").on_every_jdk().starts();
}
