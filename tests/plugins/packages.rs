//! The wheel and the static binary run the README's example.

use std::path::Path;

use crate::support::process::{command, words};
use crate::support::{Project, run};
use crate::{assert_says, dist};

#[test]
#[ignore = "needs scripts/dist"]
fn the_wheel_and_the_binary_alone_run_the_readmes_example() {
    let (project, root) = (Project::new(), Path::new(env!("CARGO_MANIFEST_DIR")));
    let readme = std::fs::read_to_string(root.join("README.md")).unwrap();
    let example = words(readme.lines().find_map(|line| line.strip_prefix("    $ bootlayer ")).unwrap());
    let mut files = dist().read_dir().unwrap().map(|entry| entry.unwrap().path());
    let wheel = files.find(|file| file.extension().is_some_and(|end| end == "whl")).unwrap();
    run(command("python3").args(["-m", "venv"]).arg(project.path("venv"))).succeeded();
    run(command(project.path("venv/bin/pip")).args(["install", "--no-index"]).arg(wheel)).succeeded();
    let installed = run(command(project.path("venv/bin/bootlayer")).current_dir(root).args(&example));

    project.dir("empty", Default::default());
    run(command("cp").arg("-r").args([
        root.join("examples"),
        dist().join("linux-x64/bootlayer"),
        project.path("empty"),
    ]))
    .succeeded();
    let alone = run(command("unshare")
        .args(["--map-root-user", "--root"])
        .arg(project.path("empty"))
        .arg("/bootlayer")
        .args(&example));
    [installed, alone].iter().for_each(|output| assert_says(output, false, &["NoSuchMethodError", "prices"]));
}
