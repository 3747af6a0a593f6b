//! Running a launch on a JVM and through `link`, and what must always hold between the two.

use serde_json::Value;

use crate::support::{Jdk, Launch, Output};

pub struct Verdict {
    pub run: Output,
    /// The JSON of `link`.
    pub report: Value,
}

pub fn findings(report: &Value) -> &[Value] {
    report["findings"].as_array().expect("a report has findings")
}

pub fn with_severity<'a>(report: &'a Value, severity: &str) -> Vec<&'a Value> {
    findings(report).iter().filter(|finding| finding["severity"] == severity).collect()
}

pub fn link(launch: &Launch<'_>, jdk: &Jdk, options: &[&str]) -> Value {
    launch.run_bootlayer(jdk, &[&["link", "--format", "json"], options].concat()).json()
}

pub fn explain(launch: &Launch<'_>, jdk: &Jdk, text: &str) -> Value {
    launch.project.write("pasted.log", text);
    launch.run_bootlayer(jdk, &["explain", "pasted.log", "--format", "json", "--print-args"]).json()
}

/// The class of the innermost cause in a stack trace, but for the one that only a loader sees.
pub fn thrown(trace: &str) -> Option<&str> {
    let heads = trace
        .lines()
        .filter_map(|line| Some(line.strip_prefix("Exception in thread ")?.split_once("\" ")?.1));
    let causes = trace.lines().filter_map(|line| line.strip_prefix("Caused by: "));
    let names: Vec<&str> = heads.chain(causes).filter_map(|head| head.split(':').next()).collect();
    let is_hidden = |name: &&str| {
        *name == "java.lang.ClassNotFoundException" && names.contains(&"java.lang.NoClassDefFoundError")
    };
    names.iter().copied().rfind(|name| !is_hidden(name))
}

/// A program that runs to its end has no error. What a run throws is predicted, and is explained.
pub fn judge(launch: &Launch<'_>, jdk: &Jdk) -> Verdict {
    let (run, report) = (launch.run_java(jdk, &[]), link(launch, jdk, &[]));
    let mut differences = Vec::new();
    if run.status == Some(0) && !with_severity(&report, "error").is_empty() {
        differences.push(format!("the program runs, and link says {:#}", with_severity(&report, "error")[0]));
    }
    if let Some(exception) = thrown(&run.stderr) {
        let has_it = |finding: &Value| {
            let references = finding["references"].as_array().into_iter().flatten();
            finding["severity"] != "note"
                && references.chain([finding]).any(|one| one["exception"] == exception)
        };
        if !findings(&report).iter().any(has_it) {
            differences.push(format!("the JVM throws {}link says {report:#}", run.stderr));
        }
        let explained = explain(launch, jdk, &run.stderr);
        if with_severity(&explained, "error").is_empty() {
            differences.push(format!("the JVM throws {}explain says {explained:#}", run.stderr));
        }
    }
    launch.report(jdk, differences);
    Verdict { run, report }
}
