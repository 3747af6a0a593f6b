//! Data flows one way through `src/`: a module uses only those that are declared before it.

use std::fs;
use std::path::Path;

/// The modules that a file declares, in order.
fn declared(source: &str) -> Vec<&str> {
    let declarations = source.lines().map(|line| line.trim_start_matches("pub "));
    declarations.filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect()
}

/// The first names of all that follows `prefix`, which may be a `{…}` list.
fn names_after<'s>(source: &'s str, prefix: &str) -> Vec<&'s str> {
    let first_name =
        |text: &'s str| text.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next();
    let mut names = Vec::new();
    for rest in source.split(prefix).skip(1) {
        names.extend(first_name(rest));
        let mut depth = 0;
        for (at, c) in rest.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            match (depth, c) {
                (0, _) => break,
                (1, '{' | ',') => names.extend(first_name(&rest[at + 1..])),
                _ => {}
            }
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

/// Each use, by one child of the module in `parent`, of a later child or of what `parent` exports again.
fn uses_against_the_order(parent: &Path, path_of_parent: &str) -> Vec<String> {
    let (source, directory) = (fs::read_to_string(parent).unwrap(), parent.parent().unwrap());
    let (order, mut wrong) = (declared(&source), Vec::new());
    assert!(order.len() > 3, "{order:?}");
    for file in walkdir::WalkDir::new(directory).into_iter().map(|entry| entry.unwrap().into_path()) {
        let relative = file.strip_prefix(directory).unwrap().with_extension("");
        let child = relative.iter().next().and_then(|child| order.iter().position(|name| child == *name));
        let Some(child) = child.filter(|_| file.extension().is_some_and(|extension| extension == "rs"))
        else {
            continue;
        };
        let depth = relative.iter().filter(|name| *name != "mod").count();
        let text = fs::read_to_string(&file).unwrap();
        let code =
            Vec::from_iter(text.lines().filter(|line| !line.trim_start().starts_with("//"))).join("\n");
        let outside_tests = code.split("#[cfg(test)]").next().unwrap();
        let used = [names_after(&code, path_of_parent), names_after(outside_tests, &"super::".repeat(depth))];
        let is_allowed = |name: &&str| *name == "super" || order[..=child].contains(name);
        wrong.extend(
            used.concat()
                .into_iter()
                .filter(|name| !is_allowed(name))
                .map(|name| format!("{}: {name}", file.display())),
        );
    }
    wrong
}

#[test]
fn no_module_uses_one_that_is_declared_after_it() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    assert_eq!(uses_against_the_order(&src.join("lib.rs"), "crate::"), [""; 0]);
    assert_eq!(uses_against_the_order(&src.join("analysis/mod.rs"), "crate::analysis::"), [""; 0]);
}

#[test]
fn a_cycle_is_seen_however_it_is_written() {
    for (back, is_cycle) in [
        ("use crate::a::A;", false),
        ("use crate::c::C;", true),
        ("use crate::{a::{A, B},\n c::C};", true),
        ("fn f() { super::d::g() }", true),
        ("use crate::ExportedAgain;", true),
    ] {
        let project = crate::support::Project::new();
        project.write("lib.rs", "mod a;\nmod b;\npub mod c;\nmod d;\n").write("b.rs", back);
        assert_eq!(
            uses_against_the_order(&project.path("lib.rs"), "crate::").len(),
            usize::from(is_cycle),
            "{back}"
        );
    }
}
