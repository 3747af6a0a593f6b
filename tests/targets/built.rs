//! Artifacts that the real tools built, sound and broken, with the JVM as the judge.

use serde_json::json;

use crate::support::maven::{distribution, libraries, mvn, pom};
use crate::support::process::{command, words};
use crate::support::shop::{self, COMPILER, DATABIND, OLD_CORE, SOUND_CORE};
use crate::support::{Output, Project, jlink_jdk, newest_jdk, run};

fn plugin(coordinates: &str, goal: &str, configuration: &str) -> String {
    let [group, name, version] = coordinates.split(':').collect::<Vec<_>>()[..] else {
        panic!("{coordinates}")
    };
    format!(
        "<plugin><groupId>{group}</groupId><artifactId>{name}</artifactId><version>{version}</version><extensions>true</extensions>\
         <executions><execution><phase>package</phase><goals><goal>{goal}</goal></goals></execution></executions>\
         <configuration>{configuration}</configuration></plugin>"
    )
}

fn package(project: &Project, artifacts: &[&str], more: &str, plugins: &str) {
    project.write(
        "pom.xml",
        pom(artifacts, &format!("{more}<build><plugins>{COMPILER}{plugins}</plugins></build>")),
    );
    mvn(project.root(), &["package", "-Dmaven.test.skip"]);
}

fn start(project: &Project, line: &str) -> Output {
    let (line, jdk) = (words(&project.expand(line)), newest_jdk());
    let program = if line[0] == "java" { jdk.tool("java") } else { line[0].clone().into() };
    run(command(program).args(&line[1..]).current_dir(project.root()).env("JAVA_HOME", &jdk.home))
}

