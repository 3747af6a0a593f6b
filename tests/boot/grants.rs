//! `--add-reads`, `--add-exports`, `--add-opens` and `--illegal-access`.

use crate::module_project;
use crate::support::{Files, Project};

fn project() -> Project {
    let project =
        module_project(&["a; packages a a.b; exports a", "open b; packages b", "idle; exports idle"]);
    project.jar("mods/auto.jar", Files::classes("auto.C"));
    project
}

#[test]
fn grants_accumulate_and_resolve_nothing() {
    let grants = "--add-reads a=b,java.sql --add-reads=a=ALL-UNNAMED --add-reads java.base=a --add-reads b=b \
                  --add-exports a/a.b=b --add-exports=a/a.b=ALL-UNNAMED,auto --add-exports a/a=b \
                  --add-opens a/a=b,,java.base --add-opens b/b=a --add-opens auto/auto=a --add-reads b=idle \
                  --add-opens java.base/java.lang=a,ALL-UNNAMED --add-exports java.base/jdk.internal.misc=b";
    project().java(&format!("-p mods --add-modules a,b,auto {grants}")).on_every_jdk().boots();
}

#[test]
fn unknown_names_only_warn() {
    let grants = "--add-reads x=a --add-reads a=y --add-exports idle/idle=a --add-exports a/nope=ALL-UNNAMED \
                  --add-opens z/z=a --add-opens a/a=all-unnamed --add-opens java.base/java.lang.*=a \
                  --add-exports java.base/java/lang=a";
    project().java(&format!("-p mods --add-modules a {grants}")).on_every_jdk().agrees();
    let grants = grants.rsplit_once("--add-exports").unwrap().0;
    project().java(&format!("-p mods --add-modules a {grants}")).boots_saying("WARNING: Unknown module: x");
}

#[test]
fn bad_syntax_is_fatal() {
    let project = project();
    for option in [
        "--add-reads a",
        "--add-reads a=",
        "--add-reads =a",
        "--add-reads a=,",
        "--add-exports java.base=ALL-UNNAMED",
        "--add-exports java.base/=ALL-UNNAMED",
        "--add-opens /java.lang=ALL-UNNAMED",
        "--add-opens java.base/java.lang",
    ] {
        project.java(option).fails_with("Error occurred during initialization of boot layer");
    }
}

#[test]
fn old_packages_are_open_until_illegal_access_is_denied() {
    let project = Project::new();
    for value in ["deny", "permit", "warn", "nonsense"] {
        project.java(&format!("--illegal-access={value}")).on_every_jdk().agrees();
    }
}

#[test]
fn a_patchs_new_package_is_not_opened_for_its_old_name() {
    let project = Project::new();
    project.dir("fix", Files::classes("javax.sql.C"));
    project.java("--limit-modules java.naming --patch-module java.naming=fix").on_every_jdk().boots();
}
