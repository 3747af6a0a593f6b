//! Compares what the real launcher prints with what `bootlayer java` prints.

use std::sync::LazyLock;

use regex::Regex;

use super::compare::sets;
use super::process::Output;

/// Lines that come from the oracle's presence or from the JVM's insides, not from the launch.
static NOISE: LazyLock<Regex> = LazyLock::new(|| {
    let frames = r"^\s+(at |\.\.\. \d+ more)";
    let sharing = r"Archived non-system classes|Sharing is only supported|\]\[(cds|aot)\s*\]";
    let logging =
        "Attributes read$|Duplicate name in Manifest|^Ensure that the|^that blank lines|^manifest and in";
    Regex::new(&format!(r"^\s*$|{frames}|{sharing}|{logging}")).unwrap()
});

/// Lines whose words the JDK takes from a hash table.
static UNORDERED_WORDS: LazyLock<Regex> = LazyLock::new(|| {
    let errors = "Cycle detected|export package|in both module|Two versions of module|incubator modules";
    Regex::new(&format!("{errors}|^qualified (exports|opens) |^requires ")).unwrap()
});

/// Lines that the JDK prints in the order of a hash table, among their neighbours of these kinds.
static UNORDERED_LINES: LazyLock<Regex> = LazyLock::new(|| {
    let description = "^(exports|requires|uses|provides|qualified|opens|contains) ";
    let resolution = r"^root |^\S+ (requires|binds) ";
    let validation = " shadowed by | conflicts with |^    ";
    Regex::new(&format!("{description}|{resolution}|{validation}|^WARNING: ")).unwrap()
});

/// Without the identity hashes of unnamed modules, and with a byte order mark shown as bootlayer shows it.
pub fn comparable(text: &str) -> String {
    static HASH: LazyLock<Regex> = LazyLock::new(|| Regex::new(" @0x[0-9a-f]+").unwrap());
    HASH.replace_all(text, "").replace('\u{feff}', "\\u{feff}")
}

/// The line with its words sorted, if the JDK's order of them varies.
pub fn in_fixed_order(line: &str) -> String {
    if !UNORDERED_WORDS.is_match(line) {
        return line.to_owned();
    }
    let mut words: Vec<_> = line.split([' ', ',', '(', ')']).filter(|word| !word.is_empty()).collect();
    words[1..].sort_unstable();
    words.dedup();
    words.join(" ")
}

/// The lines that matter, in a fixed order wherever the JDK's varies.
pub fn lines(text: &str) -> Vec<String> {
    let text = comparable(text);
    let mut lines: Vec<_> = text.lines().filter(|line| !NOISE.is_match(line)).collect();
    let runs = lines.chunk_by_mut(|a, b| UNORDERED_LINES.is_match(a) && UNORDERED_LINES.is_match(b));
    let sorted = runs.flat_map(|run| {
        let mut run: Vec<_> = run.iter().map(|line| in_fixed_order(line)).collect();
        run.sort();
        run
    });
    sorted.collect()
}

/// Differences in exit status and in each stream. With rival faults, a failure's words may differ.
pub fn differences(jvm: &Output, ours: &Output, has_rival_faults: bool) -> Vec<String> {
    if jvm.status != ours.status {
        return vec![format!("the JVM has {jvm}\n  bootlayer has {ours}")];
    }
    if has_rival_faults && jvm.status != Some(0) {
        return Vec::new();
    }
    let streams = [("stdout", &jvm.stdout, &ours.stdout), ("stderr", &jvm.stderr, &ours.stderr)];
    let differs = |(stream, jvm, ours): (&str, &String, &String)| {
        let (jvm, ours) = (lines(jvm), lines(ours));
        let at = (0..jvm.len().max(ours.len())).find(|&at| jvm.get(at) != ours.get(at))?;
        let order =
            format!("{stream}, line {at}: the JVM has {:?}, bootlayer {:?}", jvm.get(at), ours.get(at));
        Some(sets(stream, jvm, ours).unwrap_or(order))
    };
    streams.into_iter().filter_map(differs).collect()
}
