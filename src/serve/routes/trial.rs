//! `check` for another command line, on the server's runtime and with its layers.

use std::path::Path;

use axum::response::Response;
use bytes::Bytes;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Shared, json, parse, to_json};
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
}

#[derive(Serialize)]
struct Tried<'s> {
    #[serde(flatten)]
    report: Report<'s>,
    modules: Vec<&'s str>,
}

impl Trial {
    fn arguments(self) -> Result<Vec<String>, Problem> {
        let mut args = match (self.args, self.line) {
            (Some(args), None) => args,
            (None, Some(line)) => {
                shlex::split(&line).ok_or_else(|| Problem::malformed("a quote is not closed"))?
            }
            _ => return Err(Problem::malformed("the body needs either args or line")),
        };
        if args.len() > limits::ARGUMENTS {
            return Err(Problem::too_many(limits::ARGUMENTS, "arguments"));
        }
        if args.first().is_some_and(|word| !word.starts_with(['-', '@']) && Path::new(word).ends_with("java"))
        {
            args.remove(0);
        }
        Ok(args)
    }
}

/// `check` for another command line
///
/// The report also has `modules`, the names of those that would resolve. The server's launch stays as it is.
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
        let mut setup = generation.simulation().setup.clone();
        setup.invocation.args = parse::<Trial>(&body)?.arguments()?;
        pool.install(|| {
            let snapshot = generation.allowlist.simulate(setup, &[&generation.snapshot.footprint])?;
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
            let report = Tried { report, modules };
            if snapshot.is_disturbed() { Err(Problem::stale()) } else { to_json(&report).map(json) }
        })
    });
    answer.await
}
