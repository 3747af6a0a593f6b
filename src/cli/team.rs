//! `bootlayer.toml`: the options that a team shares.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use super::findings::{Denied, FindingFormat};
use super::{Failure, Selection};
use crate::finding::policy::Allowance;
use crate::text::decoded;

pub const FILE_NAME: &str = "bootlayer.toml";

/// Each key is an option's long name. Paths count from the file.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct TeamOptions {
    jdk: Option<PathBuf>,
    release: Option<u16>,
    layers: Option<PathBuf>,
    layers_properties: Option<PathBuf>,
    launch: Option<String>,
    pub target: Option<PathBuf>,
    pub replay: Option<PathBuf>,
    pub own_code: Vec<PathBuf>,
    pub entry: Vec<String>,
    pub starting_points: Vec<PathBuf>,
    pub baseline: Option<PathBuf>,
    pub deny: Option<Denied>,
    pub format: Option<FindingFormat>,
    pub notes: bool,
    pub verbose: bool,
    allow: Vec<Spanned<Allowed>>,
    #[serde(skip)]
    pub allowances: Vec<Allowance>,
}

#[derive(Clone, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "expected \"CODE[=SUBJECT]\", or a table with the keys code, subject and reason"
)]
enum Allowed {
    Plain(String),
    Explained { code: String, subject: Option<String>, reason: Option<String> },
}

impl TeamOptions {
    pub fn read(file: &Path) -> Result<Self, Failure> {
        let bytes = std::fs::read(file).map_err(|error| format!("{}: {error}", file.display()))?;
        let text = decoded(&bytes);
        let place = |offset: usize| {
            format!(
                "{}:{}",
                file.display(),
                1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
            )
        };
        let mut options: Self = toml::from_str(&text).map_err(|error| {
            format!("{}: {}", place(error.span().unwrap_or_default().start), error.message())
        })?;
        for allowed in &options.allow {
            let (written, reason) = match allowed.get_ref() {
                Allowed::Plain(text) => (text.clone(), None),
                Allowed::Explained { code, subject: Some(subject), reason } => {
                    (format!("{code}={subject}"), reason.clone())
                }
                Allowed::Explained { code, reason, .. } => (code.clone(), reason.clone()),
            };
            let place = place(allowed.span().start);
            let allowance: Allowance = written.parse().map_err(|mistake| format!("{place}: {mistake}"))?;
            options.allowances.push(allowance.written_at(place, reason));
        }
        let Self {
            jdk, layers, layers_properties, target, replay, baseline, starting_points, own_code, ..
        } = &mut options;
        let single = [jdk, layers, layers_properties, target, replay, baseline].into_iter().flatten();
        single.chain(starting_points).chain(own_code).for_each(|path| *path = file.with_file_name(&path));
        Ok(options)
    }

    pub fn without_baseline(&self) -> Self {
        Self { baseline: None, ..self.clone() }
    }

    /// What it says of the launch. Its target and its recording count only where nothing else names a launch.
    pub fn selection(self) -> Selection {
        Selection {
            jdk: self.jdk.clone(),
            release: self.release,
            layers: self.layers.clone(),
            layers_properties: self.layers_properties.clone(),
            launch: self.launch.clone(),
            own_code: self.own_code.clone(),
            team: self.into(),
            ..Selection::default()
        }
    }
}
