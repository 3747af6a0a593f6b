//! The routes under the base URL. Each one's attribute both mounts it and describes it for OpenAPI.

mod entries;
mod layers;
mod page;
mod reports;
mod status;
mod trial;
mod which;

use std::sync::Arc;

use axum::Router;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{Method, StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::get;
use bytes::Bytes;
use serde::Deserialize;
use utoipa::OpenApi;
use utoipa::openapi::Server;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::problem::Problem;
use super::service::Service;
pub use status::health;

type Shared = State<Arc<Service>>;

#[derive(OpenApi)]
#[openapi(info(
    title = "bootlayer",
    description = "One java launch, kept in memory. Paths are relative to the base URL, which holds the token. \
                   The header `Bootlayer-Generation` names the state of the launch that an answer comes from."
))]
struct Api;

pub fn router(service: Arc<Service>) -> Router {
    let (router, mut api) = OpenApiRouter::with_openapi(Api::openapi())
        .routes(routes!(reports::resolve))
        .routes(routes!(reports::check))
        .routes(routes!(reports::link))
        .routes(routes!(reports::graph))
        .routes(routes!(which::one, which::batch))
        .routes(routes!(which::complete))
        .routes(routes!(trial::try_launch))
        .routes(routes!(layers::define, layers::remove))
        .routes(routes!(entries::from_loader))
        .routes(routes!(entries::from_runtime))
        .routes(routes!(status::launch))
        .routes(routes!(status::events))
        .routes(routes!(status::metrics))
        .routes(routes!(status::health))
        .split_for_parts();
    api.servers = Some(vec![Server::new(".")]);
    // OpenAPI has no mark for a parameter that holds slashes.
    let paths = std::mem::take(&mut api.paths.paths).into_iter();
    api.paths.paths = paths.map(|(path, item)| (path.replace("{*", "{"), item)).collect();
    let description = to_json(&api).unwrap_or_default();
    router
        .route("/openapi.json", get(async || json(description)))
        .merge(page::router())
        .fallback(async || Problem::not_found("there is no such route; openapi.json lists them"))
        .method_not_allowed_fallback(async |method: Method| {
            Problem::new(StatusCode::METHOD_NOT_ALLOWED, format!("this route does not take {method}"))
        })
        // The door has applied the limit.
        .layer(DefaultBodyLimit::disable())
        .with_state(service)
}

fn json(body: Bytes) -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "application/json")], body)
}

fn to_json(value: &impl serde::Serialize) -> Result<Bytes, Problem> {
    serde_json::to_vec(value).map(Bytes::from).map_err(Problem::internal)
}

/// A body is JSON whatever its `Content-Type`, so that a bare `curl -d` works.
fn parse<'b, T: Deserialize<'b>>(body: &'b [u8]) -> Result<T, Problem> {
    serde_json::from_slice(body).map_err(|error| Problem::malformed(format!("the body: {error}")))
}
