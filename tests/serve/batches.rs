//! Batches give the command's rows, before a generation's classes are indexed and after.

use serde_json::json;

use crate::server::{Server, command, eventually};
use crate::support::{Class, Files, Project, run};

const LAUNCH: &str =
    "--layers layers.toml -- -cp a.jar:b.jar:classes -p mods --add-modules m --patch-module m=patch";
const NAMES: &str = "p.Same p.A p.B p.Orphan p.Heir p.Junk sealed.S versioned.V q.Loose q.Été q.A\"B Top m.In m.Patched \
                     tool.T java.lang.String java.sql.Date no.Such p/A p..A [Lp.A; p.A.class";

fn project() -> Project {
    let project = Project::new();
    let a = Files::classes("p.Same p.A Top q.A\"B").class(Class::new("p.Orphan").extends("no.Such"));
    project.jar("a.jar", a.file("p/Junk.class", "junk").class(Class::new("p.Heir").extends("p.B")));
    let b = Files::classes("p.Same p.B sealed.S versioned.V java.sql.Date")
        .versioned(9, Files::classes("versioned.V"));
    project.jar("b.jar", b.manifest("Multi-Release: true\n\nName: sealed/\nSealed: true"));
    project.dir("classes", Files::classes("q.Loose q.Été")).dir("patch", Files::classes("m.Patched"));
    project.jar("mods/m.jar", Files::module("m").class("m.In").class("m.Patched"));
    project.jar("tool.jar", Files::classes("tool.T p.A").manifest("Sealed: true"));
    project.write("layers.toml", "[loaders.tool]\npath = ['tool.jar']\norder = 'child-first'");
    project
}

fn index_classes(server: &Server) {
    let absent: Vec<_> = (0..1000).map(|index| format!("absent.C{index}")).collect();
    server.send("POST", "api/which", json!({"names": absent})).json();
    eventually("the classes are indexed", || server.gauge("census_classes") > 0);
}

#[test]
fn the_index_changes_no_row() {
    let (project, names) = (project(), NAMES.split(' ').collect::<Vec<_>>());
    let server = Server::of(&mut command(&project, &format!("serve {LAUNCH}")));
    server.get("api/which?name=p.A").json();
    assert_eq!(server.gauge("census_classes"), 0);
    index_classes(&server);
    for loader in ["app", "tool", "platform"] {
        let mut which = command(&project, &format!("which --format json --loader {loader}"));
        let printed = run(which.args(&names).args(LAUNCH.split(' '))).stdout;
        let answer = server.send("POST", "api/which", json!({"loader": loader, "names": names}));
        assert_eq!(answer.text(), printed.trim_end(), "{loader}");
    }
}

#[test]
fn the_index_ends_with_its_generation() {
    let project = project();
    let server = Server::of(&mut command(&project, &format!("serve {LAUNCH}")));
    index_classes(&server);
    let error = || server.get("api/which?name=p.Heir").json()[0]["error"].clone();
    assert_eq!(error(), json!(null));
    project.jar("b.jar", Files::classes("p.Same"));
    eventually("the heir has lost its superclass", || error() == "java.lang.NoClassDefFoundError");
}
