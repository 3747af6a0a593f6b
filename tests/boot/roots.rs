//! Root modules, and `--limit-modules`.

use crate::module_project;
use crate::support::Project;

#[test]
fn the_default_roots_are_the_releases_own() {
    let project =
        module_project(&["app; main app.Main", "idle; exports idle", "shy; exports shy; resolution 1"]);
    for options in [
        "-p mods",
        "-p mods -m app",
        "-p mods --add-modules ALL-DEFAULT -m app",
        "--add-modules ALL-SYSTEM",
        "-p mods --add-modules ALL-MODULE-PATH -m app",
        "--upgrade-module-path mods",
        "--upgrade-module-path mods --add-modules ALL-SYSTEM -m app",
    ] {
        project.java(options).ask("idle.Api shy.Api javax.xml.bind.JAXB").on_every_jdk().boots();
    }
}

#[test]
fn a_root_must_exist() {
    let project = Project::new();
    project.java("--add-modules java.xml.bind").on_every_jdk().agrees();
    project.java("--add-modules ALL-UNNAMED").fails_with("Module ALL-UNNAMED not found");
    project.java("--add-modules all-system").fails_with("Module all-system not found");
    project.java("--limit-modules nope").fails_with("Module nope not found");
    project.java("--limit-modules ALL-SYSTEM").fails_with("Module ALL-SYSTEM not found");
    project.java("-m nope/a.Main").fails_with("Module nope not found");
}

#[test]
fn an_incubator_is_resolved_only_on_request_and_with_a_warning() {
    let project = module_project(&["a; resolution 9", "b; resolution 8", "old; resolution 2"]);
    project.java("-p mods --add-modules a,b,old").boots_saying("Using incubator modules");
    project.java("--add-modules jdk.incubator.vector").on_releases(17..).boots_saying("jdk.incubator.vector");
}

#[test]
fn some_vm_options_add_a_root() {
    let project = module_project(&["app; main app.Main"]);
    for option in ["-Dcom.sun.management.anything", "-XX:+UnlockExperimentalVMOptions -XX:+EnableJVMCI"] {
        project.java(&format!("{option} -p mods -m app")).on_releases(11..).on_every_jdk().starts();
    }
    project
        .java("-Dcom.sun.management.x=1 --limit-modules java.base")
        .with_rival_faults()
        .fails_with("required by jdk.management.agent");
}

/// Once the recorder starts, its own code adds reads and exports, so this compares only the modules' names.
#[test]
fn recorder_options_add_its_module() {
    let options = "-XX:FlightRecorderOptions=stackdepth=64 --limit-modules java.base --list-modules";
    Project::new().java(options).on_releases(17..).prints_the_same();
}

#[test]
fn a_limit_keeps_named_modules_without_their_dependencies() {
    let project = module_project(&["app; requires lib; main app.Main", "lib; requires java.logging", "idle"]);
    for options in [
        "--limit-modules java.se",
        "--limit-modules java.sql,jdk.zipfs --add-modules ALL-SYSTEM",
        "-p mods --limit-modules lib -m app",
        "-p mods --limit-modules lib --add-modules ALL-MODULE-PATH",
        "-p mods --limit-modules app",
        "-p mods --limit-modules java.base --add-modules idle,java.xml",
    ] {
        project.java(options).ask("java.sql.Date java.util.logging.Level").on_every_jdk().boots();
    }
    project
        .java("-p mods --limit-modules java.base -m app")
        .fails_with("Module lib not found, required by app");
    project
        .java("--limit-modules java.base --add-modules java.sql")
        .with_rival_faults()
        .fails_with("not found");
}

#[test]
fn all_module_path_counts_names_that_an_earlier_path_supplies() {
    let project = module_project(&["app; main app.Main", "idle", "java.sql"]);
    project.java("-p mods --upgrade-module-path mods/idle.jar --add-modules ALL-MODULE-PATH -m app").starts();
}
