//! Asks a real JVM what it made of a command line. The JVM's side is in `java/oracle`.

use std::collections::HashMap;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

use super::jdk::{Jdk, newest_jdk};
use super::launch::Launch;
use super::process::{Output, command, run};

/// What one JVM did.
pub struct Verdict {
    /// The result of `java --dry-run`. JDK 8 lacks that option, so there the program really runs.
    pub output: Output,
    /// `{"modules": [...], "classes": [...]}` in the shape of bootlayer's JSON, if the JVM came up.
    pub report: Option<Value>,
    /// The class files that the JVM's own log says it defined, by class name. JDK 8 has no such log.
    pub definitions: HashMap<String, Vec<Definition>>,
}

/// One class file that the JVM defined.
pub struct Definition {
    /// A path or URL, or words such as `shared objects file`.
    pub source: String,
    /// The CRC-32 of the bytes, which tells the copies in a multi-release jar apart.
    pub checksum: Option<u32>,
}

/// Runs the launch on `jdk` with the oracle inside.
pub fn consult(launch: &Launch, jdk: &Jdk) -> Verdict {
    let exchange = TempDir::new().unwrap();
    let file = |name| exchange.path().join(name);
    fs::write(file("classes"), launch.classes.join("\n")).unwrap();
    let mut options = vec![
        format!("-Xbootclasspath/a:{}", classes().display()),
        "-Djava.system.class.loader=oracle.Oracle".into(),
        format!("-Doracle.exchange={}", exchange.path().display()),
    ];
    if jdk.is_modular() {
        let log = format!("-Xlog:class+load=debug:file=\"{}\":none:filecount=0", file("log").display());
        options.extend([log, "--dry-run".into()]);
    }
    let output = launch.run_java(jdk, &options);
    assert!(!output.says("at oracle.Oracle.report"), "the oracle failed on {launch}: {output}");
    let report = fs::read(file("report")).ok().map(|json| serde_json::from_slice(&json).unwrap());
    let log = fs::read(file("log")).unwrap_or_default();
    Verdict { output, report, definitions: definitions(&String::from_utf8_lossy(&log)) }
}

/// Each class has a line `NAME source: SOURCE`, and then a line of details that may end in its checksum.
fn definitions(log: &str) -> HashMap<String, Vec<Definition>> {
    let mut found = HashMap::<_, Vec<_>>::new();
    for (line, details) in log.lines().zip(log.lines().skip(1)) {
        if let Some((name, source)) = line.split_once(" source: ") {
            let checksum =
                details.split_once(" checksum: ").map(|(_, hex)| u32::from_str_radix(hex, 16).unwrap());
            found
                .entry(name.trim().to_owned())
                .or_default()
                .push(Definition { source: source.into(), checksum });
        }
    }
    found
}

/// The directory of the compiled `java/oracle`, which is built once for each state of its sources.
pub fn classes() -> &'static Path {
    static CLASSES: LazyLock<PathBuf> = LazyLock::new(|| {
        let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/support/java/oracle");
        let mut sources: Vec<_> = directory.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
        sources.sort();
        let mut hasher = DefaultHasher::new();
        sources.iter().for_each(|source| fs::read(source).unwrap().hash(&mut hasher));
        let cache = Path::new(env!("CARGO_TARGET_TMPDIR"));
        let classes = cache.join(format!("oracle-{:016x}", hasher.finish()));
        if !classes.exists() {
            let fresh = TempDir::new_in(cache).unwrap();
            // Unlike --release 8, this lets the classes that only later JDKs load use the module API.
            let options = ["-source", "8", "-target", "8", "-Xlint:all,-options", "-Werror", "-d"];
            run(command(newest_jdk().tool("javac")).args(options).arg(fresh.path()).args(sources))
                .succeeded();
            let renamed = fs::rename(fresh.path(), &classes);
            assert!(classes.exists(), "neither this process nor another made {classes:?}: {renamed:?}");
        }
        classes
    });
    &CLASSES
}
