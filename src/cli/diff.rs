//! `bootlayer diff`.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;

use super::findings::{FindingFormat, GateArgs, json_line};
use super::output;
use super::selection::LaunchArgs;
use super::{Outcome, Selection, runtime};
use crate::analysis::link::{Cache, Options};
use crate::diff;
use crate::text::Text;

const VERSUS: &str = "--versus";

/// Say what changes between two runtimes, or between two command lines
#[derive(Args)]
#[command(after_help = "A second command line follows the first, after --versus.\n\n\
                        Example:\n  bootlayer diff base/app.jar pr/app.jar --deny warnings --format markdown\n  \
                        bootlayer diff --other-release 25 -- java -jar app.jar\n  \
                        bootlayer diff -- java @ide.args --versus java @maven.args")]
pub struct Diff {
    /// The second launch's runtime, as for --jdk
    #[arg(long, value_name = "HOME")]
    other_jdk: Option<PathBuf>,
    /// The second launch's runtime, as for --release
    #[arg(long, value_name = "N", conflicts_with = "other_jdk")]
    other_release: Option<u16>,
    /// Take the second launch from a running JVM
    #[arg(long, value_name = "N")]
    other_pid: Option<u32>,
    /// Take the second launch from a file that exec --report wrote
    #[arg(long, value_name = "FILE", conflicts_with = "other_pid")]
    other_replay: Option<PathBuf>,
    /// Read the second launch's relative paths as if from DIR
    #[arg(long, value_name = "DIR")]
    other_cwd: Option<PathBuf>,
    /// A further starting point, as for link; repeatable
    #[arg(long, value_name = "NAME")]
    entry: Vec<String>,
    #[command(flatten)]
    gate: GateArgs,
    /// Two jars, WARs, distributions or container images: the old one and the new one
    #[arg(value_name = "TARGET", num_args = 0..=2)]
    targets: Vec<PathBuf>,
    #[command(flatten)]
    launch: LaunchArgs,
}

impl Diff {
    pub fn run(mut self, outer: Selection, out: &mut dyn Write) -> Outcome {
        let policy = self.gate.settle(&outer.team)?;
        self.entry.extend_from_slice(&outer.team.entry);
        let mut first = self.launch.selection.or(outer);
        let mut targets = first.target.take().into_iter().chain(self.targets);
        first.target = targets.next();
        let mut lines = self.launch.line.splitn(2, |word| word == VERSUS);
        let (line, versus) = (lines.next().unwrap_or_default(), lines.next());
        let own = Selection {
            jdk: self.other_jdk,
            release: self.other_release,
            pid: self.other_pid,
            replay: self.other_replay,
            cwd: self.other_cwd,
            target: targets.next(),
            ..Selection::default()
        };
        let is_another_launch =
            versus.is_some() || own.pid.is_some() || own.replay.is_some() || own.target.is_some();
        if !is_another_launch && own.jdk.is_none() && own.release.is_none() && own.cwd.is_none() {
            return Err("there is nothing to compare with: give a second target, --other-jdk, --other-release, or --versus and a second command line".into());
        }
        let before = first.setup(line)?;
        let mut after = if is_another_launch {
            let second = own.or(Selection { pid: None, replay: None, target: None, ..first });
            let mut setup = second.setup(versus.unwrap_or_default())?;
            // A second line that names no runtime in any way runs on the first one's.
            let names_runtime = second.jdk.is_some() || second.release.is_some();
            if !names_runtime
                && versus.is_some_and(|line| !line.first().is_some_and(|word| runtime::is_java(word)))
            {
                setup.runtime = before.runtime.clone();
            }
            setup
        } else {
            own.or(first).setup(line)?
        };
        // What the two launches share is read and linked once.
        after.files = after.files.sharing_jars_with(&before.files);
        if before.runtime.home.is_some() && after.runtime.home == before.runtime.home {
            after.runtime = before.runtime.clone();
        }
        // Nothing is freed, since the process is about to end and freeing takes time.
        let [before, after] = [before, after].map(|setup| &*Box::leak(Box::new(setup.simulate())));
        let cache = Some(&*Box::leak(Box::<Cache>::default()));
        let options = Options { entries: &self.entry, cache, ..Options::default() };
        let diff = diff::Diff::under(before, after, options, &policy)?;
        output::ensure_unchanged(before).and(output::ensure_unchanged(after))?;
        self.gate.write(out, |format, _| match format {
            FindingFormat::Text => {
                let mut text = Text::default();
                diff.write(self.gate.verbose, &mut text);
                Ok(text.as_str().into())
            }
            FindingFormat::Json => json_line(&diff),
            FindingFormat::Sarif => json_line(&diff.to_sarif()),
            FindingFormat::Markdown => Ok(diff.summary().to_markdown()),
            FindingFormat::Html => Ok(diff.summary().to_html()),
        })?;
        Ok(diff.is_sound())
    }
}
