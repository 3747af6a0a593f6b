//! The reports of the commands, each made once in a generation.

use std::sync::OnceLock;

use axum::extract::Query;
use axum::extract::rejection::QueryRejection;
use axum::response::Response;
use bytes::Bytes;
use serde::Deserialize;
use utoipa::IntoParams;

use super::{Shared, json, to_json};
use crate::analysis::link::Options;
use crate::finding::policy::Policy;
use crate::query::resolve::Resolution;
use crate::render::graph::{Graph, JdkModules, Subject};
use crate::render::json::Document;
use crate::serve::generation::Reports;
use crate::serve::problem::Problem;
use crate::watch::Snapshot;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Picture {
    /// What to draw.
    #[serde(default)]
    #[param(inline)]
    of: Subject,
    /// Which of the runtime's modules to draw.
    #[serde(default)]
    #[param(inline)]
    jdk: JdkModules,
}

/// The module graph, as `resolve` gives it
#[utoipa::path(get, path = "/api/resolve", responses((status = 200, description = "The report", body = Resolution)))]
pub async fn resolve(service: Shared) -> Response {
    let answer = service.answer(|generation| {
        let make = || to_json(&Resolution::of(generation.simulation())).ok();
        generation.reports.resolve.get_or_init(make).clone().map(json).ok_or_else(Problem::stale)
    });
    answer.await
}

/// Every problem of the launch, as `check` gives them
#[utoipa::path(
    get,
    path = "/api/check",
    responses(
        (status = 200, description = "The report", body = Document),
        (status = 503, description = "A file is being rewritten", body = Problem),
    )
)]
pub async fn check(service: Shared) -> Result<Response, Problem> {
    let make =
        |snapshot: &Snapshot| to_json(&crate::verdict::check(&snapshot.simulation, &Policy::default()).0);
    made_once(service, |reports| &reports.check, make).await
}

/// The linkage errors that would come at run time, as `link` gives them
#[utoipa::path(
    get,
    path = "/api/link",
    responses(
        (status = 200, description = "The report", body = Document),
        (status = 503, description = "A file is being rewritten", body = Problem),
    )
)]
pub async fn link(service: Shared) -> Result<Response, Problem> {
    let held = service.0.clone();
    let make = move |snapshot: &Snapshot| {
        let options = Options { cache: Some(&held.link_cache), ..Options::default() };
        let report = crate::verdict::link(&snapshot.simulation, options, &Policy::default());
        to_json(&report.map_err(Problem::internal)?)
    };
    made_once(service, |reports| &reports.link, make).await
}

/// The modules, loaders or libraries, as nodes and edges to lay out
#[utoipa::path(get, path = "/api/graph", params(Picture), responses((status = 200, description = "The graph", body = Graph)))]
pub async fn graph(
    service: Shared,
    query: Result<Query<Picture>, QueryRejection>,
) -> Result<Response, Problem> {
    let Picture { of, jdk } = query?.0;
    if of == Subject::Libraries {
        let held = service.0.clone();
        let make = move |snapshot: &Snapshot| {
            let options = Options { cache: Some(&held.link_cache), ..Options::default() };
            to_json(&Graph::with(&snapshot.simulation, of, jdk, options))
        };
        return made_once(service, |reports| &reports.libraries, make).await;
    }
    Ok(service
        .answer(move |generation| to_json(&Graph::of(generation.simulation(), of, jdk)).map(json))
        .await)
}

async fn made_once(
    service: Shared,
    kept: fn(&Reports) -> &OnceLock<Option<Bytes>>,
    make: impl Fn(&Snapshot) -> Result<Bytes, Problem> + Send + Sync + 'static,
) -> Result<Response, Problem> {
    let answer = service.answer_slowly(move |generation, pool| {
        let snapshot = &generation.snapshot;
        let make = || pool.install(|| make(snapshot)).ok().filter(|_| !snapshot.is_disturbed());
        kept(&generation.reports).get_or_init(make).clone().map(json).ok_or_else(Problem::stale)
    });
    answer.await
}
