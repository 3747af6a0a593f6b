//! A problem of a launch: a code, a subject, an origin and a fix.

pub(crate) mod access;
pub mod baseline;
pub mod code;
mod edit;
pub mod policy;

use std::collections::BTreeMap;

use bootlayer_modules::origin::Origin;
use serde::{Deserialize, Serialize};

pub use code::Code;
pub use edit::{Edit, edited};

/// How bad a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The JVM will not start, is certain to throw, or leaves a whole patch unapplied.
    Error,
    /// It runs, but probably not as meant.
    Warning,
    /// Harmless.
    Note,
}

/// How surely a run meets a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reach {
    /// Every run of the main class gets there.
    Certain,
    /// Calls lead there from a starting point, and nothing on the way stops the failure.
    Possible,
    /// The code catches the failure, or probes first.
    Guarded,
    /// No call that is followed leads there.
    Unreached,
}

/// One problem. Its texts never hold an application's argument, or a value that does not bear on loading.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// Its kind.
    pub code: Code,
    /// How bad it is.
    pub severity: Severity,
    /// What it is about, such as a module or a path from the working directory. With the code, this
    /// tells it from other findings, in this run and in the next.
    pub subject: String,
    /// The problem, in one line.
    pub message: String,
    /// The option or line that is at fault.
    pub origin: Origin,
    /// The part of that option to underline; all of its value if this is empty.
    pub highlight: String,
    /// What to write beside the underline.
    pub label: String,
    /// Further lines of evidence.
    pub notes: Vec<String>,
    /// What to do.
    pub fix: String,
    /// The same as changes to the command line, where options can do it.
    pub edits: Vec<Edit>,
    /// The code and subject of the finding that this follows from.
    pub caused_by: Option<(Code, String)>,
    /// The class of what the JVM throws, if it throws.
    pub exception: Option<String>,
    /// The dotted name of the class that code refers to.
    pub class: Option<String>,
    /// How surely a run gets there. Only `link` and `explain` say.
    pub reach: Option<Reach>,
    /// The method and line where it fails, with the jar.
    pub place: Option<String>,
    /// The source file, from the root of its packages, and the line where the application's own code leads there.
    pub source: Option<(String, u16)>,
    /// The calls that lead there from a starting point, the first one first.
    pub chain: Vec<String>,
    /// The jars and directories at fault, by their files' names, the likeliest first.
    pub libraries: Vec<String>,
    /// The locations of the jars and directories whose code would fail.
    pub users: Vec<String>,
    /// Whether `--allow` or the baseline has made this a note.
    pub is_allowed: bool,
    /// The classes, members or providers that a run can fail on for this cause, each with how surely.
    pub faults: BTreeMap<String, Reach>,
    /// Whether this is a warning that `--deny warnings` has made an error.
    pub is_denied_warning: bool,
    /// Evidence that the JSON has besides, such as `references`. Nothing is decided by it.
    pub details: serde_json::Map<String, serde_json::Value>,
}

impl Finding {
    /// A finding that points nowhere and has no fix yet.
    pub fn new(
        code: Code,
        severity: Severity,
        subject: impl Into<String>,
        message: impl Into<String>,
    ) -> Self {
        Self {
            code,
            severity,
            subject: portable(subject.into()),
            message: message.into(),
            origin: Origin::default(),
            highlight: String::new(),
            label: String::new(),
            notes: Vec::new(),
            fix: String::new(),
            edits: Vec::new(),
            caused_by: None,
            exception: None,
            class: None,
            reach: None,
            place: None,
            source: None,
            chain: Vec::new(),
            libraries: Vec::new(),
            users: Vec::new(),
            is_allowed: false,
            faults: BTreeMap::new(),
            is_denied_warning: false,
            details: serde_json::Map::new(),
        }
    }

    /// Points at an option.
    pub fn at(self, origin: Origin) -> Self {
        Self { origin, ..self }
    }

    /// Underlines a part of the option, and says something beside it.
    pub fn marking(self, highlight: impl Into<String>, label: impl Into<String>) -> Self {
        Self { highlight: highlight.into(), label: label.into(), ..self }
    }

