//! The explorer in headless Chromium. `explorer.js` drives it.

use crate::server::Server;
use crate::support::process::command;
use crate::support::{Files, run};
use crate::{LAUNCH, project};

#[test]
fn the_explorer_works_in_a_browser() {
    let project = project();
    project.jar("b.jar", Files::classes("p.Same p.<img>"));
    project.jar("next.jar", Files::module("lib@2.0; requires java.sql; exports lib.api"));
    project.write("layers.toml", "[loaders.'<img src=x>']");
    let server = Server::start(&project, "--layers layers.toml", LAUNCH);
    let chromium = which::which("chromium").expect("this test needs chromium and node: run scripts/test");
    let mut node = command("node");
    node.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/serve/explorer.js")).arg(chromium).arg(&server.base);
    run(node.current_dir(project.root())).succeeded();
}
