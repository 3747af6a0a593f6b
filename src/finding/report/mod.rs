//! A report of findings, as JSON, as text in the manner of rustc, and as SARIF.

mod diagnostic;
mod sarif;
mod text;

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Map, Value, json};

use super::policy::Policy;
use super::{Finding, Severity};
use crate::check::fixing::{Fixed, mend};
use crate::report::RuntimeInfo;
use crate::simulation::Simulation;
pub use text::{TextOptions, quoted};

/// The answer of `check`, `link` and `explain`. It serialises to their JSON.
pub struct Report<'s> {
    /// The launch.
    pub simulation: &'s Simulation,
    /// Whether `java --dry-run` would succeed.
    pub starts: bool,
    /// The findings, in the order of [`settle`](super::settle).
    pub findings: Vec<Finding>,
    /// The command line with the fixes made, if there is one that works.
    pub fixed: Option<Fixed>,
    /// Fields that the JSON has besides, such as `patches`.
    pub details: Map<String, Value>,
}

impl<'s> Report<'s> {
    /// Applies the policy to what `examine` found in the launch, and looks for a command line that mends the rest.
    pub fn new(
        simulation: &'s Simulation,
        mut findings: Vec<Finding>,
        policy: &Policy,
        examine: &dyn Fn(&Simulation) -> Vec<Finding>,
    ) -> Self {
        let runs = simulation.runs();
        policy.excuse(&mut findings, runs);
        let examine_again = |attempt: &Simulation| {
            let mut findings = examine(attempt);
            policy.excuse(&mut findings, attempt.runs());
            findings
        };
        let fixed = mend(simulation, &findings, &examine_again);
        policy.harden(&mut findings);
        Self {
            simulation,
            starts: runs && simulation.launch.has_purpose(),
            findings,
            fixed,
            details: Map::new(),
        }
    }

    /// Whether no finding is an error.
    pub fn is_sound(&self) -> bool {
        self.findings.iter().all(|finding| finding.severity != Severity::Error)
    }
}

impl Finding {
    /// The finding as it stands in a report's JSON.
    pub fn to_json(&self, simulation: &Simulation) -> Value {
        let setting = simulation.launch.setting(self.origin);
        let mut value = json!({
            "code": self.code.name,
            "severity": self.severity,
            "subject": self.subject,
            "message": self.message,
            "notes": self.notes,
            "fix": self.fix,
            "origin": setting.map(|setting| json!({"input": setting.input.to_string(), "line": setting.line, "text": setting.shown()})),
            "caused_by": self.caused_by.as_ref().map(|(code, _)| code.name),
            "caused_by_subject": self.caused_by.as_ref().map(|(_, subject)| subject),
        });
        value.as_object_mut().into_iter().for_each(|fields| fields.extend(self.details.clone()));
        value
    }
}

impl Serialize for Report<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (simulation, launch) = (self.simulation, &self.simulation.launch);
        let findings: Vec<Value> = self.findings.iter().map(|finding| finding.to_json(simulation)).collect();
        let unchecked: Vec<String> =
            launch.unchecked.iter().filter_map(|&origin| Some(launch.setting(origin)?.shown())).collect();
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("runtime", &RuntimeInfo::of(simulation))?;
        map.serialize_entry("starts", &self.starts)?;
        map.serialize_entry("findings", &findings)?;
        map.serialize_entry("fixed_args", &self.fixed.as_ref().map(|fixed| &fixed.args))?;
        map.serialize_entry("fixed_options", &self.fixed.as_ref().map(|fixed| &fixed.changes))?;
        map.serialize_entry("unchecked_options", &unchecked)?;
        self.details.iter().try_for_each(|(name, value)| map.serialize_entry(name, value))?;
        map.end()
    }
}
