//! The Gradle plugin.

use std::path::PathBuf;

use crate::support::maven::libraries;
use crate::support::shop::{self, DATABIND, OLD_CORE};
use crate::support::{Files, Project, run};
use crate::{VERSION, assert_says, dist, printed};

/// Gradle runs offline here, on a repository of real jars under POMs with just their dependencies.
fn publish(project: &Project, artifact: &str, needs: &[&str]) {
    let [group, name, version] = artifact.split(':').collect::<Vec<_>>()[..] else { panic!("{artifact}") };
    let path = format!("repository/{}/{name}/{version}/{name}-{version}", group.replace('.', "/"));
    let jar: PathBuf = libraries(&[artifact]).join(format!("{name}-{version}.jar"));
    let coordinates =
        format!("<groupId>{group}</groupId><artifactId>{name}</artifactId><version>{version}</version>");
    let pom = crate::support::maven::pom(needs, "")
        .replace("<groupId>test</groupId><artifactId>app</artifactId><version>1</version>", &coordinates);
    project.write(&format!("{path}.pom"), pom).write(&format!("{path}.jar"), std::fs::read(jar).unwrap());
}

#[test]
#[ignore = "needs scripts/dist and Gradle"]
fn it_is_part_of_check_and_the_printed_constraint_mends_the_build() {
    let (project, annotations) = (shop::project(), "com.fasterxml.jackson.core:jackson-annotations:2.18.2");
    [annotations, shop::SOUND_CORE, OLD_CORE].iter().for_each(|artifact| publish(&project, artifact, &[]));
    publish(&project, DATABIND, &[annotations, shop::SOUND_CORE]);
    let settings = format!(
        "pluginManagement {{ repositories {{ maven {{ url = 'file://{}/maven' }} }} }}\ninclude 'util'",
        dist().display()
    );
    let build = format!(
        "plugins {{ id 'application'; id 'bootlayer' version '{VERSION}' }}\nrepositories {{ maven {{ url = file('repository') }} }}\n\
         application {{ mainClass = 'shop.Main' }}\ndependencies {{ implementation '{DATABIND}'; implementation project(':util') }}\n"
    );
    let pinned = format!("{build}dependencies {{ constraints {{ implementation '{OLD_CORE}!!' }} }}");
    project
        .write("settings.gradle", settings)
        .write("build.gradle", &pinned)
        .write("util/build.gradle", "plugins { id 'java-library'; id 'bootlayer' }")
        .write("util/src/main/java/module-info.java", "module util {}")
        .write("util/src/main/java/util/A.java", "package util; public class A {}")
        .dir("util/src/main/resources", Files::new().file("a.txt", ""));
    let gradle = |tasks: &str| {
        run(shop::gradle(&project)
            .args(["--configuration-cache", "--warning-mode=fail"])
            .args(tasks.split(' ')))
    };

    let broken = gradle("check");
    assert_says(&broken, false, &["was chosen over 2.18.2, which jackson-databind asks for", "link.html"]);
    assert_says(&gradle("check"), false, &["Reusing configuration cache", "brings no new fault"]);
    assert_says(&gradle("run"), false, &["java.lang.No"]);

    project.write("build.gradle", build + printed(&broken, "dependencies {"));
    assert_says(&gradle("check run bootlayerLinkTests"), true, &["[1]", ":util:bootlayerCheck"]);
    assert!(project.path("build/reports/bootlayer/bootlayerLink/link.sarif").exists());
    assert_says(&gradle("check"), true, &[":bootlayerLink UP-TO-DATE", ":bootlayerCheck UP-TO-DATE"]);
    project.write("bootlayer.toml", "release = 11");
    assert_says(&gradle("check"), false, &["class-version-too-new"]);
}
