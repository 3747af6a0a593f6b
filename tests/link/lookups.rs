//! Resources, native libraries and providers that code asks for, and damage from merging jars.

use serde_json::Value;

use crate::judging::{explain, link, with_severity};
use crate::support::{Files, Jdk, Launch, Project, jdks, maven, modular_jdks, newest_jdk};

/// Compiles a main class `app.NAME` for each body into `out`.
fn programs(project: &Project, options: &str, bodies: &[(&str, &str)]) {
    for (name, body) in bodies {
        let main = format!("public static void main(String[] a) throws Exception {{ {body} }}");
        project.write(
            &format!("src/app/{name}.java"),
            format!("package app; import java.util.*; public class {name} {{ {main} }}"),
        );
    }
    project.build(&format!("javac -nowarn {options} -d out src/**"));
}

fn warning(launch: &Launch<'_>, jdk: &Jdk, code: &str, words: &str) -> Value {
    let report = link(launch, jdk, &[]);
    let fits = |one: &&Value| one["code"] == code && one.to_string().contains(words);
    assert!(with_severity(&report, "warning").iter().any(fits), "wanted {code} with {words}: {report:#}");
    report
}

/// The JVM fails, `link` warns, and `explain` gives the same cause.
fn fails(launch: &Launch<'_>, jdk: &Jdk, code: &str, words: &str) -> Value {
    let run = launch.run_java(jdk, &[]);
    assert_ne!(run.status, Some(0), "{run}");
    let explained = explain(launch, jdk, &run.stderr);
    assert!(
        explained["findings"][0]["code"] == code && explained.to_string().contains(words),
        "{run}{explained:#}"
    );
    warning(launch, jdk, code, words)
}

fn runs(launch: &Launch<'_>, jdk: &Jdk) {
    launch.run_java(jdk, &[]).succeeded();
    launch.run_bootlayer(jdk, &["link", "--deny=warnings"]).succeeded();
}

#[test]
fn resources_and_bundles_that_are_absent_or_misplaced() {
    let (project, jdk) = (Project::new(), &jdks()[0]);
    programs(
        &project,
        "--release 8",
        &[
            (
                "Relative",
                "try (java.io.InputStream in = Relative.class.getResourceAsStream(\"conf.txt\")) { in.read(); }",
            ),
            (
                "Slash",
                "new Properties().load(Slash.class.getClassLoader().getResourceAsStream(\"/conf.txt\"));",
            ),
            (
                "Throws",
                "if (Throws.class.getResource(\"/gone.txt\") == null) throw new IllegalStateException();",
            ),
            ("Bundle", "ResourceBundle.getBundle(\"app.texts\");"),
            (
                "Found",
                "Found.class.getResource(\"/conf.txt\").toString(); ResourceBundle.getBundle(\"texts\");",
            ),
            (
                "Optional",
                "java.net.URL url = Optional.class.getResource(\"/gone.txt\"); if (url != null) url.toString();",
            ),
            ("Caught", "try { ResourceBundle.getBundle(\"gone\"); } catch (MissingResourceException e) {}"),
        ],
    );
    project.write("out/conf.txt", "a").write("out/texts.properties", "");
    for (class, words) in [
        ("Relative", "out has it as conf.txt"),
        ("Slash", "starts with a slash"),
        ("Throws", "gone.txt is not found"),
        ("Bundle", "out has it as texts.properties"),
    ] {
        fails(&project.java(&format!("-cp out app.{class}")), jdk, "resource-not-found", words);
    }
    ["Found", "Optional", "Caught"]
        .iter()
        .for_each(|class| runs(&project.java(&format!("-cp out app.{class}")), jdk));
}

