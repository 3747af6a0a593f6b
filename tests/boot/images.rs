//! Runtimes made by jlink.

use std::fs;

use crate::module_project;
use crate::support::{Files, Jdk, Project, jlink_jdk};

const CLASSES: &str =
    "app.Main lib.Api java.util.Stack java.util.logging.Level java.sql.Date javax.tools.Api";

/// Links an application into an image, with the given JDK's own jlink.
fn linked(jdk: &Jdk, options: &str) -> (Project, Jdk) {
    let project =
        module_project(&["app; requires lib; main app.Main", "lib@1.0; exports lib; requires java.logging"]);
    let jmods = jdk.home.join("jmods");
    project.build_with(
        jdk,
        &format!("jlink -p 'mods:{}' --add-modules app --output image {options}", jmods.display()),
    );
    let image = Jdk::at(&project.path("image"));
    (project, image)
}

#[test]
fn an_image_has_only_its_own_modules() {
    let (project, image) = linked(jlink_jdk(), "");
    project.jar("extra/java.compiler.jar", Files::module("java.compiler; exports javax.tools"));
    project.jar("extra/java.sql.jar", Files::module("java.sql; exports javax.sql"));
    project.jar("extra/java.xml.jar", Files::module("java.xml; exports javax.xml"));
    project.dir("fix", Files::classes("lib.Api"));
    project.java("").ask(CLASSES).on(&image).boots();
    project.java("--patch-module lib=fix -m app").ask(CLASSES).on(&image).starts();
    project.java("--add-modules java.sql").on(&image).fails_with("Module java.sql not found");
    for module in ["java.compiler", "java.sql", "java.xml"] {
        project.java(&format!("-p extra --add-modules {module}")).ask(CLASSES).on(&image).agrees();
    }
    project.java("--list-modules").on(&image).prints_the_same();
    project.java("--describe-module lib").on(&image).prints_the_same();

    fs::remove_file(project.path("image/release")).unwrap();
    project.java("-m app").ask(CLASSES).on(&image).starts();
    for folder in ["image/lib/ext", "image/lib/endorsed"] {
        project.dir(folder, Files::new()).java("-m app").on(&image).fails_with("<JAVA_HOME>/lib/e");
    }
}

#[test]
fn compressed_images_give_the_same_answers() {
    for level in [1, 2] {
        let (project, image) = linked(jlink_jdk(), &format!("--compress={level}"));
        project.java("-m app").ask(CLASSES).on(&image).starts();
    }
}

#[test]
fn an_image_may_carry_vm_options() {
    let jdk = jlink_jdk();
    if jdk.release < 14 {
        return eprintln!("jlink has --add-options from JDK 14, and the newest here is {}", jdk.release);
    }
    let (project, image) = linked(jdk, "'--add-options=-Dx --add-opens=lib/lib=app --limit-modules=lib'");
    project.java("-m app").on(&image).starts();
    project.java("").env("JAVA_TOOL_OPTIONS", "--limit-modules=java.base").on(&image).boots();
}
