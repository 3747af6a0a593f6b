//! One `java` command line, put to real JVMs and to bootlayer.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::RangeBounds;
use std::process::Command;
use std::sync::atomic::Ordering::Relaxed;

use super::jdk::{Jdk, modular_jdks};
use super::oracle::{self, Verdict};
use super::process::{Output, QUICK_START, bootlayer, command, run};
use super::project::Project;
use super::{compare, setting, transcript};

/// A launch under construction. Nothing runs until one of the comparing methods is called.
#[must_use]
#[derive(Clone)]
pub struct Launch<'a> {
    pub project: &'a Project,
    pub args: Vec<String>,
    /// The classes that the application loader is asked for, in order.
    pub classes: Vec<String>,
    /// Whether several faults compete, so that the JVM's choice depends on hashing.
    pub has_rival_faults: bool,
    pub variables: Vec<(String, String)>,
    jdks: Vec<Jdk>,
    on_every_jdk: bool,
    shows_secrets: bool,
}

impl<'a> Launch<'a> {
    pub fn new(project: &'a Project, args: Vec<String>) -> Self {
        Self {
            project,
            args,
            classes: Vec::new(),
            has_rival_faults: false,
            variables: Vec::new(),
            shows_secrets: false,
            jdks: modular_jdks().to_vec(),
            on_every_jdk: setting("BOOTLAYER_TEST_EVERY_JDK", 0) != 0,
        }
    }

    /// Asks for classes, named in a list with spaces.
    pub fn ask(mut self, classes: &str) -> Self {
        self.classes.extend(classes.split_whitespace().map(str::to_owned));
        self
    }

    pub fn env(mut self, variable: &str, value: &str) -> Self {
        self.variables.push((variable.into(), self.project.expand(value)));
        self
    }

    /// Accepts the JVM's error anywhere in bootlayer's list, if the first is of the same class.
    pub fn with_rival_faults(self) -> Self {
        Self { has_rival_faults: true, ..self }
    }

    /// For a launch whose error quotes a word that bootlayer hides by default.
    pub fn showing_secrets(self) -> Self {
        Self { shows_secrets: true, ..self }
    }

    /// Runs on every JDK, for behaviour that differs between releases. Otherwise a launch runs on the newest
    /// and on one other, which its command line picks.
    pub fn on_every_jdk(self) -> Self {
        Self { on_every_jdk: true, ..self }
    }

    /// Leaves out the JDKs of other releases, and says so if none is left.
    pub fn on_releases(mut self, releases: impl RangeBounds<u16>) -> Self {
        self.jdks.retain(|jdk| releases.contains(&jdk.release));
        if self.jdks.is_empty() {
            self.project.skipped.store(true, Relaxed);
            // Straight to the stream, which the test harness does not capture.
            let note = format!("note: no JDK under test has a release for: java {}\n", self.args.join(" "));
            std::io::Write::write_all(&mut std::io::stderr(), note.as_bytes()).unwrap();
        }
        self
    }

    /// Runs on this runtime alone.
    pub fn on(self, jdk: &Jdk) -> Self {
        Self { jdks: vec![jdk.clone()], ..self }
    }

    /// The JVM comes up, and bootlayer agrees on its modules, on the main class and on each class asked for.
    pub fn boots(self) {
        self.judge("boot", |verdict| verdict.report.is_some());
    }

    /// As [`Self::boots`], and the main class is fit to run.
    pub fn starts(self) {
        self.judge("start", |verdict| verdict.output.status == Some(0));
    }

    /// As [`Self::boots`], and the JVM prints `words`: a warning, or an error about the main class.
    pub fn boots_saying(self, words: &str) {
        self.judge(&format!("boot and say {words:?}"), |v| v.report.is_some() && v.output.says(words));
    }

    /// The launch fails with `words`, and bootlayer gives the same error.
    pub fn fails_with(self, words: &str) {
        self.judge(&format!("fail with {words:?}"), |v| v.output.status != Some(0) && v.output.says(words));
    }

    /// bootlayer agrees with the JVM, whatever that does.
    pub fn agrees(self) {
        self.judge("", |_| true);
    }

    /// `bootlayer java` has the exit status and the lines of the real launcher.
    pub fn prints_the_same(self) {
        for jdk in self.chosen_jdks() {
            let (theirs, ours) = (self.run_java(jdk, &[]), self.run_stand_in(jdk, &[]));
            self.report(jdk, transcript::differences(&theirs, &ours, self.has_rival_faults));
        }
    }

    /// Runs the real `java`, with `options` before the launch's own.
    pub fn run_java(&self, jdk: &Jdk, options: &[String]) -> Output {
        self.finish(command(jdk.tool("java")).args(QUICK_START).args(options))
    }

    /// Runs `bootlayer --jdk HOME java OPTIONS ARGS`.
    pub fn run_stand_in(&self, jdk: &Jdk, options: &[&str]) -> Output {
        self.finish(self.bootlayer().arg("--jdk").arg(&jdk.home).arg("java").args(options))
    }

    /// Runs `bootlayer WORDS --jdk HOME -- ARGS`.
    pub fn run_bootlayer(&self, jdk: &Jdk, words: &[&str]) -> Output {
        self.finish(self.bootlayer().args(words).arg("--jdk").arg(&jdk.home).arg("--"))
    }

    /// The JDKs that this launch runs on.
    pub fn chosen_jdks(&self) -> Vec<&Jdk> {
        match self.jdks.split_last() {
            Some((newest, older)) if !self.on_every_jdk && !older.is_empty() => {
                let mut hasher = DefaultHasher::new();
                self.to_string().hash(&mut hasher);
                vec![&older[hasher.finish() as usize % older.len()], newest]
            }
            _ => self.jdks.iter().collect(),
        }
    }

    /// Hands any differences to the project, under a heading that names the launch.
    pub fn report(&self, jdk: &Jdk, differences: Vec<String>) {
        if !differences.is_empty() {
            self.project.report(format!("JDK {}: {self}\n  {}", jdk.release, differences.join("\n  ")));
        }
    }

    fn judge(&self, expectation: &str, holds: impl Fn(&Verdict) -> bool) {
        for jdk in self.chosen_jdks() {
            let verdict = oracle::consult(self, jdk);
            let mut differences = compare::differences(self, jdk, &verdict);
            if !holds(&verdict) {
                differences.push(format!("the test expects the JVM to {expectation}: {}", verdict.output));
            }
            self.report(jdk, differences);
        }
    }

    fn bootlayer(&self) -> Command {
        let mut command = bootlayer();
        command.args(self.shows_secrets.then_some("--show-secrets"));
        command
    }

    fn finish(&self, command: &mut Command) -> Output {
        self.project.ran.store(true, Relaxed);
        run(command.args(&self.args).envs(self.variables.clone()).current_dir(self.project.root()))
    }
}

/// The launch as a shell in the project's directory would take it.
impl std::fmt::Display for Launch<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let root = self.project.root().to_string_lossy();
        let quoted = |word: &str| shlex::try_quote(word).unwrap().replace(&*root, "$ROOT");
        self.variables.iter().try_for_each(|(name, value)| write!(f, "{name}={} ", quoted(value)))?;
        write!(f, "java")?;
        self.args.iter().try_for_each(|word| write!(f, " {}", quoted(word)))
    }
}
