//! Spring Boot's launchers, as its own jars have them.

use zip::CompressionMethod;
use zip::write::SimpleFileOptions;

use crate::support::maven::libraries;
use crate::support::process::{QUICK_START, command, words};
use crate::support::{Files, Project, newest_jdk, run};

const VERSIONS: [&str; 3] = ["2.7.18", "3.5.16", "4.2.0"];
const NAMES: [&str; 6] = ["all.A", "libs.A", "deep.A", "outside.A", "provided.A", "inner.A"];
const APP: &str = r#"package shop;
    public class App {
        public static void main(String[] names) {
            for (String name : names) {
                java.net.URL found = App.class.getClassLoader().getResource(name.replace('.', '/') + ".class");
                System.out.println(found == null ? "none" : found.getPath());
            }
        }
    }"#;

struct Boot {
    project: Project,
    version: &'static str,
    app: Vec<u8>,
}

fn stored(files: &Files) -> Vec<u8> {
    files.zipped_with(SimpleFileOptions::default().compression_method(CompressionMethod::Stored))
}

impl Boot {
    fn each() -> impl Iterator<Item = Self> {
        VERSIONS.into_iter().map(|version| {
            let project = Project::new();
            project.write("App.java", APP);
            run(command(newest_jdk().tool("javac"))
                .current_dir(project.root())
                .args(["-d", "out", "App.java"]))
            .succeeded();
            project.jar("ext/e.jar", Files::classes("all.A libs.A outside.A"));
            Self { app: std::fs::read(project.path("out/shop/App.class")).unwrap(), project, version }
        })
    }

    fn launcher(&self, name: &str) -> String {
        let package = if self.version.starts_with('2') { "" } else { "launch." };
        format!("org.springframework.boot.loader.{package}{name}Launcher")
    }

    /// `parts` are the entries below `top`, in order.
    fn archive(&self, launcher: &str, headers: &str, top: &str, parts: &str) -> Files {
        let directory =
            libraries(&[&format!("org.springframework.boot:spring-boot-loader:{}", self.version)]);
        let jar = std::fs::File::open(directory.join(format!("spring-boot-loader-{}.jar", self.version)));
        let mut loader = zip::ZipArchive::new(jar.unwrap()).unwrap();
        let mut files = Files::new().manifest(&format!("Main-Class: {}\n{headers}", self.launcher(launcher)));
        for index in 0..loader.len() {
            let (mut entry, mut bytes) = (loader.by_index(index).unwrap(), Vec::new());
            std::io::copy(&mut entry, &mut bytes).unwrap();
            let name = entry.name().unwrap();
            if name.starts_with("org/") || name.ends_with("Provider") {
                files = files.file(&name, bytes);
            }
        }
        parts.split(' ').fold(files, |files, part| {
            let (name, jar) = (format!("{top}/{part}"), |names| Files::classes(names).zipped());
            match part {
                "classes" => {
                    files.under(&name, Files::classes("all.A").file("shop/App.class", self.app.clone()))
                }
                "classpath.idx" => {
                    files.file(&name, format!("- \"{top}/lib/a.jar\"\n- \"{top}/lib/z.jar\"\n"))
                }
                "lib/x/deep.jar" => files.file(&name, jar("deep.A")),
                "lib-provided/p.jar" => files.file(&name, jar("provided.A libs.A")),
                "more/i.jar" => files.file(&name, jar("inner.A all.A")),
                _ if part.ends_with('/') => files.file(&name, ""),
                _ => files.file(&name, jar("all.A libs.A")),
            }
        })
    }

