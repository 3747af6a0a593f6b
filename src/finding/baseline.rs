//! The baseline file: the findings that a team has accepted, and what each patch replaced at the time.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Finding, Severity, code};

const FORMAT: u32 = 1;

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
    /// For each code, the subjects that are accepted.
    #[serde(default)]
    findings: BTreeMap<String, BTreeSet<String>>,
    /// What the patches replaced.
    #[serde(default)]
    pub originals: Originals,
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
        let mut accepted: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for finding in findings
            .iter()
            .filter(|finding| finding.severity != Severity::Note && finding.code != code::PATCH_STALE)
        {
            accepted.entry(finding.code.name.into()).or_default().insert(finding.subject.clone());
        }
        Self { format: FORMAT, runtime, findings: accepted, originals }
    }

    /// Whether it accepts a finding.
    pub fn lists(&self, finding: &Finding) -> bool {
        self.findings.get(finding.code.name).is_some_and(|subjects| subjects.contains(&finding.subject))
    }

    /// Reads a baseline file.
    pub fn read(path: &Path) -> Result<Self, BaselineError> {
        #[derive(Deserialize)]
        struct Header {
            #[serde(rename = "bootlayer-baseline")]
            format: u32,
        }
        let text =
            std::fs::read_to_string(path).map_err(|cause| BaselineError::Io { path: path.into(), cause })?;
        let text = text.trim_start_matches('\u{feff}');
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
                atomic_write_file::AtomicWriteFile::open(path.canonicalize().as_deref().unwrap_or(path))?;
            writeln!(file, "{}", serde_json::to_string_pretty(self)?)?;
            file.commit()
        };
        write().map_err(|cause| BaselineError::Io { path: path.into(), cause })
    }
}
