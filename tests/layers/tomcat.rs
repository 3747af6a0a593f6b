//! Tomcat's loader for a web application.

use serde_json::json;

use crate::host::{TOMCATS, class_path, play};
use crate::scene::{Scene, assert_said, marked, provider};
use crate::support::process::{QUICK_START, command, words};
use crate::support::{Files, Project, modular_jdks, newest_jdk, run};

const NAMES: &str = "all.A common.A shared.A server.A org.apache.coyote.Marked";
const CONTAINER_PACKAGES: &str = "jakarta.annotation jakarta.el jakarta.servlet jakarta.servlet.jsp.jstl.core jakarta.websocket \
    jakarta.security.auth.message jakarta.inject javax.websocket javax.servlet org.apache.catalina org.apache.coyote org.apache.el \
    org.apache.jasper org.apache.juli org.apache.naming org.apache.tomcat org.apache.tomcat.jdbc.pool org.apache.commons";

fn in_each_package() -> (String, String) {
    let packages = || CONTAINER_PACKAGES.split_whitespace();
    let classes = packages().map(|package| format!("{package}.Marked ")).collect();
    (classes, packages().map(|package| format!("{}/r.txt ", package.replace('.', "/"))).collect())
}

/// `root` is how a place inside the application starts.
fn application(root: &str) -> Files {
    let (classes, resources) = in_each_package();
    let own = format!(
        "{classes} {resources} both.A own.A top.txt org.w3c.dom.Node javax.sql.Marked java.lang.Marked jakarta.servlet.Only in.module.A"
    );
    let place = format!("{root}/WEB-INF/classes");
    let mut files = Files::new().under(
        "WEB-INF/classes",
        marked(&place, &own)
            .class(provider("own.Impl", "java.lang.Runnable"))
            .service("java.lang.Runnable", "own.Impl"),
    );
    let libraries = [
        "zeta.jar",
        "alpha-1.0.jar",
        "beta.jar",
        "commons-lang3-3.12.jar",
        "m.jar",
        "UPPER.JAR",
        "z.zip",
        "deeper/d.jar",
    ];
    for (index, name) in libraries.iter().enumerate() {
        let place = format!("{root}/WEB-INF/lib/{name}");
        let mut jar = marked(&place, &format!("own.A lib.Same lib.Only{index} top.txt"))
            .manifest("Sealed: true\nMulti-Release: true\nClass-Path: z.zip");
        // Inside a WAR, Tomcat sees a manifest only where tools put it: at the start.
        jar.entries.rotate_right(1);
        files = files
            .file(&format!("WEB-INF/lib/{name}"), jar.versioned(9, marked(&place, "versioned.A")).zipped());
    }
    files
}

#[test]
fn wars_and_directories_agree_with_tomcat() {
    let project = Project::new();
    let (classes, resources) = in_each_package();
    project.jar("shop.war", application("shop.war!")).dir("shop", application("shop"));
    project
        .jar("common.jar", marked("common.jar", &format!("{classes} {resources} both.A common.A top.txt")));
    project.jar("mods/in.module.jar", marked("mods/in.module.jar", "in.module.A"));
    let others = "both.A own.A common.A lib.Same versioned.A org.w3c.dom.Node javax.sql.Marked java.lang.Marked jakarta.servlet.Only \
        in.module.A java.sql.Date lib.Only0 lib.Only1 lib.Only5 lib.Only6 lib.Only7";
    let mut scene = Scene::new("tomcat").with("loaders", "common", json!({"path": ["common.jar"]}));
    for (name, webapp, delegate) in
        [("war", "shop.war", false), ("dir", "shop", false), ("delegating", "shop.war", true)]
    {
        scene = scene
            .with("loaders", name, json!({"webapp": webapp, "delegate": delegate, "parent": "common"}))
            .ask("class", name, &format!("{classes} {others}"))
            .ask("resource", name, &format!("{resources} top.txt"))
            .ask("service", name, "java.lang.Runnable");
    }
    for (jdk, tomcat) in
        [modular_jdks().iter().find(|jdk| jdk.release >= 11).unwrap(), newest_jdk(), newest_jdk()]
            .into_iter()
            .zip(TOMCATS)
    {
        let said = play(
            &project,
            jdk,
            "-p mods --add-modules in.module",
            &class_path(tomcat),
            std::slice::from_ref(&scene),
        );
        assert_said(
            &said,
            &[
                "war both.A => war shop.war!/WEB-INF/classes",
                "delegating both.A => common",
                if tomcat == TOMCATS[0] {
                    "dir javax.servlet.Marked => common"
                } else {
                    "dir jakarta.servlet.Marked => common"
                },
            ],
        );
    }
}

