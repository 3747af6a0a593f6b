//! The loader service: a launch kept in memory, and answered over HTTP.
//!
//! `live` holds the current `generation` and builds the next, `allowlist` says which paths a request may
//! name, `http` deals with connections and the token, and `routes` with what is asked.

mod allowlist;
mod class_index;
mod completion;
mod damage;
mod generation;
mod http;
mod limits;
mod live;
mod metrics;
mod problem;
mod routes;
mod rows;
mod service;
mod token;

use std::io;
use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::launch::Setup;
pub use token::Token;

/// How to serve.
pub struct Options {
    /// The secret in the base URL.
    pub token: Token,
    /// The directories, with symbolic links resolved, under which a request may name paths.
    pub roots: Vec<PathBuf>,
}

/// Serves a launch until SIGTERM or an interrupt, and then finishes the requests that are under way.
/// `announce` gets the base URL once requests are answered.
pub fn run(
    setup: Setup,
    listener: TcpListener,
    options: Options,
    announce: impl FnOnce(&str) -> io::Result<()>,
) -> io::Result<()> {
    let base = format!("http://{}/{}/", listener.local_addr()?, options.token.reveal());
    let service = Arc::new(service::Service::new(live::Live::start(setup, options.roots)?)?);
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .enable_all()
        .max_blocking_threads(limits::WORKERS)
        .build()?;
    let served = runtime.block_on(http::serve(listener, options.token, service, || announce(&base)));
    // Whatever still runs has no client left.
    runtime.shutdown_timeout(Duration::ZERO);
    served
}