    /// Gives whether it starts. The launch may begin with variables.
    fn agrees(&self, launch: &str) -> bool {
        let (variables, launch): (Vec<_>, Vec<_>) =
            words(launch).into_iter().partition(|word| word.starts_with("LOADER_"));
        let in_project = |program: &std::path::Path, before: &[&str], after: &[&str]| {
            let variables = variables.iter().filter_map(|variable| variable.split_once('='));
            run(command(program)
                .current_dir(self.project.root())
                .envs(variables)
                .args(before)
                .args(&launch)
                .args(after))
        };
        let ours = |start: &[&str]| {
            let options = ["--format", "json", "--jdk", newest_jdk().home.to_str().unwrap(), "--"];
            in_project(env!("CARGO_BIN_EXE_bootlayer").as_ref(), &[start, &options].concat(), &[])
        };
        let (theirs, check) =
            (in_project(&newest_jdk().tool("java"), &QUICK_START, &NAMES), ours(&["check"]));
        let context = format!("Spring Boot {} {launch:?}:\n{theirs}\n{check}", self.version);
        assert_eq!(theirs.status == Some(0), check.status == Some(0), "{context}");
        if theirs.status == Some(0) {
            let plain = |path: &str| path.rsplit(':').next().unwrap().replace('!', "").replace("//", "/");
            let place = |row: &serde_json::Value| match (row["location"].as_str(), row["entry"].as_str()) {
                (Some(location), Some(entry)) => plain(&format!("{location}/{entry}")),
                _ => "none".into(),
            };
            let rows = ours(&[&["which"][..], &NAMES].concat()).json();
            let places = Vec::from_iter(rows.as_array().unwrap().iter().map(place));
            assert_eq!(places, Vec::from_iter(theirs.stdout.lines().map(plain)), "{context}");
        }
        theirs.status == Some(0)
    }
}

const START: &str = "Start-Class: shop.App";
const USUAL: &str = "classes/ classes lib/ lib/z.jar lib/a.jar lib/x/deep.jar classpath.idx more/ more/i.jar";

#[test]
fn jars_and_wars_give_classes_in_the_launchers_order() {
    for boot in Boot::each() {
        let with_provided = format!("lib-provided/p.jar {USUAL}");
        for (name, launcher, top, parts) in [
            ("usual", "Jar", "BOOT-INF", USUAL),
            ("lib-first", "Jar", "BOOT-INF", "lib/z.jar classes/ classes"),
            ("war", "War", "WEB-INF", &with_provided),
        ] {
            let files = boot.archive(launcher, START, top, parts);
            boot.project.write(&format!("{name}.jar"), stored(&files)).dir(name, files);
            assert!(boot.agrees(&format!("-jar {name}.jar")));
            assert!(boot.agrees(&format!("-cp {name} {}", boot.launcher(launcher))));
        }
        let files = boot.archive("Jar", &format!("{START}\nClass-Path: ext/e.jar"), "BOOT-INF", USUAL);
        boot.project.write("more.jar", stored(&files)).dir("more", files);
        assert!(boot.agrees("-jar more.jar") && boot.agrees(&format!("-cp more {}", boot.launcher("Jar"))));
    }
}

#[test]
fn the_properties_launcher_takes_its_settings_from_everywhere() {
    for boot in Boot::each() {
        let archive = |headers| stored(&boot.archive("Properties", headers, "BOOT-INF", USUAL));
        boot.project.write("app.jar", archive(START)).write("bare.jar", archive("Loader-Path: ext"));
        for settings in [
            "",
            "-Dloader.path=ext",
            "LOADER_PATH=ext/e.jar,BOOT-INF/more",
            "-Dloader.home=ext -Dloader.path=e.jar",
        ] {
            assert!(boot.agrees(&format!("{settings} -jar app.jar")));
        }
        assert!(boot.agrees("-Dloader.main=shop.App -jar bare.jar") && !boot.agrees("-jar bare.jar"));
        boot.project.write("loader.properties", "loader.main=shop.App\nloader.path=BOOT-INF/more");
        assert!(boot.agrees("-jar bare.jar"));
    }
}

#[test]
fn archives_that_do_not_start_fail_the_check() {
    for boot in Boot::each() {
        boot.project
            .write("no-entry.jar", stored(&boot.archive("Jar", START, "BOOT-INF", "classes lib/z.jar")));
        boot.project
            .write("no-main.jar", stored(&boot.archive("Jar", "Start-Class: all.A", "BOOT-INF", USUAL)));
        let deflated = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
        boot.project
            .write("deflated.jar", boot.archive("Jar", START, "BOOT-INF", USUAL).zipped_with(deflated));
        assert!(!boot.agrees("-jar no-entry.jar") && !boot.agrees("-jar no-main.jar"));
        // The new loader starts, and finds nothing in such a jar.
        assert_eq!(boot.agrees("-jar deflated.jar"), boot.version != VERSIONS[0]);
        assert!(
            boot.project.bootlayer("check --release 21 -- -jar deflated.jar").says("must not be compressed")
        );
    }
}
