//! The state of the server itself.

use axum::Json;
use axum::http::header;
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::BroadcastStream;
use utoipa::ToSchema;

use super::Shared;
use crate::launch::Launch;
use crate::render::shell::posix;
use crate::serve::live::Reload;

/// What is being served.
#[derive(Serialize, ToSchema)]
struct Served {
    /// The generation that answers.
    generation: u64,
    /// The launch's working directory.
    cwd: String,
    /// The command line with its argfiles expanded, an option on each line, quoted as for a POSIX shell.
    /// The application's arguments and any value that could be a secret are left out.
    line: String,
    /// The last change of files, if it was refused.
    refused: Option<Reload>,
    /// The report of `check` for the files as that change left them.
    #[schema(value_type = Option<Object>)]
    refused_report: Option<serde_json::Value>,
}

/// The command line, the generation, and any change that was refused
#[utoipa::path(get, path = "/api/launch", responses((status = 200, description = "The state", body = Served)))]
pub async fn launch(service: Shared) -> Response {
    let refused = service.live.refused.load().as_deref().cloned();
    let answer = service.answer(move |generation| {
        let simulation = generation.simulation();
        let (cwd, line) =
            (simulation.setup.files.cwd().display().to_string(), shown_line(&simulation.launch));
        let refused_report = refused.as_ref().and_then(|reload| reload.report.as_deref().cloned());
        Ok(Json(Served {
            generation: generation.number,
            cwd,
            line,
            refused: refused.clone(),
            refused_report,
        }))
    });
    answer.await
}

fn shown_line(launch: &Launch) -> String {
    let line = |option: Vec<String>| option.iter().map(|word| posix(word)).collect::<Vec<_>>().join(" ");
    launch.shown_options().map(line).collect::<Vec<_>>().join("\n")
}

/// Reloads, as server-sent events
///
/// The event is `reload` when a new generation answers, and `refused` when the last good one stays.
#[utoipa::path(
    get,
    path = "/api/events",
    responses((status = 200, description = "The data of each event", body = Reload, content_type = "text/event-stream"))
)]
pub async fn events(service: Shared) -> impl IntoResponse {
    // A client that falls behind misses old events, and still gets the newest.
    let reloads = BroadcastStream::new(service.live.events.subscribe())
        .filter_map(Result::ok)
        .map_while(|reload| reload);
    let events = reloads.map(|reload| {
        Event::default().event(if reload.error.is_some() { "refused" } else { "reload" }).json_data(reload)
    });
    Sse::new(tokio_stream::once(Ok(Event::default().comment("listening"))).chain(events))
        .keep_alive(KeepAlive::new())
}

/// Counters, for Prometheus
#[utoipa::path(get, path = "/metrics", responses((status = 200, description = "The text format", body = String)))]
pub async fn metrics(service: Shared) -> impl IntoResponse {
    let text = service.live.metrics.text(&service.live.current.load());
    ([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], text)
}

/// Whether the server answers
///
/// This alone is also served without the token, as `/health`.
#[utoipa::path(get, path = "/health", responses((status = 200, description = "It does", body = String)))]
pub async fn health() -> &'static str {
    "ok\n"
}
