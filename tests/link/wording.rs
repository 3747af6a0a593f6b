//! The layout of a text report.

use crate::support::{Project, newest_jdk};

#[test]
fn the_verdict_comes_first_and_last_and_lines_fit() {
    let (project, jdk) = (Project::new(), newest_jdk());
    let uses = String::from_iter((0..12).map(|n| format!("if (a.length == {n}) new gone{n}.Thing();")));
    for n in 0..12 {
        project.write(&format!("gone/{n}/Thing.java"), format!("package gone{n}; public class Thing {{}}"));
    }
    let members =
        format!("static void use(String[] a) {{ {uses} }} void unused() {{ System.runFinalization(); }}");
    project.write(
        "Main.java",
        format!("public class Main {{ public static void main(String[] a) {{ use(a); }} {members} }}"),
    );
    project.build("javac -d lib gone/**\njavac -nowarn -cp lib -d out Main.java");
    let report = project.java("-cp out Main").run_bootlayer(jdk, &["link"]).stdout;
    let (first, last) = (report.lines().next().unwrap(), report.lines().last().unwrap());
    assert!(first == last && first.contains("and can fail later: 12 warnings"), "{report}");
    assert_eq!(report.matches("\nwarning[library-missing]: no jar has gone").count(), 12);
    assert!(
        report.contains("Main.use(Main.java:1) in out\n        called from Main.main\n")
            && !report.contains("note[")
    );
    let narrow =
        project.java("-cp out Main").env("COLUMNS", "50").run_bootlayer(jdk, &["link", "--notes"]).stdout;
    assert!(narrow.lines().all(|line| line.chars().count() <= 50), "{narrow}");
    assert!(project.java("-cp out Main").run_bootlayer(jdk, &["check"]).says("Only the start was checked"));
}