/// `build` makes the artifact with a version of jackson-core, runs it, and gives the targets that stand for it.
fn sound_and_broken(build: impl Fn(&Project, &str) -> (Output, Vec<&'static str>)) {
    for core in [SOUND_CORE, OLD_CORE] {
        let project = shop::project();
        let (theirs, targets) = build(&project, core);
        assert_eq!(theirs.says("[1]"), core == SOUND_CORE, "{theirs}");
        for target in targets {
            let ask = |words| {
                run(crate::support::process::bootlayer()
                    .current_dir(project.root())
                    .env("JAVA_HOME", &newest_jdk().home)
                    .args([words, target, "--format", "json"]))
            };
            ask("check").succeeded();
            let link = ask("link");
            let first = link.json()["findings"][0].clone();
            let is_blamed = first["severity"] != "note"
                && first["message"].as_str().is_some_and(|text| text.contains("jackson"));
            assert_eq!(is_blamed, core == OLD_CORE, "{target}: {first}");
            assert!(core == OLD_CORE || link.status == Some(0), "{target}: {link}");
        }
    }
}

#[test]
#[ignore = "slow: builds with Maven"]
fn spring_boot_and_appassembler() {
    sound_and_broken(|project, core| {
        let programs =
            "<programs><program><mainClass>shop.Main</mainClass><id>shop</id></program></programs>";
        let scripts = plugin("org.codehaus.mojo:appassembler-maven-plugin:2.1.0", "assemble", programs);
        let boot = plugin("org.springframework.boot:spring-boot-maven-plugin:3.5.16", "repackage", "");
        package(project, &[DATABIND, core], "", &(scripts + &boot));
        assert_eq!(start(project, "sh target/appassembler/bin/shop").says("[1]"), core == SOUND_CORE);
        (start(project, "java -jar target/app-1.jar"), vec!["target/app-1.jar", "target/appassembler"])
    });
}

#[test]
#[ignore = "slow: builds with Maven"]
fn quarkus() {
    sound_and_broken(|project, core| {
        let application = r#"package shop;
            @io.quarkus.runtime.annotations.QuarkusMain
            public class App implements io.quarkus.runtime.QuarkusApplication {
                public int run(String... args) throws Exception { Main.main(args); return 0; }
            }"#;
        project.write("src/main/java/shop/App.java", application);
        let bom = "<dependencyManagement><dependencies><dependency><groupId>io.quarkus</groupId><artifactId>quarkus-bom</artifactId>\
            <version>3.33.2</version><type>pom</type><scope>import</scope></dependency></dependencies></dependencyManagement>";
        let build = plugin("io.quarkus:quarkus-maven-plugin:3.33.2", "build", "");
        package(project, &[DATABIND, core, "io.quarkus:quarkus-arc:3.33.2"], bom, &build);
        (start(project, "java -jar target/quarkus-app/quarkus-run.jar"), vec!["target/quarkus-app", "target"])
    });
}

#[test]
#[ignore = "slow: builds with Maven"]
fn a_war() {
    sound_and_broken(|project, core| {
        let servlet = r#"package shop;
            @jakarta.servlet.annotation.WebServlet(value = "/", loadOnStartup = 1)
            public class Page extends jakarta.servlet.http.HttpServlet {
                public void init() throws jakarta.servlet.ServletException {
                    log(getServletName());
                    try { Main.main(null); } catch (Exception e) { throw new jakarta.servlet.ServletException(e); }
                    finally { Runtime.getRuntime().halt(0); }
                }
            }"#;
        project.write("src/main/java/shop/Page.java", servlet);
        let war = plugin(
            "org.apache.maven.plugins:maven-war-plugin:3.5.1",
            "war",
            "<packagingExcludes>**/jakarta.*</packagingExcludes><warName>shop</warName>",
        );
        package(
            project,
            &[DATABIND, core, "jakarta.servlet:jakarta.servlet-api:6.1.0"],
            "<packaging>war</packaging>",
            &war,
        );
        let server = r#"<Server port="-1"><Service name="a"><Engine name="a" defaultHost="localhost">
            <Host name="localhost" unpackWARs="false"/></Engine></Service></Server>"#;
        project
            .write("conf/server.xml", server)
            .write("webapps/shop.war", std::fs::read(project.path("target/shop.war")).unwrap());
        let home = distribution("org.apache.tomcat:tomcat:11.0.24:tar.gz");
        let home = home.display();
        let line = format!(
            "java -Dcatalina.home={home} -Dcatalina.base=$ROOT -cp {home}/bin/bootstrap.jar:{home}/bin/tomcat-juli.jar org.apache.catalina.startup.Bootstrap"
        );
        (start(project, &line), vec!["target/shop.war", "target/app-1"])
    });
}

#[test]
#[ignore = "slow: builds with Maven"]
fn jib_on_a_base_image_with_a_jdk() {
    let base = Project::new();
    base.build_with(jlink_jdk(), "jlink --add-modules java.se --output layer/opt/java");
    start(&base, "tar cf layer.tar -C layer opt").succeeded();
    let digest = format!("sha256:{}", &start(&base, "sha256sum layer.tar").stdout[..64]);
    let config = json!({"architecture": "amd64", "os": "linux", "config": {"Env": ["PATH=/opt/java/bin"]}, "rootfs": {"type": "layers", "diff_ids": [digest]}});
    base.write("config.json", config.to_string())
        .write("manifest.json", json!([{"Config": "config.json", "Layers": ["layer.tar"]}]).to_string());
    start(&base, "tar cf base.tar manifest.json config.json layer.tar").succeeded();
    sound_and_broken(|project, core| {
        let from = base.expand("<from><image>tar://$ROOT/base.tar</image></from>");
        package(
            project,
            &[DATABIND, core],
            "",
            &plugin("com.google.cloud.tools:jib-maven-plugin:3.5.2", "buildTar", &from),
        );
        mvn(
            project.root(),
            &["jib:buildTar", "-Djib.container.format=OCI", "-Djib.outputPaths.tar=target/oci.tar"],
        );
        let report = project.bootlayer("check target/jib-image.tar");
        assert!(
            report.says(&format!("starts on JDK {}", jlink_jdk().release))
                && report.says("the runtime that it brings"),
            "{report}"
        );
        let unpack = "mkdir image && cd image && tar xf ../target/jib-image.tar && for layer in *.tar.gz; do tar xf $layer; done";
        let line =
            "opt/java/bin/java -cp \"$(sed s,/app/,app/,g app/jib-classpath-file)\" @app/jib-main-class-file";
        project.write("run.sh", format!("{unpack} && {line}"));
        (start(project, "sh run.sh"), vec!["target/jib-image.tar", "target/oci.tar"])
    });
}

#[test]
#[ignore = "needs Gradle"]
fn gradle_distributions() {
    sound_and_broken(|project, core| {
        let build = format!(
            "plugins {{ id 'application' }}\napplication {{ mainClass = 'shop.Main'; applicationDefaultJvmArgs = ['-Dname=a b', '-Xmx99m'] }}\n\
             dependencies {{ implementation fileTree('{}') }}",
            libraries(&[DATABIND, core]).display()
        );
        project.write("build.gradle", build).write("settings.gradle", "rootProject.name = 'shop'");
        run(shop::gradle(project).args(["installDist", "assemble"])).succeeded();
        assert!(
            project
                .bootlayer("check build/install/shop --show-secrets")
                .says("'-Dname=a b' -Xmx99m -classpath")
        );
        (
            start(project, "sh build/install/shop/bin/shop"),
            vec!["build/install/shop", "build/distributions/shop.zip", "build/distributions/shop.tar"],
        )
    });
}

#[test]
#[ignore = "slow: runs jlink and jpackage"]
fn jlink_and_jpackage() {
    sound_and_broken(|project, core| {
        let jars = libraries(&[DATABIND, core]);
        let (jars, tool) = (jars.display(), |name| jlink_jdk().tool(name).display().to_string());
        project.write(
            "src/main/java/module-info.java",
            "module shop { requires com.fasterxml.jackson.databind; }",
        );
        project.build(&format!("javac --release 17 -p {jars} -d classes src/**\njar -c -f input/shop.jar -e shop.Main -C classes ."));
        // The system's own jpackage makes launchers that suit its C++ library.
        for line in [
            format!("cp -r {jars}/. input"),
            format!("{} -p input --add-modules shop --launcher shop=shop --output image", tool("jlink")),
            "jpackage --type app-image -n plain -i input --main-jar shop.jar --runtime-image image".into(),
            "jpackage --type app-image -n modular -m shop/shop.Main --runtime-image image".into(),
        ] {
            start(project, &line).succeeded();
        }
        for launcher in ["$ROOT/plain/bin/plain", "$ROOT/modular/bin/modular"] {
            assert_eq!(start(project, launcher).says("[1]"), core == SOUND_CORE);
        }
        (start(project, "$ROOT/image/bin/shop"), vec!["image", "modular"])
    });
}
