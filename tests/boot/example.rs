//! The application in `examples/shop`.

use std::path::Path;

use crate::support::process::command;
use crate::support::{Project, newest_jdk, run};

const LAUNCH: &str = "@examples/shop/java.args";

fn shop() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shop"))
}

fn assert_prints_what_its_readme_shows(project: &Project) {
    let printed = project.java(LAUNCH).run_java(newest_jdk(), &[]).succeeded().stdout;
    let indented: String = printed.lines().map(|line| format!("    {line}\n")).collect();
    let readme = std::fs::read_to_string(shop().join("README.md")).unwrap();
    assert!(readme.contains(&format!("$ java {LAUNCH}\n{indented}\n")), "{printed}");
}

#[test]
fn the_committed_jars_run_and_bootlayer_agrees() {
    let project = Project::new();
    project.link("examples/shop", shop());
    assert_prints_what_its_readme_shows(&project);
    let classes = "shop.api.Coupon shop.print.Receipt shop.api.Tax shop.api.Discount shop.sale.TenPercentOff";
    project.java(LAUNCH).ask(classes).on_every_jdk().agrees();
}

#[test]
fn the_sources_build_the_same_program() {
    let project = Project::new();
    project.link("examples/shop/java.args", shop().join("java.args"));
    let mut build = command(shop().join("build"));
    run(build.arg(project.path("examples/shop")).env("JAVA_HOME", &newest_jdk().home)).succeeded();
    assert_prints_what_its_readme_shows(&project);
}
