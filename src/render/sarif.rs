//! SARIF 2.1.0, for code scanning in CI.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::finding::{Code, Finding};
use crate::launch::Input;
use crate::render::launcher::{file_uri, uri_path};
use crate::simulation::Simulation;
use crate::verdict::Report;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// The name under which the launch's working directory is given.
const BASE: &str = "WORKDIR";

/// Reports as one SARIF run, whose paths count from the first one's directory.
pub fn sarif_of_all(reports: &[Report<'_>]) -> Value {
    let findings =
        || reports.iter().flat_map(|report| report.findings.iter().map(move |finding| (report, finding)));
    let codes: BTreeSet<Code> = findings().map(|(_, finding)| finding.code).collect();
    let rules: Vec<Value> = codes
        .iter()
        .map(|code| json!({"id": code.name, "shortDescription": {"text": code.summary}}))
        .collect();
    let runs = reports.first().map(|Report { simulation: first, .. }| {
        let directory = file_uri(&first.setup.files.cwd().to_string_lossy());
        json!({
            "tool": {"driver": {"name": "bootlayer", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "originalUriBaseIds": {BASE: {"uri": format!("{}/", directory.strip_suffix('/').unwrap_or(&directory))}},
            "results": findings().map(|(report, finding)| report.result(finding, first)).collect::<Vec<_>>(),
            "properties": {"runtime": first.runtime_name(), "starts": reports.iter().all(|report| report.starts)},
        })
    });
    json!({"$schema": SCHEMA, "version": "2.1.0", "runs": Vec::from_iter(runs)})
}

impl Report<'_> {
    /// The report as a SARIF log. It leaves out the fixed command line, which can hold secrets.
    pub fn to_sarif(&self) -> Value {
        sarif_of_all(std::slice::from_ref(self))
    }

    fn result(&self, finding: &Finding, base: &Simulation) -> Value {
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
        let text =
            lines.join("\n").replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}");
        let mut result = json!({
            "ruleId": finding.code.name,
            "level": finding.severity,
            "message": {"text": text},
            "locations": [self.location(finding, base)],
            "partialFingerprints": {"subject/v1": finding.subject},
        });
        if finding.is_allowed {
            result["suppressions"] = json!([{"kind": "external"}]);
        }
        result
    }

    /// Code scanning drops a result without a file, so one from the command line points at the directory.
    fn location(&self, finding: &Finding, base: &Simulation) -> Value {
        let setting = self.simulation.launch.setting(finding.origin);
        let (path, line) = match setting.map(|setting| (&setting.input, setting.line)) {
            Some((Input::File(path), line)) => (&**path, line),
            Some((Input::Manifest(jar), _)) => (&**jar, None),
            _ => (".", None),
        };
        let absolute = self.simulation.setup.files.absolute(path).to_string_lossy().into_owned();
        let artifact = match base.short(&absolute) {
            short if short == absolute => json!({"uri": file_uri(short)}),
            short => json!({"uri": uri_path(short).replace(':', "%3A"), "uriBaseId": BASE}),
        };
        let mut location = json!({"physicalLocation": {"artifactLocation": artifact}});
        if let Some(line) = line {
            location["physicalLocation"]["region"] = json!({"startLine": line});
        }
        if let Some(setting) = setting {
            location["message"] = json!({"text": format!("{}: {}", setting.place(), setting.flag())});
        }
        location
    }
}
