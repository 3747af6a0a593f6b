//! What is started by reflection, and what can't be seen.

use serde_json::Value;

use crate::judging::{findings, link};
use crate::support::{Project, newest_jdk};

const SPRING: &str = "org.springframework";

/// Compiles classes, given with their package, and then takes away the package `gone`.
fn project(sources: &[&str]) -> Project {
    let project = Project::new();
    let common = [
        "gone: public class Gone { public static void go() { } }",
        "app: public class Main { public static void main(String[] a) { } }",
    ];
    for source in sources.iter().chain(&common) {
        let (package, text) = source.split_once(": ").unwrap();
        let mut words = text.split(' ').skip_while(|word| !["class", "@interface"].contains(word));
        let text = text.replace(
            "RUNTIME",
            "@java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME)",
        );
        project.write(
            &format!("s/{package}/{}.java", words.nth(1).unwrap()),
            format!("package {package}; {text}"),
        );
    }
    project.build("javac -nowarn --release 11 -d out s/**");
    std::fs::remove_dir_all(project.path("out/gone")).unwrap();
    project
}

/// The methods from which a run can get to the absent class.
fn possible(report: &Value) -> Vec<&str> {
    let references = findings(report).iter().flat_map(|finding| finding["references"].as_array().unwrap());
    let mut users = Vec::from_iter(
        references.filter(|one| one["reach"] == "possible").map(|one| one["from"].as_str().unwrap()),
    );
    users.sort_unstable();
    users
}

#[test]
fn components_and_configurations_start_if_their_conditions_hold() {
    let condition = format!("{SPRING}.boot.autoconfigure.condition");
    let project = project(&[
        &format!("{SPRING}.stereotype: RUNTIME public @interface Component {{ }}"),
        &format!("{condition}: RUNTIME public @interface ConditionalOnClass {{ Class<?>[] value(); }}"),
        &format!("app: RUNTIME @{SPRING}.stereotype.Component public @interface Service {{ }}"),
        "app: @Service public class Shop { void sell() { gone.Gone.go(); } }",
        "app: public class Plain { void sell() { gone.Gone.go(); } }",
        "kit: RUNTIME public @interface Bean { }",
        &format!("kit: @{condition}.ConditionalOnClass({{ String.class, gone.Gone.class }}) public class Off {{ @Bean void make() {{ gone.Gone.go(); }} }}"),
        &format!(
            "kit: @{condition}.ConditionalOnClass(String.class) public class On {{ @Bean void make() {{ gone.Gone.go(); }}
             @Bean @{condition}.ConditionalOnClass(gone.Gone.class) void maybe() {{ gone.Gone.go(); }} }}"
        ),
    ]);
    project.write(
        &format!("out/META-INF/spring/{SPRING}.boot.autoconfigure.AutoConfiguration.imports"),
        "# all\r\nkit.Off\r\nkit.On\r\nkit.Absent\r\n",
    );
    project.build("jar cf app.jar -C out app\njar cf kit.jar -C out kit -C out org -C out META-INF");
    let report = link(&project.java("-cp app.jar:kit.jar app.Main"), newest_jdk(), &[]);
    assert_eq!(possible(&report), ["app.Shop.sell", "kit.On.make"]);
}

#[test]
fn agents_arguments_and_the_users_own_rules_start_classes() {
    let project = project(&[
        "app: public class Agent { public static void premain(String s) { gone.Gone.go(); } }",
        "app: public class Job { public void work() { gone.Gone.go(); } }",
        "app: public class Step { }",
        "app: public class Wash extends Step { void act() { gone.Gone.go(); } }",
    ]);
    project
        .write("manifest", "Premain-Class: app.Agent\n")
        .build("jar cfm agent.jar manifest -C out app/Agent.class");
    project.write("rules.toml", "\u{feff}subtypes = ['app.Step']\r\n").write("typo.toml", "subtype = []");
    for (line, options, users) in [
        ("-cp out app.Main", &[][..], &[][..]),
        ("-javaagent:agent.jar -cp out app.Main", &[], &["app.Agent.premain"]),
        ("-cp out app.Main --job=app.Job", &[], &["app.Job.work"]),
        ("-cp out app.Main", &["--starting-points", "rules.toml"], &["app.Wash.act"]),
    ] {
        assert_eq!(possible(&link(&project.java(line), newest_jdk(), options)), users, "{line}");
    }
    let refused = project
        .java("-cp out app.Main")
        .run_bootlayer(newest_jdk(), &["link", "--starting-points", "typo.toml"]);
    assert!(refused.status == Some(2) && refused.says("typo.toml") && refused.says("subtype"), "{refused}");
}

#[test]
fn a_loader_that_reachable_code_makes_is_a_blind_spot() {
    let project = project(&[
        "app: public class Host { public static void main(String[] a) { urls(); own(); definer(); }
         static void urls() { new java.net.URLClassLoader(new java.net.URL[0]); }
         static void own() { new ClassLoader() { protected Class<?> findClass(String name) { return null; } }; }
         static void definer() { new ClassLoader() { }; }
         static void never() { new java.net.URLClassLoader(new java.net.URL[0]); } }",
    ]);
    let places = |main: &str| {
        let report = link(&project.java(&format!("-cp out app.{main}")), newest_jdk(), &[]);
        Vec::from_iter(
            report["blind_spots"]
                .as_array()
                .unwrap()
                .iter()
                .map(|spot| spot["from"].as_str().unwrap().to_owned()),
        )
    };
    assert_eq!(places("Host"), ["app.Host.urls", "app.Host.own"]);
    assert_eq!(places("Main"), [""; 0]);
    assert!(
        project.java("-cp out app.Host").run_bootlayer(newest_jdk(), &["link"]).says("app.Host.urls in out")
    );
}
