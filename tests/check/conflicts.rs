//! Copies of classes that never load.

use crate::judge::{Judged, project};
use crate::support::{Class, Files};

#[test]
fn duplicates_are_grouped_by_pair_and_loud_only_if_they_differ() {
    let project = project();
    let classes = Files::classes("x.A x.B");
    project.jar("lib/x-1.jar", classes.clone()).jar("same.jar", classes);
    project.jar("lib/x-2.jar", Files::classes("x.A").class(Class::interface("x.B")));
    project.java("-cp main:lib/x-1.jar:same.jar Main").gives("").saying("2 classes, with the same bytes");
    project
        .java("-cp main:same.jar:lib/x-2.jar Main")
        .gives("duplicate-class")
        .saying("same.jar wins over lib/x-2.jar");
    project
        .java("-cp 'main:lib/*' Main")
        .gives("duplicate-class library-version-conflict listing-order-matters")
        .tracing("duplicate-class", "library-version-conflict");
}

#[test]
fn a_module_hides_its_packages_on_the_class_path() {
    let project = project();
    project
        .jar("old.jar", Files::classes("javax.sql.DataSource javax.sql.Extra"))
        .dir("tests", Files::classes("app.Helper"));
    project
        .java("-cp main:old.jar Main")
        .gives("class-hidden-by-module")
        .saying("not found at all: javax.sql.Extra")
        .unfixed();
    project
        .java("-p mods -cp tests -m app")
        .gives("class-hidden-by-module")
        .fixed("-p mods -cp tests --patch-module app=tests -m app");
    project.java("-p mods -cp mods/lib.jar -m app").gives("");
}

#[test]
fn a_sealed_package_has_one_jar() {
    let project = project();
    let sealed = Files::classes("s.A");
    project.jar("sealed.jar", sealed.clone().manifest("Sealed: true"));
    project.jar("more.jar", Files::classes("s.B")).jar("copy.jar", sealed);
    project.java("-cp main:sealed.jar:more.jar Main").gives("sealed-package-split");
    project.java("-cp main:sealed.jar:copy.jar Main").gives("");
}

#[test]
fn a_jar_for_a_newer_jdk_or_with_a_broken_service_file() {
    let project = project();
    project.jar("new.jar", Files::new().class(Class::new("n.A").version(99, 0)));
    project.jar("bom.jar", Files::classes("b.B").service("java.lang.Runnable", "\u{feff}b.B\r\n"));
    project.java("-cp main:new.jar Main").gives("class-version-too-new").saying("JDK 55");
    project.java("-cp main:bom.jar Main").gives("service-provider-broken").saying("byte order mark");
}

#[test]
fn copies_that_link_alike_are_notes() {
    let project = project();
    project.write("a/A.java", "public class A { public int one() { return 1; } }");
    project.write(
        "b/A.java",
        "public class A { public int one() { return two() - 1; } private int two() { return 2; } }",
    );
    project.write("c/A.java", "public class A { public long one() { return 1; } }");
    project.build(
        "javac --release 8 -d a a/A.java\njavac --release 8 -d b b/A.java\njavac --release 8 -d c c/A.java",
    );
    project.java("-cp main:a:b Main").gives("").saying("the same public members");
    project.java("-cp main:a:c Main").gives("duplicate-class");
    project.jar("api.jar", Files::new().class(Class::interface("javax.sql.CommonDataSource")));
    project.java("-cp main:api.jar Main").gives("").saying("class-hidden-by-module");
}
