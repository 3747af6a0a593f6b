//! What a report shows and hides, its formats, and the options that move the line.

use crate::judge::project;
use crate::support::{Files, Output, Project, newest_jdk};

fn check(project: &Project, options: &str, line: &str) -> Output {
    project.bootlayer(&format!("check --jdk '{}' {options} -- {line}", newest_jdk().home.display()))
}

#[test]
fn text_points_into_the_argfile() {
    let project = project();
    project
        .dir("build/classes", Files::classes("app.Main"))
        .write("test.args", "-p\nmods\n\n--patch-module app=build\n-m app");
    let expected = "\
error[patch-wrong-root]: the patch for `app` replaces nothing
 --> test.args:4
  |
4 | --patch-module app=build
  |                    ^^^^^ classes/app/Main.class declares app.Main
  = fix: --patch-module app=build/classes
";
    let output = check(&project, "", "@test.args");
    assert!(output.stdout.contains(expected), "{output:?}");
}

#[test]
fn no_report_holds_a_secret() {
    let project = project();
    project.write("args", "-Dkey=SECRET -cp main:gone -Dkey=SECRET2 Main SECRET");
    let lines = [
        "-Dkey=SECRET -agentlib:x=SECRET -cp main:gone Main --password SECRET -Dlate=SECRET",
        "@args",
        "-Dkey=a SECRET -cp main Main",
        "'-Xmx1g -Dkey=SECRET' -cp main Main",
        "-javaagent:gone.jar=SECRET -cp main Main",
        "--Dkey=SECRET -dkey=SECRET -cp main Main",
        "Dkey=SECRET -cp main Main",
    ];
    for line in lines {
        for options in ["", "--verbose", "--format sarif"] {
            let output = check(&project, options, line);
            assert!(output.status != Some(2) && !output.says("SECRET"), "{line}: {output:?}");
        }
        let report = check(&project, "--format json", line).json();
        assert!(!report.to_string().contains("SECRET"), "{line}: {report:#}");
    }
    assert!(check(&project, "", "@args").says("  + -cp main\n"));
    assert!(
        check(&project, "--print-args", "@args")
            .says("java -Dkey=SECRET -cp main -Dkey=SECRET2 Main SECRET\n")
    );
}

#[test]
fn the_line_to_paste_is_quoted_and_names_stay_text() {
    let project = project();
    project.jar("it's $here/a.jar", Files::classes("a.A"));
    let output = check(&project, "", "-cp \"main:it's $here/*:\u{1b}[2Jgone\" Main");
    assert!(output.says("java -cp 'main:it'\\''s $here/*' Main\n") && !output.says("\u{1b}"), "{output:?}");
}

#[test]
fn deny_allow_and_the_baseline_move_the_line() {
    let project = project();
    let status = |options: &str, path: &str| check(&project, options, &format!("-cp {path} Main")).status;
    assert_eq!(status("", "main:gone"), Some(0));
    assert_eq!(status("--deny warnings", "main:gone"), Some(1));
    assert_eq!(status("--deny warnings --allow path-not-found", "main:gone"), Some(0));
    assert_eq!(status("--deny warnings --allow path-not-found=gone", "main:gone"), Some(0));
    assert_eq!(status("--deny warnings --allow path-not-found=gone", "main:gone:absent"), Some(1));
    assert_eq!(status("--allow path-not-fuond", "main"), Some(2));
    assert_eq!(status("--write-baseline base.json", "main:gone"), Some(0));
    assert_eq!(status("--deny warnings --baseline base.json", "main:gone"), Some(0));
    assert_eq!(status("--deny warnings --baseline base.json", "main:gone:absent"), Some(1));
    // The same finding now keeps the JVM from starting.
    assert_eq!(status("--baseline base.json", "gone"), Some(1));
}

#[test]
fn a_baseline_is_never_written_over_another_file_and_states_its_format() {
    let project = project();
    project.write("pom.xml", "<project/>").write("later.json", r#"{"bootlayer-baseline": 3}"#);
    project.write(
        "saved.json",
        "\u{feff}{\"bootlayer-baseline\": 1,\r\n\"findings\": {\"path-not-found\": [\"gone\"]}}\r\n",
    );
    assert!(check(&project, "--write-baseline pom.xml", "-cp main Main").says("pom.xml is not a baseline"));
    assert_eq!(std::fs::read(project.path("pom.xml")).unwrap(), b"<project/>");
    assert!(check(&project, "--baseline later.json", "-cp main Main").says("needs a newer bootlayer"));
    check(&project, "--baseline saved.json --deny warnings", "-cp main:gone Main").succeeded();
}

#[test]
fn sarif_has_a_rule_and_a_place_for_each_result() {
    let project = project();
    project.write("my args", "-cp\nmain:gone\nMain");
    let log = check(&project, "--format sarif", "'@my args'").json();
    let (run, result) = (&log["runs"][0], &log["runs"][0]["results"][0]);
    assert_eq!((&log["version"], &result["level"]), (&"2.1.0".into(), &"warning".into()));
    assert_eq!(run["tool"]["driver"]["rules"][0]["id"], result["ruleId"]);
    let place = &result["locations"][0]["physicalLocation"];
    assert_eq!(
        (&place["artifactLocation"]["uri"], &place["region"]["startLine"]),
        (&"my%20args".into(), &2.into())
    );
}

#[test]
fn the_docs_list_every_code_and_no_other() {
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/findings.md")).unwrap();
    let rows = page.lines().filter_map(|line| line.strip_prefix("| `")?.split_once("` |"));
    let mut documented: Vec<&str> = rows.map(|(code, _)| code).collect();
    let mut codes: Vec<&str> = bootlayer::finding::code::all().map(|code| code.name).collect();
    documented.sort_unstable();
    codes.sort_unstable();
    assert_eq!(documented, codes);
}