#[test]
fn resources_that_modules_keep() {
    let (project, jdk) = (Project::new(), newest_jdk());
    project
        .write("lib/module-info.java", "module lib { exports lib; }")
        .write("lib/Api.java", "package lib; public class Api {}");
    project.build("javac -d mods/lib lib/**").write("mods/lib/lib/a.txt", "").write("mods/lib/top.txt", "");
    project.write("src/module-info.java", "module app { requires lib; }");
    programs(
        &project,
        "-p mods",
        &[
            ("Closed", "lib.Api.class.getResource(\"a.txt\").toString();"),
            ("Other", "Other.class.getResource(\"/top.txt\").toString();"),
            ("Loader", "Loader.class.getClassLoader().getResource(\"lib/a.txt\").toString();"),
            (
                "Top",
                "lib.Api.class.getResource(\"/top.txt\").toString(); ClassLoader.getSystemResource(\"top.txt\").toString();",
            ),
        ],
    );
    let launch = |class| project.java(&format!("-p mods:out -m app/app.{class}"));
    let report = fails(
        &launch("Closed"),
        jdk,
        "resource-not-found",
        "write `opens lib to app;` in the module-info.java of lib",
    );
    runs(&Launch::new(&project, serde_json::from_value(report["fixed_args"].clone()).unwrap()), jdk);
    fails(&launch("Other"), jdk, "resource-not-found", "Class.getResource looks only in the module app");
    fails(&launch("Loader"), jdk, "resource-not-found", "the module lib does not open lib");
    runs(&launch("Top"), jdk);
}

#[test]
fn a_native_library_a_cast_and_a_script_engine() {
    let (project, jdk) = (Project::new(), newest_jdk());
    programs(
        &project,
        "--release 8",
        &[
            ("Native", "System.loadLibrary(\"gfx\");"),
            ("OfJdk", "System.loadLibrary(\"nio\");"),
            ("Cast", "((java.net.URLClassLoader) ClassLoader.getSystemClassLoader()).getURLs();"),
            (
                "Tested",
                "ClassLoader l = Tested.class.getClassLoader(); if (l instanceof java.net.URLClassLoader) ((java.net.URLClassLoader) l).getURLs();",
            ),
            ("Script", "new javax.script.ScriptEngineManager().getEngineByName(\"js\").eval(\"1\");"),
        ],
    );
    project.write("natives/linux/libgfx.so", "");
    let report = fails(
        &project.java("-Djava.library.path=hunter2 -cp out app.Native"),
        jdk,
        "native-library-not-found",
        "natives/linux",
    );
    assert!(!report["findings"].as_array().unwrap().iter().any(|one| one.to_string().contains("hunter2")));
    let inherited = project.java("-cp out app.Native").env("LD_LIBRARY_PATH", "natives/linux");
    inherited.run_bootlayer(jdk, &["link", "--deny=warnings"]).succeeded();
    project.java("-cp out app.OfJdk").run_bootlayer(jdk, &["link", "--deny=warnings"]).succeeded();
    runs(&project.java("-cp out app.Tested"), jdk);
    for jdk in jdks() {
        for (class, since, code) in [("Cast", 9, "loader-cast-fails"), ("Script", 15, "service-not-provided")]
        {
            let launch = project.java(&format!("-cp out app.{class}"));
            if jdk.release < since { runs(&launch, jdk) } else { _ = fails(&launch, jdk, code, "") }
        }
    }
}

