//! Hot swap, and `check --watch`.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::sync::Mutex;
use std::thread;

use crate::server::{Running, Server, command};
use crate::support::{Class, Files, Project};
use crate::{LAUNCH, project};

const VERSION: &str = "loaders/app/version.txt";

#[test]
fn no_answer_fails_or_is_mixed_under_load() {
    const LAST: &str = "20";
    let project = project();
    let jar = |version: &str| Files::new().file("version.txt", version).file("twin.txt", version).zipped();
    project.write("a.jar", jar("0"));
    let server = Server::start(&project, "", LAUNCH);
    let seen = Mutex::new(HashMap::new());
    thread::scope(|scope| {
        for route in [VERSION, "loaders/app/twin.txt", VERSION] {
            scope.spawn(|| {
                for _ in 0..200_000 {
                    let answer = server.get(route);
                    assert_eq!(answer.status, 200, "{}", answer.text());
                    let first =
                        seen.lock().unwrap().entry(answer.generation()).or_insert(answer.text()).clone();
                    assert_eq!(first, answer.text());
                    if first == LAST {
                        break;
                    }
                }
            });
        }
        for version in 1..=20 {
            let (path, bytes) = (project.path("a.jar"), jar(&version.to_string()));
            match version % 3 {
                0 => fs::write(path, bytes),
                1 => fs::remove_file(&path).and_then(|()| fs::write(path, bytes)),
                _ => fs::rename(project.write("next.tmp", bytes).path("next.tmp"), path),
            }
            .unwrap();
            server.wait_for_text(VERSION, &version.to_string());
        }
    });
    assert!(seen.into_inner().unwrap().len() >= 10);
}

#[test]
fn a_jar_that_is_truncated_in_place_keeps_the_last_good_generation() {
    let project = project();
    let server = Server::start(&project, "", LAUNCH);
    let mut events =
        BufReader::new(server.open("GET BASE/api/events HTTP/1.1\r\n\r\n")).lines().map(Result::unwrap);
    assert!(events.any(|line| line.contains("listening")));
    assert_eq!(server.get(VERSION).text(), "1");
    File::options().write(true).open(project.path("a.jar")).unwrap().set_len(10).unwrap();
    assert!(events.any(|line| line == "event: refused"));
    assert!(events.next().unwrap().contains("a.jar can't be read"));

    // b.jar has this class too, and must not stand in.
    server.get("loaders/app/p/Same.class").refuses(503, "rewritten");
    server.get("api/which?name=p.Same").refuses(503, "rewritten");
    assert_eq!((server.get(VERSION).text(), server.get(VERSION).generation()), ("1".into(), 1));
    assert_eq!(server.get("api/which?name=p.B").json()[0]["loader"], "app");

    project.jar("a.jar", Files::new().file("version.txt", "2"));
    assert!(events.any(|line| line == "event: reload"));
    assert_eq!(server.get(VERSION).text(), "2");
    fs::remove_file(project.path("a.jar")).unwrap();
    server.wait_for_refusal("a.jar is gone");
}

#[test]
fn a_jar_with_its_old_size_and_time_is_still_new() {
    let project = Project::new();
    let write = |version| {
        project.jar("next.tmp", Files::new().file("version.txt", version));
        File::open(project.path("next.tmp")).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        fs::rename(project.path("next.tmp"), project.path("a.jar")).unwrap();
    };
    write("1");
    let server = Server::start(&project, "", "-cp a.jar");
    write("2");
    server.wait_for_text(VERSION, "2");
}

#[test]
fn a_half_written_class_is_never_served() {
    let project = project();
    let server = Server::start(&project, "", LAUNCH);
    project
        .write("classes/q/Loose.class", &Class::new("q.Loose").bytes()[..20])
        .write("classes/new/deep/x.txt", "x");
    server.wait_for_refusal("not a whole class file");
    server.get("loaders/app/q/Loose.class").refuses(503, "rewritten");
    assert_eq!(server.get("loaders/app/new/deep/x.txt").status, 404);
    project.dir("classes", Files::classes("q.Loose"));
    server.wait_for_text("loaders/app/new/deep/x.txt", "x");
}

#[test]
fn argfiles_wildcards_and_the_layer_file_are_followed() {
    let project = project();
    project.write("java.args", LAUNCH).write("layers.toml", "").dir("lib", Files::new());
    let server = Server::start(&project, "--layers layers.toml", "@java.args");
    project.write("java.args", "-p mods/app.jar -m app/app.Main");
    server.wait_for_refusal("Module lib not found");
    project.write("java.args", "-p mods -cp b.jar:lib/* -m app/app.Main");
    server.wait_for_text(VERSION, "shadowed");
    project.jar("lib/c.jar", Files::new().file("c.txt", "c"));
    server.wait_for_text("loaders/app/c.txt", "c");
    project.write("layers.toml", "[loaders.tools");
    server.wait_for_refusal("layers.toml:1");
    project.write("layers.toml", "[loaders.tools]\npath = ['a.jar']\norder = 'child-first'");
    server.wait_for_text("loaders/tools/version.txt", "1");
}

#[test]
fn the_servers_own_output_is_no_change() {
    let project = project();
    let server = Server::start(&project, "", "-cp .");
    project.write("version.txt", "1");
    server.wait_for_text(VERSION, "1");
    thread::sleep(std::time::Duration::from_millis(500));
    assert!(server.get(VERSION).generation() <= 3);
}

#[test]
fn check_watches() {
    let project = project();
    let (_check, mut reports) =
        Running::start(&mut command(&project, &format!("check --watch --format json -- {LAUNCH}")));
    assert!(reports.next().unwrap().contains("\"starts\":true"));
    fs::rename(project.path("mods/lib.jar"), project.path("lib.off")).unwrap();
    assert!(reports.any(|report| report.contains("module-not-found")));
    fs::rename(project.path("lib.off"), project.path("mods/lib.jar")).unwrap();
    assert!(reports.any(|report| report.contains("\"starts\":true")));
}
