//! Seeded random module graphs and launches.
//!
//! `BOOTLAYER_TEST_LAUNCHES` sets how many there are, and `BOOTLAYER_TEST_SEED` the first seed. Each launch has
//! its own seed, shown as `-Dseed`, so a failure is repeated with that seed and a count of 1.

use std::panic::catch_unwind;

use fastrand::Rng;
use rayon::prelude::*;

use crate::support::class::{FINAL, PUBLIC, SUPER};
use crate::support::{Class, Files, Project, modular_jdks, setting};

const MODULES: [&str; 6] = ["a", "b", "c", "d", "e", "f"];
const SYSTEM_MODULES: [&str; 4] = ["java.sql", "java.logging", "java.xml", "java.naming"];

#[test]
fn random_launches_agree() {
    let first = setting("BOOTLAYER_TEST_SEED", 1);
    let seeds = first..first + setting("BOOTLAYER_TEST_LAUNCHES", 80);
    let outcomes: Vec<_> =
        seeds.into_par_iter().map(|seed| (seed, catch_unwind(|| compare(seed)).ok())).collect();
    let differing = outcomes.iter().filter(|(_, boots)| boots.is_none()).map(|(seed, _)| *seed);
    let booted = outcomes.iter().filter(|(_, boots)| *boots == Some(true)).count();
    eprintln!("{booted} of {} launches boot", outcomes.len());
    assert_eq!(differing.collect::<Vec<_>>(), [0; 0], "these seeds differ");
    assert!(outcomes.len() < 50 || booted > outcomes.len() / 3, "too few launches boot to test the loaders");
}

/// Panics on a difference, and otherwise returns whether the launch boots.
fn compare(seed: u64) -> bool {
    let project = Project::new();
    let mut dice = Dice { rng: Rng::with_seed(seed), classes: Vec::new() };
    for index in 0..MODULES.len() {
        dice.write_module(&project, index);
    }
    for name in ["one", "two", "patch"] {
        let packages = [dice.package(), name.to_owned()];
        let files = dice.classes_in(&packages, Files::new());
        dice.write(&project, &format!("{name}.jar"), files);
    }
    let line = format!("-Dseed={seed} {}", dice.options().join(" "));
    let jdk = &modular_jdks()[seed as usize % modular_jdks().len()];
    project.java(&line).ask(&dice.classes.join(" ")).with_rival_faults().on(jdk).agrees();
    project.java(&line).run_bootlayer(jdk, &["resolve", "--format", "json"]).json()["boots"] == true
}

/// Makes choices that are mostly sound, so that many launches boot.
struct Dice {
    rng: Rng,
    classes: Vec<String>,
}

