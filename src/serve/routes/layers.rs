//! Layers and loaders that are defined and dropped at run time.

use axum::Json;
use axum::extract::Path;
use axum::extract::rejection::PathRejection;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use serde::Serialize;
use utoipa::ToSchema;

use super::{Shared, parse};
use crate::launch::layers::{Definition, Description};
use crate::serve::generation::GENERATION;
use crate::serve::limits;
use crate::serve::problem::Problem;
use crate::serve::service::blocking;

type Name = Result<Path<String>, PathRejection>;

/// A change that was made.
#[derive(Serialize, ToSchema)]
struct Changed {
    /// The layer, loader or framework.
    name: String,
    /// The first generation that has the change.
    generation: u64,
}

/// Define or replace a layer, a loader or an OSGi framework
///
/// The body has the keys of a table in the layer file. With `bundles` it is a framework; with `parent`,
/// `order` or `webapp`, a loader; else a layer. Paths are relative to the launch's working directory.
#[utoipa::path(
    put,
    path = "/api/layers/{name}",
    params(("name" = String, Path)),
    request_body(content = Object, example = json!({"path": ["plugins"], "parents": ["boot"]})),
    responses(
        (status = 200, description = "Replaced", body = Changed),
        (status = 201, description = "Defined", body = Changed),
        (status = 403, description = "It leads outside the launch and the roots", body = Problem),
        (status = 413, description = "Too many layers or paths", body = Problem),
        (status = 422, description = "It or a child does not resolve, and nothing has changed", body = Problem),
    )
)]
pub async fn define(service: Shared, name: Name, body: Bytes) -> Result<Response, Problem> {
    let change = move |layers: &mut Description, name: &str| {
        let definition: Definition = parse(&body)?;
        let paths = match &definition {
            Definition::Layer(keys) => &keys.path,
            Definition::Loader(keys) => &keys.path,
            Definition::Osgi(keys) => &keys.bundles,
        };
        if paths.len() > limits::ARGUMENTS {
            return Err(Problem::too_many(limits::ARGUMENTS, "paths"));
        }
        let replaces = layers.insert(name, definition).map_err(Problem::unworkable)?;
        Ok(if replaces { StatusCode::OK } else { StatusCode::CREATED })
    };
    edit(service, name?.0, change).await
}

/// Drop a layer, a loader or an OSGi framework
#[utoipa::path(
    delete,
    path = "/api/layers/{name}",
    params(("name" = String, Path)),
    responses(
        (status = 200, description = "Dropped", body = Changed),
        (status = 404, description = "There is none of that name", body = Problem),
        (status = 409, description = "It has children", body = Problem),
    )
)]
pub async fn remove(service: Shared, name: Name) -> Result<Response, Problem> {
    let change = |layers: &mut Description, name: &str| match layers.remove(name) {
        Ok(true) => Ok(StatusCode::OK),
        Ok(false) => {
            Err(Problem::not_found(format!("no layer or loader that can be dropped is named {name}")))
        }
        Err(mistake) => Err(Problem::new(StatusCode::CONFLICT, mistake)),
    };
    edit(service, name?.0, change).await
}

async fn edit(
    service: Shared,
    name: String,
    change: impl FnOnce(&mut Description, &str) -> Result<StatusCode, Problem> + Send + 'static,
) -> Result<Response, Problem> {
    let place = service.admit()?;
    blocking(move || {
        let _place = place;
        let (generation, status) = service.live.edit(&name, |layers| change(layers, &name))?;
        let changed = Json(Changed { name, generation: generation.number });
        Ok((status, [(GENERATION, generation.header.clone())], changed).into_response())
    })
    .await
}
