//! `resolve` as DOT, Mermaid and SVG.

use crate::server::command;
use crate::support::{Files, run};
use crate::{LAUNCH, project};

#[test]
fn each_format_has_the_modules_and_their_edges() {
    let project = project();
    let graph = |options: &str| {
        run(&mut command(&project, &format!("resolve {options} -- {LAUNCH}"))).succeeded().stdout
    };
    let edges = |options: &str| -> Vec<String> {
        let dot = graph(&format!("--format dot {options}"));
        dot.lines().filter(|line| line.contains("->")).map(|line| line.replace([' ', '"', ';'], "")).collect()
    };
    assert_eq!(edges(""), ["app->java.sql", "app->lib", "lib->java.sql"]);
    assert_eq!(edges("--reduce"), ["app->lib", "lib->java.sql"]);
    assert_eq!(edges("--graph loaders"), ["platform->boot", "app->platform"]);
    assert!(edges("--jdk-modules all").contains(&"java.sql->java.xml".into()));
    assert!(
        graph("--format mermaid").contains("  n0[\"app\"]\n")
            && graph("--format mermaid").contains("n0 --> n3")
    );
    let svg = graph("--format svg");
    assert!(svg.contains(">lib</tspan>") && svg == graph("--format svg"));
}

#[test]
fn names_stay_text() {
    let project = project();
    project.write("layers.toml", "[loaders.\"<b>\\\"]&\\u001b\"]").jar("a.jar", Files::new());
    for (format, name) in [
        ("dot", r#"<b>\"]&amp;\\u{1b}"#),
        ("mermaid", "#60;b#62;#34;#93;#38;#92;u#123;1b#125;"),
        ("svg", r"&lt;b&gt;&quot;]&amp;\u{1b}"),
    ] {
        let line = format!("resolve --graph loaders --format {format} --layers layers.toml -- {LAUNCH}");
        let graph = run(&mut command(&project, &line)).succeeded().stdout;
        assert!(graph.contains(name), "{graph}");
    }
}
