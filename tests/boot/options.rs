//! The command line: spellings, repeats, and options that are removed or malformed.

use crate::support::Files;
use crate::{COPIES, class_path_project, module_project};

#[test]
fn the_last_class_path_wins_however_it_is_spelt() {
    let project = class_path_project();
    for options in [
        "-cp a.jar -classpath b.jar",
        "--class-path a.jar --class-path=c.jar:b.jar",
        "-cp a.jar -Djava.class.path=b.jar",
        "-Djava.class.path=b.jar -cp a.jar",
    ] {
        project.java(options).ask(COPIES).boots();
    }
    project.java("-cp a.jar -jar app.jar").ask(COPIES).starts();
}

#[test]
fn words_after_the_main_class_belong_to_the_program() {
    let project = class_path_project();
    project.java("-cp app.jar app.Main -cp a.jar --add-modules nope @missing").ask(COPIES).starts();
    project.java("-jar app.jar --add-opens java.base/java.lang=ALL-UNNAMED -Xbogus").starts();
    project.java("-jar -Xmx64m --add-modules java.se app.jar").ask(COPIES).starts();
}

#[test]
fn module_options_repeat_or_replace() {
    let project = module_project(&["a; main a.Main", "b"]);
    project.jar("other/c.jar", Files::module("c"));
    project.java("-p other --module-path mods --add-modules a --add-modules=b,java.se").boots();
    project.java("--module-path=mods -p other --add-modules a").fails_with("Module a not found");
    project.java("--limit-modules java.sql --limit-modules=java.naming").boots();
    project.java("-p mods --module=a --add-modules nope").starts();
    project.java("-p mods --module a/a.Main -m b").starts();
    project.java("-p mods --add-modules a,,b,").on_every_jdk().agrees();
    project.java("-p mods --add-modules 'a, b'").on_every_jdk().agrees();
    project.java("-p :mods: --add-modules a").on_every_jdk().agrees();
}

#[test]
fn internal_module_properties_are_ignored() {
    let project = module_project(&["a"]);
    project.java("-Djdk.module.path=mods --add-modules a").on_every_jdk().fails_with("Module a not found");
    project.java("-p mods -Djdk.module.addmods.0=a -Djdk.module.limitmods=java.base").on_every_jdk().boots();
}

#[test]
fn removed_options_are_fatal() {
    let project = class_path_project();
    for (option, words) in [
        ("-Xbootclasspath/p:a.jar", "-Xbootclasspath/p is no longer a supported option"),
        ("-Xbootclasspath:a.jar", "-Xbootclasspath is no longer a supported option"),
        ("-Djava.ext.dirs=lib", "-Djava.ext.dirs=lib is not supported"),
        ("-Djava.endorsed.dirs=lib", "-Djava.endorsed.dirs=lib is not supported"),
    ] {
        project.java(&format!("{option} -jar app.jar")).fails_with(words);
    }
    project.java("-Djava.ext.dirs= -Djava.endorsed.dirs= -jar app.jar").starts();
    project.java("-Djava.security.manager -jar app.jar").on_releases(24..).fails_with("Security Manager");
    project.java("-Djava.security.manager=allow -jar app.jar").on_releases(17..).on_every_jdk().agrees();
    project.java("-Djava.security.manager=disallow -jar app.jar").on_releases(17..).starts();
}

#[test]
fn an_option_without_its_value_is_fatal() {
    let project = class_path_project();
    for option in ["-cp", "-p", "-m", "--add-modules", "--add-opens", "--patch-module", "--limit-modules"] {
        project.java(option).fails_with("requires");
    }
    for options in ["--add-modules=", "--module-path=", "-p ''", "--add-opens -jar app.jar", "--class-path="]
    {
        project.java(options).on_every_jdk().agrees();
    }
    project.java("-cp -Xmx64m app.Main").on_every_jdk().agrees();
}

#[test]
fn misspelt_options_are_fatal() {
    let project = class_path_project();
    for option in [
        "--add-module=java.sql",
        "-add-opens=java.base/java.lang=ALL-UNNAMED",
        "'--add-opens java.base/java.lang=ALL-UNNAMED'",
        "-cp=a.jar",
        "--classpath a.jar",
    ] {
        project.java(&format!("{option} -jar app.jar")).fails_with("Unrecognized option");
    }
    project.java("-p=mods -jar app.jar").showing_secrets().fails_with("Unrecognized option");
}

#[test]
fn options_that_do_not_bear_on_loading_pass() {
    let options = "-server -ea -da:a... -Xmx64m -Xss1m -Dx -Dy= -Dz=a=b -XX:+HeapDumpOnOutOfMemoryError";
    class_path_project().java(&format!("{options} -jar app.jar")).on_every_jdk().starts();
}

#[test]
fn newer_options_are_refused_by_older_releases() {
    let project = class_path_project();
    for option in ["--enable-preview", "--enable-native-access=ALL-UNNAMED,nope", "--disable-@files"] {
        project.java(&format!("{option} -jar app.jar")).on_every_jdk().agrees();
    }
}
