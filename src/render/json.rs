//! A report of findings as JSON.

use std::path::PathBuf;

use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};
use utoipa::ToSchema;

use crate::finding::{Edit, Finding, Reach, Severity};
use crate::fix::Change;
use crate::query::RuntimeInfo;
use crate::simulation::{Simulation, WorkedOut};
use crate::verdict::{Extent, Report};

/// Each finding on a path would else repeat all of it. Of a longer one, only the part at fault is given.
const LONGEST_ORIGIN: usize = 1000;

/// The JSON for several launches: their findings together, each with its `launch`, and each report under
/// `launches`. Of a single launch, the other fields stand at the top too.
pub fn json_of_all(files: &[PathBuf], reports: &[Report<'_>]) -> serde_json::Result<Value> {
    let (mut launches, mut findings) = (Vec::new(), Vec::new());
    for (file, report) in files.iter().zip(reports) {
        let mut launch = serde_json::to_value(report)?;
        launch["file"] = file.to_string_lossy().into();
        for mut finding in report.findings.iter().map(|finding| finding.to_json(report.simulation)) {
            finding["launch"] = launch["file"].clone();
            findings.push(finding);
        }
        launches.push(launch);
    }
    let mut all = if let [only] = &launches[..] { only.clone() } else { json!({"fixed_args": null}) };
    all["starts"] = reports.iter().all(|report| report.starts).into();
    (all["findings"], all["launches"]) = (findings.into(), launches.into());
    Ok(all)
}

/// The JSON of a report of findings.
#[derive(Serialize, ToSchema)]
#[schema(as = Report)]
pub struct Document<'r> {
    /// The runtime that it holds for.
    runtime: RuntimeInfo,
    /// How the launch of an artifact came about.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(inline)]
    target: Option<WorkedOut>,
    /// Whether `java --dry-run` would succeed.
    starts: bool,
    /// Worst first, and each cause before what follows from it.
    findings: Vec<FindingRow<'r>>,
    /// The whole command line with every fix that options can make, if there is one that works and it holds no secret.
    fixed_args: Option<&'r [String]>,
    /// The same as options to `add` and to `remove`, without secrets.
    #[schema(value_type = Option<Vec<Object>>)]
    fixed_options: Option<&'r [Change]>,
    /// In place of `fixed_args`: the line with hidden values masked, and without the application's arguments.
    #[serde(skip_serializing_if = "Option::is_none")]
    fixed_masked_args: Option<&'r [String]>,
    /// The options that were not judged.
    unchecked_options: Vec<String>,
    #[serde(flatten)]
    #[schema(value_type = std::collections::HashMap<String, Value>)]
    extent: &'r Extent,
}

/// One problem. Some codes have further fields.
#[derive(Serialize, ToSchema)]
#[schema(as = Finding)]
struct FindingRow<'r> {
    /// Its kind, such as `module-not-found`.
    code: &'r str,
    /// `error`, `warning` or `note`.
    #[schema(value_type = String)]
    severity: Severity,
    /// What it is about.
    subject: &'r str,
    /// The problem, in one line.
    message: &'r str,
    /// Further lines of evidence.
    notes: &'r [String],
    /// What is wrong with the part of the origin that is at fault.
    #[serde(skip_serializing_if = "str::is_empty")]
    #[schema(required = false)]
    label: &'r str,
    /// What to do.
    fix: &'r str,
    /// The arguments to add to the command line, where that is the whole fix.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(required = false)]
    add_args: Vec<&'r String>,
    /// The class of what is thrown. A finding of `link` has this and `class` even where they are null.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
    exception: Option<Option<&'r str>>,
    /// The class that code refers to.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
    class: Option<Option<&'r str>>,
    /// `certain`, `possible`, `guarded` or `unreached`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
    reach: Option<Reach>,
    /// The method and line where it fails, with the jar.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
    from: Option<Option<&'r str>>,
    /// The calls that lead there from a starting point.
    #[serde(skip_serializing_if = "Option::is_none")]
    chain: Option<&'r [String]>,
    /// The jars at fault, by their files' names, the likeliest first.
    libraries: &'r [String],
    /// Whether `--allow` or the baseline has made this a note.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schema(required = false)]
    allowed: bool,
    /// The option or line that is at fault.
    origin: Option<OriginRow>,
    /// The code of the finding that this follows from.
    caused_by: Option<&'r str>,
    /// That finding's subject.
    caused_by_subject: Option<&'r str>,
    #[serde(flatten)]
    #[schema(value_type = std::collections::HashMap<String, Value>)]
    details: &'r Map<String, Value>,
}

/// Where something was written.
#[derive(Serialize, ToSchema)]
#[schema(as = Origin)]
struct OriginRow {
    /// The command line, a variable or a file.
    input: String,
    /// The line there, counted from 1.
    line: Option<usize>,
    /// What stands there, without secrets.
    text: String,
}

impl Finding {
    /// The finding as it stands in a report's JSON.
    pub fn to_json(&self, simulation: &Simulation) -> Value {
        json!(self.row(simulation))
    }

    fn row(&self, simulation: &Simulation) -> FindingRow<'_> {
        let setting = simulation.launch.setting(self.origin);
        let added =
            self.edits.iter().map(|edit| if let Edit::Add(words) = edit { Some(words) } else { None });
        FindingRow {
            code: self.code.name,
            severity: self.severity,
            subject: &self.subject,
            message: &self.message,
            notes: &self.notes,
            label: &self.label,
            fix: &self.fix,
            add_args: added.collect::<Option<Vec<_>>>().into_iter().flatten().flatten().collect(),
            exception: Some(self.exception.as_deref()).filter(|name| name.is_some() || self.reach.is_some()),
            class: Some(self.class.as_deref()).filter(|name| name.is_some() || self.reach.is_some()),
            reach: self.reach,
            from: self.reach.map(|_| self.place.as_deref()),
            chain: self.reach.map(|_| &self.chain[..]),
            libraries: &self.libraries,
            allowed: self.is_allowed,
            origin: setting.map(|setting| OriginRow {
                input: setting.input.to_string(),
                line: setting.line,
                text: if setting.value.len() <= LONGEST_ORIGIN {
                    setting.shown()
                } else {
                    format!("{}...{}...", setting.prefix, self.highlight)
                },
            }),
            caused_by: self.caused_by.as_ref().map(|(code, _)| code.name),
            caused_by_subject: self.caused_by.as_ref().map(|(_, subject)| subject.as_str()),
            details: &self.details,
        }
    }
}

impl Serialize for Report<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (simulation, launch) = (self.simulation, &self.simulation.launch);
        let unchecked = launch.unchecked.iter().filter_map(|&origin| Some(launch.setting(origin)?.shown()));
        let followable = self.fixed.as_ref().filter(|fixed| !fixed.shown_args.is_empty());
        let document = Document {
            runtime: RuntimeInfo::of(simulation),
            target: simulation.worked_out(),
            starts: self.starts,
            findings: self.findings.iter().map(|finding| finding.row(simulation)).collect(),
            fixed_args: self
                .fixed
                .as_ref()
                .filter(|fixed| !fixed.holds_secrets)
                .map(|fixed| fixed.args.as_slice()),
            fixed_options: followable.map(|fixed| fixed.changes.as_slice()),
            fixed_masked_args: followable.filter(|fixed| fixed.holds_secrets).map(|fixed| &*fixed.shown_args),
            unchecked_options: unchecked.collect(),
            extent: &self.extent,
        };
        document.serialize(serializer)
    }
}
