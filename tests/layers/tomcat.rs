//! Tomcat's loader for a web application.

use serde_json::json;

use crate::host::{TOMCAT, class_path, play};
use crate::scene::{Scene, assert_said, marked, provider};
use crate::support::{Files, Project, modular_jdks, newest_jdk};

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
    for jdk in [modular_jdks().iter().find(|jdk| jdk.release >= 11).unwrap(), newest_jdk()] {
        let said = play(
            &project,
            jdk,
            "-p mods --add-modules in.module",
            &class_path(TOMCAT),
            std::slice::from_ref(&scene),
        );
        assert_said(
            &said,
            &[
                "war both.A => war shop.war!/WEB-INF/classes",
                "delegating both.A => common",
                "dir jakarta.servlet.Marked => common",
            ],
        );
    }
}
