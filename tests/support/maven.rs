//! Real libraries, from Maven's repository.

use std::path::{Path, PathBuf};

use super::process::{command, run};

/// A directory with these artifacts (`group:name:version`) and what they need at run time. It is kept for later runs.
pub fn libraries(artifacts: &[&str]) -> PathBuf {
    let name = artifacts
        .iter()
        .map(|one| one.split_once(':').unwrap().1.replace(':', "-"))
        .collect::<Vec<_>>()
        .join("+");
    let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join("maven").join(name);
    if !kept.exists() {
        std::fs::create_dir_all(kept.parent().unwrap()).unwrap();
        let scratch = tempfile::tempdir_in(kept.parent().unwrap()).unwrap();
        std::fs::write(scratch.path().join("pom.xml"), pom(artifacts, "")).unwrap();
        let goal = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies";
        mvn(scratch.path(), &[goal, "-DincludeScope=runtime", "-DoutputDirectory=lib"]);
        // Another test may have been quicker.
        let _ = std::fs::rename(scratch.path().join("lib"), &kept);
    }
    kept
}

/// The top directory of an archive (`group:name:version:type`), unpacked. It is kept for later runs.
pub fn distribution(artifact: &str) -> PathBuf {
    let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join("maven").join(artifact.replace(':', "-"));
    if !kept.exists() {
        std::fs::create_dir_all(kept.parent().unwrap()).unwrap();
        let scratch = tempfile::tempdir_in(kept.parent().unwrap()).unwrap();
        std::fs::write(scratch.path().join("pom.xml"), pom(&[], "")).unwrap();
        let goal = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:unpack";
        mvn(scratch.path(), &[goal, &format!("-Dartifact={artifact}"), "-DoutputDirectory=out"]);
        let top = scratch.path().join("out").read_dir().unwrap().next().unwrap().unwrap();
        let _ = std::fs::rename(top.path(), &kept);
    }
    kept
}

/// The POM of `test:app:1` with these dependencies, and any more elements.
pub fn pom(artifacts: &[&str], more: &str) -> String {
    let dependency = |artifact: &&str| {
        let [group, name, version] = artifact.split(':').collect::<Vec<_>>()[..] else {
            panic!("{artifact}")
        };
        format!(
            "<dependency><groupId>{group}</groupId><artifactId>{name}</artifactId><version>{version}</version></dependency>"
        )
    };
    let dependencies: String = artifacts.iter().map(dependency).collect();
    format!(
        "<project><modelVersion>4.0.0</modelVersion><groupId>test</groupId><artifactId>app</artifactId><version>1</version>\
         <dependencies>{dependencies}</dependencies>{more}</project>"
    )
}

/// Runs Maven on its own JDK, which has the certificates of this machine.
pub fn mvn(directory: &Path, arguments: &[&str]) {
    run(command("mvn")
        .current_dir(directory)
        .env_remove("JAVA_HOME")
        .args(["--batch-mode", "--quiet"])
        .args(arguments))
    .succeeded();
}
