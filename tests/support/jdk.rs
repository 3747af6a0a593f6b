//! The JDKs that judge the tests.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::process::{command, run};

/// An installed JDK, or a runtime image linked from one.
#[derive(Clone, Debug)]
pub struct Jdk {
    pub home: PathBuf,
    /// The feature release: 8, 9, 11...
    pub release: u16,
}

impl Jdk {
    /// Asks the JVM for its release, since some JDKs have no `release` file.
    pub fn at(home: &Path) -> Self {
        let version = property(&home.join("bin/java"), "java.specification.version");
        let release = version.trim_start_matches("1.").parse().expect("a feature release");
        Self { home: home.canonicalize().expect("a JDK's home"), release }
    }

    /// The path of a program such as `java` or `jimage`.
    pub fn tool(&self, name: &str) -> PathBuf {
        self.home.join("bin").join(name).with_extension(env::consts::EXE_EXTENSION)
    }

    /// Since JDK 24, a build without `jmods` may link from its own image (JEP 493).
    pub fn can_link(&self) -> bool {
        self.home.join("jmods").exists()
            || self.release >= 24
                && run(command(self.tool("jlink")).arg("--help")).says("Linking from run-time image enabled")
    }

    pub fn is_modular(&self) -> bool {
        self.release >= 9
    }
}

/// Every JDK under test, oldest first: `BOOTLAYER_TEST_JDKS`, else `JAVA_HOME`, else `java` on `PATH`.
pub fn jdks() -> &'static [Jdk] {
    static JDKS: LazyLock<Vec<Jdk>> = LazyLock::new(|| {
        let listed =
            ["BOOTLAYER_TEST_JDKS", "JAVA_HOME"].iter().filter_map(env::var_os).find(|v| !v.is_empty());
        let homes = listed.map_or_else(|| vec![home_on_path()], |list| env::split_paths(&list).collect());
        let mut jdks: Vec<Jdk> = homes.iter().map(|home| Jdk::at(home)).collect();
        jdks.sort_by_key(|jdk| jdk.release);
        jdks
    });
    &JDKS
}

/// The JDKs of release 9 and later, oldest first. There is at least one.
pub fn modular_jdks() -> &'static [Jdk] {
    let first = jdks().iter().position(Jdk::is_modular);
    &jdks()[first.expect("the tests need a JDK 9 or later: set BOOTLAYER_TEST_JDKS, or run scripts/test")..]
}

/// The JDK that compiles the fixtures.
pub fn newest_jdk() -> &'static Jdk {
    modular_jdks().last().expect("there is at least one")
}

/// The newest JDK that can link an image.
pub fn jlink_jdk() -> &'static Jdk {
    modular_jdks().iter().rfind(|jdk| jdk.can_link()).expect("a JDK whose jlink works")
}

fn home_on_path() -> PathBuf {
    let java =
        which::which("java").expect("no JDK: set BOOTLAYER_TEST_JDKS or JAVA_HOME, or run scripts/test");
    let home = PathBuf::from(property(&java, "java.home"));
    if home.ends_with("jre") { home.join("..") } else { home }
}

fn property(java: &Path, key: &str) -> String {
    let settings = run(command(java).args(["-XshowSettings:properties", "-version"])).stderr;
    let value = settings.lines().find_map(|line| line.trim().strip_prefix(key)?.strip_prefix(" = "));
    value.unwrap_or_else(|| panic!("{} does not give {key}:\n{settings}", java.display())).to_owned()
}
