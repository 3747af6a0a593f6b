//! The routes give what the commands give, and layers change at run time.

use std::io::{Read, Write};

use serde_json::json;

use crate::server::{Server, command, eventually, rest};
use crate::support::{Files, Project, run};
use crate::{LAUNCH, project};

#[test]
fn reports_and_look_ups_are_those_of_the_commands() {
    let project = project();
    let server = Server::start(&project, "", LAUNCH);
    let printed =
        |words: &str| run(&mut command(&project, &format!("{words} --format json -- {LAUNCH}"))).json();
    for (route, words) in [
        ("resolve", "resolve"),
        ("check", "check"),
        ("link", "link"),
        ("which?name=p.Same&steps=true", "which p.Same --steps"),
        ("which?name=version.txt&kind=resource", "which --resource version.txt"),
        ("which?name=java.sql.Driver&kind=service", "which --service java.sql.Driver"),
        ("which?name=p.A&loader=platform", "which p.A --loader platform"),
    ] {
        assert_eq!(server.get(&format!("api/{route}")).json(), printed(words), "{route}");
    }
    let batch = json!({"loader": "app", "names": ["p.A", "q.Loose", "no.Such", "[Ljava.sql.Date;", "p.A"]});
    for _cold_then_cached in 0..2 {
        let rows = server.send("POST", "api/which", &batch).json();
        assert_eq!(rows, printed("which p.A q.Loose no.Such [Ljava.sql.Date; p.A"));
    }
    assert_eq!(server.get("api/names?q=LOOSE").json()[0], "q.Loose");
}

#[test]
fn one_request_does_not_seal_a_package_for_the_next() {
    let project = Project::new();
    project.jar("a.jar", Files::classes("p.A").manifest("Sealed: true")).jar("b.jar", Files::classes("p.B"));
    let server = Server::start(&project, "", "-cp a.jar:b.jar");
    let last_error = |names: &[&str]| {
        server.send("POST", "api/which", json!({"names": names})).json()[names.len() - 1]["error"].clone()
    };
    assert_eq!([last_error(&["p.A"]), last_error(&["p.B"])], [json!(null), json!(null)]);
    assert_eq!(last_error(&["p.A", "p.B"]), "java.lang.SecurityException");
    assert_eq!(last_error(&["p.B"]), json!(null));
}

#[test]
fn another_command_line_is_tried_and_forgotten() {
    let project = project();
    let server = Server::start(&project, "", &format!("-Dpassword=hunter2 {LAUNCH} hunter3"));
    let tried = server
        .send("POST", "api/try", json!({"args": ["java", "-p", "mods/app.jar", "-m", "app/app.Main"]}))
        .json();
    assert_eq!(
        (&tried["starts"], &tried["findings"][0]["code"]),
        (&json!(false), &json!("module-not-found"))
    );
    let line = server.get("api/launch").json()["line"].clone();
    assert_eq!(line, "-Dpassword=...\n-p mods\n-cp a.jar:b.jar:classes\n-m app/app.Main");
    assert_eq!(server.send("POST", "api/try", json!({"line": line})).json()["starts"], true);
    assert_eq!(server.send("POST", "api/try", json!({"args": ["-version"]})).json()["findings"], json!([]));
    assert_eq!(server.get("api/check").generation(), 1);
}

#[test]
fn layers_are_defined_replaced_and_dropped() {
    let project = project();
    project.jar("extra/one.jar", Files::module("one; requires lib; exports one"));
    project.jar("extra/two.jar", Files::module("two; requires one; exports two"));
    let server = Server::start(&project, "--root extra", LAUNCH);
    let put = |name: &str, keys| server.send("PUT", &format!("api/layers/{name}"), keys);
    put("low", json!({"path": ["extra/two.jar"]})).refuses(422, "one not found");
    put("low", json!({"paths": []})).refuses(400, "paths");
    put("low", json!({"parents": ["nobody"]})).refuses(422, "nobody");
    assert_eq!(server.get("api/resolve").generation(), 1);

    assert_eq!(put("low", json!({"path": ["extra/one.jar"]})).status, 201);
    assert_eq!(
        put("high", json!({"path": ["extra/two.jar"], "parents": ["low"], "loaders": "many"})).status,
        201
    );
    assert_eq!(server.get("api/which?name=one.Api&loader=high/two").json()[0]["loader"], "low");
    assert_eq!(server.get("loaders/high/two/two/Api.class").status, 200);
    put("low", json!({"path": []})).refuses(422, "one not found");
    server.send("DELETE", "api/layers/low", "").refuses(409, "high");

    project.jar("extra/one.jar", Files::module("one; exports one").file("new.txt", "swapped"));
    server.wait_for_text("loaders/low/new.txt", "swapped");
    assert_eq!(server.send("DELETE", "api/layers/high", "").status, 200);
    assert_eq!(put("low", json!({"path": ["b.jar"], "order": "child-first"})).status, 200);
    assert_eq!(server.get("loaders/low/version.txt").text(), "shadowed");
    server.send("DELETE", "api/layers/high", "").refuses(404, "high");
}

#[test]
fn mistakes_get_json_and_every_route_is_described() {
    let project = project();
    let server = Server::start(&project, "", LAUNCH);
    server.get("api/which").refuses(400, "name");
    server.get("api/which?name=a&loader=nobody").refuses(404, "nobody");
    server.send("POST", "api/which", "{").refuses(400, "body");
    server.send("POST", "api/check", "{}").refuses(405, "POST");
    server.get("api/nothing").refuses(404, "route");
    let api = server.get("openapi.json").json();
    for path in ["/api/check", "/api/try", "/api/layers/{name}", "/loaders/{loader}/{entry}", "/api/events"] {
        assert!(api["paths"][path].is_object(), "{path}");
    }
    for reference in api.to_string().split("#/components/schemas/").skip(1) {
        let name = reference.split('"').next().unwrap();
        assert!(api["components"]["schemas"][name].is_object(), "{name}");
    }
    assert!(server.get("metrics").text().contains("bootlayer_responses_total{status=\"4xx\"} 5\n"));
}

#[test]
fn sigterm_finishes_the_request_under_way() {
    let project = project();
    let mut server = Server::start(&project, "", LAUNCH);
    let body = r#"{"names": ["p.A"]}"#;
    let head = format!(
        "POST BASE/api/which HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: {}\r\n\r\n",
        body.len()
    );
    let (mut events, mut posting) = (server.open("GET BASE/api/events HTTP/1.1\r\n\r\n"), server.open(&head));
    events.read_exact(&mut [0; 12]).and_then(|()| posting.read_exact(&mut [0; 12])).unwrap();
    run(std::process::Command::new("sh").arg("-c").arg(format!("kill {}", server.process.0.id())))
        .succeeded();
    assert!(rest(events).contains("listening"));
    posting.write_all(body.as_bytes()).unwrap();
    assert!(rest(posting).contains("p/A.class"));
    eventually("it exits with 0", || {
        server.process.0.try_wait().unwrap().is_some_and(|status| status.success())
    });
}
