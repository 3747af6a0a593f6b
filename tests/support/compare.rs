//! Sets bootlayer's answers beside a JVM's, and words each difference.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::copies::Copies;
use super::jdk::Jdk;
use super::launch::Launch;
use super::oracle::Verdict;
use super::process::Output;
use super::transcript;

const MOST_SHOWN: usize = 12;

/// Where `resolve`, `which` and `java --dry-run` depart from the verdict.
pub fn differences(launch: &Launch, jdk: &Jdk, verdict: &Verdict) -> Vec<String> {
    let mut found = Vec::new();
    let resolve = launch.run_bootlayer(jdk, &["resolve", "--format", "json"]);
    match (answer(&resolve), &verdict.report) {
        (Err(problem), _) => return vec![format!("resolve: {problem}")],
        (Ok(ours), Some(report)) if ours["boots"] == true => {
            if verdict.output.status == Some(0) && resolve.status != Some(0) {
                found.push(format!("resolve exits with {:?}, though the launch starts", resolve.status));
            }
            found.extend(modules(&report["modules"], &ours["modules"]));
            found.extend(classes(launch, jdk, verdict, rows(&report["classes"])));
        }
        (Ok(ours), Some(_)) => return vec![format!("the JVM boots; bootlayer has {}", ours["errors"])],
        (Ok(ours), None) if ours["boots"] == true => {
            return vec![format!("bootlayer boots; the JVM has {}", verdict.output)];
        }
        (Ok(ours), None) => {
            if resolve.status != Some(1) {
                found.push(format!("resolve exits with {:?}, though the JVM does not boot", resolve.status));
            }
            found.extend(first_error(&verdict.output, rows(&ours["errors"]), launch.has_rival_faults));
        }
    }
    // With no main class the launcher prints its help, which bootlayer does not imitate.
    if jdk.is_modular() && !verdict.output.says("Usage: java") {
        let ours = launch.run_stand_in(jdk, &["--dry-run"]);
        let lines = transcript::differences(&verdict.output, &ours, launch.has_rival_faults);
        found.extend(lines.into_iter().map(|line| format!("java --dry-run: {line}")));
    }
    if found.len() > MOST_SHOWN {
        let more = found.split_off(MOST_SHOWN).len();
        found.push(format!("and {more} more"));
    }
    found
}

/// The JSON of a command that did its job.
pub fn answer(output: &Output) -> Result<Value, String> {
    let json = serde_json::from_str(&output.stdout).ok().filter(|_| matches!(output.status, Some(0 | 1)));
    json.ok_or_else(|| format!("no answer: {output}"))
}

/// The elements of an array.
pub fn rows(array: &Value) -> &[Value] {
    array.as_array().map_or(&[], Vec::as_slice)
}

fn first_error(jvm: &Output, errors: &[Value], has_rivals: bool) -> Option<String> {
    let printed = [transcript::lines(&jvm.stdout), transcript::lines(&jvm.stderr)].concat();
    // An ExceptionInInitializerError says nothing of its own, so its cause counts.
    let mut causes = printed.iter().map(|line| line.trim_start_matches("Caused by: "));
    let thrown = causes.find(|line| line.starts_with("java.") && line.contains("Exception: "));
    let is_printed = |error: &Value| {
        let message = error["message"].as_str().and_then(|text| text.lines().next()).unwrap_or_default();
        let line = match (error["exception"].as_str(), message) {
            (Some(exception), "") => exception.to_owned(),
            (Some(exception), _) => format!("{exception}: {message}"),
            (None, _) => message.to_owned(),
        };
        let line = transcript::in_fixed_order(&transcript::comparable(&line));
        thrown.map_or_else(|| !line.is_empty() && printed.iter().any(|p| p.contains(&line)), |t| t == line)
    };
    let agrees = errors.first().is_some_and(|first| {
        let is_same_kind = |exception| thrown.is_some_and(|line| line.starts_with(exception));
        is_printed(first) || has_rivals && first["exception"].as_str().is_some_and(is_same_kind)
    });
    (!agrees).then(|| format!("first error: bootlayer has {}; the JVM has {jvm}", Value::from(errors)))
}

/// Compares two lists of modules, on every field that the JVM gave.
pub fn modules(jvm: &Value, ours: &Value) -> Vec<String> {
    fn by_name(list: &Value) -> BTreeMap<String, &Value> {
        rows(list)
            .iter()
            .map(|module| (format!("{}/{}", text(&module["layer"]), text(&module["name"])), module))
            .collect()
    }
    let (jvm, ours) = (by_name(jvm), by_name(ours));
    let mut found = Vec::from_iter(sets("modules", jvm.keys().cloned(), ours.keys().cloned()));
    for (name, module) in &jvm {
        if let Some(our_module) = ours.get(name) {
            found.extend(fields(name, module, our_module));
        }
    }
    found
}

