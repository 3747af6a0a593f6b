//! The baseline file: the findings that a team has accepted, and what each patch replaced at the time.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bootlayer_modules::platform::RealPath;
use serde::{Deserialize, Serialize};

use super::{Code, Finding, Reach, Severity, code};

const FORMAT: u32 = 2;

/// For each patched module, each entry that a patch replaces and the SHA-256 of the module's own copy.
pub type Originals = BTreeMap<String, BTreeMap<String, String>>;

/// The content of a baseline file, which is JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Baseline {
    #[serde(rename = "bootlayer-baseline")]
    format: u32,
    /// The runtime that it was written on.
    #[serde(default)]
    pub runtime: String,
    /// What is accepted, by code and subject.
    #[serde(default)]
    accepted: BTreeMap<String, BTreeMap<String, Accepted>>,
    /// All that format 1 recorded: for each code, the subjects.
    #[serde(default, rename = "findings", skip_serializing_if = "BTreeMap::is_empty")]
    subjects: BTreeMap<String, BTreeSet<String>>,
    /// What the patches replaced.
    #[serde(default)]
    pub originals: Originals,
}

/// A finding as it stood when it was accepted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Accepted {
    severity: Severity,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    faults: BTreeMap<String, Reach>,
}

/// Why a baseline can't be read or written.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum BaselineError {
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("{} is not a baseline: {cause}", path.display())]
    Malformed { path: PathBuf, cause: serde_json::Error },
    #[error("{} is a baseline of format {format}, which needs a newer bootlayer", path.display())]
    TooNew { path: PathBuf, format: u32 },
}

impl Baseline {
    /// A baseline that accepts these findings. A stale patch is accepted by recording its originals anew.
    pub fn new(runtime: String, findings: &[Finding], originals: Originals) -> Self {
        let mut baseline =
            Self { format: FORMAT, runtime, accepted: BTreeMap::new(), subjects: BTreeMap::new(), originals };
        let is_loud =
            |finding: &&Finding| finding.severity != Severity::Note && finding.code != code::PATCH_STALE;
        for finding in findings.iter().filter(is_loud) {
            let severity = finding.own_severity();
            let of_code = baseline.accepted.entry(finding.code.name.into()).or_default();
            let accepted = of_code
                .entry(finding.subject.clone())
                .or_insert(Accepted { severity, faults: BTreeMap::new() });
            accepted.severity = accepted.severity.min(severity);
            for (fault, &reach) in &finding.faults {
                let surest = accepted.faults.entry(fault.clone()).or_insert(reach);
                *surest = reach.min(*surest);
            }
        }
        baseline
    }

    /// Whether it accepts a finding, which it does not if that has a new fault or has become surer.
    pub fn lists(&self, finding: &Finding) -> bool {
        match self.entry(finding) {
            Some(accepted) => accepted.severity <= finding.own_severity() && self.news(finding).is_empty(),
            None => {
                let lists = |(code, subject): (Code, &str)| {
                    self.subjects.get(code.name).is_some_and(|all| all.contains(subject))
                };
                (lists(finding.key()) || key_in_format_1(finding).is_some_and(lists))
                    && finding.faults.values().all(|&reach| reach != Reach::Certain)
            }
        }
    }

    /// The faults of an accepted finding that are new, or surer than they were.
    pub fn news<'f>(&self, finding: &'f Finding) -> Vec<&'f str> {
        let Some(accepted) = self.entry(finding) else { return Vec::new() };
        let is_news =
            |(fault, reach): &(&String, &Reach)| accepted.faults.get(*fault).is_none_or(|was| *reach < was);
        finding.faults.iter().filter(is_news).map(|(fault, _)| fault.as_str()).collect()
    }

    fn entry(&self, finding: &Finding) -> Option<&Accepted> {
        self.accepted.get(finding.code.name)?.get(&finding.subject)
    }

    /// Reads a baseline file.
    pub fn read(path: &Path) -> Result<Self, BaselineError> {
        #[derive(Deserialize)]
        struct Header {
            #[serde(rename = "bootlayer-baseline")]
            format: u32,
        }
        let bytes = std::fs::read(path).map_err(|cause| BaselineError::Io { path: path.into(), cause })?;
        let text = &*crate::text::decoded(&bytes);
        let malformed = |cause| BaselineError::Malformed { path: path.into(), cause };
        match serde_json::from_str(text).map_err(malformed)? {
            Header { format } if format > FORMAT => Err(BaselineError::TooNew { path: path.into(), format }),
            _ => serde_json::from_str(text).map_err(malformed),
        }
    }

    /// Writes the file in one step. A file that is there already must be empty or a baseline.
    pub fn write(&self, path: &Path) -> Result<(), BaselineError> {
        if path.metadata().is_ok_and(|found| found.len() > 0 || !found.is_file()) {
            Self::read(path)?;
        }
        let write = || {
            let mut file =
                atomic_write_file::AtomicWriteFile::open(path.real_path().as_deref().unwrap_or(path))?;
            writeln!(file, "{}", serde_json::to_string_pretty(self)?)?;
            file.commit()
        };
        write().map_err(|cause| BaselineError::Io { path: path.into(), cause })
    }
}

/// Under format 1, `check` and `link` had different codes for some faults. This is the one that was given up.
fn key_in_format_1(finding: &Finding) -> Option<(Code, &str)> {
    use code::*;
    Some(match (finding.code, finding.subject.split_once(',')) {
        (ACCESS_DENIED | CLASS_MISSING | INCOMPATIBLE_CHANGE | INVALID_JAR | LIBRARY_MISSING, _) => {
            (CLASS_NOT_LOADABLE, finding.class.as_deref()?)
        }
        (MODULE_NOT_READ, None) => (LIBRARY_MISSING, &finding.subject),
        (MODULE_NOT_READ, Some((_, location))) => (CLASS_MISSING, location),
        (PATCH_PACKAGE_NOT_EXPORTED, _) => (PACKAGE_NOT_EXPORTED, &finding.subject),
        _ => return None,
    })
}
