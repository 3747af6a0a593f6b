//! Asks real JVMs about their `-XX` flags and log tags, and writes the answers in the form of `flags.txt`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use regex::Regex;

/// What one release has, by name. `src/launch/vm_options/table.rs` describes the cells.
type Column = BTreeMap<String, String>;

fn java(home: &Path, options: &[&str]) -> String {
    let output = Command::new(home.join("bin/java")).args(options).arg("-version").output().unwrap();
    String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()
}

fn print_all(home: &Path, option: &str) -> String {
    java(home, &["-XX:+UnlockDiagnosticVMOptions", "-XX:+UnlockExperimentalVMOptions", option])
}

/// The flags that the JVM lists, with their locks, types and ranges.
fn listed_flags(home: &Path) -> Column {
    let flag = Regex::new(r"(?m)^ *(\w+) (\w+) +:?=[^{]*\{([^}]*)\}").unwrap();
    let mut column = Column::new();
    for (_, [kind, name, attributes]) in
        flag.captures_iter(&print_all(home, "-XX:+PrintFlagsFinal")).map(|c| c.extract())
    {
        let marks = [("ARCH", "cpu"), ("JVMCI", "jvmci"), ("diagnostic", "diag"), ("experimental", "exp")];
        let mark = marks.iter().find(|(word, _)| attributes.contains(word));
        let mark = mark.map(|(_, mark)| format!("{mark}:")).unwrap_or_default();
        column.insert(name.into(), mark + kind.trim_end_matches("list"));
    }
    let range = Regex::new(r"(?m)^ *\w+ (\w+) +\[ *(-?[\d.]+) +\.\.\. +([\d.]+) *\]").unwrap();
    for (_, [name, min, max]) in
        range.captures_iter(&print_all(home, "-XX:+PrintFlagsRanges")).map(|c| c.extract())
    {
        let [min, max] = [min, max].map(|bound| bound.trim_end_matches(".000"));
        let is_huge = |bound: &str| bound.len() > 20;
        let is_whole_type = min == "0" && max == u64::MAX.to_string();
        if !is_whole_type && !is_huge(min) && !is_huge(max) {
            *column.get_mut(name).unwrap() += &format!("[{min},{max}]");
        }
    }
    column
}

/// Every word in the JVM's library that could name a flag.
fn words_of_library(home: &Path) -> Vec<String> {
    let places = ["lib/server/libjvm.so", "jre/lib/amd64/server/libjvm.so"];
    let library = places.iter().find_map(|place| fs::read(home.join(place)).ok()).expect("a Linux x64 JDK");
    let word = Regex::new(r"^[A-Z][A-Za-z0-9_]{2,70}$").unwrap();
    let texts = library.split(|&byte| byte == 0).filter_map(|text| str::from_utf8(text).ok());
    texts.filter(|text| word.is_match(text)).map(str::to_owned).collect()
}

/// Adds the names that the JVM knows but does not list. It reads a flags file to the end, whatever it refuses.
fn add_unlisted_flags(home: &Path, names: &BTreeSet<String>, scratch: &Path, column: &mut Column) {
    let names: Vec<_> = names.iter().filter(|name| !column.contains_key(*name)).collect();
    let file = scratch.join("flags");
    fs::write(&file, names.iter().map(|name| format!("+{name}\n")).collect::<String>()).unwrap();
    let answer = java(home, &[&format!("-XX:Flags={}", file.display())]);
    let [obsolete, develop, not_product, alias, refused] = [
        r"[Ii]gnoring option (\w+);",
        r"'(\w+)' is develop",
        r"'(\w+)' is notproduct",
        r"Option (\w+) was deprecated",
        r"VM option '(\w+)'",
    ]
    .map(|pattern| {
        let pattern = Regex::new(pattern).unwrap();
        pattern.captures_iter(&answer).map(|c| c.extract::<1>().1[0]).collect::<BTreeSet<_>>()
    });
    for name in names {
        let cell = match name.as_str() {
            name if obsolete.contains(name) => "obsolete",
            name if develop.contains(name) => "develop",
            name if not_product.contains(name) => "notproduct",
            name if !refused.contains(name) => "alias:bool",
            name if alias.contains(name) => "alias:uintx",
            _ => continue,
        };
        column.insert(name.clone(), cell.into());
    }
}

fn add_log_tags(home: &Path, column: &mut Column) {
    let help = java(home, &["-Xlog:help"]);
    let tags = help.lines().skip_while(|line| !line.starts_with("Available log tags")).nth(1);
    for tag in tags.into_iter().flat_map(|tags| tags.split(',')) {
        column.insert(format!("log:{}", tag.trim().to_lowercase()), "bool".into());
    }
}

/// The whole table, with a column for each of `homes`.
pub fn table(homes: &[&Path], scratch: &Path) -> String {
    let mut columns: Vec<_> = homes.iter().map(|home| listed_flags(home)).collect();
    let listed = columns.iter().flat_map(|column| column.keys().cloned());
    let words = listed.chain(homes.iter().flat_map(|home| words_of_library(home))).collect();
    for (home, column) in homes.iter().zip(&mut columns) {
        add_unlisted_flags(home, &words, scratch, column);
        add_log_tags(home, column);
    }
    let mut table = String::new();
    for name in columns.iter().flat_map(Column::keys).collect::<BTreeSet<_>>() {
        table += name;
        let mut previous = None;
        for cell in columns.iter().map(|column| column.get(name).map_or("-", String::as_str)) {
            table += " ";
            table += if previous.replace(cell) == Some(cell) { "=" } else { cell };
        }
        table += "\n";
    }
    table
}
