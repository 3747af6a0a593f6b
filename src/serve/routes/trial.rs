//! `check` for another command line, on the server's runtime and with its layers.

use std::path::Path;

use axum::response::Response;
use bytes::Bytes;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Shared, json, parse, to_json};
use crate::diff::Diff;
use crate::finding::code::PATH_NOT_FOUND;
use crate::finding::policy::Policy;
use crate::launch::Input;
use crate::render::json::Document;
use crate::serve::limits;
use crate::serve::problem::Problem;
use crate::verdict::Report;

/// A command line, in one of two forms, with or without the word `java`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Trial {
    /// Its arguments.
    args: Option<Vec<String>>,
    /// The same, quoted as for a POSIX shell. Nothing is expanded.
    line: Option<String>,
    /// Add `diff`: how it differs from the line that `api/launch` gives.
    #[serde(default)]
    compare: bool,
}

#[derive(Serialize)]
struct Tried<'s> {
    #[serde(flatten)]
    report: Report<'s>,
    modules: Vec<&'s str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    other_java: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    diff: Option<Diff<'s>>,
}

impl Trial {
    /// The launcher, if it is named, and its arguments.
    fn words(self) -> Result<(Option<String>, Vec<String>), Problem> {
        let mut args = match (self.args, self.line) {
            (Some(args), None) => args,
            (None, Some(line)) => {
                // shlex makes an empty word of a line's continuation that stands between spaces.
                shlex::split(&line.replace("\\\r\n", "").replace("\\\n", ""))
                    .ok_or_else(|| Problem::malformed("a quote is not closed"))?
            }
            _ => return Err(Problem::malformed("the body needs either args or line")),
        };
        if args.len() > limits::ARGUMENTS {
            return Err(Problem::too_many(limits::ARGUMENTS, "arguments"));
        }
        let is_java = |word: &String| {
            !word.starts_with(['-', '@']) && Path::new(word.trim_end_matches(".exe")).ends_with("java")
        };
        Ok((args.first().is_some_and(is_java).then(|| args.remove(0)), args))
    }
}

/// `check` for another command line
///
/// The report also has `modules`, the names of those that would resolve, and `other_java` if the line names a
/// launcher that is not the server's, since it is tried on the server's runtime all the same. The server's launch stays as it is.
#[utoipa::path(
    post,
    path = "/api/try",
    request_body = Trial,
    responses(
        (status = 200, description = "The report", body = Document),
        (status = 403, description = "It leads outside the launch and the roots", body = Problem),
    )
)]
pub async fn try_launch(service: Shared, body: Bytes) -> Result<Response, Problem> {
    let answer = service.answer_slowly(move |generation, pool| {
        let (served, trial) = (generation.simulation(), parse::<Trial>(&body)?);
        let (compares, (java, args)) = (trial.compare, trial.words()?);
        // By name alone, since a look at the disk would tell what exists outside the allowlist.
        let own_directory = served.setup.runtime.home.as_ref().map(|home| home.join("bin"));
        let other_java = java.filter(|java| {
            let directory = Path::new(java).parent().filter(|parent| !parent.as_os_str().is_empty());
            directory.is_some() && directory != own_directory.as_deref()
        });
        let simulate = |args| {
            let mut setup = served.setup.clone();
            setup.invocation.args = args;
            generation.allowlist.simulate(setup, &[&generation.snapshot.footprint])
        };
        pool.install(|| {
            let snapshot = simulate(args)?;
            // Both lines then lack what is hidden, and so differ only by what was typed.
            let shown =
                compares.then(|| simulate(served.launch.shown_options().flatten().collect())).transpose()?;
            let diff = shown.as_ref().map(|shown| Diff::of(&shown.simulation, &snapshot.simulation, &[]));
            let diff = diff.transpose().map_err(Problem::internal)?;
            let (mut report, _) = crate::verdict::check(&snapshot.simulation, &Policy::default());
            // The default class path reads as missing when it lies outside the allowlist.
            let is_default = |origin| {
                snapshot
                    .simulation
                    .launch
                    .setting(origin)
                    .is_some_and(|setting| setting.input == Input::Default)
            };
            report.findings.retain(|finding| finding.code != PATH_NOT_FOUND || !is_default(finding.origin));
            let mut modules: Vec<_> =
                snapshot.simulation.jvm().modules().map(|module| module.name()).collect();
            modules.sort_unstable();
            let report = Tried { report, modules, other_java, diff };
            if snapshot.is_disturbed() { Err(Problem::stale()) } else { to_json(&report).map(json) }
        })
    });
    answer.await
}
