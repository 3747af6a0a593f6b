//! White-box tests with JUnit 5, an extension, Mockito and Jackson come to pass through `link` and `explain` alone.

use crate::judging::{explain, link};
use crate::support::{Launch, Project, maven, newest_jdk};

const LIBRARIES: [&str; 4] = [
    "org.junit.platform:junit-platform-console:1.14.4",
    "org.junit.jupiter:junit-jupiter:5.14.4",
    "org.mockito:mockito-junit-jupiter:5.20.0",
    "com.fasterxml.jackson.core:jackson-databind:2.19.0",
];

#[test]
fn a_launch_that_passes_nothing_comes_to_pass_all() {
    let (project, jdk) = (Project::new(), newest_jdk());
    project
        .link("lib", maven::libraries(&LIBRARIES))
        .link("src", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/link/shop"));
    let jars = std::fs::read_dir(project.path("lib"))
        .unwrap()
        .map(|jar| format!("lib/{}", jar.unwrap().file_name().display()));
    let jars = Vec::from_iter(jars);
    project.build(&format!(
        "javac -p lib -d classes src/main/**\njavac -cp classes:{} -d tests src/test/**",
        jars.join(":")
    ));
    let jackson = Vec::from_iter(jars.iter().filter(|jar| jar.contains("jackson")).cloned()).join(":");
    for start in [
        "-p classes:lib -m org.junit.platform.console".to_owned(),
        format!("-p classes:{jackson} -cp lib/* org.junit.platform.console.ConsoleLauncher"),
    ] {
        let line = format!(
            "--add-modules shop --patch-module shop=tests {start} execute --select-class shop.core.TillTest"
        );
        let fixed = |report: serde_json::Value| {
            Launch::new(
                &project,
                serde_json::from_value(report["fixed_args"].clone()).unwrap_or_else(|_| panic!("{report:#}")),
            )
        };
        let mut launch = fixed(link(&project.java(&line), jdk, &["--print-args"]));
        let mut run = launch.run_java(jdk, &[]);
        for _ in 0..3 {
            if run.status != Some(0) {
                launch = fixed(explain(&launch, jdk, &run.stdout));
                run = launch.run_java(jdk, &[]);
            }
        }
        assert!(run.says(" 7 tests successful"), "{run}");
    }
}
