//! The token, the allowed paths and the limits.

use std::fs;

use serde_json::json;

use crate::server::{Server, command, eventually, rest};
use crate::support::{Files, run};
use crate::{LAUNCH, project};

#[test]
fn every_route_but_health_needs_the_token() {
    let project = project();
    let server = Server::start(&project, "", LAUNCH);
    let (address, token) = server.parts();
    assert!(address.starts_with("127.0.0.1:") && token.len() == 32);
    assert!(server.raw("GET /health", "").starts_with("HTTP/1.1 200"));
    assert_eq!(server.get("loaders/app/p/A.class").status, 200);
    for prefix in ["", "/", "/wrong", "BASEx", &format!("/{}", &token[1..])] {
        for route in ["/", "/api/check", "/loaders/app/p/A.class", "/metrics", "/openapi.json", "/main.js"] {
            assert!(
                server.raw(&format!("GET {prefix}{route}"), "").starts_with("HTTP/1.1 403"),
                "{prefix}{route}"
            );
        }
    }
    assert_eq!(server.get("").headers["referrer-policy"], "no-referrer");
    project.write("classes/note.txt", "2");
    let log = || fs::read_to_string(project.path("server.err")).unwrap();
    eventually("the swap is logged", || log().contains("note.txt"));
    for text in
        [log(), server.get("metrics").text(), server.get("openapi.json").text(), server.get("no").text()]
    {
        assert!(!text.contains(token));
    }
}

#[test]
fn a_variable_or_a_file_fixes_the_token() {
    let project = project();
    project.write("token", "from-a-file-0123456789\n");
    let serve = |options: &str, token: &str| {
        let mut serve = command(&project, &format!("serve {options} -- {LAUNCH}"));
        serve.env("BOOTLAYER_TOKEN", token);
        serve
    };
    assert_eq!(Server::of(&mut serve("", "from-a-variable-01234")).parts().1, "from-a-variable-01234");
    assert_eq!(Server::of(&mut serve("--token-file token", "unused")).parts().1, "from-a-file-0123456789");
    let refused = run(&mut serve("", "not/a token"));
    assert!(
        refused.status == Some(2) && refused.says("BOOTLAYER_TOKEN") && !refused.says("not/a"),
        "{refused}"
    );
}

#[test]
fn a_request_can_not_reach_outside_the_launch_and_the_roots() {
    let project = project();
    project
        .write("private/args", "--classified")
        .jar("private/x.jar", Files::new().file("x.txt", "classified"));
    project.jar("open/fine.jar", Files::new()).write("open/args", "-cp private/x.jar");
    project.jar("open/points.jar", Files::new().manifest("Class-Path: ../private/x.jar"));
    project
        .link("open/link.jar", "../private/x.jar")
        .link("open/dir", "../private")
        .link("classes/out", "../private");
    project.jar("lib/c.jar", Files::new()).write("lib/unnamed.txt", "classified");
    let server = Server::start(&project, "--root open", "-p mods -cp a.jar:classes:lib/* -m app/app.Main");
    let trial = |line: &str| server.send("POST", "api/try", json!({"line": line}));
    let loader = |path: &str| server.send("PUT", "api/layers/x", json!({"path": [path], "parent": "app"}));
    let outside = "private/x.jar private/missing.jar private . lib open/link.jar open/dir/x.jar open/points.jar \
                   open/../private/x.jar private/../a.jar";
    for path in outside.split(' ') {
        trial(&format!("-cp {path}")).refuses(403, "--root");
        loader(path).refuses(403, "--root");
    }
    let options = "@private/args @open/args @lib/unnamed.txt -XX:VMOptionsFile=private/args \
                   -javaagent:private/x.jar --module-path=private --class-path=private/* -Xbootclasspath/a:private/x.jar \
                   --patch-module=java.sql=private";
    options.split(' ').for_each(|option| trial(option).refuses(403, "--root"));
    for line in [
        "-cp a.jar:open/fine.jar:open/missing.jar:classes:lib/*",
        "-cp open/../a.jar:mods/*:mods/missing.jar",
    ] {
        assert_eq!(trial(line).status, 200, "{line}");
    }
    server.get("loaders/app/out/args").refuses(403, "--root");
    server.get("api/which?kind=resource&name=out/args").refuses(403, "--root");
    for entry in [
        "../private/args",
        "%2e%2e/private/args",
        "q%2f..%2f..%2fprivate%2fargs",
        "%00",
        &project.expand("$ROOT/private/args"),
    ] {
        assert!(
            server.raw(&format!("GET BASE/loaders/app/{entry}"), "").starts_with("HTTP/1.1 404"),
            "{entry}"
        );
    }

    // A layer that was let in is held to the allowed paths when its jar changes.
    assert_eq!(loader("open/fine.jar").status, 201);
    project.jar("open/fine.jar", Files::new().manifest("Class-Path: ../private/x.jar"));
    server.wait_for_refusal("--root");
    assert_eq!(server.get("loaders/x/x.txt").status, 404);
}

