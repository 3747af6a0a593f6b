//! `@argfiles` and `-XX:VMOptionsFile`.

use crate::support::Files;
use crate::{COPIES, class_path_project};

/// Each text is an argfile of its own.
fn each_boots(texts: &[&str]) {
    let project = class_path_project();
    for name in ["with space.jar", "back\\slash.jar", "hash#.jar", "tab\t.jar", "it's.jar", "é.jar"] {
        project.jar(name, Files::classes("p.Same"));
    }
    for (number, text) in texts.iter().enumerate() {
        project.write(&format!("args{number}"), text);
        project.java(&format!("@args{number}")).ask(COPIES).boots();
    }
}

#[test]
fn white_space_separates() {
    each_boots(&["-cp\tb.jar:app.jar\x0capp.Main", "\r\n-cp\r\nb.jar\r\n", "-cp\rb.jar\r", "", "-cp é.jar"]);
}

#[test]
fn quotes_cover_any_part_of_a_word() {
    each_boots(&[
        "-cp \"with space.jar\":b.jar",
        "-cp with' 'space.jar",
        "-cp \"it's.jar\"",
        "-cp \"b.jar\n--add-modules java.se",
        "-cp 'b.jar",
        "-cp \"\" app.Main",
        "-cp with space.jar",
    ]);
}

#[test]
fn a_backslash_escapes_only_inside_quotes() {
    each_boots(&[
        r"-cp back\slash.jar",
        r#"-cp "back\\slash.jar""#,
        r#"-cp "back\slash.jar:\c.jar""#,
        r"-cp 'tab\t.jar'",
        "-cp \"b.jar:\\\n      c.jar:\\\r\n\ta.jar\"",
        "-cp b.jar:\\\n  c.jar",
    ]);
}

#[test]
fn a_comment_discards_the_unquoted_text_before_it() {
    each_boots(&[
        "# -cp a.jar\n-cp b.jar # -cp c.jar\n#",
        "-cp a.jar\n--class-path=b.jar#note\n",
        "-cp 'hash#.jar'",
        "-cp hash#.jar\nb.jar",
        "-cp \"b.jar:\"lost#note\nc.jar\n",
    ]);
}

#[test]
fn expansion_has_limits() {
    let project = class_path_project();
    project
        .write("path", "b.jar:app.jar")
        .write("nested", "-cp app.jar @path")
        .write("main", "app.Main @gone");
    project.write("option", "-cp").write("jar", "-jar app.jar").jar("@at.jar", Files::classes("p.Same"));
    project.java("-cp @path @main @gone").ask(COPIES).on_every_jdk().agrees();
    project.java("@option @path app.Main").ask(COPIES).starts();
    project.java("@jar @gone").on_every_jdk().agrees();
    project.java("@nested").showing_secrets().fails_with("Could not find or load main class @path");
    project.java("-cp @@at.jar").ask(COPIES).boots();
    project.java("-cp app.jar @").showing_secrets().agrees();
    project.java("--disable-@files -cp @at.jar").ask(COPIES).on_every_jdk().agrees();
}

#[test]
fn an_unreadable_argfile_is_fatal() {
    let project = class_path_project();
    project.dir("folder", Files::new()).write("bom", "\u{feff}-jar app.jar");
    project.java("@gone -jar app.jar").fails_with("could not open `gone'");
    project.java("@folder -jar app.jar").on_every_jdk().agrees();
    project.java("@bom").fails_with("Could not find or load main class");
}

#[test]
fn paths_in_an_argfile_are_relative_to_the_working_directory() {
    let project = class_path_project();
    project.write("sub/args", "-cp a.jar").jar("sub/a.jar", Files::classes("p.Same"));
    project.java("@sub/args").ask(COPIES).boots();
}

#[test]
fn a_vm_options_file_expands_in_place() {
    let project = class_path_project();
    project.write("vm", "--add-modules=java.se\n'-Djava.class.path=b.jar'\n-Xbootclasspath/a:c.jar");
    project.write("launcher", "-cp b.jar").write("nested", "-XX:VMOptionsFile=vm");
    project.java("-cp a.jar -XX:VMOptionsFile=vm").ask(COPIES).boots();
    project.java("-XX:VMOptionsFile=vm -cp a.jar").ask(COPIES).boots();
    project.java("-cp a.jar").env("JAVA_TOOL_OPTIONS", "-XX:VMOptionsFile=vm").ask(COPIES).boots();
    project.java("-XX:VMOptionsFile=launcher -jar app.jar").fails_with("Unrecognized option: -cp");
    project.java("-XX:VMOptionsFile=gone -jar app.jar").fails_with("Could not open options file");
    project.java("-XX:VMOptionsFile=nested -jar app.jar").fails_with("may not refer to a VM options file");
    project.java("-XX:VMOptionsFile=vm -XX:VMOptionsFile=vm -jar app.jar").fails_with("already specified");
}
