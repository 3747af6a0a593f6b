//! A small application on Jackson, as Maven and Gradle build it.

use std::path::PathBuf;
use std::process::Command;

use super::process::command;
use super::{Project, jdks};

pub const DATABIND: &str = "com.fasterxml.jackson.core:jackson-databind:2.18.2";
pub const SOUND_CORE: &str = "com.fasterxml.jackson.core:jackson-core:2.18.2";
/// Too old for that version of databind.
pub const OLD_CORE: &str = "com.fasterxml.jackson.core:jackson-core:2.13.5";

pub const COMPILER: &str = "<plugin><artifactId>maven-compiler-plugin</artifactId><version>3.16.0</version>\
    <configuration><release>17</release></configuration></plugin>";

/// A project whose main class is `shop.Main`.
pub fn project() -> Project {
    let project = Project::new();
    let main = r#"package shop;
        public class Main {
            public static void main(String[] args) throws Exception {
                System.out.println(new com.fasterxml.jackson.databind.ObjectMapper().readTree("[1]"));
            }
        }"#;
    project.write("src/main/java/shop/Main.java", main);
    project
}

/// The Gradle that `BOOTLAYER_TEST_GRADLE` names, with a home that is kept for later runs.
pub fn gradle(project: &Project) -> Command {
    let mut gradle =
        command(std::env::var_os("BOOTLAYER_TEST_GRADLE").expect("BOOTLAYER_TEST_GRADLE is not set"));
    let jdk = jdks().iter().find(|jdk| jdk.release >= 17).unwrap();
    gradle
        .env("JAVA_HOME", &jdk.home)
        .env("GRADLE_USER_HOME", PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("gradle"));
    gradle.current_dir(project.root()).args([
        "--offline",
        "--console=plain",
        "-Dorg.gradle.daemon.idletimeout=15000",
    ]);
    gradle
}