#[test]
fn searches_and_defaults_tell_nothing_of_the_working_directory() {
    let project = project();
    let server = Server::start(&project, "", "");
    server.get("loaders/app/a.jar").refuses(403, "--root");
    let refusal = server.send("POST", "api/try", json!({"line": "-cp *"}));
    assert!(refusal.status == 403 && !refusal.text().contains(".jar"), "{}", refusal.text());
    assert_eq!(server.send("PUT", "api/layers/empty", "{}").status, 201);
    let server = Server::start(&project, "", "-p mods/app.jar -m app/app.Main");
    assert!(server.get("api/check").text().contains("mods/lib.jar"));
    let tried = server.send("POST", "api/try", json!({"line": "-p mods/app.jar -m app/app.Main"})).json();
    assert!(!tried.to_string().contains("lib.jar"), "{tried}");
}

#[test]
fn bodies_batches_and_layers_have_limits() {
    let project = project();
    let server = Server::start(&project, "", "-cp a.jar");
    assert!(server.raw("POST BASE/api/which", "Content-Length: 16777217\r\n").starts_with("HTTP/1.1 413"));
    assert!(server.raw("GET /health", &format!("X: {}\r\n", "x".repeat(66_000))).starts_with("HTTP/1.1 431"));
    server.send("POST", "api/which", json!({"names": vec!["a"; 100_001]})).refuses(413, "100000 names");
    server.send("POST", "api/try", json!({"args": vec!["-ea"; 10_001]})).refuses(413, "10000 arguments");
    let put = |index: usize| server.send("PUT", &format!("api/layers/l{index}"), json!({"parent": "app"}));
    (0..256).for_each(|index| assert_eq!(put(index).status, 201));
    put(256).refuses(413, "256 layers");
}

#[test]
fn slow_and_surplus_clients_are_dropped() {
    let project = project();
    project.jar("big.jar", Files::new().file("big", vec![0; 24 << 20]));
    let server = Server::start(&project, "", "-cp big.jar");
    let mut deaf = server.open("GET BASE/loaders/app/big HTTP/1.1\r\nConnection: close\r\n\r\n");
    std::io::Read::read_exact(&mut deaf, &mut [0; 12]).unwrap();
    let slow_body = server.open("POST BASE/api/which HTTP/1.1\r\nContent-Length: 9\r\n\r\n{");
    let slow_heads: Vec<_> = (0..510).map(|_| server.open("GET /hea")).collect();
    assert!(rest(server.open("")).contains("limit of 512 connections"));
    assert!(rest(slow_body).starts_with("HTTP/1.1 408"));
    slow_heads.into_iter().for_each(|stream| assert!(!rest(stream).contains("200 OK")));
    std::thread::sleep(std::time::Duration::from_secs(2));
    assert!(rest(deaf).len() < 23 << 20);
    assert_eq!(server.get("health").status, 200);
}
