//! Jars that others built: Maven's own, or those in the directory that `BOOTLAYER_TEST_JARS` names.

use std::env;
use std::fs::File;
use std::path::PathBuf;

use zip::ZipArchive;

use crate::support::process::command;
use crate::support::{Project, newest_jdk, run, setting};

fn directory() -> PathBuf {
    env::var_os("BOOTLAYER_TEST_JARS").map(PathBuf::from).unwrap_or_else(|| {
        let about =
            run(command("mvn").args(["--batch-mode", "--version"]).env("JAVA_HOME", &newest_jdk().home));
        let home = about.stdout.lines().find_map(|line| line.strip_prefix("Maven home: "));
        PathBuf::from(home.unwrap_or_else(|| panic!("mvn does not name its home: {about}"))).join("lib")
    })
}

/// A project whose `lib` is that directory, and a seeded sample of the classes in it.
fn project_and_classes() -> (Project, String) {
    let project = Project::new();
    project.link("lib", directory().canonicalize().unwrap());
    let mut classes = Vec::new();
    for file in project.path("lib").read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if file.extension().is_some_and(|extension| extension == "jar") && file.is_file() {
            let jar = ZipArchive::new(File::open(file).unwrap()).unwrap();
            let names = jar
                .file_names()
                .filter_map(|name| Some(name.unwrap().strip_suffix(".class")?.replace('/', ".")));
            classes.extend(names);
        }
    }
    assert!(!classes.is_empty(), "no classes in {}", project.path("lib").display());
    classes.sort();
    fastrand::Rng::with_seed(setting("BOOTLAYER_TEST_SEED", 1)).shuffle(&mut classes);
    classes.truncate(setting("BOOTLAYER_TEST_CLASSES", 1500) as usize);
    (project, classes.join(" "))
}

#[test]
fn on_the_class_path_and_the_module_path() {
    let (project, classes) = project_and_classes();
    project.java("-cp lib/*").ask(&classes).boots();
    project.java("--limit-modules java.base -cp lib/*").ask(&classes).boots();
    project.java("-p lib --add-modules ALL-MODULE-PATH").with_rival_faults().agrees();
    project.java("-p lib --validate-modules").on_every_jdk().prints_the_same();
}
