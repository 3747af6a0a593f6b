//! Look-ups.

use std::borrow::Cow;

use axum::extract::Query;
use axum::extract::rejection::QueryRejection;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use super::{Shared, json, parse, to_json};
use crate::query::question::{Kind, Question, Row};
use crate::serve::completion::Names;
use crate::serve::generation::Generation;
use crate::serve::limits;
use crate::serve::problem::Problem;
use crate::serve::service::Service;

const MOST_COMPLETIONS: usize = 20;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct One {
    /// A class as `Class.forName` takes it, a resource, or the type of a service.
    name: String,
    /// By default `app`.
    loader: Option<String>,
    /// `class` (the default), `resource` or `service`.
    #[serde(default)]
    #[param(value_type = Option<String>)]
    kind: Kind,
    /// Add the steps and the copies that lost.
    #[serde(default)]
    steps: bool,
    /// Add the static initialisers that would run.
    #[serde(default)]
    init: bool,
}

/// Names that are asked for one after another, in one run of the JVM.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Batch<'b> {
    /// At most 100,000 classes; 10,000 names with any other option.
    #[serde(borrow)]
    #[schema(value_type = Vec<String>)]
    names: Vec<Name<'b>>,
    /// By default `app`.
    loader: Option<String>,
    /// `class` (the default), `resource` or `service`.
    #[serde(default)]
    #[schema(value_type = Option<String>)]
    kind: Kind,
    /// Add the steps and the copies that lost.
    #[serde(default)]
    steps: bool,
    /// Add the static initialisers that would run.
    #[serde(default)]
    init: bool,
}

/// Borrowed from the body, unless it has escapes.
#[derive(Deserialize)]
struct Name<'b>(#[serde(borrow)] Cow<'b, str>);

impl AsRef<str> for Name<'_> {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Typed {
    /// Any part of a name, in any case. That of a class may have slashes for dots.
    q: String,
    /// `class` (the default) or `resource`.
    #[serde(default)]
    #[param(value_type = Option<String>)]
    kind: Kind,
}

/// What a loader gives for a name
#[utoipa::path(
    get,
    path = "/api/which",
    params(One),
    responses(
        (status = 200, description = "One row, which says so if the name is not found", body = Vec<Row>),
        (status = 404, description = "No such loader", body = Problem),
        (status = 503, description = "A file is being rewritten", body = Problem),
    )
)]
pub async fn one(service: Shared, query: Result<Query<One>, QueryRejection>) -> Result<Response, Problem> {
    let One { name, loader, kind, steps, init } = query?.0;
    let question = Question { kind, loaders: Vec::from_iter(loader), steps, init };
    let held = service.0.clone();
    Ok(service.answer(move |generation| rows(&held, generation, &question, &[&name])).await)
}

/// What a loader gives for each of many names
#[utoipa::path(
    post,
    path = "/api/which",
    request_body = Batch,
    responses(
        (status = 200, description = "A row for each name, in order", body = Vec<Row>),
        (status = 404, description = "No such loader", body = Problem),
        (status = 413, description = "Too many names", body = Problem),
        (status = 503, description = "A file is being rewritten", body = Problem),
    )
)]
pub async fn batch(service: Shared, body: Bytes) -> Response {
    let held = service.0.clone();
    let answer = service.answer(move |generation| {
        let Batch { names, loader, kind, steps, init } = parse(&body)?;
        let question = Question { kind, loaders: Vec::from_iter(loader), steps, init };
        let limit = if question.is_plain() { limits::BATCH } else { limits::DETAILED_BATCH };
        if names.len() > limit {
            return Err(Problem::too_many(limit, "names in a batch"));
        }
        rows(&held, generation, &question, &names)
    });
    answer.await
}

fn rows(
    service: &Service,
    generation: &Generation,
    question: &Question,
    names: &[impl AsRef<str>],
) -> Result<Response, Problem> {
    Ok(json(generation.which(question, names, || service.index_classes(generation))?.into()).into_response())
}

/// Names of classes or resources that complete what was typed
#[utoipa::path(
    get,
    path = "/api/names",
    params(Typed),
    responses((status = 200, description = "At most 20, best first", body = Vec<String>))
)]
pub async fn complete(
    service: Shared,
    query: Result<Query<Typed>, QueryRejection>,
) -> Result<Response, Problem> {
    let Typed { q: typed, kind } = query?.0;
    let answer = service.answer(move |generation| {
        let names = match kind {
            Kind::Resource => {
                generation.resource_names.get_or_init(|| Names::of_resources(generation.simulation()))
            }
            _ => generation.class_names.get_or_init(|| Names::of_classes(generation.simulation())),
        };
        to_json(&names.complete(&typed, MOST_COMPLETIONS)).map(json)
    });
    Ok(answer.await)
}
