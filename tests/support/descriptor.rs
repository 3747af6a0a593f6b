//! A `module-info.class` writer that checks nothing, so it can write what javac refuses.
//!
//! A declaration is the module's name and then Java's own directives, without braces or commas:
//!
//! ```text
//! open app@1.0; requires static transitive lib; exports a to x y; uses s.S; provides s.S with a.Impl
//! ```
//!
//! Further directives set what Java has no syntax for: `main a.Main`, `packages a b` (the `ModulePackages`
//! attribute), `resolution 9` (`ModuleResolution` flags), `target linux-amd64`, and `class-version 55 0`.

use super::class::{Pool, counted, shorts};

const OPEN: u16 = 0x0020;
const TRANSITIVE: u16 = 0x0020;
const STATIC_PHASE: u16 = 0x0040;
const MANDATED: u16 = 0x8000;
const MODULE: u16 = 0x8000;
const DIRECTIVES: &str = "requires exports opens uses provides main packages resolution target class-version";

/// A parsed declaration.
pub struct Descriptor {
    heading: Vec<String>,
    directives: Vec<Vec<String>>,
}

impl Descriptor {
    pub fn parse(declaration: &str) -> Self {
        let mut clauses = declaration.split(';').map(|clause| {
            let words = clause.split_whitespace().filter(|word| !["to", "with"].contains(word));
            words.map(str::to_owned).collect::<Vec<_>>()
        });
        let heading = clauses.next().unwrap();
        let mut directives: Vec<_> = clauses.filter(|words| !words.is_empty()).collect();
        for words in &directives {
            assert!(DIRECTIVES.split(' ').any(|known| known == words[0]), "no such directive: {words:?}");
        }
        if !directives.iter().any(|words| words[0] == "requires" && words.last().unwrap() == "java.base") {
            directives.push(["requires", "mandated", "java.base"].map(str::to_owned).into());
        }
        Self { heading, directives }
    }

    /// The operands of each directive of one kind.
    pub fn all(&self, keyword: &str) -> Vec<&[String]> {
        self.directives.iter().filter(|words| words[0] == keyword).map(|words| &words[1..]).collect()
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut pool = Pool::default();
        let number = |word: &String| word.parse::<u16>().unwrap();
        let mut attributes = vec![("Module", self.module_attribute(&mut pool))];
        for words in &self.directives {
            match words[0].as_str() {
                "main" => attributes.push(("ModuleMainClass", vec![pool.class(&words[1])])),
                "packages" => attributes.push(("ModulePackages", counted(&words[1..], |p| pool.package(p)))),
                "resolution" => attributes.push(("ModuleResolution", vec![number(&words[1])])),
                "target" => attributes.push(("ModuleTarget", vec![pool.utf8(&words[1])])),
                _ => {}
            }
        }
        let mut body = shorts(&[MODULE, pool.class("module-info"), 0, 0, 0, 0, attributes.len() as u16]);
        for (name, content) in attributes {
            body.extend(pool.attribute(name, &shorts(&content)));
        }
        let version = self.all("class-version").first().map_or((53, 0), |v| (number(&v[0]), number(&v[1])));
        pool.into_class_file(version, &body)
    }

    fn module_attribute(&self, pool: &mut Pool) -> Vec<u16> {
        let title = self.heading.last().expect("a module name");
        let (name, version) = title.split_once('@').map_or((&**title, 0), |(name, v)| (name, pool.utf8(v)));
        let mut content = vec![pool.module(name), if self.heading.len() > 1 { OPEN } else { 0 }, version];
        for keyword in ["requires", "exports", "opens", "uses", "provides"] {
            let directives = self.all(keyword);
            content.push(directives.len() as u16);
            for operands in directives {
                let (subject, rest) = operands.split_first().unwrap();
                content.extend(match keyword {
                    "requires" => requirement(pool, operands),
                    "uses" => vec![pool.class(subject)],
                    "provides" => [vec![pool.class(subject)], counted(rest, |c| pool.class(c))].concat(),
                    _ => [vec![pool.package(subject), 0], counted(rest, |m| pool.module(m))].concat(),
                });
            }
        }
        content
    }
}

fn requirement(pool: &mut Pool, operands: &[String]) -> Vec<u16> {
    let (module, modifiers) = operands.split_last().unwrap();
    let flags = modifiers.iter().map(|modifier| match modifier.as_str() {
        "transitive" => TRANSITIVE,
        "static" => STATIC_PHASE,
        "mandated" => MANDATED,
        other => panic!("no such modifier: {other}"),
    });
    vec![pool.module(module), flags.sum(), 0]
}
