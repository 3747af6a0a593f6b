//! Where a team draws the line: `--allow`, `--deny warnings` and the baseline.

use super::baseline::Baseline;
use super::{Code, Finding, Severity, code};
use crate::simulation::Simulation;
use crate::text::nearest;
use crate::text::some_of;

/// Findings that do not count: all of a code, or those about one subject.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Allowance {
    code: Code,
    subject: Option<String>,
    /// The file and line that have it.
    place: Option<String>,
    reason: Option<String>,
}

impl std::str::FromStr for Allowance {
    type Err = String;

    /// Parses `CODE` or `CODE=SUBJECT`.
    fn from_str(text: &str) -> Result<Self, String> {
        let (name, subject) = text
            .split_once('=')
            .map_or((text, None), |(name, subject)| (name, Some(super::portable(subject.into()))));
        let code = code::all().find(|code| code.name == name).ok_or_else(|| {
            let near = nearest(name, code::all().map(|code| code.name));
            format!(
                "there is no code {name}{}",
                near.map(|near| format!("; did you mean {near}?")).unwrap_or_default()
            )
        })?;
        Ok(Self { code, subject, place: None, reason: None })
    }
}

impl std::fmt::Display for Allowance {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}", self.code)?;
        self.subject.iter().try_for_each(|subject| write!(f, "={subject}"))
    }
}

impl Allowance {
    /// The same as it stands in a file, where it is reported once it matches nothing.
    pub fn written_at(self, place: String, reason: Option<String>) -> Self {
        Self { place: Some(place), reason, ..self }
    }

    /// A subject that names several things, with commas between them, is matched by any of them too.
    fn covers(&self, finding: &Finding) -> bool {
        let matches = |subject: &String| {
            *subject == finding.subject || finding.subject.split(',').any(|part| part == subject)
        };
        self.code == finding.code && self.subject.as_ref().is_none_or(matches)
    }
}

/// What counts as an error.
#[derive(Clone, Debug, Default)]
pub struct Policy {
    /// These become notes.
    pub allowed: Vec<Allowance>,
    /// What it lists becomes notes, unless it keeps the launch from running.
    pub baseline: Option<Baseline>,
    /// The warnings that remain become errors.
    pub denies_warnings: bool,
}

impl Policy {
    /// Turns what is allowed into notes, with what follows from it and does not stop the launch.
    pub fn excuse(&self, findings: &mut [Finding], runs: bool) {
        let mut cause_is_allowed = false;
        for finding in findings.iter_mut() {
            let is_tolerable = runs || finding.severity != Severity::Error;
            let is_allowed = self.allowed.iter().any(|allowance| allowance.covers(finding));
            if finding.caused_by.is_none() {
                cause_is_allowed = is_allowed;
            }
            let is_known = self.baseline.as_ref().is_some_and(|baseline| baseline.lists(finding));
            let news = self.baseline.as_ref().map(|baseline| baseline.news(finding)).unwrap_or_default();
            let reasons =
                self.allowed.iter().filter(|one| one.covers(finding)).filter_map(|one| one.reason.as_ref());
            let reasons: Vec<String> = reasons.map(|reason| format!("allowed: {reason}")).collect();
            if is_allowed || (is_tolerable && (is_known || cause_is_allowed)) {
                finding.severity = Severity::Note;
                finding.is_allowed = true;
                finding.notes.extend(reasons);
            } else if !news.is_empty() {
                let note = format!("new, or surer than in the baseline: {}", some_of(news, 3));
                finding.notes.push(note);
            }
        }
        // A mismatch of libraries only sums up its effects, so it is as bad as those that still count.
        for group in findings.chunk_by_mut(|_, next| next.caused_by.is_some()) {
            if let [cause, effects @ ..] = group
                && cause.code == code::LIBRARY_MISMATCH
                && let Some(worst) = effects.iter().map(|effect| effect.severity).min()
            {
                cause.severity = worst;
                cause.is_allowed = worst == Severity::Note && effects.iter().any(|effect| effect.is_allowed);
            }
        }
    }

    /// The findings of a launch, with what is allowed as notes.
    pub(crate) fn applied(&self, simulation: &Simulation, mut findings: Vec<Finding>) -> Vec<Finding> {
        if self.baseline.is_some() || !self.allowed.is_empty() {
            self.excuse(&mut findings, simulation.runs());
        }
        findings
    }

    /// A note for each allowance in a file that matches none of the findings of `link`, or else of `check`.
    pub fn unused(&self, findings: &[&Finding], are_of_link: bool) -> Vec<Finding> {
        let would_show =
            |one: &&Allowance| one.code.is_of_linkage() == are_of_link && !one.code.is_given_elsewhere();
        let unused = self
            .allowed
            .iter()
            .filter(would_show)
            .filter(|one| !findings.iter().any(|finding| one.covers(finding)));
        let note = |one: &Allowance| {
            let written = one.to_string();
            let message = format!("{} allows {written}, which matches no finding", one.place.as_ref()?);
            Some(Finding::new(code::ALLOWANCE_UNUSED, Severity::Note, written, message).fix("take it out"))
        };
        unused.filter_map(note).collect()
    }

    /// Turns warnings into errors, if they are denied.
    pub fn harden(&self, findings: &mut [Finding]) {
        let denied = findings
            .iter_mut()
            .filter(|finding| self.denies_warnings && finding.severity == Severity::Warning);
        denied.for_each(|finding| (finding.severity, finding.is_denied_warning) = (Severity::Error, true));
    }
}

impl Finding {
    /// How bad it is without `--deny warnings`.
    pub fn own_severity(&self) -> Severity {
        if self.is_denied_warning { Severity::Warning } else { self.severity }
    }
}
