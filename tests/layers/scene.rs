//! A set of layers and loaders with questions for them, and fixtures that say where they were put.

use serde_json::{Value, json};

use crate::support::{Class, Files, setting};

/// One layer file. Its tables are in the order of making.
#[derive(Clone)]
pub struct Scene {
    pub name: String,
    pub tables: Vec<(&'static str, String, Value)>,
    /// `class`, `resource`, `service` or `init`; a loader; a name.
    pub questions: Vec<[String; 3]>,
}

impl Scene {
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), tables: Vec::new(), questions: Vec::new() }
    }

    pub fn with(mut self, table: &'static str, name: &str, keys: Value) -> Self {
        self.tables.push((table, name.into(), keys));
        self
    }

    /// Asks each of the loaders for each of the names. Both lists have spaces.
    pub fn ask(mut self, verb: &str, loaders: &str, names: &str) -> Self {
        for loader in loaders.split_whitespace() {
            self.questions
                .extend(names.split_whitespace().map(|name| [verb, loader, name].map(String::from)));
        }
        self
    }

    pub fn toml(&self) -> String {
        let table = |(table, name, keys): &(&str, String, Value)| {
            toml::to_string(&json!({*table: {name: keys}})).unwrap()
        };
        self.tables.iter().map(table).collect()
    }

    /// The same for `Host.java`.
    pub fn script(&self) -> Vec<String> {
        let line = |(table, name, keys): &(&str, String, Value)| {
            let (verb, fields) = match *table {
                "layers" => ("Layers", "parents=boot path= roots= bind= loaders= parent-loader=app"),
                "osgi" => ("Bundles", "bundles= boot-delegation= system-packages= parent=boot"),
                _ if keys.get("webapp").is_some() => ("WebApps", "parent=app webapp= delegate="),
                _ => ("loader", "parent=app path= order="),
            };
            let values = fields.split(' ').filter_map(|field| field.split_once('='));
            let values = values.map(|(key, default)| keys.get(key).map_or(default.into(), text));
            [verb.into(), name.clone()].into_iter().chain(values).collect::<Vec<_>>().join("\t")
        };
        self.tables
            .iter()
            .map(line)
            .chain(self.questions.iter().map(|question| question.join("\t")))
            .collect()
    }
}

fn text(value: &Value) -> String {
    match value {
        Value::Array(items) => items.iter().map(text).collect::<Vec<_>>().join(","),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// A class that tells the host its place. Under `java`, `javax` or `sun` its name must hold `Marked`.
pub fn mark(class: Class, place: &str) -> Class {
    let hex: String = place.bytes().map(|byte| format!("{byte:02x}")).collect();
    class.method(0x0009, &format!("from_{hex}"), "()V")
}

/// Marked classes, and for each name that ends in `.txt` a resource that holds the place.
pub fn marked(place: &str, names: &str) -> Files {
    names.split_whitespace().fold(Files::new(), |files, name| {
        if name.ends_with(".txt") {
            files.file(name, place)
        } else {
            files.class(mark(Class::new(name), place))
        }
    })
}

/// A provider that `ServiceLoader` can make.
pub fn provider(name: &str, service: &str) -> Class {
    Class::new(name).implements(service).method(0x0001, "<init>", "()V")
}

/// The seeds of random scenes, which variables can set.
pub fn seeds(default_count: u64) -> std::ops::Range<u64> {
    let first = setting("BOOTLAYER_TEST_SEED", 1);
    first..first + setting("BOOTLAYER_TEST_GRAPHS", default_count)
}

/// Each item with a chance in a hundred.
pub fn some<T: Clone>(dice: &mut fastrand::Rng, items: &[T], percent: u8) -> Vec<T> {
    items.iter().filter(|_| dice.u8(..100) < percent).cloned().collect()
}

/// Fails unless the JVM's transcript has each of the lines.
#[track_caller]
pub fn assert_said(transcript: &str, lines: &[&str]) {
    for line in lines {
        assert!(transcript.contains(line), "the JVM did not say `{line}`:\n{transcript}");
    }
}