#[test]
fn each_provider_of_the_jdk_is_needed_where_the_table_says() {
    let project = Project::new();
    let all = [
        ("Curve", "jdk.crypto.ec", "java.security.KeyPairGenerator.getInstance(\"EC\");"),
        ("Ebcdic", "jdk.charsets", "\"a\".getBytes(\"IBM037\");"),
        (
            "German",
            "jdk.localedata",
            "if (!String.format(Locale.GERMANY, \"%.1f\", 1.5).equals(\"1,5\")) System.exit(1);",
        ),
        (
            "Zip",
            "jdk.zipfs",
            "java.nio.file.FileSystems.newFileSystem(java.nio.file.Paths.get(\"a.jar\"), (ClassLoader) null);",
        ),
        (
            "Plain",
            "",
            "\"a\".getBytes(\"windows-1252\"); \"A\".toLowerCase(Locale.US); java.security.MessageDigest.getInstance(\"SHA-256\");",
        ),
    ];
    programs(
        project.jar("a.jar", Files::classes("a.A")),
        "--release 9",
        &all.map(|(name, _, body)| (name, body)),
    );
    for jdk in modular_jdks() {
        for (class, module, _) in all {
            let launch = project.java(&format!("--limit-modules java.base -cp out app.{class}"));
            if launch.run_java(jdk, &[]).status == Some(0) {
                runs(&launch, jdk);
                continue;
            }
            warning(&launch, jdk, "service-not-provided", module);
            runs(&project.java(&format!("--limit-modules {module} -cp out app.{class}")), jdk);
            let needed = project
                .java(&format!("-cp out app.{class}"))
                .run_bootlayer(jdk, &["link", "--print-module-deps"]);
            assert!(needed.says(module), "{needed}");
        }
    }
}

#[test]
fn a_driver_a_logging_back_end_and_a_bytecode_library() {
    let (project, jdk) = (Project::new(), newest_jdk());
    project.link("new", maven::libraries(&["org.slf4j:slf4j-simple:2.0.17", "com.h2database:h2:2.3.232"]));
    project.link("old", maven::libraries(&["org.slf4j:slf4j-simple:1.7.36", "org.ow2.asm:asm:5.2"]));
    programs(
        &project,
        "--release 11 -cp new/slf4j-api-2.0.17.jar:old/asm-5.2.jar",
        &[
            ("Db", "java.sql.DriverManager.getConnection(\"jdbc:h2:mem:\" + a.length);"),
            (
                "Other",
                "java.sql.DriverManager.getConnection(\"jdbc:postgresql://nowhere/db?password=hunter2\");",
            ),
            ("Log", "org.slf4j.LoggerFactory.getLogger(\"a\").info(\"logged\");"),
            ("Asm", "new org.objectweb.asm.ClassReader(\"app.Asm\");"),
        ],
    );
    fails(&project.java("-cp out app.Db"), jdk, "service-not-provided", "add com.h2database:h2");
    runs(&project.java("-cp out:new/h2-2.3.232.jar app.Db"), jdk);
    let report = fails(
        &project.java("-cp out:new/h2-2.3.232.jar app.Other"),
        jdk,
        "service-not-provided",
        "jdbc:postgresql",
    );
    assert!(!report.to_string().contains("hunter2"));
    for (api, back_end) in [
        ("new/slf4j-api-2.0.17", "old/slf4j-simple-1.7.36"),
        ("old/slf4j-api-1.7.36", "new/slf4j-simple-2.0.17"),
    ] {
        let launch = project.java(&format!("-cp out:{api}.jar:{back_end}.jar app.Log"));
        assert!(!launch.run_java(jdk, &[]).says("logged"));
        warning(&launch, jdk, "service-not-provided", "logs nothing");
    }
    runs(&project.java("-cp out:new/* app.Log"), jdk);
    fails(
        &project.java("-cp out:old/asm-5.2.jar app.Asm"),
        jdk,
        "bytecode-library-too-old",
        "asm 5.2 reads classes up to Java 8",
    );
}

