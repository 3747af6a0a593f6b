//! The Maven plugin.

use std::path::PathBuf;
use std::sync::Once;

use crate::support::maven::{distribution, pom};
use crate::support::process::command;
use crate::support::shop::{self, COMPILER, DATABIND, OLD_CORE};
use crate::support::{Output, Project, jdks, run};
use crate::{VERSION, assert_says, dist, printed};

const EXEC: &str = "org.codehaus.mojo:exec-maven-plugin:3.5.0:java";

fn with_plugin(configuration: &str, others: &str) -> String {
    format!(
        "<pluginRepositories><pluginRepository><id>dist</id><url>file://{}/maven</url></pluginRepository></pluginRepositories>\
         <build><plugins>{COMPILER}{others}<plugin><groupId>bootlayer</groupId><artifactId>bootlayer-maven-plugin</artifactId><version>{VERSION}</version>\
         <executions><execution><goals><goal>link</goal><goal>check</goal></goals></execution></executions>{configuration}</plugin></plugins></build>",
        dist().display()
    )
}

fn mvn_at(program: PathBuf, project: &Project, arguments: &str) -> Output {
    static FRESH: Once = Once::new();
    // Maven never fetches a release twice.
    FRESH.call_once(|| {
        _ = std::fs::remove_dir_all(std::env::home_dir().unwrap().join(".m2/repository/bootlayer"))
    });
    run(command(program).current_dir(project.root()).arg("--batch-mode").args(arguments.split(' ')))
}

fn mvn(project: &Project, arguments: &str) -> Output {
    mvn_at("mvn".into(), project, arguments)
}

fn managing(dependency: &str) -> String {
    format!("<dependencyManagement><dependencies>{dependency}</dependencies></dependencyManagement>")
}

fn with_main(project: &Project, statement: &str) {
    let main = format!(
        "package shop; public class Main {{ public static void main(String[] args) throws Exception {{ System.out.println({statement}); }} }}"
    );
    project.write("src/main/java/shop/Main.java", main);
}

#[test]
#[ignore = "needs scripts/dist"]
fn a_sound_project_passes_and_a_version_in_the_pom_is_blamed() {
    let project = shop::project();
    project.write("pom.xml", pom(&[DATABIND], &with_plugin("", "")));
    assert_says(
        &mvn(&project, "verify"),
        true,
        &["no call that was followed fails to link", "Only the start was checked"],
    );
    assert!(
        ["link.html", "link.sarif", "check.html"]
            .iter()
            .all(|name| project.path("target/bootlayer").join(name).exists())
    );

    project.write("pom.xml", pom(&[OLD_CORE, DATABIND], &with_plugin("", "")));
    let older = ["3.8.9", "3.9.16"].map(|version| {
        distribution(&format!("org.apache.maven:apache-maven:{version}:tar.gz:bin")).join("bin/mvn")
    });
    for program in older.into_iter().chain(["mvn".into()]) {
        let broken = mvn_at(program, &project, "verify");
        assert_says(
            &broken,
            false,
            &["jackson-core 2.13.5, from your POM, was chosen over 2.18.2, which jackson-databind asks for"],
        );
        assert!(
            printed(&broken, "<dependency>")
                .contains("<artifactId>jackson-core</artifactId><version>2.18.2</version>")
        );
    }
    assert_says(&mvn(&project, "verify -Dbootlayer.skip"), true, &["Skipped"]);
    project.write("bootlayer.toml", "allow = [\"library-mismatch\"]");
    assert_says(&mvn(&project, "verify"), true, &["1 allowed"]);
}

#[test]
#[ignore = "needs scripts/dist"]
fn the_printed_entry_mends_what_mediation_broke() {
    for (artifacts, statement) in [
        (
            ["com.fasterxml.jackson.jr:jackson-jr-objects:2.13.5", DATABIND],
            "new com.fasterxml.jackson.databind.ObjectMapper().readTree(\"[1]\")",
        ),
        (
            ["org.reflections:reflections:0.9.10", "com.google.inject:guice:5.1.0"],
            "com.google.inject.Guice.createInjector()",
        ),
        (
            ["org.apache.hbase:hbase-protocol:1.2.6", "com.google.protobuf:protobuf-java-util:3.25.5"],
            "com.google.protobuf.util.JsonFormat.parser()",
        ),
    ] {
        let project = Project::new();
        with_main(&project, statement);
        project.write("pom.xml", pom(&artifacts, &with_plugin("", "")));
        let broken = mvn(&project, "verify");
        let start = format!("{EXEC} -Dexec.mainClass=shop.Main");
        assert_says(&mvn(&project, &start), false, &["java.lang.No"]);
        project.write(
            "pom.xml",
            pom(&artifacts, &(managing(printed(&broken, "<dependency>")) + &with_plugin("", ""))),
        );
        assert_says(&mvn(&project, &format!("verify {start}")), true, &[]);
    }
}

