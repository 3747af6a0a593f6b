//! Why a request gets no answer.

use axum::Json;
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

use crate::query::question::BadQuestion;
use crate::simulation::JvmError;

/// The body of every answer with a status of 400 or more.
#[derive(Debug, Serialize, ToSchema)]
pub struct Problem {
    #[serde(skip)]
    pub status: StatusCode,
    /// What went wrong.
    pub error: String,
    /// What the JVM would throw, for a layer that does not resolve.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(value_type = Vec<Object>, required = false)]
    pub errors: Vec<JvmError>,
}

impl Problem {
    pub fn new(status: StatusCode, error: impl ToString) -> Self {
        Self { status, error: error.to_string(), errors: Vec::new() }
    }

    pub fn malformed(error: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, error)
    }

    pub fn not_found(error: impl ToString) -> Self {
        Self::new(StatusCode::NOT_FOUND, error)
    }

    pub fn unworkable(error: impl ToString) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, error)
    }

    pub fn internal(error: impl ToString) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, error)
    }

    pub fn too_many(limit: usize, things: &str) -> Self {
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, format!("more than the limit of {limit} {things}"))
    }

    /// The generation can no longer give its answer. The next one can.
    pub fn stale() -> Self {
        let error = "a file that this answer needs is being rewritten; ask again once the build is done";
        Self::new(StatusCode::SERVICE_UNAVAILABLE, error)
    }

    pub fn is_stale(&self) -> bool {
        self.status == StatusCode::SERVICE_UNAVAILABLE
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let mut response = (self.status, Json(&self)).into_response();
        if [StatusCode::SERVICE_UNAVAILABLE, StatusCode::TOO_MANY_REQUESTS].contains(&self.status) {
            response.headers_mut().insert(header::RETRY_AFTER, HeaderValue::from_static("1"));
        }
        response
    }
}

impl From<QueryRejection> for Problem {
    fn from(rejection: QueryRejection) -> Self {
        Self::malformed(rejection.body_text())
    }
}

impl From<PathRejection> for Problem {
    fn from(rejection: PathRejection) -> Self {
        Self::malformed(rejection.body_text())
    }
}

impl From<BadQuestion> for Problem {
    fn from(mistake: BadQuestion) -> Self {
        match mistake {
            BadQuestion::UnknownLoader(..) => Self::not_found(mistake),
            BadQuestion::OnlyForClasses => Self::malformed(mistake),
        }
    }
}