#[test]
fn files_that_overwrote_or_shadow_one_another() {
    let (project, jdk) = (Project::new(), newest_jdk());
    for package in ["csv", "xml"] {
        project.write(
            &format!("src/{package}/Format.java"),
            format!(
                "package {package}; public class Format implements Runnable {{ public void run() {{}} }}"
            ),
        );
    }
    programs(
        &project,
        "",
        &[("Main", "if (ServiceLoader.load(Runnable.class).stream().count() < 2) System.exit(1);")],
    );
    let pack = |providers: &str| {
        project
            .write("out/META-INF/services/java.lang.Runnable", providers)
            .build("jar cfe all.jar app.Main -C out .")
    };
    assert_eq!(pack("csv.Format").java("-jar all.jar").run_java(jdk, &[]).status, Some(1));
    warning(&project.java("-jar all.jar"), jdk, "provider-not-listed", "xml.Format");
    runs(&pack("csv.Format\nxml.Format").java("-jar all.jar"), jdk);

    project.jar("lib.jar", Files::new().file("logback.xml", "theirs")).write("out/logback.xml", "ours");
    let check = |line| project.java(line).run_bootlayer(jdk, &["check", "--deny=warnings"]);
    assert!(
        check("-cp lib.jar:out app.Main")
            .says("error[configuration-shadowed]: the logback.xml in out is never read")
    );
    check("-cp out:lib.jar app.Main").succeeded();
}

#[test]
fn a_service_that_only_adds_to_defaults_needs_no_provider() {
    let (project, jdk) = (Project::new(), newest_jdk());
    let plain = "package app; public class Plain implements Runnable { public void run() {} }";
    let asks =
        "List<Runnable> all = new ArrayList<>(); ServiceLoader.load(Runnable.class).forEach(all::add);";
    let with_default = format!("{asks} all.add(new Plain());");
    programs(project.write("src/app/Plain.java", plain), "", &[("Main", &with_default)]);
    runs(&project.java("-cp out app.Main"), jdk);
    programs(&project, "", &[("Main", asks)]);
    warning(&project.java("-cp out app.Main"), jdk, "service-not-provided", "app.Plain");
}

#[test]
fn published_libraries_with_ways_of_their_own_get_no_warning() {
    let (project, jdk) = (Project::new(), newest_jdk());
    let libraries = ["com.google.code.gson:gson:2.10.1", "org.apache.groovy:groovy:4.0.28"];
    project.link("lib", maven::libraries(&libraries));
    let body = "new com.google.gson.Gson().fromJson(\"{}\", Json.class);";
    programs(&project, "-cp lib/gson-2.10.1.jar", &[("Json", body)]);
    runs(&project.java("-cp out:lib/gson-2.10.1.jar app.Json"), jdk);
    let groovy = link(&project.java("-cp lib/groovy-4.0.28.jar groovy.ui.GroovyMain"), jdk, &[]);
    assert!(!groovy.to_string().contains("provider-not-listed"), "{groovy:#}");
}

#[test]
fn a_library_can_read_its_service_files_itself() {
    let (project, jdk) = (Project::new(), newest_jdk());
    project.write("src/Task.java", "package com.acme.client.wire.tasks; public interface Task {}");
    project
        .write("src/Job.java", "package com.acme; class Job implements com.acme.client.wire.tasks.Task {}");
    project.write("out/META-INF/services/com.acme.client.wire.tasks.Task", "com.acme.Job");
    programs(&project, "", &[("Main", "")]);
    warning(&project.java("-cp out app.Main"), jdk, "service-provider-broken", "com.acme.Job");
    project.write(
        "src/ServiceFinder.java",
        "package com.acme.util; class ServiceFinder { String in = \"META-INF/services/\"; }",
    );
    programs(&project, "", &[]);
    runs(&project.java("-cp out app.Main"), jdk);
}

#[test]
fn a_run_misses_no_annotation_processor() {
    let (project, jdk) = (Project::new(), newest_jdk());
    for package in ["csv", "xml"] {
        let source = format!(
            "package {package}; public class Maker extends javax.annotation.processing.AbstractProcessor {{ \
             public boolean process(java.util.Set t, javax.annotation.processing.RoundEnvironment r) {{ return false; }} }}"
        );
        project.write(&format!("src/{package}/Maker.java"), source);
    }
    programs(&project, "", &[("Main", "")]);
    project.write("out/META-INF/services/javax.annotation.processing.Processor", "csv.Maker");
    runs(&project.build("jar cfe all.jar app.Main -C out .").java("-jar all.jar"), jdk);
}
