//! Class bytes, with real JVMs as clients.

use std::fs;
use std::time::Duration;

use crate::server::{Running, Server, rest};
use crate::support::process::{QUICK_START, command};
use crate::support::{Files, Project, newest_jdk};
use crate::{LAUNCH, project};

const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/hot-swap");

/// Runs the example's host, which prints what `greeter.Greeter` gives in each generation.
fn host(server: &Server) -> (Running, impl Iterator<Item = String> + use<>) {
    let mut java = command(newest_jdk().tool("java"));
    Running::start(java.args(QUICK_START).arg(format!("{EXAMPLE}/Host.java")).arg(&server.base))
}

#[test]
fn the_example_picks_up_a_recompiled_class() {
    let (project, source) =
        (Project::new(), fs::read_to_string(format!("{EXAMPLE}/greeter/Greeter.java")).unwrap());
    let compile = "javac -Xlint:all -Werror -d classes Greeter.java";
    project.write("Greeter.java", &source).build(compile);
    let server = Server::start(&project, "", "-cp classes");
    let (_host, mut lines) = host(&server);
    assert_eq!(lines.next().unwrap(), "Hello");
    project.write("Greeter.java", source.replace("Hello", "Goodbye")).build(compile);
    assert!(lines.any(|line| line == "Goodbye"));
}

#[test]
fn a_url_class_loader_gets_patches_and_overlays() {
    let project = Project::new();
    for (version, class) in
        [("base", "Patched"), ("base", "Versioned"), ("patch", "Patched"), ("overlay", "Versioned")]
    {
        let source =
            format!("package greeter; class {class} {{ static String get() {{ return \"{version}\"; }} }}");
        project.write(&format!("{version}/{class}.java"), source);
    }
    project.write(
        "base/Greeter.java",
        "package greeter; public class Greeter implements java.util.function.Supplier<String> {
             public String get() { return Patched.get() + ' ' + Versioned.get(); } }",
    );
    project.build(
        "javac --release 9 -d out/base base/**
         javac --release 9 -d out/patch patch/**
         javac --release 9 -d out/overlay overlay/**
         jar --create --file greeter.jar -C out/base . --release 9 -C out/overlay .",
    );
    let server =
        Server::start(&project, "", "-p greeter.jar --add-modules greeter --patch-module greeter=out/patch");
    let (_host, mut lines) = host(&server);
    assert_eq!(lines.next().unwrap(), "patch overlay");
}

#[test]
fn head_and_etag_work() {
    let project = project();
    let server = Server::start(&project, "", LAUNCH);
    for route in ["loaders/app/p/A.class", "loaders/app/q/Loose.class"] {
        let (whole, head) = (server.get(route), server.send("HEAD", route, ""));
        assert!(whole.body.starts_with(b"\xca\xfe\xba\xbe") && head.body.is_empty());
        assert_eq!(head.headers["content-length"], whole.body.len().to_string());
        let tag = head.headers["etag"].to_str().unwrap();
        let conditional =
            |tag| server.raw(&format!("GET BASE/{route}"), &format!("If-None-Match: {tag}\r\n"));
        assert!(
            conditional(tag).starts_with("HTTP/1.1 304")
                && conditional("\"old\"").starts_with("HTTP/1.1 200")
        );
    }
    let object = server.get("jrt/java.base/java/lang/Object.class").body;
    assert!(
        object.starts_with(b"\xca\xfe\xba\xbe")
            && object == server.get("loaders/app/java/lang/Object.class").body
    );
    for route in [
        "loaders/platform/p/A.class",
        "loaders/app/q",
        "loaders/app/q/",
        "loaders/no/A.class",
        "jrt/no/A.class",
    ] {
        assert_eq!(server.get(route).status, 404, "{route}");
    }
}

#[test]
fn the_cache_of_entries_is_bounded() {
    let project = Project::new();
    project.jar(
        "big.jar",
        (0..80).fold(Files::new(), |files, index| files.file(&index.to_string(), vec![0; 1 << 20])),
    );
    let server = Server::start(&project, "", "-cp big.jar");
    (0..80).for_each(|index| assert_eq!(server.get(&format!("loaders/app/{index}")).body.len(), 1 << 20));
    let cached = server.gauge("entry_cache_bytes");
    assert!((1 << 20..=64 << 20).contains(&cached), "{cached}");
}

#[test]
fn large_entries_arrive_whole() {
    const ENTRIES: usize = 3;
    let content = |seed: usize| {
        let mut random = fastrand::Rng::with_seed(seed as u64);
        (0..if seed == 0 { 1 << 20 } else { 20_000 + seed })
            .map(|_| random.alphanumeric())
            .collect::<String>()
    };
    let (project, contents) = (Project::new(), (0..ENTRIES).map(content).collect::<Vec<_>>());
    project.jar(
        "big.jar",
        (0..ENTRIES).fold(Files::new(), |files, at| files.file(&at.to_string(), &*contents[at])),
    );
    let server = Server::start(&project, "", "-cp big.jar");
    for (at, content) in contents.iter().enumerate() {
        // Sent at once and read late, the answers fill the socket, so that writes stop part of the way.
        let request = |last| format!("GET BASE/loaders/app/{at} HTTP/1.1\r\nHost: localhost\r\n{last}\r\n");
        let stream = server.open(&(request("").repeat(39) + &request("Connection: close\r\n")));
        std::thread::sleep(Duration::from_millis(if at == 0 { 300 } else { 0 }));
        let all = rest(stream);
        let bodies: Vec<_> = all
            .split("HTTP/1.1 200")
            .skip(1)
            .map(|answer| answer.split_once("\r\n\r\n").unwrap().1)
            .collect();
        assert!(bodies.len() == 40 && bodies.iter().all(|body| body == content), "entry {at}");
    }
    project.jar("big.jar", Files::new().file("2", &*contents[1]));
    server.wait_for_text("loaders/app/2", &contents[1]);
}
