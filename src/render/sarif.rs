//! SARIF 2.1.0, in the form that GitHub's code scanning reads.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::checkout::Checkout;
use crate::finding::{Code, Finding, Severity};
use crate::render::launcher::{file_uri, uri_path};
use crate::simulation::Simulation;
use crate::verdict::Report;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// The name under which the directory that paths count from is given.
const BASE: &str = "WORKDIR";

/// Reports as one SARIF run. Its paths count from the repository that the first one's launch lies in.
pub fn sarif_of_all(reports: &[Report<'_>]) -> Value {
    let findings =
        reports.iter().flat_map(|report| report.findings.iter().map(|finding| (report.simulation, finding)));
    let starts = reports.iter().all(|report| report.starts);
    sarif(reports.first().map(|report| report.simulation), findings.collect(), starts)
}

/// GitHub ignores `suppressions`, so what is allowed is left out.
pub(crate) fn sarif(
    first: Option<&Simulation>,
    mut findings: Vec<(&Simulation, &Finding)>,
    starts: bool,
) -> Value {
    findings.retain(|(_, finding)| !(finding.is_allowed && finding.severity == Severity::Note));
    let codes: BTreeSet<Code> = findings.iter().map(|(_, finding)| finding.code).collect();
    let run = first.map(|first| {
        let checkout = Checkout::around(first);
        let directory = file_uri(&checkout.root.to_string_lossy());
        let rules = Vec::from_iter(codes.into_iter().map(rule));
        json!({
            "tool": {"driver": {"name": "bootlayer", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "originalUriBaseIds": {BASE: {"uri": format!("{}/", directory.trim_end_matches('/'))}},
            "results": Vec::from_iter(findings.iter().map(|(simulation, finding)| result(simulation, finding, &checkout))),
            "properties": {"runtime": first.runtime_name(), "starts": starts},
        })
    });
    json!({"$schema": SCHEMA, "version": "2.1.0", "runs": Vec::from_iter(run)})
}

impl Report<'_> {
    /// The report as a SARIF log. It leaves out the fixed command line, which can hold secrets.
    pub fn to_sarif(&self) -> Value {
        sarif_of_all(std::slice::from_ref(self))
    }
}

fn rule(code: Code) -> Value {
    let (example, fix) = code.example_and_fix();
    let help = format!("{}.\n\nExample: {example}.\n\nUsual fix: {fix}.", code.summary);
    json!({
        "id": code.name,
        "shortDescription": {"text": code.summary},
        "fullDescription": {"text": format!("{}. Example: {example}.", code.summary)},
        "help": {"text": help, "markdown": help},
    })
}

fn result(simulation: &Simulation, finding: &Finding, checkout: &Checkout) -> Value {
    let fix = (!finding.fix.is_empty()).then(|| format!("Fix: {}", finding.fix));
    let lines: Vec<String> = [&finding.message, &finding.label]
        .into_iter()
        .filter(|line| !line.is_empty())
        .cloned()
        .chain(finding.notes.clone())
        .chain(finding.place.iter().map(|place| format!("at {place}")))
        .chain(finding.chain.iter().rev().skip(1).map(|caller| format!("called from {caller}")))
        .chain(fix)
        .collect();
    // In a SARIF message, square brackets make a link and braces a placeholder.
    let text = lines.join("\n").replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}");
    let (path, line) = checkout.place_of(simulation, finding);
    let mut location = json!({
        "physicalLocation": {"artifactLocation": artifact(&path, &checkout.root), "region": {"startLine": line}},
    });
    if let Some(setting) = simulation.launch.setting(finding.origin) {
        location["message"] = json!({"text": format!("{}: {}", setting.place(), setting.flag())});
    }
    let fingerprint = hex::encode(&Sha256::digest(format!("{} {}", finding.code, finding.subject))[..8]);
    json!({
        "ruleId": finding.code.name,
        "level": finding.severity,
        "message": {"text": text},
        "locations": [location],
        "partialFingerprints": {"primaryLocationLineHash": format!("{fingerprint}:1"), "subject/v1": finding.subject},
    })
}

fn artifact(path: &Path, root: &Path) -> Value {
    match path.strip_prefix(root).map(Path::to_string_lossy) {
        Ok(inner) if inner.is_empty() => json!({"uri": ".", "uriBaseId": BASE}),
        Ok(inner) => json!({"uri": uri_path(&inner).replace(':', "%3A"), "uriBaseId": BASE}),
        Err(_) => json!({"uri": file_uri(&path.to_string_lossy())}),
    }
}
