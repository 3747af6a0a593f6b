//! What every request passes through: the token, the limits on its body, and the common headers.

use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::http::{HeaderValue, Method, Request, StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use bytes::Bytes;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::{Body as _, Incoming};
use tokio::time::timeout;
use tower::ServiceExt;

use crate::serve::generation::GENERATION;
use crate::serve::problem::Problem;
use crate::serve::service::Service;
use crate::serve::{Token, limits, routes};

/// The page runs its own scripts and talks to its own server. Nothing else can load, or frame it.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self'; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub struct Door {
    token: Token,
    service: Arc<Service>,
    /// It sees paths without the token, so that no error can repeat it.
    router: Router,
}

impl Door {
    pub fn new(token: Token, service: Arc<Service>) -> Self {
        Self { token, router: routes::router(service.clone()), service }
    }

    pub async fn respond(&self, request: Request<Incoming>) -> Response {
        let response = match self.cached(&request) {
            Some(response) => response,
            // Boxed, so that the common case does not carry this future's size.
            None => Box::pin(self.route(request)).await,
        };
        self.service.live.metrics.count_response(response.status());
        response
    }

    /// A class that was asked for before needs no router and no other thread.
    fn cached(&self, request: &Request<Incoming>) -> Option<Response> {
        let path = self.token.strip(request.uri().path()).filter(|_| request.method() == Method::GET)?;
        let generation = self.service.live.current.load();
        let entry = generation.entries.get(path)?;
        let mut response = entry.response(request.headers());
        response.headers_mut().insert(GENERATION, generation.header.clone());
        Some(response)
    }

    async fn route(&self, request: Request<Incoming>) -> Response {
        let mut response = match self.token.strip(request.uri().path()) {
            Some("") => Redirect::temporary(&format!("{}/", request.uri().path())).into_response(),
            Some(_) => {
                let mut response = self.pass_on(request).await.into_response();
                let current = || self.service.live.current.load().header.clone();
                response.headers_mut().entry(GENERATION).or_insert_with(current);
                response
            }
            None if request.uri().path() == "/health" => routes::health().await.into_response(),
            None => Problem::new(
                StatusCode::FORBIDDEN,
                "the URL must start with the token that the server printed",
            )
            .into_response(),
        };
        let common = [
            (header::REFERRER_POLICY, "no-referrer"),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::CACHE_CONTROL, "no-store"),
        ];
        for (name, value) in common {
            response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
        }
        response
    }

    async fn pass_on(&self, request: Request<Incoming>) -> Result<Response, Problem> {
        let (mut head, body) = request.into_parts();
        let target = head.uri.path_and_query().and_then(|target| self.token.strip(target.as_str()));
        head.uri = target.unwrap_or("/").parse().map_err(Problem::malformed)?;
        let request = Request::from_parts(head, Body::from(receive(body).await?));
        Ok(self.router.clone().oneshot(request).await.into_response())
    }
}

async fn receive(body: Incoming) -> Result<Bytes, Problem> {
    let too_large = || Problem::too_many(limits::BODY >> 20, "MiB in a body");
    if body.size_hint().lower() > limits::BODY as u64 {
        return Err(too_large());
    }
    match timeout(limits::CLIENT, Limited::new(body, limits::BODY).collect()).await {
        Ok(Ok(whole)) => Ok(whole.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
        Ok(Err(error)) => Err(Problem::malformed(error)),
        Err(_) => {
            let error = format!("the body took more than {} seconds", limits::CLIENT.as_secs());
            Err(Problem::new(StatusCode::REQUEST_TIMEOUT, error))
        }
    }
}