/// Compares every field of the JVM's object. Lists, and maps of lists, are compared as sets.
pub fn fields(subject: &str, jvm: &Value, ours: &Value) -> Vec<String> {
    let differs = |(key, value): (&String, &Value)| {
        let (subject, our_value) = (format!("{subject}: {key}"), &ours[key]);
        if value == our_value {
            None
        } else if value.is_array() || value.is_object() {
            sets(&subject, members(value), members(our_value))
        } else {
            Some(format!("{subject}: the JVM has {value}, bootlayer has {our_value}"))
        }
    };
    jvm.as_object().expect("an object").iter().filter_map(differs).collect()
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn members(value: &Value) -> Vec<String> {
    let Some(map) = value.as_object() else { return rows(value).iter().map(text).collect() };
    map.iter()
        .flat_map(|(key, list)| rows(list).iter().map(move |to| format!("{key} to {}", text(to))))
        .collect()
}

/// Names what only one side has.
pub fn sets(
    subject: &str,
    jvm: impl IntoIterator<Item = String>,
    ours: impl IntoIterator<Item = String>,
) -> Option<String> {
    let (jvm, ours) = (BTreeSet::from_iter(jvm), BTreeSet::from_iter(ours));
    let only = |a: &BTreeSet<String>, b| {
        let extra: Vec<_> = a.difference(b).collect();
        format!("{} {:?}", extra.len(), &extra[..extra.len().min(MOST_SHOWN)])
    };
    (jvm != ours).then(|| {
        format!("{subject}: only the JVM has {}, only bootlayer {}", only(&jvm, &ours), only(&ours, &jvm))
    })
}

fn classes(launch: &Launch, jdk: &Jdk, verdict: &Verdict, expected: &[Value]) -> Vec<String> {
    if expected.is_empty() {
        return Vec::new();
    }
    let names = launch.classes.iter().map(String::as_str);
    let which =
        launch.run_bootlayer(jdk, &Vec::from_iter(["which", "--format", "json"].into_iter().chain(names)));
    let ours = match answer(&which) {
        Ok(ours) if rows(&ours).len() == expected.len() => ours,
        _ => return vec![format!("which: not one row for each name: {which}")],
    };
    let mut copies = Copies::default();
    let pairs = expected.iter().zip(rows(&ours));
    let mut found: Vec<_> =
        pairs.flat_map(|(jvm, ours)| class(launch, verdict, &mut copies, jvm, ours)).collect();
    let all_load = expected.iter().all(|row| row["error"].is_null());
    let status_is_fixed = !all_load || verdict.output.status == Some(0);
    if found.is_empty() && status_is_fixed && which.status != Some((!all_load).into()) {
        found.push(format!("which exits with {:?}", which.status));
    }
    found
}

/// Compares one row of `which`, down to the very bytes that the JVM defined.
pub fn class(
    launch: &Launch,
    verdict: &Verdict,
    copies: &mut Copies,
    jvm: &Value,
    ours: &Value,
) -> Vec<String> {
    let name = text(&jvm["name"]);
    if jvm["error"] != ours["error"] {
        return vec![format!("{name}: the JVM has {jvm}, bootlayer has {}", outcome(ours))];
    }
    let mut jvm = jvm.clone();
    let code_source = jvm.as_object_mut().unwrap().remove("source");
    let message = jvm.as_object_mut().unwrap().remove("message").unwrap_or_default();
    let mut found = fields(&name, &jvm, ours);
    if transcript::comparable(&text(&message)) != transcript::comparable(&text(&ours["message"])) {
        found.push(format!("{name}: the JVM says {message}, bootlayer {}", ours["message"]));
    }
    let Some(code_source) = code_source else { return found };
    let definitions = verdict.definitions.get(&name).map_or(&[][..], Vec::as_slice);
    let logged = definitions.first().map(|definition| definition.source.as_str());
    // The boot loader gives no code source, and the log does not place classes from the shared archive.
    let source = match (code_source.as_str().or(logged), jvm["module"].as_str()) {
        (Some(source), _) if !source.starts_with("shared objects file") => source.to_owned(),
        (_, Some(module)) => format!("jrt:/{module}"),
        (_, None) => return found,
    };
    let place =
        |location: &str| launch.project.path(location).canonicalize().unwrap_or(PathBuf::from(location));
    let location = text(&ours["location"]);
    if place(&source) != place(&location) {
        found.push(format!("{name}: the JVM loads it from {source}, bootlayer from {location}"));
    } else if !location.starts_with("jrt:")
        && !copies.is_among(definitions, Path::new(&location), &text(&ours["entry"]))
    {
        found.push(format!("{name}: the JVM defines another copy than {} in {location}", ours["entry"]));
    }
    found
}

fn outcome(row: &Value) -> String {
    let keys = ["error", "message", "loader", "module", "location", "entry"];
    let given = keys.iter().filter(|key| !row[key].is_null());
    given.map(|key| format!("{key} {}", row[key])).collect::<Vec<_>>().join(", ")
}
