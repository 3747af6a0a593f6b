//! Programs that run have no error.

use crate::judging::{judge, link, with_severity};
use crate::support::{Project, newest_jdk, run};

fn maven_home() -> std::path::PathBuf {
    let mvn = which::which("mvn").expect("scripts/test installs Maven").canonicalize().unwrap();
    mvn.ancestors().nth(2).unwrap().into()
}

/// The runtime's own code is taken to be sound, so its modules are linked as patches of themselves.
#[test]
fn javac_links_without_a_warning() {
    let (project, jdk) = (Project::new(), newest_jdk());
    let mut extract = crate::support::bootlayer();
    extract.args(["image", "extract", "--include", "glob:/jdk.compiler/**,glob:/java.net.http/**", "--dir"]);
    run(extract.arg(project.root()).arg(jdk.home.join("lib/modules"))).succeeded();
    let patches = "--patch-module jdk.compiler=jdk.compiler --patch-module java.net.http=java.net.http --add-modules java.net.http";
    let verdict =
        judge(&project.java(&format!("{patches} -m jdk.compiler/com.sun.tools.javac.Main -version")), jdk);
    verdict.run.succeeded();
    assert!(verdict.report["classes"].as_u64() > Some(1500));
    assert_eq!(with_severity(&verdict.report, "warning"), Vec::<&serde_json::Value>::new());
}

#[test]
fn maven_has_no_error_and_the_report_is_the_same_on_any_number_of_threads() {
    let (project, home) = (Project::new(), maven_home().display().to_string());
    let line = format!(
        "-cp '{home}/lib/*:{home}/boot/*' -Dmaven.multiModuleProjectDirectory=. org.apache.maven.cli.MavenCli --version"
    );
    let verdict = judge(&project.java(&line), newest_jdk());
    verdict.run.succeeded();
    assert_eq!(link(&project.java(&line).env("RAYON_NUM_THREADS", "7"), newest_jdk(), &[]), verdict.report);
}

#[test]
fn guava_does_not_break_itself() {
    let lib = maven_home().join("lib");
    let mut names = lib.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let guava = lib.join(names.find(|name| name.starts_with("guava") && name.ends_with(".jar")).unwrap());
    let project = Project::new();
    let report = link(&project.java(&format!("-cp '{}'", guava.display())), newest_jdk(), &[]);
    assert!(report["classes"].as_u64() > Some(1000));
    assert!(!report["findings"].to_string().contains("AbstractMethodError"));
}