#[test]
fn a_catalina_base_needs_no_layer_file() {
    for version in ["9.0.98", "11.0.24"] {
        let project = Project::new();
        let home = crate::support::maven::distribution(&format!("org.apache.tomcat:tomcat:{version}:tar.gz"));
        let api = if version.starts_with('9') { "javax" } else { "jakarta" };
        let listener = format!(
            r#"public class Tell implements {api}.servlet.ServletContextListener {{
                public void contextInitialized({api}.servlet.ServletContextEvent event) {{
                    for (String name : "{NAMES}".split(" ")) {{
                        try {{
                            System.out.println(Class.forName(name).getProtectionDomain().getCodeSource().getLocation());
                        }} catch (ClassNotFoundException absent) {{
                            System.out.println("none");
                        }}
                    }}
                    Runtime.getRuntime().halt(0);
                }}
            }}"#
        );
        let properties = "common.loader=\"${catalina.home}/lib/*.jar\",${catalina.base}/lib/*.jar,${catalina.base}/none\n\
            server.loader=${catalina.base}/server.jar\nshared.loader=${catalina.base}/shared.jar";
        let server = r#"<Server port="-1"><Service name="a"><Engine name="a" defaultHost="localhost">
            <Host name="localhost" appBase="apps"/></Engine></Service></Server>"#;
        project
            .write("Tell.java", listener)
            .build(&format!(
                "javac -cp {}/lib/servlet-api.jar -d apps/shop/WEB-INF/classes Tell.java",
                home.display()
            ))
            .write(
                "apps/shop/WEB-INF/web.xml",
                "<web-app><listener><listener-class>Tell</listener-class></listener></web-app>",
            )
            .write("conf/catalina.properties", properties)
            .write("conf/server.xml", server)
            .jar("lib/c.jar", Files::classes("all.A common.A org.apache.coyote.Marked"))
            .jar("server.jar", Files::classes("server.A"))
            .jar("shared.jar", Files::classes("all.A common.A shared.A"))
            .jar("apps/shop/WEB-INF/lib/w.jar", Files::classes("all.A org.apache.coyote.Marked"));
        let home = home.display();
        let line = project.expand(&format!(
            "-Dcatalina.home={home} -Dcatalina.base=$ROOT -cp {home}/bin/bootstrap.jar:{home}/bin/tomcat-juli.jar \
             org.apache.catalina.startup.Bootstrap start"
        ));
        let theirs = run(command(newest_jdk().tool("java")).args(QUICK_START).args(words(&line))).succeeded();
        let jdk = newest_jdk().home.display();
        let rows = project
            .bootlayer(&format!("which {NAMES} --loader shop --format json --jdk {jdk} -- {line}"))
            .json();
        let place = |row: &serde_json::Value| {
            row["location"].as_str().map_or("none".into(), |path| format!("file:{path}"))
        };
        assert_eq!(
            Vec::from_iter(rows.as_array().unwrap().iter().map(place)),
            Vec::from_iter(theirs.stdout.lines())
        );
        project.bootlayer(&format!("link --jdk {jdk} -- {line}")).succeeded();
    }
}