#[test]
#[ignore = "needs scripts/dist"]
fn an_excluded_library_is_named_and_the_toolchain_is_the_runtime() {
    let project = shop::project();
    let excluding = "<exclusions><exclusion><groupId>*</groupId><artifactId>jackson-annotations</artifactId></exclusion></exclusions></dependency>";
    let toolchain = "<plugin><artifactId>maven-toolchains-plugin</artifactId><version>3.2.0</version><executions><execution><goals><goal>toolchain</goal></goals>\
        </execution></executions><configuration><toolchains><jdk/></toolchains></configuration></plugin>";
    let jdk = jdks().last().unwrap();
    let home = format!(
        "<toolchains><toolchain><type>jdk</type><configuration><jdkHome>{}</jdkHome></configuration></toolchain></toolchains>",
        jdk.home.display()
    );
    project.write("toolchains.xml", home).write("bootlayer.toml", "deny = \"warnings\"");
    project.write(
        "pom.xml",
        pom(&[DATABIND], &with_plugin("", toolchain)).replacen("</dependency>", excluding, 1),
    );
    let expected = ["jackson-annotations:2.18.2, which is excluded", &format!("on JDK {}", jdk.release)];
    assert_says(&mvn(&project, "verify --toolchains toolchains.xml"), false, &expected);
}

#[test]
#[ignore = "needs scripts/dist"]
fn modules_with_white_box_tests_pass_in_a_parallel_reactor() {
    let project = Project::new();
    let surefire = "<plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.2</version></plugin>";
    let module = |name: &str, artifacts: &[&str]| {
        let text = pom(artifacts, &with_plugin("", surefire))
            .replace("<artifactId>app<", &format!("<artifactId>{name}<"));
        project.write(
            &format!("{name}/pom.xml"),
            text.replace("<version>5.11.4</version>", "<version>5.11.4</version><scope>test</scope>"),
        );
    };
    module("core", &[DATABIND, "org.junit.jupiter:junit-jupiter:5.11.4"]);
    module("shop", &["test:core:1"]);
    module("other", &[]);
    project
        .write("pom.xml", pom(&[], &format!("<packaging>pom</packaging><modules><module>core</module><module>shop</module><module>other</module></modules>{}", with_plugin("", ""))))
        .write("core/src/main/java/module-info.java", "module core { requires com.fasterxml.jackson.databind; exports core; }")
        .write("core/src/main/resources/core.txt", "")
        .write("core/src/main/java/core/Json.java", "package core; public class Json { public static Object mapper() { return new com.fasterxml.jackson.databind.ObjectMapper(); } static void inner() {} }")
        .write("core/src/test/java/core/JsonTest.java", "package core; class JsonTest { @org.junit.jupiter.api.Test void inner() { Json.inner(); org.junit.jupiter.api.Assertions.assertNotNull(Json.mapper()); } }")
        .write("shop/src/main/java/module-info.java", "module shop { requires core; }")
        .write("shop/src/main/java/shop/Main.java", "package shop; public class Main { public static void main(String[] args) { core.Json.mapper(); } }")
        .write("other/src/main/java/other/A.java", "package other; public class A {}")
        .write("bootlayer.toml", "deny = \"warnings\"\nverbose = true");
    assert_says(
        &mvn(&project, "verify --threads 2"),
        true,
        &["Tests run: 1, Failures: 0", "-m shop/shop.Main", "no classes of its own"],
    );
    assert_says(
        &mvn(&project, "verify -Dbootlayer.scope=test"),
        true,
        &["--patch-module=core=", "--add-reads=core=ALL-UNNAMED"],
    );
}