impl Dice {
    fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.rng.usize(..choices.len())]
    }

    fn module(&mut self) -> &'static str {
        if self.chance(80) { self.pick(&MODULES) } else { self.pick(&SYSTEM_MODULES) }
    }

    fn package(&mut self) -> String {
        match self.rng.u8(..10) {
            0 => "javax.sql".into(),
            1..=3 => self.pick(&["one", "two", "patch", "shared"]).into(),
            _ => format!("{}.{}", self.pick(&MODULES), self.pick(&["api", "impl"])),
        }
    }

    fn classes_in(&mut self, packages: &[String], mut files: Files) -> Files {
        for package in packages {
            for simple_name in ["Api", "Impl"] {
                let mut class = Class::main(&format!("{package}.{simple_name}"));
                if self.chance(if simple_name == "Impl" { 60 } else { 10 }) {
                    class = class.extends(&format!("{}.Api", self.package()));
                }
                class = match self.rng.u8(..40) {
                    0 => class.flags(SUPER),
                    1 => class.flags(PUBLIC | FINAL | SUPER),
                    2 => class.version(61, 0),
                    _ => class,
                };
                self.classes.push(class.name.clone());
                files = files.class(class);
            }
        }
        files
    }

    fn write(&mut self, project: &Project, path: &str, files: Files) {
        match self.rng.u8(..10) {
            0 | 1 => project.dir(path, files),
            2 => project.jar(path, files.manifest("Sealed: true\nClass-Path: two.jar")),
            3 => {
                let release = self.pick(&["9", "11", "17"]);
                project.jar(path, files.clone().versioned(release, files).manifest("Multi-Release: true"))
            }
            _ => project.jar(path, files),
        };
    }

    fn write_module(&mut self, project: &Project, index: usize) {
        let name = MODULES[index];
        let mut packages = vec![format!("{name}.api"), format!("{name}.impl")];
        if self.chance(4) {
            packages.push(self.package());
        }
        let files = self.classes_in(&packages, Files::new());
        let path = format!("{}/{name}-1.{index}.jar", self.pick(&["mods", "mods", "more"]));
        if self.chance(20) {
            let service = format!("{}.api.Api", self.pick(&MODULES));
            project.jar(&path, files.service(&service, &format!("{name}.impl.Impl")));
        } else {
            let declaration = self.declaration(index);
            self.write(project, &path, files.descriptor(&declaration));
        }
    }

    fn declaration(&mut self, index: usize) -> String {
        let (name, is_open) = (MODULES[index], self.chance(15));
        let mut clauses = vec![if is_open { format!("open {name}") } else { name.into() }];
        let mut services = vec![name];
        for (other_index, other) in MODULES.iter().chain(&SYSTEM_MODULES).chain(&["gone"]).enumerate() {
            let likelihood = if other_index > index && *other != "gone" { 25 } else { 1 };
            if other_index != index && self.chance(likelihood) {
                let modifiers =
                    self.pick(&["", "", "transitive", "transitive", "static", "static transitive"]);
                clauses.push(format!("requires {modifiers} {other}"));
                services.extend(MODULES.contains(other).then_some(other));
            }
        }
        let targets = if self.chance(15) { format!("to {}", self.module()) } else { String::new() };
        clauses.push(format!("exports {name}.api {targets}"));
        if self.chance(30) {
            let verb = if is_open { "exports" } else { self.pick(&["exports", "opens"]) };
            clauses.push(format!("{verb} {name}.impl to {}", self.module()));
        }
        if self.chance(40) {
            clauses.push(format!("uses {}.api.Api", self.pick(&services)));
        }
        if self.chance(40) {
            clauses.push(format!("provides {}.api.Api with {name}.impl.Impl", self.pick(&services)));
        }
        clauses.join("; ")
    }

    fn options(&mut self) -> Vec<String> {
        let grantor = self.pick(&MODULES);
        let [reader, target] = [(); 2].map(|()| if self.chance(30) { "ALL-UNNAMED" } else { self.module() });
        let groups = ["ALL-MODULE-PATH", "ALL-MODULE-PATH", "ALL-DEFAULT", "ALL-SYSTEM"];
        let main = self.pick(&MODULES);
        let candidates = [
            (100, format!("-p {}", self.pick(&["mods:more", "more:mods", "mods:gone:more"]))),
            (5, "--upgrade-module-path more".into()),
            (50, format!("--add-modules {},{}", self.module(), self.module())),
            (30, format!("--add-modules {}", self.pick(&groups))),
            (20, format!("--limit-modules {},{},java.se", self.module(), self.module())),
            (
                25,
                format!(
                    "--patch-module {}={}",
                    self.module(),
                    self.pick(&["patch.jar", "patch.jar:two.jar"])
                ),
            ),
            (30, format!("--add-reads {}={reader}", self.module())),
            (
                30,
                format!("{} {grantor}/{grantor}.impl={target}", self.pick(&["--add-exports", "--add-opens"])),
            ),
            (15, "-Xbootclasspath/a:two.jar".into()),
            (70, format!("-cp {}", self.pick(&["one.jar", "one.jar:two.jar:patch.jar", "mods/*:one.jar"]))),
            (40, format!("-m {main}/{main}.impl.Impl")),
            (100, "one.Api".into()),
        ];
        candidates
            .into_iter()
            .filter(|(percent, _)| self.chance(*percent))
            .map(|(_, option)| option)
            .collect()
    }
}
