//! Puts one launch to `check` and to the JVM.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::process::{QUICK_START, command};
use crate::support::{Class, Files, Jdk, Launch, Output, Project, run};

/// A project with the class `Main` in `main/`, and the module `app`, which requires `lib`, in `mods/`.
pub fn project() -> Project {
    let project = Project::new();
    project.dir("main", Files::new().class(Class::main("Main").version(52, 0)));
    project.jar("mods/app.jar", Files::module("app; requires lib; main app.Main"));
    project.jar("mods/lib.jar", Files::module("lib; exports lib"));
    project
}

/// The report on the last JDK that was asked, and the run of its fixed command line.
pub struct Checked {
    pub report: Value,
    pub fixed_run: Option<Output>,
}

pub trait Judged {
    /// The codes of the errors and warnings are just these.
    fn gives(self, codes: &str) -> Checked;
}

impl Judged for Launch<'_> {
    #[track_caller]
    fn gives(self, codes: &str) -> Checked {
        let mut last = Checked { report: Value::Null, fixed_run: None };
        for jdk in self.chosen_jdks() {
            last = judge(&self, jdk, codes);
        }
        last
    }
}

#[track_caller]
fn judge(launch: &Launch<'_>, jdk: &Jdk, codes: &str) -> Checked {
    let output = launch.run_bootlayer(jdk, &["check", "--format", "json", "--print-args"]);
    let report = output.json();
    let context = format!("java {} on {}: {report:#}", launch.args.join(" "), jdk.release);
    let findings = report["findings"].as_array().unwrap();
    let loud = findings.iter().filter(|finding| finding["severity"] != "note");
    let loud: BTreeSet<&str> = loud.map(|finding| finding["code"].as_str().unwrap()).collect();
    assert_eq!(loud, codes.split_whitespace().collect(), "{context}");
    assert!(findings.iter().all(|finding| finding["fix"] != ""), "a finding has no fix: {context}");

    let has_error = findings.iter().any(|finding| finding["severity"] == "error");
    assert_eq!(output.status, Some(has_error.into()), "{context}");
    let dry_run = launch.run_java(jdk, &["--dry-run".into()]);
    assert_eq!(report["starts"], dry_run.status == Some(0), "{context}\n{dry_run:?}");
    assert!(has_error || report["starts"] == true, "{context}");

    let fixed_run = report["fixed_args"].as_array().map(|args| {
        let mut java = command(jdk.tool("java"));
        java.current_dir(launch.project.root())
            .args(QUICK_START)
            .args(args.iter().map(|arg| arg.as_str().unwrap()));
        let ran = run(java.envs(launch.variables.clone()));
        assert_eq!(ran.status, Some(0), "the fixed line fails: {context}\n{ran:?}");
        ran
    });
    Checked { report, fixed_run }
}

impl Checked {
    /// False if the launch needs a release that is not under test, which `on_releases` has said.
    fn ran(&self) -> bool {
        !self.report.is_null()
    }

    /// The fixed command line is this, with spaces between its arguments.
    #[track_caller]
    pub fn fixed(self, line: &str) -> Self {
        let args =
            self.report["fixed_args"].as_array().map(|args| args.iter().map(|arg| arg.as_str().unwrap()));
        let actual = args.map(|args| args.collect::<Vec<_>>().join(" "));
        assert!(
            !self.ran() || actual.as_deref() == Some(line),
            "{actual:?} is not {line}: {:#}",
            self.report
        );
        self
    }

    #[track_caller]
    pub fn unfixed(self) -> Self {
        assert!(self.report["fixed_args"].is_null(), "{:#}", self.report);
        self
    }

    /// Some finding has these words.
    #[track_caller]
    pub fn saying(self, words: &str) -> Self {
        assert!(
            !self.ran() || self.report["findings"].to_string().contains(words),
            "no `{words}` in {:#}",
            self.report
        );
        self
    }

    /// A finding of the code `effect` follows from one of the code `cause`.
    #[track_caller]
    pub fn tracing(self, effect: &str, cause: &str) -> Self {
        let mut findings = self.report["findings"].as_array().into_iter().flatten();
        assert!(
            !self.ran() || findings.any(|finding| finding["code"] == effect && finding["caused_by"] == cause),
            "{:#}",
            self.report
        );
        self
    }
}
