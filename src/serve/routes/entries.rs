//! The bytes of classes and resources.

use std::io;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::Path;
use axum::extract::rejection::PathRejection;
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::response::Response;
use bootlayer_modules::loader::{Query, QueryKind};
use bootlayer_modules::source::Root;
use bytes::Bytes;
use sha2::{Digest, Sha256};

use super::Shared;
use crate::serve::generation::{Entry, Generation};
use crate::serve::problem::Problem;

type Segments = Result<Path<(String, String)>, PathRejection>;

/// The bytes that a loader would find
///
/// Patches and multi-release jars are applied, so `loaders/LOADER/` suits a `URLClassLoader`.
#[utoipa::path(
    get,
    path = "/loaders/{loader}/{*entry}",
    params(("loader" = String, Path, example = "app"), ("entry" = String, Path, example = "a/B.class")),
    responses(
        (status = 200, description = "The bytes, with an `ETag`", content_type = "application/octet-stream"),
        (status = 304, description = "`If-None-Match` has the entry's tag"),
        (status = 403, description = "A link to a file outside the launch", body = Problem),
        (status = 404, description = "No such loader or entry", body = Problem),
        (status = 503, description = "Its file is being rewritten", body = Problem),
    )
)]
pub async fn from_loader(
    service: Shared,
    uri: Uri,
    headers: HeaderMap,
    path: Segments,
) -> Result<Response, Problem> {
    let Path((first, rest)) = path?;
    let find = move |generation: &Generation| {
        let simulation = generation.simulation();
        // The loader of a bundle, or of one module among many, has a slash in its name.
        let longer = rest.split_once('/').and_then(|(second, entry)| {
            Some((simulation.jvm().find_loader(&format!("{first}/{second}"))?, entry))
        });
        let (loader, entry) =
            longer.map_or_else(|| simulation.loader_named(&first).map(|id| (id, &*rest)), Ok)?;
        let kind = if entry.ends_with(".class") { QueryKind::Class } else { QueryKind::Resource };
        let place = Query::with(plain(entry)?, kind, |query| simulation.jvm().find(loader, query, &mut ()));
        let root = place.ok_or_else(|| missing(entry))?.root;
        Ok(read(generation, root, entry, &uri)?.response(&headers))
    };
    Ok(service.answer(find).await)
}

/// An entry of the runtime image, without patches
#[utoipa::path(
    get,
    path = "/jrt/{module}/{*entry}",
    params(("module" = String, Path, example = "java.base"), ("entry" = String, Path, example = "java/lang/Object.class")),
    responses(
        (status = 200, description = "The bytes, with an `ETag`", content_type = "application/octet-stream"),
        (status = 304, description = "`If-None-Match` has the entry's tag"),
        (status = 404, description = "No such module or entry", body = Problem),
    )
)]
pub async fn from_runtime(
    service: Shared,
    uri: Uri,
    headers: HeaderMap,
    path: Segments,
) -> Result<Response, Problem> {
    let Path((name, entry)) = path?;
    let find = move |generation: &Generation| {
        let module =
            generation.simulation().setup.runtime.modules.iter().find(|module| module.name() == name);
        let module = module.ok_or_else(|| Problem::not_found(format!("the runtime has no module {name}")))?;
        Ok(read(generation, &module.root, plain(&entry)?, &uri)?.response(&headers))
    };
    Ok(service.answer(find).await)
}

/// Only a file has bytes, and only by its one name.
fn plain(entry: &str) -> Result<&str, Problem> {
    let is_plain = entry.split(['/', '\\']).all(|part| !matches!(part, "" | "." | ".."));
    if is_plain { Ok(entry) } else { Err(missing(entry)) }
}

fn missing(entry: &str) -> Problem {
    Problem::not_found(format!("there is no file {entry}"))
}

fn read(generation: &Generation, root: &Root, name: &str, uri: &Uri) -> Result<Arc<Entry>, Problem> {
    if let Some(entry) = generation.entries.get(uri.path()) {
        return Ok(entry);
    }
    if !root.source.has_code() {
        return Err(Problem::not_found("a built-in release has no bytes to give; name a runtime with --jdk"));
    }
    let directory = Some(std::path::Path::new(root.location())).filter(|path| path.is_dir());
    generation.allowlist.check_entry(root.location(), name)?;
    let bytes = root.read(name).map_err(|error| match error.kind() {
        io::ErrorKind::ResourceBusy => Problem::stale(),
        io::ErrorKind::NotFound => missing(name),
        _ if directory.is_some_and(|directory| !directory.join(name).is_file()) => missing(name),
        _ => Problem::internal(format!("{name} in {}: {error}", root.location())),
    })?;
    let digest = hex::encode(&Sha256::digest(&bytes)[..12]);
    let tag = HeaderValue::try_from(format!("\"{digest}\"")).map_err(Problem::internal)?;
    let entry = Arc::new(Entry { bytes: Bytes::from(bytes.into_owned().into_boxed_slice()), tag });
    // A loose file is quick to read, and may be a link or a log that nothing watches.
    if directory.is_none() {
        generation.entries.insert(uri.path().into(), entry.clone());
    }
    Ok(entry)
}

impl Entry {
    /// The type is always the same, so that a browser never runs a page out of a jar.
    pub fn response(&self, request: &HeaderMap) -> Response {
        let offered = request.get_all(header::IF_NONE_MATCH).iter().filter_map(|tags| tags.to_str().ok());
        let mut offered =
            offered.flat_map(|tags| tags.split(',')).map(|tag| tag.trim().trim_start_matches("W/"));
        let is_known = offered.any(|tag| tag == "*" || tag == self.tag);
        let mut response = Response::new(if is_known { Body::empty() } else { self.bytes.clone().into() });
        if is_known {
            *response.status_mut() = StatusCode::NOT_MODIFIED;
        }
        let headers = response.headers_mut();
        headers.insert(header::ETAG, self.tag.clone());
        headers.insert(header::CONTENT_TYPE, const { HeaderValue::from_static("application/octet-stream") });
        headers.insert(header::X_CONTENT_TYPE_OPTIONS, const { HeaderValue::from_static("nosniff") });
        headers.insert(header::CACHE_CONTROL, const { HeaderValue::from_static("private, no-cache") });
        response
    }
}
