//! The JDKs under test, and a JVM of each that answers many questions in one run.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use bootlayer_modules::release::Release;

pub struct Jdk {
    pub home: PathBuf,
    pub release: Release,
    /// Where the sources under `java/` are compiled to.
    pub classes: PathBuf,
}

pub static JDKS: LazyLock<Vec<Jdk>> = LazyLock::new(|| homes().into_iter().map(Jdk::prepare).collect());

pub fn modular_jdks() -> impl Iterator<Item = &'static Jdk> {
    assert!(JDKS.iter().any(Jdk::is_modular), "these tests need JDK 9 or later");
    JDKS.iter().filter(|jdk| jdk.is_modular())
}

pub fn paths_in(variable: &str) -> Vec<PathBuf> {
    let list = env::var_os(variable).unwrap_or_default();
    env::split_paths(&list).filter_map(|path| std::path::absolute(path).ok()).collect()
}

fn homes() -> Vec<PathBuf> {
    let on_path = || {
        let java =
            paths_in("PATH").into_iter().find_map(|directory| directory.join("java").canonicalize().ok());
        vec![
            java.expect("no JDK: set BOOTLAYER_TEST_JDKS or JAVA_HOME")
                .ancestors()
                .nth(2)
                .unwrap()
                .to_owned(),
        ]
    };
    ["BOOTLAYER_TEST_JDKS", "JAVA_HOME"]
        .map(paths_in)
        .into_iter()
        .find(|homes| !homes.is_empty())
        .unwrap_or_else(on_path)
}

fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(
        output.status.success(),
        "{command:?}: {}: {}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8_lossy(&output.stdout).into_owned()
}

impl Jdk {
    fn prepare(home: PathBuf) -> Self {
        let classes = Path::new(env!("CARGO_TARGET_TMPDIR"))
            .join("classfile")
            .join(home.to_string_lossy().replace(['/', '\\', ':'], "_"));
        let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/classfile/java");
        let compile = |names: &[&str]| {
            let built = |name: &str| fs::read(classes.join(name)).ok() == fs::read(sources.join(name)).ok();
            if !names.iter().all(|name| built(name)) {
                let options =
                    ["-J-XX:TieredStopAtLevel=1", "-g", "-parameters", "-XDstringConcat=inline", "-d"];
                run(Command::new(home.join("bin/javac"))
                    .args(options)
                    .arg(&classes)
                    .args(names)
                    .current_dir(&sources));
                for name in names {
                    fs::copy(sources.join(name), classes.join(name)).unwrap();
                }
            }
        };
        fs::create_dir_all(&classes).unwrap();
        compile(&["Oracle.java", "Sample.java", "Flows.java", "base/Base.java"]);
        let (major, _) =
            bootlayer_modules::classfile::version(&fs::read(classes.join("Oracle.class")).unwrap()).unwrap();
        let release = Release(major - 44);
        if release.0 >= 9 {
            compile(&["ModuleOracle.java"]);
        }
        if release.0 >= 17 {
            compile(&["Modern.java"]);
        }
        Self { home, release, classes }
    }

    pub fn is_modular(&self) -> bool {
        self.release.0 >= 9
    }

    pub fn class(&self, name: &str) -> Vec<u8> {
        fs::read(self.classes.join(format!("{name}.class"))).unwrap()
    }

    /// Puts questions, each a text and some bytes, to a method of an oracle.
    pub fn ask(&self, method: &str, options: &[&str], questions: &[(String, Vec<u8>)]) -> Vec<String> {
        let parts = questions.iter().flat_map(|(text, bytes)| [text.as_bytes(), bytes]);
        let framed: Vec<u8> =
            parts.flat_map(|part| [&(part.len() as u32).to_be_bytes(), part].concat()).collect();
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, framed).unwrap();
        let mut java = Command::new(self.home.join("bin/java"));
        java.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]).args(options).current_dir(&self.classes);
        if self.is_modular() {
            java.arg("--add-opens=java.base/java.lang.invoke=ALL-UNNAMED");
        }
        let output = run(java.arg("-cp").arg(&self.classes).args(["Oracle", method]).arg(file.path()));
        let answers: Vec<_> = output.split_terminator("\u{E000}\n").map(str::to_owned).collect();
        assert_eq!(answers.len(), questions.len());
        answers
    }
}

/// Collects disagreements, so that one run shows them all.
#[derive(Default)]
pub struct Differences {
    compared: usize,
    found: Vec<String>,
}

impl Differences {
    pub fn compare(&mut self, jdk: &Jdk, case: &str, jvm: &str, ours: &str) {
        self.compared += 1;
        if jvm != ours {
            self.found.push(format!("JDK {} {case}\n   jvm: {jvm:?}\n  ours: {ours:?}", jdk.release));
        }
    }

    #[track_caller]
    pub fn assert_none(self) {
        println!("{} comparisons", self.compared);
        assert!(self.compared > 0);
        assert!(
            self.found.is_empty(),
            "{} of {} differ:\n{}",
            self.found.len(),
            self.compared,
            self.found.join("\n")
        );
    }
}