    /// Adds a line of evidence.
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Says what to do.
    pub fn fix(self, fix: impl Into<String>) -> Self {
        Self { fix: fix.into(), ..self }
    }

    /// Adds a change to the command line that does it.
    pub fn edit(mut self, edit: Edit) -> Self {
        self.edits.push(edit);
        self
    }

    /// Adds several changes to the command line.
    pub fn edits(mut self, edits: impl IntoIterator<Item = Edit>) -> Self {
        self.edits.extend(edits);
        self
    }

    /// Makes adding these arguments the fix.
    pub fn fix_by_adding<const N: usize>(self, arguments: [&str; N]) -> Self {
        self.fix(format!("add {}", arguments.join(" "))).edit(Edit::Add(arguments.map(String::from).into()))
    }

    /// Marks this as following from another finding.
    pub fn following(self, cause: &Self) -> Self {
        self.following_key(cause.code, &cause.subject)
    }

    /// Marks this as following from the finding with this code and subject, if there is one.
    pub fn following_key(self, code: Code, subject: &str) -> Self {
        Self { caused_by: Some((code, portable(subject.into()))), ..self }
    }

    /// Says what is thrown.
    pub fn throwing(self, exception: impl Into<String>) -> Self {
        Self { exception: Some(exception.into()), ..self }
    }

    /// Names the class that code refers to.
    pub fn about(self, class: impl Into<String>) -> Self {
        Self { class: Some(class.into()), ..self }
    }

    /// Says how surely a run gets there.
    pub fn reached(self, reach: Reach) -> Self {
        Self { reach: Some(reach), ..self }
    }

    /// Adds the jars or directories at these locations to those at fault.
    pub fn blaming<'a>(mut self, locations: impl IntoIterator<Item = &'a str>) -> Self {
        for name in locations.into_iter().map(crate::text::file_name) {
            self.libraries.extend((!self.libraries.iter().any(|known| known == name)).then(|| name.into()));
        }
        self
    }

    /// Adds things that a run can fail on, so that a baseline can tell when there is a new one.
    pub fn with_possible_faults(mut self, names: impl IntoIterator<Item = String>) -> Self {
        self.faults.extend(names.into_iter().map(|name| (name, Reach::Possible)));
        self
    }

    /// Adds a field to the JSON.
    pub fn detail(mut self, name: &str, value: impl Into<serde_json::Value>) -> Self {
        self.details.insert(name.into(), value.into());
        self
    }

    /// What tells it from other findings.
    pub fn key(&self) -> (Code, &str) {
        (self.code, &self.subject)
    }
}

/// A subject with `/` in its paths, so that a baseline serves on every platform.
pub(crate) fn portable(subject: String) -> String {
    if cfg!(windows) { subject.replace('\\', "/") } else { subject }
}

/// Puts findings in the order of reports: worst first, and each cause before what follows from it.
/// A cause is as bad as the worst that follows from it. Of findings with one key, the first stays.
pub fn settle(mut findings: Vec<Finding>) -> Vec<Finding> {
    let mut positions = hashbrown::HashMap::new();
    findings.retain(|finding| {
        let next = positions.len();
        positions.try_insert((finding.code, finding.subject.clone()), next).is_ok()
    });
    let cause_of = |at: &usize| findings[*at].caused_by.as_ref().and_then(|key| positions.get(key)).copied();
    // The bound ends a chain that loops.
    let first_cause = |at| std::iter::successors(Some(at), cause_of).take(8).last().unwrap_or(at);
    let roots: Vec<usize> = (0..findings.len()).map(first_cause).collect();
    for (at, &root) in roots.iter().enumerate() {
        findings[root].severity = findings[root].severity.min(findings[at].severity);
        findings[at].caused_by = (root != at).then(|| (findings[root].code, findings[root].subject.clone()));
    }
    let ranks: Vec<_> =
        roots.iter().enumerate().map(|(at, &root)| (findings[root].severity, root, at != root)).collect();
    let mut ranked: Vec<_> = ranks.into_iter().zip(findings).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, finding)| finding).collect()
}

impl std::fmt::Display for Severity {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        })
    }
}
