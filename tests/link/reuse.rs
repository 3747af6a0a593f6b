//! A link that takes up the work of an earlier one gives just what a fresh link does.

use std::sync::Arc;

use bootlayer::launch::Invocation;
use bootlayer::link::{Cache, Linkage, Options, link};
use bootlayer::modules::runtime::Runtime;
use bootlayer::modules::source::Files;
use bootlayer::{Setup, Simulation};
use serde_json::{Value, json};

use crate::breakage::{SETTINGS, USES};
use crate::library::{self, BUILD_PROGRAMS, VERSIONS};
use crate::support::{Project, modular_jdks, setting};

/// Code whose fate is up to options, and not to the library.
const JDK_USES: [&str; 4] = [
    "new java.sql.Date(0);",
    "String.class.getDeclaredField(\"value\").setAccessible(true);",
    "Class.forName(\"lib.Tool\").getDeclaredMethod(\"use\");",
    "ServiceLoader.load(Shape.class);",
];
const OPTIONS: [&str; 6] = [
    "",
    "",
    "--add-opens java.base/java.lang=ALL-UNNAMED",
    "--limit-modules java.base",
    "--add-modules ALL-SYSTEM",
    "-Xbootclasspath/a:whole.jar",
];
/// The ways to put the programs and a version of the library together, with the layer file of each.
const PATHS: [(&str, &str); 9] = [
    ("-cp app.jar:@.jar", ""),
    ("-cp app.jar:@.jar", ""),
    ("-cp @.jar:whole.jar:app.jar", ""),
    ("-cp app.jar:whole.jar:@.jar", ""),
    ("-cp app.jar:@", ""),
    ("-cp app.jar -p open --add-modules lib --patch-module lib=@.jar", ""),
    ("-cp app.jar -p closed --add-modules lib --patch-module lib=@.jar", ""),
    ("-cp app.jar -p closed --add-modules lib --add-exports lib/lib=ALL-UNNAMED", ""),
    ("-cp app.jar:whole.jar", "[loaders.child]\npath = ['app.jar', '@.jar']\norder = 'child-first'"),
];

fn project() -> (Project, usize) {
    let (project, mut random) = (Project::new(), fastrand::Rng::with_seed(1));
    let uses: Vec<&str> = USES.iter().map(|(usage, _)| *usage).chain(JDK_USES).collect();
    for (index, usage) in uses.iter().enumerate() {
        let around = if index < USES.len() { SETTINGS[random.usize(..SETTINGS.len())].0 } else { "@" };
        let body = around.replace('#', "1").replace('@', &usage.replace('#', "0"));
        let next = format!("P{}.main(args);", (index + 1) % uses.len());
        library::program(&project, &format!("P{index}"), &(body + &next), "java.util.logging.Level level;");
    }
    let mut script = library::write(&project, |_| true) + BUILD_PROGRAMS;
    for name in VERSIONS.iter().map(|(version, _)| *version).chain(["app"]) {
        script += &format!("jar cf {name}.jar -C {name} .\n");
    }
    project.build(&script);
    for (directory, declaration) in [("open", "lib; exports lib"), ("closed", "lib")] {
        let mut files = crate::support::Files::new().descriptor(declaration);
        for class in std::fs::read_dir(project.path("whole/lib")).unwrap().map(Result::unwrap) {
            let name = format!("lib/{}", class.file_name().display());
            files = files.file(&name, std::fs::read(class.path()).unwrap());
        }
        project.jar(&format!("{directory}/lib.jar"), files);
    }
    (project, uses.len())
}

fn answer(simulation: &Simulation, linkage: &Linkage) -> Value {
    let findings: Vec<_> = linkage.findings.iter().map(|finding| finding.to_json(simulation)).collect();
    json!({"findings": findings, "modules": linkage.jdk_modules, "classes": linkage.classes})
}

#[test]
fn a_chain_of_changed_launches_has_the_findings_of_fresh_links() {
    let ((project, programs), seed) = (project(), setting("BOOTLAYER_TEST_SEED", 1));
    for jdk in modular_jdks() {
        let (runtime, files) = (Arc::new(Runtime::open(&jdk.home).unwrap()), Files::new(project.root()));
        let (cache, mut random) = (Cache::default(), fastrand::Rng::with_seed(seed + u64::from(jdk.release)));
        let (mut reused, mut scanned, mut path) = (0, 0, PATHS[0]);
        for step in 0..setting("BOOTLAYER_TEST_LAUNCHES", 150) {
            // A scan is reused only where it found nothing, so each breakage follows a whole library.
            let version = if step % 2 == 0 { "whole" } else { VERSIONS[random.usize(..VERSIONS.len())].0 };
            if random.u8(..3) == 0 {
                path = PATHS[random.usize(..PATHS.len())];
            }
            let main =
                if step % 32 < 28 { format!("app.P{}", random.usize(..programs)) } else { String::new() };
            let line =
                format!("{} {} {main}", OPTIONS[random.usize(..OPTIONS.len())], path.0.replace('@', version));
            project.write("layers.toml", path.1.replace('@', version));
            let setup = Setup::new(runtime.clone(), files.clone(), Invocation::new(line.split_whitespace()));
            let simulation =
                setup.with_layer_file(Some(&project.path("layers.toml")), None).unwrap().simulate();
            assert!(simulation.boots(), "{line}: {:?}", simulation.errors());

            let fresh = link(&simulation, Options::default()).unwrap();
            let again = link(&simulation, Options { cache: Some(&cache), ..Options::default() }).unwrap();
            let context = format!("JDK {}, step {step}: {line} {}", jdk.release, path.1);
            assert_eq!(answer(&simulation, &again), answer(&simulation, &fresh), "{context}");
            (reused, scanned) = (reused + again.reused, scanned + again.classes);
        }
        assert!(reused > scanned / 5, "only {reused} of {scanned} scans were reused");
    }
}
