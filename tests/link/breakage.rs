//! Seeded random programs, each run against a library that has changed under it.

use crate::judging::{judge, thrown, with_severity};
use crate::library::{self, BUILD_PROGRAMS, VERSIONS};
use crate::support::{Project, jdks, setting};

/// Uses of the library, each with the versions that break it.
pub const USES: [(&str, &str); 22] = [
    ("Api.run();", "no-run private-run instance-run"),
    ("Child.run();", "no-run orphan-child"),
    ("Api.count++;", "no-count final-count"),
    ("new Api().size = 2;", "long-size package-size static-size other-constructor"),
    ("new Api().name();", "other-result protected-name"),
    ("{ Api a# = new Child(); a#.name(); }", "orphan-child"),
    ("Tool.use();", "no-tool hidden-tool tool-interface"),
    ("new Tool().spin();", "no-tool abstract-tool tool-interface"),
    ("{ Object t# = Tool.class; }", "no-tool hidden-tool"),
    ("{ Object t# = new Tool[1]; }", "no-tool hidden-tool"),
    ("{ Object t# = \"x\"; if (t# instanceof Tool) System.out.println(); }", "no-tool"),
    ("{ Object t# = null; Tool u# = (Tool) t#; }", "no-tool"),
    ("{ Runnable t# = Tool::use; }", "no-tool hidden-tool"),
    ("{ Runnable t# = Api::run; t#.run(); }", "no-run private-run"),
    ("Api.shape().area();", "shape-class"),
    ("Shape.zero();", "shape-class"),
    ("new Base() {}.all();", "abstract-work no-base"),
    ("new Base() { public void work() { super.work(); } }.work();", "abstract-work"),
    ("new Shape() { public int area() { return 2; } }.label();", "abstract-label shape-class"),
    ("new Api() { protected void hook() {} };", "final-hook"),
    ("try { System.out.print(\"\"); } catch (Failure f#) { }", "no-failure"),
    ("{ class Both# extends Square implements Named {} new Both#().label(); }", "rival-label"),
];

/// What can stand around a use, and whether every run then gets to it unguarded.
pub const SETTINGS: [(&str, bool); 16] = [
    ("@", true),
    ("{ Runnable r# = () -> { @ }; r#.run(); }", true),
    ("new Runnable() { public void run() { @ } }.run();", true),
    ("for (int i# = 0; i# < 2; i#++) { @ }", true),
    ("try { @ } finally { System.out.print(\"\"); }", true),
    ("synchronized (String.class) { @ }", true),
    ("try { @ } catch (IllegalStateException e#) { }", true),
    ("if (System.getProperty(\"p\") != null) System.out.print(\"\"); @", true),
    ("try (java.io.StringReader s# = new java.io.StringReader(\"\")) { @ }", true),
    ("if (System.getProperty(\"p\") == null) { @ }", false),
    ("if (System.getProperty(\"p\") != null) { @ }", false),
    ("try { @ } catch (LinkageError e#) { }", false),
    ("try { Integer.parseInt(\"x\"); @ } catch (RuntimeException e#) { }", false),
    ("Arrays.asList(1).forEach(x# -> { @ });", false),
    ("{ Runnable r# = () -> { @ }; }", false),
    ("if (System.getProperty(\"p\") == null) System.exit(0); @", false),
];

#[test]
fn whatever_a_changed_library_throws_is_predicted_and_explained() {
    let project = Project::new();
    let (first, count) = (setting("BOOTLAYER_TEST_SEED", 1), setting("BOOTLAYER_TEST_LAUNCHES", 80));
    let mut cases = Vec::new();
    for seed in first..first + count {
        let mut random = fastrand::Rng::with_seed(seed);
        let (usage, breakers) = USES[seed as usize % USES.len()];
        let (mut body, mut is_sure) = (usage.replace('#', "0"), true);
        for depth in 1..=random.usize(..4) {
            let (around, keeps) = SETTINGS[random.usize(..SETTINGS.len())];
            (body, is_sure) = (around.replace('#', &depth.to_string()).replace('@', &body), is_sure && keeps);
        }
        let breakers: Vec<&str> = breakers.split(' ').collect();
        let version = match random.usize(..12) {
            0 => VERSIONS[random.usize(..VERSIONS.len())].0,
            1 => "nothing",
            _ => breakers[random.usize(..breakers.len())],
        };
        let (main, members) = match random.usize(..3) {
            0 => (body, String::new()),
            1 => ("Helper.go();".into(), format!("static class Helper {{ static void go() {{ {body} }} }}")),
            _ => ("new Holder();".into(), format!("static class Holder {{ static {{ {body} }} }}")),
        };
        library::program(&project, &format!("P{seed}"), &main, &members);
        cases.push((seed, version, is_sure));
    }
    project.build(&(library::write(&project, |_| true) + BUILD_PROGRAMS));
    let mut failures = 0;
    for (seed, version, is_sure) in cases {
        let (launch, jdk) =
            (project.java(&format!("-cp app:{version} app.P{seed}")), &jdks()[seed as usize % jdks().len()]);
        let verdict = judge(&launch, jdk);
        let Some(exception) = thrown(&verdict.run.stderr) else { continue };
        failures += 1;
        if is_sure
            && !with_severity(&verdict.report, "error")
                .iter()
                .any(|finding| finding["exception"] == exception)
        {
            launch.report(
                jdk,
                vec![format!("every run throws {exception}, and link says {:#}", verdict.report)],
            );
        }
    }
    assert!(failures > count / 3, "only {failures} of {count} programs failed");
}

#[test]
fn a_static_method_may_move_between_class_and_interface_on_jdk_8_alone() {
    let project = Project::new();
    let kinds = [("class", "interface"), ("interface", "class")];
    for (kind, _) in kinds {
        project.write(
            &format!("src/{kind}/Tool.java"),
            format!("public {kind} Tool {{ public static void use() {{}} }}"),
        );
    }
    project
        .write("src/Main.java", "public class Main { public static void main(String[] a) { Tool.use(); } }");
    for (kind, _) in kinds {
        project.build(&format!(
            "javac --release 8 -nowarn -d {kind} src/{kind}/Tool.java
             javac --release 8 -nowarn -cp {kind} -d for-{kind} src/Main.java"
        ));
    }
    for ((built_for, run_with), jdk) in
        kinds.into_iter().flat_map(|pair| jdks().iter().map(move |jdk| (pair, jdk)))
    {
        let verdict = judge(&project.java(&format!("-cp for-{built_for}:{run_with} Main")), jdk);
        assert_eq!(verdict.run.status == Some(0), jdk.release == 8, "{}", verdict.run.stderr);
    }
}
