//! `bootlayer.toml`.

use crate::support::{Project, newest_jdk};
use crate::{app, assert_refused};

const OPTIONS: &str = r#"release = 17
deny = "warnings"
allow = [
    { code = "library-missing", subject = "lib", reason = "the host brings it" },
    "method-missing=gone.A",
    "path-not-found",
]
"#;

#[test]
fn it_holds_options_that_the_command_line_overrides() {
    let project = Project::new();
    project.jar("app.jar", app(""));
    for text in [OPTIONS.into(), format!("\u{feff}{}", OPTIONS.replace('\n', "\r\n"))] {
        let link = project.write("bootlayer.toml", text).bootlayer("link app.jar --verbose").succeeded();
        assert!(link.says("JDK 17") && link.says("allowed: the host brings it"), "{link}");
        assert!(
            link.says("bootlayer.toml:5 allows method-missing=gone.A, which matches no")
                && !link.says("path-not-found"),
            "{link}"
        );
    }
    assert!(project.bootlayer("link app.jar --release 21").says("JDK 21"));
    project.write("bootlayer.toml", "deny = \"warnings\"\ntarget = \"app.jar\"");
    assert_eq!(
        ["link", "link --deny errors", "link app.jar --no-config"]
            .map(|words| project.bootlayer(words).status),
        [1, 0, 0].map(Some)
    );

    let exec = |words: &str| {
        project.bootlayer(&format!(
            "exec {words} -- {} -cp absent -version",
            newest_jdk().tool("java").display()
        ))
    };
    assert_eq!([exec("").status, exec("--config bootlayer.toml").status], [Some(0), Some(1)]);
}

#[test]
fn a_mistake_is_an_error_with_its_line() {
    let project = Project::new();
    for (text, reason) in [
        ("release = 21\nalow = []", "bootlayer.toml:2: unknown field `alow`"),
        ("\nallow = [\"method-mising\"]", "bootlayer.toml:2: there is no code method-mising; did you mean"),
        ("[[allow]]\ncode = \"method-missing\"\nwhy = \"\"", "bootlayer.toml:1: expected"),
    ] {
        assert_refused(project.write("bootlayer.toml", text).bootlayer("check"), reason);
    }
}
