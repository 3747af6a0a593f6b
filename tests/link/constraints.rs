//! Loader constraints: a plug-in with its own copy of a class that it shares with its host.

use std::fs;

use crate::judging::{findings, link, thrown};
use crate::support::{Project, jdks};

const HOST: &str = r#"package host;
import java.net.*;
public class Host {
    public static void main(String[] args) throws Exception {
        new Value();
        URL[] path = { new java.io.File(args[0]).toURI().toURL() };
        ClassLoader loader = new URLClassLoader(path) {
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                Class<?> known = findLoadedClass(name);
                try { return known != null ? known : findClass(name); }
                catch (ClassNotFoundException e) { return super.loadClass(name, resolve); }
            }
        };
        loader.loadClass("host.Value");
        ((Runnable) loader.loadClass("plugin.Plugin").newInstance()).run();
    }
}"#;
const API: &str = "package host; public class Api { public static Value field; public static void take(Value v) {} \
                   public static Value[] give() { return null; } public static void any(Object o) {} \
                   public void hook(Value v) {} }";

/// What follows `class Plugin`, and whether it makes the two loaders agree on `Value`.
const PLUGINS: [(&str, bool); 8] = [
    ("implements Runnable { public void run() { Api.take(null); } }", true),
    ("implements Runnable { public void run() { Api.give(); } }", true),
    ("implements Runnable { public void run() { Api.field = null; } }", true),
    ("extends Api implements Runnable { public void run() {} public void hook(Value v) {} }", true),
    ("implements Runnable, Sink { public void run() {} public void put(Value v) {} }", true),
    ("extends Base implements Runnable, Own { public void run() {} }", true),
    ("implements Runnable { public void run() { Api.any(new Value()); } }", false),
    ("extends Api implements Runnable { public void run() {} public void other(Value v) {} }", false),
];

#[test]
fn two_copies_of_a_class_conflict_just_where_the_jvm_says() {
    let project = Project::new();
    project.write("src/Host.java", HOST).write("src/Api.java", API);
    project.write("src/Value.java", "package host; public class Value {}");
    project.write("src/Base.java", "package host; public class Base { public void put(Value v) {} }");
    project.write("src/Sink.java", "package host; public interface Sink { void put(Value v); }");
    let mut script = String::from("javac --release 8 -nowarn -d host src/**");
    for (at, (plugin, _)) in PLUGINS.iter().enumerate() {
        let own = "interface Own { void put(Value v); }";
        project.write(
            &format!("s{at}/Plugin.java"),
            format!("package plugin; import host.*; public class Plugin {plugin} {own}"),
        );
        script += &format!("\njavac --release 8 -nowarn -cp host -d p{at} s{at}/**");
    }
    project.build(&script);
    for (at, (plugin, conflicts)) in PLUGINS.into_iter().enumerate() {
        project.write("layers.toml", format!("[loaders.plugin]\npath = ['p{at}']\norder = 'child-first'"));
        for has_copy in [false, true] {
            if has_copy {
                project.write(
                    &format!("p{at}/host/Value.class"),
                    fs::read(project.path("host/host/Value.class")).unwrap(),
                );
            }
            let launch = project.java(&format!("-cp host host.Host p{at}"));
            for jdk in [&jdks()[0], jdks().last().unwrap()] {
                let (run, expected) = (launch.run_java(jdk, &[]), has_copy && conflicts);
                assert_eq!(
                    thrown(&run.stderr),
                    expected.then_some("java.lang.LinkageError"),
                    "{plugin}: {}",
                    run.stderr
                );
                let report = link(&launch, jdk, &["--layers", "layers.toml", "--entry", "plugin.Plugin"]);
                let conflict =
                    findings(&report).iter().find(|finding| finding["exception"] == "java.lang.LinkageError");
                let found = conflict
                    .map(|finding| (finding["class"].as_str().unwrap(), finding["severity"] == "note"));
                assert_eq!(found, expected.then_some(("host.Value", false)), "{plugin}: {report:#}");
            }
        }
    }
}
